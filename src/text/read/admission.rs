//! What a problem's statement has against a board that is well spelled.

use super::line_faults::LineFaults;
use super::lines::Span;
use super::near_miss::note_letter_case;
use super::spelling::Squares;
use crate::game::{Board, Position};
use crate::problem::Problem;
use crate::text::characters::is_separator;
use crate::text::report::Fault;

/// The first blank that is written as the other problem writes it.
#[inline]
pub(super) fn foreign_blank(
    span: Span<'_>,
    squares: &Squares,
    problem: Problem,
) -> Option<(usize, char)> {
    let foreign = if problem == Problem::Winner { Squares::DOT_LIKE } else { Squares::LETTER };
    (squares.blanks & foreign != 0)
        .then(|| span.find(|sign| Squares::blank_bit(sign) & foreign != 0))?
}

/// Notes how the spelling of a board departs from every statement's.
pub(super) fn note_spelling(span: Span<'_>, faults: &mut LineFaults) {
    note_letter_case(span, faults);
    if let Some((offset, separator)) = span.find(is_separator) {
        faults.tolerate(offset, Fault::Separator(separator));
    }
}

/// Notes what only strict reading minds, and returns what every reading does.
#[inline]
pub(super) fn admit(
    span: Span<'_>,
    squares: &Squares,
    board: Board,
    problem: Problem,
    faults: &mut LineFaults,
) -> Result<(), Fault> {
    if let Some((offset, found)) = foreign_blank(span, squares, problem) {
        faults.tolerate(offset, Fault::WrongBlank { found, problem });
    }
    if problem == Problem::Winner {
        let position = Position::new(board).map_err(|reason| Fault::unreachable(reason, board))?;
        if position.outcome().is_some() {
            faults.tolerate(span.start, Fault::FinishedGame);
        }
    }
    Ok(())
}
