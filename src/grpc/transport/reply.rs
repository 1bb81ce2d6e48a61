//! Sends one response, no faster than its client reads.

use std::future::poll_fn;
use std::io::Write;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use flate2::write::GzEncoder;
use h2::server::SendResponse;
use h2::{Reason, SendStream};
use http::{HeaderMap, HeaderValue, Response};
use http_body::Body as _;
use tokio_util::task::TaskTracker;
use tokio_util::task::task_tracker::TaskTrackerToken;
use tonic::body::Body;
use tonic::{Code, Status};

use super::context::CallContext;
use super::memory::Holding;
use super::upload::PREFIX_BYTES;
use crate::buffers::Buffer;

/// What each step of compression costs beside its bytes, in bytes of a work quota.
const DEFLATER_COST: usize = 8 << 10;
/// The memory of a deflater: its window, its hash chains and its buffers.
const DEFLATER_BYTES: usize = 352 << 10;

/// The client has cancelled the call, or the connection is lost.
pub(super) struct Gone;

impl From<h2::Error> for Gone {
    fn from(_: h2::Error) -> Gone {
        Gone
    }
}

/// Dropping a reply that has not ended resets its stream.
pub(super) struct Reply {
    head: SendResponse<Bytes>,
    body: Option<SendStream<Bytes>>,
    /// Waiting for the client's window. Held here and not in h2, so that a call lasts, with its
    /// slot and its idle timer, for as long as its bytes do.
    unsent: Bytes,
    call: Arc<CallContext>,
    sent_bytes: usize,
    holding: Holding,
    /// The frames that h2 has yet to write to the socket.
    in_flight: Option<TaskTracker>,
}

/// Bytes that say when h2 lets go of them.
struct Tracked {
    bytes: Bytes,
    _token: TaskTrackerToken,
}

impl AsRef<[u8]> for Tracked {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Reply {
    pub fn new(head: SendResponse<Bytes>, call: &Arc<CallContext>) -> Reply {
        let (holding, call) = (call.holding(), Arc::clone(call));
        let (body, unsent, sent_bytes, in_flight) = Default::default();
        Reply { head, body, unsent, call, sent_bytes, holding, in_flight }
    }

    /// Sends the response that `answering` produces, and returns its status.
    pub async fn send(
        &mut self,
        answering: impl Future<Output = Response<Body>>,
        compresses: bool,
    ) -> Result<Code, Gone> {
        let mut answering = pin!(answering);
        let (mut head, mut body) =
            self.unless_gone(|context| answering.as_mut().poll(context)).await?.into_parts();
        let early_status = status_in(&head.headers);
        if compresses && early_status.is_none() {
            head.headers.insert("grpc-encoding", HeaderValue::from_static("gzip"));
        }
        self.body =
            Some(self.head.send_response(Response::from_parts(head, ()), early_status.is_some())?);
        if let Some(status) = early_status {
            return Ok(status);
        }
        let status = loop {
            let call = Arc::clone(&self.call);
            let next = |context: &mut Context<'_>| match call.poll_yield() {
                Poll::Ready(()) => Pin::new(&mut body).poll_frame(context),
                Poll::Pending => Poll::Pending,
            };
            match self.unless_gone(next).await?.and_then(Result::ok).ok_or(Gone)?.into_data() {
                Ok(data) => self.take(data, compresses).await?,
                Err(last) => break self.send_trailers(last.into_trailers().map_err(|_| Gone)?)?,
            }
            self.flush().await?;
        };
        self.wait_until_written().await;
        Ok(status)
    }

    /// Answers a request that is no gRPC call.
    pub fn send_page(&mut self, page: Response<&'static str>) -> Result<(), Gone> {
        let (head, text) = page.into_parts();
        let mut body = self.head.send_response(Response::from_parts(head, ()), false)?;
        Ok(body.send_data(text.into(), true)?)
    }

    /// Makes whole messages from tonic the next bytes to send.
    async fn take(&mut self, messages: Bytes, compresses: bool) -> Result<(), Gone> {
        self.call.spend(messages.len());
        self.sent_bytes = self.sent_bytes.saturating_add(messages.len());
        // tonic keeps the buffer of its largest reply, which it may have doubled.
        self.holding.raise_to(2 * messages.len() + self.sent_bytes.min(Buffer::UnsentReply.size()));
        let mut bytes = messages;
        if compresses {
            let call = Arc::clone(&self.call);
            let mut compressing = Box::pin(compress(&bytes, &call));
            let compressed = self.unless_gone(|context| compressing.as_mut().poll(context)).await?;
            drop(compressing);
            bytes = compressed.map_err(|_| Gone)?.into();
        }
        if self.sent_bytes > Buffer::SmallMessage.size() {
            let _token = self.in_flight.get_or_insert_default().token();
            bytes = Bytes::from_owner(Tracked { bytes, _token });
        }
        self.unsent = bytes;
        Ok(())
    }

    /// Ends the call with `status`, after the rest of any message that it has begun.
    pub async fn end_early(&mut self, status: Status) -> Result<Code, Gone> {
        if self.body.is_none() {
            return self.send(async { status.into_http() }, false).await;
        }
        self.flush().await?;
        let mut trailers = HeaderMap::new();
        status.add_header(&mut trailers).map_err(|_| Gone)?;
        let code = self.send_trailers(trailers)?;
        self.wait_until_written().await;
        Ok(code)
    }

    /// Frees what h2 still holds for a client that takes nothing more.
    pub fn reset(&mut self) {
        self.head.send_reset(Reason::CANCEL);
    }

    async fn wait_until_written(&mut self) {
        if let Some(in_flight) = &self.in_flight {
            in_flight.close();
            Box::pin(in_flight.wait()).await;
        }
    }

    async fn flush(&mut self) -> Result<(), Gone> {
        let stream = self.body.as_mut().ok_or(Gone)?;
        while !self.unsent.is_empty() {
            stream.reserve_capacity(self.unsent.len());
            let room = match stream.capacity() {
                0 => poll_fn(|context| stream.poll_capacity(context)).await.ok_or(Gone)??,
                room => room,
            };
            if room > 0 {
                stream.send_data(self.unsent.split_to(room.min(self.unsent.len())), false)?;
                self.call.note_progress();
            }
        }
        // Even when empty, it would keep its buffer alive.
        self.unsent = Bytes::new();
        Ok(())
    }

    fn send_trailers(&mut self, trailers: HeaderMap) -> Result<Code, Gone> {
        let status = status_in(&trailers).unwrap_or(Code::Unknown);
        self.body.as_mut().ok_or(Gone)?.send_trailers(trailers)?;
        Ok(status)
    }

    /// Waits for work, but gives it up as soon as the client cancels.
    async fn unless_gone<T>(
        &mut self,
        mut work: impl FnMut(&mut Context<'_>) -> Poll<T>,
    ) -> Result<T, Gone> {
        poll_fn(|context| match (work(context), &mut self.body) {
            (Poll::Ready(done), _) => Poll::Ready(Ok(done)),
            (Poll::Pending, Some(stream)) => stream.poll_reset(context).map(|_| Err(Gone)),
            (Poll::Pending, None) => self.head.poll_reset(context).map(|_| Err(Gone)),
        })
        .await
    }
}

/// Compresses here and not in tonic, which would do a whole message in one go.
async fn compress(mut messages: &[u8], call: &CallContext) -> std::io::Result<Vec<u8>> {
    let mut out = Vec::new();
    while let Some(&[_, ref length @ ..]) = messages.first_chunk::<PREFIX_BYTES>() {
        let message;
        (message, messages) =
            messages.split_at(PREFIX_BYTES + u32::from_be_bytes(*length) as usize);
        if message.len() < Buffer::UncompressedReply.size() {
            out.extend_from_slice(message);
            continue;
        }
        let start = out.len();
        out.extend([1, 0, 0, 0, 0]);
        let mut holding = call.holding();
        holding.set(DEFLATER_BYTES);
        let mut encoder = GzEncoder::new(&mut out, flate2::Compression::fast());
        for piece in message[PREFIX_BYTES..].chunks(Buffer::CompressionStep.size()) {
            call.yield_if_due().await;
            encoder.write_all(piece)?;
            call.spend(2 * piece.len() + DEFLATER_COST);
        }
        encoder.finish()?;
        let length = (out.len() - start - PREFIX_BYTES) as u32;
        out[start + 1..start + PREFIX_BYTES].copy_from_slice(&length.to_be_bytes());
    }
    Ok(out)
}

fn status_in(headers: &HeaderMap) -> Option<Code> {
    headers.get(Status::GRPC_STATUS).map(|status| Code::from_bytes(status.as_bytes()))
}
