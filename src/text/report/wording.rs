//! The words for each fault.

use super::code::Code;
use super::diagnostic::Diagnostic;
use super::fault::{Fault, MAX_LINE_LENGTH, Undecodable};
use super::guesses::{bad_square, wrong_length};
use super::setting::Setting;
use crate::game::{Board, First};
use crate::problem::Unanswered;
use crate::text::characters::describe;
use crate::text::write::{blank_letter, plural};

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
                "expected UTF-16 text, found half a character, or U+FFFD in place of one",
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

            Fault::BadSquare { found, problem, may_be_typo } => {
                bad_square(found, problem, may_be_typo)
            }
            Fault::NotAMark(found) => {
                let found = describe(found);
                say!(
                    BadSquare,
                    "expected one of the given signs, found {found}",
                    "correct the square, or the list of signs: that for X, that for O, and those for a blank"
                )
            }
            Fault::CrowdedCell => say!(
                BadSeparator,
                "expected one square in this cell, found several",
                "give each square a cell of its own"
            ),
            Fault::BadList(expected) => say!(
                BadList,
                "expected {expected} in this list",
                "write the list as JSON, Python or numpy prints it"
            )
            .suggest("for a whole JSON file, use", Setting::Records),
            Fault::SpaceAsBlank => say!(
                BadSeparator,
                "expected a square, found a space that seems to stand for a blank",
                "write a blank as '.'"
            )
            .if_spaces_are_blanks(),
            Fault::ShortForSpaces { found, size } => {
                let expected = squares(size.squares());
                say!(
                    WrongLength,
                    "expected {expected}, found {found} and spaces that seem to stand for blanks",
                    "write a blank as '.'"
                )
                .if_spaces_are_blanks()
            }
            Fault::OtherSize { columns, size } => {
                let expected = squares(size.columns());
                say!(BadSeparator, "expected a row of {expected}, found {columns}", "")
                    .if_other_size()
            }
            Fault::RowsSideBySide => say!(
                BadSeparator,
                "expected one board or one row, found grids side by side",
                "put one grid under another, with a blank line between; write one board as XOX/OXO/X.."
            ),
            Fault::HeaderRow => say!(
                HeaderRow,
                "expected a count or a board, found the header row of a table",
                "leave only the boards"
            )
            .if_table(),
            Fault::LabelColumn => say!(
                ExtraColumn,
                "expected a board alone on its line, found a label column before it",
                "leave only the boards"
            )
            .if_table(),
            Fault::TextAfterBoard => say!(
                ExtraColumn,
                "expected a board alone on its line, found text after it",
                "leave only the boards"
            )
            .if_table(),
            Fault::TextBesideGrid => say!(
                ExtraColumn,
                "expected a row alone on its line, found that text stands beside the grid",
                "delete that text, or move it above the grid"
            ),
            Fault::TwoBlanks => say!(
                MixedBlanks,
                "this board has both B and another sign for a blank, so B may be a player's mark",
                "write every blank in one way"
            )
            .suggest("or say what the signs mean with", Setting::Marks(None)),
            Fault::LabelsApart => say!(
                BadGrid,
                "these labels would change the order of the columns, but stand apart from their grid",
                "put the labels right above each grid and a blank line after it, or remove the labels"
            ),
            Fault::LettersOnRows => say!(
                BadGrid,
                "a letter names a column, but these letters label the rows, and do not fit the columns",
                "swap the rows and the columns, or to keep the board as drawn, remove the labels"
            ),
            Fault::LettersBesideZero => say!(
                BadGrid,
                "these labels name the squares from a0, where Oxo names them from a1",
                "number from 1, or to keep the board as drawn, remove the labels"
            ),
            Fault::CutCell => say!(
                AmbiguousLine,
                "the input ends in a row with an empty outer cell, which could be a blank or show that a square was cut off",
                "the file may be cut short; if it is whole, end the last line with a newline"
            ),
            Fault::SeveralBoards => say!(
                SeveralBoards,
                "expected one board on this line, found several boards",
                "put each on a line of its own"
            )
            .if_table(),
            Fault::BlankChanged { first, found } => say!(
                MixedBlanks,
                "expected '{first}' for a blank, as before, found '{found}'",
                "use one sign for a blank throughout; if files were joined, read each on its own"
            ),
            Fault::WrongLength { found, size } => wrong_length(found, size),
            Fault::GridRow { size } => {
                let (expected, columns) = (squares(size.squares()), size.columns());
                say!(
                    GridRow,
                    "expected {expected}, found {columns}: one row of a grid",
                    "write the whole board on one line, or every board of the file as a whole grid"
                )
            }
            Fault::WrongGridRow { found, size } => {
                let expected = squares(size.columns());
                let fault = say!(
                    BadGrid,
                    "expected a row of {expected}, found {found}",
                    "write every square of the row, blanks too, and no two grids side by side"
                );
                if found > size.columns() as usize { fault.if_other_size() } else { fault }
            }
            Fault::WrongRowCount { found, size } => {
                let expected = plural(size.rows().into(), "row");
                let in_all = squares(found as u32 * size.columns());
                say!(
                    BadGrid,
                    "expected a grid of {expected}, found {found}, with {in_all} in all",
                    "give the grid all its rows and no more, with no blank line inside it"
                )
            }
            Fault::RowDrawnOtherwise => say!(
                BadGrid,
                "expected a row drawn like the first of its grid, found other bars",
                "a cell or a row may be missing; give every row the same bars"
            ),
            Fault::UnevenRules => say!(
                BadGrid,
                "expected a ruled line between all the rows of a grid or none",
                "a row or a ruled line may be missing above this one"
            ),
            Fault::SpacingChanged => say!(
                BadGrid,
                "expected a blank line before this one, as inside the grids above",
                "a row may be missing above; delete the blank lines inside the grids"
            ),
            Fault::LayoutChanged => say!(
                MixedLayout,
                "expected boards laid out as before, but the file changes between grids and boards on a line",
                "write every board in one way; if files were joined, read each on its own"
            ),
            Fault::BoardOrRule => say!(
                AmbiguousLine,
                "this line is ambiguous: it could be blank squares or a ruled line",
                "if it is squares, write blanks as '.', or put a blank line after each grid; if it is a ruled line, delete it"
            ),
            Fault::HeadingOrRow => say!(
                AmbiguousLine,
                "this line is ambiguous: it could be a heading or the first row of a grid",
                "delete the heading"
            )
            .suggest("or name the signs in the row with", Setting::Marks(None)),
            Fault::HeadingOrCase => say!(
                BadSquare,
                "expected a board, found other signs than squares",
                "if this line is a heading, delete it; if it is a case, correct its squares"
            ),
            Fault::EmptyRow => {
                say!(
                    EmptyRow,
                    "skipped a wholly empty row",
                    "to mean blank squares, write '.' in them, and list that among the signs"
                )
            }
            Fault::EmptyBoardRow => say!(
                MissingBoard,
                "found only empty cells, which may be the empty board or missing data",
                "delete the row, or to mean an empty board write '.' in its squares, and list that among any given signs"
            ),
            Fault::OtherText => {
                say!(BadSquare, "expected a board, found other text", "delete this line")
                    .suggest("or to skip such lines, give", Setting::SkipText)
            }
            Fault::BoardInText => say!(
                NotOneBoard,
                "expected a board alone, found one that stands in other text",
                "pick it out first: docs/analyze.md has a recipe with jq, under \"Other forms\""
            ),
            Fault::RowOrSpacer => say!(
                AmbiguousLine,
                "this line is ambiguous: it could be a row of blanks or part of a tall cell",
                "write blanks as '.', or put a blank line after each board"
            ),
            Fault::FrameOrGrid => say!(
                AmbiguousLine,
                "these bars are ambiguous: they could be a frame, or stand between the columns",
                "write blanks as '.', or draw the borders or ruled lines too"
            ),
            Fault::UnevenFrame => say!(
                BadGrid,
                "expected squares evenly spaced in a frame of one width, found others",
                "write blanks as '.', or put a bar between each two squares"
            ),
            Fault::BadLabels => say!(
                BadGrid,
                "expected rows that are labelled in a run from 0, 1 or 'a', or not at all",
                "a row may be missing or out of order; if not, delete the labels"
            ),
            Fault::UnknownLayout { last_line } => say!(
                BadGrid,
                "found no whole boards in one style from here to line {last_line}",
                "a row or a ruled line may be missing or extra; put a blank line after each board"
            ),
            Fault::OutOfStep { last_line } => say!(
                BadGrid,
                "after the fault above, it is unknown where a grid begins from here to line {last_line}",
                "mend that fault, or put a blank line after each board"
            ),
            Fault::Commented(mark) => say!(
                BadSquare,
                "expected squares, found that the row has '{mark}' before it",
                "delete the comment marks: sed 's/^{mark} *//'"
            ),
            Fault::EscapedLineEnd => say!(
                BadSquare,
                "expected squares, found a backslash and an 'n' where a line end belongs",
                "make them slashes: sed 's| *\\\\n|/|g'"
            ),
            Fault::MisplacedNumber => say!(
                BadSquare,
                "expected each blank to have its own square's number, found numbers out of place",
                "number the squares row by row, or as on a keypad"
            )
            .suggest("if these are moves, use", Setting::Games),
            Fault::Moves => say!(
                BadSquare,
                "expected a board, found what look like moves",
                "send the board that they lead to"
            )
            .suggest("or to grade a game, use", Setting::Games),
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
                "write a blank as B or '.', with no separator at either end"
            )
            .suggest("or read empty fields as blanks with", Setting::marks("X,O,")),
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
            Fault::Unreachable { reason, is_legal_if_o_began: true } => say!(
                UnreachablePosition,
                "no game reaches this board: {reason}",
                "it is legal if O began"
            )
            .suggest("analyze it with", Setting::First(First::O)),
            Fault::Unreachable { reason, .. } => say!(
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
                "expected one board, found more lines after it",
                "give each board separately"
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
            Fault::CountHasTooManyDigits => {
                say!(BadCount, "expected a count of at most 8 digits, found more", "split the file")
                    .if_digits_are_squares()
            }
            Fault::CountIsNotANumber(found) => {
                let found = describe(found);
                say!(
                    BadCount,
                    "expected a count in digits alone, found {found}",
                    "put the number of boards on a line of its own"
                )
                .if_digits_are_squares()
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
                "a count belongs on the first line, so judge joined files each on its own"
            )
            .if_digits_are_squares(),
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
                    "correct the count, or delete this line if it is no case; if two files were joined, judge each on its own"
                )
            }
            Fault::AfterEnd => say!(
                AfterClose,
                "expected nothing after 'end', found more input",
                "move 'end' to the last line, or delete this one if it is no case; if two files were joined, judge each on its own"
            ),
            Fault::TrailingText => {
                say!(TrailingText, "expected the end of the input, found other text", "delete it")
            }
            Fault::BlankWithoutCount => say!(
                AmbiguousProblem,
                "no count line suggests final-state, but a B suggests winner",
                "{NAME_THE_PROBLEM}"
            ),
            Fault::WinnerFileAsFinalState => say!(
                AmbiguousProblem,
                "the problem is final-state, but a count and then a B make this a file for winner",
                "if it is for final-state, write each blank as '.', or drop the count and add a last line 'end'"
            ),
            Fault::CountWithoutBlank => say!(
                AmbiguousProblem,
                "the count line suggests winner, but a board with a '.' or no B suggests final-state",
                "{NAME_THE_PROBLEM}"
            ),
        }
    }
}

impl Undecodable {
    pub fn describe(self) -> Diagnostic {
        Fault::Undecodable(self).describe()
    }
}

impl Diagnostic {
    pub(crate) fn empty_board_row(line: u64) -> Diagnostic {
        Fault::EmptyBoardRow.describe().at(line, 0)
    }

    pub(crate) fn unanswered(cause: Unanswered, board: Board) -> Diagnostic {
        match cause {
            Unanswered::Unreachable(reason) => Fault::unreachable(reason, board).describe(),
            Unanswered::Undecided(undecided) => {
                Diagnostic::new(Code::Undecided, undecided.to_string(), "allow more search time")
            }
        }
    }
}

fn squares(count: u32) -> String {
    plural(count.into(), "square")
}
