//! `oxo completions`

use clap::CommandFactory;

use crate::cli::failure::{Exit, SUCCESS};
use crate::cli::{Cli, terminal};

/// Print a script that completes oxo's commands and flags in your shell
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  source <(oxo completions bash)")]
pub(crate) struct Completions {
    /// The shell to write for
    shell: clap_complete::Shell,
}

impl Completions {
    pub(super) fn run(self) -> Exit {
        // Through a buffer, because the generator panics if a write fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "oxo", &mut script);
        terminal::print(script).map(|()| SUCCESS)
    }
}
