//! Metrics and health over plain HTTP, for monitors that speak neither gRPC nor TLS.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http::header::CONTENT_TYPE;
use http::{HeaderValue, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use super::gate;
use super::listener::accept;
use super::state::State;

const PROBES_AT_ONCE: usize = 8;
const PROBE_TIME: Duration = Duration::from_secs(5);

/// Answers `GET /metrics` and `GET /health` for ever.
pub(crate) async fn serve(listener: TcpListener, state: Arc<State>) {
    let slots = Arc::new(Semaphore::new(PROBES_AT_ONCE));
    while let Ok(slot) = Arc::clone(&slots).acquire_owned().await {
        let (socket, state) = (accept(&listener).await, Arc::clone(&state));
        let service = hyper::service::service_fn(move |request| {
            std::future::ready(Ok::<_, Infallible>(page(&state, &request)))
        });
        let probe = hyper::server::conn::http1::Builder::new()
            .keep_alive(false)
            .serve_connection(TokioIo::new(socket), service);
        tokio::spawn(async move {
            let _ = tokio::time::timeout(PROBE_TIME, probe).await;
            drop(slot);
        });
    }
}

fn page<T>(state: &State, request: &Request<T>) -> Response<String> {
    if let Some(health) = gate::health_page(request, &state.lifecycle) {
        return health.map(String::from);
    }
    let mut response = Response::new(String::new());
    match (request.uri().path() == "/metrics").then(|| state.metrics.page()).flatten() {
        Some(metrics) => {
            let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
            response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(kind));
            *response.body_mut() = metrics;
        }
        None => *response.status_mut() = StatusCode::NOT_FOUND,
    }
    response
}
