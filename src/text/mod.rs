//! Everything that is spelled: input, output, and the words for faults.
//!
//! | Part | Job |
//! |---|---|
//! | `read` | bytes to boards, in stages |
//! | `report` | what can be wrong with input, and how that is said |
//! | `write` | answers, boards and explanations as text |
//! | `board` | a lone board as text, and back |
//! | `solution_line` | a line of a solution's output |
//! | `characters`, `escape` | what single characters mean, and how they are shown safely |

mod board;
mod characters;
mod escape;
mod read;
mod report;
#[cfg(any(feature = "cli", feature = "fuzzing"))]
mod solution_line;
mod write;

pub use read::{Case, ReadOptions};
pub(crate) use read::{Parser, Sink};
pub use report::Diagnostic;
pub(crate) use write::spell;
#[cfg(feature = "tables")]
pub(crate) use {
    escape::excerpt,
    read::{CellReader, Decoder, Marks},
    write::plural,
};
#[cfg(feature = "cli")]
pub(crate) use {escape::is_visible, read::STATEMENT_MAX_COUNT, write::contest::letters};
#[cfg(any(feature = "cli", feature = "fuzzing"))]
pub(crate) use {
    escape::printable,
    read::{Lines, read_case, read_long_case, read_plain},
    report::Code,
    solution_line::{SolutionLine, Spacing, Tolerance},
    write::{answers::write_answers, contest::input_frame},
};
#[cfg(feature = "service")]
pub(crate) use {report::Fields, write::explanation::drawing};
