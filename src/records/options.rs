//! What a reader is told.

use crate::game::{First, Size};
use crate::text::{Marks, Notation};

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// Boards on lines, or drawn as grids.
    Text,
    /// CSV and its like.
    Table,
    /// An array of records, JSON Lines, or values one after another.
    Json,
}

/// How to read records. The default expects 3×3 boards, and recognises all else from the input.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RecordOptions {
    /// The kind of input.
    pub kind: Option<InputKind>,
    /// The size of every board.
    pub size: Size,
    /// The signs for the squares.
    pub marks: Marks,
    /// Where the board is: a header name, a number from 1, a range of either such as `2..10`, or a
    /// JSON path such as `input.board`.
    pub column: Option<String>,
    /// Where a record says whose turn it is. In [`games`](Self::games), where the game says who began,
    /// or each move who made it.
    pub to_move_column: Option<String>,
    /// Where a record holds the move that was played on its board. In [`games`](Self::games), where
    /// each move has its square, if it is an object or a tuple, or has a record of its own.
    pub played_column: Option<String>,
    /// In [`games`](Self::games), each record is one move, and those in a row that have the same
    /// value here are one game.
    pub game_column: Option<String>,
    /// One more sign that ends a game, such as `-1`.
    pub padding: Option<String>,
    /// The games have [`retries`](crate::ReviewOptions::retries).
    pub retries: bool,
    /// Each record is a game: an empty board, with its [`moves`](crate::Record::moves) in the `column`.
    pub games: bool,
    /// How moves are written.
    pub notation: Notation,
    /// The moves are names such as `b2` for certain, even if most are off the board.
    pub is_notation_known: bool,
    /// Skip the lines that can be no record, as in a log.
    pub skip_text: bool,
    /// Who began, where a record does not say.
    pub first: First,
    /// X began for certain, even if the input suggests otherwise.
    pub is_first_known: bool,
    /// A game of several records keeps the fields of each, and not only those of its first.
    pub(crate) keeps_each_move: bool,
}

impl RecordOptions {
    pub(super) fn named_columns(&self) -> impl Iterator<Item = &str> {
        let columns = [&self.column, &self.to_move_column, &self.played_column, &self.game_column];
        columns.into_iter().filter_map(Option::as_deref)
    }

    pub(crate) fn names_a_column(&self) -> bool {
        self.named_columns().next().is_some()
    }

    /// Whether X is taken to have begun only because nobody has said otherwise.
    pub(super) fn assumes_first(&self) -> bool {
        self.first == First::X && !self.is_first_known && self.to_move_column.is_none()
    }

    /// Who may have begun the game on a board. A record that says whose turn it is may say either.
    pub(crate) fn first_on_boards(&self) -> First {
        let is_unstated = self.first == First::X && !self.is_first_known;
        if is_unstated && self.to_move_column.is_some() { First::Either } else { self.first }
    }

    /// Where each record has the id of its game, if each is one move.
    pub(super) fn game_id_column(&self) -> Option<&str> {
        self.game_column.as_deref().filter(|_| self.games)
    }

    /// The column that every record must have, if it is named.
    pub(super) fn main_column(&self) -> Option<&str> {
        self.game_id_column().or(self.column.as_deref())
    }
}
