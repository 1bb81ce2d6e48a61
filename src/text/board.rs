//! A board as text, and back. Its other methods are in `game`, which knows nothing of text.

use std::fmt;
use std::str::FromStr;

use super::report::Diagnostic;
use super::write::spell;
use super::{ReadOptions, read_case};
use crate::game::{Board, Size};
use crate::problem::Problem;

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

/// The squares row by row on one line, with `.` for a blank.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spell(*self, Problem::FinalState))
    }
}
