//! The names of rows and columns. They must be a run, and they move no square.

use crate::text::characters::{is_bar, is_padding};
use crate::text::read::span::Span;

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

/// Whether `labels` count from 0, 1 or `a`, upwards or, as on a chess board, downwards.
pub(super) fn is_run(labels: &[Label]) -> bool {
    let counts_from = |first: u32, kind: fn(u32) -> Label| {
        let run = (first..).map(kind).take(labels.len());
        labels.iter().copied().eq(run.clone()) || labels.iter().rev().copied().eq(run)
    };
    counts_from(0, Label::Number) || counts_from(1, Label::Number) || counts_from(1, Label::Letters)
}

fn is_gap(sign: char) -> bool {
    is_padding(sign) || is_bar(sign)
}

/// Whether `span` is a label for each of so many `columns`, and nothing else.
pub(super) fn names_columns(span: Span<'_>, columns: usize) -> bool {
    let words = span.split(is_gap).filter(|word| !word.text.is_empty());
    let labels: Option<Vec<Label>> = words.map(|word| Label::of(word.text)).collect();
    // A number by itself is a count of boards.
    let is_count = |labels: &[Label]| matches!(labels, [Label::Number(_)]);
    labels.is_some_and(|labels| labels.len() == columns && is_run(&labels) && !is_count(&labels))
}

/// Whether a drawing with these lines has other names for its squares than Oxo's, where `a1` is at
/// the top left and the letter is the column. Two runs of numbers from the top make no names.
pub(super) fn name_other_squares(first_row: Span<'_>, heads: Option<Span<'_>>) -> bool {
    let has_letters = heads.is_some_and(|heads| heads.find(char::is_alphabetic).is_some());
    let mut words = first_row.split(is_gap).filter_map(|word| Label::of(word.text));
    match words.next() {
        Some(Label::Number(0)) => has_letters,
        label => label != Some(Label::Number(1)),
    }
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
        (row, label) =
            (before, Some(label.filter(|&left| left != right).map_or(Some(right), |_| None)?));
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
