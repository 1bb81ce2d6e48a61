//! The client for async callers.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::{Duration, Instant};

use futures_util::stream::{self, Stream, StreamExt};

use super::connection::Connection;
use super::endpoint::ClientOptions;
use super::error::ClientError;
use super::jobs::RemoteJob;
use crate::game::{Board, Square};
use crate::grpc::transport::Token;
use crate::problem::{
    Analysis, AnalysisJob, AnalyzeOptions, Answer, AnswerJob, Explanation, ExplanationJob, Problem,
    Review, ReviewJob, ReviewOptions, Unanswered,
};

/// The cases of a stream that have arrived together go in one batch, up to so many.
const CASES_PER_BATCH: usize = 1024;
const BATCHES_AT_ONCE: usize = 4;

/// Asks a server what [`Engine`](crate::Engine) would be asked, on the caller's tokio runtime.
///
/// Clones share one connection. Dropping a call stops the server's work on it. A lost call is tried
/// again for about six seconds.
///
/// ```
/// use std::time::{Duration, Instant};
/// use oxo_judge::{AnalyzeOptions, AsyncClient, Board, Engine, Server};
///
/// # #[tokio::main]
/// # async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let server = Server::start("127.0.0.1:0", Engine::default())?;
/// let client = AsyncClient::connect(&server.address().to_string()).await?;
/// let hard = Board::empty("8x8 with 5 in a row".parse()?);
/// let hurried = client.until(Instant::now() + Duration::from_secs(1));
/// let facts = hurried.analyze(&[hard], AnalyzeOptions::default()).await?;
/// assert!(facts[0].best_move.is_some());
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct AsyncClient {
    pub(super) connection: Connection,
    pub(super) search_seconds: f64,
    pub(super) deadline: Option<Instant>,
    /// Halved each time that the server finds a request too large.
    pub(super) batch_limit: Arc<AtomicUsize>,
    pub(super) on_delay: Option<fn(&str)>,
}

impl AsyncClient {
    /// Connects to `server`: `HOST`, `HOST:PORT`, `http://HOST:PORT` or `https://HOST:PORT`.
    ///
    /// # Errors
    ///
    /// If the address is malformed, or no Oxo server there takes a call.
    pub async fn connect(server: &str) -> Result<AsyncClient, ClientError> {
        AsyncClient::connect_with(server, &ClientOptions::default()).await
    }

    /// The same, with a token, files for TLS or a search time.
    ///
    /// # Errors
    ///
    /// As for [`connect`](Self::connect), and if an option is unusable.
    pub async fn connect_with(
        server: &str,
        options: &ClientOptions,
    ) -> Result<AsyncClient, ClientError> {
        let endpoint = options.endpoint(server)?;
        let header = |token: &str| Token::new(token)?.header();
        let authorization = match &options.token {
            Some(token) => Some(header(token).ok_or(ClientError::BadToken)?),
            None => None,
        };
        // In a request, 0 would leave it to the server.
        let seconds = |time: Duration| time.as_secs_f64().max(f64::MIN_POSITIVE);
        Ok(AsyncClient {
            connection: Connection::open(endpoint, authorization).await?,
            search_seconds: options.search_time.map_or(0.0, seconds),
            deadline: None,
            batch_limit: Arc::new(AtomicUsize::new(usize::MAX)),
            on_delay: options.on_delay,
        })
    }

    /// A clone whose calls end by `deadline`. What is not decided by then is undecided, and a game in
    /// progress still has a move. If the server has not even replied, the call fails as `DeadlineExceeded`.
    #[must_use]
    pub fn until(&self, deadline: Instant) -> AsyncClient {
        let deadline = self.deadline.map_or(deadline, |earlier| earlier.min(deadline));
        AsyncClient { deadline: Some(deadline), ..self.clone() }
    }

    /// What [`Engine::answer`](crate::Engine::answer) gives for each of `boards`.
    ///
    /// # Errors
    ///
    /// If the server refuses a call or is lost.
    pub async fn answer(
        &self,
        problem: Problem,
        boards: &[Board],
    ) -> Result<Vec<Result<Answer, Unanswered>>, ClientError> {
        let jobs = boards.iter().map(|&board| AnswerJob::new(problem, board));
        self.results(jobs.collect(), |job| job.answer).await
    }

    /// What [`Engine::explain`](crate::Engine::explain) gives for each of `boards`.
    ///
    /// # Errors
    ///
    /// As for [`answer`](Self::answer).
    pub async fn explain(
        &self,
        problem: Problem,
        boards: &[Board],
    ) -> Result<Vec<Result<Explanation, Unanswered>>, ClientError> {
        let jobs = boards.iter().map(|&board| ExplanationJob::new(problem, board));
        self.results(jobs.collect(), |job| job.explanation).await
    }

    /// What [`Engine::analyze`](crate::Engine::analyze) gives for each of `boards`.
    ///
    /// # Errors
    ///
    /// As for [`answer`](Self::answer).
    pub async fn analyze(
        &self,
        boards: &[Board],
        options: AnalyzeOptions,
    ) -> Result<Vec<Analysis>, ClientError> {
        let jobs = boards.iter().map(|&board| AnalysisJob::new(board, options));
        self.results(jobs.collect(), |job| job.analysis).await
    }

    /// What [`Engine::review`](crate::Engine::review) gives for each of `games`.
    ///
    /// # Errors
    ///
    /// As for [`answer`](Self::answer).
    pub async fn review(
        &self,
        games: &[Vec<Square>],
        options: ReviewOptions,
    ) -> Result<Vec<Review>, ClientError> {
        let jobs = games.iter().map(|moves| ReviewJob::new(moves.iter().copied(), options));
        self.results(jobs.collect(), |job| job.review).await
    }

    /// As [`answer`](Self::answer), for boards as they come. The results are in order, and end with
    /// the first error.
    pub fn answer_stream<S: Stream<Item = Board> + Send>(
        &self,
        problem: Problem,
        boards: S,
    ) -> impl Stream<Item = Result<Result<Answer, Unanswered>, ClientError>> + Send + Unpin + use<S>
    {
        self.stream(boards.map(move |board| AnswerJob::new(problem, board)), |job| job.answer)
    }

    /// The same for [`analyze`](Self::analyze).
    pub fn analyze_stream<S: Stream<Item = Board> + Send>(
        &self,
        boards: S,
        options: AnalyzeOptions,
    ) -> impl Stream<Item = Result<Analysis, ClientError>> + Send + Unpin + use<S> {
        self.stream(boards.map(move |board| AnalysisJob::new(board, options)), |job| job.analysis)
    }

    /// The same for [`review`](Self::review).
    pub fn review_stream<S: Stream<Item = Vec<Square>> + Send>(
        &self,
        games: S,
        options: ReviewOptions,
    ) -> impl Stream<Item = Result<Review, ClientError>> + Send + Unpin + use<S> {
        self.stream(games.map(move |moves| ReviewJob::new(moves, options)), |job| job.review)
    }

    async fn results<J: RemoteJob, T>(
        &self,
        mut jobs: Vec<J>,
        result: fn(J) -> T,
    ) -> Result<Vec<T>, ClientError> {
        self.run(jobs.iter_mut().collect()).await?;
        Ok(jobs.into_iter().map(result).collect())
    }

    fn stream<J: RemoteJob, T: Send, S: Stream<Item = J> + Send>(
        &self,
        jobs: S,
        result: fn(J) -> T,
    ) -> impl Stream<Item = Result<T, ClientError>> + Send + Unpin + use<J, T, S> {
        let client = self.clone();
        let call = move |batch| {
            let client = client.clone();
            async move { client.results(batch, result).await }
        };
        let batches =
            Box::pin(jobs.ready_chunks(CASES_PER_BATCH).map(call).buffered(BATCHES_AT_ONCE));
        let until_an_error = stream::unfold(Some(batches), move |batches| async move {
            let mut batches = batches?;
            Some(match batches.next().await? {
                Ok(results) => (results.into_iter().map(Ok).collect(), Some(batches)),
                Err(error) => (vec![Err(error)], None),
            })
        });
        Box::pin(until_an_error.flat_map(stream::iter))
    }
}
