//! Listing every departure of an input from its statement.

use std::ops::ControlFlow::{self, Continue};

use crate::game::{ClassicBoard, Size};
use crate::problem::{Problem, classic};
use crate::text::{Case, Diagnostic, Parser, ReadOptions, Sink};

const MAX_LISTED_FAULTS: usize = 100;

/// What a [`Validator`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Validation {
    /// The problem, if it was named or could be recognised.
    pub problem: Option<Problem>,
    /// How many boards stand on faultless lines.
    pub boards: u64,
    /// The first 100 faults, in order.
    pub faults: Vec<Diagnostic>,
    /// How many faults there are in all.
    pub fault_count: u64,
}

impl Validation {
    /// Whether the input is exactly as the statement allows.
    pub fn is_valid(&self) -> bool {
        self.fault_count == 0
    }
}

/// Reads strictly, and carries on after a fault.
///
/// ```
/// use oxo_judge::{Problem, Size, Validator};
///
/// let mut validator = Validator::new(Some(Problem::Winner), Size::CLASSIC);
/// validator.feed(b"2\nxOBBBBBBB\nBBBBBBBBB");
/// let report = validator.finish();
/// let codes: Vec<_> = report.faults.iter().map(|fault| fault.code()).collect();
/// assert_eq!(codes, ["letter-case", "missing-newline"]);
/// ```
#[derive(Debug)]
pub struct Validator {
    parser: Parser,
    found: Validation,
}

impl Validator {
    /// A validator at the start of its input. With no problem named, it recognises one.
    pub fn new(problem: Option<Problem>, size: Size) -> Validator {
        let parser = Parser::new(ReadOptions { problem, strict: true, size });
        Validator { parser, found: Validation::default() }
    }

    /// Reads the next chunk, which may be cut at any byte.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.parser.feed(bytes, &mut self.found);
    }

    /// Whether a line too long to read has made the rest of the input irrelevant.
    pub fn has_given_up(&self) -> bool {
        self.parser.is_stopped()
    }

    /// Ends the input.
    pub fn finish(mut self) -> Validation {
        self.parser.finish(&mut self.found);
        Validation { problem: self.parser.problem(), ..self.found }
    }
}

impl Sink for Validation {
    fn case(&mut self, _: Case) -> ControlFlow<()> {
        self.boards += 1;
        Continue(())
    }

    fn run(
        &mut self,
        problem: Problem,
        _: u64,
        boards: impl ExactSizeIterator<Item = Option<ClassicBoard>>,
    ) -> usize {
        let taken = boards.map_while(|board| classic::answer(problem, board?)).count();
        self.boards += taken as u64;
        taken
    }

    fn fault(&mut self, _: u64, describe: impl FnOnce() -> Diagnostic) -> ControlFlow<()> {
        self.fault_count += 1;
        if self.faults.len() < MAX_LISTED_FAULTS {
            self.faults.push(describe());
        }
        Continue(())
    }
}
