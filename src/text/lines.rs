//! Characters to lines, in bounded memory.

use super::decode::{BYTE_ORDER_MARK, Decoder, Undecodable, Unit};

pub(super) const MAX_LINE_LENGTH: usize = 4096;
const CONTROL_Z: char = '\x1a';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineEnd {
    LineFeed,
    /// CR or CRLF. The line is delivered at the CR, so that nobody waits for a byte that may
    /// never come.
    CarriageReturn,
    EndOfInput,
    /// The input's last character, the end-of-file mark of DOS.
    ControlZ,
    /// The line goes on beyond the limit. Nothing after it can be read.
    TooLong,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// Counted from 1.
    pub number: u64,
    pub text: &'a [char],
    pub end: LineEnd,
    pub follows_byte_order_mark: bool,
    /// The first place in `text` where U+FFFD stands in for bytes that spell no character.
    pub undecodable: Option<(usize, Undecodable)>,
}

impl Line<'_> {
    pub(super) fn is_ended(&self) -> bool {
        matches!(self.end, LineEnd::LineFeed | LineEnd::CarriageReturn)
    }

    /// False if this is only a byte-order mark or a Ctrl-Z at the end of the input.
    pub(super) fn exists(&self) -> bool {
        self.is_ended() || !self.text.is_empty()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Lines {
    decoder: Decoder,
    text: Vec<char>,
    undecodable: Option<(usize, Undecodable)>,
    has_byte_order_mark: bool,
    lines_ended: u64,
    /// Whether `text` holds a line that the caller has already seen.
    delivered: bool,
    after_carriage_return: bool,
}

impl Lines {
    /// Takes the next line from `bytes`, or all of `bytes` if they do not complete one.
    pub fn next(&mut self, bytes: &mut &[u8]) -> Option<Line<'_>> {
        self.reclaim();
        loop {
            let unit = self.decoder.next(bytes)?;
            let follows_carriage_return = std::mem::take(&mut self.after_carriage_return);
            let end = match unit {
                Ok('\n') if follows_carriage_return => continue,
                Ok('\n') => LineEnd::LineFeed,
                Ok('\r') => LineEnd::CarriageReturn,
                Ok(BYTE_ORDER_MARK) if self.is_untouched() => {
                    self.has_byte_order_mark = true;
                    continue;
                }
                _ if self.text.len() == MAX_LINE_LENGTH => LineEnd::TooLong,
                _ => {
                    self.push(unit);
                    continue;
                }
            };
            self.after_carriage_return = end == LineEnd::CarriageReturn;
            return Some(self.deliver(end));
        }
    }

    /// The last line, if the input did not end with a line end.
    pub fn finish(&mut self) -> Option<Line<'_>> {
        self.reclaim();
        if let Some(broken) = self.decoder.finish() {
            self.push(Err(broken));
        }
        if self.text.pop_if(|last| *last == CONTROL_Z).is_some() {
            return Some(self.deliver(LineEnd::ControlZ));
        }
        let only_a_mark = self.has_byte_order_mark && self.lines_ended == 0;
        (!self.text.is_empty() || only_a_mark).then(|| self.deliver(LineEnd::EndOfInput))
    }

    /// The line number and character offset just after the input, once it is finished.
    pub(super) fn end_of_input(&self) -> (u64, usize) {
        (self.lines_ended + 1, self.text.len())
    }

    /// Whether `bytes` starts a line of ASCII-compatible text, once the LF of a CRLF is dropped.
    pub(super) fn align(&mut self, bytes: &mut &[u8]) -> bool {
        self.reclaim();
        if !self.text.is_empty() || !self.decoder.passes_ascii() || bytes.is_empty() {
            return false;
        }
        if std::mem::take(&mut self.after_carriage_return) && bytes[0] == b'\n' {
            bytes.split_off_first();
        }
        true
    }

    /// Accounts for lines that were read without this stage, and returns the first one's number.
    pub(super) fn skip(&mut self, count: usize) -> u64 {
        let first = self.lines_ended + 1;
        self.lines_ended += count as u64;
        first
    }

    /// The memory held for the current line, in characters.
    #[cfg(any(test, feature = "fuzzing"))]
    pub fn capacity(&self) -> usize {
        self.text.capacity()
    }

    fn is_untouched(&self) -> bool {
        self.lines_ended == 0 && self.text.is_empty() && !self.has_byte_order_mark
    }

    #[inline]
    fn push(&mut self, unit: Unit) {
        if let Err(broken) = unit {
            self.undecodable.get_or_insert((self.text.len(), broken));
        }
        self.text.push(unit.unwrap_or(char::REPLACEMENT_CHARACTER));
    }

    fn deliver(&mut self, end: LineEnd) -> Line<'_> {
        self.delivered = true;
        Line {
            number: self.lines_ended + 1,
            text: &self.text,
            end,
            follows_byte_order_mark: self.has_byte_order_mark && self.lines_ended == 0,
            undecodable: self.undecodable,
        }
    }

    fn reclaim(&mut self) {
        if std::mem::take(&mut self.delivered) {
            self.text.clear();
            self.undecodable = None;
            self.lines_ended += 1;
        }
    }
}
