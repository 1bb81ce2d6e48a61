//! The engine of Oxo, a judge for two contest problems about tic-tac-toe and a solver for
//! m,n,k games of up to 64 squares.
//!
//! This page is about the library. The [`manual`] has the `oxo` command and the gRPC service.
//!
//! | To | Use |
//! |---|---|
//! | answer or explain one board | [`Engine::answer`], [`Engine::explain`] |
//! | get the facts about any board, and a move | [`Engine::analyze`] |
//! | grade a move, or a whole game | [`AnalyzeOptions::played`], [`Engine::review`], [`Notation`] |
//! | judge a contest input, as it arrives | [`FileJudge`] |
//! | list an input's departures from the statement | [`Validator`] |
//! | give a verdict on a solution's output | [`Engine::check`] |
//! | make test data | [`Sample`], [`all_tests`], [`write_tests`] |
//! | play and solve games | [`Position`], [`Solver`] |
//! | limit a search by time or by nodes | [`Budget`] |
//! | write a proof, and check one | [`Engine::prove`], [`verify`] |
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
//! # Features
//!
//! All of the above needs no feature. With `default-features = false`, name those that you want:
//!
//! | Feature | Adds |
//! |---|---|
//! | `tables` | `BoardReader`, which reads boards and games out of lists, CSV and JSON |
//! | `service` | `Server`, `AsyncClient` and the blocking `Client`: the two ends of the gRPC service. It builds tokio and tonic |
//! | `serde` | `Serialize` for boards, squares and results, and `Deserialize` for [those that are worth storing](manual::api#stored-results) |
//! | `cli` (default) | The `oxo` binary, and the three features above |
//! | `fuzzing` | Unstable: a hidden module that opens the inner parts to the fuzz oracles |

// Inner parts are not gated one by one. The default build uses them all, and so finds dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
#![cfg_attr(feature = "fuzzing", allow(missing_docs, reason = "it opens inner parts"))]

mod buffers;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod game;
#[cfg(feature = "service")]
mod grpc;
mod judge;
mod problem;
mod proof;
#[cfg(feature = "tables")]
mod records;
#[cfg(feature = "serde")]
mod serialize;
mod solver;
mod text;

/// The manual: the command line, the service, the formats and the fuzzers. Begin with
/// [`recipes`](manual::recipes).
#[cfg(all(doc, not(doctest)))]
pub mod manual {
    include!(concat!(env!("OUT_DIR"), "/manual.rs"));
}

/// The `oxo` binary's `main`. Not part of the library's API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use game::{Board, First, Outcome, Player, Position, Size, SizeError, Square, Unreachable};
#[cfg(feature = "service")]
pub use grpc::{
    client::{AsyncClient, Client, ClientError, ClientOptions},
    server::{ListenError, Server},
};
pub use judge::check::{CheckError, CheckOptions, Checked, Difference, Expected, Verdict};
pub use judge::generate::{Sample, Sampling, Test, all_tests, write_tests};
pub use judge::{Engine, FileJudge, Stopped, Transcript, Validation, Validator};
pub use problem::{
    Analysis, AnalyzeOptions, Answer, Explanation, Grade, Illegal, MoveValue, Problem, Reason,
    Review, ReviewOptions, ReviewedMove, Unanswered,
};
pub use proof::{Verified, VerifyError, verify};
#[cfg(feature = "tables")]
pub use records::{BoardReader, InputKind, OpenError, Record, RecordOptions};
pub use solver::{Budget, ProveError, Solver, Undecided};
pub use text::{Case, Diagnostic, Notation, ParseError, ReadOptions};
#[cfg(feature = "tables")]
pub use text::{Marks, MarksError};
