//! Every documented form of `--marks`, with the ways in which its signs may be written.

use arbitrary::{Arbitrary, Result, Unstructured};
use oxo_judge::Marks;

#[derive(Clone, Copy, Debug)]
pub(super) struct Signs {
    /// The value of `--marks`, if it is given.
    flag: Option<&'static str>,
    x: &'static [&'static str],
    o: &'static [&'static str],
    blank: Blank,
}

#[derive(Clone, Copy, Debug)]
enum Blank {
    /// Any of these, even within one board.
    AnyOf(&'static [&'static str]),
    /// Each square's own number.
    Numbered(&'static str),
}

const LONGEST: &str = "a-sign-of-thirty-two-characters!";

const fn letters(flag: Option<&'static str>, blank: Blank) -> Signs {
    Signs { flag, x: &["X", "x"], o: &["O", "o"], blank }
}

const FORMS: [Signs; 12] = [
    letters(None, Blank::AnyOf(&["."])),
    letters(None, Blank::AnyOf(&["-"])),
    letters(None, Blank::AnyOf(&["b", "B"])),
    letters(Some("X,O,"), Blank::AnyOf(&[""])),
    letters(Some("X,O, "), Blank::AnyOf(&[" "])),
    letters(Some("X,O,E,?,empty"), Blank::AnyOf(&["E", "?", "empty"])),
    letters(Some("X,O,1..9"), Blank::Numbered("123456789")),
    letters(Some("X,O,1..9"), Blank::Numbered("789456123")),
    Signs { flag: Some("X,0,."), x: &["X", "x"], o: &["0"], blank: Blank::AnyOf(&["."]) },
    Signs {
        flag: Some("1,-1,0"),
        x: &["1", "+1", "1.", "1.0"],
        o: &["-1", "-1.0"],
        blank: Blank::AnyOf(&["0", "0.0"]),
    },
    Signs {
        flag: Some("❌,⭕\u{fe0f},⬜"),
        x: &["❌", "❌\u{fe0f}"],
        o: &["⭕", "⭕\u{fe0f}"],
        blank: Blank::AnyOf(&["⬜"]),
    },
    Signs {
        flag: Some("cross,nought,a-sign-of-thirty-two-characters!"),
        x: &["cross", "Cross"],
        o: &["nought"],
        blank: Blank::AnyOf(&[LONGEST]),
    },
];

impl Arbitrary<'_> for Signs {
    fn arbitrary(choices: &mut Unstructured<'_>) -> Result<Signs> {
        choices.choose(&FORMS).copied()
    }
}

impl Signs {
    pub fn marks(self) -> Marks {
        self.flag.map(|flag| flag.parse().expect("these marks are sound")).unwrap_or_default()
    }

    /// The sign for `square`, which is `X`, `O` or `.`, at `index`. `variant` picks the spelling.
    pub fn write(self, square: u8, index: usize, variant: usize) -> &'static str {
        let spellings = match (square, self.blank) {
            (b'X', _) => self.x,
            (b'O', _) => self.o,
            (_, Blank::AnyOf(spellings)) => spellings,
            (_, Blank::Numbered(numbers)) => return &numbers[index..=index],
        };
        spellings[variant % spellings.len()]
    }
}
