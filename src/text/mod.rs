//! Everything that is spelled: input, output, and the words for faults.
//!
//! | Part | Job |
//! |---|---|
//! | `input` | bytes to text and lines, for every reader |
//! | `read` | lines to boards, in stages |
//! | `moves` | moves and games, in each notation |
//! | `report` | what can be wrong with input, and how that is said |
//! | `write` | answers, boards, explanations and reviews, as text and as pictures |
//! | `board`, `names` | a lone board, a square, a size or a problem as text, and back |
//! | `solution_line` | a line of a solution's output |
//! | `characters`, `escape` | what single characters mean, and how they are shown safely |

mod board;
mod characters;
mod escape;
pub(crate) mod input;
mod moves;
mod names;
mod read;
mod report;
mod solution_line;
mod write;

pub use escape::printable;
pub(crate) use escape::{excerpt, is_visible};
pub use moves::Notation;
pub(crate) use moves::looks_like_moves;
pub use names::ParseError;
pub(crate) use read::STATEMENT_MAX_COUNT;
pub use read::{
    Case, CellReader, Marks, MarksError, Parser, ReadOptions, Sink, is_header, read_case,
    read_long_case, read_plain,
};
pub use report::{Audience, Diagnostic};
pub(crate) use report::{Code, Fields, Setting};
pub(crate) use solution_line::SolutionLine;
pub use solution_line::{Spacing, Tolerance};
pub use write::answers::write_answers;
pub use write::contest::{input_frame, spell};
pub(crate) use write::contest::{letters, plural, value_name};
pub(crate) use write::grid::drawing;
pub(crate) use write::picture::board_picture;
