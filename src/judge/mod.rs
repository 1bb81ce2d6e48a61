//! The engine that the service and the command line share.

mod engine;
mod file;
mod validate;

pub(crate) use engine::Question;
pub use engine::{Engine, Stopped};
pub(crate) use file::MAX_STEP_BYTES;
pub use file::{FileJudge, Transcript};
pub use validate::{Validation, Validator};
