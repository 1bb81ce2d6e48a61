//! The opening rows of a table, and what they show: its separator, its header, and the likely places.

use std::collections::BTreeMap;
use std::ops::Range;

use super::column::{index_of_name, index_of_number, span};
use super::fields::likely_places;
use super::input::{Input, LineLength};
use super::sought::Sought;
use super::table_rows::{BAR, Row, Rows, is_markdown_rule};
use crate::text::is_header;

const DELIMITERS: [u8; 4] = *b",;\t ";
/// How many rows may stand above the first record.
const MAX_LEADING_ROWS: usize = 32;

/// The opening rows of the input, if one separator is the right one.
pub(super) struct Sample<'a> {
    pub sought: &'a Sought,
    pub delimiter: u8,
    pub rows: Vec<Row>,
    pub first_line: u64,
    /// That under the head of a Markdown table.
    rule_line: Option<u64>,
    /// The columns whose contents are what is sought, and in how many rows.
    pub places: Vec<(Vec<usize>, usize)>,
    /// The index of the first row with a board, or with a move.
    first_content: Option<usize>,
    /// A header that says by its names where to read, and those columns.
    pub by_name: Option<(usize, Vec<usize>)>,
    pub header: Option<usize>,
}

impl<'a> Sample<'a> {
    /// The reading of `opening` that finds the most.
    pub fn best(opening: &[u8], sought: &'a Sought) -> Sample<'a> {
        let first_line =
            opening.split(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or_default();
        if let [b's', b'e', b'p', b'=', named] | [b'"', b's', b'e', b'p', b'=', named, b'"'] =
            *first_line
        {
            return Sample::new(opening, named, 2, sought);
        }
        let merit = |sample: &Sample<'_>| {
            let wanted = sought.options.column.as_ref();
            // Commas part moves too, so a whole line is a game under any separator that it lacks.
            let is_unparted =
                sought.has_any_length && sample.width() < 2 && sample.header.is_none();
            let is_crowded = |header: usize| sample.rows[header].cells.len() < sample.width();
            (
                wanted.is_some_and(|wanted| sample.named(wanted).is_some()),
                sample.has_named_squares(),
                if is_unparted { 0 } else { sample.found() },
                !(sought.has_any_length && sample.header.is_some_and(is_crowded)),
                sample.delimiter == BAR,
                sample.header.is_some(),
                sample.width(),
            )
        };
        let is_markdown = markdown_rule_line(opening).is_some();
        let delimiters = DELIMITERS.into_iter().chain(is_markdown.then_some(BAR));
        let mut samples = delimiters.map(|delimiter| Sample::new(opening, delimiter, 1, sought));
        let first = samples.next().expect("there are several separators");
        // Prose and games have spaces, so they count only where they part boards from something else.
        let is_plausible = |sample: &Sample<'_>| {
            sample.delimiter != b' '
                || sample.found() > 0 && !sought.has_any_length
                || merit(sample).0
        };
        samples
            .filter(is_plausible)
            .fold(first, |best, next| if merit(&next) > merit(&best) { next } else { best })
    }

    fn new(opening: &[u8], delimiter: u8, first_line: u64, sought: &'a Sought) -> Sample<'a> {
        let (mut input, mut reader) = (Input::of(opening), Rows::new(delimiter));
        let rule_line = markdown_rule_line(opening).filter(|_| delimiter == BAR);
        let rows = std::iter::from_fn(|| reader.next(&mut input).ok().flatten())
            .filter(|row| Some(row.line) != rule_line)
            .filter(|row| row.line >= first_line && (row.filled() > 0 || row.fault.is_some()));
        let mut sample = Sample {
            sought,
            delimiter,
            rows: rows.collect(),
            first_line,
            rule_line,
            places: Vec::new(),
            first_content: None,
            by_name: None,
            header: None,
        };
        sample.find_places();
        sample.by_name = (0..sample.leading_rows().len())
            .find_map(|index| Some((index, sample.place_named_in(index)?)));
        sample.header = match (&sample.by_name, sample.places.first()) {
            (Some((header, _)), _) if sought.has_any_length => Some(*header),
            (_, Some((place, _))) => sample.header_for(place),
            (_, None) => sample.header_for(&[]).filter(|_| sought.has_any_length),
        };
        sample
    }

    /// In how many rows the likeliest place holds what is sought.
    pub fn found(&self) -> usize {
        match self.by_name {
            Some(_) if self.sought.has_any_length => self.rows.len(),
            _ => self.places.iter().map(|&(_, score)| score).max().unwrap_or(0),
        }
    }

    pub fn has_named_squares(&self) -> bool {
        !self.sought.has_any_length && self.by_name.as_ref().is_some_and(|(_, it)| it.len() > 1)
    }

    /// The columns that the row at `index` would name as a header: the usual one, or one for each part.
    fn place_named_in(&self, index: usize) -> Option<Vec<usize>> {
        let names = self.rows[index].names();
        // `moves` is as often the length of the game.
        let is_count = |&column: &usize| {
            let mut data = self.rows[self.first_content.unwrap_or(0)..].iter();
            names.len() > 1 && data.all(|row| row.cell(column).trim().parse::<u32>().is_ok())
        };
        let usual = index_of_name(&names, self.sought.usual_name).filter(|it| !is_count(it));
        let (usual, parts) = (usual.map(|column| vec![column]), self.sought.named_parts(&names));
        if !self.sought.has_any_length {
            return parts.or(usual);
        }
        usual.or(parts.filter(|parts| parts.windows(2).all(|pair| pair[0] + 1 == pair[1])))
    }

    /// The first line after the header at `index`, and any rule under it.
    pub fn line_after(&self, index: usize) -> u64 {
        let next = self.rows[index].line + 1;
        next + u64::from(self.rule_line == Some(next))
    }

    /// The cells in a row of data.
    pub fn width(&self) -> usize {
        let row = self.first_content.map_or(self.rows.last(), |index| self.rows.get(index));
        row.map_or(0, |row| row.cells.len())
    }

    /// Whether a header names the columns, and no line is a contest's count or `end`.
    pub fn has_header(&self) -> bool {
        let is_framing = |row: &Row| {
            let (word, marks) = (row.cell(0), &self.sought.options.marks);
            let is_count = word.trim().parse::<u32>().is_ok() && !marks.are_given();
            row.filled() == 1 && (is_count || word.trim().eq_ignore_ascii_case("end"))
        };
        let is_name =
            |header: &Row| self.width() > 1 || !header.cell(0).trim().contains([' ', ':']);
        self.header.is_some_and(|header| is_name(&self.rows[header]))
            && !self.rows.iter().any(is_framing)
    }

    /// The first row that is a header, and as wide as the data, wherever the boards may be.
    pub fn names_row(&self) -> Option<usize> {
        self.leading_rows().iter().position(|row| {
            row.cells.len() >= self.width() && is_header(&row.names(), |it| self.sought.is_name(it))
        })
    }

    pub fn leading_rows(&self) -> &[Row] {
        &self.rows[..self.first_content.unwrap_or(self.rows.len().min(MAX_LEADING_ROWS))]
    }

    fn find_places(&mut self) {
        let (sought, options) = (self.sought, &self.sought.options);
        let squares = options.size.squares() as usize;
        let (mut scores, mut first_rows) = (BTreeMap::new(), BTreeMap::new());
        let width = self.rows.iter().map(Row::width).max().unwrap_or(0);
        // A move can look like one more square.
        let column_of = |name: &str| {
            self.named(name).map(|(_, place)| place.start).or_else(|| index_of_number(name))
        };
        let played: Vec<usize> = options
            .played_column
            .iter()
            .flat_map(|it| it.split(".."))
            .filter_map(column_of)
            .collect();
        // Boards with a column for each row are looked for only where they are said to be.
        let of_rows = options.column.as_ref().and_then(|wanted| span(wanted, index_of_number));
        let of_rows = of_rows.filter(|place| {
            place.len() > 1 && place.len() == options.size.rows() as usize && place.len() < squares
        });
        // Among other lines, one of dashes alone is more likely a border than an empty board.
        let is_rule = |row: &Row| {
            row.filled() == 1 && row.cell(row.width() - 1).chars().all(|sign| "-_ ".contains(sign))
        };
        let are_rules_boards = self.rows.iter().filter(|row| !is_rule(row)).count() <= 1;
        for (number, row) in self.rows.iter().enumerate() {
            let may_be_board = are_rules_boards || !is_rule(row);
            let mut found = |Range { start, end }| {
                first_rows.entry((start, end)).or_insert(number);
                if may_be_board || scores.contains_key(&(start, end)) {
                    *scores.entry((start, end)).or_insert(0) += 1;
                }
            };
            let holds_rows =
                |place: &Range<usize>| place.clone().all(|it| sought.is_row(&row.cell(it)));
            of_rows.clone().filter(holds_rows).map(&mut found);
            // Of the squares in a row that end here, how many there are, and where the last mark was.
            let (mut run, mut last_mark) = (0, None);
            for index in 0..row.cells.len().min(width) {
                let (cell, is_filled) = (row.cell(index), row.is_filled(index));
                let is_mark = is_filled && sought.is_square(&cell);
                run = if (is_mark || !is_filled) && !played.contains(&index) { run + 1 } else { 0 };
                last_mark = if is_mark { Some(index) } else { last_mark };
                if is_filled && sought.is_in(&cell) {
                    found(index..index + 1);
                } else if run >= squares && last_mark.is_some_and(|last| last + squares > index) {
                    found(index + 1 - squares..index + 1);
                }
            }
        }
        let places = likely_places(scores);
        let has_move = |row: &Row| (0..row.cells.len()).any(|it| sought.has_move(&row.cell(it)));
        self.first_content = (self.rows.iter().position(has_move))
            .or_else(|| places.iter().map(|(place, _)| first_rows[place]).min());
        let columns = |((start, end), score)| (Vec::from_iter(start..end), score);
        self.places = places.into_iter().map(columns).collect();
    }

    /// The first row above the records that is as wide as they are and has names in their `place`.
    /// Taking the first makes a bad row below it an error, where the last would make it the header.
    pub fn header_for(&self, place: &[usize]) -> Option<usize> {
        let (sought, leading) = (self.sought, self.leading_rows());
        let end = place.last().map_or(0, |last| last + 1);
        let width = self.first_content.map_or(0, |index| self.rows[index].width());
        let is_header = |row: &Row| {
            if sought.has_any_length {
                return row.cells.len() >= width.max(2)
                    && row.names().iter().any(|name| sought.is_name(name));
            }
            let is_data = |cell: &str| match place {
                [_] => sought.resembles(cell),
                _ => sought.is_part(cell),
            };
            let names = place.iter().filter(|&&it| row.is_filled(it) && !is_data(&row.cell(it)));
            row.cells.len() >= end
                && 2 * names.count() > place.len()
                && 2 * row.filled() >= width.max(end)
                && (row.filled() > 1 || row.width() == width.max(end))
        };
        let merit = |&index: &usize| {
            let row = &leading[index];
            let is_usual =
                |&it: &usize| row.cell(it).trim().eq_ignore_ascii_case(sought.usual_name);
            let is_apart = |next: &Row| next.line > self.line_after(index);
            let has_gap_below = self.rows.get(index + 1).is_some_and(is_apart);
            (place.first().is_some_and(is_usual), row.cells.len() == self.width(), !has_gap_below)
        };
        // Of equals, `max_by_key` gives the last that it sees.
        let candidates = (0..leading.len()).rev().filter(|&index| leading[index].fault.is_none());
        candidates.filter(|&index| is_header(&leading[index])).max_by_key(merit)
    }

    /// The header that has the names in `wanted`, and the columns that they span.
    pub fn named(&self, wanted: &str) -> Option<(usize, Range<usize>)> {
        // A number in some other row is data that happens to look like the one asked for.
        let is_number = wanted.split("..").all(|part| part.parse::<usize>().is_ok());
        // A header with a name such as `b1` looks like the first record.
        let may_look_like_data = self.first_content.is_some()
            && self.sought.has_any_length
            && self.sought.is_name(wanted);
        let mut rows = (0..self.leading_rows().len() + usize::from(may_look_like_data))
            .filter(|&it| !is_number || self.header == Some(it));
        rows.find_map(|index| {
            let names = self.rows[index].names();
            Some((index, span(wanted, |name| index_of_name(&names, name))?))
        })
    }
}

/// The line of the first Markdown rule in `opening`.
fn markdown_rule_line(opening: &[u8]) -> Option<u64> {
    let mut input = Input::of(opening);
    while let Ok(Some(LineLength::Bytes(length))) = input.next_line() {
        if is_markdown_rule(input.unread(..length)) {
            return Some(input.line());
        }
        input.consume_line(length);
    }
    None
}
