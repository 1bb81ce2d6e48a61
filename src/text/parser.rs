//! The incremental parser: bytes in, cases and diagnostics out.

use std::ops::ControlFlow::{self, Break, Continue};

use super::fault::Fault;
use super::findings::Findings;
use super::framing::Framing;
use super::lines::{Line, LineEnd, Lines};
use super::{Diagnostic, fast};
use crate::game::{Board, ClassicBoard, Size};
use crate::problem::{Answer, Problem};

/// Long enough to spread the cost of a call to the sink, short enough to stay in the L1 cache.
const RUN_LENGTH: usize = 512;

/// How to read input. The default recognises the problem, is lenient, and expects 3×3 boards.
///
/// ```
/// use oxo_judge::{Problem, ReadOptions};
///
/// let mut options = ReadOptions::default();
/// options.problem = Some(Problem::Winner);
/// options.strict = true;
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The problem, or `None` to recognise it from the input.
    pub problem: Option<Problem>,
    /// Accept only what the problem's statement allows, to the letter.
    pub strict: bool,
    /// The size of every board.
    pub size: Size,
}

/// A board, as read from a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Case {
    /// The question asked about it.
    pub problem: Problem,
    /// The board.
    pub board: Board,
    /// Its line in the file, counted from 1.
    pub line: u64,
}

/// Cases on consecutive lines. The look-up that admits a 3×3 board also answers it.
pub(crate) struct Run<'a> {
    pub problem: Problem,
    pub first_line: u64,
    pub boards: &'a [ClassicBoard],
    pub answers: &'a [Answer],
}

impl Run<'_> {
    pub fn cases(&self) -> impl Iterator<Item = Case> {
        let lines = self.boards.iter().zip(self.first_line..);
        lines.map(|(board, line)| Case { problem: self.problem, board: board.board(), line })
    }
}

/// Receives what the parser finds, in the order of the input. `Break` stops the parser for good.
/// What a sink does not ask for is discarded.
pub(crate) trait Sink {
    fn case(&mut self, _case: Case) -> ControlFlow<()> {
        Continue(())
    }

    fn run(&mut self, _run: Run<'_>) {}

    fn warning(&mut self, _warning: Diagnostic) {}

    fn fault(&mut self, _describe: impl FnOnce() -> Diagnostic) -> ControlFlow<()> {
        Continue(())
    }
}

/// For a caller who only asks what the problem is, or where the input closes.
impl Sink for () {}

#[derive(Debug)]
pub(crate) struct Parser {
    options: ReadOptions,
    lines: Lines,
    framing: Framing,
    run_boards: Vec<ClassicBoard>,
    run_answers: Vec<Answer>,
    stopped: bool,
}

impl Parser {
    pub fn new(options: ReadOptions) -> Parser {
        Parser {
            options,
            lines: Lines::default(),
            framing: Framing::new(options),
            run_boards: vec![ClassicBoard::default(); RUN_LENGTH],
            run_answers: vec![Answer::Invalid; RUN_LENGTH],
            stopped: false,
        }
    }

    /// A parser that reads every line by the general stages, to test the fast path against.
    #[cfg(any(test, feature = "fuzzing"))]
    pub fn without_fast_path(options: ReadOptions) -> Parser {
        Parser { run_boards: Vec::new(), ..Parser::new(options) }
    }

    /// The memory held for the current line, in characters.
    #[cfg(any(test, feature = "fuzzing"))]
    pub fn capacity(&self) -> usize {
        self.lines.capacity()
    }

    pub fn options(&self) -> ReadOptions {
        self.options
    }

    pub fn problem(&self) -> Option<Problem> {
        self.framing.problem()
    }

    /// Whether `end`, or the last counted board, has been read.
    pub fn is_closed(&self) -> bool {
        self.framing.is_closed()
    }

    /// Whether further input would be ignored.
    pub fn is_stopped(&self) -> bool {
        self.stopped
    }

    /// Reads the next chunk of the input, which may be cut at any byte.
    pub fn feed(&mut self, mut bytes: &[u8], sink: &mut impl Sink) {
        while !self.stopped {
            while self.read_run(&mut bytes, sink) {}
            let Some(line) = self.lines.next(&mut bytes) else { return };
            self.stopped = read_line(&line, &mut self.framing, self.options, sink).is_break();
        }
    }

    /// Ends the input.
    pub fn finish(&mut self, sink: &mut impl Sink) {
        self.feed(&[], sink);
        if std::mem::replace(&mut self.stopped, true) {
            return;
        }
        let last_line = self.lines.finish();
        if last_line
            .is_some_and(|line| read_line(&line, &mut self.framing, self.options, sink).is_break())
        {
            return;
        }
        let (number, offset) = self.lines.end_of_input();
        let mut findings = Findings::new(self.options.strict);
        self.framing.finish(offset, &mut findings);
        let _ = report(findings, number, &[], sink);
    }

    /// Takes plain boards by the fast path, and says whether there were any.
    fn read_run(&mut self, bytes: &mut &[u8], sink: &mut impl Sink) -> bool {
        let Some((problem, room)) = self.framing.room_for_plain_boards() else { return false };
        if !self.lines.align(bytes) {
            return false;
        }
        let room = room.min(self.run_boards.len() as u64) as usize;
        let (boards, answers) = (&mut self.run_boards[..room], &mut self.run_answers[..room]);
        let count = fast::read_lines(problem, !self.options.strict, bytes, boards, answers);
        self.framing.count_plain_boards(count);
        let first_line = self.lines.skip(count);
        sink.run(Run { problem, first_line, boards: &boards[..count], answers: &answers[..count] });
        count > 0
    }
}

fn read_line(
    line: &Line<'_>,
    framing: &mut Framing,
    options: ReadOptions,
    sink: &mut impl Sink,
) -> ControlFlow<()> {
    let mut findings = Findings::new(options.strict);
    let case = findings.read_line(line, |content, findings| {
        if content.text.is_empty() && line.exists() {
            findings.tolerate(0, Fault::BlankLine);
        } else if !content.text.is_empty() && !line.is_ended() {
            findings.tolerate(line.text.len(), Fault::MissingNewline);
        }
        if line.end == LineEnd::CarriageReturn {
            findings.tolerate(line.text.len(), Fault::CarriageReturn);
        }
        framing.read(content, findings)
    });
    report(findings, line.number, line.text, sink)?;
    match case {
        Some((problem, board)) => sink.case(Case { problem, board, line: line.number }),
        None if line.end == LineEnd::TooLong => Break(()),
        None => Continue(()),
    }
}

fn report(findings: Findings, number: u64, text: &[char], sink: &mut impl Sink) -> ControlFlow<()> {
    let describe =
        |(offset, fault): (usize, Fault)| fault.describe().at(number, offset).quoting(text);
    if let Some(warning) = findings.warning {
        sink.warning(describe(warning));
    }
    findings.faults.into_iter().try_for_each(|fault| sink.fault(|| describe(fault)))
}
