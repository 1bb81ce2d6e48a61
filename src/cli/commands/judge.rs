//! `oxo judge`

use std::ops::ControlFlow;
use std::path::PathBuf;

use crate::cli::failure::{Exit, Failure, NOT_DONE, REJECTED, SUCCESS};
use crate::cli::flags::{self, SearchFlags, SizeFlags};
use crate::cli::input::Input;
use crate::cli::json;
use crate::cli::pipeline::pipeline;
use crate::cli::progress::Progress;
use crate::cli::remote::RemoteFlags;
use crate::cli::runtime::block_on;
use crate::cli::terminal::{self, Format, Severity};
use crate::cli::workers;
use crate::grpc::client::{Client, Remote};
use crate::judge::{FileJudge, Stopped, Transcript};
use crate::problem::{Answer, Problem};
use crate::solver::Undecided;
use crate::text::{Case, Diagnostic, Parser, ReadOptions, Sink, write_answers};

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
        let mut printer =
            Printer { file: input.name.clone(), format: self.format, scratch: Vec::new() };
        match remote {
            None => self.judge_here(input, options, &mut printer),
            Some(remote) => block_on(self.judge_on(remote, input, options, &mut printer)),
        }
    }

    fn judge_here(&self, mut input: Input, options: ReadOptions, printer: &mut Printer) -> Exit {
        let (engine, budget) = (self.search.engine(), self.search.budget());
        let mut judge = FileJudge::new(engine.clone(), options, budget.clone());
        let mut transcript = Transcript::new(self.format == Format::Json);
        let _progress = Progress::start(&budget, None);
        // Ends with the exit status, if there is no going on.
        let mut step = |chunk: Option<&[u8]>| -> Result<(), Exit> {
            let mut print = |judge: &FileJudge, transcript: &mut Transcript| {
                let printed = printer.print(
                    transcript.cases(),
                    transcript.answers(),
                    transcript.warnings(),
                    judge.outcome().err(),
                );
                transcript.clear();
                printed.transpose().map_or(Ok(()), Err)
            };
            judge.prepare(chunk, &mut transcript);
            print(&judge, &mut transcript)?;
            let unsolved = judge.unsolved().collect();
            let settle = |values: Vec<_>| {
                values.into_iter().for_each(|value| judge.settle(value, &mut transcript));
                print(&judge, &mut transcript)
            };
            let solve = |position| engine.solver().solve(position, &budget);
            workers::in_order(
                || engine.solver().threads(),
                unsolved,
                solve,
                settle,
                || budget.cancel(),
            )
        };
        let stopped = input.for_each_chunk(|chunk| step(Some(chunk)).err().transpose())?;
        stopped.map_or_else(|| step(None).err().unwrap_or(Ok(SUCCESS)), Ok)
    }

    async fn judge_on(
        &self,
        remote: Remote,
        mut input: Input,
        options: ReadOptions,
        printer: &mut Printer,
    ) -> Exit {
        let read = move |send: &dyn Fn(Part) -> bool| {
            let (mut parser, mut parts) =
                (Parser::new(options), Parts { part: Part::default(), send });
            let mut step = |chunk: Option<&[u8]>| {
                match chunk {
                    Some(chunk) => parser.feed(chunk, &mut parts),
                    None => parser.finish(&mut parts),
                }
                (parts.flush().is_break() || parser.is_stopped()).then_some(())
            };
            input.for_each_chunk(|chunk| Ok(step(Some(chunk))))?.or_else(|| step(None));
            Ok(())
        };
        let work = async |client: &Client, part: Part| {
            let boards: Vec<_> = part.cases.iter().map(|case| case.board).collect();
            let problem = part.cases.first().map_or(Problem::Winner, |case| case.problem);
            Ok((client.judge(problem, &boards).await?, part))
        };
        let emit = |(found, part): (Vec<Result<Answer, Undecided>>, Part)| {
            let answers: Vec<Answer> = found.into_iter().map_while(Result::ok).collect();
            match part.cases.get(answers.len()) {
                Some(case) => printer.print(
                    &part.cases,
                    &answers,
                    &[],
                    Some(Stopped::at(Undecided.into(), case.board, case.line)),
                ),
                None => printer.print(
                    &part.cases,
                    &answers,
                    part.warning.as_slice(),
                    part.fault.map(Stopped::Rejected),
                ),
            }
        };
        Ok(pipeline(remote, &self.search, read, work, emit).await?.unwrap_or(SUCCESS))
    }
}

/// Some cases for one call to a server, and what the parser said after them.
#[derive(Default)]
struct Part {
    cases: Vec<Case>,
    warning: Option<Diagnostic>,
    fault: Option<Diagnostic>,
}

/// Cuts a file into parts. A board that needs a search has one to itself, so that searches spread evenly.
struct Parts<'a> {
    part: Part,
    send: &'a dyn Fn(Part) -> bool,
}

impl Parts<'_> {
    fn flush(&mut self) -> ControlFlow<()> {
        let part = std::mem::take(&mut self.part);
        let is_empty = part.cases.is_empty() && part.warning.is_none() && part.fault.is_none();
        if is_empty || (self.send)(part) {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}

impl Sink for Parts<'_> {
    fn case(&mut self, case: Case) -> ControlFlow<()> {
        let needs_search = case.problem.prepare(case.board).is_ok_and(|work| work.is_continue());
        if needs_search {
            self.flush()?;
        }
        self.part.cases.push(case);
        if needs_search { self.flush() } else { ControlFlow::Continue(()) }
    }

    fn warning(&mut self, warning: Diagnostic) {
        self.part.warning = Some(warning);
        let _ = self.flush();
    }

    fn fault(&mut self, _: u64, describe: impl FnOnce() -> Diagnostic) -> ControlFlow<()> {
        self.part.fault = Some(describe());
        ControlFlow::Break(())
    }
}

/// Shows results in the same way wherever they were computed.
struct Printer {
    scratch: Vec<u8>,
    file: String,
    format: Format,
}

impl Printer {
    /// Returns the exit status, if judging has stopped.
    fn print(
        &mut self,
        cases: &[Case],
        answers: &[Answer],
        warnings: &[Diagnostic],
        stopped: Option<Stopped>,
    ) -> Result<Option<u8>, Failure> {
        match self.format {
            Format::Text => terminal::print(write_answers(answers, &mut self.scratch))?,
            Format::Json => {
                self.scratch.clear();
                cases
                    .iter()
                    .zip(answers)
                    .for_each(|(case, &answer)| json::write_case(&mut self.scratch, case, answer));
                terminal::print(&self.scratch)?;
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
