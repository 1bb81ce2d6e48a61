//! The server on a network.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;

use super::transport::{self, Credentials, State};

#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {address}: {cause}")]
pub(crate) struct ListenError {
    address: String,
    cause: std::io::Error,
}

/// Where to listen, and how long open calls may go on at shutdown.
#[derive(Debug)]
pub(crate) struct Settings {
    pub listen: String,
    pub metrics_listen: Option<String>,
    pub drain_time: Duration,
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
    transport::listen(listener, state, shutdown, settings.drain_time).await;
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
