//! `oxo explain`

use serde_json::{Value, json};

use crate::cli::board_argument::{self, MoveFlags, SOURCE};
use crate::cli::failure::{Exit, NOT_DONE, REJECTED, SUCCESS};
use crate::cli::flags::{SearchFlags, SizeFlags, TurnFlags};
use crate::cli::json;
use crate::cli::progress::Progress;
use crate::cli::terminal::{self, Format};
use crate::cli::values;
use crate::game::Board;
use crate::problem::{self, AnalyzeOptions, Explanation, ExplanationJob, Problem, Unanswered};
use crate::text::{Audience, Diagnostic, board_picture, drawing};

/// Draw a board and say why each problem answers as it does
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  oxo explain XOBBBBBBB
  oxo explain --size 4x4 --line 3 ..../.X../..O./....",
mut_arg("search_time", |flag| flag.help("Time for all the searches beyond 3x3 together [default: 60]")))]
pub(crate) struct Explain {
    /// The squares, row by row or as a grid: X, O, and B, ., _ or - for a blank
    #[arg(allow_hyphen_values = true, value_parser = board_argument::unless_a_flag, required_unless_present = "moves")]
    board: Option<String>,
    #[command(flatten)]
    moves: MoveFlags,
    /// Explain only this problem
    #[arg(long, value_parser = values::problem())]
    problem: Option<Problem>,
    /// The form of the output
    #[arg(long, value_enum, default_value = "text")]
    format: ExplainFormat,
    #[command(flatten)]
    turns: TurnFlags,
    #[command(flatten)]
    size: SizeFlags,
    #[command(flatten)]
    search: SearchFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum ExplainFormat {
    /// Words and a drawing
    Text,
    /// One JSON object
    Json,
    /// A picture, with the value of each move in its square
    Svg,
}

type Explained = (Problem, Result<Explanation, Unanswered>);

impl Explain {
    pub(super) fn run(self) -> Exit {
        let notes = if self.format == ExplainFormat::Json { Format::Json } else { Format::Text };
        let (text, size) = (self.board.as_deref(), self.size.size()?);
        let Some(board) = board_argument::read(text, &self.moves, &self.turns, size, notes)? else {
            return Ok(REJECTED);
        };
        let (engine, budget) = (self.search.engine(), self.search.budget());
        let AnalyzeOptions { first, to_move, .. } = self.turns.options()?;
        let _progress = Progress::start(&budget, None);
        let mut explained: Vec<Explained> = Vec::new();
        for problem in self.problem.map_or(Problem::ALL.to_vec(), |only| vec![only]) {
            let job = match problem {
                Problem::Winner => ExplanationJob::winner(board, self.turns.position(board)?),
                Problem::FinalState => {
                    ExplanationJob::final_state(board, problem::position(board, first, to_move))
                }
            };
            explained.push((problem, engine.run(job, &budget).explanation));
        }
        terminal::print_verdict(match self.format {
            ExplainFormat::Text => as_text(board, &explained),
            ExplainFormat::Json => json::line(&as_json(board, &explained)),
            ExplainFormat::Svg => match &explained[0].1 {
                Ok(explanation) => explanation.to_svg(),
                Err(cause) => board_picture(board, sentence(*cause, board)),
            },
        })?;
        Ok(match explained[0].1 {
            Err(Unanswered::Undecided(_)) => NOT_DONE,
            Err(Unanswered::Unreachable(_)) if self.problem.is_some() => REJECTED,
            _ => SUCCESS,
        })
    }
}

fn as_text(board: Board, explained: &[Explained]) -> String {
    let mut text = drawing(board);
    for (problem, explained) in explained {
        let (verdict, evidence) = match explained {
            Ok(explanation) => (explanation.answer.as_str(), explanation.evidence(Audience::Shell)),
            Err(cause @ Unanswered::Unreachable(_)) => ("rejected", sentence(*cause, board)),
            Err(cause @ Unanswered::Undecided(_)) => ("undecided", sentence(*cause, board)),
        };
        text += &format!("\n{problem}: {verdict}\n");
        text.extend(evidence.lines().map(|line| format!("  {line}\n")));
    }
    text
}

fn sentence(cause: Unanswered, board: Board) -> String {
    match cause {
        Unanswered::Unreachable(reason) => reason.sentence(board, Audience::Shell),
        Unanswered::Undecided(_) => "The search ran out of time; see --search-time.".into(),
    }
}

fn as_json(board: Board, explained: &[Explained]) -> Value {
    let mut object = json!({ "board": board.to_string() });
    for (problem, explained) in explained {
        object[problem.name()] = match explained {
            Ok(explanation) => json::explanation(explanation),
            Err(cause) => {
                json!({ "error": json::error(SOURCE, &Diagnostic::unanswered(*cause, board)) })
            }
        };
    }
    object
}
