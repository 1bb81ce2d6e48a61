//! The lines that their spelling alone tells apart: a count, `end`, a ruled line.

use super::spelling::Grammar;
use crate::text::characters::is_bar;

/// With a ninth digit, a line could be a board written in digits.
pub(super) const MAX_COUNT_DIGITS: usize = 8;

pub(super) fn is_end(text: &[char]) -> bool {
    is_word(text, "end")
}

/// Whether `text` is `word` in any letter case.
pub(super) fn is_word(text: &[char], word: &str) -> bool {
    text.iter().map(char::to_ascii_lowercase).eq(word.chars())
}

/// Whether a line is a count, or a faulty attempt at one. `0XOXOXOXO` is an attempt at a board, and
/// `1 X · ·` at a row.
pub(super) fn is_meant_as_count(text: &[char], grammar: &Grammar) -> bool {
    if text.iter().all(char::is_ascii_digit) {
        return text.len() <= MAX_COUNT_DIGITS || text.len() != grammar.squares();
    }
    matches!(text, ['1'..='9', ..] | ['+' | '-', '1'..='9', ..])
        && !grammar.likeness(text).looks_like_squares()
}

/// Whether a line among the boards is a count. A row of zeros is more likely a row of Os.
pub(super) fn is_stray_count(text: &[char]) -> bool {
    text.len() <= MAX_COUNT_DIGITS
        && text.iter().all(char::is_ascii_digit)
        && text.first() != Some(&'0')
}

/// The first line by which Excel names a file's separator.
pub(super) fn is_separator_hint(text: &[char]) -> bool {
    matches!(text, ['s', 'e', 'p', '=', ',' | ';'] | ['"', 's', 'e', 'p', '=', ',' | ';', '"'])
}

/// What a spreadsheet pads a short row with.
pub(super) fn is_filler(character: char) -> bool {
    matches!(character, ',' | ';' | '\t' | ' ')
}

/// Whether a line is drawn with nothing but the strokes of a ruled line.
pub(super) fn is_rule(text: &[char]) -> bool {
    let is_stroke = |&character: &char| {
        matches!(character, '-' | '_' | '=' | '—' | '\u{2500}'..='\u{257f}') && !is_bar(character)
    };
    let is_joint = |&character: &char| matches!(character, '+' | ' ') || is_bar(character);
    text.iter().any(is_stroke)
        && text.iter().all(|character| is_stroke(character) || is_joint(character))
}
