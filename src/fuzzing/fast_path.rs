//! Each fast path says exactly what the general one does.

use super::observe::{events, options_and_text};
use crate::game::Size;
use crate::problem::{Answer, Problem};
use crate::text::{Parser, ReadOptions, read_case, read_plain, write_answers};

/// Checks one input.
pub fn check(data: &[u8]) {
    let (options, text) = options_and_text(data);
    assert_eq!(
        events(Parser::new(options), [text]),
        events(Parser::without_fast_path(options), [text])
    );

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
