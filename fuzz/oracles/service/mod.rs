//! The gRPC service.

pub mod calls;
pub mod connection;

#[cfg(test)]
mod admission;
pub(crate) mod client;
#[cfg(test)]
mod every_field;
pub(crate) mod wire;
