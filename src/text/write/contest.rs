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

    /// A stable name for programs.
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Answer::XWins => "x-wins",
            Answer::OWins => "o-wins",
            Answer::Draw => "draw",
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

/// Room for the longest line of `winner`, and for the longest of `final-state`.
const PADDED: usize = 32;
const SHORT: usize = 8;

/// Each answer's line, padded, with its true length in the last byte.
#[repr(align(32))]
struct PaddedLines([[u8; PADDED]; Answer::ALL.len()]);

static LINES: PaddedLines = {
    let mut lines = [[b'\n'; PADDED]; Answer::ALL.len()];
    let mut index = 0;
    while index < lines.len() {
        let text = Answer::ALL[index].as_str().as_bytes();
        lines[index].split_at_mut(text.len()).0.copy_from_slice(text);
        lines[index][PADDED - 1] = text.len() as u8 + 1;
        index += 1;
    }
    PaddedLines(lines)
};

/// Writes a line for each answer into `scratch`, and returns the part that they fill.
///
/// `scratch` never shrinks, so that a caller who keeps it pays to clear it only once.
pub(crate) fn write_answers<'a>(answers: &[Answer], scratch: &'a mut Vec<u8>) -> &'a [u8] {
    // Not `all`, whose early exit would keep the compiler from testing many answers at once.
    let are_short = answers.iter().fold(true, |all, &answer| all & (answer >= Answer::Valid));
    if are_short {
        write_padded::<SHORT>(answers, scratch)
    } else {
        write_padded::<PADDED>(answers, scratch)
    }
}

/// A copy of fixed width needs no branch on the answer; the next line overwrites the excess.
fn write_padded<'a, const WIDTH: usize>(answers: &[Answer], scratch: &'a mut Vec<u8>) -> &'a [u8] {
    // Within a window of known length, an offset that fits a byte needs no bounds check.
    const GROUP: usize = 8;
    const WINDOW: usize = 256 + PADDED;
    let room = answers.len() * WIDTH + WINDOW;
    if scratch.len() < room {
        scratch.resize(room, 0);
    }
    let mut filled = 0;
    let mut write_group = |group: &[Answer]| {
        let window = &mut scratch[filled..][..WINDOW];
        let mut offset = 0u8;
        for &answer in group {
            let line = &LINES.0[answer as usize];
            window[usize::from(offset)..][..WIDTH].copy_from_slice(&line[..WIDTH]);
            offset += line[PADDED - 1];
        }
        filled += usize::from(offset);
    };
    let (groups, rest) = answers.as_chunks::<GROUP>();
    groups.iter().for_each(|group| write_group(group));
    write_group(rest);
    &scratch[..filled]
}

pub(crate) const fn blank_letter(problem: Problem) -> char {
    match problem {
        Problem::Winner => 'B',
        Problem::FinalState => '.',
    }
}

/// `board` as the statement of `problem` spells it.
pub(crate) fn spell(board: Board, problem: Problem) -> String {
    String::from_utf8(letters(board, problem).collect()).expect("the letters are ASCII")
}

/// The same, letter by letter.
pub(crate) fn letters(board: Board, problem: Problem) -> impl Iterator<Item = u8> {
    let (x, o, blank) =
        (board.bitboard(Player::X), board.bitboard(Player::O), blank_letter(problem) as u8);
    (0..board.size().squares()).map(move |index| {
        [blank, b'X', b'O', b'O'][(x >> index & 1 | (o >> index & 1) << 1) as usize]
    })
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
