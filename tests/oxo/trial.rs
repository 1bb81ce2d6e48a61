//! `oxo test`, on real programs with known mistakes.

use std::process::Command;
use std::sync::LazyLock;

use crate::support::*;

static SOLUTION: LazyLock<String> = LazyLock::new(|| {
    let program = format!("{}/solution", env!("CARGO_TARGET_TMPDIR"));
    let build = Command::new("rustc")
        .args(["--edition=2024", "-O", "tests/solutions/solution.rs", "-o", &program])
        .status();
    assert!(build.unwrap().success());
    program
});

fn try_in(folder: &Folder, flags: &[&str], program: &[&str]) -> Ran {
    run(command(&[&["test"], flags, &["--"], program].concat()).current_dir(folder.path("")), "")
}

/// The report, and the input that was saved.
fn try_mistake(problem: &str, mistake: &str, time_limit: &str) -> (String, String) {
    let folder = Folder::new();
    let ran =
        try_in(&folder, &["--problem", problem, "--time-limit", time_limit], &[&SOLUTION, mistake]);
    assert!(ran.status == 1 && ran.stdout.contains("confirmed by a second run"), "{ran:?}");
    let saved = folder.read("oxo-failure.in");
    assert_eq!(oxo(&["validate", "--problem", problem], &saved).status, 0);
    (ran.stdout, saved)
}

#[test]
fn a_correct_solution_is_accepted() {
    for (problem, verdict) in
        [("winner", "4520 boards, in 46"), ("final-state", "19683 boards, in 20")]
    {
        let ran = try_in(
            &Folder::new(),
            &["--problem", problem, "--strict", "--time-limit=60"],
            &[&SOLUTION],
        );
        assert_eq!(
            ran,
            Ran {
                status: 0,
                stdout: format!("accepted: all {verdict} files\n"),
                stderr: String::new()
            }
        );
    }
}

#[test]
fn each_mistake_is_caught_on_one_board_with_its_reason() {
    for (problem, mistake, reason) in [
        ("final-state", "no-count-check", "boards with impossible mark counts"),
        ("final-state", "accepts-unfinished", "accepts 4520 boards whose game is not over"),
        ("final-state", "refuses-two-lines", "refuses 22 boards where one move made two lines"),
        ("final-state", "forgets-draws", "refuses 16 boards drawn with every square filled"),
        ("final-state", "answers-end", "error[extra-line]"),
        ("final-state", "crashes", "too many Os"),
        ("winner", "x-always-moves", "boards with O to move"),
        ("winner", "no-full-stop", "the full stop is missing"),
    ] {
        let (report, saved) = try_mistake(problem, mistake, "60");
        assert!(report.contains(reason) && saved.lines().count() == 2, "{report}");
        assert!(!report.contains("boards with X to move"), "{report}");
    }
}

#[test]
fn state_that_leaks_between_cases_is_shown_on_two_boards() {
    let (report, saved) = try_mistake("final-state", "leaks-state", "60");
    assert!(saved.lines().count() == 3 && report.contains("from one case to the next"), "{report}");
}

#[test]
fn an_endless_loop_is_traced_to_its_board() {
    let (report, saved) = try_mistake("final-state", "loops", "0.5");
    assert!(
        report.starts_with("time limit exceeded")
            && saved.lines().count() == 2
            && saved.matches('X').count() > 5,
        "{report}"
    );
}

#[test]
fn the_printed_command_shows_the_failure_again_and_no_file_is_overwritten() {
    let folder = Folder::new();
    folder.file("oxo-failure.in", "mine");
    let ran = try_in(
        &folder,
        &["--problem=final-state", "--time-limit=60"],
        &[&SOLUTION, "forgets-draws", "it's quoted"],
    );
    let rerun = ran.stdout.lines().last().unwrap().replace("| oxo", &format!("| '{OXO}'"));
    let again =
        Command::new("sh").args(["-c", &rerun]).current_dir(folder.path("")).output().unwrap();
    assert!(again.stdout.starts_with(b"wrong answer on case 1 of 1"), "{again:?}");
    assert!(folder.read("oxo-failure.in") == "mine" && rerun.contains("oxo-failure-2.in"));
}

#[test]
fn endless_output_is_cut_off() {
    let ran = try_in(&Folder::new(), &["--problem=winner", "--time-limit=60"], &["yes"]);
    assert!(ran.status == 1 && ran.stdout.starts_with("output limit exceeded"), "{ran:?}");
}

#[test]
fn standard_error_is_shown_as_text() {
    let ran = try_in(
        &Folder::new(),
        &["--problem=winner", "--time-limit=60"],
        &["sh", "-c", r"printf '\033[2Jboom' >&2; exit 7"],
    );
    assert!(
        ran.stdout.contains("exit status: 7")
            && ran.stdout.contains(r"\u{1b}[2Jboom")
            && !ran.stdout.contains('\x1b'),
        "{ran:?}"
    );
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_runaways_children_are_ended_at_the_limit_and_on_an_interrupt() {
    use rustix::process::{Pid, Signal, kill_process};
    let runaway = "sleep 600 & echo $! >> pids; setsid sleep 600 & echo $! >> pids; wait";
    for (time_limit, signal) in
        [("0.5", None), ("600", Some(Signal::INT)), ("600", Some(Signal::HUP))]
    {
        let folder = Folder::new();
        folder.file("pids", "");
        let arguments =
            ["test", "--problem=winner", "--time-limit", time_limit, "--", "sh", "-c", runaway];
        // Under nohup, or as a background job, the tests would pass these signals on as ignored.
        let mut oxo = command_of("env", &["--default-signal=INT,HUP", OXO]);
        let child = oxo.args(arguments).current_dir(folder.path("")).spawn().unwrap();
        eventually("both children run", || folder.read("pids").lines().count() >= 2).await;
        if let Some(signal) = signal {
            kill_process(Pid::from_child(&child), signal).unwrap();
        }
        let status = child.wait_with_output().unwrap().status;
        let ended_by = std::os::unix::process::ExitStatusExt::signal(&status);
        assert_eq!(
            (status.code(), ended_by),
            (signal.is_none().then_some(1), signal.map(Signal::as_raw))
        );
        assert!(
            folder
                .read("pids")
                .lines()
                .all(|pid| !std::path::Path::new("/proc").join(pid).exists())
        );
    }
}

#[test]
fn a_program_that_cannot_start_is_no_verdict() {
    let ran = try_in(&Folder::new(), &["--problem=winner"], &["./absent"]);
    assert!(ran.status == 3 && ran.stderr.contains("cannot start ./absent"), "{ran:?}");
}

#[test]
fn processes_that_oxo_inherits_are_left_alone() {
    let script = format!(
        "mkfifo pipe; cat pipe & exec '{OXO}' test --problem winner --time-limit 60 -- '{OXO}' judge > pipe"
    );
    let folder = Folder::new();
    let output =
        Command::new("sh").args(["-c", &script]).current_dir(folder.path("")).output().unwrap();
    assert!(output.stdout.starts_with(b"accepted"), "{output:?}");
}

#[test]
fn lines_that_are_no_answers_form_one_group_and_earn_no_hint_about_state() {
    for (filter, expected) in
        [("sed 's/^/Case: /'", "no answer for 4520 boards"), ("tr -d '\\n'", "has 2 boards")]
    {
        let ran = try_in(
            &Folder::new(),
            &["--problem=winner", "--time-limit=60"],
            &["sh", "-c", &format!("'{OXO}' judge | {filter}")],
        );
        assert!(ran.stdout.contains(expected) && !ran.stdout.contains("look for state"), "{ran:?}");
    }
}

#[test]
fn a_fault_around_the_logic_is_named_once_and_no_board_is_blamed() {
    let judge = format!("'{OXO}' judge");
    for (program, words) in [
        (&["sh", "-c", "cat in.txt 2>/dev/null; true"][..], &["never read its input"][..]),
        (&["sleep", "600"], &["time limit exceeded", "never read its input"]),
        (&["sh", "-c", &format!("{judge} > out.txt")], &["wrote no output"]),
        (
            &[&SOLUTION, "prompts"],
            &["prints \"Enter board: \" before", "otherwise right", "0 of 20 files passed"],
        ),
        (
            &["sh", "-c", &format!("printf 'Boards? '; {judge}")],
            &["for 20 boards", "otherwise right", "0 of 20 files passed"],
        ),
        (&[&SOLUTION, "debugs"], &["lines that are no answers", "otherwise right"]),
        (
            &[&SOLUTION, "misspells"],
            &["writes \"vaild\" for \"valid\"", "958 boards", "otherwise right"],
        ),
        (
            &[&SOLUTION, "prompts-and-forgets-draws"],
            &["wrong on 16 of 19683", "refuses 16 boards drawn"],
        ),
    ] {
        let limit = if program[0] == "sleep" { "--time-limit=0.3" } else { "--time-limit=60" };
        let ran = try_in(&Folder::new(), &["--problem=final-state", limit], program);
        assert!(
            ran.status == 1 && words.iter().all(|words| ran.stdout.matches(words).count() == 1),
            "{ran:?}"
        );
        assert!(!ran.stdout.contains("smallest") && !ran.stdout.contains("help:"), "{ran:?}");
    }
}

#[test]
fn a_program_that_cannot_start_gets_the_command_that_would_work() {
    let folder = Folder::new();
    ["sol.py", "sol.cpp", "unmarked"].iter().for_each(|name| _ = folder.file(name, ""));
    std::fs::copy(&*SOLUTION, folder.path("a.out")).unwrap();
    for (program, advice) in [
        ("sol.py", "-- python3 sol.py\n"),
        ("./sol.py", "-- python3 ./sol.py\n"),
        ("a.out", "-- ./a.out\n"),
        ("python3 sol.py", "-- python3 sol.py\n"),
        ("sol.cpp", "-o solution sol.cpp`, and end the command with: -- ./solution\n"),
        ("./unmarked", "`chmod +x ./unmarked`, and end the command with: -- ./unmarked\n"),
    ] {
        let ran = try_in(&folder, &["--problem=winner"], &[program]);
        assert!(ran.status == 3 && ran.stderr.ends_with(advice), "{ran:?}");
    }
}

#[test]
fn with_keep_going_a_crash_fails_only_its_file_and_json_has_the_score() {
    let folder = Folder::new();
    let grade = |flags: &[&str], mistake| -> serde_json::Value {
        let flags =
            [&["--problem=final-state", "--format=json", "--time-limit=60"], flags].concat();
        try_in(&folder, &flags, &[&SOLUTION, mistake]).stdout.parse().unwrap()
    };
    let (stopped, whole) = (grade(&[], "crashes"), grade(&["--keep-going"], "crashes"));
    let passed = whole["files_passed"].as_f64().unwrap();
    assert!(
        stopped["files_run"].as_u64() < Some(20)
            && whole["files_run"] == 20
            && (1.0..20.0).contains(&passed),
        "{whole}"
    );
    assert!(whole["verdict"] == "runtime-error" && whole["score"] == passed / 20.0);
    assert!(whole["smallest_input"].as_str().unwrap().matches('O').count() >= 8);
    let wrong = grade(&[], "forgets-draws");
    assert!(
        wrong["boards_right"] == 19_683 - 16
            && wrong["groups"][0]["boards"] == 16
            && wrong["groups"][0]["found"] == "invalid"
    );
    assert!(
        grade(&[], "none")["score"] == 1.0
            && std::fs::read_dir(folder.path("")).unwrap().count() == 0
    );
}

#[test]
fn a_larger_variant_is_tried_on_a_sample_or_on_the_setters_files() {
    let folder = Folder::new();
    let game = ["--problem=winner", "--size=4x4", "--line=4", "--time-limit=60"];
    let judge = |line| [OXO, "judge", "--size=4x4", line];
    assert_eq!(
        try_in(&folder, &[&game[..], &["--count=300"]].concat(), &judge("--line=4")).stdout,
        "accepted: all 300 boards, in 3 files\n"
    );
    let wrong = try_in(
        &folder,
        &[&game[..], &["--count=300"]].concat(),
        &["sed", "1d; s/.*/X wins the game./"],
    );
    assert!(
        wrong.stdout.starts_with("wrong answer on 200 of 300")
            && wrong.stdout.ends_with("--size 4x4 --line 4\n"),
        "{wrong:?}"
    );

    std::fs::create_dir_all(folder.path("own/deep")).unwrap();
    folder.file("own/deep/grid.in", "1\nXXXB\nOOOB\nBBBB\nBBBB\n");
    let own = |program: &[&str]| try_in(&folder, &[&game[..], &["--tests=own"]].concat(), program);
    assert_eq!(own(&judge("--line=4")).stdout, "accepted: all 1 board, in 1 file\n");
    assert!(own(&["sed", "1!d; s/.*/O wins the game./"]).stdout.contains("own/deep/grid.in"));
    folder.file("own/deep/grid.ans", CAT);
    assert!(own(&judge("--line=4")).stderr.contains("disagrees with Oxo"));
}

#[test]
fn under_nohup_a_hang_up_is_ignored() {
    let script = format!(
        "trap '' HUP; exec '{OXO}' test --problem winner --count 5 --time-limit 60 -- sh -c 'kill -HUP $PPID; \"$0\" judge' '{OXO}'"
    );
    let output = Command::new("sh").args(["-c", &script]).output().unwrap();
    assert!(output.stdout.starts_with(b"accepted"), "{output:?}");
}

#[test]
fn a_program_that_fails_at_once_is_not_said_to_read_a_file_and_the_score_outlives_a_bad_save() {
    let flags = ["--problem=winner", "--count=5", "--format=json", "--save=missing/x"];
    let ran = try_in(&Folder::new(), &flags, &["sh", "-c", "exit 3"]);
    let report: serde_json::Value = ran.stdout.parse().unwrap();
    assert!(report["message"].as_str().unwrap().contains("failed before that"), "{ran:?}");
    assert!(ran.status == 3 && report["saved"].is_null() && ran.stderr.contains("missing/x"));
}

#[test]
fn the_report_of_a_crash_has_its_status_and_its_last_words() {
    for (script, cause) in
        [("", "unread-input".into()), ("cat >/dev/null;", serde_json::Value::Null)]
    {
        let script = format!("{script} echo 'SyntaxError: oops' >&2; exit 7");
        let flags = ["--problem=winner", "--count=5", "--format=json"];
        let ran = try_in(&Folder::new(), &flags, &["sh", "-c", &script]);
        let report: serde_json::Value = ran.stdout.parse().unwrap();
        assert!(report["exit_status"] == 7 && report["stderr"] == "SyntaxError: oops\n", "{ran:?}");
        let message = report["message"].as_str().unwrap();
        assert!(message.contains('7') && !message.contains("freopen") && report["cause"] == cause);
    }
}

#[test]
fn right_answers_count_beside_a_line_that_is_extra_missing_or_misspelled() {
    for (script, right, words) in [
        ("\"$0\" judge; echo invalid", 10, "expected the end"),
        ("\"$0\" judge | sed '$d'", 9, "is missing"),
        ("\"$0\" judge | tr v V", 10, "found 'V'"),
    ] {
        let flags = ["--problem=final-state", "--count=10", "--format=json", "--time-limit=60"];
        let ran = try_in(&Folder::new(), &flags, &["sh", "-c", script, OXO]);
        let report: serde_json::Value = ran.stdout.parse().unwrap();
        assert!(report["boards_right"] == right && report["score"] == 0.0, "{ran:?}");
        assert!(report["message"].as_str().unwrap().contains(words), "{ran:?}");
    }
}

#[test]
fn a_prompt_and_a_dropped_full_stop_are_both_named() {
    let program = format!("{OXO} judge --problem winner | sed 's/[.]$//; s/^/Board? /'");
    let ran = try_in(&Folder::new(), &["--problem=winner"], &["sh", "-c", &program]);
    assert!(
        ran.stdout.contains("prints \"Board? \" before") && ran.stdout.contains("any full stop"),
        "{ran:?}"
    );
}
