//! Prometheus metrics, and the log line for each call.

use std::sync::Arc;
use std::time::Instant;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tonic::Code;

use super::context::CallContext;
use crate::problem::{Analysis, Answer, Grade};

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
    /// Boards that are analysed, and are unreachable or leave the turn open.
    without_value: Counter,
    moves: Family<[(&'static str, &'static str); 1], Counter>,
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
        let (without_value, moves) = (cases_with("none"), Family::default());
        registry.register("moves", "Moves graded, by grade", moves.clone());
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
            without_value,
            moves,
            rejections,
            open_streams,
            open_connections,
        }
    }
}

impl Metrics {
    pub(crate) fn new(enabled: bool) -> Metrics {
        Metrics(enabled.then(|| Arc::new(Instruments::new())))
    }

    pub(crate) fn count_answers(&self, answers: impl Iterator<Item = Answer>) {
        let Some(instruments) = &self.0 else { return };
        let mut tally = [0; Answer::ALL.len()];
        answers.for_each(|answer| tally[answer as usize] += 1);
        for (counter, count) in
            instruments.answers.iter().zip(tally).filter(|&(_, count)| count > 0)
        {
            counter.inc_by(count);
        }
    }

    /// Counts a board by its value, and the `grades` of the moves that came with it.
    pub(crate) fn count_analysis(
        &self,
        analysis: &Analysis,
        grades: impl IntoIterator<Item = Grade>,
    ) {
        let Some(instruments) = &self.0 else { return };
        let counter = match analysis.value {
            Some(Ok(outcome)) => &instruments.answers[Answer::from(outcome) as usize],
            Some(Err(_)) => &instruments.undecided,
            None => &instruments.without_value,
        };
        counter.inc();
        for grade in grades {
            instruments.moves.get_or_create(&[("grade", grade.name())]).inc();
        }
    }

    pub(crate) fn count_rejection(&self, code: &str) {
        self.0.as_ref().inspect(|instruments| {
            _ = instruments.rejections.get_or_create(&[("code", code.to_owned())]).inc()
        });
    }

    pub(crate) fn count_undecided(&self) {
        self.0.as_ref().inspect(|instruments| _ = instruments.undecided.inc());
    }

    /// Every metric, as Prometheus reads them.
    pub(super) fn page(&self) -> Option<String> {
        let mut page = String::new();
        prometheus_client::encoding::text::encode(&mut page, &self.0.as_ref()?.registry).ok()?;
        Some(page)
    }

    pub(super) fn open_connection(&self) -> Option<Raised> {
        self.0.as_ref().map(|instruments| Raised::new(&instruments.open_connections))
    }

    pub(super) fn open_call<'a>(
        &'a self,
        method: &'a str,
        call: &'a CallContext,
    ) -> CallRecord<'a> {
        let is_observed = self.0.is_some() || tracing::enabled!(tracing::Level::DEBUG);
        CallRecord {
            metrics: self,
            method,
            call,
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
pub(super) struct CallRecord<'a> {
    metrics: &'a Metrics,
    method: &'a str,
    call: &'a CallContext,
    status: Option<Code>,
    began: Option<Instant>,
    _open: Option<Raised>,
}

impl CallRecord<'_> {
    /// `None` stands for a client that has gone.
    pub fn end(&mut self, status: Option<Code>) {
        self.status = status;
    }
}

impl Drop for CallRecord<'_> {
    fn drop(&mut self) {
        let Some(began) = self.began else { return };
        let (seconds, status) =
            (began.elapsed().as_secs_f64(), self.status.unwrap_or(Code::Cancelled));
        let peer = self.call.peer.filter(|_| status != Code::Ok).map(tracing::field::display);
        let cause = self.call.cause.get();
        tracing::debug!(method = %self.method, ?status, seconds, peer, cause, "call ended");
        if let Some(instruments) = &self.metrics.0 {
            let method = ("method", self.method.to_owned());
            instruments
                .calls
                .get_or_create(&[method.clone(), ("status", format!("{status:?}"))])
                .inc();
            instruments.seconds.get_or_create(&[method]).observe(seconds);
        }
    }
}
