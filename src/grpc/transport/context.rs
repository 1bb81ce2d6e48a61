//! What a handler knows of its call: its deadline, and its share of time and memory.
//!
//! A call that always has more to do must not keep others waiting. So whatever works on its bytes
//! spends from a work quota, and when that is gone the call stops, lets the runtime look at its sockets
//! and timers, and queues behind the other calls that have used up theirs. That is also when it
//! learns of a deadline or a cancel.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::task::Poll;
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;
use tonic::Status;

use super::memory::{Account, Holding, Ledger, NoRoom};
use crate::buffers::Buffer;

/// How long a work quota of the dearest bytes takes.
const QUOTA_TIME: Duration = Duration::from_millis(1);

/// What all calls draw on.
#[derive(Debug)]
pub(super) struct Commons {
    pub ledger: Arc<Ledger>,
    /// One for each call that may be at work on a second or later work quota.
    busy_calls: Semaphore,
}

impl Commons {
    pub fn new(memory_bytes: usize) -> Commons {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Commons {
            ledger: Arc::new(Ledger::new(memory_bytes)),
            busy_calls: Semaphore::new(2 * cores),
        }
    }
}

#[derive(Debug)]
pub(crate) struct CallContext {
    pub deadline: Option<Instant>,
    pub(super) account: Arc<Account>,
    spent: AtomicUsize,
}

/// While this lives, the call's silence is the server's doing and not the client's.
pub(crate) struct Working<'a>(&'a CallContext);

impl Drop for Working<'_> {
    fn drop(&mut self) {
        self.0.account.working.fetch_sub(1, Relaxed);
        self.0.note_progress();
    }
}

impl CallContext {
    pub(super) fn new(commons: &Commons, deadline: Option<Instant>) -> Arc<CallContext> {
        Arc::new(CallContext {
            deadline,
            account: Account::new(&commons.ledger),
            spent: AtomicUsize::new(0),
        })
    }

    pub fn working(&self) -> Working<'_> {
        self.account.working.fetch_add(1, Relaxed);
        Working(self)
    }

    pub(super) fn note_progress(&self) {
        self.account.progress.fetch_add(1, Relaxed);
    }

    /// Nothing yet, on this call's account.
    pub fn holding(&self) -> Holding {
        Holding::new(&self.account)
    }

    /// Waits until the server can spare `bytes` more.
    pub async fn wait_for_room(&self, bytes: usize) -> Result<(), Status> {
        let _not_idle = self.working();
        self.account.wait_for_room(bytes).await.map_err(|lack| match lack {
            NoRoom::Now => out_of_memory(),
            NoRoom::Ever => Status::out_of_range("this request can never fit in the server's memory; send fewer boards or games at once"),
        })
    }

    pub fn spend(&self, bytes: usize) {
        // Only the call's own task spends.
        self.spent.store(self.spent.load(Relaxed).saturating_add(bytes), Relaxed);
    }

    pub fn spend_time(&self, time: Duration) {
        self.spend((time.div_duration_f32(QUOTA_TIME) * Buffer::WorkQuota.size() as f32) as usize);
    }

    /// Pending while the work quota is spent. No waker is needed, since `paced` sees to the next poll.
    pub(super) fn poll_yield(&self) -> Poll<()> {
        if self.spent.load(Relaxed) < Buffer::WorkQuota.size() {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    }

    /// Gives way to other calls, if the work quota is spent.
    pub async fn yield_if_due(&self) {
        poll_fn(|_| self.poll_yield()).await;
    }

    /// Runs the call's `work`, with a new work quota each time that it has given way.
    pub(super) async fn paced<T>(
        &self,
        commons: &Commons,
        mut work: Pin<&mut impl Future<Output = T>>,
    ) -> T {
        let mut permit = None;
        loop {
            let done = poll_fn(|context| {
                let polled = work.as_mut().poll(context);
                drop(permit.take());
                match polled {
                    Poll::Pending if self.poll_yield().is_pending() => Poll::Ready(None),
                    polled => polled.map(Some),
                }
            });
            if let Some(done) = done.await {
                return done;
            }
            let _not_idle = self.working();
            permit = commons.busy_calls.acquire().await.ok();
            tokio::task::yield_now().await;
            self.spent.store(0, Relaxed);
        }
    }
}

pub(super) fn out_of_memory() -> Status {
    Status::resource_exhausted(
        "the server is at its limit of memory; send less at once, read the replies, or call again later",
    )
}
