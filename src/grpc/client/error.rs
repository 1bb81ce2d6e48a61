//! Why a server gave no answers.

use std::error::Error;

use http::Uri;
use tonic::{Code, Status};

use super::proxied::WAS_SENT;
use crate::grpc::transport::certificate_advice;

/// Why a [`Client`](super::Client) has no answers.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// The address is malformed.
    #[error(
        "expected HOST, HOST:PORT, http://HOST:PORT or https://HOST:PORT, with a port from 1 to 65535"
    )]
    BadAddress,
    /// The token does not fit in a header.
    #[error("a token must be one word of printable ASCII")]
    BadToken,
    /// Files for TLS were given, with an address that begins with `http://`.
    #[error("TLS needs an address that starts with https://")]
    TlsOverHttp,
    /// The token would go unencrypted to another machine, and the address does not say that this is meant.
    #[error(
        "the token would cross the network in plain text; begin the address with https://, or with http:// to allow that"
    )]
    TokenInPlainText,
    /// A file for TLS is unusable.
    #[error("{0}")]
    Tls(String),
    /// No connection was made, or it broke before the server had answered.
    #[error("{0}")]
    Unreachable(String),
    /// The server ended a call with an error.
    #[error("the server refused a call ({status}): {message}")]
    Refused {
        /// The name of the gRPC status, such as `Internal`.
        status: String,
        /// What the server said.
        message: String,
    },
    /// The connection broke, and could not be made again.
    #[error("the connection to the server was lost, and calling again did not help ({0})")]
    Lost(String),
    /// The reply does not fit the request.
    #[error("the server sent a reply that is not Oxo's")]
    BadReply,
}

impl ClientError {
    /// The name of the gRPC status that a call ended with, such as `Unauthenticated`. A server that
    /// is lost or cannot be reached is `Unavailable`. `None` if the fault is not a call's.
    pub fn status(&self) -> Option<&str> {
        match self {
            ClientError::Refused { status, .. } => Some(status),
            ClientError::Unreachable(_) | ClientError::Lost(_) => Some("Unavailable"),
            _ => None,
        }
    }

    /// Whether the same call may succeed later, with no setting changed.
    pub fn is_transient(&self) -> bool {
        let lost = ["Unavailable", "Cancelled", "Aborted", "Unknown"];
        let at_a_limit = ["ResourceExhausted", "DeadlineExceeded"];
        self.status().is_some_and(|status| lost.contains(&status) || at_a_limit.contains(&status))
    }

    pub(super) fn unreachable(url: &Uri, error: &(dyn Error + 'static)) -> ClientError {
        ClientError::Unreachable(format!("cannot reach {url}: {}", root_cause(error)))
    }

    pub(super) fn first_call(status: &Status) -> ClientError {
        // A status has a source only if the connection failed, and the server did not send it.
        let Some(cause) = status.source().map(root_cause) else { return Self::refused(status) };
        ClientError::Unreachable(format!(
            "the call to the server failed: {cause}; check that the server is up, and whether it needs https:// or a client certificate"
        ))
    }

    pub(super) fn later_call(status: &Status) -> ClientError {
        if is_lost(status) { ClientError::Lost(cause_of(status)) } else { Self::refused(status) }
    }

    fn refused(status: &Status) -> ClientError {
        ClientError::Refused { status: format!("{:?}", status.code()), message: cause_of(status) }
    }
}

/// Whether the call was cut off, which a proxy reports in several ways.
pub(super) fn is_lost(status: &Status) -> bool {
    match status.code() {
        Code::Unavailable | Code::Cancelled | Code::Unknown | Code::Aborted => true,
        // tonic makes this status up for a broken reply. If a server sent it, calling again would
        // only repeat the fault.
        Code::Internal => !status.metadata().contains_key(WAS_SENT),
        _ => false,
    }
}

/// Whether something on the way gave up waiting for the reply.
pub(super) fn is_timeout(status: &Status) -> bool {
    status.code() == Code::DeadlineExceeded || status.message().to_lowercase().contains("timeout")
}

#[derive(Debug, thiserror::Error)]
#[error("it shows no sign of life, so it is frozen or cut off")]
struct Silence;

pub(super) fn silence() -> Status {
    let mut status = Status::unavailable("");
    status.set_source(std::sync::Arc::new(Silence));
    status
}

pub(super) fn is_silence(status: &Status) -> bool {
    status.source().is_some_and(<dyn Error>::is::<Silence>)
}

pub(super) fn cause_of(status: &Status) -> String {
    status.source().map_or_else(|| status.message().chars().take(300).collect(), root_cause)
}

/// The outer errors of a transport failure say only "transport error".
fn root_cause(error: &(dyn Error + 'static)) -> String {
    match error.source() {
        Some(source) => root_cause(source),
        None => certificate_advice(&error).map_or_else(|| error.to_string(), String::from),
    }
}
