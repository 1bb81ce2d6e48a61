//! How a table is to be read, as its opening rows and the options decide.

use std::ops::Range;

use super::column::{are_squares_out_of_order, index_of_name, index_of_number, placed, span};
use super::fields::Places;
use super::open_error::{OpenError, list_of};
use super::record::Columns;
use super::table_rows::Row;
use super::table_sample::Sample;
use crate::text::{Code, Diagnostic, Setting};

#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub delimiter: u8,
    pub columns: Columns,
    pub places: Places<Vec<usize>>,
    /// The lines above the table.
    pub titles: Range<u64>,
    /// The first line after the titles and the header.
    pub first_line: u64,
    /// How many cells most rows have, counting empty ones at the end.
    pub usual_width: usize,
    /// About the titles and the header.
    pub warnings: Vec<Diagnostic>,
    pub note: Option<Diagnostic>,
}

/// How much of the input a sample is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extent {
    Whole,
    /// Its opening, which may end within quotes.
    Opening,
    /// What has arrived, from a program that may be waiting for an answer.
    SoFar,
}

/// The index of the header among the sampled rows, and the columns of what is sought.
type Place = (Option<usize>, Vec<usize>);

impl Sample<'_> {
    pub fn layout(&self, extent: Extent) -> Result<Layout, OpenError> {
        let place = match &self.sought.options.column {
            Some(wanted) => self.given_place(wanted),
            None => self.only_place(),
        };
        let (mut header, content) = place.map_err(|error| self.blame(error, extent))?;
        let mut doubt = header.and_then(|header| self.doubt_about_header(header, &content));
        if extent == Extent::SoFar && self.rows.len() == 1 && doubt.is_some() {
            (header, doubt) = (None, None);
        }
        let end = content.iter().max().map_or(0, |last| last + 1);
        // With no header, only what has no cell where the records are can be a title.
        let is_title = |row: &&Row| {
            row.fault.is_none()
                && row.width() < end.max(2)
                && row.filled() == 1
                && self.sought.is_name(&row.cell(0))
        };
        let titles =
            header.unwrap_or_else(|| self.leading_rows().iter().take_while(is_title).count());
        let first_line =
            header.or(titles.checked_sub(1)).map_or(self.first_line, |last| self.line_after(last));
        let mut widths: Vec<usize> =
            self.rows[titles..].iter().map(|row| row.cells.len()).collect();
        widths.sort_unstable();

        let columns = self.columns(header, end);
        let column = |name: &&str| {
            let by_name = index_of_name(&columns.names, name).filter(|_| columns.are_given);
            by_name.or_else(|| index_of_number(name).filter(|&index| index < columns.names.len()))
        };
        let has_named_parts = self.by_name.as_ref().is_some_and(|(_, parts)| *parts == content);
        let is_a_choice =
            !has_named_parts && self.rows.iter().any(|it| it.filled() > content.len());
        let titles_end = header.map_or(first_line, |header| self.rows[header].line);
        Ok(Layout {
            delimiter: self.delimiter,
            note: self.sought.note(&Self::flag(&self.names(), &content)).filter(|_| is_a_choice),
            warnings: self.warnings(titles, header, &content).chain(doubt).collect(),
            places: Places::new(content, self.sought, &self.found_columns(), |names| {
                names.iter().map(column).collect()
            })?,
            titles: self.rows[..titles].first().map_or(0..0, |title| title.line..titles_end),
            usual_width: widths.get(widths.len().saturating_sub(1) / 2).copied().unwrap_or(0),
            columns,
            first_line,
        })
    }

    fn warnings(
        &self,
        titles: usize,
        header: Option<usize>,
        content: &[usize],
    ) -> impl Iterator<Item = Diagnostic> {
        let title = self.rows[..titles].first().map(|title| {
            let message = "skipped the title above the table, from this line on";
            Diagnostic::new(Code::Heading, message, "").at(title.line, 0)
        });
        let is_out_of_order = |header: &&Row| {
            let names = header.names();
            let names = content.iter().filter_map(|&index| names.get(index)).map(String::as_str);
            are_squares_out_of_order(names, self.sought.options.size)
        };
        let order = header.map(|header| &self.rows[header]).filter(is_out_of_order).map(|header| {
            let message = "these columns are read as the squares row by row, but in Oxo's names for moves the letter is the column";
            let help = "Oxo's a2 is the first square of the second row";
            Diagnostic::new(Code::ColumnNames, message, help).at(header.line, 0)
        });
        title.into_iter().chain(order)
    }

    /// A warning, if the `header` could be a damaged record: beside the `content` it has a number, or
    /// a value that a row below has too.
    fn doubt_about_header(&self, header: usize, content: &[usize]) -> Option<Diagnostic> {
        let (row, below) = (&self.rows[header], &self.rows[header + 1..]);
        let names = row.names();
        let is_numbering = names.iter().zip(0..).all(|(name, index)| *name == index.to_string());
        let is_named = self.by_name.as_ref().is_some_and(|&(index, _)| index == header)
            || self.sought.options.column.as_ref().is_some_and(|it| self.named(it).is_some());
        let is_value = |(index, name): (usize, &String)| {
            !(content[0]..=content[content.len() - 1]).contains(&index)
                && (name.parse::<f64>().is_ok()
                    || row.is_filled(index)
                        && below.iter().take(8).any(|it| it.cell(index) == **name))
        };
        let help = "if it is a record, mend it, or put a header above it";
        (!is_numbering && !is_named && names.iter().enumerate().any(is_value)).then(|| {
            Diagnostic::new(Code::Heading, "took this line for the header", help).at(row.line, 0)
        })
    }

    fn given_place(&self, wanted: &str) -> Result<Place, OpenError> {
        let (size, has_any_length) = (self.sought.options.size, self.sought.has_any_length);
        let widest = self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        // With no header, the games seen so far may all be shorter than the range.
        let is_ragged = has_any_length && self.header.is_none() && widest > 1;
        let widest = widest + if is_ragged { 2 * size.squares() as usize } else { 0 };
        let named = self.named(wanted);
        let by_number = || span(wanted, index_of_number).filter(|place| place.end <= widest);
        let range = named.clone().map(|(_, range)| range).or_else(by_number);
        let squares = self.by_name.clone().filter(|_| self.has_named_squares());
        let place = placed(wanted, range, squares.clone().map(|(_, squares)| squares)).ok_or_else(
            || {
                OpenError::no_such_column(
                    self.sought.column_setting(),
                    wanted,
                    &self.found_columns(),
                )
            },
        )?;
        let header = match (squares, named) {
            (Some((header, squares)), _) if squares == place => Some(header),
            (_, Some((header, _))) => Some(header),
            _ if has_any_length => self.header,
            _ => self.header_for(&place),
        };
        if !has_any_length && ![1, size.rows(), size.squares()].contains(&(place.len() as u32)) {
            let message = format!(
                "'{}' spans {} columns, but a board takes one, one for each row, or {}",
                list_of([wanted]),
                place.len(),
                size.squares()
            );
            return Err(OpenError::bad_option(Setting::Column(None), message));
        }
        Ok((header, place))
    }

    fn only_place(&self) -> Result<Place, OpenError> {
        let by_name = self.by_name.clone().map(|(header, place)| (Some(header), place));
        // The names of the squares settle which run of columns is meant.
        let is_settled = self.has_named_squares() && self.places.iter().all(|(it, _)| it.len() > 1);
        let by_contents = self.places.iter().filter(|_| !is_settled);
        let by_contents = by_contents.map(|(place, rows)| ((self.header, place.clone()), *rows));
        let names = self.names();
        let chosen =
            self.sought.choose(by_name, by_contents.collect(), |(_, it)| Self::flag(&names, it))?;
        chosen.ok_or_else(|| {
            let data = &self.rows[self.names_row().map_or(0, |names| names + 1)..];
            let records: Vec<_> = data.iter().map(Row::names).collect();
            let names = self.names_row().map(|names| self.rows[names].names()).unwrap_or_default();
            self.sought.not_found(&self.found_columns(), &names, &records)
        })
    }

    /// A broken row is the likelier cause of anything not found, unless the sample's end broke it.
    fn blame(&self, error: OpenError, extent: Extent) -> OpenError {
        let is_choice = matches!(&error, OpenError::NoBoards(_)) && !self.places.is_empty();
        let suspects = if extent == Extent::Whole { self.rows.len() } else { 2 };
        let fault = self.rows.iter().take(suspects).find_map(|row| row.fault.clone());
        fault.filter(|_| !is_choice).map_or(error, OpenError::Malformed)
    }

    fn names(&self) -> Vec<String> {
        self.header.map(|header| self.rows[header].names()).unwrap_or_default()
    }

    /// `place`, as an option would give it.
    fn flag(names: &[String], place: &[usize]) -> String {
        let name = |index: usize| match names.get(index) {
            Some(name) if !name.is_empty() && index_of_name(names, name) == Some(index) => {
                name.clone()
            }
            _ => (index + 1).to_string(),
        };
        match *place {
            [first, .., last] => format!("{}..{}", name(first), name(last)),
            _ => name(place[0]),
        }
    }

    fn found_columns(&self) -> String {
        match self.header.or_else(|| self.names_row()) {
            Some(header) => format!("the columns {}", list_of(self.rows[header].names())),
            None => format!("the columns 1 to {}, which have no header", self.width().max(1)),
        }
    }

    fn columns(&self, header: Option<usize>, least: usize) -> Columns {
        let text = |name| String::from_utf8_lossy(name).into();
        let names = match header {
            Some(header) => self.rows[header].cells.iter().map(text).collect(),
            None => (1..=self.width().max(least)).map(|nth| format!("column_{nth}")).collect(),
        };
        Columns { names, are_given: header.is_some() }
    }
}
