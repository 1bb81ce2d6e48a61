//! Admits or refuses each call, by its headers.

use std::sync::Arc;
use std::time::{Duration, Instant};

use http::HeaderMap;
use http::header::{AUTHORIZATION, CONTENT_TYPE};
use tokio::sync::OwnedSemaphorePermit;
use tonic::Status;

use super::Server;
use super::routes::Method;

const TIMEOUT: &str = "grpc-timeout";

/// How a call's connection was received.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Admission {
    Admitted,
    /// Beyond the connection limit: its calls are refused, and it is soon closed.
    OverLimit,
}

pub(super) fn is_grpc(headers: &HeaderMap) -> bool {
    headers.get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/grpc"))
}

pub(super) fn deadline(headers: &HeaderMap) -> Option<Instant> {
    let timeout = parse_timeout(headers.get(TIMEOUT)?.as_bytes())?;
    Instant::now().checked_add(timeout)
}

/// The slot that the call holds for its life. Health needs neither a slot nor a token, so that
/// probes work under load and strangers cannot use up the slots.
pub(super) fn admit(
    server: &Server,
    admission: Admission,
    method: Method,
    headers: &HeaderMap,
) -> Result<Option<OwnedSemaphorePermit>, Status> {
    let limits = &server.limits;
    if headers.get(TIMEOUT).is_some_and(|timeout| parse_timeout(timeout.as_bytes()).is_none()) {
        return Err(Status::invalid_argument(
            "grpc-timeout must be up to 8 digits and a unit, such as 500m",
        ));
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
    if admission == Admission::OverLimit {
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
