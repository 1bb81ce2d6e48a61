//! What a handler has to work with.

use std::sync::Arc;
use std::time::Duration;

use super::searches::{SearchPool, Searches};
use crate::grpc::transport::{CallContext, Metrics};
use crate::judge::Engine;

/// The same for all calls.
#[derive(Debug)]
pub(crate) struct Shared {
    pub engine: Engine,
    pub pool: SearchPool,
    pub metrics: Metrics,
}

/// Made for one call.
#[derive(Clone, Debug)]
pub(super) struct Handler {
    pub shared: Arc<Shared>,
    pub call: Arc<CallContext>,
}

impl Handler {
    /// The searches of this call, which asked for `time` for each.
    pub fn searches(&self, time: Option<Duration>) -> Searches {
        self.shared.pool.searches(&self.call, time)
    }
}
