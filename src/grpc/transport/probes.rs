//! Metrics and health over plain HTTP, for monitors that speak neither gRPC nor TLS.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http::header::CONTENT_TYPE;
use http::{HeaderValue, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use super::listener::accept;
use super::pages;
use super::state::State;

/// One more ends the oldest. A real probe is over in a moment, so idle connections cannot hold it up.
const PROBES_AT_ONCE: usize = 16;
const PROBE_TIME: Duration = Duration::from_secs(5);

/// Answers `GET /metrics` and `GET /health` for ever.
pub(crate) async fn serve(listener: TcpListener, state: Arc<State>) {
    let mut probes: VecDeque<AbortOnDropHandle<_>> = VecDeque::new();
    loop {
        let (socket, state) = (accept(&listener).await, Arc::clone(&state));
        let service = hyper::service::service_fn(move |request| {
            std::future::ready(Ok::<_, Infallible>(page(&state, &request)))
        });
        let probe = hyper::server::conn::http1::Builder::new()
            .keep_alive(false)
            .serve_connection(TokioIo::new(socket), service);
        probes.retain(|probe| !probe.is_finished());
        if probes.len() == PROBES_AT_ONCE {
            probes.pop_front();
        }
        let probe = tokio::spawn(tokio::time::timeout(PROBE_TIME, probe));
        probes.push_back(AbortOnDropHandle::new(probe));
        // So that a burst of connections does not end a probe before it has had a turn.
        tokio::task::yield_now().await;
    }
}

fn page<T>(state: &State, request: &Request<T>) -> Response<String> {
    if let Some(health) = pages::health_page(request, &state.lifecycle) {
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
