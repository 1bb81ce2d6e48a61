//! Runs searches off the async threads, a bounded number at a time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;
use tonic::Status;

use super::server::Call;
use crate::solver::Budget;

/// A search stops this long before the call's deadline at most, so that "undecided" reaches the
/// client in time to be read.
const MAX_REPLY_MARGIN: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub(crate) struct SearchPool {
    slots: Arc<Semaphore>,
    /// Apart from the others, so that brief work never waits behind a search.
    brief_slots: Arc<Semaphore>,
    max_search_time: Duration,
}

/// The budget of one call's searches. Dropping it, as a cancelled call does, stops them.
pub(super) struct Searches {
    pub budget: Budget,
    end: Option<Instant>,
}

impl Drop for Searches {
    fn drop(&mut self) {
        self.budget.cancel();
    }
}

impl SearchPool {
    pub fn new(threads: usize, max_search_time: Duration) -> SearchPool {
        let slots = || Arc::new(Semaphore::new(threads));
        SearchPool { slots: slots(), brief_slots: slots(), max_search_time }
    }

    /// The budget for the current call, which asked for `time` per search.
    pub(super) fn searches(&self, time: Option<Duration>) -> Searches {
        let budget = Budget::per_search(time.unwrap_or(Duration::MAX).min(self.max_search_time));
        let end = Call::deadline().map(|deadline| {
            deadline
                - (deadline.saturating_duration_since(Instant::now()) / 5).min(MAX_REPLY_MARGIN)
        });
        Searches { budget: end.into_iter().fold(budget, Budget::until), end }
    }

    /// Runs `work`, which must search only under the budget of `searches`.
    ///
    /// A slot is taken for one search at a time, so that a long batch cannot starve other calls.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        searches: &Searches,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Status> {
        let _not_idle = Call::working();
        let free_slot = Arc::clone(&self.slots).acquire_owned();
        // Past the end of the budget `work` cannot search, so it needs no slot.
        let slot = match searches.end {
            Some(end) if end <= Instant::now() => None,
            Some(end) => tokio::time::timeout_at(end.into(), free_slot).await.ok(),
            None => Some(free_slot.await),
        };
        off_thread(slot, work).await
    }

    /// Runs work that does not search, but is too long for an async thread.
    pub(super) async fn run_brief<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Status> {
        let _not_idle = Call::working();
        off_thread(Arc::clone(&self.brief_slots).acquire_owned().await, work).await
    }
}

/// The slot is held until the work ends, even if its call is cancelled first.
async fn off_thread<T: Send + 'static>(
    slot: impl Send + 'static,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Status> {
    let job = tokio::task::spawn_blocking(move || {
        let _slot = slot;
        work()
    });
    job.await.map_err(|_| Status::internal("judging failed; please report this as a bug"))
}
