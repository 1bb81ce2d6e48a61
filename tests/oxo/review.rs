//! `oxo review`, against the plain walk of the game tree.

use std::collections::HashMap;

use crate::support::plain::{CLASSIC, Facts, Game};
use crate::support::*;

type Walk = HashMap<String, Facts>;

/// `board` after the move at `ply`.
fn after(board: &str, index: usize, ply: usize) -> String {
    format!("{}{}{}", &board[..index], ["X", "O"][ply % 2], &board[index + 1..])
}

fn add_games(walk: &Walk, board: &str, moves: &mut Vec<usize>, games: &mut Vec<Vec<usize>>) {
    if walk[board].is_over {
        return games.push(moves.clone());
    }
    for (index, _) in board.match_indices('.') {
        let next = after(board, index, moves.len());
        moves.push(index);
        add_games(walk, &next, moves, games);
        moves.pop();
    }
}

/// Checks the CSV of `--each-move` for `games`, on a board of so many `columns` and `squares`.
fn assert_each_move(csv: &str, games: &[Vec<usize>], walk: &Walk, columns: usize, squares: usize) {
    let mut rows = csv.lines().skip(1);
    let index_of = |name: &str| {
        usize::from(name.as_bytes()[0] - b'a') + usize::from(name.as_bytes()[1] - b'1') * columns
    };
    for game in games {
        let mut board = ".".repeat(squares);
        for (ply, &index) in game.iter().enumerate() {
            let row: Vec<&str> = rows.next().unwrap().split(',').collect();
            let next = after(&board, index, ply);
            let (before, value) = (walk[&board].value_name(), walk[&next].value_name());
            let grade = if before == value { "best" } else { "mistake" };
            assert_eq!((row[1].parse(), row[2]), (Ok(ply + 1), ["X", "O"][ply % 2]));
            assert_eq!((index_of(row[3]), &row[4..7]), (index, &[before, value, grade][..]));
            assert_eq!(walk[&after(&board, index_of(row[7]), ply)].value_name(), before);
            board = next;
        }
    }
    assert_eq!(rows.next(), None);
}

fn lines(games: &[Vec<usize>], spell: impl Fn(usize) -> String) -> String {
    let line = |game: &Vec<usize>| game.iter().map(|&index| spell(index) + " ").collect::<String>();
    games.iter().map(|game| line(game) + "\n").collect()
}

#[test]
fn every_game_of_3x3_agrees_move_by_move() {
    let (walk, mut games) = (CLASSIC.walk(), Vec::new());
    add_games(&walk, ".........", &mut Vec::new(), &mut games);
    assert_eq!(games.len(), 255_168);
    let each_move = |games: &[Vec<usize>], notation: &str, spell: fn(usize) -> String| {
        let ran = oxo(&["review", "--each-move", "--notation", notation], lines(games, spell));
        assert_each_move(&ran.stdout, games, &walk, 3, 9);
    };
    each_move(&games, "name", |at| format!("{}{}", ["a", "b", "c"][at % 3], at / 3 + 1));
    // A notation changes only how a move is read, so each of the others takes a share of the games.
    let share = |nth: usize| games.iter().skip(nth).step_by(41).cloned().collect::<Vec<_>>();
    each_move(&share(0), "index0", |at| at.to_string());
    each_move(&share(1), "index1", |at| (at + 1).to_string());
    each_move(&share(2), "pair0", |at| format!("{},{}", at / 3, at % 3));
    each_move(&share(3), "pair1", |at| format!("({}, {})", at / 3 + 1, at % 3 + 1));
}

#[test]
fn sampled_games_of_3x4_agree_here_and_through_a_server() {
    let (walk, server) = (Game { rows: 3, columns: 4, line: 3 }.walk(), Server::start(&[]));
    let game = |seed: usize| {
        let (mut board, mut moves) = (".".repeat(12), Vec::new());
        while !walk[&board].is_over {
            let blanks: Vec<usize> = board.match_indices('.').map(|(index, _)| index).collect();
            let index = blanks[seed * 2_654_435_761 / (moves.len() + 1).pow(3) % blanks.len()];
            board = after(&board, index, moves.len());
            moves.push(index);
        }
        moves
    };
    let games: Vec<_> = (0..1500).map(game).collect();
    for remote in [&[][..], &["--server", &server.address]] {
        let flags = [&words("review --each-move --notation index0 --size 3x4"), remote].concat();
        let ran = oxo(&flags, lines(&games, |index| index.to_string()));
        assert_each_move(&ran.stdout, &games, &walk, 4, 12);
    }
}

#[test]
fn games_are_read_in_each_form_and_a_bad_one_costs_only_its_row() {
    let (lost, server) = ("x-won - 5 2", Server::start(&[]));
    for (flags, input, expected) in [
        ("", "b2 b1 c1 c2 a3", &[lost][..]),
        ("", "\u{feff}1. B2 b1 2.c1 c2\r\n\r\nb2,b1,c1,c2,a3\r\n", &["in-progress - 4 2", lost]),
        ("--notation=pair0", "[[1,1],[0,1],[0,2],[1,2],[2,0]]", &[lost]),
        ("--notation=pair0", "[(1, 1), (0, 1), (0, 2), (1, 2), (2, 0)]", &[lost]),
        ("--notation=pair0", "[[[1,1],[0,1]],[]]", &["in-progress - 2 2", "in-progress - 0 -"]),
        ("--notation=index0", "[[4,1,2,5,6],[4]]", &[lost, "in-progress - 1 -"]),
        ("--notation=index0", "[4,1,2,5,6]\n[]\n", &[lost, "in-progress - 0 -"]),
        ("", r#"["b2 b1 c1 c2 a3", "b2"]"#, &[lost, "in-progress - 1 -"]),
        ("--column=game.log", r#"{"id":1,"game":{"log":["b2","b1","c1","c2","a3"]}}"#, &[lost]),
        ("--column=game", "who,game,won\nann,b2 b1 c1 c2 a3,1\n", &[lost]),
        ("", "Club night,\nWho,Game\nname,moves\nann,b2 b1 c1 c2 a3\n", &[lost]),
        ("--column=2", "ann\tb2 b1 c1 c2 a3\n", &[lost]),
        (
            "--column=m1..m5 --notation=index0",
            "m1,m2,m3,m4,m5,note\n4,0,2,6,?,a\n",
            &["in-progress - 4 -"],
        ),
        (
            "--notation=index0",
            "MOVE1,MOVE2,MOVE3,CLASS\n4,1,?,win\n4.0,1.0,,win\n",
            &["in-progress - 2 2"; 2],
        ),
        ("--notation=index0", "moves\n4,1,2,5,6\n", &[lost]),
        ("--notation=index0 --column=1..9", "4,1\n4,1,2,5,6\n", &["in-progress - 2 2", lost]),
        ("", "1. b2 b1\n2. c1 c2\n", &["in-progress - 2 2", "error bad-move - -"]),
        ("--first=o", "b2 b1 c1 c2 a3", &["o-won - 5 2"]),
        ("--skip-text", "Game one\nb2 b1 c1 c2 a3\nb2 b1 c\n", &[lost, "error bad-move - -"]),
        ("", "b2 b2\nb2 d1 a1\n", &["illegal occupied 1 -", "illegal off-board 1 -"]),
        ("", "b2 b1 c1 c2 a3 a1\n", &["illegal after-end 5 2"]),
        ("--notation=index1", "5 0\n5 99999999999999999999\n", &["illegal off-board 1 -"; 2]),
        (
            "",
            "b2 ? a1\nb2 b1 c1 c2 a3\nb2 zz\n",
            &["error bad-move - -", lost, "error bad-move - -"],
        ),
        ("", "b2 a1\nXb2 Oa1\n", &["in-progress - 2 -", "error bad-move - -"]),
        ("--notation=pair0", "1,1 0 0,1 2\n", &["error bad-move - -"]),
        ("--notation=index0", "[4. 0. 2.]\n", &["error bad-move - -"]),
    ] {
        let flags: Vec<&str> = flags.split_whitespace().collect();
        let (rows, ran) = review(&flags, input);
        let found: Vec<_> =
            rows.iter().map(|row| fields(row, "status reason length first_mistake")).collect();
        assert_eq!(found, expected, "{input}: {ran:?}");
        assert_eq!(ran.status == 1, expected.iter().any(|row| row.starts_with("error")));
        assert_eq!(review(&[&flags[..], &["--server", &server.address]].concat(), input).0, rows);
    }
}

#[test]
fn numbers_are_never_guessed_and_the_refusal_lists_what_fits() {
    for (game, fitting) in [
        ("5 1 8", "with --notation index0 or --notation index1"),
        ("4 0 8", "with --notation index0"),
        ("[[1,1],[0,1]]", "with --notation pair0"),
    ] {
        let (rows, ran) = review(&[], game);
        assert!(rows[0]["message"].as_str().unwrap().ends_with(fitting), "{ran:?}");
    }
    // This column may count the moves.
    assert!(review(&["--notation=index0"], "id,moves\n1,4\n2,5\n").1.stderr.contains("--column"));
    assert_eq!(oxo(&words("review --size 4x4 --moves a1"), "").status, 2);
}

#[test]
fn a_move_that_cannot_be_valued_in_time_hides_any_later_first_mistake() {
    let moves = "--moves=d4 a1 d5 a2 d6 h8 a8 h1";
    let (rows, ran) = review(&["--size=8x8", "--line=5", "--search-time=0.001", moves], "");
    assert_eq!((ran.status, &rows[0]["moves"][0]["grade"]), (3, &"undecided".into()));
    assert!(rows[0]["first_mistake"].is_null() && rows[0]["undecided_moves"] != 0);
}

#[test]
fn one_game_is_shown_as_its_board_or_its_picture() {
    let shown = |format: &str, input: &str| oxo(&["review", "--format", format], input);
    let text = shown("text", "b2 b1 c1 c2 a3\n").stdout;
    assert!(text.contains("O2? X3") && text.contains("Move 2, O b1, is a mistake"), "{text}");
    assert!(shown("text", "b2 a1\nb1\n").stdout.starts_with("input_line"));

    let picture = shown("svg", "b2 b1 c1 c2 a3\n").stdout;
    let count = |part: &str| picture.matches(part).count();
    assert_eq!([count("<svg"), count("<path"), count("stroke-dasharray")], [1, 3, 1]);
    for (input, status) in [("b2 a1\nb1\n", 2), ("", 2), ("b2 x\n", 1)] {
        let ran = shown("svg", input);
        assert_eq!((ran.status, ran.stdout.as_str()), (status, ""));
    }
    let picture = oxo(&words("explain XX.OO.XO. --format svg"), "").stdout;
    assert!([">X wins<", ">draw<", ">O wins<"].iter().all(|value| picture.contains(value)));
}
