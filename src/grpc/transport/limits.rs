//! The limits that an operator sets.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub message_bytes: usize,
    /// For all calls and connections together.
    pub memory_bytes: usize,
    pub connections: usize,
    pub streams_per_connection: u32,
    pub streams: usize,
    pub idle: Duration,
    pub keepalive: Duration,
}
