//! The engine that the service and the command line share.

mod category;
mod check;
mod compare;
mod engine;
mod file;
mod generate;
mod question;
mod validate;
mod work;

pub(crate) use category::Category;
pub(crate) use check::{CheckError, CheckOptions, Checked, Difference, Verdict};
pub(crate) use compare::Comparison;
pub use engine::{Engine, Stopped};
pub(crate) use file::MAX_STEP_BYTES;
pub use file::{FileJudge, Transcript};
pub(crate) use generate::{Random, Sample, Sampling, Test, all_tests};
pub(crate) use question::{Question, analyze_string};
pub use validate::{Validation, Validator};
pub(crate) use work::{Search, Work};
