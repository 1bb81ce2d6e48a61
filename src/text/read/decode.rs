//! Bytes to characters: UTF-8, or UTF-16 after a byte-order mark.

use crate::text::characters::BYTE_ORDER_MARK;
use crate::text::report::Undecodable;

pub(crate) type Unit = Result<char, Undecodable>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Encoding {
    #[default]
    Unknown,
    Utf8,
    Utf16 {
        big_endian: bool,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Decoder {
    encoding: Encoding,
    /// The bytes of a character that is not yet whole.
    held: [u8; 4],
    held_count: usize,
}

impl Decoder {
    /// Takes the next character from `bytes`, or all of `bytes` if they do not complete one.
    #[inline]
    pub fn next(&mut self, bytes: &mut &[u8]) -> Option<Unit> {
        match self.encoding {
            Encoding::Unknown => self.sniff(bytes),
            Encoding::Utf8 => self.next_utf8(bytes),
            Encoding::Utf16 { big_endian } => self.next_utf16(bytes, big_endian),
        }
    }

    /// The character that the end of the input cut short, if any.
    pub fn finish(&mut self) -> Option<Undecodable> {
        (std::mem::take(&mut self.held_count) > 0).then_some(match self.encoding {
            Encoding::Utf16 { .. } => Undecodable::Utf16,
            _ => Undecodable::Utf8 { first_byte: self.held[0] },
        })
    }

    /// Whether the next byte, if it is ASCII, stands for itself.
    pub fn passes_ascii(&self) -> bool {
        self.encoding == Encoding::Utf8 && self.held_count == 0
    }

    fn hold(&mut self, bytes: &mut &[u8]) -> Option<()> {
        self.held[self.held_count] = *bytes.split_off_first()?;
        self.held_count += 1;
        Some(())
    }

    fn sniff(&mut self, bytes: &mut &[u8]) -> Option<Unit> {
        if self.held_count == 0 {
            if *bytes.first()? < 0xfe {
                self.encoding = Encoding::Utf8;
                return self.next_utf8(bytes);
            }
            self.hold(bytes)?;
        }
        let first_byte = self.held[0];
        let is_mark = matches!([first_byte, *bytes.first()?], [0xfe, 0xff] | [0xff, 0xfe]);
        self.held_count = 0;
        if is_mark {
            bytes.split_off_first();
            self.encoding = Encoding::Utf16 { big_endian: first_byte == 0xfe };
            Some(Ok(BYTE_ORDER_MARK))
        } else {
            self.encoding = Encoding::Utf8;
            Some(Err(Undecodable::Utf8 { first_byte }))
        }
    }

    #[inline]
    fn next_utf8(&mut self, bytes: &mut &[u8]) -> Option<Unit> {
        if self.held_count == 0 && bytes.first()?.is_ascii() {
            return bytes.split_off_first().map(|&byte| Ok(char::from(byte)));
        }
        loop {
            self.held[self.held_count] = *bytes.first()?;
            let decoded =
                std::str::from_utf8(&self.held[..=self.held_count]).map(|text| text.chars().next());
            let is_broken = decoded.is_err_and(|error| error.error_len().is_some());
            // A byte that breaks a character is left unread: it may begin the next, or end the line.
            if !is_broken || self.held_count == 0 {
                self.hold(bytes);
            }
            if let Ok(character) = decoded {
                self.held_count = 0;
                return character.map(Ok);
            } else if is_broken {
                return self.finish().map(Err);
            }
        }
    }

    fn next_utf16(&mut self, bytes: &mut &[u8], big_endian: bool) -> Option<Unit> {
        let word = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        while self.held_count < 2 {
            self.hold(bytes)?;
        }
        let first = word([self.held[0], self.held[1]]);
        if let Some(character) = char::from_u32(first.into()) {
            self.held_count = 0;
            return Some(Ok(character));
        }
        while self.held_count < 4 {
            self.hold(bytes)?;
        }
        let second = word([self.held[2], self.held[3]]);
        let pair = char::decode_utf16([first, second]).next()?;
        // A word that does not complete the pair is kept: it may be a line end.
        self.held.copy_within(2.., 0);
        self.held_count = if pair.is_ok() { 0 } else { 2 };
        Some(pair.map_err(|_| Undecodable::Utf16))
    }
}
