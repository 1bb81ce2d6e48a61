//! Boards and games out of the files that people have: lists, tables and JSON.
//!
//! The `csv` and `serde_json` crates take records apart, and every board goes to the one grammar in
//! `text`. What is ours is finding where each record begins and ends, so that it has a line number
//! and a size limit, and so that a broken one costs only itself wherever the next can be found.
//!
//! | File | Job |
//! |---|---|
//! | `record`, `open_error` | what a reader is told, and what it yields |
//! | `sought` | boards or games: how each is recognised, named and read |
//! | `input`, `wrapping` | the text, with its lines counted, and less any code fence, comment or ARFF |
//! | `recognise`, `reader` | tell the kinds of input apart, and yield their records |
//! | `list`, `game_lines` | text: boards by default reading, or a game on each line |
//! | `column`, `fields` | the fields that an option names, and a record out of those |
//! | `table_rows`, `cells` | the rows of a table |
//! | `table_sample`, `table_layout`, `table` | what its opening shows, where to read, its records |
//! | `json_frames`, `json_framing`, `json_value` | the extent of each JSON record, and its parts |
//! | `json_place`, `json` | where to read, and the records |
//! | `game_field`, `logged_game`, `gathering` | a game out of one field, of moves one by one, or of several records |
//! | `hints`, `log_hints` | what an input with no boards or games holds instead |
//! | `spreadsheet` | keeps a cell from being run as a formula |

mod cells;
mod column;
mod fields;
mod game_field;
mod game_lines;
mod gathering;
mod hints;
mod input;
mod json;
mod json_frames;
mod json_framing;
mod json_place;
mod json_value;
mod list;
mod log_hints;
mod logged_game;
mod open_error;
mod reader;
mod recognise;
mod record;
mod sought;
mod spreadsheet;
mod table;
mod table_layout;
mod table_rows;
mod table_sample;
mod wrapping;

pub use json_value::Json;
pub use open_error::OpenError;
pub use reader::BoardReader;
pub(crate) use record::Columns;
#[cfg(feature = "fuzzing")]
pub use record::MAX_DEPTH;
pub use record::{InputKind, Record, RecordOptions, UserData};
pub(crate) use spreadsheet::guard;
