//! A bracketed list, as JSON and Python print one: of squares, of rows of squares, or of strings
//! that each hold a row.

use super::squares::{Form, Grammar, Miss, Squares};
use crate::text::characters::is_padding;
use crate::text::read::lines::Span;
use crate::text::report::Fault;

impl Grammar {
    pub(super) fn listed(&self, span: Span<'_>) -> Result<Squares, Miss> {
        let mut rest = span;
        let squares = self.list(&mut rest, true)?;
        match rest.skip_while(is_padding) {
            Span { text: [], .. } => Ok(Squares { form: Form::Wrapped, ..squares }),
            more => Err((more.start, Fault::TextAfterBoard)),
        }
    }

    /// Takes the list that `rest` begins with.
    fn list(&self, rest: &mut Span<'_>, is_outer: bool) -> Result<Squares, Miss> {
        let (mut squares, mut holds_rows) = (Squares::default(), None);
        loop {
            *rest = rest.skip(1).skip_while(is_padding);
            let start = rest.start;
            let (item, is_row) = self.item(rest, is_outer)?;
            if *holds_rows.get_or_insert(is_row) != is_row || is_row && !is_outer {
                return Err((start, Fault::BadList("squares alone or rows alone")));
            } else if is_row && item.count != self.columns() {
                return Err((start, Fault::WrongGridRow { found: item.count, size: self.size }));
            }
            squares.append(&item);
            *rest = rest.skip_while(is_padding);
            match rest.text {
                [',', ..] => {}
                [']', ..] => break,
                _ => return Err((rest.start, Fault::BadList("',' or ']'"))),
            }
        }
        // One row in a list of rows is a board cut short, and no row of a grid.
        if holds_rows == Some(true) && squares.count != self.squares() {
            let rows = squares.count / self.columns();
            return Err((rest.start, Fault::WrongRowCount { found: rows, size: self.size }));
        }
        *rest = rest.skip(1);
        Ok(squares)
    }

    /// Takes one item, and says whether it is a row.
    fn item(&self, rest: &mut Span<'_>, may_nest: bool) -> Result<(Squares, bool), Miss> {
        let mut squares = Squares::default();
        match *rest.text {
            ['[', ..] if may_nest => return Ok((self.list(rest, false)?, true)),
            [quote @ ('"' | '\''), ..] => {
                let close = rest.skip(1).skip_while(|character| character != quote);
                if close.text.is_empty() {
                    return Err((close.start, Fault::BadList("a closing quote")));
                }
                let text = rest.skip(1).take(close.start - rest.start - 1);
                *rest = close.skip(1);
                let is_word =
                    self.marks.are_given() && self.marks.of_word(text.text, false).is_some();
                if text.text.len() > 1 && !is_word {
                    return Ok((self.spaced(text).map_or_else(|| self.separated(text), Ok)?, true));
                }
                self.push_cell(&mut squares, text)?;
            }
            _ => {
                let after = rest.skip_while(|character| !matches!(character, ',' | '[' | ']'));
                let word = rest.take(after.start - rest.start).trim(is_padding);
                match word.text {
                    [] => return Err((rest.start, Fault::BadList("a square"))),
                    ['n', 'u', 'l', 'l'] | ['N', 'o', 'n', 'e'] => squares.push(None),
                    _ => self.push_cell(&mut squares, word)?,
                }
                *rest = after;
            }
        }
        Ok((squares, false))
    }
}
