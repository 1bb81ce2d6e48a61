//! Writing to standard output and standard error. Nothing from outside is written unescaped.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::failure::Failure;
use super::{json, progress};
use crate::text::{Audience, Diagnostic, printable};

const BOLD: Style = Style::new().bold();
const GUTTER: Style = AnsiColor::Blue.on_default().bold();

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
}

/// What a diagnostic is called, and its colour.
type Severity = (&'static str, Style);

const ERROR: Severity = ("error", AnsiColor::Red.on_default().bold());
const WARNING: Severity = ("warning", AnsiColor::Yellow.on_default().bold());

/// Diagnostics go to standard error, in the form of the results.
impl Format {
    pub fn error(self, file: &str, fault: &Diagnostic) {
        self.diagnose(file, ERROR, fault);
    }

    pub fn warning(self, file: &str, warning: &Diagnostic) {
        self.diagnose(file, WARNING, warning);
    }

    fn diagnose(self, file: &str, severity: Severity, diagnostic: &Diagnostic) {
        match self {
            Format::Text => styled(&render(file, severity, diagnostic)),
            Format::Json => lines(&json::diagnostic(file, severity.0, diagnostic).to_string()),
        }
    }
}

/// Writes results to standard output at once.
pub(super) fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    progress::aside(|| stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()))
        .map_err(Failure::Output)
}

/// Like [`print`], for a command whose exit status is a verdict. A closed pipe must not turn a
/// rejection into success.
pub(super) fn print_verdict(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    print(text).or_else(|failure| if failure.is_closed_pipe() { Ok(()) } else { Err(failure) })
}

/// Writes to standard error, in colour only on a terminal. If that fails, there is nobody to tell.
fn styled(text: &str) {
    let _ = progress::aside(|| anstream::stderr().write_all(text.as_bytes()));
}

/// Writes text of several lines to standard error.
pub(super) fn lines(text: &str) {
    let escaped: String = text.lines().map(|line| printable(line) + "\n").collect();
    let _ = progress::aside(|| io::stderr().write_all(escaped.as_bytes()));
}

pub(super) fn error(message: &str) {
    let (name, style) = ERROR;
    styled(&format!("oxo: {style}{name}:{style:#} {}\n", printable(message)));
}

/// Says what was chosen, with the flag that would choose it.
pub(super) fn note(format: Format, file: &str, is_one_of_several: bool, note: &Diagnostic) {
    if format == Format::Json {
        return lines(&json::diagnostic(file, "note", note).to_string());
    }
    let place = if is_one_of_several { printable(file) + ": " } else { String::new() };
    let flag = note.setting().and_then(|setting| setting.name(Audience::Shell));
    lines(&format!("{place}note: {} ({})", note.message(), flag.unwrap_or_default()));
}

/// An error as text with no colour, to go inside a report.
pub(super) fn plain(file: &str, fault: &Diagnostic) -> String {
    anstream::adapter::strip_str(&render(file, ERROR, fault)).to_string()
}

/// A diagnostic as a compiler shows one, with colour codes.
fn render(file: &str, (name, style): Severity, diagnostic: &Diagnostic) -> String {
    let file = printable(file);
    let (line, column) = (diagnostic.line().max(1), diagnostic.column().max(1));
    let (code, message) = (diagnostic.code(), diagnostic.message());
    let place = format!("{file}:{line}:{column}");
    let mut text = format!("{BOLD}{place}:{BOLD:#} {style}{name}[{code}]:{style:#} {message}\n");
    let margin = " ".repeat(line.to_string().len());
    let excerpt = diagnostic.excerpt();
    if !excerpt.is_empty() {
        let before_caret =
            (diagnostic.0.excerpt_column.saturating_sub(1) as usize).min(excerpt.len());
        let indent = " ".repeat(before_caret);
        text += &format!(" {GUTTER}{line} |{GUTTER:#} {excerpt}\n");
        text += &format!(" {GUTTER}{margin} |{GUTTER:#} {indent}{style}^{style:#}\n");
    }
    let help = diagnostic.help_for(Audience::Shell);
    if !help.is_empty() {
        text += &format!(" {GUTTER}{margin} ={GUTTER:#} {BOLD}help:{BOLD:#} {help}\n");
    }
    text
}
