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
use crate::text::value_name;

type Labels<const N: usize> = [(&'static str, String); N];
/// By one label, whose values are Oxo's own words.
type Counts = Family<[(&'static str, &'static str); 1], Counter>;

/// Records nothing, and costs nothing, unless it is enabled.
#[derive(Clone, Debug)]
pub(crate) struct Metrics(Option<Arc<Instruments>>);

#[derive(Debug)]
struct Instruments {
    calls: Family<Labels<2>, Counter>,
    seconds: Family<Labels<1>, Histogram>,
    cases: Counts,
    moves: Counts,
    rejections: Family<Labels<1>, Counter>,
    open_streams: Gauge,
    open_connections: Gauge,
}

impl Instruments {
    fn new() -> Instruments {
        let buckets = || Histogram::new(exponential_buckets(25e-6, 4.0, 12));
        let seconds: Family<_, _> = Family::new_with_constructor(buckets);
        let (calls, cases, moves, rejections, open_streams, open_connections) = Default::default();
        let instruments = Instruments {
            calls,
            seconds,
            cases,
            moves,
            rejections,
            open_streams,
            open_connections,
        };
        // A rate can be taken only of a series that was there before its first event.
        for answer in Answer::ALL.map(Answer::name).into_iter().chain(["undecided", "none"]) {
            instruments.count_cases(answer, 0);
        }
        instruments
    }

    fn count_cases(&self, answer: &'static str, count: u64) {
        self.cases.get_or_create(&[("answer", answer)]).inc_by(count);
    }

    fn registry(&self) -> Registry {
        let mut all = Registry::with_prefix("oxo");
        all.register("moves", "Moves graded, by grade", self.moves.clone());
        all.register("calls", "Calls ended, by method and status", self.calls.clone());
        all.register("call_duration_seconds", "How long calls lasted", self.seconds.clone());
        all.register("cases", "Boards judged, by answer", self.cases.clone());
        all.register("rejections", "Boards and files rejected, by code", self.rejections.clone());
        all.register("open_streams", "Calls in progress", self.open_streams.clone());
        all.register("open_connections", "Connections open", self.open_connections.clone());
        all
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
        for (answer, count) in Answer::ALL.into_iter().zip(tally).filter(|&(_, count)| count > 0) {
            instruments.count_cases(answer.name(), count);
        }
    }

    /// Counts a board by its value, and the `grades` of the moves that came with it.
    pub(crate) fn count_analysis(
        &self,
        analysis: &Analysis,
        grades: impl IntoIterator<Item = Grade>,
    ) {
        let Some(instruments) = &self.0 else { return };
        instruments.count_cases(analysis.value.map_or("none", value_name), 1);
        for grade in grades {
            instruments.moves.get_or_create(&[("grade", grade.name())]).inc();
        }
    }

    pub(crate) fn count_rejection(&self, code: &str) {
        let Some(instruments) = &self.0 else { return };
        instruments.rejections.get_or_create(&[("code", code.to_owned())]).inc();
    }

    pub(crate) fn count_undecided(&self) {
        self.0.as_ref().inspect(|instruments| instruments.count_cases("undecided", 1));
    }

    /// Every metric, as Prometheus reads them.
    pub(super) fn page(&self) -> Option<String> {
        let mut page = String::new();
        prometheus_client::encoding::text::encode(&mut page, &self.0.as_ref()?.registry()).ok()?;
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
        let _open = self.0.as_ref().map(|instruments| Raised::new(&instruments.open_streams));
        let began = is_observed.then(Instant::now);
        CallRecord { metrics: self, method, call, status: None, began, _open }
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
            let labels = [method.clone(), ("status", format!("{status:?}"))];
            instruments.calls.get_or_create(&labels).inc();
            instruments.seconds.get_or_create(&[method]).observe(seconds);
        }
    }
}
