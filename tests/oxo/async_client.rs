//! The client that is awaited.

use std::time::{Duration, Instant};

use futures_util::{StreamExt, TryStreamExt, stream};
use oxo_judge::*;

use crate::support;

fn hard_board() -> Board {
    Board::empty("8,8,5".parse().unwrap())
}

#[tokio::test]
async fn a_stream_gives_what_the_engine_gives_in_order_and_without_waiting_for_its_end() {
    let server = Server::start("127.0.0.1:0", Engine::default()).unwrap();
    let client = AsyncClient::connect(&server.address().to_string()).await.unwrap();
    let boards: Vec<Board> =
        all_tests(Problem::FinalState).iter().step_by(3).map(|test| test.board).collect();
    let (engine, budget, options) =
        (Engine::default(), Budget::unlimited(), AnalyzeOptions::default());
    let endless = stream::iter(boards.clone()).chain(stream::pending());
    let found: Vec<_> =
        client.analyze_stream(endless, options).take(boards.len()).try_collect().await.unwrap();
    assert!(found.into_iter().eq(boards.iter().map(|&it| engine.analyze(it, options, &budget))));

    for problem in [Problem::Winner, Problem::FinalState] {
        let here = boards[..600].iter().map(|&it| engine.explain(problem, it, &budget));
        assert!(client.explain(problem, &boards[..600]).await.unwrap().into_iter().eq(here));
    }
    let game = Notation::Name.read_game("b2 b1 c1", Size::CLASSIC).unwrap();
    let review =
        client.review_stream(stream::iter([game.clone()]), ReviewOptions::default()).next().await;
    assert_eq!(review, Some(Ok(engine.review(&game, ReviewOptions::default(), &budget))));
}

#[tokio::test]
async fn a_deadline_gives_a_move_and_dropping_a_call_stops_its_search() {
    let server = support::Server::start(&["--search-time=1000"]);
    let client = AsyncClient::connect(&server.address).await.unwrap();
    for time in [Duration::ZERO, Duration::from_secs(2)] {
        let hurried = client.until(Instant::now() + time);
        let facts = hurried.analyze(&[hard_board()], AnalyzeOptions::default()).await.unwrap();
        assert!(facts[0].is_undecided() && facts[0].best_move.is_some());
    }
    let call = tokio::spawn(async move { client.answer(Problem::Winner, &[hard_board()]).await });
    server.wait_for_metric("oxo_open_streams", 1.0).await;
    call.abort();
    server.wait_for_metric(r#"oxo_calls_total{method="Judge",status="Cancelled"}"#, 1.0).await;
}

#[tokio::test]
async fn no_search_time_means_no_search() {
    let (server, mut options) = (support::Server::start(&[]), ClientOptions::default());
    options.search_time = Some(Duration::ZERO);
    let client = AsyncClient::connect_with(&server.address, &options).await.unwrap();
    let answers = client.answer(Problem::Winner, &[Board::empty("4,4,3".parse().unwrap())]).await;
    assert!(matches!(answers.unwrap()[..], [Err(Unanswered::Undecided(_))]));
}

#[tokio::test]
async fn an_error_tells_its_status_and_its_source() {
    let folder = support::Folder::new();
    let server = support::Server::start(&["--token-file", &folder.file("token", "secret")]);
    let address = server.address.clone();
    let refused = AsyncClient::connect(&address).await.unwrap_err();
    assert_eq!((refused.status(), refused.is_transient()), (Some("Unauthenticated"), false));
    let taken = Server::start(&address, Engine::default()).unwrap_err();
    let cause = std::error::Error::source(&taken).unwrap().downcast_ref::<std::io::Error>();
    assert_eq!(cause.unwrap().kind(), std::io::ErrorKind::AddrInUse);
    drop(server);
    let gone = AsyncClient::connect(&address).await.unwrap_err();
    assert_eq!((gone.status(), gone.is_transient()), (Some("Unavailable"), true));
}
