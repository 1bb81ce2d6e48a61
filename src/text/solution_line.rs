//! Reads a line of a solution's output: which answer it gives, and how well it spells it.

use super::characters::{Mistake, NO_BREAK_SPACE, describe};
use super::escape::excerpt;
use super::input::{Line, LineEnd};
use super::report::{Code, Diagnostic, Fault};
use crate::problem::Answer;

/// What a solution's output may get away with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tolerance {
    pub spacing: Spacing,
    pub ignores_case: bool,
}

/// From the strictest to the loosest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spacing {
    /// Byte for byte.
    Exact,
    /// Trailing spaces, CRLF, a byte-order mark, no final newline, and trailing blank lines.
    #[default]
    Usual,
    /// Also blank lines anywhere, and any run of white space for a space or for nothing
    /// around a line.
    Any,
}

impl Tolerance {
    /// For a jury's answers, of which only the substance matters.
    pub const LOOSEST: Tolerance = Tolerance { spacing: Spacing::Any, ignores_case: true };

    /// The usual tolerance, or none.
    pub fn of(strict: bool) -> Tolerance {
        let spacing = if strict { Spacing::Exact } else { Spacing::Usual };
        Tolerance { spacing, ignores_case: false }
    }
}

impl Spacing {
    /// The loosest has C's idea of white space, as the default validator of ICPC does.
    fn is_space(self, character: char) -> bool {
        matches!(character, ' ' | '\t')
            || self == Spacing::Any && matches!(character, '\x0b' | '\x0c')
    }
}

const IF_NUL: &str =
    "NUL bytes suggest UTF-16 without a byte-order mark; save or print the text as UTF-8";

/// One line of a solution's output.
pub(crate) struct SolutionLine<'a> {
    line: Line<'a>,
    /// The line without its trailing spaces.
    text: &'a [char],
}

impl<'a> SolutionLine<'a> {
    pub fn new(line: Line<'a>, spacing: Spacing) -> SolutionLine<'a> {
        let length =
            line.text.iter().rposition(|&last| !spacing.is_space(last)).map_or(0, |last| last + 1);
        SolutionLine { line, text: &line.text[..length] }
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty() && !self.is_too_long()
    }

    /// Nothing after such a line can be read.
    pub fn is_too_long(&self) -> bool {
        self.line.end == LineEnd::TooLong
    }

    /// The line, escaped and cut short.
    pub fn quoted(&self) -> String {
        excerpt(self.line.text, 0).text
    }

    /// The answer whose letters this line has, whatever their case and whatever is between them.
    pub fn answer(&self) -> Option<Answer> {
        let letter = |character: char| match Mistake::of(character) {
            Some(Mistake::DigitZero) => Some('o'),
            Some(Mistake::LookAlike { letter, .. }) => Some(letter.to_ascii_lowercase()),
            _ => character.is_alphanumeric().then(|| character.to_ascii_lowercase()),
        };
        let letters = || self.text.iter().copied().filter_map(letter);
        let spells = |answer: &Answer| answer.as_str().chars().filter_map(letter).eq(letters());
        Answer::ALL.into_iter().find(spells).filter(|_| !self.is_too_long())
    }

    /// The first way in which this line, which gives `answer`, spells it wrongly.
    pub fn misspelling(&self, answer: Answer, tolerance: Tolerance) -> Option<Diagnostic> {
        let is_loose = tolerance.spacing == Spacing::Any;
        let is_space = |character: &char| tolerance.spacing.is_space(*character);
        let follows_space = |offset: usize| offset == 0 || is_space(&self.text[offset - 1]);
        let mut found = (self.text.iter().enumerate())
            .filter(|&(offset, character)| {
                !(is_loose && is_space(character) && follows_space(offset))
            })
            .map(|(offset, &character)| {
                (offset, if is_loose && is_space(&character) { ' ' } else { character })
            });
        let mut expected = answer.as_str().chars();
        loop {
            match (expected.next(), found.next()) {
                (None, None) => return None,
                (Some(wanted), Some((_, got))) if wanted == got => {}
                (Some(wanted), Some((_, got)))
                    if tolerance.ignores_case && wanted.eq_ignore_ascii_case(&got) => {}
                (wanted, got) => {
                    let offset = got.map_or(self.text.len(), |(offset, _)| offset);
                    let fault = misspelled(answer, wanted, got.map(|(_, got)| got));
                    return Some(self.place(fault, offset));
                }
            }
        }
    }

    /// What surrounds the text that exact output would not have.
    pub fn untidiness(&self) -> impl Iterator<Item = Diagnostic> {
        let (line, end) = (&self.line, self.line.text.len());
        let trailing = line.text.get(self.text.len()).filter(|_| !self.is_blank());
        [
            line.follows_byte_order_mark.then_some((0, Fault::ByteOrderMark)),
            trailing.map(|&space| (self.text.len(), Fault::ExtraSpace(space))),
            match line.end {
                LineEnd::CarriageReturn => Some((end, Fault::CarriageReturn)),
                LineEnd::EndOfInput if end > 0 => Some((end, Fault::MissingNewline)),
                LineEnd::ControlZ => Some((end, Fault::ControlZ)),
                _ => None,
            },
        ]
        .into_iter()
        .flatten()
        .map(|(offset, fault)| self.place(fault.describe(), offset))
    }

    /// `None` for a lone byte-order mark or Ctrl-Z, which is no line at all.
    pub fn as_blank_line(&self) -> Option<Diagnostic> {
        self.line.exists().then(|| self.place(Fault::BlankLine.describe(), 0))
    }

    pub fn as_wrong_answer(&self, expected: Answer) -> Diagnostic {
        let help = match self.answer() {
            Some(_) => "",
            None => "print nothing but the answers, one on each line",
        };
        let message = format!("expected \"{expected}\", found \"{}\"", self.quoted());
        self.place(Diagnostic::new(Code::WrongAnswer, message, help), 0)
    }

    pub fn as_extra_line(&self) -> Diagnostic {
        let message =
            format!("expected the end of the output, found an extra line \"{}\"", self.quoted());
        let help = "print one line for each board, and none for the count or 'end'";
        self.place(Diagnostic::new(Code::ExtraLine, message, help), 0)
    }

    fn place(&self, mut diagnostic: Diagnostic, offset: usize) -> Diagnostic {
        if self.line.text.contains(&'\0') {
            diagnostic = diagnostic.with_help(IF_NUL);
            diagnostic.0.suggests_utf16 = true;
        }
        diagnostic.at(self.line.number, offset).quoting(self.line.text)
    }
}

impl Diagnostic {
    pub(crate) fn missing_line(expected: Answer, line: u64) -> Diagnostic {
        let message =
            format!("expected \"{expected}\", but that line is missing: the output has ended");
        Diagnostic::new(Code::MissingLine, message, "print one line for each board").at(line, 0)
    }
}

fn misspelled(answer: Answer, wanted: Option<char>, got: Option<char>) -> Diagnostic {
    let help = match (wanted, got) {
        (_, Some(NO_BREAK_SPACE)) => {
            "text pasted from a web page has no-break spaces; type the words again".into()
        }
        (Some('.'), None) => "the full stop is missing".into(),
        (Some(wanted), Some(got)) if wanted.eq_ignore_ascii_case(&got) => {
            format!("letter case matters: print exactly \"{answer}\"")
        }
        _ => format!("print exactly \"{answer}\""),
    };
    let [wanted, got] =
        [wanted, got].map(|character| character.map_or("the end of the line".into(), describe));
    let message = format!("the right answer, misspelled: expected {wanted}, found {got}");
    Diagnostic::new(Code::Misspelled, message, help)
}
