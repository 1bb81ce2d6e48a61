//! Every way in which input can depart from a statement, and the words for it.

use super::characters::{Mistake, describe};
use super::decode::Undecodable;
use super::lines::MAX_LINE_LENGTH;
use super::output::{blank_letter, plural};
use super::{Code, Diagnostic};
use crate::game::{Size, Unreachable};
use crate::problem::{Problem, Unanswered};

/// Cheap to make: most are tolerated, and never put into words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Undecodable(Undecodable),
    LineTooLong,
    ByteOrderMark,
    CarriageReturn,
    MissingNewline,
    ControlZ,
    BlankLine,
    ExtraSpace(char),

    NumberedLine,
    NumberingGap { expected: u64 },
    NumberingBeginsLate,

    BadSquare { found: char, problem: Option<Problem> },
    WrongLength { found: usize, size: Size },
    GridRow { size: Size },
    WrongRowLength { found: usize, size: Size },
    EmptyField,
    MissingSeparator(char),
    MixedSeparators { first: char, found: char },
    Separator(char),
    LowerCase(char),
    WrongBlank { found: char, problem: Problem },
    Unreachable(Unreachable),
    FinishedGame,
    NoBoardInString,
    SeveralLinesInString,
    LineEndInString,

    Heading,
    CountIsZero,
    CountHasLeadingZero,
    CountHasTooManyDigits,
    CountIsNotANumber(char),
    CountTooLarge(u64),
    MissingCount,
    CountInFinalState,
    CountAmongBoards,
    UpperCaseEnd,
    EndInWinner,
    MissingEnd,
    Unclosed,
    NoBoards,
    TooFewBoards { count: u64, found: u64 },
    AfterCount(u64),
    AfterEnd,
    TrailingText,
    BlankWithoutCount,
    CountWithoutBlank,
}

const NAME_THE_PROBLEM: &str =
    "name the problem, winner or final-state; until then no board can be checked in full";

impl Fault {
    pub fn describe(self) -> Diagnostic {
        macro_rules! say {
            ($code:ident, $message:literal, $help:literal) => {
                Diagnostic::new(Code::$code, format!($message), format!($help))
            };
        }
        match self {
            Fault::Undecodable(Undecodable::Utf8 { first_byte }) => say!(
                BadEncoding,
                "expected UTF-8 text, found the byte 0x{first_byte:02X}",
                "save the file as UTF-8"
            ),
            Fault::Undecodable(Undecodable::Utf16) => say!(
                BadEncoding,
                "expected UTF-16 text, found half a character",
                "save the file as UTF-8"
            ),
            Fault::LineTooLong => say!(
                LineTooLong,
                "expected a line of at most {MAX_LINE_LENGTH} characters, found a longer one",
                "check that this is the right file, and put each board on a line of its own"
            ),
            Fault::ByteOrderMark => say!(
                ByteOrderMark,
                "expected plain ASCII, found a byte-order mark",
                "save the file as ASCII, or as UTF-8 without a BOM"
            ),
            Fault::CarriageReturn => say!(
                CarriageReturn,
                "expected a line feed, found a carriage return",
                "save the file with Unix (LF) line ends"
            ),
            Fault::MissingNewline => say!(
                MissingNewline,
                "expected a line feed, found the end of the input",
                "end the last line with a newline"
            ),
            Fault::ControlZ => {
                say!(ControlZ, "expected the end of the input, found Ctrl-Z (U+001A)", "delete it")
            }
            Fault::BlankLine => say!(BlankLine, "expected no blank lines, found one", "delete it"),
            Fault::ExtraSpace(found) => {
                let found = describe(found);
                say!(
                    ExtraSpace,
                    "expected no white space around the line, found {found}",
                    "delete it"
                )
            }

            Fault::NumberedLine => {
                say!(NumberedLine, "expected no line number, found one", "delete the line numbers")
            }
            Fault::NumberingGap { expected } => say!(
                BadNumbering,
                "expected this line to be numbered {expected}",
                "a line may have been lost or repeated; paste the input again"
            ),
            Fault::NumberingBeginsLate => say!(
                BadNumbering,
                "found a line number, but the lines before it have none",
                "number every line from 1, or none"
            ),

            Fault::BadSquare { found, problem } => bad_square(found, problem),
            Fault::WrongLength { found, size } => {
                let (expected, rows, columns) =
                    (squares(size.squares()), size.rows(), size.columns());
                say!(
                    WrongLength,
                    "expected {expected}, found {found}",
                    "write every square of the {rows}x{columns} board, blanks too, or give its size"
                )
            }
            Fault::GridRow { size } => {
                let (expected, columns) = (squares(size.squares()), size.columns());
                say!(
                    GridRow,
                    "expected {expected}, found {columns}: one row of a grid",
                    "write all the rows on one line; '/' may stand between them"
                )
            }
            Fault::WrongRowLength { found, size } => {
                let expected = squares(size.columns());
                say!(
                    BadSeparator,
                    "expected a row of {expected}, found {found}",
                    "put '/' only between whole rows, and write the blanks too"
                )
            }
            Fault::EmptyField => say!(
                BadSeparator,
                "expected a square, found an empty field",
                "write a blank square as B or '.', and no separator before the first or after the last"
            ),
            Fault::MissingSeparator(separator) => {
                let separator = describe(separator);
                say!(
                    BadSeparator,
                    "expected {separator} between all squares, found two squares together",
                    "separate every square or none; only '/' may group rows, and a blank is B or '.'"
                )
            }
            Fault::MixedSeparators { first, found } => {
                let (first, found) = (describe(first), describe(found));
                say!(
                    BadSeparator,
                    "expected one kind of separator, found {first} and {found}",
                    "use the same separator throughout the board, or none"
                )
            }
            Fault::Separator(found) => {
                let found = describe(found);
                say!(
                    Separator,
                    "expected a square, found {found}",
                    "write the squares with nothing between them"
                )
            }
            Fault::LowerCase(found) => {
                let expected = found.to_ascii_uppercase();
                say!(
                    LetterCase,
                    "expected '{expected}', found '{found}'",
                    "write boards in capitals"
                )
            }
            Fault::WrongBlank { found, problem } => {
                let expected = blank_letter(problem);
                say!(
                    WrongBlank,
                    "expected '{expected}' for a blank, found '{found}'",
                    "the {problem} problem writes a blank as '{expected}'"
                )
            }
            Fault::Unreachable(reason) => say!(
                UnreachablePosition,
                "no game reaches this board: {reason}",
                "winner takes only positions from legal play; final-state takes any board"
            ),
            Fault::FinishedGame => say!(
                FinishedGame,
                "expected a game in progress, found one that is over",
                "take back the last move"
            ),
            Fault::NoBoardInString => {
                say!(NotOneBoard, "expected a board, found nothing", "write its squares row by row")
            }
            Fault::SeveralLinesInString => say!(
                NotOneBoard,
                "expected one board, found several lines",
                "give each board separately, with its rows on one line; '/' may stand between them"
            ),
            Fault::LineEndInString => {
                say!(NotOneBoard, "expected only squares, found a line end", "delete it")
            }

            Fault::Heading => {
                say!(Heading, "expected a count or a board, found a heading", "delete this line")
            }
            Fault::CountIsZero => {
                say!(BadCount, "expected a count of at least 1, found 0", "give at least one board")
            }
            Fault::CountHasLeadingZero => {
                say!(BadCount, "expected a count, found a leading zero", "delete the zero")
            }
            Fault::CountHasTooManyDigits => say!(
                BadCount,
                "expected a count of at most 8 digits, found more",
                "split the file; if this is a board, write it with the letters X and O"
            ),
            Fault::CountIsNotANumber(found) => {
                let found = describe(found);
                say!(
                    BadCount,
                    "expected a count in digits alone, found {found}",
                    "put the number of boards on a line of its own"
                )
            }
            Fault::CountTooLarge(count) => say!(
                CountTooLarge,
                "expected a count from 1 to 100, found {count}",
                "split the boards into files of at most 100"
            ),
            Fault::MissingCount => say!(
                MissingCount,
                "expected a count before the first board",
                "add a first line with the number of boards"
            ),
            Fault::CountInFinalState => say!(
                UnexpectedCount,
                "expected a board, found a count",
                "delete it: final-state input is closed by a line 'end'"
            ),
            Fault::CountAmongBoards => say!(
                UnexpectedCount,
                "expected a board, found a count",
                "a count belongs on the first line; if two files were joined, judge each on its own"
            ),
            Fault::UpperCaseEnd => {
                say!(
                    LetterCase,
                    "expected 'end', found a capital letter in it",
                    "write it in lower case"
                )
            }
            Fault::EndInWinner => say!(
                UnexpectedEnd,
                "expected no 'end' line, found one",
                "delete it: winner input is closed by its count"
            ),
            Fault::MissingEnd => say!(
                MissingEnd,
                "expected a line 'end', found the end of the input",
                "the file may be cut short; if it is whole, add a last line 'end'"
            ),
            Fault::Unclosed => say!(
                MissingEnd,
                "expected a count or a line 'end', found neither",
                "the file may be cut short; if it is whole, add a first line with the number of boards"
            ),
            Fault::NoBoards => say!(
                NoBoards,
                "expected at least 1 board, found 0",
                "check that this is the right file; each board goes on a line of its own"
            ),
            Fault::TooFewBoards { count, found } => {
                let expected = plural(count, "board");
                say!(
                    TooFewBoards,
                    "expected {expected}, as the count says, found {found}",
                    "the file may be cut short; add the missing boards or correct the count"
                )
            }
            Fault::AfterCount(count) => {
                let counted = plural(count, "board");
                say!(
                    AfterClose,
                    "expected nothing after the {counted} counted, found more input",
                    "correct the count; if two files were joined, judge each on its own"
                )
            }
            Fault::AfterEnd => say!(
                AfterClose,
                "expected nothing after 'end', found more input",
                "move 'end' to the last line; if two files were joined, judge each on its own"
            ),
            Fault::TrailingText => {
                say!(TrailingText, "expected the end of the input, found other text", "delete it")
            }
            Fault::BlankWithoutCount => say!(
                AmbiguousProblem,
                "no count line suggests final-state, but a B suggests winner",
                "{NAME_THE_PROBLEM}"
            ),
            Fault::CountWithoutBlank => say!(
                AmbiguousProblem,
                "the count line suggests winner, but a board with a '.' or no B suggests final-state",
                "{NAME_THE_PROBLEM}"
            ),
        }
    }
}

impl Diagnostic {
    pub(crate) fn unanswered(cause: Unanswered) -> Diagnostic {
        match cause {
            Unanswered::Unreachable(reason) => Fault::Unreachable(reason).describe(),
            Unanswered::Undecided(undecided) => {
                Diagnostic::new(Code::Undecided, undecided.to_string(), "allow more search time")
            }
        }
    }
}

fn squares(count: u32) -> String {
    plural(count.into(), "square")
}

fn bad_square(found: char, problem: Option<Problem>) -> Diagnostic {
    let (squares, blank) = match problem {
        Some(Problem::Winner) => ("X, O or B", "B"),
        Some(Problem::FinalState) => ("X, O or '.'", "'.'"),
        None => ("X, O, B or '.'", "B or '.'"),
    };
    let help = match Mistake::of(found) {
        Some(Mistake::DigitZero) => "that is the digit 0; the mark is the letter O".into(),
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
        None => "write each board as its squares, row by row, alone on its line".into(),
    };
    Diagnostic::new(Code::BadSquare, format!("expected {squares}, found {}", describe(found)), help)
}
