//! The memory that answering takes. The `service` oracle holds these figures against the allocator's.

use crate::grpc::messages::batch::{MAX_BOARDS, MAX_EXPLAINED_BOARDS, MAX_GAMES, MAX_MOVES};

/// A result with words in it: as a job, as a message, and encoded.
const RESULT_BYTES: usize = 1024;
/// The same for each move that a result lists.
const MOVE_BYTES: usize = 256;
/// The stack of a thread that searches, the search's own lists, and the allocator's pages for it.
pub(super) const THREAD_BYTES: usize = 256 << 10;
/// A step through a file, with its results.
pub(super) const FILE_BYTES: usize = 512 << 10;
const MAX_SQUARES: usize = 64;

pub(super) const fn of_results(results: usize, moves: usize) -> usize {
    results * RESULT_BYTES + moves * MOVE_BYTES
}

/// The most for a message to `method`, by its length.
pub(super) fn most_for(method: &str) -> fn(usize) -> usize {
    // Two bytes can ask for a result.
    match method {
        "Judge" | "JudgeStream" => |length| {
            let most = of_results(MAX_EXPLAINED_BOARDS, MAX_EXPLAINED_BOARDS * MAX_SQUARES);
            of_results(length / 2, 0).min(most.max(of_results(MAX_BOARDS, 0)))
        },
        "Analyze" | "AnalyzeStream" | "Review" => {
            |length| of_results(length / 2, 0).min(of_results(2 * MAX_GAMES, MAX_MOVES + MAX_GAMES))
        }
        "Check" => |_| FILE_BYTES + THREAD_BYTES,
        _ => |_| FILE_BYTES,
    }
}
