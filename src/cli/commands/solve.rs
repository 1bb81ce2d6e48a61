//! `oxo solve`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::HumanCount;
use serde_json::json;

use crate::cli::failure::{Exit, Failure, NOT_DONE, REJECTED, SUCCESS};
use crate::cli::flags::{SearchFlags, SizeFlags, TurnFlags};
use crate::cli::progress::Progress;
use crate::cli::proof_file::ProofFile;
use crate::cli::terminal::{self, Format};
use crate::cli::{board_argument, json};
use crate::game::{Square, Unreachable};
use crate::problem::{Analysis, AnalyzeOptions};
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
        let unreachable =
            |why: Unreachable| Failure::Rejected(why.sentence(board, Audience::Shell));
        let position = self.turns.position(board)?.map_err(unreachable)?;
        // A place that cannot be written is better found now than after an hour's search.
        let proof = self.proof.as_deref().map(ProofFile::at).transpose()?;

        let budget = self.search.search_time.map_or_else(Budget::unlimited, Budget::per_search);
        let (engine, budget) = (self.search.engine(), budget.shared_from_now());
        let _progress = Progress::start(&budget, None);
        let (options, mut work) = (self.turns.options()?, Work::default());
        let mut analyze = |plies| {
            let (nodes_before, began) = (budget.nodes(), Instant::now());
            let facts = engine.analyze(board, AnalyzeOptions { plies, ..options }, &budget);
            work.nodes += budget.nodes() - nodes_before;
            work.time += began.elapsed();
            facts
        };
        let prove = |proof: &ProofFile| {
            let (engine, budget) = (engine.clone(), budget.clone());
            proof.write(move |out| engine.prove(position, out, &budget).map(drop))
        };
        // A length can take all the time that there is, so it comes after the proof.
        let mut facts = analyze(self.plies && proof.is_none());
        let proved = proof.as_ref().filter(|_| self.plies).map(prove);
        if proved.is_some() {
            facts = Some(analyze(true)).filter(|it| !it.is_undecided()).unwrap_or(facts);
        }
        let value = facts.value.expect("a position has a value");
        let known = value.ok().filter(|_| self.plies && facts.plies.is_some());
        let play = known.and_then(|value| engine.perfect_play(position, value, &budget));
        // Both come from one search where there is a line, so that the move is its first.
        facts.best_move = play.iter().flatten().next().copied().or(facts.best_move);
        let verdict = match self.format {
            Format::Text => self.as_text(&facts, &play.unwrap_or_default(), work),
            Format::Json => self.as_json(&facts, play, work),
        };
        match proof {
            Some(ProofFile::StandardOutput) => terminal::lines(&verdict),
            _ => terminal::print_verdict(verdict)?,
        }
        proved.or_else(|| proof.as_ref().map(prove)).transpose()?;
        Ok(if value.is_ok() { SUCCESS } else { NOT_DONE })
    }

    fn as_text(&self, facts: &Analysis, play: &[Square], work: Work) -> String {
        let value =
            facts.value.and_then(Result::ok).map_or("undecided".into(), |it| it.to_string());
        let mut text = format!("{}: {value}\n", facts.board.size());
        if let Some((mover, square)) = facts.reason.to_move().zip(facts.best_move) {
            text += &format!("move: {mover} {square}\n");
        }
        if self.plies {
            let plies = facts.plies.map_or("not found in time".into(), |plies| plies.to_string());
            text += &format!("plies: {plies}\n");
        }
        if !play.is_empty() {
            text += &format!(
                "play: {}\n",
                Vec::from_iter(play.iter().map(Square::to_string)).join(" ")
            );
        }
        text + &format!("{} nodes in {:.3} s\n", HumanCount(work.nodes), work.time.as_secs_f64())
    }

    fn as_json(&self, facts: &Analysis, play: Option<Vec<Square>>, work: Work) -> String {
        let mut object = json::position(facts.board, facts.value.expect("a position has a value"));
        object["to_move"] = json!(facts.reason.to_move());
        object["move"] = json!(facts.best_move);
        if self.plies {
            (object["plies"], object["play"]) = (json!(facts.plies), json!(play));
        }
        (object["nodes"], object["seconds"]) = (json!(work.nodes), json!(work.time.as_secs_f64()));
        json::line(&object)
    }
}

/// That of the search, without the proof.
#[derive(Default)]
struct Work {
    nodes: u64,
    time: Duration,
}
