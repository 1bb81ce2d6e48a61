//! Reads 3×3 boards that are spelled exactly as a statement spells them, a word at a time.
//!
//! This path only ever accepts. Whatever it declines goes to the general stages, which alone
//! decide what is a fault.

use super::output::blank_letter;
use crate::game::ClassicBoard;
use crate::problem::{Problem, classic};

const SQUARES: usize = 9;
/// The lowest bit of each byte.
const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);
const NOT_A_SQUARE: u8 = 3;

/// Recognises the boards of one problem.
#[derive(Clone, Copy)]
pub(super) struct Recogniser {
    problem: Problem,
    blank: u8,
    digits: &'static [u8; 256],
}

/// The base-3 digit of each byte.
const fn digits_with_blank(blank: char) -> [u8; 256] {
    let mut digits = [NOT_A_SQUARE; 256];
    digits[blank as usize] = 0;
    digits[b'X' as usize] = 1;
    digits[b'O' as usize] = 2;
    digits
}

impl Recogniser {
    #[inline(always)]
    pub fn new(problem: Problem) -> Recogniser {
        let digits = match problem {
            Problem::Winner => &const { digits_with_blank(blank_letter(Problem::Winner)) },
            Problem::FinalState => &const { digits_with_blank(blank_letter(Problem::FinalState)) },
        };
        Recogniser { problem, blank: blank_letter(problem) as u8, digits }
    }

    /// The board that `text` spells, if every reading accepts it without remark.
    #[inline(always)]
    pub fn board(self, text: &[u8; SQUARES]) -> Option<ClassicBoard> {
        let [first_eight @ .., last] = *text;
        let word = u64::from_le_bytes(first_eight);
        // Among X, O, B and '.', only X has bit 4 and only O has bit 0. Spelling the word again
        // from those two bits then proves that it held nothing else.
        let x = word >> 4 & LOW_BITS;
        let o = word & LOW_BITS & !x;
        let blank = u64::from(self.blank);
        let respelled =
            blank * LOW_BITS + x * (u64::from(b'X') - blank) + o * (u64::from(b'O') - blank);
        let last = self.digits[usize::from(last)];
        if respelled != word || last == NOT_A_SQUARE {
            return None;
        }
        // Each multiplication joins neighbouring digits: into pairs, then into the whole number.
        let pairs = (x + 2 * o).wrapping_mul(3 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
        let number = pairs.wrapping_mul(2187 << 48 | 243 << 32 | 27 << 16 | 3) >> 48;
        let board = ClassicBoard(number as u16 + u16::from(last));
        (self.problem == Problem::FinalState || classic::is_in_progress(board)).then_some(board)
    }
}

/// Moves whole lines of plain boards from the front of `bytes` into `boards`, and counts them.
pub(super) fn read_lines(
    problem: Problem,
    allow_crlf: bool,
    bytes: &mut &[u8],
    boards: &mut [ClassicBoard],
) -> usize {
    let is_crlf = allow_crlf && bytes.get(SQUARES) == Some(&b'\r');
    // A loop of its own for each pairing, in which the blank and the stride are constants.
    match (problem, is_crlf) {
        (Problem::Winner, false) => read_run::<10>(Problem::Winner, b"\n", bytes, boards),
        (Problem::Winner, true) => read_run::<11>(Problem::Winner, b"\r\n", bytes, boards),
        (Problem::FinalState, false) => read_run::<10>(Problem::FinalState, b"\n", bytes, boards),
        (Problem::FinalState, true) => read_run::<11>(Problem::FinalState, b"\r\n", bytes, boards),
    }
}

#[inline(always)]
fn read_run<const STRIDE: usize>(
    problem: Problem,
    line_end: &[u8],
    bytes: &mut &[u8],
    boards: &mut [ClassicBoard],
) -> usize {
    let recogniser = Recogniser::new(problem);
    let mut count = 0;
    for (line, slot) in bytes.as_chunks::<STRIDE>().0.iter().zip(boards) {
        let text = line.split_first_chunk().filter(|&(_, end)| end == line_end);
        let Some(board) = text.and_then(|(text, _)| recogniser.board(text)) else { break };
        *slot = board;
        count += 1;
    }
    *bytes = &bytes[count * STRIDE..];
    count
}
