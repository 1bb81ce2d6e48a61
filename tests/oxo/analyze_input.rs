//! What `oxo analyze` reads, what it refuses, and how the user's own data comes out.

use serde_json::json;

use crate::support::*;

#[test]
fn each_record_is_found_on_its_line_and_a_bad_one_costs_only_itself() {
    for (flags, input, expected) in [
        (
            &[][..],
            "XO.......\nXO\nhello there\nX........\n",
            "1 XO......., 2 wrong-length, 3 bad-square, 4 X........",
        ),
        (
            &[],
            "3\nXT.\n...\n...\n\nXO.\n...\n\nX..\n...\n...\n",
            "2 bad-square, 6 bad-grid, 9 X........",
        ),
        (&[], "XO.\n\nX..\n...\n...\n", "1 bad-grid, 3 X........"),
        (&["--column=2..4"], "id p q r\n1 XO. ... ...\n", "2 XO......."),
        (&[], "{\"X........\": 1,\n\"XO\": 2}", "1 X........, 2 wrong-length"),
        (&["--column=2..4"], "a,XO.,...,...\nb,X..,...,...\n", "1 XO......., 2 X........"),
        (
            &[],
            "X..\n...\n...\n# 2\nXO.\n..\n...\nO..\nX..\n...\n",
            "1 X........, 4 bad-square, 5 bad-grid, 8 bad-grid",
        ),
        (
            &[],
            "Games, 2026\r\n\r\nname,board\r\n\"a\r\nb\",X........\r\n\r\nc,XO.......\r\n",
            "4 X........, 7 XO.......",
        ),
        (
            &[],
            "name;board\ra;X?.......\rb;X........\rc;\r",
            "2 bad-square, 3 X........, 4 missing-board",
        ),
        (
            &[],
            "name,board\na,X........\n\"b,XO.......\nc,O........\n\"d\",X........\n",
            "2 X........, 3 bad-record, 4 O........, 5 X........",
        ),
        (
            &[],
            "n,a,b,c,d,e,f,g,h,i\n1,x,,,,,,,,o\n2,,,,,,,,,\n,,,,,,,,,\n3,x,o\n",
            "2 X.......O, 3 missing-board, 5 bad-record",
        ),
        (&[], "1,x,,,,,,,,o\n2,x,b,b,b,b,b,b,b,o\n", "1 bad-separator, 2 X.......O"),
        (&["--marks=X,O,"], "X,O,\n,,\n,,X\n", "1 XO......X"),
        (&["--marks=X,0,."], "X0X\n.0.\n.X.\n", "1 XOX.O..X."),
        (&["--marks=X,O,1..9"], "XO345678X\n", "1 XO......X"),
        (&["--column=2"], "from,to\nX........,XO.......\n", "2 XO......."),
        (&["--column=3"], "1,2,4,3\na,b,c,X........\n", "2 X........"),
        (&["--column=top..low"], "top,mid,low\nXO ,   ,  X\n", "2 XO......X"),
        (&[], "[[\"O\",\"O\",null],[\"X\",null,null],[null,null,null]]", "1 OO.X....."),
        (&[], "[\n \"XO \",\n \"   \",\n \"  X\"\n]\n", "1 XO......X"),
        (&[], "[\"X\",\"O\",null]\n[null,null,null]\n[null,null,\"X\"]\n", "1 XO......X"),
        (
            &[],
            "[\n\"X........\",\n\"XO\",\n{\"b\": \"O........\"}, tru,\n\"X........\"",
            "2 X........, 3 wrong-length, 4 O........, 4 bad-record, 5 X........, 5 bad-record",
        ),
        (
            &[],
            "{\"b\":\"X........\"\n{\"b\":\"\\u0058O.......\"}\n{\"c\":1}\n{\"b\":\"X........\",\"b\":\"O........\"}\n",
            "1 bad-record, 2 XO......., 3 missing-board, 4 bad-record",
        ),
        (
            &["--column=2"],
            "[\"a\",\"X........\"]\n[\"b\",\"XO.......\"]\n",
            "1 X........, 2 XO.......",
        ),
        (
            &["--marks=1,-1,0"],
            "[[1,-1,0,0,0,0,0,0,0],\n[[1,0,0],[0,0,0],[0,0,2]]]",
            "1 XO......., 2 bad-square",
        ),
        (&[], "[\n  \"X........\",\n  \"XO.......\"\n]\n", "2 X........, 3 XO......."),
        (&[], "[]", ""),
        (&[], "", "1 no-boards"),
    ] {
        assert_eq!(read(flags, input), expected, "{input}");
        assert_eq!(read(flags, utf16(input, u16::to_le_bytes)), expected, "{input}");
    }
}

#[test]
fn where_the_boards_are_is_never_guessed() {
    for (flags, input, status, words) in [
        (&[][..], "from,to\nX........,XO.......\n", 1, "several places: from, to"),
        (&[], "x,o,b,b,b,b,b,b,b,x\n", 1, "more squares than a board has"),
        (&[], "a,b,c,d,e,f,g,h,i\n1,0,0,0,2,0,0,0,0\n", 1, "for other signs, give --marks"),
        (&[], r#"{"a":1,"b":{"c":"XO......."}}"#, 1, "a (1), b.c (XO.......)"),
        (&[], r#"{"all":{"XO.......":1}}"#, 1, "jq '.all'"),
        (&[], "{\"a\":1,\"b\":2}", 1, "the keys a (1), b (2)"),
        (&["--column=state"], "name,board\na,X........\n", 2, "the columns name, board"),
        (&["--column=1..2"], "name,board\na,X........\n", 2, "spans 2 columns"),
        (&["--marks=X,O"], "", 2, "such as 1,-1,0"),
    ] {
        let ran = oxo(&[&["analyze"], flags].concat(), input);
        assert!(
            ran.status == status && ran.stdout.is_empty() && ran.stderr.contains(words),
            "{input}: {ran:?}"
        );
    }
}

#[test]
fn the_users_data_comes_along_and_stays_text() {
    let table = "name,board,name\n\"=1+1, \"\"so\"\"\",XO-OX---X,-1.5\n\x1b[2J\u{9b},--X------,@\n";
    let lines = |flags: &[&str]| -> Vec<String> {
        oxo(&[&["analyze"], flags].concat(), table).stdout.lines().map(String::from).collect()
    };
    let csv = lines(&[]);
    assert!(csv[0].starts_with("name,board,name,oxo_input_line,oxo_board,oxo_status,"));
    assert_eq!(
        csv[1],
        "\"'=1+1, \"\"so\"\"\",XO-OX---X,-1.5,2,XO.OX...X,x-won,,,,x-wins,,,0,a1 b2 c3"
    );
    assert!(
        csv[2].contains(",'--X------,'@,3,")
            && lines(&["--verbatim"])[2].contains(",--X------,@,3,")
    );
    for format in ["--format=text", "--format=json"] {
        assert!(!lines(&[format]).concat().contains(['\x1b', '\u{9b}']));
    }
    assert_eq!(
        analyze(&[], table).0[1]["input"],
        json!({"name": "\x1b[2J\u{9b}", "board": "--X------", "name_3": "@"})
    );

    let record =
        r#"{"z":1.10,"n":1e400,"big":12345678901234567890123,"s":"a b","board":"X........"}"#;
    let spaced = record.replace(",\"", ",\n  \"");
    assert!(
        oxo(&["analyze", "--format=json"], &spaced)
            .stdout
            .ends_with(&format!("\"input\":{record}}}\n"))
    );
    assert!(
        oxo(&["analyze"], record)
            .stdout
            .contains("\n1.10,1e400,12345678901234567890123,a b,X........,1,")
    );
    let late = format!(
        "{}{{\"board\":\"X........\",\"late\":1}}\n",
        "{\"board\":\"X........\"}\n".repeat(5000)
    );
    assert!(
        oxo(&["analyze"], late)
            .stderr
            .contains(":5001:1: error[new-field]: the output has no column for late")
    );
}

#[cfg(unix)]
#[test]
fn huge_unclosed_and_deep_records_are_refused_in_their_place_under_a_memory_cap() {
    let rows = "a,X........\n".repeat(200_000);
    let good = "{\"b\":\"X........\"}\n";
    for (input, refusal, rows_read) in [
        (
            format!("name,board\na,X........\n{},X........\n{rows}", "y".repeat(40 << 20)),
            "3,,error,record-too-large",
            200_001,
        ),
        (format!("name,board\n\"{rows}"), "2,,error,bad-record", 199_999),
        (format!("{good}{}\n{good}", "[".repeat(100_000)), "2,,error,record-too-large", 2),
        ("[".repeat(100_000), "1,,error,record-too-large", 0),
        (format!("[{good},\"{}", "y".repeat(40 << 20)), "2,,error,record-too-large", 1),
    ] {
        let capped = "ulimit -d 120000 && exec \"$0\" analyze";
        let ran = run(&mut command_of("sh", &["-c", capped, OXO]), input);
        assert!(ran.status == 1 && ran.stdout.contains(refusal), "{refusal}: {}", ran.stderr);
        assert_eq!(ran.stdout.matches("in-progress").count(), rows_read);
    }
}

#[test]
fn a_board_from_a_pipe_is_answered_before_the_next_is_sent() {
    use std::io::{BufRead, BufReader, Write};
    let mut child = command(&["analyze", "--format=json"]).spawn().unwrap();
    let mut rows = BufReader::new(child.stdout.take().unwrap()).lines();
    for board in ["X........", "XO......."] {
        writeln!(child.stdin.as_ref().unwrap(), "{board}").unwrap();
        assert!(rows.next().unwrap().unwrap().contains(board));
    }
    assert_eq!(finish(child).status, 0);
}

#[test]
fn json_under_a_comment_is_told_so() {
    for opening in ["// exported\r\n\r\n", "# one\n# two\n"] {
        for json in ["{\"board\":\"X........\"}\n", "[{\"board\":[\"X..\",\"...\",\"...\"]}]\n"] {
            let ran = oxo(&["analyze"], [opening, json].concat());
            assert!(ran.status == 1 && ran.stderr.contains("JSON under a comment"), "{ran:?}");
        }
    }
    assert_eq!(read(&[], "# boards\n[[X,_,_],[_,_,_],[_,_,_]]\n"), "2 X........");
}

#[test]
fn a_record_with_an_unclosed_bracket_names_the_lines_that_it_took_in() {
    let record = "{\n  \"board\": \"XO.......\"\n}\n";
    let input = [record, &record.replace('}', ""), record, record].concat();
    let (rows, ran) = analyze(&[], input);
    let message = rows[1]["message"].as_str().unwrap();
    assert!(ran.status == 1 && rows.len() == 2 && message.contains("lines 4 to 12"), "{ran:?}");
}

#[test]
fn the_turn_is_found_in_json_by_any_name_that_finds_a_board() {
    for column in ["Turn", "turn", "2"] {
        let flags = ["--first=either", "--to-move-column", column];
        assert_eq!(analyze(&flags, r#"{"board":"XO-------","Turn":"o"}"#).0[0]["to_move"], "O");
    }
}

#[test]
fn its_own_csv_reads_back_even_where_a_board_begins_like_a_formula() {
    let written = oxo(&["analyze"], "name,board\na,-X-------\nb,XO-------\n").stdout;
    assert!(written.contains("'-X"), "{written}");
    assert_eq!(read(&["--column=board"], written), "2 .X......., 3 XO.......");
}

#[test]
fn cells_that_have_no_column_make_their_row_an_error() {
    let ran = oxo(&["analyze"], "a;XO-------\nb;XO-------;x;y\n");
    assert!(ran.status == 1 && ran.stdout.contains("2,,error,new-field"), "{ran:?}");
}

#[test]
fn any_number_of_blank_lines_may_stand_above_the_records() {
    for (records, line) in
        [("{\"board\":\"XO.......\"}\n", 301), ("name,board\na,XO.......\n", 302)]
    {
        assert_eq!(read(&[], "\n".repeat(300) + records), format!("{line} XO......."));
    }
}

#[test]
fn a_title_above_a_record_that_outgrows_every_opening_ends_in_its_refusal() {
    let input = format!("% saved today\n{{\"board\":\"{}\"}}\n", "X".repeat(2 << 20));
    let ran = oxo(&words("analyze --from json"), input);
    assert!(ran.status == 1 && ran.stdout.contains("record-too-large"), "{}", ran.stderr);
}

#[test]
fn a_first_record_longer_than_the_opening_still_places_its_squares_by_name() {
    let names = ["TL", "ML", "BL", "TM", "MM", "BM", "TR", "MR", "BR"];
    let mut record: serde_json::Map<_, _> = names
        .into_iter()
        .zip("XO.......".chars())
        .map(|(name, it)| (name.into(), json!(it)))
        .collect();
    record.insert("log".into(), json!(vec!["a long line of the log"; 4000]));
    let input = serde_json::to_string_pretty(&record).unwrap();
    for flags in ["", "--column=TL..BR"] {
        let ran = oxo(&words(format!("analyze --format=json {flags}").trim()), input.as_str());
        assert!(ran.stdout.contains(r#""board":"X..O.....""#), "{}", ran.stderr);
    }
}

#[test]
fn bytes_that_are_no_utf8_pass_through_csv_and_are_an_error_in_json() {
    for table in [&b"pr\xe9nom,board\nann,X........\n"[..], b"name,board\nJos\xe9,X........\n"] {
        let folder = Folder::new();
        let path = folder.file("table.csv", table);
        let csv = command(&["analyze", &path]).output().unwrap();
        assert!(csv.status.success() && csv.stdout.contains(&0xe9) && csv.stderr.is_empty());
        let (rows, ran) = analyze(&[], table);
        assert_eq!((fields(&rows[0], "reason input"), ran.status), ("bad-encoding -".into(), 1));
        assert!(ran.stderr.contains("save the file as UTF-8"));
    }
}

#[test]
fn a_number_with_a_decimal_comma_gets_no_apostrophe() {
    let ran = oxo(&["analyze"], "board;score;list\nX........;-0,5;-1,2,3\n");
    assert!(ran.stdout.contains(r#"X........,"-0,5","'-1,2,3","#), "{ran:?}");
}
