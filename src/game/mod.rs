//! The rules: board sizes, bitboards, lines, symmetry and reachability.

mod board;
mod classic;
mod position;
mod size;
mod square_set;
mod symmetry;

pub use board::{Board, Player, Square};
pub(crate) use classic::ClassicBoard;
pub use position::{First, Outcome, Position, Unreachable};
pub use size::{Size, SizeError};
pub(crate) use square_set::SquareSet;
pub(crate) use symmetry::Symmetries;
