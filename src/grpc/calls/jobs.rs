//! Runs the jobs of one request, within its share of the server's time and memory.

use std::time::{Duration, Instant};

use tonic::Status;

use super::cost::{self, THREAD_BYTES};
use super::handler::Handler;
use crate::grpc::messages::pb;
use crate::grpc::transport::Share;
use crate::judge::Sharing;
use crate::problem::Job;
use crate::solver::Budget;

/// Putting a result into words and bytes takes this long, which the searches must leave.
const RESULT_TIME: Duration = Duration::from_micros(5);
/// The same for each move that a result lists.
const MOVE_TIME: Duration = Duration::from_nanos(500);

/// Work on jobs is charged to the call each time that it has taken so long.
const STEP_TIME: Duration = Duration::from_micros(50);

/// What a request may spend.
pub(super) struct Spending {
    /// The memory of the decoded request.
    pub request_bytes: usize,
    /// How many its results may list, in all.
    pub moves: usize,
    /// For each search.
    pub search_time: Option<Duration>,
    /// For all of them, if it is positive.
    pub call_seconds: f64,
    pub sharing: Sharing,
}

impl Handler {
    /// What `present` makes of each job, in order.
    pub async fn run_jobs<J: Job, T>(
        &self,
        jobs: impl ExactSizeIterator<Item = J> + Clone,
        Spending { request_bytes, moves, search_time, call_seconds, sharing }: Spending,
        present: impl Fn(J) -> T,
    ) -> Result<(Vec<T>, Option<pb::CutShort>), Status> {
        let call_time = Duration::try_from_secs_f64(call_seconds).ok().filter(|it| !it.is_zero());
        let cut = call_time.and_then(|time| Instant::now().checked_add(time));
        let bytes = request_bytes + cost::of_results(jobs.len(), moves);
        self.call.reserve(Share::Messages, bytes, request_bytes).await?;
        let mut made = self.collect_in_steps(jobs.clone()).await;
        if !made.iter().any(J::needs_search) {
            return Ok((self.collect_in_steps(made.into_iter().map(present)).await, None));
        }

        let searches = self.searches(search_time);
        let time_to_reply = RESULT_TIME * made.len() as u32 + MOVE_TIME * moves as u32;
        let end = searches.end.map(|end| end - time_to_reply).into_iter().chain(cut).min();
        let mut has_room = self.call.try_reserve(Share::Searches, bytes + THREAD_BYTES);
        if !has_room {
            // Jobs are many times as large as their request, and quickly made again.
            drop(made);
            has_room = self.wait_to_search(bytes, request_bytes, end).await?;
            made = self.collect_in_steps(jobs).await;
        }
        let mut searched_seconds = 0.0;
        if has_room {
            let budget = end.into_iter().fold(searches.budget.clone(), Budget::until);
            let engine = self.shared.engine.clone();
            let search_all = move || {
                let began = budget.clock();
                engine.search_all(&mut made, &budget, sharing);
                (made, budget.clock().saturating_duration_since(began).as_secs_f64())
            };
            (made, searched_seconds) = searches.run(search_all).await?;
        }
        let cut_short = cut
            .filter(|&cut| Instant::now() >= cut)
            .map(|_| pb::CutShort { searched_seconds, limit_seconds: searches.time.as_secs_f64() });
        Ok((self.collect_in_steps(made.into_iter().map(present)).await, cut_short))
    }

    /// False if the `end` came first. The call then has the memory to reply without a search.
    async fn wait_to_search(
        &self,
        bytes: usize,
        request_bytes: usize,
        end: Option<Instant>,
    ) -> Result<bool, Status> {
        let room = self.call.reserve(Share::Searches, bytes + THREAD_BYTES, request_bytes);
        let Some(end) = end else { return room.await.map(|()| true) };
        match tokio::time::timeout_at(end.into(), room).await {
            Ok(room) => room.map(|()| true),
            Err(_) => {
                self.call.reserve(Share::Messages, bytes, request_bytes).await.map(|()| false)
            }
        }
    }

    /// Gives way to other calls as it goes, by the clock: one board can take a thousand times as long
    /// to read as another.
    async fn collect_in_steps<T>(&self, items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
        let (mut collected, mut began) = (Vec::with_capacity(items.len()), Instant::now());
        for item in items {
            collected.push(item);
            let took = began.elapsed();
            if took >= STEP_TIME {
                self.call.spend_time(took);
                self.call.yield_if_due().await;
                began = Instant::now();
            }
        }
        self.call.spend_time(began.elapsed());
        collected
    }
}
