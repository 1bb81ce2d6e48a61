//! The questions that Oxo answers. Each is a [`Job`], in a file of its own.

mod analysis;
mod analyst;
mod answer;
mod answer_job;
pub mod classic;
mod explanation;
mod grade;
mod job;
mod reason;
mod review;
mod rounds;

use std::fmt;

pub use analysis::{Analysis, AnalysisJob, AnalyzeOptions, MoveValue};
pub(crate) use analyst::Analyst;
pub use answer::{Answer, Unanswered};
pub use answer_job::AnswerJob;
pub use explanation::{Explanation, ExplanationJob};
pub use grade::{Grade, Illegal};
pub(crate) use grade::{Replay, play};
pub use job::Job;
pub use reason::Reason;
pub(crate) use reason::position;
pub(crate) use review::MAX_ATTEMPTS;
pub use review::{Review, ReviewJob, ReviewOptions, ReviewedMove};
pub(crate) use rounds::search_in_rounds;

use crate::game::{Board, Position};

/// The question asked about a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// Who wins from here under perfect play?
    Winner,
    /// Is this the last position of some legal game?
    FinalState,
}

impl Problem {
    pub(crate) const ALL: [Problem; 2] = [Problem::Winner, Problem::FinalState];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Problem::Winner => "winner",
            Problem::FinalState => "final-state",
        }
    }

    /// Whether the statement allows `board` in an input: under `winner`, only if a game reaches it
    /// and goes on.
    #[inline]
    pub(crate) fn admits(self, board: Board) -> bool {
        self == Problem::FinalState
            || Position::new(board).is_ok_and(|position| position.outcome().is_none())
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
