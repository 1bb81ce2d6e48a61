//! The names of rows and columns. They must be a run, and they place the squares.

use crate::game::Board;
use crate::text::characters::{is_bar, is_padding};
use crate::text::read::span::Span;
use crate::text::report::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Label {
    Number(u32),
    /// Counted from 1, as a spreadsheet counts its columns.
    Letters(u32),
}

impl Label {
    fn of(word: &[char]) -> Option<Label> {
        let word = word.strip_suffix(&[':']).or(word.strip_suffix(&[')'])).unwrap_or(word);
        if !(1..=2).contains(&word.len()) {
            return None;
        }
        let value = |base: u32, digit: fn(char) -> Option<u32>| {
            word.iter().try_fold(0, |value, &sign| Some(value * base + digit(sign)?))
        };
        let letter = |sign: char| sign.to_digit(36)?.checked_sub(10).map(|place| place + 1);
        value(10, |sign| sign.to_digit(10))
            .map(Label::Number)
            .or(value(26, letter).map(Label::Letters))
    }
}

/// The labels along one side: they count from 0, 1 or `a`, upwards or, as on a chess board, downwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    lowest: Label,
    pub is_descending: bool,
}

impl Run {
    pub(super) fn of(labels: &[Label]) -> Option<Run> {
        let counting_from = |first: u32, kind: fn(u32) -> Label| {
            let run = (first..).map(kind).take(labels.len());
            let is_ascending = labels.iter().copied().eq(run.clone());
            (is_ascending || labels.iter().rev().copied().eq(run))
                .then_some(Run { lowest: kind(first), is_descending: !is_ascending })
        };
        counting_from(0, Label::Number)
            .or(counting_from(1, Label::Number))
            .or(counting_from(1, Label::Letters))
    }
}

/// The labels of a drawing, on the sides that have any.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Labels {
    pub rows: Option<Run>,
    pub columns: Option<Run>,
}

impl Labels {
    /// The board in which each square of `drawn` has the name that these labels give it.
    pub fn place(self, drawn: Board) -> Result<Board, Fault> {
        let (size, sides) = (drawn.size(), [self.rows, self.columns]);
        let (rows, columns) = (size.rows() as usize, size.columns() as usize);
        let starts_at = |label| sides.map(|run| run.is_some_and(|run| run.lowest == label));
        let (letters, zeros) = (starts_at(Label::Letters(1)), starts_at(Label::Number(0)));
        // In Oxo's names the letter is the column.
        let is_transposed = letters == [true, false];
        let is_descending = sides.map(|run| run.is_some_and(|run| run.is_descending));
        if letters.contains(&true) && zeros.contains(&true) {
            return Err(Fault::LettersBesideZero);
        } else if is_transposed && rows != columns {
            return Err(Fault::LettersOnRows);
        } else if !is_transposed && !is_descending.contains(&true) {
            return Ok(drawn);
        }
        let mut placed = Board::empty(size);
        for index in 0..rows * columns {
            let (mut row, mut column) = (index / columns, index % columns);
            if is_descending[0] {
                row = rows - 1 - row;
            }
            if is_descending[1] {
                column = columns - 1 - column;
            }
            if is_transposed {
                (row, column) = (column, row);
            }
            placed = placed.with(row * columns + column, drawn.mark_at(index));
        }
        Ok(placed)
    }
}

fn is_gap(sign: char) -> bool {
    is_padding(sign) || is_bar(sign)
}

/// The run, if `span` is a label for each of so many `columns`, and nothing else.
pub(super) fn of_columns(span: Span<'_>, columns: usize) -> Option<Run> {
    let words = span.split(is_gap).filter(|word| !word.text.is_empty());
    let labels: Vec<Label> = words.map(|word| Label::of(word.text)).collect::<Option<_>>()?;
    // A number by itself is a count of boards.
    let is_count = matches!(labels[..], [Label::Number(_)]);
    (labels.len() == columns && !is_count).then(|| Run::of(&labels))?
}

/// The rest of a `line` whose only digits are its label.
pub(super) fn after_number(line: Span<'_>) -> Option<Span<'_>> {
    let row = line.skip_while(|sign| sign.is_ascii_digit());
    let is_labelled = row.start > line.start && row.text.first().is_some_and(|&sign| is_gap(sign));
    let has_more = row.find(|sign| sign.is_ascii_digit() || is_bar(sign)).is_some();
    (is_labelled && !has_more).then(|| row.trim(is_padding))
}

/// The sides of a drawing on which its rows are labelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sides {
    left: bool,
    right: bool,
}

impl Sides {
    pub const NEITHER: Sides = Sides { left: false, right: false };
    pub const ALL: [Sides; 4] = [
        Sides::NEITHER,
        Sides { left: true, right: false },
        Sides { left: false, right: true },
        Sides { left: true, right: true },
    ];
}

/// The label that `line` has on those `sides`, and the row without it.
pub(super) fn strip(
    line: Span<'_>,
    sides: Sides,
    columns: usize,
) -> Option<(Option<Label>, Span<'_>)> {
    let (mut row, mut label) = (line, None);
    if sides.left {
        // In a Markdown table, the label has a cell of its own.
        let word = row.skip(usize::from(is_bar(*row.text.first()?))).skip_while(is_padding);
        row = word.skip_while(|sign| !is_gap(sign));
        label = Some(Label::of(&word.text[..row.start - word.start])?);
    }
    if sides.right {
        let before = row.trim_end(|sign| !is_gap(sign));
        let right = Label::of(&row.text[before.text.len()..])?;
        if label.is_some_and(|left| left != right) {
            return None;
        }
        (row, label) = (before, Some(right));
    }
    let gap = row.text.iter().take_while(|&&sign| is_padding(sign)).count();
    if sides != Sides::NEITHER {
        row = row.trim(is_padding);
    }
    // A row has one bar fewer than columns, or one more. So this one parts the label from the row.
    let bars = row.text.iter().filter(|&&sign| is_bar(sign)).count();
    if sides.left && bars == columns && is_bar(row.text[0]) {
        row = row.skip(1);
        // With room for a cell before it, it could as well close a blank first square.
        let cell_width = row.text.iter().take_while(|&&sign| !is_bar(sign)).count();
        if columns > 1 && gap > 1 && gap >= cell_width {
            return None;
        }
    }
    (!row.text.is_empty()).then_some((label, row))
}
