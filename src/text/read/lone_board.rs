//! A string that holds exactly one board, as in a batch request or a cell of a table.

use std::str::FromStr;

use super::admission;
use super::grid::Grids;
use super::line_faults::LineFaults;
use super::line_kind;
use super::lines::{Line, LineEnd, Lines, Span};
use super::marks::Marks;
use super::options::ReadOptions;
use super::spelling::{Grammar, Squares};
use crate::game::{Board, Size};
use crate::problem::Problem;
use crate::text::report::{Diagnostic, Fault, MAX_LINE_LENGTH};

impl Board {
    /// Reads one board, in any spelling that default reading accepts, a grid included.
    ///
    /// For 3×3, `text.parse::<Board>()` does the same.
    ///
    /// # Errors
    ///
    /// If `text` is not exactly one board of this size.
    pub fn parse(text: &str, size: Size) -> Result<Board, Diagnostic> {
        read_case(text, ReadOptions { size, ..ReadOptions::default() })
    }
}

impl FromStr for Board {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Board, Diagnostic> {
        Board::parse(text, Size::CLASSIC)
    }
}

/// Reads one board and, if `options` names a problem, checks that the problem admits it.
pub(crate) fn read_case(text: &str, options: ReadOptions) -> Result<Board, Diagnostic> {
    read_long_case(text, options, || true)
}

/// The same, asking now and then whether to `go_on`. If not, the result means nothing.
pub(crate) fn read_long_case(
    text: &str,
    options: ReadOptions,
    go_on: impl Fn() -> bool,
) -> Result<Board, Diagnostic> {
    let grammar = Grammar::new(options.size, options.strict, Marks::default());
    read_lines(text, &grammar, options.problem, &go_on)
}

fn read_lines(
    text: &str,
    grammar: &Grammar,
    problem: Option<Problem>,
    go_on: &dyn Fn() -> bool,
) -> Result<Board, Diagnostic> {
    let mut reader = LoneBoard { grammar, problem, grids: Grids::for_lone_board(grammar), outcome: None };
    let (mut lines, mut bytes) = (Lines::default(), text.as_bytes());
    while let Some(line) = lines.next(&mut bytes).filter(|line| line.number % 256 != 0 || go_on()) {
        reader.read_line(&line)?;
    }
    if let Some(line) = lines.finish() {
        reader.read_line(&line)?;
    }
    let end = Line::at_end(0);
let mut faults = LineFaults::new(&end, grammar.strict);
    reader.grids.finish(0, &mut faults);
    reader.keep_first(&faults);
    reader.outcome.unwrap_or_else(|| Err(Fault::NoBoardInString.describe()))
}

struct LoneBoard<'a> {
    grammar: &'a Grammar,
    problem: Option<Problem>,
    grids: Grids,
    /// A fault is held back, because "several boards" explains a whole file better than a fault in
    /// its first line does.
    outcome: Option<Result<Board, Diagnostic>>,
}

impl LoneBoard<'_> {
    fn read_line(&mut self, line: &Line<'_>) -> Result<(), Diagnostic> {
        let (grammar, mut is_second) = (self.grammar, false);
        let (mut faults, span) = (LineFaults::new(line, grammar.strict), grammar.content(line));
        let board = faults.read_line(span, |faults| {
            if line.is_ended() {
                faults.tolerate(line.text.len(), Fault::LineEndInString);
            }
            if span.text.is_empty() {
                self.grids.blank_line(faults);
                return None;
            }
            self.grids.text_line(faults);
            let spelled = grammar.spell(span);
            let squares = spelled.as_ref().ok();
            let may_be_rule =
                self.outcome.is_none() || self.grids.is_open() || self.grids.is_drawn();
            if may_be_rule && self.grids.ruled_line(span, squares, faults) {
                return None;
            }
            is_second = self.outcome.is_some() && self.grids.begins_board(squares);
            match spelled {
                Ok(_) => admission::note_spelling(span, faults),
                Err(miss) => grammar.reject(span, self.grids.reword(miss), self.problem, faults),
            }
            let (start, board) = self.grids.squares_line(span, squares, faults)?;
            let admitted = self.problem.zip(squares).map_or(Ok(()), |(problem, squares)| {
                admission::admit(span, squares, board, problem, faults)
            });
            admitted
                .inspect_err(|&fault| self.grids.reject_board(start, span, fault, faults))
                .ok()?;
            Some(board)
        });
        if is_second {
            return Err(Fault::SeveralLinesInString.describe().at(0, 0).quoting(line.text));
        }
        self.keep_first(&faults);
        match &self.outcome {
            Some(Err(fault)) if grammar.strict || line.end == LineEnd::TooLong => {
                Err(fault.clone())
            }
            Some(_) => Ok(()),
            None => {
                self.outcome = board.map(Ok);
                Ok(())
            }
        }
    }

    fn keep_first(&mut self, faults: &LineFaults) {
        let placed = faults
            .placed
            .first()
            .map(|placed| (placed.place.offset, placed.fault, &placed.place.text[..]));
        let found = faults.found.first().map(|&(offset, fault)| (offset, fault, faults.line.text));
        if let (Some((offset, fault, text)), None | Some(Ok(_))) = (placed.or(found), &self.outcome)
        {
            self.outcome = Some(Err(fault.describe().at(0, offset).quoting(text)));
        }
    }
}

/// Reads boards out of the cells of a table, or the values of JSON.
#[derive(Debug)]
pub(crate) struct CellReader {
    grammar: Grammar,
    scratch: Vec<char>,
}

impl CellReader {
    pub fn new(size: Size, marks: Marks) -> CellReader {
        CellReader { grammar: Grammar::new(size, false, marks), scratch: Vec::new() }
    }

    /// A board that is all in one cell. A cell has two ends, so a space in it can be a blank.
    pub fn board(&mut self, cell: &str) -> Result<Board, Diagnostic> {
        let (grammar, size) = (&self.grammar, self.grammar.size);
        let is_one_sign =
            |squares: &Squares| (squares.blanks & Squares::DOT_LIKE).count_ones() <= 1;
        let mut squares = grammar.bare(cell.chars());
        if squares.is_none() && cell.len() <= MAX_LINE_LENGTH {
            // Lines that keep their spaces are rows, just as if slashes stood between them.
            let rows =
                cell.trim_matches(['\r', '\n']).chars().filter(|&character| character != '\r');
            self.scratch.clear();
            self.scratch
                .extend(rows.map(|character| if character == '\n' { '/' } else { character }));
            squares = grammar.spaced(Span { text: &self.scratch, start: 0 });
        }
        match squares.filter(is_one_sign).and_then(|squares| squares.board(size)) {
            Some(board) => Ok(board),
            None => read_lines(cell, grammar, None, &|| true),
        }
    }

    /// A board with one cell for each square, or one for each row. A fault comes with the index of
    /// its cell.
    pub fn board_across(
        &mut self,
        cells: impl ExactSizeIterator<Item = impl AsRef<str>>,
        empty_is_blank: bool,
    ) -> Result<Board, (usize, Diagnostic)> {
        let (grammar, size) = (&self.grammar, self.grammar.size);
        let holds_rows = cells.len() == size.rows() as usize && size.columns() > 1;
        let mut squares = Squares::default();
        for (index, cell) in cells.enumerate() {
            let cell = cell.as_ref();
            self.scratch.clear();
            self.scratch.extend(cell.chars().take(MAX_LINE_LENGTH));
            let span = Span { text: &self.scratch, start: 0 };
            let pushed = if holds_rows {
                grammar.delimited(span).and_then(|row| {
                    squares.append(&row);
                    let fault = Fault::WrongGridRow { found: row.count, size };
                    (row.count == grammar.columns()).then_some(()).ok_or((0, fault))
                })
            } else if cell.is_empty() && !empty_is_blank && !grammar.marks.take_empty() {
                Err((0, Fault::EmptyField))
            } else {
                grammar.push_cell(&mut squares, span)
            };
            pushed.map_err(|(offset, fault)| {
                (index, fault.describe().at(0, offset).quoting(span.text))
            })?;
        }
        squares
            .board(size)
            .ok_or_else(|| (0, Fault::WrongLength { found: squares.count, size }.describe()))
    }

    pub fn squares(&self) -> usize {
        self.grammar.squares()
    }

    pub fn is_square(&self, cell: &str) -> bool {
        let word: Vec<char> = cell.trim().chars().take(MAX_LINE_LENGTH).collect();
        self.grammar.marks.of_word(&word, false).is_some()
    }

    /// Whether a cell that holds no board looks more like a mistyped one than like a name.
    pub fn is_near_board(&self, cell: &str) -> bool {
        let text: Vec<char> = cell.chars().take(MAX_LINE_LENGTH).collect();
        let signs =
            text.iter().filter(|&&sign| self.grammar.marks.of_character(sign, false).is_some());
        let digits = text.iter().filter(|sign| sign.is_ascii_digit()).count();
        2 * signs.count().max(digits) > text.len().max(self.squares() / 2)
            || !line_kind::is_prose(&text, self.grammar.size) && text.len() > 3
    }
}
