//! Prometheus metrics, and the log line for each call.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use http::header::CONTENT_TYPE;
use http::{HeaderValue, Response, StatusCode};
use hyper_util::rt::TokioIo;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tonic::Code;

use super::listener::accept;
use super::routes::Method;
use crate::grpc::{convert, pb};
use crate::judge::Stopped;
use crate::problem::Answer;

const SCRAPES_AT_ONCE: usize = 8;
const SCRAPE_TIME: Duration = Duration::from_secs(5);

type Labels<const N: usize> = [(&'static str, String); N];

/// Records nothing, and costs nothing, unless it is enabled.
#[derive(Clone, Debug)]
pub(crate) struct Metrics(Option<Arc<Instruments>>);

#[derive(Debug)]
struct Instruments {
    registry: Registry,
    calls: Family<Labels<2>, Counter>,
    seconds: Family<Labels<1>, Histogram>,
    answers: [Counter; Answer::ALL.len()],
    undecided: Counter,
    rejections: Family<Labels<1>, Counter>,
    open_streams: Gauge,
    open_connections: Gauge,
}

impl Instruments {
    fn new() -> Instruments {
        let mut registry = Registry::with_prefix("oxo");
        let (calls, rejections) = (Family::default(), Family::default());
        let (open_streams, open_connections) = (Gauge::default(), Gauge::default());
        let seconds: Family<_, _> =
            Family::new_with_constructor(|| Histogram::new(exponential_buckets(25e-6, 4.0, 12)));
        let cases = Family::<Labels<1>, Counter>::default();
        let cases_with = |answer: &str| cases.get_or_create_owned(&[("answer", answer.to_owned())]);
        let (answers, undecided) =
            (Answer::ALL.map(|answer| cases_with(answer.name())), cases_with("undecided"));
        registry.register("calls", "Calls ended, by method and status", calls.clone());
        registry.register("call_duration_seconds", "How long calls lasted", seconds.clone());
        registry.register("cases", "Boards judged, by answer", cases);
        registry.register("rejections", "Boards and files rejected, by code", rejections.clone());
        registry.register("open_streams", "Calls in progress", open_streams.clone());
        registry.register("open_connections", "Connections open", open_connections.clone());
        Instruments {
            registry,
            calls,
            seconds,
            answers,
            undecided,
            rejections,
            open_streams,
            open_connections,
        }
    }

    fn count_answers(&self, answers: impl Iterator<Item = Answer>) {
        let mut tally = [0; Answer::ALL.len()];
        answers.for_each(|answer| tally[answer as usize] += 1);
        for (counter, count) in self.answers.iter().zip(tally).filter(|&(_, count)| count > 0) {
            counter.inc_by(count);
        }
    }

    fn count_rejection(&self, code: &str) {
        self.rejections.get_or_create(&[("code", code.to_owned())]).inc();
    }
}

impl Metrics {
    pub(crate) fn new(enabled: bool) -> Metrics {
        Metrics(enabled.then(|| Arc::new(Instruments::new())))
    }

    pub(crate) fn count_results(&self, results: &[pb::CaseResult]) {
        use pb::case_result::Outcome;
        let Some(instruments) = &self.0 else { return };
        instruments.count_answers(results.iter().filter_map(|result| {
            match result.outcome.as_ref()? {
                Outcome::Answer(number) => return convert::answer_from(*number),
                Outcome::Rejection(why) => instruments.count_rejection(&why.code),
                Outcome::Undecided(_) => _ = instruments.undecided.inc(),
            }
            None
        }));
    }

    pub(crate) fn count_file(&self, answers: &[Answer], stopped: Option<&Stopped>) {
        let Some(instruments) = &self.0 else { return };
        instruments.count_answers(answers.iter().copied());
        match stopped {
            Some(Stopped::Rejected(why)) => instruments.count_rejection(why.code()),
            Some(Stopped::Undecided(_)) => _ = instruments.undecided.inc(),
            None => {}
        }
    }

    pub(super) fn open_connection(&self) -> Option<Raised> {
        self.0.as_ref().map(|instruments| Raised::new(&instruments.open_connections))
    }

    pub(super) fn open_call(&self, method: Method) -> CallRecord {
        let is_observed = self.0.is_some() || tracing::enabled!(tracing::Level::DEBUG);
        CallRecord {
            metrics: self.clone(),
            method,
            status: None,
            began: is_observed.then(Instant::now),
            _open: self.0.as_ref().map(|instruments| Raised::new(&instruments.open_streams)),
        }
    }
}

/// Holds a gauge one higher.
pub(super) struct Raised(Gauge);

impl Raised {
    fn new(gauge: &Gauge) -> Raised {
        gauge.inc();
        Raised(gauge.clone())
    }
}

impl Drop for Raised {
    fn drop(&mut self) {
        self.0.dec();
    }
}

/// Records a call when it is dropped, however it ended.
pub(super) struct CallRecord {
    metrics: Metrics,
    method: Method,
    status: Option<Code>,
    began: Option<Instant>,
    _open: Option<Raised>,
}

impl CallRecord {
    /// `None` stands for a client that has gone.
    pub fn end(&mut self, status: Option<Code>) {
        self.status = status;
    }
}

impl Drop for CallRecord {
    fn drop(&mut self) {
        let Some(began) = self.began else { return };
        let (seconds, status) =
            (began.elapsed().as_secs_f64(), self.status.unwrap_or(Code::Cancelled));
        tracing::debug!(method = ?self.method, ?status, seconds, "call ended");
        if let Some(instruments) = &self.metrics.0 {
            let method = ("method", format!("{:?}", self.method));
            instruments
                .calls
                .get_or_create(&[method.clone(), ("status", format!("{status:?}"))])
                .inc();
            instruments.seconds.get_or_create(&[method]).observe(seconds);
        }
    }
}

/// Answers `GET /metrics` for ever.
pub(super) async fn serve(listener: TcpListener, metrics: Metrics) {
    let Some(instruments) = metrics.0 else { return };
    let slots = Arc::new(Semaphore::new(SCRAPES_AT_ONCE));
    while let Ok(slot) = Arc::clone(&slots).acquire_owned().await {
        let (socket, instruments) = (accept(&listener).await, Arc::clone(&instruments));
        let service = hyper::service::service_fn(move |request| {
            std::future::ready(Ok::<_, Infallible>(page(
                &instruments.registry,
                request.uri().path(),
            )))
        });
        let scrape = hyper::server::conn::http1::Builder::new()
            .keep_alive(false)
            .serve_connection(TokioIo::new(socket), service);
        tokio::spawn(async move {
            let _ = tokio::time::timeout(SCRAPE_TIME, scrape).await;
            drop(slot);
        });
    }
}

fn page(registry: &Registry, path: &str) -> Response<String> {
    let mut response = Response::new(String::new());
    if path != "/metrics" {
        *response.status_mut() = StatusCode::NOT_FOUND;
    } else if prometheus_client::encoding::text::encode(response.body_mut(), registry).is_ok() {
        let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(kind));
    } else {
        *response.status_mut() = StatusCode::INTERNAL_SERVER_ERROR;
    }
    response
}
