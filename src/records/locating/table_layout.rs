//! The layout of a table whose shape is known.

use super::layout::{Layout, Place};
use super::names::is_numbering;
use super::opening::Extent;
use super::places::{Sample, with_values};
use super::table::Table;
use crate::records::formats::{Columns, Format, Row, Selector};
use crate::records::open_error::{OpenError, list_of};
use crate::text::input::LineCounter;
use crate::text::{Code, Diagnostic, Setting};

impl Table<'_> {
    pub fn layout(&self) -> Result<Layout, OpenError> {
        self.try_layout().map_err(|error| {
            // A broken row is the likelier cause of anything not found, unless the opening's end broke it.
            let suspects = if self.extent == Extent::Whole { self.rows.len() } else { 2 };
            let fault = self.rows.iter().take(suspects).find_map(|row| row.fault.clone());
            fault.filter(|_| self.records.is_empty()).map_or(error, OpenError::Malformed)
        })
    }

    fn try_layout(&self) -> Result<Layout, OpenError> {
        let sample = self.sample();
        sample.check_given_names()?;
        let (main, is_chosen) = self.main_place(&sample)?;
        let end = main.iter().max().map_or(0, |last| last + 1);
        // With no header, only what has no cell where the records are can be a title.
        let is_title = |row: &&Row| {
            let cells = row.cells();
            row.fault.is_none()
                && cells.width() < end.max(2)
                && cells.filled() == 1
                && self.contents.is_name(&cells.cell(0))
        };
        let titles = self.header.unwrap_or_else(|| self.rows.iter().take_while(is_title).count());
        let mut warnings = Vec::from_iter(self.skip_titles(&self.rows[..titles])?);
        if let Some(header) = self.header.filter(|&header| self.may_be_record(header, &main)) {
            let help = "if it is a record, mend it, or put a header above it";
            let warning = Diagnostic::new(Code::Heading, "took this line for the header", help);
            warnings.push(warning.at(self.rows[header].line, 0));
        }
        let first = self.first_below_header().unwrap_or(titles);
        let mut widths: Vec<usize> =
            self.rows[titles..].iter().map(|it| it.cells().len()).collect();
        widths.sort_unstable();

        let place = |indices: Vec<usize>| Place {
            names: indices.iter().map(|&index| sample.name(index)).collect(),
            selector: Selector::Indices(indices),
        };
        let (to_move, played) = sample
            .other_places(|wanted| sample.given_pair(wanted).map(place), &self.described())?;
        Ok(Layout {
            format: self.format,
            first_line: self.first_line(first),
            columns: self.columns(end),
            usual_width: widths.get(widths.len().saturating_sub(1) / 2).copied().unwrap_or(0),
            note: is_chosen.then(|| sample.note(&main, &sample.flag(&main))).flatten(),
            main: place(main),
            to_move,
            played,
            warnings,
        })
    }

    fn main_place(&self, sample: &Sample<'_>) -> Result<(Vec<usize>, bool), OpenError> {
        let options = &self.contents.options;
        let Some(wanted) = options.main_column() else {
            if options.games && is_numbering(&sample.names) {
                let after_index = usize::from(sample.names[0].is_empty());
                return Ok(((after_index..sample.names.len()).collect(), false));
            }
            let first = sample.records.first().map_or(&[][..], Vec::as_slice);
            let value = |index: usize| first.get(index).map_or("", |(_, text)| text);
            let fields = || (0..sample.width).map(|index| (sample.name(index), value(index)));
            let found = sample.find(|| format!("the columns {}", with_values(fields())));
            return found.map_err(OpenError::NoBoards);
        };
        // With no header, the games seen so far may all be shorter than the range.
        let is_ragged = options.games && self.header.is_none() && sample.width > 1;
        let room = if is_ragged { 2 * options.size.squares() as usize } else { 0 };
        let place = sample.given(wanted, sample.width + room);
        let place = place.ok_or_else(|| sample.no_main_column(&self.described()))?;
        let (rows, squares) = (options.size.rows() as usize, options.size.squares() as usize);
        if !options.games && ![1, rows, squares].contains(&place.len()) {
            let (wanted, columns) = (list_of([wanted]), place.len());
            let message = format!(
                "'{wanted}' spans {columns} columns, but a board takes one, one for each row, or {squares}"
            );
            return Err(OpenError::bad_option(Setting::Column(None), message));
        }
        Ok((place, false))
    }

    /// The warning for any `titles`.
    fn skip_titles(&self, titles: &[Row]) -> Result<Option<Diagnostic>, OpenError> {
        let is_record = |row: &&Row| {
            !self.contents.options.games
                && self.contents.holds_record(&row.cells().words().join(" "))
        };
        if let Some(row) = titles.iter().find(is_record) {
            let message = "expected a title above the table, found a line that holds a board";
            let fault =
                Diagnostic::new(Code::BadRecord, message, "delete it, or move it under the header");
            return Err(OpenError::Malformed(fault.at(row.line, 0)));
        }
        Ok(titles.first().map(|title| skipped_title(title.line)))
    }

    /// The line after the last of the rows above the `first` record. That may have line ends in its quotes.
    fn first_line(&self, first: usize) -> u64 {
        let Some(above) = self.rows[..first].last() else { return self.start_line };
        let mut lines = LineCounter::default();
        lines.pass(above.data.bytes());
        above.line + if self.format == Format::Arff { 1 } else { lines.number() }
    }

    fn described(&self) -> String {
        match self.header {
            Some(header) => format!("the columns {}", list_of(self.rows[header].cells().words())),
            None => format!("the columns 1 to {}, which have no header", self.width().max(1)),
        }
    }

    fn columns(&self, least: usize) -> Columns {
        // Games differ in length, so the first need not be the longest.
        let width = if self.contents.options.games { self.widest() } else { self.width() };
        let names = match self.header {
            Some(header) => self.rows[header].cells().iter().map(Vec::from).collect(),
            None => (1..=width.max(least)).map(|nth| format!("column_{nth}").into()).collect(),
        };
        Columns { names, are_given: self.header.is_some() }
    }
}

pub(super) fn skipped_title(line: u64) -> Diagnostic {
    let message = "skipped the title above the records, from this line on";
    Diagnostic::new(Code::Heading, message, "").at(line, 0)
}
