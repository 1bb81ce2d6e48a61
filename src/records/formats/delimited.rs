//! The rows of CSV and its like, and of Markdown.
//!
//! The `csv` crate would read an unclosed quote to the end of the file without a word. So a row is
//! handed to it only once its quotes are seen to close.

use std::collections::VecDeque;
use std::io::{self, Read};

use csv::ByteRecord;

use super::cells::Cells;
use super::input::Input;
use super::row::Row;
use crate::buffers::Buffer;
use crate::text::{Code, Diagnostic};

/// The separator of a table with one column. No UTF-8 holds this byte.
pub(crate) const NO_SEPARATOR: u8 = 0xff;

#[derive(Default)]
pub(super) struct Splitter {
    /// Made for the first row with a quote, since that takes as long as reading a small table.
    parser: Option<Box<csv::Reader<VecDeque<u8>>>>,
    parsed: ByteRecord,
    /// How far the search for a closing quote has gone, and in what state. A later row that leaves a
    /// quote open would go the same way, and so goes on from there.
    searched: (u64, Quoting),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Quoting {
    #[default]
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
    fn after(self, byte: u8, separator: u8) -> Quoting {
        match (self, byte) {
            (Quoting::Broken, _) => self,
            (Quoting::Open, b'"') => Quoting::Closing,
            (Quoting::Open, _) | (Quoting::FieldStart | Quoting::Closing, b'"') => Quoting::Open,
            _ if byte == separator => Quoting::FieldStart,
            (Quoting::Closing | Quoting::Closed, b' ') => Quoting::Closed,
            (Quoting::Closing | Quoting::Closed, _) => Quoting::Broken,
            _ => Quoting::Unquoted,
        }
    }
}

impl Splitter {
    /// Takes the row whose first line, of `length` bytes, begins the unread text.
    #[inline]
    pub fn take_row(
        &mut self,
        input: &mut Input<impl Read>,
        length: usize,
        separator: u8,
    ) -> io::Result<Row> {
        let (line, text) = (input.line(), input.unread(..length));
        let (mut cells, mut fault) = (Cells::split(text, separator), None);
        // A run of spaces is one separator.
        if separator == b' ' {
            cells = cells.iter().filter(|cell| !cell.is_empty()).collect();
        }
        if memchr::memchr(b'"', text).is_none() {
            input.consume_line(length);
        } else if let Some(length) = self.length_with_quotes(input, length, separator)? {
            cells = self.unquote(input.unread(..length), separator)?;
            input.consume(length);
            input.consume_line(0);
        } else {
            fault = Some(unclosed_quote(line, input.unread(..length), separator));
            input.consume_line(length);
        }
        Ok(Row { fault, ..Row::of(line, cells) })
    }

    fn unquote(&mut self, text: &[u8], separator: u8) -> csv::Result<Cells> {
        let parser = self.parser.get_or_insert_with(|| Box::new(new_parser(separator)));
        match separator {
            b' ' => parser.get_mut().extend(with_single_spaces(text)),
            _ => parser.get_mut().extend(text),
        }
        parser.get_mut().push_back(b'\n');
        parser.read_byte_record(&mut self.parsed)?;
        Ok(self.parsed.iter().collect())
    }

    /// The length of the row whose first line has `length`: up to a line end outside its quotes.
    /// `None` if they are broken, or do not close within the size of a record.
    fn length_with_quotes(
        &mut self,
        input: &mut Input<impl Read>,
        mut length: usize,
        separator: u8,
    ) -> io::Result<Option<usize>> {
        let after = |state: Quoting, &byte: &u8| state.after(byte, separator);
        let mut state = input.unread(..length).iter().fold(Quoting::FieldStart, after);
        if state != Quoting::Open {
            return Ok((state != Quoting::Broken).then_some(length));
        }
        if self.searched.0 > input.position() + length as u64 {
            (length, state) = ((self.searched.0 - input.position()) as usize, self.searched.1);
        }
        let is_closed = loop {
            match (state, input.peek_at(length)?) {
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
}

/// `row` with one space between its fields and none around them, so that only `""` is an empty field.
fn with_single_spaces(row: &[u8]) -> Vec<u8> {
    let (mut kept, mut state) = (Vec::new(), Quoting::FieldStart);
    for &byte in row {
        if byte != b' ' || state != Quoting::FieldStart {
            kept.push(byte);
        }
        state = state.after(byte, b' ');
    }
    kept.pop_if(|last| *last == b' ');
    kept
}

fn unclosed_quote(line: u64, text: &[u8], separator: u8) -> Diagnostic {
    let characters: Vec<char> = String::from_utf8_lossy(text).chars().collect();
    let opens_field = |&index: &usize| {
        characters[index] == '"' && (index == 0 || characters[index - 1] == char::from(separator))
    };
    let message = "expected a quoted field to end with its quote, found an unclosed quote";
    let help = "close the quote at the end of its field, and write a quote inside a field twice";
    let offset = (0..characters.len()).rfind(opens_field).unwrap_or(0);
    Diagnostic::new(Code::BadRecord, message, help).at(line, offset).quoting(&characters)
}

fn new_parser(separator: u8) -> csv::Reader<VecDeque<u8>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    builder.buffer_capacity(Buffer::QuotedRow.size());
    // The crate drops a byte-order mark from the first bytes that it sees, which here are data.
    let mut parser = builder.from_reader(VecDeque::from(*b"-\n"));
    let _ = parser.read_byte_record(&mut ByteRecord::new());
    parser
}

/// Whether `line` is the rule under the head of a Markdown table.
pub(crate) fn is_markdown_rule(line: &[u8]) -> bool {
    line.contains(&b'|') && line.contains(&b'-') && line.iter().all(|byte| b"|-: ".contains(byte))
}

pub(super) fn markdown_cells(line: &[u8]) -> Cells {
    let line = line.trim_ascii();
    let inner = line.strip_prefix(b"|").unwrap_or(line);
    let mut cells = vec![Vec::new()];
    for &byte in inner {
        let cell = cells.last_mut().expect("there is always a cell");
        if byte != b'|' || cell.pop_if(|last| *last == b'\\').is_some() {
            cell.push(byte);
        } else {
            cells.push(Vec::new());
        }
    }
    cells.pop_if(|last| last.is_empty() && !inner.is_empty());
    cells.iter().map(|cell| cell.trim_ascii()).collect()
}
