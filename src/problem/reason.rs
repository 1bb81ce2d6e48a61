//! The state of the game on a board.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use crate::game::{Board, First, Outcome, Player, Position, Unreachable};

/// The fact about a board that decides its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// A legal game ends on this board, in this way.
    GameOver(Outcome),
    /// A legal game reaches this board, and it is this player's turn.
    GameNotOver(Player),
    /// No legal game reaches this board.
    Unreachable(Unreachable),
    /// The game goes on, but either side may have begun it, so it may be either side's turn.
    TurnUnknown,
}

impl Reason {
    /// For a game that X began.
    pub(crate) fn of(board: Board) -> Reason {
        Position::new(board).map_or_else(Reason::Unreachable, Reason::at)
    }

    pub(crate) fn at(position: Position) -> Reason {
        match position.state() {
            ControlFlow::Continue(mover) => Reason::GameNotOver(mover),
            ControlFlow::Break(outcome) => Reason::GameOver(outcome),
        }
    }

    /// Whose turn it is, if the game goes on and that is known.
    pub fn to_move(self) -> Option<Player> {
        match self {
            Reason::GameNotOver(mover) => Some(mover),
            _ => None,
        }
    }

    /// A stable name for programs, such as `both-have-lines`.
    pub const fn name(self) -> &'static str {
        match self {
            Reason::GameOver(Outcome::Win(Player::X)) => "x-has-won",
            Reason::GameOver(Outcome::Win(Player::O)) => "o-has-won",
            Reason::GameOver(Outcome::Draw) => "board-full",
            Reason::GameNotOver(_) | Reason::TurnUnknown => "game-not-over",
            Reason::Unreachable(Unreachable::BothHaveLines) => "both-have-lines",
            Reason::Unreachable(
                Unreachable::LoserMovedLast { .. } | Unreachable::SeparateLines { .. },
            ) => "play-after-win",
            Reason::Unreachable(
                Unreachable::MarkCounts { .. }
                | Unreachable::MarkCountsWithOFirst { .. }
                | Unreachable::MarkCountsWithEitherFirst { .. },
            ) => "mark-counts",
        }
    }

    /// A coarser name, which tells only how the game stands.
    pub(crate) const fn status(self) -> &'static str {
        match self {
            Reason::GameOver(Outcome::Win(Player::X)) => "x-won",
            Reason::GameOver(Outcome::Win(Player::O)) => "o-won",
            Reason::GameOver(Outcome::Draw) => "draw",
            Reason::GameNotOver(_) | Reason::TurnUnknown => "in-progress",
            Reason::Unreachable(_) => "unreachable",
        }
    }
}

/// The position on `board`, or why there is not exactly one. `to_move` counts only where `first`
/// and the marks leave the turn open.
pub(crate) fn position(
    board: Board,
    first: First,
    to_move: Option<Player>,
) -> Result<Position, Reason> {
    let (x, o) = (board.count(Player::X), board.count(Player::O));
    let first = match (first, x.cmp(&o)) {
        (First::X, _) => Player::X,
        (First::O, _) => Player::O,
        _ if x.abs_diff(o) > 1 => {
            return Err(Reason::Unreachable(Unreachable::MarkCountsWithEitherFirst { x, o }));
        }
        (_, Ordering::Greater) => Player::X,
        (_, Ordering::Less) => Player::O,
        // On equal counts, whoever made the last move did not make the first.
        _ if board.has_line(Player::X) => Player::O,
        _ if board.has_line(Player::O) || board.blanks().is_empty() => Player::X,
        _ => to_move.ok_or(Reason::TurnUnknown)?,
    };
    Position::with_first(board, first).map_err(Reason::Unreachable)
}
