//! The signs that stand for the three kinds of square.

use std::str::FromStr;

use crate::game::Player;
use crate::text::characters::{is_bar, is_padding, is_separator, square};

const MAX_SIGNS: usize = 128;
const MAX_SIGN_LENGTH: usize = 16;

/// What stands on a square: a player's mark, or nothing.
pub(super) type Mark = Option<Player>;

/// By default `X`, `O`, and `B`, `.`, `_` or `-` for a blank, in either case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    /// Empty for the default.
    given: Vec<(Vec<char>, Mark)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum MarksError {
    #[error("expected the signs for X, O and a blank, such as 1,-1,0 or X,O,E")]
    Count,
    #[error("one sign cannot stand for two kinds of square")]
    Repeated,
    #[error(
        "a sign is a short word with no space, separator, bar, quote or bracket; only the blank may be empty or a space"
    )]
    Unusable,
}

impl Marks {
    pub fn are_given(&self) -> bool {
        !self.given.is_empty()
    }

    /// Whether an empty field is a blank.
    pub fn take_empty(&self) -> bool {
        self.given.iter().any(|(sign, _)| sign.is_empty())
    }

    fn take_space(&self) -> bool {
        self.given.iter().any(|(sign, _)| sign == &[' '])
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

    /// The player whose mark `word` is.
    pub fn player(&self, word: &[char]) -> Option<Player> {
        self.of_word(word, false).flatten()
    }

    pub(super) fn of_word(&self, word: &[char], strict: bool) -> Option<Mark> {
        if let (false, &[character]) = (self.are_given(), word) {
            return self.of_character(character, strict);
        }
        let lower = |text: &[char]| text.iter().map(char::to_ascii_lowercase).collect::<Vec<_>>();
        let exact = self.given.iter().find(|(sign, _)| sign == word);
        let alike = || {
            self.given
                .iter()
                .find(|(sign, _)| sign.len() == word.len() && lower(sign) == lower(word))
        };
        exact.or_else(alike).map(|&(_, mark)| mark)
    }
}

/// `X,O,BLANK`. Further signs are further blanks, and `1..9` stands for each number from 1 to 9.
impl FromStr for Marks {
    type Err = MarksError;

    fn from_str(text: &str) -> Result<Marks, MarksError> {
        let mut marks = Marks::default();
        let kinds = [Some(Player::X), Some(Player::O)].into_iter().chain(std::iter::repeat(None));
        for (word, mark) in text.split(',').zip(kinds) {
            let range = word.split_once("..").and_then(|(low, high)| {
                Some(low.parse::<u8>().ok()?..=high.parse().ok()?).filter(|_| mark.is_none())
            });
            let words: Vec<String> = match range {
                Some(range) => range.map(|number| number.to_string()).collect(),
                None => vec![if word == " " { word } else { word.trim() }.to_owned()],
            };
            for word in words {
                marks.add(word.chars().collect(), mark)?;
            }
        }
        (3..=MAX_SIGNS).contains(&marks.given.len()).then_some(marks).ok_or(MarksError::Count)
    }
}

impl Marks {
    fn add(&mut self, sign: Vec<char>, mark: Mark) -> Result<(), MarksError> {
        let is_reserved = |&character: &char| {
            is_separator(character)
                || is_bar(character)
                || "\"'[]".contains(character)
                || character.is_control()
        };
        let is_usable = match sign[..] {
            [] | [' '] => mark.is_none(),
            _ => sign.len() <= MAX_SIGN_LENGTH && !sign.iter().any(is_reserved),
        };
        if !is_usable {
            return Err(MarksError::Unusable);
        } else if self.given.iter().any(|(earlier, kind)| *earlier == sign && *kind != mark) {
            return Err(MarksError::Repeated);
        }
        self.given.push((sign, mark));
        Ok(())
    }
}
