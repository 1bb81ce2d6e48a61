//! What a Rust program can do beyond asking the engine about one board.

use oxo_judge::*;
use serde_json::json;

#[test]
fn squares_sizes_and_problems_parse_as_they_display() {
    for size in [(1, 64, 5), (3, 3, 3), (8, 8, 4)] {
        let size = Size::new(size.0, size.1, size.2).unwrap();
        assert_eq!(size.to_string().parse(), Ok(size));
        for (square, _) in Position::start(size).moves() {
            assert_eq!(square.to_string().parse(), Ok(square));
            assert_eq!(square.to_string().to_uppercase().parse(), Ok(square));
        }
    }
    for problem in [Problem::Winner, Problem::FinalState] {
        assert_eq!(problem.to_string().parse(), Ok(problem));
    }
    for text in ["", "b", "2", "b0", "2b", "b+2", "é2", "b2c", "zzzzzzzzzzzz1", "a99999999999"] {
        assert!(text.parse::<Square>().is_err(), "{text}");
    }
    assert_eq!("9,9,5".parse::<Size>(), Err(Size::new(9, 9, 5).unwrap_err().into()));
    assert!("winners".parse::<Problem>().is_err());
}

#[test]
fn results_serialise_with_the_names_of_their_rust_fields() {
    let board = "XX./OO./...".parse().unwrap();
    let facts = Engine::default().analyze(board, AnalyzeOptions::default(), &Budget::unlimited());
    assert_eq!(
        json!(facts),
        json!({
            "board": "XX.OO....", "status": "in-progress", "reason": "game-not-over", "to_move": "X",
            "value": "x-wins", "best_move": "c1", "best_moves": ["c1"], "plies": 1,
            "winning_squares": [], "move_values": [], "played": null, "played_value": null,
            "grade": null, "illegal": null, "size": {"rows": 3, "columns": 3, "line": 3}, "first": null,
        "played_nowhere": false,
        })
    );
    let (input, output) = ("1\nXOBBBBBBB\n".as_bytes(), "O wins the game.\n".as_bytes());
    let checked =
        Engine::default().check(input, output, CheckOptions::default(), &Budget::unlimited());
    let checked = json!(checked.unwrap());
    assert_eq!(checked["verdict"], "wrong-answer");
    assert_eq!(checked["difference"]["expected"]["answer"], "x-wins");
    assert_eq!(checked["difference"]["diagnostic"]["code"], "wrong-answer");
}

#[test]
fn a_limit_on_nodes_ends_a_search_at_the_same_place_every_time() {
    let nodes = || {
        let budget = Budget::unlimited().at_most_nodes(5000);
        let hard = Position::start("8,8,5".parse().unwrap());
        assert!(Solver::default().solve(hard, &budget).is_err());
        budget.nodes()
    };
    assert!((5000..5100).contains(&nodes()) && nodes() == nodes());
}

/// In an async test, where a client that made a runtime of its own in the usual way would panic.
#[tokio::test]
async fn a_client_gets_what_the_engine_gives_for_any_mix_of_boards() {
    let server = Server::start("127.0.0.1:0", Engine::default()).unwrap();
    let client = Client::connect(&server.address().to_string()).unwrap();
    let mut boards: Vec<Board> =
        all_tests(Problem::FinalState).iter().step_by(3).map(|test| test.board).collect();
    boards.insert(7, Board::empty("4,4,3".parse().unwrap()));
    let (engine, budget) = (Engine::default(), Budget::unlimited());
    for problem in [Problem::Winner, Problem::FinalState] {
        let here: Vec<_> = boards.iter().map(|&it| engine.answer(problem, it, &budget)).collect();
        assert!(client.answer(problem, &boards).unwrap() == here);
    }
    let mut options = AnalyzeOptions::default();
    options.first = First::Either;
    let here: Vec<_> = boards.iter().map(|&it| engine.analyze(it, options, &budget)).collect();
    assert!(client.analyze(&boards, options).unwrap() == here);

    let address = server.address().to_string();
    assert!(Server::start(&address, Engine::default()).is_err());
    drop((client, server));
    assert!(matches!(Client::connect(&address), Err(ClientError::Unreachable(_))));
}

#[test]
fn a_fix_is_worded_for_rust_and_not_as_a_flag() {
    let help = |text: &str| text.parse::<Board>().unwrap_err().help().to_owned();
    assert!(help("XOXO/XOXO/XOXO").contains("their `Size`"));
    assert!(help("121212121").contains("`RecordOptions::marks`"));
    let board = "O........".parse().unwrap();
    let why = Engine::default().explain(Problem::FinalState, board, &Budget::unlimited());
    assert!(why.unwrap().to_string().contains("see `First::O`"));
}

#[test]
fn a_record_gives_its_other_fields() {
    for file in ["model,board\nsmall,XO.......\n", r#"{"model":"small","board":"XO......."}"#] {
        let mut reader = BoardReader::open(file.as_bytes(), &RecordOptions::default()).unwrap();
        let record = reader.next().unwrap().unwrap();
        assert_eq!((record.field("model").as_deref(), record.field("age")), (Some("small"), None));
    }
    assert_eq!(format!("{} {}", Verdict::WrongAnswer, Grade::Mistake), "wrong answer mistake");
    assert_eq!(Notation::Index1.read_game("0", Size::CLASSIC), Ok(vec![Square::NOWHERE]));
}
