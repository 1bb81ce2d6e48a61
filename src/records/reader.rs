//! The records of an input of any kind.

use std::fmt;
use std::io::{self, Read};
use std::sync::Arc;

use super::game_lines;
use super::gathering::Gathering;
use super::input::Input;
use super::log_hints::flags_for_records;
use super::open_error::OpenError;
use super::recognise::{Format, format_of};
use super::record::{Batch, Columns, Entry, Record, RecordOptions};
use super::sought::Sought;
use super::wrapping::Wrapping;
use crate::buffers::Buffer;
use crate::judge::{Doubts, Reading};
use crate::text::Diagnostic;
use crate::text::input::{Account, Source};

/// Reads the boards, or the [games](RecordOptions::games), in a list, a table or JSON. A bad record costs only itself.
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
    /// What the iterator has read and not yet handed out.
    records: std::vec::IntoIter<Record>,
    /// For those records to share.
    names: Option<Arc<Columns>>,
    warnings: Vec<Diagnostic>,
    input: Input<R>,
    format: Format,
    sought: Sought,
    gathering: Gathering,
    doubts: Doubts,
    /// How many records it had. The next most likely has as many.
    latest_batch: usize,
    has_ended: bool,
}

impl<R: Read> BoardReader<R> {
    /// Reads far enough to find the kind of input, and where its boards are.
    ///
    /// # Errors
    ///
    /// If those cannot be told, or the input cannot be read.
    pub fn open(input: R, options: &RecordOptions) -> Result<BoardReader<R>, OpenError> {
        let mut input = Input::new(Source::new(input));
        let sought = Sought::new(options);
        input.wrapping = Some(Wrapping::new(&sought));
        let format = format_of(&mut input, &sought)?;
        Ok(BoardReader {
            records: Vec::new().into_iter(),
            sought,
            doubts: Doubts::new(Reading {
                are_games: options.games,
                has_retries: options.retries,
                first: options.first,
                notation: options.notation,
            }),
            gathering: Gathering::default(),
            warnings: Vec::new(),
            names: None,
            input,
            format,
            latest_batch: 0,
            has_ended: false,
        })
    }

    /// The line from which nothing more could be read, if the next record could not be found there.
    pub fn unread_from(&self) -> Option<u64> {
        self.input.unread_from
    }

    /// What has been read past so far with a warning. At the end there is one more, `doubtful-input`,
    /// if the records look misread.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Which field is read, if that was chosen among several by their contents.
    pub fn note(&self) -> Option<&Diagnostic> {
        match &self.format {
            Format::List(_) | Format::GameLines => None,
            Format::Table(table) => table.layout.note.as_ref(),
            Format::Json(json) => json.note.as_ref(),
        }
    }

    /// How many lines have been skipped so far with no warning: comments, and with
    /// [`skip_text`](RecordOptions::skip_text) other text.
    pub fn skipped_lines(&self) -> u64 {
        self.input.ledger.skipped_lines
    }

    #[cfg(feature = "fuzzing")]
    pub(crate) fn ledger(&self) -> &crate::text::input::Ledger {
        &self.input.ledger
    }

    pub(crate) fn columns(&self) -> Columns {
        match &self.format {
            Format::List(_) | Format::GameLines => Columns::default(),
            Format::Table(table) => table.layout.columns.clone(),
            Format::Json(json) => json.columns.clone(),
        }
    }

    /// The records that have arrived, waiting only if there are none. `None` at the end.
    pub(crate) fn next_batch(&mut self) -> io::Result<Option<Batch>> {
        let (mut batch, start) = (Batch::default(), self.input.position());
        batch.records.reserve(self.latest_batch);
        while !self.has_ended {
            self.has_ended = !self.read_into(&mut batch)?;
            let is_full = batch.records.len() >= Buffer::BatchRecords.size()
                || self.input.position() - start >= Buffer::BatchBytes.size() as u64;
            if !batch.records.is_empty() && (is_full || self.input.is_drained()) {
                break;
            }
        }
        self.latest_batch = batch.records.len();
        for record in &batch.records {
            self.doubts.see(record.line, record.content().ok());
        }
        if self.has_ended {
            let log_flags = flags_for_records(&self.columns().names, &[], &self.sought.options);
            batch.warnings.extend(self.doubts.take_warning(log_flags));
        }
        Ok((!batch.records.is_empty() || !batch.warnings.is_empty()).then_some(batch))
    }

    /// Reads a little further, and says whether there may be more.
    #[inline]
    fn read_into(&mut self, batch: &mut Batch) -> io::Result<bool> {
        let (input, sought) = (&mut self.input, &self.sought);
        let next = match &mut self.format {
            Format::List(list) => return list.read(input, batch),
            Format::GameLines => game_lines::read(input, sought, batch)?,
            Format::Table(table) => table.read(input, sought, batch)?,
            Format::Json(json) => json.read(input, sought, batch)?,
        };
        let Some((lines, entry)) = next else {
            batch.records.extend(self.gathering.finish(&sought.options));
            return Ok(false);
        };
        let account = match entry {
            Entry::Record(_) => Account::Record,
            Entry::Structure => Account::Structure,
            Entry::Warned => Account::Warned,
            Entry::Skipped => Account::Skipped,
        };
        input.ledger.enter(lines, account);
        if account == Account::Record && sought.options.game_column.is_some() {
            let game = batch.records.pop().and_then(|it| self.gathering.add(it, &sought.options));
            batch.records.extend(game);
        }
        Ok(true)
    }
}

impl<R> fmt::Debug for BoardReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoardReader").field("options", &self.sought.options).finish_non_exhaustive()
    }
}

impl<R: Read> Iterator for BoardReader<R> {
    type Item = io::Result<Record>;

    fn next(&mut self) -> Option<io::Result<Record>> {
        while self.records.len() == 0 {
            match self.next_batch().transpose()? {
                Ok(batch) => {
                    self.warnings.extend(batch.warnings);
                    self.records = batch.records.into_iter();
                }
                Err(error) => return Some(Err(error)),
            }
        }
        if self.names.is_none() {
            self.names = Some(Arc::new(self.columns()));
        }
        self.records.next().map(|record| Ok(Record { columns: self.names.clone(), ..record }))
    }
}
