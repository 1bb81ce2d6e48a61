//! A verdict on a solution's output for one input.

pub(crate) mod compare;

use std::io::{self, BufRead, BufReader, Read};

use compare::{Comparison, Mismatch};

use super::{Engine, FileJudge, Stopped, Transcript};
use crate::buffers::Buffer;
use crate::problem::{Answer, Explanation};
use crate::solver::Budget;
use crate::text::{Case, Diagnostic, ReadOptions, Tolerance};

/// What a solution's output deserves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every answer is right.
    Accepted,
    /// An answer is wrong, missing or extra.
    WrongAnswer,
    /// Every answer is right, but the output is not as the statement spells it.
    PresentationError,
}

/// A verdict, with its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checked {
    /// The verdict.
    pub verdict: Verdict,
    /// How many boards the input holds.
    pub cases: u64,
    /// The first wrong answer or, if there is none, the first fault of presentation.
    pub difference: Option<Difference>,
    /// What was read past in the input.
    pub input_warnings: Vec<Diagnostic>,
    /// What was let pass in the output.
    pub output_warnings: Vec<Diagnostic>,
}

/// Where an output departs from the right one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The case that was due, or `None` after the last.
    pub expected: Option<Expected>,
    /// The solution's line, escaped and cut short, or `None` if it is missing.
    pub found: Option<String>,
    /// What is wrong, and where in the output.
    pub diagnostic: Diagnostic,
    /// For a wrong answer, why the right one is right, if the budget allowed that.
    pub explanation: Option<Explanation>,
}

/// A case with its right answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Expected {
    /// Which case it is, counted from 1.
    pub number: u64,
    /// The case.
    pub case: Case,
    /// Its answer.
    pub answer: Answer,
}

/// Why there is no verdict. None of these is the solution's fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// The input is malformed, or has a board that was not decided in time.
    #[error(transparent)]
    Input(#[from] Stopped),
    /// The input could not be read.
    #[error(transparent)]
    ReadInput(io::Error),
    /// The output could not be read.
    #[error(transparent)]
    ReadOutput(io::Error),
}

/// How to check. By default the problem is recognised, and untidy ends of lines are let pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckOptions {
    /// How to read the input.
    pub reading: ReadOptions,
    /// Also fail trailing spaces, CRLF, a byte-order mark, no final newline and trailing blank
    /// lines in the output.
    pub strict: bool,
}

impl Engine {
    /// Checks a solution's `output` against the answers for `input`, holding neither in memory.
    ///
    /// ```
    /// use oxo_judge::{Budget, CheckOptions, Engine, Verdict};
    ///
    /// let (input, output) = ("1\nXOBBBBBBB\n".as_bytes(), "O wins the game.\n".as_bytes());
    /// let options = CheckOptions::default();
    /// let checked = Engine::default().check(input, output, options, &Budget::unlimited())?;
    /// assert_eq!(checked.verdict, Verdict::WrongAnswer);
    /// # Ok::<(), oxo_judge::CheckError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a file cannot be read, or the input cannot be judged. The input is read to its end even
    /// after a wrong answer, because no verdict on a malformed one would be fair.
    pub fn check(
        &self,
        input: impl Read,
        output: impl Read,
        options: CheckOptions,
        budget: &Budget,
    ) -> Result<Checked, CheckError> {
        let outputs = vec![(output, Tolerance::of(options.strict))];
        self.check_each(input, outputs, options.reading, budget)?
            .remove(0)
            .map_err(CheckError::ReadOutput)
    }

    /// The same for several outputs, in one pass over an input that may be a pipe. An output that
    /// cannot be read has that error in place of its verdict.
    pub(crate) fn check_each(
        &self,
        input: impl Read,
        outputs: Vec<(impl Read, Tolerance)>,
        reading: ReadOptions,
        budget: &Budget,
    ) -> Result<Vec<io::Result<Checked>>, CheckError> {
        let mut input = BufReader::with_capacity(Buffer::JudgeStep.size(), input);
        let mut judge = FileJudge::new(self.clone(), reading, budget.clone());
        let mut transcript = Transcript::with_cases();
        let mut tallies: Vec<_> = outputs
            .into_iter()
            .map(|(output, tolerance)| Ok(Tally::new(Comparison::new(output, tolerance))))
            .collect();
        let mut input_warnings = Vec::new();
        loop {
            let chunk = input.fill_buf().map_err(CheckError::ReadInput)?;
            let length = chunk.len();
            judge.step((length > 0).then_some(chunk), &mut transcript)?;
            input.consume(length);
            input_warnings.extend_from_slice(transcript.warnings());
            for tally in &mut tallies {
                if let Ok(Err(error)) = tally.as_mut().map(|tally| tally.add_all(&transcript)) {
                    *tally = Err(error);
                }
            }
            transcript.clear();
            if length == 0 {
                break;
            }
        }
        let finish = |tally: io::Result<Tally<_>>| {
            let mut checked = tally?.finish()?;
            if let (Verdict::WrongAnswer, Some(difference)) =
                (checked.verdict, &mut checked.difference)
            {
                let explain =
                    |Expected { case, .. }| self.explain(case.problem, case.board, budget).ok();
                difference.explanation = difference.expected.and_then(explain);
            }
            Ok(Checked { input_warnings: input_warnings.clone(), ..checked })
        };
        Ok(tallies.into_iter().map(finish).collect())
    }
}

struct Tally<R> {
    comparison: Comparison<R>,
    cases: u64,
    wrong: Option<(Option<Expected>, Mismatch)>,
    /// The case at which the first fault of presentation was met.
    misspelled: Option<Expected>,
}

impl<R: Read> Tally<R> {
    fn new(comparison: Comparison<R>) -> Tally<R> {
        Tally { comparison, cases: 0, wrong: None, misspelled: None }
    }

    fn add_all(&mut self, transcript: &Transcript) -> io::Result<()> {
        let mut cases = transcript.cases().iter().zip(transcript.answers());
        cases.try_for_each(|(case, &answer)| self.add(case, answer))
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
                found: mismatch.found,
                diagnostic: mismatch.diagnostic,
                explanation: None,
            }),
            input_warnings: Vec::new(),
            output_warnings: presentation.warnings,
        })
    }
}

impl Verdict {
    /// A wrong answer outranks a fault of presentation, wherever each stands.
    pub(crate) fn of(has_wrong_answer: bool, has_presentation_error: bool) -> Verdict {
        match (has_wrong_answer, has_presentation_error) {
            (true, _) => Verdict::WrongAnswer,
            (_, true) => Verdict::PresentationError,
            _ => Verdict::Accepted,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Verdict::Accepted => "accepted",
            Verdict::WrongAnswer => "wrong answer",
            Verdict::PresentationError => "presentation error",
        }
    }
}

/// In words, such as `wrong answer`.
impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
