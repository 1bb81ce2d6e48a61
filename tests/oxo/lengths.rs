//! How long a game lasts, as the shell and the service present it.

use serde_json::Value;

use crate::support::*;

fn solved(flags: &[&str]) -> Value {
    oxo(&[&["solve", "--plies", "--format=json"], flags].concat(), "").stdout.parse().unwrap()
}

#[test]
fn the_line_of_play_lasts_as_long_as_it_says_and_has_no_mistake() {
    let game = ["--size=6x6", "--line=4"];
    let solution = solved(&game);
    let play: Vec<&str> =
        solution["play"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
    assert_eq!((fields(&solution, "plies move"), play.len()), (format!("11 {}", play[0]), 11));
    for made in 0..=play.len() {
        let later = solved(&[game[0], game[1], "--moves", &play[..made].join(" ")]);
        assert_eq!(fields(&later, "value plies"), format!("x-wins {}", 11 - made));
    }
    let explained =
        oxo(&["explain", game[0], game[1], "--moves=c3 c4 d4 b2", "--search-time=20"], "");
    assert!(explained.stdout.contains("Perfect play: X "), "{explained:?}");
}

#[test]
fn a_server_gives_the_same_lengths_and_only_when_asked() {
    let (server, boards) =
        (Server::start(&[]), "............\n.....X......\nXXX.OO......\nX....O......\n");
    let lengths = |flags: &[&str]| -> Vec<String> {
        analyze(&[&["--size=3x4"], flags].concat(), boards)
            .0
            .iter()
            .map(|row| fields(row, "plies"))
            .collect()
    };
    assert_eq!(lengths(&[]), ["-"; 4]);
    assert_eq!(lengths(&["--plies"])[..3], ["7", "6", "0"]);
    assert_eq!(lengths(&["--plies", "--server", &server.address]), lengths(&["--plies"]));
}

#[test]
fn when_time_runs_out_the_value_stands() {
    let mut options = oxo_judge::AnalyzeOptions::default();
    options.plies = true;
    let (engine, start) =
        (oxo_judge::Engine::default(), oxo_judge::Board::empty("4,9,4".parse().unwrap()));
    let facts =
        engine.analyze(start, options, &oxo_judge::Budget::unlimited().at_most_nodes(4_000_000));
    assert!(matches!((facts.value, facts.plies, facts.best_move), (Some(Ok(_)), None, Some(_))));
}

#[test]
fn moves_in_place_of_a_board_must_be_legal() {
    for (flags, status, words) in [
        (&["--moves=b2 b2"][..], 1, "b2 is illegal"),
        (&["--moves=4 0"], 1, "--notation index0"),
        (&["--moves=b2", "--first=either"], 2, "--first x"),
        (&["--moves=b2", "X........"], 2, "cannot be used"),
    ] {
        for command in ["solve", "explain"] {
            let ran = oxo(&[&[command], flags].concat(), "");
            assert!(ran.status == status && ran.stderr.contains(words), "{ran:?}");
        }
    }
    assert_eq!(
        fields(&solved(&["--moves=4 1", "--notation=index0", "--first=o"]), "board value"),
        ".X..O.... o-wins"
    );
}

#[test]
fn a_review_says_who_was_lost_from_the_start_and_names_a_missed_win() {
    let show = |game| oxo(&words("review --size=6x6 --line=4 --format=text"), game).stdout;
    let (direct, slow) = (show("c3 a1 c4 a2 c5 f6 c6"), show("c3 a1 c4 a2 c5 f6 f1"));
    assert!(
        direct.contains("O was lost from the start")
            && !direct.contains("Neither")
            && !direct.contains("misses"),
        "{direct}"
    );
    assert!(slow.contains("Move 7, X f1, misses a win on the spot at c2."), "{slow}");
}

#[tokio::test]
async fn a_game_that_is_not_graded_has_its_length() {
    let moves =
        [(3, 3), (1, 1), (3, 4), (1, 6)].map(|(row, column)| pb::Square { row, column }).to_vec();
    let (games, size) =
        (vec![pb::Game { moves, first: 0 }], Some(pb::BoardSize { rows: 6, columns: 6, line: 4 }));
    let server = Server::start(&[]);
    let request = pb::ReviewRequest { games, size, skip_grades: true, ..Default::default() };
    assert_eq!(
        server.client().await.review(request).await.unwrap().get_ref().results[0].plies,
        Some(3)
    );
}

#[test]
fn the_proof_comes_before_a_length_that_takes_all_the_time() {
    let folder = Folder::new();
    let flags = format!(
        "solve --size=4x16 --line=4 --moves=h2,a1 --plies --search-time=10 --proof={}",
        folder.path("p")
    );
    assert_eq!(oxo(&words(&flags), "").status, 0);
    assert_eq!(oxo(&["verify", &folder.path("p")], "").status, 0);
}
