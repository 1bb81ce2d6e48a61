//! A call's two byte streams.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use bytes::{Buf, Bytes};
use http::{HeaderMap, Response};
use http_body::{Body, Frame};
use hyper::body::Incoming;
use tokio::sync::OwnedSemaphorePermit;
use tonic::Status;

use super::call::Call;
use super::metrics::CallRecord;

/// h2 buffers whatever it is handed, however little the client will take. Handing a long reply over
/// in pieces keeps its call, and so its slot and its idle timer, alive until it is nearly all sent.
const PIECE_BYTES: usize = 64 << 10;

/// The request's bytes.
pub(super) struct Upload {
    body: Incoming,
    call: Arc<Call>,
}

impl Upload {
    pub fn new(body: Incoming, call: Arc<Call>) -> Upload {
        Upload { body, call }
    }
}

impl Body for Upload {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let frame = ready!(Pin::new(&mut self.body).poll_frame(context));
        self.call.note_progress();
        // Not CANCELLED, which tonic would pass to the handler as the clean end of a whole file.
        Poll::Ready(
            frame.map(|frame| frame.map_err(|_| Status::aborted("the request was cut off"))),
        )
    }
}

/// The response's bytes, and everything that its call holds.
pub(super) struct Reply {
    body: tonic::body::Body,
    /// The rest of a frame that is being handed over in pieces.
    pending: Bytes,
    call: Arc<Call>,
    record: CallRecord,
    unsent: Arc<()>,
    _slot: Option<OwnedSemaphorePermit>,
}

impl Reply {
    pub fn wrap(
        response: Response<tonic::body::Body>,
        call: Arc<Call>,
        mut record: CallRecord,
        slot: Option<OwnedSemaphorePermit>,
        unsent: Arc<()>,
    ) -> Response<Reply> {
        record.note_status(response.headers());
        response.map(|body| Reply {
            body,
            pending: Bytes::new(),
            call,
            record,
            unsent,
            _slot: slot,
        })
    }

    fn trailers(&mut self, trailers: HeaderMap) -> Frame<Piece> {
        self.record.note_status(&trailers);
        Frame::trailers(trailers)
    }
}

impl Body for Reply {
    type Data = Piece;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Piece>, Status>>> {
        // A cut waits for the end of the frame, because a status cannot follow half a message.
        if self.pending.is_empty() {
            if let Some(status) = self.call.cut.get() {
                let mut trailers = HeaderMap::new();
                status.add_header(&mut trailers)?;
                return Poll::Ready(Some(Ok(self.trailers(trailers))));
            }
            let Some(frame) = ready!(Pin::new(&mut self.body).poll_frame(context)) else {
                return Poll::Ready(None);
            };
            match frame?.into_data() {
                Ok(data) => self.pending = data,
                Err(frame) => {
                    return Poll::Ready(
                        frame.into_trailers().ok().map(|trailers| Ok(self.trailers(trailers))),
                    );
                }
            }
        }
        self.call.note_progress();
        let length = self.pending.len().min(PIECE_BYTES);
        let piece =
            Piece { bytes: self.pending.split_to(length), _unsent: Arc::clone(&self.unsent) };
        Poll::Ready(Some(Ok(Frame::data(piece))))
    }

    fn is_end_stream(&self) -> bool {
        self.pending.is_empty() && self.body.is_end_stream()
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        if let Some(status) = self.call.cut.get() {
            self.record.note_cut(status.code());
        }
    }
}

/// Bytes that count as unsent until h2 has written and dropped them.
pub(super) struct Piece {
    bytes: Bytes,
    _unsent: Arc<()>,
}

impl Buf for Piece {
    fn remaining(&self) -> usize {
        self.bytes.len()
    }

    fn chunk(&self) -> &[u8] {
        &self.bytes
    }

    fn advance(&mut self, count: usize) {
        self.bytes.advance(count);
    }
}
