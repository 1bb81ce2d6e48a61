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
        let child = command(&arguments).current_dir(folder.path("")).spawn().unwrap();
        eventually("both children run", || folder.read("pids").lines().count() >= 2).await;
        if let Some(signal) = signal {
            kill_process(Pid::from_child(&child), signal).unwrap();
        }
        assert_eq!(finish(child).status, if signal.is_some() { 3 } else { 1 });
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
