//! Any bytes as a solution's output get a verdict, and only right answers are ever accepted.

use arbitrary::Arbitrary;
use oxo_judge::fuzzing::{
    DiagnosticInternals, PROBLEMS, Spacing, Tolerance, check_under, input_frame, spell,
};
use oxo_judge::{Checked, Difference, Engine, Problem, Sample, Size, Test, Verdict};

use crate::common::inputs::{Amount, Text, Trickle};
use crate::common::shrinking::Shrinking;
use crate::common::skipping::{done, skip};
use crate::text::observe::{assert_safe_to_print, split_lines};

static ENGINE: std::sync::LazyLock<Engine> = std::sync::LazyLock::new(Engine::default);
static TESTS: std::sync::LazyLock<[Vec<Test>; 2]> = std::sync::LazyLock::new(|| {
    let sampling = |problem| super::generate::sampling(problem, Size::CLASSIC, 4, 1, None);
    PROBLEMS.map(|problem| Sample::new(&sampling(problem)).into_tests().collect())
});

/// A solution's output for a few boards.
#[derive(Arbitrary, Debug)]
pub struct Input<'a> {
    shrinking: Shrinking,
    is_final_state: bool,
    more_boards: u8,
    /// Where `text` goes into the right output, and how many bytes it replaces. Without this it is
    /// the whole output.
    edit: Option<(u8, u8)>,
    /// The size of the reader's buffer, less one.
    buffer: Amount,
    text: Text<'a>,
}

/// Checks one input.
pub fn check(Input { shrinking, is_final_state, more_boards, edit, buffer, text }: Input<'_>) {
    let problem = PROBLEMS[usize::from(is_final_state)];
    let tests = &TESTS[problem as usize][..=usize::from(more_boards % 4)];
    let (input, right) = files(problem, tests);
    let text = text.expand(4096);
    let output = &match edit {
        Some((start, length)) => {
            let (before, after) = right.as_bytes().split_at(usize::from(start).min(right.len()));
            [before, &text, &after[usize::from(length % 4).min(after.len())..]].concat()
        }
        None => text,
    }[..];
    let _shrunk = shrinking.apply();
    check_output(&input, tests, &right, output, buffer);
}

/// The input for `tests`, and its right output.
fn files(problem: Problem, tests: &[Test]) -> (String, String) {
    let (opening, close) = input_frame(problem, tests.len() as u64);
    let boards: String = tests.iter().map(|test| spell(test.board, problem) + "\n").collect();
    let right = tests.iter().flat_map(|test| [test.answer.as_str(), "\n"]).collect();
    (opening + &boards + close, right)
}

fn check_output(input: &str, tests: &[Test], right: &str, output: &[u8], buffer: Amount) {
    let verdict = |tolerance: Tolerance| {
        let spacing = tolerance.spacing;
        // Every verdict is held to the whole output below, so cutting things up must change nothing.
        let pieces = |bytes| Trickle(bytes, buffer.up_to(4096) + 1);
        let whole = check_under(&ENGINE, pieces(input.as_bytes()), pieces(output), tolerance);
        let whole = whole.expect("the input is sound").expect("any output gets a verdict");
        assert_coherent(&whole, tests);
        assert_eq!(whole.input_warnings, []);
        assert_blames_the_case_of_its_line(&whole, output);
        assert_quotes_its_line(&whole, output);
        assert!(
            whole.verdict != Verdict::Accepted
                || spacing != Spacing::Usual
                || whole.output_warnings.is_empty() == (output == right.as_bytes())
        );
        if whole.verdict == Verdict::Accepted && output.is_ascii() {
            assert_warns_once_of_each_kind(&whole, output);
        }
        if spacing == Spacing::Exact {
            assert_blames_first_difference(&whole, output, right);
        }
        whole.verdict
    };
    let loosest = Tolerance { spacing: Spacing::Any, ignores_case: true };
    let verdicts = [Tolerance::of(true), Tolerance::of(false), loosest].map(verdict);
    // Tolerance decides only between acceptance and a presentation error.
    assert!(
        verdicts
            .iter()
            .all(|&verdict| (verdict == Verdict::WrongAnswer)
                == (verdicts[0] == Verdict::WrongAnswer))
            || output.iter().any(|byte| b"\x0b\x0c".contains(byte))
    );
    assert_eq!(verdicts[0] == Verdict::Accepted, output == right.as_bytes());

    let Ok(text) = std::str::from_utf8(output) else { return skip() };
    let text =
        text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
    if text.lines().any(|line| line.chars().count() > 4096) {
        return assert_eq!(verdicts[0], Verdict::WrongAnswer);
    }
    if text.chars().all(|character| {
        character.is_ascii() && !"\x0b\x0c\x1a".contains(character) || character == '\u{41e}'
    }) {
        let letters = |text: &str| -> Vec<String> {
            let lines = text.lines().filter(|line| !line.trim_matches([' ', '\t']).is_empty());
            lines
                .map(|line| {
                    line.replace(['0', '\u{41e}'], "o")
                        .to_lowercase()
                        .replace(|sign: char| !sign.is_alphanumeric(), "")
                })
                .collect()
        };
        assert_eq!(
            verdicts[0] == Verdict::WrongAnswer,
            letters(&text) != letters(right),
            "{text:?}"
        );
    }
    let trimmed: String =
        text.lines().map(|line| format!("{}\n", line.trim_end_matches([' ', '\t']))).collect();
    assert_eq!(
        verdicts[1] == Verdict::Accepted,
        trimmed.trim_end_matches('\n') == right.trim_end()
    );
    let words = |text: &str| -> Vec<Vec<String>> {
        let words_of = |line: &str| {
            line.split([' ', '\t', '\x0b', '\x0c'])
                .filter(|word| !word.is_empty())
                .map(str::to_ascii_lowercase)
                .collect()
        };
        text.lines().map(words_of).filter(|words: &Vec<String>| !words.is_empty()).collect()
    };
    assert_eq!(verdicts[2] == Verdict::Accepted, words(&text) == words(right));
}

fn assert_warns_once_of_each_kind(checked: &Checked, output: &[u8]) {
    let count = |code| checked.output_warnings.iter().filter(|why| why.code() == code).count();
    assert!(checked.output_warnings.iter().all(|why| count(why.code()) == 1), "{checked:?}");
    let is_unended = output.last().is_some_and(|last| !b"\r\n".contains(last));
    assert_eq!(
        ["carriage-return", "missing-newline"].map(count),
        [output.contains(&b'\r'), is_unended].map(usize::from),
        "{checked:?}"
    );
}

fn assert_quotes_its_line(checked: &Checked, output: &[u8]) {
    let Some(Difference { diagnostic, found: Some(found), .. }) = &checked.difference else {
        return done();
    };
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b" .\n".contains(byte);
    if output.len() < 96 && output.iter().all(is_plain) && diagnostic.code() != "blank-line" {
        let line = output.split(|&byte| byte == b'\n').nth(diagnostic.line() as usize - 1);
        let (line, quoted) = (line.unwrap(), found.replace(r"\x20", " "));
        match quoted.strip_suffix('…') {
            // Its escapes can make a short line too long to quote.
            Some(start) => assert!(found.len() > 90 && line.starts_with(start.as_bytes())),
            None => assert_eq!(quoted.as_bytes(), line, "{checked:?}"),
        }
    }
}

fn assert_blames_the_case_of_its_line(checked: &Checked, output: &[u8]) {
    let Some(Difference { expected: Some(expected), diagnostic, .. }) = &checked.difference else {
        return done();
    };
    if output.is_ascii() && !output.iter().any(|byte| b"\x0b\x0c\x1a".contains(byte)) {
        let lines = split_lines(output).into_iter().take(diagnostic.line() as usize - 1);
        let answered = lines.filter(|line| !line.trim_matches([' ', '\t']).is_empty()).count();
        assert_eq!(expected.number, answered as u64 + 1, "{checked:?}");
    }
}

/// A misspelling is reported where the output first departs from the right one, with its fix.
fn assert_blames_first_difference(checked: &Checked, output: &[u8], right: &str) {
    let Some(fault) = checked.difference.as_ref().map(|difference| &difference.diagnostic) else {
        return done();
    };
    let Ok(text) = std::str::from_utf8(output) else { return skip() };
    if fault.code() == "misspelled" && !text.contains('\r') {
        assert_eq!(
            fault.suggests_utf16(),
            text.lines().nth(fault.line() as usize - 1).is_some_and(|line| line.contains('\0'))
        );
    }
    if fault.code() == "misspelled" && !text.contains(['\u{feff}', '\x1a']) {
        let nth_line =
            |text: &str| text.split(['\n', '\r']).nth(fault.line() as usize - 1).map(String::from);
        let (found, wanted) = nth_line(text).zip(nth_line(right)).expect("both have that line");
        let found = found.trim_end_matches([' ', '\t']);
        let agreed = found.chars().zip(wanted.chars()).take_while(|(a, b)| a == b).count();
        let fix = match (found.chars().nth(agreed), wanted.chars().nth(agreed)) {
            _ if found.contains('\0') => "NUL bytes",
            (Some('\u{a0}'), _) => "text pasted",
            (None, Some('.')) => "the full stop",
            (Some(a), Some(b)) if a.eq_ignore_ascii_case(&b) => "letter case",
            _ => "print exactly",
        };
        assert!(
            fault.column() as usize == agreed + 1 && fault.help().starts_with(fix),
            "{fault:?}"
        );
    }
}

fn assert_coherent(checked: &Checked, tests: &[Test]) {
    assert_eq!(
        (checked.cases, checked.difference.is_none()),
        (tests.len() as u64, checked.verdict == Verdict::Accepted)
    );
    for warning in &checked.output_warnings {
        assert_safe_to_print(warning);
        assert!(warning.code() != "missing-newline" || warning.column() > 1, "{warning:?}");
    }
    let Some(difference) = &checked.difference else { return done() };
    assert_safe_to_print(&difference.diagnostic);
    if let Some(expected) = difference.expected {
        let test = tests[expected.number as usize - 1];
        assert_eq!((test.board, test.answer), (expected.case.board, expected.answer));
        assert_eq!(difference.explanation.is_some(), checked.verdict == Verdict::WrongAnswer);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a solution may put in by mistake.
    const SLIPS: [&str; 16] = [
        "", " ", "\t", "\x0b", "\n", "\n\n", "\r", "\r\n", "\0", "\x1a", "\u{a0}", "\u{feff}", "0",
        "\u{41e}", "G", ".",
    ];

    fn with_each_slip(text: &str) -> impl Iterator<Item = String> {
        let with = |start: usize, end: usize, piece: &str| {
            [&text[..start], piece, &text[end.min(text.len())..]].concat()
        };
        let slipped = (0..=text.len()).flat_map(move |at| {
            SLIPS.into_iter().flat_map(move |slip| [with(at, at, slip), with(at, at + 1, slip)])
        });
        let line_end = text.find(['\r', '\n']).unwrap_or(0);
        let padded = [(line_end, 4096 - line_end), (line_end, 4097 - line_end), (text.len(), 4097)];
        slipped.chain(padded.map(|(at, spaces)| with(at, at, &" ".repeat(spaces))))
    }

    #[test]
    fn every_slip_in_every_place_gets_its_verdict() {
        for problem in PROBLEMS {
            let tests = &TESTS[problem as usize][..2];
            let (input, right) = files(problem, tests);
            let with_crlf = right.replace('\n', "\r\n");
            for output in with_each_slip(&right).chain(with_each_slip(&with_crlf)) {
                check_output(&input, tests, &right, output.as_bytes(), Amount(4095));
            }
        }
    }
}
