//! Decoded text from a reader, with room to look ahead.

use std::io::{self, Read};
use std::ops::RangeBounds;

use super::decode::{Decoder, Encoding};
use super::line_ends::find_line_end;
use crate::buffers::Buffer;

#[derive(Default)]
pub(crate) struct Source<R> {
    reader: R,
    raw: Vec<u8>,
    decoder: Decoder,
    encoding: Encoding,
    text: Vec<u8>,
    /// Where the unread part of `text` begins.
    start: usize,
    has_ended: bool,
}

impl Source<io::Empty> {
    /// A source of `text`, which is already decoded.
    pub fn of(text: &[u8]) -> Self {
        Source { text: text.into(), has_ended: true, ..Source::default() }
    }
}

impl<R: Read> Source<R> {
    pub fn new(reader: R) -> Source<R> {
        let (raw, decoder, encoding, text) = Default::default();
        Source { reader, raw, decoder, encoding, text, start: 0, has_ended: false }
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// A `part` of the unread text.
    #[inline]
    pub fn unread(&self, part: impl RangeBounds<usize>) -> &[u8] {
        &self.text[self.start..][(part.start_bound().cloned(), part.end_bound().cloned())]
    }

    #[inline]
    pub fn unread_length(&self) -> usize {
        self.text.len() - self.start
    }

    /// The unread byte at `offset`, if it has arrived.
    #[inline]
    pub fn byte_at(&self, offset: usize) -> Option<u8> {
        self.text.get(self.start + offset).copied()
    }

    /// The offset of the first unread byte, from the offset `from` on, that ends a line.
    #[inline]
    pub fn find_line_end(&self, from: usize) -> Option<usize> {
        find_line_end(self.unread(from..)).map(|length| from + length)
    }

    /// Whether nothing will be added to the unread text.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Waits until there is unread text, or the input has ended.
    #[inline]
    pub fn fill(&mut self) -> io::Result<()> {
        while self.unread_length() == 0 && !self.has_ended {
            self.read_more()?;
        }
        Ok(())
    }

    #[inline]
    pub fn skip(&mut self, bytes: usize) {
        self.start += bytes;
    }

    /// Waits for more input, and adds it to the unread text.
    pub fn read_more(&mut self) -> io::Result<()> {
        // Only now and then, so that a long look ahead is not moved again for every read.
        if self.start >= self.text.len() / 2 {
            self.text.drain(..std::mem::take(&mut self.start));
        }
        self.raw.resize(Buffer::Read.size(), 0);
        let length = loop {
            match self.reader.read(&mut self.raw) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => break read?,
            }
        };
        self.has_ended = length == 0;
        let decoded;
        (decoded, self.encoding) = self.decoder.decode(&self.raw[..length], self.has_ended);
        self.text.extend_from_slice(decoded);
        Ok(())
    }

    /// Puts `text` in place of the last `length` bytes that are unread.
    pub fn replace_tail(&mut self, length: usize, text: &[u8]) {
        self.text.truncate(self.text.len() - length);
        self.text.extend_from_slice(text);
    }

    /// Drops all that is unread, and reads no more.
    pub fn give_up(&mut self) {
        (self.start, self.has_ended) = (self.text.len(), true);
    }
}
