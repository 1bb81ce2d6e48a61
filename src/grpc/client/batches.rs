//! Jobs as short calls.
//!
//! Each batch is a call of its own. So a proxy can spread them over its replicas, and one that is
//! lost is simply sent again. No call lasts as long as a proxy's usual timeout: a search that needs
//! longer is asked for again, and goes on from what the server's table has kept.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tonic::{Code, Status};

use super::asynchronous::AsyncClient;
use super::connection::PUSHBACK;
use super::error::{ClientError, cause_of, is_lost, is_timeout};
use super::jobs::{RemoteJob, Times};
use crate::grpc::messages::pb::CutShort;

/// Envoy ends a call after 15 seconds by default, and nginx a silent one after 60.
const CALL_TIME: Duration = Duration::from_secs(10);
/// A call that fails after so long may have timed out, and is not made again in the same way.
const SLOW_FAILURE: Duration = Duration::from_millis(500);
/// With less time than this to a deadline, a call would only miss it.
const SHORTEST_CALL: Duration = Duration::from_millis(5);

/// The calls for jobs that have the same options.
struct Calls<'a, J: RemoteJob> {
    client: &'a AsyncClient,
    options: J::Options,
    most_jobs: usize,
    call_time: Duration,
}

impl AsyncClient {
    /// Has the server do `jobs`, in as many calls as their options and its limits need.
    pub(crate) async fn run<J: RemoteJob>(&self, mut jobs: Vec<&mut J>) -> Result<(), ClientError> {
        while let Some(options) = jobs.first().map(|job| job.options()) {
            let mut alike: Vec<_>;
            (alike, jobs) = jobs.into_iter().partition(|job| job.options() == options);
            let most_jobs = J::most_in_request(options);
            let mut calls = Calls { client: self, options, most_jobs, call_time: CALL_TIME };
            let work = tokio::time::timeout(
                self.time_left().unwrap_or(Duration::MAX),
                calls.run(&mut alike),
            );
            let late = || Status::deadline_exceeded("no reply came before the deadline");
            work.await.map_err(|_| ClientError::later_call(&late()))??;
        }
        Ok(())
    }

    fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }
}

impl<J: RemoteJob> Calls<'_, J> {
    fn has_time(&self) -> bool {
        self.client.time_left().is_none_or(|left| left >= SHORTEST_CALL)
    }

    async fn run(&mut self, mut jobs: &mut [&mut J]) -> Result<(), ClientError> {
        while !jobs.is_empty() && self.has_time() {
            let (count, cut_short) = self.call(jobs, self.client.search_seconds).await?;
            if let Some(cut_short) = cut_short {
                // How the time was shared is unknown, unless there was one job.
                let searched_seconds = if count == 1 { cut_short.searched_seconds } else { 0.0 };
                for job in &mut jobs[..count] {
                    self.go_on(job, CutShort { searched_seconds, ..cut_short }).await?;
                }
            }
            jobs = &mut jobs[count..];
        }
        Ok(())
    }

    /// Asks for `job` alone, until it is decided or has had its time.
    async fn go_on(&mut self, job: &mut J, mut so_far: CutShort) -> Result<(), ClientError> {
        while let open @ 1.. = job.open_searches() {
            let left = so_far.limit_seconds - so_far.searched_seconds / f64::from(open);
            if left <= 0.0 || !self.has_time() {
                break;
            }
            let (_, Some(more)) = self.call(&mut [&mut *job], left).await? else { break };
            so_far.searched_seconds += more.searched_seconds;
        }
        Ok(())
    }

    /// Gets a reply for the first of `jobs`, and says for how many.
    async fn call(
        &mut self,
        jobs: &mut [&mut J],
        search_seconds: f64,
    ) -> Result<(usize, Option<CutShort>), ClientError> {
        let AsyncClient { connection, batch_limit, on_delay, .. } = self.client;
        let (first_try, mut failures) = (Instant::now(), 0);
        loop {
            let count = jobs.len().min(self.most_jobs).min(batch_limit.load(Relaxed));
            let times = Times { search_seconds, call_seconds: self.call_time.as_secs_f64() };
            let mut request = connection.request(J::request(self.options, &jobs[..count], times));
            if let Some(left) = self.client.time_left() {
                request.set_timeout(left);
            }
            let began = Instant::now();
            let status = match connection.unless_silent(J::call(connection, request)).await {
                Ok((results, cut_short)) if results.len() == count => {
                    for (job, result) in jobs.iter_mut().zip(results) {
                        job.accept(result).ok_or(ClientError::BadReply)?;
                    }
                    return Ok((count, cut_short));
                }
                Ok(_) => return Err(ClientError::BadReply),
                Err(status) => status,
            };
            let is_slow = began.elapsed() >= SLOW_FAILURE;
            let has_pushback = status.metadata().contains_key(PUSHBACK);
            match status.code() {
                Code::OutOfRange if count > 1 => {
                    batch_limit.fetch_min(count / 2, Relaxed);
                    continue;
                }
                // A gateway says this of a message that is too large, and a server of a passing want.
                Code::ResourceExhausted if count > 1 && !is_slow && !has_pushback => {
                    (self.most_jobs, failures) = (count / 2, 0);
                }
                Code::ResourceExhausted | Code::DeadlineExceeded => {}
                _ if is_lost(&status) => {}
                _ => return Err(ClientError::later_call(&status)),
            }
            if is_timeout(&status) {
                self.call_time = self.call_time.min(began.elapsed().max(SLOW_FAILURE));
            }
            if is_timeout(&status) || is_slow {
                (self.call_time, self.most_jobs) = (self.call_time / 2, count.div_ceil(2));
            }
            let is_busy = status.code() == Code::ResourceExhausted;
            if let Some(say) = on_delay.filter(|_| is_busy && first_try.elapsed() >= SLOW_FAILURE) {
                say(&cause_of(&status));
            }
            let paused = connection.pause_after(status, &mut failures).await;
            paused.map_err(|status| ClientError::later_call(&status))?;
        }
    }
}
