//! The gRPC service.

pub mod calls;
pub mod connection;

#[cfg(test)]
mod admission;
pub(crate) mod client;
pub(crate) mod wire;
