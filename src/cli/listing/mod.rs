//! What every command does that gives a row for each record: read the inputs, run a job for each
//! record, write the rows, and count what went wrong.

#[cfg(feature = "fuzzing")]
pub mod in_memory;
mod inputs;
mod report;
mod state;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

pub(super) use report::fault_message;
pub(super) use state::{STATE_NAMES, put_state};

use super::driver::{Driver, Task, Tasks};
use super::failure::{Exit, Failure, REJECTED};
use super::flags::SearchFlags;
use super::input::Input;
use super::progress::Progress;
use super::remote::RemoteFlags;
use super::rows::{CsvStyle, Facts, Origin, RowFormat, RowWriter, UserColumns};
use super::terminal::Format;
use crate::grpc::client::RemoteJob;
use crate::records::{InputKind, Record, RecordOptions, UserData};
use crate::text::Diagnostic;
use inputs::Inputs;
use report::RowReport;

/// What a command asks about each record, and how it shows the answer.
pub(super) trait Question: Clone + Send + 'static {
    type Job: RemoteJob;

    fn job(&self, record: &Record) -> Result<Self::Job, Diagnostic>;

    /// The names of the facts.
    fn names(&self, format: RowFormat) -> Vec<String>;

    /// The facts of each row of output that `row` gives.
    fn facts<'a>(
        &'a self,
        row: &'a Row<Self::Job>,
        format: RowFormat,
    ) -> impl Iterator<Item = impl Facts + 'a>;

    fn is_undecided(job: &Self::Job) -> bool;

    /// A warning that `job` calls for. Only the first is shown.
    fn warning(_job: &Self::Job) -> Option<Diagnostic> {
        None
    }

    /// What to show in place of a table, if the input has only one record.
    fn lone_view(&self) -> Option<LoneView<Self::Job>> {
        None
    }
}

pub(super) struct LoneView<J> {
    pub show: fn(&J) -> String,
    /// If no table will do instead, why not.
    pub refusal: Option<&'static str>,
}

/// A record, with its job in place of its content.
pub(super) struct Row<J> {
    pub origin: Arc<Origin>,
    pub line: u64,
    pub job: Result<J, Diagnostic>,
    pub data: UserData,
}

impl<J> Row<J> {
    /// It is an error if the record's own data could not come out in `format` as it went in.
    #[inline]
    fn of(
        record: Record,
        origin: &Arc<Origin>,
        question: &impl Question<Job = J>,
        columns: &UserColumns,
        format: RowFormat,
    ) -> Row<J> {
        let job = match origin.check(&record.data, record.line, columns, format) {
            Err(loss) if record.content().is_ok() => Err(loss),
            _ => question.job(&record),
        };
        Row { origin: Arc::clone(origin), line: record.line, job, data: record.data }
    }
}

impl<J: RemoteJob> Task for Row<J> {
    type Job = J;

    fn job(&mut self) -> Option<&mut J> {
        self.job.as_mut().ok()
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct ListingFlags {
    /// The inputs, or folders of them; standard input if absent or -
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The kind of input; recognised from its content if absent
    #[arg(long, value_enum, value_name = "KIND")]
    from: Option<KindValue>,
    /// Where a record has it: a header name, a number from 1, a range (2..10, TL..BR) or a JSON path (input.board)
    #[arg(long, value_name = "C")]
    column: Option<String>,
    /// Skip lines of other text, as in a log, and count them
    #[arg(long)]
    skip_text: bool,
    /// Write CSV cells exactly, with no apostrophe before one that a spreadsheet would run
    #[arg(long)]
    verbatim: bool,
    #[command(flatten)]
    pub search: SearchFlags,
    #[command(flatten, next_help_heading = "Using a server")]
    pub remote: RemoteFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum KindValue {
    Text,
    Csv,
    Json,
}

impl ListingFlags {
    /// The options that these flags set.
    pub fn reading(&self) -> RecordOptions {
        let kind = self.from.map(|from| match from {
            KindValue::Text => InputKind::Text,
            KindValue::Csv => InputKind::Table,
            KindValue::Json => InputKind::Json,
        });
        let (column, skip_text) = (self.column.clone(), self.skip_text);
        RecordOptions { kind, column, skip_text, ..RecordOptions::default() }
    }

    /// With no `format`, it is text on a terminal and CSV elsewhere. An input that is `given` takes
    /// the place of the files.
    pub fn list<Q: Question>(
        &self,
        question: Q,
        reading: RecordOptions,
        format: Option<RowFormat>,
        given: Option<Input>,
    ) -> Exit {
        let is_on_terminal = io::stdout().is_terminal();
        let default = if is_on_terminal { RowFormat::Text } else { RowFormat::Csv };
        let format = format.unwrap_or(default);
        let notes = if format == RowFormat::Json { Format::Json } else { Format::Text };
        let budget = self.search.budget();
        let mut inputs = Inputs::find(&self.files, given, reading, notes)?;
        let driver = Driver::new(&self.search, &self.remote, &budget, notes)?;
        let progress = Progress::start(&budget, inputs.total_bytes());
        let Some(columns) = inputs.open(&progress.counts)? else { return Ok(REJECTED) };
        let names = question.names(format);
        let csv = CsvStyle { guards_formulas: !self.verbatim, is_on_terminal };
        let writer = RowWriter::new(format, csv, columns, inputs.are_several, names);
        let mut report = RowReport::new(question.clone(), writer, notes, progress, &inputs);
        // Someone who types wants an answer to each line, and so cannot wait to show that it is alone.
        let may_wait = format == RowFormat::Text && !inputs.are_typed;
        let view = question.lone_view().filter(|view| view.refusal.is_some() || may_wait);
        let mut batches = inputs.into_rows(question, format);
        let mut opening = Vec::new();
        if let Some(view) = view {
            opening = up_to_second_row(&mut batches)?;
            match (opening.len(), view.refusal) {
                (1, _) => report.lone_view = Some(view.show),
                (_, Some(refusal)) if !report.is_in_doubt() => return Err(Failure::usage(refusal)),
                _ => {}
            }
        }
        let opening = (!opening.is_empty()).then_some(Ok(opening));
        let _ = driver.run(opening.into_iter().chain(batches), &mut report)?;
        report.finish()
    }
}

fn up_to_second_row<T>(batches: &mut impl Iterator<Item = Tasks<T>>) -> Tasks<T> {
    let mut rows = Vec::new();
    while rows.len() < 2
        && let Some(batch) = batches.next()
    {
        rows.extend(batch?);
    }
    Ok(rows)
}
