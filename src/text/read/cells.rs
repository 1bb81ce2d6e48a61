//! Boards in the cells of a table, or the values of JSON.

use super::likeness::Likeness;
use super::lone_board::read_lines;
use super::marks::Marks;
use super::span::Span;
use super::spelling::{Grammar, Squares};
use crate::buffers::Buffer;
use crate::game::{Board, Size};
use crate::text::report::{Diagnostic, Fault, MAX_LINE_LENGTH};

#[derive(Clone, Debug)]
pub struct CellReader(Grammar);

fn characters(cell: &str) -> Vec<char> {
    cell.chars().take(MAX_LINE_LENGTH).collect()
}

impl CellReader {
    pub fn new(size: Size, marks: Marks) -> CellReader {
        CellReader(Grammar::new(size, false, marks))
    }

    /// A board that is all in one cell. A cell has two ends, so a space in it can be a blank.
    #[inline]
    pub fn board(&self, cell: &str) -> Result<Board, Diagnostic> {
        let grammar = &self.0;
        let mut squares = grammar.bare(cell.chars());
        if squares.is_none() && cell.len() <= MAX_LINE_LENGTH {
            // Lines that keep their spaces are rows, just as if slashes stood between them.
            let rows = cell.trim_matches(['\r', '\n']).replace('\r', "").replace('\n', "/");
            squares = grammar.spaced(Span { text: &characters(&rows), start: 0 });
        }
        let is_one_sign = |squares: &Squares| squares.blanks.count_ones() <= 1;
        match squares.filter(is_one_sign).and_then(|squares| grammar.board(&squares).ok()) {
            Some(board) => Ok(board),
            None => read_lines(cell, grammar, None, &|| true).map_err(|fault| {
                if self.has_board_in_text(cell) { Fault::BoardInText.describe() } else { fault }
            }),
        }
    }

    /// Whether `cell` has words, and beside them something like a board.
    fn has_board_in_text(&self, cell: &str) -> bool {
        let lines = || cell.lines().take(Buffer::BlockLines.size()).map(|line| self.likeness(line));
        let is_sentence =
            |line: &str| line.split(' ').filter(|it| self.likeness(it).is_name()).count() > 1;
        cell.len() > 2 * self.0.squares()
            && cell.lines().take(Buffer::BlockLines.size()).any(is_sentence)
            && lines().any(|line| line.may_be_case())
    }

    /// A board with one cell for each square, or one for each row. A fault comes with the index of
    /// its cell.
    pub fn board_across(
        &self,
        cells: impl ExactSizeIterator<Item = impl AsRef<str>>,
        empty_is_blank: bool,
    ) -> Result<Board, (usize, Diagnostic)> {
        let (grammar, size) = (&self.0, self.0.size);
        let holds_rows = cells.len() == size.rows() as usize && size.columns() > 1;
        let (mut squares, mut text) = (Squares::default(), Vec::new());
        for (index, cell) in cells.enumerate() {
            text.clear();
            text.extend(cell.as_ref().chars().take(MAX_LINE_LENGTH));
            let span = Span { text: &text, start: 0 };
            let pushed = if holds_rows {
                grammar.delimited(span).and_then(|row| {
                    squares.append(&row);
                    let fault = Fault::WrongGridRow { found: row.count, size };
                    (row.count == grammar.columns()).then_some(()).ok_or((0, fault))
                })
            } else if text.is_empty() && !empty_is_blank && !grammar.marks.take_empty() {
                Err((0, Fault::EmptyField))
            } else {
                grammar.push_cell(&mut squares, span)
            };
            let placed =
                |(offset, fault): (_, Fault)| fault.describe().at(0, offset).quoting(&text);
            pushed.map_err(|miss| (index, placed(miss)))?;
            if squares.has_two_blanks() {
                return Err((index, placed((0, Fault::TwoBlanks))));
            }
        }
        grammar.board(&squares).map_err(|fault| (0, fault.describe()))
    }

    pub fn is_square(&self, cell: &str) -> bool {
        self.0.marks.of_word(&characters(cell.trim()), false).is_some()
    }

    /// Whether `cell` is one whole row of a board.
    pub fn is_row(&self, cell: &str) -> bool {
        let row = self.0.delimited(Span { text: &characters(cell), start: 0 });
        row.is_ok_and(|row| row.count == self.0.columns())
    }

    pub fn has_grids_side_by_side(&self, line: &str) -> bool {
        let row = self.0.delimited(Span { text: &characters(line), start: 0 });
        matches!(row, Err((_, Fault::RowsSideBySide)))
    }

    pub fn likeness(&self, text: &str) -> Likeness<'_> {
        self.0.likeness(characters(text))
    }
}
