//! Admits or refuses each call.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Poll;
use std::time::{Duration, Instant};

use http::header::{AUTHORIZATION, CONTENT_TYPE};
use http::{HeaderMap, Request, Response, StatusCode};
use hyper::body::Incoming;
use tokio::sync::OwnedSemaphorePermit;
use tonic::Status;

use super::body::{Reply, Upload};
use super::call::Call;
use super::connection::{Admission, Connection};
use super::routes::Method;

pub(super) async fn handle(
    connection: Arc<Connection>,
    request: Request<Incoming>,
) -> Response<Reply> {
    let (server, call) = (&connection.server, Call::current());
    let method = Method::of(request.uri().path());
    let record = server.metrics.open_call(method);
    let is_grpc = request
        .headers()
        .get(CONTENT_TYPE)
        .is_some_and(|kind| kind.as_bytes().starts_with(b"application/grpc"));
    let (mut response, slot) = match admit(&connection, method, request.headers(), &call) {
        Ok(_) if !is_grpc => (Status::internal("expected a gRPC request").into_http(), None),
        Err(refusal) => (refusal.into_http(), None),
        Ok(slot) => {
            let request = request.map(|body| Upload::new(body, Arc::clone(&call)));
            let mut answering = pin!(server.routes.call(method, request));
            let until_cut = std::future::poll_fn(|context| match call.cut.get() {
                Some(status) => Poll::Ready(status.clone().into_http()),
                None => answering.as_mut().poll(context),
            });
            (until_cut.await, slot)
        }
    };
    if !is_grpc {
        // A browser or a plain HTTP probe would take the 200 of a gRPC error for success.
        *response.status_mut() = StatusCode::UNSUPPORTED_MEDIA_TYPE;
    }
    call.is_health_watch.store(method == Method::HealthWatch, Relaxed);
    Reply::wrap(response, call, record, slot, Arc::clone(&connection.unsent))
}

/// The slot that the call holds for its life. Health needs neither a slot nor a token, so that
/// probes work under load and strangers cannot use up the slots.
fn admit(
    connection: &Connection,
    method: Method,
    headers: &HeaderMap,
    call: &Call,
) -> Result<Option<OwnedSemaphorePermit>, Status> {
    let (server, limits) = (&connection.server, &connection.server.limits);
    if let Some(timeout) = headers.get("grpc-timeout") {
        let timeout = parse_timeout(timeout.as_bytes()).ok_or_else(|| {
            Status::invalid_argument("grpc-timeout must be up to 8 digits and a unit, such as 500m")
        })?;
        if let Some(deadline) = Instant::now().checked_add(timeout) {
            call.deadline.get_or_init(|| deadline);
        }
    }
    if matches!(method, Method::HealthCheck | Method::HealthWatch) {
        return Ok(None);
    }
    if let Some(token) = &server.token
        && !headers
            .get(AUTHORIZATION)
            .is_some_and(|header| token.is_presented_by(header.as_bytes()))
    {
        return Err(Status::unauthenticated(
            "expected the header 'authorization: Bearer TOKEN' with this server's token",
        ));
    }
    let full = |limit: usize, what: &str| {
        Status::resource_exhausted(format!(
            "the server is at its limit of {limit} {what} (--max-{what}); call again later"
        ))
    };
    if connection.admission == Admission::OverLimit {
        return Err(full(limits.connections, "connections"));
    }
    Arc::clone(&server.call_slots)
        .try_acquire_owned()
        .map(Some)
        .map_err(|_| full(limits.streams, "streams"))
}

fn parse_timeout(header: &[u8]) -> Option<Duration> {
    let (unit, digits) = header.split_last()?;
    let is_number = digits.len() <= 8 && digits.iter().all(u8::is_ascii_digit);
    let count: u32 = std::str::from_utf8(digits).ok().filter(|_| is_number)?.parse().ok()?;
    let unit = match unit {
        b'H' => Duration::from_secs(3600),
        b'M' => Duration::from_secs(60),
        b'S' => Duration::from_secs(1),
        b'm' => Duration::from_millis(1),
        b'u' => Duration::from_micros(1),
        b'n' => Duration::from_nanos(1),
        _ => return None,
    };
    Some(unit * count)
}
