//! `oxo testlib`: the calling convention of testlib.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::hosted::{CheckFlags, ValidateFlags};
use crate::cli::failure::{Exit, Failure};
use crate::cli::input::Input;
use crate::cli::{terminal, verdict};
use crate::judge::check::Verdict;
use crate::text::{Tolerance, printable};

const OK: u8 = 0;
const WRONG_ANSWER: u8 = 1;
const PRESENTATION_ERROR: u8 = 2;
const FAIL: u8 = 3;

/// Validate and check as Polygon expects
#[derive(Debug, clap::Subcommand)]
#[command(after_help = "Example:\n  oxo testlib validate --problem winner < 001.in")]
pub(crate) enum Testlib {
    /// Validate standard input: exit 0 if it is valid, 3 if not
    #[command(after_help = "Example:\n  oxo testlib validate --problem winner < 001.in")]
    Validate {
        #[command(flatten)]
        flags: ValidateFlags,
        #[command(flatten)]
        test: TestFlags,
        /// Written empty, as there are no bounds to report
        #[arg(long = "testOverviewLogFileName", value_name = "FILE")]
        overview: Option<PathBuf>,
        /// Accepted and not written, as by any validator that marks no test cases
        #[arg(long = "testMarkupFileName", value_name = "FILE")]
        markup: Option<PathBuf>,
        /// The same
        #[arg(long = "testCase", value_name = "N")]
        case: Option<u32>,
        /// The same
        #[arg(long = "testCaseFileName", value_name = "FILE")]
        case_file: Option<PathBuf>,
    },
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
        /// Write the report as XML. testlib's own spelling, -appes, works too
        #[arg(long, requires = "report")]
        appes: bool,
        #[command(flatten)]
        test: TestFlags,
        #[command(flatten)]
        flags: CheckFlags,
    },
}

/// What Polygon says about the test. The rules are the same for all.
#[derive(Debug, clap::Args)]
pub(crate) struct TestFlags {
    /// Accepted and ignored
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    testset: Option<String>,
    /// Accepted and ignored
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    group: Option<String>,
}

/// An argument as clap would spell it.
pub(crate) fn respell(argument: OsString) -> OsString {
    if argument.eq_ignore_ascii_case("-appes") { "--appes".into() } else { argument }
}

impl Testlib {
    pub(super) fn run(self) -> Exit {
        match self {
            Testlib::Validate { flags, overview, .. } => {
                let is_valid = flags.validate()?;
                overview.map(|path| write(&path, "")).transpose()?;
                Ok(if is_valid { OK } else { FAIL })
            }
            Testlib::Check { input, output, answer, report, appes, flags, .. } => {
                let judged = check(&flags, &input, &output, &answer);
                let (status, reason) = judged.as_ref().cloned().unwrap_or_else(|failure| {
                    (FAIL, format!("judge failure: {}\n", printable(&failure.to_string())))
                });
                let text = if appes { as_xml(status, &reason) } else { reason };
                let written = report.map(|path| write(&path, &text));
                let (status, reason) = judged?;
                terminal::lines(&reason);
                written.transpose().map(|_| status)
            }
        }
    }
}

/// The exit status, and the reason for it.
fn check(
    flags: &CheckFlags,
    input: &Path,
    output: &Path,
    answer: &Path,
) -> Result<(u8, String), Failure> {
    let opened = match Input::open(Some(output)) {
        Err(Failure::Io { cause, .. }) if cause.kind() == std::io::ErrorKind::NotFound => None,
        opened => Some(opened?),
    };
    let is_missing = opened.is_none();
    // Even with no output, the jury's data must be sound before the solution is blamed.
    let checked =
        flags.check(input, answer, opened.unwrap_or_else(Input::empty), Tolerance::default())?;
    if is_missing {
        let reason = "presentation error: the output file was not found\n";
        return Ok((PRESENTATION_ERROR, reason.into()));
    }
    let status = match checked.verdict {
        Verdict::Accepted => OK,
        Verdict::WrongAnswer => WRONG_ANSWER,
        Verdict::PresentationError => PRESENTATION_ERROR,
    };
    Ok((status, verdict::describe("output", &checked)))
}

fn as_xml(status: u8, reason: &str) -> String {
    let outcome = ["accepted", "wrong-answer", "presentation-error", "fail"][usize::from(status)];
    let escaped = |character: char| match character {
        ' '..='~' | '\n' if !"<>&\"".contains(character) => character.to_string(),
        _ => format!("&#{};", u32::from(character)),
    };
    let text: String = reason.trim_end().chars().map(escaped).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"{outcome}\">{text}</result>\n"
    )
}

fn write(path: &Path, text: &str) -> Result<(), Failure> {
    fs::write(path, text).map_err(Failure::io("write", path.display()))
}
