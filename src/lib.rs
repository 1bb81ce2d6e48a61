//! The engine of Oxo, a judge for two contest problems about tic-tac-toe and a solver for
//! m,n,k games of up to 64 squares.
//!
//! | To | Use |
//! |---|---|
//! | answer or explain one board | [`Engine::answer`], [`Engine::explain`] |
//! | get the facts about any board, and a move | [`Engine::analyze`] |
//! | judge a contest input, as it arrives | [`FileJudge`] |
//! | list an input's departures from the statement | [`Validator`] |
//! | play and solve games | [`Position`], [`Solver`] |
//!
//! ```
//! use oxo_judge::{Answer, Budget, Engine, Problem};
//!
//! // X O .
//! // . . .
//! // . . .
//! let board = "XOBBBBBBB".parse()?;
//! let answer = Engine::default().answer(Problem::Winner, board, &Budget::unlimited())?;
//! assert_eq!(answer, Answer::XWins);
//! assert_eq!(answer.to_string(), "X wins the game.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With `default-features = false` the API is the same, and neither tokio nor tonic is built.

mod game;
mod judge;
mod problem;
#[cfg(any(feature = "cli", feature = "fuzzing"))]
mod proof;
#[cfg(all(feature = "tables", any(feature = "cli", feature = "fuzzing")))]
mod records;
mod solver;
mod text;

#[cfg(feature = "cli")]
mod cli;
#[cfg(any(all(test, feature = "cli"), feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(all(feature = "service", any(feature = "cli", feature = "fuzzing")))]
mod grpc;

pub use game::{Board, First, Outcome, Player, Position, Size, SizeError, Square, Unreachable};
pub use judge::{Engine, FileJudge, Stopped, Transcript, Validation, Validator};
pub use problem::{
    Analysis, AnalyzeOptions, Answer, Explanation, MoveValue, Problem, Reason, Unanswered,
};
pub use solver::{Budget, Solver, Undecided};
pub use text::{Case, Diagnostic, ReadOptions};

/// The `oxo` binary's `main`. Not part of the library's API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
