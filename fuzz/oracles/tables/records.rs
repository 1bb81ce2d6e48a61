//! Tables and JSON: what was written is read back, the doubts are just those that are due,
//! any other file is read alike however it is cut up, and the memory does not outgrow the file.

use arbitrary::Arbitrary;

use super::any_file::AnyFile;
use super::doubts::Doubtful;
use super::given_marks::Marked;
use super::memory::Repeated;
use super::written::Written;
use super::written::keyed::Keyed;
use crate::common::inputs::Amount;
use crate::common::shrinking::Shrinking;

/// A file of records, and the size of the reads that bring it.
#[derive(Arbitrary, Debug)]
pub struct Input<'a> {
    shrinking: Shrinking,
    read_size: Amount,
    file: File<'a>,
}

#[derive(Arbitrary, Debug)]
enum File<'a> {
    Written(Written),
    Any(AnyFile<'a>),
    Marked(Marked),
    Keyed(Keyed),
    Doubtful(Doubtful),
    Repeated(Repeated<'a>),
    Known { row: u16, line_end: u8 },
}

/// Checks one input.
pub fn check(Input { shrinking, read_size, file }: Input<'_>) {
    let read_size = read_size.0 + 1;
    match file {
        File::Written(written) => {
            let _shrunk = shrinking.apply();
            written.check(read_size);
        }
        File::Any(any) => any.check(&shrinking, read_size),
        File::Doubtful(doubtful) => doubtful.check(),
        File::Marked(marked) => marked.check(),
        File::Keyed(keyed) => keyed.check(read_size),
        File::Repeated(repeated) => repeated.check(),
        File::Known { row, line_end } => super::known::check(row.into(), line_end, read_size),
    }
}
