//! The rows of a table, each with its line.
//!
//! The `csv` crate would read an unclosed quote to the end of the file without a word. So a row is
//! handed to it only once its quotes are seen to close.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, Read};

use csv::ByteRecord;

use super::cells::Cells;
use super::input::{Input, LineLength};
use super::record::too_large;
use super::spreadsheet::unguard;
use crate::buffers::Buffer;
use crate::text::{Code, Diagnostic};

/// As a delimiter, it stands for a Markdown table.
pub(super) const BAR: u8 = b'|';

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub line: u64,
    /// For a faulty row, as much as could be read.
    pub cells: Cells,
    pub fault: Option<Diagnostic>,
}

pub(super) struct Rows {
    delimiter: u8,
    /// Made for the first row with a quote, since that takes as long as reading a small table.
    splitter: Option<csv::Reader<VecDeque<u8>>>,
    split: ByteRecord,
    /// How far the search for a closing quote has gone, and in what state. A later row that leaves a
    /// quote open would go the same way, and so goes on from there.
    searched: (u64, Quoting),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Quoting {
    FieldStart,
    Unquoted,
    Open,
    /// At a quote that closes the field, unless another follows it.
    Closing,
    Closed,
    /// A field goes on after its closing quote.
    Broken,
}

impl Quoting {
    fn after(self, byte: u8, delimiter: u8) -> Quoting {
        match (self, byte) {
            (Quoting::Broken, _) => self,
            (Quoting::Open, b'"') => Quoting::Closing,
            (Quoting::Open, _) | (Quoting::FieldStart | Quoting::Closing, b'"') => Quoting::Open,
            _ if byte == delimiter => Quoting::FieldStart,
            (Quoting::Closing | Quoting::Closed, b' ') => Quoting::Closed,
            (Quoting::Closing | Quoting::Closed, _) => Quoting::Broken,
            _ => Quoting::Unquoted,
        }
    }
}

impl Row {
    /// A cell as text, or nothing if the row is shorter.
    #[inline]
    pub fn cell(&self, index: usize) -> Cow<'_, str> {
        let bytes = self.cells.get(index).unwrap_or_default();
        // Markdown sets code in backticks.
        let bytes =
            bytes.strip_prefix(b"`").and_then(|rest| rest.strip_suffix(b"`")).unwrap_or(bytes);
        match unguard(bytes) {
            Cow::Borrowed(bytes) => std::str::from_utf8(bytes)
                .map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from),
            Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        }
    }

    pub fn names(&self) -> Vec<String> {
        (0..self.cells.len()).map(|index| self.cell(index).trim().to_owned()).collect()
    }

    pub fn is_filled(&self, index: usize) -> bool {
        self.cells.get(index).is_some_and(|cell| !cell.trim_ascii().is_empty())
    }

    pub fn filled(&self) -> usize {
        (0..self.cells.len()).filter(|&index| self.is_filled(index)).count()
    }

    /// The number of cells, without the empty ones at the end.
    pub fn width(&self) -> usize {
        (0..self.cells.len()).rfind(|&index| self.is_filled(index)).map_or(0, |last| last + 1)
    }
}

impl Rows {
    pub fn new(delimiter: u8) -> Rows {
        let (split, searched) = (ByteRecord::new(), (0, Quoting::Open));
        Rows { delimiter, splitter: None, split, searched }
    }

    /// The next row. That of a blank line has no cells.
    #[inline]
    pub fn next(&mut self, input: &mut Input<impl Read>) -> io::Result<Option<Row>> {
        let Some(length) = input.next_line()? else { return Ok(None) };
        let line = input.line();
        let LineLength::Bytes(length) = length else {
            return Ok(Some(Row { line, cells: Cells::default(), fault: Some(too_large(line)) }));
        };
        let text = input.unread(..length);
        let mut row = Row { line, cells: Cells::default(), fault: None };
        if text.iter().all(|&byte| byte == b' ' || byte == b'\t' && byte != self.delimiter) {
            input.consume_line(length);
            return Ok(Some(row));
        } else if self.delimiter == BAR {
            row.cells = markdown_cells(text);
        } else if !text.contains(&b'"') {
            row.cells = Cells::split(text, self.delimiter);
        } else if let Some(length) = self.length_with_quotes(input, length)? {
            row.cells = self.unquote(input.unread(..length))?;
            input.consume(length);
            input.consume_line(0);
            return Ok(Some(self.without_gaps(row)));
        } else {
            row = self.with_bad_quote(line, input.unread(..length));
        }
        input.consume_line(length);
        Ok(Some(self.without_gaps(row)))
    }

    /// A run of spaces is one delimiter.
    #[inline]
    fn without_gaps(&self, mut row: Row) -> Row {
        if self.delimiter == b' ' && row.width() > 0 {
            row.cells = row.cells.iter().filter(|cell| !cell.is_empty()).collect();
        }
        row
    }

    fn unquote(&mut self, text: &[u8]) -> csv::Result<Cells> {
        let splitter = self.splitter.get_or_insert_with(|| new_splitter(self.delimiter));
        splitter.get_mut().extend(text);
        splitter.get_mut().push_back(b'\n');
        splitter.read_byte_record(&mut self.split)?;
        Ok(self.split.iter().collect())
    }

    /// The length of the row whose first line has `length`: up to a line end outside its quotes.
    /// `None` if they are broken, or do not close within the size of a record.
    fn length_with_quotes(
        &mut self,
        input: &mut Input<impl Read>,
        mut length: usize,
    ) -> io::Result<Option<usize>> {
        let after = |state: Quoting, &byte: &u8| state.after(byte, self.delimiter);
        let mut state = input.unread(..length).iter().fold(Quoting::FieldStart, after);
        if state != Quoting::Open {
            return Ok((state != Quoting::Broken).then_some(length));
        }
        if self.searched.0 > input.position() + length as u64 {
            (length, state) = ((self.searched.0 - input.position()) as usize, self.searched.1);
        }
        let is_closed = loop {
            while input.unread_length() == length && input.read_more()? {}
            let next = input.byte_at(length);
            match (state, next) {
                (Quoting::Broken, _) | (Quoting::Open, None) => break false,
                (_, None) => break true,
                (_, Some(b'\r' | b'\n')) if state != Quoting::Open => break true,
                _ if length >= Buffer::Record.size() => break false,
                (_, Some(byte)) => (state, length) = (after(state, &byte), length + 1),
            }
        };
        self.searched = (input.position() + length as u64, state);
        Ok(is_closed.then_some(length))
    }

    fn with_bad_quote(&self, line: u64, text: &[u8]) -> Row {
        let characters: Vec<char> = String::from_utf8_lossy(text).chars().collect();
        let opens_field = |&index: &usize| {
            characters[index] == '"'
                && (index == 0 || characters[index - 1] == char::from(self.delimiter))
        };
        let fault = Diagnostic::new(
            Code::BadRecord,
            "expected a quoted field to end with its quote, found an unclosed quote",
            "close the quote at the end of its field, and write a quote inside a field twice",
        );
        let offset = (0..characters.len()).rfind(opens_field).unwrap_or(0);
        Row {
            line,
            cells: Cells::split(text, self.delimiter),
            fault: Some(fault.at(line, offset).quoting(&characters)),
        }
    }
}

fn new_splitter(delimiter: u8) -> csv::Reader<VecDeque<u8>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder.buffer_capacity(Buffer::QuotedRow.size());
    // The crate drops a byte-order mark from the first bytes that it sees, which here are data.
    let mut splitter = builder.from_reader(VecDeque::from(*b"-\n"));
    let _ = splitter.read_byte_record(&mut ByteRecord::new());
    splitter
}

/// Whether `line` is the rule under the head of a Markdown table.
pub(super) fn is_markdown_rule(line: &[u8]) -> bool {
    line.contains(&BAR) && line.contains(&b'-') && line.iter().all(|byte| b"|-: ".contains(byte))
}

fn markdown_cells(line: &[u8]) -> Cells {
    let line = line.trim_ascii();
    let inner = line.strip_prefix(&[BAR]).unwrap_or(line);
    let mut cells = vec![Vec::new()];
    for &byte in inner {
        let cell = cells.last_mut().expect("there is always a cell");
        if byte != BAR || cell.pop_if(|last| *last == b'\\').is_some() {
            cell.push(byte);
        } else {
            cells.push(Vec::new());
        }
    }
    cells.pop_if(|last| last.is_empty() && !inner.is_empty());
    cells.iter().map(|cell| cell.trim_ascii()).collect()
}
