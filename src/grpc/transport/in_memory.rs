//! The server with no network under it, for the fuzz oracles.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use super::connection;
use super::gate::Admission;
use super::state::State;

/// Serves one connection that came through no listener.
pub async fn serve(state: &Arc<State>, socket: tokio::io::DuplexStream) {
    let never_closing = CancellationToken::new();
    connection::serve(socket, None, Arc::clone(state), Admission::Admitted, never_closing).await;
}

pub fn metrics_page(state: &State) -> Option<String> {
    state.metrics.page()
}

pub fn free_streams(state: &State) -> usize {
    state.call_slots.available_permits()
}
