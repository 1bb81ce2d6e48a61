//! A string that holds exactly one board, as in a batch request or a cell of a table.

use super::admission::{self, Written};
use super::assembler::{Assembled, Assembler, Hold};
use super::drawing::Roles;
use super::line_faults::{LineFaults, Spot};
use super::marks::Marks;
use super::options::ReadOptions;
use super::span::Span;
use super::spelling::Grammar;
use crate::game::Board;
use crate::problem::Problem;
use crate::text::input::{Decoder, Line, LineEnd, Lines};
use crate::text::report::{Diagnostic, Fault};

/// Reads one board and, if `options` names a problem, checks that the problem admits it.
pub fn read_case(text: &str, options: ReadOptions) -> Result<Board, Diagnostic> {
    read_long_case(text, options, || true)
}

/// The same, asking now and then whether to `go_on`. If not, the result means nothing.
pub fn read_long_case(
    text: &str,
    options: ReadOptions,
    go_on: impl Fn() -> bool,
) -> Result<Board, Diagnostic> {
    let grammar = Grammar::new(options.size, options.strict, Marks::default());
    read_lines(text, &grammar, options.problem, &go_on)
}

pub(super) fn read_lines(
    text: &str,
    grammar: &Grammar,
    problem: Option<Problem>,
    go_on: &dyn Fn() -> bool,
) -> Result<Board, Diagnostic> {
    let (mut decoder, mut lines) = (Decoder::default(), Lines::default());
    let mut unread;
    (unread, lines.encoding) = decoder.decode(text.as_bytes(), true);
    let mut reader = LoneBoard {
        grammar,
        problem,
        is_one_line: !text.trim().contains(['\r', '\n']),
        assembler: Assembler::for_lone_board(problem),
        outcome: None,
    };
    while let Some(line) = lines.next(&mut unread).filter(|line| line.number % 256 != 0 || go_on())
    {
        reader.read_line(&line)?;
    }
    if let Some(line) = lines.finish() {
        reader.read_line(&line)?;
    }
    reader.assembler.end_block(grammar, Spot::default);
    reader.take_assembled()?;
    reader.outcome.unwrap_or_else(|| Err(Fault::NoBoardInString.describe()))
}

struct LoneBoard<'a> {
    grammar: &'a Grammar,
    problem: Option<Problem>,
    is_one_line: bool,
    assembler: Assembler,
    /// A fault is held back, because "several boards" explains a whole file better than a fault in
    /// its first line does.
    outcome: Option<Result<Board, Diagnostic>>,
}

impl LoneBoard<'_> {
    fn read_line(&mut self, line: &Line<'_>) -> Result<(), Diagnostic> {
        if line.end == LineEnd::TooLong {
            return Err(describe(Fault::LineTooLong, line.text.len(), line.text));
        }
        let mut faults = LineFaults::new(line, self.grammar.strict);
        let span = self.grammar.content(line);
        let board = faults.read_line(span, |faults| {
            if line.is_ended() {
                faults.tolerate(line.text.len(), Fault::LineEndInString);
            }
            self.read_content(span, faults)
        });
        self.take_assembled()?;
        let fault = faults.found.first().map(|&(offset, fault)| describe(fault, offset, line.text));
        match (fault, board) {
            (Some(fault), _) if self.grammar.strict && self.outcome.is_none() => Err(fault),
            (Some(fault), _) if span.text.is_empty() => Err(fault),
            (Some(fault), _) => self.conclude(Err(fault), line.text),
            (None, Some(board)) => self.conclude(Ok(board), line.text),
            (None, None) => Ok(()),
        }
    }

    fn read_content(&mut self, span: Span<'_>, faults: &mut LineFaults) -> Option<Board> {
        let (grammar, assembler) = (self.grammar, &mut self.assembler);
        if span.text.is_empty() {
            assembler.blank_line(grammar, faults);
            return None;
        }
        assembler.text_line(grammar, faults);
        let spelled = grammar.spell(span);
        let is_board = spelled.is_ok_and(|squares| {
            grammar.is_board_on_line(&squares) && (self.is_one_line || !squares.may_be_rule())
        });
        if !is_board && !grammar.strict {
            let roles = Roles::of(grammar, span, spelled.as_ref().ok());
            if assembler.hold_on(grammar, span, roles) != Hold::None {
                assembler.hold(grammar, span, roles, faults);
                return None;
            }
        }
        assembler.end_block(grammar, || faults.place(span.start));
        let squares =
            spelled.inspect_err(|&miss| grammar.reject(span, miss, self.problem, faults)).ok()?;
        admission::note_spelling(span, faults);
        let board = assembler.habits.admit_line(grammar, span, &squares, faults)?;
        if let Some(problem) = self.problem {
            let written = Written::on_line(board, span, &squares);
            admission::note_liberties(written, span.start, problem, faults);
            admission::admit(board, problem)
                .inspect_err(|&fault| faults.reject(span.start, fault))
                .ok()?;
        }
        Some(board)
    }

    fn take_assembled(&mut self) -> Result<(), Diagnostic> {
        for found in std::mem::take(&mut self.assembler.found) {
            let (outcome, place) = match found {
                Assembled::Border => continue,
                Assembled::Board { first_row: place, written, .. } => {
                    let board = written.board;
                    let admitted =
                        self.problem.map_or(Ok(()), |problem| admission::admit(board, problem));
                    (admitted.map(|()| board), place)
                }
                Assembled::Refused(_, (place, fault)) => (Err(fault), place),
                Assembled::Stray(line) => {
                    (Err(line.fault_as_stray(self.grammar, self.problem).1), line.place)
                }
            };
            let outcome = outcome.map_err(|fault| describe(fault, place.offset, &place.text));
            self.conclude(outcome, &place.text)?;
        }
        Ok(())
    }

    /// Takes what some lines are, one of which is `line`. There must have been nothing before them.
    fn conclude(
        &mut self,
        outcome: Result<Board, Diagnostic>,
        line: &[char],
    ) -> Result<(), Diagnostic> {
        match self.outcome.replace(outcome) {
            None => Ok(()),
            Some(_) => Err(describe(Fault::SeveralLinesInString, 0, line)),
        }
    }
}

fn describe(fault: Fault, offset: usize, line: &[char]) -> Diagnostic {
    fault.describe().at(0, offset).quoting(line)
}
