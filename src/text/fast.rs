//! Reads 3×3 boards that are spelled exactly as a statement spells them, two squares at a time.
//!
//! This path only ever accepts. Whatever it declines goes to the general stages, which alone
//! decide what is a fault.

use super::output::blank_letter;
use crate::game::ClassicBoard;
use crate::problem::{Answer, Problem, classic};

const SQUARES: usize = 9;
/// A digit so large that any number with it is no board's, which saves a test for each square.
const NOT_SQUARES: u16 = ClassicBoard::COUNT as u16;

/// What bytes are worth as base-3 digits. Text that is read here touches a dozen cache lines of it.
struct Digits {
    of_byte: [u16; 1 << 8],
    /// Indexed by two bytes as a little-endian word.
    of_pair: [u16; 1 << 16],
}

static WINNER_DIGITS: Digits = Digits::of(Problem::Winner);
static FINAL_STATE_DIGITS: Digits = Digits::of(Problem::FinalState);

impl Digits {
    const fn of(problem: Problem) -> Digits {
        let letters = [blank_letter(problem) as usize, 'X' as usize, 'O' as usize];
        let mut digits = Digits { of_byte: [NOT_SQUARES; 1 << 8], of_pair: [NOT_SQUARES; 1 << 16] };
        let mut value = 0;
        while value < 9 {
            digits.of_byte[letters[value % 3]] = value as u16 % 3;
            digits.of_pair[letters[value / 3] + 256 * letters[value % 3]] = value as u16;
            value += 1;
        }
        digits
    }
}

/// The board that `text` spells and its answer, if every reading accepts it without remark.
#[inline(always)]
pub(crate) fn read_plain(problem: Problem, text: &[u8]) -> Option<(ClassicBoard, Answer)> {
    let digits = if problem == Problem::Winner { &WINNER_DIGITS } else { &FINAL_STATE_DIGITS };
    let [first_eight @ .., last]: [u8; SQUARES] = text.try_into().ok()?;
    let word = u64::from_le_bytes(first_eight);
    let pair = |nth: u32| usize::from(digits.of_pair[usize::from((word >> (16 * nth)) as u16)]);
    let last = usize::from(digits.of_byte[usize::from(last)]);
    let number = (pair(0) * 9 + pair(1)) * 243 + (pair(2) * 9 + pair(3)) * 3 + last;
    let board = (number < ClassicBoard::COUNT).then_some(ClassicBoard(number as u16))?;
    Some((board, classic::answer(problem, board)?))
}

/// Moves whole lines of plain boards from the front of `bytes` into the slices, and counts them.
pub(super) fn read_lines(
    problem: Problem,
    allow_crlf: bool,
    bytes: &mut &[u8],
    boards: &mut [ClassicBoard],
    answers: &mut [Answer],
) -> usize {
    let is_crlf = allow_crlf && bytes.get(SQUARES) == Some(&b'\r');
    let slots = boards.iter_mut().zip(answers);
    // A loop of its own for each pairing, in which the tables and the stride are constants.
    match (problem, is_crlf) {
        (Problem::Winner, false) => read_run::<10>(Problem::Winner, b"\n", bytes, slots),
        (Problem::Winner, true) => read_run::<11>(Problem::Winner, b"\r\n", bytes, slots),
        (Problem::FinalState, false) => read_run::<10>(Problem::FinalState, b"\n", bytes, slots),
        (Problem::FinalState, true) => read_run::<11>(Problem::FinalState, b"\r\n", bytes, slots),
    }
}

#[inline(always)]
fn read_run<'a, const STRIDE: usize>(
    problem: Problem,
    line_end: &[u8],
    bytes: &mut &[u8],
    slots: impl Iterator<Item = (&'a mut ClassicBoard, &'a mut Answer)>,
) -> usize {
    let mut count = 0;
    for (line, (board, answer)) in bytes.as_chunks::<STRIDE>().0.iter().zip(slots) {
        let (text, end) = line.split_at(SQUARES);
        let Some(read) = (end == line_end).then(|| read_plain(problem, text)).flatten() else {
            break;
        };
        (*board, *answer) = read;
        count += 1;
    }
    *bytes = &bytes[count * STRIDE..];
    count
}
