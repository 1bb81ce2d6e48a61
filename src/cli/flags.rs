//! Flags that several commands share, and the values that flags take.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::failure::Failure;
use crate::game::Size;
use crate::grpc::server::Token;
use crate::judge::Engine;
use crate::problem::Problem;
use crate::solver::{Budget, Solver};

const DEFAULT_SEARCH_TIME: Duration = Duration::from_secs(60);
const MAX_SECONDS: f64 = 1e9;
const MAX_TABLE_BYTES: u64 = 64 << 30;

/// Parses `--problem`.
pub(super) fn problem() -> impl TypedValueParser<Value = Problem> {
    PossibleValuesParser::new(Problem::ALL.map(Problem::name)).try_map(|name| {
        Problem::ALL.into_iter().find(|problem| problem.name() == name).ok_or("no such problem")
    })
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Debug, Args)]
pub(super) struct SizeFlags {
    /// Rows and columns of the board, up to 64 squares
    #[arg(long, value_name = "RxC", default_value = "3x3", value_parser = dimensions)]
    size: (u32, u32),
    /// How many marks in a row win
    #[arg(long, value_name = "K", default_value_t = Size::CLASSIC.line())]
    line: u32,
}

impl SizeFlags {
    pub fn size(&self) -> Result<Size, Failure> {
        Ok(Size::new(self.size.0, self.size.1, self.line)?)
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
}

impl SearchFlags {
    pub fn engine(&self) -> Engine {
        engine(self.table_size)
    }

    pub fn budget(&self) -> Budget {
        Budget::per_search(self.search_time.unwrap_or(DEFAULT_SEARCH_TIME))
    }
}

pub(super) fn engine(table_size: Option<usize>) -> Engine {
    Engine::new(table_size.map_or_else(Solver::default, Solver::with_table_size))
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

fn dimensions(text: &str) -> Result<(u32, u32), &'static str> {
    text.split_once(['x', 'X', '×'])
        .and_then(|(rows, columns)| Some((rows.parse().ok()?, columns.parse().ok()?)))
        .ok_or("expected rows and columns, such as 4x5")
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=MAX_SECONDS).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds from 0.001 to 1e9, such as 2 or 0.5")
}

pub(super) fn table_bytes(text: &str) -> Result<usize, String> {
    bytes(text, MAX_TABLE_BYTES)
}

/// A count of bytes from 1 to `limit`, with an optional binary unit: `65536`, `64K`, `4MiB`.
pub(super) fn bytes(text: &str, limit: u64) -> Result<usize, String> {
    let digits = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let unit: Option<u64> = match text[digits.len()..].to_ascii_uppercase().as_str() {
        "" | "B" => Some(1),
        "K" | "KB" | "KIB" => Some(1 << 10),
        "M" | "MB" | "MIB" => Some(1 << 20),
        "G" | "GB" | "GIB" => Some(1 << 30),
        _ => None,
    };
    unit.and_then(|unit| digits.parse::<u64>().ok()?.checked_mul(unit))
        .filter(|count| (1..=limit).contains(count))
        .and_then(|count| count.try_into().ok())
        .ok_or_else(|| {
            format!("expected a size from 1 byte to {}G, such as 65536, 64K or 4M", limit >> 30)
        })
}
