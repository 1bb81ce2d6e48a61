//! A request's bytes, held compactly until its call wants them.
//!
//! h2 keeps each unread frame separately, so a stalled stream of one-board messages would take 14
//! times its window in memory; past a budget for such frames, h2 even drops the connection. So the
//! connection's task moves every frame out of h2 as it arrives. The stream's window reopens only
//! when the call takes the bytes, which keeps the backpressure.

use std::collections::VecDeque;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use bytes::{Bytes, BytesMut};
use h2::RecvStream;
use parking_lot::Mutex;
use tonic::Status;

use super::context::CallContext;
use super::memory::Holding;
use crate::buffers::Buffer;

pub(super) struct Inbox(Arc<Mutex<Blocks>>);

struct Blocks {
    stream: RecvStream,
    call: Arc<CallContext>,
    blocks: VecDeque<BytesMut>,
    /// The memory of the blocks.
    bytes: usize,
    holding: Holding,
    /// Whether the request ended whole, once it has ended.
    ended_whole: Option<bool>,
    reader: Option<Waker>,
    collector: Option<Waker>,
}

fn memory_of(block: &BytesMut) -> usize {
    // The queue has room for up to twice as many blocks as it holds.
    block.capacity() + 2 * size_of::<BytesMut>()
}

impl Blocks {
    fn new(stream: RecvStream, call: &Arc<CallContext>) -> Blocks {
        let (holding, call) = (call.holding(), Arc::clone(call));
        let (blocks, bytes, ended_whole, reader, collector) = Default::default();
        Blocks { stream, call, blocks, bytes, holding, ended_whole, reader, collector }
    }

    /// Takes what has arrived. Ready once nothing more can.
    fn poll_collect(&mut self, context: &mut Context<'_>) -> Poll<()> {
        while self.ended_whole.is_none() {
            match self.stream.poll_data(context) {
                Poll::Pending => break,
                Poll::Ready(Some(Ok(data))) => {
                    data.chunks(Buffer::InboxBlock.size()).for_each(|piece| self.push(piece))
                }
                Poll::Ready(end) => self.ended_whole = Some(end.is_none()),
            }
        }
        self.holding.set(self.bytes);
        if self.call.account.is_refused() {
            (self.blocks, self.bytes, self.ended_whole) = (VecDeque::new(), 0, Some(false));
            self.holding.set(0);
        }
        if self.ended_whole.is_some() { Poll::Ready(()) } else { Poll::Pending }
    }

    fn push(&mut self, data: &[u8]) {
        let has_room = |block: &BytesMut| block.len() + data.len() <= Buffer::InboxBlock.size();
        let last =
            self.blocks.back().is_some_and(has_room).then(|| self.blocks.pop_back()).flatten();
        self.bytes -= last.as_ref().map_or(0, memory_of);
        let mut block = last.unwrap_or_default();
        // Copied, because a frame keeps alive the whole buffer that it was read into.
        block.extend_from_slice(data);
        self.bytes += memory_of(&block);
        self.blocks.push_back(block);
    }
}

impl Drop for Blocks {
    fn drop(&mut self) {
        self.collector.take().into_iter().for_each(Waker::wake);
    }
}

impl Inbox {
    /// Unless the request has already arrived whole, also returns the future that collects the rest.
    pub fn new(
        stream: RecvStream,
        call: &Arc<CallContext>,
    ) -> (Inbox, Option<impl Future<Output = ()> + use<>>) {
        let mut blocks = Blocks::new(stream, call);
        let is_open = blocks.poll_collect(&mut Context::from_waker(Waker::noop())).is_pending();
        let blocks = Arc::new(Mutex::new(blocks));
        let collector = is_open.then(|| Arc::downgrade(&blocks)).map(|blocks| {
            std::future::poll_fn(move |context| {
                let Some(blocks) = blocks.upgrade() else { return Poll::Ready(()) };
                let mut blocks = blocks.lock();
                let collected = blocks.poll_collect(context);
                blocks.collector = Some(context.waker().clone());
                blocks.reader.take().into_iter().for_each(Waker::wake);
                collected
            })
        });
        (Inbox(blocks), collector)
    }

    pub fn poll_block(&self, context: &mut Context<'_>) -> Poll<Option<Result<Bytes, Status>>> {
        let inbox = &mut *self.0.lock();
        match (inbox.blocks.pop_front(), inbox.ended_whole) {
            (Some(block), _) => {
                inbox.call.note_progress();
                inbox.bytes -= memory_of(&block);
                inbox.holding.set(inbox.bytes);
                // This fails only for a stream that is gone, which the call learns by other means.
                let _ = inbox.stream.flow_control().release_capacity(block.len());
                Poll::Ready(Some(Ok(block.freeze())))
            }
            (None, Some(true)) => Poll::Ready(None),
            (None, Some(false)) if inbox.call.account.is_refused() => {
                Poll::Ready(Some(Err(inbox.call.out_of_memory())))
            }
            // Not CANCELLED, which tonic would pass to the handler as the clean end of a whole file.
            (None, Some(false)) => {
                Poll::Ready(Some(Err(Status::aborted("the request was cut off"))))
            }
            (None, None) => {
                inbox.reader = Some(context.waker().clone());
                Poll::Pending
            }
        }
    }
}
