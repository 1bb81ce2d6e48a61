//! The shape of a table: its separator, its header, and the rows that hold records.

use std::cmp::Reverse;

use super::contents::Contents;
use super::names::{by_name, is_numbering, usual_places};
use super::opening::{Extent, Opening};
use super::places::{Sample, Values};
use crate::records::formats::{Format, NO_SEPARATOR, Row, index_of_number, is_markdown_rule};
use crate::text::is_header;

/// How many rows may stand above the first record.
const MAX_LEADING_ROWS: usize = 32;
pub(super) const ONE_COLUMN: Format = Format::Delimited(NO_SEPARATOR);

/// The opening, as it reads under one separator.
pub(super) struct Table<'a> {
    pub contents: &'a Contents,
    pub extent: Extent,
    /// The line on which the opening begins.
    pub start_line: u64,
    pub format: Format,
    /// Without the empty ones.
    pub rows: Vec<Row>,
    /// The index of each row that holds a board, or a move.
    pub records: Vec<usize>,
    pub header: Option<usize>,
    /// Whether the header has the name that is sought.
    pub is_named: bool,
}

impl<'a> Table<'a> {
    /// The opening under the first of its [`separators`] that shows records. Failing that, under the first.
    pub fn of(opening: &Opening<'_>, contents: &'a Contents) -> Table<'a> {
        let named = match opening.first_line() {
            [b's', b'e', b'p', b'=', it] | [b'"', b's', b'e', b'p', b'=', it, b'"'] => Some(*it),
            _ => None,
        };
        if let Some(separator) = named {
            let below = opening.after(|line| line == opening.first_line());
            return Table::under(Format::Delimited(separator), &below, contents);
        } else if opening.attributes.is_some() {
            return Table::under(Format::Arff, opening, contents);
        }
        let formats = separators(opening.text).into_iter().chain([ONE_COLUMN]);
        let mut tables: Vec<_> = formats.map(|it| Table::under(it, opening, contents)).collect();
        tables.push(Table::under(Format::Delimited(b' '), opening, contents));
        let by_name = tables.iter().position(|table| table.is_named && table.is_plausible());
        // Separators part moves too, so under a header of one word, each line is one game.
        let chosen = by_name.or(tables.iter().position(Table::is_column_of_games));
        let chosen = chosen.or(tables.iter().position(Table::has_game_in_given_column));
        let shows_records = |table: &Table<'_>| !table.records.is_empty() && table.is_plausible();
        tables.swap_remove(chosen.or_else(|| tables.iter().position(shows_records)).unwrap_or(0))
    }

    fn under(format: Format, opening: &Opening<'_>, contents: &'a Contents) -> Table<'a> {
        let rows = opening.attributes.cloned().into_iter().chain(opening.rows(format));
        let mut table = Table {
            contents,
            extent: opening.extent,
            start_line: opening.first_line_number(),
            format,
            rows: rows.filter(|row| !row.is_empty()).collect(),
            records: Vec::new(),
            header: None,
            is_named: false,
        };
        table.header = table.named_header();
        table.is_named = table.header.is_some();
        if opening.attributes.is_some_and(|it| it.cells().len() >= table.width().clamp(1, 2)) {
            table.header = Some(0);
        }
        let (records, place) = table.find_records();
        table.records = records;
        table.header = table.header.or_else(|| table.header_above(&place));
        table
    }

    fn has_game_in_given_column(&self) -> bool {
        let options = &self.contents.options;
        let column = options.column.as_deref().and_then(index_of_number).filter(|_| options.games);
        let has_game = |row: &Row, column| self.contents.count_moves(&row.cells().cell(column)) > 1;
        self.is_plausible()
            && column.is_some_and(|it| self.rows.iter().any(|row| has_game(row, it)))
    }

    fn is_column_of_games(&self) -> bool {
        let (contents, Some(first)) = (self.contents, self.first_below_header()) else {
            return false;
        };
        self.format == ONE_COLUMN
            && contents.options.games
            && contents.options.main_column().is_none_or(|wanted| wanted == "1")
            && self.is_plausible()
            && self.rows[first..].iter().all(|row| contents.is_game(&row.cells().cell(0)))
    }

    /// Every line is one cell, and prose has spaces, so those two readings need more to speak for them.
    fn is_plausible(&self) -> bool {
        let options = &self.contents.options;
        let has_separator = |it: usize| self.rows[it].cells().cell(0).contains([',', ';', '\t']);
        match self.format {
            ONE_COLUMN => !self.header.is_some_and(has_separator),
            Format::Delimited(b' ') if options.games => self.is_named && options.names_a_column(),
            Format::Delimited(b' ') => !self.records.is_empty() || options.column.is_some(),
            _ => true,
        }
    }

    /// The first row with the name that an option gives, or else with a usual one.
    fn named_header(&self) -> Option<usize> {
        let options = &self.contents.options;
        let is_named = |&index: &usize| {
            let names = self.rows[index].cells().words();
            let has_name = match options.main_column() {
                // A number in a row is most likely data that happens to be the one asked for.
                Some(wanted) if wanted.split("..").all(|it| it.parse::<u32>().is_ok()) => {
                    is_numbering(&names) && by_name(&names, wanted, options.size).is_some()
                        || !usual_places(&names, options).is_empty()
                }
                Some(wanted) => by_name(&names, wanted, options.size).is_some(),
                None => !usual_places(&names, options).is_empty(),
            };
            let may_be_one_cell = [ONE_COLUMN, Format::Markdown].contains(&self.format);
            has_name
                && (names.len() > 1 || may_be_one_cell || self.width() == 1)
                && !names.iter().any(|name| self.contents.is_board(name))
        };
        // A title such as `Board` is alone in its row.
        let leading = 0..self.rows.len().min(MAX_LEADING_ROWS);
        leading.filter(is_named).min_by_key(|&index| self.rows[index].cells().filled() < 2)
    }

    /// The rows that hold a board or a move, and where the first has it.
    fn find_records(&self) -> (Vec<usize>, Vec<usize>) {
        let (contents, sample) = (self.contents, self.sample());
        let (runs, first) = (sample.runs(), self.rows.len() - sample.records.len());
        let given = contents.options.column.as_ref().and_then(|it| sample.given(it, self.widest()));
        let place_in = |values: &Values| {
            let is_part =
                |&index: &usize| values.get(index).is_some_and(|(_, it)| contents.is_part(it));
            if contents.options.games {
                return (0..values.len()).find(is_part).map(|index| vec![index]);
            }
            let of_rows =
                given.clone().filter(|place| place.len() > 1 && place.iter().all(is_part));
            of_rows.or_else(|| runs.boards_in(values, contents).into_iter().next())
        };
        let found =
            (first..).zip(&sample.records).filter_map(|(index, it)| Some((index, place_in(it)?)));
        let (records, places): (Vec<usize>, Vec<Vec<usize>>) = found.unzip();
        (records, given.or(places.into_iter().next()).unwrap_or_default())
    }

    /// The first row above the records that is as wide as they are and has names in their `place`.
    /// Taking the first makes a bad row below it an error, where the last would make it the header.
    fn header_above(&self, place: &[usize]) -> Option<usize> {
        if self.rows.first().is_some_and(|row| is_numbering(&row.cells().words())) {
            return Some(0);
        }
        let contents = self.contents;
        let leading =
            self.records.first().copied().unwrap_or(self.rows.len().min(MAX_LEADING_ROWS));
        let has_names = |&index: &usize| {
            let (cells, names) = (self.rows[index].cells(), self.rows[index].cells().words());
            let is_data = |name: &str| match place {
                [_] => contents.resembles(name),
                _ => contents.is_part(name),
            };
            let in_place = || place.iter().filter_map(|&it| names.get(it));
            let named = in_place().filter(|name| !name.is_empty() && !is_data(name)).count();
            let is_as_wide = cells.len() >= self.width()
                || self.rows.get(index + 1).is_some_and(|next| next.cells().len() == cells.len());
            let has_names = match place {
                [] => is_as_wide && is_header(&names, |it| contents.is_name(it)),
                _ => 2 * named > in_place().count().max(place.len().min(self.width())),
            };
            has_names
                && 2 * cells.filled() >= self.width()
                && self.rows[index].fault.is_none()
                && (cells.filled() > 1 || cells.len() == self.width())
        };
        let looks_like_title = |&index: &usize| {
            let row = &self.rows[index];
            let is_apart = self.rows.get(index + 1).is_some_and(|next| next.line > row.line + 1);
            (row.cells().len() != self.width(), is_apart)
        };
        let header = (0..leading).filter(has_names).min_by_key(looks_like_title)?;
        // A program that has sent one line and waits has sent a record, unless it is plainly a header.
        let is_awaited = self.extent == Extent::SoFar && self.rows.len() == 1;
        (!(is_awaited && self.may_be_record(header, place))).then_some(header)
    }

    /// Whether the `header` has a number beside `place`, or a value that a row below has too.
    pub fn may_be_record(&self, header: usize, place: &[usize]) -> bool {
        let (names, below) = (self.rows[header].cells().words(), &self.rows[header + 1..]);
        let is_value = |(index, name): (usize, &String)| {
            let comes_back = || below.iter().take(8).any(|row| row.cells().cell(index) == **name);
            !place.contains(&index)
                && (name.parse::<f64>().is_ok() || !name.is_empty() && comes_back())
        };
        let counts_up = names.iter().enumerate().all(|(nth, name)| *name == nth.to_string());
        let is_surely_header = self.is_named || counts_up || is_numbering(&names);
        !is_surely_header && names.iter().enumerate().any(is_value)
    }

    /// The cells in a row of data.
    pub fn width(&self) -> usize {
        let row = self.records.first().map_or(self.rows.last(), |&index| self.rows.get(index));
        row.map_or(0, |row| row.cells().len())
    }

    pub fn widest(&self) -> usize {
        self.rows.iter().map(|row| row.cells().len()).max().unwrap_or(0)
    }

    /// The index of the first row below the header, and below the rule under it.
    pub fn first_below_header(&self) -> Option<usize> {
        let next = self.header? + 1;
        let is_rule = |row: &Row| row.cells().iter().flatten().all(|byte| b"-:".contains(byte));
        let has_rule = self.format == Format::Markdown && self.rows.get(next).is_some_and(is_rule);
        Some(next + usize::from(has_rule))
    }

    pub fn sample(&self) -> Sample<'a> {
        let names = self.header.map(|header| self.rows[header].cells().words()).unwrap_or_default();
        let values = |row: &Row| {
            (0..row.cells().len()).map(|index| (index, row.cells().cell(index).into())).collect()
        };
        let records =
            self.rows[self.first_below_header().unwrap_or(0)..].iter().map(values).collect();
        Sample { contents: self.contents, names, width: self.widest(), records, are_keys: false }
    }
}

/// The separators that `text` has outside quotes, from the one that most lines have. Among equals a
/// comma is last, since cells hold commas more often than they hold the others.
fn separators(text: &[u8]) -> Vec<Format> {
    let unquoted: Vec<u8> =
        text.split(|&byte| byte == b'"').step_by(2).flatten().copied().collect();
    let lines = || unquoted.split(|byte| b"\r\n".contains(byte));
    let lines_with = |separator: &u8| lines().filter(|line| line.contains(separator)).count();
    let mut separators: Vec<u8> = b"\t;,".iter().copied().filter(|it| lines_with(it) > 0).collect();
    separators.sort_by_key(|separator| Reverse(lines_with(separator)));
    let markdown = lines().any(is_markdown_rule).then_some(Format::Markdown);
    markdown.into_iter().chain(separators.into_iter().map(Format::Delimited)).collect()
}
