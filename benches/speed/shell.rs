//! `oxo judge` against programs that only read the same file.

use std::path::Path;
use std::process::Command;

use crate::measure::{alternating, boards, generated, peak_megabytes_of, seconds};
use crate::{Fallible, OXO, beside};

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
                &["judge"],
                &["wc", "-l"],
                file.path(),
                15,
            )?;
        }
    }
    compare_other_forms(file.path())?;
    compare(
        "The `winner` sample, whole process",
        &["judge"],
        &["cat"],
        Path::new("examples/samples/winner.in"),
        501,
    )
}

fn compare_other_forms(file: &Path) -> Fallible {
    let million = |boards: &[String], spell: &dyn Fn(&str) -> String| {
        let lines: String = boards.iter().map(|board| spell(board) + "\n").collect();
        std::fs::write(file, lines.repeat(1_000_000 / DISTINCT_LINES) + "end\n")
    };
    let count = |work: &str, arguments: &[&str]| compare(work, arguments, &["wc", "-l"], file, 5);
    let plain = boards("final-state", DISTINCT_LINES)?;
    million(&plain, &str::to_lowercase)?;
    count("1 million in small letters", &["judge"])?;
    million(&plain, &|board| format!("{}\n{}\n{}\n", &board[..3], &board[3..6], &board[6..]))?;
    count("1 million grids", &["judge"])?;
    million(
        &generated("final-state", DISTINCT_LINES, &["--size=4x4", "--line=3"])?,
        &str::to_owned,
    )?;
    count("1 million 4×4 final states", &["judge", "--size=4x4", "--line=3"])?;
    million(&plain, &str::to_owned)?;
    count("1 million, `--format json`", &["judge", "--format=json"])
}

fn compare(work: &str, ours: &[&str], baseline: &[&str], file: &Path, rounds: usize) -> Fallible {
    let other_oxo = beside();
    let (name, baseline) = match &other_oxo {
        Some(other) => ("the other `oxo`".into(), [&[other.as_str()], ours].concat()),
        None => (format!("`{}`", baseline.join(" ")), baseline.to_vec()),
    };
    let commands = [[&[OXO], ours].concat(), baseline];
    let [our_time, their_time] = alternating(rounds, |contender| {
        let words = &commands[contender];
        Ok(seconds(Command::new(words[0]).args(&words[1..]).arg(file))? * 1e3)
    })?;
    let (memory, ratio) = (peak_megabytes_of(ours, &std::fs::read(file)?)?, our_time / their_time);
    println!(
        "| {work} | {our_time:.2} ms | {name} {their_time:.2} ms | {ratio:.2} | {memory:.1} MB |"
    );
    Ok(())
}
