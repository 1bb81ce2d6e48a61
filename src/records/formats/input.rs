//! The text of an input with its lines counted, less any code fence round it.

use std::io::{self, Read};
use std::ops::Deref;

use super::fence::{ClosingFence, after_fence};
use crate::buffers::Buffer;
use crate::text::input::{LineCounter, Source};

pub(crate) struct Input<R> {
    source: Source<R>,
    lines: LineCounter,
    /// Only if the input began with a fence.
    closing_fence: Option<ClosingFence>,
    /// Comments, and other text.
    pub skipped_lines: u64,
    /// The rest of this line is dropped, but only when the next is asked for: it may never end.
    is_in_long_line: bool,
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
pub(crate) enum LineLength {
    /// So many bytes, and then its line end or the end of the input.
    Bytes(usize),
    TooLong,
}

impl Input<io::Empty> {
    /// An input of `text`, which is already decoded, and follows those `lines`.
    pub fn of(text: &[u8], lines: LineCounter) -> Self {
        Input { lines, ..Input::new(Source::of(text)) }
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
            closing_fence: None,
            skipped_lines: 0,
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

    pub fn lines(&self) -> LineCounter {
        self.lines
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
        self.note_arrival(before);
        Ok(true)
    }

    /// Goes over the unread text after its first `known` bytes.
    fn note_arrival(&mut self, known: usize) {
        if let Some(fence) = &mut self.closing_fence {
            fence.filter(&mut self.source, known);
        }
        let (arrived, start) = (self.source.unread(known..), self.position + known as u64);
        let end_of_text = |text: &[u8]| match text.trim_ascii_end().len() {
            0 => self.end_of_text,
            length => start + length as u64,
        };
        if let Some(last_end) = memchr::memrchr2(b'\n', b'\r', arrived) {
            self.end_of_whole_lines = end_of_text(&arrived[..last_end]);
        }
        self.end_of_text = end_of_text(arrived);
    }

    /// Takes the first line that is not blank, if it opens a code fence with at most a language on it.
    pub fn open_fence(&mut self, is_language: impl Fn(&str) -> bool) -> io::Result<()> {
        let mut blank = 0;
        while self.peek_at(blank)?.is_some_and(|byte| byte.is_ascii_whitespace())
            && blank < Buffer::Record.size()
        {
            blank += 1;
        }
        if !matches!(self.byte_at(blank), Some(b'`' | b'~')) {
            return Ok(());
        }
        self.consume(blank);
        if let Some(LineLength::Bytes(length)) = self.next_line()?
            && self.byte_at(length).is_some()
            && let Some(rest) = after_fence(self.unread(..length))
            && (rest.is_empty() || is_language(&String::from_utf8_lossy(rest)))
        {
            self.consume_line(length);
            self.closing_fence = Some(ClosingFence::default());
            self.note_arrival(0);
        }
        // A line that is too long is still to be reported.
        self.is_in_long_line = false;
        Ok(())
    }

    /// Waits for the unread byte at `offset`, and does not take it.
    #[inline]
    pub fn peek_at(&mut self, offset: usize) -> io::Result<Option<u8>> {
        while self.unread_length() <= offset && self.read_more()? {}
        Ok(self.byte_at(offset))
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
        self.skip_rest_of_line_end()?;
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

    /// Takes the line feed of a CRLF whose return has been taken.
    #[inline]
    pub fn skip_rest_of_line_end(&mut self) -> io::Result<()> {
        if self.lines.is_rest_of_line_end(b"\n") && self.peek_at(0)? == Some(b'\n') {
            self.consume(1);
        }
        Ok(())
    }

    /// Takes the lines above `line`.
    pub fn skip_to_line(&mut self, line: u64) -> io::Result<()> {
        while self.line() < line && self.peek_at(0)?.is_some() {
            self.consume(1);
        }
        Ok(())
    }

    /// Drops the rest of a line that is too long. If it seems endless, so does the input end here.
    #[inline]
    pub fn skip_long_line(&mut self) -> io::Result<()> {
        let (is_in_long_line, mut skipped) = (std::mem::take(&mut self.is_in_long_line), 0);
        while is_in_long_line && self.peek_at(0)?.is_some() {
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
