//! `oxo analyze`

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::cli::failure::{Exit, Failure, NOT_DONE, REJECTED, SUCCESS};
use crate::cli::flags::{SearchFlags, SizeFlags, TurnFlags};
use crate::cli::input::Input;
use crate::cli::pipeline::pipeline;
use crate::cli::progress::{Counts, Progress};
use crate::cli::remote::RemoteFlags;
use crate::cli::rows::{Row, RowFormat, RowWriter};
use crate::cli::runtime::block_on;
use crate::cli::terminal::{self, Format, Severity};
use crate::cli::workers;
use crate::game::{First, Player, Position};
use crate::grpc::client::{Client, Remote};
use crate::problem::{Analysis, AnalyzeOptions, Prepared, Reason};
use crate::records::{Kind, OpenError, Options, Reader, Record};
use crate::solver::Budget;
use crate::text::{Code, Diagnostic, Marks, plural};

/// Give the state, value and best move of each board in a list, a table or JSON
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  printf 'name,board\\nfirst,XO-OX---X\\n' | oxo analyze
  oxo analyze games.json --column input.board --marks 1,-1,0 --format json

Exit status:
  0 every row was read, 1 some row was not, else 3 if some board is undecided")]
pub(crate) struct Analyze {
    /// The input; standard input if absent or -
    file: Option<PathBuf>,
    /// The kind of input; recognised from its content if absent
    #[arg(long, value_enum, value_name = "KIND")]
    from: Option<InputKind>,
    /// Where the board is: a header name, a number from 1, a range (2..10, TL..BR) or a JSON path (input.board)
    #[arg(long, value_name = "C")]
    column: Option<String>,
    /// The signs for the three kinds of square, such as 1,-1,0 or X,O,E, or X,O, for empty cells
    #[arg(long, value_name = "X,O,BLANK", allow_hyphen_values = true)]
    marks: Option<Marks>,
    #[command(flatten)]
    turns: TurnFlags,
    /// Take --to-move from this column of each record
    #[arg(long, value_name = "C")]
    to_move_column: Option<String>,
    /// Beyond 3x3, value every move, so as to list all the best
    #[arg(long)]
    all_moves: bool,
    /// [default: text on a terminal, and csv otherwise]
    #[arg(long, value_enum)]
    format: Option<RowFormat>,
    /// Write CSV cells exactly, with no apostrophe before one that a spreadsheet would run
    #[arg(long)]
    verbatim: bool,
    #[command(flatten)]
    size: SizeFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten, next_help_heading = "Using a server")]
    remote: RemoteFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum InputKind {
    Text,
    Csv,
    Json,
}

/// A row with the facts that are cheap, and what is needed to search for the rest.
struct Task {
    row: Row,
    unsolved: Option<Position>,
    options: AnalyzeOptions,
}

impl Analyze {
    pub(super) fn run(self) -> Exit {
        let options = AnalyzeOptions { all_moves: self.all_moves, ..self.turns.options()? };
        if self.to_move_column.is_some() && options.first != First::Either {
            return Err(Failure::Usage(
                "--to-move-column needs --first either; otherwise the marks say whose turn it is"
                    .into(),
            ));
        }
        let mut reading = Options {
            kind: self.from.map(|from| [Kind::Text, Kind::Table, Kind::Json][from as usize]),
            size: self.size.stated_size()?,
            marks: self.marks.clone().unwrap_or_default(),
            column: self.column.clone(),
            to_move_column: self.to_move_column.clone(),
        };
        let (remote, input) = (self.remote.remote()?, Input::open(self.file.as_deref())?);
        // Recognising a table takes many lines, and someone who types wants an answer to each.
        if input.is_terminal && reading.column.is_none() && reading.to_move_column.is_none() {
            reading.kind.get_or_insert(Kind::Text);
        }
        let format = self.format.unwrap_or(if io::stdout().is_terminal() {
            RowFormat::Text
        } else {
            RowFormat::Csv
        });
        let notes = if format == RowFormat::Json { Format::Json } else { Format::Text };
        let (budget, file) = (self.search.budget(), input.name.clone());
        let progress = Progress::start(&budget, input.length);
        let counted = Counted { input, counts: Arc::clone(&progress.counts) };
        let reader = match Reader::open(counted, &reading) {
            Ok(reader) => reader,
            Err(OpenError::Io(cause)) => return Err(Failure::io("read", file)(cause)),
            Err(OpenError::Malformed(fault)) => {
                terminal::diagnose_as(notes, &file, Severity::Error, &fault);
                return Ok(REJECTED);
            }
            Err(
                unfit @ (OpenError::NoPlace { .. }
                | OpenError::SeveralPlaces(_)
                | OpenError::CommentedJson),
            ) => {
                return Err(Failure::Rejected(format!("{file}: {unfit}")));
            }
            Err(usage) => return Err(Failure::Usage(format!("{file}: {usage}"))),
        };
        let writer = RowWriter::new(format, self.verbatim, reader.columns());
        let mut report = Report {
            file: file.clone(),
            notes,
            writer,
            progress,
            errors: 0,
            undecided: 0,
            has_asked_turn: false,
        };
        let batches = batches(reader, options, move |warning| {
            terminal::diagnose_as(notes, &file, Severity::Warning, warning)
        });
        match remote {
            None => self.analyze_here(batches, &budget, &mut report)?,
            Some(remote) => block_on(self.analyze_on(remote, batches, &mut report))?,
        }
        report.finish()
    }

    fn analyze_here(
        &self,
        batches: impl Iterator<Item = io::Result<Vec<Task>>>,
        budget: &Budget,
        report: &mut Report,
    ) -> Result<(), Failure> {
        let engine = self.search.engine();
        let search = |Task { row, unsolved, options }| {
            let complete = |analysis| {
                engine.complete(Prepared { analysis, unsolved }, options.all_moves, budget)
            };
            Row { analysis: row.analysis.map(complete), ..row }
        };
        for tasks in batches {
            let tasks = tasks.map_err(Failure::io("read", &report.file))?;
            if tasks.iter().any(|task| task.unsolved.is_some()) {
                report.writer.foresee(tasks.iter().map(|task| &task.row));
                workers::in_order(
                    || engine.solver().threads(),
                    tasks,
                    search,
                    |rows| report.add(&rows),
                    || budget.cancel(),
                )?;
            } else {
                report.add(&tasks.into_iter().map(|task| task.row).collect::<Vec<_>>())?;
            }
        }
        Ok(())
    }

    async fn analyze_on(
        &self,
        remote: Remote,
        mut batches: impl Iterator<Item = io::Result<Vec<Task>>> + Send + 'static,
        report: &mut Report,
    ) -> Result<(), Failure> {
        let file = report.file.clone();
        let read = move |send: &dyn Fn(Vec<Task>) -> bool| {
            while let Some(tasks) =
                batches.next().transpose().map_err(Failure::io("read", &file))?
            {
                // A board that needs a search ends a call, so that searches spread evenly.
                let mut tasks = tasks.into_iter();
                while tasks.len() > 0 {
                    let last = tasks.as_slice().iter().position(|task| task.unsolved.is_some());
                    if !send(
                        tasks.by_ref().take(last.map_or(usize::MAX, |last| last + 1)).collect(),
                    ) {
                        return Ok(());
                    }
                }
            }
            Ok(())
        };
        let work = async |client: &Client, mut tasks: Vec<Task>| {
            for to_move in [None, Some(Player::X), Some(Player::O)] {
                let alike = tasks.iter_mut().filter(|task| task.options.to_move == to_move);
                let (options, mut slots): (Vec<_>, Vec<_>) = alike
                    .filter_map(|task| Some((task.options, task.row.analysis.as_mut().ok()?)))
                    .unzip();
                let Some(&options) = options.first() else { continue };
                let found = client
                    .analyze(slots.iter().map(|slot| (**slot).clone()).collect(), options)
                    .await?;
                slots.iter_mut().zip(found).for_each(|(slot, found)| **slot = found);
            }
            Ok(tasks.into_iter().map(|task| task.row).collect())
        };
        let emit = |rows: Vec<Row>| report.add(&rows).map(|()| None::<()>);
        pipeline(remote, &self.search, read, work, emit).await.map(drop)
    }
}

fn batches(
    mut reader: Reader<impl Read>,
    options: AnalyzeOptions,
    warn: impl Fn(&Diagnostic),
) -> impl Iterator<Item = io::Result<Vec<Task>>> {
    std::iter::from_fn(move || reader.next_batch().transpose()).map(move |batch| {
        let batch = batch?;
        batch.warnings.iter().for_each(&warn);
        Ok(batch.records.into_iter().map(|record| prepare(record, options)).collect())
    })
}

fn prepare(Record { line, board, to_move, data }: Record, mut options: AnalyzeOptions) -> Task {
    options.to_move = to_move.as_ref().map_or(None, |own| own.or(options.to_move));
    let prepared = board.map(|board| Analysis::prepare(board, options));
    let unsolved = prepared.as_ref().ok().and_then(|prepared| prepared.unsolved);
    let analysis = prepared.and_then(|Prepared { analysis, .. }| match to_move {
        Err(fault) if analysis.reason == Reason::TurnUnknown => Err(fault),
        _ => Ok(analysis),
    });
    Task { row: Row { line, analysis, data }, unsolved, options }
}

/// An input that tells the progress bar how much has been read.
struct Counted {
    input: Input,
    counts: Arc<Counts>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input
            .read(buffer)
            .inspect(|&length| _ = self.counts.bytes.fetch_add(length as u64, Relaxed))
    }
}

struct Report {
    file: String,
    /// The form of what goes to standard error.
    notes: Format,
    writer: RowWriter,
    progress: Progress,
    errors: u64,
    undecided: u64,
    has_asked_turn: bool,
}

impl Report {
    fn add(&mut self, rows: &[Row]) -> Result<(), Failure> {
        let mut warnings = Vec::from_iter(self.writer.write(rows)?);
        self.progress.counts.boards.fetch_add(rows.len() as u64, Relaxed);
        for row in rows {
            let Ok(analysis) = &row.analysis else {
                self.errors += 1;
                continue;
            };
            self.undecided += u64::from(analysis.is_undecided());
            if analysis.reason == Reason::TurnUnknown
                && !std::mem::replace(&mut self.has_asked_turn, true)
            {
                let message = "on equal counts it may be either side's turn, so such rows have no value or move";
                warnings.push(
                    Diagnostic::new(
                        Code::UnknownTurn,
                        message,
                        "give --to-move or --to-move-column",
                    )
                    .at(row.line, 0),
                );
            }
        }
        warnings.iter().for_each(|warning| {
            terminal::diagnose_as(self.notes, &self.file, Severity::Warning, warning)
        });
        Ok(())
    }

    fn finish(mut self) -> Exit {
        self.writer.write(&[])?;
        let (errors, undecided, rows) =
            (self.errors, self.undecided, self.progress.counts.boards.load(Relaxed));
        if errors + undecided > 0 {
            terminal::lines(&match self.notes {
                Format::Text => format!(
                    "{}: of {}, {errors} could not be read and {undecided} left undecided",
                    self.file,
                    plural(rows, "row")
                ),
                Format::Json => {
                    serde_json::json!({ "rows": rows, "errors": errors, "undecided": undecided })
                        .to_string()
                }
            });
        }
        Ok(if errors > 0 {
            REJECTED
        } else if undecided > 0 {
            NOT_DONE
        } else {
            SUCCESS
        })
    }
}
