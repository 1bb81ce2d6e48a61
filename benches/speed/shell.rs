//! `oxo judge` against programs that only read the same file.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::measure::{boards, in_turns, take_peak_megabytes};
use crate::{Fallible, OXO};

const BOARDS: usize = 10_000_000;
const DISTINCT_LINES: usize = 100_000;

pub fn run() -> Fallible {
    println!(
        "\n| Work | Oxo | Baseline | Ratio of times | Oxo's peak memory |\n|---|--:|--:|--:|--:|"
    );
    let file = tempfile::NamedTempFile::new()?;
    for (problem, opening, close) in
        [("winner", format!("{BOARDS}\n"), ""), ("final-state", String::new(), "end\n")]
    {
        let body =
            (boards(problem, DISTINCT_LINES)?.join("\n") + "\n").repeat(BOARDS / DISTINCT_LINES);
        for (name, line_end) in [("LF", "\n"), ("CRLF", "\r\n")] {
            std::fs::write(&file, [&opening, &body, close].concat().replace('\n', line_end))?;
            compare(
                &format!("10 million `{problem}` boards, {name}"),
                &["wc", "-l"],
                file.path(),
                15,
            )?;
        }
    }
    compare(
        "The `winner` sample, whole process",
        &["cat"],
        Path::new("examples/samples/winner.in"),
        501,
    )
}

fn compare(work: &str, baseline: &[&str], file: &Path, rounds: usize) -> Fallible {
    let [ours, theirs] = in_turns(rounds, |contender| {
        let words = [&[OXO, "judge"][..], baseline][contender];
        let mut command = Command::new(words[0]);
        // Cargo's library path would slow down the start of both programs.
        command.args(&words[1..]).arg(file).stdout(Stdio::null()).env_remove("LD_LIBRARY_PATH");
        let began = Instant::now();
        let succeeded = command.status()?.success();
        succeeded
            .then(|| began.elapsed().as_secs_f64() * 1e3)
            .ok_or_else(|| format!("{words:?} failed").into())
    })?;
    let (baseline, ratio, memory) = (baseline.join(" "), ours / theirs, peak_memory(file)?);
    println!(
        "| {work} | {ours:.2} ms | `{baseline}` {theirs:.2} ms | {ratio:.2} | {memory:.1} MB |"
    );
    Ok(())
}

/// Feeds the file through a pipe, to read the figure while the process still waits for more.
fn peak_memory(file: &Path) -> Fallible<f64> {
    let mut child =
        Command::new(OXO).arg("judge").stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?;
    let mut stdin = child.stdin.take().ok_or("stdin is piped")?;
    stdin.write_all(&std::fs::read(file)?)?;
    std::thread::sleep(std::time::Duration::from_millis(200));
    let peak = take_peak_megabytes(child.id())?;
    drop(stdin);
    child.wait()?;
    Ok(peak)
}
