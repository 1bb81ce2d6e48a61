//! What a handler has to work with.

use std::sync::Arc;

use super::searches::SearchPool;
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
