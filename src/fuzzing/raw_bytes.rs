//! Any bytes: no panic, bounded memory, and diagnostics that are safe to print and quote the place
//! that they point at.

use super::observe::{Event, assert_safe_to_print, events, is_unsafe, options_and_text, read};
use crate::game::Board;
use crate::text::{Diagnostic, Parser, ReadOptions, printable, read_case};

/// Checks one input.
pub fn check(data: &[u8]) {
    let (options, text) = options_and_text(data);
    let lines = split_lines(text);
    let mut last_line = 0;
    let mut warned = Vec::new();
    for event in events(Parser::new(options), [text]) {
        let line = match &event {
            Event::Case(case) => {
                let line = &lines[case.line as usize - 1];
                let squares =
                    line.to_ascii_uppercase().replace('B', ".").replace(|c| !"XO.".contains(c), "");
                assert!(squares.ends_with(&case.board.to_string()), "{case:?} is not on {line:?}");
                case.line
            }
            Event::Warning(diagnostic) | Event::Fault(diagnostic) => {
                assert_safe_to_print(diagnostic);
                assert_points_into(diagnostic, &lines);
                diagnostic.line()
            }
        };
        assert!(line >= last_line, "{event:?} is out of order");
        last_line = line;
        if let Event::Warning(warning) = event {
            assert!(!options.strict && !warned.contains(&warning.0.code), "{warning:?}");
            warned.push(warning.0.code);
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
    check_ending(options, text, &lines);
}

/// The parser knows when an input has closed, gives up only on an endless line, and says nothing
/// once it has finished.
fn check_ending(options: ReadOptions, text: &[u8], lines: &[String]) {
    let (mut parser, reading) = (Parser::new(options), read(options, text));
    parser.feed(text, &mut ());
    let longest = lines.iter().map(|line| line.chars().count()).max();
    assert!(if parser.is_stopped() { longest > Some(4096) } else { longest <= Some(4098) });
    assert!(!parser.is_stopped() || parser.capacity() >= 4096);
    parser.finish(&mut ());
    if reading.fault.is_none() {
        assert_eq!(
            parser.is_closed(),
            reading.warnings.iter().all(|warning| warning.code() != "missing-end")
        );
    }
    let mut afterwards: Vec<Event> = Vec::new();
    parser.feed(text, &mut afterwards);
    parser.finish(&mut afterwards);
    assert_eq!(afterwards, []);
}

/// The input's lines by the standard library's decoders, with an empty one after the last line end.
fn split_lines(bytes: &[u8]) -> Vec<String> {
    let utf16 = |word: fn([u8; 2]) -> u16| {
        let (words, odd_byte) = bytes.as_chunks();
        let words: Vec<u16> = words.iter().map(|&pair| word(pair)).collect();
        String::from_utf16_lossy(&words) + if odd_byte.is_empty() { "" } else { "\u{fffd}" }
    };
    let text = match bytes {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into(),
    };
    let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
    text.replace("\r\n", "\n").split(['\n', '\r']).map(String::from).collect()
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
    let is_at_end = matches!(diagnostic.code(), "missing-end" | "no-boards" | "too-few-boards")
        && offset + 2 >= line.len();
    assert!(
        !diagnostic.excerpt().is_empty() || is_at_end || line.is_empty() || line == ['\x1a'],
        "{diagnostic:?}"
    );
    // The parser drops a final Ctrl-Z, and takes a lone surrogate and an odd last byte as one fault.
    if diagnostic.excerpt().is_empty()
        || line.ends_with(&[char::REPLACEMENT_CHARACTER; 2])
        || line.ends_with(&['\x1a'])
    {
        return;
    }
    let quote = |part: &[char]| {
        part.iter()
            .collect::<String>()
            .escape_default()
            .to_string()
            .replace("\\'", "'")
            .replace("\\\"", "\"")
    };
    let caret = diagnostic.0.excerpt_column as usize - 1;
    let excerpt: Vec<char> = diagnostic.excerpt().chars().collect();
    let (before, after): (String, String) =
        (excerpt[..caret].iter().collect(), excerpt[caret..].iter().collect());
    let plain = |text: &str| text.replace(r"\x20", " ");
    let (whole_before, whole_after) =
        (plain(&quote(&line[..offset])), plain(&quote(&line[offset..line.len().min(4096)])));
    // A backslash in the input makes the comparison ambiguous.
    if line.contains(&'\\') {
        return;
    }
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
        !diagnostic.excerpt().contains(r"\x20")
            || line[0] == ' '
            || line[line.len().min(4096) - 1] == ' '
    );
}

/// A string is one board exactly when a file of that string alone holds one board and nothing else.
fn check_lone_board(text: &str, options: ReadOptions) {
    let lone = read_case(text, options);
    let _ = lone.as_ref().inspect_err(|fault| assert_safe_to_print(fault));
    let filled = split_lines(text.trim_end_matches('\x1a').as_bytes())
        .into_iter()
        .filter(|line| !line.trim().is_empty());
    if filled.count() > 1 && !options.strict && text.len() <= 4096 {
        assert_eq!(lone.as_ref().map_err(Diagnostic::code), Err("not-one-board"));
    }
    assert_eq!(text.parse(), read_case(text, ReadOptions::default()));
    if options.strict {
        let is_exact = text.len() == options.size.squares() as usize
            && !text.contains(|c| !"XOB.".contains(c));
        assert!(lone.is_err() || is_exact && lone == Board::parse(text, options.size));
    } else if options.problem.is_some() && !text.contains(|c: char| c.is_ascii_digit()) {
        let file = read(options, text.as_bytes());
        let only_unclosed =
            file.fault.is_none() && file.warnings.iter().map(Diagnostic::code).eq(["missing-end"]);
        let expected = file.cases.first().filter(|_| only_unclosed && file.cases.len() == 1);
        assert_eq!(lone.ok(), expected.map(|case| case.board));
    }
}
