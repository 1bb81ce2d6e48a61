//! Answers, boards and explanations as text.

mod contest;
mod explanation;

pub(super) use contest::blank_letter;
pub(crate) use contest::{input_frame, letters, plural, spell, write_answers};
pub(super) use explanation::other_first;
