//! The client behind `oxo judge --server`.

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use bytes::Bytes;
use futures_util::stream::{self, StreamExt};
use http::Uri;
use tokio::sync::{mpsc, oneshot};
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Identity};
use tonic::{Request, Status, Streaming};

use super::batch::Batch;
use super::pb::judge_service_client::JudgeServiceClient;
pub(crate) use super::request::TextOptions;
use super::server::{CONNECTION_WINDOW, MAX_FRAME_BYTES, STREAM_WINDOW, TlsError, Token};
use super::{convert, pb};
use crate::game::Board;
use crate::judge::Stopped;
use crate::problem::{Analysis, AnalyzeOptions, Answer};
use crate::text::{Case, Diagnostic};

const CONNECT_TIME: Duration = Duration::from_secs(10);
/// A server that stops answering is given up after a ping interval and this.
const PING_TIME: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub(crate) enum ClientError {
    #[error(transparent)]
    Tls(#[from] TlsError),
    #[error("cannot reach {url}: {cause}")]
    Unreachable { url: Uri, cause: String },
    #[error("the call to the server failed ({:?}): {}", .0.code(), describe(.0))]
    Call(#[from] Status),
    #[error("the server sent a reply that is not Oxo's")]
    BadReply,
    #[error(transparent)]
    Input(io::Error),
}

#[derive(Debug)]
pub(crate) struct Remote {
    /// With the scheme `http` or `https`.
    pub url: Uri,
    /// The authority to trust in place of the system's.
    pub ca: Option<PathBuf>,
    /// A certificate and its key.
    pub identity: Option<(PathBuf, PathBuf)>,
    pub token: Option<Token>,
}

/// One response of `JudgeText`.
pub(crate) struct Reply {
    pub output: String,
    pub cases: Vec<(Case, Answer)>,
    pub warnings: Vec<Diagnostic>,
    pub stopped: Option<Stopped>,
}

/// A call to `JudgeText` in progress. Dropping it cancels the call.
pub(crate) struct TextCall {
    options: TextOptions,
    responses: Streaming<pb::JudgeTextResponse>,
    read_failure: oneshot::Receiver<io::Error>,
}

impl Remote {
    /// Starts to upload `chunks`, which are read on a thread of their own.
    pub async fn judge_text(
        &self,
        options: TextOptions,
        chunks: impl Iterator<Item = io::Result<Vec<u8>>> + Send + 'static,
    ) -> Result<TextCall, ClientError> {
        let mut client = JudgeServiceClient::new(self.connect().await?);
        let (sender, mut receiver) = mpsc::channel(2);
        std::thread::spawn(move || {
            chunks.into_iter().try_for_each(|chunk| sender.blocking_send(chunk)).ok()
        });

        let (report_failure, mut read_failure) = oneshot::channel();
        let mut report_failure = Some(report_failure);
        let upload =
            stream::poll_fn(move |context| receiver.poll_recv(context)).then(move |chunk| {
                let chunk =
                    chunk.map_err(|error| report_failure.take().map(|report| report.send(error)));
                async {
                    // Ending the stream would tell the server that the file is whole. It stays open
                    // until the call is dropped, which cancels it.
                    let Ok(chunk) = chunk else { return std::future::pending().await };
                    let chunk = Some(pb::judge_text_request::Chunk::Data(Bytes::from(chunk)));
                    pb::JudgeTextRequest { chunk, ..Default::default() }
                }
            });
        let request = self.request(stream::iter([first_message(options)]).chain(upload))?;
        let responses =
            unless_read_fails(&mut read_failure, client.judge_text(request)).await?.into_inner();
        Ok(TextCall { options, responses, read_failure })
    }

    fn request<T>(&self, message: T) -> Result<Request<T>, Status> {
        let mut request = Request::new(message);
        if let Some(token) = &self.token {
            let header =
                token.header().parse().map_err(|_| Status::unauthenticated("unusable token"))?;
            request.metadata_mut().insert("authorization", header);
        }
        Ok(request)
    }

    /// Has the server complete the facts about boards that share their options.
    pub async fn analyze(
        &self,
        channel: Channel,
        known: Vec<Analysis>,
        options: AnalyzeOptions,
        search_time: Option<Duration>,
    ) -> Result<Vec<Analysis>, ClientError> {
        let fields = pb::AnalyzeRequest {
            size: known.first().map(|first| convert::size(first.board.size())),
            search_seconds: search_time.map_or(0.0, |time| time.as_secs_f64()),
            first: convert::first(options.first),
            to_move: convert::player(options.to_move),
            all_moves: options.all_moves,
            ..Default::default()
        };
        let boards: Vec<String> = known.iter().map(|known| known.board.to_string()).collect();
        let request = self.request(Batch::new(fields, boards.iter().map(String::as_str)))?;
        let results = JudgeServiceClient::new(channel).analyze(request).await?.into_inner().results;
        let merged =
            results.iter().zip(known).map(|(found, known)| convert::analysis_from(found, known));
        merged
            .collect::<Option<Vec<_>>>()
            .filter(|merged| merged.len() == boards.len())
            .ok_or(ClientError::BadReply)
    }

    pub async fn connect(&self) -> Result<Channel, ClientError> {
        let unreachable = |error: tonic::transport::Error| ClientError::Unreachable {
            url: self.url.clone(),
            cause: root_cause(&error).to_string(),
        };
        let mut endpoint = Endpoint::from(self.url.clone())
            .connect_timeout(CONNECT_TIME)
            .http2_keep_alive_interval(2 * PING_TIME)
            .keep_alive_timeout(PING_TIME)
            .max_frame_size(MAX_FRAME_BYTES)
            .initial_stream_window_size(STREAM_WINDOW)
            .initial_connection_window_size(CONNECTION_WINDOW);
        if self.url.scheme_str() == Some("https") {
            endpoint = endpoint.tls_config(self.tls()?).map_err(unreachable)?;
        }
        endpoint.connect().await.map_err(unreachable)
    }

    fn tls(&self) -> Result<ClientTlsConfig, TlsError> {
        let read = |path: &PathBuf| fs::read(path).map_err(|cause| TlsError::new(path, cause));
        let mut tls = ClientTlsConfig::new().timeout(CONNECT_TIME);
        tls = match &self.ca {
            Some(path) => {
                super::server::certificates(path)?;
                tls.ca_certificate(Certificate::from_pem(read(path)?))
            }
            None => tls.with_native_roots(),
        };
        if let Some((certificate, key)) = &self.identity {
            super::server::certificates(certificate)?;
            super::server::private_key(key)?;
            tls = tls.identity(Identity::from_pem(read(certificate)?, read(key)?));
        }
        Ok(tls)
    }
}

impl TextCall {
    /// The next reply, or `None` once the whole file has been judged.
    pub async fn next(&mut self) -> Result<Option<Reply>, ClientError> {
        let response = unless_read_fails(&mut self.read_failure, self.responses.message()).await?;
        response.map(|response| self.reply(response).ok_or(ClientError::BadReply)).transpose()
    }

    fn reply(&self, response: pb::JudgeTextResponse) -> Option<Reply> {
        let is_text = response
            .output
            .bytes()
            .fold(true, |all, byte| all & matches!(byte, b'\n' | b' '..=b'~'));
        let case = |judged: &pb::JudgedCase| {
            let board = Board::parse(&judged.board, self.options.reading.size).ok()?;
            let case = Case {
                problem: convert::problem_from(response.problem)?,
                board,
                line: judged.line,
            };
            Some((case, convert::answer_from(judged.answer)?))
        };
        let rejected = response.rejection.map(convert::diagnostic_from).map(Stopped::Rejected);
        let undecided = response.undecided.map(convert::diagnostic_from).map(Stopped::Undecided);
        is_text.then_some(Reply {
            cases: response.cases.iter().map(case).collect::<Option<_>>()?,
            output: response.output,
            warnings: response.warnings.into_iter().map(convert::diagnostic_from).collect(),
            stopped: rejected.or(undecided),
        })
    }
}

async fn unless_read_fails<T>(
    failure: &mut oneshot::Receiver<io::Error>,
    work: impl Future<Output = Result<T, Status>>,
) -> Result<T, ClientError> {
    let may_fail = !failure.is_terminated();
    tokio::select! {
        biased;
        done = work => Ok(done?),
        Ok(error) = failure, if may_fail => Err(ClientError::Input(error)),
    }
}

fn first_message(options: TextOptions) -> pb::JudgeTextRequest {
    pb::JudgeTextRequest {
        problem: convert::problem(options.reading.problem),
        strict: options.reading.strict,
        size: Some(convert::size(options.reading.size)),
        structured: options.structured,
        search_seconds: options.search_time.map_or(0.0, |time| time.as_secs_f64()),
        chunk: None,
    }
}

/// The outer errors of a transport failure say only "transport error".
fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a dyn Error {
    error.source().map_or(error, root_cause)
}

fn describe(status: &Status) -> String {
    match status.source() {
        Some(source) => format!(
            "{}; check that the server is up, and whether it needs https:// or a client certificate",
            root_cause(source)
        ),
        None => status.message().chars().take(300).collect(),
    }
}
