//! Lines to boards, in stages. None does I/O, or holds more than a bounded number of lines.
//!
//! | Stage | From | To |
//! |---|---|---|
//! | `spelling` | a line | its squares: a whole board, or one row |
//! | `drawing` | a block of lines | its drawings |
//! | `assembler`, `habits` | lines | blocks, and then boards that keep to the file's style |
//! | `framing` | a heading, a count, boards, `end`, a footer | cases |
//!
//! `parser` runs them all over a file, and `lone_board` all but the last over a string. Over
//! a file, `fast` and `pattern` take the runs of boards about which no stage would have anything to say.
//!
//! Each stage notes the liberties that it takes in `line_faults`, and strict reading is the same
//! pass with those notes counted as faults. The forms that have no such note (grids, lists, quotes,
//! `_` and `-`) it does not recognise at all. So strict reading cannot accept what default reading
//! rejects, or read it differently.

mod admission;
mod assembler;
mod blank_sign;
mod cells;
mod drawing;
mod fast;
mod framing;
mod given_marks;
mod habits;
mod likeness;
mod line_faults;
mod line_kind;
mod lone_board;
mod marks;
mod near_miss;
mod numbering;
mod options;
mod parser;
mod pattern;
mod span;
mod spelling;

pub use cells::CellReader;
pub use fast::read_plain;
pub(crate) use framing::STATEMENT_MAX_COUNT;
pub use given_marks::MarksError;
pub use likeness::is_header;
pub use lone_board::{read_case, read_long_case};
pub use marks::Marks;
pub use options::{Case, ReadOptions};
pub use parser::{Parser, Sink};
