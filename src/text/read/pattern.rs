//! Reads boards that are laid out byte for byte like those before them, whatever that layout is.
//!
//! What the general stages make of a line depends on where its squares stand, and not on which of
//! them are X, O or the statement's blank. So once they have read two boards of one layout without
//! a remark, they would read a third in the same way, and be left in the same state.
//!
//! This path only ever accepts. Whatever it declines goes to the general stages.

use super::options::Case;
use crate::game::Board;
use crate::problem::Problem;
use crate::text::write::blank_letter;

/// What may stand between the squares. No other character has a byte that could be taken for one.
const PUNCTUATION: &[u8] = b"\0\t\n\r ,;/|\"'[]-+=";
/// Stands for any square.
const SQUARE: u8 = b'X';

/// Each byte as itself, or as [`SQUARE`].
type Outline = [u8; 256];

static OUTLINES: [Outline; 2] = [outline(Problem::Winner), outline(Problem::FinalState)];

const fn outline(problem: Problem) -> Outline {
    let (mut outline, mut byte) = ([0; 256], 0);
    while byte < outline.len() {
        let capital = (byte as u8).to_ascii_uppercase();
        let is_square = matches!(capital, b'X' | b'O') || capital == blank_letter(problem) as u8;
        outline[byte] = if is_square { SQUARE } else { byte as u8 };
        byte += 1;
    }
    outline
}

/// Whether two texts differ only in what is on their squares.
#[inline]
fn are_alike(problem: Problem, first: &[u8], second: &[u8]) -> bool {
    let outline = |byte: &u8| OUTLINES[problem as usize][usize::from(*byte)];
    first.len() == second.len() && first.iter().map(outline).eq(second.iter().map(outline))
}

/// The latest boards of one chunk, since anything but the general stages had a word to say.
#[derive(Default)]
pub(super) struct Recent<'a> {
    /// The line of the latest case, and the input after it.
    latest: Option<(u64, &'a [u8])>,
    /// The text from the end of the case before that one to its own end.
    text: &'a [u8],
}

impl<'a> Recent<'a> {
    /// Notes a case that ends where `unread` begins, and returns any pattern that it confirms.
    #[inline]
    pub fn note(&mut self, case: Case, unread: &'a [u8]) -> Option<Pattern<'a>> {
        let (line, before) = self.latest.replace((case.line, unread))?;
        let text = &before[..before.len() - unread.len()];
        let earlier = std::mem::replace(&mut self.text, text);
        are_alike(case.problem, earlier, text).then(|| Pattern::of(text, case, case.line - line))?
    }
}

pub(super) struct Pattern<'a> {
    text: &'a [u8],
    /// Where each square stands in `text`.
    offsets: [u16; 64],
    /// How many lines `text` has.
    pub lines: u64,
    latest: Case,
}

impl<'a> Pattern<'a> {
    /// `None` unless each square of `case` is one byte of `text`, and the rest is punctuation.
    fn of(text: &'a [u8], case: Case, lines: u64) -> Option<Pattern<'a>> {
        let (mut offsets, mut squares) = ([0; 64], 0);
        for (offset, byte) in text.iter().enumerate() {
            if OUTLINES[case.problem as usize][usize::from(*byte)] == SQUARE {
                *offsets.get_mut(squares)? = u16::try_from(offset).ok()?;
                squares += 1;
            } else if !PUNCTUATION.contains(byte) {
                return None;
            }
        }
        let pattern = Pattern { text, offsets, lines, latest: case };
        (squares == case.board.size().squares() as usize).then_some(pattern)
    }

    /// Takes the next case from `bytes`, if it has this layout and nothing speaks against it.
    #[inline]
    pub fn next(&mut self, bytes: &mut &[u8]) -> Option<Case> {
        let (Case { problem, line, .. }, size) = (self.latest, self.latest.board.size());
        let (text, rest) = bytes.split_at_checked(self.text.len())?;
        let (mut x, mut o) = (0, 0);
        for &offset in self.offsets[..size.squares() as usize].iter().rev() {
            let letter = text[usize::from(offset)] | b' ';
            (x, o) = (x << 1 | u64::from(letter == b'x'), o << 1 | u64::from(letter == b'o'));
        }
        let board = Board::from_bitboards(size, x, o)?;
        (are_alike(problem, self.text, text) && problem.admits(board)).then(|| {
            (*bytes, self.latest) = (rest, Case { problem, board, line: line + self.lines });
            self.latest
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_boards_of_one_layout_let_the_next_be_read_without_the_general_stages() {
        for [first, second, third] in [
            ["xo.ox...x\n", "XOXOXOXOX\n", "....o....\n"],
            [
                "\nX,O,.\r\nO,X,.\r\n.,.,X\r",
                "\nX,O,X\r\nO,X,O\r\nX,O,X\r",
                "\n.,.,.\r\n.,O,.\r\n.,.,.\r",
            ],
        ] {
            let file = [first, second, third, "end\n"].concat();
            let case = |text: &str, line| Case {
                problem: Problem::FinalState,
                board: text.parse().unwrap(),
                line,
            };
            let (mut recent, mut unread) = (Recent::default(), file.as_bytes());
            assert!(recent.note(case(first, 1), unread).is_none());
            unread = &unread[first.len()..];
            assert!(recent.note(case(first, 4), unread).is_none());
            unread = &unread[second.len()..];
            let mut pattern = recent.note(case(second, 7), unread).unwrap();
            assert_eq!(
                [pattern.next(&mut unread), pattern.next(&mut unread)],
                [Some(case(third, 10)), None]
            );
            assert_eq!(unread, b"end\n");
        }
    }
}
