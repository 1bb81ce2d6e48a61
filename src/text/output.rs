//! The contests' own spelling of answers and boards.

use std::fmt;

use crate::game::{Board, Player};
use crate::problem::{Answer, Problem};

impl Answer {
    /// The contest's line of output, without its line end.
    pub const fn as_str(self) -> &'static str {
        match self {
            Answer::XWins => "X wins the game.",
            Answer::OWins => "O wins the game.",
            Answer::Draw => "The game goes to the cat.",
            Answer::Valid => "valid",
            Answer::Invalid => "invalid",
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

const PADDED: usize = 32;

/// Each answer's line, padded to one width, and its true length.
const LINES: [([u8; PADDED], usize); Answer::ALL.len()] = {
    let mut lines = [([b'\n'; PADDED], 0); Answer::ALL.len()];
    let mut index = 0;
    while index < lines.len() {
        let text = Answer::ALL[index].as_str().as_bytes();
        lines[index].0.split_at_mut(text.len()).0.copy_from_slice(text);
        lines[index].1 = text.len() + 1;
        index += 1;
    }
    lines
};

/// Writes a line for each answer into `scratch`, and returns the part that they fill.
///
/// `scratch` never shrinks, so that a caller who keeps it pays to clear it only once.
pub(crate) fn write_answers<'a>(answers: &[Answer], scratch: &'a mut Vec<u8>) -> &'a [u8] {
    if scratch.len() < answers.len() * PADDED {
        scratch.resize(answers.len() * PADDED, 0);
    }
    let mut filled = 0;
    for &answer in answers {
        // A copy of fixed width needs no branch on the answer; the next line overwrites the excess.
        let (line, length) = &LINES[answer as usize];
        scratch[filled..filled + PADDED].copy_from_slice(line);
        filled += length;
    }
    &scratch[..filled]
}

pub(super) const fn blank_letter(problem: Problem) -> char {
    match problem {
        Problem::Winner => 'B',
        Problem::FinalState => '.',
    }
}

/// `board` as the statement of `problem` spells it.
pub(crate) fn spell(board: Board, problem: Problem) -> String {
    let letter = |index| match board.mark_at(index) {
        Some(Player::X) => 'X',
        Some(Player::O) => 'O',
        None => blank_letter(problem),
    };
    (0..board.size().squares() as usize).map(letter).collect()
}

/// What the statement of `problem` puts before and after `count` boards.
pub(crate) fn input_frame(problem: Problem, count: u64) -> (String, &'static str) {
    match problem {
        Problem::Winner => (format!("{count}\n"), ""),
        Problem::FinalState => (String::new(), "end\n"),
    }
}

/// The squares row by row on one line, with `.` for a blank.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spell(*self, Problem::FinalState))
    }
}

/// `1 board`, `2 boards`.
pub(crate) fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
