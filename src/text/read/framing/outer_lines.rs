//! The lines before and after the boards: a heading, a count, `end` and a footer.

use super::{Framing, STATEMENT_MAX_COUNT, Stage};
use crate::problem::Problem;
use crate::text::input::Account;
use crate::text::moves::looks_like_moves;
use crate::text::read::likeness::is_header;
use crate::text::read::line_faults::LineFaults;
use crate::text::read::line_kind;
use crate::text::read::numbering::{Label, decimal};
use crate::text::read::span::Span;
use crate::text::read::spelling::Squares;
use crate::text::report::Fault;

/// A line that is neither a board nor part of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FramingLine {
    Heading,
    Count,
    End,
    Fault(Fault),
}

impl Framing {
    /// What `span` is, if it is no attempt at a board. `word` lacks what a spreadsheet pads it with.
    pub(super) fn framing_line(&self, word: Span<'_>, span: Span<'_>) -> Option<FramingLine> {
        let (grammar, is_first) = (&self.grammar, self.stage != Stage::Boards);
        let (line, is_lenient) = (grammar.likeness(word.text), !self.options.strict);
        let is_moves =
            || is_lenient && looks_like_moves(&String::from_iter(span.text), grammar.size);
        let is_header_row = || {
            let fields: Vec<_> = word.text.split(|sign| ",;\t".contains(*sign)).collect();
            word.text[0] != '[' && is_header(&fields, |&field| grammar.likeness(field).is_name())
        };
        Some(if self.stage == (Stage::Opening { heading_seen: false }) && line.is_heading() {
            FramingLine::Heading
        } else if line_kind::is_end(word.text) {
            FramingLine::End
        } else if is_first
            && line_kind::is_meant_as_count(word.text, grammar)
            && !(line.holds_board() || is_moves())
        {
            FramingLine::Count
        } else if line_kind::is_stray_count(word.text) && !self.assembler.lacks_rows(grammar) {
            FramingLine::Fault(Fault::CountAmongBoards)
        } else if is_first && is_lenient && is_header_row() && !line.holds_board() {
            FramingLine::Fault(Fault::HeaderRow)
        } else {
            return None;
        })
    }

    pub(super) fn read_framing_line(
        &mut self,
        line: FramingLine,
        label: Label,
        word: Span<'_>,
        faults: &mut LineFaults,
    ) -> Account {
        if line != FramingLine::Heading || label.is_some() {
            self.numbering.advance(label, word.start, faults);
        }
        match line {
            FramingLine::Heading => {
                self.stage = Stage::Opening { heading_seen: true };
                let could_be_row = self.grammar.likeness(word.text).could_be_row();
                self.doubtful_heading = could_be_row.then(|| faults.place(word.start));
                return self.set_aside(word.start, Fault::Heading, faults);
            }
            FramingLine::End => {
                self.note_missing_boards(word.start, faults);
                self.read_end(word, faults);
            }
            FramingLine::Count => {
                (self.stage, self.doubtful_heading) = (Stage::Boards, None);
                self.read_count(word, faults);
            }
            FramingLine::Fault(fault) => faults.reject(word.start, fault),
        }
        Account::Structure
    }

    /// Passes over the line. The first of its kind gets the `warning`, and the rest are counted.
    pub(super) fn set_aside(
        &mut self,
        offset: usize,
        warning: Fault,
        faults: &mut LineFaults,
    ) -> Account {
        if self.is_new(warning) {
            faults.warn(offset, warning);
            return Account::Warned;
        }
        faults.tolerate(offset, warning);
        Account::Skipped
    }

    fn read_count(&mut self, span: Span<'_>, faults: &mut LineFaults) {
        let problem = *self.problem.get_or_insert(Problem::Winner);
        if let Some((offset, found)) = span.find(|character| !character.is_ascii_digit()) {
            return faults.reject(offset, Fault::CountIsNotANumber(found));
        }
        let count = decimal(span.text);
        if span.text.len() > line_kind::MAX_COUNT_DIGITS {
            return faults.reject(span.start, Fault::CountHasTooManyDigits);
        } else if count == 0 {
            return faults.reject(span.start, Fault::CountIsZero);
        } else if span.text[0] == '0' {
            faults.reject(span.start, Fault::CountHasLeadingZero);
        }
        if problem == Problem::FinalState {
            faults.tolerate(span.start, Fault::CountInFinalState);
        } else if count > STATEMENT_MAX_COUNT {
            faults.tolerate(span.start, Fault::CountTooLarge(count));
        }
        // A validator that has said to delete the count goes on as if that were done.
        self.count = Some(count).filter(|_| problem == Problem::Winner || !self.options.strict);
    }

    fn read_end(&mut self, span: Span<'_>, faults: &mut LineFaults) {
        self.stage = Stage::Ended;
        if self.problem == Some(Problem::Winner) {
            faults.tolerate(span.start, Fault::EndInWinner);
        } else if let Some((offset, _)) = span.find(|letter| letter.is_ascii_uppercase()) {
            faults.tolerate(offset, Fault::UpperCaseEnd);
        }
    }

    pub(super) fn read_after_close(
        &mut self,
        label: Label,
        span: Span<'_>,
        spelled: Option<&Squares>,
        is_border: bool,
        faults: &mut LineFaults,
    ) -> Account {
        let line = self.grammar.likeness(span.text);
        let may_end = self.stage != Stage::Ended && self.options.problem.is_some();
        // A file of plain boards has always been allowed a footer that would spell a row or a list.
        let is_like_a_case = (self.assembler.has_grids()
            || self.has_wrapped_boards
            || self.grammar.marks.are_given())
            && (spelled.is_some() || line.is_near_row());
        if may_end && line_kind::is_end(span.text) {
            self.numbering.advance(label, span.start, faults);
            self.read_end(span, faults);
        } else if is_border {
            // The bottom border of the last grid.
            self.numbering.advance(label, span.start, faults);
        } else if is_like_a_case || !line.is_prose() {
            let fault = match self.stage {
                Stage::Counted(count) => Fault::AfterCount(count),
                _ => Fault::AfterEnd,
            };
            faults.reject(span.start, fault);
        } else {
            return self.set_aside(span.start, Fault::TrailingText, faults);
        }
        Account::Structure
    }

    /// Notes what the input still lacked when it ended, at `offset`.
    pub fn finish(&mut self, offset: usize, faults: &mut LineFaults) {
        self.end_block(offset, faults);
        self.settle_doubtful_rules(faults);
        let is_counted = self.count == Some(self.boards);
        if self.is_closed() || is_counted || self.note_missing_boards(offset, faults) {
            return;
        }
        match self.problem {
            Some(Problem::FinalState) => faults.warn(offset, Fault::MissingEnd),
            // Strict reading has already asked for the count.
            Some(Problem::Winner) if !self.options.strict => faults.warn(offset, Fault::Unclosed),
            _ => {}
        }
    }

    fn note_missing_boards(&self, offset: usize, faults: &mut LineFaults) -> bool {
        let fault = match self.count {
            Some(count) if count == self.boards => return false,
            Some(count) => Fault::TooFewBoards { count, found: self.boards },
            None if self.boards == 0 => Fault::NoBoards,
            None => return false,
        };
        faults.reject(offset, fault);
        true
    }
}
