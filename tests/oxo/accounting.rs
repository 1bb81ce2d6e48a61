//! No record is lost, cut or made up in silence, and Oxo says what it chose and what it doubts.

use std::io::{BufRead, BufReader, Write};

use oxo_judge::{BoardReader, RecordOptions};
use serde_json::{Value, json};

use crate::support::*;

/// The codes of what went to standard error, as JSON.
fn remarks(ran: &Ran) -> Vec<String> {
    let code = |line: &str| line.parse::<Value>().unwrap()["code"].as_str().map(String::from);
    ran.stderr.lines().filter_map(code).collect()
}

fn games(flags: &str, input: &str) -> Vec<String> {
    let flags: Vec<&str> = flags.split_whitespace().collect();
    review(&flags, input).0.iter().map(|row| fields(row, "status length")).collect()
}

#[test]
fn a_percent_line_is_a_title_and_turns_on_no_other_format() {
    let file = "% saved\nwho,board\n@ann,.X.......\nbob,.XO......\n";
    assert_eq!(read(&[], file), "3 .X......., 4 .XO......");
    assert_eq!(remarks(&analyze(&[], file).1), ["heading"]);
    assert_eq!(read(&[], file.replace('@', "% ")), "3 .X......., 4 .XO......");
}

#[test]
fn a_fence_with_a_record_on_it_is_no_fence() {
    assert_eq!(analyze(&[], "```.X.......```\n```XOXOXOOXO\n.XO......\n").0.len(), 3);
    assert_eq!(analyze(&[], "```a big board: X........\n.XO......\n").0.len(), 2);
    assert_eq!(games("", "```b2 a1```\nb2\n").len(), 2);
    assert_eq!(read(&[], "```text\n.X.......\n```\n"), "2 .X.......");
}

#[test]
fn nothing_is_cut_from_a_quoted_cell() {
    for (first_line, last_line) in [("% saved", ""), ("```", "```")] {
        let cell = format!("one\n{first_line}\ntwo");
        let file = format!("{first_line}\nnote,board\n\"{cell}\",.X.......\n{last_line}\n");
        let (rows, ran) = analyze(&[], file);
        assert_eq!((rows.len(), ran.status, &rows[0]["input"]["note"]), (1, 0, &cell.into()));
    }
}

#[test]
fn a_damaged_first_record_is_no_header_without_a_word() {
    let flags = words("--from csv --column 2");
    assert_eq!(read(&flags, "1,OX\n2,.X.......\n"), "1 wrong-length, 2 .X.......");
    for file in ["1,lost\n2,.X.......\n", "ann,lost,true\nbob,.X.......,true\n"] {
        assert_eq!(remarks(&analyze(&flags, file).1), ["heading"], "{file}");
    }
    assert!(remarks(&analyze(&flags, "0,1\n2,.X.......\n").1).is_empty());
}

#[test]
fn arff_has_its_attributes_for_a_header_and_single_quotes() {
    let attributes = |names: &str| -> String {
        names.split(' ').map(|name| format!("@ATTRIBUTE {name} {{x,o,b}}\n")).collect()
    };
    let squares = attributes("BR TL TM TR ML MM MR BL BM won");
    let file =
        format!("% c\n@relation r\n{squares}@data\n?,x,?,?,?,?,?,?,?,y\nx,o,b,b,b,b,b,b,b,n\n");
    assert_eq!(read(&[], file), "14 bad-square, 15 O.......X");
    let file = format!(
        "@relation r\n{}@data\n'it\\'s, \"so\"', '.X.......',a1\n",
        attributes("'a,b' s m")
    );
    let (rows, _) = analyze(&words("--column s --played m"), file);
    assert_eq!(fields(&rows[0], "board played"), ".X....... a1");
    assert_eq!(rows[0]["input"]["a,b"], "it's, \"so\"");
}

#[test]
fn arff_loses_neither_an_empty_value_nor_what_follows_a_percent_sign() {
    let header =
        "@relation r\n@attribute board string\n@attribute win% string\n@attribute note string\n";
    let data = "@data\nX........,50%,a % checked\nX........,,b\nX........,1,50% sure\n";
    let (rows, _) = analyze(&[], [header, data].concat());
    assert_eq!(rows[0]["input"], json!({ "board": "X........", "win%": "50%", "note": "a" }));
    assert_eq!(rows[1]["input"], json!({ "board": "X........", "win%": "", "note": "b" }));
    assert_eq!(fields(&rows[2], "status reason"), "error bad-record");
}

#[test]
fn an_empty_cell_in_quotes_keeps_its_column_between_spaces() {
    let table = "\"board\" \"note\" \"who\"\n  \"X........\"   \"\" \"ann  lee\" \n";
    let (rows, _) = analyze(&[], table);
    assert_eq!(rows[0]["input"], json!({ "board": "X........", "note": "", "who": "ann  lee" }));
}

#[test]
fn skipping_text_skips_nothing_that_could_be_a_record() {
    let (rows, _) = analyze(&["--skip-text"], "---------\nDraw\n-X-------\n");
    assert_eq!(rows.iter().map(|row| fields(row, "input_line")).collect::<Vec<_>>(), ["1", "3"]);
    let table = "a;b;c;d;e;f;g;h;i;won\nX;O;O;X;X;X;O;O;X;true\n;;;;;;;O;true\nDone\n";
    assert_eq!(read(&["--skip-text"], table), "2 XOOXXXOOX, 3 bad-record");
    assert_eq!(
        games("--skip-text", "[Round \"2.1\"]\n[Result \"0-1\"]\n1. b2 a1\n"),
        ["in-progress 2"]
    );
}

#[test]
fn no_board_is_made_of_a_border_or_of_rows_from_two_grids() {
    for (file, drawn) in [
        (
            "    0 1 2\n  ---------\n0 | O X X |\n1 | X X O |\n2 | O O X |\n  ---------\n",
            "OXXXXOOOX",
        ),
        ("     |X| \n    -----\n     | |O\n    -----\n    O|X|X\n", ".X...OOXX"),
        ("***\nOX.\n.X.\nOX.\n...\n..X\n", "OX......X"),
        ("O..\n---\n.X.\n...\n.O.\n---\n..X\n...\nX..\n---\n.O.\nX..\n", ""),
    ] {
        let (rows, _) = analyze(&[], file);
        assert!(!rows.is_empty());
        for row in rows {
            assert!(row["status"] == "error" || row["board"] == drawn, "{row} in\n{file}");
        }
    }
}

#[test]
fn b_beside_dots_may_be_a_player() {
    let (rows, _) = analyze(&[], "state,action\n.X.B.....,4\n");
    assert_eq!(rows[0]["reason"], "mixed-blanks");
    assert!(rows[0]["message"].as_str().unwrap().contains("--marks"));
    for (command, input) in
        [("judge --problem winner", "1\n.X.B.....\n"), ("explain .X.B.....", "")]
    {
        let ran = oxo(&words(command), input);
        assert!(ran.status == 1 && ran.stderr.contains("error[mixed-blanks]"), "{ran:?}");
    }
}

#[test]
fn numbered_keys_are_each_records_own() {
    let (short, long) =
        (r#"{"m1":"c3"}"#, r#"{"m1":"a1","m3":"b1","m2":"a2","n":1,"m4":"b2","m5":"c1"}"#);
    assert_eq!(games("", &format!("{short}\n{long}\n")), ["in-progress 1", "x-won 5"]);
    let gap = r#"{"m1":"a1","m3":"b1"}"#;
    assert_eq!(
        games("", &format!("{long}\n{short}\n{gap}\n")),
        ["x-won 5", "in-progress 1", "error -"]
    );
}

#[test]
fn a_lost_id_begins_no_game() {
    let log = |id: &str| {
        games("--game-column game --played move", &format!("game,move\n{id},b2\n1,a1\n1,c3\n"))
    };
    assert!(log("NaN") == log("") && log("NaN")[0] == "error -");
}

#[test]
fn two_tabs_have_an_empty_field_between_them() {
    assert_eq!(games("", "a1\t\tc3\na1\tb2\tc3\t\t\n"), ["error -", "in-progress 3"]);
}

#[test]
fn the_halves_of_a_pair_may_stand_in_any_order() {
    let flags = words("--played row..col --notation pair0");
    for file in [r#"{"board":"XX.OO....","col":2,"row":0}"#, "col,board,row\n2,XX.OO....,0\n"] {
        assert_eq!(fields(&analyze(&flags, file).0[0], "played grade"), "c1 best");
    }
}

#[test]
fn the_halves_of_a_pair_are_found_in_json_that_is_answered_as_it_arrives() {
    let flags = ["--from=json", "--column=board", "--played=row..col", "--notation=pair0"];
    let (rows, _) = analyze(&flags, "{\"board\":\"X........\",\"col\":2,\"row\":1}\n");
    assert_eq!(rows[0]["played"], "c2");
}

#[test]
fn one_bad_line_makes_no_table_of_lines_of_pairs() {
    for gap in [", ", ";", "\t"] {
        let file = "[(0, 0)|(1, 0)|(2, 2)]\n[(0, 0)|pass|(1, 1)|(2, 2)]\n".replace('|', gap);
        assert_eq!(games("--notation pair0", &file), ["in-progress 3", "error -"], "{file}");
    }
}

#[test]
fn the_end_of_the_opening_is_no_unclosed_quote() {
    let ran = oxo(&["review"], format!("why,n\n{}", "\"a\nb\nc\nd\ne\nf\ng\",x y\n".repeat(99)));
    assert!(ran.stderr.contains("found no games"), "{ran:?}");
}

#[test]
fn a_field_that_is_chosen_by_its_contents_is_named() {
    let note: Value = analyze(&[], "id,my state\n7,.X.......\n").1.stderr.parse().unwrap();
    assert_eq!(fields(&note, "severity code"), "note place-chosen");
    assert!(note["help"].as_str().unwrap().ends_with("--column 'my state'"));
    for (flags, file) in [
        (&[][..], "id,Board\n7,.X.......\n"),
        (&[], r#"{"state":".X......."}"#),
        (&["--column=state"], "id,state\n7,.X.......\n"),
    ] {
        assert_eq!(analyze(flags, file).1.stderr, "", "{file}");
    }
    let reader = BoardReader::open(&b"7,.X.......\n"[..], &RecordOptions::default()).unwrap();
    assert_eq!(reader.note().unwrap().message(), "reading boards from `2`");
}

#[test]
fn results_that_look_misread_earn_one_warning_and_change_nothing() {
    for (command, file, seen) in [
        ("review --notation index0", "[4,0,-1,-1]\n[4,-1,-1,-1]\n", "most games are illegal"),
        ("review", "g1,b2 a1\ng2,b2 a3\n", "most games are illegal"),
        ("review --notation index0", "40216\n", "many moves are off the board"),
        ("analyze --played 2", "....X....,b2\nO...X....,a1\n", "most played moves are on occupied"),
        ("analyze --played 2", "X........,c3\nX........,c2\nX........,c9\n", "many moves are off"),
        ("analyze", "O........\nOXO......\n", "most boards are unreachable"),
    ] {
        let ran = oxo(&words(command), file);
        assert_eq!((ran.status, ran.stderr.matches("[doubtful-input]").count()), (0, 1), "{ran:?}");
        assert!(ran.stderr.contains(seen), "{ran:?}");
    }
    assert!(remarks(&analyze(&words("--first o"), "O........\nOXO......\nend\n").1).is_empty());
    assert!(remarks(&review(&[], "b2 b2\nb2 a1\n").1).is_empty());
    let late = "X........\n".repeat(2000) + &"O........\n".repeat(3000);
    assert_eq!(remarks(&analyze(&[], late).1), ["doubtful-input"]);
}

#[test]
fn a_refusal_or_a_warning_names_the_cause() {
    for (file, cause) in [
        ("  A B C\n1 O · ·\n2 · X ·\n3 · · X\n", "--marks 'X,O,·'"),
        (
            "turn,b0,b1,b2,b3,b4,b5,b6,b7,b8\nX,.,.,.,.,.,.,.,.,.\nO,X,.,.,.,.,.,.,.,.\n",
            "--column b0..b8",
        ),
        ("1 2 3 | O . X\n4 5 6 | . X .\n7 8 9 | . . O\n", "beside the grid"),
    ] {
        let ran = oxo(&["analyze"], file);
        assert!((ran.stdout + &ran.stderr).contains(cause), "{file}");
    }
}

#[test]
fn a_program_that_waits_gets_an_answer_to_its_first_record() {
    for (command_line, record, status) in [
        ("review --from csv --column 2", "1,b2", "in-progress"),
        ("review --from csv --column 2", "1,zz", "error"),
        ("analyze --from csv --column 2", "1,XO", "error"),
        ("analyze --from csv --column 2", "1,lost", "error"),
        ("analyze --from json --column b", "{\"b\": \"XO", "error"),
    ] {
        let mut child = command(&words(&format!("{command_line} --format json"))).spawn().unwrap();
        writeln!(child.stdin.as_mut().unwrap(), "{record}").unwrap();
        let (stdout, (sender, answer)) = (child.stdout.take().unwrap(), std::sync::mpsc::channel());
        std::thread::spawn(move || sender.send(BufReader::new(stdout).lines().next()));
        let row = answer.recv_timeout(std::time::Duration::from_secs(30)).expect(record);
        assert_eq!(row.unwrap().unwrap().parse::<Value>().unwrap()["status"], status, "{record}");
        finish(child);
    }
}

#[cfg(unix)]
#[test]
fn what_a_folder_leaves_out_is_said() {
    let (folder, other) = (Folder::new(), Folder::new());
    folder.file("a.txt", "X........\n");
    folder.file(".hidden", "X........\n");
    std::os::unix::fs::symlink(other.path(""), folder.path("linked")).unwrap();
    std::os::unix::fs::symlink(other.path("gone"), folder.path("dangling")).unwrap();
    let (rows, ran) = analyze(&[&folder.path("")], "");
    assert_eq!((rows.len(), remarks(&ran)), (1, vec!["skipped-file".to_owned(); 2]));
    assert!(ran.stderr.contains(r#""hidden_files":1"#));
}

#[test]
fn the_rows_after_an_overlong_one_join_no_other_grid() {
    let file = format!("X..\n{}\n..O\nX..\n.O.\n...\n\nXO.\n...\n...\n", ".".repeat(5000));
    assert_eq!(
        read(&["--from=text"], file),
        "1 grid-row, 2 line-too-long, 3 bad-grid, 8 XO......."
    );
}

#[test]
fn the_apostrophe_before_any_sign_is_read_past() {
    let table = "id,board\n1,\"'+1,-1,0,0,0,0,0,0,0\"\n";
    assert_eq!(read(&["--marks=1,-1,0"], table), "2 XO.......");
}

#[test]
fn an_assumption_that_the_input_contradicts_is_an_error_until_its_flag_is_given() {
    for (command, file, flag, settled) in [
        (
            "analyze --played move",
            "side,board,move\no,XX.OO....,c2\n",
            "--to-move-column side",
            "best",
        ),
        ("analyze", "O........\nOX.......\n", "--first o", ",O,"),
        ("review", r#"{"first":"O","moves":"a1 a2 b1 b2 c1"}"#, "--to-move-column first", "o-won"),
        ("analyze --played 2", "X........,c6\nX........,c9\n", "--notation name", "off-board"),
        ("review", "b2\na1\n", "--from", ""),
        ("review --notation index0", "0,1,2\n4,0,\n", "--from csv", "O...X...."),
    ] {
        let ran = oxo(&words(command), file);
        assert_eq!((ran.status, ran.stdout.as_str()), (1, ""), "{file}");
        assert!(
            ran.stderr.contains("error[doubtful-input]") && ran.stderr.contains(flag),
            "{ran:?}"
        );
        let flag = if flag == "--from" { "--from text" } else { flag };
        let ran = oxo(&words(&format!("{command} {flag}")), file);
        assert!(ran.status == 0 && ran.stdout.contains(settled), "{ran:?}");
    }
}

#[test]
fn a_doubt_that_shows_late_comes_at_the_end_and_several_files_are_one_input() {
    let (rows, ran) = analyze(&[], "XO.......\n".repeat(2000) + "O........\n");
    assert_eq!((rows.len(), ran.status, remarks(&ran)), (2001, 1, vec!["doubtful-input".into()]));

    let folder = Folder::new();
    folder.file("a.txt", "XO.......\n");
    folder.file("b.txt", "O........\n");
    let (rows, ran) = analyze(&[&folder.path("")], "");
    assert_eq!((rows.len(), ran.status, remarks(&ran)), (0, 1, vec!["doubtful-input".into()]));
    folder.file("a.txt", "b2\na1\n");
    folder.file("b.txt", "b2 a1\n");
    assert_eq!(review(&[&folder.path("")], "").1.status, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_cannot_be_read_costs_one_row() {
    let folder = Folder::new();
    folder.file("a.txt", "X........\n");
    // Even root cannot read the first page of its own memory.
    std::os::unix::fs::symlink("/proc/self/mem", folder.path("b.txt")).unwrap();
    folder.file("c.txt", "XO.......\n");
    assert_eq!(read(&[&folder.path("")], ""), "1 X........, 1 unreadable-file, 1 XO.......");
}
