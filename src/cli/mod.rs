//! The command line. Each command has a file in `commands`; the rest is what they share.

mod board_argument;
mod commands;
mod driver;
mod failure;
mod flags;
mod freed_memory;
mod input;
mod json;
pub(crate) mod listing;
mod log;
mod progress;
mod proof_file;
mod remote;
mod rows;
mod runtime;
mod signals;
mod terminal;
mod trial;
mod values;
mod verdict;

use std::process::ExitCode;

use clap::Parser;

use commands::{Command, HOSTED_COMMANDS};
use failure::Failure;

/// Judges two contest problems about tic-tac-toe, from the shell or over gRPC.
///
/// winner: who wins from here under perfect play? final-state: is this the last position of some
/// legal game?
#[derive(Debug, Parser)]
#[command(
    name = "oxo",
    version,
    max_term_width = 100,
    after_help = "\
Example:
  printf '1\\nXOBBBBBBB\\n' | oxo judge

Exit status:
  0 success, 1 input or solution rejected, 2 wrong usage, 3 the job could not be done"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let command = std::env::args_os().nth(1);
    let is_hosted = command.is_some_and(|word| HOSTED_COMMANDS.iter().any(|&name| word == name));
    let usage_status = if is_hosted { failure::NOT_DONE } else { failure::USAGE };
    let arguments =
        std::env::args_os().map(|word| if is_hosted { commands::respell(word) } else { word });
    let outcome = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli.command.run(),
        Err(help) if !help.use_stderr() => help.print().map(|()| 0).map_err(Failure::Output),
        Err(error) => {
            terminal::lines(&error.to_string());
            Ok(usage_status)
        }
    };
    ExitCode::from(outcome.unwrap_or_else(|failure| {
        if !failure.is_closed_pipe() {
            terminal::error(&failure.to_string());
        }
        failure.status(usage_status)
    }))
}
