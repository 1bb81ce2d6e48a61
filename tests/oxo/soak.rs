//! Ten minutes of mixed traffic. Outside CI: `cargo test --test oxo -- --ignored soak`.

use std::time::{Duration, Instant};

use futures_util::future::join_all;

use crate::support::raw::{RawConnection, framed};
use crate::support::*;

const MINUTES: usize = 10;

/// One of everything, on new connections: good and bad batches, files, checks, searches, a stalled
/// reader, an abandoned stream and garbage.
async fn round(server: &Server, turn: usize) {
    let mut client = server.client().await;
    for _ in 0..20 {
        let response = client.judge(winner(&["XOBBBBBBB", "X0"])).await.unwrap();
        assert_eq!(answers(response.get_ref()), [pb::Answer::XWins, pb::Answer::Unspecified]);
    }
    let batches = tokio_stream::iter(vec![winner(&["BBBBBBBBB"; 1000]); 10]);
    let (responses, _) = drain(client.judge_stream(batches).await.unwrap().into_inner()).await;
    assert_eq!(responses.iter().flat_map(answers).collect::<Vec<_>>(), [pb::Answer::Draw; 10_000]);

    let (responses, _) = judge_text(&mut client, vec![chunk("XO.OX...X\r\n".repeat(20_000))]).await;
    assert!(joined_output(&responses) == "valid\n".repeat(20_000));
    let input = Some(pb::check_request::Input::InputText(WINNER_IN.into()));
    assert_eq!(
        client
            .check(pb::CheckRequest { input, ..Default::default() })
            .await
            .unwrap()
            .get_ref()
            .verdict(),
        pb::Verdict::WrongAnswer
    );

    let board = format!("{}X{}", "B".repeat(turn % 64), "B".repeat(63 - turn % 64));
    let size = Some(pb::BoardSize { rows: 8, columns: 8, line: 5 });
    assert!(
        client
            .judge(pb::JudgeRequest { size, search_seconds: 0.01, ..winner(&[&board]) })
            .await
            .is_ok()
    );

    let mut raw = RawConnection::open(server).await;
    let mut stalled =
        raw.send("JudgeStream", &[], framed(b"\x08\x01\x12\x01?", false).repeat(5000), false).await;
    stalled.first_data().await;
    assert_eq!(
        raw.send("Judge", &[], framed(b"\xff", false), true).await.status().await.code(),
        tonic::Code::Internal
    );
}

#[tokio::test]
#[ignore = "takes ten minutes"]
#[allow(clippy::print_stderr)]
async fn soak_leaves_memory_flat() {
    let server = Server::start(&["--table-size=8M"]);
    let (mut rounds, mut resident) = (0, Vec::new());
    for minute in 1..=MINUTES {
        let end = Instant::now() + Duration::from_secs(60);
        while Instant::now() < end {
            join_all((rounds..rounds + 8).map(|turn| round(&server, turn))).await;
            rounds += 8;
        }
        server.wait_for_metric("oxo_open_streams", 0.0).await;
        server.wait_for_metric("oxo_open_connections", 0.0).await;
        resident.push(kilobytes(server.child.id(), "VmRSS"));
        eprintln!("minute {minute}: {rounds} rounds, {} kB resident", resident[minute - 1]);
    }
    let (early, late) = resident.split_at(MINUTES / 2);
    assert_at_most(
        *late.iter().max().unwrap(),
        early.iter().max().unwrap() * 11 / 10,
        "kB in the second half",
    );
}
