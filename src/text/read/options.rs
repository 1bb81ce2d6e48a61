//! What the parser is told, and what it yields.

use crate::game::{Board, Size};
use crate::problem::Problem;

/// How to read input. The default recognises the problem, is lenient, and expects 3×3 boards.
///
/// ```
/// use oxo_judge::{Problem, ReadOptions};
///
/// let mut options = ReadOptions::default();
/// options.problem = Some(Problem::Winner);
/// options.strict = true;
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The problem, or `None` to recognise it from the input.
    pub problem: Option<Problem>,
    /// Accept only what the problem's statement allows, to the letter.
    pub strict: bool,
    /// The size of every board.
    pub size: Size,
}

/// A board, as read from a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Case {
    /// The question asked about it.
    pub problem: Problem,
    /// The board.
    pub board: Board,
    /// Its line in the file, counted from 1. For a grid, that of its first row.
    pub line: u64,
}
