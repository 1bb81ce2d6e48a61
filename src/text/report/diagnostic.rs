//! What is wrong with some input, and where.

use std::borrow::Cow;
use std::fmt;

use super::code::Code;
use super::setting::{Audience, Setting};
use crate::text::escape::excerpt;

/// What is wrong with some input, and where. Its text is always safe to print.
///
/// ```
/// use oxo_judge::Board;
///
/// let fault = "X0.......".parse::<Board>().unwrap_err();
/// assert_eq!((fault.code(), fault.column()), ("bad-square", 2));
/// assert_eq!(fault.help(), "that is the digit 0; the mark is the letter O");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(pub(crate) Box<Fields>);

/// Boxed, so that a `Result` with a diagnostic stays small on the paths that succeed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fields {
    pub code: Cow<'static, str>,
    pub message: String,
    /// As the library words it: the advice, and then each of the suggestions.
    help: String,
    advice_length: usize,
    /// Each a setting, and the words that lead up to its name.
    suggestions: Vec<(Cow<'static, str>, Setting)>,
    pub line: u64,
    pub column: u64,
    pub excerpt: String,
    /// The character of `excerpt` to point at, counted from 1; 0 for none.
    pub excerpt_column: u32,
    /// Whether the line at fault has NUL bytes, as UTF-16 does when it is read as UTF-8.
    pub suggests_utf16: bool,
}

impl Diagnostic {
    pub(crate) fn new(code: Code, message: impl Into<String>, help: impl Into<String>) -> Self {
        let (code, message) = (code.name().into(), message.into());
        Diagnostic(Box::new(Fields { code, message, ..Fields::default() })).with_help(help)
    }

    /// Replaces the help with advice that suits every audience.
    pub(crate) fn with_help(mut self, advice: impl Into<String>) -> Diagnostic {
        (self.0.help, self.0.suggestions) = (advice.into(), Vec::new());
        self.0.advice_length = self.0.help.len();
        self
    }

    /// Adds more such advice.
    pub(crate) fn advise(mut self, advice: &str) -> Diagnostic {
        self.0.help.truncate(self.0.advice_length);
        self.0.help.extend([if self.0.advice_length > 0 { "; " } else { "" }, advice]);
        self.0.advice_length = self.0.help.len();
        self.0.help = self.help_for(Audience::Library);
        self
    }

    /// Adds to the help: `lead`, and then the name of `setting` in the reader's own terms.
    pub(crate) fn suggest(mut self, lead: impl Into<Cow<'static, str>>, setting: Setting) -> Self {
        self.0.suggestions.push((lead.into(), setting));
        self.0.help = self.help_for(Audience::Library);
        self
    }

    /// The same, if `applies`. A setting that has been given is not asked for.
    pub(crate) fn suggest_if(self, applies: bool, lead: &'static str, setting: Setting) -> Self {
        if applies { self.suggest(lead, setting) } else { self }
    }

    pub(crate) fn help_for(&self, audience: Audience) -> String {
        let mut help = String::from(&self.0.help[..self.0.advice_length]);
        for (lead, setting) in &self.0.suggestions {
            if let Some(name) = setting.name(audience) {
                let gap = if help.is_empty() { "" } else { "; " };
                help.extend([gap, lead, " ", &name]);
            }
        }
        help
    }

    /// The first setting that the help names.
    pub(crate) fn setting(&self) -> Option<&Setting> {
        self.0.suggestions.first().map(|(_, setting)| setting)
    }

    /// Places this diagnostic before the character at `offset` on a line.
    pub(crate) fn at(mut self, line: u64, offset: usize) -> Diagnostic {
        (self.0.line, self.0.column) = (line, offset as u64 + 1);
        self
    }

    /// Quotes the line that this diagnostic is placed on.
    pub(crate) fn quoting(mut self, text: &[char]) -> Diagnostic {
        if !text.is_empty() {
            let excerpt = excerpt(text, self.0.column.saturating_sub(1) as usize);
            (self.0.excerpt, self.0.excerpt_column) = (excerpt.text, excerpt.focus as u32 + 1);
        }
        self
    }

    /// Moves this diagnostic about a lone value to the record on `line`. The column goes on counting
    /// within that value.
    pub(crate) fn on_line(mut self, line: u64) -> Diagnostic {
        (self.0.line, self.0.column) = (line, self.0.column.max(1));
        self
    }

    /// The same, with the `name` of the record's part that held it.
    pub(crate) fn within(mut self, line: u64, name: &str) -> Diagnostic {
        self.0.message = format!("in {name}: {}", self.0.message);
        self.on_line(line)
    }

    /// A stable name for programs, such as `bad-square`.
    pub fn code(&self) -> &str {
        &self.0.code
    }

    /// What was expected and what was found. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The likely fix, or an empty string.
    pub fn help(&self) -> &str {
        &self.0.help
    }

    /// The line, counted from 1; 0 for a single board.
    pub fn line(&self) -> u64 {
        self.0.line
    }

    /// The column in Unicode characters, counted from 1; 0 where none applies.
    pub fn column(&self) -> u64 {
        self.0.column
    }

    /// The text at fault, escaped and cut short, or an empty string.
    pub fn excerpt(&self) -> &str {
        &self.0.excerpt
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line(), self.column()) {
            (0, 0) => {}
            (0, column) => write!(f, "column {column}: ")?,
            (line, column) => write!(f, "line {line}, column {column}: ")?,
        }
        write!(f, "{} [{}]", self.message(), self.code())
    }
}

impl std::error::Error for Diagnostic {}
