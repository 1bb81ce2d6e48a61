//! The order of lines in a file: a heading, a count, the boards, `end`, a footer.

use super::grid::Grids;
use super::line_faults::{LineFaults, Place};
use super::lines::Span;
use super::marks::Marks;
use super::numbering::{Label, Numbering, decimal};
use super::options::{Case, ReadOptions};
use super::spelling::{Form, Grammar, Miss, Squares};
use super::{admission, line_kind};
use crate::game::Size;
use crate::problem::Problem;
use crate::text::report::Fault;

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
    pub grammar: Grammar,
    pub grids: Grids,
    stage: Stage,
    /// Named, or recognised from the first line. Forgotten if a board contradicts that line.
    problem: Option<Problem>,
    count: Option<u64>,
    /// The boards begun, faulty ones too.
    boards: u64,
    numbering: Numbering,
    footer_seen: bool,
    /// Whether a board has stood in quotes or brackets.
    has_wrapped_boards: bool,
    /// A heading that must not stand right above a grid, because it could be its first row.
    doubtful_heading: Option<Place>,
    /// The other problem's blank, which is a fault once its line proves to be part of a board.
    foreign_blank: Option<(Place, Fault)>,
}

impl Framing {
    pub fn new(options: ReadOptions, marks: Marks) -> Framing {
        let grammar = Grammar::new(options.size, options.strict, marks);
        Framing {
            options,
            grids: Grids::new(&grammar),
            grammar,
            stage: Stage::Opening { heading_seen: false },
            problem: options.problem,
            count: None,
            boards: 0,
            numbering: Numbering::default(),
            footer_seen: false,
            has_wrapped_boards: false,
            doubtful_heading: None,
            foreign_blank: None,
        }
    }

    pub fn problem(&self) -> Option<Problem> {
        self.problem
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.stage, Stage::Counted(_) | Stage::Ended)
    }

    /// How many sound boards, with the statement's blank, may come next with no effect but to be
    /// counted.
    pub fn room(&self) -> Option<u64> {
        let is_steady = self.stage == Stage::Boards
            && self.numbering == Numbering::Absent
            && !self.grammar.marks.are_given()
            && self.grids.is_between_boards();
        is_steady
            .then(|| self.count.map_or(u64::MAX, |count| count.saturating_sub(self.boards + 1)))
    }

    /// The same for plain 3×3 boards, with their problem.
    pub fn room_for_plain_boards(&self) -> Option<(Problem, u64)> {
        let is_plain = self.options.size == Size::CLASSIC && !self.grids.minds_boards_on_lines();
        self.problem.filter(|_| is_plain).zip(self.room())
    }

    /// Accounts for such `boards`, which were read from `text` without this stage.
    pub fn count_skipped(&mut self, boards: u64, text: &[u8]) {
        self.boards += boards;
        if self.problem == Some(Problem::FinalState) {
            self.grids.blank_sign.note_any_dot(text);
        }
    }

    /// Reads the content of one line, and returns the case that it completes.
    #[inline(always)]
    pub fn read(&mut self, content: Span<'_>, faults: &mut LineFaults) -> Option<Case> {
        let (label, span) = self.numbering.split(content);
        let spelled = self.grammar.spell(span);
        let case = match spelled {
            Ok(ref squares)
                if !self.is_closed() && !squares.may_be_rule() && !self.is_empty_row(span) =>
            {
                self.grids.text_line(faults);
                self.numbering.advance(label, span.start, faults);
                self.read_squares(span, Ok(squares), faults)
            }
            _ => self.read_other(label, span, spelled.as_ref().map_err(|miss| *miss), faults),
        };
        if let Some(count) = self.count.filter(|&count| count <= self.boards)
            && self.stage == Stage::Boards
            && !self.grids.is_open()
        {
            self.stage = Stage::Counted(count);
        }
        case
    }

    /// Where an empty field is a blank, separators alone spell squares. Outside a grid they are
    /// more likely a spreadsheet's empty row.
    fn is_empty_row(&self, span: Span<'_>) -> bool {
        self.grammar.marks.take_empty()
            && !self.grids.is_open()
            && span.trim_end(line_kind::is_filler).text.is_empty()
    }

    /// Reads a line that is not plainly a board or a row.
    fn read_other(
        &mut self,
        label: Label,
        span: Span<'_>,
        spelled: Result<&Squares, Miss>,
        faults: &mut LineFaults,
    ) -> Option<Case> {
        let (size, strict) = (self.options.size, self.options.strict);
        let word = if strict { span } else { span.trim_end(line_kind::is_filler) };
        if word.text.is_empty() {
            if label.is_some() {
                self.numbering.advance(label, span.start, faults);
            }
            if spelled.is_ok() && !self.is_closed() {
                faults.warn(span.start, Fault::EmptyRow);
            }
            self.grids.blank_line(faults);
            return None;
        }
        if self.is_closed() {
            self.read_after_close(label, word, spelled.ok(), faults);
            return None;
        }
        if !strict
            && faults.line.number == 1
            && label.is_none()
            && line_kind::is_separator_hint(span.text)
        {
            return None;
        }
        self.grids.text_line(faults);
        let is_heading =
            self.stage == Stage::Opening { heading_seen: false } && self.is_heading(word);
        if !is_heading || label.is_some() {
            self.numbering.advance(label, span.start, faults);
        }
        let is_first = self.stage != Stage::Boards;
        if is_heading {
            self.grids.reject_border(faults);
            self.stage = Stage::Opening { heading_seen: true };
            self.doubtful_heading =
                line_kind::could_be_row(word.text, size).then(|| faults.place(span.start));
            faults.warn(span.start, Fault::Heading);
        } else if line_kind::is_end(word.text) {
            self.grids.finish(span.start, faults);
            self.note_missing_boards(span.start, faults);
            self.read_end(word, faults);
        } else if is_first
            && line_kind::is_meant_as_count(word.text, size)
            && !self.holds_board(span)
        {
            (self.stage, self.doubtful_heading) = (Stage::Boards, None);
            self.grids.reject_border(faults);
            self.read_count(word, faults);
        } else if line_kind::is_stray_count(word.text) && !self.grids.is_open() {
            faults.reject(span.start, Fault::CountAmongBoards);
        } else if is_first
            && !strict
            && line_kind::is_header_row(word.text)
            && !self.holds_board(span)
        {
            faults.reject(span.start, Fault::HeaderRow);
        } else if !self.grids.ruled_line(span, spelled.ok(), faults) {
            return self.read_squares(span, spelled, faults);
        }
        None
    }

    fn is_heading(&self, span: Span<'_>) -> bool {
        // Under other marks, any word as long as a row or a board may be a mistyped one.
        let letters = span.text.iter().filter(|character| character.is_alphanumeric()).count();
        let is_doubtful = self.grammar.marks.are_given()
            && [self.grammar.columns(), self.grammar.squares()].contains(&letters);
        let is_wider_heading = || {
            !self.options.strict
                && line_kind::is_heading(span.text, self.options.size)
                && !self.holds_board(span)
        };
        !is_doubtful && (line_kind::is_plain_heading(span.text) || is_wider_heading())
    }

    fn holds_board(&self, span: Span<'_>) -> bool {
        !self.options.strict && !self.grammar.boards_within(span).is_empty()
    }

    /// Notes what the input still lacked when it ended, at `offset`.
    pub fn finish(&mut self, offset: usize, faults: &mut LineFaults) {
        self.grids.finish(offset, faults);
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

    /// Reads a line that stands where a board or a row belongs.
    #[inline(always)]
    fn read_squares(
        &mut self,
        span: Span<'_>,
        spelled: Result<&Squares, Miss>,
        faults: &mut LineFaults,
    ) -> Option<Case> {
        let is_first = std::mem::replace(&mut self.stage, Stage::Boards) != Stage::Boards;
        if self.grids.begins_board(spelled.ok()) {
            (self.boards, self.foreign_blank) = (self.boards + 1, None);
        }
        match spelled {
            Ok(_) if self.options.strict => admission::note_spelling(span, faults),
            Ok(squares) => self.has_wrapped_boards |= squares.form == Form::Wrapped,
            Err(miss) => self.grammar.reject(span, self.grids.reword(miss), self.problem, faults),
        }
        if is_first {
            self.note_first_squares(spelled.ok(), faults);
        }
        if let Some((offset, fault)) =
            spelled.ok().and_then(|squares| self.foreign_blank(span, squares))
        {
            self.foreign_blank.get_or_insert_with(|| (faults.place(offset), fault));
        }
        let (start, board) = self.grids.squares_line(span, spelled.ok(), faults)?;
        if let Some((place, fault)) = self.foreign_blank.take() {
            if place.line == faults.line.number {
                faults.reject(place.offset, fault);
            } else {
                faults.reject_at(start, place, fault);
            }
            self.problem = None;
        }
        let problem = self.problem?;
        let admitted = if self.options.problem.is_none()
            && problem == Problem::Winner
            && board.blanks().is_empty()
        {
            self.problem = None;
            Err(Fault::CountWithoutBlank)
        } else {
            admission::admit(span, spelled.ok()?, board, problem, faults)
        };
        admitted.inspect_err(|&fault| self.grids.reject_board(start, span, fault, faults)).ok()?;
        Some(Case { problem, board, line: start })
    }

    #[cold]
    fn note_first_squares(&mut self, squares: Option<&Squares>, faults: &mut LineFaults) {
        if *self.problem.get_or_insert(Problem::FinalState) == Problem::Winner {
            faults.tolerate(0, Fault::MissingCount);
        }
        let is_row = squares.is_some_and(|squares| squares.count != self.grammar.squares());
        if let Some(heading) = self.doubtful_heading.take().filter(|_| is_row) {
            faults.reject_at(heading.line, heading, Fault::HeadingOrRow);
        }
    }

    /// A blank that speaks against a problem that was recognised and not named.
    #[inline]
    fn foreign_blank(&self, span: Span<'_>, squares: &Squares) -> Option<Miss> {
        let problem = self.problem.filter(|_| self.options.problem.is_none())?;
        let (offset, _) = admission::foreign_blank(span, squares, problem)?;
        Some((
            offset,
            if problem == Problem::Winner {
                Fault::CountWithoutBlank
            } else {
                Fault::BlankWithoutCount
            },
        ))
    }

    fn read_end(&mut self, span: Span<'_>, faults: &mut LineFaults) {
        self.stage = Stage::Ended;
        if self.problem == Some(Problem::Winner) {
            faults.tolerate(span.start, Fault::EndInWinner);
        } else if let Some((offset, _)) = span.find(|letter| letter.is_ascii_uppercase()) {
            faults.tolerate(offset, Fault::UpperCaseEnd);
        }
    }

    fn read_after_close(
        &mut self,
        label: Label,
        span: Span<'_>,
        spelled: Option<&Squares>,
        faults: &mut LineFaults,
    ) {
        let may_end = self.stage != Stage::Ended && self.options.problem.is_some();
        // A file of plain boards has always been allowed a footer that would spell a row or a list.
        let is_like_a_case =
            (self.grids.has_grids() || self.has_wrapped_boards || self.grammar.marks.are_given())
                && (spelled.is_some() || line_kind::is_near_row(span.text, self.options.size));
        if may_end && line_kind::is_end(span.text) {
            self.numbering.advance(label, span.start, faults);
            self.read_end(span, faults);
        } else if self.grids.is_drawn() && self.grids.ruled_line(span, spelled, faults) {
            // The bottom border of the last grid.
            self.numbering.advance(label, span.start, faults);
        } else if is_like_a_case || !line_kind::is_prose(span.text, self.options.size) {
            let fault = match self.stage {
                Stage::Counted(count) => Fault::AfterCount(count),
                _ => Fault::AfterEnd,
            };
            faults.reject(span.start, fault);
        } else if std::mem::replace(&mut self.footer_seen, true) {
            faults.tolerate(span.start, Fault::TrailingText);
        } else {
            faults.warn(span.start, Fault::TrailingText);
        }
    }
}
