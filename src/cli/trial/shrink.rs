//! Cuts a failing file down to a smallest one that fails in the same way.

use super::attempt::{Attempt, Neglect, Outcome, Trial};
use super::survey::Survey;
use crate::cli::failure::Failure;
use crate::judge::generate::Test;

/// The work allowed, in runs.
const EFFORT: u32 = 400;
/// What a run costs that uses all its time. Ten such halve the largest file down to one board.
const TIMEOUT_EFFORT: u32 = 33;
const SUSPECTS_TRIED: usize = 5;

/// The smallest failing run that was found.
pub(super) struct Smallest {
    pub attempt: Attempt,
    /// Whether the failure that it came from had an answer for each board.
    pub was_aligned: bool,
    pub file: Option<String>,
    pub neglect: Option<Neglect>,
    pub is_minimal: bool,
    pub is_confirmed: bool,
}

impl Smallest {
    /// Takes the survey's failure, if it has one, cuts it down and confirms it.
    pub async fn find(trial: &Trial, survey: &mut Survey) -> Result<Option<Smallest>, Failure> {
        let Some((failed, file)) = survey.failed.take() else { return Ok(None) };
        let (outcome, was_aligned) = (failed.outcome, failed.is_aligned);
        // Neglect is no one board's doing only if it was there from the start, and is for any board.
        let mut neglect = failed.neglect().filter(|_| survey.boards.right == 0);
        let on_one_board = match neglect {
            Some(_) => Some(trial.attempt(&failed.tests[..1]).await?),
            None => None,
        };
        let (attempt, is_minimal, is_confirmed) = match on_one_board {
            Some(again) if again.neglect() == neglect => (again, true, true),
            _ => {
                neglect = neglect.filter(|&neglect| neglect == Neglect::UnreadInput);
                let suspects = if was_aligned { survey.groups.boards() } else { Vec::new() };
                let (smallest, is_minimal) = shrink(trial, failed, &suspects).await?;
                let is_confirmed =
                    trial.attempt_on(&smallest.input, &smallest.tests).await?.outcome == outcome;
                (smallest, is_minimal, is_confirmed)
            }
        };
        Ok(Some(Smallest { attempt, was_aligned, file, neglect, is_minimal, is_confirmed }))
    }
}

struct Shrinker<'a> {
    trial: &'a Trial,
    smallest: Attempt,
    effort_left: u32,
}

/// `suspects` are boards that were answered wrongly in any file, the simplest first. Also says
/// whether the result is minimal, or only the smallest found before the effort ran out.
async fn shrink(
    trial: &Trial,
    failed: Attempt,
    suspects: &[Test],
) -> Result<(Attempt, bool), Failure> {
    // Most bugs need one board, and most of the rest a board and the one before it.
    let first_quirk = failed.quirk.as_ref().map(|quirk| quirk.first_test);
    let first_wrong = first_quirk.or(failed.wrong.first().map(|&(index, _)| index)).unwrap_or(0);
    let with =
        |before: usize| failed.tests[first_wrong.saturating_sub(before)..=first_wrong].to_vec();
    let alone = suspects.iter().take(SUSPECTS_TRIED).map(|&test| vec![test]);
    let guesses: Vec<Vec<Test>> = alone.chain([0, 1, first_wrong].map(with)).collect();

    let mut shrinker = Shrinker { trial, smallest: failed, effort_left: EFFORT };
    for guess in guesses {
        shrinker.consider(&guess).await?;
    }
    shrinker.remove_runs().await?;
    let is_minimal = shrinker.effort_left > 0 || shrinker.smallest.tests.len() == 1;
    Ok((shrinker.smallest, is_minimal))
}

impl Shrinker<'_> {
    /// Takes out runs of boards, halving their length, until no single board can go.
    async fn remove_runs(&mut self) -> Result<(), Failure> {
        let mut run = self.smallest.tests.len().div_ceil(2);
        loop {
            let (mut start, length_before) = (0, self.smallest.tests.len());
            while start < self.smallest.tests.len() {
                let mut rest = self.smallest.tests.clone();
                rest.drain(start..rest.len().min(start + run));
                if !self.consider(&rest).await? {
                    start += run;
                }
            }
            if run == 1 && self.smallest.tests.len() == length_before {
                return Ok(());
            }
            run = run.div_ceil(2);
        }
    }

    /// Keeps `tests` if they are fewer and still fail.
    async fn consider(&mut self, tests: &[Test]) -> Result<bool, Failure> {
        if tests.is_empty() || tests.len() >= self.smallest.tests.len() || self.effort_left == 0 {
            return Ok(false);
        }
        let attempt = self.trial.attempt(tests).await?;
        let effort = if attempt.outcome == Outcome::TimeLimit { TIMEOUT_EFFORT } else { 1 };
        self.effort_left = self.effort_left.saturating_sub(effort);
        let fails_alike = attempt.outcome == self.smallest.outcome;
        if fails_alike {
            self.smallest = attempt;
        }
        Ok(fails_alike)
    }
}
