//! What `oxo icpc` and `oxo testlib` share: the jobs themselves, without their conventions.

use std::path::Path;

use super::validate;
use crate::cli::failure::Failure;
use crate::cli::flags::{SearchFlags, SizeFlags};
use crate::cli::input::Input;
use crate::cli::terminal::Format;
use crate::cli::values;
use crate::cli::verdict::Checker;
use crate::judge::check::Checked;
use crate::problem::Problem;
use crate::text::{ReadOptions, Tolerance};

/// The commands that another judge calls. To it, exit status 2 would be a verdict.
pub(crate) const HOSTED_COMMANDS: [&str; 2] = ["icpc", "testlib"];

#[derive(Debug, clap::Args)]
pub(crate) struct ValidateFlags {
    /// The problem
    #[arg(long, value_parser = values::problem())]
    problem: Problem,
    #[command(flatten)]
    size: SizeFlags,
}

#[derive(Debug, clap::Args)]
pub(crate) struct CheckFlags {
    #[command(flatten)]
    game: ValidateFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl ValidateFlags {
    /// Whether standard input is valid. Lists its faults if not.
    pub(super) fn validate(&self) -> Result<bool, Failure> {
        let input = Input::open(None)?;
        let file = input.name.clone();
        let validation = validate::validate(input, Some(self.problem), self.size.size()?)?;
        if !validation.is_valid() {
            validate::list_faults(&file, &validation);
        }
        Ok(validation.is_valid())
    }
}

impl CheckFlags {
    pub(super) fn check(
        &self,
        input: &Path,
        jury: &Path,
        output: Input,
        tolerance: Tolerance,
    ) -> Result<Checked, Failure> {
        let (problem, size) = (Some(self.game.problem), self.game.size.size()?);
        let reading = ReadOptions { problem, strict: false, size };
        let checker = Checker { input, reading, search: &self.search, format: Format::Text };
        checker.check(output, tolerance, Some(jury))
    }
}
