//! What a problem's statement has against a board that is well spelled.

use super::line_faults::LineFaults;
use super::near_miss::note_letter_case;
use super::span::Span;
use super::spelling::Squares;
use crate::game::{Board, Position};
use crate::problem::Problem;
use crate::text::characters::is_separator;
use crate::text::report::Fault;

/// A board, and where it first has each kind of blank. A place is a `P`.
#[derive(Debug)]
pub(super) struct Written<P> {
    pub board: Board,
    letter: Option<(P, char)>,
    dot_like: Option<(P, char)>,
}

impl<P> Written<P> {
    /// `find_blank` finds the first of some signs, given as the bits of [`Squares::blanks`].
    #[inline]
    pub fn new(board: Board, find_blank: impl Fn(u8) -> Option<(P, char)>) -> Written<P> {
        let (letter, dot_like) = (find_blank(Squares::LETTER), find_blank(Squares::DOT_LIKE));
        Written { board, letter, dot_like }
    }

    /// The first blank that is written as the other problem writes it.
    #[inline]
    pub fn into_foreign_blank(self, problem: Problem) -> Option<(P, char)> {
        if problem == Problem::Winner { self.dot_like } else { self.letter }
    }
}

impl Written<usize> {
    /// A board that is all in `span`, with offsets for places.
    #[inline]
    pub fn on_line(board: Board, span: Span<'_>, squares: &Squares) -> Written<usize> {
        Written::new(board, |signs| {
            (squares.blanks & signs != 0)
                .then(|| span.find(|sign| Squares::blank_bit(sign) & signs != 0))?
        })
    }
}

/// Notes how the spelling of a board departs from every statement's.
pub(super) fn note_spelling(span: Span<'_>, faults: &mut LineFaults) {
    note_letter_case(span, faults);
    if let Some((offset, separator)) = span.find(is_separator) {
        faults.tolerate(offset, Fault::Separator(separator));
    }
}

/// Notes what only strict reading minds in a board that begins at the offset `start`.
pub(super) fn note_liberties(
    written: Written<usize>,
    start: usize,
    problem: Problem,
    faults: &mut LineFaults,
) {
    let board = written.board;
    if let Some((offset, found)) = written.into_foreign_blank(problem) {
        faults.tolerate(offset, Fault::WrongBlank { found, problem });
    }
    if problem == Problem::Winner && Position::new(board).is_ok_and(|game| game.outcome().is_some())
    {
        faults.tolerate(start, Fault::FinishedGame);
    }
}

/// What every reading minds.
#[inline]
pub(super) fn admit(board: Board, problem: Problem) -> Result<(), Fault> {
    if problem == Problem::Winner {
        Position::new(board).map_err(|reason| Fault::unreachable(reason, board))?;
    }
    Ok(())
}
