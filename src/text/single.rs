//! A string that holds exactly one board, as in a batch request.

use std::str::FromStr;

use super::fault::Fault;
use super::findings::Findings;
use super::lines::{Line, LineEnd, Lines};
use super::parser::ReadOptions;
use super::{Diagnostic, spelling};
use crate::game::{Board, Size};

impl Board {
    /// Reads one board, in any spelling that default reading accepts.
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
    let (mut lines, mut bytes) = (Lines::default(), text.as_bytes());
    let mut board = None;
    // A fault in the board is held back, because "several lines" explains a grid better than the
    // length of its first row does.
    while let Some(line) = lines.next(&mut bytes) {
        read_line(&line, options, &mut board)?;
    }
    if let Some(line) = lines.finish() {
        read_line(&line, options, &mut board)?;
    }
    board.unwrap_or_else(|| Err(Fault::NoBoardInString.describe()))
}

fn read_line(
    line: &Line<'_>,
    options: ReadOptions,
    outcome: &mut Option<Result<Board, Diagnostic>>,
) -> Result<(), Diagnostic> {
    let mut findings = Findings::new(options.strict);
    let mut is_second = false;
    let board = findings.read_line(line, |content, findings| {
        if line.is_ended() {
            findings.tolerate(line.text.len(), Fault::LineEndInString);
        }
        if content.text.is_empty() {
            return None;
        }
        is_second = outcome.is_some();
        let board = spelling::read_board(content, options.size, options.problem, findings)?;
        if let Some(problem) = options.problem {
            spelling::admit(content, board, problem, findings);
        }
        Some(board)
    });
    let describe = |offset, fault: Fault| fault.describe().at(0, offset).quoting(line.text);
    match findings.faults.first() {
        _ if is_second => return Err(describe(0, Fault::SeveralLinesInString)),
        Some(&(offset, fault)) if options.strict || line.end == LineEnd::TooLong => {
            return Err(describe(offset, fault));
        }
        Some(&(offset, fault)) => *outcome = Some(Err(describe(offset, fault))),
        None => *outcome = board.map(Ok).or(outcome.take()),
    }
    Ok(())
}
