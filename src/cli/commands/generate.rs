//! `oxo generate`

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::cli::failure::{Exit, Failure, SUCCESS};
use crate::cli::flags::{SampleFlags, SizeFlags};
use crate::cli::terminal;
use crate::cli::values;
use crate::game::Size;
use crate::judge::generate::{Test, all_tests, write_tests};
use crate::problem::Problem;
use crate::text::{STATEMENT_MAX_COUNT, plural};

/// Write test data that obeys the problem statement
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  oxo generate --problem final-state --count 20 --seed 7
  oxo generate --problem winner --all --out tests
  oxo generate --problem winner --all --list")]
pub(crate) struct Generate {
    /// The problem
    #[arg(long, value_parser = values::problem())]
    problem: Problem,
    /// Every 3x3 board that the problem allows, in place of a sample
    #[arg(long, conflicts_with_all = ["count", "seed", "blanks"])]
    all: bool,
    /// How many boards to sample, balanced over answers and reasons
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    #[command(flatten)]
    sample: SampleFlags,
    /// Write plain boards, one to a line, with no count, no end and no limit of 100
    #[arg(long, conflicts_with = "out")]
    list: bool,
    /// Write pairs of .in and .ans files here, in place of one input on standard output
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    size: SizeFlags,
}

impl Generate {
    pub(super) fn run(self) -> Exit {
        let size = self.size.size()?;
        if !self.all {
            let (sample, count) = (self.sample.sample(self.problem, size, self.count)?, self.count);
            let distinct = sample.distinct();
            self.write(count, sample.into_tests())?;
            if distinct < count {
                let note = format!("unused boards ran out: only {distinct} of the {count} differ");
                terminal::lines(&note);
            }
        } else if size == Size::CLASSIC {
            let tests = all_tests(self.problem);
            self.write(tests.len() as u64, tests.into_iter())?;
        } else {
            return Err(Failure::usage("--all is for 3x3 only; sample other sizes with --count"));
        }
        Ok(SUCCESS)
    }

    fn write(&self, count: u64, mut tests: impl Iterator<Item = Test>) -> Result<(), Failure> {
        if self.list {
            let mut out = BufWriter::new(io::stdout().lock());
            let written = tests.try_for_each(|test| writeln!(out, "{}", test.board));
            return written.and_then(|()| out.flush()).map_err(Failure::Output);
        }
        let per_file = if self.problem == Problem::Winner { STATEMENT_MAX_COUNT } else { count };
        match &self.out {
            Some(folder) => self.write_files(folder, count, per_file, tests),
            None if count > per_file => Err(Failure::usage(format!(
                "a winner input holds at most {per_file} boards; give --out DIR or --list to write {count}"
            ))),
            None => write_tests(self.problem, count, tests, io::stdout().lock(), io::sink())
                .map_err(Failure::Output),
        }
    }

    fn write_files(
        &self,
        folder: &Path,
        count: u64,
        per_file: u64,
        mut tests: impl Iterator<Item = Test>,
    ) -> Result<(), Failure> {
        fs::create_dir_all(folder).map_err(Failure::io("create", folder.display()))?;
        let files = count.div_ceil(per_file);
        let width = files.to_string().len().max(3);
        let paths_of = |number: u64| {
            ["in", "ans"]
                .map(|kind| folder.join(format!("{}-{number:0width$}.{kind}", self.problem)))
        };
        if let Some(taken) = (1..=files).flat_map(paths_of).find(|path| path.exists()) {
            let why = "it exists; remove it, or give another --out";
            return Err(Failure::cannot("write", taken.display(), why));
        }
        let create =
            |path: PathBuf| File::create_new(&path).map_err(Failure::io("write", path.display()));
        for number in 1..=files {
            let [input, answers] = paths_of(number);
            let boards = per_file.min(count - (number - 1) * per_file);
            write_tests(self.problem, boards, &mut tests, create(input)?, create(answers)?)
                .map_err(Failure::io("write in", folder.display()))?;
        }
        let (boards, files) = (plural(count, "board"), plural(files, "test"));
        terminal::lines(&format!("wrote {boards} in {files} to {}", folder.display()));
        Ok(())
    }
}
