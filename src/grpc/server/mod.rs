//! The server around the service.
//!
//! tonic supplies the codecs and the services, and h2 the protocol. tonic's own transport is not
//! used: it has no connection cap or handshake timer, spins when descriptors run out, applies
//! deadlines and limits only until a handler has *returned* its stream, and cannot hold many small
//! unread messages. From the outside in:
//!
//! | File | Job |
//! |---|---|
//! | `listener` | accepts connections up to a cap, and drains them at shutdown |
//! | `connection` | TLS and HTTP/2 for one connection, closed when idle |
//! | `call` | runs one call, and cuts it short at a limit |
//! | `gate`, `routes` | admit a call, and pass it to a service |
//! | `upload`, `reply` | a call's two byte streams, under flow control |

mod call;
mod connection;
mod gate;
mod listener;
mod metrics;
mod rationed;
mod reply;
mod routes;
mod settings;
mod tls;
mod upload;

use std::net::SocketAddr;
use std::sync::Arc;

pub(super) use call::Call;
pub(super) use connection::{CONNECTION_WINDOW, MAX_FRAME_BYTES, STREAM_WINDOW};
pub(super) use metrics::Metrics;
pub(crate) use settings::{Limits, Settings, Token};
pub(crate) use tls::{TlsError, TlsFiles, certificates, private_key};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;

use super::pool::SearchPool;
use super::service::Service;
use crate::judge::Engine;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ServeError {
    #[error("cannot listen on {address}: {cause}")]
    Listen { address: String, cause: std::io::Error },
    #[error(transparent)]
    Tls(#[from] TlsError),
    #[error("cannot describe the API for reflection: {0}")]
    Reflection(#[from] tonic_reflection::server::Error),
}

/// What every connection and call shares.
pub(crate) struct Server {
    limits: Limits,
    token: Option<Token>,
    tls: Option<TlsAcceptor>,
    routes: routes::Routes,
    metrics: Metrics,
    call_slots: Arc<Semaphore>,
    /// Shutdown has begun.
    draining: CancellationToken,
    /// The time for open calls to finish has passed.
    drained: CancellationToken,
}

impl Server {
    pub(crate) async fn new(
        engine: Engine,
        settings: &Settings,
    ) -> Result<Arc<Server>, ServeError> {
        let limits = settings.limits;
        let metrics = Metrics::new(settings.metrics_listen.is_some());
        let pool = SearchPool::new(limits.search_threads, limits.search_time);
        let service = Service::new(engine, pool, metrics.clone());
        Ok(Arc::new(Server {
            limits,
            token: settings.token.clone(),
            tls: settings.tls.as_ref().map(TlsFiles::acceptor).transpose()?,
            routes: routes::Routes::new(service, limits.message_bytes).await?,
            metrics,
            call_slots: Arc::new(Semaphore::new(limits.streams)),
            draining: CancellationToken::new(),
            drained: CancellationToken::new(),
        }))
    }

    /// Serves one connection that came through no listener.
    #[cfg(any(test, feature = "fuzzing"))]
    pub(crate) async fn serve_in_memory(self: &Arc<Self>, socket: tokio::io::DuplexStream) {
        let admission = gate::Admission::Admitted;
        connection::serve(socket, Arc::clone(self), admission, CancellationToken::new()).await;
    }
}

/// Serves until `shutdown` completes, and then drains.
pub(crate) async fn serve(
    engine: Engine,
    settings: &Settings,
    shutdown: impl Future<Output = ()>,
) -> Result<(), ServeError> {
    let server = Server::new(engine, settings).await?;
    let (listener, address) = bind(&settings.listen).await?;
    if let Some(metrics_listen) = &settings.metrics_listen {
        let (listener, address) = bind(metrics_listen).await?;
        tracing::info!(%address, "serving metrics");
        tokio::spawn(metrics::serve(listener, server.metrics.clone()));
    }
    if !address.ip().to_canonical().is_loopback() {
        warn_of_exposure(settings);
    }
    tracing::info!(%address, tls = settings.tls.is_some(), token = settings.token.is_some(), "listening");
    listener::run(listener, &server, shutdown).await;
    Ok(())
}

async fn bind(address: &str) -> Result<(TcpListener, SocketAddr), ServeError> {
    let failed = |cause| ServeError::Listen { address: address.to_owned(), cause };
    let listener = TcpListener::bind(address).await.map_err(failed)?;
    let bound = listener.local_addr().map_err(failed)?;
    Ok((listener, bound))
}

fn warn_of_exposure(settings: &Settings) {
    if settings.tls.is_none() {
        tracing::warn!("reachable beyond loopback without TLS: see --tls-cert");
    }
    if settings.token.is_none() && settings.tls.as_ref().is_none_or(|tls| tls.client_ca.is_none()) {
        tracing::warn!(
            "reachable beyond loopback by any client: see --token-file and --tls-client-ca"
        );
    }
}
