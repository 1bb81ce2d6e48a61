//! The bound on memory, under seeded random mixes of every RPC, size and deadline.
#![cfg(target_os = "linux")]

use std::time::{Duration, Instant};

use fastrand::Rng;
use futures_util::future::join_all;
use tonic::Request;

use crate::support::*;

/// Rows, columns and line. All but the first are hard from a nearly empty board.
const SIZES: [(u32, u32, u32); 6] =
    [(3, 3, 3), (4, 8, 4), (4, 11, 4), (4, 16, 4), (7, 9, 5), (8, 8, 5)];

fn within<T>(deadline: Duration, message: T) -> Request<T> {
    let mut request = Request::new(message);
    request.set_timeout(deadline);
    request
}

/// Says whether it was answered. A refusal for want of memory or time is no fault.
async fn any_call(client: &mut Client, random: &mut Rng) -> bool {
    let (rows, columns, line) = SIZES[random.usize(..SIZES.len())];
    let (size, squares) = (Some(pb::BoardSize { rows, columns, line }), (rows * columns) as usize);
    let (count, deadline) =
        ([1, 1, 1, 16, 256][random.usize(..5)], Duration::from_millis(200 + random.u64(..5800)));
    let openings: Vec<usize> = (0..count).map(|_| random.usize(..squares)).collect();
    let board = |&at: &usize| format!("{}X{}", "B".repeat(at), "B".repeat(squares - 1 - at));
    let boards: Vec<String> = openings.iter().map(board).collect();
    let (file, flag) = (format!("{count}\n{}\n", boards.join("\n")), random.bool());
    let judge = pb::JudgeRequest { size, explain: flag, ..batch(pb::Problem::Winner, &boards) };
    let analyze =
        pb::AnalyzeRequest { size, boards, move_values: true, plies: flag, ..Default::default() };
    let one = tokio_stream::once;
    let outcome = match random.usize(..10) {
        0 => client.judge(within(deadline, judge)).await.map(drop),
        1 => first_reply(client.judge_stream(within(deadline, one(judge))).await).await,
        2 => {
            let text = pb::JudgeTextRequest { size, ..chunk(file) };
            first_reply(client.judge_text(within(deadline, tokio_stream::once(text))).await).await
        }
        3 => {
            let chunk = Some(pb::validate_request::Chunk::Text(file));
            let text = pb::ValidateRequest { size, chunk, ..Default::default() };
            client.validate(within(deadline, tokio_stream::once(text))).await.map(drop)
        }
        4 => {
            let input = Some(pb::check_request::Input::InputText(file));
            client
                .check(within(deadline, pb::CheckRequest { size, input, ..Default::default() }))
                .await
                .map(drop)
        }
        5 => {
            let square = |at: usize| pb::Square {
                row: at as u32 / columns + 1,
                column: at as u32 % columns + 1,
            };
            let games =
                openings.iter().map(|&at| pb::Game { moves: vec![square(at)], first: 0 }).collect();
            let request =
                pb::ReviewRequest { size, games, skip_grades: flag, ..Default::default() };
            client.review(within(deadline, request)).await.map(drop)
        }
        6 => {
            first_reply(client.analyze_stream(within(deadline, tokio_stream::once(analyze))).await)
                .await
        }
        _ => client.analyze(within(deadline, analyze)).await.map(drop),
    };
    use tonic::Code::{Cancelled, DeadlineExceeded, ResourceExhausted};
    let is_excused = |status: &tonic::Status| {
        [Cancelled, DeadlineExceeded, ResourceExhausted].contains(&status.code())
    };
    assert!(outcome.as_ref().err().is_none_or(is_excused), "{outcome:?}");
    outcome.is_ok()
}

async fn first_reply<T>(
    response: tonic::Result<tonic::Response<tonic::Streaming<T>>>,
) -> tonic::Result<()> {
    response?.into_inner().message().await.map(drop)
}

/// Each phase has so many callers at once, for so many seconds.
async fn assert_memory_holds(mebibytes: u64, table: &str, phases: &[(u64, u64)]) {
    let server = Server::start(&[&format!("--max-memory={mebibytes}M"), "--table-size", table]);
    for &(callers, seconds) in phases {
        let end = Instant::now() + Duration::from_secs(seconds);
        let clients = join_all((0..4).map(|_| server.client())).await;
        let answered = join_all((0..callers).map(async |seed| {
            let (mut client, mut random) =
                (clients[seed as usize % 4].clone(), Rng::with_seed(callers << 32 | seed));
            let mut answered = 0;
            while Instant::now() < end {
                answered += u64::from(any_call(&mut client, &mut random).await);
            }
            answered
        }));
        assert!(answered.await.iter().sum::<u64>() >= callers / 2);
    }
    assert_at_most(
        kilobytes(server.child.id(), "VmHWM"),
        (mebibytes << 10) / 10 * 9,
        &format!("peak kB of {mebibytes}M"),
    );
}

#[tokio::test]
async fn a_short_mix_stays_within_the_memory() {
    assert_memory_holds(68, "4M", &[(100, 6)]).await;
}

#[tokio::test]
#[ignore = "takes five minutes, and needs --release to fill the table"]
async fn long_mixes_stay_within_the_memory() {
    for (mebibytes, callers) in [(128, 100), (256, 400), (1024, 500)] {
        assert_memory_holds(mebibytes, "64M", &[(6, 30), (callers, 60)]).await;
    }
}
