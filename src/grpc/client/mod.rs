//! The clients of the service. This file has the one that blocks, which wraps the async one.

mod asynchronous;
mod batches;
mod connection;
mod endpoint;
mod error;
mod jobs;
mod proxied;

use std::sync::Arc;
use std::time::Instant;

pub use asynchronous::AsyncClient;
pub use endpoint::ClientOptions;
pub use error::ClientError;
pub(crate) use jobs::RemoteJob;
use tokio::runtime::Builder;
use tokio_util::task::AbortOnDropHandle;

use super::background::Background;
use crate::game::{Board, Square};
use crate::problem::{
    Analysis, AnalyzeOptions, Answer, Explanation, Problem, Review, ReviewOptions, Unanswered,
};

/// Asks a server what [`Engine`](crate::Engine) would be asked, for any number of boards at once.
///
/// It is an [`AsyncClient`] with threads of its own, so its methods block, as the engine's do. Clones
/// share one connection, and threads may call at the same time. [`Server`](crate::Server) has an example.
#[derive(Clone, Debug)]
pub struct Client {
    inner: AsyncClient,
    runtime: Arc<Background>,
}

impl Client {
    /// Connects to `server`: `HOST`, `HOST:PORT`, `http://HOST:PORT` or `https://HOST:PORT`.
    ///
    /// # Errors
    ///
    /// If the address is malformed, or no Oxo server there takes a call.
    pub fn connect(server: &str) -> Result<Client, ClientError> {
        Client::connect_with(server, &ClientOptions::default())
    }

    /// The same, with a token, files for TLS or a search time.
    ///
    /// # Errors
    ///
    /// As for [`connect`](Self::connect), and if an option is unusable.
    pub fn connect_with(server: &str, options: &ClientOptions) -> Result<Client, ClientError> {
        let mut runtime = Builder::new_multi_thread();
        runtime.worker_threads(2);
        let runtime = Background::start(runtime)
            .map_err(|error| ClientError::Unreachable(format!("cannot start a client: {error}")))?;
        let (server, options) = (server.to_owned(), options.clone());
        let inner =
            runtime.wait_for(async move { AsyncClient::connect_with(&server, &options).await })?;
        Ok(Client { inner, runtime: Arc::new(runtime) })
    }

    /// A clone whose calls end by `deadline`, as for [`AsyncClient::until`].
    #[must_use]
    pub fn until(&self, deadline: Instant) -> Client {
        Client { inner: self.inner.until(deadline), runtime: Arc::clone(&self.runtime) }
    }

    /// What [`Engine::answer`](crate::Engine::answer) gives for each of `boards`.
    ///
    /// # Errors
    ///
    /// If the server refuses a call or is lost.
    pub fn answer(
        &self,
        problem: Problem,
        boards: &[Board],
    ) -> Result<Vec<Result<Answer, Unanswered>>, ClientError> {
        let boards = boards.to_vec();
        self.wait_for(|client| async move { client.answer(problem, &boards).await })
    }

    /// What [`Engine::explain`](crate::Engine::explain) gives for each of `boards`.
    ///
    /// # Errors
    ///
    /// As for [`answer`](Self::answer).
    pub fn explain(
        &self,
        problem: Problem,
        boards: &[Board],
    ) -> Result<Vec<Result<Explanation, Unanswered>>, ClientError> {
        let boards = boards.to_vec();
        self.wait_for(|client| async move { client.explain(problem, &boards).await })
    }

    /// What [`Engine::analyze`](crate::Engine::analyze) gives for each of `boards`.
    ///
    /// # Errors
    ///
    /// As for [`answer`](Self::answer).
    pub fn analyze(
        &self,
        boards: &[Board],
        options: AnalyzeOptions,
    ) -> Result<Vec<Analysis>, ClientError> {
        let boards = boards.to_vec();
        self.wait_for(|client| async move { client.analyze(&boards, options).await })
    }

    /// What [`Engine::review`](crate::Engine::review) gives for each of `games`.
    ///
    /// # Errors
    ///
    /// As for [`answer`](Self::answer).
    pub fn review(
        &self,
        games: &[Vec<Square>],
        options: ReviewOptions,
    ) -> Result<Vec<Review>, ClientError> {
        let games = games.to_vec();
        self.wait_for(|client| async move { client.review(&games, options).await })
    }

    pub(crate) fn wait_for<F>(&self, work: impl FnOnce(AsyncClient) -> F) -> F::Output
    where
        F: Future<Output: Send + 'static> + Send + 'static,
    {
        self.runtime.wait_for(work(self.inner.clone()))
    }

    /// Calls `report` if the server goes and no other takes its place, until the guard is dropped.
    pub(crate) fn watch(
        &self,
        report: impl FnOnce(ClientError) + Send + 'static,
    ) -> AbortOnDropHandle<()> {
        let connection = self.inner.connection.clone();
        AbortOnDropHandle::new(self.runtime.spawn(async move { report(connection.loss().await) }))
    }
}
