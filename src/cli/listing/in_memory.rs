//! A listing with no files or terminal round it, for the fuzz oracles.

use std::sync::Arc;

use super::report::lines;
use super::{Question, Row};
use crate::cli::commands::{Analyzing, Reviewing};
pub use crate::cli::rows::RowFormat;
use crate::cli::rows::{CsvStyle, Origin, RowWriter, UserColumns};
use crate::problem::{AnalyzeOptions, ReviewOptions};
use crate::records::{Batches, Columns, Record, RecordOptions};

/// What `oxo analyze` prints for files of 3×3 boards, or `oxo review` for those of games. Neither
/// needs a search.
pub struct Listing<'a> {
    pub files: &'a [&'a [u8]],
    pub reading: &'a RecordOptions,
    pub format: RowFormat,
    pub verbatim: bool,
}

impl Listing<'_> {
    /// `None` if a file is refused whole.
    pub fn analyze(&self, options: AnalyzeOptions) -> Option<Vec<u8>> {
        let has_played = self.reading.played_column.is_some();
        self.list(Analyzing { options, size: self.reading.size, has_played })
    }

    pub fn review(&self, options: ReviewOptions) -> Option<Vec<u8>> {
        self.list(Reviewing { options, each_move: false, is_picture: false })
    }

    fn list(&self, question: impl Question) -> Option<Vec<u8>> {
        let open = |file: &&[u8]| {
            let (mut batches, mut records) = (Batches::open(*file, self.reading).ok()?, Vec::new());
            while let Some(batch) = batches.next().ok()? {
                records.extend(batch.records);
            }
            Some((batches.columns(), records))
        };
        let inputs: Vec<(Columns, Vec<Record>)> =
            self.files.iter().map(open).collect::<Option<_>>()?;
        let mut columns = UserColumns::default();
        inputs.iter().for_each(|(own, _)| columns.add(own));
        let csv = CsvStyle { guards_formulas: !self.verbatim, is_on_terminal: false };
        let mut writer =
            RowWriter::new(self.format, csv, columns.clone(), false, question.names(self.format));
        let mut printed = Vec::new();
        let rows = inputs.into_iter().flat_map(|(own, records)| {
            let origin = Arc::new(Origin::new(String::new(), &own, &columns));
            let row = |record| Row::of(record, &origin, &question, &columns, self.format);
            Vec::from_iter(records.into_iter().map(row))
        });
        for row in rows {
            for line in lines(&question, &row, self.format) {
                writer.write(&line);
                if writer.is_full() {
                    writer.flush(|text| printed.extend_from_slice(text));
                }
            }
        }
        writer.flush(|text| printed.extend_from_slice(text));
        Some(printed)
    }
}
