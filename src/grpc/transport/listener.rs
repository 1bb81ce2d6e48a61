//! Accepts connections up to a cap, and drains them at shutdown.

use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::call::GRACE;
use super::connection;
use super::gate::Admission;
use super::phase::{Phase, Shutdown};
use super::state::State;

/// Connections beyond the cap that may be open at once, each just long enough to be told why.
const REFUSALS_AT_ONCE: usize = 32;
const ACCEPT_BACKOFF: Duration = Duration::from_millis(50);

/// Connections that are told together to close.
#[derive(Default)]
struct Generation {
    tasks: TaskTracker,
    closing: CancellationToken,
}

impl Generation {
    async fn close(&self) {
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }
}

struct Acceptor<'a> {
    listener: TcpListener,
    state: &'a Arc<State>,
    slots: Arc<Semaphore>,
    refusal_slots: Arc<Semaphore>,
}

pub(crate) async fn run(
    listener: TcpListener,
    state: &Arc<State>,
    stop: impl Future<Output = ()>,
    Shutdown { delay, drain_time }: Shutdown,
) {
    let slots = Arc::new(Semaphore::new(state.limits.connections));
    let refusal_slots = Arc::new(Semaphore::new(REFUSALS_AT_ONCE));
    let acceptor = Acceptor { listener, state, slots, refusal_slots };
    let (early, late) = (Generation::default(), Generation::default());
    acceptor.accept_until(stop, &early).await;

    if !delay.is_zero() {
        tracing::info!(seconds = delay.as_secs_f64(), "delaying the shutdown");
        state.lifecycle.enter(Phase::Leaving);
        acceptor.accept_until(sleep(delay), &early).await;
    }

    tracing::info!(seconds = drain_time.as_secs_f64(), "draining");
    state.lifecycle.enter(Phase::Draining);
    // The port stays open while the early connections drain, so that a probe sees NOT_SERVING and
    // a proxy that has not yet noticed loses no call.
    let drain = async {
        acceptor.accept_until(early.close(), &late).await;
        drop(acceptor);
        late.close().await;
    };
    if timeout(drain_time, drain).await.is_err() {
        tracing::warn!("ending the calls that are still open");
        state.lifecycle.enter(Phase::Ending);
        let _ = timeout(GRACE, async { tokio::join!(early.close(), late.close()) }).await;
    }
    tracing::info!("stopped");
}

impl Acceptor<'_> {
    async fn accept_until(&self, stop: impl Future<Output = ()>, generation: &Generation) {
        let accept_for_ever = async {
            loop {
                self.admit(accept(&self.listener).await, generation);
            }
        };
        tokio::select! {
            () = stop => {}
            () = accept_for_ever => {}
        }
    }

    fn admit(&self, socket: TcpStream, generation: &Generation) {
        let (slot, admission) = match Arc::clone(&self.slots).try_acquire_owned() {
            Ok(slot) => (slot, Admission::Admitted),
            Err(_) => match Arc::clone(&self.refusal_slots).try_acquire_owned() {
                Ok(slot) => (slot, Admission::OverLimit),
                Err(_) => return,
            },
        };
        // Without this, each small exchange waits about 40 ms for a delayed acknowledgement.
        let _ = socket.set_nodelay(true);
        let peer = socket.peer_addr().ok();
        let (state, closing) = (Arc::clone(self.state), generation.closing.clone());
        let serving = connection::serve(socket, peer, state, admission, closing);
        generation.tasks.spawn(async move {
            serving.await;
            drop(slot);
        });
    }
}

/// The next connection. An error such as "too many open files" lasts until something closes, so
/// trying again at once would spin.
pub(super) async fn accept(listener: &TcpListener) -> TcpStream {
    let mut reported = false;
    loop {
        match listener.accept().await {
            Ok((socket, _)) => return socket,
            Err(error) if !std::mem::replace(&mut reported, true) => {
                tracing::warn!(%error, "cannot accept connections for now");
            }
            Err(_) => sleep(ACCEPT_BACKOFF).await,
        }
    }
}
