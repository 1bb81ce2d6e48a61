//! Checking a solution's output, and wording the verdict, for every command that does so.

use std::path::Path;

use super::failure::Failure;
use super::flags::SearchFlags;
use super::input::Input;
use super::progress::Progress;
use super::terminal::{self, Format};
use crate::judge::Stopped;
use crate::judge::check::{CheckError, Checked};
use crate::text::{Audience, ReadOptions, Tolerance, drawing, plural, spell};

pub(super) struct Checker<'a> {
    pub input: &'a Path,
    pub reading: ReadOptions,
    pub search: &'a SearchFlags,
    pub format: Format,
}

impl Checker<'_> {
    /// The verdict on `output`. It fails unless the `jury`'s own answers, if any, are right.
    pub fn check(
        &self,
        output: Input,
        tolerance: Tolerance,
        jury: Option<&Path>,
    ) -> Result<Checked, Failure> {
        let input = Input::open(Some(self.input))?.ending_at_close(self.reading);
        let mut outputs = vec![(output, tolerance)];
        if let Some(jury) = jury {
            outputs.push((Input::open(Some(jury))?, Tolerance::LOOSEST));
        }
        let files = outputs.iter().map(|(output, _)| output).chain([&input]);
        if files.filter(|file| file.is_standard).count() > 1 {
            return Err(Failure::usage("only one of the files can be standard input"));
        }
        let input_name = input.name.clone();
        let names: Vec<_> = outputs.iter().map(|(output, _)| output.name.clone()).collect();
        let (engine, budget) = (self.search.engine(), self.search.budget());
        let _progress = Progress::start(&budget, None);
        let verdicts = engine.check_each(input, outputs, self.reading, &budget);
        let verdicts = verdicts.map_err(|error| match error {
            CheckError::Input(stopped) => unjudged(&input_name, &stopped, self.format),
            CheckError::ReadInput(cause) | CheckError::ReadOutput(cause) => {
                Failure::io("read", input_name)(cause)
            }
        })?;
        let mut checked = Vec::new();
        for (verdict, name) in verdicts.into_iter().zip(&names) {
            checked.push(verdict.map_err(Failure::io("read", name))?);
        }
        checked.get(1).map_or(Ok(()), |jury| confirm_jury(&names[1], jury))?;
        Ok(checked.swap_remove(0))
    }
}

/// Shows why a test's input has no answers.
pub(super) fn unjudged(name: &str, stopped: &Stopped, format: Format) -> Failure {
    format.error(name, stopped.diagnostic());
    Failure::Jury(format!("{name} could not be judged, so the solution gets no verdict"))
}

pub(super) fn confirm_jury(name: &str, checked: &Checked) -> Result<(), Failure> {
    let Some(difference) = &checked.difference else { return Ok(()) };
    let fault = if difference.diagnostic.0.suggests_utf16 {
        "seems to be UTF-16 without a byte-order mark (save it as UTF-8)"
    } else {
        terminal::lines(&describe(name, checked));
        "disagrees with Oxo"
    };
    Err(Failure::Jury(format!("the jury's {name} {fault}, so the solution gets no verdict")))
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
    text += &terminal::plain(output_name, &difference.diagnostic);
    if let Some(explanation) = &difference.explanation {
        text +=
            &format!("\n{}{}", drawing(explanation.board), explanation.evidence(Audience::Shell));
    }
    text
}
