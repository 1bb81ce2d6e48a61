//! A board that is given as an argument, and so may begin with dashes.

use super::terminal::{self, Format, Severity};
use crate::game::{Board, Size};
use crate::text::{ReadOptions, read_long_case};

/// Stands for the file in a diagnostic.
pub(super) const SOURCE: &str = "<board>";

/// For clap, which would otherwise take a mistyped flag for the board.
pub(super) fn unless_a_flag(text: &str) -> Result<String, &'static str> {
    let name = text.strip_prefix("--").and_then(|rest| rest.split('=').next()).unwrap_or_default();
    let is_word = name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-');
    if is_word && name.chars().filter(|&letter| !"xob-".contains(letter)).count() > 1 {
        return Err("this command has no such flag");
    }
    Ok(text.into())
}

/// The board, unless it had to say what is wrong with it.
pub(super) fn read(text: &str, size: Size, format: Format) -> Option<Board> {
    let complain = |fault: &_| terminal::diagnose_as(format, SOURCE, Severity::Error, fault);
    let options = ReadOptions { size, ..ReadOptions::default() };
    let (board, warning) = read_long_case(text, options, || true).inspect_err(complain).ok()?;
    warning.inspect(|warning| terminal::diagnose_as(format, SOURCE, Severity::Warning, warning));
    Some(board)
}
