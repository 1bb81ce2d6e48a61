//! The life of one call, and the limits that can cut it short.
//!
//! A client that stops reading also stops its response stream from being polled, so no timer
//! inside that stream could fire. The timers live here instead, beside the stream.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use http::{Request, StatusCode};
use tokio::time::{sleep, sleep_until, timeout};
use tonic::{Code, Status};

use super::Server;
use super::gate::{self, Admission};
use super::reply::Reply;
use super::routes::Method;
use super::upload::Upload;

/// The time that a client has to take its last message before it is simply cut off.
pub(super) const GRACE: Duration = Duration::from_secs(1);
/// The time that a health `Watch` stays open at shutdown, to deliver NOT_SERVING.
const WATCH_FAREWELL: Duration = Duration::from_millis(100);

tokio::task_local! {
    static CURRENT: Arc<Call>;
}

#[derive(Debug, Default)]
pub(crate) struct Call {
    deadline: Option<Instant>,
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
    pub(super) fn new(deadline: Option<Instant>) -> Call {
        Call { deadline, ..Call::default() }
    }

    /// The call whose task is running; outside any, one that nobody watches.
    fn current() -> Arc<Call> {
        CURRENT.try_with(Arc::clone).unwrap_or_default()
    }

    pub(crate) fn deadline() -> Option<Instant> {
        Call::current().deadline
    }

    pub(crate) fn working() -> Working {
        let call = Call::current();
        call.is_working.store(true, Relaxed);
        Working(call)
    }

    pub(super) fn note_progress(&self) {
        self.made_progress.store(true, Relaxed);
    }

    /// Answers the request, or refuses it, or cuts it short at a limit.
    pub(super) async fn run(
        self: Arc<Self>,
        server: &Server,
        admission: Admission,
        request: Request<Upload>,
        mut reply: Reply,
    ) {
        let method = Method::of(request.uri().path());
        let mut record = server.metrics.open_call(method);
        if !gate::is_grpc(request.headers()) {
            // A browser or a plain HTTP probe would take the 200 of a gRPC error for success.
            let mut refusal = Status::internal("expected a gRPC request").into_http();
            *refusal.status_mut() = StatusCode::UNSUPPORTED_MEDIA_TYPE;
            return record.end(reply.send(async { refusal }, &self).await.ok());
        }
        let status = match gate::admit(server, admission, method, request.headers()) {
            Err(refusal) => refusal,
            Ok(_slot) => {
                let answering = reply.send(server.routes.call(method, request), &self);
                // Most unary calls end in their first poll, and then set no timer.
                tokio::select! {
                    biased;
                    sent = CURRENT.scope(Arc::clone(&self), answering) => return record.end(sent.ok()),
                    status = async { Box::pin(self.overrun(server, method)).await } => status,
                }
            }
        };
        let code = status.code();
        record.end(Some(code));
        // At shutdown the connection is about to close, which clients report as UNAVAILABLE. Resetting
        // the stream first would turn that into CANCELLED.
        let patience = if code == Code::Unavailable { 2 * GRACE } else { GRACE };
        if Box::pin(timeout(patience, reply.end_early(status, &self))).await.is_err() {
            reply.reset();
        }
    }

    /// Completes when the call reaches a limit.
    async fn overrun(&self, server: &Server, method: Method) -> Status {
        // A health `Watch` is silent by nature, and never ends by itself.
        let is_watch = method == Method::HealthWatch;
        let deadline = async {
            match self.deadline {
                Some(deadline) => sleep_until(deadline.into()).await,
                None => std::future::pending().await,
            }
        };
        let is_active =
            || self.made_progress.swap(false, Relaxed) || self.is_working.load(Relaxed) || is_watch;
        let shutdown = async {
            if is_watch {
                server.draining.cancelled().await;
                sleep(WATCH_FAREWELL).await;
            } else {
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
