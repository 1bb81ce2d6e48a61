//! A request's messages on their way to tonic.
//!
//! tonic would take the memory for a message unasked, and inflate it in one go. So each message's
//! length is read here first and the message admitted, and gzip is undone here, a little at a time.

use std::io::Write;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use bytes::{Buf, Bytes};
use flate2::write::MultiGzDecoder;
use futures_util::future::BoxFuture;
use http_body::{Body, Frame};
use tonic::Status;

use super::context::CallContext;
use super::inbox::Inbox;
use super::memory::{Holding, Share};
use super::route::Route;
use crate::buffers::Buffer;

/// A flag for compression, and the length in four bytes.
pub(super) const PREFIX_BYTES: usize = 5;
/// The memory for each byte of a message: tonic's buffer, and two copies while it is decoded.
const COST_PER_BYTE: usize = 3;
/// No byte of gzip stands for more than this.
const MAX_INFLATION: usize = 1032;
/// What setting up to inflate a message, or its next member, costs, in bytes of a work quota.
const INFLATER_COST: usize = 4 << 10;
/// The memory of an inflater: its window, its tables, its buffer, and the output of one step.
const INFLATER_BYTES: usize = 112 << 10;

pub(crate) struct Upload {
    inbox: Inbox,
    call: Arc<CallContext>,
    limit: usize,
    work_bytes: fn(usize) -> usize,
    is_stream: bool,
    accepts_gzip: bool,
    /// Taken from the inbox, and not yet passed on.
    block: Bytes,
    /// The start of a prefix that the end of a block has cut.
    prefix: Vec<u8>,
    /// A whole prefix, which tonic gets once its message is admitted.
    checked_prefix: Option<Bytes>,
    is_compressed: bool,
    /// Whether the current message has asked for memory.
    is_admitted: bool,
    /// The length of the longest message so far.
    longest: usize,
    /// What is still to come of the current message.
    remaining: usize,
    inflater: Option<Box<MultiGzDecoder<Vec<u8>>>>,
    /// For an inflater that is kept between steps. A small message needs only one step.
    inflater_holding: Holding,
    /// For tonic's buffer, which it keeps for the life of a stream and may double.
    holding: Holding,
    admission: Option<BoxFuture<'static, Result<(), Status>>>,
}

impl Upload {
    pub(super) fn new(
        inbox: Inbox,
        call: &Arc<CallContext>,
        route: &Route,
        accepts_gzip: bool,
    ) -> Upload {
        Upload {
            inbox,
            call: Arc::clone(call),
            limit: route.message_bytes,
            work_bytes: route.work_bytes,
            is_stream: route.is_stream,
            accepts_gzip,
            block: Bytes::new(),
            prefix: Vec::new(),
            checked_prefix: None,
            is_compressed: false,
            is_admitted: false,
            longest: 0,
            remaining: 0,
            inflater: None,
            inflater_holding: call.holding(),
            holding: call.holding(),
            admission: None,
        }
    }

    /// Works on the block, and returns any bytes that are ready for tonic.
    fn advance(&mut self) -> Result<Option<Bytes>, Status> {
        if self.is_compressed {
            return self.inflate();
        }
        let ready = self.plain_bytes();
        if ready > 0 {
            self.call.spend(ready);
            return Ok(Some(self.block.split_to(ready)));
        }
        let taken = self.block.len().min(PREFIX_BYTES - self.prefix.len());
        self.prefix.extend(self.block.split_to(taken));
        let Some(&[flag, ref length @ ..]) = self.prefix.first_chunk::<PREFIX_BYTES>() else {
            return Ok(None);
        };
        self.remaining = u32::from_be_bytes(*length) as usize;
        let prefix = std::mem::take(&mut self.prefix);
        // tonic refuses a message that is too long, or has a flag that it does not know.
        if self.remaining > self.limit {
            self.call.cause.get_or_init(|| "max-message-size".into());
        } else if flag == 1 && self.accepts_gzip {
            self.admit(self.most_inflated());
            self.is_compressed = true;
            return if self.remaining == 0 { self.inflate() } else { Ok(None) };
        } else {
            self.admit(self.remaining);
            self.longest = self.longest.max(self.remaining);
        }
        self.checked_prefix = Some(prefix.into());
        Ok(None)
    }

    /// How much of the block is the rest of this message, and then small plain ones.
    fn plain_bytes(&mut self) -> usize {
        if !self.prefix.is_empty() {
            return 0;
        }
        self.is_admitted &= self.remaining > self.block.len();
        let (mut end, largest) = (self.remaining, Buffer::SmallMessage.size().min(self.limit));
        while let Some(&[0, ref length @ ..]) =
            self.block.get(end..).and_then(<[u8]>::first_chunk::<PREFIX_BYTES>)
        {
            match u32::from_be_bytes(*length) as usize {
                length if length <= largest => end += PREFIX_BYTES + length,
                _ => break,
            }
        }
        self.remaining = end.saturating_sub(self.block.len());
        end.min(self.block.len())
    }

    /// A small message is part of what every call is charged, and its handler waits for the rest.
    fn admit(&mut self, length: usize) {
        if length > Buffer::SmallMessage.size() {
            let (call, bytes) =
                (Arc::clone(&self.call), COST_PER_BYTE * length + (self.work_bytes)(length));
            // Few messages need the most that their length allows. The handler refuses one that does not fit.
            let bytes = bytes.min(call.account.memory.most(Share::Messages));
            self.admission =
                Some(Box::pin(async move { call.reserve(Share::Messages, bytes, 0).await }));
            self.is_admitted = true;
        }
    }

    fn most_inflated(&self) -> usize {
        self.remaining.saturating_mul(MAX_INFLATION).min(self.limit)
    }

    fn inflate(&mut self) -> Result<Option<Bytes>, Status> {
        let mut inflater = self.inflater.take().unwrap_or_else(|| {
            // Growing by doubling would leave as much again behind with the allocator.
            let mut message = Vec::with_capacity(PREFIX_BYTES + self.most_inflated());
            message.resize(PREFIX_BYTES, 0);
            Box::new(MultiGzDecoder::new(message))
        });
        let not_gzip = |error| Status::internal(format!("cannot decompress the message: {error}"));
        let (input, before) =
            (&self.block[..self.block.len().min(self.remaining)], inflater.get_ref().len());
        // One write yields 32 KiB at most, and begins one member at most.
        let taken = inflater.write(input).map_err(not_gzip)?;
        self.block.advance(taken);
        self.remaining -= taken;
        if self.remaining == 0 {
            inflater.try_finish().map_err(not_gzip)?;
        }
        let length = inflater.get_ref().len() - PREFIX_BYTES;
        self.call.spend(INFLATER_COST + taken + inflater.get_ref().len() - before);
        if length > self.limit {
            let limit = self.limit;
            let message =
                format!("decompressed, the message is over the server's limit of {limit} bytes");
            return Err(self.call.failed("max-message-size", Status::resource_exhausted(message)));
        }
        if self.remaining > 0 {
            self.inflater = Some(inflater);
            self.inflater_holding.set(INFLATER_BYTES);
            return Ok(None);
        }
        self.inflater_holding.set(0);
        (self.is_compressed, self.is_admitted) = (false, false);
        self.longest = self.longest.max(length);
        let mut message = std::mem::take(inflater.get_mut());
        message[1..PREFIX_BYTES].copy_from_slice(&(length as u32).to_be_bytes());
        Ok(Some(message.into()))
    }
}

impl Body for Upload {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let upload = &mut *self;
        // tonic asks for more of a stream only when all that it has been given is answered.
        if upload.is_stream && !upload.is_admitted {
            upload.call.account.release();
        }
        loop {
            ready!(upload.call.poll_yield());
            if let Some(waiting) = &mut upload.admission {
                let granted = ready!(waiting.as_mut().poll(context));
                upload.admission = None;
                granted?;
            }
            if let Some(prefix) = upload.checked_prefix.take() {
                return Poll::Ready(Some(Ok(Frame::data(prefix))));
            }
            if upload.block.is_empty() {
                upload.block = match ready!(upload.inbox.poll_block(context)) {
                    Some(block) => block?,
                    None if upload.prefix.is_empty() && upload.remaining == 0 => {
                        return Poll::Ready(None);
                    }
                    None => Err(Status::internal("the request ends inside a message"))?,
                };
            } else if let Some(bytes) = upload.advance()? {
                if upload.is_stream && !upload.is_admitted {
                    upload.holding.set(2 * upload.longest);
                }
                return Poll::Ready(Some(Ok(Frame::data(bytes))));
            }
        }
    }
}
