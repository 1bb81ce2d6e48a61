//! `oxo judge` and `oxo validate` as a user meets them: streams, messages and exit statuses.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn both_samples_give_their_exact_output_from_a_file() {
    for (name, output) in [("winner", WINNER_OUT), ("final-state", FINAL_OUT)] {
        let ran = oxo(&["judge", &format!("examples/samples/{name}.in")], "");
        assert_eq!(ran, Ran { status: 0, stdout: output.into(), stderr: String::new() });
    }
    assert_eq!(oxo(&["judge", "-"], WINNER_IN).stdout, WINNER_OUT);
}

#[test]
fn each_answer_appears_before_the_next_line_is_typed() {
    let server = Server::start(&[]);
    for arguments in [&["judge"][..], &["judge", "--server", &server.address]] {
        let mut child = command(arguments).spawn().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        for (typed, expected) in [("2\nXOBBBBBBB\n", X_WINS), ("BBBBBBBBB\r", CAT)] {
            child.stdin.as_ref().unwrap().write_all(typed.as_bytes()).unwrap();
            let mut answer = String::new();
            stdout.read_line(&mut answer).unwrap();
            assert_eq!(answer, expected);
        }
        assert_eq!(finish(child).status, 0);
    }
}

#[test]
fn a_diagnostic_shows_the_place_the_line_and_the_fix() {
    let expected = "\
<stdin>:3:2: error[bad-square]: expected X, O or B, found '0'
 3 | X0BBBBBBB
   |  ^
   = help: that is the digit 0; the mark is the letter O
";
    let ran = oxo(&["judge"], "2\nXOBBBBBBB\nX0BBBBBBB\n");
    assert_eq!(ran, Ran { status: 1, stdout: X_WINS.into(), stderr: expected.into() });
}

#[test]
fn the_caret_stays_under_the_fault_when_characters_before_it_are_escaped() {
    let stderr = oxo(&["judge"], "\t\u{a0}XO\u{425}OX...X \n").stderr;
    assert!(
        stderr.contains(" 1 | \\t\\u{a0}XO\\u{425}OX...X\\x20\n   |           ^\n"),
        "{stderr}"
    );
    assert!(stderr.contains("that is a Cyrillic letter; type the Latin letter X"), "{stderr}");
}

#[test]
fn an_unreachable_board_is_rejected_with_its_reason() {
    for (board, reason) in [
        ("XXBBBBBBB", "X has 2 and O has 0"),
        ("XXXOOOBBB", "both X and O have a line"),
        ("XXXOOBOBB", "play went on after a win"),
    ] {
        let stderr = oxo(&["judge"], format!("1\n{board}\n")).stderr;
        assert!(stderr.contains(reason), "{stderr}");
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let hostile = "\x1b[2J\x07\u{9b}\u{202e}\x08";
    let folder = Folder::new();
    let file = folder.file(if cfg!(unix) { hostile } else { "input" }, format!("X{hostile}\n"));
    let missing = format!("missing{hostile}");
    for arguments in [
        &["judge", &file][..],
        &["judge", &file, "--format=json"],
        &["validate", &file],
        &["validate", &file, "--format=json"],
        &["judge", &missing],
        &["judge", "--problem", hostile],
        &["explain", hostile],
        &[hostile],
    ] {
        let ran = oxo(arguments, "");
        let shown = ran.stdout + &ran.stderr;
        assert!(ran.status != 0 && !shown.is_empty());
        assert!(!shown.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}', '\x08']), "{shown:?}");
    }
}

#[test]
fn wrong_usage_exits_2_and_a_job_that_cannot_be_done_exits_3() {
    let unused_port =
        std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let server = Server::start(&[]);
    for (arguments, status, cause) in [
        (&[][..], 2, "Usage"),
        (&["judge", "--problem", "chess"], 2, "winner, final-state"),
        (&["judge", "--server", "ftp://127.0.0.1:1"], 2, "--server takes"),
        (&["serve", "--listen", "50051"], 2, "a host and a port"),
        (&["judge", "no-such-file"], 3, "cannot read no-such-file"),
        (&["judge", "src"], 3, "cannot read src"),
        (&["judge", "src", "--server", &server.address], 3, "cannot read src"),
        (&["judge", "--server", &unused_port], 3, "cannot reach"),
        (&["serve", "--listen", &server.address], 3, "cannot listen on"),
    ] {
        let ran = oxo(arguments, WINNER_IN);
        assert_eq!((ran.status, ran.stdout.as_str()), (status, ""), "{arguments:?}");
        assert!(ran.stderr.contains(cause), "{ran:?}");
        assert!(status == 2 || ran.stderr.lines().count() == 1, "{ran:?}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly_and_does_not_change_a_verdict() {
    for (arguments, input, status) in
        [(&["judge"][..], WINNER_IN, 0), (&["validate", "--format=json"], "?\n", 1)]
    {
        let mut child = command(arguments).spawn().unwrap();
        drop(child.stdout.take());
        child.stdin.as_ref().unwrap().write_all(input.as_bytes()).unwrap();
        assert_eq!(finish(child), Ran { status, stdout: String::new(), stderr: String::new() });
    }
}

#[test]
fn an_endless_line_is_refused_while_it_is_still_arriving() {
    let server = Server::start(&[]);
    for arguments in [&["judge"][..], &["validate"], &["judge", "--server", &server.address]] {
        for byte in [b'X', 0] {
            let mut child = command(arguments).spawn().unwrap();
            let mut stdin = child.stdin.take().unwrap();
            let refused = (0..100_000).any(|_| stdin.write_all(&[byte; 4096]).is_err());
            drop(stdin);
            let ran = finish(child);
            assert!(
                refused && ran.status == 1 && ran.stderr.contains(":1:4097: error[line-too-long]"),
                "{ran:?}"
            );
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_grow_with_the_input() {
    let mut child = command(&["judge"]).stdout(std::process::Stdio::null()).spawn().unwrap();
    let megabyte = "XO.OX...X\n".repeat(99_000) + &"x o . o x . . . x\r\n".repeat(500);
    let mut peak_after = |megabytes| {
        (0..megabytes)
            .for_each(|_| child.stdin.as_mut().unwrap().write_all(megabyte.as_bytes()).unwrap());
        kilobytes(child.id(), "VmHWM")
    };
    let (early, late) = (peak_after(5), peak_after(45));
    assert!(late < early + 1024 && late < 20_000, "{early} kB, then {late} kB");
    child.stdin.as_mut().unwrap().write_all(b"end").unwrap();
    assert_eq!(finish(child).status, 0);
}

#[test]
fn json_results_are_the_same_here_and_through_a_server() {
    let server = Server::start(&[]);
    let input = "3\n\nxo./.../...\nBBBBBBBBB\nXXBBBBBBB\n";
    let ran = oxo(&["judge", "--problem=winner", "--format=json"], input);
    let results: Vec<Value> = ran.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(
        results,
        [
            json!({"line": 3, "problem": "winner", "board": "XOBBBBBBB", "answer": "x-wins", "output": "X wins the game."}),
            json!({"line": 4, "problem": "winner", "board": "BBBBBBBBB", "answer": "draw", "output": "The game goes to the cat."}),
        ]
    );
    assert_eq!(ran.stderr.parse::<Value>().unwrap()["code"], "unreachable-position");
    assert_eq!(
        oxo(&["judge", "--problem=winner", "--format=json", "--server", &server.address], input),
        ran
    );
}

#[test]
fn validate_accepts_the_samples() {
    let ran = oxo(&["validate"], FINAL_IN);
    assert_eq!(
        (ran.status, ran.stdout.as_str()),
        (0, "<stdin>: valid final-state input with 8 boards\n")
    );
    assert_eq!(oxo(&["validate", "--problem=winner"], WINNER_IN).status, 0);
    assert_eq!(oxo(&["validate", "--problem=winner"], FINAL_IN).status, 1);
}

#[test]
fn validate_lists_every_fault_in_one_pass() {
    let ran = oxo(
        &["validate", "--format=json"],
        "06\n xOBBBBBBB\r\nX0BBB-BBB\n\nXXXOOBBBB\nOBBBBBBBB\nBBBBBBBBB",
    );
    let report: Value = ran.stdout.parse().unwrap();
    let label = |fault: &Value| {
        format!("{}@{}:{}", fault["code"].as_str().unwrap(), fault["line"], fault["column"])
    };
    let found: Vec<_> = report["faults"].as_array().unwrap().iter().map(label).collect();
    assert_eq!(
        found,
        [
            "bad-count@1:1",
            "extra-space@2:1",
            "letter-case@2:2",
            "carriage-return@2:11",
            "bad-square@3:2",
            "bad-square@3:6",
            "blank-line@4:1",
            "finished-game@5:1",
            "unreachable-position@6:1",
            "missing-newline@7:10",
            "too-few-boards@7:10",
        ]
    );
    assert_eq!(
        (ran.status, &report["valid"], &report["problem"]),
        (1, &json!(false), &json!("winner"))
    );
}

#[test]
fn validate_lists_100_faults_and_counts_the_rest() {
    let ran = oxo(&["validate"], "XO.OX...X\r\n".repeat(250) + "end\n");
    assert_eq!(ran.stderr.matches("error[carriage-return]").count(), 100);
    assert!(ran.stderr.ends_with("<stdin>: 250 faults, of which the last 150 are not listed\n"));
}

#[test]
fn proto_prints_the_api_definition() {
    assert_eq!(
        oxo(&["proto"], "").stdout,
        std::fs::read_to_string("proto/oxo/v1/judge.proto").unwrap()
    );
}

#[test]
fn no_command_reads_the_file_that_it_is_writing() {
    let folder = Folder::new();
    let path = folder.file("in", FINAL_IN);
    let appending = || std::fs::File::options().append(true).open(&path).unwrap();
    for name in ["analyze", "judge", "validate", "verify"] {
        let mut piped = command(&[name, "-"]);
        piped.stdin(std::fs::File::open(&path).unwrap());
        for mut command in [command(&[name, &path]), piped] {
            let ran = finish(command.stdout(appending()).spawn().unwrap());
            assert!(ran.status == 3 && ran.stderr.contains("it is also the output"), "{ran:?}");
        }
    }
    assert_eq!(folder.read("in"), FINAL_IN);
}
