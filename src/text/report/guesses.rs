//! Help that guesses what was meant: a board of another size, or another character.

use super::code::Code;
use super::diagnostic::Diagnostic;
use crate::game::Size;
use crate::problem::Problem;
use crate::text::characters::{Mistake, describe};

pub(super) const IF_DIGITS: &str =
    "if digits are the squares, say what each means with `oxo analyze --marks`";

/// The flags for boards of `rows` by `columns`.
pub(super) fn size_flags(rows: usize, columns: usize) -> String {
    match (rows.saturating_mul(columns), rows.min(columns)) {
        (0 | 65.., _) => "a --size of at most 64 squares".into(),
        (_, 4..) => format!("--size {rows}x{columns} and the --line that wins"),
        _ => format!("--size {rows}x{columns}"),
    }
}

pub(super) fn wider_grid(columns: usize) -> String {
    format!("for grids this wide, give {}", size_flags(columns.min(64 / columns.max(1)), columns))
}

/// What else a line of `found` squares could be.
pub(super) fn other_size(found: usize, size: Size) -> String {
    let rows = (2..=found.isqrt()).rev().find(|&rows| found.is_multiple_of(rows));
    let board = rows.map(|rows| {
        format!("for boards of {found} squares, give {}", size_flags(rows, found / rows))
    });
    let expected = size.squares() as usize;
    if found > expected && found.is_multiple_of(expected) {
        let other =
            board.filter(|_| found <= 64).map_or(String::new(), |board| format!("; {board}"));
        format!(
            "if {} boards have run together, put a line end after each{other}",
            found / expected
        )
    } else if (3..=8).contains(&found) {
        wider_grid(found)
    } else {
        board.unwrap_or_else(|| "for other boards, give their --size".into())
    }
}

pub(super) fn bad_square(found: char, problem: Option<Problem>, may_be_typo: bool) -> Diagnostic {
    let (squares, blank) = match problem {
        Some(Problem::Winner) => ("X, O or B", "B"),
        Some(Problem::FinalState) => ("X, O or '.'", "'.'"),
        None => ("X, O, B or '.'", "B or '.'"),
    };
    let help = match Mistake::of(found) {
        Some(Mistake::DigitZero) if may_be_typo => "that is the digit 0; the mark is the letter O".into(),
        Some(Mistake::DigitZero) => format!("that is the digit 0, not the letter O; {IF_DIGITS}"),
        None if found.is_ascii_digit() => IF_DIGITS.into(),
        Some(Mistake::LookAlike { kind, letter }) => {
            format!("that is {kind}; type the Latin letter {letter}")
        }
        Some(Mistake::WrongBlank) => format!("write a blank square as {blank}"),
        Some(Mistake::Ellipsis) => "an editor joined three dots into one; type '...' again".into(),
        Some(Mistake::Quote) => "delete the quotes".into(),
        Some(Mistake::Invisible) => "delete it, or type the line again".into(),
        Some(Mistake::Nul) => {
            "this may be UTF-16 without a byte-order mark, or not text; save it as UTF-8".into()
        }
        None => "write each board as its squares, alone on its line; `oxo analyze --marks` takes other signs".into(),
    };
    Diagnostic::new(Code::BadSquare, format!("expected {squares}, found {}", describe(found)), help)
}
