//! The order of lines in a file: a heading, a count, the boards, `end`, a footer.

mod held_lines;
mod other_lines;
mod outer_lines;

use super::admission::{self, Written};
use super::assembler::Assembler;
use super::line_faults::{LineFaults, Spot};
use super::line_kind;
use super::marks::Marks;
use super::numbering::Numbering;
use super::options::{Case, ReadOptions};
use super::span::Span;
use super::spelling::{Grammar, Miss, Squares};
use crate::game::Size;
use crate::problem::Problem;
use crate::text::report::Fault;
use outer_lines::HeadingDoubt;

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

/// What the boards are read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Contest,
    /// A list, in which a fault costs only its own board.
    Records,
    /// The same, with other text between the boards.
    Log,
}

#[derive(Debug)]
pub(super) struct Framing {
    pub purpose: Purpose,
    /// Those that were passed over with no warning of their own.
    pub skipped_lines: u64,
    options: ReadOptions,
    pub grammar: Grammar,
    pub assembler: Assembler,
    stage: Stage,
    /// Named, or recognised from the first line. Forgotten if a board contradicts that line.
    problem: Option<Problem>,
    count: Option<u64>,
    /// The boards begun, faulty ones too.
    boards: u64,
    numbering: Numbering,
    /// The warnings that have been given, since each is given once.
    warnings: Vec<Fault>,
    /// The first line, if only what follows it can show that it is a heading.
    doubtful_heading: Option<(Spot, HeadingDoubt)>,
    /// The last line of the input, if it is drawn and has no line end.
    unended_line: Option<u64>,
    /// Ruled lines at the top of a log, which the first board may show to be empty boards.
    doubtful_rules: Vec<Spot>,
    /// Rows of only separators that may be empty boards, unless they are the last of the input.
    empty_rows: Vec<Spot>,
}

impl Framing {
    pub fn new(options: ReadOptions, marks: Marks) -> Framing {
        let grammar = Grammar::new(options.size, options.strict, marks);
        Framing {
            purpose: Purpose::Contest,
            skipped_lines: 0,
            options,
            assembler: Assembler::default(),
            grammar,
            stage: Stage::Opening { heading_seen: false },
            problem: options.problem,
            count: None,
            boards: 0,
            numbering: Numbering::default(),
            warnings: Vec::new(),
            unended_line: None,
            doubtful_heading: None,
            doubtful_rules: Vec::new(),
            empty_rows: Vec::new(),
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
            && self.assembler.is_between_boards();
        is_steady
            .then(|| self.count.map_or(u64::MAX, |count| count.saturating_sub(self.boards + 1)))
    }

    /// The same for plain 3×3 boards, with their problem.
    pub fn room_for_plain_boards(&self) -> Option<(Problem, u64)> {
        let is_plain =
            self.options.size == Size::CLASSIC && !self.assembler.minds_boards_on_lines();
        self.problem.filter(|_| is_plain).zip(self.room())
    }

    /// Accounts for such `boards`, which were read from `text` without this stage.
    pub fn count_skipped(&mut self, boards: u64, text: &[u8]) {
        self.boards += boards;
        if self.problem == Some(Problem::FinalState) {
            self.assembler.habits.blank_sign.note_any_dot(text);
        }
    }

    /// Reads the content of one line. `None` unless it is a whole case, and sound.
    #[inline(always)]
    pub fn read(&mut self, content: Span<'_>, faults: &mut LineFaults) -> Option<Case> {
        let (mut label, mut span) = self.numbering.split(content);
        // Where numbers are signs, `1.` is how numpy writes one.
        if label.is_some() && self.grammar.marks.are_given() && self.grammar.spell(content).is_ok()
        {
            (label, span) = (None, content);
        }
        let spelled = self.grammar.spell(span);
        match spelled {
            Ok(ref squares)
                if self.is_board_on_line(squares, span)
                    && self.assembler.is_empty()
                    && !self.is_closed() =>
            {
                self.assembler.text_line(&self.grammar, faults);
                self.numbering.advance(label, span.start, faults);
                self.read_board_line(span, Ok(squares), faults)
            }
            _ => self.read_other(label, span, spelled.as_ref().map_err(|miss| *miss), faults),
        }
    }

    #[inline(always)]
    fn is_board_on_line(&self, squares: &Squares, span: Span<'_>) -> bool {
        self.grammar.is_board_on_line(squares)
            && !self.is_empty_row(span)
            && (!squares.may_be_rule() || self.assembler.takes_dashes_for_board())
    }

    /// Where an empty field is a blank, separators alone spell squares. Outside a grid they are
    /// more likely a spreadsheet's empty row.
    fn is_empty_row(&self, span: Span<'_>) -> bool {
        self.grammar.marks.take_empty()
            && !self.assembler.lacks_rows(&self.grammar)
            && span.trim_end(line_kind::is_filler).text.is_empty()
    }

    /// Whether `warning` is now due, for the first time.
    fn is_new(&mut self, warning: Fault) -> bool {
        let is_new = !self.warnings.contains(&warning);
        self.warnings.extend(is_new.then_some(warning));
        is_new
    }

    #[inline]
    fn count_board(&mut self) {
        self.boards += 1;
        if let Some(count) = self.count.filter(|&count| count <= self.boards) {
            self.stage = Stage::Counted(count);
        }
    }

    /// Reads a line that stands where a whole board belongs.
    #[inline(always)]
    fn read_board_line(
        &mut self,
        span: Span<'_>,
        spelled: Result<&Squares, Miss>,
        faults: &mut LineFaults,
    ) -> Option<Case> {
        let is_first = self.stage != Stage::Boards;
        let spelled = spelled.and_then(|squares| self.grammar.require_board(*squares, span));
        match spelled {
            Ok(_) if self.options.strict => admission::note_spelling(span, faults),
            Ok(_) => {}
            Err(miss) => {
                self.grammar.reject(span, self.assembler.habits.reword(miss), self.problem, faults)
            }
        }
        if is_first {
            self.begin_boards(faults);
        }
        self.count_board();
        let squares = spelled.ok();
        let board = squares.and_then(|squares| {
            self.assembler.board_line();
            self.assembler.habits.admit_line(&self.grammar, span, &squares, faults)
        });
        if !self.doubtful_rules.is_empty() || !self.empty_rows.is_empty() {
            self.settle_doubtful_lines(faults);
        }
        let (squares, board) = squares.zip(board)?;
        let admitted = self.admit(Written::on_line(board, span, &squares), span.start);
        let problem =
            admitted.inspect_err(|&(offset, fault)| faults.reject(offset, fault)).ok()??;
        if self.options.strict {
            let written = Written::on_line(board, span, &squares);
            admission::note_liberties(written, span.start, problem, faults);
        }
        Some(Case { problem, board, line: faults.line.number })
    }

    #[cold]
    fn begin_boards(&mut self, faults: &mut LineFaults) {
        self.stage = Stage::Boards;
        self.reject_heading_if(HeadingDoubt::MayBeCase, faults);
        if *self.problem.get_or_insert(Problem::FinalState) == Problem::Winner {
            faults.tolerate(0, Fault::MissingCount);
        }
    }

    /// The problem, if it is known and admits the board that begins at `start`. One that was
    /// recognised, and not named, is forgotten if the board speaks against it.
    #[inline]
    fn admit<P>(&mut self, written: Written<P>, start: P) -> Result<Option<Problem>, (P, Fault)> {
        let (Some(problem), board) = (self.problem, written.board) else { return Ok(None) };
        let is_counted_final_state = problem == Problem::FinalState && self.count.is_some();
        if self.options.problem.is_none() {
            let contradiction = match problem {
                Problem::Winner => Fault::CountWithoutBlank,
                Problem::FinalState => Fault::BlankWithoutCount,
            };
            let foreign_blank = written.into_foreign_blank(problem).map(|(place, _)| place);
            if foreign_blank.is_some() || problem == Problem::Winner && board.blanks().is_empty() {
                self.problem = None;
                return Err((foreign_blank.unwrap_or(start), contradiction));
            }
        } else if is_counted_final_state
            && self.purpose == Purpose::Contest
            && let Some((place, _)) = written.into_foreign_blank(problem)
        {
            return Err((place, Fault::WinnerFileAsFinalState));
        }
        admission::admit(board, problem).map(|()| Some(problem)).map_err(|fault| (start, fault))
    }
}
