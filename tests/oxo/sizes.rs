//! Boards beyond 3×3, and searches that run out of budget.

use std::time::Duration;

use oxo_judge::*;
use pb::case_result::Outcome as Judged;
use tonic::Code;

use crate::support::plain::Game;
use crate::support::{Server, *};

fn size(rows: u32, columns: u32, line: u32) -> Size {
    Size::new(rows, columns, line).unwrap()
}

#[test]
fn valid_final_states_add_up_to_the_known_totals() {
    let (engine, budget) = (Engine::default(), Budget::unlimited());
    for (size, total) in
        [(size(3, 4, 3), 32_410), (size(4, 4, 3), 2_572_460), (size(4, 4, 4), 659_392)]
    {
        let all = (1u64 << size.squares()) - 1;
        let subsets = |set: u64| {
            std::iter::successors(Some(set), move |&subset| Some(subset.checked_sub(1)? & set))
        };
        let boards = subsets(all).flat_map(|x| {
            subsets(all & !x).map(move |o| Board::from_bitboards(size, x, o).unwrap())
        });
        assert_eq!(
            boards
                .filter(|&board| engine.answer(Problem::FinalState, board, &budget)
                    == Ok(Answer::Valid))
                .count(),
            total
        );
    }
}

#[test]
fn every_position_of_small_games_agrees_with_plain_minimax() {
    // One table for all, on two threads at once, and far too small.
    let (engine, budget) = (Engine::new(Solver::with_table_size(1 << 14)), Budget::unlimited());
    std::thread::scope(|scope| {
        for (rows, columns, line) in [(3, 4, 3), (4, 3, 4), (2, 6, 3), (1, 11, 3), (3, 3, 2)] {
            let (engine, budget) = (&engine, &budget);
            scope.spawn(move || {
                let reachable = Game { rows, columns, line }.walk();
                assert!((rows, columns) != (3, 4) || reachable.len() == 111_973);
                for (text, facts) in reachable {
                    let board = Board::parse(&text, size(rows as u32, columns as u32, line as u32))
                        .unwrap();
                    assert_eq!(
                        format!("{}\n", engine.answer(Problem::Winner, board, budget).unwrap()),
                        facts.winner_line(),
                        "{text}"
                    );
                }
            });
        }
    });
}

#[test]
fn empty_boards_have_their_published_values() {
    let x_wins =
        [size(3, 4, 3), size(4, 4, 3), size(5, 6, 4), size(6, 5, 4), size(6, 6, 4), size(8, 8, 4)];
    let draws =
        [size(4, 4, 4), size(4, 5, 4), size(4, 6, 4), size(5, 5, 4), size(6, 6, 5), size(4, 7, 4)];
    for (sizes, value) in [(x_wins, Outcome::Win(Player::X)), (draws, Outcome::Draw)] {
        for size in sizes {
            assert_eq!(
                Solver::default().solve(Position::start(size), &Budget::unlimited()),
                Ok(value),
                "{size}"
            );
        }
    }
}

#[test]
fn lines_that_share_no_square_cannot_end_a_game() {
    let input = "XXX./OO.O/XXX./O.O.\nXXXX/OO.O/..../....\nend\n";
    assert_eq!(oxo(&["judge", "--size=4x4", "--line=3"], input).stdout, "invalid\nvalid\n");
    assert!(
        oxo(&["explain", "--size=4x4", "--line=3", "XXX./OO.O/XXX./O.O."], "")
            .stdout
            .contains("no one move completes all of X's lines")
    );
}

#[test]
fn impossible_sizes_are_usage_errors_that_say_why() {
    for (flags, cause) in [
        (["--size=9x8", "--line=5"], "64 squares"),
        (["--size=0x3", "--line=3"], "at least one row"),
        (["--size=4x4", "--line=5"], "from 1 to 4"),
        (["--size=4x4", "--line=0"], "from 1 to 4"),
        (["--size=65536x65536", "--line=3"], "64 squares"),
        (["--size=4", "--line=3"], "such as 4x5"),
        (["--size=4x4", "--table-size=lots"], "such as 65536"),
        (["--size=4x4", "--search-time=nan"], "number of seconds"),
    ] {
        let ran = oxo(&["judge", flags[0], flags[1]], "");
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{ran:?}");
    }
}

const EIGHT: Option<pb::BoardSize> = Some(pb::BoardSize { rows: 8, columns: 8, line: 5 });

fn hard() -> String {
    "B".repeat(64)
}

fn easy() -> String {
    format!("XXXXBBBBOOOO{}", "B".repeat(52))
}

#[test]
fn a_file_stops_at_an_undecided_board_with_exit_3() {
    let server = Server::start(&[]);
    let input = format!("3\n{}\n{}\n{}\n", easy(), hard(), easy());
    let flags = ["--size=8x8", "--line=5", "--search-time=0.5"];
    let ran = oxo(&[&["judge"], &flags[..]].concat(), &input);
    assert!(
        ran.status == 3
            && ran.stdout == X_WINS
            && ran.stderr.starts_with("<stdin>:3:1: error[undecided]"),
        "{ran:?}"
    );
    assert_eq!(oxo(&[&["judge", "--server", &server.address], &flags[..]].concat(), &input), ran);
    assert_eq!(oxo(&[&["explain", &hard()], &flags[..]].concat(), "").status, 3);
    let folder = Folder::new();
    assert_eq!(
        oxo(&[&["check", &folder.file("in", input), "-"], &flags[..]].concat(), X_WINS).status,
        3
    );
}

#[tokio::test]
async fn in_the_service_undecided_is_an_outcome_of_its_own() {
    let server = Server::start(&["--search-time=0.5"]);
    let mut client = server.client().await;
    let request = pb::JudgeRequest {
        size: EIGHT,
        search_seconds: 1e300,
        ..winner(&[&hard(), &easy(), "XO"])
    };
    let outcomes: Vec<_> = client
        .judge(request)
        .await
        .unwrap()
        .into_inner()
        .results
        .into_iter()
        .filter_map(|result| result.outcome)
        .collect();
    assert!(
        matches!(outcomes[..], [Judged::Undecided(_), Judged::Answer(1), Judged::Rejection(_)]),
        "{outcomes:?}"
    );

    let file =
        pb::JudgeTextRequest { size: EIGHT, ..chunk(format!("2\n{}\n{}\n", easy(), hard())) };
    let (responses, status) = judge_text(&mut client, vec![file]).await;
    assert_eq!(
        (responses[0].output.as_str(), &responses[0].undecided),
        (X_WINS, &None),
        "an answer waits for no later search"
    );
    assert_eq!(
        (responses[1].undecided.as_ref().unwrap().line, status.unwrap().code()),
        (3, Code::ResourceExhausted)
    );
}

#[tokio::test]
async fn a_search_ends_undecided_before_the_calls_deadline() {
    let server = Server::start(&["--search-time=1000"]);
    let mut request =
        tonic::Request::new(pb::JudgeRequest { size: EIGHT, ..winner(&[&hard(), &hard()]) });
    request.set_timeout(Duration::from_secs(2));
    let results = server
        .client()
        .await
        .judge(request)
        .await
        .expect("the reply comes before the deadline")
        .into_inner()
        .results;
    assert!(
        results.len() == 2
            && results.iter().all(|result| matches!(result.outcome, Some(Judged::Undecided(_))))
    );
}

#[tokio::test]
async fn searches_keep_no_other_call_waiting_and_stop_on_cancel() {
    let server = Server::start(&["--search-time=1000", "--search-threads=1", "--idle-timeout=0.3"]);
    let mut calls = Vec::new();
    for _ in 0..8 {
        let mut client = server.client().await;
        calls.push(tokio::spawn(async move {
            client.judge(pb::JudgeRequest { size: EIGHT, ..winner(&[&hard()]) }).await
        }));
    }
    server.wait_for_metric("oxo_open_streams", 8.0).await;
    tokio::time::sleep(Duration::from_secs(1)).await;
    server.assert_serving().await;
    assert_eq!(health(server.channel().await).await.unwrap(), "SERVING");
    let (unnamed, size) =
        ("XXX.OO..........\nend\n", Some(pb::BoardSize { rows: 4, columns: 4, line: 3 }));
    let (responses, _) = judge_text(
        &mut server.client().await,
        vec![pb::JudgeTextRequest { size, ..chunk(unnamed) }],
    )
    .await;
    assert_eq!(joined_output(&responses), "valid\n");
    let check = pb::CheckRequest {
        size,
        input: Some(pb::check_request::Input::InputText(unnamed.into())),
        ..Default::default()
    };
    assert!(
        tokio::time::timeout(PATIENCE, server.client().await.check(check)).await.unwrap().is_ok()
    );
    assert!(!calls.iter().any(|call| call.is_finished()), "a search is not idleness");

    calls.iter().for_each(|call| call.abort());
    let mut client = server.client().await;
    let next = client.judge(pb::JudgeRequest { size: EIGHT, ..winner(&[&easy()]) });
    let response =
        tokio::time::timeout(PATIENCE, next).await.expect("the only search thread is freed");
    assert_eq!(answers(response.unwrap().get_ref()), [pb::Answer::XWins]);
}

#[test]
fn a_file_is_answered_in_order_on_any_number_of_threads() {
    let input = oxo(&words("generate --problem=winner --size=5x5 --line=4"), "").stdout;
    let judge =
        |threads| oxo(&["judge", "--size=5x5", "--line=4", "--format=json", threads], &input);
    assert!(
        judge("--threads=1") == judge("--threads=5")
            && judge("--threads=1").stdout.lines().count() == 100
    );
}
