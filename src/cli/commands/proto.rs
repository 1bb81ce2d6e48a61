//! `oxo proto`

use crate::cli::failure::{Exit, SUCCESS};
use crate::cli::terminal;

/// Print the API definition, for generating clients
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  oxo proto > judge.proto")]
pub(crate) struct Proto {}

impl Proto {
    pub(super) fn run(self) -> Exit {
        terminal::print(crate::grpc::messages::PROTO).map(|()| SUCCESS)
    }
}
