//! `oxo solve`

use std::path::PathBuf;
use std::time::Instant;

use indicatif::HumanCount;
use serde_json::json;

use crate::cli::failure::{Exit, Failure, NOT_DONE, REJECTED, SUCCESS};
use crate::cli::flags::{SearchFlags, SizeFlags, TurnFlags};
use crate::cli::progress::Progress;
use crate::cli::proof_file::ProofFile;
use crate::cli::terminal::{self, Format};
use crate::cli::{board_argument, json};
use crate::game::Square;
use crate::problem::AnalyzeOptions;
use crate::solver::Budget;
use crate::text::Audience;

/// Solve one position, and write a proof of its value if asked
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  oxo solve --size 5x6 --line 4 --proof 5x6.proof",
    mut_arg("search_time", |flag| flag.help("Time for the search and the proof, after which it is undecided [default: no limit]"))
)]
pub(crate) struct Solve {
    /// The squares, row by row or as a grid; the empty board if absent
    #[arg(allow_hyphen_values = true, value_parser = board_argument::unless_a_flag)]
    board: Option<String>,
    #[command(flatten)]
    moves: board_argument::MoveFlags,
    /// Also find how long the game lasts, and play it out: the quickest win against the longest defence
    #[arg(long)]
    plies: bool,
    /// Also write a proof here, for `oxo verify`; with -, the proof is the output and the rest goes to standard error
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Words, or one JSON object
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    turns: TurnFlags,
    #[command(flatten)]
    size: SizeFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl Solve {
    pub(super) fn run(self) -> Exit {
        let (text, size) = (self.board.as_deref(), self.size.size()?);
        let Some(board) = board_argument::read(text, &self.moves, &self.turns, size, self.format)?
        else {
            return Ok(REJECTED);
        };
        let position = self
            .turns
            .position(board)?
            .map_err(|reason| Failure::Rejected(reason.sentence(board, Audience::Shell)))?;
        // A place that cannot be written is better found now than after an hour's search.
        let proof = self.proof.as_deref().map(ProofFile::at).transpose()?;

        let budget = self
            .search
            .search_time
            .map_or_else(Budget::unlimited, Budget::per_search)
            .shared_from_now();
        let (engine, began, progress) =
            (self.search.engine(), Instant::now(), Progress::start(&budget, None));
        let options = self.turns.options()?;
        let mut facts = engine.analyze(
            board,
            AnalyzeOptions { plies: self.plies && proof.is_none(), ..options },
            &budget,
        );
        let prove = |proof: &ProofFile| {
            let (engine, budget) = (engine.clone(), budget.clone());
            proof.write(move |out| engine.prove(position, out, &budget).map(drop))
        };
        // A length can take all the time that there is, so it comes after the proof.
        let (mut nodes, mut time) = (budget.nodes(), began.elapsed());
        let proved = proof.as_ref().filter(|_| self.plies).map(prove);
        if proved.is_some() {
            let (nodes_before, resumed) = (budget.nodes(), Instant::now());
            let with_length =
                engine.analyze(board, AnalyzeOptions { plies: true, ..options }, &budget);
            if !with_length.is_undecided() {
                facts = with_length;
            }
            nodes += budget.nodes() - nodes_before;
            time += resumed.elapsed();
        }
        let seconds = time.as_secs_f64();
        let value = facts.value.expect("a position has a value");
        let known = value.ok().filter(|_| self.plies && facts.plies.is_some());
        let play = known.and_then(|value| engine.perfect_play(position, value, &budget));
        // Both come from one search where there is a line, so that the move is its first.
        let best_move = play.iter().flatten().next().copied().or(facts.best_move);
        let play: Option<Vec<String>> =
            play.map(|play| play.iter().map(Square::to_string).collect());
        let verdict = match self.format {
            Format::Text => {
                let mut text = format!(
                    "{size}: {}\n",
                    value.map_or("undecided".into(), |value| value.to_string())
                );
                if let Some((mover, square)) = facts.reason.to_move().zip(best_move) {
                    text += &format!("move: {mover} {square}\n");
                }
                if self.plies {
                    text += &format!(
                        "plies: {}\n",
                        facts.plies.map_or("not found in time".into(), |plies| plies.to_string())
                    );
                }
                if let Some(play) = play.filter(|play| !play.is_empty()) {
                    text += &format!("play: {}\n", play.join(" "));
                }
                text + &format!("{} nodes in {seconds:.3} s\n", HumanCount(nodes))
            }
            Format::Json => {
                let mut object = json::position(board, value);
                object["to_move"] = json!(facts.reason.to_move().map(|mover| mover.to_string()));
                object["move"] = json!(best_move.map(|square| square.to_string()));
                if self.plies {
                    (object["plies"], object["play"]) = (json!(facts.plies), json!(play));
                }
                (object["nodes"], object["seconds"]) = (json!(nodes), json!(seconds));
                json::line(&object)
            }
        };
        match proof {
            Some(ProofFile::StandardOutput) => terminal::lines(&verdict),
            _ => terminal::print_verdict(verdict)?,
        }
        proved.or_else(|| proof.as_ref().map(prove)).transpose()?;
        drop(progress);
        Ok(if value.is_ok() { SUCCESS } else { NOT_DONE })
    }
}
