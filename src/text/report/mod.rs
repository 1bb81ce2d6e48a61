//! What can be wrong with input (`fault`), the help for it (`guesses`, `setting`), and what a caller gets
//! (`diagnostic`, with its `code`).

mod code;
mod diagnostic;
mod fault;
mod guesses;
mod setting;

pub(crate) use code::Code;
pub use diagnostic::Diagnostic;
pub(crate) use diagnostic::Fields;
pub(super) use fault::{Fault, MAX_LINE_LENGTH, Undecodable};
pub use setting::Audience;
pub(crate) use setting::Setting;
