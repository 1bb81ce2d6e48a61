//! gRPC. Each part uses only those above it.
//!
//! | Part | Job |
//! |---|---|
//! | `transport` | connections, limits, and a call's bytes. It knows no RPC |
//! | `messages` | the API's messages, and the engine's types as such |
//! | `calls` | what each RPC does |
//! | `assembly` | the calls, put behind the transport |
//! | `server`, `client` | the two ends on a network, which only the command line has |

mod assembly;
mod calls;
#[cfg(feature = "cli")]
pub(crate) mod client;
pub(crate) mod messages;
#[cfg(feature = "cli")]
pub(crate) mod server;
pub(crate) mod transport;

pub(crate) use assembly::assemble;
pub(crate) use calls::SearchPool;
