//! Answers, boards and explanations as text.

#[cfg(any(feature = "cli", feature = "fuzzing"))]
pub(super) mod answers;
pub(super) mod contest;
pub(super) mod explanation;

pub(super) use contest::blank_letter;
pub(crate) use contest::{plural, spell};
pub(super) use explanation::other_first;
