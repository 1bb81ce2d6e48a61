pub mod plain;
mod process;
pub mod raw;
mod server;

pub use process::*;
pub use server::*;

pub mod pb {
    include!(concat!(env!("OUT_DIR"), "/stock/oxo.v1.rs"));
}

pub const WINNER_IN: &str = include_str!("../../../examples/samples/winner.in");
pub const WINNER_OUT: &str = include_str!("../../../examples/samples/winner.ans");
pub const FINAL_IN: &str = include_str!("../../../examples/samples/final-state.in");
pub const FINAL_OUT: &str = include_str!("../../../examples/samples/final-state.ans");

pub const X_WINS: &str = "X wins the game.\n";
pub const O_WINS: &str = "O wins the game.\n";
pub const CAT: &str = "The game goes to the cat.\n";

pub fn utf16(text: &str, word: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(word).collect()
}

/// Also shows the figure under `cargo test -- --nocapture`.
#[allow(clippy::print_stderr)]
pub fn assert_at_most(figure: u64, limit: u64, what: &str) {
    eprintln!("{what}: {figure}");
    assert!(figure <= limit, "{what}: {figure} is over {limit}");
}
