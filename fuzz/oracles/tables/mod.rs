//! The reader of tables and JSON, and the writers of rows.

pub mod records;
#[cfg(feature = "cli")]
pub mod rows;

mod any_file;
mod doubts;
mod given_marks;
mod known;
mod memory;
mod signs;
#[cfg(test)]
mod work;
mod written;

use oxo_judge::{BoardReader, Record, RecordOptions};

use crate::common::inputs::Trickle;

/// The records of `file`, or why it is refused whole.
fn read(file: &[u8], options: &RecordOptions, read_size: usize) -> Result<Vec<Record>, String> {
    let reader =
        BoardReader::open(Trickle(file, read_size), options).map_err(|error| error.to_string())?;
    reader.collect::<Result<_, _>>().map_err(|doubt| doubt.to_string())
}
