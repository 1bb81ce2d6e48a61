//! `oxo testlib`: the calling convention of testlib.

use std::fs;
use std::path::PathBuf;

use super::hosted::{CheckFlags, ValidateFlags};
use crate::cli::failure::{Exit, Failure};
use crate::cli::input::Input;
use crate::cli::{terminal, verdict};
use crate::judge::Verdict;
use crate::text::Tolerance;

const OK: u8 = 0;
const WRONG_ANSWER: u8 = 1;
const PRESENTATION_ERROR: u8 = 2;
const FAIL: u8 = 3;

/// Validate and check as Polygon and DMOJ expect
#[derive(Debug, clap::Subcommand)]
#[command(after_help = "Example:\n  oxo testlib validate --problem winner < 001.in")]
pub(crate) enum Testlib {
    /// Validate standard input: exit 0 if it is valid, 3 if not
    #[command(after_help = "Example:\n  oxo testlib validate --problem winner < 001.in")]
    Validate(ValidateFlags),
    /// Check an output: exit 0 accepted, 1 wrong answer, 2 presentation error, 3 judge failure
    #[command(
        after_help = "Example:\n  oxo testlib check --problem winner 001.in team.out 001.ans"
    )]
    Check {
        /// The test's input
        input: PathBuf,
        /// What the solution printed
        output: PathBuf,
        /// The jury's answers, which must agree with Oxo's
        answer: PathBuf,
        /// A file to write the reason to, as well as standard error
        report: Option<PathBuf>,
        #[command(flatten)]
        flags: CheckFlags,
    },
}

impl Testlib {
    pub(super) fn run(self) -> Exit {
        match self {
            Testlib::Validate(flags) => Ok(if flags.validate()? { OK } else { FAIL }),
            Testlib::Check { input, output, answer, report, flags } => {
                let checked = flags.check(
                    &input,
                    &answer,
                    Input::open(Some(&output))?,
                    Tolerance::default(),
                )?;
                let reason = verdict::describe("output", &checked);
                terminal::lines(&reason);
                if let Some(report) = report {
                    fs::write(&report, reason).map_err(Failure::io("write", report.display()))?;
                }
                Ok(match checked.verdict {
                    Verdict::Accepted => OK,
                    Verdict::WrongAnswer => WRONG_ANSWER,
                    Verdict::PresentationError => PRESENTATION_ERROR,
                })
            }
        }
    }
}
