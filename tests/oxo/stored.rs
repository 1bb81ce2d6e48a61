//! Results that are stored with serde, and read back.

use fastrand::Rng;
use oxo_judge::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

fn assert_round_trip<T: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(value: T) {
    assert_eq!(serde_json::from_value::<T>(json!(value)).unwrap(), value);
}

#[test]
fn any_result_reads_back_equal() {
    let (engine, budget, mut random) =
        (Engine::default(), Budget::unlimited().at_most_nodes(50), Rng::with_seed(34));
    for _ in 0..3000 {
        let size: Size =
            ["3x3", "1,9,3", "3x4", "4,4,4", "8,8,5"][random.usize(..5)].parse().unwrap();
        let square = |_| match random.usize(..12) {
            0 => Square::NOWHERE,
            _ => Square { row: random.u32(..size.rows()), column: random.u32(..4) },
        };
        let moves: Vec<Square> = (0..16).map(square).collect();
        let mut options = ReviewOptions::default();
        (options.size, options.first) = (size, [Player::X, Player::O][random.usize(..2)]);
        (options.retries, options.skip_grades) = (random.bool(), random.usize(..4) == 0);
        assert_round_trip(engine.review(&moves[..random.usize(..16)], options, &budget));

        let (x, o) = (random.u64(..512), random.u64(..512));
        let mut options = AnalyzeOptions::default();
        options.first = [First::X, First::O, First::Either][random.usize(..3)];
        options.to_move = [None, Some(Player::X), Some(Player::O)][random.usize(..3)];
        (options.played, options.move_values) =
            (moves.get(random.usize(..32)).copied(), size.squares() < 16);
        assert_round_trip(engine.analyze(
            Board::from_bitboards(size, x, o & !x).unwrap(),
            options,
            &budget,
        ));
        assert_round_trip((size, moves));
    }
}

#[test]
fn a_lone_board_reads_back_only_as_3x3() {
    assert_round_trip("XO.......".parse::<Board>().unwrap());
    let larger = serde_json::from_value::<Board>(json!(Board::empty("3x4".parse().unwrap())));
    assert!(larger.unwrap_err().to_string().contains("with no `size` beside it is 3x3"));
}

/// Each line has a question, and the result as the first release with `serde` wrote it.
#[test]
fn what_an_earlier_release_stored_reads_back() {
    let (engine, budget) = (Engine::default(), Budget::unlimited());
    for line in include_str!("stored.jsonl").lines() {
        let case: Value = line.parse().unwrap();
        let moves =
            Notation::Index1.read_game(case["moves"].as_str().unwrap(), Size::CLASSIC).unwrap();
        let stored = case["result"].clone();
        let written = if let Some(board) = case["board"].as_str() {
            let mut options = AnalyzeOptions::default();
            (options.played, options.move_values) = (moves.first().copied(), true);
            let facts = engine.analyze(board.parse().unwrap(), options, &budget);
            assert_eq!(serde_json::from_value::<Analysis>(stored.clone()).unwrap(), facts);
            json!(facts)
        } else {
            let review = engine.review(&moves, ReviewOptions::default(), &budget);
            assert_eq!(serde_json::from_value::<Review>(stored.clone()).unwrap(), review);
            json!(review)
        };
        assert!(holds(&written, &stored), "{written} lacks some of {stored}");
    }
}

fn holds(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (_, Value::Object(fields)) => {
            fields.iter().all(|(key, it)| whole.get(key).is_some_and(|own| holds(own, it)))
        }
        (Value::Array(own), Value::Array(items)) => {
            own.len() == items.len() && own.iter().zip(items).all(|(own, it)| holds(own, it))
        }
        _ => whole == part,
    }
}
