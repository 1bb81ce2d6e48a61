//! A request's bytes, held compactly until its call wants them.
//!
//! h2 keeps each unread frame separately, so a stalled stream of one-board messages would take 14
//! times its window in memory; past a budget for such frames, h2 even drops the connection. So the
//! connection's task moves every frame out of h2 as it arrives. The stream's window reopens only
//! when the call takes the bytes, which keeps the backpressure.

use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker, ready};

use bytes::{Bytes, BytesMut};
use h2::RecvStream;
use http_body::{Body, Frame};
use tonic::Status;

use super::call::Call;
use super::rationed::Ration;

const BLOCK_BYTES: usize = 32 << 10;
/// A call with a backlog gives way after this much, to its own connection and to other calls.
const BYTES_PER_TURN: usize = 128 << 10;

struct Inbox {
    stream: RecvStream,
    blocks: VecDeque<BytesMut>,
    /// Whether the request ended whole, once it has ended.
    ended_whole: Option<bool>,
    reader: Option<Waker>,
    collector: Option<Waker>,
}

fn lock(inbox: &Mutex<Inbox>) -> MutexGuard<'_, Inbox> {
    inbox.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Inbox {
    /// Takes what has arrived. Ready once nothing more can.
    fn poll_collect(&mut self, context: &mut Context<'_>) -> Poll<()> {
        while let (None, Poll::Ready(next)) = (self.ended_whole, self.stream.poll_data(context)) {
            match (next, self.blocks.back_mut()) {
                (Some(Ok(data)), Some(block)) if block.len() + data.len() <= BLOCK_BYTES => {
                    block.extend_from_slice(&data)
                }
                // Copied, because a frame keeps alive the whole buffer that it was read into.
                (Some(Ok(data)), _) => self.blocks.push_back(BytesMut::from(&data[..])),
                (end, _) => self.ended_whole = Some(end.is_none()),
            }
        }
        if self.ended_whole.is_some() { Poll::Ready(()) } else { Poll::Pending }
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.collector.take().into_iter().for_each(Waker::wake);
    }
}

pub(super) struct Upload {
    inbox: Arc<Mutex<Inbox>>,
    call: Arc<Call>,
    ration: Ration,
}

impl Upload {
    /// Unless the request has already arrived whole, also returns the future that collects the rest.
    pub fn new(
        stream: RecvStream,
        call: Arc<Call>,
    ) -> (Upload, Option<impl Future<Output = ()> + use<>>) {
        let mut inbox = Inbox {
            stream,
            blocks: VecDeque::new(),
            ended_whole: None,
            reader: None,
            collector: None,
        };
        let is_open = inbox.poll_collect(&mut Context::from_waker(Waker::noop())).is_pending();
        let inbox = Arc::new(Mutex::new(inbox));
        let collector = is_open.then(|| Arc::downgrade(&inbox)).map(|inbox| {
            std::future::poll_fn(move |context| {
                let Some(inbox) = inbox.upgrade() else { return Poll::Ready(()) };
                let mut inbox = lock(&inbox);
                let collected = inbox.poll_collect(context);
                inbox.collector = Some(context.waker().clone());
                inbox.reader.take().into_iter().for_each(Waker::wake);
                collected
            })
        });
        (Upload { inbox, call, ration: Ration::of(BYTES_PER_TURN) }, collector)
    }
}

impl Body for Upload {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let Upload { inbox, call, ration } = &mut *self;
        ready!(ration.poll_turn(context));
        let mut inbox = lock(inbox);
        match (inbox.blocks.pop_front(), inbox.ended_whole) {
            (Some(block), _) => {
                call.note_progress();
                ration.spend(block.len());
                // This fails only for a stream that is gone, which the call learns by other means.
                let _ = inbox.stream.flow_control().release_capacity(block.len());
                Poll::Ready(Some(Ok(Frame::data(block.freeze()))))
            }
            (None, Some(true)) => Poll::Ready(None),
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
