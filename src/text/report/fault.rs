//! Every way in which input can depart from a statement, with its words.

use super::code::Code;
use super::diagnostic::Diagnostic;
use super::guesses::{bad_square, unreachable_board, wrong_grid_row, wrong_length};
use super::setting::Setting;
use crate::game::{Board, Player, Position, Size, Unreachable};
use crate::problem::{Problem, Unanswered};
use crate::text::characters::describe;
use crate::text::write::{blank_letter, plural};

pub(crate) const MAX_LINE_LENGTH: usize = 4096;
const NAME_THE_PROBLEM: &str =
    "name the problem, winner or final-state; until then no board can be checked in full";

/// Declares each variant of [`Fault`] beside the diagnostic that it becomes.
macro_rules! faults {
    ($(
        $(#[$doc:meta])*
        $name:ident $(($value:ident: $kind:ty))? $({ $($field:ident: $type:ty),* })? => $words:expr;
    )*) => {
        /// Cheap to make: most are tolerated, and never put into words.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Fault {
            $($(#[$doc])* $name $(($kind))? $({ $($field: $type),* })?,)*
        }

        impl Fault {
            pub fn describe(self) -> Diagnostic {
                match self {
                    $(Fault::$name $(($value))? $({ $($field),* })? => $words,)*
                }
            }
        }
    };
}

faults! {
    Undecodable(bytes: Undecodable) => bytes.describe();
    LineTooLong => say(Code::LineTooLong,
        format!("expected a line of at most {MAX_LINE_LENGTH} characters, found a longer one"),
        "check that this is the right file, and put each board on a line of its own");
    ByteOrderMark => say(Code::ByteOrderMark,
        "expected plain ASCII, found a byte-order mark",
        "save the file as ASCII, or as UTF-8 without a BOM");
    CarriageReturn => say(Code::CarriageReturn,
        "expected a line feed, found a carriage return",
        "save the file with Unix (LF) line ends");
    MissingNewline => say(Code::MissingNewline,
        "expected a line feed, found the end of the input",
        "end the last line with a newline");
    ControlZ => say(Code::ControlZ,
        "expected the end of the input, found Ctrl-Z (U+001A)",
        "delete it");
    BlankLine => say(Code::BlankLine,
        "expected no blank lines, found one",
        "delete it");
    ExtraSpace(found: char) => say(Code::ExtraSpace,
        format!("expected no white space around the line, found {}", describe(found)),
        "delete it");

    NumberedLine => say(Code::NumberedLine,
        "expected no line number, found one",
        "delete the line numbers");
    NumberingGap { expected: u64 } => say(Code::BadNumbering,
        format!("expected this line to be numbered {expected}"),
        "a line may have been lost or repeated; paste the input again");
    NumberingBeginsLate => say(Code::BadNumbering,
        "found a line number, but the lines before it have none",
        "number every line from 1, or none");

    /// `may_be_typo`: the only digit on a board, which is then hardly written in digits.
    BadSquare { found: char, problem: Option<Problem>, may_be_typo: bool } =>
        bad_square(found, problem, may_be_typo);
    NotAMark(found: char) => say(Code::BadSquare,
        format!("expected one of the given signs, found {}", describe(found)),
        "correct the square, or the list of signs: that for X, that for O, and those for a blank");
    CrowdedCell => say(Code::BadSeparator,
        "expected one square in this cell, found several",
        "give each square a cell of its own");
    BadList(expected: &'static str) => say(Code::BadList,
        format!("expected {expected} in this list"),
        "write the list as JSON, Python or numpy prints it")
        .suggest("for a whole JSON file, use", Setting::Records);
    SpaceAsBlank => say(Code::BadSeparator,
        "expected a square, found a space that seems to stand for a blank",
        "write a blank as '.'")
        .if_spaces_are_blanks();
    ShortForSpaces { found: usize, size: Size } => say(Code::WrongLength,
        format!("expected {}, found {found} and spaces that seem to stand for blanks",
            squares(size.squares())),
        "write a blank as '.'")
        .if_spaces_are_blanks();
    OtherSize { columns: usize, size: Size } => say(Code::BadSeparator,
        format!("expected a row of {}, found {columns}", squares(size.columns())),
        "")
        .if_other_size();
    RowsSideBySide => say(Code::BadSeparator,
        "expected one board or one row, found grids side by side",
        "put one grid under another, with a blank line between; write one board as XOX/OXO/X..");
    HeaderRow => say(Code::HeaderRow,
        "expected a count or a board, found the header row of a table",
        "leave only the boards")
        .if_table();
    LabelColumn => say(Code::ExtraColumn,
        "expected a board alone on its line, found a label column before it",
        "leave only the boards")
        .if_table();
    TextAfterBoard => say(Code::ExtraColumn,
        "expected a board alone on its line, found text after it",
        "leave only the boards")
        .if_table();
    TextBesideGrid => say(Code::ExtraColumn,
        "expected a row alone on its line, found that text stands beside the grid",
        "delete that text, or move it above the grid");
    TwoBlanks => say(Code::MixedBlanks,
        "this board has both B and another sign for a blank, so B may be a player's mark",
        "write every blank in one way")
        .suggest("or say what the signs mean with", Setting::Marks(None));
    LabelsApart => say(Code::BadGrid,
        "these labels would change the order of the columns, but stand apart from their grid",
        "put the labels right above each grid and a blank line after it, or remove the labels");
    LettersOnRows => say(Code::BadGrid,
        "a letter names a column, but these letters label the rows, and do not fit the columns",
        "swap the rows and the columns, or to keep the board as drawn, remove the labels");
    LettersBesideZero => say(Code::BadGrid,
        "these labels name the squares from a0, where Oxo names them from a1",
        "number from 1, or to keep the board as drawn, remove the labels");
    CutCell => say(Code::AmbiguousLine,
        "the input ends in a row with an empty outer cell, which could be a blank or show that a square was cut off",
        "the file may be cut short; if it is whole, end the last line with a newline");
    SeveralBoards => say(Code::SeveralBoards,
        "expected one board on this line, found several boards",
        "put each on a line of its own")
        .if_table();
    BlankChanged { first: char, found: char } => say(Code::MixedBlanks,
        format!("expected '{first}' for a blank, as before, found '{found}'"),
        "use one sign for a blank throughout; if files were joined, read each on its own");
    WrongLength { found: usize, size: Size } => wrong_length(found, size);
    GridRow { size: Size } => say(Code::GridRow,
        format!("expected {}, found {}: one row of a grid",
            squares(size.squares()), size.columns()),
        "write the whole board on one line, or every board of the file as a whole grid");
    WrongGridRow { found: usize, size: Size } => wrong_grid_row(found, size);
    WrongRowCount { found: usize, size: Size } => say(Code::BadGrid,
        format!("expected a grid of {}, found {found}, with {} in all",
            plural(size.rows().into(), "row"), squares(found as u32 * size.columns())),
        "give the grid all its rows and no more, with no blank line inside it");
    RowDrawnOtherwise => say(Code::BadGrid,
        "expected a row drawn like the first of its grid, found other bars",
        "a cell or a row may be missing; give every row the same bars");
    UnevenRules => say(Code::BadGrid,
        "expected a ruled line between all the rows of a grid or none",
        "a row or a ruled line may be missing above this one");
    SpacingChanged => say(Code::BadGrid,
        "expected a blank line before this one, as inside the grids above",
        "a row may be missing above; delete the blank lines inside the grids");
    LayoutChanged => say(Code::MixedLayout,
        "expected boards laid out as before, but the file changes between grids and boards on a line",
        "write every board in one way; if files were joined, read each on its own");
    BoardOrRule => say(Code::AmbiguousLine,
        "this line is ambiguous: it could be blank squares or a ruled line",
        "if it is squares, write blanks as '.', or put a blank line after each grid; if it is a ruled line, delete it");
    HeadingOrRow => say(Code::AmbiguousLine,
        "this line is ambiguous: it could be a heading or the first row of a grid",
        "delete the heading")
        .suggest("or name the signs in the row with", Setting::Marks(None));
    HeadingOrCase => say(Code::BadSquare,
        "expected a board, found other signs than squares",
        "if this line is a heading, delete it; if it is a case, correct its squares");
    EmptyRow => say(Code::EmptyRow,
        "skipped a wholly empty row",
        "to mean blank squares, write '.' in them, and list that among the signs");
    EmptyBoardRow => say(Code::MissingBoard,
        "found only empty cells, which may be the empty board or missing data",
        "delete the row, or to mean an empty board write '.' in its squares, and list that among any given signs");
    OtherText => say(Code::BadSquare,
        "expected a board, found other text",
        "delete this line")
        .suggest("or to skip such lines, give", Setting::SkipText);
    BoardInText => say(Code::NotOneBoard,
        "expected a board alone, found one that stands in other text",
        "pick it out first: docs/analyze.md has a recipe with jq, under \"Other forms\"");
    RowOrSpacer => say(Code::AmbiguousLine,
        "this line is ambiguous: it could be a row of blanks or part of a tall cell",
        "write blanks as '.', or put a blank line after each board");
    FrameOrGrid => say(Code::AmbiguousLine,
        "these bars are ambiguous: they could be a frame, or stand between the columns",
        "write blanks as '.', or draw the borders or ruled lines too");
    UnevenFrame => say(Code::BadGrid,
        "expected squares evenly spaced in a frame of one width, found others",
        "write blanks as '.', or put a bar between each two squares");
    BadLabels => say(Code::BadGrid,
        "expected rows that are labelled in a run from 0, 1 or 'a', or not at all",
        "a row may be missing or out of order; if not, delete the labels");
    UnknownLayout { last_line: u64 } => say(Code::BadGrid,
        format!("found no whole boards in one style from here to line {last_line}"),
        "a row or a ruled line may be missing or extra; put a blank line after each board");
    OutOfStep { last_line: u64 } => say(Code::BadGrid,
        format!("after the fault above, it is unknown where a grid begins from here to line {last_line}"),
        "mend that fault, or put a blank line after each board");
    Commented(mark: char) => say(Code::BadSquare,
        format!("expected squares, found that the row has '{mark}' before it"),
        format!("delete the comment marks: sed 's/^{mark} *//'"));
    EscapedLineEnd => say(Code::BadSquare,
        "expected squares, found a backslash and an 'n' where a line end belongs",
        "make them slashes: sed 's| *\\\\n|/|g'");
    MisplacedNumber => say(Code::BadSquare,
        "expected each blank to have its own square's number, found numbers out of place",
        "number the squares row by row, or as on a keypad")
        .suggest("if these are moves, use", Setting::Games);
    Moves => say(Code::BadSquare,
        "expected a board, found what look like moves",
        "send the board that they lead to")
        .suggest("or to grade a game, use", Setting::Games);
    WrongRowLength { found: usize, size: Size } => say(Code::BadSeparator,
        format!("expected a row of {}, found {found}", squares(size.columns())),
        "put '/' only between whole rows, and write the blanks too");
    EmptyField => say(Code::BadSeparator,
        "expected a square, found an empty field",
        "write a blank as B or '.', with no separator at either end")
        .suggest("or read empty fields as blanks with", Setting::marks("X,O,"));
    MissingSeparator(separator: char) => say(Code::BadSeparator,
        format!("expected {} between all squares, found two squares together", describe(separator)),
        "separate every square or none; only '/' may group rows, and a blank is B or '.'");
    MixedSeparators { first: char, found: char } => say(Code::BadSeparator,
        format!("expected one kind of separator, found {} and {}",
            describe(first), describe(found)),
        "use the same separator throughout the board, or none");
    Separator(found: char) => say(Code::Separator,
        format!("expected a square, found {}", describe(found)),
        "write the squares with nothing between them");
    LowerCase(found: char) => say(Code::LetterCase,
        format!("expected '{}', found '{found}'", found.to_ascii_uppercase()),
        "write boards in capitals");
    WrongBlank { found: char, problem: Problem } => say(Code::WrongBlank,
        format!("expected '{}' for a blank, found '{found}'", blank_letter(problem)),
        format!("the {problem} problem writes a blank as '{}'", blank_letter(problem)));
    Unreachable { reason: Unreachable, is_legal_if_o_began: bool } =>
        unreachable_board(reason, is_legal_if_o_began);
    FinishedGame => say(Code::FinishedGame,
        "expected a game in progress, found one that is over",
        "take back the last move");
    NoBoardInString => say(Code::NotOneBoard,
        "expected a board, found nothing",
        "write its squares row by row");
    SeveralLinesInString => say(Code::NotOneBoard,
        "expected one board, found more lines after it",
        "give each board separately");
    LineEndInString => say(Code::NotOneBoard,
        "expected only squares, found a line end",
        "delete it");

    Heading => say(Code::Heading,
        "expected a count or a board, found a heading",
        "delete this line");
    CountIsZero => say(Code::BadCount,
        "expected a count of at least 1, found 0",
        "give at least one board");
    CountHasLeadingZero => say(Code::BadCount,
        "expected a count, found a leading zero",
        "delete the zero");
    CountHasTooManyDigits => say(Code::BadCount,
        "expected a count of at most 8 digits, found more",
        "split the file")
        .if_digits_are_squares();
    CountIsNotANumber(found: char) => say(Code::BadCount,
        format!("expected a count in digits alone, found {}", describe(found)),
        "put the number of boards on a line of its own")
        .if_digits_are_squares();
    CountTooLarge(count: u64) => say(Code::CountTooLarge,
        format!("expected a count from 1 to 100, found {count}"),
        "split the boards into files of at most 100");
    MissingCount => say(Code::MissingCount,
        "expected a count before the first board",
        "add a first line with the number of boards");
    CountInFinalState => say(Code::UnexpectedCount,
        "expected a board, found a count",
        "delete it: final-state input is closed by a line 'end'");
    CountAmongBoards => say(Code::UnexpectedCount,
        "expected a board, found a count",
        "a count belongs on the first line, so judge joined files each on its own")
        .if_digits_are_squares();
    UpperCaseEnd => say(Code::LetterCase,
        "expected 'end', found a capital letter in it",
        "write it in lower case");
    EndInWinner => say(Code::UnexpectedEnd,
        "expected no 'end' line, found one",
        "delete it: winner input is closed by its count");
    MissingEnd => say(Code::MissingEnd,
        "expected a line 'end', found the end of the input",
        "the file may be cut short; if it is whole, add a last line 'end'");
    NoBoards => say(Code::NoBoards,
        "expected at least 1 board, found 0",
        "check that this is the right file; each board goes on a line of its own");
    TooFewBoards { count: u64, found: u64 } => say(Code::TooFewBoards,
        format!("expected {}, as the count says, found {found}", plural(count, "board")),
        "the file may be cut short; add the missing boards or correct the count");
    AfterCount(count: u64) => say(Code::AfterClose,
        format!("expected nothing after the {} counted, found more input", plural(count, "board")),
        "correct the count, or delete this line if it is no case; if two files were joined, judge each on its own");
    AfterEnd => say(Code::AfterClose,
        "expected nothing after 'end', found more input",
        "move 'end' to the last line, or delete this one if it is no case; if two files were joined, judge each on its own");
    TrailingText => say(Code::TrailingText,
        "expected the end of the input, found other text",
        "delete it");
    BlankWithoutCount => say(Code::AmbiguousProblem,
        "no count line suggests final-state, but a B suggests winner",
        NAME_THE_PROBLEM);
    WinnerFileAsFinalState => say(Code::AmbiguousProblem,
        "the problem is final-state, but a count and then a B make this a file for winner",
        "if it is for final-state, write each blank as '.', or drop the count and add a last line 'end'");
    CountWithoutBlank => say(Code::AmbiguousProblem,
        "the count line suggests winner, but a board with a '.' or no B suggests final-state",
        NAME_THE_PROBLEM);
}

impl Fault {
    /// For a board that no game which X began reaches.
    pub fn unreachable(reason: Unreachable, board: Board) -> Fault {
        let is_legal_if_o_began = Position::with_first(board, Player::O).is_ok();
        Fault::Unreachable { reason, is_legal_if_o_began }
    }
}

/// Bytes that spell no character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Undecodable {
    Utf8 { first_byte: u8 },
    Utf16,
}

impl Undecodable {
    pub fn describe(self) -> Diagnostic {
        let message = match self {
            Undecodable::Utf8 { first_byte } => {
                &format!("expected UTF-8 text, found the byte 0x{first_byte:02X}")
            }
            Undecodable::Utf16 => {
                "expected UTF-16 text, found half a character, or U+FFFD in place of one"
            }
        };
        say(Code::BadEncoding, message, "save the file as UTF-8")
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
                say(Code::Undecided, undecided.to_string(), "allow more search time")
            }
        }
    }
}

fn squares(count: u32) -> String {
    plural(count.into(), "square")
}

fn say(code: Code, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::new(code, message, help)
}
