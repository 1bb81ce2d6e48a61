//! The stable names of diagnostics. `docs/formats.md` lists them, and a test keeps it complete.

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code {
            $($variant,)*
        }

        impl Code {
            #[cfg(test)]
            const ALL: &[Code] = &[$(Code::$variant,)*];

            pub const fn name(self) -> &'static str {
                match self {
                    $(Code::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    BadEncoding = "bad-encoding",
    LineTooLong = "line-too-long",
    BadSquare = "bad-square",
    WrongLength = "wrong-length",
    GridRow = "grid-row",
    BadSeparator = "bad-separator",
    BadGrid = "bad-grid",
    BadList = "bad-list",
    MixedLayout = "mixed-layout",
    MixedBlanks = "mixed-blanks",
    AmbiguousLine = "ambiguous-line",
    HeaderRow = "header-row",
    ExtraColumn = "extra-column",
    SeveralBoards = "several-boards",
    EmptyRow = "empty-row",
    BadRecord = "bad-record",
    RecordTooLarge = "record-too-large",
    MissingBoard = "missing-board",
    BadMove = "bad-move",
    BadTurn = "bad-turn",
    UnknownTurn = "unknown-turn",
    NewField = "new-field",
    PlaceChosen = "place-chosen",
    DoubtfulInput = "doubtful-input",
    UnreadableFile = "unreadable-file",
    SkippedFile = "skipped-file",
    ServerBusy = "server-busy",
    BadNumbering = "bad-numbering",
    BadCount = "bad-count",
    UnexpectedCount = "unexpected-count",
    TooFewBoards = "too-few-boards",
    NoBoards = "no-boards",
    AfterClose = "after-close",
    AmbiguousProblem = "ambiguous-problem",
    UnreachablePosition = "unreachable-position",
    NotOneBoard = "not-one-board",
    Undecided = "undecided",
    Heading = "heading",
    TrailingText = "trailing-text",
    MissingEnd = "missing-end",
    ByteOrderMark = "byte-order-mark",
    CarriageReturn = "carriage-return",
    MissingNewline = "missing-newline",
    ControlZ = "control-z",
    BlankLine = "blank-line",
    ExtraSpace = "extra-space",
    LetterCase = "letter-case",
    Separator = "separator",
    NumberedLine = "numbered-line",
    WrongBlank = "wrong-blank",
    MissingCount = "missing-count",
    CountTooLarge = "count-too-large",
    UnexpectedEnd = "unexpected-end",
    FinishedGame = "finished-game",
    WrongAnswer = "wrong-answer",
    MissingLine = "missing-line",
    ExtraLine = "extra-line",
    Misspelled = "misspelled",
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::Code;

    #[test]
    fn the_reference_page_lists_every_code_and_no_other() {
        let page = include_str!("../../../docs/formats.md");
        let (_, reference) = page.split_once("\n## Diagnostic codes").unwrap();
        let is_code = |word: &&str| word.contains('-') && word.starts_with(char::is_lowercase);
        let mut listed: BTreeSet<_> = reference.split('`').skip(1).step_by(2).collect();
        listed.retain(|word| is_code(word) || Code::ALL.iter().any(|code| code.name() == *word));
        listed.remove("final-state");
        assert_eq!(listed, Code::ALL.iter().map(|code| code.name()).collect());
    }
}
