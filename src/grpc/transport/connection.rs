//! One connection: TLS, HTTP/2, and when to close it.

use std::future::poll_fn;
use std::net::SocketAddr;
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
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::call::{self, GRACE, quiet_for};
use super::context::CallContext;
use super::credentials::certificate_advice;
use super::gate::{self, Admission};
use super::inbox::Inbox;
use super::limits::Limits;
use super::memory::{Account, Holding};
use super::pages;
use super::reply::Reply;
use super::state::State;
use super::yielding_reader::YieldingReader;
use crate::buffers::Buffer;

/// The time for each handshake, and then again to make a first call.
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// The same for a connection that will only be refused.
const REFUSAL_TIME: Duration = Duration::from_secs(2);
/// How long a connection that has ended well waits for the client to close its side.
const LINGER_TIME: Duration = Duration::from_millis(500);
const PING_TIME: Duration = Duration::from_secs(20);
/// Streams that a client may cancel before they are accepted, and that it may break.
const MAX_RESETS: usize = 1024;
const MAX_HEADER_BYTES: u32 = 16 << 10;

/// The largest that HTTP/2 allows, so that stalled streams never block their siblings. It is also
/// twice h2's budget for small unread frames. The stream windows bound the memory.
pub(crate) const CONNECTION_WINDOW: u32 = (1 << 31) - 1;
/// Lets a 64 KiB chunk travel as one frame.
pub(crate) const MAX_FRAME_BYTES: u32 = 80 << 10;

struct Connection {
    state: Arc<State>,
    peer: Option<SocketAddr>,
    admission: Admission,
    calls: TaskTracker,
    had_a_call: AtomicBool,
}

pub(super) async fn serve(
    socket: impl AsyncRead + AsyncWrite + Unpin,
    peer: Option<SocketAddr>,
    state: Arc<State>,
    admission: Admission,
    closing: CancellationToken,
) {
    let _open = state.metrics.open_connection();
    let mut holding = Holding::new(&Account::new(&state.memory, false));
    holding.set(Limits::CONNECTION_BYTES);
    let tls = state.credentials.read().tls.clone();
    let (calls, had_a_call) = Default::default();
    let connection = Arc::new(Connection { state, peer, admission, calls, had_a_call });
    match tls {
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
        let mut socket = BufReader::with_capacity(4, socket);
        let Some(opening) = self.shake_hands(socket.fill_buf(), closing).await else { return };
        if opening.first().is_some_and(u8::is_ascii_uppercase) && !b"PRI ".starts_with(opening) {
            return drop(timeout(REFUSAL_TIME, explain_to_http1(socket)).await);
        }
        let window = Buffer::StreamWindow.size().min(self.state.memory.stream_window());
        let handshake = h2::server::Builder::new()
            .max_send_buffer_size(Buffer::UnsentReply.size())
            .initial_window_size(window as u32)
            .initial_connection_window_size(CONNECTION_WINDOW)
            .max_frame_size(MAX_FRAME_BYTES)
            .max_header_list_size(MAX_HEADER_BYTES)
            .max_concurrent_streams(self.state.limits.streams_per_connection)
            .max_local_error_reset_streams(Some(MAX_RESETS))
            .max_pending_accept_reset_streams(MAX_RESETS)
            .handshake(YieldingReader::new(&mut socket));
        let Some(mut http2) = self.shake_hands(handshake, closing).await else { return };
        let mut unanswered = std::pin::pin!(self.ping_until_unanswered(http2.ping_pong()));
        let mut driver = Driver { http2, collectors: FuturesUnordered::new(), connection: self };
        tokio::select! {
            biased;
            () = poll_fn(|context| driver.poll(context)) => return,
            () = &mut unanswered => return tracing::debug!("connection timed out"),
            () = closing.cancelled() => {}
            () = self.idle() => {}
        }
        // A graceful close waits for the client to answer a ping, which a silent one never does.
        // Its last call may be one that never ends, so the pings go on.
        driver.http2.graceful_shutdown();
        tokio::select! {
            () = poll_fn(|context| driver.poll(context)) => {}
            () = quiet_for(GRACE, || self.is_in_use()) => return,
            () = unanswered => return,
        }
        // A frame that met a closed socket would reset the connection, and the client could lose the
        // end of its last reply.
        drop(driver);
        let _ = timeout(LINGER_TIME, tokio::io::copy(&mut socket, &mut tokio::io::sink())).await;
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
            done = handshake => done.inspect_err(log_failed_handshake).ok(),
            () = given_up => None,
        }
    }

    fn handshake_time(&self) -> Duration {
        let time =
            if self.admission == Admission::Admitted { HANDSHAKE_TIME } else { REFUSAL_TIME };
        time.min(self.state.limits.idle)
    }

    /// Whether a call is open, or has been since this was last asked.
    fn is_in_use(&self) -> bool {
        self.admission == Admission::Admitted
            && (self.had_a_call.swap(false, Relaxed) || !self.calls.is_empty())
    }

    async fn idle(&self) {
        sleep(self.handshake_time()).await;
        if self.is_in_use() {
            quiet_for(self.state.limits.idle, || self.is_in_use()).await;
        }
    }

    async fn ping_until_unanswered(&self, mut pings: Option<PingPong>) {
        while let Some(pings) = &mut pings {
            sleep(self.state.limits.keepalive).await;
            if !matches!(timeout(PING_TIME, pings.ping(Ping::opaque())).await, Ok(Ok(_))) {
                return;
            }
        }
    }
}

fn log_failed_handshake(error: &impl std::error::Error) {
    match certificate_advice(error) {
        Some(cause) => tracing::warn!(cause, "refused a client's certificate"),
        None => tracing::debug!(%error, "handshake failed"),
    }
}

async fn explain_to_http1(mut socket: impl AsyncRead + AsyncWrite + Unpin) -> std::io::Result<u64> {
    let (text, length) = (pages::NOT_GRPC, pages::NOT_GRPC.len());
    let head =
        "HTTP/1.1 505 HTTP Version Not Supported\r\ncontent-type: text/plain\r\nconnection: close";
    let page = format!("{head}\r\ncontent-length: {length}\r\n\r\n{text}");
    socket.write_all(page.as_bytes()).await?;
    socket.shutdown().await?;
    // Closing with the request unread would reset the connection, and the answer could be lost.
    tokio::io::copy(&mut socket.take(MAX_HEADER_BYTES.into()), &mut tokio::io::sink()).await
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
        let connection = Arc::clone(self.connection);
        let state = &connection.state;
        let account = Account::new(&state.memory, state.route(request.uri().path()).is_stream);
        let call =
            Arc::new(CallContext::new(account, gate::deadline(request.headers()), connection.peer));
        let request = request.map(|stream| {
            let (inbox, collector) = Inbox::new(stream, &call);
            self.collectors.extend(collector.map(FutureExt::boxed));
            inbox
        });
        self.connection.calls.spawn(async move {
            let reply = Reply::new(respond, &call);
            call::run(&connection.state, call, connection.admission, request, reply).await;
            connection.had_a_call.store(true, Relaxed);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grpc::server::Settings;
    use crate::judge::Engine;

    /// Time is simulated, so the server has done all that it can before the client goes on.
    #[tokio::test(start_paused = true)]
    async fn a_connection_that_closes_well_still_takes_the_clients_last_frames() {
        const PING: u8 = 6;
        let state = Settings::default().assemble(Engine::default());
        let (mut client, socket) = tokio::io::duplex(1 << 16);
        let talk = async {
            client.write_all(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0").await?;
            let mut head = [0; 9];
            while client.read_exact(&mut head).await.is_ok() {
                let mut payload = vec![0; head[2].into()];
                client.read_exact(&mut payload).await?;
                if head[3] == PING {
                    client
                        .write_all(&[&[0, 0, 8, PING, 1, 0, 0, 0, 0], &payload[..]].concat())
                        .await?;
                }
            }
            sleep(LINGER_TIME / 2).await;
            let in_time = client.write_all(b"late").await;
            sleep(LINGER_TIME).await;
            std::io::Result::Ok((in_time.is_ok(), client.write_all(b"too late").await.is_ok()))
        };
        let serving = serve(socket, None, state, Admission::Admitted, CancellationToken::new());
        assert_eq!(tokio::join!(serving, talk).1.unwrap(), (true, false));
    }
}
