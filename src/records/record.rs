//! What a reader is told, and what it yields.

use std::io;

use crate::game::{Board, Player, Size};
use crate::text::{Code, Diagnostic, Marks, excerpt};

pub(crate) const MAX_RECORD_BYTES: usize = 1 << 20;
/// How deep the arrays and objects of one JSON record may nest.
pub(crate) const MAX_DEPTH: usize = 64;
/// How many names a message lists.
const LISTED_NAMES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    Table,
    Json,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// Recognised from the content if absent.
    pub kind: Option<Kind>,
    pub size: Size,
    pub marks: Marks,
    pub column: Option<String>,
    pub to_move_column: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    /// The line on which it starts.
    pub line: u64,
    pub board: Result<Board, Diagnostic>,
    /// A fault here matters only on a board that leaves the turn open.
    pub to_move: Result<Option<Player>, Diagnostic>,
    pub data: UserData,
}

/// All that the user had in a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum UserData {
    None,
    Cells(csv::ByteRecord),
    /// The record as it was written, without the white space between its tokens.
    Json(String),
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

/// Why no record can be read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum OpenError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Malformed(Diagnostic),
    #[error("found no {size} boards in {found}; say where they are with --column, what their signs mean with --marks, or give their --size", size = format_args!("{}x{}", size.rows(), size.columns()))]
    NoPlace { size: Size, found: String },
    #[error("found boards in several places: {0}; choose one with --column")]
    SeveralPlaces(String),
    #[error(
        "found JSON under a comment or a code fence; delete every such line, since JSON has none"
    )]
    CommentedJson,
    #[error("{flag} '{wanted}' fits none of {found}")]
    NoSuchColumn { flag: &'static str, wanted: String, found: String },
    #[error(
        "--column '{wanted}' spans {width} columns, but a board takes one, one for each row, or {squares}"
    )]
    WrongSpan { wanted: String, width: usize, squares: u32 },
    #[error("{0} needs a table or JSON, but this input is read as text")]
    NoColumns(&'static str),
}

impl Record {
    pub(super) fn new(line: u64, board: Result<Board, Diagnostic>, data: UserData) -> Record {
        Record { line, board, to_move: Ok(None), data }
    }
}

/// Names for a message, cut short.
pub(super) fn list_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let shorten = |name: &str| excerpt(&name.chars().take(60).collect::<Vec<_>>(), 0).text;
    let mut listed: Vec<String> = names.by_ref().take(LISTED_NAMES).map(shorten).collect();
    listed.extend(names.next().map(|_| "and more".to_owned()));
    listed.join(", ")
}

/// Of the places where some sampled records hold a board, with how many do: those that hold at
/// least half as many as the best. Choosing between them would be a guess.
pub(super) fn likely_places<T>(mut scored: Vec<(T, usize)>) -> Vec<(T, usize)> {
    let best = scored.iter().map(|&(_, score)| score).max().unwrap_or(0);
    scored.retain(|&(_, score)| score > 0 && 2 * score >= best);
    scored
}

pub(super) fn too_large(line: u64) -> Diagnostic {
    let message =
        format!("expected a record of at most {MAX_RECORD_BYTES} bytes, found a larger one");
    let help = "look for a quote or bracket that is never closed; if the file is one large object, pick out its records with jq";
    Diagnostic::new(Code::RecordTooLarge, message, help).at(line, 0)
}

/// Whose turn `cell` says it is.
pub(super) fn turn(cell: &str, marks: &Marks, line: u64) -> Result<Option<Player>, Diagnostic> {
    let word: Vec<char> = cell.trim().chars().take(100).collect();
    let player = marks.player(&word).or_else(|| Marks::default().player(&word));
    if player.is_some() || word.is_empty() {
        return Ok(player);
    }
    let message =
        format!("expected X or O for whose turn it is, found '{}'", excerpt(&word, 0).text);
    Err(Diagnostic::new(Code::BadTurn, message, "check --to-move-column").at(line, 0))
}
