//! The order of lines in a file: a heading, a count, the boards, `end`, a footer.

use super::fault::Fault;
use super::findings::{Findings, Span};
use super::numbering::{Label, Numbering, decimal};
use super::parser::ReadOptions;
use super::{shape, spelling};
use crate::game::{Board, Size};
use crate::problem::Problem;

pub(crate) const STATEMENT_MAX_COUNT: u64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Opening {
        heading_seen: bool,
    },
    Boards,
    /// The last counted board has been read.
    Counted(u64),
    Ended,
}

#[derive(Debug)]
pub(super) struct Framing {
    options: ReadOptions,
    stage: Stage,
    /// Named, or recognised from the first line. Forgotten if a board contradicts that line.
    problem: Option<Problem>,
    count: Option<u64>,
    /// Lines that stood where a board belongs, faulty ones too.
    boards: u64,
    numbering: Numbering,
    footer_seen: bool,
}

impl Framing {
    pub fn new(options: ReadOptions) -> Framing {
        Framing {
            options,
            stage: Stage::Opening { heading_seen: false },
            problem: options.problem,
            count: None,
            boards: 0,
            numbering: Numbering::default(),
            footer_seen: false,
        }
    }

    pub fn problem(&self) -> Option<Problem> {
        self.problem
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.stage, Stage::Counted(_) | Stage::Ended)
    }

    /// The problem, and how many plain 3×3 boards may come next with no effect but to be counted.
    pub fn room_for_plain_boards(&self) -> Option<(Problem, u64)> {
        let is_plain = self.options.size == Size::CLASSIC && self.numbering == Numbering::Absent;
        let problem = self.problem.filter(|_| is_plain && self.stage == Stage::Boards)?;
        Some((problem, self.count.map_or(u64::MAX, |count| count - self.boards - 1)))
    }

    pub fn count_plain_boards(&mut self, boards: usize) {
        self.boards += boards as u64;
    }

    /// Reads the content of one line, and returns the case on it, if it holds one.
    pub fn read(&mut self, content: Span<'_>, findings: &mut Findings) -> Option<(Problem, Board)> {
        let (label, span) = self.numbering.split(content);
        if self.is_closed() {
            self.read_after_close(label, span, findings);
            return None;
        }
        let is_heading =
            self.stage == Stage::Opening { heading_seen: false } && shape::is_heading(span.text);
        let is_data = !is_heading && !span.text.is_empty();
        if is_data || label.is_some() {
            self.numbering.advance(label, span.start, findings);
        }
        if is_heading {
            self.stage = Stage::Opening { heading_seen: true };
            findings.warn(span.start, Fault::Heading);
        }
        if !is_data {
            return None;
        }

        let is_first = std::mem::replace(&mut self.stage, Stage::Boards) != Stage::Boards;
        if shape::is_end(span.text) {
            self.note_missing_boards(span.start, findings);
            self.read_end(span, findings);
        } else if is_first && shape::is_meant_as_count(span.text, self.options.size) {
            self.read_count(span, findings);
        } else if shape::is_stray_count(span.text) {
            findings.reject(span.start, Fault::CountAmongBoards);
        } else {
            return self.read_board(span, is_first, findings);
        }
        None
    }

    /// Notes what the input still lacked when it ended, at `offset` in its last line.
    pub fn finish(&self, offset: usize, findings: &mut Findings) {
        if self.is_closed() || self.note_missing_boards(offset, findings) {
            return;
        }
        match self.problem {
            Some(Problem::FinalState) => findings.warn(offset, Fault::MissingEnd),
            // Strict reading has already asked for the count.
            Some(Problem::Winner) if !self.options.strict => findings.warn(offset, Fault::Unclosed),
            _ => {}
        }
    }

    fn note_missing_boards(&self, offset: usize, findings: &mut Findings) -> bool {
        let fault = match self.count {
            Some(count) => Fault::TooFewBoards { count, found: self.boards },
            None if self.boards == 0 => Fault::NoBoards,
            None => return false,
        };
        findings.reject(offset, fault);
        true
    }

    fn read_count(&mut self, span: Span<'_>, findings: &mut Findings) {
        let problem = *self.problem.get_or_insert(Problem::Winner);
        if let Some((offset, found)) = span.find(|character| !character.is_ascii_digit()) {
            return findings.reject(offset, Fault::CountIsNotANumber(found));
        }
        let count = decimal(span.text);
        if span.text.len() > shape::MAX_COUNT_DIGITS {
            return findings.reject(span.start, Fault::CountHasTooManyDigits);
        } else if count == 0 {
            return findings.reject(span.start, Fault::CountIsZero);
        } else if span.text[0] == '0' {
            findings.reject(span.start, Fault::CountHasLeadingZero);
        }
        if problem == Problem::FinalState {
            findings.tolerate(span.start, Fault::CountInFinalState);
        } else if count > STATEMENT_MAX_COUNT {
            findings.tolerate(span.start, Fault::CountTooLarge(count));
        }
        // A validator that has said to delete the count goes on as if that were done.
        self.count = Some(count).filter(|_| problem == Problem::Winner || !self.options.strict);
    }

    fn read_board(
        &mut self,
        span: Span<'_>,
        is_first: bool,
        findings: &mut Findings,
    ) -> Option<(Problem, Board)> {
        self.boards += 1;
        if self.count == Some(self.boards) {
            self.stage = Stage::Counted(self.boards);
        }
        let board = spelling::read_board(span, self.options.size, self.problem, findings);
        if is_first && *self.problem.get_or_insert(Problem::FinalState) == Problem::Winner {
            findings.tolerate(0, Fault::MissingCount);
        }
        let (board, problem) = (board?, self.problem?);
        if let Some((offset, fault)) = self.contradiction(span, board, problem) {
            findings.reject(offset, fault);
            self.problem = None;
            return None;
        }
        spelling::admit(span, board, problem, findings);
        Some((problem, board))
    }

    /// How a board speaks against a problem that was recognised and not named.
    fn contradiction(
        &self,
        span: Span<'_>,
        board: Board,
        problem: Problem,
    ) -> Option<(usize, Fault)> {
        if self.options.problem.is_some() {
            return None;
        }
        let foreign = spelling::foreign_blank(span, problem).map(|(offset, _)| offset);
        match problem {
            Problem::FinalState => Some((foreign?, Fault::BlankWithoutCount)),
            Problem::Winner => {
                let no_blank = (board.blanks() == 0).then_some(span.start);
                Some((foreign.or(no_blank)?, Fault::CountWithoutBlank))
            }
        }
    }

    fn read_end(&mut self, span: Span<'_>, findings: &mut Findings) {
        self.stage = Stage::Ended;
        if self.problem == Some(Problem::Winner) {
            findings.tolerate(span.start, Fault::EndInWinner);
        } else if let Some((offset, _)) = span.find(|letter| letter.is_ascii_uppercase()) {
            findings.tolerate(offset, Fault::UpperCaseEnd);
        }
    }

    fn read_after_close(&mut self, label: Label, span: Span<'_>, findings: &mut Findings) {
        let may_end = self.stage != Stage::Ended && self.options.problem.is_some();
        if span.text.is_empty() || may_end && shape::is_end(span.text) {
            if label.is_some() || !span.text.is_empty() {
                self.numbering.advance(label, span.start, findings);
            }
            if !span.text.is_empty() {
                self.read_end(span, findings);
            }
        } else if !shape::is_prose(span.text, self.options.size) {
            let fault = match self.stage {
                Stage::Counted(count) => Fault::AfterCount(count),
                _ => Fault::AfterEnd,
            };
            findings.reject(span.start, fault);
        } else if std::mem::replace(&mut self.footer_seen, true) {
            findings.tolerate(span.start, Fault::TrailingText);
        } else {
            findings.warn(span.start, Fault::TrailingText);
        }
    }
}
