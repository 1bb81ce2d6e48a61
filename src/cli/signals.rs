//! Signals. Each is caught from the moment that its future or stream is made.

#[cfg(unix)]
use tokio::signal::unix::{SignalKind, signal};

use super::failure::Failure;

/// Ctrl-C or SIGTERM.
#[cfg(unix)]
pub(super) fn stop() -> Result<impl Future<Output = i32>, Failure> {
    first_of(vec![SignalKind::interrupt(), SignalKind::terminate()])
}

/// Each signal that would end the process. One that it was told to ignore, as by nohup, stays ignored.
#[cfg(unix)]
pub(super) fn fatal() -> Result<impl Future<Output = i32>, Failure> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    // Only Linux tells which those are without `unsafe`.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    let mut kinds = [SIGINT, SIGTERM, SIGHUP, SIGQUIT].map(SignalKind::from_raw).to_vec();
    kinds.retain(|kind| ignored.unwrap_or(0) >> (kind.as_raw_value() - 1) & 1 == 0);
    first_of(kinds)
}

#[cfg(unix)]
fn first_of(kinds: Vec<SignalKind>) -> Result<impl Future<Output = i32>, Failure> {
    let signals: Result<Vec<_>, _> =
        kinds.into_iter().map(|kind| signal(kind).map(|caught| (kind, caught))).collect();
    let mut signals = signals.map_err(Failure::io("catch", "signals"))?;
    Ok(std::future::poll_fn(move |context| {
        let mut each = signals.iter_mut();
        let arrived = each.find_map(|(kind, it)| it.poll_recv(context).is_ready().then_some(*kind));
        arrived.map_or(std::task::Poll::Pending, |kind| kind.as_raw_value().into())
    }))
}

#[cfg(windows)]
pub(super) fn stop() -> Result<impl Future<Output = i32>, Failure> {
    let mut ctrl_c = tokio::signal::windows::ctrl_c().map_err(Failure::io("catch", "Ctrl-C"))?;
    Ok(async move {
        ctrl_c.recv().await;
        signal_hook::consts::SIGINT
    })
}

#[cfg(windows)]
pub(super) use stop as fatal;

/// Ends the process as the signal would have, since a shell stops a loop only for that.
pub(super) fn die_of(signal: i32) -> ! {
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal)
}

/// Each SIGHUP, which asks a server to read its files again.
#[cfg(unix)]
pub(super) fn hang_ups() -> Result<impl futures_util::Stream<Item = ()> + Unpin, Failure> {
    let mut hang_up = signal(SignalKind::hangup()).map_err(Failure::io("catch", "signals"))?;
    Ok(futures_util::stream::poll_fn(move |context| hang_up.poll_recv(context)))
}

#[cfg(windows)]
pub(super) fn hang_ups() -> Result<impl futures_util::Stream<Item = ()> + Unpin, Failure> {
    Ok(futures_util::stream::empty())
}
