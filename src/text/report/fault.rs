//! Every way in which input can depart from a statement.

use crate::game::{Board, Player, Position, Size, Unreachable};
use crate::problem::Problem;

pub(crate) const MAX_LINE_LENGTH: usize = 4096;

/// Bytes that spell no character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Undecodable {
    Utf8 { first_byte: u8 },
    Utf16,
}

/// Cheap to make: most are tolerated, and never put into words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Undecodable(Undecodable),
    LineTooLong,
    ByteOrderMark,
    CarriageReturn,
    MissingNewline,
    ControlZ,
    BlankLine,
    ExtraSpace(char),

    NumberedLine,
    NumberingGap {
        expected: u64,
    },
    NumberingBeginsLate,

    /// `may_be_typo`: the only digit on a board, which is then hardly written in digits.
    BadSquare {
        found: char,
        problem: Option<Problem>,
        may_be_typo: bool,
    },
    NotAMark(char),
    CrowdedCell,
    BadList(&'static str),
    SpaceAsBlank,
    ShortForSpaces {
        found: usize,
        size: Size,
    },
    OtherSize {
        columns: usize,
        size: Size,
    },
    RowsSideBySide,
    HeaderRow,
    LabelColumn,
    TextAfterBoard,
    TextBesideGrid,
    SeveralBoards,
    TwoBlanks,
    BlankChanged {
        first: char,
        found: char,
    },
    WrongLength {
        found: usize,
        size: Size,
    },
    GridRow {
        size: Size,
    },
    WrongRowLength {
        found: usize,
        size: Size,
    },
    EmptyField,
    MissingSeparator(char),
    MixedSeparators {
        first: char,
        found: char,
    },
    Separator(char),
    LowerCase(char),
    WrongBlank {
        found: char,
        problem: Problem,
    },
    Unreachable {
        reason: Unreachable,
        is_legal_if_o_began: bool,
    },
    FinishedGame,
    NoBoardInString,
    SeveralLinesInString,
    LineEndInString,

    WrongGridRow {
        found: usize,
        size: Size,
    },
    WrongRowCount {
        found: usize,
        size: Size,
    },
    RowDrawnOtherwise,
    UnevenRules,
    SpacingChanged,
    LayoutChanged,
    BoardOrRule,
    HeadingOrRow,
    HeadingOrCase,
    EmptyRow,
    EmptyBoardRow,
    OtherText,
    BoardInText,
    RowOrSpacer,
    FrameOrGrid,
    UnevenFrame,
    BadLabels,
    LabelsApart,
    LettersOnRows,
    LettersBesideZero,
    CutCell,
    UnknownLayout {
        last_line: u64,
    },
    OutOfStep {
        last_line: u64,
    },
    Commented(char),
    EscapedLineEnd,
    MisplacedNumber,
    Moves,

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
    NoBoards,
    TooFewBoards {
        count: u64,
        found: u64,
    },
    AfterCount(u64),
    AfterEnd,
    TrailingText,
    BlankWithoutCount,
    CountWithoutBlank,
    WinnerFileAsFinalState,
}

impl Fault {
    /// For a board that no game which X began reaches.
    pub fn unreachable(reason: Unreachable, board: Board) -> Fault {
        Fault::Unreachable {
            reason,
            is_legal_if_o_began: Position::with_first(board, Player::O).is_ok(),
        }
    }
}
