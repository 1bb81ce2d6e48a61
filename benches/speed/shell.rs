//! `oxo judge` against programs that only read the same file.

use std::path::Path;
use std::process::Command;

use crate::measure::{boards, in_turns, peak_megabytes_of, seconds};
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
        Ok(seconds(Command::new(words[0]).args(&words[1..]).arg(file))? * 1e3)
    })?;
    let memory = peak_megabytes_of(&["judge"], &std::fs::read(file)?)?;
    let (baseline, ratio) = (baseline.join(" "), ours / theirs);
    println!(
        "| {work} | {ours:.2} ms | `{baseline}` {theirs:.2} ms | {ratio:.2} | {memory:.1} MB |"
    );
    Ok(())
}
