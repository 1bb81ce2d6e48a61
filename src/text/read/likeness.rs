//! What some text that is no board comes close to: a board, a row, a name, a heading or a header.
//!
//! Every reader asks here. `docs/formats.md` has the same definitions, under "Headings and footers".

use std::borrow::Cow;

use super::drawing::{is_row_in_context, opens_list};
use super::line_kind::{is_end, is_meant_as_count, is_rule};
use super::span::Span;
use super::spelling::Grammar;
use crate::text::characters::{Mistake, is_bar, is_separator, square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Mark,
    Blank,
    /// A blank, or else the stroke of a ruled line.
    Dash,
    LookAlike,
    Bar,
    Digit,
    Letter,
    Other,
}

impl Kind {
    fn is_like_square(self) -> bool {
        matches!(self, Kind::Mark | Kind::Blank | Kind::Dash | Kind::LookAlike)
    }
}

/// A line or a cell, to be measured against a board.
pub struct Likeness<'a> {
    grammar: &'a Grammar,
    text: Cow<'a, [char]>,
    /// All but its separators, its quotes and what cannot be seen.
    signs: Vec<(char, Kind)>,
}

impl Grammar {
    pub fn likeness<'a>(&'a self, text: impl Into<Cow<'a, [char]>>) -> Likeness<'a> {
        let (text, mut signs) = (text.into(), Vec::new());
        let is_seen = |sign: &&char| {
            !matches!(Mistake::of(**sign), Some(Mistake::Quote | Mistake::Invisible))
        };
        for word in text.split(|&sign| is_separator(sign)).filter(|word| !word.is_empty()) {
            match self.marks.given_sign(word) {
                Some(given) => {
                    signs.push((word[0], given.mark.map_or(Kind::Blank, |_| Kind::Mark)))
                }
                None => signs.extend(word.iter().filter(is_seen).map(|&it| (it, self.kind_of(it)))),
            }
        }
        Likeness { grammar: self, text, signs }
    }

    fn kind_of(&self, sign: char) -> Kind {
        let mistake = Mistake::of(sign).filter(|_| !self.marks.are_given());
        match self.marks.of_character(sign, true) {
            Some(Some(_)) => Kind::Mark,
            Some(None) => Kind::Blank,
            None if mistake == Some(Mistake::WrongBlank) => Kind::Dash,
            None if mistake.is_some() => Kind::LookAlike,
            None if is_bar(sign) => Kind::Bar,
            None if sign.is_ascii_digit() => Kind::Digit,
            None if sign.is_alphabetic() => Kind::Letter,
            None => Kind::Other,
        }
    }
}

impl Likeness<'_> {
    fn count(&self, test: impl Fn(Kind) -> bool) -> usize {
        self.signs.iter().filter(|&&(_, kind)| test(kind)).count()
    }

    fn has(&self, wanted: Kind) -> bool {
        self.count(|kind| kind == wanted) > 0
    }

    fn span(&self) -> Span<'_> {
        Span { text: &self.text, start: 0 }
    }

    /// How many signs it has, beside its bars.
    fn length(&self) -> usize {
        self.count(|kind| kind != Kind::Bar)
    }

    /// The signs that are neither squares nor bars.
    pub(super) fn strangers(&self) -> impl Iterator<Item = char> {
        let is_known = |kind| matches!(kind, Kind::Mark | Kind::Blank | Kind::Dash | Kind::Bar);
        self.signs.iter().filter(move |&&(_, kind)| !is_known(kind)).map(|&(sign, _)| sign)
    }

    pub(super) fn is_as_long_as_a_row(&self) -> bool {
        self.grammar.size.rows() > 1 && self.length() == self.grammar.columns()
    }

    /// Whether one letter or digit stands apart, before as many signs as a row has.
    fn is_label_and_row(&self) -> bool {
        matches!(self.signs[..], [(_, Kind::Digit | Kind::Letter), ..])
            && self.text.get(1).is_some_and(|&sign| is_separator(sign) || is_bar(sign))
            && self.length() == 1 + self.grammar.columns()
    }

    /// The one test for text that must not be skipped, as a heading, as a footer or in a log.
    pub fn may_be_case(&self) -> bool {
        let (grammar, span) = (self.grammar, self.span());
        self.looks_like_squares()
            || self.holds_board()
            || grammar.spell(span).is_ok()
            || opens_list(span)
            || is_row_in_context(grammar, span)
    }

    /// Whether it is more like a board or a row, however damaged, than like words.
    pub(super) fn looks_like_squares(&self) -> bool {
        let (row, board) = (self.grammar.columns(), self.grammar.squares());
        let length = if self.is_label_and_row() { row } else { self.length() };
        if is_rule(&self.text) {
            return self.count(|kind| kind == Kind::Dash) == length && length.abs_diff(board) <= 1;
        }
        // Among other digits, a zero is a digit too.
        let zeros = self.signs.iter().filter(|&&sign| sign == ('0', Kind::LookAlike)).count();
        let squares = self.count(Kind::is_like_square) - usize::from(self.has(Kind::Digit)) * zeros;
        let is_exact = |&&(_, kind): &&(char, Kind)| matches!(kind, Kind::Mark | Kind::Blank);
        let runs = self.signs.split(|&(_, kind)| !kind.is_like_square());
        let longest_run = runs.map(|run| run.iter().filter(is_exact).count()).max().unwrap_or(0);

        let is_mostly_squares = 2 * squares + usize::from(self.has(Kind::Bar)) > length.max(row);
        let has_most_of_a_board = 3 * longest_run >= 2 * board.max(9);
        let has_unknown_blanks =
            [row, board].contains(&length) && self.has(Kind::Mark) && !self.has(Kind::Letter);
        is_mostly_squares || has_most_of_a_board || has_unknown_blanks
    }

    /// Whether it was more likely meant as a row than as a board or as words.
    pub(super) fn is_near_row(&self) -> bool {
        let is_short = 2 * self.length() < self.grammar.columns() + self.grammar.squares();
        self.grammar.size.rows() > 1
            && (is_short || self.has(Kind::Bar))
            && self.looks_like_squares()
    }

    /// Whether it can only be a row, in which one wrong sign stands for some squares, as in `*X*`.
    pub(super) fn is_misspelled_row(&self) -> bool {
        let first = self.strangers().next();
        self.is_as_long_as_a_row()
            && (self.has(Kind::Mark) || self.has(Kind::Blank))
            && self.strangers().all(|sign| Some(sign) == first)
    }

    /// Whether it could be a row in unknown signs, or a ruled line in unknown strokes such as `*****`.
    pub(super) fn is_divider(&self) -> bool {
        let is_repeated = matches!(self.signs[..], [(first, Kind::Other), _, _, ..]
            if self.signs.iter().all(|&(sign, _)| sign == first));
        is_repeated || self.is_as_long_as_a_row() && !self.is_near_row()
    }

    pub fn holds_board(&self) -> bool {
        !self.grammar.strict && !self.grammar.boards_within(self.span()).is_empty()
    }

    /// Whether it can be ignored after the close: it is no case, no count and no binary data.
    pub(super) fn is_footer(&self) -> bool {
        let is_binary = self.text.iter().any(|&sign| sign.is_control() && sign != '\t');
        let is_signed = matches!(self.signs[..], [('+' | '-', _), ..]);
        let digits = &self.signs[usize::from(is_signed)..];
        let is_count = !digits.is_empty() && digits.iter().all(|(sign, _)| sign.is_ascii_digit());
        !(is_binary || is_count || self.may_be_case())
    }

    /// Whether, in the column of the boards, it is data however faulty, and not that column's name.
    pub fn is_mistyped_board(&self) -> bool {
        let least = self.text.len().max(self.grammar.squares() / 2);
        let is_square = |sign: &&char| square(**sign).is_some();
        let digits = self.text.iter().filter(|sign| sign.is_ascii_digit()).count();
        let squares =
            self.count(Kind::is_like_square).max(self.text.iter().filter(is_square).count());
        let is_all_squares = self.signs.len() > 1 && squares >= self.signs.len();
        2 * squares.max(digits) > least
            || is_all_squares
            || self.looks_like_squares() && !self.is_near_row()
    }

    /// Whether it can hardly be anything but a name.
    pub fn is_name(&self) -> bool {
        self.has(Kind::Letter) && !self.is_mistyped_board()
    }

    /// Whether it is words, with none of the punctuation of data, and is no case, count or `end`.
    pub(super) fn is_heading(&self) -> bool {
        let (grammar, text) = (self.grammar, &self.text[..]);
        let is_data =
            |&sign: &char| sign.is_control() || is_bar(sign) || ",;[]{}\u{fffd}".contains(sign);
        let is_words = self.has(Kind::Letter) && !text.iter().any(is_data);
        // Under other marks, any word as long as a row or a board may be a mistyped one.
        let word_length = text.iter().filter(|sign| sign.is_alphanumeric()).count();
        let may_be_mistyped = grammar.marks.are_given()
            && [grammar.columns(), grammar.squares()].contains(&word_length);
        let is_framing = is_end(text) || is_meant_as_count(text, grammar);
        is_words && !is_framing && !may_be_mistyped && !self.may_be_case()
    }

    /// Whether it is parted as a board is: into squares, into rows, or not at all.
    pub(super) fn is_shaped_like_board(&self) -> bool {
        let words = self.text.split(|&sign| is_separator(sign)).filter(|word| !word.is_empty());
        let has_words_of = |length: usize| words.clone().all(|word| word.len() == length);
        let (row, board) = (self.grammar.columns(), self.grammar.squares());
        self.signs.len() == board
            && !self.text.ends_with(&[':'])
            && [1, row, board].into_iter().any(has_words_of)
    }

    /// Whether this heading could also be the first row of a grid.
    pub(super) fn could_be_row(&self) -> bool {
        let is_like_square = |kind: Kind| kind.is_like_square() || kind == Kind::Digit;
        self.signs.len() == self.grammar.columns() && self.count(is_like_square) > 0
    }
}

/// Whether `fields` are the header of a table: there are several, and at least half are names.
pub fn is_header<T>(fields: &[T], is_name: impl Fn(&T) -> bool) -> bool {
    fields.len() > 1 && 2 * fields.iter().filter(|field| is_name(field)).count() >= fields.len()
}
