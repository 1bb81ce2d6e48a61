//! `oxo verify`

use std::path::PathBuf;

use serde_json::json;

use crate::cli::failure::{Exit, Failure, SUCCESS};
use crate::cli::input::Input;
use crate::cli::json;
use crate::cli::terminal::{self, Format};
use crate::proof::{self, Verified, VerifyError};
use crate::text::plural;

/// Check a proof from `oxo solve --proof`, without searching
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  oxo verify 5x6.proof")]
pub(crate) struct Verify {
    /// The proof; - for standard input
    file: PathBuf,
    /// Words, or one JSON object
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Verify {
    pub(super) fn run(self) -> Exit {
        let input = Input::open(Some(&self.file))?;
        let name = input.name.clone();
        let Verified { position, value, steps } =
            proof::verify(input).map_err(|error| match error {
                VerifyError::Io(cause) => Failure::io("read", name)(cause),
                wrong => Failure::Rejected(format!("{name} is no proof: {wrong}")),
            })?;
        let (board, first) = (position.board(), position.first());
        terminal::print_verdict(match self.format {
            Format::Text => {
                let (steps, size) = (plural(steps, "step"), board.size());
                format!("verified in {steps}: {value}\non {size}, begun by {first}, from {board}\n")
            }
            Format::Json => {
                let mut object = json::position(board, Ok(value));
                (object["first"], object["steps"]) = (json!(first.to_string()), json!(steps));
                json::line(&object)
            }
        })?;
        Ok(SUCCESS)
    }
}
