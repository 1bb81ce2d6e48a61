//! The requests that take the most memory, which are too large for a fuzzer to find: alone, and in crowds.

use std::sync::Arc;

use oxo_judge::fuzzing::{Limits, Settings, State, in_memory, pb};
use prost::Message;
use tokio::runtime::Builder;
use tonic::Code;

use super::client::Call;
use super::wire::{self, framed, gzip};

fn server(mebibytes: usize) -> Arc<State> {
    let limits = Limits { memory_bytes: mebibytes << 20, ..Limits::DEFAULT };
    Settings { limits, max_search_nodes: 1, ..Settings::default() }.assemble(wire::engine())
}

/// A valid request to each method, at one `part` of each limit.
fn requests(part: usize) -> Vec<(&'static str, Vec<u8>)> {
    let (size, problem) =
        (Some(pb::BoardSize { rows: 8, columns: 8, line: 5 }), pb::Problem::Winner.into());
    let judge = |board: &str, count: usize, explain| {
        let boards = vec![board.to_owned(); count.div_ceil(part)];
        pb::JudgeRequest { problem, size, boards, explain, ..Default::default() }.encode_to_vec()
    };
    let analyze = |board: &str, count: usize, move_values| {
        let boards = vec![board.to_owned(); count.div_ceil(part)];
        pb::AnalyzeRequest { size, boards, move_values, ..Default::default() }.encode_to_vec()
    };
    let review = |length: u32, count: usize, retries| {
        let moves = (0..length).map(|nth| pb::Square { row: nth / 9, column: nth % 9 }).collect();
        let games = vec![pb::Game { moves, first: 0 }; count.div_ceil(part)];
        pb::ReviewRequest { size, games, retries, skip_grades: true, ..Default::default() }
            .encode_to_vec()
    };
    let (won, empty) = (format!("XXXXBBBBOOOO{}", "B".repeat(52)), "B".repeat(64));
    let file = || format!("{}end\n", "XXXOO....\n".repeat(100_000 / part));
    let text = pb::JudgeTextRequest {
        chunk: Some(pb::judge_text_request::Chunk::Text(file())),
        ..Default::default()
    };
    let validate = pb::ValidateRequest {
        chunk: Some(pb::validate_request::Chunk::Text(file())),
        ..Default::default()
    };
    let check = pb::CheckRequest {
        input: Some(pb::check_request::Input::InputText(file())),
        ..Default::default()
    };
    vec![
        ("Judge", judge("", 4096, false)),
        ("Judge", judge(&"?".repeat(1000), 4096, false)),
        ("Judge", judge(&" ".repeat(1 << 20), 3, false)),
        ("JudgeStream", judge(&won, 4096, false)),
        ("Judge", judge(&empty, 256, true)),
        ("Analyze", analyze("?", 4096, false)),
        ("Analyze", analyze(&won, 4096, false)),
        ("AnalyzeStream", analyze(&won, 1024, true)),
        ("Review", review(64, 1024, true)),
        ("Review", review(1, 1024, false)),
        ("Review", review(100_000, 1, false)),
        ("JudgeText", text.encode_to_vec()),
        ("Validate", validate.encode_to_vec()),
        ("Check", check.encode_to_vec()),
    ]
}

fn call<'a>(path: &'a str, message: &[u8], is_gzipped: bool) -> Call<'a> {
    let body = if is_gzipped { framed(&gzip(message), true) } else { framed(message, false) };
    let names = ["grpc-encoding", "grpc-accept-encoding"].into_iter().filter(|_| is_gzipped);
    let headers = names.map(|name| (name, b"gzip".to_vec())).collect();
    Call { path, headers, frames: vec![body.into()], window: 1 << 20 }
}

#[test]
fn the_dearest_requests_take_no_more_than_they_are_charged() {
    let (runtime, server) =
        (Builder::new_current_thread().enable_time().build().unwrap(), server(934));
    for (nth, (method, message)) in requests(1).into_iter().chain(requests(100)).enumerate() {
        let path = format!("/oxo.v1.JudgeService/{method}");
        let reply = call(&path, &message, false).make_within_its_charge::<()>(&runtime, &server);
        assert_eq!(reply.code, Code::Ok, "request {nth}");
    }
}

/// A paused clock moves only while nothing else can.
#[tokio::test(start_paused = true)]
async fn calls_that_each_fit_alone_are_all_answered_and_the_server_is_never_idle() {
    let (server, requests) = (server(38), [requests(8), requests(100)].concat());
    for seed in 0..3 {
        let (mut random, began) = (fastrand::Rng::with_seed(seed), tokio::time::Instant::now());
        let calls = (0..30).map(|_| (random.choice(&requests).unwrap(), random.u8(..4) == 0));
        let calls = calls.map(async |((method, message), is_gzipped)| {
            let ((client, socket), server) = (tokio::io::duplex(1 << 16), Arc::clone(&server));
            tokio::spawn(async move { in_memory::serve(&server, socket).await });
            let path = format!("/oxo.v1.JudgeService/{method}");
            let reply = call(&path, message, is_gzipped).exchange::<()>(client).await;
            assert_eq!(reply.code, Code::Ok, "{method} of {} bytes, seed {seed}", message.len());
        });
        futures_util::future::join_all(calls).await;
        assert!(began.elapsed().is_zero(), "seed {seed}");
    }
}
