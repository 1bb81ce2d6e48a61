//! The rules: board sizes, bitboards, lines, symmetry and reachability.
//!
//! A set of squares is a `u64` in which bit `row * columns + column` stands for that square.

mod board;
mod classic;
mod position;
mod size;
mod symmetry;

pub use board::{Board, Player, Square};
pub(crate) use classic::ClassicBoard;
pub use position::{First, Outcome, Position, Unreachable};
pub use size::{Size, SizeError};
pub(crate) use symmetry::Symmetries;

/// The index of each square in `set`, lowest first.
pub(crate) fn indices(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(index)
    })
}
