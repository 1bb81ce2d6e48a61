//! Each fast path says exactly what the general one does.

use super::observe::{events, options_and_text, read};
use crate::game::Size;
use crate::problem::{Answer, Problem};
use crate::text::{Parser, ReadOptions, Run, Sink, read_case, read_plain, write_answers};

/// Checks one input.
pub fn check(data: &[u8]) {
    let (options, text) = options_and_text(data);
    assert_eq!(
        events(Parser::new(options), [text]),
        events(Parser::without_fast_path(options), [text])
    );

    // A fast path that declined everything would pass the test above.
    let exact = read(ReadOptions { strict: true, ..options }, text);
    if exact.fault.is_none() && options.size == Size::CLASSIC {
        let mut taken = TakenFast(0);
        Parser::new(options).feed(text, &mut taken);
        assert_eq!(taken.0, exact.cases.len() - 1);
    }

    for (word, problem) in
        text.windows(9).take(64).flat_map(|word| Problem::ALL.map(|problem| (word, problem)))
    {
        let Ok(word) = std::str::from_utf8(word) else { continue };
        let exactly = ReadOptions { problem: Some(problem), strict: true, size: Size::CLASSIC };
        let fast = read_plain(problem, word.as_bytes());
        assert_eq!(fast.map(|(board, _)| board.board()), read_case(word, exactly).ok());
    }

    let answers: Vec<Answer> =
        text.iter().map(|&byte| Answer::ALL[usize::from(byte) % Answer::ALL.len()]).collect();
    let mut scratch = text.to_vec();
    let expected: String = answers.iter().map(|answer| format!("{answer}\n")).collect();
    assert_eq!(write_answers(&answers, &mut scratch), expected.as_bytes());
}

/// Counts the boards that arrive in runs: all but the one that opens or closes the file.
struct TakenFast(usize);

impl Sink for TakenFast {
    fn run(&mut self, run: Run<'_>) {
        self.0 += run.boards.len();
    }
}
