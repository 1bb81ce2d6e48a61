//! Whether a line of words is near a board or a row, or is a heading, as `docs/formats.md` says under
//! "Near a board".

use oxo_judge::Size;

use super::spelling::{BARS, PADDING, Spelling, is_end};

const SQUARES: &str = "XOBxob.";
const WRONG_BLANKS: &str = "-_·–—．";
/// Cyrillic, Greek and full-width letters, symbols, and the rest.
const LOOK_ALIKES: &str = "ХхОоВвΧχΟοΒβＸｘＯｏＢｂ×✕✖✗✘❌○◯〇⭕0…\0";
const QUOTES: &str = "\"'`“”‘’„«»";

fn counts(sign: char) -> bool {
    let is_invisible = sign.is_whitespace()
        || sign.is_control() && sign != '\0'
        || matches!(sign, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    !(is_invisible || "/,;".contains(sign) || QUOTES.contains(sign))
}

fn looks_like_square(sign: char) -> bool {
    [SQUARES, WRONG_BLANKS, LOOK_ALIKES].iter().any(|signs| signs.contains(sign))
}

/// A line, measured against the size of a board.
pub(super) struct Words<'a> {
    text: &'a str,
    size: Size,
    /// Without separators, quotes and what cannot be seen.
    counted: String,
    length: usize,
    like_squares: usize,
    like_squares_or_digits: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str, size: Size) -> Words<'a> {
        let counted: String = text.chars().filter(|&sign| counts(sign)).collect();
        Words {
            text,
            size,
            length: counted.chars().count(),
            like_squares: counted.matches(looks_like_square).count(),
            like_squares_or_digits: counted
                .matches(|sign: char| looks_like_square(sign) || sign.is_ascii_digit())
                .count(),
            counted,
        }
    }

    fn board(&self) -> usize {
        self.size.squares() as usize
    }

    fn is_near_board(&self) -> bool {
        if self.counted.chars().all(|sign| WRONG_BLANKS.contains(sign)) {
            return self.length > 0 && self.length.abs_diff(self.board()) <= 1;
        }
        let runs = self.counted.split(|sign| !looks_like_square(sign));
        let longest_run = runs.map(|run| run.matches(|sign| SQUARES.contains(sign)).count()).max();
        self.like_squares == self.length
            || 2 * self.like_squares > self.length && 2 * self.like_squares >= self.board()
            || 3 * longest_run.unwrap_or(0) >= 2 * self.board().max(9)
    }

    pub fn is_near_row(&self) -> bool {
        let (signs, columns) = (self.counted.replace(BARS, ""), self.size.columns() as usize);
        let length = signs.chars().count();
        let has_digits = signs.contains(|sign| ('1'..='9').contains(&sign));
        let squares = self.like_squares - if has_digits { signs.matches('0').count() } else { 0 };
        let is_row_sized = self.text.contains(BARS) || 2 * length < columns + self.board();
        let has_other_blanks =
            length == columns && signs.contains(['X', 'O', 'x', 'o']) && !self.has_letter();
        self.size.rows() > 1 && (is_row_sized && 2 * squares >= length || has_other_blanks)
    }

    fn has_letter(&self) -> bool {
        self.text.contains(|sign: char| sign.is_alphabetic() && !looks_like_square(sign))
    }

    pub fn is_prose(&self) -> bool {
        let digits = self.counted.strip_prefix(['+', '-']).unwrap_or(&self.counted);
        let is_count = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
        let is_binary = self.text.contains(|sign: char| sign.is_control() && sign != '\t');
        !(is_count || is_binary || self.is_near_board())
    }

    pub fn is_heading(&self) -> bool {
        let letters = self.text.strip_suffix(':').unwrap_or(self.text).replace(' ', "");
        let is_plain_english = letters.bytes().all(|letter| letter.is_ascii_alphabetic())
            && 2 * letters.matches(|sign| SQUARES.contains(sign)).count() < letters.len()
            && !is_end(&letters);
        let is_data = self.text.contains(|sign: char| {
            sign.is_control() || BARS.contains(&sign) || ",;[]{}\u{fffd}".contains(sign)
        });
        let is_mistyped_board =
            self.length <= self.board() + 1 && 2 * self.like_squares_or_digits > self.length;
        let unsigned = self.text.strip_prefix(['+', '-']).unwrap_or(self.text);
        let is_like_count = unsigned.starts_with(|sign| ('1'..='9').contains(&sign));
        let is_other = is_data || is_mistyped_board || is_like_count || is_end(self.text);
        is_plain_english
            || self.has_letter() && !is_other && !self.is_near_board() && !self.holds_board()
    }

    /// Whether a heading could be a row of a grid in unknown signs.
    pub fn could_be_row(&self) -> bool {
        self.length == self.size.columns() as usize && self.like_squares_or_digits > 0
    }

    /// Whether one of its words is a board, or a run of them are the squares of one.
    fn holds_board(&self) -> bool {
        let words = self.text.split(|sign| PADDING.contains(&sign) || ":=\"'".contains(sign));
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let is_board = |word: &&str| {
            Spelling(self.size).squares(word).is_some_and(|(signs, _)| signs.len() == self.board())
        };
        let is_square = |word: &&str| word.len() == 1 && "XOBxob._-".contains(word);
        words.iter().any(is_board)
            || words.windows(self.board()).any(|run| run.iter().all(is_square))
    }
}
