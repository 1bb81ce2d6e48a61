//! What the text of a field is like: a board, a square, moves, a name, or other text.

use std::ops::ControlFlow::{self, Continue};

use super::opening::Opening;
use crate::game::Square;
use crate::problem::Problem;
use crate::records::options::RecordOptions;
use crate::text::{Case, CellReader, Code, Diagnostic, Notation, Parser, ReadOptions, Sink};

#[derive(Clone, Debug)]
pub(crate) struct Contents {
    pub options: RecordOptions,
    pub cells: CellReader,
}

/// What an opening gives if it is read as a list of boards.
#[derive(Default)]
pub(super) struct AsList {
    /// That of each board.
    pub lines: Vec<u64>,
    pub faults: usize,
}

impl Contents {
    pub fn new(options: &RecordOptions) -> Contents {
        let cells = CellReader::new(options.size, options.marks.clone());
        Contents { options: options.clone(), cells }
    }

    /// The parser for a list of boards whose first `lines_above` have been taken by others.
    pub fn list_parser(&self, lines_above: u64) -> Parser {
        let RecordOptions { size, skip_text, .. } = self.options;
        // This problem admits every board and, once it is named, either blank and either close.
        let reading = ReadOptions { problem: Some(Problem::FinalState), strict: false, size };
        Parser::with_marks(reading, self.options.marks.clone()).for_records(skip_text, lines_above)
    }

    pub(super) fn as_list(&self, opening: &Opening<'_>) -> AsList {
        let mut parser = self.list_parser(opening.lines.number() - 1);
        let mut found = AsList::default();
        parser.feed(opening.text, &mut found);
        // Blank lines end any drawing that is still held.
        parser.feed(b"\n\n\n", &mut found);
        found
    }

    /// Whether boards are sought, and `text` is one, if perhaps with two signs for a blank.
    pub fn is_board(&self, text: &str) -> bool {
        !self.options.games
            && text.len() >= self.options.size.squares() as usize
            && self.cells.board(text).err().is_none_or(|why| why.code() == Code::MixedBlanks.name())
    }

    /// The most moves that `text` holds in any notation, all of them on the board.
    pub(super) fn count_moves(&self, text: &str) -> usize {
        let count = |notation: Notation| notation.moves_on_board(text, self.options.size);
        Notation::ALL.into_iter().filter_map(count).max().unwrap_or(0)
    }

    /// Whether `text` is a game that has a move on the board, in any notation.
    pub(super) fn is_game(&self, text: &str) -> bool {
        let is_on_board = |square: &Square| square.index(self.options.size).is_some();
        let padding = self.options.padding.as_deref().unwrap_or_default();
        let read = |notation: Notation| notation.read_padded(text, self.options.size, padding);
        Notation::ALL.into_iter().flat_map(read).flatten().any(|square| is_on_board(&square))
    }

    /// Whether `cell` has a move. The name of a column, such as `m1`, has none.
    pub(super) fn has_move(&self, cell: &str) -> bool {
        let is_on_board = |word: &str| {
            word.parse::<Square>().is_ok_and(|square| square.index(self.options.size).is_some())
        };
        self.count_moves(cell) > 0 || plain_words(cell).any(is_on_board)
    }

    /// Whether `cell` is one of several that make up a board or a game.
    pub fn is_part(&self, cell: &str) -> bool {
        match self.options.games {
            true => self.has_move(cell),
            false => self.cells.is_square(cell) || self.cells.is_row(cell),
        }
    }

    /// Whether `cell` is meant as a whole board or game, however faulty.
    pub fn resembles(&self, cell: &str) -> bool {
        match self.options.games {
            true => self.has_move(cell),
            false => self.cells.likeness(cell).is_mistyped_board(),
        }
    }

    pub fn is_name(&self, cell: &str) -> bool {
        let is_square = !self.options.games && self.cells.is_square(cell);
        cell.contains(char::is_alphabetic) && !is_square && !self.resembles(cell)
    }

    /// Whether a board or a game stands anywhere in `line`. A game with a slip in it still has moves.
    pub fn holds_record(&self, line: &str) -> bool {
        let RecordOptions { notation, size, games, .. } = self.options;
        if !games {
            return self.cells.likeness(line).holds_board();
        }
        let is_move = |word: &&str| match notation {
            Notation::Name => notation.moves_on_board(word, size) == Some(1),
            _ => self.count_moves(word) > 0,
        };
        plain_words(line).filter(is_move).count() > 1 || self.count_moves(line) > 1
    }

    /// Whether nothing is lost if `line` is skipped.
    pub fn is_other_text(&self, line: &str) -> bool {
        match self.options.games {
            true => !self.holds_record(line),
            false => !self.cells.likeness(line).may_be_case(),
        }
    }
}

impl Sink for AsList {
    fn case(&mut self, case: Case) -> ControlFlow<()> {
        self.lines.push(case.line);
        Continue(())
    }

    fn fault(&mut self, _: u64, _: impl FnOnce() -> Diagnostic) -> ControlFlow<()> {
        self.faults += 1;
        Continue(())
    }
}

fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|sign: char| !sign.is_alphanumeric())
}
