//! Tables and logs as other programs leave them, several files, and input that cannot all be read.

use serde_json::json;

use crate::support::*;

#[test]
fn each_form_of_table_gives_its_boards() {
    let sorted = "BL,BM,BR,id,ML,MM,MR,TL,TM,TR\n.,.,O,7,.,.,.,X,.,.\n";
    for (flags, input, expected) in [
        (
            "",
            "| n | board |\n|---|:--|\n| a\\|b | `X.......O` |\n| c | XO |\n",
            "3 X.......O, 4 wrong-length",
        ),
        ("", "```csv\nname,board\na,X.......O\n```\n", "3 X.......O"),
        ("", "```\n{\"board\": \"X.......O\"}\n```", "2 X.......O"),
        ("--from=text", "~~~\nX..\n...\n..O\n~~~\n", "2 X.......O"),
        (
            "",
            "% a, b\n@RELATION r\n@attribute a {x,o,b}\n@data\nx, b, b, b, b, b, b, b, o, no\n% end\n",
            "5 X.......O",
        ),
        ("", "% won,board\n12,X.......O\n", "2 X.......O"),
        (
            "",
            "{\"X       O\": 1,\n \"XO       \": {\"a\": [2]}, \"X\": 3}",
            "1 X.......O, 2 XO......., 2 wrong-length",
        ),
        ("", sorted, "2 X.......O"),
        ("--column=TL..BR", sorted, "2 X.......O"),
        (
            "--column=a..c",
            "{\"a\":\"X..\",\"b\":\"...\",\"c\":\"..O\"}\n{\"a\":\"X..\",\"c\":\"..O\",\"b\":\"...\"}\n{\"a\":\"X..\",\"c\":\"..O\"}",
            "1 X.......O, 2 X.......O, 3 missing-board",
        ),
        (
            "--marks=1,-1,0",
            "+1 0. 0.0 -0. 0 0 0 0 -1.000e+00\n(1, 0, 0, 0, 0, 0, 0, 0, -1)\n",
            "1 X.......O, 2 X.......O",
        ),
        (
            "--marks=1,-1,0",
            "[[ 1.  0.  0.]\n [ 0.  0.  0.]\n [ 0.  0. -1.]]\n1. 0. 0.\n0. 0. 0.\n0. 0. -1.\n",
            "1 X.......O, 4 X.......O",
        ),
        ("--marks=✖\u{fe0f},⭕,⬜", "✖⬜\u{fe0f}⬜\n⬜⬜⬜\n⬜⬜⭕\u{fe0f}\n", "1 X.......O"),
        (
            "--marks=:x:,:o:,:white_medium_small_square:",
            &format!(":x: {}:o:", ":white_medium_small_square: ".repeat(7)),
            "1 X.......O",
        ),
        (
            "--marks=X,O,1..9",
            "X2345678O\nX8945612O\nX3245678O\n",
            "1 X.......O, 2 X.......O, 3 bad-square",
        ),
    ] {
        let flags: Vec<&str> = flags.split_terminator(' ').collect();
        assert_eq!(read(&flags, input), expected, "{input}");
    }
    let (rows, _) = analyze(&[], r#"{"X.......O": {"wins": 3}}"#);
    assert_eq!(rows[0]["input"], json!({"key": "X.......O", "value": {"wins": 3}}));
    let ran = oxo(&["analyze"], "a1,a2,a3,b1,b2,b3,c1,c2,c3\nX,O,.,.,.,.,.,.,.\n");
    assert!(ran.stdout.contains("X..O.....") && ran.stderr.is_empty(), "{ran:?}");
}

#[test]
fn a_form_that_is_not_read_is_told_its_cause_and_its_fix() {
    for (flags, input, words) in [
        ("", "n,state\n1,\"X..\\n...\\n..O\"\n", "state (X.."),
        ("", "{\"log\": {\"turns\": [{\"at\": \"X........\"}]}}", "log.turns ("),
        ("", "a,b,c,d,e,f,g,h,i,j\n2,0,0,0,1,0,0,0,1,7\n", "--marks"),
        (
            "--marks=1,-1,0",
            "a,b,c,d,e,f,g,h,i,j\n1,0,0,0,0,0,0,0,0,1\n1,0,0,0,0,0,0,0,0,5\n",
            "--column",
        ),
        ("--marks=1,-1,0", "{\"s\": \"1-10000000\", \"q\": [0,0,0,0,0,0,0,0,0]}", "--column"),
        ("", "first,second,third,fourth\n4,0,8,?\n", "`oxo review`"),
        ("", "[[0,0],[1,1],[2,1]]", "`oxo review`"),
        ("", "b2 a1 c3\n", "`oxo review`"),
        ("--marks=X,O,0..8", "[8,7,6,5,4,3,2,1,0]", "`oxo review`"),
    ] {
        let ran = oxo(&[vec!["analyze"], flags.split_terminator(' ').collect()].concat(), input);
        let said = ran.stdout.clone() + &ran.stderr;
        assert!(
            ran.status == 1 && said.contains(words) && !said.contains("in-progress"),
            "{input}: {ran:?}"
        );
    }
}

#[test]
fn other_text_is_skipped_and_counted_but_a_near_miss_is_not() {
    let log = "Game 3, seed 12\n7\nX\nX..\n...\n..O\n======\nO to play\nX..\n.Z.\n..O\nend\nXO.\n...\n...\n";
    assert_eq!(read(&["--skip-text"], log), "4 X.......O, 9 bad-square, 13 XO.......");
    assert!(
        oxo(&["analyze", "--skip-text"], log).stderr.ends_with("skipped 6 lines of other text\n")
    );
    let table = "name,board\na,X.......O\nTotal of 2 games\nb,X......O\n";
    assert_eq!(read(&["--skip-text"], table), "2 X.......O, 4 wrong-length");
}

#[test]
fn several_files_are_read_in_order_with_their_names_and_all_their_columns() {
    let folder = Folder::new();
    folder.file("a.csv", "name,board\nfirst,X........\n");
    folder.file("b.json", r#"{"board": "XO.......", "round": 2}"#);
    folder.file("c.csv", "this,holds\nnothing,useful\n");
    folder.file("d.txt", "XOX......\n");
    folder.file(".hidden", "not a board");
    let ran = run(command(&["analyze", "."]).current_dir(folder.path("")), "");
    let starts: Vec<_> = ran
        .stdout
        .lines()
        .map(|line| line.splitn(8, ',').take(7).collect::<Vec<_>>().join(","))
        .collect();
    assert_eq!(
        starts,
        [
            "name,board,round,oxo_input_file,oxo_input_line,oxo_board,oxo_status",
            "first,X........,,./a.csv,2,X........,in-progress",
            ",XO.......,2,./b.json,1,XO.......,in-progress",
            ",,,./c.csv,1,,error",
            ",,,./d.txt,1,XOX......,in-progress",
        ]
    );
    assert!(
        ran.status == 1 && ran.stderr.starts_with("4 files: of 4 rows, 1 could not"),
        "{ran:?}"
    );
    let (rows, _) = analyze(&[&folder.path("d.txt"), "-"], "O........\n");
    assert_eq!(
        (&rows[1]["input_file"], &rows[1]["board"]),
        (&json!("<stdin>"), &json!("O........"))
    );
}

#[test]
fn reading_goes_on_after_a_long_line_and_says_where_it_really_must_end() {
    let long = format!("X........\n{}\nXO.......\n", "X".repeat(5000));
    assert_eq!(read(&[], &long), "1 X........, 2 line-too-long, 3 XO.......");
    assert!(!oxo(&["analyze"], &long).stderr.contains("ended early"));
    for (input, line) in [
        ("[\"X........\",\n\"XO.......\"\n\"XOX......\"]", 3),
        ("{\n\"b\": \"X........\"\n}\n{\n\"b\": [\n}\n{\n\"b\": \"X........\"\n}\n", 4),
    ] {
        let ran = oxo(&["analyze"], input);
        assert!(ran.stderr.contains(&format!("nothing from line {line} of <stdin> on")), "{ran:?}");
    }
}

#[test]
fn half_a_character_of_utf16_is_named_as_that_by_every_reader() {
    let half = |before: &str, after: &str| {
        [utf16(before, u16::to_le_bytes), vec![0, 0xd8], utf16(after, u16::to_le_bytes)[2..].into()]
            .concat()
    };
    for (command, input) in [
        ("judge", half("X", "\n")),
        ("analyze", half("X", "\n")),
        ("analyze", half("n,board\na,X........\nb,X", "\n")),
    ] {
        let ran = oxo(&[command], input);
        assert!((ran.stdout.clone() + &ran.stderr).contains("half a character"), "{ran:?}");
    }
}

#[test]
fn no_part_of_a_cell_is_left_for_a_spreadsheet_to_run() {
    for (cell, guarded) in [
        ("x;=1+1;", "x;'=1+1;"),
        ("x\t =1", "x\t' =1"),
        ("\t=1", "'\t'=1"),
        ("x\n@a", "x\n'@a"),
        ("x;\"+a", "x;'\"+a"),
        ("＝1", "'＝1"),
        ("\u{3000}＠a;－b;＋c", "'\u{3000}＠a;'－b;'＋c"),
        ("a=b;-1.5", "a=b;-1.5"),
    ] {
        let ran = oxo(&["analyze"], json!({"note": cell, "board": "X........"}).to_string());
        let mut rows = csv::Reader::from_reader(ran.stdout.as_bytes()).into_records();
        assert_eq!(&rows.next().unwrap().unwrap()[0], guarded);
    }
    let written = oxo(&["analyze"], "n,board\na,X;-;-;-;-;-;-;-;O\nb,\"X--\n---\n--O\"\n").stdout;
    assert_eq!(read(&["--column=board"], written), "2 X.......O, 3 X.......O");
}

#[cfg(unix)]
#[test]
fn a_wide_table_for_people_takes_little_memory() {
    let names: String = (0..16_384).map(|nth| format!(",c{nth}")).collect();
    let input = format!("board{names}\n{}", "X........\n".repeat(300));
    let capped = "ulimit -d 120000 && exec \"$0\" analyze --format=text";
    let ran = run(&mut command_of("sh", &["-c", capped, OXO]), input);
    assert_eq!((ran.status, ran.stdout.lines().count()), (0, 301), "{}", ran.stderr);
}
