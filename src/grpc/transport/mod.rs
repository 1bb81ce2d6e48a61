//! Connections, limits, and a call's bytes. Nothing here knows what any RPC does.
//!
//! tonic supplies the codecs and the services, and h2 the protocol. tonic's own transport is not
//! used: it has no connection cap or handshake timer, spins when descriptors run out, applies
//! deadlines and limits only until a handler has *returned* its stream, and cannot hold many small
//! unread messages. From the outside in:
//!
//! | File | Job |
//! |---|---|
//! | `listener`, `probes` | accept connections up to a cap and drain them; plain HTTP for monitors |
//! | `connection` | TLS and HTTP/2 for one connection, closed when idle |
//! | `call` | runs one call, and cuts it short at a limit |
//! | `gate` | admits a call |
//! | `state`, `route` | what all connections share, and the methods that they serve |
//! | `inbox`, `upload`, `reply` | a call's two byte streams, under flow control |
//! | `context` | what a handler knows of its call: its deadline, and its share of time and memory |
//! | `memory`, `phase` | the bound on all calls together, and how far shutdown has come |

mod call;
mod connection;
mod context;
mod credentials;
mod gate;
mod inbox;
mod listener;
mod memory;
mod metrics;
mod phase;
mod probes;
mod rationed;
mod reply;
mod route;
mod settings;
mod state;
mod upload;

#[cfg(any(test, feature = "fuzzing"))]
pub(crate) mod in_memory;

pub(crate) use connection::{CONNECTION_WINDOW, MAX_FRAME_BYTES, STREAM_WINDOW};
pub(super) use context::CallContext;
pub(crate) use credentials::{
    Credentials, TlsError, TlsFiles, Token, certificate_advice, certificates, private_key,
};
pub(super) use listener::run as listen;
pub(super) use memory::Holding;
pub(super) use metrics::Metrics;
pub(super) use phase::{Lifecycle, Phase};
pub(super) use probes::serve as serve_probes;
pub(super) use route::{Access, Answering, Route};
pub(crate) use settings::Limits;
pub(crate) use state::State;
pub(super) use upload::Upload;
