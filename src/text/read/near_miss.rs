//! Says what a line that spells no board was probably meant to be.

use super::line_faults::LineFaults;
use super::span::Span;
use super::spelling::{Grammar, Miss, is_list};
use crate::problem::Problem;
use crate::text::characters::{is_bar, is_padding};
use crate::text::moves::looks_like_moves;
use crate::text::report::Fault;

/// Enough to fix a mistyped board in one pass, without a fault for every letter of a sentence.
const MAX_BAD_CHARACTERS: usize = 3;

impl Grammar {
    /// Notes why `span` is no board, given the first fault in its spelling.
    #[cold]
    pub(super) fn reject(
        &self,
        span: Span<'_>,
        miss: Miss,
        problem: Option<Problem>,
        faults: &mut LineFaults,
    ) {
        if !matches!(miss.1, Fault::BadSquare { .. }) {
            note_letter_case(span, faults);
        }
        for (offset, fault) in self.diagnose(span, miss, problem) {
            faults.reject(offset, fault);
        }
    }

    /// Those faults, of which there is at least one. `problem` only words them.
    pub(super) fn diagnose(
        &self,
        span: Span<'_>,
        miss: Miss,
        problem: Option<Problem>,
    ) -> Vec<Miss> {
        let is_plain =
            self.strict || !(is_list(span) || span.text.iter().any(|&sign| is_bar(sign)));
        let wider = || self.known_form(span).or_else(|| self.more_than_a_board(span, miss.1));
        let is_explained = self.strict || miss.1 == Fault::RowsSideBySide;
        if let Some(wider) = (!is_explained).then(wider).flatten() {
            return vec![wider];
        }
        match miss {
            _ if !is_plain => vec![miss],
            (offset, Fault::BadSquare { .. }) => {
                let inner = span.skip(offset - span.start);
                let is_quoted = !self.strict
                    && offset > span.start
                    && matches!(span.text, ['"', .., '"'] | ['\'', .., '\'']);
                let inner = inner.take(inner.text.len() - usize::from(is_quoted));
                let digits = span.text.iter().filter(|sign| sign.is_ascii_digit()).count();
                let may_be_typo = digits == 1 && span.text.len() >= self.squares();
                let strangers = self.strangers(inner, problem, may_be_typo);
                if strangers.is_empty() { vec![miss] } else { strangers }
            }
            (offset, fault) => vec![(offset, self.refine(span, fault))],
        }
    }

    fn strangers(&self, span: Span<'_>, problem: Option<Problem>, may_be_typo: bool) -> Vec<Miss> {
        let (mut seen, mut faults) = (Vec::new(), Vec::new());
        for (offset, found) in span.characters() {
            let belongs = self.marks.of_character(found, self.strict).is_some()
                || self.marks.is_separator(found);
            if !belongs && seen.len() < MAX_BAD_CHARACTERS && !seen.contains(&found) {
                seen.push(found);
                faults.push((offset, Fault::BadSquare { found, problem, may_be_typo }));
            }
        }
        faults
    }

    /// The fault in a line whose form is a common one, but is not read.
    fn known_form(&self, span: Span<'_>) -> Option<Miss> {
        let is_escaped_line_end = |pair: &[char]| pair == ['\\', 'n'];
        if let Some(offset) = span.text.windows(2).position(is_escaped_line_end) {
            return Some((span.start + offset, Fault::EscapedLineEnd));
        }
        let uncommented = span.skip_while(|sign| "#>%".contains(sign));
        if uncommented.start > span.start && self.spell(uncommented.trim(is_padding)).is_ok() {
            return Some((span.start, Fault::Commented(span.text[0])));
        }
        if self.has_drawn_rows_side_by_side(span) {
            return Some((span.start, Fault::RowsSideBySide));
        }
        if let Some(offset) = self.text_beside_row(span) {
            return Some((offset, Fault::TextBesideGrid));
        }
        let is_moves = looks_like_moves(&String::from_iter(span.text), self.size);
        is_moves.then_some((span.start, Fault::Moves))
    }

    /// Where more than a label stands beside a row, parted from it by a bar or a wide gap.
    fn text_beside_row(&self, span: Span<'_>) -> Option<usize> {
        let is_gap = |&at: &usize| {
            matches!(span.text[at..], [' ', ' ', ..] | ['\t', ..]) || is_bar(span.text[at])
        };
        let gaps = || (0..span.text.len()).filter(is_gap);
        gaps().next().into_iter().chain(gaps().next_back()).find_map(|at| {
            let sides = [span.take(at), span.skip(at + 1)].map(|side| side.trim(is_padding));
            let is_row = |side| self.spell(side).is_ok_and(|row| row.count == self.columns());
            let text = sides[usize::from(is_row(sides[0]))];
            (is_row(sides[0]) != is_row(sides[1]) && text.text.len() > 2).then_some(text.start)
        })
    }

    /// Whether `span` has the bars of two rows or more, and a gap where the first row ends.
    fn has_drawn_rows_side_by_side(&self, span: Span<'_>) -> bool {
        let bars: Vec<usize> = (0..span.text.len()).filter(|&at| is_bar(span.text[at])).collect();
        let has_gap_after = |bars_in_row: usize| {
            let between = &span.text[bars[bars_in_row - 1]..bars[bars_in_row]];
            between.contains(&'\t') || between.windows(2).any(|pair| pair == [' ', ' '])
        };
        [self.columns() - 1, self.columns() + 1].into_iter().any(|bars_in_row| {
            bars_in_row > 0
                && bars.len() >= 2 * bars_in_row
                && bars.len().is_multiple_of(bars_in_row)
                && !(is_bar(span.text[0]) && bars.len() == self.columns() + 1)
                && has_gap_after(bars_in_row)
        })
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
        let has_short_rows = rows.len() > 1 && rows.iter().all(|&length| length <= self.columns());
        let are_words_rows = words.iter().all(|&length| length == self.columns());
        match fault {
            Fault::MissingSeparator(' ') if are_words_rows => Fault::RowsSideBySide,
            Fault::MixedSeparators { .. } | Fault::MissingSeparator(' ')
                if has_space && (is_short || has_short_rows) =>
            {
                Fault::SpaceAsBlank
            }
            Fault::WrongLength { found, size } if has_space && self.spaced(span).is_some() => {
                Fault::ShortForSpaces { found, size }
            }
            Fault::WrongRowLength { found, size } if rows.iter().all(|&length| length == found) => {
                Fault::OtherSize { columns: found, size }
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
        // Too many separated squares are a board of another size.
        let is_other_size = matches!(fault, Fault::WrongLength { .. } | Fault::WrongGridRow { .. });
        match boards[..] {
            _ if is_other_size || matches!(fault, Fault::BadList(_)) => None,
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
