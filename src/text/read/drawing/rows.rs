//! The rows of one drawing to its squares.

use super::frame;
use super::labels::{self, Run, Sides};
use crate::text::read::span::Span;
use crate::text::read::spelling::{Form, Grammar, Miss, Squares};
use crate::text::report::Fault;

/// A fault, with the index of its row.
pub(super) type RowMiss = (usize, Miss);

/// Each row without its label, with its squares.
type Rows<'a> = Vec<(Span<'a>, Squares)>;

/// The rows in `lines`, and any labels that they have. `rules` are the ruled lines of the drawing.
pub(super) fn read<'a>(
    grammar: &Grammar,
    lines: &[Span<'a>],
    rules: &[Span<'_>],
) -> Result<(Rows<'a>, Option<Run>), RowMiss> {
    let mut found = read_unlabelled(grammar, lines.to_vec(), rules).map(|rows| (rows, None));
    for sides in Sides::ALL.into_iter().filter(|&sides| sides != Sides::NEITHER) {
        let stripped = lines.iter().map(|&line| labels::strip(line, sides, grammar.columns()));
        let Some(stripped) = stripped.collect::<Option<Vec<_>>>() else { continue };
        let labels: Vec<_> = stripped.iter().filter_map(|&(label, _)| label).collect();
        let rows = stripped.into_iter().map(|(_, row)| row).collect();
        let bad_labels = (0, (lines[0].start, Fault::BadLabels));
        let marks = |(_, row): &(Span<'_>, Squares)| (row.x, row.o);
        match (Run::of(&labels), &found, read_unlabelled(grammar, rows, rules)) {
            // Where digits are signs, a column of labels can also be one of squares.
            (Some(_), Ok((plain, _)), Ok(labelled))
                if !plain.iter().map(marks).eq(labelled.iter().map(marks)) =>
            {
                return Err(bad_labels);
            }
            (run @ Some(_), Err(_), labelled) => found = labelled.map(|rows| (rows, run)),
            (None, Err(_), Ok(_)) => found = Err(bad_labels),
            _ => {}
        }
    }
    found
}

fn read_unlabelled<'a>(
    grammar: &Grammar,
    rows: Vec<Span<'a>>,
    rules: &[Span<'_>],
) -> Result<Rows<'a>, RowMiss> {
    let squares =
        frame::read(grammar, &rows, rules).unwrap_or_else(|| read_each(grammar, &rows))?;
    Ok(rows.into_iter().zip(squares).collect())
}

/// Reads rows that each spell their squares, and holds them to one style.
fn read_each(grammar: &Grammar, rows: &[Span<'_>]) -> Result<Vec<Squares>, RowMiss> {
    let is_drawn = |row: &Squares| matches!(row.form, Form::Drawn { .. });
    let mut read: Vec<Squares> = Vec::with_capacity(rows.len());
    for (index, &span) in rows.iter().enumerate() {
        let row = grammar.spell(span).map_err(|miss| (index, miss))?;
        let first = read.first().unwrap_or(&row);
        if row.count != grammar.columns() {
            let fault = Fault::WrongGridRow { found: row.count, size: grammar.size };
            return Err((index, (span.start, fault)));
        } else if (is_drawn(first) || is_drawn(&row)) && row.form != first.form {
            return Err((index, (span.start, Fault::RowDrawnOtherwise)));
        }
        read.push(row);
    }
    // `---` among rows like `X - O` is a divider.
    let is_spaced = |span: &Span<'_>| span.text.contains(&' ');
    let has_bars = is_drawn(&read[0]);
    for (index, (span, row)) in rows.iter().zip(&read).enumerate() {
        let is_spaced_otherwise = || rows.iter().any(|other| is_spaced(other) != is_spaced(span));
        if row.may_be_rule() && !has_bars && is_spaced_otherwise() {
            return Err((index, (span.start, Fault::BoardOrRule)));
        }
    }
    Ok(read)
}
