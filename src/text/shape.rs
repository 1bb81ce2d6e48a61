//! Tells kinds of line apart: a count, `end`, a heading, prose, or an attempt at a board.

use super::characters::{Mistake, is_separator, square};
use crate::game::Size;

/// With a ninth digit, a line could be a board written in digits.
pub(super) const MAX_COUNT_DIGITS: usize = 8;

pub(super) fn is_end(text: &[char]) -> bool {
    text.iter().map(char::to_ascii_lowercase).eq("end".chars())
}

/// Whether a line is a count, or a faulty attempt at one. `0XOXOXOXO` is an attempt at a board.
pub(super) fn is_meant_as_count(text: &[char], size: Size) -> bool {
    if text.iter().all(char::is_ascii_digit) {
        return text.len() <= MAX_COUNT_DIGITS || text.len() != size.squares() as usize;
    }
    matches!(text, ['1'..='9', ..] | ['+' | '-', '1'..='9', ..]) && !is_near_board(text, size)
}

/// Whether a line among the boards is a count. A row of zeros is more likely a row of Os.
pub(super) fn is_stray_count(text: &[char]) -> bool {
    text.len() <= MAX_COUNT_DIGITS
        && text.iter().all(char::is_ascii_digit)
        && text.first() != Some(&'0')
}

pub(super) fn is_heading(text: &[char]) -> bool {
    let words = text.strip_suffix(&[':']).unwrap_or(text);
    let letters: Vec<char> = words.iter().copied().filter(|&character| character != ' ').collect();
    let squares = letters.iter().filter(|&&letter| square(letter).is_some()).count();
    letters.iter().all(char::is_ascii_alphabetic)
        && 2 * squares < letters.len()
        && !is_end(&letters)
}

/// Whether a line after the close can be ignored with no risk of losing a case.
pub(super) fn is_prose(text: &[char], size: Size) -> bool {
    let is_binary = text.iter().any(|&character| character.is_control() && character != '\t');
    let visible: Vec<char> =
        text.iter().copied().filter(|&character| is_significant(character)).collect();
    let digits = visible.strip_prefix(&['+']).or(visible.strip_prefix(&['-'])).unwrap_or(&visible);
    let is_count = !digits.is_empty() && digits.iter().all(char::is_ascii_digit);
    !(is_binary || is_count || is_near_board(text, size))
}

/// Whether a line is mostly squares, or holds most of a board.
fn is_near_board(text: &[char], size: Size) -> bool {
    let board = size.squares() as usize;
    let significant = || text.iter().copied().filter(|&character| is_significant(character));
    let length = significant().count();
    let squares = significant().filter(|&character| resembles_square(character)).count();
    if significant().all(|character| Mistake::of(character) == Some(Mistake::WrongBlank)) {
        // A rule of dashes, unless it is about as long as an empty board.
        return length > 0 && length.abs_diff(board) <= 1;
    }
    let is_row = squares == length;
    let is_mostly_squares = 2 * squares > length && 2 * squares >= board;
    let holds_board = text
        .split(|&character| !resembles_square(character) && is_significant(character))
        .map(|run| run.iter().filter(|&&character| square(character).is_some()).count())
        .any(|run| 3 * run >= 2 * board.max(9));
    is_row || is_mostly_squares || holds_board
}

fn is_significant(character: char) -> bool {
    !is_separator(character)
        && !matches!(Mistake::of(character), Some(Mistake::Quote | Mistake::Invisible))
}

fn resembles_square(character: char) -> bool {
    square(character).is_some() || is_significant(character) && Mistake::of(character).is_some()
}
