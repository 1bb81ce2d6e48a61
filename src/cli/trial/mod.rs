//! Tries a user's program on test files, for `oxo test`.
//!
//! | File | Job |
//! |---|---|
//! | `process`, `process_group`, `start_advice` | run the program, end all that it started, or say how to start it |
//! | `attempt`, `quirk` | judge one run, and see through what surrounds its answers |
//! | `files` | the tests |
//! | `survey`, `groups`, `shrink` | run them all, sort the wrong answers, and find a smallest failure |
//! | `report` | say all that |

mod attempt;
mod environment;
mod files;
mod groups;
mod input_file;
mod process;
mod process_group;
mod quirk;
mod report;
mod shrink;
mod start_advice;
mod survey;

pub(super) use attempt::Trial;
pub(super) use files::{TestFile, read_folder, split_into_files};
pub(super) use process::Program;
pub(super) use report::TrialReport;
pub(super) use survey::Survey;
