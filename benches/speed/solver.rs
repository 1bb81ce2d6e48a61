//! The solver from empty boards, with a fresh table: against plain alpha-beta, and against itself on
//! more threads.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use oxo_judge::{Budget, Outcome, Player, Position, Size, Solver};

use crate::measure::{self, MidGameFile, alternating, mid_game_files};
use crate::plain_search::PlainSearch;
use crate::{Fallible, OXO};

const SOLVER_TIME: Duration = Duration::from_secs(60);
const BASELINE_TIME: Duration = Duration::from_secs(1);
const X_WINS: Outcome = Outcome::Win(Player::X);

/// Rows, columns, line, and the published value. That of 7×8 follows from that of 8×8.
const GAMES: [(u32, u32, u32, Outcome); 15] = [
    (3, 4, 3, X_WINS),
    (4, 4, 3, X_WINS),
    (4, 4, 4, Outcome::Draw),
    (4, 5, 4, Outcome::Draw),
    (4, 6, 4, Outcome::Draw),
    (5, 5, 4, Outcome::Draw),
    (5, 6, 4, X_WINS),
    (6, 6, 4, X_WINS),
    (6, 6, 5, Outcome::Draw),
    (4, 7, 4, Outcome::Draw),
    (4, 8, 4, Outcome::Draw),
    (7, 7, 5, Outcome::Draw),
    (8, 8, 4, X_WINS),
    (4, 9, 4, X_WINS),
    (7, 8, 5, Outcome::Draw),
];

pub fn run() -> Fallible {
    println!(
        "\n| Game | Value | Nodes | Seconds | Plain: seconds | Proof: bytes | `verify`: seconds |\n|---|---|--:|--:|--:|--:|--:|"
    );
    for (rows, columns, line, published) in GAMES {
        let size = Size::new(rows, columns, line)?;
        let (budget, began) = (Budget::per_search(SOLVER_TIME), Instant::now());
        let value = Solver::default().with_threads(1).solve(Position::start(size), &budget).ok();
        let seconds = began.elapsed().as_secs_f64();
        assert!(value.is_none_or(|value| value == published), "{size}: {value:?}");

        let mut plain = PlainSearch::new(size, Instant::now() + BASELINE_TIME);
        let began = Instant::now();
        let plain_value = plain.value(0, 0, -1, 1);
        assert!(
            plain_value.is_none_or(|value| value == i8::from(published == X_WINS)),
            "{size}: {plain_value:?}"
        );
        let plain_seconds = plain_value.map_or(format!("over {}", BASELINE_TIME.as_secs()), |_| {
            format!("{:.4}", began.elapsed().as_secs_f64())
        });

        let (value, nodes) =
            (value.map_or("undecided".into(), |value| value.to_string()), budget.nodes());
        let (proof_bytes, verify_seconds) = prove_and_verify(rows, columns, line)?;
        println!(
            "| {rows}×{columns}, K={line} | {value} | {nodes} | {seconds:.4} | {plain_seconds} | {proof_bytes} | {verify_seconds:.4} |"
        );
    }
    Ok(())
}

/// The size of a proof, and the time of the whole process that checks it.
fn prove_and_verify(rows: u32, columns: u32, line: u32) -> Fallible<(u64, f64)> {
    let folder = tempfile::tempdir()?;
    let proof = folder.path().join("proof");
    let size = [format!("--size={rows}x{columns}"), format!("--line={line}")];
    measure::seconds(Command::new(OXO).arg("solve").args(size).arg("--proof").arg(&proof))?;
    Ok((proof.metadata()?.len(), measure::seconds(Command::new(OXO).arg("verify").arg(&proof))?))
}

pub fn run_on_threads() -> Fallible {
    println!("\n| Work | One thread | Two | Times as fast |\n|---|--:|--:|--:|");
    let compare = |work: &str, arguments: &[&str]| -> Fallible {
        let [one, two] = alternating(3, |contender| {
            measure::seconds(
                Command::new(OXO).args(arguments).args(["--threads", ["1", "2"][contender]]),
            )
        })?;
        println!("| {work} | {one:.2} s | {two:.2} s | {:.2} |", one / two);
        Ok(())
    };
    compare("4×9, K=4", &["solve", "--size=4x9", "--line=4"])?;
    for size in ["7x8", "8x7", "5x11"] {
        compare(
            &format!("{}, K=5", size.replace('x', "×")),
            &["solve", "--size", size, "--line=5"],
        )?;
    }
    for MidGameFile { name, size, file } in mid_game_files()? {
        let arguments = ["judge", &file.path().to_string_lossy(), size[0], size[1]];
        compare(name, &arguments)?;
        if let Some(other) = crate::beside() {
            let [ours, theirs] = alternating(3, |nth| {
                measure::seconds(Command::new([OXO, &other][nth]).args(arguments))
            })?;
            println!(
                "| The same on all cores, and by the other `oxo` | {ours:.2} s | {theirs:.2} s | |"
            );
        }
    }
    Ok(())
}

/// 8×8 with five in a row, and the same by the `oxo` of `--beside`.
pub fn run_largest() -> Fallible {
    println!("\n| 8×8, K=5 | One thread | Two | Two, with its proof |\n|---|--:|--:|--:|");
    for oxo in [OXO.to_owned()].into_iter().chain(crate::beside()) {
        let seconds = |flags: &[&str]| {
            let mut solve = Command::new(&oxo);
            measure::seconds(
                solve.args(["solve", "--size=8x8", "--line=5"]).args(flags).stderr(Stdio::null()),
            )
        };
        let (one, two) = (seconds(&["--threads=1"])?, seconds(&["--threads=2"])?);
        println!(
            "| {oxo} | {one:.1} s | {two:.1} s | {:.1} s |",
            seconds(&["--threads=2", "--proof=-"])?
        );
    }
    Ok(())
}
