//! The oracles behind the fuzz targets.
//!
//! Each target has an `Input` that `cargo fuzz fmt` can print, and a `check` that panics if an
//! invariant fails. This file is the library of the fuzz crate, and also a test of the main crate,
//! which is how `cargo test` replays every seed on stable Rust.

// A campaign builds only the features that its targets need, and the oracles share their helpers.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

mod common;
pub mod contest;
#[cfg(test)]
mod findings;
pub mod moves;
pub mod printed;
#[cfg(test)]
mod replay;
pub mod search;
#[cfg(feature = "service")]
pub mod service;
#[cfg(feature = "tables")]
pub mod tables;
pub mod text;
