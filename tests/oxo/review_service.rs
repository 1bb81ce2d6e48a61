//! The `Review` RPC, and what the other calls say of moves and sizes.

use std::time::{Duration, Instant};

use prost::Message;
use tonic::{Code, Request};

use crate::support::*;

fn game(moves: &[(u32, u32)]) -> pb::Game {
    pb::Game {
        first: 0,
        moves: moves.iter().map(|&(row, column)| pb::Square { row, column }).collect(),
    }
}

fn size(rows: u32, columns: u32, line: u32) -> Option<pb::BoardSize> {
    Some(pb::BoardSize { rows, columns, line })
}

#[tokio::test]
async fn each_game_has_its_result_and_is_counted() {
    let server = Server::start(&["--metrics-listen=127.0.0.1:0"]);
    let mut client = server.client().await;
    let games = vec![game(&[(2, 2), (1, 2)]), game(&[(2, 2), (0, 0)]), game(&[(1, 1); 5000])];
    let mut request = pb::ReviewRequest { games, id: "a".into(), ..Default::default() };
    let reply = client.review(request.clone()).await.unwrap().into_inner();
    let facts = |it: &pb::GameReview| (it.reason(), it.length, it.first_mistake, it.moves.len());
    assert_eq!(
        reply.results.iter().map(facts).collect::<Vec<_>>(),
        [
            (pb::Reason::Unspecified, 2, Some(2), 2),
            (pb::Reason::OffBoard, 1, None, 2),
            (pb::Reason::Occupied, 1, None, 2)
        ]
    );
    let moves = |grade| server.metric(&format!("oxo_moves_total{{grade=\"{grade}\"}}"));
    assert_eq!(["best", "mistake", "illegal"].map(moves), [3.0, 1.0, 2.0]);

    request.skip_grades = true;
    let turn = &client.review(request).await.unwrap().into_inner().results[0];
    assert!(turn.moves.is_empty() && turn.r#move.is_some() && turn.value() == pb::Value::XWins);

    let boards = ["XO.......", "XXXXXXXXX", "?"].map(String::from).into();
    client.analyze(pb::AnalyzeRequest { boards, ..Default::default() }).await.unwrap();
    let cases = |answer| server.metric(&format!("oxo_cases_total{{answer=\"{answer}\"}}"));
    assert_eq!(["x-wins", "draw", "none"].map(cases), [3.0, 4.0, 1.0]);
}

#[tokio::test]
async fn one_call_says_whether_the_reply_ends_the_game() {
    let lost = [(1, 1), (2, 1), (1, 3), (2, 2), (3, 3), (2, 3)];
    let drawn = [(2, 2), (1, 1), (1, 2), (3, 2), (2, 1), (2, 3), (1, 3), (3, 1)];
    let games = vec![game(&lost[..1]), game(&lost[..5]), game(&lost), game(&drawn)];
    let request = pb::ReviewRequest { games, skip_grades: true, ..Default::default() };
    let server = Server::start(&[]);
    let results = server.client().await.review(request).await.unwrap().into_inner().results;
    assert_eq!(
        results.iter().map(pb::GameReview::status_after_move).collect::<Vec<_>>(),
        [pb::Status::InProgress, pb::Status::OWon, pb::Status::Unspecified, pb::Status::Draw]
    );
}

#[tokio::test]
async fn the_largest_reply_fits_and_a_larger_request_is_refused() {
    let server = Server::start(&[]);
    let mut client = server.client().await;
    let full: Vec<_> = (1..=65).map(|column| (1, column)).collect();
    let mut request = pb::ReviewRequest {
        games: vec![game(&full); 1024],
        size: size(1, 64, 64),
        ..Default::default()
    };
    let reply = client.review(request.clone()).await.unwrap().into_inner();
    assert_eq!(reply.results[1023].moves.len(), 65);
    assert_at_most(reply.encoded_len() as u64, 4 << 20, "bytes of the largest review");
    request.games.push(pb::Game::default());
    assert_eq!(client.review(request).await.unwrap_err().code(), Code::InvalidArgument);
}

/// This asserts only that the reply does not come early, which no slow machine can break.
#[tokio::test]
async fn a_reply_with_something_undecided_comes_only_when_the_time_is_spent() {
    let server = Server::start(&[]);
    let mut client = server.client().await;
    let moves = [(4, 4), (1, 1), (4, 5), (1, 2), (4, 3), (8, 8), (4, 6), (8, 1), (4, 2)];
    let games = [vec![game(&moves)], vec![game(&moves[..1]); 3]].concat();
    let mut request =
        Request::new(pb::ReviewRequest { games, size: size(8, 8, 5), ..Default::default() });
    request.set_timeout(Duration::from_secs(3));
    let began = Instant::now();
    let reply = client.review(request).await.unwrap().into_inner();
    assert!(began.elapsed() > Duration::from_millis(2500));
    let moves = &reply.results[0].moves;
    assert_eq!([moves[0].grade(), moves[8].grade()], [pb::Grade::Undecided, pb::Grade::Best]);
}
