//! Watches one call from outside, for its whole life.
//!
//! A client that stops reading also stops its response stream from being polled, so no timer
//! inside that stream can fire. The timers live here instead, around hyper's task for the stream.
//! At a limit the call is *cut*: its body ends with a status if the client will take one, and
//! otherwise the task is dropped, which resets that one stream and frees all that it held.

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use tokio::time::{sleep, sleep_until, timeout};
use tonic::{Code, Status};

use super::Server;

/// The time that a client has to take its last message before it is simply cut off.
pub(super) const GRACE: Duration = Duration::from_secs(1);
/// The time that a health `Watch` stays open at shutdown, to deliver NOT_SERVING.
const WATCH_FAREWELL: Duration = Duration::from_millis(100);

tokio::task_local! {
    static CURRENT: Arc<Call>;
}

#[derive(Debug, Default)]
pub(crate) struct Call {
    pub(super) deadline: OnceLock<Instant>,
    /// A health `Watch` is silent by nature, and never ends by itself.
    pub(super) is_health_watch: AtomicBool,
    /// Why the call must end now.
    pub(super) cut: OnceLock<Status>,
    made_progress: AtomicBool,
    is_working: AtomicBool,
}

/// While this lives, the call's silence is the server's doing and not the client's.
pub(crate) struct Working(Arc<Call>);

impl Drop for Working {
    fn drop(&mut self) {
        self.0.is_working.store(false, Relaxed);
        self.0.note_progress();
    }
}

impl Call {
    /// The call whose task is running; outside any, one that nobody watches.
    pub(super) fn current() -> Arc<Call> {
        CURRENT.try_with(Arc::clone).unwrap_or_default()
    }

    pub(crate) fn deadline() -> Option<Instant> {
        Call::current().deadline.get().copied()
    }

    pub(crate) fn working() -> Working {
        let call = Call::current();
        call.is_working.store(true, Relaxed);
        Working(call)
    }

    pub(super) fn note_progress(&self) {
        self.made_progress.store(true, Relaxed);
    }

    /// Completes when the call reaches a limit. First polled after the gate has seen the headers.
    async fn overrun(&self, server: &Server) -> Status {
        let is_watch = || self.is_health_watch.load(Relaxed);
        let deadline = async {
            match self.deadline.get() {
                Some(&deadline) => sleep_until(deadline.into()).await,
                None => std::future::pending().await,
            }
        };
        let is_active = || {
            self.made_progress.swap(false, Relaxed) || self.is_working.load(Relaxed) || is_watch()
        };
        let shutdown = async {
            server.draining.cancelled().await;
            sleep(WATCH_FAREWELL).await;
            if !is_watch() {
                server.drained.cancelled().await;
            }
        };
        tokio::select! {
            () = deadline => Status::deadline_exceeded("the call's deadline has passed"),
            () = quiet_for(server.limits.idle, is_active) => Status::deadline_exceeded(format!(
                "nothing was sent or read for {:?}, the server's idle limit (--idle-timeout)",
                server.limits.idle
            )),
            () = shutdown => Status::unavailable("the server is shutting down; call again"),
        }
    }
}

/// Runs hyper's task for one stream until it ends or must be ended.
pub(super) async fn supervise(stream: impl Future<Output = ()>, server: &Server) {
    let call = Arc::<Call>::default();
    let mut stream = pin!(CURRENT.scope(Arc::clone(&call), stream));
    // Most unary calls end in their first poll, and then neither allocate nor set a timer here.
    let status = tokio::select! {
        biased;
        () = &mut stream => return,
        status = async { Box::pin(call.overrun(server)).await } => status,
    };
    // At shutdown the connection is about to close, which clients report as UNAVAILABLE. Resetting
    // the stream first would turn that into CANCELLED.
    let patience = if status.code() == Code::Unavailable { 2 * GRACE } else { GRACE };
    call.cut.get_or_init(|| status);
    let _ = timeout(patience, stream).await;
}

/// Completes once `is_active` has said no for `time`, or up to an eighth longer.
///
/// Sampling keeps the clock out of the path of every message.
pub(super) async fn quiet_for(time: Duration, is_active: impl Fn() -> bool) {
    const SAMPLES: u32 = 8;
    let mut quiet_samples = 0;
    while quiet_samples < SAMPLES {
        sleep(time / SAMPLES).await;
        quiet_samples = if is_active() { 0 } else { quiet_samples + 1 };
    }
}
