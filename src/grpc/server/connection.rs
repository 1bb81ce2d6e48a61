//! One connection: TLS, HTTP/2, and when to close it.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use futures_util::FutureExt;
use hyper::server::conn::http2;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::call::{self, GRACE};
use super::{Server, gate};

/// The time to shake hands, and then again to make a first call.
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// The same for a connection that will only be refused.
const REFUSAL_TIME: Duration = Duration::from_secs(2);
const PING_TIME: Duration = Duration::from_secs(20);
const MAX_LOCAL_ERROR_RESETS: usize = 1024;

/// h2 keeps each unread frame separately, so a stalled stream of one-board messages takes about 14
/// times its window in memory. That is why this is so small.
const STREAM_WINDOW: u32 = 64 << 10;
/// h2 also charges unread frames under 256 bytes to a budget of half the connection window, and
/// drops the connection when it is spent. The largest window HTTP/2 allows covers 1,000 stalled
/// streams of one-board messages, and costs nothing: the stream windows bound the memory.
pub(crate) const CONNECTION_WINDOW: u32 = (1 << 31) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Admission {
    Admitted,
    /// Beyond the connection limit: its calls are refused, and it is soon closed.
    OverLimit,
}

pub(super) struct Connection {
    pub server: Arc<Server>,
    pub admission: Admission,
    open_calls: AtomicUsize,
    had_a_call: AtomicBool,
    /// Cloned into each piece of a reply, so its count tells whether any is still unsent.
    pub unsent: Arc<()>,
}

pub(crate) async fn serve(
    socket: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    server: Arc<Server>,
    admission: Admission,
    closing: CancellationToken,
) {
    let _open = server.metrics.open_connection();
    let (open_calls, had_a_call, unsent) = Default::default();
    let connection = Arc::new(Connection { server, admission, open_calls, had_a_call, unsent });
    let Some(tls) = &connection.server.tls else {
        return connection.speak_http2(socket, &closing).await;
    };
    let given_up = async {
        closing.cancelled().await;
        sleep(GRACE).await;
    };
    let handshake = tokio::select! {
        handshake = timeout(connection.handshake_time(), tls.accept(socket)) => handshake,
        () = given_up => return,
    };
    match handshake {
        Ok(Ok(socket)) => connection.speak_http2(socket, &closing).await,
        Ok(Err(error)) => tracing::debug!(%error, "TLS handshake failed"),
        Err(_) => tracing::debug!("TLS handshake timed out"),
    }
}

impl Connection {
    async fn speak_http2(
        self: &Arc<Self>,
        socket: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        closing: &CancellationToken,
    ) {
        let limits = &self.server.limits;
        let service = hyper::service::service_fn(|request| {
            gate::handle(Arc::clone(self), request).map(Ok::<_, Infallible>)
        });
        let mut http2 = pin!(
            http2::Builder::new(Supervising(Arc::clone(self)))
                .timer(TokioTimer::new())
                .auto_date_header(false)
                .initial_stream_window_size(STREAM_WINDOW)
                .initial_connection_window_size(CONNECTION_WINDOW)
                .max_concurrent_streams(limits.streams_per_connection)
                .max_local_error_reset_streams(MAX_LOCAL_ERROR_RESETS)
                // Clients may cancel every stream that they may open before any has been accepted.
                .max_pending_accept_reset_streams(MAX_LOCAL_ERROR_RESETS)
                .keep_alive_interval(limits.keepalive)
                .keep_alive_timeout(PING_TIME)
                .serve_connection(TokioIo::new(socket), service)
        );
        let log_end = |end: hyper::Result<()>| {
            end.unwrap_or_else(|error| tracing::debug!(%error, "connection failed"));
        };
        let is_idle = tokio::select! {
            biased;
            end = &mut http2 => return log_end(end),
            () = closing.cancelled() => false,
            () = self.idle() => true,
        };
        // A graceful close waits for the client to answer a ping, which a silent one never does.
        http2.as_mut().graceful_shutdown();
        let has_work =
            || self.open_calls.load(Relaxed) > 0 || !is_idle && Arc::strong_count(&self.unsent) > 1;
        tokio::select! {
            end = http2 => log_end(end),
            () = call::quiet_for(GRACE, || self.admission == Admission::Admitted && has_work()) => {}
        }
    }

    fn handshake_time(&self) -> Duration {
        let time =
            if self.admission == Admission::Admitted { HANDSHAKE_TIME } else { REFUSAL_TIME };
        time.min(self.server.limits.idle)
    }

    async fn idle(&self) {
        sleep(self.handshake_time()).await;
        let is_active =
            || self.had_a_call.swap(false, Relaxed) || self.open_calls.load(Relaxed) > 0;
        if self.admission == Admission::Admitted && is_active() {
            call::quiet_for(self.server.limits.idle, is_active).await;
        }
    }
}

/// Runs each of a connection's streams under [`call::supervise`].
#[derive(Clone)]
struct Supervising(Arc<Connection>);

impl<F: Future<Output = ()> + Send + 'static> hyper::rt::Executor<F> for Supervising {
    fn execute(&self, stream: F) {
        let connection = Arc::clone(&self.0);
        connection.open_calls.fetch_add(1, Relaxed);
        tokio::spawn(async move {
            call::supervise(stream, &connection.server).await;
            connection.had_a_call.store(true, Relaxed);
            connection.open_calls.fetch_sub(1, Relaxed);
        });
    }
}
