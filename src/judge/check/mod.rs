//! A verdict on a solution's output for one input.

pub(crate) mod compare;

use std::io::{self, BufRead};

use compare::{Comparison, Mismatch};

use super::{Engine, FileJudge, MAX_STEP_BYTES, Stopped, Transcript};
use crate::problem::{Answer, Explanation};
use crate::solver::Budget;
use crate::text::{Case, Diagnostic, ReadOptions, Tolerance};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Accepted,
    WrongAnswer,
    /// Every answer is right, but the output is not as the statement spells it.
    PresentationError,
}

#[derive(Debug)]
pub(crate) struct Checked {
    pub verdict: Verdict,
    /// How many boards the input holds.
    pub cases: u64,
    /// The first wrong answer or, if there is none, the first fault of presentation.
    pub difference: Option<Difference>,
    pub input_warnings: Vec<Diagnostic>,
    pub output_warnings: Vec<Diagnostic>,
}

#[derive(Debug)]
pub(crate) struct Difference {
    /// `None` after the last case.
    pub expected: Option<Expected>,
    pub mismatch: Mismatch,
    /// Of a wrong answer, if the budget allowed it.
    pub explanation: Option<Explanation>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expected {
    /// Counted from 1.
    pub number: u64,
    pub case: Case,
    pub answer: Answer,
}

/// Why there is no verdict. None of these is the solution's fault.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CheckError {
    #[error(transparent)]
    Input(#[from] Stopped),
    #[error(transparent)]
    ReadInput(io::Error),
    /// With the number of that output, from 0.
    #[error("{1}")]
    ReadOutput(usize, io::Error),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CheckOptions {
    pub reading: ReadOptions,
    pub tolerance: Tolerance,
}

impl Engine {
    /// Checks `output` against the answers for `input`, holding neither in memory.
    ///
    /// The input is read to its end even after a wrong answer: if it is malformed, no verdict on
    /// the solution would be fair.
    pub(crate) fn check(
        &self,
        input: impl BufRead,
        output: impl BufRead,
        options: CheckOptions,
        budget: &Budget,
    ) -> Result<Checked, CheckError> {
        let mut checked =
            self.check_each(input, vec![(output, options.tolerance)], options.reading, budget)?;
        Ok(checked.remove(0))
    }

    /// The same for several outputs, in one pass over an input that may be a pipe.
    pub(crate) fn check_each(
        &self,
        mut input: impl BufRead,
        outputs: Vec<(impl BufRead, Tolerance)>,
        reading: ReadOptions,
        budget: &Budget,
    ) -> Result<Vec<Checked>, CheckError> {
        let mut judge = FileJudge::new(self.clone(), reading, budget.clone());
        let mut transcript = Transcript::with_cases();
        let mut tallies: Vec<_> = outputs
            .into_iter()
            .map(|(output, tolerance)| Tally::new(Comparison::new(output, tolerance)))
            .collect();
        let mut input_warnings = Vec::new();
        loop {
            let unread = input.fill_buf().map_err(CheckError::ReadInput)?;
            let length = unread.len().min(MAX_STEP_BYTES);
            judge.step((length > 0).then(|| &unread[..length]), &mut transcript)?;
            input.consume(length);
            input_warnings.extend_from_slice(transcript.warnings());
            for (nth, tally) in tallies.iter_mut().enumerate() {
                let mut cases = transcript.cases().iter().zip(transcript.answers());
                cases
                    .try_for_each(|(case, &answer)| tally.add(case, answer))
                    .map_err(|cause| CheckError::ReadOutput(nth, cause))?;
            }
            transcript.clear();
            if length == 0 {
                break;
            }
        }
        let finish = |(nth, tally): (usize, Tally<_>)| {
            let mut checked = tally.finish().map_err(|cause| CheckError::ReadOutput(nth, cause))?;
            if let (Verdict::WrongAnswer, Some(difference)) =
                (checked.verdict, &mut checked.difference)
            {
                let explain =
                    |Expected { case, .. }| self.explain(case.problem, case.board, budget).ok();
                difference.explanation = difference.expected.and_then(explain);
            }
            Ok(Checked { input_warnings: input_warnings.clone(), ..checked })
        };
        tallies.into_iter().enumerate().map(finish).collect()
    }
}

struct Tally<R> {
    comparison: Comparison<R>,
    cases: u64,
    wrong: Option<(Option<Expected>, Mismatch)>,
    /// The case at which the first fault of presentation was met.
    misspelled: Option<Expected>,
}

impl<R: BufRead> Tally<R> {
    fn new(comparison: Comparison<R>) -> Tally<R> {
        Tally { comparison, cases: 0, wrong: None, misspelled: None }
    }

    #[inline]
    fn add(&mut self, case: &Case, answer: Answer) -> io::Result<()> {
        self.cases += 1;
        if self.wrong.is_none() && !self.comparison.takes_exactly(answer)? {
            let expected = Some(Expected { number: self.cases, case: *case, answer });
            self.wrong = self.comparison.expect(answer)?.map(|mismatch| (expected, mismatch));
            self.misspelled =
                self.misspelled.or(expected.filter(|_| self.comparison.has_presentation_error()));
        }
        Ok(())
    }

    fn finish(mut self) -> io::Result<Checked> {
        if self.wrong.is_none() {
            self.wrong = self.comparison.expect_end()?.map(|mismatch| (None, mismatch));
        }
        let presentation = self.comparison.into_presentation();
        let verdict = Verdict::of(self.wrong.is_some(), presentation.error.is_some());
        let difference =
            self.wrong.or(presentation.error.map(|mismatch| (self.misspelled, mismatch)));
        Ok(Checked {
            verdict,
            cases: self.cases,
            difference: difference.map(|(expected, mismatch)| Difference {
                expected,
                mismatch,
                explanation: None,
            }),
            input_warnings: Vec::new(),
            output_warnings: presentation.warnings,
        })
    }
}

impl Verdict {
    /// A wrong answer outranks a fault of presentation, wherever each stands.
    pub fn of(has_wrong_answer: bool, has_presentation_error: bool) -> Verdict {
        match (has_wrong_answer, has_presentation_error) {
            (true, _) => Verdict::WrongAnswer,
            (_, true) => Verdict::PresentationError,
            _ => Verdict::Accepted,
        }
    }

    #[cfg(any(feature = "service", feature = "fuzzing"))]
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Accepted => "accepted",
            Verdict::WrongAnswer => "wrong answer",
            Verdict::PresentationError => "presentation error",
        }
    }
}
