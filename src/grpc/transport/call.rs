//! The life of one call, and the limits that can cut it short.
//!
//! A client that stops reading also stops its response stream from being polled, so no timer
//! inside that stream could fire. The timers live here instead, beside the stream.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use http::{HeaderMap, HeaderValue, Request, Response};
use tokio::time::{sleep, sleep_until, timeout};
use tonic::body::Body;
use tonic::{Code, Status};

use super::context::CallContext;
use super::gate::{self, Admission};
use super::inbox::Inbox;
use super::memory::OPEN_CALL_BYTES;
use super::pages;
use super::phase::Phase;
use super::reply::Reply;
use super::route::{Access, Route};
use super::state::State;
use super::upload::Upload;

/// The time that a client has to take its last message before it is simply cut off.
pub(super) const GRACE: Duration = Duration::from_secs(1);
/// The time that a health `Watch` stays open at shutdown, to deliver NOT_SERVING.
const WATCH_FAREWELL: Duration = Duration::from_millis(100);

/// A call ends if its client is quiet for so long while it holds memory that others lack.
const STALL_TIME: Duration = Duration::from_secs(1);

/// Answers the request, or refuses it, or cuts it short at a limit.
pub(super) async fn run(
    state: &State,
    call: Arc<CallContext>,
    admission: Admission,
    request: Request<Inbox>,
    mut reply: Reply,
) {
    if let Some(page) = pages::health_page(&request, &state.lifecycle) {
        return drop(reply.send_page(page));
    }
    let route = state.route(request.uri().path());
    let mut record = state.metrics.open_call(&route.label, &call);
    if let Some(page) = pages::refusal_page(&request) {
        return record.end(reply.send_page(page).ok().map(|()| Code::Internal));
    }
    let status = match gate::admit(state, admission, route, &call, request.headers()) {
        Err(refusal) => refusal,
        Ok(_slot) => {
            let compresses = wants_gzip(request.headers());
            let sending = pin!(reply.send(answer(route, request, &call), compresses));
            // Most unary calls end in their first poll, and then set no timer.
            tokio::select! {
                biased;
                sent = call.paced(&state.busy_calls, sending) => return record.end(sent.ok()),
                status = async { Box::pin(overrun(state, &call, route.access)).await } => status,
            }
        }
    };
    let code = status.code();
    record.end(Some(code));
    let time_to_end = match code {
        // At shutdown the connection is about to close, which clients report as UNAVAILABLE.
        // Resetting the stream first would turn that into CANCELLED.
        Code::Unavailable => 2 * GRACE,
        // Its memory is wanted now.
        Code::ResourceExhausted => GRACE / 50,
        _ => GRACE,
    };
    if !matches!(Box::pin(timeout(time_to_end, reply.end_early(status))).await, Ok(Ok(_))) {
        reply.reset();
    }
}

fn answer(
    route: &Route,
    request: Request<Inbox>,
    call: &Arc<CallContext>,
) -> impl Future<Output = Response<Body>> + use<> {
    let accepts_gzip = sends_gzip(request.headers());
    let request = request.map(|inbox| Upload::new(inbox, call, route, accepts_gzip));
    (route.handler)(request, call).map(move |Ok(mut response)| {
        if accepts_gzip {
            let accepted = HeaderValue::from_static("gzip,identity");
            response.headers_mut().insert("grpc-accept-encoding", accepted);
        }
        response
    })
}

/// Completes when the call reaches a limit.
async fn overrun(state: &State, call: &CallContext, access: Access) -> Status {
    let (account, is_watch) = (&call.account, access == Access::OpenWatch);
    let mut holding = call.holding();
    holding.set(OPEN_CALL_BYTES);
    let deadline = async {
        match call.deadline {
            Some(deadline) => sleep_until(deadline.into()).await,
            None => std::future::pending().await,
        }
    };
    let (mut is_active, mut has_moved) = (call.activity(), call.activity());
    // Anyone may open a health call, so those give way to the rest.
    let is_in_the_way =
        || account.is_in_the_way() || access != Access::Guarded && state.memory.is_short();
    let stall = async {
        sleep(STALL_TIME).await;
        while has_moved() || !is_in_the_way() {
            sleep(STALL_TIME).await;
        }
    };
    let shutdown = async {
        if is_watch {
            state.lifecycle.reaches(Phase::Draining).await;
            sleep(WATCH_FAREWELL).await;
        } else {
            state.lifecycle.reaches(Phase::Ending).await;
        }
    };
    tokio::select! {
        () = deadline => gate::deadline_passed(),
        () = account.refusal.notified() => call.out_of_memory(),
        () = stall => call.out_of_memory(),
        () = quiet_for(state.limits.idle, || is_active() || is_watch) => call.failed("idle-timeout", Status::deadline_exceeded(format!(
            "nothing was sent or read for {:?}, the server's idle limit",
            state.limits.idle
        ))),
        () = shutdown => Status::unavailable("the server is shutting down; call again"),
    }
}

/// Completes once `is_active` has said no for `time`, or up to an eighth longer.
///
/// Sampling keeps the clock out of the path of every message.
pub(super) async fn quiet_for(time: Duration, mut is_active: impl FnMut() -> bool) {
    const SAMPLES: u32 = 8;
    let mut quiet_samples = 0;
    while quiet_samples < SAMPLES {
        sleep(time / SAMPLES).await;
        quiet_samples = if is_active() { 0 } else { quiet_samples + 1 };
    }
}

fn sends_gzip(headers: &HeaderMap) -> bool {
    headers.get("grpc-encoding").is_some_and(|name| name == "gzip")
}

/// Most clients accept gzip without being asked to, and it costs far more than judging. So only a
/// client that compresses gets compressed replies.
fn wants_gzip(headers: &HeaderMap) -> bool {
    let accepted = || headers.get("grpc-accept-encoding").and_then(|names| names.to_str().ok());
    sends_gzip(headers)
        && accepted().is_some_and(|names| names.split(',').any(|name| name.trim() == "gzip"))
}
