//! Sending a command's work to a server.

use std::time::Duration;

use futures_util::stream::{self, StreamExt};
use tokio::sync::{Semaphore, mpsc};

use super::failure::Failure;
use super::flags::SearchFlags;
use crate::grpc::client::{Client, Remote};

const IDLE_TIME: Duration = Duration::from_millis(20);
const DEFAULT_CALLS: usize = 8;
/// How many jobs, for each call in flight, may be done and wait for a slower one before them.
const JOBS_PER_CALL: usize = 16;

/// Has the server `work` on several jobs at once, and passes the results to `emit` in order, until
/// that returns something. `read` hands over the jobs on a thread of its own, as long as that says
/// to go on, so that it may wait for input.
pub(super) async fn pipeline<J: Send + 'static, R, T>(
    remote: Remote,
    search: &SearchFlags,
    read: impl FnOnce(&dyn Fn(J) -> bool) -> Result<(), Failure> + Send + 'static,
    work: impl AsyncFn(&Client, J) -> Result<R, Failure>,
    mut emit: impl FnMut(R) -> Result<Option<T>, Failure>,
) -> Result<Option<T>, Failure> {
    let client = Client::connect(remote, search.search_time).await?;
    let calls = search.threads.map_or(DEFAULT_CALLS, usize::from);
    let (slots, (sender, jobs)) = (Semaphore::new(calls), mpsc::channel(1));
    std::thread::spawn(move || {
        read(&|job| sender.blocking_send(Ok(job)).is_ok())
            .or_else(|failure| sender.blocking_send(Err(failure)).map_err(drop))
    });
    let run = async |job: Result<J, Failure>| {
        let _slot = slots.acquire().await;
        work(&client, job?).await
    };
    // Someone who is typing should hear of a lost server now, and not after the next board.
    let loss_while_idle = async || {
        tokio::time::sleep(IDLE_TIME).await;
        let _every_slot = slots.acquire_many(calls as u32).await;
        client.loss().await
    };
    let jobs = stream::unfold(jobs, async |mut jobs| {
        let job = tokio::select! {
            biased;
            job = jobs.recv() => job?,
            loss = loss_while_idle() => Err(loss.into()),
        };
        Some((job, jobs))
    });
    let mut results = std::pin::pin!(jobs.map(run).buffered(calls * JOBS_PER_CALL));
    while let Some(result) = results.next().await {
        if let Some(end) = emit(result?)? {
            return Ok(Some(end));
        }
    }
    Ok(None)
}
