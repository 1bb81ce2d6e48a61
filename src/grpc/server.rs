//! The server on a network.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, lookup_host};
use tokio::runtime::Builder;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use super::background::Background;
use super::calls::{self, SearchPool, Shared};
use super::transport::{self, Credentials, Lifecycle, Limits, Metrics, Shutdown, State};
use crate::judge::Engine;

/// Oxo's gRPC service, running on threads of its own until it is dropped.
///
/// It has the default limits of `oxo serve`, no TLS and no token, which suits a test.
///
/// ```
/// use oxo_judge::{Answer, Client, Engine, Problem, Server};
///
/// let server = Server::start("127.0.0.1:0", Engine::default())?;
/// let client = Client::connect(&server.address().to_string())?;
/// let answers = client.answer(Problem::Winner, &["XOBBBBBBB".parse()?])?;
/// assert_eq!(answers, [Ok(Answer::XWins)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Server {
    address: SocketAddr,
    runtime: Background,
    /// What stops the server, and its task.
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

/// Why a server did not start.
#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {address}: {cause}")]
pub struct ListenError {
    address: String,
    #[source]
    cause: io::Error,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "it is beyond loopback, and the server has no TLS or token; to allow that, call Server::start_insecure"
)]
struct Exposed;

impl ListenError {
    #[cfg(feature = "cli")]
    pub(crate) fn is_for_exposure(&self) -> bool {
        self.cause.get_ref().is_some_and(|cause| cause.is::<Exposed>())
    }

    fn on(address: &str) -> impl Fn(io::Error) -> ListenError {
        move |cause| ListenError { address: address.into(), cause }
    }
}

impl Server {
    /// Listens on `address`, a host on loopback and a port. Port 0 takes a free one.
    ///
    /// # Errors
    ///
    /// If the address cannot be bound, or other machines could reach it.
    pub fn start(address: &str, engine: Engine) -> Result<Server, ListenError> {
        Server::listen(address, engine, false)
    }

    /// The same on any address. Whoever can reach it can call it, and read and change others' calls.
    ///
    /// # Errors
    ///
    /// If the address cannot be bound.
    pub fn start_insecure(address: &str, engine: Engine) -> Result<Server, ListenError> {
        Server::listen(address, engine, true)
    }

    fn listen(address: &str, engine: Engine, may_be_exposed: bool) -> Result<Server, ListenError> {
        let settings = Settings { listen: address.into(), may_be_exposed, ..Settings::default() };
        let runtime = Background::start(settings.runtime()).map_err(ListenError::on(address))?;
        let listening = runtime.wait_for(async move { settings.listen(engine).await })?;
        let (address, (stop, stopped)) = (listening.address, oneshot::channel());
        let task = runtime.spawn(listening.serve(async { _ = stopped.await }));
        Ok(Server { address, runtime, running: Some((stop, task)) })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

/// Waits up to ten seconds for open calls to end.
impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, task)) = self.running.take() {
            drop(stop);
            let _ = self.runtime.wait_for(task);
        }
    }
}

/// All that an operator can set.
#[derive(Clone)]
pub struct Settings {
    pub listen: String,
    /// Whether `listen` may be beyond loopback.
    pub may_be_exposed: bool,
    pub metrics_listen: Option<String>,
    pub limits: Limits,
    pub credentials: Credentials,
    pub shutdown: Shutdown,
    pub search_threads: usize,
    pub max_search_time: Duration,
    /// Lets an oracle limit searches by nodes, so that a finding replays.
    pub max_search_nodes: u64,
}

impl Default for Settings {
    fn default() -> Settings {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Settings {
            listen: "127.0.0.1:50051".into(),
            may_be_exposed: false,
            metrics_listen: None,
            limits: Limits::DEFAULT,
            credentials: Credentials::default(),
            shutdown: Shutdown { delay: Duration::ZERO, drain_time: Duration::from_secs(10) },
            search_threads: (cores - 1).clamp(1, 256),
            max_search_time: Duration::from_secs(30),
            max_search_nodes: u64::MAX,
        }
    }
}

impl Settings {
    pub(crate) fn runtime(&self) -> Builder {
        let mut runtime = Builder::new_multi_thread();
        // Every call may have a search that waits for a time slice, each on a thread. That
        // ends with its work, since the allocator keeps what a thread has used for as long as it lives.
        runtime.max_blocking_threads(2 * self.limits.streams).thread_keep_alive(Duration::ZERO);
        runtime
    }

    /// The calls, put behind the transport.
    pub fn assemble(&self, engine: Engine) -> Arc<State> {
        let metrics = Metrics::new(self.metrics_listen.is_some());
        let pool =
            SearchPool::new(self.search_threads, self.max_search_time, self.max_search_nodes);
        let (shared, lifecycle) =
            (Shared { engine, pool, metrics: metrics.clone() }, Lifecycle::default());
        let routes = calls::routes(shared, &lifecycle, self.limits.message_bytes);
        Arc::new(State::new(self.limits, self.credentials.clone(), routes, metrics, lifecycle))
    }

    pub(crate) async fn listen(&self, engine: Engine) -> Result<Listening, ListenError> {
        let state = self.assemble(engine);
        let (listener, address) = bind(&self.listen, self.may_be_exposed).await?;
        if let Some(metrics_listen) = &self.metrics_listen {
            let (listener, address) = bind(metrics_listen, true).await?;
            tracing::info!(%address, "serving metrics");
            tokio::spawn(transport::serve_probes(listener, Arc::clone(&state)));
        }
        Ok(Listening { address, state, listener, shutdown: self.shutdown })
    }
}

/// A server whose port is open.
pub(crate) struct Listening {
    pub address: SocketAddr,
    pub state: Arc<State>,
    listener: TcpListener,
    shutdown: Shutdown,
}

impl Listening {
    /// Serves until `stop` completes, and then shuts down.
    pub async fn serve(self, stop: impl Future<Output = ()>) {
        transport::listen(self.listener, &self.state, stop, self.shutdown).await;
    }
}

async fn bind(
    address: &str,
    may_be_exposed: bool,
) -> Result<(TcpListener, SocketAddr), ListenError> {
    let found: Vec<_> = lookup_host(address).await.map_err(ListenError::on(address))?.collect();
    if !may_be_exposed && !found.iter().all(|it| it.ip().to_canonical().is_loopback()) {
        return Err(ListenError::on(address)(io::Error::other(Exposed)));
    }
    let listener = TcpListener::bind(&found[..]).await.map_err(ListenError::on(address))?;
    let bound = listener.local_addr().map_err(ListenError::on(address))?;
    Ok((listener, bound))
}
