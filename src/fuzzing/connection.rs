//! Any bytes through an in-memory connection to the whole server: HTTP/2 framing, metadata, gRPC
//! framing and gzip.
//!
//! The server must speak only whole frames, keep to the token, close the connection by itself, free
//! all that it held, and then serve the next client. Time is simulated, so its limits cost no wait.

use std::cell::Cell;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use arbitrary::{Arbitrary, Unstructured};
use flate2::write::GzEncoder;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::{sleep, timeout};

use super::service::{BatchMessage, framed};
use crate::grpc::server::{Limits, Server, Settings, Token};
use crate::judge::Engine;
use crate::solver::Solver;

const PREFACE: &[u8] = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
const TOKEN: &str = "s3cret";
const PATHS: [&str; 10] = [
    "/oxo.v1.JudgeService/Judge",
    "/oxo.v1.JudgeService/JudgeStream",
    "/oxo.v1.JudgeService/JudgeText",
    "/oxo.v1.JudgeService/Validate",
    "/oxo.v1.JudgeService/Check",
    "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
    "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
    "/",
    "/grpc.health.v1.Health/Check",
    "/grpc.health.v1.Health/Watch",
];
const HEADER_NAMES: [&str; 6] = [
    "grpc-timeout",
    "grpc-encoding",
    "grpc-accept-encoding",
    "authorization",
    "content-type",
    "x-bin",
];
const DATA: u8 = 0;
const HEADERS: u8 = 1;
const SETTINGS: u8 = 4;
const END_STREAM: u8 = 1;
const END_HEADERS: u8 = 4;

#[derive(Arbitrary, Debug)]
struct Session<'a> {
    skips_preface: bool,
    lacks_token: bool,
    steps: Vec<Step<'a>>,
}

#[derive(Arbitrary, Debug)]
enum Step<'a> {
    Open { path: u8, uses_gzip: bool, headers: Vec<(u8, &'a [u8])> },
    Send { stream: u8, message: BatchMessage<'a>, packing: Packing, is_last: bool },
    Frame { kind: u8, flags: u8, stream: u8, payload: &'a [u8] },
    Bytes(&'a [u8]),
    Wait { seconds: u8 },
}

#[derive(Arbitrary, Debug)]
enum Packing {
    Plain,
    Gzip,
    /// Inflates past the message limit.
    Bomb,
    ClaimsGzip,
}

thread_local! {
    /// Kept from one input to the next, because building its reflection services is slow.
    static SERVER: Cell<Option<Arc<Server>>> = const { Cell::new(None) };
}

/// Checks one input.
pub fn check(data: &[u8]) {
    let Ok(session) = Session::arbitrary_take_rest(Unstructured::new(data)) else { return };
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
    runtime.expect("a runtime starts").block_on(async {
        let server = &match SERVER.take() {
            Some(server) => server,
            None => server().await,
        };
        let replies = converse(server, &session).await;
        // A frame may carry any part of a health reply, which says SERVING.
        let only_health = replies.concat().iter().all(|byte| framed(&[8, 1], false).contains(byte));
        let guessed_token = data.windows(TOKEN.len()).any(|guess| guess == TOKEN.as_bytes());
        assert!(!session.lacks_token || guessed_token || only_health, "{replies:?}");

        sleep(Duration::from_secs(5)).await;
        assert_eq!(Arc::strong_count(server), 1, "a connection or a call is still held");
        let message = BatchMessage::Raw(b"\x08\x01\x12\x09XOBBBBBBB");
        let steps = vec![
            Step::Open { path: 0, uses_gzip: false, headers: Vec::new() },
            Step::Send { stream: 0, message, packing: Packing::Plain, is_last: true },
        ];
        let replies =
            converse(server, &Session { skips_preface: false, lacks_token: false, steps }).await;
        assert_eq!(replies, [framed(b"\x12\x02\x08\x01", false)]);
        SERVER.set(Some(Arc::clone(server)));
    });
}

async fn server() -> Arc<Server> {
    let limits = Limits {
        message_bytes: 4096,
        connections: 1,
        streams_per_connection: 4,
        streams: 2,
        idle: Duration::from_secs(20),
        keepalive: Duration::from_secs(30),
        drain: Duration::from_secs(1),
        search_time: Duration::from_millis(2),
        search_threads: 1,
    };
    let token = Token::new(TOKEN);
    let settings = Settings {
        listen: String::new(),
        metrics_listen: Some(String::new()),
        tls: None,
        token,
        limits,
    };
    Server::new(Engine::new(Solver::with_table_size(4096)), &settings)
        .await
        .expect("the settings are sound")
}

/// Sends the session without ever closing its side, and returns the payload of each DATA frame.
async fn converse(server: &Arc<Server>, session: &Session<'_>) -> Vec<Vec<u8>> {
    let (client, socket) = tokio::io::duplex(1 << 16);
    let (mut reader, mut writer) = tokio::io::split(client);
    let mut heard = Vec::new();
    let talk = async {
        let mut opened = 0;
        if !session.skips_preface {
            writer.write_all(&[PREFACE, &frame(SETTINGS, 0, 0, &[])].concat()).await?;
        }
        for step in &session.steps {
            match step {
                Step::Wait { seconds } => sleep(Duration::from_secs((seconds % 32).into())).await,
                _ => writer.write_all(&encode(step, &mut opened, session.lacks_token)).await?,
            }
        }
        std::io::Result::Ok(())
    };
    let everything = async {
        tokio::join!(server.serve_in_memory(socket), talk, reader.read_to_end(&mut heard))
    };
    let allowed = Duration::from_secs(120 + 32 * session.steps.len() as u64);
    let _ = timeout(allowed, everything).await.expect("the server closes a silent connection");

    let (mut unread, mut payloads) = (heard.as_slice(), Vec::new());
    while let Some((&[a, b, c, kind, ..], rest)) = unread.split_first_chunk::<9>() {
        let payload;
        (payload, unread) = rest.split_at(u32::from_be_bytes([0, a, b, c]) as usize);
        payloads.extend((kind == DATA).then(|| payload.to_vec()));
    }
    assert!(unread.is_empty(), "the server sent part of a frame");
    payloads
}

fn encode(step: &Step<'_>, opened: &mut u32, lacks_token: bool) -> Vec<u8> {
    let stream_id = |choice: u8, opened: u32| 2 * (u32::from(choice) % opened.max(1)) + 1;
    match step {
        Step::Open { path, uses_gzip, headers } => {
            let (path, token) =
                (PATHS[usize::from(*path) % PATHS.len()], format!("Bearer {TOKEN}"));
            let mut block = Vec::new();
            // HPACK's simplest form: a literal name and value, each under 127 bytes.
            let mut header = |name: &str, value: &[u8]| {
                let value = &value[..value.len().min(126)];
                block.extend(
                    [&[0, name.len() as u8], name.as_bytes(), &[value.len() as u8], value].concat(),
                );
            };
            for (name, value) in
                [(":method", "POST"), (":scheme", "http"), (":authority", "oxo"), (":path", path)]
            {
                header(name, value.as_bytes());
            }
            for (name, value) in headers {
                header(HEADER_NAMES[usize::from(*name) % HEADER_NAMES.len()], value);
            }
            header("content-type", b"application/grpc");
            (!lacks_token).then(|| header("authorization", token.as_bytes()));
            uses_gzip.then(|| {
                ["grpc-encoding", "grpc-accept-encoding"].map(|name| header(name, b"gzip"))
            });
            *opened += 1;
            frame(HEADERS, END_HEADERS, 2 * *opened - 1, &block)
        }
        Step::Send { stream, message, packing, is_last } => {
            let message = match packing {
                Packing::Plain => framed(&message.encode(), false),
                Packing::Gzip => framed(&gzip(&message.encode()), true),
                Packing::Bomb => framed(&gzip(&[message.encode(), vec![0; 5000]].concat()), true),
                Packing::ClaimsGzip => framed(&message.encode(), true),
            };
            frame(
                DATA,
                if *is_last { END_STREAM } else { 0 },
                stream_id(*stream, *opened),
                &message,
            )
        }
        Step::Frame { kind, flags, stream, payload } => frame(
            kind % 11,
            *flags,
            if *stream < 128 { 0 } else { stream_id(*stream, *opened) },
            payload,
        ),
        Step::Bytes(bytes) => bytes.to_vec(),
        Step::Wait { .. } => Vec::new(),
    }
}

fn frame(kind: u8, flags: u8, stream: u32, payload: &[u8]) -> Vec<u8> {
    [&(payload.len() as u32).to_be_bytes()[1..], &[kind, flags], &stream.to_be_bytes(), payload]
        .concat()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory succeeds")
}
