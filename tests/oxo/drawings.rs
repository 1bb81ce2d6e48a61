//! Boards that are drawn over several lines.

use oxo_judge::{Board, Budget, Engine, Problem, Size};

use crate::support::*;

const BOARD: &str = "X.O.XO..X";

/// `drawing` has `$` at the end of each line, so that its trailing spaces can be seen.
fn lines(drawing: &str) -> String {
    drawing.replace('$', "\n")
}

#[test]
fn each_style_gives_the_same_board_alone_and_in_a_file() {
    for drawing in [
        "   |   |$ X |   | O$   |   |$-----------$   |   |$   | X | O$   |   |$-----------$   |   |$   |   | X$   |   |$",
        "   |   |   $ X | - | O $___|___|___$   |   |   $ - | X | O $___|___|___$   |   |   $ - | - | X $   |   |   $",
        " X |   | O $___|___|___$   | X | O $___|___|___$   |   | X $   |   |   $",
        "+-------+$| X   O |$|   X O |$|     X |$+-------+$",
        "|X O|$| XO|$|  X|$",
        "---------$| X _ O |$| _ X O |$| _ _ X |$---------$",
        "  A B C$1 X . O$2 . X O$3 . . X$",
        "3 . . X$2 . X O$1 X . O$  a b c$",
        "    0   1   2$0 | X |   | O$1 |   | X | O$2 |   |   | X$",
        "a  X |   |  $  ---+---+---$b    | X |  $  ---+---+---$c  O | O | X$",
        "| X |   | O |$|:-:|:-:|:-:|$|   | X | O |$|   |   | X |$",
        "| X | - | O |$| - | - | - |$| - | X | O |$| - | - | X |$",
        "|   |   |   |$|---|---|---|$| X |   | O |$|   | X | O |$|   |   | X |$",
        "|   | a | b | c |$|---|---|---|---|$| 1 | X |   | O |$| 2 |   | X | O |$| 3 |   |   | X |$",
        "[['X', None, 'O'],$ [None, 'X', 'O'],$ [None, None, 'X']]$",
        "[$  ('X', ' ', 'O'),$  (' ', 'X', 'O'),$  (' ', ' ', 'X'),$]$",
        "[['X' ' ' 'O']$ [' ' 'X' 'O']$ [' ' ' ' 'X']]$",
        "array([['X', '.', 'O'],$       ['.', 'X', 'O'],$       ['.', '.', 'X']], dtype='<U1')$",
    ] {
        let drawing = lines(drawing);
        assert_eq!(
            drawing.parse::<Board>().map(|board| board.to_string()),
            Ok(BOARD.into()),
            "{drawing}"
        );
        let (rows, ran) = analyze(&[], [drawing.as_str(); 3].join("\n"));
        assert!(
            rows.len() == 3 && rows.iter().all(|row| row["board"] == BOARD),
            "{drawing}{ran:?}"
        );
        assert_eq!(ran.stderr, "", "{drawing}");
    }
}

#[test]
fn a_space_in_a_frame_is_a_blank_at_its_own_column() {
    let read = |drawing: &str| lines(drawing).parse::<Board>().map(|board| board.to_string());
    assert_eq!(read("+-------+$| X     |$|   O   |$|     X |$+-------+$").unwrap(), "X...O...X");
    assert_eq!(read("   |X  |$---+---+---$   |O  |$---+---+---$   |   |$").unwrap(), ".X..O....");
    assert_eq!(read("   |X  |$   |O  |$   |   |$").unwrap_err().code(), "ambiguous-line");
}

#[test]
fn a_frame_may_be_as_wide_as_a_line() {
    let gap = " ".repeat(1000);
    let drawing = lines("|~X~ ~O~|$|~ ~X~O~|$|~ ~ ~X~|$$").replace('~', &gap);
    let (rows, ran) = analyze(&["--from=text"], drawing.repeat(100));
    assert!(rows.len() == 100 && rows.iter().all(|row| row["board"] == BOARD), "{ran:?}");
}

#[test]
fn what_does_not_fit_is_refused_whole_with_its_cause() {
    for (drawing, words) in [
        (
            "   |   |$ X |   | O$   |   |$-----------$   |   |$   | X | O$   |   |$",
            "part of a tall cell",
        ),
        ("X-O$---$-XO$---$--X$", "blank squares or a ruled line"),
        ("X-O$---$-XO$---$--X$---$X-O$---$-XO$---$--X$---$", "blank squares or a ruled line"),
        ("1 X . O$3 . X O$2 . . X$", "labelled in a run"),
        ("X|.|O   X|.|O$.|X|O   .|X|O$.|.|X   .|.|X$", "side by side"),
        ("# X.O$# .XO$# ..X$", "has '#' before it"),
        ("| X   O |$|  X  O |$|     X |$", "evenly spaced"),
        ("---------$X|Z|O$---------$.|X|O$---------$.|.|X$---------$", "found 'Z'"),
        ("[['X', None, 'O'],$ [None, 'X'],$ [None, None, 'X']]$", "line 2: expected a row of 3"),
    ] {
        let (rows, ran) = analyze(&["--from=text"], lines(drawing));
        let is_refusal = rows.len() == 1 && rows[0]["status"] == "error";
        assert!(
            is_refusal && rows[0]["message"].as_str().unwrap().contains(words),
            "{drawing}{ran:?}"
        );
    }
}

#[test]
fn a_long_run_of_grids_with_empty_rows_is_read_in_step() {
    let boards = [
        "   |   |$ X |   |$   |   | O$",
        " X | O |$   |   |$   |   |$",
        "   |   |$   |   |$   | X |$",
    ];
    let (rows, ran) = analyze(&[], lines(&boards.concat()).repeat(400));
    assert_eq!((rows.len(), ran.status), (1200, 0));
    for (row, board) in rows.iter().zip(["...X....O", "XO.......", ".......X."].iter().cycle()) {
        assert_eq!(row["board"], *board);
    }
}

#[test]
fn oxo_reads_all_that_it_draws() {
    for (rows, columns) in [(3, 3), (1, 1), (1, 64), (64, 1), (2, 32), (8, 8), (12, 5)] {
        let size = Size::new(rows, columns, 1).unwrap();
        let board = Board::from_bitboards(size, 1, 1 << (size.squares() - 1) & !1).unwrap();
        let why = Engine::default().explain(Problem::FinalState, board, &Budget::unlimited());
        let why = why.unwrap().to_string();
        let drawing: Vec<&str> = why.lines().take(rows as usize + 1).collect();
        assert_eq!(Board::parse(&drawing.join("\n"), size), Ok(board), "{why}");
    }
}

#[test]
fn grids_with_empty_rows_need_nothing_between_them() {
    for blank in [" ", "_", "-"] {
        let boards = [".........", "...X.O..X", "X.......O", "........."];
        let row = |row: &str| {
            row.replace('.', blank).chars().map(|it| format!("|{it}")).collect::<String>()
        };
        let grid = |board: &str| [0, 3, 6].map(|at| row(&board[at..at + 3]) + "|\n").concat();
        let first = usize::from(blank != " ");
        let (rows, ran) =
            analyze(&[], boards[first..].iter().map(|it| grid(it)).collect::<String>());
        assert_eq!(
            rows.iter().map(|row| &row["board"]).collect::<Vec<_>>(),
            boards[first..],
            "{ran:?}"
        );
    }
}

#[test]
fn a_second_row_of_dashes_is_no_markdown_rule_where_whole_boards_follow() {
    let (rows, ran) = analyze(&[], lines("X|-|O$-|-|-$O|-|-$-|X|-$-|O|-$X|-|-$"));
    let boards: Vec<_> = rows.iter().map(|row| &row["board"]).collect();
    assert_eq!(boards, ["X.O...O..", ".X..O.X.."], "{ran:?}");
}

#[test]
fn a_short_board_is_blamed_before_an_unnumbered_line_under_it() {
    let (rows, ran) = analyze(&["--from=text"], lines("1. XO.......$2. Xoxo$Books$"));
    assert_eq!(rows[1]["reason"], "wrong-length", "{ran:?}");
}

#[test]
fn an_unknown_rule_never_lets_the_rows_of_two_bare_grids_join() {
    for stars in ["***", "*********"] {
        for (size, grid) in [("2x3", "..X$*$XO.$"), ("3x3", "..X$*$XO.$O..$")] {
            for repeats in [2, 3, 4, 200] {
                let file = lines(&grid.replace('*', stars)).repeat(repeats);
                for flags in [&[][..], &["--skip-text"]] {
                    let (rows, ran) =
                        analyze(&[&["--from=text", "--size", size], flags].concat(), &file);
                    let is_refused = |row: &serde_json::Value| row["status"] == "error";
                    assert!(!rows.is_empty() && rows.iter().all(is_refused), "{file}{ran:?}");
                }
            }
        }
    }
}

#[test]
fn a_grid_with_an_unknown_blank_is_refused_whole_and_the_next_is_read_in_step() {
    for grid in ["XOX$***$*O*$", "*X*$XOX$OXO$", "* X *$X O X$O X O$"] {
        for flags in [&["--from=text"][..], &["--from=text", "--skip-text"]] {
            let (rows, ran) = analyze(flags, lines(&format!("{grid}XOX$OXO$OXX$")));
            assert_eq!(rows.len(), 2, "{ran:?}");
            assert_eq!(fields(&rows[0], "reason"), "bad-square", "{ran:?}");
            assert_eq!(fields(&rows[1], "board"), "XOXOXOOXX", "{ran:?}");
        }
    }
}

#[test]
fn a_damaged_row_with_a_label_is_one_error_and_no_other_text() {
    let drawing = lines("    c  b  a$3   O  X  ?$2   O  X  .$1   O  .  X$");
    let (rows, ran) = analyze(&["--skip-text"], drawing);
    assert!(rows.len() == 1 && rows[0]["message"].to_string().contains("'?'"), "{ran:?}");
}

#[test]
fn the_front_of_a_lone_row_is_not_read_as_another_board() {
    let judge = |file: &str| oxo(&["judge", "--size=1x3", "--problem=final-state"], file);
    assert_eq!(judge("1\n|X|O|X|").stdout, "valid\n");
    assert!(judge("1\n|X|O").stderr.contains("ambiguous-line"));
}

#[test]
fn a_long_run_of_drawings_with_no_mark_is_not_counted_by_a_guess() {
    let (rows, ran) = analyze(&["--from=text"], "|   |   |   |\n".repeat(9 * 90));
    assert!(rows.iter().all(|row| row["status"] == "error"), "{ran:?}");
}
