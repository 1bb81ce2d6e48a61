//! The input as UTF-8 without a byte-order mark, with room to look ahead and to put back.

use std::io::{self, Read};

use super::record::MAX_RECORD_BYTES;
use crate::text::Decoder;

const READ_BYTES: usize = 64 << 10;
/// How far to look for the end of a line that is too long, before taking the input for endless.
const MAX_SKIPPED_BYTES: usize = 64 * MAX_RECORD_BYTES;
/// Stands for a UTF-16 unit that is no character, and is no UTF-8 either.
const BROKEN: u8 = 0xff;

pub(super) struct Source<R> {
    inner: R,
    utf16: Option<Decoder>,
    buffer: Vec<u8>,
    start: usize,
    has_ended: bool,
    /// The number of the line that the unread bytes begin in.
    pub line: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineRead {
    Whole,
    TooLong,
    EndOfInput,
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl Source<io::Empty> {
    /// A source of `text`, which is already decoded.
    pub fn of(text: &[u8]) -> Self {
        Source {
            inner: io::empty(),
            utf16: None,
            buffer: text.into(),
            start: 0,
            has_ended: true,
            line: 1,
        }
    }
}

impl<R: Read> Source<R> {
    pub fn new(inner: R) -> io::Result<Source<R>> {
        let mut source =
            Source { inner, utf16: None, buffer: Vec::new(), start: 0, has_ended: false, line: 1 };
        while matches!(source.buffer[..], [] | [0xef | 0xfe | 0xff] | [0xef, 0xbb])
            && source.read_more()?
        {}
        if matches!(source.buffer[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            source.utf16 = Some(Decoder::default());
            source.transcode_from(0);
        }
        if source.buffer.starts_with("\u{feff}".as_bytes()) {
            source.start = "\u{feff}".len();
        }
        Ok(source)
    }

    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Whether going on may mean waiting for more input.
    pub fn is_drained(&self) -> bool {
        !self.has_ended && !self.unread().trim_ascii_start().iter().any(is_line_end)
    }

    pub fn consume(&mut self, bytes: usize) {
        self.start += bytes;
    }

    pub fn put_back(&mut self, bytes: &[u8]) {
        match self.start.checked_sub(bytes.len()) {
            Some(start) => {
                self.buffer[start..self.start].copy_from_slice(bytes);
                self.start = start;
            }
            None => {
                self.buffer.splice(..self.start, bytes.iter().copied());
                self.start = 0;
            }
        }
    }

    /// Adds to the unread bytes, unless the input has ended.
    pub fn read_more(&mut self) -> io::Result<bool> {
        if self.has_ended {
            return Ok(false);
        }
        self.buffer.drain(..std::mem::take(&mut self.start));
        let held = self.buffer.len();
        self.buffer.resize(held + READ_BYTES, 0);
        let read = self.inner.read(&mut self.buffer[held..]);
        self.buffer.truncate(held + read.as_ref().map_or(0, |&length| length));
        self.has_ended = read? == 0;
        self.transcode_from(held);
        Ok(!self.has_ended || self.buffer.len() > held)
    }

    fn transcode_from(&mut self, start: usize) {
        let Some(decoder) = &mut self.utf16 else { return };
        let raw = self.buffer.split_off(start);
        let mut raw = raw.as_slice();
        while let Some(unit) = decoder.next(&mut raw) {
            match unit {
                Ok(character) => self.buffer.extend(character.encode_utf8(&mut [0; 4]).bytes()),
                Err(_) => self.buffer.push(BROKEN),
            }
        }
        if self.has_ended && decoder.finish().is_some() {
            self.buffer.push(BROKEN);
        }
    }

    /// The next byte, without taking it.
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        while self.unread().is_empty() && self.read_more()? {}
        Ok(self.unread().first().copied())
    }

    /// Takes the next byte, and counts the line that it ends.
    pub fn take(&mut self) -> io::Result<Option<u8>> {
        let byte = self.peek()?;
        self.start += usize::from(byte.is_some());
        if byte == Some(b'\n') || byte == Some(b'\r') && self.peek()? != Some(b'\n') {
            self.line += 1;
        }
        Ok(byte)
    }

    /// Adds the next line and its end to `record`, unless that would be larger than a record may.
    pub fn read_line(&mut self, record: &mut Vec<u8>) -> io::Result<LineRead> {
        let before = record.len();
        while self.peek()?.is_some() {
            let unread = self.unread();
            let end = unread.iter().position(is_line_end);
            let length = end.unwrap_or(unread.len());
            if record.len() + length > MAX_RECORD_BYTES {
                return Ok(LineRead::TooLong);
            }
            record.extend_from_slice(&unread[..length]);
            self.consume(length);
            if end.is_some() {
                let line = self.line;
                while self.line == line {
                    record.extend(self.take()?);
                }
                break;
            }
        }
        Ok(if record.len() > before { LineRead::Whole } else { LineRead::EndOfInput })
    }

    /// Drops the rest of a line that is too long. If it seems endless, so does the input end here.
    pub fn skip_line(&mut self) -> io::Result<()> {
        let mut skipped = 0;
        while self.peek()?.is_some() {
            let end = self.unread().iter().position(is_line_end);
            let length = end.unwrap_or(self.unread().len());
            self.consume(length);
            skipped += length;
            if end.is_some() {
                return self.read_line(&mut Vec::new()).map(drop);
            } else if skipped > MAX_SKIPPED_BYTES {
                self.give_up();
            }
        }
        Ok(())
    }

    pub fn give_up(&mut self) {
        (self.start, self.has_ended) = (self.buffer.len(), true);
    }
}
