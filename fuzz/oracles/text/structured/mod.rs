//! A file written in any accepted form reads back the same, strict reading names exactly the
//! liberties that it took, and the first of its injected faults is rejected in its place. Cut before
//! its close, it is refused.

mod damage;
mod known;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use arbitrary::Arbitrary;
use oxo_judge::Diagnostic;
use oxo_judge::fuzzing::{Audience, DiagnosticInternals, Parser, Sink};

use crate::common::inputs::read_options;
use crate::common::skipping::{done, skip};
use crate::text::document::Document;
use crate::text::observe::read;
use damage::Damage;
use known::Variation;

/// A sound file and one or two faults to put into it, or else a file whose faults are known.
#[derive(Arbitrary, Debug)]
pub struct Input {
    known: Option<Variation>,
    damage: Damage,
    document: Document,
    more_damage: Option<Damage>,
    /// Where the file is cut, counted back from its close.
    cut: u16,
}

/// The codes of all the faults in a file.
#[derive(Debug, Default)]
struct Codes(BTreeSet<String>);

impl Sink for Codes {
    fn fault(&mut self, _: u64, describe: impl FnOnce() -> Diagnostic) -> ControlFlow<()> {
        self.0.insert(describe().code().into());
        ControlFlow::Continue(())
    }
}

/// Checks one input.
pub fn check(Input { known, damage, mut document, more_damage, cut }: Input) {
    if let Some(variation) = known {
        return variation.check();
    }
    let options = document.options;

    let reading = read(options, &document.bytes());
    assert_eq!(
        (&reading.cases, &reading.fault),
        (&document.cases(), &None),
        "{}",
        document.bytes().escape_ascii()
    );
    assert_eq!(
        reading.warnings.iter().map(Diagnostic::code).collect::<Vec<_>>(),
        document.warnings,
        "{document:?}"
    );

    check_cut(&document, cut);

    if !document.is_narrow() {
        return check_spoiled_square(&damage, document);
    }
    let (mut strictly, mut codes) =
        (Parser::new(read_options(options.problem, true, options.size)), Codes::default());
    strictly.feed(&document.bytes(), &mut codes);
    strictly.finish(&mut codes);
    assert!(codes.0.iter().eq(document.liberties()), "{codes:?} in {document:?}");

    let Some(mut expected) = damage.apply(&mut document) else { return skip() };
    let more_damage = more_damage.filter(|more| !(more.changes_count() && damage.changes_count()));
    if let Some(other) = more_damage.and_then(|more| more.apply(&mut document)) {
        // A faulty line and the two after it may be taken for a grid, which has one fault.
        if other.line.abs_diff(expected.line) <= 2 {
            return skip();
        }
        expected = std::cmp::min_by_key(expected, other, |rejection| rejection.line);
    }
    let reading = read(options, &document.bytes());
    let fault =
        reading.fault.unwrap_or_else(|| panic!("{damage:?} went unnoticed in {document:?}"));
    assert_eq!(
        (fault.code(), fault.line(), fault.column()),
        (expected.code, expected.line, expected.column),
        "{damage:?} {document:?}"
    );
    let words = format!("{} {}", fault.message(), fault.help_for(Audience::Shell));
    assert!(words.contains(&expected.mentions), "{damage:?} gave {words:?}");
    let earlier: Vec<_> =
        document.cases().into_iter().filter(|case| case.line < expected.line).collect();
    assert_eq!(reading.cases, earlier);
}

/// What is answered of a file that is cut short is right, and then it is refused.
fn check_cut(document: &Document, cut: u16) {
    let Some(text) = document.up_to_close() else { return done() };
    let whole = document.encoding.encode(text);
    for lost in [cut % 4, cut / 4] {
        let length = whole.len() - 1 - usize::from(lost) % whole.len();
        let reading = read(document.options, &whole[..length]);
        assert!(
            reading.fault.is_some() && document.cases().starts_with(&reading.cases),
            "{reading:?} from {}",
            whole[..length].escape_ascii()
        );
    }
}

/// In a form of several lines, the fault may be placed on any of them, but no later board is read.
fn check_spoiled_square(damage: &Damage, mut document: Document) {
    let Some(line) = damage.spoil_square(&mut document) else { return skip() };
    let reading = read(document.options, &document.bytes());
    let mut earlier = document.cases();
    earlier.retain(|case| case.line <= line);
    earlier.pop();
    assert!(
        reading.fault.is_some() && earlier.starts_with(&reading.cases),
        "{reading:?} from {}",
        document.bytes().escape_ascii()
    );
}
