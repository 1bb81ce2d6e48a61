//! The limits that an operator sets.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub message_bytes: usize,
    /// For all calls and connections together.
    pub memory_bytes: usize,
    pub connections: usize,
    pub streams_per_connection: u32,
    pub streams: usize,
    pub idle: Duration,
    pub keepalive: Duration,
}

impl Limits {
    /// The buffers of h2 and TLS, and the table of headers.
    pub(super) const CONNECTION_BYTES: usize = 160 << 10;

    pub const DEFAULT: Limits = Limits {
        message_bytes: 4 << 20,
        memory_bytes: 934 << 20,
        connections: 512,
        streams_per_connection: 128,
        streams: 1024,
        idle: Duration::from_secs(300),
        keepalive: Duration::from_secs(60),
    };

    /// The `memory_bytes` that each connection calls for. No connection is ended to make room, so
    /// together they may have only a quarter of it.
    pub const MEMORY_PER_CONNECTION: usize = 4 * Limits::CONNECTION_BYTES;
}
