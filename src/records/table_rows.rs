//! The rows of a table, each with its line.
//!
//! The `csv` crate would read an unclosed quote to the end of the file without a word. So a row is
//! handed to it only once its quotes are seen to close.

use std::collections::VecDeque;
use std::io::{self, Read};

use csv::ByteRecord;

use super::record::too_large;
use super::source::{LineRead, Source};
use crate::text::{Code, Diagnostic};

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub line: u64,
    /// For a faulty row, as much as could be read.
    pub cells: ByteRecord,
    pub fault: Option<Diagnostic>,
}

pub(super) struct Rows {
    delimiter: u8,
    splitter: csv::Reader<VecDeque<u8>>,
    text: Vec<u8>,
    cells: ByteRecord,
    must_skip_line: bool,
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

impl Row {
    /// A cell as text, or nothing if the row is shorter.
    pub fn cell(&self, index: usize) -> std::borrow::Cow<'_, str> {
        let bytes = match self.cells.get(index).unwrap_or_default() {
            // The apostrophe that keeps a spreadsheet from running blanks as a formula.
            guarded @ [b'\'', b'-', ..] if !guarded.ends_with(b"'") => &guarded[1..],
            bytes => bytes,
        };
        std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into)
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
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        // The crate drops a byte-order mark from the first bytes that it sees, which here are data.
        let mut splitter = builder.from_reader(VecDeque::from(*b"-\n"));
        let mut cells = ByteRecord::new();
        let _ = splitter.read_byte_record(&mut cells);
        Rows { delimiter, splitter, text: Vec::new(), cells, must_skip_line: false }
    }

    /// The next row. That of an empty line has no cells.
    pub fn next(&mut self, source: &mut Source<impl Read>) -> io::Result<Option<Row>> {
        if std::mem::take(&mut self.must_skip_line) {
            source.skip_line()?;
        }
        self.text.clear();
        let line = source.line;
        match source.read_line(&mut self.text)? {
            LineRead::EndOfInput => return Ok(None),
            LineRead::Whole => {}
            LineRead::TooLong => {
                self.must_skip_line = true;
                return Ok(Some(Row {
                    line,
                    cells: ByteRecord::new(),
                    fault: Some(too_large(line)),
                }));
            }
        }
        if self.text.contains(&b'"') && !self.close_quotes(source)? {
            return Ok(Some(self.with_bad_quote(line)));
        }
        let text = without_line_end(&self.text);
        self.cells.clear();
        if !text.is_empty() {
            self.splitter.get_mut().extend(text);
            self.splitter.get_mut().push_back(b'\n');
            self.splitter.read_byte_record(&mut self.cells)?;
        }
        let cells = if self.delimiter == b' ' {
            self.cells.iter().filter(|cell| !cell.is_empty()).collect()
        } else {
            let mut cells =
                ByteRecord::with_capacity(self.cells.as_slice().len(), self.cells.len());
            cells.extend(&self.cells);
            cells
        };
        Ok(Some(Row { line, cells, fault: None }))
    }

    /// Reads on until the quotes in `text` are closed. If they never are, puts the later lines back
    /// to be read as rows of their own.
    fn close_quotes(&mut self, source: &mut Source<impl Read>) -> io::Result<bool> {
        let (first_length, next_line) = (self.text.len(), source.line);
        let mut state = self.scan(Quoting::FieldStart, 0);
        while state == Quoting::Open {
            let scanned = self.text.len();
            state = match source.read_line(&mut self.text)? {
                LineRead::Whole => self.scan(state, scanned),
                _ => Quoting::Broken,
            };
        }
        if state == Quoting::Broken {
            source.put_back(&self.text[first_length..]);
            source.line = next_line;
            self.text.truncate(first_length);
        }
        Ok(state != Quoting::Broken)
    }

    fn scan(&self, state: Quoting, from: usize) -> Quoting {
        self.text[from..].iter().fold(state, |state, &byte| match (state, byte) {
            (Quoting::Broken, _) => state,
            (Quoting::Open, b'"') => Quoting::Closing,
            (Quoting::Open, _) | (Quoting::FieldStart | Quoting::Closing, b'"') => Quoting::Open,
            _ if byte == self.delimiter => Quoting::FieldStart,
            (Quoting::Closing | Quoting::Closed, b' ' | b'\r' | b'\n') => Quoting::Closed,
            (Quoting::Closing | Quoting::Closed, _) => Quoting::Broken,
            _ => Quoting::Unquoted,
        })
    }

    fn with_bad_quote(&self, line: u64) -> Row {
        let text = without_line_end(&self.text);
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
            cells: text.split(|&byte| byte == self.delimiter).collect(),
            fault: Some(fault.at(line, offset).quoting(&characters)),
        }
    }
}

fn without_line_end(text: &[u8]) -> &[u8] {
    let text = text.strip_suffix(b"\n").unwrap_or(text);
    text.strip_suffix(b"\r").unwrap_or(text)
}
