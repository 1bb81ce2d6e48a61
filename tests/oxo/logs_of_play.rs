//! Logs with a record for each move, moves as objects, retries and padding.

use crate::support::*;

const BY_ROW: &str =
    "--game-column game --played row..col --to-move-column player --notation pair0";
const ROWS: &str = "game,model,player,row,col
7,small,O,1,1
7,large,X,1,1
7,large,X,,
7,large,X,0,1
8,large,X,0,0
8,small,O,1,1
";

fn shown(flags: &str, file: &str, names: &str) -> Vec<String> {
    review(&words(flags), file).0.iter().map(|row| fields(row, names)).collect()
}

#[test]
fn a_game_has_its_first_record_and_a_move_its_own() {
    let flags = format!("{BY_ROW} --retries");
    assert_eq!(
        shown(&flags, ROWS, "input_line board status length first_mistake x_illegal o_illegal"),
        ["2 .X..O.... in-progress 2 2 2 0", "6 X...O.... in-progress 2 - 0 0"]
    );
    let each_move = format!("{flags} --each-move");
    assert_eq!(
        shown(&each_move, ROWS, "input_line number player played grade reason")[..4],
        [
            "2 1 O b2 best -",
            "3 2 X b2 illegal occupied",
            "4 2 X - illegal off-board",
            "5 2 X b1 mistake -"
        ]
    );
    let models: Vec<_> = review(&words(&each_move), ROWS)
        .0
        .iter()
        .map(|row| fields(&row["input"], "model"))
        .collect();
    assert_eq!(models, ["small", "large", "large", "large", "large", "small"]);
}

#[test]
fn each_form_gives_the_game_that_was_played() {
    for (flags, file, game) in [
        (
            "--played cell --notation index0 --to-move-column who",
            r#"{"log":[{"who":"O","cell":4},{"who":"X","cell":0}]}"#,
            "X...O....",
        ),
        (
            "--played cell --notation index0 --to-move-column first",
            r#"{"first":"o","moves":[{"cell":4},{"cell":0}]}"#,
            "X...O....",
        ),
        (
            "--played 2 --to-move-column 1 --marks 1,2,0",
            r#"{"moves":[[2,"b2"],[1,"a1"]]}"#,
            "X...O....",
        ),
        ("--to-move-column first", "first,moves\nO,b2 a1\n", "X...O...."),
        ("--game-column g --played m", "g,b1,m\n7,0,b2\n7,0,a1\n", "O...X...."),
        ("--game-column 1 --played 2", "7,b2\n7,a1\n", "O...X...."),
        (
            "--game-column g --column m",
            "{\"g\":\"a\",\"m\":\"b2\"}\n{\"g\":\"a\",\"m\":\"a1\"}\n",
            "O...X....",
        ),
        ("--notation index0 --padding=-1", "[4,0,-1,-1.0]", "O...X...."),
        ("--notation index0 --padding 9", "4 0 9 9", "O...X...."),
        ("--notation pair0 --padding=---", "m1,m2,m3\n1-1,0-0,---\n", "O...X...."),
        ("--notation index0", "4.000000000000000000e+00 0.000000000000000000e+00", "O...X...."),
        ("--retries", r#"{"moves":["b2","I resign",null,"a1"]}"#, "O...X...."),
    ] {
        assert_eq!(shown(flags, file, "board status"), [format!("{game} in-progress")], "{file}");
    }
}

#[test]
fn a_bad_record_costs_only_its_own_game() {
    for (second_game, fault) in [
        ("2,X,0,0\n2,X,1,1", "bad-turn"),
        ("2,X,0,0\n2,O,a,b\n2,X,2,2", "bad-move"),
        ("2,X,0,0\n2,O\n2,X,2,2", "bad-record"),
        ("2,X,0,0\n,O,1,1\n2,X,2,2", "bad-record"),
        ("2,X,0,0\n2,O,,\n2,X,2,2", "bad-move"),
        (&["2,,0,0"; 1001].join("\n"), "record-too-large"),
    ] {
        let file = format!("game,player,row,col\n1,O,1,1\n{second_game}\n3,X,0,1\n1,X,0,0\n");
        let (rows, ran) = review(&words(BY_ROW), &file);
        let found: Vec<_> = rows.iter().map(|row| fields(row, "board reason")).collect();
        assert_eq!(found, ["....O.... -", &format!("- {fault}"), ".X....... -", "- bad-record"]);
        assert!(ran.status == 1 && ran.stdout.contains("sort the input"));
    }
}

#[test]
fn a_refusal_or_a_warning_names_the_flags_that_could_apply() {
    for (flags, file, hint) in [
        ("--first x", ROWS, "give --game-column and --played"),
        ("--played row..col", ROWS, "give --game-column;"),
        ("--first x", r#"{"moves":[{"player":"O","row":0,"col":0}]}"#, "its square with --played"),
        ("--first x", r#"{"moves":[["O",0,2]]}"#, "its square with --played"),
        ("--notation index0", "4 0 -1\n4 -1 -1\n", "--padding"),
        ("--notation pair0", "1-1 0-0 --- ---\n", "--padding=---"),
    ] {
        let (_, ran) = review(&words(flags), file);
        assert!((ran.stdout.clone() + &ran.stderr).contains(hint), "{file}{ran:?}");
    }
}

#[test]
fn a_server_gives_the_same_rows() {
    let (server, flags) =
        (Server::start(&[]), format!("{BY_ROW} --retries --size 3x4 --each-move"));
    let local = review(&words(&flags), ROWS).1;
    assert_eq!(review(&words(&format!("{flags} --server {}", server.address)), ROWS).1, local);
    assert_eq!(local.stdout.lines().count(), 6);
}

#[tokio::test]
async fn the_longest_request_with_retries_has_a_reply_that_clients_accept() {
    let server = Server::start(&[]);
    let far = pb::Square { row: u32::MAX, column: u32::MAX };
    let request = |games, moves| pb::ReviewRequest {
        games: vec![pb::Game { moves: vec![far; moves], first: pb::First::O.into() }; games],
        retries: true,
        ..Default::default()
    };
    let reply = server.client().await.review(request(1024, 64)).await.unwrap().into_inner();
    assert!(reply.results.iter().all(|game| (game.x_illegal, game.o_illegal) == (0, 64)));
    for too_long in [request(1024, 65), request(1, 1001)] {
        let refusal = server.client().await.review(too_long).await.unwrap_err();
        assert_eq!(refusal.code(), tonic::Code::InvalidArgument);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_records_of_a_game_are_kept_only_to_be_printed_and_then_up_to_a_limit() {
    let row = format!("1,b2,{}\n", "y".repeat(1_000_000));
    let file = format!("game,move,why\n{}", row.repeat(150));
    for (flag, reason) in [("", "-"), ("--each-move", "record-too-large")] {
        let capped = format!(
            "ulimit -d 120000 && exec \"$0\" review --game-column game --played move --retries --format json {flag}"
        );
        let ran = run(&mut command_of("sh", &["-c", &capped, OXO]), &file);
        assert_eq!(fields(&ran.stdout.parse().unwrap(), "reason"), reason, "{}", ran.stderr);
    }
}
