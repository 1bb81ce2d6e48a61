//! Admits or refuses each call, by its headers.

use std::sync::Arc;
use std::time::{Duration, Instant};

use http::header::AUTHORIZATION;
use http::{HeaderMap, HeaderValue};
use tokio::sync::OwnedSemaphorePermit;
use tonic::Status;

use super::context::CallContext;
use super::route::{Access, Route};
use super::state::State;

const TIMEOUT: &str = "grpc-timeout";

/// How a call's connection was received.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Admission {
    Admitted,
    /// Beyond the connection limit: its calls are refused, and it is soon closed.
    OverLimit,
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
        let message = "grpc-timeout must be up to 8 digits and a unit, such as 500m";
        return Err(Status::invalid_argument(message));
    }
    if call.deadline.is_some_and(|deadline| deadline <= Instant::now()) {
        return Err(deadline_passed());
    }
    if route.access != Access::Guarded {
        return Ok(None);
    }
    let presented = headers.get(AUTHORIZATION).map_or(&[][..], HeaderValue::as_bytes);
    if state.credentials.read().token.as_ref().is_some_and(|it| !it.is_presented_by(presented)) {
        let message = "expected the header 'authorization: Bearer TOKEN' with this server's token";
        return Err(Status::unauthenticated(message));
    }
    let full = |limit: usize, what: &str| {
        let message = format!("the server is at its limit of {limit} {what}; call again later");
        call.failed(&format!("max-{what}"), Status::resource_exhausted(message))
    };
    if admission == Admission::OverLimit {
        return Err(full(limits.connections, "connections"));
    }
    let slot = Arc::clone(&state.call_slots).try_acquire_owned();
    slot.map(Some).map_err(|_| full(limits.streams, "streams"))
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
