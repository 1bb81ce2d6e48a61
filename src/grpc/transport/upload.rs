//! A request's messages on their way to tonic.
//!
//! tonic would take the memory for a message unasked, and inflate it in one go. So each message's
//! length is read here first, and gzip is undone here, a little at a time and by its real size.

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
use super::memory::{Holding, PAGE_BYTES};
use crate::buffers::Buffer;

/// A flag for compression, and the length in four bytes.
pub(super) const PREFIX_BYTES: usize = 5;
/// The memory for each byte of a message: tonic's buffer, which it keeps for the life of the call
/// and may double, and the decoded copy.
const COST_PER_BYTE: usize = 3;
/// What setting up to inflate a message, or its next member, costs, in bytes of a work quota.
const INFLATER_COST: usize = 4 << 10;
/// The memory of an inflater: its window, its tables, its buffer, and the output of one step.
const INFLATER_BYTES: usize = 112 << 10;

pub(crate) struct Upload {
    inbox: Inbox,
    call: Arc<CallContext>,
    limit: usize,
    accepts_gzip: bool,
    /// Taken from the inbox, and not yet passed on.
    block: Bytes,
    /// The start of a prefix that the end of a block has cut.
    prefix: Vec<u8>,
    /// What is still to come of the current message.
    remaining: usize,
    inflater: Option<Box<MultiGzDecoder<Vec<u8>>>>,
    /// For an inflater that is kept between steps. A small message needs only one step.
    inflater_holding: Holding,
    holding: Holding,
    room: Option<(usize, BoxFuture<'static, Result<(), Status>>)>,
}

impl Upload {
    pub(super) fn new(
        inbox: Inbox,
        call: &Arc<CallContext>,
        limit: usize,
        accepts_gzip: bool,
    ) -> Upload {
        Upload {
            inbox,
            call: Arc::clone(call),
            limit,
            accepts_gzip,
            block: Bytes::new(),
            prefix: Vec::new(),
            remaining: 0,
            inflater: None,
            inflater_holding: call.holding(),
            holding: call.holding(),
            room: None,
        }
    }

    /// Works on the block, and returns any bytes that are ready for tonic.
    fn advance(&mut self) -> Result<Option<Bytes>, Status> {
        if self.inflater.is_some() {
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
        if self.remaining <= self.limit && flag == 1 && self.accepts_gzip {
            self.inflater = Some(Box::new(MultiGzDecoder::new(vec![0; PREFIX_BYTES])));
            return self.inflate();
        } else if self.remaining <= self.limit {
            self.ask_room_for(self.remaining);
        }
        Ok(Some(prefix.into()))
    }

    /// How much of the block is plain messages for which there is room already.
    fn plain_bytes(&mut self) -> usize {
        if !self.prefix.is_empty() {
            return 0;
        }
        let (mut end, largest) = (self.remaining, self.largest_message());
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

    /// Small messages are part of what every call is charged.
    fn largest_message(&self) -> usize {
        (self.holding.bytes() / COST_PER_BYTE).max(Buffer::SmallMessage.size())
    }

    fn ask_room_for(&mut self, length: usize) {
        if length > self.largest_message() {
            let (call, bytes) =
                (Arc::clone(&self.call), (COST_PER_BYTE * length).next_multiple_of(PAGE_BYTES));
            let more = bytes - self.holding.bytes();
            self.room = Some((bytes, Box::pin(async move { call.wait_for_room(more).await })));
        }
    }

    fn inflate(&mut self) -> Result<Option<Bytes>, Status> {
        let Some(mut inflater) = self.inflater.take() else { return Ok(None) };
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
            return Err(Status::resource_exhausted(format!(
                "decompressed, the message is over the server's limit of {limit} bytes"
            )));
        }
        if length > self.largest_message() {
            self.ask_room_for((2 * length).min(self.limit));
        }
        if self.remaining > 0 {
            self.inflater = Some(inflater);
            self.inflater_holding.set(INFLATER_BYTES);
            return Ok(None);
        }
        self.inflater_holding.set(0);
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
        loop {
            ready!(upload.call.poll_yield());
            if let Some((bytes, waiting)) = &mut upload.room {
                let (bytes, granted) = (*bytes, ready!(waiting.as_mut().poll(context)));
                upload.room = None;
                granted?;
                upload.holding.raise_to(bytes);
            }
            if upload.block.is_empty() {
                upload.block = match ready!(upload.inbox.poll_block(context)) {
                    Some(block) => block?,
                    None if upload.prefix.is_empty() && upload.remaining == 0 => {
                        return Poll::Ready(None);
                    }
                    None => {
                        return Poll::Ready(Some(Err(Status::internal(
                            "the request ends inside a message",
                        ))));
                    }
                };
            } else if let Some(bytes) = upload.advance()? {
                return Poll::Ready(Some(Ok(Frame::data(bytes))));
            }
        }
    }
}
