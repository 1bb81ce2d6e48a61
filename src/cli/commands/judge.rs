//! `oxo judge`

use std::path::PathBuf;

use crate::cli::failure::{Exit, Failure, NOT_DONE, REJECTED, SUCCESS};
use crate::cli::flags::{self, SearchFlags, SizeFlags};
use crate::cli::input::Input;
use crate::cli::json;
use crate::cli::progress::Progress;
use crate::cli::remote::RemoteFlags;
use crate::cli::terminal::{self, Format, Severity};
use crate::grpc::client::{ClientError, Remote, TextOptions};
use crate::judge::{FileJudge, Stopped, Transcript};
use crate::problem::{Answer, Problem};
use crate::text::{Case, Diagnostic, ReadOptions, write_answers};

/// Print the contest output for an input file, computed locally or by a server
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  printf '2\\nXOBBBBBBB\\nBBBBBBBBB\\n' | oxo judge
  echo XO.OX...X | oxo judge --problem final-state --format json")]
pub(crate) struct Judge {
    /// The input; standard input if absent or -
    file: Option<PathBuf>,
    /// The problem; recognised from the input if absent
    #[arg(long, value_parser = flags::problem())]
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
        let options = ReadOptions {
            problem: self.problem,
            strict: self.strict,
            size: self.size.size(self.format)?,
        };
        let remote = self.remote.remote()?;
        let input = Input::open(self.file.as_deref())?.ending_at_close(options);
        let printer = Printer { file: input.name.clone(), format: self.format };
        match remote {
            None => self.judge_here(input, options, &printer),
            Some(remote) => super::block_on(self.judge_on(remote, input, options, &printer))
                .map_err(|failure| match failure {
                    Failure::Client(ClientError::Input(cause)) => {
                        Failure::io("read", &printer.file)(cause)
                    }
                    other => other,
                }),
        }
    }

    fn judge_here(&self, mut input: Input, options: ReadOptions, printer: &Printer) -> Exit {
        let budget = self.search.budget();
        let mut judge = FileJudge::new(self.search.engine(), options, budget.clone());
        let mut transcript = if self.format == Format::Json {
            Transcript::with_cases()
        } else {
            Transcript::default()
        };
        let _progress = Progress::start(&budget, None);
        let mut scratch = Vec::new();
        let mut step = |judge: &mut FileJudge, piece: Option<&[u8]>| {
            let outcome = judge.step(piece, &mut transcript);
            let output = write_answers(transcript.answers(), &mut scratch);
            let cases =
                transcript.cases().iter().copied().zip(transcript.answers().iter().copied());
            let status = printer.print(output, cases, transcript.warnings(), outcome.err());
            transcript.clear();
            status
        };
        let stopped = input.for_each_chunk(|mut chunk| {
            while !chunk.is_empty() {
                let piece;
                (piece, chunk) = chunk.split_at(judge.step_length(chunk));
                if let Some(status) = step(&mut judge, Some(piece))? {
                    return Ok(Some(status));
                }
            }
            Ok(None)
        })?;
        stopped.map_or_else(|| Ok(step(&mut judge, None)?.unwrap_or(SUCCESS)), Ok)
    }

    async fn judge_on(
        &self,
        remote: Remote,
        input: Input,
        reading: ReadOptions,
        printer: &Printer,
    ) -> Exit {
        let structured = self.format == Format::Json;
        let options = TextOptions { reading, structured, search_time: self.search.search_time };
        let mut call = remote.judge_text(options, input.into_chunks()).await?;
        while let Some(reply) = call.next().await? {
            let cases = reply.cases.into_iter();
            if let Some(status) =
                printer.print(reply.output.as_bytes(), cases, &reply.warnings, reply.stopped)?
            {
                return Ok(status);
            }
        }
        Ok(SUCCESS)
    }
}

/// Shows results in the same way wherever they were computed.
struct Printer {
    file: String,
    format: Format,
}

impl Printer {
    /// Returns the exit status, if judging has stopped.
    fn print(
        &self,
        output: &[u8],
        cases: impl Iterator<Item = (Case, Answer)>,
        warnings: &[Diagnostic],
        stopped: Option<Stopped>,
    ) -> Result<Option<u8>, Failure> {
        match self.format {
            Format::Text => terminal::print(output)?,
            Format::Json => {
                terminal::print(
                    cases
                        .map(|(case, answer)| json::line(&json::case(&case, answer)))
                        .collect::<String>(),
                )?;
            }
        }
        warnings.iter().for_each(|warning| {
            terminal::diagnose_as(self.format, &self.file, Severity::Warning, warning)
        });
        Ok(stopped.map(|stopped| {
            terminal::diagnose_as(self.format, &self.file, Severity::Error, stopped.diagnostic());
            if matches!(stopped, Stopped::Rejected(_)) { REJECTED } else { NOT_DONE }
        }))
    }
}
