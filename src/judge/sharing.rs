//! Several jobs under one deadline.

use super::Engine;
use crate::problem::{Job, search_in_rounds};
use crate::solver::Budget;

/// How jobs divide the time up to a deadline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sharing {
    /// Each takes what it needs, in order. That finishes the most when time is far too short.
    FirstComeFirstServed,
    /// Each gets some thought, and the time that easy ones leave goes to the hard ones.
    Rounds,
}

impl Engine {
    /// Searches until no job needs more, or has more of the budget.
    pub(crate) fn search_all(&self, jobs: &mut [impl Job], budget: &Budget, sharing: Sharing) {
        if sharing == Sharing::FirstComeFirstServed {
            return jobs.iter_mut().for_each(|job| self.search(job, budget));
        }
        let mut open: Vec<_> = jobs.iter_mut().filter(|job| job.needs_search()).collect();
        // If these are the boards of one game, the table then knows what each leads to.
        open.sort_by_key(|job| job.blanks());
        search_in_rounds(open, budget, |job, share| {
            self.search(*job, share);
            job.needs_search()
        });
    }
}
