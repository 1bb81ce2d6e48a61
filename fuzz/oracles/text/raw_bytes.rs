//! Any bytes: no panic, bounded memory, and diagnostics that are safe to print and quote the place
//! that they point at.

use std::cell::Cell;

pub use crate::common::inputs::File as Input;
use oxo_judge::fuzzing::{DiagnosticInternals, Parser, printable, read_long_case};
use oxo_judge::{Board, Diagnostic, Problem, ReadOptions};

use crate::common::skipping::{done, skip};
use crate::text::observe::{Event, Events, assert_safe_to_print, is_unsafe, read, split_lines};

/// Checks one input.
pub fn check(input: Input<'_>) {
    let (options, text) = input.parts();
    let (text, lines) = (text.as_slice(), split_lines(&text));
    let (mut parser, mut events) = (Parser::new(options), Events::default());
    parser.feed(text, &mut events);
    check_ending(parser, text, &lines, &mut events);
    let events = events.0;
    let (mut last_line, mut has_cases) = (0, false);
    let mut warned = Vec::new();
    for event in events {
        let line = match &event {
            Event::Case(case) => case.line,
            Event::LateFault { .. } => continue,
            Event::Warning(diagnostic) | Event::Fault(diagnostic) => {
                assert_safe_to_print(diagnostic);
                assert_points_into(diagnostic, &lines);
                diagnostic.line()
            }
        };
        // A fault in a grid may come to light only after a later line of it has had one of its own.
        // So may a heading, which only the count below it tells from a case.
        let may_be_late = match &event {
            Event::Warning(warning) => warning.code() == "heading" && !has_cases,
            event => matches!(event, Event::Fault(_)) && !options.strict,
        };
        assert!(line >= last_line || may_be_late, "{event:?} is out of order");
        has_cases |= matches!(event, Event::Case(_));
        last_line = line;
        if let Event::Warning(warning) = event {
            assert!(!options.strict && !warned.contains(&warning.code().to_owned()), "{warning:?}");
            warned.push(warning.code().to_owned());
        }
    }
    if let Ok(text) = std::str::from_utf8(text) {
        check_lone_board(text, options);
        let shown = printable(text);
        let is_plain = text.chars().all(|character| matches!(character, ' '..='~' | 'é' | '×'));
        assert!(
            !shown.contains(is_unsafe) && (shown == text || !is_plain) && shown.len() >= text.len(),
            "{shown:?}"
        );
    }
}

/// The parser knows when an input has closed, gives up only on an endless line, and says nothing
/// once it has finished.
fn check_ending(mut parser: Parser, text: &[u8], lines: &[String], events: &mut Events) {
    let longest = lines.iter().map(|line| line.chars().count()).max();
    assert!(if parser.is_stopped() { longest > Some(4096) } else { longest <= Some(4 * 4097) });
    assert!(!parser.is_stopped() || parser.capacity() >= 4096);
    assert!(parser.capacity() <= 2 * 4096, "the parser holds more than a line");
    parser.finish(events);
    let events = &events.0;
    if events.iter().all(|event| matches!(event, Event::Case(_) | Event::Warning(_))) {
        assert!(parser.is_closed() || parser.problem() == Some(Problem::Winner));
    }
    let mut afterwards = Events::default();
    parser.feed(text, &mut afterwards);
    parser.finish(&mut afterwards);
    assert_eq!(afterwards.0, []);
}

fn assert_points_into(diagnostic: &Diagnostic, lines: &[String]) {
    let line: Vec<char> = lines[diagnostic.line() as usize - 1].chars().collect();
    let offset = diagnostic.column() as usize - 1;
    assert!(offset <= line.len(), "{diagnostic:?} points beyond {line:?}");
    match diagnostic.code() {
        "line-too-long" => assert!(offset == 4096 && line.len() > 4096),
        "bad-encoding" => assert_eq!(line[offset], char::REPLACEMENT_CHARACTER),
        "extra-space" => assert!(line[offset].is_whitespace()),
        "bad-square" => assert!(!"XOBxob.".contains(line[offset])),
        _ => {}
    }
    let is_at_end =
        matches!(diagnostic.code(), "missing-end" | "no-boards" | "too-few-boards" | "bad-grid")
            && offset + 2 >= line.len();
    assert!(
        !diagnostic.excerpt().is_empty() || is_at_end || line.is_empty() || line == ['\x1a'],
        "{diagnostic:?}"
    );
    if diagnostic.excerpt().is_empty() {
        return done();
    }
    // The parser drops a final Ctrl-Z, and takes a lone surrogate and an odd last byte as one fault.
    if line.ends_with(&[char::REPLACEMENT_CHARACTER; 2]) || line.ends_with(&['\x1a']) {
        return skip();
    }
    let quote = |part: &[char]| {
        let mut quoted = String::with_capacity(part.len());
        for &character in part {
            match character {
                ' '..='[' | ']'..='~' => quoted.push(character),
                _ => quoted.extend(character.escape_default()),
            }
        }
        quoted
    };
    let caret = diagnostic.excerpt_column() as usize - 1;
    let excerpt: Vec<char> = diagnostic.excerpt().chars().collect();
    let (before, after): (String, String) =
        (excerpt[..caret].iter().collect(), excerpt[caret..].iter().collect());
    let plain = |text: &str| {
        Vec::from_iter(text.split(r"\\").map(|part| part.replace(r"\x20", " "))).join(r"\\")
    };
    let (whole_before, whole_after) = (
        quote(&line[offset.saturating_sub(100)..offset]),
        quote(&line[offset..line.len().min(4096).min(offset + 100)]),
    );
    match before.strip_prefix('…') {
        Some(shown) => assert!(
            shown.len() > 60
                && whole_before.len() > plain(shown).len()
                && whole_before.ends_with(&plain(shown))
        ),
        None => assert_eq!(plain(&before), whole_before),
    }
    match after.strip_suffix('…') {
        Some(shown) => assert!(
            shown.len() > 10
                && whole_after.len() > plain(shown).len()
                && whole_after.starts_with(&plain(shown))
        ),
        None => assert_eq!(plain(&after), whole_after),
    }
    assert!(excerpt.len() <= 98, "{diagnostic:?}");
    assert!(
        !diagnostic.excerpt().starts_with(' ') && !diagnostic.excerpt().ends_with(' '),
        "{diagnostic:?}"
    );
    assert!(
        plain(diagnostic.excerpt()) == diagnostic.excerpt()
            || line[0] == ' '
            || line[line.len().min(4096) - 1] == ' '
    );
}

/// A string is one board exactly when a file of that string alone holds one board and nothing else.
fn check_lone_board(text: &str, options: ReadOptions) {
    let asked = Cell::new(0);
    let lone = read_long_case(text, options, || {
        asked.set(asked.get() + 1);
        true
    });
    // A long string must be open to a cancel, and a short one must not pay for that.
    let most_lines = text.matches(['\n', '\r']).count() + 1;
    let most = most_lines / 256;
    assert!(asked.get() <= most && (lone.is_err() || 2 * asked.get() + 1 >= most));
    let _ = lone.as_ref().inspect_err(|fault| assert_safe_to_print(fault));
    if options == ReadOptions::default() {
        assert_eq!(text.parse(), lone);
    }
    if options.strict {
        let is_exact = text.len() == options.size.squares() as usize
            && !text.contains(|c| !"XOB.".contains(c));
        let one_blank = text.replace('B', ".");
        assert!(lone.is_err() || is_exact && lone == Board::parse(&one_blank, options.size));
    } else if options.problem.is_some()
        && !text.contains(|c: char| c.is_ascii_digit() || ",;=".contains(c))
    {
        let ended = format!("{}\n", text.strip_suffix('\x1a').unwrap_or(text));
        let file = read(options, ended.as_bytes());
        let only_unclosed = file.warnings.is_empty()
            && match &file.fault {
                Some(fault) => fault.code() == "missing-end",
                None => {
                    options.problem == Some(Problem::Winner) && !text.to_lowercase().contains("end")
                }
            };
        let expected = file.cases.first().filter(|_| only_unclosed && file.cases.len() == 1);
        // Only alone are dashes surely an empty board.
        let is_doubtful = file.fault.is_some_and(|fault| fault.code() == "ambiguous-line");
        let lone = lone.ok().filter(|&board| !is_doubtful || board != Board::empty(options.size));
        assert_eq!(lone, expected.map(|case| case.board));
    }
}
