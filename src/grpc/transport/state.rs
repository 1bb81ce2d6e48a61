//! What every connection and call shares.

use std::sync::Arc;

use parking_lot::RwLock;
use tokio::sync::Semaphore;

use super::credentials::Credentials;
use super::limits::Limits;
use super::memory::Memory;
use super::metrics::Metrics;
use super::phase::Lifecycle;
use super::route::Route;

pub struct State {
    pub(super) limits: Limits,
    pub(super) metrics: Metrics,
    pub(super) lifecycle: Lifecycle,
    pub(super) memory: Arc<Memory>,
    /// One for each call that may be at work on a second or later work quota.
    pub(super) busy_calls: Semaphore,
    pub(super) call_slots: Arc<Semaphore>,
    pub(super) credentials: RwLock<Credentials>,
    routes: Vec<Route>,
    /// For any other path.
    fallback: Route,
}

impl State {
    pub(in crate::grpc) fn new(
        limits: Limits,
        credentials: Credentials,
        (routes, fallback): (Vec<Route>, Route),
        metrics: Metrics,
        lifecycle: Lifecycle,
    ) -> State {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        State {
            limits,
            metrics,
            lifecycle,
            memory: Arc::new(Memory::new(limits.memory_bytes)),
            busy_calls: Semaphore::new(2 * cores),
            call_slots: Arc::new(Semaphore::new(limits.streams)),
            credentials: RwLock::new(credentials),
            routes,
            fallback,
        }
    }

    pub(super) fn route(&self, path: &str) -> &Route {
        self.routes.iter().find(|route| route.path == path).unwrap_or(&self.fallback)
    }

    /// Later connections and calls meet these. Those that are open go on.
    pub fn replace_credentials(&self, credentials: Credentials) {
        *self.credentials.write() = credentials;
    }

    /// The memory that calls and connections hold now, by their own account.
    pub fn bytes_held(&self) -> usize {
        self.memory.total()
    }

    /// The most that they have held since this was last asked.
    pub fn take_peak_bytes(&self) -> usize {
        self.memory.take_peak()
    }
}
