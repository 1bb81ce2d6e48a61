//! One line's text to a board.

use super::characters::{is_separator, square};
use super::fault::Fault;
use super::findings::{Findings, Span};
use super::output::blank_letter;
use crate::game::{Board, Position, Size};
use crate::problem::Problem;

/// Enough to fix a mistyped board in one pass, without a fault for every letter of a sentence.
const MAX_BAD_CHARACTERS: usize = 3;

/// The board that `span` spells, in any accepted form. `problem` only words the faults.
pub(super) fn read_board(
    span: Span<'_>,
    size: Size,
    problem: Option<Problem>,
    findings: &mut Findings,
) -> Option<Board> {
    let mut bad = Vec::new();
    for (offset, found) in span.characters() {
        let belongs = square(found).is_some() || is_separator(found);
        if !belongs && bad.len() < MAX_BAD_CHARACTERS && !bad.contains(&found) {
            bad.push(found);
            findings.reject(offset, Fault::BadSquare { found, problem });
        }
    }
    if !bad.is_empty() {
        return None;
    }
    if let Some((offset, found)) = span.find(|character| character.is_ascii_lowercase()) {
        findings.tolerate(offset, Fault::LowerCase(found));
    }
    if let Err((offset, fault)) = check_layout(span, size, findings) {
        findings.reject(offset, fault);
        return None;
    }
    let squares = span.text.iter().filter_map(|&character| square(character));
    Some(
        squares
            .enumerate()
            .fold(Board::empty(size), |board, (index, mark)| board.with(index, mark)),
    )
}

/// Notes what `problem` has against a well-spelled board.
pub(super) fn admit(span: Span<'_>, board: Board, problem: Problem, findings: &mut Findings) {
    if let Some((offset, found)) = foreign_blank(span, problem) {
        findings.tolerate(offset, Fault::WrongBlank { found, problem });
    }
    if problem == Problem::Winner {
        match Position::new(board) {
            Err(reason) => findings.reject(span.start, Fault::Unreachable(reason)),
            Ok(position) if position.outcome().is_some() => {
                findings.tolerate(span.start, Fault::FinishedGame);
            }
            Ok(_) => {}
        }
    }
}

/// The first blank that is written as the other problem writes it.
pub(super) fn foreign_blank(span: Span<'_>, problem: Problem) -> Option<(usize, char)> {
    span.find(|found| {
        square(found) == Some(None) && found.to_ascii_uppercase() != blank_letter(problem)
    })
}

fn check_layout(span: Span<'_>, size: Size, findings: &mut Findings) -> Result<(), (usize, Fault)> {
    let separator = span.find(is_separator);
    if let Some((_, first)) = separator {
        if let Some((offset, found)) = span.find(|other| is_separator(other) && other != first) {
            return Err((offset, Fault::MixedSeparators { first, found }));
        }
        check_fields(span, first, size)?;
    }
    let squares = || span.characters().filter(|&(_, character)| !is_separator(character));
    let (found, expected) = (squares().count(), size.squares() as usize);
    if found != expected {
        let offset = squares().nth(expected).map_or(span.end(), |(offset, _)| offset);
        let is_one_row = found == size.columns() as usize;
        return Err((
            offset,
            if is_one_row { Fault::GridRow { size } } else { Fault::WrongLength { found, size } },
        ));
    }
    if let Some((offset, separator)) = separator {
        findings.tolerate(offset, Fault::Separator(separator));
    }
    Ok(())
}

/// Checks that slashes part whole rows, or that another separator parts single squares.
fn check_fields(span: Span<'_>, separator: char, size: Size) -> Result<(), (usize, Fault)> {
    let mut offset = span.start;
    for field in span.text.split(|&character| character == separator) {
        match (separator, field.len()) {
            ('/', found) if found != size.columns() as usize => {
                return Err((offset, Fault::WrongRowLength { found, size }));
            }
            // A run of spaces is one separator, but two tabs or commas enclose an empty cell.
            ('/', _) | (' ', 0) | (_, 1) => {}
            (_, 0) => return Err((offset, Fault::EmptyField)),
            _ => return Err((offset + 1, Fault::MissingSeparator(separator))),
        }
        offset += field.len() + 1;
    }
    Ok(())
}
