//! What one client can do to the others: hold the search threads, or the memory.

use bytes::Bytes;
use futures_util::future::join_all;
use prost::Message;
use tokio::time::timeout;

use crate::support::raw::{RawConnection, framed, gzipped};
use crate::support::*;

fn on(rows: u32, columns: u32, line: u32, board: &str) -> pb::JudgeRequest {
    pb::JudgeRequest { size: Some(pb::BoardSize { rows, columns, line }), ..winner(&[board]) }
}

#[tokio::test]
async fn an_easy_board_does_not_wait_for_hard_ones_to_end() {
    let server = Server::start(&["--search-threads=1", "--search-time=1000"]);
    let mut hard = Vec::new();
    for _ in 0..4 {
        let mut client = server.client().await;
        hard.push(tokio::spawn(async move { client.judge(on(8, 8, 5, &"B".repeat(64))).await }));
    }
    server.wait_for_metric("oxo_open_streams", 4.0).await;
    for (board, answer) in
        [("B".repeat(16), pb::Answer::Draw), ("XO?".into(), pb::Answer::Unspecified)]
    {
        let response = timeout(PATIENCE, server.client().await.judge(on(4, 4, 4, &board))).await;
        assert_eq!(answers(response.unwrap().unwrap().get_ref()), [answer]);
    }
    assert!(!hard.iter().any(|call| call.is_finished()));
}

/// It counts turns, and no time. The server has one thread for both clients.
#[tokio::test]
async fn a_cheap_call_gets_a_turn_after_each_few_boards_that_are_slow_to_read() {
    let server = Server::spawn(command(&["serve"]).env("TOKIO_WORKER_THREADS", "1"));
    let (mut slow, mut cheap, mut turns) = (server.client().await, server.client().await, 0);
    let boards =
        tokio::spawn(async move { slow.judge(winner(&["| |\n".repeat(250).as_str(); 256])).await });
    while !boards.is_finished() {
        cheap.judge(winner(&["XOBBBBBBB"])).await.unwrap();
        turns += 1;
    }
    assert!(turns > 256 / 8, "{turns}");
}

#[tokio::test]
async fn a_deadline_ends_a_stream_that_has_a_backlog() {
    let server = Server::start(&[]);
    let padded = gzipped(&winner(&[format!("{:1000}", "X?").as_str(); 4096]).encode_to_vec());
    let mut connection = RawConnection::open(&server).await;
    let headers = [("grpc-encoding", "gzip"), ("grpc-timeout", "2m")];
    let _call = connection.send("JudgeStream", &headers, padded.repeat(30), true).await;
    server
        .wait_for_metric(r#"oxo_calls_total{method="JudgeStream",status="DeadlineExceeded"}"#, 1.0)
        .await;
    assert!(server.metric(r#"oxo_rejections_total{code="bad-square"}"#) < 30.0 * 4096.0);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn stalled_streams_of_the_largest_messages_stay_within_the_memory_and_give_it_back() {
    let largest = winner(&[format!("{:1018}", "X?").as_str(); 4096]).encode_to_vec();
    for (message, headers) in
        [(framed(&largest, false), &[][..]), (gzipped(&largest), &[("grpc-encoding", "gzip")])]
    {
        let server = Server::start(&["--max-memory=128M", "--table-size=1M"]);
        let resident = || kilobytes(server.child.id(), "VmRSS");
        let (at_first, backlog) = (resident(), Bytes::from(message.repeat(3)));
        let (healthy, mut replies) = open_stream(&mut server.client().await).await.unwrap();
        let stalled = join_all((0..2).map(async |_| {
            let (mut connection, mut calls) = (RawConnection::open(&server).await, Vec::new());
            for _ in 0..100 {
                calls.push(connection.send("JudgeStream", headers, backlog.clone(), false).await);
            }
            (connection, calls)
        }))
        .await;
        let refused = r#"oxo_calls_total{method="JudgeStream",status="ResourceExhausted"}"#;
        eventually("most are refused", || server.metric(refused) > 150.0).await;
        healthy.send(winner(&["XOBBBBBBB"])).await.unwrap();
        assert_eq!(answers(&replies.message().await.unwrap().unwrap()), [pb::Answer::XWins]);
        assert_at_most(kilobytes(server.child.id(), "VmHWM"), 128 << 10, "peak kB");
        drop(stalled);
        eventually("the memory is back", || resident() < at_first + 20_000).await;
    }
}

#[test]
fn a_bound_that_cannot_hold_is_refused_at_the_start() {
    for (flags, least) in
        [("--max-memory=64M", "128M"), ("--max-memory=128M --max-connections=512", "410M")]
    {
        let ran = oxo(&words(&format!("serve {flags}")), "");
        assert!(ran.status == 2 && ran.stderr.contains(&format!("at least {least}")), "{ran:?}");
    }
}

/// A thousand streams send `backlog`, read nothing, and open again when they are ended.
#[cfg(target_os = "linux")]
async fn assert_memory_holds_against(
    method: &'static str,
    headers: &'static [(&str, &str)],
    backlog: Vec<u8>,
) {
    let server = Server::start(&["--max-memory=65M", "--table-size=1M"]);
    let backlog = Bytes::from(backlog);
    let mut streams = tokio::task::JoinSet::new();
    for _ in 0..20 {
        let connection = RawConnection::open(&server).await;
        for _ in 0..50 {
            let (mut connection, backlog) = (RawConnection(connection.0.clone()), backlog.clone());
            streams.spawn(async move {
                loop {
                    connection.send(method, headers, backlog.clone(), false).await.reset().await;
                }
            });
        }
    }
    let refused = format!(r#"oxo_calls_total{{method="{method}",status="ResourceExhausted"}}"#);
    eventually("many are refused", || server.metric(&refused) > 3000.0).await;
    assert_at_most(kilobytes(server.child.id(), "VmHWM"), 65 << 10, "peak kB");
}

#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread")]
async fn many_middling_streams_that_reopen_when_ended_stay_within_the_memory() {
    let message = framed(&chunk("XO.OX...X\n".repeat(4800)).encode_to_vec(), false);
    assert_memory_holds_against("JudgeText", &[], message.repeat(20)).await;
}

#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread")]
async fn many_streams_that_wait_with_a_message_half_inflated_stay_within_the_memory() {
    let largest = winner(&[format!("{:1018}", "X?").as_str(); 4096]).encode_to_vec();
    let headers = &[("grpc-encoding", "gzip")];
    assert_memory_holds_against("JudgeStream", headers, gzipped(&largest).repeat(3)).await;
}
