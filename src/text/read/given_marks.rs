//! The marks that a user names.

use std::str::FromStr;

use super::marks::{Marks, Sign};
use crate::game::Player;
use crate::text::characters::{EMOJI_SELECTOR, is_bar, is_separator};

const MAX_SIGNS: usize = 128;
const MAX_SIGN_LENGTH: usize = 32;

/// Why a string is no list of [`Marks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MarksError {
    /// It has too few signs, or too many.
    #[error("expected the signs for X, O and a blank, such as 1,-1,0 or X,O,E")]
    Count,
    /// It gives one sign two meanings.
    #[error("one sign cannot stand for two kinds of square")]
    Repeated,
    /// A sign could not be told from what stands between squares.
    #[error(
        "a sign is a short word with no space, separator, bar, quote or bracket; only the blank may be empty or a space"
    )]
    Unusable,
}

/// `X,O,BLANK`. Further signs are further blanks, and `1..9` says that a blank is
/// its own square's number.
impl FromStr for Marks {
    type Err = MarksError;

    fn from_str(text: &str) -> Result<Marks, MarksError> {
        let mut marks = Marks::default();
        let kinds = [Some(Player::X), Some(Player::O)].into_iter().chain(std::iter::repeat(None));
        for (word, mark) in text.split(',').zip(kinds) {
            let range = word.split_once("..").and_then(|(low, high)| {
                Some(low.parse::<u8>().ok()?..=high.parse().ok()?).filter(|_| mark.is_none())
            });
            let is_range = range.is_some();
            let words: Vec<String> = match range {
                Some(range) => range.map(|number| number.to_string()).collect(),
                None => vec![if word == " " { word } else { word.trim() }.to_owned()],
            };
            for (nth, word) in words.iter().enumerate() {
                let text = word.chars().filter(|&sign| sign != EMOJI_SELECTOR).collect();
                let place_in_range = is_range.then_some((nth, words.len()));
                marks.add(Sign { text, mark, place_in_range })?;
            }
        }
        (3..=MAX_SIGNS).contains(&marks.given.len()).then_some(marks).ok_or(MarksError::Count)
    }
}

impl Marks {
    /// The player whose mark `word` is.
    pub(crate) fn player(&self, word: &[char]) -> Option<Player> {
        self.of_word(word, false).flatten()
    }

    fn add(&mut self, sign: Sign) -> Result<(), MarksError> {
        let is_reserved = |&character: &char| {
            is_separator(character)
                || is_bar(character)
                || "\"'[]".contains(character)
                || character.is_control()
        };
        let is_usable = match sign.text[..] {
            [] | [' '] => sign.mark.is_none(),
            _ => sign.text.len() <= MAX_SIGN_LENGTH && !sign.text.iter().any(is_reserved),
        };
        let contradicts = |earlier: &Sign| earlier.text == sign.text && earlier.mark != sign.mark;
        if !is_usable {
            return Err(MarksError::Unusable);
        } else if self.given.iter().any(contradicts) {
            return Err(MarksError::Repeated);
        }
        self.given.push(sign);
        Ok(())
    }
}
