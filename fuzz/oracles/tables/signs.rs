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
    pub const USUAL: Signs = FORMS[0];

    pub fn marks(self) -> Marks {
        self.flag.map(|flag| flag.parse().expect("these marks are sound")).unwrap_or_default()
    }

    /// Whether a blank is empty or a space, which some kinds of table cannot hold.
    pub fn has_unseen_blank(self) -> bool {
        matches!(self.blank, Blank::AnyOf(["" | " "]))
    }

    pub fn are_numbered(self) -> bool {
        matches!(self.blank, Blank::Numbered(_))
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

    /// The square that `word` stands for, as the manual says and wherever it stands.
    pub fn read(self, word: &str) -> Option<u8> {
        let plain = |word: &str| word.replace('\u{fe0f}', "").to_ascii_lowercase();
        let number = |word: &str| {
            let digits = word.trim_start_matches(['+', '-']).as_bytes();
            let is_padded = matches!(digits, [b'0', b'0'..=b'9', ..]);
            word.parse::<f64>().ok().filter(|_| digits[0].is_ascii_digit() && !is_padded)
        };
        let (word, value) = (plain(word), number(word));
        let is_word = |sign: &str| match sign {
            "1..9" => (1..=9).any(|digit| value == Some(digit.into())),
            _ => plain(sign) == word || value.is_some() && number(sign) == value,
        };
        let nth = self.flag.unwrap_or("X,O,B,.,_,-").split(',').position(is_word)?;
        Some(b"XO."[nth.min(2)])
    }
}
