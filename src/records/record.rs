//! What a reader yields.

use std::borrow::Cow;
use std::sync::Arc;

use super::formats::{Columns, UserData};
use crate::game::{Board, Player, Square};
use crate::text::Diagnostic;

/// One record of an input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The line on which it starts, counted from 1.
    pub line: u64,
    /// Its board, or why it has none.
    pub board: Result<Board, Diagnostic>,
    /// Whose turn it says it is, and so who began a game. A fault here matters only on a board that leaves the turn open.
    pub to_move: Result<Option<Player>, Diagnostic>,
    /// The moves that were made from its board: those of a game, or the one that was played.
    pub moves: Result<Vec<Square>, Diagnostic>,
    pub(crate) data: UserData,
    /// Only where a caller may ask for a field by its name.
    pub(super) columns: Option<Arc<Columns>>,
}

#[derive(Debug, Default)]
pub(crate) struct RecordBatch {
    pub records: Vec<Record>,
    pub warnings: Vec<Diagnostic>,
}

impl Record {
    /// Any of its own fields, by a header name, a number from 1, or a JSON path. A JSON string comes
    /// without its quotes, and `null` is empty. A game of several records has those of its first.
    pub fn field(&self, name: &str) -> Option<Cow<'_, str>> {
        self.data.of_move(0, self.line).1.field(name, self.columns.as_deref()?)
    }

    #[inline]
    pub(super) fn of_board(line: u64, board: Result<Board, Diagnostic>) -> Record {
        let (to_move, moves) = (Ok(None), Ok(Vec::new()));
        Record { line, board, to_move, moves, data: UserData::None, columns: None }
    }

    /// Its board and the moves from there, or the first reason why not.
    #[inline]
    pub(crate) fn content(&self) -> Result<(Board, &[Square]), &Diagnostic> {
        Ok((*self.board.as_ref()?, self.moves.as_ref()?))
    }
}
