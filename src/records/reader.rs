//! The stages, joined.

use std::fmt;
use std::io::{self, Read};
use std::sync::Arc;

use super::doubts::Doubts;
use super::formats::{Columns, Input, read_declarations};
use super::locating::{Contents, Extent, Layout, Located, Opening, OpeningEnd, locate};
use super::open_error::OpenError;
use super::options::{InputKind, RecordOptions};
use super::reading::{List, RowReader};
use super::record::{Record, RecordBatch};
use crate::buffers::Buffer;
use crate::text::Diagnostic;
use crate::text::input::Source;

/// Reads the boards, or the [games](RecordOptions::games), in a list, a table or JSON. A bad record costs only itself.
///
/// If the records [contradict what was assumed](crate::manual::analyze#doubts), the first or the last item is an
/// error of the kind [`InvalidData`](io::ErrorKind::InvalidData), which holds the [`Diagnostic`] `doubtful-input`.
/// The records before it may be misread.
///
/// ```
/// use oxo_judge::{BoardReader, RecordOptions};
///
/// let table = "name,board\nfirst,XO-OX---X\nsecond,XO\n";
/// let reader = BoardReader::open(table.as_bytes(), &RecordOptions::default())?;
/// let records = reader.collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(records[0].board, "XO.OX...X".parse());
/// assert_eq!(records[0].field("name").as_deref(), Some("first"));
/// assert_eq!((records[1].line, records[1].board.is_err()), (3, true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct BoardReader<R> {
    batches: Batches<R>,
    /// `None` once the last item has been given.
    doubts: Option<Doubts>,
    has_begun: bool,
    /// What has been read and not yet handed out.
    records: std::vec::IntoIter<Record>,
    columns: Arc<Columns>,
    warnings: Vec<Diagnostic>,
}

impl<R: Read> BoardReader<R> {
    /// Reads far enough to find the kind of input, and where its boards are.
    ///
    /// # Errors
    ///
    /// If those cannot be told, or the input cannot be read.
    pub fn open(input: R, options: &RecordOptions) -> Result<BoardReader<R>, OpenError> {
        let batches = Batches::open(input, options)?;
        Ok(BoardReader {
            columns: Arc::new(batches.columns()),
            batches,
            doubts: Some(Doubts::new(options)),
            has_begun: false,
            records: Vec::new().into_iter(),
            warnings: Vec::new(),
        })
    }

    /// The line from which nothing more could be read, if the next record could not be found there.
    pub fn unread_from(&self) -> Option<u64> {
        self.batches.unread_from()
    }

    /// What has been read past so far with a warning. At the end there may be one more, `doubtful-input`,
    /// if many records are unreachable or illegal.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Which field is read, if that was chosen among several by their contents.
    pub fn note(&self) -> Option<&Diagnostic> {
        self.batches.note()
    }

    /// How many lines have been skipped so far with no warning: the comments of ARFF, and with
    /// [`skip_text`](RecordOptions::skip_text) other text.
    pub fn skipped_lines(&self) -> u64 {
        self.batches.skipped_lines()
    }

    fn read_batch(&mut self, mut doubts: Doubts) -> io::Result<()> {
        let refusal = |doubt: Diagnostic| io::Error::new(io::ErrorKind::InvalidData, doubt);
        let Some(batch) = self.batches.next().transpose() else {
            self.warnings.extend(doubts.at_end().map_err(refusal)?);
            return Ok(());
        };
        if let Ok(batch) = &batch {
            doubts.see(&batch.records);
            if !std::mem::replace(&mut self.has_begun, true)
                && let Some(doubt) = doubts.error_of_opening(self.batches.has_ended)
            {
                return Err(refusal(doubt));
            }
        }
        self.doubts = Some(doubts);
        let batch = batch?;
        self.warnings.extend(batch.warnings);
        self.records = batch.records.into_iter();
        Ok(())
    }
}

impl<R> fmt::Debug for BoardReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoardReader").field("columns", &self.columns).finish_non_exhaustive()
    }
}

impl<R: Read> Iterator for BoardReader<R> {
    type Item = io::Result<Record>;

    fn next(&mut self) -> Option<io::Result<Record>> {
        while self.records.len() == 0 {
            let doubts = self.doubts.take()?;
            if let Err(error) = self.read_batch(doubts) {
                return Some(Err(error));
            }
        }
        let columns = Some(Arc::clone(&self.columns));
        self.records.next().map(|record| Ok(Record { columns, ..record }))
    }
}

/// The records of one file as they arrive, before any [`Doubts`], which may span several.
pub(crate) struct Batches<R> {
    input: Input<R>,
    reader: Reader,
    /// How many records the latest had. The next most likely has as many.
    latest_length: usize,
    pub has_ended: bool,
}

enum Reader {
    List(Box<List>),
    Rows(Box<RowReader>),
}

impl<R: Read> Batches<R> {
    pub fn open(input: R, options: &RecordOptions) -> Result<Batches<R>, OpenError> {
        let (mut input, contents) = (Input::new(Source::new(input)), Contents::new(options));
        input
            .open_fence(|word| word.chars().all(char::is_alphanumeric) && contents.is_name(word))?;
        let reader = match layout_of(&mut input, &contents)? {
            None => Reader::List(Box::new(List::new(&contents, input.line() - 1))),
            Some(layout) => {
                input.skip_to_line(layout.first_line)?;
                Reader::Rows(Box::new(RowReader::new(layout, contents)))
            }
        };
        Ok(Batches { input, reader, latest_length: 0, has_ended: false })
    }

    fn layout(&self) -> Option<&Layout> {
        if let Reader::Rows(rows) = &self.reader { Some(&rows.layout) } else { None }
    }

    pub fn columns(&self) -> Columns {
        self.layout().map(|layout| layout.columns.clone()).unwrap_or_default()
    }

    pub fn note(&self) -> Option<&Diagnostic> {
        self.layout()?.note.as_ref()
    }

    /// The line that is to be read next.
    pub fn line(&self) -> u64 {
        if let Reader::List(list) = &self.reader { list.line() } else { self.input.line() }
    }

    pub fn unread_from(&self) -> Option<u64> {
        self.input.unread_from
    }

    pub fn skipped_lines(&self) -> u64 {
        self.input.skipped_lines
    }

    /// The records that have arrived, waiting only if there are none. `None` at the end.
    pub fn next(&mut self) -> io::Result<Option<RecordBatch>> {
        let (mut batch, start) = (RecordBatch::default(), self.input.position());
        batch.records.reserve(self.latest_length);
        if let Reader::Rows(rows) = &mut self.reader {
            batch.warnings.append(&mut rows.layout.warnings);
        }
        while !self.has_ended {
            let (has_more, has_waiting_row) = match &mut self.reader {
                Reader::List(list) => (list.read(&mut self.input, &mut batch)?, false),
                Reader::Rows(rows) => (rows.read(&mut self.input, &mut batch)?, rows.has_waiting()),
            };
            self.has_ended = !has_more;
            let is_full = batch.records.len() >= Buffer::BatchRecords.size()
                || self.input.position() - start >= Buffer::BatchBytes.size() as u64;
            let may_block = self.input.is_drained() && !has_waiting_row;
            if !batch.records.is_empty() && (is_full || may_block) {
                break;
            }
        }
        self.latest_length = batch.records.len();
        Ok((!batch.records.is_empty() || !batch.warnings.is_empty()).then_some(batch))
    }
}

/// Reads as far as it takes to locate the records. `None` for a list of boards.
fn layout_of(
    input: &mut Input<impl Read>,
    contents: &Contents,
) -> Result<Option<Box<Layout>>, OpenError> {
    let may_be_arff = matches!(contents.options.kind, None | Some(InputKind::Table));
    let attributes = if may_be_arff { read_declarations(input)? } else { None };
    input.skip_rest_of_line_end()?;
    let (mut end, mut lines_tried) = (OpeningEnd::default(), None);
    loop {
        let arrived = input.unread(..);
        let (length, extent) = match end.find_in(arrived) {
            Some(length) if length >= OpeningEnd::longest() => (length, Extent::Longest),
            Some(length) => (length, Extent::Start),
            None if input.has_ended() => (arrived.len(), Extent::Whole),
            None => (arrived.len(), Extent::SoFar),
        };
        // Each try goes over all that has arrived, so one is made only for each of the first lines.
        let lines = end.lines.min(Buffer::OpeningLines.size());
        if extent != Extent::SoFar || lines_tried.replace(lines) != Some(lines) {
            let (text, attributes) = (&arrived[..length], attributes.as_ref());
            match locate(&Opening { text, lines: input.lines(), extent, attributes }, contents)? {
                Located::List => return Ok(None),
                Located::Rows(layout) => return Ok(Some(layout)),
                Located::NotYet if extent == Extent::Start => end.extend(),
                Located::NotYet => {}
            }
        }
        input.read_more()?;
    }
}
