//! The oracles behind the fuzz targets. Unstable, and no part of the library's API.
//!
//! Each target has an `Input` that `cargo fuzz fmt` can print, and a `check` that panics if an
//! invariant fails. The same functions replay the corpus under `cargo test`.

pub mod checker;
pub mod chunking;
#[cfg(feature = "service")]
pub mod connection;
pub mod deep_search;
pub mod differential;
pub mod fast_path;
pub mod final_state;
pub mod forgery;
pub mod generate;
pub mod near_miss;
pub mod proofs;
pub mod raw_bytes;
#[cfg(feature = "tables")]
pub mod records;
#[cfg(feature = "service")]
pub mod service;
pub mod solver;
pub mod structured;
pub mod table;

mod document;
mod games;
#[cfg(feature = "tables")]
mod given_marks;
mod inputs;
mod observe;
mod plain;
mod reference;
#[cfg(test)]
mod replay;
mod runs;
#[cfg(feature = "service")]
mod wire;
