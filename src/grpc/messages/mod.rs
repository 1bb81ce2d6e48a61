//! The API's messages, and the engine's types as such.

pub(crate) mod batch;
pub mod convert;
pub mod facts;

/// The API definition, as written.
pub(crate) const PROTO: &str = include_str!("../../../proto/oxo/v1/judge.proto");

/// Oxo's API and the health service, compiled.
pub const DESCRIPTOR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptor.bin"));

pub mod pb {
    include!(concat!(env!("OUT_DIR"), "/messages/oxo.v1.rs"));
    include!(concat!(env!("OUT_DIR"), "/service/oxo.v1.rs"));
}

pub mod health_pb {
    include!(concat!(env!("OUT_DIR"), "/health/grpc.health.v1.rs"));
}
