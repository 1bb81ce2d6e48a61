//! Runs the jobs of one request, within its share of the server's time and memory.

use std::time::{Duration, Instant};

use tonic::Status;

use super::handler::Handler;
use crate::grpc::messages::pb;
use crate::judge::Sharing;
use crate::problem::Job;
use crate::solver::Budget;

/// The memory of a result that has words in it, or waits for a search.
const RESULT_BYTES: usize = 768;
/// Putting a result into words and bytes takes this long, which the searches must leave.
const RESULT_TIME: Duration = Duration::from_micros(5);
/// The same two for each move that a result lists.
const MOVE_BYTES: usize = 256;
const MOVE_TIME: Duration = Duration::from_nanos(500);

/// Making jobs is charged to the call each time that it has taken so long.
const STEP_TIME: Duration = Duration::from_micros(50);

/// What a request may spend.
pub(super) struct Spending {
    /// Beside the usual memory of each result.
    pub bytes: usize,
    /// How many its results may list, in all.
    pub moves: usize,
    /// For each search.
    pub search_time: Option<Duration>,
    /// For all of them, if it is positive.
    pub call_seconds: f64,
    pub sharing: Sharing,
}

impl Handler {
    /// What `present` makes of each job, in order. The jobs are made as they are needed.
    pub async fn run_jobs<J: Job, T: Default + Send + 'static>(
        &self,
        jobs: impl ExactSizeIterator<Item = J>,
        Spending { bytes, moves, search_time, call_seconds, sharing }: Spending,
        present: impl Fn(J) -> T + Send + 'static,
    ) -> Result<(Vec<T>, Option<pb::CutShort>), Status> {
        let call_time = Duration::try_from_secs_f64(call_seconds).ok().filter(|it| !it.is_zero());
        let cut = call_time.and_then(|time| Instant::now().checked_add(time));
        let (mut holding, bytes) =
            (self.call.holding(), jobs.len() * RESULT_BYTES + moves * MOVE_BYTES + bytes);
        self.call.wait_for_room(bytes).await?;
        holding.set(bytes);

        let mut results = Vec::with_capacity(jobs.len());
        let (mut open_jobs, mut their_places) = (Vec::new(), Vec::new());
        let mut began = Instant::now();
        for job in jobs {
            if job.needs_search() {
                open_jobs.push(job);
                their_places.push(results.len());
                results.push(T::default());
            } else {
                results.push(present(job));
            }
            // One board can take a thousand times as long to read as another.
            let took = began.elapsed();
            if took >= STEP_TIME {
                self.call.spend_time(took);
                self.call.yield_if_due().await;
                began = Instant::now();
            }
        }
        self.call.spend_time(began.elapsed());
        self.call.yield_if_due().await;
        if open_jobs.is_empty() {
            return Ok((results, None));
        }

        let searches = self.shared.pool.searches(&self.call, search_time);
        let time_to_reply = RESULT_TIME * results.len() as u32 + MOVE_TIME * moves as u32;
        let deadline = searches.end.map(|end| end - time_to_reply);
        if !searches.has_room_by(deadline).await? {
            their_places
                .into_iter()
                .zip(open_jobs)
                .for_each(|(place, job)| results[place] = present(job));
            return Ok((results, None));
        }
        let budget = deadline.into_iter().chain(cut).fold(searches.budget.clone(), Budget::until);
        let engine = self.shared.engine.clone();
        let limit_seconds = searches.time.as_secs_f64();
        let search_all = move || {
            let began = budget.clock();
            engine.search_all(&mut open_jobs, &budget, sharing);
            let searched_seconds = budget.clock().saturating_duration_since(began).as_secs_f64();
            let is_cut = cut.is_some_and(|cut| Instant::now() >= cut);
            for (place, job) in their_places.into_iter().zip(open_jobs) {
                results[place] = present(job);
            }
            (results, is_cut.then_some(pb::CutShort { searched_seconds, limit_seconds }))
        };
        searches.run(search_all).await
    }
}
