//! Everything that is spelled: input, output, and the words for faults.
//!
//! | Part | Job |
//! |---|---|
//! | `read` | bytes to boards, in stages |
//! | `report` | what can be wrong with input, and how that is said |
//! | `write` | answers, boards and explanations as text |
//! | `solution_line` | a line of a solution's output |
//! | `characters`, `escape` | what single characters mean, and how they are shown safely |

mod characters;
mod escape;
mod read;
mod report;
mod solution_line;
mod write;

pub(crate) use escape::{excerpt, is_visible, printable};
pub use read::{Case, ReadOptions};
pub(crate) use read::{
    CellReader, Decoder, Lines, Marks, Parser, STATEMENT_MAX_COUNT, Sink, read_case,
    read_long_case, read_plain,
};
pub use report::Diagnostic;
pub(crate) use report::{Code, Fields};
pub(crate) use solution_line::{SolutionLine, Spacing, Tolerance};
pub(crate) use write::{input_frame, letters, plural, spell, write_answers};
