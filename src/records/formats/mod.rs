//! Bytes to rows of fields, each with its line.
//!
//! The `csv` and `serde_json` crates take rows apart. What is ours is finding where each begins and
//! ends, so that it has a line and a limit, and so that a broken one costs only itself.

mod arff;
mod cells;
mod delimited;
mod fence;
mod fields;
mod input;
mod json;
mod json_frames;
mod row;
mod spreadsheet;

use std::io::{self, Read};

pub(super) use arff::read_declarations;
pub(super) use cells::Cells;
pub(super) use delimited::{NO_SEPARATOR, is_markdown_rule};
pub(crate) use fields::Columns;
pub use fields::UserData;
pub(super) use fields::{Selector, Texts, index_of_name, index_of_number};
pub(super) use input::Input;
pub(crate) use json::Json;
pub(super) use json::JsonRecord;
pub(super) use json_frames::Framing;
pub(super) use row::Row;
pub(crate) use spreadsheet::guard;

use delimited::Splitter;
use input::LineLength;
use json_frames::Frames;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    /// Each line is one cell.
    Lines,
    /// CSV, with this separator.
    Delimited(u8),
    Markdown,
    /// The data of ARFF, below its declarations.
    Arff,
    Json(Framing),
}

/// Reads the rows of one input.
pub(super) struct Rows {
    format: Format,
    splitter: Splitter,
    frames: Frames,
}

impl Rows {
    pub fn new(format: Format) -> Rows {
        Rows { format, splitter: Splitter::default(), frames: Frames::default() }
    }

    /// All the rows of `input`, which is in memory.
    pub fn all(format: Format, mut input: Input<io::Empty>) -> impl Iterator<Item = Row> {
        let mut rows = Rows::new(format);
        std::iter::from_fn(move || rows.next(&mut input).ok().flatten())
    }

    /// The next row. A blank line is none.
    #[inline]
    pub fn next(&mut self, input: &mut Input<impl Read>) -> io::Result<Option<Row>> {
        if let Format::Json(framing) = self.format {
            return self.frames.next(framing, input);
        }
        while let Some(length) = input.next_line()? {
            let line = input.line();
            let LineLength::Bytes(length) = length else {
                return Ok(Some(Row::too_large(line)));
            };
            let text = input.unread(..length);
            let row = match self.format {
                _ if self.is_blank(text) => None,
                Format::Delimited(separator) => {
                    return self.splitter.take_row(input, length, separator).map(Some);
                }
                Format::Markdown => Some(Row::of(line, delimited::markdown_cells(text))),
                Format::Arff => {
                    let row = arff::row(line, without_control_z(text));
                    input.skipped_lines += u64::from(row.is_none());
                    row
                }
                Format::Lines | Format::Json(_) => {
                    Some(Row::of(line, Cells::from_iter([without_control_z(text)])))
                }
            };
            input.consume_line(length);
            if row.is_some() {
                return Ok(row);
            }
        }
        Ok(None)
    }

    #[inline]
    fn is_blank(&self, line: &[u8]) -> bool {
        let is_padding =
            |&byte: &u8| byte == b' ' || byte == b'\t' && self.format != Format::Delimited(b'\t');
        without_control_z(line).iter().all(is_padding)
    }
}

/// A Ctrl-Z marks the end of a file from DOS.
#[inline]
fn without_control_z(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\x1a").unwrap_or(line)
}
