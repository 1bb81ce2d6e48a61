//! Connections, limits, and a call's bytes. Only `metrics` knows what the RPCs give.
//!
//! tonic supplies the codecs and the services, and h2 the protocol. tonic's own transport is not
//! used, because it:
//!
//! - has no cap on connections, and times only the TLS handshake, not that of HTTP/2
//! - tries again without a pause when it cannot accept for want of descriptors
//! - applies deadlines and limits only until a handler has *returned* its stream
//! - leaves small unread messages with h2, which drops a connection that has too many
//!
//! From the outside in:
//!
//! | File | Job |
//! |---|---|
//! | `listener`, `probes` | accept connections up to a cap and drain them; plain HTTP for monitors |
//! | `connection`, `yielding_reader` | TLS and HTTP/2 for one connection, closed when idle |
//! | `call` | runs one call, and cuts it short at a limit |
//! | `gate`, `credentials`, `tls_files` | admit a client or a call |
//! | `pages` | answer what is no gRPC call |
//! | `state`, `limits`, `metrics`, `route` | what all connections share, and the methods that they serve |
//! | `inbox`, `upload`, `reply` | a call's two byte streams, under flow control |
//! | `context` | what a handler knows of its call: its deadline, and its share of time and memory |
//! | `memory`, `phase` | the shares of memory that calls wait for, and how far shutdown has come |
//! | `in_memory` | all that with no network under it, for the fuzz oracles |

mod call;
mod connection;
mod context;
mod credentials;
mod gate;
mod inbox;
mod limits;
mod memory;
mod metrics;
mod pages;
mod phase;
mod reply;
mod route;
mod state;
mod upload;
mod yielding_reader;

mod listener;
mod probes;
mod tls_files;

#[cfg(feature = "fuzzing")]
pub mod in_memory;

pub(super) use context::CallContext;
pub use credentials::{Credentials, Token};
pub use limits::Limits;
pub(super) use memory::{Holding, Share};
pub(super) use metrics::Metrics;
pub use phase::Shutdown;
pub(super) use phase::{Lifecycle, Phase};
pub(super) use route::{Access, Route};
pub use state::State;
pub(crate) use {
    connection::{CONNECTION_WINDOW, MAX_FRAME_BYTES},
    credentials::certificate_advice,
    listener::run as listen,
    probes::serve as serve_probes,
    tls_files::{TlsError, TlsFiles, certificates, private_key},
};
