//! What can be wrong with input (`fault`), how that is said (`wording`, `guesses`), and what a caller gets
//! (`diagnostic`, with its `code`).

mod code;
mod diagnostic;
mod fault;
mod guesses;
mod wording;

#[cfg(any(feature = "cli", feature = "fuzzing"))]
pub(crate) use code::Code;
pub use diagnostic::Diagnostic;
#[cfg(feature = "service")]
pub(crate) use diagnostic::Fields;
pub(super) use fault::{Fault, MAX_LINE_LENGTH, Undecodable};
