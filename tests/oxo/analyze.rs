//! The facts that `oxo analyze` and `Analyze` give, against the plain walk of the game tree.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::plain::{CLASSIC, CLASSIC_LINES, Facts, Game, all_boards};
use crate::support::*;

fn name(index: usize) -> String {
    format!("{}{}", ["a", "b", "c"][index % 3], index / 3 + 1)
}

fn with(board: &str, index: usize, mark: char) -> String {
    format!("{}{mark}{}", &board[..index], &board[index + 1..])
}

fn assert_facts(row: &Value, board: &str, first: char, walk: &HashMap<String, Facts>) {
    assert_eq!(row["board"], board);
    let Some(facts) = walk.get(board) else {
        return assert!(row["status"] == "unreachable" && row["value"].is_null(), "{row}");
    };
    let outcome = |names: [&'static str; 3]| names[(facts.value + 1) as usize];
    assert_eq!(
        (&row["value"], &row["plies"]),
        (&json!(outcome(["o-wins", "draw", "x-wins"])), &json!(facts.plies)),
        "{row}"
    );
    if facts.is_over {
        let is_won = |line: &&[usize; 3]| {
            ["XXX", "OOO"].contains(&line.map(|index| &board[index..=index]).concat().as_str())
        };
        let won = (0..9)
            .filter(|index| CLASSIC_LINES.iter().filter(is_won).any(|line| line.contains(index)));
        let won: Vec<String> = won.map(name).collect();
        assert_eq!(row["winning_squares"], if won.is_empty() { Value::Null } else { json!(won) });
        return assert!(
            row["status"] == outcome(["o-won", "draw", "x-won"]) && row["move"].is_null(),
            "{row}"
        );
    }
    let other = |mark| if mark == 'X' { 'O' } else { 'X' };
    let mover = if board.matches('.').count() % 2 == 1 { first } else { other(first) };
    let blanks = || board.match_indices('.').map(|(index, _)| index);
    let best: Vec<usize> =
        blanks().filter(|&index| walk[&with(board, index, mover)].value == facts.value).collect();
    assert_eq!(row["best_moves"], json!(best.iter().copied().map(name).collect::<Vec<_>>()));
    let played = best.into_iter().find(|&index| row["move"] == name(index)).unwrap();
    assert_eq!(walk[&with(board, played, mover)].plies + 1, facts.plies, "{row}");
    let is_threat =
        |index| CLASSIC.has_line(with(board, index, other(mover)).as_bytes(), other(mover) as u8);
    assert!(facts.plies == 1 || is_threat(played) || !blanks().any(is_threat), "{row}");
    assert!(row["status"] == "in-progress" && row["to_move"] == mover.to_string(), "{row}");
}

#[test]
fn every_board_has_the_facts_of_the_plain_walk_whoever_began() {
    let (boards, by_x, by_o) = (all_boards(), CLASSIC.walk_from(b'X'), CLASSIC.walk_from(b'O'));
    let input = boards.join("\n");
    for (flags, preferred) in [
        (&["--first=x"][..], &[('X', &by_x)][..]),
        (&["--first=o"], &[('O', &by_o)]),
        (&["--first=either", "--to-move=x"], &[('X', &by_x), ('O', &by_o)]),
        (&["--first=either", "--to-move=o"], &[('O', &by_o), ('X', &by_x)]),
    ] {
        let (rows, ran) = analyze(flags, &input);
        assert_eq!((ran.status, rows.len()), (0, boards.len()));
        assert!(ran.stderr.lines().all(|line| line.contains("most boards are unreachable")));
        for (row, board) in rows.iter().zip(&boards) {
            let (first, walk) = preferred
                .iter()
                .find(|(_, walk)| walk.contains_key(board))
                .unwrap_or(&preferred[0]);
            assert_facts(row, board, *first, walk);
        }
    }
}

#[test]
fn every_board_has_the_same_facts_in_every_form() {
    let boards = all_boards();
    let squares = |board: &str, blank: &str, quote: &str| -> Vec<String> {
        board
            .chars()
            .map(|sign| if sign == '.' { blank.into() } else { format!("{quote}{sign}{quote}") })
            .collect()
    };
    let rows = |board: &str, blank, quote, between: &str| -> Vec<String> {
        squares(board, blank, quote).chunks(3).map(|row| row.join(between)).collect()
    };
    let digits =
        |board: &str| squares(board, "0", "").join(" ").replace('X', "1").replace('O', "-1");
    type Spell<'a> = &'a dyn Fn(&str) -> String;
    let forms: [(&[&str], &str, Spell); 20] = [
        (&[], "", &|board| board.replace('.', "-")),
        (&[], "", &|board| board.replace('.', "b").to_lowercase()),
        (&[], "", &|board| rows(board, "_", "", "").join("\n")),
        (&[], "19683\n", &|board| rows(board, ".", "", " ").join("\n") + "\n"),
        (&[], "", &|board| rows(board, ".", "", ",").join("\n\n") + "\n"),
        (&[], "", &|board| rows(board, " ", "", " | ").join("\n---+---+---\n") + "\n"),
        (&[], "", &|board| rows(board, "-", "", "|").join("\n-----\n")),
        (&[], "", &|board| {
            format!("┌─┬─┬─┐\n│{}│\n└─┴─┴─┘", rows(board, " ", "", "│").join("│\n├─┼─┼─┤\n│"))
        }),
        (&[], "", &|board| format!("'{}'", board.replace('.', " "))),
        (&[], "", &|board| format!("[[{}]]", rows(board, "None", "'", ", ").join("], ["))),
        (&[], "", &|board| format!("[{}]", squares(board, "null", "\"").join(","))),
        (&["--column=input.board"], "", &|board| {
            json!({"id": 7, "input": {"board": rows(board, " ", "", "")}}).to_string()
        }),
        (&[], "", &|board| format!("{:#}", json!({"cells": squares(board, "", "")}))),
        (&[], "sep=;\n19683;;;;;;;;\n", &|board| squares(board, "B", "").join(";")),
        (&[], "Games\n\nname\tboard\n", &|board| format!("a game\t{board}")),
        (&[], "id board\n", &|board| format!("7   {board}")),
        (&["--column=a..i"], "id,a,b,c,d,e,f,g,h,i\n", &|board| {
            format!("7,{}", squares(board, ".", "\"").join(","))
        }),
        (&["--marks=1,-1,0"], "", &digits),
        (&["--marks=1,-1,0"], "", &|board| digits(board).replace(' ', ";") + ";win"),
        (&["--marks=X,O, "], "", &|board| rows(board, " ", "", "").join("\n")),
    ];
    let facts = |flags: &[&str], input: String| -> Vec<String> {
        let ran = oxo(&[&["analyze", "--format=json"], flags].concat(), input);
        let between = |line: &str| {
            line.split_once(',').unwrap().1.split_once(",\"input\":").unwrap().0.to_owned()
        };
        ran.stdout.lines().map(between).collect()
    };
    // Who began has nothing to do with the form, so a sample does for the others.
    for (first, step) in [("--first=x", 1), ("--first=o", 29), ("--first=either", 31)] {
        let boards: Vec<&str> = boards.iter().step_by(step).map(String::as_str).collect();
        let expected = facts(&[first], boards.join("\n"));
        assert_eq!(expected.len(), boards.len());
        for (flags, opening, write) in forms {
            let input = opening.replace("19683", &boards.len().to_string())
                + &boards.iter().map(|board| write(board) + "\n").collect::<String>();
            let found = facts(&[flags, &[first]].concat(), input);
            let difference =
                found.iter().zip(&expected).find(|(found, expected)| found != expected);
            assert_eq!((difference, found.len()), (None, expected.len()), "{}", write("XO..X...O"));
        }
    }
}

#[test]
fn on_a_larger_board_the_move_keeps_the_value_and_all_the_best_are_listed() {
    let walk = Game { rows: 3, columns: 4, line: 3 }.walk();
    let mut boards: Vec<&String> = walk.keys().filter(|board| !walk[*board].is_over).collect();
    boards.sort();
    let input: String = boards.iter().step_by(11).map(|board| format!("{board}\n")).collect();
    let (rows, ran) = analyze(&["--size=3x4", "--all-moves"], input);
    assert!(ran.status == 0 && rows.len() == boards.len().div_ceil(11));
    for row in rows {
        let board = row["board"].as_str().unwrap();
        let mover = if board.matches('.').count() % 2 == 0 { 'X' } else { 'O' };
        let best = board
            .match_indices('.')
            .filter(|(index, _)| walk[&with(board, *index, mover)].value == walk[board].value);
        let best: Vec<_> = best
            .map(|(index, _)| {
                json!(format!("{}{}", ["a", "b", "c", "d"][index % 4], index / 4 + 1))
            })
            .collect();
        assert!(
            row["best_moves"] == json!(best)
                && best.contains(&row["move"])
                && row["plies"].is_null(),
            "{row}"
        );
    }
}

#[test]
fn a_lost_game_gets_the_block_and_an_undecided_one_gets_a_move() {
    let (rows, _) =
        analyze(&["--size=6x6", "--line=4"], "BBBBBB/BBBBBB/BBXBBB/BBBBBB/OBBBBB/BXXXOO");
    assert_eq!((&rows[0]["value"], &rows[0]["move"]), (&json!("x-wins"), &json!("a6")));
    let (rows, ran) =
        analyze(&["--size=8x8", "--line=5", "--search-time=0.01", "--all-moves"], ".".repeat(64));
    assert!(
        rows[0]["value"] == "undecided"
            && rows[0]["move"].is_string()
            && rows[0]["best_moves"].is_null()
    );
    assert_eq!(
        (ran.status, ran.stderr.as_str()),
        (3, "{\"rows\":1,\"errors\":0,\"undecided\":1}\n")
    );
    assert_eq!(oxo(&["analyze", "--size=4x4"], "").status, 2);
}

#[test]
fn an_open_turn_gets_one_warning_or_comes_from_a_column() {
    let input =
        "board,turn\nXO.......,o\nXO.......,X\nXO.......,\nXO.......,?\nX........,?\nXO.......,\n";
    let (rows, ran) = analyze(&["--first=either", "--to-move-column=turn"], input);
    let found: Value = rows
        .iter()
        .map(|row| json!([row["to_move"], row["reason"], row["value"].is_null()]))
        .collect();
    let open = json!([null, null, true]);
    assert_eq!(
        found,
        json!([
            ["O", null, false],
            ["X", null, false],
            open,
            [null, "bad-turn", true],
            ["O", null, false],
            open
        ])
    );
    assert_eq!(ran.stderr.matches("give --to-move").count(), 1);
    assert_eq!(oxo(&["analyze", "--to-move=o"], "").status, 2);
}

#[test]
fn a_server_gives_the_same_rows() {
    let server = Server::start(&[]);
    let table: String = all_boards()
        .iter()
        .zip(["x", "o", "o", ""].iter().cycle())
        .map(|(board, turn)| format!("{board},{turn}\n"))
        .collect();
    for (flags, input) in [
        (&["--first=either", "--to-move-column=2"][..], table + "XO,x\n"),
        (&["--size=3x4", "--all-moves"], "XO.X....O...\nXXX.OO......\nOO..........\n".into()),
    ] {
        let here = oxo(&[&["analyze"], flags].concat(), &input);
        assert!(
            here.stdout.contains("in-progress")
                && here
                    == oxo(&[&["analyze", "--server", &server.address], flags].concat(), &input)
        );
    }
}

fn request(boards: &[&str]) -> pb::AnalyzeRequest {
    pb::AnalyzeRequest {
        boards: boards.iter().map(ToString::to_string).collect(),
        ..Default::default()
    }
}

#[tokio::test]
async fn the_service_gives_one_result_for_each_board() {
    let server = Server::start(&[]);
    let mut client = server.client().await;
    let asked = pb::AnalyzeRequest {
        id: "a".into(),
        first: pb::First::O.into(),
        ..request(&["OO.\nX..\n...", "OOOXX....", "X........", "XO"])
    };
    let response = client.analyze(asked.clone()).await.unwrap().into_inner();
    let [lost, won, unreachable, bad] = &response.results[..] else { panic!("{response:?}") };
    assert_eq!(
        (lost.to_move(), lost.value(), lost.r#move),
        (pb::Player::X, pb::Value::OWins, Some(pb::Square { row: 1, column: 3 }))
    );
    assert_eq!(
        (won.status(), won.winning_squares.len(), won.plies),
        (pb::Status::OWon, 3, Some(0))
    );
    assert_eq!(
        (unreachable.status(), unreachable.reason()),
        (pb::Status::Unreachable, pb::Reason::MarkCounts)
    );
    assert_eq!(
        (bad.status(), bad.rejection.as_ref().unwrap().code.as_str()),
        (pb::Status::Error, "wrong-length")
    );

    let wrong = pb::AnalyzeRequest { to_move: pb::Player::O.into(), ..request(&[]) };
    let stream =
        client.analyze_stream(tokio_stream::iter([asked.clone(), asked, wrong])).await.unwrap();
    let (responses, status) = drain(stream.into_inner()).await;
    assert_eq!(
        (responses, status.unwrap().code()),
        (vec![response; 2], tonic::Code::InvalidArgument)
    );
}

#[tokio::test]
async fn with_a_deadline_every_game_gets_a_move_while_the_server_is_busy() {
    let server = Server::start(&["--search-threads=1", "--search-time=1000"]);
    let (empty, size) = (".".repeat(64), Some(pb::BoardSize { rows: 8, columns: 8, line: 5 }));
    let (mut hog, endless) =
        (server.client().await, pb::AnalyzeRequest { size, ..request(&[&empty]) });
    let _hogging = tokio::spawn(async move { hog.analyze(endless).await });
    server.wait_for_metric("oxo_open_streams", 1.0).await;
    let mut hurried =
        tonic::Request::new(pb::AnalyzeRequest { size, ..request(&[empty.as_str(); 20]) });
    hurried.set_timeout(Duration::from_secs(3));
    let results = server.client().await.analyze(hurried).await.unwrap().into_inner().results;
    assert!(
        results.len() == 20
            && results
                .iter()
                .all(|result| result.r#move.is_some() && result.value() == pb::Value::Undecided)
    );
}
