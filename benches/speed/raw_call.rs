//! Calls over bare HTTP/2, so that a costly message is encoded once, and costs the client nothing.

use std::io::Write;
use std::time::Duration;

use bytes::Bytes;
use flate2::{Compression, write::GzEncoder};
use h2::client::{ResponseFuture, SendRequest};
use h2::{Error, SendStream};

use crate::Fallible;
use crate::server::Server;

pub fn frame(message: &impl prost::Message, is_gzipped: bool) -> Fallible<Bytes> {
    let mut body = message.encode_to_vec();
    if is_gzipped {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(&body)?;
        body = encoder.finish()?;
    }
    Ok([&[u8::from(is_gzipped)][..], &u32::try_from(body.len())?.to_be_bytes(), &body]
        .concat()
        .into())
}

pub async fn connect(server: &Server) -> Fallible<SendRequest<Bytes>> {
    let socket = tokio::net::TcpStream::connect(server.url.trim_start_matches("http://")).await?;
    socket.set_nodelay(true)?;
    let (requests, connection) = h2::client::handshake(socket).await?;
    tokio::spawn(connection);
    Ok(requests)
}

pub async fn open(
    connection: SendRequest<Bytes>,
    method: &str,
    deadline: Option<Duration>,
) -> Result<(ResponseFuture, SendStream<Bytes>), Error> {
    let mut head = http::Request::post(format!("http://oxo/oxo.v1.JudgeService/{method}"))
        .header("content-type", "application/grpc")
        .header("grpc-encoding", "gzip");
    if let Some(deadline) = deadline {
        head = head.header("grpc-timeout", format!("{}m", deadline.as_millis()));
    }
    connection.ready().await?.send_request(head.body(()).expect("the head is valid"), false)
}

/// Sends `message`, many times if the method streams, and reads until the call ends.
pub async fn converse(
    connection: SendRequest<Bytes>,
    method: &str,
    deadline: Option<Duration>,
    message: Bytes,
) -> Result<(), Error> {
    let (response, mut requests) = open(connection, method, deadline).await?;
    let copies = if method.ends_with("Stream") || method == "Validate" { 10_000 } else { 1 };
    (1..=copies).try_for_each(|copy| requests.send_data(message.clone(), copy == copies))?;
    let mut replies = response.await?.into_body();
    while let Some(data) = replies.data().await {
        replies.flow_control().release_capacity(data?.len())?;
    }
    Ok(())
}
