//! The answer to a contest problem for one board.

use crate::game::{Board, Outcome, Player, Position, Unreachable};
use crate::solver::Undecided;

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

/// Why a board has no answer under [`Problem::Winner`](crate::Problem::Winner).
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

pub(super) fn final_state(board: Board) -> Answer {
    match Position::new(board) {
        Ok(position) if position.outcome().is_some() => Answer::Valid,
        _ => Answer::Invalid,
    }
}
