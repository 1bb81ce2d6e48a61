//! `oxo judge`

use std::path::PathBuf;

use http::Uri;

use crate::cli::failure::{Exit, Failure, NOT_DONE, REJECTED, SUCCESS};
use crate::cli::flags::{self, Format, SearchFlags, SizeFlags, TokenFlags};
use crate::cli::input::Input;
use crate::cli::terminal::{self, Severity};
use crate::cli::{json, progress};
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

#[derive(Debug, clap::Args)]
struct RemoteFlags {
    /// Let this server judge: HOST:PORT, http://HOST:PORT or https://HOST:PORT
    #[arg(long, value_name = "URL", conflicts_with = "table_size")]
    server: Option<String>,
    /// Trust this authority (PEM) in place of the system's
    #[arg(long, value_name = "FILE", requires = "server")]
    tls_ca: Option<PathBuf>,
    /// Present this certificate (PEM)
    #[arg(long, value_name = "FILE", requires = "server", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The private key (PEM) of --tls-cert
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    #[command(flatten)]
    token: TokenFlags,
}

impl RemoteFlags {
    fn remote(&self) -> Result<Option<Remote>, Failure> {
        let Some(server) = &self.server else { return Ok(None) };
        let needs_tls = self.tls_ca.is_some() || self.tls_cert.is_some();
        let (scheme, address) =
            server.split_once("://").unwrap_or((if needs_tls { "https" } else { "http" }, server));
        if needs_tls && scheme == "http" {
            return Err(Failure::Usage(
                "the --tls flags need a --server that starts with https://".into(),
            ));
        }
        let is_address =
            |url: &Uri| url.path() == "/" && url.host().is_some_and(|host| !host.is_empty());
        let url = format!("{scheme}://{address}").parse().ok().filter(is_address);
        let url = url
            .filter(|_| matches!(scheme, "http" | "https") && !address.contains('@'))
            .ok_or_else(|| {
                Failure::Usage(
                    "--server takes HOST:PORT, http://HOST:PORT or https://HOST:PORT".into(),
                )
            })?;
        let identity = self.tls_cert.clone().zip(self.tls_key.clone());
        Ok(Some(Remote { url, ca: self.tls_ca.clone(), identity, token: self.token.token()? }))
    }
}

impl Judge {
    pub(super) fn run(self) -> Exit {
        let options =
            ReadOptions { problem: self.problem, strict: self.strict, size: self.size.size()? };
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
        let mut scratch = Vec::new();
        let mut step = |judge: &mut FileJudge, piece: Option<&[u8]>| {
            let may_search = judge.may_search();
            let mut work = || judge.step(piece, &mut transcript);
            let outcome = if may_search { progress::watching(&budget, work) } else { work() };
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
