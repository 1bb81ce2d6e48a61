//! One fault put into a valid document, and the rejection that it must earn.

use arbitrary::Arbitrary;
use oxo_judge::{Problem, Size};

use crate::text::document::{Document, Role, Row};

/// Wrong squares, each with words that its diagnostic must hold.
const WRONG_SQUARES: [(char, &str); 27] = [
    ('0', "digit 0"),
    ('\u{425}', "Cyrillic letter; type the Latin letter X"),
    ('\u{43e}', "Cyrillic letter; type the Latin letter O"),
    ('\u{412}', "Cyrillic letter; type the Latin letter B"),
    ('\u{3a7}', "Greek letter; type the Latin letter X"),
    ('\u{39f}', "Greek letter; type the Latin letter O"),
    ('\u{392}', "Greek letter; type the Latin letter B"),
    ('\u{ff38}', "full-width letter; type the Latin letter X"),
    ('\u{ff2f}', "full-width letter; type the Latin letter O"),
    ('\u{ff22}', "full-width letter; type the Latin letter B"),
    ('×', "'×' (U+00D7) that is the multiplication sign"),
    ('✗', "cross"),
    ('○', "circle"),
    ('–', "write a blank"),
    ('7', "--marks"),
    ('…', "three dots"),
    ('"', "quotes"),
    ('\0', "a NUL byte this may be UTF-16"),
    ('\x1b', "control character U+001B delete it"),
    ('\u{200b}', "invisible character U+200B delete it"),
    ('\u{2003}', "invisible character U+2003 delete it"),
    ('\u{202e}', "invisible character U+202E"),
    ('\u{feff}', "byte-order mark"),
    ('\u{a0}', "no-break space"),
    ('🙂', "U+1F642"),
    ('Z', "alone on its line"),
    ('\u{e000}', "save the file as UTF-8"),
];

/// Lines after the close that could be, or could announce, a 3×3 case.
const NEAR_BOARDS: [&str; 17] = [
    "XZOZXZOZX",
    "XO.OX...X",
    "xobbbbbbb",
    "X0",
    "XO.",
    "X,O,.",
    "\"X\",\"O\"",
    "\u{feff}3",
    "12",
    "-1",
    "+2",
    "---------",
    "--------",
    "XOXZOXZOZ",
    "the last case was meant to be XOXOXO",
    "a\x01",
    "\u{425}\u{41e}",
];

const BAD_COUNTS: [(&str, u64, &str); 8] = [
    ("0", 0, "at least 1"),
    ("00000000", 0, "at least 1"),
    ("01", 0, "leading zero"),
    ("-1", 0, "'-'"),
    ("+1", 0, "'+'"),
    ("1 case", 1, "a space"),
    ("1\tcase", 1, "a tab"),
    ("1234567890", 0, "8 digits"),
];

/// Faulty 3×3 boards: the text, the code, the offset, and words of the diagnostic.
const BAD_LAYOUTS: [(&str, &str, u64, &str); 26] = [
    ("XOXOXOXO", "wrong-length", 8, "9 squares, found 8"),
    ("XOXOXOXOXO", "wrong-length", 9, "found 10"),
    ("X,O,X,O", "wrong-length", 7, "found 4"),
    ("XOX/O O/XOX", "bad-separator", 5, "stand for a blank"),
    ("X O X O X", "wrong-length", 9, "stand for blanks"),
    ("XOXOXOXOXOXOXOXO", "wrong-length", 9, "their --size"),
    ("XOXOXOXOXXOXOXOXOX", "wrong-length", 9, "2 boards have run together"),
    ("XOXO/XOXO/XOXO", "bad-separator", 0, "their --size"),
    ("XOXOXOXOX -> valid", "extra-column", 10, "text after"),
    ("first,XOXOXOXOX", "extra-column", 0, "label"),
    ("X,O,X,O,X,O,X,O,X,true", "extra-column", 18, "text after"),
    ("XOXOXOXOX XOXOXOXOX", "several-boards", 10, "several"),
    ("[X,O,X,O,X,O,X,O,X", "bad-list", 18, "',' or a closing"),
    ("[[X,O,X],[X,O]]", "bad-grid", 9, "row of 3 squares, found 2"),
    ("\"XOXOZOXOX\"", "bad-square", 5, "'Z'"),
    ("XOXO", "wrong-length", 4, "3x3 board"),
    ("XOXO XOXOXOXO", "bad-separator", 1, "two squares together"),
    ("XOX/OX/OXOX", "bad-separator", 4, "row of 3 squares, found 2"),
    ("XOX/OXO/XOX/", "bad-separator", 12, "found 0"),
    ("XOX OXO XOX", "bad-separator", 1, "side by side"),
    ("X,O,XO,X,O,X,O,X", "bad-separator", 5, "two squares together"),
    ("X,O,,X,O,X,O,X,O,X", "bad-separator", 4, "empty field"),
    ("X,O;X,O,X,O,X,O,X", "bad-separator", 3, "',' and ';'"),
    ("Xoxo", "wrong-length", 4, "found 4"),
    ("121212121", "bad-square", 0, "--marks"),
    ("1OXOXOXOX", "bad-square", 0, "'1'"),
];

#[derive(Arbitrary, Debug)]
pub(super) struct Damage {
    kind: Kind,
    row: u8,
    variant: u8,
    place: u8,
}

#[derive(Arbitrary, Debug)]
enum Kind {
    WrongSquare,
    BadLayout,
    Unreachable,
    OtherBlank,
    StrayCount,
    BadCount,
    CountTooHigh,
    NumberingGap,
    AfterClose,
    EndlessLine,
}

pub(super) struct Rejection {
    pub code: &'static str,
    pub line: u64,
    pub column: u64,
    pub mentions: String,
}

impl Damage {
    /// Returns `None` if this damage does not apply to the document.
    pub fn apply(&self, document: &mut Document) -> Option<Rejection> {
        let find = |test: fn(&Role) -> bool| -> Vec<usize> {
            (0..document.rows.len()).filter(|&index| test(&document.rows[index].role)).collect()
        };
        let boards = find(|role| matches!(role, Role::Board(_)));
        let count = find(|role| matches!(role, Role::Count)).pop();
        let end = find(|role| matches!(role, Role::End)).pop();
        let (is_winner, is_named) =
            (document.problem == Problem::Winner, document.options.problem.is_some());
        let mut index = boards[usize::from(self.row) % boards.len()];
        let is_first = count.is_none() && index == boards[0];
        // The tables above are written for 3×3.
        if document.options.size != Size::CLASSIC {
            return None;
        }

        let (text, code, offset, mentions): (String, _, u64, String) = match self.kind {
            Kind::WrongSquare => {
                let (wrong, mentions) = self.pick(&WRONG_SQUARES);
                let offset = 1 + usize::from(self.place) % 7;
                let code = if wrong == '\u{e000}' { "bad-encoding" } else { "bad-square" };
                (
                    format!("{}{wrong}{}", "X".repeat(offset), "O".repeat(8 - offset)),
                    code,
                    offset as u64,
                    mentions.into(),
                )
            }
            Kind::BadLayout => {
                let (text, code, offset, mentions) = self.pick(&BAD_LAYOUTS);
                (text.into(), code, offset, mentions.into())
            }
            Kind::Unreachable if is_winner => {
                let reasons = [
                    ("XXBBBBBBB", "X has 2 and O has 0"),
                    ("OBBBBBBBB", "--first o"),
                    ("XXXOOOBBB", "both"),
                    ("XXXOOBOBB", "O moved last"),
                ];
                let (text, mentions) = self.pick(&reasons);
                (text.into(), "unreachable-position", 0, mentions.into())
            }
            Kind::OtherBlank if !is_named => {
                let texts: &[_] = if is_winner {
                    &[("XOX.O....", 3), ("XXOOOXXOX", 0)]
                } else {
                    &[("XOXbbbbbb", 3)]
                };
                let (text, offset) = self.pick(texts);
                (text.into(), "ambiguous-problem", offset, "name the problem".into())
            }
            Kind::StrayCount if !is_first => {
                (self.pick(&["7", "12345678"]).into(), "unexpected-count", 0, "first line".into())
            }
            Kind::BadCount => {
                index = count?;
                let (text, offset, mentions) = self.pick(&BAD_COUNTS);
                (text.into(), "bad-count", offset, mentions.into())
            }
            Kind::CountTooHigh => {
                let too_high = self.pick(&[boards.len() + 1, 99_999_999]);
                (index, document.rows[count?].text) = (end?, too_high.to_string());
                let mentions = format!(
                    "expected {too_high} boards, as the count says, found {}",
                    boards.len()
                );
                ("end".into(), "too-few-boards", 0, mentions)
            }
            Kind::NumberingGap if !is_first => {
                let row = &mut document.rows[index];
                let mentions = row
                    .label
                    .split_once('.')
                    .map_or("have none".into(), |(number, _)| format!("numbered {number}"));
                let unnumbered = !row.label.is_empty() && self.variant.is_multiple_of(2);
                row.label = String::new();
                (
                    if unnumbered { row.text.clone() } else { format!("999. {}", row.text) },
                    "bad-numbering",
                    0,
                    mentions,
                )
            }
            Kind::AfterClose => {
                count.or(end)?;
                index = document.rows.len();
                document.rows.push(Row::plain(Role::Footer, ""));
                let mentions = if end.is_some() {
                    "after 'end'".into()
                } else {
                    format!("after the {} board", boards.len())
                };
                (self.pick(&NEAR_BOARDS).into(), "after-close", 0, mentions)
            }
            Kind::EndlessLine => (
                "X".repeat(4097),
                "line-too-long",
                4097 - document.rows[index].column(),
                "4096".into(),
            ),
            _ => return None,
        };
        let row = &mut document.rows[index];
        row.text = text;
        Some(Rejection { code, line: index as u64 + 1, column: row.column() + offset, mentions })
    }

    pub fn changes_count(&self) -> bool {
        matches!(self.kind, Kind::BadCount | Kind::CountTooHigh)
    }

    /// Puts a wrong sign in place of one mark, in a board of any form. Returns its line.
    pub fn spoil_square(&self, document: &mut Document) -> Option<u64> {
        let mut marks = Vec::new();
        for (index, row) in document.rows.iter().enumerate() {
            if matches!(row.role, Role::Board(_) | Role::Continued) {
                marks.extend(row.text.match_indices(['X', 'O']).map(|(at, _)| (index, at)));
            }
        }
        // A board of a few squares with one of them wrong is as much like a heading.
        let (index, at) = *marks
            .get(usize::from(self.row) % marks.len().max(1))
            .filter(|_| document.options.size == Size::CLASSIC)?;
        document.rows[index]
            .text
            .replace_range(at..=at, self.pick(&["0", "×", "\u{425}", "#", "…"]));
        Some(index as u64 + 1)
    }

    fn pick<T: Copy>(&self, options: &[T]) -> T {
        options[usize::from(self.variant) % options.len()]
    }
}
