//! Proofs of a position's value: their format, and a checker that uses only the rules.
//!
//! `docs/proofs.md` specifies the format, and says why each kind of step is sound.

mod check;
mod format;

pub(crate) use check::{VerifyError, verify};
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) use format::Checksum;
pub(crate) use format::{Claim, Reference, Statement, Step, Writer};
