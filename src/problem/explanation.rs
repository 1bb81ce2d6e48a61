//! Why a board gets its answer.

use super::analysis::{Analyst, MoveValue};
use super::reason::Reason;
use super::{Answer, Problem, Unanswered};
use crate::game::{Board, Position, Square, Unreachable};
use crate::solver::{Budget, Solver};

/// An answer with its evidence. It displays as a drawing of the board and a few sentences.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The board explained.
    pub board: Board,
    /// Its answer.
    pub answer: Answer,
    /// What state the game is in.
    pub reason: Reason,
    /// For `winner`, the value of each legal move, row by row.
    pub moves: Vec<MoveValue>,
    /// For `winner`, perfect play from the board to the end: on 3×3 the quickest win against the
    /// longest defence, elsewhere moves that keep the value, for as far as the budget lasts. For a
    /// `valid` final state, a whole game that ends on the board.
    pub play: Vec<Square>,
}

impl Explanation {
    /// `position` is what the rules make of `board`.
    pub(crate) fn new(
        problem: Problem,
        board: Board,
        position: Result<Position, Unreachable>,
        solver: &Solver,
        budget: &Budget,
    ) -> Result<Explanation, Unanswered> {
        let (answer, moves, play) = match problem {
            Problem::FinalState => match position {
                Ok(ended) if ended.outcome().is_some() => {
                    (Answer::Valid, Vec::new(), ended.history())
                }
                _ => (Answer::Invalid, Vec::new(), Vec::new()),
            },
            Problem::Winner => {
                let (position, analyst) =
                    (position?, Analyst { solver, allowance: budget.start() });
                let (value, best) = analyst.advise(position);
                let value = value?;
                // The line comes first: a bad move can be far harder to value than a good one.
                let play = perfect_play(&analyst, position, best);
                (value.into(), analyst.move_values(position, value, best), play)
            }
        };
        let reason = position.map_or_else(Reason::Unreachable, Reason::at);
        Ok(Explanation { board, answer, reason, moves, play })
    }
}

/// Stops short at the first position that the budget leaves undecided.
fn perfect_play(
    analyst: &Analyst<'_>,
    mut position: Position,
    mut best: Option<Square>,
) -> Vec<Square> {
    let mut play = Vec::new();
    while let Some((square, next)) = best.and_then(|square| Some((square, position.play(square)?)))
    {
        play.push(square);
        position = next;
        let (value, reply) = analyst.advise(next);
        best = reply.filter(|_| value.is_ok());
    }
    play
}
