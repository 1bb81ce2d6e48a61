//! Flags that several commands share.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use clap::Args;

use super::failure::Failure;
use super::values::{blanks, dimensions, first, player, seconds, table_bytes};
use crate::game::{Board, First, Player, Position, Size, SizeError, Unreachable};
use crate::grpc::transport::Token;
use crate::judge::Engine;
use crate::judge::generate::{Sample, Sampling};
use crate::problem::{self, AnalyzeOptions, Problem, Reason};
use crate::solver::{Budget, Solver};

const DEFAULT_SEARCH_TIME: Duration = Duration::from_secs(60);

#[derive(Debug, Args)]
pub(super) struct SizeFlags {
    /// Rows and columns of the board, up to 64 squares
    #[arg(long, value_name = "RxC", default_value = "3x3", value_parser = dimensions)]
    size: (u32, u32),
    /// How many marks in a row win; needed from 4x4 up [default: 3]
    #[arg(long, value_name = "K")]
    line: Option<u32>,
}

impl SizeFlags {
    pub fn size(&self) -> Result<Size, Failure> {
        Size::as_given(self.size.0, self.size.1, self.line).map_err(|error| match error {
            SizeError::NeedsLine { rows, columns } => Failure::Usage(format!(
                "--size {rows}x{columns} needs --line, to say how many in a row win; for three, give --line 3"
            )),
            other => other.into(),
        })
    }
}

#[derive(Debug, Args)]
pub(super) struct TurnFlags {
    /// Who began the game [default: x]
    #[arg(long, value_parser = first(), ignore_case = true)]
    pub first: Option<First>,
    /// Whose turn it is on equal counts, under --first either
    #[arg(long, value_parser = player(), ignore_case = true, value_name = "PLAYER")]
    to_move: Option<Player>,
}

impl TurnFlags {
    pub fn options(&self) -> Result<AnalyzeOptions, Failure> {
        self.options_by_default(First::X)
    }

    /// The options, with who began if no flag says.
    pub fn options_by_default(&self, first: First) -> Result<AnalyzeOptions, Failure> {
        let (first, to_move) = (self.first.unwrap_or(first), self.to_move);
        if to_move.is_some() && first != First::Either {
            let usage = "--to-move needs --first either; otherwise the marks say whose turn it is";
            return Err(Failure::usage(usage));
        }
        Ok(AnalyzeOptions { first, to_move, ..AnalyzeOptions::default() })
    }

    /// What the rules make of a board that a command is asked about by itself.
    pub fn position(&self, board: Board) -> Result<Result<Position, Unreachable>, Failure> {
        let AnalyzeOptions { first, to_move, .. } = self.options()?;
        match problem::position(board, first, to_move) {
            Ok(position) => Ok(Ok(position)),
            Err(Reason::Unreachable(reason)) => Ok(Err(reason)),
            Err(_) => {
                Err(Failure::usage("on equal counts it may be either side's turn: give --to-move"))
            }
        }
    }
}

#[derive(Debug, Args)]
pub(super) struct SearchFlags {
    /// Time for each board's search beyond 3x3, after which it is undecided [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub search_time: Option<Duration>,
    /// Memory for the transposition table, such as 512M [default: 64M]
    #[arg(long, value_name = "SIZE", value_parser = table_bytes)]
    table_size: Option<usize>,
    /// Threads that search; they never change a value [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

impl SearchFlags {
    pub fn engine(&self) -> Engine {
        Engine::new(solver(self.table_size).with_threads(self.threads.map_or(0, usize::from)))
    }

    pub fn budget(&self) -> Budget {
        Budget::per_search(self.search_time.unwrap_or(DEFAULT_SEARCH_TIME))
    }
}

pub(super) fn solver(table_size: Option<usize>) -> Solver {
    table_size.map_or_else(Solver::default, Solver::with_table_size)
}

#[derive(Debug, Args)]
pub(super) struct TokenFlags {
    /// File that holds the bearer token; without it, the variable OXO_TOKEN is used if set
    #[arg(long, env = "OXO_TOKEN_FILE", value_name = "FILE")]
    token_file: Option<PathBuf>,
}

impl TokenFlags {
    /// There is no flag for the token itself, because arguments are visible to other users.
    pub fn token(&self) -> Result<Option<Token>, Failure> {
        let read = |path: &Path| {
            fs::read_to_string(path).map_err(Failure::io("read the token in", path.display()))
        };
        let (text, origin) = match (&self.token_file, env::var_os("OXO_TOKEN")) {
            (Some(path), _) => (read(path)?, path.display().to_string()),
            (None, Some(text)) => (text.to_string_lossy().into_owned(), "OXO_TOKEN".into()),
            (None, None) => return Ok(None),
        };
        let unusable = || format!("{origin} must hold a token: one word of printable ASCII");
        Token::new(&text).map(Some).ok_or_else(|| Failure::Usage(unusable()))
    }
}

/// Which boards to draw from those that a problem allows.
#[derive(Debug, Args)]
pub(super) struct SampleFlags {
    /// The same seed gives the same boards on every platform [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Only boards with so many blanks, such as 2..6 [default: any; for winner beyond 12 squares, 1..14]
    #[arg(long, value_name = "MIN..MAX", value_parser = blanks)]
    pub blanks: Option<RangeInclusive<u32>>,
}

impl SampleFlags {
    pub fn sample(&self, problem: Problem, size: Size, count: u64) -> Result<Sample, Failure> {
        let (seed, blanks) = (self.seed.unwrap_or(0), self.blanks.clone());
        let sample = Sample::new(&Sampling { problem, size, count, seed, blanks });
        let none = format!(
            "found no {problem} board on {size} with so many --blanks that a short search settles"
        );
        if sample.distinct() > 0 { Ok(sample) } else { Err(Failure::usage(none)) }
    }
}
