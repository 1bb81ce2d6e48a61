//! `oxo analyze`

use crate::cli::failure::Exit;
use crate::cli::flags::{SizeFlags, TurnFlags};
use crate::cli::listing::{ListingFlags, Question, Row, STATE_NAMES, put_state};
use crate::cli::rows::{Facts, RowFormat, Value};
use crate::cli::values;
use crate::game::{ClassicBoard, Size, Square};
use crate::problem::{Analysis, AnalysisJob, AnalyzeOptions, MoveValue, Reason};
use crate::records::{Record, RecordOptions};
use crate::solver::Undecided;
use crate::text::{Code, Diagnostic, Marks, Notation, value_name};

/// Give the state, value and best move of each board in a list, a table or JSON
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  printf 'name,board\\nfirst,XO-OX---X\\n' | oxo analyze
  oxo analyze games.json --column input.board --marks 1,-1,0 --format json
  oxo analyze moves.csv --played action --notation index0

Exit status:
  0 every row was read, 1 some row was not, else 3 if some board is undecided")]
pub(crate) struct Analyze {
    /// The signs for the three kinds of square, such as 1,-1,0 or X,O,E, or X,O, for empty cells
    #[arg(long, value_name = "X,O,BLANK", allow_hyphen_values = true)]
    marks: Option<Marks>,
    #[command(flatten)]
    turns: TurnFlags,
    /// Where each record says whose turn it is, whoever began
    #[arg(long, value_name = "C")]
    to_move_column: Option<String>,
    /// Beyond 3x3, search every move, so as to list all the best
    #[arg(long)]
    all_moves: bool,
    /// Beyond 3x3, find how long each game lasts, and a quickest win or a longest defence
    #[arg(long)]
    plies: bool,
    /// Give the value of every move
    #[arg(long)]
    move_values: bool,
    /// Grade the move in this column or path of each record
    #[arg(long, value_name = "C")]
    played: Option<String>,
    /// How that move is written; the centre of 3x3 is b2, 4, 5, 1,1 or 2,2 [default: name]
    #[arg(long, value_parser = values::notation(), requires = "played")]
    notation: Option<Notation>,
    /// [default: text on a terminal, and csv otherwise]
    #[arg(long, value_enum)]
    format: Option<RowFormat>,
    #[command(flatten)]
    size: SizeFlags,
    #[command(flatten)]
    listing: ListingFlags,
}

impl Analyze {
    pub(super) fn run(self) -> Exit {
        let reading = RecordOptions {
            size: self.size.size()?,
            marks: self.marks.unwrap_or_default(),
            to_move_column: self.to_move_column,
            played_column: self.played,
            notation: self.notation.unwrap_or_default(),
            is_notation_known: self.notation.is_some(),
            first: self.turns.first.unwrap_or_default(),
            is_first_known: self.turns.first.is_some(),
            ..self.listing.reading()
        };
        let options = AnalyzeOptions {
            all_moves: self.all_moves,
            plies: self.plies,
            move_values: self.move_values,
            ..self.turns.options_by_default(reading.first_on_boards())?
        };
        let question =
            Analyzing { options, size: reading.size, has_played: reading.played_column.is_some() };
        self.listing.list(question, reading, self.format, None)
    }
}

#[derive(Clone)]
pub(crate) struct Analyzing {
    pub options: AnalyzeOptions,
    pub size: Size,
    pub has_played: bool,
}

impl Analyzing {
    fn squares(&self) -> impl Iterator<Item = Square> {
        (0..self.size.squares() as usize).map(|index| Square::at(index, self.size))
    }
}

impl Question for Analyzing {
    type Job = AnalysisJob;

    #[inline]
    fn job(&self, record: &Record) -> Result<AnalysisJob, Diagnostic> {
        let to_move = record.to_move.as_ref().map_or(None, |own| own.or(self.options.to_move));
        let (board, moves) = record.content().map_err(Diagnostic::clone)?;
        let played = moves.first().copied();
        let job = AnalysisJob::new(board, AnalyzeOptions { to_move, played, ..self.options });
        match &record.to_move {
            Err(fault) if job.analysis.reason == Reason::TurnUnknown => Err(fault.clone()),
            _ => Ok(job),
        }
    }

    fn names(&self, format: RowFormat) -> Vec<String> {
        let mut names = [&STATE_NAMES[..], &["best_moves", "plies", "winning_squares"]].concat();
        if self.has_played {
            names.extend(["played", "played_value", "grade"]);
        }
        let mut names: Vec<String> = names.into_iter().map(String::from).collect();
        match (self.options.move_values, format) {
            (false, _) => {}
            (true, RowFormat::Json) => names.push("move_values".into()),
            (true, _) => names.extend(self.squares().map(|square| format!("value_{square}"))),
        }
        names
    }

    fn facts<'a>(
        &'a self,
        row: &'a Row<AnalysisJob>,
        format: RowFormat,
    ) -> impl Iterator<Item = impl Facts + 'a> {
        std::iter::once(BoardFacts { question: self, row, format })
    }

    fn is_undecided(job: &AnalysisJob) -> bool {
        job.analysis.is_undecided()
    }

    fn warning(job: &AnalysisJob) -> Option<Diagnostic> {
        (job.analysis.reason == Reason::TurnUnknown).then(|| {
            let message =
                "on equal counts it may be either side's turn, so such rows have no value or move";
            Diagnostic::new(Code::UnknownTurn, message, "give --to-move or --to-move-column")
        })
    }
}

struct BoardFacts<'a> {
    question: &'a Analyzing,
    row: &'a Row<AnalysisJob>,
    format: RowFormat,
}

impl Facts for BoardFacts<'_> {
    #[inline]
    fn for_each(&self, mut put: impl FnMut(Value<'_>)) {
        put_state(self.row, |job| (&job.analysis, job.analysis.reason.status()), &mut put);
        let analysis: Option<&Analysis> = self.row.job.as_ref().ok().map(|job| &job.analysis);
        put(Value::of(analysis, |it| Value::Squares(&it.best_moves)));
        put(Value::of(analysis.and_then(|it| it.plies), |plies| Value::Number(plies.into())));
        put(Value::of(analysis, |it| Value::Squares(&it.winning_squares)));
        if self.question.has_played {
            put(Value::played(analysis.and_then(|it| it.played)));
            put(Value::outcome(analysis.and_then(|it| it.played_value)));
            put(Value::of(analysis.and_then(|it| it.grade), |grade| Value::Word(grade.name())));
        }
        if self.question.options.move_values {
            self.put_move_values(analysis.map_or(&[], |it| &it.move_values), put);
        }
    }

    #[inline]
    fn key(&self) -> Option<usize> {
        let job = self.row.job.as_ref().ok().filter(|job| job.options == self.question.options)?;
        ClassicBoard::of(job.analysis.board).map(|board| board.0.into())
    }
}

impl BoardFacts<'_> {
    fn put_move_values(&self, values: &[MoveValue], mut put: impl FnMut(Value<'_>)) {
        let name = |value: &MoveValue| value_name(value.outcome.ok_or(Undecided));
        if self.format != RowFormat::Json {
            let mut values = values.iter().peekable();
            for square in self.question.squares() {
                put(Value::of(values.next_if(|it| it.square == square).map(name), Value::Word));
            }
        } else if values.is_empty() {
            put(Value::Null);
        } else {
            let members = values.iter().map(|value| (value.square.to_string(), name(value).into()));
            put(Value::Json(serde_json::Value::Object(members.collect()).to_string().as_bytes()));
        }
    }
}
