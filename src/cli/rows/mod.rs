//! Rows of facts, each with the user's own data: as a table for people, as CSV or as JSON Lines.

mod aligned;
mod cells;
mod csv_lines;
mod json_lines;
mod value;

pub(super) use cells::{Origin, UserColumns};
pub(super) use csv_lines::CsvStyle;
pub(super) use json_lines::json_objects;
pub(super) use value::Value;

use crate::buffers::Buffer;
use crate::records::UserData;
use crate::text::printable;
use aligned::Aligned;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum RowFormat {
    /// An aligned table for people
    Text,
    /// CSV with a header
    Csv,
    /// JSON Lines
    Json,
}

/// Oxo's own fields of one row.
pub(super) trait Facts {
    /// Gives `put` the value of each, in the order of their names.
    fn for_each(&self, put: impl FnMut(Value<'_>));

    /// A small number, if every row that has it has the same facts.
    fn key(&self) -> Option<usize> {
        None
    }
}

/// One row of output.
pub(super) struct Line<'a, F> {
    pub origin: &'a Origin,
    pub input_line: u64,
    pub data: &'a UserData,
    pub facts: F,
}

pub(super) struct RowWriter {
    pub format: RowFormat,
    csv: CsvStyle,
    user: UserColumns,
    /// Those of Oxo's own fields.
    names: Vec<String>,
    has_file_names: bool,
    aligned: Aligned,
    /// Facts as they were written, by their keys. A long table repeats the few boards that 3×3 has.
    written_facts: Vec<Box<[u8]>>,
    has_foreseen: bool,
    has_begun: bool,
    buffer: Vec<u8>,
}

impl RowWriter {
    /// `facts` names the fields that follow `input_file`, if the rows have that, and `input_line`.
    pub fn new(
        format: RowFormat,
        csv: CsvStyle,
        user: UserColumns,
        has_file_names: bool,
        facts: Vec<String>,
    ) -> RowWriter {
        let place = has_file_names.then_some("input_file").into_iter().chain(["input_line"]);
        RowWriter {
            format,
            csv,
            user,
            names: place.map(String::from).chain(facts).collect(),
            has_file_names,
            aligned: Aligned::default(),
            written_facts: Vec::new(),
            has_foreseen: false,
            has_begun: false,
            buffer: Vec::new(),
        }
    }

    /// Makes the columns wide enough for `lines`, which will be written later.
    pub fn foresee<'a>(&mut self, lines: impl Iterator<Item = Line<'a, impl Facts>>) {
        if self.format == RowFormat::Text {
            self.aligned.begin_foreseeing();
            if !std::mem::replace(&mut self.has_foreseen, true) {
                self.aligned.foresee(&self.aligned_header());
            }
            lines.for_each(|line| self.aligned.foresee(&self.aligned_cells(&line)));
        }
    }

    #[inline]
    pub fn write(&mut self, line: &Line<'_, impl Facts>) {
        self.begin();
        let (out, csv, format) = (&mut self.buffer, self.csv, self.format);
        if format == RowFormat::Text {
            let cells = self.aligned_cells(line);
            return self.aligned.write(&mut self.buffer, &cells);
        } else if format == RowFormat::Csv {
            line.origin.for_each_cell(line.data, &self.user, |cell| csv.write_cell(out, cell));
        } else {
            out.push(b'{');
        }
        let write = |out: &mut Vec<u8>, nth: usize, value: &Value<'_>| match format {
            RowFormat::Json => json_lines::write_field(out, &self.names[nth], value),
            _ => csv.write_value(out, value),
        };
        let mut nth = 0;
        let mut put = |out: &mut Vec<u8>, value: Value<'_>| {
            write(out, nth, &value);
            nth += 1;
        };
        for_each_place(line, self.has_file_names, |value| put(out, value));
        let (key, start) = (line.facts.key(), out.len());
        match key.and_then(|key| self.written_facts.get(key)).filter(|it| !it.is_empty()) {
            Some(known) => out.extend_from_slice(known),
            None => {
                line.facts.for_each(|value| put(out, value));
                if let Some(key) = key {
                    self.written_facts
                        .resize_with(self.written_facts.len().max(key + 1), Box::default);
                    self.written_facts[key] = out[start..].into();
                }
            }
        }
        match format {
            RowFormat::Json => json_lines::end_line(out, line.data, line.origin),
            _ => csv_lines::end_line(out),
        }
    }

    /// Whether it is time to [`flush`](Self::flush).
    #[inline]
    pub fn is_full(&self) -> bool {
        self.buffer.len() >= Buffer::PrintedRows.size()
    }

    /// Gives `print` all that has been written, and at least the header.
    pub fn flush<T>(&mut self, print: impl FnOnce(&[u8]) -> T) -> T {
        self.begin();
        let printed = print(&self.buffer);
        self.buffer.clear();
        printed
    }

    #[inline]
    fn begin(&mut self) {
        if std::mem::replace(&mut self.has_begun, true) {
            return;
        }
        match self.format {
            RowFormat::Csv => {
                let own = self.names.iter().map(|name| format!("oxo_{name}").into_bytes());
                for name in self.user.names.iter().cloned().chain(own) {
                    self.csv.write_cell(&mut self.buffer, &name);
                }
                csv_lines::end_line(&mut self.buffer);
            }
            RowFormat::Text => {
                let header = self.aligned_header();
                self.aligned.write(&mut self.buffer, &header);
            }
            RowFormat::Json => {}
        }
    }

    fn aligned_header(&self) -> Vec<String> {
        let user = self.user.names.iter().map(|name| printable(&String::from_utf8_lossy(name)));
        self.with_message_last(user.chain(self.names.iter().cloned()).collect())
    }

    fn aligned_cells(&self, line: &Line<'_, impl Facts>) -> Vec<String> {
        let mut cells = Vec::new();
        let mut push = |cell: &[u8]| cells.push(printable(&String::from_utf8_lossy(cell)));
        line.origin.for_each_cell(line.data, &self.user, &mut push);
        let mut put = |value: Value<'_>| {
            let mut text = Vec::new();
            value.write_text(&mut text);
            push(&text);
        };
        for_each_place(line, self.has_file_names, &mut put);
        line.facts.for_each(put);
        self.with_message_last(cells)
    }

    /// The message is long and rare, and so must not push other columns aside.
    fn with_message_last(&self, mut cells: Vec<String>) -> Vec<String> {
        if let Some(message) = self.names.iter().position(|name| name == "message") {
            cells[self.user.names.len() + message..].rotate_left(1);
        }
        cells
    }
}

/// The fields that say where the record was.
#[inline]
fn for_each_place<F>(line: &Line<'_, F>, has_file_names: bool, mut put: impl FnMut(Value<'_>)) {
    if has_file_names {
        put(Value::Text(&printable(&line.origin.file)));
    }
    put(Value::Number(line.input_line));
}
