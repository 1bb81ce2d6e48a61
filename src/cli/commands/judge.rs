//! `oxo judge`

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::PathBuf;

use crate::cli::driver::{Driver, Report, Task, Tasks};
use crate::cli::failure::{Exit, Failure, NOT_DONE, REJECTED, SUCCESS};
use crate::cli::flags::{SearchFlags, SizeFlags};
use crate::cli::input::Input;
use crate::cli::json;
use crate::cli::progress::Progress;
use crate::cli::remote::RemoteFlags;
use crate::cli::terminal::{self, Format};
use crate::cli::values;
use crate::judge::{CheapCases, Entry, EntryReader, Stopped, Transcript};
use crate::problem::{AnswerJob, Problem};
use crate::text::{ReadOptions, write_answers};

/// Print the contest output for an input file, computed locally or by a server
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  printf '2\\nXOBBBBBBB\\nBBBBBBBBB\\n' | oxo judge
  printf 'XO.OX...X\\nend\\n' | oxo judge --format json")]
pub(crate) struct Judge {
    /// The input; standard input if absent or -
    file: Option<PathBuf>,
    /// The problem; recognised from the input if absent
    #[arg(long, value_parser = values::problem())]
    problem: Option<Problem>,
    /// Accept only what the problem statement allows, to the letter
    #[arg(long)]
    strict: bool,
    /// Contest output, or a JSON object for each board
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    size: SizeFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten, next_help_heading = "Using a server")]
    remote: RemoteFlags,
}

impl Judge {
    pub(super) fn run(self) -> Exit {
        let options =
            ReadOptions { problem: self.problem, strict: self.strict, size: self.size.size()? };
        let input = Input::open(self.file.as_deref())?.ending_at_close(options);
        let budget = self.search.budget();
        let driver = Driver::new(&self.search, &self.remote, &budget, self.format)?;
        let mut printer = Printer {
            file: input.name.clone(),
            format: self.format,
            transcript: Transcript::new(self.format == Format::Json),
            scratch: Vec::new(),
        };
        let cheap_cases = match driver.is_remote() {
            true => CheapCases::LeftAsJobs,
            false => CheapCases::fitting(&printer.transcript),
        };
        let _progress = Progress::start(&budget, None);
        let ending = driver.run(entries(input, options, cheap_cases), &mut printer)?;
        Ok(ending.break_value().unwrap_or(SUCCESS))
    }
}

/// The entries of each chunk of `input`, as it arrives.
fn entries(
    mut input: Input,
    options: ReadOptions,
    cheap_cases: CheapCases,
) -> impl Iterator<Item = Tasks<Entry>> {
    let (mut reader, mut buffer) = (EntryReader::new(options), Vec::new());
    std::iter::from_fn(move || {
        let chunk = (!reader.is_stopped()).then(|| input.next_chunk(&mut buffer))?;
        Some(chunk.map(|chunk| reader.read(chunk, cheap_cases)))
    })
}

impl Task for Entry {
    type Job = AnswerJob;

    fn job(&mut self) -> Option<&mut AnswerJob> {
        Entry::job(self)
    }
}

struct Printer {
    file: String,
    format: Format,
    transcript: Transcript,
    scratch: Vec<u8>,
}

impl Report<Entry> for Printer {
    fn add(&mut self, entries: Vec<Entry>) -> Result<ControlFlow<u8>, Failure> {
        let transcript = &mut self.transcript;
        transcript.clear();
        let outcome = entries.into_iter().try_for_each(|entry| entry.record(transcript));
        match self.format {
            Format::Text => {
                terminal::print(write_answers(transcript.answers(), &mut self.scratch))?
            }
            Format::Json => {
                self.scratch.clear();
                for (case, &answer) in transcript.cases().iter().zip(transcript.answers()) {
                    json::write_case(&mut self.scratch, case, answer);
                }
                terminal::print(&self.scratch)?;
            }
        }
        transcript.warnings().iter().for_each(|it| self.format.warning(&self.file, it));
        let Err(stopped) = outcome else { return Ok(Continue(())) };
        self.format.error(&self.file, stopped.diagnostic());
        Ok(Break(if matches!(stopped, Stopped::Rejected(_)) { REJECTED } else { NOT_DONE }))
    }
}
