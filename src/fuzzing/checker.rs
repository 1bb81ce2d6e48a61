//! Any bytes as a solution's output get a verdict, and only right answers are ever accepted.

use std::io::BufReader;

use super::observe::assert_safe_to_print;
use crate::game::Size;
use crate::judge::{CheckOptions, Checked, Engine, Test, Verdict, sample_tests};
use crate::problem::Problem;
use crate::solver::Budget;
use crate::text::{Spacing, Tolerance, input_frame, spell};

static TESTS: std::sync::LazyLock<[Vec<Test>; 2]> = std::sync::LazyLock::new(|| {
    Problem::ALL.map(|problem| sample_tests(problem, Size::CLASSIC, 4, 1).collect())
});

/// Checks one input: a byte that chooses the problem and the boards, then the output.
pub fn check(data: &[u8]) {
    let Some((&choice, output)) = data.split_first() else { return };
    let problem = Problem::ALL[usize::from(choice & 1)];
    let tests = &TESTS[problem as usize][..=usize::from(choice >> 1 & 3)];
    let (opening, close) = input_frame(problem, tests.len() as u64);
    let input = opening
        + &tests.iter().map(|test| spell(test.board, problem) + "\n").collect::<String>()
        + close;
    let right: String = tests.iter().map(|test| format!("{}\n", test.answer)).collect();

    let verdict = |spacing, ignores_case| {
        let options = CheckOptions {
            tolerance: Tolerance { spacing, ignores_case },
            ..CheckOptions::default()
        };
        let [whole, by_byte] = [8192, 1].map(|buffer| {
            let output = BufReader::with_capacity(buffer, output);
            Engine::default()
                .check(input.as_bytes(), output, options, &Budget::unlimited())
                .expect("any output gets a verdict")
        });
        assert_eq!(format!("{whole:?}"), format!("{by_byte:?}"));
        assert_coherent(&whole, tests);
        assert!(
            whole.verdict != Verdict::Accepted
                || spacing != Spacing::Usual
                || whole.output_warnings.is_empty() == (output == right.as_bytes())
        );
        whole.verdict
    };
    let verdicts = [
        verdict(Spacing::Exact, false),
        verdict(Spacing::Usual, false),
        verdict(Spacing::Any, true),
    ];
    // Tolerance decides only between acceptance and a presentation error.
    assert!(
        verdicts
            .iter()
            .all(|&verdict| (verdict == Verdict::WrongAnswer)
                == (verdicts[0] == Verdict::WrongAnswer))
    );
    assert_eq!(verdicts[0] == Verdict::Accepted, output == right.as_bytes());

    let Ok(text) = std::str::from_utf8(output) else { return };
    let text =
        text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
    if text.lines().any(|line| line.chars().count() > 4096) {
        return assert_eq!(verdicts[0], Verdict::WrongAnswer);
    }
    let trimmed: String =
        text.lines().map(|line| format!("{}\n", line.trim_end_matches([' ', '\t']))).collect();
    assert_eq!(
        verdicts[1] == Verdict::Accepted,
        trimmed.trim_end_matches('\n') == right.trim_end()
    );
    let words = |text: &str| -> Vec<Vec<String>> {
        let words_of = |line: &str| {
            line.split([' ', '\t'])
                .filter(|word| !word.is_empty())
                .map(str::to_ascii_lowercase)
                .collect()
        };
        text.lines().map(words_of).filter(|words: &Vec<String>| !words.is_empty()).collect()
    };
    assert_eq!(verdicts[2] == Verdict::Accepted, words(&text) == words(&right));
}

fn assert_coherent(checked: &Checked, tests: &[Test]) {
    assert_eq!(
        (checked.cases, checked.difference.is_none()),
        (tests.len() as u64, checked.verdict == Verdict::Accepted)
    );
    checked.output_warnings.iter().for_each(assert_safe_to_print);
    let Some(difference) = &checked.difference else { return };
    assert_safe_to_print(&difference.mismatch.diagnostic);
    if let Some(expected) = difference.expected {
        assert_eq!(
            tests[expected.number as usize - 1],
            Test { board: expected.case.board, answer: expected.answer }
        );
        assert_eq!(difference.explanation.is_some(), checked.verdict == Verdict::WrongAnswer);
    }
}
