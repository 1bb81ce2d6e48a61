//! Runs the program on every file.

use indicatif::{ProgressBar, ProgressFinish};

use super::attempt::{Attempt, Outcome, Trial};
use super::files::TestFile;
use super::groups::Groups;
use super::quirk::OutputQuirk;
use crate::cli::failure::Failure;
use crate::judge::check::Verdict;
use crate::text::Diagnostic;

/// How many there are in all, how many were tried, and how many of those were right.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub total: usize,
    pub tried: usize,
    pub right: usize,
}

#[derive(Default)]
pub(crate) struct Survey {
    pub(super) files: Tally,
    /// A board is right if its answer is, whatever else is wrong with the file's output.
    pub(super) boards: Tally,
    pub(super) groups: Groups,
    /// The first quirk seen, with all the answers that it spoils.
    pub(super) quirk: Option<OutputQuirk>,
    /// The first of the gravest failures, and the name of its file.
    pub(super) failed: Option<(Attempt, Option<String>)>,
    /// About the output for the first file.
    pub warnings: Vec<Diagnostic>,
}

fn gravity(attempt: &Attempt) -> u8 {
    match attempt.outcome {
        Outcome::ACCEPTED => 0,
        _ if !attempt.is_aligned => 3,
        Outcome::Checked(Verdict::PresentationError) => 1,
        _ => 2,
    }
}

impl Survey {
    /// Unless it is to `keep_going`, it stops at a file whose answers cannot be matched to its boards.
    pub async fn run(
        trial: &Trial,
        files: &[TestFile],
        keep_going: bool,
    ) -> Result<Survey, Failure> {
        let mut survey = Survey::default();
        (survey.files.total, survey.boards.total) =
            (files.len(), files.iter().map(|file| file.tests.len()).sum());
        let progress =
            ProgressBar::new(survey.boards.total as u64).with_finish(ProgressFinish::AndClear);
        for file in files {
            let attempt = trial.attempt_on(&file.input, &file.tests).await?;
            progress.inc(file.tests.len() as u64);
            let must_stop = !attempt.is_aligned && !keep_going;
            survey.add(trial, attempt, file);
            if must_stop {
                break;
            }
        }
        Ok(survey)
    }

    fn add(&mut self, trial: &Trial, attempt: Attempt, file: &TestFile) {
        if self.files.tried == 0 && attempt.quirk.is_none() {
            self.warnings.clone_from(&attempt.warnings);
        }
        self.files.tried += 1;
        self.files.right += usize::from(attempt.outcome == Outcome::ACCEPTED);
        self.boards.tried += file.tests.len();
        self.boards.right += attempt.right_answers();
        if attempt.is_aligned {
            self.groups.add(trial.problem, &attempt);
        }
        if let Some(quirk) = &attempt.quirk {
            let first =
                self.quirk.get_or_insert_with(|| OutputQuirk { spoiled: 0, ..quirk.clone() });
            first.spoiled += quirk.spoiled;
        }
        if gravity(&attempt) > self.failed.as_ref().map_or(0, |(first, _)| gravity(first)) {
            self.failed = Some((attempt, file.name.clone()));
        }
    }
}
