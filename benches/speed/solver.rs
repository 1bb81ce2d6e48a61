//! The solver from empty boards, on one core with a fresh table, against plain alpha-beta.

use std::time::{Duration, Instant};

use oxo_judge::{Budget, Outcome, Player, Position, Size, Solver};

use crate::Fallible;
use crate::measure::take_peak_megabytes;
use crate::plain_search::PlainSearch;

const SOLVER_TIME: Duration = Duration::from_secs(60);
const BASELINE_TIME: Duration = Duration::from_secs(5);
const X_WINS: Outcome = Outcome::Win(Player::X);

/// Rows, columns, line, and the published value.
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
    (8, 8, 5, Outcome::Draw),
];

pub fn run() -> Fallible {
    println!(
        "\n| Game | Value | Nodes | Seconds | Peak memory | Plain: nodes | Plain: seconds |\n|---|---|--:|--:|--:|--:|--:|"
    );
    for (rows, columns, line, published) in GAMES {
        let size = Size::new(rows, columns, line)?;
        take_peak_megabytes(std::process::id())?;
        let (budget, began) = (Budget::per_search(SOLVER_TIME), Instant::now());
        let value = Solver::default().solve(Position::start(size), &budget).ok();
        let (seconds, memory) =
            (began.elapsed().as_secs_f64(), take_peak_megabytes(std::process::id())?);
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
        println!(
            "| {rows}×{columns}, K={line} | {value} | {nodes} | {seconds:.4} | {memory:.0} MB | {} | {plain_seconds} |",
            plain.nodes
        );
    }
    Ok(())
}
