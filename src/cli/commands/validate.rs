//! `oxo validate`

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::cli::failure::{Exit, Failure, REJECTED, SUCCESS};
use crate::cli::flags::SizeFlags;
use crate::cli::input::Input;
use crate::cli::json;
use crate::cli::terminal::{self, Format};
use crate::cli::values;
use crate::game::Size;
use crate::judge::{Validation, Validator};
use crate::problem::Problem;
use crate::text::{ReadOptions, plural, printable};

/// List every departure of an input file from the problem statement
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  printf 'XO.OX...X\\nend\\n' | oxo validate --problem final-state"
)]
pub(crate) struct Validate {
    /// The input; standard input if absent or -
    file: Option<PathBuf>,
    /// The problem; recognised from the input if absent
    #[arg(long, value_parser = values::problem())]
    problem: Option<Problem>,
    /// Diagnostics for people, or one JSON object
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    size: SizeFlags,
}

impl Validate {
    pub(super) fn run(self) -> Exit {
        let size = self.size.size()?;
        let input = Input::open(self.file.as_deref())?;
        let file = input.name.clone();
        let validation = validate(input, self.problem, size)?;
        match (self.format, validation.problem) {
            (Format::Json, _) => terminal::print_verdict(json::line(&as_json(&file, &validation)))?,
            (Format::Text, Some(problem)) if validation.is_valid() => {
                let (file, boards) = (printable(&file), plural(validation.boards, "board"));
                terminal::print_verdict(format!("{file}: valid {problem} input with {boards}\n"))?;
            }
            (Format::Text, _) => list_faults(&file, &validation),
        }
        Ok(if validation.is_valid() { SUCCESS } else { REJECTED })
    }
}

pub(super) fn validate(
    input: Input,
    problem: Option<Problem>,
    size: Size,
) -> Result<Validation, Failure> {
    let mut input = input.ending_at_close(ReadOptions { problem, strict: true, size });
    let (mut validator, mut buffer) = (Validator::new(problem, size), Vec::new());
    while !validator.has_given_up()
        && let Some(chunk) = input.next_chunk(&mut buffer)?
    {
        validator.feed(chunk);
    }
    Ok(validator.finish())
}

pub(super) fn list_faults(file: &str, validation: &Validation) {
    validation.faults.iter().for_each(|fault| Format::Text.error(file, fault));
    let unlisted = match validation.fault_count - validation.faults.len() as u64 {
        0 => String::new(),
        more => format!(", of which the last {more} are not listed"),
    };
    let faults = plural(validation.fault_count, "fault");
    terminal::lines(&format!("{}: {faults}{unlisted}", printable(file)));
}

fn as_json(file: &str, validation: &Validation) -> Value {
    let faults = validation.faults.iter().map(|fault| json::error(file, fault));
    json!({
        "valid": validation.is_valid(),
        "problem": validation.problem.map(Problem::name),
        "boards": validation.boards,
        "fault_count": validation.fault_count,
        "faults": faults.collect::<Value>(),
    })
}
