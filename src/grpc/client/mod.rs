//! The client behind `--server`.
//!
//! It sends boards in batches, each a call of its own. So a proxy can spread them over its replicas,
//! and a batch that is lost is simply sent again.

mod remote;

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

pub(crate) use remote::{ClientError, Remote};
use tonic::transport::Channel;
use tonic::{Code, Request, Status};

use super::messages::batch::{Batch, MAX_BOARDS};
use super::messages::health_pb::health_client::HealthClient;
use super::messages::pb::case_result::Outcome;
use super::messages::pb::judge_service_client::JudgeServiceClient;
use super::messages::{convert, health_pb, pb};
use super::transport::Token;
use crate::game::Board;
use crate::problem::{Analysis, AnalyzeOptions, Answer, Problem};
use crate::solver::Undecided;
use crate::text::spell;

/// The pauses between attempts double from the first, to about six seconds in all.
const RETRIES: u32 = 7;
const FIRST_PAUSE: Duration = Duration::from_millis(50);

/// Clones share one connection, which is made again if it is lost.
#[derive(Clone, Debug)]
pub(crate) struct Client {
    channel: Channel,
    token: Option<Token>,
    search_seconds: f64,
    /// Halved each time that the server finds a message too large.
    batch_boards: Arc<AtomicUsize>,
}

impl Client {
    /// Connects and makes an empty call, so that a wrong setting is told from a later loss.
    pub async fn connect(
        remote: Remote,
        search_time: Option<Duration>,
    ) -> Result<Client, ClientError> {
        let client = Client {
            channel: remote.channel().await?,
            token: remote.token,
            search_seconds: search_time.map_or(0.0, |time| time.as_secs_f64()),
            batch_boards: Arc::new(AtomicUsize::new(MAX_BOARDS)),
        };
        let is_transient =
            |status: &Status| status.source().is_none() && status.code() == Code::Unavailable;
        retrying(|| client.judge_once(Problem::Winner, &[]), is_transient)
            .await
            .map_err(ClientError::FirstCall)?;
        Ok(client)
    }

    /// Completes when the server has gone and no other has taken its place.
    pub async fn loss(&self) -> ClientError {
        let mut farewell = None;
        loop {
            let watching = async {
                let request = health_pb::HealthCheckRequest::default();
                let mut changes =
                    HealthClient::new(self.channel.clone()).watch(request).await?.into_inner();
                while changes.message().await?.is_some() {}
                Ok(())
            };
            match watching.await {
                Err(status) if is_lost(&status) => {
                    farewell = Some(status).filter(|said| said.source().is_none()).or(farewell)
                }
                // A proxy need not pass health calls on.
                _ => return std::future::pending().await,
            }
            if let Err(status) = retrying(|| self.judge_once(Problem::Winner, &[]), is_lost).await
                && is_lost(&status)
            {
                return ClientError::Lost(farewell.unwrap_or(status));
            }
            tokio::time::sleep(FIRST_PAUSE).await;
        }
    }

    /// The answer for each of `boards`, which have one size and which `problem` admits.
    pub async fn judge(
        &self,
        problem: Problem,
        boards: &[Board],
    ) -> Result<Vec<Result<Answer, Undecided>>, ClientError> {
        let results = self.in_batches(boards, |batch| self.judge_once(problem, batch)).await?;
        let answer = |result: pb::CaseResult| match result.outcome? {
            Outcome::Answer(number) => convert::answer_from(number).map(Ok),
            Outcome::Undecided(_) => Some(Err(Undecided)),
            Outcome::Rejection(_) => None,
        };
        results.into_iter().map(answer).collect::<Option<_>>().ok_or(ClientError::BadReply)
    }

    /// Has the server complete what is `known` about boards of one size.
    pub async fn analyze(
        &self,
        known: Vec<Analysis>,
        options: AnalyzeOptions,
    ) -> Result<Vec<Analysis>, ClientError> {
        let boards: Vec<Board> = known.iter().map(|known| known.board).collect();
        let results = self.in_batches(&boards, |batch| self.analyze_once(options, batch)).await?;
        let merged =
            results.iter().zip(known).map(|(found, known)| convert::analysis_from(found, known));
        merged.collect::<Option<_>>().ok_or(ClientError::BadReply)
    }

    /// One result for each board, from as many calls as the server's limit on messages needs.
    async fn in_batches<'a, T, F: Future<Output = Result<Vec<T>, Status>>>(
        &self,
        boards: &'a [Board],
        call: impl Fn(&'a [Board]) -> F,
    ) -> Result<Vec<T>, ClientError> {
        let mut results = Vec::new();
        while results.len() < boards.len() {
            let rest = &boards[results.len()..];
            let batch = &rest[..rest.len().min(self.batch_boards.load(Relaxed))];
            let is_transient =
                |status: &Status| is_lost(status) || status.code() == Code::ResourceExhausted;
            match retrying(|| call(batch), is_transient).await {
                Ok(found) if found.len() == batch.len() => results.extend(found),
                Ok(_) => return Err(ClientError::BadReply),
                Err(status) if status.code() == Code::OutOfRange && batch.len() > 1 => {
                    self.batch_boards.fetch_min(batch.len() / 2, Relaxed);
                }
                Err(status) if is_lost(&status) => return Err(ClientError::Lost(status)),
                Err(status) => return Err(ClientError::Refused(status)),
            }
        }
        Ok(results)
    }

    async fn judge_once(
        &self,
        problem: Problem,
        boards: &[Board],
    ) -> Result<Vec<pb::CaseResult>, Status> {
        let fields = pb::JudgeRequest {
            problem: convert::problem(Some(problem)),
            size: board_size(boards),
            search_seconds: self.search_seconds,
            ..Default::default()
        };
        Ok(self.service().judge(self.request(fields, boards, problem)?).await?.into_inner().results)
    }

    async fn analyze_once(
        &self,
        options: AnalyzeOptions,
        boards: &[Board],
    ) -> Result<Vec<pb::Analysis>, Status> {
        let fields = pb::AnalyzeRequest {
            size: board_size(boards),
            search_seconds: self.search_seconds,
            first: convert::first(options.first),
            to_move: convert::player(options.to_move),
            all_moves: options.all_moves,
            ..Default::default()
        };
        let request = self.request(fields, boards, Problem::FinalState)?;
        Ok(self.service().analyze(request).await?.into_inner().results)
    }

    fn service(&self) -> JudgeServiceClient<Channel> {
        JudgeServiceClient::new(self.channel.clone())
    }

    fn request<T: Default>(
        &self,
        fields: T,
        boards: &[Board],
        spelling: Problem,
    ) -> Result<Request<Batch<T>>, Status> {
        let mut request =
            Request::new(Batch::new(fields, boards.iter().map(|&board| spell(board, spelling))));
        if let Some(token) = &self.token {
            let header =
                token.header().parse().map_err(|_| Status::unauthenticated("unusable token"))?;
            request.metadata_mut().insert("authorization", header);
        }
        Ok(request)
    }
}

fn board_size(boards: &[Board]) -> Option<pb::BoardSize> {
    boards.first().map(|board| convert::size(board.size()))
}

/// Whether the call was cut off, which a proxy reports in several ways.
fn is_lost(status: &Status) -> bool {
    matches!(
        status.code(),
        Code::Unavailable | Code::Cancelled | Code::Unknown | Code::Aborted | Code::Internal
    )
}

async fn retrying<T, F: Future<Output = Result<T, Status>>>(
    call: impl Fn() -> F,
    is_transient: impl Fn(&Status) -> bool,
) -> Result<T, Status> {
    for retry in 0..RETRIES {
        match call().await {
            Err(status) if is_transient(&status) => {
                tokio::time::sleep(FIRST_PAUSE * (1 << retry)).await
            }
            done => return done,
        }
    }
    call().await
}
