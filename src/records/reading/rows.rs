//! Rows to records, less those that are empty or other text.

use std::io::{self, Read};
use std::ops::Range;

use super::fields::Fields;
use super::gathering::Gathering;
use crate::records::formats::{Format, Input, Row, Rows, UserData};
use crate::records::locating::{Contents, Layout, is_name_of_turn};
use crate::records::record::{Record, RecordBatch};
use crate::text::input::Encoding;
use crate::text::{Code, Diagnostic};

pub(crate) struct RowReader {
    pub layout: Box<Layout>,
    contents: Contents,
    rows: Rows,
    /// A row that has been read, and must wait for the errors of the empty rows above it.
    waiting: Option<Row>,
    /// The indices of the columns that may say who moves, though no option names them.
    turn_columns: Vec<usize>,
    gathering: Gathering,
    /// The lines of the wholly empty rows since the latest record.
    empty_rows: Range<u64>,
    has_warned_of_empty_row: bool,
}

impl RowReader {
    pub fn new(layout: Box<Layout>, contents: Contents) -> RowReader {
        let is_turn = |&index: &usize| {
            is_name_of_turn(String::from_utf8_lossy(&layout.columns.names[index]).trim())
        };
        RowReader {
            turn_columns: (0..layout.columns.names.len()).filter(is_turn).collect(),
            rows: Rows::new(layout.format),
            waiting: None,
            layout,
            contents,
            gathering: Gathering::default(),
            empty_rows: 0..0,
            has_warned_of_empty_row: false,
        }
    }

    pub fn has_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    /// Reads a little further, and says whether there may be more.
    #[inline]
    pub fn read(
        &mut self,
        input: &mut Input<impl Read>,
        batch: &mut RecordBatch,
    ) -> io::Result<bool> {
        let next = if self.has_waiting() { self.waiting.take() } else { self.rows.next(input)? };
        let Some(row) = next else {
            batch.records.extend(self.gathering.finish(&self.contents.options));
            if let Some(line) = self.empty_rows.next() {
                self.warn_of_empty_row(line, batch);
            }
            return Ok(false);
        };
        let is_next_empty_row = || row.is_empty() && row.line == self.empty_rows.end;
        if !self.empty_rows.is_empty() && !is_next_empty_row() {
            let line = self.empty_rows.start;
            batch.records.push(Record::of_board(line, Err(Diagnostic::empty_board_row(line))));
            (self.empty_rows.start, self.waiting) = (line + 1, Some(row));
        } else if !self.take_row(row, input.encoding(), batch) {
            input.skipped_lines += 1;
        }
        Ok(true)
    }

    /// Adds what `row` gives to `batch`. False if it is other text, and so is only to be counted.
    #[inline]
    fn take_row(&mut self, row: Row, encoding: Encoding, batch: &mut RecordBatch) -> bool {
        let options = &self.contents.options;
        if row.is_empty() {
            if options.marks.take_empty() && !options.games {
                let start =
                    if self.empty_rows.is_empty() { row.line } else { self.empty_rows.start };
                self.empty_rows = start..row.line + 1;
            } else {
                self.warn_of_empty_row(row.line, batch);
            }
            return true;
        }
        let (layout, contents, turn_columns) =
            (&*self.layout, &self.contents, &self.turn_columns[..]);
        let fields = Fields { row: &row, layout, contents, turn_columns, encoding };
        // A line of text is the game itself, and what is no JSON has no fields.
        let has_data = match layout.format {
            Format::Lines => false,
            Format::Json(_) => row.fault.is_none(),
            _ => true,
        };
        if options.game_id_column().is_some() {
            let logged = fields.logged_move();
            if logged.is_broken() && fields.is_other_text() {
                return false;
            }
            let data = if has_data { row.data } else { UserData::None };
            batch.records.extend(self.gathering.add(logged, row.line, data, options));
        } else {
            let mut record = if options.games { fields.game() } else { fields.board() };
            if record.content().is_err() && fields.is_other_text() {
                return false;
            }
            if has_data {
                record.data = row.data;
            }
            batch.records.push(record);
        }
        true
    }

    fn warn_of_empty_row(&mut self, line: u64, batch: &mut RecordBatch) {
        if !std::mem::replace(&mut self.has_warned_of_empty_row, true) {
            let message = "skipped a wholly empty row, and any later ones";
            let help = "to mean an empty board, write '.' in its squares";
            batch.warnings.push(Diagnostic::new(Code::EmptyRow, message, help).at(line, 0));
        }
    }
}
