//! `oxo review`

use crate::cli::failure::{Exit, Failure};
use crate::cli::flags::SizeFlags;
use crate::cli::input::Input;
use crate::cli::listing::{
    ListingFlags, LoneView, Question, Row, STATE_NAMES, fault_message, put_state,
};
use crate::cli::rows::{Facts, RowFormat, Value, json_objects};
use crate::cli::values;
use crate::game::Player;
use crate::problem::{self, Grade, ReviewJob, ReviewOptions, ReviewedMove};
use crate::records::{InputKind, Record, RecordOptions};
use crate::text::{Audience, Diagnostic, Marks, Notation};

const GAME_NAMES: [&str; 6] =
    ["winning_squares", "length", "first_mistake", "x_mistakes", "o_mistakes", "undecided_moves"];
const RETRY_NAMES: [&str; 2] = ["x_illegal", "o_illegal"];
const MOVE_NAMES: [&str; 7] =
    ["number", "player", "played", "value", "played_value", "grade", "move"];

/// Replay games and grade each move: was it legal, and was it right?
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  oxo review --moves 'b2 b1 c1 c2 a3'
  oxo review games.csv --column m1..m9 --notation index0 --each-move
  oxo review log.csv --game-column game --played row..col --to-move-column player --notation pair0 --retries

Exit status:
  0 every game was read, 1 some game was not, else 3 if some move is undecided",
mut_arg("search_time", |flag| flag.help("Time for each position's search beyond 3x3, after which it is undecided [default: 60]")))]
pub(crate) struct Review {
    /// One game, in place of a file
    #[arg(long, value_name = "GAME", allow_hyphen_values = true, conflicts_with_all = ["files", "from", "column", "played", "game_column", "to_move_column"])]
    moves: Option<String>,
    /// How a move is written; the centre of 3x3 is b2, 4, 5, 1,1 or 2,2 [default: name]
    #[arg(long, value_parser = values::notation())]
    notation: Option<Notation>,
    /// Who made the first move [default: x]
    #[arg(long, value_parser = values::player(), ignore_case = true)]
    first: Option<Player>,
    /// Each move is an object or a tuple, or with --game-column a record, and has its square here (cell, row..col)
    #[arg(long, value_name = "C")]
    played: Option<String>,
    /// Each record is one move; those in a row that have the same value here are one game
    #[arg(long, value_name = "C")]
    game_column: Option<String>,
    /// Where a game says who began, or each move who made it
    #[arg(long, value_name = "C")]
    to_move_column: Option<String>,
    /// The signs for X, O and neither in that column, such as 1,2,0
    #[arg(long, value_name = "X,O,BLANK", allow_hyphen_values = true, requires = "to_move_column")]
    marks: Option<Marks>,
    /// Grade an illegal attempt, and let the same player go on
    #[arg(long)]
    retries: bool,
    /// One more sign that ends a game, such as -1 or ---
    #[arg(long, value_name = "SIGN", allow_hyphen_values = true)]
    padding: Option<String>,
    /// A row for each move, in place of one for each game
    #[arg(long)]
    each_move: bool,
    /// [default: text on a terminal, and csv otherwise]
    #[arg(long, value_enum)]
    format: Option<ReviewFormat>,
    #[command(flatten)]
    size: SizeFlags,
    #[command(flatten)]
    listing: ListingFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum ReviewFormat {
    /// One game as its board and its mistakes, or several as an aligned table
    Text,
    /// CSV with a header
    Csv,
    /// JSON Lines
    Json,
    /// A picture of one game
    Svg,
}

impl Review {
    pub(super) fn run(self) -> Exit {
        let (size, is_picture) = (self.size.size()?, self.format == Some(ReviewFormat::Svg));
        if is_picture && self.each_move {
            return Err(Failure::usage("--each-move gives rows, and so no picture"));
        }
        let first = self.first.unwrap_or(Player::X);
        let mut reading = RecordOptions {
            size,
            games: true,
            notation: self.notation.unwrap_or_default(),
            is_notation_known: self.notation.is_some(),
            played_column: self.played,
            game_column: self.game_column,
            to_move_column: self.to_move_column,
            marks: self.marks.unwrap_or_default(),
            retries: self.retries,
            padding: self.padding,
            first: first.into(),
            is_first_known: self.first.is_some(),
            keeps_each_move: self.each_move,
            ..self.listing.reading()
        };
        let given = self.moves.map(|moves| {
            reading.kind = Some(InputKind::Text);
            // A blank line is no record, and a second line would be a second game.
            let line = if moves.trim().is_empty() { "[]" } else { &moves };
            Input::of("<moves>", line.replace(['\r', '\n'], " "))
        });
        let format = self.format.map(|format| match format {
            ReviewFormat::Text | ReviewFormat::Svg => RowFormat::Text,
            ReviewFormat::Csv => RowFormat::Csv,
            ReviewFormat::Json => RowFormat::Json,
        });
        let options = ReviewOptions { size, first, skip_grades: false, retries: self.retries };
        let question = Reviewing { options, each_move: self.each_move, is_picture };
        self.listing.list(question, reading, format, given)
    }
}

#[derive(Clone)]
pub(crate) struct Reviewing {
    pub options: ReviewOptions,
    pub each_move: bool,
    pub is_picture: bool,
}

impl Question for Reviewing {
    type Job = ReviewJob;

    fn job(&self, record: &Record) -> Result<ReviewJob, Diagnostic> {
        let (_, moves) = record.content().map_err(Diagnostic::clone)?;
        let first = record.to_move.clone()?.unwrap_or(self.options.first);
        Ok(ReviewJob::new(moves.iter().copied(), ReviewOptions { first, ..self.options }))
    }

    fn names(&self, format: RowFormat) -> Vec<String> {
        let retry_names = if self.options.retries { &RETRY_NAMES[..] } else { &[] };
        let names = match (self.each_move, format) {
            (true, _) => [&MOVE_NAMES[..], &["reason", "message"]].concat(),
            (false, RowFormat::Json) => {
                [&STATE_NAMES[..], &GAME_NAMES, retry_names, &["moves"]].concat()
            }
            (false, _) => [&STATE_NAMES[..], &GAME_NAMES, retry_names].concat(),
        };
        names.into_iter().map(String::from).collect()
    }

    /// A game with no moves keeps one row, so that it does not go missing.
    fn facts<'a>(
        &'a self,
        row: &'a Row<ReviewJob>,
        format: RowFormat,
    ) -> impl Iterator<Item = impl Facts + 'a> {
        let moves = review_in(row).filter(|_| self.each_move).map_or(&[][..], |it| &it.moves);
        (0..moves.len().max(1)).map(move |nth| match self.each_move {
            true => ReviewFacts::Move(row, moves.get(nth)),
            false => ReviewFacts::Game(row, format, self.options),
        })
    }

    fn is_undecided(job: &ReviewJob) -> bool {
        job.review.is_undecided()
    }

    fn lone_view(&self) -> Option<LoneView<ReviewJob>> {
        let refusal = "--format svg draws exactly one game; pick it out, or give it with --moves";
        let view: LoneView<ReviewJob> = match self.is_picture {
            true => LoneView { show: |job| job.review.to_svg(), refusal: Some(refusal) },
            false => LoneView { show: |job| job.review.to_string(), refusal: None },
        };
        (!self.each_move).then_some(view)
    }
}

fn review_in(row: &Row<ReviewJob>) -> Option<&problem::Review> {
    row.job.as_ref().ok().map(|job| &job.review)
}

enum ReviewFacts<'a> {
    Game(&'a Row<ReviewJob>, RowFormat, ReviewOptions),
    Move(&'a Row<ReviewJob>, Option<&'a ReviewedMove>),
}

impl Facts for ReviewFacts<'_> {
    fn for_each(&self, mut put: impl FnMut(Value<'_>)) {
        match *self {
            ReviewFacts::Game(row, format, options) => put_game(row, format, options, put),
            ReviewFacts::Move(row, each) => {
                each.for_each(&mut put);
                let (reason, message) = match (&row.job, each) {
                    (Err(fault), _) => (Some(fault.code()), Some(fault_message(fault, row.line))),
                    (_, Some(&ReviewedMove { grade: Grade::Illegal(why), played, .. })) => {
                        (Some(why.name()), Some(why.sentence(played, Audience::Shell)))
                    }
                    _ => (None, None),
                };
                put(Value::of(reason, Value::Text));
                put(Value::of(message.as_deref(), Value::Text));
            }
        }
    }
}

fn put_game(
    row: &Row<ReviewJob>,
    format: RowFormat,
    options: ReviewOptions,
    mut put: impl FnMut(Value<'_>),
) {
    put_state(row, |job| (&job.review.analysis, job.review.status()), &mut put);
    let review = review_in(row);
    put(Value::of(review, |it| Value::Squares(&it.analysis.winning_squares)));
    for count in [
        review.map(problem::Review::length),
        review.and_then(|it| it.first_mistake()).map(|mistake| mistake.number),
        review.map(|it| it.mistakes(Player::X)),
        review.map(|it| it.mistakes(Player::O)),
        review.map(problem::Review::undecided_moves),
    ] {
        put(Value::of(count, |count| Value::Number(count.into())));
    }
    for player in [Player::X, Player::O].into_iter().filter(|_| options.retries) {
        put(Value::of(review, |it| Value::Number(it.illegal_attempts(player).into())));
    }
    if format == RowFormat::Json {
        let moves = review.map(|it| json_objects(&MOVE_NAMES, it.moves.iter().map(Some)));
        put(Value::of(moves.as_deref(), Value::Json));
    }
}

impl Facts for Option<&ReviewedMove> {
    fn for_each(&self, mut put: impl FnMut(Value<'_>)) {
        let Some(each) = self else { return MOVE_NAMES.iter().for_each(|_| put(Value::Null)) };
        put(Value::Number(each.number.into()));
        put(Value::Word(each.player.letter()));
        put(Value::played(Some(each.played)));
        put(Value::outcome(Some(each.value)));
        put(Value::outcome(each.played_value));
        put(Value::Word(each.grade.name()));
        put(Value::of(each.best_move, Value::Square));
    }
}
