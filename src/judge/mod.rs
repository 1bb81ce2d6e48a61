//! The engine that the service and the command line share.
//!
//! Checking and generating are no part of the library, and are built only for those who use them.

#[cfg(any(feature = "cli", feature = "fuzzing"))]
pub(crate) mod check;
mod engine;
mod file;
#[cfg(any(feature = "cli", feature = "fuzzing"))]
pub(crate) mod generate;
mod validate;

pub use engine::{Engine, Stopped};
#[cfg(any(feature = "cli", feature = "fuzzing"))]
pub(crate) use file::MAX_STEP_BYTES;
pub use file::{FileJudge, Transcript};
pub use validate::{Validation, Validator};
