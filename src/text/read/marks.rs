//! The signs that stand for the three kinds of square.

use crate::game::Player;
use crate::text::characters::{EMOJI_SELECTOR, is_padding, is_separator, square};

/// What stands on a square: a player's mark, or nothing.
pub(super) type Mark = Option<Player>;

/// The signs that stand for X, for O and for a blank.
///
/// By default they are `X`, `O`, and any of `B`, `.`, `_` and `-`, in either case. Others are parsed
/// from a list such as `1,-1,0`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// Empty for the default.
    pub(super) given: Vec<Sign>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Sign {
    /// Without emoji selectors.
    pub text: Vec<char>,
    pub mark: Mark,
    /// For one of a range of numbers: which it is, from 0, and of how many.
    pub place_in_range: Option<(usize, usize)>,
}

impl Marks {
    pub(crate) fn are_given(&self) -> bool {
        !self.given.is_empty()
    }

    /// Whether an empty field is a blank.
    pub(crate) fn take_empty(&self) -> bool {
        self.given.iter().any(|sign| sign.text.is_empty())
    }

    fn take_space(&self) -> bool {
        self.given.iter().any(|sign| sign.text == [' '])
    }

    /// Whether `character` can be dropped from the ends of a line with no square lost.
    #[inline]
    pub(super) fn is_padding(&self, character: char) -> bool {
        is_padding(character)
            && !(character == ' ' && self.take_space() || character == '\t' && self.take_empty())
    }

    #[inline]
    pub(super) fn is_separator(&self, character: char) -> bool {
        is_separator(character) && !(character == ' ' && self.take_space())
    }

    /// The square that a sign of one character stands for.
    #[inline]
    pub(super) fn of_character(&self, character: char, strict: bool) -> Option<Mark> {
        if self.are_given() {
            self.of_word(&[character], strict)
        } else {
            square(character).or((!strict && matches!(character, '_' | '-')).then_some(None))
        }
    }

    pub(super) fn of_word(&self, word: &[char], strict: bool) -> Option<Mark> {
        if let (false, &[character]) = (self.are_given(), word) {
            return self.of_character(character, strict);
        }
        self.given_sign(word).map(|sign| sign.mark)
    }

    /// The sign that `word` is exactly, or else but for letter case, or else as a number.
    pub(super) fn given_sign(&self, word: &[char]) -> Option<&Sign> {
        let signs = || self.given.iter();
        let letters = || word.iter().filter(|&&sign| sign != EMOJI_SELECTOR);
        let is_alike = |sign: &&Sign| {
            let lower_case = char::to_ascii_lowercase;
            sign.text.iter().map(lower_case).eq(letters().map(lower_case))
        };
        let equal = || {
            let value = self.are_given().then(|| number(word))??;
            signs().find(|sign| number(&sign.text) == Some(value))
        };
        signs().find(|sign| sign.text == word).or_else(|| signs().find(is_alike)).or_else(equal)
    }

    /// The length of the sign that `text` begins with, unless it could be more than one.
    pub(super) fn only_sign_at_front(&self, text: &[char]) -> Option<usize> {
        let mut signs =
            self.given.iter().filter(|sign| !sign.text.is_empty() && text.starts_with(&sign.text));
        let length = signs.next()?.text.len();
        signs.next().is_none().then_some(length)
    }
}

/// The value of `word`, if it is written as programs write a number. `001` is three signs.
fn number(word: &[char]) -> Option<f64> {
    let digits = word.strip_prefix(&['+']).or(word.strip_prefix(&['-'])).unwrap_or(word);
    let is_number = matches!(digits, ['0'..='9', ..])
        && !matches!(digits, ['0', '0'..='9', ..])
        && digits.iter().all(|sign| sign.is_ascii_digit() || ".eE+-".contains(*sign));
    is_number.then(|| String::from_iter(word).parse().ok())?
}
