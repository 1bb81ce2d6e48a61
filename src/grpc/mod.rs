//! gRPC. Each part uses only those above it.
//!
//! | Part | Job |
//! |---|---|
//! | `transport` | connections, limits, and a call's bytes. It knows no RPC |
//! | `messages` | the API's messages, and the engine's types as such |
//! | `calls` | what each RPC does |
//! | `server`, `client` | the two ends, put together |

mod calls;
#[cfg(feature = "cli")]
pub(crate) mod client;
pub(crate) mod messages;
pub(crate) mod server;
pub(crate) mod transport;
