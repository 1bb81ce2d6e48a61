//! Tries a user's program on test files, for `oxo test`.

mod family;
mod process;
mod report;
mod shrink;

use std::io;

use process::Ran;
pub(super) use process::{Ending, Program};
pub(super) use report::Groups;
pub(super) use shrink::shrink;

use super::failure::Failure;
use crate::judge::{Comparison, Mismatch, Test, Verdict};
use crate::problem::Problem;
use crate::text::{Diagnostic, Tolerance, input_frame, spell};

/// How a program did on one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Checked(Verdict),
    TimeLimit,
    OutputLimit,
    RuntimeError,
}

impl Outcome {
    pub const ACCEPTED: Outcome = Outcome::Checked(Verdict::Accepted);

    pub fn name(self) -> &'static str {
        match self {
            Outcome::Checked(verdict) => verdict.name(),
            Outcome::TimeLimit => "time limit exceeded",
            Outcome::OutputLimit => "output limit exceeded",
            Outcome::RuntimeError => "runtime error",
        }
    }
}

/// One run on one file.
pub(super) struct Attempt {
    pub tests: Vec<Test>,
    pub outcome: Outcome,
    pub ran: Ran,
    /// The wrong lines, each with the index of its test.
    pub wrong: Vec<(usize, Mismatch)>,
    /// Whether there is one line for each test, so that each wrong line can be blamed on its board.
    pub is_aligned: bool,
    pub warnings: Vec<Diagnostic>,
}

pub(super) struct Trial {
    pub program: Program,
    pub problem: Problem,
    pub tolerance: Tolerance,
}

impl Trial {
    /// `tests` as a file that obeys the statement.
    pub fn input(&self, tests: &[Test]) -> String {
        let (opening, close) = input_frame(self.problem, tests.len() as u64);
        let boards: String =
            tests.iter().map(|test| spell(test.board, self.problem) + "\n").collect();
        opening + &boards + close
    }

    pub async fn attempt(&self, tests: &[Test]) -> Result<Attempt, Failure> {
        let ran = self.program.run(self.input(tests).as_bytes()).await?;
        self.assess(tests, ran).map_err(Failure::io("read", "the program's output"))
    }

    fn assess(&self, tests: &[Test], ran: Ran) -> io::Result<Attempt> {
        let mut comparison = Comparison::new(ran.stdout.as_slice(), self.tolerance);
        let mut wrong = Vec::new();
        for (index, test) in tests.iter().enumerate() {
            wrong.extend(comparison.expect(test.answer)?.map(|mismatch| (index, mismatch)));
        }
        let is_aligned = comparison.expect_end()?.is_none()
            && wrong.iter().all(|(_, line)| line.found.is_some());
        let presentation = comparison.into_presentation();
        let outcome = match ran.ending {
            Ending::TimeLimit => Outcome::TimeLimit,
            Ending::OutputLimit => Outcome::OutputLimit,
            Ending::Exited(status) if !status.success() => Outcome::RuntimeError,
            _ if !wrong.is_empty() || !is_aligned => Outcome::Checked(Verdict::WrongAnswer),
            _ if presentation.error.is_some() => Outcome::Checked(Verdict::PresentationError),
            _ => Outcome::ACCEPTED,
        };
        let is_aligned = is_aligned && matches!(outcome, Outcome::Checked(_));
        Ok(Attempt {
            tests: tests.to_vec(),
            outcome,
            ran,
            wrong,
            is_aligned,
            warnings: presentation.warnings,
        })
    }
}
