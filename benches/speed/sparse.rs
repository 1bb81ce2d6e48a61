//! Sparse positions, as game sites send them, on one thread. The other `oxo` sorts them into kinds.

use std::process::Command;

use crate::{Fallible, OXO, beside};

/// The size, the line, the number of squares, and how many positions.
const KINDS: [(&str, &str, usize, usize); 2] = [("8x8", "5", 64, 36), ("4x12", "4", 48, 12)];
const SEARCH_SECONDS: &str = "3";
const EASY_SECONDS: f64 = 0.1;

pub fn run() -> Fallible {
    let (other, mut random) = (beside().unwrap_or(OXO.into()), fastrand::Rng::with_seed(1));
    let (mut wins, mut draws, mut open) = (Vec::new(), Vec::new(), Vec::new());
    for (size, line, squares, count) in KINDS {
        for _ in 0..count {
            let mut board = vec!['.'; squares];
            (0..random.usize(2..=6)).for_each(|nth| board[nth] = ['X', 'O'][nth % 2]);
            random.shuffle(&mut board);
            let board = String::from_iter(board);
            let (value, seconds) = solve(&other, [size, line, &board])?;
            if seconds < EASY_SECONDS {
                continue;
            }
            let (own_value, own_seconds) = solve(OXO, [size, line, &board])?;
            let is_decided = own_value != "undecided";
            assert!(value == own_value || value == "undecided" || !is_decided, "{board}");
            match value.as_str() {
                "undecided" => open.push(is_decided),
                "draw" => draws.push(seconds / own_seconds),
                _ => wins.push(seconds / own_seconds),
            }
        }
    }
    println!("\n| Sparse positions | How many | Beside the other `oxo` |\n|---|--:|---|");
    for (kind, gains) in [("Wins", wins), ("Draws", draws)] {
        let mean = (gains.iter().map(|gain| gain.ln()).sum::<f64>() / gains.len() as f64).exp();
        println!("| {kind} | {} | {mean:.2} times as fast, as a geometric mean |", gains.len());
    }
    let decided = open.iter().filter(|&&is_decided| is_decided).count();
    println!("| Open after {SEARCH_SECONDS} s | {} | {decided} decided |", open.len());
    Ok(())
}

/// The value, and the seconds that it took.
fn solve(oxo: &str, [size, line, board]: [&str; 3]) -> Fallible<(String, f64)> {
    let flags = ["--size", size, "--line", line, "--search-time", SEARCH_SECONDS];
    let output = Command::new(oxo)
        .args(["solve", board, "--threads=1", "--format=json"])
        .args(flags)
        .output()?;
    let result: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let found = result["value"].as_str().map(String::from).zip(result["seconds"].as_f64());
    Ok(found.ok_or("expected a value and seconds")?)
}
