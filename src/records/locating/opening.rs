//! The start of an input, which is all that locating sees.

use std::io;

use crate::buffers::Buffer;
use crate::records::formats::{Format, Input, Row, Rows};
use crate::text::input::LineCounter;

/// However long they are, the opening holds this many lines, if they fit in the size of a record.
const LEAST_LINES: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Opening<'a> {
    pub text: &'a [u8],
    /// Those above it.
    pub lines: LineCounter,
    pub extent: Extent,
    /// If it is the data of ARFF, the attributes above it.
    pub attributes: Option<&'a Row>,
}

/// How much of the input an opening is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    /// It may end within a record.
    Start,
    /// The same, and no opening can be longer.
    Longest,
    /// What has arrived, from a program that may be waiting for an answer.
    SoFar,
}

impl<'a> Opening<'a> {
    pub(super) fn input(&self) -> Input<io::Empty> {
        Input::of(self.text, self.lines)
    }

    pub(super) fn rows(&self, format: Format) -> impl Iterator<Item = Row> + use<> {
        Rows::all(format, self.input())
    }

    /// Each line that is not blank, without the white space round it.
    pub(super) fn trimmed_lines(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let lines = self.text.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
        lines.filter(|line| !line.is_empty())
    }

    pub(super) fn first_line(&self) -> &'a [u8] {
        self.trimmed_lines().next().unwrap_or_default()
    }

    /// What follows the lines at the top that `is_skipped`.
    pub(super) fn after(mut self, is_skipped: impl Fn(&[u8]) -> bool) -> Opening<'a> {
        while let line @ [_, ..] = self.first_line()
            && is_skipped(line)
        {
            let blank = self.text.len() - self.text.trim_ascii_start().len();
            let passed;
            (passed, self.text) = self.text.split_at(blank + line.len());
            self.lines.pass(passed);
        }
        self
    }

    /// The number of the first line that is not blank.
    pub(super) fn first_line_number(&self) -> u64 {
        let mut lines = self.lines;
        lines.pass(&self.text[..self.text.len() - self.text.trim_ascii_start().len()]);
        lines.number()
    }
}

/// Finds where the opening ends. That does not depend on how the input was cut up on its way here.
#[derive(Default)]
pub(crate) struct OpeningEnd {
    scanned: usize,
    /// From the first that is not blank.
    pub lines: usize,
    first_sign: Option<u8>,
    follows_return: bool,
    is_extended: bool,
}

impl OpeningEnd {
    /// The most that is ever looked at: a first record of the largest size, and a little more.
    pub fn longest() -> usize {
        Buffer::Record.size() + Buffer::OpeningBytes.size()
    }

    /// Makes the opening as long as it can be, since only a whole first record shows where boards are.
    pub fn extend(&mut self) {
        *self = OpeningEnd { is_extended: true, ..OpeningEnd::default() };
    }

    /// The opening's length, if it ends within `text`, which is all that has arrived.
    pub fn find_in(&mut self, text: &[u8]) -> Option<usize> {
        let (most_lines, most_bytes) = (Buffer::OpeningLines.size(), Buffer::OpeningBytes.size());
        for (index, &byte) in text.iter().enumerate().skip(self.scanned) {
            let follows_return = std::mem::replace(&mut self.follows_return, byte == b'\r');
            let ends_line = byte == b'\r' || byte == b'\n' && !follows_return;
            self.first_sign = self.first_sign.or(Some(byte).filter(|it| !it.is_ascii_whitespace()));
            self.lines += usize::from(ends_line && self.first_sign.is_some());
            // One record of JSON may take any number of lines.
            let is_json = matches!(self.first_sign, Some(b'[' | b'{'));
            let is_enough = index >= most_bytes && self.lines >= LEAST_LINES
                || self.lines >= most_lines && !is_json;
            if ends_line && is_enough && !self.is_extended || index > OpeningEnd::longest() {
                return Some(index + 1);
            }
        }
        self.scanned = text.len();
        None
    }
}
