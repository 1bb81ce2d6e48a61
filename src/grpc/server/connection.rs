//! One connection: TLS, HTTP/2, and when to close it.

use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::{BoxFuture, FutureExt};
use futures_util::stream::{FuturesUnordered, StreamExt};
use h2::server::SendResponse;
use h2::{Ping, PingPong, RecvStream};
use http::Request;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::Server;
use super::call::{Call, GRACE, quiet_for};
use super::gate::{self, Admission};
use super::rationed::Rationed;
use super::reply::Reply;
use super::upload::Upload;

/// The time for each handshake, and then again to make a first call.
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// The same for a connection that will only be refused.
const REFUSAL_TIME: Duration = Duration::from_secs(2);
const PING_TIME: Duration = Duration::from_secs(20);
/// Streams that a client may cancel before they are accepted, and that it may break.
const MAX_RESETS: usize = 1024;
const MAX_HEADER_BYTES: u32 = 16 << 10;

/// What a stalled stream can make its receiver hold. Much less halves the speed of an upload.
pub(crate) const STREAM_WINDOW: u32 = 1 << 20;
/// The largest that HTTP/2 allows, so that stalled streams never block their siblings. It is also
/// twice h2's budget for small unread frames. The stream windows bound the memory.
pub(crate) const CONNECTION_WINDOW: u32 = (1 << 31) - 1;
/// Lets a 64 KiB chunk travel as one frame.
pub(crate) const MAX_FRAME_BYTES: u32 = 80 << 10;

/// Each open call holds one reference to this.
struct Connection {
    server: Arc<Server>,
    admission: Admission,
    had_a_call: AtomicBool,
}

pub(super) async fn serve(
    socket: impl AsyncRead + AsyncWrite + Unpin,
    server: Arc<Server>,
    admission: Admission,
    closing: CancellationToken,
) {
    let _open = server.metrics.open_connection();
    let connection = Arc::new(Connection { server, admission, had_a_call: AtomicBool::new(false) });
    match &connection.server.tls {
        None => connection.speak_http2(socket, &closing).await,
        Some(tls) => {
            if let Some(socket) = connection.shake_hands(tls.accept(socket), &closing).await {
                connection.speak_http2(socket, &closing).await;
            }
        }
    }
}

impl Connection {
    async fn speak_http2(
        self: &Arc<Self>,
        socket: impl AsyncRead + AsyncWrite + Unpin,
        closing: &CancellationToken,
    ) {
        let handshake = h2::server::Builder::new()
            .initial_window_size(STREAM_WINDOW)
            .initial_connection_window_size(CONNECTION_WINDOW)
            .max_frame_size(MAX_FRAME_BYTES)
            .max_header_list_size(MAX_HEADER_BYTES)
            .max_concurrent_streams(self.server.limits.streams_per_connection)
            .max_local_error_reset_streams(Some(MAX_RESETS))
            .max_pending_accept_reset_streams(MAX_RESETS)
            .handshake(Rationed::new(socket));
        let Some(mut http2) = self.shake_hands(handshake, closing).await else { return };
        let pings = http2.ping_pong();
        let mut driver = Driver { http2, collectors: FuturesUnordered::new(), connection: self };
        tokio::select! {
            biased;
            () = poll_fn(|context| driver.poll(context)) => return,
            () = self.ping_until_unanswered(pings) => return tracing::debug!("connection timed out"),
            () = closing.cancelled() => {}
            () = self.idle() => {}
        }
        // A graceful close waits for the client to answer a ping, which a silent one never does.
        driver.http2.graceful_shutdown();
        tokio::select! {
            () = poll_fn(|context| driver.poll(context)) => {}
            () = quiet_for(GRACE, || self.is_in_use()) => {}
        }
    }

    async fn shake_hands<T>(
        &self,
        handshake: impl Future<Output = Result<T, impl std::error::Error>>,
        closing: &CancellationToken,
    ) -> Option<T> {
        let given_up = async {
            let _ =
                timeout(self.handshake_time(), closing.cancelled().then(|()| sleep(GRACE))).await;
        };
        tokio::select! {
            done = handshake => done.inspect_err(|error| tracing::debug!(%error, "handshake failed")).ok(),
            () = given_up => None,
        }
    }

    fn handshake_time(&self) -> Duration {
        let time =
            if self.admission == Admission::Admitted { HANDSHAKE_TIME } else { REFUSAL_TIME };
        time.min(self.server.limits.idle)
    }

    /// Whether a call is open, or has been since this was last asked.
    fn is_in_use(self: &Arc<Self>) -> bool {
        self.admission == Admission::Admitted
            && (self.had_a_call.swap(false, Relaxed) || Arc::strong_count(self) > 1)
    }

    async fn idle(self: &Arc<Self>) {
        sleep(self.handshake_time()).await;
        if self.is_in_use() {
            quiet_for(self.server.limits.idle, || self.is_in_use()).await;
        }
    }

    async fn ping_until_unanswered(&self, mut pings: Option<PingPong>) {
        while let Some(pings) = &mut pings {
            sleep(self.server.limits.keepalive).await;
            if !matches!(timeout(PING_TIME, pings.ping(Ping::opaque())).await, Ok(Ok(_))) {
                return;
            }
        }
    }
}

/// Moves a connection's bytes, and starts its calls.
struct Driver<'a, S> {
    http2: h2::server::Connection<S, Bytes>,
    collectors: FuturesUnordered<BoxFuture<'static, ()>>,
    connection: &'a Arc<Connection>,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Driver<'_, S> {
    /// Ready when the connection has closed.
    fn poll(&mut self, context: &mut Context<'_>) -> Poll<()> {
        loop {
            let accepted = self.http2.poll_accept(context);
            while let Poll::Ready(Some(())) = self.collectors.poll_next_unpin(context) {}
            match ready!(accepted) {
                Some(Ok((request, respond))) => self.start_call(request, respond),
                Some(Err(error)) => {
                    tracing::debug!(%error, "connection failed");
                    return Poll::Ready(());
                }
                None => return Poll::Ready(()),
            }
        }
    }

    fn start_call(&mut self, request: Request<RecvStream>, respond: SendResponse<Bytes>) {
        let call = Arc::new(Call::new(gate::deadline(request.headers())));
        let request = request.map(|stream| {
            let (upload, collector) = Upload::new(stream, Arc::clone(&call));
            self.collectors.extend(collector.map(FutureExt::boxed));
            upload
        });
        let connection = Arc::clone(self.connection);
        tokio::spawn(async move {
            call.run(&connection.server, connection.admission, request, Reply::new(respond)).await;
            connection.had_a_call.store(true, Relaxed);
        });
    }
}
