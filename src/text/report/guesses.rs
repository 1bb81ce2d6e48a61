//! Help that guesses what was meant: boards that have run together, another character, or that O began.

use super::code::Code;
use super::diagnostic::Diagnostic;
use super::setting::Setting;
use crate::game::{First, Size, Unreachable};
use crate::problem::Problem;
use crate::text::characters::{Mistake, describe};
use crate::text::write::plural;

impl Diagnostic {
    pub(super) fn if_digits_are_squares(self) -> Diagnostic {
        self.suggest("if digits are the squares, say what each means with", Setting::Marks(None))
    }

    pub(super) fn if_spaces_are_blanks(self) -> Diagnostic {
        self.suggest("or read spaces as blanks with", Setting::marks("X,O, "))
    }

    pub(super) fn if_table(self) -> Diagnostic {
        self.suggest("to read a table and keep its other columns, use", Setting::Records)
    }

    /// It names no size, since a guess can fit the length and still be wrong.
    pub(super) fn if_other_size(self) -> Diagnostic {
        self.suggest("for other boards, give", Setting::TheirSize)
    }
}

/// For a line of `found` squares, with what else that could be.
pub(super) fn wrong_length(found: usize, size: Size) -> Diagnostic {
    let expected = size.squares() as usize;
    let have_run_together = found > expected && found.is_multiple_of(expected);
    let mut advice =
        format!("write every square of the {}x{} board, blanks too", size.rows(), size.columns());
    if have_run_together {
        let boards = found / expected;
        advice += &format!("; if {boards} boards have run together, put a line end after each");
    }
    let message = format!("expected {}, found {found}", plural(expected as u64, "square"));
    let fault = Diagnostic::new(Code::WrongLength, message, advice);
    let could_be_larger_board = found > expected && found <= 64 && found.isqrt().pow(2) == found;
    if could_be_larger_board { fault.if_other_size() } else { fault }
}

pub(super) fn wrong_grid_row(found: usize, size: Size) -> Diagnostic {
    let expected = plural(size.columns().into(), "square");
    let help = "write every square of the row, blanks too, and no two grids side by side";
    let message = format!("expected a row of {expected}, found {found}");
    let fault = Diagnostic::new(Code::BadGrid, message, help);
    if found > size.columns() as usize { fault.if_other_size() } else { fault }
}

pub(super) fn unreachable_board(reason: Unreachable, is_legal_if_o_began: bool) -> Diagnostic {
    let help = match is_legal_if_o_began {
        true => "it is legal if O began",
        false => "winner takes only positions from legal play; final-state takes any board",
    };
    let message = format!("no game reaches this board: {reason}");
    let fault = Diagnostic::new(Code::UnreachablePosition, message, help);
    fault.suggest_if(is_legal_if_o_began, "analyze it with", Setting::First(First::O))
}

pub(super) fn bad_square(found: char, problem: Option<Problem>, may_be_typo: bool) -> Diagnostic {
    let (squares, blank) = match problem {
        Some(Problem::Winner) => ("X, O or B", "B"),
        Some(Problem::FinalState) => ("X, O or '.'", "'.'"),
        None => ("X, O, B or '.'", "B or '.'"),
    };
    let help = match Mistake::of(found) {
        Some(Mistake::DigitZero) if may_be_typo => {
            "that is the digit 0; the mark is the letter O".into()
        }
        Some(Mistake::DigitZero) => "that is the digit 0, not the letter O".into(),
        None if found.is_ascii_digit() => format!("write each square as {squares}"),
        Some(Mistake::LookAlike { kind, letter }) => {
            format!("that is {kind}; type the Latin letter {letter}")
        }
        Some(Mistake::WrongBlank) => format!("write a blank square as {blank}"),
        Some(Mistake::Ellipsis) => "an editor joined three dots into one; type '...' again".into(),
        Some(Mistake::Quote) if found == '`' => "delete the backticks, or the code fence".into(),
        Some(Mistake::Quote) => "delete the quotes".into(),
        Some(Mistake::Invisible) => "delete it, or type the line again".into(),
        Some(Mistake::Nul) => {
            "this may be UTF-16 without a byte-order mark, or not text; save it as UTF-8".into()
        }
        None => "write each board as its squares, alone on its line".into(),
    };
    let message = format!("expected {squares}, found {}", describe(found));
    let fault = Diagnostic::new(Code::BadSquare, message, help);
    match Mistake::of(found) {
        Some(Mistake::DigitZero) if may_be_typo => fault,
        _ if found.is_ascii_digit() => fault.if_digits_are_squares(),
        Some(Mistake::WrongBlank) if !found.is_ascii() => {
            fault.suggest("or read it as one with", Setting::marks(&format!("X,O,{found}")))
        }
        None => fault.suggest("for other signs, use", Setting::Marks(None)),
        Some(_) => fault,
    }
}
