//! Reading contest input, and wording answers and faults.
//!
//! Input passes through four stages, none of which does I/O or holds more than one line:
//!
//! | Stage | From | To |
//! |---|---|---|
//! | `decode` | bytes, cut anywhere | characters |
//! | `lines` | characters | lines |
//! | `spelling` | a line | a board |
//! | `framing` | lines: heading, count, boards, `end`, footer | cases |
//!
//! There is one grammar, the lenient one. Each stage notes every liberty that it takes in
//! `findings`, and strict reading is the same pass with those notes counted as faults. So strict
//! reading cannot accept what default reading rejects, or read it differently.

mod characters;
mod code;
mod decode;
mod diagnostic;
mod escape;
mod fast;
mod fault;
mod findings;
mod framing;
mod lines;
mod numbering;
mod output;
mod parser;
mod shape;
mod single;
mod solution;
mod spelling;
mod story;

pub(crate) use code::Code;
pub use diagnostic::Diagnostic;
pub(crate) use diagnostic::Fields;
pub(crate) use escape::{excerpt, printable};
pub(crate) use fast::read_plain;
pub(crate) use framing::STATEMENT_MAX_COUNT;
pub(crate) use lines::Lines;
pub(crate) use output::{input_frame, plural, spell, write_answers};
pub use parser::{Case, ReadOptions};
pub(crate) use parser::{Parser, Run, Sink};
pub(crate) use single::read_case;
pub(crate) use solution::{Said, Spacing, Tolerance};
