//! `oxo generate`

use std::collections::BTreeSet;

use crate::support::plain::{CLASSIC, CLASSIC_LINES};
use crate::support::*;

fn generate(flags: &str) -> Ran {
    oxo(&[vec!["generate"], words(flags)].concat(), "")
}

#[test]
fn all_boards_come_in_files_that_validate_with_the_right_answers() {
    let reachable = CLASSIC.walk();
    for (problem, files, total) in [("winner", 46, 4_520), ("final-state", 1, 19_683)] {
        let folder = Folder::new();
        assert_eq!(
            oxo(&["generate", "--problem", problem, "--all", "--out", &folder.path("")], "").status,
            0
        );
        assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2 * files);
        let mut seen = BTreeSet::new();
        for number in 1..=files {
            let [input, answers] =
                ["in", "ans"].map(|kind| folder.read(&format!("{problem}-{number:03}.{kind}")));
            assert_eq!(oxo(&["validate", "--problem", problem], &input).status, 0);
            let boards: Vec<_> = input
                .lines()
                .filter(|line| line.len() == 9)
                .map(|line| line.replace('B', "."))
                .collect();
            let answer = |board| match reachable.get(board) {
                Some(facts) if problem == "winner" => facts.winner_line(),
                Some(facts) if facts.is_over => "valid\n",
                _ => "invalid\n",
            };
            assert_eq!(answers, boards.iter().map(answer).collect::<String>());
            seen.extend(boards);
        }
        assert_eq!(seen.len(), total);
    }
}

#[test]
fn even_a_small_sample_is_balanced_and_holds_every_trap() {
    let reachable = CLASSIC.walk();
    for seed in 0..5 {
        let input = generate(&format!("--problem final-state --count 10 --seed {seed}")).stdout;
        let boards: Vec<_> = input.lines().take(10).collect();
        let has_line = |board: &str, mark| CLASSIC.has_line(board.as_bytes(), mark);
        let is_valid = |board: &str| reachable.get(board).is_some_and(|facts| facts.is_over);
        let x_lines = |board: &str| {
            CLASSIC_LINES
                .iter()
                .filter(|line| line.iter().all(|&index| board.as_bytes()[index] == b'X'))
                .count()
        };
        assert_eq!(boards.iter().filter(|board| is_valid(board)).count(), 5);
        for lines in [0, 1, 2] {
            assert!(
                boards.iter().any(|board| is_valid(board)
                    && !board.contains('.')
                    && x_lines(board) == lines),
                "{input}"
            );
        }
        let played_on = |board: &&str| {
            let lead = board.matches('X').count() as i32 - board.matches('O').count() as i32;
            matches!(
                (has_line(board, b'X'), has_line(board, b'O'), lead),
                (true, false, 0) | (false, true, 1)
            )
        };
        assert!(boards.iter().any(played_on), "{input}");
    }
    let output = oxo(&["judge", "--strict"], generate("--problem winner --count 99").stdout).stdout;
    assert_eq!([X_WINS, O_WINS, CAT].map(|answer| output.matches(answer).count()), [33; 3]);
}

#[test]
fn a_seed_always_gives_the_same_bytes() {
    assert_eq!(
        generate("--problem winner --count 3 --seed 1").stdout,
        "3\nBXBBXBOBO\nBOXXXOOBX\nOBBXOXOXB\n"
    );
    assert_eq!(
        generate("--problem final-state --count 2 --size 4x5 --line 4").stdout,
        "XOXOOXXOXOXXOOOOOOXX\nOOXXXXOXXOXOOXOXXOOO\nend\n"
    );
    assert_ne!(
        generate("--problem winner --seed 1").stdout,
        generate("--problem winner --seed 2").stdout
    );
}

#[test]
fn samples_of_other_sizes_validate_and_hold_more_than_one_answer() {
    for (size, line) in [("1x2", "1"), ("2x2", "2"), ("4x4", "4"), ("6x7", "4"), ("8x8", "5")] {
        for problem in ["winner", "final-state"] {
            let flags = ["--problem", problem, "--size", size, "--line", line];
            let input = oxo(&[&["generate", "--count=30"], &flags[..]].concat(), "").stdout;
            assert!(
                oxo(&[&["validate"], &flags[..]].concat(), &input)
                    .stdout
                    .ends_with("with 30 boards\n"),
                "{flags:?}"
            );
            let output = oxo(&[&["judge"], &flags[..]].concat(), &input).stdout;
            let x_always_wins = problem == "winner" && line < "3";
            assert!(
                x_always_wins
                    || output.lines().collect::<BTreeSet<_>>().len()
                        == if problem == "winner" { 3 } else { 2 },
                "{flags:?}"
            );
        }
    }
}

#[test]
fn it_writes_no_illegal_file_and_replaces_none() {
    let too_many = generate("--problem winner --count 101");
    assert!(too_many.status == 2 && too_many.stderr.contains("--out"));
    assert_eq!(generate("--problem final-state --all --size 4x4").status, 2);

    let folder = Folder::new();
    folder.file("winner-002.ans", "mine");
    assert_eq!(
        oxo(&["generate", "--problem=winner", "--count=101", "--out", &folder.path("")], "").status,
        3
    );
    assert_eq!(
        (
            folder.read("winner-002.ans").as_str(),
            std::fs::read_dir(folder.path("")).unwrap().count()
        ),
        ("mine", 1)
    );
}

#[test]
fn boards_differ_while_unused_ones_remain_and_have_the_blanks_asked_for() {
    for (flags, distinct, blanks) in [
        ("winner --size=4x4 --line=4 --count=1000 --seed=1", 1000, 1..=14),
        ("winner --size=4x4 --line=4 --count=200 --blanks=2..5", 200, 2..=5),
        ("final-state --size=6x6 --line=4 --count=200 --blanks=20", 200, 20..=20),
        ("winner --count=100 --blanks=8..9", 10, 8..=9),
        ("final-state --size=2x2 --line=2 --count=100", 81, 0..=4),
    ] {
        let folder = Folder::new();
        let ran = generate(&format!("--problem {flags} --out {}", folder.path("")));
        let files = std::fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap().path());
        let text: String = files
            .filter(|path| path.extension().unwrap() == "in")
            .map(|path| std::fs::read_to_string(path).unwrap())
            .collect();
        let boards: BTreeSet<&str> =
            text.lines().filter(|line| line.starts_with(['X', 'O', 'B', '.'])).collect();
        assert!(
            boards.len() == distinct
                && boards.iter().all(|board| blanks.contains(&board.matches(['B', '.']).count())),
            "{flags}"
        );
        assert_eq!(ran.stderr.contains(&format!("only {distinct} of")), distinct < 100, "{ran:?}");
    }
    assert_eq!(generate("--problem winner --blanks 0").status, 2);
}
