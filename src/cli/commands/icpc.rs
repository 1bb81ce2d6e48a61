//! `oxo icpc`: the calling convention of the problem package format.

use std::fs;
use std::path::PathBuf;

use super::hosted::{CheckFlags, ValidateFlags};
use crate::cli::failure::{Exit, Failure};
use crate::cli::input::Input;
use crate::cli::verdict;
use crate::judge::check::Verdict;
use crate::text::{Spacing, Tolerance, printable};

const ACCEPTED: u8 = 42;
const REJECTED: u8 = 43;

/// Validate and check as Kattis, DOMjudge and BAPCtools expect
#[derive(Debug, clap::Subcommand)]
#[command(after_help = "Example:\n  oxo icpc validate --problem winner < 001.in")]
pub(crate) enum Icpc {
    /// Validate standard input: exit 42 if it is valid, 43 if not
    #[command(after_help = "Example:\n  oxo icpc validate --problem winner < 001.in")]
    Validate(ValidateFlags),
    /// Check standard input: exit 42 to accept, 43 to reject, 3 if the judge has failed
    #[command(
        after_help = "Example:\n  oxo icpc check --problem winner 001.in 001.ans feedback/ < team.out"
    )]
    Check {
        /// The test's input
        input: PathBuf,
        /// The jury's answers, which must agree with Oxo's
        answer: PathBuf,
        /// Where to write judgemessage.txt
        feedback_dir: PathBuf,
        /// Without these, letter case and the amount of white space do not matter
        options: Vec<Sensitivity>,
        #[command(flatten)]
        flags: CheckFlags,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[value(rename_all = "snake_case")]
pub(crate) enum Sensitivity {
    CaseSensitive,
    SpaceChangeSensitive,
}

impl Icpc {
    pub(super) fn run(self) -> Exit {
        let is_accepted = match self {
            Icpc::Validate(flags) => flags.validate()?,
            Icpc::Check { input, answer, feedback_dir, options, flags } => {
                let is_exact = options.contains(&Sensitivity::SpaceChangeSensitive);
                let tolerance = Tolerance {
                    spacing: if is_exact { Spacing::Exact } else { Spacing::Any },
                    ignores_case: !options.contains(&Sensitivity::CaseSensitive),
                };
                let checked = flags.check(&input, &answer, Input::open(None)?, tolerance);
                let message = match &checked {
                    Ok(checked) => verdict::describe("output", checked),
                    Err(failure) => format!("judge failure: {}\n", printable(&failure.to_string())),
                };
                let feedback = feedback_dir.join("judgemessage.txt");
                let written = fs::write(&feedback, message);
                let verdict = checked?.verdict;
                written.map_err(Failure::io("write", feedback.display()))?;
                verdict == Verdict::Accepted
            }
        };
        Ok(if is_accepted { ACCEPTED } else { REJECTED })
    }
}
