//! The records of a table.

use std::borrow::Cow;
use std::io::Read;

use super::fields::Fields;
use super::input::Input;
use super::record::{Batch, Entry, NextEntry, UserData};
use super::sought::Sought;
use super::table_layout::Layout;
use super::table_rows::{Row, Rows};
use crate::text::input::Encoding;
use crate::text::{Code, Diagnostic, plural, printable};

pub(super) struct Table {
    pub layout: Layout,
    rows: Rows,
    has_warned_of_empty_row: bool,
    has_warned_of_encoding: bool,
    has_warned_of_lost_line: bool,
}

impl Table {
    pub fn new(layout: Layout) -> Table {
        let rows = Rows::new(layout.delimiter);
        Table {
            rows,
            layout,
            has_warned_of_empty_row: false,
            has_warned_of_encoding: false,
            has_warned_of_lost_line: false,
        }
    }

    #[inline]
    pub fn read(
        &mut self,
        input: &mut Input<impl Read>,
        sought: &Sought,
        batch: &mut Batch,
    ) -> NextEntry {
        let Some(row) = self.rows.next(input)? else { return Ok(None) };
        let lines = row.line..=row.line.max(input.line() - 1);
        if !self.layout.warnings.is_empty() {
            batch.warnings.append(&mut self.layout.warnings);
        }
        let mut warn_once = |has_warned: &mut bool, code, message: &str, help: &str| {
            if !std::mem::replace(has_warned, true) {
                batch.warnings.push(Diagnostic::new(code, message, help).at(row.line, 0));
            }
        };
        let has_lost_line = row.cells.len() > 0
            && input.wrapping.as_ref().is_some_and(|wrapping| wrapping.has_emptied_any_of(&lines));
        if has_lost_line {
            warn_once(
                &mut self.has_warned_of_lost_line,
                Code::BadRecord,
                "left out a line of a quoted field that looks like a comment or a code fence, and any later ones",
                "to keep such lines, delete the comments and the fence round the table",
            );
        }
        let entry = if self.layout.titles.contains(&row.line) {
            Entry::Warned
        } else if row.line < self.layout.first_line || row.cells.len() == 0 && row.fault.is_none() {
            Entry::Structure
        } else if row.width() == 0 && row.fault.is_none() {
            warn_once(
                &mut self.has_warned_of_empty_row,
                Code::EmptyRow,
                "skipped a wholly empty row, and any later ones",
                "to mean an empty board, write '.' in its squares",
            );
            Entry::Warned
        } else {
            let text = row.cells.text();
            if !text.is_ascii() && input.encoding().first_fault(text).is_some() {
                warn_once(
                    &mut self.has_warned_of_encoding,
                    Code::BadEncoding,
                    "this row has bytes that spell no character; only CSV output keeps those of 8-bit text as they are",
                    "save the file as UTF-8",
                );
            }
            let laid_out = LaidOut { row: &row, layout: &self.layout, encoding: input.encoding() };
            let mut record = self.layout.places.read(&laid_out, sought, row.line);
            if sought.options.skip_text
                && record.content().is_err()
                && laid_out.is_other_text(sought)
            {
                Entry::Skipped
            } else {
                record.data = UserData::Cells(row.cells);
                batch.add(record)
            }
        };
        Ok(Some((lines, entry)))
    }
}

struct LaidOut<'a> {
    row: &'a Row,
    layout: &'a Layout,
    encoding: Encoding,
}

impl LaidOut<'_> {
    /// Those of the columns in `place` that the row has, and at least one. A header may be very wide.
    #[inline]
    fn present<'a>(&self, place: &'a [usize]) -> &'a [usize] {
        &place[..place.len().min(self.row.cells.len().max(2))]
    }

    /// Whether it lacks the table's shape, and has nothing like what is sought either.
    fn is_other_text(&self, sought: &Sought) -> bool {
        let (cells, place) = (self.row.names(), &self.layout.places.content);
        let is_part = |&&index: &&usize| {
            cells.get(index).is_some_and(|cell| cell.is_empty() || sought.is_part(cell))
        };
        cells.len() != self.layout.columns.names.len()
            && sought.is_other_text(&cells.join(" "))
            && !cells.iter().any(|cell| sought.resembles(cell))
            && 2 * self.present(place).iter().filter(is_part).count() <= place.len().max(2)
    }

    /// Whether its cells may have slid into their neighbours' columns.
    #[inline]
    fn has_wrong_width(&self, place: &[usize], sought: &Sought) -> bool {
        let (row, Layout { columns, usual_width, .. }) = (self.row, self.layout);
        let (expected, found) = (columns.names.len(), row.cells.len());
        let is_too_wide = found > expected && row.width() > expected;
        if let [only] = place[..] {
            return found <= only || columns.are_given && is_too_wide;
        } else if sought.has_any_length {
            // A short game may leave out its empty cells, if nothing follows them.
            let may_be_short = place.last() == Some(&(expected - 1)) && found > place[0];
            return found < expected && !may_be_short || is_too_wide;
        }
        // A spreadsheet pads rows with empty cells, but those could also be blanks that were pushed out.
        let may_end_in_blank =
            || place.iter().any(|&index| index + 1 == expected || !row.is_filled(index));
        found < expected || is_too_wide || found > expected.max(*usual_width) && may_end_in_blank()
    }
}

impl Fields for LaidOut<'_> {
    type Place = Vec<usize>;

    #[inline]
    fn texts(
        &self,
        place: &Vec<usize>,
    ) -> Result<impl ExactSizeIterator<Item = Cow<'_, str>>, Diagnostic> {
        Ok(self.present(place).iter().map(|&index| self.row.cell(index)))
    }

    #[inline(always)]
    fn content(
        &self,
        place: &Vec<usize>,
        sought: &Sought,
    ) -> Result<impl ExactSizeIterator<Item = Cow<'_, str>>, Diagnostic> {
        let (row, present) = (self.row, self.present(place).iter());
        let squares = sought.options.size.squares() as usize;
        let is_spaced = || place.len() == 1 && row.cell(place[0]).len() == squares;
        let mut cells = present.clone().filter_map(|&index| row.cells.get(index));
        let fault = if !row.cells.text().is_ascii()
            && let Some((_, broken)) = cells.find_map(|cell| self.encoding.first_fault(cell))
            && sought.read(self.texts(place)?, true).is_err()
        {
            broken.describe()
        } else if let Some(fault) = &row.fault {
            return Err(fault.clone());
        } else if self.has_wrong_width(place, sought) {
            let expected = plural(self.layout.columns.names.len() as u64, "field");
            let message = format!("expected {expected}, found {}", row.cells.len());
            let help =
                "give every row the same fields, and put quotes round one that holds the separator";
            Diagnostic::new(Code::BadRecord, message, help)
        } else if sought.has_any_length
            || present.clone().any(|&it| row.is_filled(it))
            || is_spaced()
        {
            return self.texts(place);
        } else {
            let message = "expected a board, found only empty cells, which may be missing data";
            let help = "to mean an empty board, write '.' in its squares";
            Diagnostic::new(Code::MissingBoard, message, help)
        };
        Err(fault.at(row.line, 0))
    }

    fn name(&self, place: &Vec<usize>, nth: Option<usize>) -> String {
        let name = |index: usize| {
            let name = self.layout.columns.names.get(index).map_or("", String::as_str);
            printable(&name.chars().take(40).collect::<String>())
        };
        match (nth, &place[..]) {
            (None, &[first, .., last]) => format!("{}..{}", name(first), name(last)),
            _ => name(place[nth.unwrap_or(0)]),
        }
    }

    fn is_empty_a_blank(&self) -> bool {
        self.layout.columns.are_given
    }
}
