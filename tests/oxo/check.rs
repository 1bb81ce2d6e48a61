//! Verdicts on a solution's output: `oxo check`, the `Check` RPC, and other judges' conventions.

use serde_json::{Value, json};

use crate::support::*;

const PASTED: &str = "X\u{a0}wins the game.\nThe game goes to the cat.\n";

/// Outputs for the `winner` sample: the verdict, and the place and words of the difference.
fn rejected_outputs() -> Vec<(Vec<u8>, &'static str, &'static str, &'static str)> {
    let (wrong, untidy) = ("wrong-answer", "presentation-error");
    let table: [(&[u8], _, _, _); 14] = [
        (
            b"X wins the game.\nO wins the game.\n",
            wrong,
            "wrong-answer@2:1",
            "found \"O wins the game.\"",
        ),
        (
            b"x wins the game.\nO wins the game.\n",
            wrong,
            "wrong-answer@2:1",
            "found \"O wins the game.\"",
        ),
        (b"Case 1: X wins the game.\n", wrong, "wrong-answer@1:1", "nothing but the answers"),
        (b"\xff\x00\x1b[2J\n", wrong, "wrong-answer@1:1", "\\u{1b}[2J"),
        (&[b'X'; 10_000], wrong, "wrong-answer@1:1", "XXX…"),
        (b"", wrong, "missing-line@1:1", "missing"),
        (b"X wins the game.\n", wrong, "missing-line@2:1", "missing"),
        (
            b"X wins the game.\nThe game goes to the cat.\n\nvalid\n",
            wrong,
            "extra-line@4:1",
            "extra line \"valid\"",
        ),
        (b"X wins the game.\nthe game goes to the cat.\n", untidy, "misspelled@2:1", "letter case"),
        (b"X wins the game\nThe game goes to the cat\n", untidy, "misspelled@1:16", "full stop"),
        (PASTED.as_bytes(), untidy, "misspelled@1:2", "no-break space"),
        (
            b" X wins the game.\nThe game goes to the cat.\n",
            untidy,
            "misspelled@1:1",
            "found a space",
        ),
        (b"X wins the game.\n\nThe game goes to the cat.\n", untidy, "blank-line@2:1", "blank"),
        (b"X wins the game.\nThe game goes to the cat.\n\x1a", untidy, "control-z@3:1", "Ctrl-Z"),
    ];
    table
        .into_iter()
        .map(|(output, verdict, place, words)| (output.to_vec(), verdict, place, words))
        .collect()
}

fn check(output: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
    oxo(&[&["check", "examples/samples/winner.in", "-"], flags].concat(), output)
}

#[test]
fn the_right_output_is_accepted_without_remark() {
    assert_eq!(
        check(WINNER_OUT, &["--strict"]),
        Ran { status: 0, stdout: "accepted: 2 cases\n".into(), stderr: String::new() }
    );
}

#[test]
fn untidy_output_passes_with_one_warning_unless_strict() {
    for (output, code) in [
        (WINNER_OUT.replace('\n', " \n").into_bytes(), "extra-space"),
        (WINNER_OUT.replace('\n', "\r\n").into(), "carriage-return"),
        (format!("\u{feff}{WINNER_OUT}").into(), "byte-order-mark"),
        (utf16(WINNER_OUT, u16::to_le_bytes), "byte-order-mark"),
        (WINNER_OUT.trim_end().into(), "missing-newline"),
        (format!("{WINNER_OUT}\n\n").into(), "blank-line"),
    ] {
        let (lenient, strict) = (check(&output, &[]), check(&output, &["--strict"]));
        assert!(
            lenient.status == 0
                && lenient.stderr.matches("warning[").count() == 1
                && lenient.stderr.contains(code),
            "{lenient:?}"
        );
        assert!(
            strict.status == 1
                && strict.stdout.starts_with("presentation error")
                && strict.stdout.contains(code),
            "{strict:?}"
        );
    }
}

#[tokio::test]
async fn each_difference_is_named_alike_by_the_command_and_the_rpc() {
    let server = Server::start(&[]);
    for (output, verdict, place, words) in rejected_outputs() {
        let ran = check(&output, &["--format=json"]);
        let report: Value = ran.stdout.parse().unwrap();
        let found = &report["difference"]["diagnostic"];
        let text = |field: &str| found[field].as_str().unwrap();
        assert_eq!((ran.status, &report["verdict"]), (1, &json!(verdict)), "{report}");
        assert_eq!(format!("{}@{}:{}", text("code"), found["line"], found["column"]), place);
        assert!([text("message"), text("help")].concat().contains(words), "{found}");

        let input = Some(pb::check_request::Input::InputText(WINNER_IN.into()));
        let request = pb::CheckRequest {
            input,
            output: Some(pb::check_request::Output::OutputData(output)),
            ..Default::default()
        };
        let response = server.client().await.check(request).await.unwrap().into_inner();
        assert_eq!(
            response.verdict().as_str_name(),
            format!("VERDICT_{}", verdict.replace('-', "_").to_uppercase())
        );
        let difference = response.difference.unwrap();
        assert_eq!(difference.diagnostic.unwrap().message, text("message"));
        assert_eq!(
            json!(difference.expected.map(|case| case.board)),
            report["difference"]["board"]
        );
        assert_eq!(
            difference.explanation.is_some(),
            report["difference"]["explanation"].is_object()
        );
    }
}

#[test]
fn a_wrong_answer_shows_its_board_and_why() {
    let expected = "\
wrong answer on case 1 of 8: XXXOO.XXX (input line 1)
<stdin>:1:1: error[wrong-answer]: expected \"invalid\", found \"valid\"
 1 | valid
   | ^

     a b c
  1  X X X
  2  O O .
  3  X X X
No game reaches this board: X has 6 and O has 2, but X moves first and so has as many marks as O or one more.
";
    assert_eq!(oxo(&["check", "examples/samples/final-state.in", "-"], "valid\n").stdout, expected);
}

#[tokio::test]
async fn a_malformed_input_is_the_judges_failure_even_after_a_wrong_answer() {
    let malformed = "2\nXOBBBBBBB\nX0BBBBBBB\n";
    let folder = Folder::new();
    let ran = oxo(&["check", &folder.file("in", malformed), "-"], O_WINS);
    assert!(
        ran.status == 3 && ran.stdout.is_empty() && ran.stderr.contains(":3:2: error[bad-square]"),
        "{ran:?}"
    );

    let server = Server::start(&[]);
    let request = pb::CheckRequest {
        input: Some(pb::check_request::Input::InputText(malformed.into())),
        ..Default::default()
    };
    let status = server.client().await.check(request).await.unwrap_err();
    assert!(
        status.code() == tonic::Code::InvalidArgument
            && status.message().starts_with("input: line 3"),
        "{status}"
    );
}

#[test]
fn validators_follow_each_judges_exit_codes() {
    for (judge, valid, invalid) in [("icpc", 42, 43), ("testlib", 0, 3)] {
        let validate = |input: &str| oxo(&[judge, "validate", "--problem", "winner"], input);
        assert_eq!(validate(WINNER_IN).status, valid);
        let ran = validate(WINNER_IN.trim_end());
        assert!(ran.status == invalid && ran.stderr.contains("missing-newline"), "{ran:?}");
    }
}

#[test]
fn the_icpc_checker_is_as_sensitive_as_its_flags_say() {
    let folder = Folder::new();
    let (input, answer, feedback) =
        (folder.file("in", WINNER_IN), folder.file("ans", WINNER_OUT), folder.path(""));
    let (shouted, spaced) =
        (WINNER_OUT.to_uppercase(), format!("\n {}", WINNER_OUT.replace(' ', " \t")));
    for (output, flags, status, message) in [
        (WINNER_OUT, &["case_sensitive", "space_change_sensitive"][..], 42, "accepted"),
        (&shouted, &["space_change_sensitive"], 42, "accepted"),
        (&shouted, &["case_sensitive"], 43, "letter case"),
        (&spaced, &["case_sensitive"], 42, "accepted"),
        (&spaced, &["space_change_sensitive"], 43, "presentation error"),
        (PASTED, &[], 43, "no-break space"),
        (O_WINS, &[], 43, "wrong answer on case 1 of 2: XOBBBBBBB"),
    ] {
        let ran = oxo(
            &[&["icpc", "check", "--problem=winner", &input, &answer, &feedback], flags].concat(),
            output,
        );
        assert_eq!(ran.status, status, "{output:?} {flags:?}");
        assert!(folder.read("judgemessage.txt").contains(message));
    }
}

#[test]
fn the_testlib_checker_tells_its_three_verdicts_apart() {
    let folder = Folder::new();
    let (input, answer) = (folder.file("in", WINNER_IN), folder.file("ans", WINNER_OUT));
    for (output, status, reason) in [
        (WINNER_OUT, 0, "accepted"),
        (O_WINS, 1, "wrong answer"),
        (PASTED, 2, "presentation error"),
    ] {
        let ran = oxo(
            &[
                "testlib",
                "check",
                "--problem=winner",
                &input,
                &folder.file("out", output),
                &answer,
                &folder.path("report"),
            ],
            "",
        );
        assert!(ran.status == status && ran.stderr.starts_with(reason), "{ran:?}");
        assert_eq!(folder.read("report"), ran.stderr);
    }
}

#[test]
fn bad_usage_and_bad_jury_data_are_judge_failures_and_never_verdicts() {
    let folder = Folder::new();
    let (input, right, feedback) =
        (folder.file("in", WINNER_IN), folder.file("right", WINNER_OUT), folder.path(""));
    let wrong = folder.file("wrong", [X_WINS, X_WINS].concat());
    for arguments in [
        &["testlib"][..],
        &["testlib", "validate"],
        &["testlib", "validate", "--problem=winner", "--size=9x9"],
        &["testlib", "check", "--problem=winner", &input],
        &["testlib", "check", "--problem=winner", &input, &wrong, &wrong],
        &["testlib", "check", "--problem=winner", &right, &right, &right],
        &["icpc", "check", "--problem=winner", &input, &wrong, &feedback],
        &["icpc", "check", "--problem=winner", &input, &right, &feedback, "float_tolerance"],
        &["icpc", "check", "--problem=winner", &input, &right, &folder.path("absent/")],
    ] {
        assert_eq!(oxo(arguments, WINNER_OUT).status, 3, "{arguments:?}");
    }
    assert!(folder.read("judgemessage.txt").contains("disagrees with Oxo"));
}

#[test]
fn polygons_arguments_are_taken_and_a_report_is_always_written() {
    let folder = Folder::new();
    let (input, right, report) =
        (folder.file("in", WINNER_IN), folder.file("ans", WINNER_OUT), folder.path("report"));
    let mut validate = vec![
        "testlib",
        "validate",
        "--problem=winner",
        "--testset",
        "tests",
        "--group",
        "",
        "--testCase",
        "1",
    ];
    validate.extend([
        "--testOverviewLogFileName",
        &report,
        "--testMarkupFileName",
        &report,
        "--testCaseFileName",
        &report,
    ]);
    assert_eq!((oxo(&validate, WINNER_IN).status, folder.read("report").as_str()), (0, ""));

    let unmarked = folder.file("utf16", &utf16(WINNER_OUT, u16::to_le_bytes)[2..]);
    for (output, answer, status, outcome, words) in [
        (&right, &right, 0, "accepted", "2 cases"),
        (&folder.file("out", "<b>\n"), &right, 1, "wrong-answer", "&#60;b&#62;"),
        (&folder.path("absent"), &right, 2, "presentation-error", "not found"),
        (&right, &input, 3, "fail", "disagrees"),
        (&right, &unmarked, 3, "fail", "UTF-16 without a byte-order mark"),
    ] {
        let ran = oxo(
            &["testlib", "check", "--problem=winner", &input, output, answer, &report, "-appes"],
            "",
        );
        let xml = folder.read("report");
        assert!(
            ran.status == status
                && xml.contains(&format!("<result outcome = \"{outcome}\">"))
                && xml.contains(words),
            "{xml}"
        );
    }
}

#[cfg(unix)]
#[test]
fn the_icpc_checker_takes_its_input_from_a_pipe_and_knows_all_white_space() {
    let folder = Folder::new();
    let (answer, output) = (
        folder.file("ans", WINNER_OUT),
        folder.file("out", format!("\x0c\n{}", WINNER_OUT.replace(' ', "\x0b"))),
    );
    let script = format!(
        "cat examples/samples/winner.in | '{OXO}' icpc check --problem winner /dev/fd/3 {answer} {} 3<&0 <{output}",
        folder.path("")
    );
    assert_eq!(
        std::process::Command::new("sh").args(["-c", &script]).status().unwrap().code(),
        Some(42)
    );
}

#[test]
fn two_files_on_standard_input_are_a_failure_of_the_judge_and_no_verdict() {
    let (folder, answers) = (Folder::new(), "examples/samples/winner.ans");
    for arguments in [
        ["icpc", "check", "--problem=winner", "-", answers, &folder.path("")],
        ["testlib", "check", "--problem=winner", "-", "-", answers],
        ["testlib", "check", "--problem=winner", "-", answers, "-"],
    ] {
        let ran = oxo(&arguments, WINNER_IN);
        assert!(ran.status == 3 && ran.stderr.contains("standard input"), "{ran:?}");
    }
}

#[test]
fn a_malformed_input_is_diagnosed_in_the_format_asked_for() {
    let ran = oxo(&["check", "-", "examples/samples/winner.ans", "--format=json"], "1\nXO\n");
    let fault: serde_json::Value = ran.stderr.lines().next().unwrap().parse().unwrap();
    assert_eq!((ran.status, fault["code"].as_str()), (3, Some("wrong-length")));
}
