//! One call through the whole server, over an in-memory connection. hyper speaks HTTP/2 for the
//! client, and tonic decodes the replies, as they do in a stock client.

use std::convert::Infallible;
use std::sync::{Arc, Once};
use std::task::Poll;

use bytes::Bytes;
use futures_util::stream;
use http::HeaderMap;
use http_body_util::StreamBody;
use hyper::body::Frame;
use hyper_util::rt::TokioIo;
use oxo_judge::fuzzing::{State, in_memory};
use oxo_judge::{AnalyzeOptions, Board, Budget, First, Size};
use prost::Message;
use tokio::runtime::Runtime;
use tonic::codec::{BufferSettings, CompressionEncoding};
use tonic::{Code, Status, Streaming};
use tonic_prost::ProstDecoder;

use super::wire;

pub(crate) struct Call<'a> {
    pub path: &'a str,
    pub headers: Vec<(&'static str, Vec<u8>)>,
    /// The request's body, as its DATA frames.
    pub frames: Vec<Bytes>,
    /// How much of the reply the server may send before the client has read it.
    pub window: u32,
}

pub(crate) struct Reply<T> {
    pub headers: HeaderMap,
    pub messages: Vec<T>,
    pub code: Code,
}

/// What the client allocates is not the server's.
async fn uncounted<T>(work: impl Future<Output = T>) -> T {
    let mut work = std::pin::pin!(work);
    std::future::poll_fn(|context| {
        let mut polled = Poll::Pending;
        allocation_counter::opt_out(|| polled = work.as_mut().poll(context));
        polled
    })
    .await
}

#[derive(Clone)]
struct Uncounted;

impl<F: Future<Output = ()> + Send + 'static> hyper::rt::Executor<F> for Uncounted {
    fn execute(&self, work: F) {
        tokio::spawn(uncounted(work));
    }
}

/// A call that ends at once is charged nothing, and the connection in memory has buffers of its own.
const UNCHARGED_BYTES: usize = (40 << 10) + (128 << 10);

impl Call<'_> {
    /// Fails if the server allocates more than it charges, on any thread but a search's own.
    pub fn make_within_its_charge<T: Message + Default + 'static>(
        self,
        runtime: &Runtime,
        server: &Arc<State>,
    ) -> Reply<T> {
        // The tables of 3×3 are made on first use, once for the process, and are the program's own memory.
        static TABLES: Once = Once::new();
        TABLES.call_once(|| {
            for first in [First::X, First::O] {
                let mut options = AnalyzeOptions::default();
                options.first = first;
                wire::engine().analyze(Board::empty(Size::CLASSIC), options, &Budget::unlimited());
            }
        });
        let mut reply = None;
        server.take_peak_bytes();
        let taken =
            allocation_counter::measure(|| reply = Some(runtime.block_on(self.make(server))));
        let (taken, charged) = (taken.bytes_max as usize, server.take_peak_bytes());
        assert!(taken <= charged + UNCHARGED_BYTES, "took {taken} bytes, and charged {charged}");
        assert_eq!(server.bytes_held(), 0, "an ended call is still on the books");
        reply.expect("the call was made")
    }

    /// Returns once the server has let go of the connection and the call.
    pub async fn make<T: Message + Default + 'static>(self, server: &Arc<State>) -> Reply<T> {
        let (client, socket) = tokio::io::duplex(1 << 16);
        let (reply, ()) =
            tokio::join!(uncounted(self.exchange(client)), in_memory::serve(server, socket));
        while Arc::strong_count(server) > 1 {
            tokio::task::yield_now().await;
        }
        reply
    }

    pub async fn exchange<T: Message + Default + 'static>(
        self,
        socket: tokio::io::DuplexStream,
    ) -> Reply<T> {
        let (mut sender, connection) = hyper::client::conn::http2::Builder::new(Uncounted)
            .initial_stream_window_size(self.window)
            .initial_connection_window_size(1 << 30)
            .handshake(TokioIo::new(socket))
            .await
            .expect("the server speaks HTTP/2");
        tokio::spawn(uncounted(connection));

        let mut request = http::Request::post(format!("http://oxo{}", self.path));
        for (name, value) in self.headers {
            request = request.header(name, value);
        }
        let frames = self.frames.into_iter().map(|data| Ok::<_, Infallible>(Frame::data(data)));
        let request = request
            .header("content-type", "application/grpc")
            .body(StreamBody::new(stream::iter(frames)))
            .expect("the path and headers are valid");
        let (head, body) = sender.send_request(request).await.expect("it is answered").into_parts();

        let mut reply = Reply { headers: head.headers, messages: Vec::new(), code: Code::Ok };
        if let Some(status) = Status::from_header_map(&reply.headers) {
            return Reply { code: status.code(), ..reply };
        }
        let is_gzipped = reply.headers.get("grpc-encoding").is_some_and(|name| name == "gzip");
        let encoding = is_gzipped.then_some(CompressionEncoding::Gzip);
        let decoder = ProstDecoder::<T>::new(BufferSettings::default());
        let mut messages = Streaming::new_response(decoder, body, head.status, encoding, None);
        loop {
            match messages.message().await {
                Ok(Some(message)) => reply.messages.push(message),
                Ok(None) => return reply,
                Err(status) => return Reply { code: status.code(), ..reply },
            }
        }
    }
}
