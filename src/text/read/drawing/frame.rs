//! A frame with no inner bars, such as `| X   O |`, in which a space is a blank at its own column.

use crate::text::characters::{is_bar, is_padding};
use crate::text::read::span::Span;
use crate::text::read::spelling::{Form, Grammar, Miss, Squares};
use crate::text::report::Fault;

/// What stands between the bars of `row`, if it has one at each end and no other.
fn interior(row: Span<'_>) -> Option<Span<'_>> {
    let row = row.trim(is_padding);
    match row.text {
        [first, inner @ .., last] if is_bar(*first) && is_bar(*last) => {
            (!inner.iter().any(|&sign| is_bar(sign))).then(|| row.skip(1).take(inner.len()))
        }
        _ => None,
    }
}

/// The squares, if `inner` has a sign for each column.
fn whole_row(grammar: &Grammar, inner: Span<'_>) -> Option<Squares> {
    let squares = grammar.separated(inner.trim(is_padding)).ok()?;
    let form = Form::Drawn { has_outer_bars: true };
    (squares.count == grammar.columns()).then_some(Squares { form, ..squares })
}

pub(super) fn holds_whole_row(grammar: &Grammar, row: Span<'_>) -> bool {
    interior(row).is_some_and(|inner| whole_row(grammar, inner).is_some())
}

pub(super) fn could_hold_row(grammar: &Grammar, row: Span<'_>) -> bool {
    let is_square = |&sign: &char| sign == ' ' || grammar.push_sign(&mut Squares::default(), sign);
    holds_whole_row(grammar, row)
        || interior(row).is_some_and(|inner| inner.text.iter().all(is_square))
}

/// The squares of each of `rows`, or a fault with the index of its row. `None` if they stand in no
/// such frame. `rules` are the ruled lines in and around the drawing.
pub(super) fn read(
    grammar: &Grammar,
    rows: &[Span<'_>],
    rules: &[Span<'_>],
) -> Option<Result<Vec<Squares>, (usize, Miss)>> {
    let interiors: Vec<Span<'_>> = rows.iter().map(|&row| interior(row)).collect::<Option<_>>()?;
    if grammar.columns() == 1 {
        return None;
    }
    // With three columns, two bars are also the inner bars of a grid whose outer columns are blank.
    if rows.iter().all(|&row| grammar.spell(row).is_ok()) {
        let off_centre = interiors.iter().position(|&inner| !is_centred(inner))?;
        match are_bars_a_frame(&interiors, rules) {
            Some(true) => {}
            Some(false) => return None,
            None => return Some(Err((off_centre, (rows[off_centre].start, Fault::FrameOrGrid)))),
        }
    }
    let whole_rows = interiors.iter().map(|&inner| whole_row(grammar, inner));
    Some(whole_rows.collect::<Option<_>>().map_or_else(|| read_by_place(grammar, &interiors), Ok))
}

/// Whether any sign in `inner` is in the middle column, whatever the bars are.
fn is_centred(inner: Span<'_>) -> bool {
    let sign = inner.trim(is_padding);
    let (before, after) = (sign.start - inner.start, inner.end() - sign.end());
    // One space more on one side is a whole column, in a frame with no room between its squares.
    sign.text.is_empty() || before.abs_diff(after) <= usize::from(inner.text.len() != 4)
}

/// What the lines around two columns of bars show, if anything.
fn are_bars_a_frame(interiors: &[Span<'_>], rules: &[Span<'_>]) -> Option<bool> {
    let first = interiors[0];
    let (left_bar, after_right_bar, width) = (first.start - 1, first.end() + 1, first.text.len());
    let spans_outer_cells = |rule: &Span<'_>| {
        let left = left_bar.saturating_sub(rule.start);
        let right = rule.end().saturating_sub(after_right_bar);
        (1..=width + 1).contains(&left) && left.abs_diff(right) <= 1
    };
    let is_flush = |rule: &Span<'_>| rule.start >= left_bar && rule.end() <= after_right_bar;
    let are_even = interiors.iter().all(|inner| inner.text.len() == width);
    if rules.iter().any(spans_outer_cells) {
        Some(false)
    } else if rules.iter().any(is_flush) && width >= 3 {
        Some(true)
    } else if width < 3 || !are_even && interiors.iter().all(|inner| inner.text.len() < 5) {
        Some(false)
    } else {
        // There is no room for a cell to the left.
        (are_even && left_bar == 0).then_some(true)
    }
}

/// Tries every even spacing of the columns, all of which must agree.
fn read_by_place(grammar: &Grammar, interiors: &[Span<'_>]) -> Result<Vec<Squares>, (usize, Miss)> {
    let (columns, width) = (grammar.columns(), interiors[0].text.len());
    for (index, &inner) in interiors.iter().enumerate() {
        if let Some(stranger) = grammar.stranger(inner) {
            return Err((index, stranger));
        } else if inner.text.len() != width {
            return Err((index, (inner.end(), Fault::UnevenFrame)));
        }
    }
    let is_used = |&offset: &usize| interiors.iter().any(|inner| inner.text[offset] != ' ');
    let used: Vec<usize> = (0..width).filter(is_used).collect();
    let mut readings = spacings(width, columns, &used).filter_map(|spacing| {
        interiors.iter().map(|&inner| row_at(grammar, inner, spacing)).collect::<Option<Vec<_>>>()
    });
    let marks = |row: &Squares| (row.x, row.o);
    readings
        .next()
        .filter(|first| readings.all(|other| other.iter().map(marks).eq(first.iter().map(marks))))
        .ok_or((0, (interiors[0].start, Fault::UnevenFrame)))
}

/// Squares that stand `pitch` apart, from the offset `left`.
#[derive(Clone, Copy)]
struct Lattice {
    left: usize,
    pitch: usize,
}

/// The ways to spread `columns` evenly over `width`, with a square at each of the `used` offsets.
fn spacings(width: usize, columns: usize, used: &[usize]) -> impl Iterator<Item = Lattice> {
    let margins = move |pitch: usize| width - 1 - pitch * (columns - 1);
    let is_balanced = move |&Lattice { left, pitch }: &Lattice| {
        let right = margins(pitch).checked_sub(left);
        right.is_some_and(|right| left.max(right) <= pitch && left.abs_diff(right) < pitch)
    };
    let covers_used = move |&Lattice { left, pitch }: &Lattice| {
        let squares = left..left + pitch * columns;
        used.iter().all(|offset| squares.contains(offset) && (offset - left) % pitch == 0)
    };
    // No margin is wider than the pitch, so one sign leaves only two to try. To try them all would
    // take seconds on a long line.
    let candidates = (1..=width.saturating_sub(1) / (columns - 1)).flat_map(move |pitch| {
        let least = used.first().map_or(margins(pitch) / 2, |offset| offset % pitch);
        [least, least + pitch].map(|left| Lattice { left, pitch })
    });
    candidates.filter(is_balanced).filter(covers_used)
}

/// The row whose squares have that spacing, if each is a sign or a space.
fn row_at(grammar: &Grammar, inner: Span<'_>, Lattice { left, pitch }: Lattice) -> Option<Squares> {
    let mut row = Squares::default();
    for column in 0..grammar.columns() {
        match inner.text[left + column * pitch] {
            ' ' => row.push(None),
            sign if grammar.push_sign(&mut row, sign) => {}
            _ => return None,
        }
    }
    Some(row)
}
