//! The engine, which the library, the service and the command line all run.

pub mod check;
mod engine;
mod entries;
mod file;
pub mod generate;
mod sharing;
mod transcript;
mod validate;

pub use engine::{Engine, Stopped};
pub(crate) use entries::{CheapCases, Entry, EntryReader};
pub use file::FileJudge;
pub(crate) use sharing::Sharing;
pub use transcript::Transcript;
pub use validate::{Validation, Validator};
