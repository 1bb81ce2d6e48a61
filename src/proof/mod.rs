//! Proofs of a position's value: their format, and a checker that uses only the rules.
//!
//! `docs/proofs.md` specifies the format, and says why each kind of step is sound.

mod check;
mod format;

pub use check::{Verified, VerifyError, verify};
#[cfg(feature = "cli")]
pub(crate) use format::MAGIC;
#[cfg(feature = "fuzzing")]
pub use format::{Checksum, Reader};
pub use format::{Claim, Reference, Statement, Step, Writer};
