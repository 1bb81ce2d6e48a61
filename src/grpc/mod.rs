//! The gRPC API: its messages, the service that answers them, the server around it, and a client.

pub(crate) mod batch;
mod check_call;
pub(crate) mod client;
pub(crate) mod convert;
mod pool;
mod request;
pub(crate) mod server;
pub(crate) mod service;
mod text_call;

/// The API definition, as written.
pub(crate) const PROTO: &str = include_str!("../../proto/oxo/v1/judge.proto");

const DESCRIPTOR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptor.bin"));

pub(crate) mod pb {
    include!(concat!(env!("OUT_DIR"), "/messages/oxo.v1.rs"));
    include!(concat!(env!("OUT_DIR"), "/service/oxo.v1.rs"));
}
