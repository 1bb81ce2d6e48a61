//! Why a board gets its answer.

use std::ops::ControlFlow;

use super::{Answer, Problem, Unanswered, classic, final_state};
use crate::game::{Board, Outcome, Player, Position, Square, Unreachable};
use crate::solver::{Allowance, Budget, Solver, Undecided};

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
}

impl Reason {
    pub(crate) fn of(board: Board) -> Reason {
        match Position::new(board).map(Position::state) {
            Err(unreachable) => Reason::Unreachable(unreachable),
            Ok(ControlFlow::Continue(mover)) => Reason::GameNotOver(mover),
            Ok(ControlFlow::Break(outcome)) => Reason::GameOver(outcome),
        }
    }
}

/// Where one legal move leads under perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveValue {
    /// The move.
    pub square: Square,
    /// How the game then ends, or `None` if the budget ran out first.
    pub outcome: Option<Outcome>,
    /// On 3×3, how many moves the game then lasts, this one included.
    pub plies: Option<u32>,
}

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
    /// longest defence, elsewhere moves that keep the value. For a `valid` final state, a whole
    /// game that ends on the board.
    pub play: Vec<Square>,
}

impl Explanation {
    pub(crate) fn new(
        problem: Problem,
        board: Board,
        solver: &Solver,
        budget: &Budget,
    ) -> Result<Explanation, Unanswered> {
        let (answer, moves, play) = match problem {
            Problem::FinalState => {
                let ended =
                    Position::new(board).ok().filter(|position| position.outcome().is_some());
                (final_state(board), Vec::new(), ended.map(Position::history).unwrap_or_default())
            }
            Problem::Winner => {
                let position = Position::new(board)?;
                let analyst = Analyst { solver, allowance: budget.start() };
                let outcome = analyst.value(position)?;
                // The line comes first: a bad move can be far harder to value than a good one.
                let play = analyst.perfect_play(position, outcome)?;
                (outcome.into(), analyst.move_values(position, outcome, play.first()), play)
            }
        };
        Ok(Explanation { board, answer, reason: Reason::of(board), moves, play })
    }
}

/// Runs all the searches of one explanation under one allowance.
struct Analyst<'a> {
    solver: &'a Solver,
    allowance: Allowance<'a>,
}

impl Analyst<'_> {
    fn value(&self, position: Position) -> Result<Outcome, Undecided> {
        classic::value(position)
            .map_or_else(|| self.solver.solve_within(position, &self.allowance), Ok)
    }

    fn perfect_play(
        &self,
        mut position: Position,
        outcome: Outcome,
    ) -> Result<Vec<Square>, Undecided> {
        let mut play = Vec::new();
        while let Some((square, next)) = self.best_move(position, outcome)? {
            play.push(square);
            position = next;
        }
        Ok(play)
    }

    fn best_move(
        &self,
        position: Position,
        outcome: Outcome,
    ) -> Result<Option<(Square, Position)>, Undecided> {
        let wins_at_once = |(_, next): &(Square, Position)| next.outcome() == Some(outcome);
        if let Some(best) =
            classic::best_move(position).or_else(|| position.moves().find(wins_at_once))
        {
            return Ok(Some(best));
        }
        for (square, next) in Solver::ranked_moves(position) {
            if is_lost(position, outcome) || self.value(next)? == outcome {
                return Ok(Some((square, next)));
            }
        }
        Ok(None)
    }

    fn move_values(
        &self,
        position: Position,
        value: Outcome,
        best: Option<&Square>,
    ) -> Vec<MoveValue> {
        let value_of = |(square, next)| {
            let known = Some(&square) == best || is_lost(position, value);
            MoveValue {
                square,
                outcome: if known { Some(value) } else { self.value(next).ok() },
                plies: classic::plies_left(next).map(|plies| u32::from(plies) + 1),
            }
        };
        // The best first, so that if the budget runs out it is the poorest that go without a value.
        let mut values: Vec<MoveValue> =
            Solver::ranked_moves(position).into_iter().map(value_of).collect();
        values.sort_by_key(|value| (value.square.row, value.square.column));
        values
    }
}

/// In a lost position every move keeps the value, so none needs a search.
fn is_lost(position: Position, value: Outcome) -> bool {
    position.to_move().is_some_and(|mover| value == Outcome::Win(mover.opponent()))
}
