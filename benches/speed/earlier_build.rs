//! This build against the `oxo` that `OXO_EARLIER` names.

use std::process::Command;

use crate::measure::{boards, generated, in_turns, seconds};
use crate::{Fallible, OXO};

const DISTINCT_LINES: usize = 100_000;

pub fn run() -> Fallible {
    let earlier = std::env::var("OXO_EARLIER").map_err(|_| "name an earlier oxo in OXO_EARLIER")?;
    println!("\n| Work | This build | The earlier one | Times as fast |\n|---|--:|--:|--:|");
    let folder = tempfile::tempdir()?;
    let compare = |work: &str, arguments: &str, inputs: [&str; 2], rounds: usize| -> Fallible {
        let names = ["ours.in", "theirs.in"];
        for (name, input) in names.iter().zip(inputs) {
            std::fs::write(folder.path().join(name), input)?;
        }
        let [ours, theirs] = in_turns(rounds, |contender| {
            let arguments = arguments.replace("FILE", names[contender]);
            seconds(
                Command::new([OXO, &earlier][contender])
                    .args(arguments.split(' '))
                    .current_dir(&folder),
            )
        })?;
        println!("| {work} | {ours:.3} s | {theirs:.3} s | {:.2} |", theirs / ours);
        Ok(())
    };

    let plain = boards("final-state", DISTINCT_LINES)?;
    let file = |boards: &[String], millions: usize, spell: fn(&str) -> String| {
        boards.iter().map(|board| spell(board) + "\n").collect::<String>().repeat(millions * 10)
            + "end\n"
    };
    let (exact, small) = (file(&plain, 10, str::to_owned), file(&plain, 1, str::to_lowercase));
    compare("10 million plain boards", "judge FILE", [&exact; 2], 15)?;
    compare("1 million in small letters", "judge FILE", [&small; 2], 3)?;
    let spaced =
        file(&plain, 1, |board| board.chars().map(String::from).collect::<Vec<_>>().join(" "));
    compare("1 million with separated squares", "judge FILE", [&spaced; 2], 3)?;
    let grids =
        file(&plain, 1, |board| format!("{}\n{}\n{}\n", &board[..3], &board[3..6], &board[6..]));
    compare("1 million grids, against those", "judge FILE", [&grids, &spaced], 3)?;
    let larger =
        file(&generated("final-state", DISTINCT_LINES, &["--size", "4x4"])?, 1, str::to_owned);
    compare("1 million 4×4 final states", "judge FILE --size 4x4 --line 3", [&larger; 2], 3)?;
    let exact = file(&plain, 1, str::to_owned);
    compare("1 million, `--format json`", "judge FILE --format json", [&exact; 2], 3)?;
    let answers =
        Command::new(OXO).args(["judge", "ours.in"]).current_dir(&folder).output()?.stdout;
    std::fs::write(folder.path().join("answers"), answers)?;
    compare("1 million, `check`", "check FILE answers", [&exact; 2], 3)?;

    for (rows, columns, line) in [(7, 7, 5), (4, 8, 4), (4, 9, 4)] {
        let empty = format!("1\n{}\n", "B".repeat(rows * columns));
        let arguments =
            format!("judge FILE --size {rows}x{columns} --line {line} --search-time 120");
        compare(&format!("Solving {rows}×{columns}, K={line}"), &arguments, [&empty; 2], 1)?;
    }
    Ok(())
}
