//! The lines before and after the boards: a heading, a count, `end` and a footer.

use super::{Framing, Purpose, STATEMENT_MAX_COUNT, Stage};
use crate::problem::Problem;
use crate::text::moves::looks_like_moves;
use crate::text::read::likeness::is_header;
use crate::text::read::line_faults::{Finding, LineFaults};
use crate::text::read::line_kind;
use crate::text::read::numbering::{Label, decimal};
use crate::text::read::span::Span;
use crate::text::report::Fault;

/// A line that is neither a board nor part of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FramingLine {
    Heading,
    Count,
    End,
    Fault(Fault),
}

/// What else a first line could be, unless a count follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum HeadingDoubt {
    MayBeCase,
    /// The first of a grid, if rows follow it.
    MayBeRow,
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
        let may_be_heading = self.stage == Stage::Opening { heading_seen: false };
        Some(if may_be_heading && line.is_heading() && !is_moves() {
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
    ) {
        if line != FramingLine::Heading || label.is_some() {
            self.numbering.advance(label, word.start, faults);
        }
        match line {
            FramingLine::Heading => self.read_heading(word, faults),
            FramingLine::End => {
                self.note_missing_boards(word.start, faults);
                self.read_end(word, faults);
            }
            FramingLine::Count => {
                self.stage = Stage::Boards;
                if let Some((heading, HeadingDoubt::MayBeCase)) = self.doubtful_heading.take() {
                    faults.earlier.push(Finding::Warning(heading, Fault::Heading));
                }
                self.read_count(word, faults);
            }
            FramingLine::Fault(fault) => faults.reject(word.start, fault),
        }
    }

    fn read_heading(&mut self, word: Span<'_>, faults: &mut LineFaults) {
        self.stage = Stage::Opening { heading_seen: true };
        let (line, place) = (self.grammar.likeness(word.text), faults.place(word.start));
        let is_one_word =
            word.text.iter().all(char::is_ascii_graphic) && !word.text.ends_with(&[':']);
        let may_be_case = match self.purpose {
            Purpose::Contest if is_one_word => !line_kind::is_word(word.text, "input"),
            // A list's rows say which line they are for, so a name above it can shift nothing.
            _ if word.text.iter().all(char::is_ascii_alphabetic) => false,
            _ => line.is_shaped_like_board(),
        };
        if may_be_case && !self.options.strict {
            self.doubtful_heading = Some((place, HeadingDoubt::MayBeCase));
            return;
        }
        self.doubtful_heading = line.could_be_row().then_some((place, HeadingDoubt::MayBeRow));
        self.set_aside(word.start, Fault::Heading, faults);
    }

    /// Rejects the first line if it is in this `doubt`, which no count can settle any more.
    pub(super) fn reject_heading_if(&mut self, doubt: HeadingDoubt, faults: &mut LineFaults) {
        if let Some((mut heading, _)) = self.doubtful_heading.take_if(|(_, its)| *its == doubt) {
            let fault = match doubt {
                HeadingDoubt::MayBeCase => {
                    let line = Span { text: &heading.text, start: 0 }.skip(heading.offset);
                    heading.offset = self.grammar.stranger(line).map_or(line.start, |it| it.0);
                    Fault::HeadingOrCase
                }
                HeadingDoubt::MayBeRow => Fault::HeadingOrRow,
            };
            faults.earlier.push(Finding::Fault(heading.line, heading, fault));
        }
    }

    /// Passes over the line. The first of its kind gets the `warning`, and the rest are counted.
    pub(super) fn set_aside(&mut self, offset: usize, warning: Fault, faults: &mut LineFaults) {
        if self.is_new(warning) {
            faults.warn(offset, warning);
        } else {
            faults.tolerate(offset, warning);
            self.skipped_lines += 1;
        }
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
        is_border: bool,
        faults: &mut LineFaults,
    ) {
        let line = self.grammar.likeness(span.text);
        let may_end = self.stage != Stage::Ended && self.options.problem.is_some();
        if may_end && line_kind::is_end(span.text) {
            self.numbering.advance(label, span.start, faults);
            self.read_end(span, faults);
        } else if is_border {
            // The bottom border of the last grid.
            self.numbering.advance(label, span.start, faults);
        } else if !line.is_footer() {
            let fault = match self.stage {
                Stage::Counted(count) => Fault::AfterCount(count),
                _ => Fault::AfterEnd,
            };
            faults.reject(span.start, fault);
        } else {
            self.set_aside(span.start, Fault::TrailingText, faults);
        }
    }

    /// Notes what the input still lacked when it ended, at `offset`.
    pub fn finish(&mut self, offset: usize, faults: &mut LineFaults) {
        self.end_block(offset, faults);
        for place in std::mem::take(&mut self.empty_rows) {
            self.set_aside_earlier(place, Fault::EmptyRow, faults);
        }
        self.settle_doubtful_lines(faults);
        let is_counted = self.count == Some(self.boards);
        if self.is_closed() || is_counted || self.note_missing_boards(offset, faults) {
            return;
        }
        // A list need not be closed, and neither need the boards of `winner`, which has no `end` to lose.
        if self.problem == Some(Problem::FinalState) && self.purpose == Purpose::Contest {
            faults.reject(offset, Fault::MissingEnd);
        }
    }

    fn note_missing_boards(&mut self, offset: usize, faults: &mut LineFaults) -> bool {
        self.reject_heading_if(HeadingDoubt::MayBeCase, faults);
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
