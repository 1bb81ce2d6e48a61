//! Admits or refuses each call, by its headers.

use std::sync::Arc;
use std::time::{Duration, Instant};

use http::header::{ALLOW, AUTHORIZATION, CONTENT_TYPE};
use http::{HeaderMap, HeaderValue, Method, Request, Response, StatusCode};
use tokio::sync::OwnedSemaphorePermit;
use tonic::Status;

use super::context::CallContext;
use super::phase::Lifecycle;
use super::route::{Access, Route};
use super::state::State;

pub(super) const NOT_GRPC: &str =
    "This is Oxo, a gRPC service over HTTP/2. Try: grpcurl HOST:PORT list\n";
const TIMEOUT: &str = "grpc-timeout";

/// How a call's connection was received.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Admission {
    Admitted,
    /// Beyond the connection limit: its calls are refused, and it is soon closed.
    OverLimit,
}

/// The answer to `GET` or `HEAD /health`, for a proxy or a probe that speaks no gRPC.
pub(super) fn health_page<T>(
    request: &Request<T>,
    lifecycle: &Lifecycle,
) -> Option<Response<&'static str>> {
    if request.uri().path() != "/health" {
        return None;
    }
    let (status, text) = match lifecycle.is_serving() {
        true => (StatusCode::OK, "SERVING\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "NOT_SERVING\n"),
    };
    let mut page = Response::new(match *request.method() {
        Method::GET => text,
        Method::HEAD => "",
        _ => return None,
    });
    *page.status_mut() = status;
    Some(page)
}

/// The answer to a request that is no gRPC call. A browser or a plain HTTP probe would take the 200
/// of a gRPC error for success.
pub(super) fn refusal_page<T>(request: &Request<T>) -> Option<Response<&'static str>> {
    let kind = request.headers().get(CONTENT_TYPE);
    let status = match request.method() {
        _ if !kind.is_some_and(|kind| kind.as_bytes().starts_with(b"application/grpc")) => {
            StatusCode::UNSUPPORTED_MEDIA_TYPE
        }
        &Method::POST => return None,
        _ => StatusCode::METHOD_NOT_ALLOWED,
    };
    let refusal = Status::internal("expected a gRPC request, which is a POST").into_http::<()>();
    let mut page = refusal.map(|()| if request.method() == Method::HEAD { "" } else { NOT_GRPC });
    *page.status_mut() = status;
    page.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("text/plain"));
    page.headers_mut().insert(ALLOW, HeaderValue::from_static("POST"));
    Some(page)
}

pub(super) fn sends_gzip(headers: &HeaderMap) -> bool {
    headers.get("grpc-encoding").is_some_and(|name| name == "gzip")
}

/// Most clients accept gzip without being asked to, and it costs far more than judging. So only a
/// client that compresses gets compressed replies.
pub(super) fn wants_gzip(headers: &HeaderMap) -> bool {
    let accepted = || headers.get("grpc-accept-encoding").and_then(|names| names.to_str().ok());
    sends_gzip(headers)
        && accepted().is_some_and(|names| names.split(',').any(|name| name.trim() == "gzip"))
}

pub(super) fn deadline_passed() -> Status {
    Status::deadline_exceeded("the call's deadline has passed")
}

pub(super) fn deadline(headers: &HeaderMap) -> Option<Instant> {
    let timeout = parse_timeout(headers.get(TIMEOUT)?.as_bytes())?;
    Instant::now().checked_add(timeout)
}

/// The slot that the call holds for its life, if its route needs one.
pub(super) fn admit(
    state: &State,
    admission: Admission,
    route: &Route,
    call: &CallContext,
    headers: &HeaderMap,
) -> Result<Option<OwnedSemaphorePermit>, Status> {
    let limits = &state.limits;
    if headers.get(TIMEOUT).is_some_and(|timeout| parse_timeout(timeout.as_bytes()).is_none()) {
        return Err(Status::invalid_argument(
            "grpc-timeout must be up to 8 digits and a unit, such as 500m",
        ));
    }
    if call.deadline.is_some_and(|deadline| deadline <= Instant::now()) {
        return Err(deadline_passed());
    }
    if route.access != Access::Guarded {
        return Ok(None);
    }
    if let Some(token) = &state.credentials().token
        && !headers
            .get(AUTHORIZATION)
            .is_some_and(|header| token.is_presented_by(header.as_bytes()))
    {
        return Err(Status::unauthenticated(
            "expected the header 'authorization: Bearer TOKEN' with this server's token",
        ));
    }
    let full = |limit: usize, what: &str| {
        let message = format!("the server is at its limit of {limit} {what}; call again later");
        call.failed(&format!("max-{what}"), Status::resource_exhausted(message))
    };
    if admission == Admission::OverLimit {
        return Err(full(limits.connections, "connections"));
    }
    Arc::clone(&state.call_slots)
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
