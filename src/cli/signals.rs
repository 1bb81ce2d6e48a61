//! Requests to stop. Each function starts to catch them, and returns a future for the first.

#[cfg(unix)]
use tokio::signal::unix::{SignalKind, signal};

use super::failure::Failure;

/// Ctrl-C or SIGTERM.
#[cfg(unix)]
pub(super) fn stop() -> Result<impl Future<Output = ()>, Failure> {
    first_of([SignalKind::interrupt(), SignalKind::terminate()])
}

/// Also the signals by which a terminal ends its jobs.
#[cfg(unix)]
pub(super) fn stop_or_hang_up() -> Result<impl Future<Output = ()>, Failure> {
    first_of([
        SignalKind::interrupt(),
        SignalKind::terminate(),
        SignalKind::hangup(),
        SignalKind::quit(),
    ])
}

#[cfg(unix)]
fn first_of<const N: usize>(kinds: [SignalKind; N]) -> Result<impl Future<Output = ()>, Failure> {
    let signals: Result<Vec<_>, _> = kinds.into_iter().map(signal).collect();
    let mut signals = signals.map_err(Failure::io("catch", "signals"))?;
    Ok(async move {
        futures_util::future::select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv())))
            .await;
    })
}

#[cfg(not(unix))]
pub(super) fn stop() -> Result<impl Future<Output = ()>, Failure> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}

#[cfg(not(unix))]
pub(super) use stop as stop_or_hang_up;

/// Each SIGHUP, which asks a server to read its files again.
#[cfg(unix)]
pub(super) fn hang_ups() -> Result<impl futures_util::Stream<Item = ()> + Unpin, Failure> {
    let mut hang_up = signal(SignalKind::hangup()).map_err(Failure::io("catch", "signals"))?;
    Ok(futures_util::stream::poll_fn(move |context| hang_up.poll_recv(context)))
}

#[cfg(not(unix))]
pub(super) fn hang_ups() -> Result<impl futures_util::Stream<Item = ()> + Unpin, Failure> {
    Ok(futures_util::stream::empty())
}
