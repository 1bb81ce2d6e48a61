//! What a reader is told, and what it yields.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::cells::Cells;
use super::column::{index_of_name, index_of_number};
use super::json_value::Json;
use super::logged_game::LoggedMove;
use super::sought::{Content, Sought};
use crate::buffers::Buffer;
use crate::game::{Board, First, Player, Size, Square};
use crate::text::{Code, Diagnostic, Marks, Notation};

/// How deep the arrays and objects of one JSON record may nest.
pub const MAX_DEPTH: usize = 64;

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
    /// Each record is a game: an empty board, with its [`moves`](Record::moves) in the `column`.
    pub games: bool,
    /// How moves are written.
    pub notation: Notation,
    /// Skip the lines that are near neither a board nor a row, as in a log.
    pub skip_text: bool,
    /// Who began, where a record does not say. It tells which boards are unreachable, for a
    /// [warning](crate::BoardReader::warnings), and which moves are out of turn.
    pub first: First,
}

impl RecordOptions {
    pub(crate) fn names_a_column(&self) -> bool {
        [&self.column, &self.to_move_column, &self.played_column, &self.game_column]
            .iter()
            .any(|it| it.is_some())
    }
}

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
    /// If it is one move of a log, until that is gathered into its game.
    pub(super) logged: Option<Box<LoggedMove>>,
}

/// All that the user had in a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UserData {
    None,
    Cells(Cells),
    /// The record as it was written, without the white space between its tokens.
    Json(String),
    /// That of each record of a game, with its line.
    Several(Vec<(u64, UserData)>),
}

impl UserData {
    /// That of the `nth` move of the record on `line`, and the line of that move.
    #[inline]
    pub fn of_move(&self, nth: usize, line: u64) -> (u64, &UserData) {
        match self {
            UserData::Several(records) => records.get(nth).map_or((line, self), |it| (it.0, &it.1)),
            _ => (line, self),
        }
    }
}

/// The names of the user's own columns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Columns {
    pub names: Vec<String>,
    /// False if Oxo made the names up.
    pub are_given: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub records: Vec<Record>,
    pub warnings: Vec<Diagnostic>,
}

/// What some lines were. A reader has no other way to pass a line that is not blank.
pub(super) enum Entry {
    /// Only [`Batch::add`] gives this.
    Record(Added),
    /// A header, or the like.
    Structure,
    /// The reader has given a warning that covers them.
    Warned,
    /// Other text, which is counted.
    Skipped,
}

pub(super) struct Added(());

impl Batch {
    #[inline(always)]
    pub(super) fn add(&mut self, record: Record) -> Entry {
        self.records.push(record);
        Entry::Record(Added(()))
    }
}

/// `None` at the end of the input.
pub(super) type NextEntry = std::io::Result<Option<(RangeInclusive<u64>, Entry)>>;

impl Record {
    /// Any of its own fields, by a header name, a number from 1, or a JSON path. A JSON string comes
    /// without its quotes, and `null` is empty. A game of several records has those of its first.
    pub fn field(&self, name: &str) -> Option<Cow<'_, str>> {
        match self.data.of_move(0, self.line).1 {
            UserData::Cells(cells) => {
                let named = self.columns.as_ref().and_then(|it| index_of_name(&it.names, name));
                cells.get(named.or_else(|| index_of_number(name))?).map(String::from_utf8_lossy)
            }
            UserData::Json(text) => Json(text).at(name).first().map(|value| value.text()),
            _ => None,
        }
    }

    pub(super) fn of_board(line: u64, board: Result<Board, Diagnostic>) -> Record {
        Record {
            line,
            board,
            to_move: Ok(None),
            moves: Ok(Vec::new()),
            data: UserData::None,
            columns: None,
            logged: None,
        }
    }

    /// A game has its empty board even if its moves cannot be read.
    #[inline]
    pub(super) fn new(line: u64, content: Result<Content, Diagnostic>, sought: &Sought) -> Record {
        match content {
            Ok((board, moves, first)) => {
                Record { moves: Ok(moves), to_move: Ok(first), ..Record::of_board(line, Ok(board)) }
            }
            Err(fault) if sought.has_any_length => Record {
                moves: Err(fault),
                ..Record::of_board(line, Ok(Board::empty(sought.options.size)))
            },
            Err(fault) => Record::of_board(line, Err(fault)),
        }
    }

    /// Its board and the moves from there, or the first reason why not.
    #[inline]
    pub(crate) fn content(&self) -> Result<(Board, &[Square]), &Diagnostic> {
        Ok((*self.board.as_ref()?, self.moves.as_ref()?))
    }
}

pub(super) fn too_large(line: u64) -> Diagnostic {
    let limit = Buffer::Record.size();
    let message = format!("expected a record of at most {limit} bytes, found a larger one");
    let help = "look for a quote or bracket that is never closed; if the file is one large object, pick out its records with jq";
    Diagnostic::new(Code::RecordTooLarge, message, help).at(line, 0)
}
