//! Checking a solution's output, and wording the verdict, for every command that does so.

use std::io::BufReader;
use std::path::Path;

use super::failure::Failure;
use super::flags::SearchFlags;
use super::input::Input;
use super::progress::Progress;
use super::terminal::{self, Severity};
use crate::game::Size;
use crate::judge::{CheckError, CheckOptions, Checked, Engine, Verdict};
use crate::problem::Problem;
use crate::solver::Budget;
use crate::text::{ReadOptions, Spacing, Tolerance, plural, spell};

pub(super) struct Checker<'a> {
    pub input: &'a Path,
    pub reading: ReadOptions,
    engine: Engine,
    budget: Budget,
}

impl<'a> Checker<'a> {
    pub fn new(
        input: &'a Path,
        problem: Option<Problem>,
        size: Size,
        search: &SearchFlags,
    ) -> Self {
        let reading = ReadOptions { problem, strict: false, size };
        Checker { input, reading, engine: search.engine(), budget: search.budget() }
    }

    pub fn check(&self, output: Input, tolerance: Tolerance) -> Result<Checked, Failure> {
        let input = Input::open(Some(self.input))?.ending_at_close(self.reading);
        let (input_name, output_name) = (input.name.clone(), output.name.clone());
        let options = CheckOptions { reading: self.reading, tolerance };
        let _progress = Progress::start(&self.budget, None);
        let (input, output) = (BufReader::new(input), BufReader::new(output));
        self.engine.check(input, output, options, &self.budget).map_err(|error| match error {
            CheckError::ReadInput(cause) => Failure::io("read", input_name)(cause),
            CheckError::ReadOutput(cause) => Failure::io("read", output_name)(cause),
            CheckError::Input(stopped) => {
                terminal::diagnose(&input_name, Severity::Error, stopped.diagnostic());
                Failure::Jury(format!(
                    "{input_name} could not be judged, so the solution gets no verdict"
                ))
            }
        })
    }

    /// Fails unless the jury's own answers are right.
    pub fn confirm_jury(&self, answers: &Path) -> Result<(), Failure> {
        let loosely = Tolerance { spacing: Spacing::Any, ignores_case: true };
        let checked = self.check(Input::open(Some(answers))?, loosely)?;
        if checked.verdict == Verdict::Accepted {
            return Ok(());
        }
        terminal::lines(&describe(&answers.display().to_string(), &checked));
        Err(Failure::Jury(format!(
            "the jury's {} disagrees with Oxo, so the solution gets no verdict",
            answers.display()
        )))
    }
}

/// The verdict on its first line, then the difference and its explanation, as plain text.
pub(super) fn describe(output_name: &str, checked: &Checked) -> String {
    let (verdict, cases) = (checked.verdict.name(), checked.cases);
    let Some(difference) = &checked.difference else {
        return format!("{verdict}: {}\n", plural(cases, "case"));
    };
    let mut text = match difference.expected {
        Some(expected) => {
            let (number, case) = (expected.number, expected.case);
            let board = spell(case.board, case.problem);
            format!("{verdict} on case {number} of {cases}: {board} (input line {})\n", case.line)
        }
        None => format!("{verdict} after the last case\n"),
    };
    text += &terminal::plain(output_name, Severity::Error, &difference.mismatch.diagnostic);
    text.extend(difference.explanation.as_ref().map(|explanation| format!("\n{explanation}")));
    text
}
