//! The oracles behind the fuzz targets. Unstable, and no part of the library's API.
//!
//! Each target's `check` takes the fuzzer's bytes, and panics if an invariant fails. The same
//! functions replay the corpus under `cargo test`.

pub mod checker;
pub mod chunking;
#[cfg(feature = "cli")]
pub mod connection;
pub mod differential;
pub mod fast_path;
pub mod final_state;
pub mod raw_bytes;
#[cfg(feature = "cli")]
pub mod service;
pub mod solver;
pub mod structured;

mod observe;
mod plain;
#[cfg(test)]
mod replay;
