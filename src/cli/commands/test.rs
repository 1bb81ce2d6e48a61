//! `oxo test`

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use same_file::is_same_file;
use walkdir::{DirEntry, WalkDir};

use crate::cli::failure::{Exit, Failure, REJECTED, SUCCESS};
use crate::cli::flags::{SampleFlags, SearchFlags, SizeFlags};
use crate::cli::runtime::block_on;
use crate::cli::terminal::{self, Format};
use crate::cli::trial::{
    Program, Survey, TestFile, Trial, TrialReport, read_folder, split_into_files,
};
use crate::cli::values;
use crate::cli::{json, signals};
use crate::game::Size;
use crate::judge::generate::{Random, all_tests};
use crate::problem::Problem;
use crate::text::{ReadOptions, Tolerance, printable};

const DEFAULT_SAMPLE: u64 = 2000;

/// Run your own solution on every legal board, a sample, or your own files (not in a sandbox)
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  oxo test --problem final-state -- python3 solution.py")]
pub(crate) struct Test {
    /// The problem
    #[arg(long, value_parser = values::problem())]
    problem: Problem,
    /// Wall-clock time for each input file
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = values::seconds)]
    time_limit: Duration,
    /// Check the output as `oxo check --strict` does
    #[arg(long)]
    strict: bool,
    /// After a crash, a time-out or a missing line, fail that file and go on to the next
    #[arg(long)]
    keep_going: bool,
    /// Words, or one JSON object with a score
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Use the .in files in this folder and below
    #[arg(long, value_name = "DIR", conflicts_with_all = ["count", "seed", "blanks"])]
    tests: Option<PathBuf>,
    /// Use a sample of at most so many boards [default: all on 3x3, and otherwise 2000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    count: Option<u64>,
    #[command(flatten)]
    sample: SampleFlags,
    #[command(flatten)]
    size: SizeFlags,
    #[command(flatten)]
    search: SearchFlags,
    /// Where to save a failing input [default: oxo-failure.in, numbered if that is taken; with JSON, nowhere]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The solution and its arguments. It reads standard input and writes standard output
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Test {
    pub(super) fn run(self) -> Exit {
        let size = self.size.size()?;
        self.check_save()?;
        let files = self.files(size)?;
        let program = Program { command: self.command.clone(), time_limit: self.time_limit };
        let trial =
            Trial { program, problem: self.problem, size, tolerance: Tolerance::of(self.strict) };
        block_on(async {
            // The program has its own process group, so a signal reaches it only by this: dropping
            // the trial ends the group.
            let signal = tokio::select! {
                biased;
                signal = signals::fatal()? => signal,
                exit = self.judge(&trial, &files) => return exit,
            };
            signals::die_of(signal)
        })
    }

    /// `--save solution.py -- python solution.py` is an easy slip, and would destroy the program.
    fn check_save(&self) -> Result<(), Failure> {
        let Some(save) = self.save.as_ref().filter(|it| it.is_file()) else { return Ok(()) };
        let words = self.command.iter().flat_map(|word| {
            // A word may be a script for a shell, or an option with its value.
            let text = word.to_string_lossy();
            let parts = text.split(|it: char| it.is_whitespace() || "=<>|;&'\"".contains(it));
            parts.map(PathBuf::from).chain([word.into()]).collect::<Vec<_>>()
        });
        let tests = self.tests.iter().flat_map(WalkDir::new).flatten().map(DirEntry::into_path);
        let is_replaced = |it: PathBuf| it.is_file() && is_same_file(it, save).unwrap_or(false);
        if words.chain(tests).any(is_replaced) {
            let save = printable(&save.to_string_lossy());
            let usage =
                format!("--save would replace {save}, which this command uses; name another file");
            return Err(Failure::usage(usage));
        }
        Ok(())
    }

    fn files(&self, size: Size) -> Result<Vec<TestFile>, Failure> {
        if let Some(folder) = &self.tests {
            let reading = ReadOptions { problem: Some(self.problem), strict: false, size };
            return read_folder(folder, reading, &self.search, self.format);
        }
        let is_sample =
            size != Size::CLASSIC || self.count.is_some() || self.sample.blanks.is_some();
        let tests = if !is_sample {
            let mut tests = all_tests(self.problem);
            // In listing order, neighbours are too alike to expose state that leaks between cases.
            Random::new(self.sample.seed.unwrap_or(0)).shuffle(&mut tests);
            tests
        } else {
            let mut seen = std::collections::HashSet::new();
            let sample =
                self.sample.sample(self.problem, size, self.count.unwrap_or(DEFAULT_SAMPLE))?;
            sample.into_tests().filter(|test| seen.insert(test.board)).collect()
        };
        Ok(split_into_files(self.problem, &tests))
    }

    async fn judge(&self, trial: &Trial, files: &[TestFile]) -> Exit {
        let survey = Survey::run(trial, files, self.keep_going).await?;
        survey.warnings.iter().for_each(|warning| self.format.warning("<output>", warning));
        let report = TrialReport::new(trial, survey).await?;
        let save = self.save.as_deref();
        if self.format == Format::Json {
            let saved = if save.is_some() { report.save(save) } else { Ok(None) };
            let place = saved.as_ref().ok().and_then(Option::as_deref);
            terminal::print_verdict(json::line(&report.json(place)))?;
            saved?;
        } else {
            terminal::print_verdict(report.text())?;
            if let Some(saved) = report.save(save)? {
                let (name, rerun) = (printable(&saved), report.rerun(&saved));
                terminal::print_verdict(format!(
                    "\nSaved as {name}. To run it again:\n  {rerun}\n"
                ))?;
            }
        }
        Ok(if report.is_accepted() { SUCCESS } else { REJECTED })
    }
}
