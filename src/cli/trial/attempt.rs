//! One run of the program on one file, and its verdict.

use std::io;

use super::process::{Ending, Program, Ran};
use super::quirk::{self, OutputQuirk};
use crate::cli::failure::Failure;
use crate::game::Size;
use crate::judge::check::Verdict;
use crate::judge::check::compare::Comparison;
use crate::judge::generate::{Test, write_tests};
use crate::problem::{Answer, Problem};
use crate::text::{Diagnostic, Tolerance};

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
    pub input: Vec<u8>,
    pub outcome: Outcome,
    pub ran: Ran,
    /// The index of each test that was answered wrongly, and the answer given, if any.
    pub wrong: Vec<(usize, Option<Answer>)>,
    /// Whether there is one answer for each test, so that each wrong one can be blamed on its board.
    pub is_aligned: bool,
    /// What had to be seen through to find those answers.
    pub quirk: Option<OutputQuirk>,
    pub warnings: Vec<Diagnostic>,
}

/// A failure that has nothing to do with any board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Neglect {
    UnreadInput,
    NoOutput,
}

impl Attempt {
    pub fn right_answers(&self) -> usize {
        match self.outcome {
            _ if self.is_aligned => self.tests.len() - self.wrong.len(),
            // From the first wrong answer on, the lines may have slipped against the boards.
            Outcome::Checked(_) => self.wrong.first().map_or(self.tests.len(), |&(index, _)| index),
            _ => 0,
        }
    }

    pub fn neglect(&self) -> Option<Neglect> {
        let is_silent = self.ran.stdout.trim_ascii().is_empty();
        match self.outcome {
            _ if self.is_aligned => None,
            _ if !self.ran.may_have_read_input => Some(Neglect::UnreadInput),
            Outcome::Checked(_) if is_silent => Some(Neglect::NoOutput),
            _ => None,
        }
    }
}

pub(crate) struct Trial {
    pub program: Program,
    pub problem: Problem,
    pub size: Size,
    pub tolerance: Tolerance,
}

/// `tests` as a file that obeys the statement.
pub(super) fn input_for(problem: Problem, tests: &[Test]) -> Vec<u8> {
    let (count, mut input) = (tests.len() as u64, Vec::new());
    write_tests(problem, count, tests.iter().copied(), &mut input, io::sink())
        .expect("writing to memory succeeds");
    input
}

impl Trial {
    pub(super) async fn attempt(&self, tests: &[Test]) -> Result<Attempt, Failure> {
        self.attempt_on(&input_for(self.problem, tests), tests).await
    }

    /// `input` holds the boards of `tests`, however it spells them.
    pub(super) async fn attempt_on(
        &self,
        input: &[u8],
        tests: &[Test],
    ) -> Result<Attempt, Failure> {
        let ran = self.program.run(input).await?;
        self.assess(input, tests, ran).map_err(Failure::io("read", "the program's output"))
    }

    fn assess(&self, input: &[u8], tests: &[Test], ran: Ran) -> io::Result<Attempt> {
        let mut comparison = Comparison::new(ran.stdout.as_slice(), self.tolerance);
        let (mut wrong, mut has_every_line) = (Vec::new(), true);
        for (index, test) in tests.iter().enumerate() {
            if let Some(mismatch) = comparison.expect(test.answer)? {
                has_every_line &= mismatch.found.is_some();
                wrong.push((index, mismatch.said));
            }
        }
        let mut is_aligned = comparison.expect_end()?.is_none() && has_every_line;
        let presentation = comparison.into_presentation();
        let has_wrong_answer = !wrong.is_empty() || !is_aligned;
        let outcome = match ran.ending {
            Ending::TimeLimit => Outcome::TimeLimit,
            Ending::OutputLimit => Outcome::OutputLimit,
            Ending::Exited(status) if !status.success() => Outcome::RuntimeError,
            _ => Outcome::Checked(Verdict::of(has_wrong_answer, presentation.error.is_some())),
        };
        let mut quirk = None;
        if outcome == Outcome::Checked(Verdict::WrongAnswer)
            && let Some((found, answers)) =
                quirk::see_through(&ran.stdout, self.problem, tests.len())
        {
            wrong = answers.into_iter().map(Some).enumerate().collect();
            wrong.retain(|&(index, said)| said != Some(tests[index].answer));
            (quirk, is_aligned) = (Some(found), true);
        }
        is_aligned &= matches!(outcome, Outcome::Checked(_));
        let (tests, input, warnings) = (tests.to_vec(), input.into(), presentation.warnings);
        Ok(Attempt { tests, input, outcome, ran, wrong, is_aligned, quirk, warnings })
    }
}
