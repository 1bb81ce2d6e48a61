//! Bytes to UTF-8.

use encoding_rs::UTF_8;

use crate::text::report::{Diagnostic, Undecodable};

/// What the start of an input says about it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    MarkedUtf8,
    Utf16,
}

impl Encoding {
    /// What is wrong, if some of `decoded` stands for bytes that spell no character.
    #[inline]
    pub fn fault_in(self, decoded: &[u8]) -> Option<Diagnostic> {
        let (_, broken) = (!decoded.is_ascii()).then(|| self.first_fault(decoded))??;
        Some(broken.describe())
    }

    /// The first place, in characters, where `decoded` stands for bytes that spell no character.
    pub fn first_fault(self, decoded: &[u8]) -> Option<(usize, Undecodable)> {
        let chunk = decoded.utf8_chunks().next()?;
        let mut characters = chunk.valid().chars();
        match (self, chunk.invalid()) {
            (Encoding::Utf16, _) => characters
                .position(|character| character == char::REPLACEMENT_CHARACTER)
                .map(|offset| (offset, Undecodable::Utf16)),
            (_, &[first_byte, ..]) => Some((characters.count(), Undecodable::Utf8 { first_byte })),
            (_, []) => None,
        }
    }
}

/// Drops a byte-order mark, and turns UTF-16 into UTF-8.
///
/// Other input passes unchecked, so that the cells of a table can be written back as they were.
/// Its readers ask [`Encoding::first_fault`] about each line that they use.
#[derive(Default)]
pub(crate) struct Decoder {
    /// `None` until the input is too long to be the start of a byte-order mark.
    encoding: Option<Encoding>,
    opening: Vec<u8>,
    utf16: Option<encoding_rs::Decoder>,
    decoded: Vec<u8>,
}

impl Decoder {
    /// The text that the next chunk completes, which may be cut at any byte.
    pub fn decode<'a>(&'a mut self, mut chunk: &'a [u8], is_last: bool) -> (&'a [u8], Encoding) {
        if self.encoding.is_none() {
            self.opening.extend_from_slice(chunk);
            if matches!(self.opening[..], [] | [0xef | 0xfe | 0xff] | [0xef, 0xbb]) && !is_last {
                return (&[], Encoding::Utf8);
            }
            let marked = encoding_rs::Encoding::for_bom(&self.opening);
            chunk = &self.opening[marked.map_or(0, |(_, length)| length)..];
            self.encoding = Some(match marked {
                None => Encoding::Utf8,
                Some((encoding, _)) if encoding == UTF_8 => Encoding::MarkedUtf8,
                Some((encoding, _)) => {
                    self.utf16 = Some(encoding.new_decoder_without_bom_handling());
                    Encoding::Utf16
                }
            });
        } else {
            self.opening = Vec::new();
        }
        if let Some(utf16) = &mut self.utf16 {
            let room = utf16.max_utf8_buffer_length(chunk.len()).expect("a chunk fits in memory");
            self.decoded.resize(room, 0);
            let (_, _, written, _) = utf16.decode_to_utf8(chunk, &mut self.decoded, is_last);
            chunk = &self.decoded[..written];
        }
        // A decoder must not be used past the end, which a caller may announce twice.
        self.utf16.take_if(|_| is_last);
        (chunk, self.encoding.unwrap_or_default())
    }
}

impl std::fmt::Debug for Decoder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Decoder").field("encoding", &self.encoding).finish_non_exhaustive()
    }
}
