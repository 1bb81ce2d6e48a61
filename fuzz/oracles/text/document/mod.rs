//! A valid input, written as people save and type one.

mod wider;

use std::collections::BTreeSet;

use arbitrary::{Arbitrary, Result, Unstructured};
use oxo_judge::fuzzing::case;
use oxo_judge::{Case, Problem, ReadOptions, Size};

use crate::common::games::any_size;
use crate::common::inputs::read_options;
use crate::common::plain::Grid;
use wider::Wider;

const PADDING: [&str; 5] = ["", "", " ", "\t ", "\u{a0}"];
const HEADINGS: [&str; 3] = ["Sample Input", "Input:", "Input"];
/// Headings that could be a row or a board of some other size than 3×3.
const CLASSIC_HEADINGS: [&str; 4] =
    ["Sample Input 1", "Входные данные", "入力例 2", "Test #12 (easy)"];
/// Each would be a case if no count followed it.
const WORDS_ABOVE_A_COUNT: [&str; 3] = ["Boards", "T", "Instances"];
const FOOTERS: [&str; 15] = [
    "XZOZXZOZXZ",
    "Sample Output",
    "it was XOXOX in that case",
    "download as text file",
    "Page 2 of 3",
    "© 2000 Северный, 🙂",
    "Back to top.",
    "ok",
    "X wins the game.",
    "Go on to a book of old notes",
    "see\tbelow",
    "; ; a",
    "Oxford Box Company",
    "+",
    "--------------------------------------------------------------------------------",
];

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Plain,
    MarkedUtf8,
    Utf16Little,
    Utf16Big,
}

#[derive(Arbitrary, Debug)]
struct Layout {
    is_final_state: bool,
    is_named: bool,
    has_other_close: bool,
    lacks_own_close: bool,
    is_numbered: bool,
    has_heading: bool,
    capital_end: bool,
    wider: Option<Wider>,
}

#[derive(Debug)]
pub(crate) enum Role {
    /// A later line of a grid.
    Continued,
    Blank,
    Heading,
    Count,
    Board(Grid),
    End,
    Footer,
}

#[derive(Debug)]
pub(crate) struct Row {
    pub role: Role,
    pub indent: &'static str,
    pub label: String,
    pub text: String,
    trailing: &'static str,
    end: &'static str,
}

#[derive(Debug)]
pub(crate) struct Document {
    pub options: ReadOptions,
    pub problem: Problem,
    pub rows: Vec<Row>,
    pub warnings: Vec<&'static str>,
    pub encoding: Encoding,
    wider: Option<Wider>,
    ends_with_control_z: bool,
    lacks_last_line_end: bool,
    /// The codes that strict reading gives for the content, apart from white space and encoding.
    noted: BTreeSet<&'static str>,
}

impl Row {
    pub fn plain(role: Role, text: &str) -> Row {
        Row { role, indent: "", label: String::new(), text: text.into(), trailing: "", end: "\n" }
    }

    /// The column at which the text begins.
    pub fn column(&self) -> u64 {
        (self.indent.chars().count() + self.label.chars().count() + 1) as u64
    }
}

impl Arbitrary<'_> for Document {
    fn arbitrary(choices: &mut Unstructured<'_>) -> Result<Document> {
        let layout: Layout = choices.arbitrary()?;
        let problem = if layout.is_final_state { Problem::FinalState } else { Problem::Winner };
        let size = if choices.ratio(3, 4)? { Size::CLASSIC } else { any_size(choices)? };
        let mut document = Document {
            options: read_options(layout.is_named.then_some(problem), false, size),
            problem,
            rows: Vec::new(),
            warnings: Vec::new(),
            encoding: choices.arbitrary()?,
            wider: layout.wider,
            ends_with_control_z: choices.arbitrary()?,
            lacks_last_line_end: choices.arbitrary()?,
            noted: BTreeSet::new(),
        };
        document.write_rows(&layout, choices)?;
        document.decorate(&layout, choices)?;
        // An empty outer cell could show that a square was cut off.
        let may_be_cut =
            |row: &Row| row.text.ends_with('|') || size.rows() == 1 && row.text.starts_with('|');
        document.lacks_last_line_end &= !document.rows.last().is_some_and(may_be_cut);
        Ok(document)
    }
}

impl Document {
    /// Whether every board is on a line of its own, in a form that strict reading can name.
    pub fn is_narrow(&self) -> bool {
        self.wider.is_none()
    }

    /// Whether a board may have the other problem's blank. A count and a B would make it that problem's file.
    fn may_swap_blank(&self) -> bool {
        let has_count = self.rows.iter().any(|row| matches!(row.role, Role::Count));
        self.options.problem.is_some() && !(has_count && self.problem == Problem::FinalState)
    }

    /// The file up to the last sign of its close, or `None` if it is a bare list, which has none.
    pub fn up_to_close(&self) -> Option<String> {
        let has_count = self.rows.iter().any(|row| matches!(row.role, Role::Count));
        let closes = |row: &Row| match row.role {
            Role::Board(_) | Role::Continued => has_count,
            Role::End => !has_count && self.problem == Problem::FinalState,
            _ => false,
        };
        let has_squares =
            |row: &Row| !has_count || !row.text.chars().all(|sign| "-+=".contains(sign));
        let last = self.rows.iter().rposition(|row| closes(row) && has_squares(row))?;
        let text = self.lines()[..=last].concat();
        Some(text.trim_end_matches(|sign: char| sign.is_whitespace() || sign == ';').into())
    }

    fn write_rows(&mut self, layout: &Layout, choices: &mut Unstructured<'_>) -> Result<()> {
        let other_close = layout.is_named && layout.has_other_close;
        let (has_count, has_end) = match self.problem {
            Problem::Winner => (!(layout.is_named && layout.lacks_own_close), other_close),
            _ => (other_close, !(other_close && layout.lacks_own_close)),
        };
        let boards = *choices.choose(&[1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 4, 10, 100, 101])?;
        // Only strict reading minds 100, and so many grids are slow to read.
        let boards = if self.is_narrow() { boards } else { boards.min(10) };
        let filler =
            if self.wider.is_some_and(|wider| wider.from_spreadsheet) { ";;;" } else { "" };
        let is_winner = self.problem == Problem::Winner;
        if layout.has_heading {
            let mut headings = HEADINGS[..1].to_vec();
            if self.options.size == Size::CLASSIC {
                headings.extend(HEADINGS.iter().chain(&CLASSIC_HEADINGS));
                headings.extend(WORDS_ABOVE_A_COUNT.iter().filter(|_| has_count));
            }
            self.rows.push(Row::plain(Role::Heading, choices.choose(&headings)?));
            self.warnings.push("heading");
        }
        if has_count {
            self.rows.push(Row::plain(Role::Count, &format!("{boards}{filler}")));
        }
        for _ in 0..boards {
            self.write_board(choices)?;
        }
        if has_end {
            self.rows.push(Row::plain(
                Role::End,
                &format!("{}{filler}", if layout.capital_end { "eNd" } else { "end" }),
            ));
        }
        // Strict reading ignores a count in final-state, so only `end` closes the input for it.
        if has_end || has_count && is_winner {
            let footers =
                choices.int_in_range(0..=2)? * usize::from(self.options.size == Size::CLASSIC);
            for _ in 0..footers {
                // Under a drawing, a ruled line is its border.
                let rules = if self.is_narrow() { 0 } else { 2 };
                let footer = *choices.choose(&FOOTERS[..FOOTERS.len() - rules])?;
                // Where it closes nothing, `end` is a word like any other.
                let is_stray_end = footer == "ok" && (has_end || !layout.is_named);
                self.rows.push(Row::plain(Role::Footer, if is_stray_end { "end" } else { footer }));
            }
            self.warnings.extend((footers > 0).then_some("trailing-text"));
        }
        self.noted.extend(&self.warnings);
        for (applies, code) in [
            (is_winner && !has_count, "missing-count"),
            (is_winner && has_count && boards > 100, "count-too-large"),
            (is_winner && has_end, "unexpected-end"),
            (!is_winner && has_count, "unexpected-count"),
            (!is_winner && !has_end, "missing-end"),
            (!is_winner && has_end && layout.capital_end, "letter-case"),
            (layout.is_numbered, "numbered-line"),
        ] {
            self.noted.extend(applies.then_some(code));
        }
        Ok(())
    }

    fn write_board(&mut self, choices: &mut Unstructured<'_>) -> Result<()> {
        let (size, is_named) = (self.options.size, self.options.problem.is_some());
        let mut grid = Grid::empty(size);
        for _ in 0..choices.int_in_range(0..=size.squares())? {
            if self.problem == Problem::FinalState {
                grid =
                    grid.with(choices.choose_index(grid.squares.len())?, *choices.choose(b"XO")?);
            } else if grid.outcome().is_none() && (is_named || grid.count(b'.') > 1) {
                grid = grid.with(*choices.choose(&grid.holding(b'.'))?, grid.mover());
            }
        }
        if let Some(wider) = self.wider {
            return self.write_wider(grid, wider, choices);
        }
        let swaps_blank = self.may_swap_blank() && choices.arbitrary()?;
        let blank = if swaps_blank == (self.problem == Problem::Winner) { "." } else { "B" };
        let letters = String::from_utf8_lossy(&grid.squares).replace('.', blank);
        let separator = *choices.choose(&["", "", "/", " ", "  ", "\t", ",", ";"])?;
        let group = if separator == "/" { size.columns() as usize } else { 1 };
        let fields: Vec<_> =
            letters.as_bytes().chunks(group).map(String::from_utf8_lossy).collect();
        let text = if choices.arbitrary()? {
            fields.join(separator).to_lowercase()
        } else {
            fields.join(separator)
        };
        for (applies, code) in [
            (swaps_blank && grid.count(b'.') > 0, "wrong-blank"),
            (text.len() > letters.len(), "separator"),
            (text.contains(char::is_lowercase), "letter-case"),
            (self.problem == Problem::Winner && grid.outcome().is_some(), "finished-game"),
        ] {
            self.noted.extend(applies.then_some(code));
        }
        self.rows.push(Row::plain(Role::Board(grid), &text));
        Ok(())
    }

    fn decorate(&mut self, layout: &Layout, choices: &mut Unstructured<'_>) -> Result<()> {
        let mut number = 0;
        for mut row in std::mem::take(&mut self.rows) {
            let is_numbered = layout.is_numbered
                && !matches!(row.role, Role::Heading | Role::Footer | Role::Blank);
            if choices.arbitrary::<u8>()? % 8 == 7 && !matches!(row.role, Role::Continued) {
                // Not empty, so that its line feed cannot join the carriage return before it.
                let mut blank = Row::plain(Role::Blank, " ");
                if is_numbered && number > 0 && choices.arbitrary()? {
                    number += 1;
                    (blank.label, blank.text) = (format!("{number}."), String::new());
                } else {
                    self.noted.insert("blank-line");
                }
                self.rows.push(blank);
            }
            if is_numbered {
                number += 1;
                row.label = format!("{number}.{}", choices.choose(&PADDING[2..])?);
            }
            (row.indent, row.trailing) = (choices.choose(&PADDING)?, choices.choose(&PADDING)?);
            row.end = choices.choose(&["\n", "\n", "\r\n", "\r"])?;
            self.rows.push(row);
        }
        Ok(())
    }

    fn line_end(&self, index: usize) -> &'static str {
        if self.lacks_last_line_end && index + 1 == self.rows.len() {
            ""
        } else {
            self.rows[index].end
        }
    }

    /// The codes of the faults that strict reading must find.
    pub fn liberties(&self) -> BTreeSet<&'static str> {
        let layout = [
            (self.encoding != Encoding::Plain, "byte-order-mark"),
            (self.ends_with_control_z, "control-z"),
            (self.lacks_last_line_end, "missing-newline"),
            (
                (0..self.rows.len()).any(|index| self.line_end(index).starts_with('\r')),
                "carriage-return",
            ),
            (
                self.rows.iter().any(|row| !row.indent.is_empty() || !row.trailing.is_empty()),
                "extra-space",
            ),
        ];
        let layout = layout.into_iter().filter_map(|(applies, code)| applies.then_some(code));
        layout.chain(self.noted.iter().copied()).collect()
    }

    pub fn cases(&self) -> Vec<Case> {
        let case = |(row, line): (&Row, u64)| match &row.role {
            Role::Board(grid) => Some(case(self.problem, grid.board(), line)),
            _ => None,
        };
        self.rows.iter().zip(1..).filter_map(case).collect()
    }

    /// Each line with its end.
    pub fn lines(&self) -> Vec<String> {
        let line = |(index, row): (usize, &Row)| {
            [row.indent, &row.label, &row.text, row.trailing, self.line_end(index)].concat()
        };
        self.rows.iter().enumerate().map(line).collect()
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.encode(self.lines().concat())
    }

    pub fn encode(&self, mut text: String) -> Vec<u8> {
        text.extend(self.ends_with_control_z.then_some('\x1a'));
        self.encoding.encode(text)
    }
}

impl Encoding {
    /// In `text`, U+E000 stands for something that the encoding cannot spell.
    pub fn encode(self, mut text: String) -> Vec<u8> {
        if self != Encoding::Plain {
            text.insert(0, '\u{feff}');
        }
        let words = text.encode_utf16().map(|word| if word == 0xe000 { 0xd800 } else { word });
        match self {
            Encoding::Utf16Little => words.flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Big => words.flat_map(u16::to_be_bytes).collect(),
            _ => text.split('\u{e000}').map(str::as_bytes).collect::<Vec<_>>().join(&0xe2),
        }
    }
}
