//! Well-behaved clients that together want more memory than the server has.

use std::time::Duration;

use futures_util::future::join_all;
use tonic::Code;

use crate::support::raw::{RawConnection, framed};
use crate::support::*;

const HARD: Option<pb::BoardSize> = Some(pb::BoardSize { rows: 4, columns: 16, line: 4 });

#[tokio::test]
async fn large_calls_that_each_fit_alone_take_turns() {
    let server = Server::start(&["--max-memory=128M"]);
    let input = Some(pb::check_request::Input::InputText("XXXOO....\n".repeat(200_000) + "end\n"));
    let output = Some(pb::check_request::Output::OutputText("valid\n".repeat(200_000)));
    let request = pb::CheckRequest { input, output, ..Default::default() };
    join_all((0..16).map(async |_| server.client().await.check(request.clone()).await.unwrap()))
        .await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn games_of_millions_of_moves_are_not_kept() {
    let server = Server::start(&["--max-memory=256M"]);
    let game = pb::Game { moves: vec![pb::Square::default(); 2_000_000], first: 0 };
    let request = pb::ReviewRequest { games: vec![game], ..Default::default() };
    let message = bytes::Bytes::from(framed(&prost::Message::encode_to_vec(&request), false));
    join_all((0..20).map(async |_| {
        let mut connection = RawConnection::open(&server).await;
        let mut call = connection.send("Review", &[], message.clone(), true).await;
        let reply = <pb::ReviewResponse as prost::Message>::decode(&call.first_data().await.1[5..]);
        assert_eq!(reply.unwrap().results[0].status(), pb::Status::Illegal);
    }))
    .await;
    // All that the table leaves.
    assert_at_most(kilobytes(server.child.id(), "VmHWM"), 128 << 10, "peak kB");
}

#[tokio::test]
async fn searches_that_fill_their_share_delay_no_other_call_and_a_wait_ends_on_time() {
    let server = Server::start(&["--max-memory=128M", "--search-time=600"]);
    let hard = pb::JudgeRequest { size: HARD, ..winner(&[&"B".repeat(64)]) };
    let mut searches = tokio::task::JoinSet::new();
    for client in [server.client().await, server.client().await] {
        for (mut client, hard) in vec![(client, hard.clone()); 70] {
            searches.spawn(async move { client.judge(hard).await });
        }
    }
    server.wait_for_metric("oxo_open_streams", 140.0).await;
    let mut client = server.client().await;
    let easy = pb::AnalyzeRequest { boards: vec!["XO.......".into(); 1000], ..Default::default() };
    assert_eq!(client.analyze(easy).await.unwrap().get_ref().results.len(), 1000);
    let hurried = client.judge(pb::JudgeRequest { call_seconds: 0.1, ..hard });
    let reply = tokio::time::timeout(PATIENCE, hurried).await.unwrap().unwrap().into_inner();
    assert_eq!(reply.cut_short.unwrap().searched_seconds, 0.0);
    assert!(searches.try_join_next().is_none());
}

#[tokio::test]
async fn decoding_stops_at_the_limit_on_games() {
    let server = Server::start(&[]);
    let request =
        pb::ReviewRequest { games: vec![pb::Game::default(); 1025], ..Default::default() };
    // A server that read so far would find these bytes broken, and say INTERNAL.
    let message = [prost::Message::encode_to_vec(&request), vec![0xff; 9]].concat();
    let mut connection = RawConnection::open(&server).await;
    let call = connection.send("Review", &[], framed(&message, false), true).await;
    assert_eq!(call.status().await.code(), Code::InvalidArgument);
}

#[tokio::test]
async fn a_client_that_stalls_inside_its_message_gives_way_and_the_log_says_why() {
    let server = Server::start(&["--max-memory=128M", "--log-level=debug"]);
    let mut connection = RawConnection::open(&server).await;
    let stalled = connection.send("Judge", &[], vec![0, 0, 0x40, 0, 0], false).await;
    server.wait_for_metric("oxo_open_streams", 1.0).await;
    let mut request = tonic::Request::new(winner(&["XOBBBBBBB"; 4096]));
    request.set_timeout(Duration::from_secs(60));
    server.client().await.judge(request).await.unwrap();
    assert_eq!(stalled.status().await.code(), Code::ResourceExhausted);
    let names_both = |line: &str| {
        line.contains(r#""cause":"max-memory""#) && line.contains(r#""peer":"127.0.0.1:"#)
    };
    eventually("the log says why", || server.log().lines().any(names_both)).await;
}
