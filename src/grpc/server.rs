//! The server: the calls, behind the transport.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;

use super::calls::{self, SearchPool, Shared};
use super::transport::{self, Credentials, Lifecycle, Limits, Metrics, State};
use crate::judge::Engine;

#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {address}: {cause}")]
pub(crate) struct ListenError {
    address: String,
    cause: std::io::Error,
}

/// What an operator decides.
#[derive(Debug)]
pub(crate) struct Settings {
    pub listen: String,
    pub metrics_listen: Option<String>,
    pub limits: Limits,
    pub search_time: Duration,
    pub search_threads: usize,
}

pub(crate) fn assemble(
    engine: Engine,
    settings: &Settings,
    credentials: Credentials,
) -> Arc<State> {
    assemble_with(
        engine,
        SearchPool::new(settings.search_threads, settings.search_time),
        settings,
        credentials,
    )
}

/// A server whose searches stop after so many nodes, and so at the same place on every run.
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) fn assemble_for_oracle(
    engine: Engine,
    limits: Limits,
    credentials: Credentials,
    nodes: u64,
) -> Arc<State> {
    let search_time = Duration::from_secs(3600);
    let settings = Settings {
        listen: String::new(),
        metrics_listen: Some(String::new()),
        limits,
        search_time,
        search_threads: 1,
    };
    let mut pool = SearchPool::new(1, search_time);
    pool.max_nodes = nodes;
    assemble_with(engine, pool, &settings, credentials)
}

fn assemble_with(
    engine: Engine,
    pool: SearchPool,
    settings: &Settings,
    credentials: Credentials,
) -> Arc<State> {
    let (metrics, lifecycle) =
        (Metrics::new(settings.metrics_listen.is_some()), Lifecycle::default());
    let shared = Shared { engine, pool, metrics: metrics.clone() };
    let routes = calls::routes(shared, &lifecycle, settings.limits.message_bytes);
    Arc::new(State::new(settings.limits, credentials, routes, metrics, lifecycle))
}

/// Serves until `shutdown` completes, and then drains. `credentials` are those of `state`.
pub(crate) async fn serve(
    state: &Arc<State>,
    settings: &Settings,
    credentials: &Credentials,
    shutdown: impl Future<Output = ()>,
) -> Result<(), ListenError> {
    let (listener, address) = bind(&settings.listen).await?;
    if let Some(metrics_listen) = &settings.metrics_listen {
        let (listener, address) = bind(metrics_listen).await?;
        tracing::info!(%address, "serving metrics");
        tokio::spawn(transport::serve_probes(listener, Arc::clone(state)));
    }
    if !address.ip().to_canonical().is_loopback() {
        warn_of_exposure(credentials);
    }
    tracing::info!(%address, tls = credentials.tls.is_some(), token = credentials.token.is_some(), "listening");
    transport::listen(listener, state, shutdown).await;
    Ok(())
}

async fn bind(address: &str) -> Result<(TcpListener, SocketAddr), ListenError> {
    let failed = |cause| ListenError { address: address.to_owned(), cause };
    let listener = TcpListener::bind(address).await.map_err(failed)?;
    let bound = listener.local_addr().map_err(failed)?;
    Ok((listener, bound))
}

fn warn_of_exposure(credentials: &Credentials) {
    if credentials.tls.is_none() {
        tracing::warn!("reachable beyond loopback without TLS: see --tls-cert");
    }
    if credentials.token.is_none() && !credentials.demands_certificate {
        tracing::warn!(
            "reachable beyond loopback by any client: see --token-file and --tls-client-ca"
        );
    }
}
