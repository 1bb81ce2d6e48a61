//! The text of an input with its lines counted, less what only wraps its records.

use std::io::{self, Read};
use std::ops::Deref;

use super::wrapping::Wrapping;
use crate::buffers::Buffer;
use crate::text::input::{Ledger, LineCounter, Source};

pub(super) struct Input<R> {
    source: Source<R>,
    lines: LineCounter,
    /// `None` once there is seen to be none, which then costs nothing.
    pub wrapping: Option<Wrapping>,
    pub ledger: Ledger,
    /// The rest of this line is dropped, but only when the next is asked for: it may never end.
    pub is_in_long_line: bool,
    /// How many bytes have been consumed.
    position: u64,
    /// The position after the last byte that has arrived and is not white space.
    end_of_text: u64,
    /// The same within the lines that have arrived whole.
    end_of_whole_lines: u64,
    /// The line from which nothing could be read, if reading had to end early.
    pub unread_from: Option<u64>,
}

/// How far a line goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineLength {
    /// So many bytes, and then its line end or the end of the input.
    Bytes(usize),
    TooLong,
}

impl Input<io::Empty> {
    /// An input of `text`, which is already decoded.
    pub fn of(text: &[u8]) -> Self {
        Input::new(Source::of(text))
    }
}

/// Looking at the text is free. Taking it goes through the methods below, which count its lines.
impl<R> Deref for Input<R> {
    type Target = Source<R>;

    fn deref(&self) -> &Source<R> {
        &self.source
    }
}

impl<R: Read> Input<R> {
    pub fn new(source: Source<R>) -> Input<R> {
        Input {
            source,
            lines: LineCounter::default(),
            wrapping: None,
            ledger: Ledger::default(),
            is_in_long_line: false,
            position: 0,
            end_of_text: 0,
            end_of_whole_lines: 0,
            unread_from: None,
        }
    }

    /// The number of the line that the unread text begins in.
    pub fn line(&self) -> u64 {
        self.lines.number()
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    /// Whether reading another record may mean waiting for more input.
    #[inline]
    pub fn is_drained(&self) -> bool {
        self.position >= self.end_of_whole_lines
            && self.unread_length() < Buffer::AmpleInput.size()
            && !self.has_ended()
    }

    /// Waits for more text. Says whether there may still be more after that.
    pub fn read_more(&mut self) -> io::Result<bool> {
        if self.has_ended() {
            return Ok(false);
        }
        let before = self.unread_length();
        self.source.read_more()?;
        self.wrapping = (self.wrapping.take())
            .and_then(|wrapping| wrapping.remove_from(&mut self.source, before, &mut self.ledger));
        let (arrived, start) = (self.source.unread(before..), self.position + before as u64);
        let end_of_text = |text: &[u8]| match text.trim_ascii_end().len() {
            0 => self.end_of_text,
            length => start + length as u64,
        };
        if let Some(last_end) = memchr::memrchr2(b'\n', b'\r', arrived) {
            self.end_of_whole_lines = end_of_text(&arrived[..last_end]);
        }
        self.end_of_text = end_of_text(arrived);
        Ok(true)
    }

    /// The next byte, without taking it.
    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        while self.unread_length() == 0 && self.read_more()? {}
        Ok(self.byte_at(0))
    }

    /// Takes text, and counts the lines that end in it.
    #[inline]
    pub fn consume(&mut self, bytes: usize) {
        self.lines.pass(self.source.unread(..bytes));
        self.consume_uncounted(bytes);
    }

    /// For a caller who counts the lines.
    #[inline]
    pub fn consume_uncounted(&mut self, bytes: usize) {
        self.source.skip(bytes);
        self.position += bytes as u64;
    }

    /// Takes a line of `length` bytes, and its line end.
    #[inline]
    pub fn consume_line(&mut self, length: usize) {
        let line_end = self.byte_at(length);
        self.lines.pass_lines(1, line_end.unwrap_or(b'\n'));
        self.consume_uncounted(length + usize::from(line_end.is_some()));
    }

    /// Waits for the whole of the next line, which then begins the unread text. `None` at the end.
    #[inline]
    pub fn next_line(&mut self) -> io::Result<Option<LineLength>> {
        self.skip_long_line()?;
        let next = self.peek()?;
        if self.lines.is_rest_of_line_end(next.as_slice()) {
            self.consume(1);
        }
        let mut scanned = 0;
        loop {
            let length = self.source.find_line_end(scanned);
            scanned = length.unwrap_or(self.unread_length());
            if scanned > Buffer::Record.size() {
                self.is_in_long_line = true;
                return Ok(Some(LineLength::TooLong));
            } else if length.is_some() || !self.read_more()? {
                return Ok((length.is_some() || scanned > 0).then_some(LineLength::Bytes(scanned)));
            }
        }
    }

    /// Drops the rest of a line that is too long. If it seems endless, so does the input end here.
    #[inline]
    pub fn skip_long_line(&mut self) -> io::Result<()> {
        let (is_in_long_line, mut skipped) = (std::mem::take(&mut self.is_in_long_line), 0);
        while is_in_long_line && self.peek()?.is_some() {
            if let Some(length) = self.source.find_line_end(0) {
                self.consume_line(length);
                break;
            }
            skipped += self.unread_length();
            self.consume_uncounted(self.unread_length());
            if skipped > Buffer::SkippedLine.size() {
                self.give_up(self.line());
            }
        }
        Ok(())
    }

    /// Ends the input early, because no further record can be found from `line` on.
    pub fn give_up(&mut self, line: u64) {
        self.source.give_up();
        self.unread_from.get_or_insert(line);
    }
}
