//! The command line as a client of a server.

use std::io::{BufRead, BufReader, Write};

use futures_util::future::join_all;
use prost::Message;
use tokio::task::JoinHandle;

use crate::support::*;

#[test]
fn the_command_line_sends_smaller_batches_to_a_server_with_small_limits() {
    let server = Server::start(&["--max-message-size=16K", "--max-streams-per-connection=1"]);
    let input = "XO.OX...X\n.........\n".repeat(10_000) + "end\n";
    for command in ["judge", "analyze"] {
        assert!(oxo(&[command, "--server", &server.address], &input) == oxo(&[command], &input));
    }
}

#[tokio::test]
async fn the_loss_of_the_only_server_is_named_and_so_is_the_incomplete_output() {
    let server = Server::start(&["--search-time=1000"]);
    let flags = ["judge", "--size=8x8", "--line=5", "--server", &server.address];
    let child = command(&flags).spawn().unwrap();
    write!(
        child.stdin.as_ref().unwrap(),
        "2\nXXXXBBBBOOOO{}\n{}\n",
        "B".repeat(52),
        "B".repeat(64)
    )
    .unwrap();
    server.wait_for_metric(r#"oxo_cases_total{answer="x-wins"}"#, 1.0).await;
    drop(server);
    let ran = finish(child);
    assert!(
        ran.status == 3
            && ran.stderr.contains("was lost")
            && ran.stderr.contains("incomplete")
            && !ran.stderr.contains("https"),
        "{ran:?}"
    );
}

#[test]
fn a_bad_port_is_wrong_usage() {
    for address in
        ["127.0.0.1:99999", "127.0.0.1:0", "127.0.0.1:", "127.0.0.1:http", "user@127.0.0.1:1"]
    {
        let ran = oxo(&["judge", "--server", address], WINNER_IN);
        assert!(ran.status == 2 && ran.stderr.contains("a port from 1 to 65535"), "{ran:?}");
    }
}

#[test]
fn a_table_for_people_is_laid_out_alike_here_and_on_a_server() {
    let server = Server::start(&[]);
    let boards = ["XXXOO...........", "X..............O", "XOXO............", "OOOOOOOOOOOOOOOO"];
    let rows = boards
        .iter()
        .enumerate()
        .map(|(nth, board)| format!("{},{board}\n", "n".repeat(nth * 4 + 1)));
    let input = String::from("name,board\n") + &rows.collect::<String>();
    let flags = words("analyze --format=text --size=4x4 --line=3 --all-moves --threads=1");
    let here = oxo(&flags, &input);
    assert_eq!(here.stdout.lines().count(), 5);
    assert_eq!(oxo(&[&flags[..], &["--server", &server.address]].concat(), &input), here);
}

#[tokio::test]
async fn a_fix_is_worded_as_fields_of_a_request() {
    let server = Server::start(&[]);
    let request = winner(&["XOXO/XOXO/XOXO", "OBBBBBBBB", "121212121"]);
    let results = server.client().await.judge(request).await.unwrap().into_inner().results;
    let helps = results.into_iter().map(|result| match result.outcome {
        Some(pb::case_result::Outcome::Rejection(why)) => why.help,
        other => panic!("{other:?}"),
    });
    assert_eq!(
        helps.collect::<Vec<_>>(),
        [
            "for other boards, give their `size`",
            "it is legal if O began; analyze it with `first: FIRST_O`",
            "write each square as X, O or B",
        ]
    );
}

/// A server that takes the empty first call, and gives every later one this head and `page`. Its task
/// ends with the client's connection, and gives those later requests.
async fn failing_server(
    head: fn() -> http::Response<()>,
    page: &'static str,
) -> (String, JoinHandle<Vec<pb::JudgeRequest>>) {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let requests = tokio::spawn(async move {
        let mut connection =
            h2::server::handshake(listener.accept().await.unwrap().0).await.unwrap();
        let mut calls = Vec::new();
        while let Some(Ok((request, mut reply))) = connection.accept().await {
            calls.push(tokio::spawn(async move {
                let message = request.into_body().data().await?.ok()?;
                let request = pb::JudgeRequest::decode(&message[5..]).ok()?;
                if request.boards.is_empty() {
                    let mut body = reply.send_response(http::Response::new(()), false).ok()?;
                    body.send_data(vec![0; 5].into(), false).ok()?;
                    body.send_trailers(tonic::Status::ok("").into_http::<()>().headers().clone())
                        .ok()?;
                    return None;
                }
                let mut body = reply.send_response(head(), page.is_empty()).ok()?;
                let _ = body.send_data(page.into(), true);
                Some(request)
            }));
        }
        join_all(calls).await.into_iter().flatten().flatten().collect()
    });
    (address, requests)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_fault_in_the_server_or_a_proxys_page_is_named_and_tried_again_only_if_that_can_help() {
    fn page<const STATUS: u16>() -> http::Response<()> {
        http::Response::builder().status(STATUS).body(()).unwrap()
    }
    let fault: fn() -> _ = || tonic::Status::internal("judging failed").into_http();
    let checks = [
        (fault, "", "(Internal): judging failed", 1),
        (page::<401>, "<html>", "(Unauthenticated): a proxy answered with HTTP 401", 1),
        (page::<404>, "<html>", "(Unimplemented)", 1),
        (page::<502>, "<html>", "HTTP 502", 8),
        (page::<504>, "<html>", "HTTP 504", 8),
    ];
    join_all(checks.map(async |(head, page, words, calls)| {
        let (address, requests) = failing_server(head, page).await;
        let judge = move || {
            let folder = Folder::new();
            oxo(&["judge", "--server", &address, &folder.file("in", WINNER_IN)], "")
        };
        let ran = tokio::task::spawn_blocking(judge).await.unwrap();
        assert!(ran.status == 3 && ran.stderr.contains(words), "{ran:?}");
        let times: Vec<f64> = requests.await.unwrap().iter().map(|it| it.call_seconds).collect();
        assert_eq!(times.len(), calls, "{words}");
        assert!(!words.contains("504") || times.is_sorted_by(|one, next| one > next), "{times:?}");
    }))
    .await;
}

#[test]
fn a_request_that_can_never_fit_in_the_servers_memory_is_halved() {
    let server = Server::start(&["--max-memory=128M"]);
    let boards = format!("XXXXX...OOOO{}\n", ".".repeat(52)).repeat(1100);
    let flags = words("analyze --move-values --size=8x8 --line=5");
    assert!(
        oxo(&[&flags[..], &["--server", &server.address]].concat(), &boards)
            == oxo(&flags, &boards)
    );
    assert!(server.metric(r#"oxo_calls_total{method="Analyze",status="OutOfRange"}"#) > 0.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_client_that_is_kept_waiting_says_why() {
    let server = Server::start(&["--max-streams=1"]);
    let mut child =
        command(&["analyze", "--from=text", "--server", &server.address]).spawn().unwrap();
    server.wait_for_metric(r#"oxo_calls_total{method="Judge",status="Ok"}"#, 1.0).await;
    let only_stream = open_stream(&mut server.client().await).await.unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "XO.......").unwrap();
    let said = BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    drop(only_stream);
    assert!(said.contains("server-busy") && said.contains("limit of 1 streams"), "{said}");
    assert!(finish(child).stdout.contains("x-wins"));
}

#[tokio::test]
async fn a_call_says_when_its_own_time_has_cut_a_search_short() {
    let server = Server::start(&["--search-time=1000"]);
    let size = Some(pb::BoardSize { rows: 8, columns: 8, line: 5 });
    for (board, is_cut) in
        [("B".repeat(64), true), (format!("XXXXBBBBOOOO{}", "B".repeat(52)), false)]
    {
        let call_seconds = if is_cut { 0.05 } else { 60.0 };
        let request = pb::JudgeRequest { size, call_seconds, ..winner(&[&board]) };
        let response = server.client().await.judge(request).await.unwrap().into_inner();
        assert_eq!(response.cut_short.map(|it| it.limit_seconds), is_cut.then_some(1000.0));
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_frozen_server_is_named_as_such() {
    use rustix::process::{Pid, Signal, kill_process};

    let server = Server::start(&["--search-time=1000"]);
    let flags = ["judge", "--size=8x8", "--line=5", "--server", &server.address];
    let child = command(&flags).spawn().unwrap();
    let ticks = cpu_ticks(server.child.id());
    write!(child.stdin.as_ref().unwrap(), "1\n{}\n", "B".repeat(64)).unwrap();
    eventually("it searches", || cpu_ticks(server.child.id()) > ticks + 20).await;
    kill_process(Pid::from_child(&server.child), Signal::STOP).unwrap();
    let ran = finish(child);
    assert!(ran.status == 3 && ran.stderr.contains("frozen"), "{ran:?}");
}
