//! The calls, put behind the transport.

use std::sync::Arc;

use super::calls::{self, SearchPool, Shared};
use super::transport::{Credentials, Lifecycle, Limits, Metrics, State};
use crate::judge::Engine;

pub(crate) fn assemble(
    engine: Engine,
    pool: SearchPool,
    limits: Limits,
    credentials: Credentials,
    has_metrics: bool,
) -> Arc<State> {
    let (metrics, lifecycle) = (Metrics::new(has_metrics), Lifecycle::default());
    let shared = Shared { engine, pool, metrics: metrics.clone() };
    let routes = calls::routes(shared, &lifecycle, limits.message_bytes);
    Arc::new(State::new(limits, credentials, routes, metrics, lifecycle))
}
