//! Runs the parser, and records everything that it says.

use std::ops::ControlFlow::{self, Continue};

use crate::game::Size;
use crate::problem::Problem;
use crate::text::{Case, Diagnostic, Parser, ReadOptions, Run, Sink};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Event {
    Case(Case),
    Warning(Diagnostic),
    Fault(Diagnostic),
}

/// Carries on after a fault, so that recovery is compared too.
impl Sink for Vec<Event> {
    fn case(&mut self, case: Case) -> ControlFlow<()> {
        self.push(Event::Case(case));
        Continue(())
    }

    fn run(&mut self, run: Run<'_>) {
        self.extend(run.cases().map(Event::Case));
    }

    fn warning(&mut self, warning: Diagnostic) {
        self.push(Event::Warning(warning));
    }

    fn fault(&mut self, describe: impl FnOnce() -> Diagnostic) -> ControlFlow<()> {
        self.push(Event::Fault(describe()));
        Continue(())
    }
}

pub(super) fn events<'a>(
    mut parser: Parser,
    chunks: impl IntoIterator<Item = &'a [u8]>,
) -> Vec<Event> {
    let mut events = Vec::new();
    for chunk in chunks {
        parser.feed(chunk, &mut events);
        assert!(parser.capacity() <= 2 * 4096, "the parser holds more than a line");
    }
    parser.finish(&mut events);
    events
}

/// What a judge sees: everything up to the first fault.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Reading {
    pub cases: Vec<Case>,
    pub warnings: Vec<Diagnostic>,
    pub fault: Option<Diagnostic>,
}

pub(super) fn read(options: ReadOptions, text: &[u8]) -> Reading {
    let mut reading = Reading::default();
    for event in events(Parser::new(options), [text]) {
        match event {
            Event::Case(case) => reading.cases.push(case),
            Event::Warning(warning) => reading.warnings.push(warning),
            Event::Fault(fault) => return Reading { fault: Some(fault), ..reading },
        }
    }
    reading
}

/// Takes reading options from the first byte, and leaves the rest as text, so that a corpus file
/// stays readable and a dictionary applies.
pub(super) fn options_and_text(data: &[u8]) -> (ReadOptions, &[u8]) {
    let (&choice, text) = data.split_first().unwrap_or((&0, &[]));
    (options(choice), text)
}

pub(super) fn options(choice: u8) -> ReadOptions {
    let (rows, columns, line) = match choice >> 3 & 7 {
        0 => (1, 4, 2),
        1 => (2, 2, 2),
        2 => (4, 4, 3),
        3 => (3, 2, 3),
        _ => (3, 3, 3),
    };
    ReadOptions {
        problem: Problem::ALL.get(usize::from(choice & 3)).copied(),
        strict: choice & 4 != 0,
        size: Size::new(rows, columns, line).expect("these sizes are possible"),
    }
}

/// Whether a terminal would act on `character`, hide it, or reorder the text around it.
pub(super) fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub(super) fn assert_safe_to_print(diagnostic: &Diagnostic) {
    let texts = [diagnostic.code(), diagnostic.message(), diagnostic.help(), diagnostic.excerpt()];
    assert!(!texts.concat().contains(is_unsafe), "{diagnostic:?}");
    let place = match (diagnostic.line(), diagnostic.column()) {
        (0, 0) => String::new(),
        (0, column) => format!("column {column}: "),
        (line, column) => format!("line {line}, column {column}: "),
    };
    assert!(diagnostic.to_string().starts_with(&(place + diagnostic.message())));
    assert!(!diagnostic.message().is_empty(), "{diagnostic:?}");
    assert!(!diagnostic.help().is_empty() || diagnostic.code() == "wrong-answer", "{diagnostic:?}");
    // The rest of the API's 768 bytes goes to tags, lengths and numbers.
    assert!(texts.concat().len() <= 720, "{diagnostic:?}");
}
