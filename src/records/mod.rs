//! Boards and games out of the files that people have: lists, tables and JSON.
//!
//! Data passes each stage once, in this order. `reader` joins them.
//!
//! | Stage | Job | Knows nothing of |
//! |---|---|---|
//! | `formats` | bytes to rows of fields, with their lines | boards |
//! | `locating` | the options and the opening to the fields to read, or a refusal | I/O |
//! | `reading` | those fields to a board, a move or a game; rows to games | separators and quotes |
//! | `doubts` | whether the results contradict what was assumed | text |

mod doubts;
mod formats;
mod locating;
mod open_error;
mod options;
mod reader;
mod reading;
mod record;

pub(crate) use doubts::Doubts;
pub use formats::UserData;
pub(crate) use formats::{Columns, guard};
pub use open_error::OpenError;
pub(crate) use open_error::list_of;
pub use options::{InputKind, RecordOptions};
pub(crate) use reader::Batches;
pub use reader::BoardReader;
pub use record::Record;
