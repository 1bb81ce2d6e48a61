//! `oxo check`

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::cli::failure::{Exit, REJECTED, SUCCESS};
use crate::cli::flags::{SearchFlags, SizeFlags};
use crate::cli::input::Input;
use crate::cli::terminal::{self, Format};
use crate::cli::values;
use crate::cli::{json, verdict};
use crate::judge::check::{Checked, Difference, Verdict};
use crate::problem::Problem;
use crate::text::{ReadOptions, Tolerance, spell};

/// Give a verdict on a solution's output
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  ./solution < sample.in | oxo check sample.in -")]
pub(crate) struct Check {
    /// The input that the solution was given; - for standard input
    input: PathBuf,
    /// What the solution printed; - for standard input
    output: PathBuf,
    /// The problem; recognised from the input if absent
    #[arg(long, value_parser = values::problem())]
    problem: Option<Problem>,
    /// Also fail trailing spaces, CRLF, a byte-order mark, no final newline and trailing blank lines
    #[arg(long)]
    strict: bool,
    /// Words, or one JSON object
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    size: SizeFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl Check {
    pub(super) fn run(self) -> Exit {
        let (input, search, format) = (&self.input, &self.search, self.format);
        let reading = ReadOptions { problem: self.problem, strict: false, size: self.size.size()? };
        let checker = verdict::Checker { input, reading, search, format };
        let output = Input::open(Some(&self.output))?;
        let (input_name, output_name) = (Input::name_of(input), output.name.clone());
        let checked = checker.check(output, Tolerance::of(self.strict), None)?;
        checked.input_warnings.iter().for_each(|it| format.warning(&input_name, it));
        checked.output_warnings.iter().for_each(|it| format.warning(&output_name, it));
        terminal::print_verdict(match self.format {
            Format::Text => verdict::describe(&output_name, &checked),
            Format::Json => json::line(&as_json(&output_name, &checked)),
        })?;
        Ok(if checked.verdict == Verdict::Accepted { SUCCESS } else { REJECTED })
    }
}

fn as_json(output_name: &str, checked: &Checked) -> Value {
    let describe = |Difference { expected, found, diagnostic, explanation }: &Difference| {
        json!({
            "case": expected.map(|expected| expected.number),
            "input_line": expected.map(|expected| expected.case.line),
            "board": expected.map(|expected| spell(expected.case.board, expected.case.problem)),
            "expected": expected.map(|expected| expected.answer.as_str()),
            "found": found,
            "diagnostic": json::error(output_name, diagnostic),
            "explanation": explanation.as_ref().map(json::explanation),
        })
    };
    let difference = checked.difference.as_ref().map(describe);
    json!({ "verdict": checked.verdict, "cases": checked.cases, "difference": difference })
}
