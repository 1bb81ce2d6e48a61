//! Makes a reader that always has more to read give way now and then.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

pub(super) struct Ration {
    bytes: usize,
    spent: usize,
}

impl Ration {
    pub fn of(bytes: usize) -> Ration {
        Ration { bytes, spent: 0 }
    }

    pub fn spend(&mut self, bytes: usize) {
        self.spent += bytes;
    }

    /// Pending once each time that the ration is spent.
    pub fn poll_turn(&mut self, context: &mut Context<'_>) -> Poll<()> {
        if self.spent < self.bytes {
            return Poll::Ready(());
        }
        self.spent = 0;
        context.waker().wake_by_ref();
        Poll::Pending
    }
}

/// A socket that keeps h2 from reading far ahead of `upload`, which moves its frames out.
pub(super) struct Rationed<S> {
    socket: S,
    ration: Ration,
}

impl<S> Rationed<S> {
    pub fn new(socket: S) -> Rationed<S> {
        Rationed { socket, ration: Ration::of(64 << 10) }
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Rationed<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        ready!(self.ration.poll_turn(context));
        let filled_before = buffer.filled().len();
        let read = Pin::new(&mut self.socket).poll_read(context, buffer);
        self.ration.spend(buffer.filled().len() - filled_before);
        read
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Rationed<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.socket).poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[io::IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.socket).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.socket.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(context)
    }
}
