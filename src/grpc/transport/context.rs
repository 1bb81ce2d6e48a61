//! What a handler knows of its call: its deadline, and its share of time and memory.
//!
//! A call that always has more to do must not keep others waiting. So whatever works on its bytes
//! spends from a work quota, and when that is gone the call stops, lets the runtime look at its sockets
//! and timers, and queues behind the other calls that have used up theirs. That is also when it
//! learns of a deadline or a cancel.

use std::future::poll_fn;
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::task::Poll;
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;
use tonic::Status;

use super::memory::{Account, Holding, Share};
use crate::buffers::Buffer;

/// How long a work quota of the dearest bytes takes.
const QUOTA_TIME: Duration = Duration::from_millis(1);

#[derive(Debug)]
pub(crate) struct CallContext {
    pub deadline: Option<Instant>,
    pub(super) peer: Option<SocketAddr>,
    pub(super) account: Arc<Account>,
    /// For the log: the limit or the diagnostic code that ended the call.
    pub(super) cause: OnceLock<String>,
    /// Counts the call's reads and writes.
    progress: AtomicUsize,
    /// While this is not 0, the call's silence is the server's doing and not the client's.
    working: AtomicUsize,
    spent: AtomicUsize,
}

/// While this lives, the call is not idle.
pub(crate) struct Working<'a>(&'a CallContext);

impl Drop for Working<'_> {
    fn drop(&mut self) {
        self.0.working.fetch_sub(1, Relaxed);
        self.0.note_progress();
    }
}

impl CallContext {
    pub(super) fn new(
        account: Arc<Account>,
        deadline: Option<Instant>,
        peer: Option<SocketAddr>,
    ) -> CallContext {
        let [progress, working, spent] = Default::default();
        CallContext { deadline, peer, account, cause: OnceLock::new(), progress, working, spent }
    }

    pub fn working(&self) -> Working<'_> {
        self.working.fetch_add(1, Relaxed);
        Working(self)
    }

    pub(super) fn note_progress(&self) {
        self.progress.fetch_add(1, Relaxed);
    }

    /// Says each time whether the call has done anything since the time before.
    pub(super) fn activity(&self) -> impl FnMut() -> bool {
        let mut seen = 0;
        move || {
            let progress = self.progress.load(Relaxed);
            std::mem::replace(&mut seen, progress) != progress || self.working.load(Relaxed) > 0
        }
    }

    /// Gives back `status`, with which the call is to end for `cause`.
    pub fn failed(&self, cause: &str, status: Status) -> Status {
        self.cause.get_or_init(|| cause.into());
        status
    }

    pub(super) fn out_of_memory(&self) -> Status {
        let message = "the server is at its limit of memory; send less at once, read the replies, or call again later";
        self.failed("max-memory", Status::resource_exhausted(message))
    }

    /// Nothing yet, on this call's account.
    pub fn holding(&self) -> Holding {
        Holding::new(&self.account)
    }

    /// Has `bytes` of `share` in place of what it was admitted for, if that takes no waiting.
    pub fn try_reserve(&self, share: Share, bytes: usize) -> bool {
        self.account.try_lease(share, bytes)
    }

    /// Waits for that. The caller must hold nothing but its `request_bytes`.
    pub async fn reserve(
        &self,
        share: Share,
        bytes: usize,
        request_bytes: usize,
    ) -> Result<(), Status> {
        if bytes > self.account.memory.most(share) {
            let message = "this request can never fit in the server's memory; send fewer boards or games at once";
            return Err(self.failed("max-memory", Status::out_of_range(message)));
        } else if !self.try_reserve(share, bytes) {
            let _not_idle = self.working();
            Box::pin(self.account.lease(share, bytes, request_bytes)).await;
        }
        Ok(())
    }

    /// The reply of a stream is standing memory, so one that is not read delays no other message.
    pub fn note_answered(&self) {
        if self.account.is_stream {
            self.account.release();
        }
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
        let has_quota = self.spent.load(Relaxed) < Buffer::WorkQuota.size();
        if has_quota { Poll::Ready(()) } else { Poll::Pending }
    }

    /// Gives way to other calls, if the work quota is spent.
    pub async fn yield_if_due(&self) {
        poll_fn(|_| self.poll_yield()).await;
    }

    /// Runs the call's `work`, with a new work quota each time that it has given way.
    pub(super) async fn paced<T>(
        &self,
        busy_calls: &Semaphore,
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
            permit = busy_calls.acquire().await.ok();
            tokio::task::yield_now().await;
            self.spent.store(0, Relaxed);
        }
    }
}
