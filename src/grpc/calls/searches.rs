//! Runs a call's searches off the async threads, under its deadline and in its time slices.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tonic::Status;

use super::time_slices::{Queue, Seat};
use crate::grpc::transport::CallContext;
use crate::solver::Budget;

/// A search stops this long before the call's deadline at most, so that "undecided" reaches the
/// client in time to be read.
const MAX_REPLY_MARGIN: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub(crate) struct SearchPool {
    queue: Arc<Queue>,
    max_search_time: Duration,
    /// Lets an oracle limit searches by nodes, so that a finding replays.
    max_nodes: u64,
}

/// One call's searches. Dropping it, as a cancelled call does, stops them.
pub(super) struct Searches {
    pub budget: Budget,
    /// For each of them.
    pub time: Duration,
    /// When they must all have ended.
    pub end: Option<Instant>,
    seat: Arc<Seat>,
    call: Arc<CallContext>,
}

impl Drop for Searches {
    fn drop(&mut self) {
        self.budget.cancel();
        self.seat.leave();
    }
}

impl SearchPool {
    pub fn new(threads: usize, max_search_time: Duration, max_nodes: u64) -> SearchPool {
        SearchPool { queue: Arc::new(Queue::new(threads)), max_search_time, max_nodes }
    }

    /// The searches of `call`, which asked for `time` for each.
    pub(super) fn searches(&self, call: &Arc<CallContext>, time: Option<Duration>) -> Searches {
        let seat = Arc::new(Seat::new(&self.queue));
        let time = time.unwrap_or(Duration::MAX).min(self.max_search_time);
        let budget = Budget::per_search(time).taking(seat.clone()).at_most_nodes(self.max_nodes);
        let margin = |deadline: Instant| deadline.saturating_duration_since(Instant::now()) / 4;
        let end = call.deadline.map(|deadline| deadline - margin(deadline).min(MAX_REPLY_MARGIN));
        let budget = end.into_iter().fold(budget, Budget::until);
        Searches { budget, time, end, seat, call: Arc::clone(call) }
    }
}

impl Searches {
    /// Runs `work`, which must consult the budget often, since that is where it waits for a time slice.
    /// The call must have reserved the memory of a thread.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Status> {
        /// The time slice ends with the work, even if that panics or outlives its call.
        struct Seated(Arc<Seat>);
        impl Drop for Seated {
            fn drop(&mut self) {
                self.0.stand();
            }
        }
        let _not_idle = self.call.working();
        let seated = Seated(Arc::clone(&self.seat));
        let job = tokio::task::spawn_blocking(move || {
            let _seated = seated;
            work()
        });
        job.await.map_err(|_| Status::internal("judging failed; please report this as a bug"))
    }
}
