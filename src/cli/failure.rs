//! Exit statuses, and the failures that lead to them.

use std::io;

use crate::game::SizeError;
use crate::grpc::client::ClientError;
use crate::grpc::server::ListenError;
use crate::grpc::transport::TlsError;

pub(super) const SUCCESS: u8 = 0;
pub(super) const REJECTED: u8 = 1;
pub(super) const USAGE: u8 = 2;
pub(super) const NOT_DONE: u8 = 3;

/// An exit status, or what kept the command from reaching one.
pub(super) type Exit = Result<u8, Failure>;

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("{0}")]
    Usage(String),
    #[error("{0}; see --size and --line")]
    Size(#[from] SizeError),
    #[error("cannot {action} {name}: {cause}")]
    Io { action: &'static str, name: String, cause: io::Error },
    #[error("cannot write the output: {0}")]
    Output(io::Error),
    /// The input as a whole is unusable.
    #[error("{0}")]
    Rejected(String),
    /// The test data is at fault, and not the solution.
    #[error("{0}")]
    Jury(String),
    #[error(transparent)]
    Listen(#[from] ListenError),
    #[error(transparent)]
    Tls(#[from] TlsError),
    #[error(transparent)]
    Connect(ClientError),
    #[error("{0}; the output is incomplete")]
    Call(#[from] ClientError),
}

impl Failure {
    pub fn usage(message: impl Into<String>) -> Failure {
        Failure::Usage(message.into())
    }

    /// "cannot `action` `name`: `why`".
    pub fn cannot(action: &'static str, name: impl ToString, why: &str) -> Failure {
        Failure::io(action, name)(io::Error::other(why))
    }

    /// For `map_err`: "cannot `action` `name`".
    pub fn io(action: &'static str, name: impl ToString) -> impl FnOnce(io::Error) -> Failure {
        move |cause| Failure::Io { action, name: name.to_string(), cause }
    }

    /// Whether the reader has simply had all that it wants, as with `| head`.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Failure::Output(cause) if cause.kind() == io::ErrorKind::BrokenPipe)
    }

    /// The exit status, given the one that stands for wrong usage.
    pub fn status(&self, usage_status: u8) -> u8 {
        match self {
            _ if self.is_closed_pipe() => SUCCESS,
            Failure::Usage(_) | Failure::Size(_) => usage_status,
            Failure::Rejected(_) => REJECTED,
            _ => NOT_DONE,
        }
    }
}
