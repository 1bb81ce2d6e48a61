//! Says what a line that spells no board was probably meant to be.

use super::line_faults::LineFaults;
use super::lines::Span;
use super::spelling::{Grammar, Miss};
use crate::problem::Problem;
use crate::text::characters::{is_bar, is_padding};
use crate::text::report::Fault;

/// Enough to fix a mistyped board in one pass, without a fault for every letter of a sentence.
const MAX_BAD_CHARACTERS: usize = 3;

impl Grammar {
    /// Notes why `span` is no board, given the first fault in its spelling. `problem` only words
    /// the faults.
    #[cold]
    pub fn reject(
        &self,
        span: Span<'_>,
        miss: Miss,
        problem: Option<Problem>,
        faults: &mut LineFaults,
    ) {
        let is_plain = self.strict
            || !(matches!(span.text, ['[', ..]) || span.text.iter().any(|&sign| is_bar(sign)));
        let wider = (!self.strict).then(|| self.more_than_a_board(span, miss.1)).flatten();
        match (wider, miss) {
            (Some((offset, fault)), _) => faults.reject(offset, fault),
            (_, (offset, Fault::BadSquare { .. })) if is_plain => {
                let inner = span.skip(offset - span.start);
                let is_quoted = !self.strict
                    && offset > span.start
                    && matches!(span.text, ['"', .., '"'] | ['\'', .., '\'']);
                let inner = inner.take(inner.text.len() - usize::from(is_quoted));
                let digits = span.text.iter().filter(|sign| sign.is_ascii_digit()).count();
                let may_be_typo = digits == 1 && span.text.len() >= self.squares();
                self.reject_strangers(inner, problem, may_be_typo, faults);
            }
            (_, (offset, fault)) => {
                note_letter_case(span, faults);
                faults.reject(offset, if is_plain { self.refine(span, fault) } else { fault });
            }
        }
    }

    fn reject_strangers(
        &self,
        span: Span<'_>,
        problem: Option<Problem>,
        may_be_typo: bool,
        faults: &mut LineFaults,
    ) {
        let mut seen = Vec::new();
        for (offset, found) in span.characters() {
            let belongs = self.marks.of_character(found, self.strict).is_some()
                || self.marks.is_separator(found);
            if !belongs && seen.len() < MAX_BAD_CHARACTERS && !seen.contains(&found) {
                seen.push(found);
                faults.reject(offset, Fault::BadSquare { found, problem, may_be_typo });
            }
        }
    }

    /// A better account of a line whose characters are all squares and separators.
    fn refine(&self, span: Span<'_>, fault: Fault) -> Fault {
        let lengths = |separator| {
            let parts = span.split(move |character| character == separator);
            parts.map(|part| part.text.len()).filter(|&length| length > 0).collect::<Vec<_>>()
        };
        let (words, rows) = (lengths(' '), lengths('/'));
        let has_space = span.text.contains(&' ');
        let is_short = span.text.len() <= self.squares()
            && !span.text.iter().any(|sign| ",;\t".contains(*sign));
        match fault {
            Fault::MissingSeparator(' ')
                if words.iter().all(|&length| length == self.columns()) =>
            {
                Fault::RowsSideBySide
            }
            Fault::MixedSeparators { .. } | Fault::MissingSeparator(' ')
                if has_space
                    && (is_short
                        || rows.len() > 1
                            && rows.iter().all(|&length| length <= self.columns())) =>
            {
                Fault::SpaceAsBlank
            }
            Fault::WrongLength { found, size } if has_space && self.spaced(span).is_some() => {
                Fault::ShortForSpaces { found, size }
            }
            Fault::WrongRowLength { found, size } if rows.iter().all(|&length| length == found) => {
                Fault::OtherSize { rows: rows.len(), columns: found, size }
            }
            other => other,
        }
    }

    /// The fault in a line that holds a whole board and something else.
    pub fn more_than_a_board(&self, span: Span<'_>, fault: Fault) -> Option<Miss> {
        let boards = self.boards_within(span);
        let &(start, end) = boards.first()?;
        let is_gap = |character| is_padding(character) || ",;|\"'".contains(character);
        let before = span.take(start - span.start).trim(is_gap);
        let after = span.skip(end - span.start).trim(is_gap);
        match boards[..] {
            // Too many separated squares are a board of another size.
            _ if matches!(
                fault,
                Fault::WrongLength { .. } | Fault::WrongGridRow { .. } | Fault::BadList(_)
            ) =>
            {
                None
            }
            [_, (second, _), ..] => Some((second, Fault::SeveralBoards)),
            _ if before.text.starts_with(&['[']) => None,
            _ if !before.text.is_empty() => Some((before.start, Fault::LabelColumn)),
            _ => (!after.text.is_empty()).then_some((after.start, Fault::TextAfterBoard)),
        }
    }

    /// Where each board begins and ends among the fields of a line: a field that is a whole board,
    /// or enough fields in a row that are single squares.
    pub fn boards_within(&self, span: Span<'_>) -> Vec<(usize, usize)> {
        let (mut boards, mut run) = (Vec::new(), (0, 0));
        let fields =
            span.split(|character| is_padding(character) || ",;:=|\"'".contains(character));
        for field in fields.filter(|field| !field.text.is_empty()) {
            run = match self.spell(field).map(|squares| squares.count) {
                Ok(count) if count == self.squares() => (field.start, count),
                _ if self.marks.of_word(field.text, false).is_none() => (0, 0),
                _ => (if run.1 == 0 { field.start } else { run.0 }, run.1 + 1),
            };
            if run.1 == self.squares() {
                boards.push((std::mem::take(&mut run).0, field.end()));
            }
        }
        boards
    }
}

pub(super) fn note_letter_case(span: Span<'_>, faults: &mut LineFaults) {
    if let Some((offset, found)) = span.find(|character| character.is_ascii_lowercase()) {
        faults.tolerate(offset, Fault::LowerCase(found));
    }
}
