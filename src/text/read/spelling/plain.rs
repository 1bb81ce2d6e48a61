//! Squares with separators between them: `X,O,.`, `X O .` or `XO./OX./..X`.

use super::squares::{Form, Grammar, Miss, Squares};
use crate::text::read::span::Span;
use crate::text::report::Fault;

impl Grammar {
    /// Slashes part whole rows, and any other separator single squares.
    pub fn separated(&self, span: Span<'_>) -> Result<Squares, Miss> {
        let is_separator = |character| self.marks.is_separator(character);
        let Some((_, first)) = span.find(is_separator) else {
            let mut squares = Squares::default();
            return self
                .bare(span.text.iter().copied())
                .or_else(|| self.push_word(&mut squares, span.text).then_some(squares))
                .or_else(|| self.unseparated_words(span.text))
                .ok_or_else(|| self.stranger(span).unwrap_or((span.start, Fault::CrowdedCell)));
        };
        self.fields(span, first).map_err(|fault| {
            let mixed = span.find(|other| is_separator(other) && other != first);
            let mixed =
                mixed.map(|(offset, found)| (offset, Fault::MixedSeparators { first, found }));
            // A given sign may be a word, whose letters are no strangers.
            self.stranger(span).filter(|_| !self.marks.are_given()).or(mixed).unwrap_or(fault)
        })
    }

    /// Signs of several characters with nothing between them, such as `1-10`.
    fn unseparated_words(&self, mut text: &[char]) -> Option<Squares> {
        let mut squares = Squares::default();
        while !text.is_empty() {
            let length = self.marks.only_sign_at_front(text)?;
            self.push_word(&mut squares, &text[..length]).then_some(())?;
            text = &text[length..];
        }
        Some(squares)
    }

    fn fields(&self, span: Span<'_>, separator: char) -> Result<Squares, Miss> {
        let form = if separator == ' ' { Form::Bare } else { Form::Separated };
        let mut squares = Squares { form, ..Squares::default() };
        for field in span.split(|character| character == separator) {
            let fault = match (separator, field.text.len()) {
                ('/', found) => match self.bare(field.text.iter().copied()) {
                    Some(row) if found == self.columns() => {
                        squares.append(&row);
                        continue;
                    }
                    _ => (field.start, Fault::WrongRowLength { found, size: self.size }),
                },
                // A run of spaces is one separator, but two tabs or commas enclose an empty cell.
                (' ', 0) => continue,
                _ if self.push_word(&mut squares, field.text) => continue,
                (_, 0) => (field.start, Fault::EmptyField),
                _ => (field.start + 1, Fault::MissingSeparator(separator)),
            };
            return Err(self.stranger(field).unwrap_or(fault));
        }
        let is_spaced_board = separator == ' ' && squares.count == self.squares();
        if is_spaced_board && !self.strict && self.has_wider_gaps(span) {
            return Err((span.start, Fault::RowsSideBySide));
        }
        Ok(squares)
    }

    /// Whether each row's worth of these spaced squares stands apart, as in grids side by side.
    fn has_wider_gaps(&self, span: Span<'_>) -> bool {
        let has_wide_gap = span.text.windows(2).any(|pair| pair == [' '; 2]);
        if self.size.rows() == 1 || self.columns() == 1 || !has_wide_gap {
            return false;
        }
        let signs: Vec<_> =
            span.split(|sign| sign == ' ').filter(|it| !it.text.is_empty()).collect();
        // Signs of several widths may be aligned at either end, which is no gap.
        let distance = |nth: usize| {
            let (left, right) = (signs[nth - 1], signs[nth]);
            (right.start - left.start).min(right.end() - left.end())
        };
        let (between, within): (Vec<_>, Vec<_>) =
            (1..signs.len()).partition(|nth| nth % self.columns() == 0);
        between.into_iter().map(distance).min() > within.into_iter().map(distance).max()
    }

    /// A board or a row in which each space is a blank, if that gives just the right squares.
    pub fn spaced(&self, span: Span<'_>) -> Option<Squares> {
        let mut squares = Squares::default();
        for part in span.split(|character| character == '/') {
            for &sign in part.text {
                if sign == ' ' {
                    squares.push(None);
                } else if !self.push_sign(&mut squares, sign) {
                    return None;
                }
            }
            if part.text.len() != span.text.len() && part.text.len() != self.columns() {
                return None;
            }
        }
        [self.squares(), self.columns()].contains(&squares.count).then_some(squares)
    }
}
