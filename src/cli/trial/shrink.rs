//! Cuts a failing file down to a smallest one that fails in the same way.

use super::attempt::{Attempt, Outcome, Trial};
use crate::cli::failure::Failure;
use crate::judge::Test;

/// The work allowed, in runs.
const EFFORT: u32 = 400;
/// What a run costs that uses all its time. Ten such halve the largest file down to one board.
const TIMEOUT_EFFORT: u32 = 33;
const SUSPECTS_TRIED: usize = 5;

struct Shrinker<'a> {
    trial: &'a Trial,
    smallest: Attempt,
    effort_left: u32,
}

/// `suspects` are boards that were answered wrongly in any file, the simplest first. Also says
/// whether the result is minimal, or only the smallest found before the effort ran out.
pub(super) async fn shrink(
    trial: &Trial,
    failed: Attempt,
    suspects: &[Test],
) -> Result<(Attempt, bool), Failure> {
    // Most bugs need one board, and most of the rest a board and the one before it.
    let first_wrong = failed
        .habit
        .as_ref()
        .map(|habit| habit.first_test)
        .or(failed.wrong.first().map(|&(index, _)| index))
        .unwrap_or(0);
    let mut guesses: Vec<Vec<Test>> =
        suspects.iter().take(SUSPECTS_TRIED).map(|&test| vec![test]).collect();
    guesses.extend(
        [0, 1, first_wrong]
            .map(|before| failed.tests[first_wrong.saturating_sub(before)..=first_wrong].to_vec()),
    );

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
