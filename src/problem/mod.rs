//! The two questions, their answers and their reasons.

mod analysis;
pub(crate) mod classic;
mod explanation;
mod reason;

use std::fmt;
use std::ops::ControlFlow;

pub(crate) use analysis::Prepared;
pub use analysis::{Analysis, AnalyzeOptions, MoveValue};
pub use explanation::Explanation;
pub use reason::Reason;
#[cfg(feature = "cli")]
pub(crate) use reason::position;

use crate::game::{Board, ClassicBoard, Outcome, Player, Position, Unreachable};
use crate::solver::Undecided;

/// The question asked about a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// Who wins from here under perfect play?
    Winner,
    /// Is this the last position of some legal game?
    FinalState,
}

/// The answer for one board. It displays as the contest's line of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Answer {
    /// `X wins the game.`
    XWins,
    /// `O wins the game.`
    OWins,
    /// `The game goes to the cat.`
    Draw,
    /// `valid`
    Valid,
    /// `invalid`
    Invalid,
}

/// Why a board has no answer under [`Problem::Winner`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unanswered {
    /// No game reaches the board.
    #[error(transparent)]
    Unreachable(#[from] Unreachable),
    /// The search ran out of budget.
    #[error(transparent)]
    Undecided(#[from] Undecided),
}

impl Problem {
    #[cfg(any(feature = "cli", feature = "fuzzing"))]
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

    /// Rejects the board or answers it at once, or else says what must be searched.
    #[inline]
    pub(crate) fn prepare(
        self,
        board: Board,
    ) -> Result<ControlFlow<Answer, Position>, Unreachable> {
        if let Some(answer) = ClassicBoard::of(board).and_then(|board| classic::answer(self, board))
        {
            return Ok(ControlFlow::Break(answer));
        } else if self == Problem::FinalState {
            return Ok(ControlFlow::Break(final_state(board)));
        }
        let position = Position::new(board)?;
        Ok(position
            .outcome()
            .map_or(ControlFlow::Continue(position), |outcome| ControlFlow::Break(outcome.into())))
    }
}

fn final_state(board: Board) -> Answer {
    match Position::new(board) {
        Ok(position) if position.outcome().is_some() => Answer::Valid,
        _ => Answer::Invalid,
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Answer {
    /// In order of discriminant.
    pub(crate) const ALL: [Answer; 5] =
        [Answer::XWins, Answer::OWins, Answer::Draw, Answer::Valid, Answer::Invalid];
}

impl From<Outcome> for Answer {
    fn from(outcome: Outcome) -> Answer {
        match outcome {
            Outcome::Win(Player::X) => Answer::XWins,
            Outcome::Win(Player::O) => Answer::OWins,
            Outcome::Draw => Answer::Draw,
        }
    }
}
