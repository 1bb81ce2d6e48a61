//! A file written in any accepted form reads back the same, strict reading names exactly the
//! liberties that it took, and one injected fault is rejected in its place.

mod damage;
mod document;

use arbitrary::Unstructured;

use super::observe::{Event, events, read};
use crate::text::{Diagnostic, Parser, ReadOptions};
use damage::Damage;
use document::Document;

/// Checks one input.
pub fn check(data: &[u8]) {
    let _ = try_check(&mut Unstructured::new(data));
}

fn try_check(choices: &mut Unstructured<'_>) -> arbitrary::Result<()> {
    let damage: Damage = choices.arbitrary()?;
    let mut document = Document::arbitrary(choices)?;
    let options = document.options;

    let reading = read(options, &document.bytes());
    assert_eq!((&reading.cases, &reading.fault), (&document.cases(), &None), "{document:?}");
    assert_eq!(
        reading.warnings.iter().map(Diagnostic::code).collect::<Vec<_>>(),
        document.warnings,
        "{document:?}"
    );

    let strictly =
        events(Parser::new(ReadOptions { strict: true, ..options }), [document.bytes().as_slice()]);
    let codes = strictly.iter().filter_map(|event| match event {
        Event::Fault(fault) => Some(fault.code()),
        _ => None,
    });
    assert_eq!(
        codes.collect::<std::collections::BTreeSet<_>>(),
        document.liberties(),
        "{document:?}"
    );

    let Some(expected) = damage.apply(&mut document) else { return Ok(()) };
    let reading = read(options, &document.bytes());
    let fault =
        reading.fault.unwrap_or_else(|| panic!("{damage:?} went unnoticed in {document:?}"));
    assert_eq!(
        (fault.code(), fault.line(), fault.column()),
        (expected.code, expected.line, expected.column),
        "{damage:?} {document:?}"
    );
    let words = format!("{} {}", fault.message(), fault.help());
    assert!(words.contains(&expected.mentions), "{damage:?} gave {words:?}");
    let earlier: Vec<_> =
        document.cases().into_iter().filter(|case| case.line < expected.line).collect();
    assert_eq!(reading.cases, earlier);
    Ok(())
}
