//! Sends one response, no faster than its client reads.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};

use bytes::Bytes;
use h2::server::SendResponse;
use h2::{Reason, SendStream};
use http::{HeaderMap, Response};
use http_body::Body as _;
use tonic::body::Body;
use tonic::{Code, Status};

use super::call::Call;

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
}

impl Reply {
    pub fn new(head: SendResponse<Bytes>) -> Reply {
        Reply { head, body: None, unsent: Bytes::new() }
    }

    /// Sends the response that `answering` produces, and returns its status.
    pub async fn send(
        &mut self,
        answering: impl Future<Output = Response<Body>>,
        call: &Call,
    ) -> Result<Code, Gone> {
        let mut answering = pin!(answering);
        let (head, mut body) =
            self.unless_gone(|context| answering.as_mut().poll(context)).await?.into_parts();
        let early_status = status_in(&head.headers);
        self.body =
            Some(self.head.send_response(Response::from_parts(head, ()), early_status.is_some())?);
        if let Some(status) = early_status {
            return Ok(status);
        }
        loop {
            let frame = self.unless_gone(|context| Pin::new(&mut body).poll_frame(context)).await?;
            match frame.and_then(Result::ok).ok_or(Gone)?.into_data() {
                Ok(data) => self.unsent = data,
                Err(last) => return self.send_trailers(last.into_trailers().map_err(|_| Gone)?),
            }
            self.flush(call).await?;
        }
    }

    /// Ends the call with `status`, after the rest of any message that it has begun.
    pub async fn end_early(&mut self, status: Status, call: &Call) -> Result<Code, Gone> {
        if self.body.is_none() {
            return self.send(async { status.into_http() }, call).await;
        }
        self.flush(call).await?;
        let mut trailers = HeaderMap::new();
        status.add_header(&mut trailers).map_err(|_| Gone)?;
        self.send_trailers(trailers)
    }

    /// Frees what h2 still holds for a client that takes nothing more.
    pub fn reset(&mut self) {
        self.head.send_reset(Reason::CANCEL);
    }

    async fn flush(&mut self, call: &Call) -> Result<(), Gone> {
        let stream = self.body.as_mut().ok_or(Gone)?;
        while !self.unsent.is_empty() {
            stream.reserve_capacity(self.unsent.len());
            let room = match stream.capacity() {
                0 => poll_fn(|context| stream.poll_capacity(context)).await.ok_or(Gone)??,
                room => room,
            };
            if room > 0 {
                stream.send_data(self.unsent.split_to(room.min(self.unsent.len())), false)?;
                call.note_progress();
            }
        }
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

fn status_in(headers: &HeaderMap) -> Option<Code> {
    headers.get(Status::GRPC_STATUS).map(|status| Code::from_bytes(status.as_bytes()))
}
