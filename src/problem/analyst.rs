//! Values and moves, from the 3×3 table or from a search.

use std::ops::ControlFlow;

use super::{MoveValue, classic};
use crate::game::{Outcome, Position, Size, Square};
use crate::solver::{Advice, Allowance, Solver, Undecided};

/// Runs all the searches about one board under one allowance.
pub(crate) struct Analyst<'a> {
    pub solver: &'a Solver,
    pub allowance: Allowance<'a>,
}

impl Analyst<'_> {
    /// The value, and the move to play unless the game is over.
    pub fn advise(&self, position: Position) -> (Result<Outcome, Undecided>, Option<Square>) {
        let at = |index| Square::at(index, position.board().size());
        match (classic::play(position), position.state()) {
            (Some(play), _) => (Ok(play.value), play.square.map(|index| at(index.into()))),
            (_, ControlFlow::Break(outcome)) => (Ok(outcome), None),
            (_, ControlFlow::Continue(mover)) => {
                let Advice { value, square } = self.solver.advise(position, mover, &self.allowance);
                (value, Some(at(square)))
            }
        }
    }

    /// How many more moves perfect play lasts from an unfinished position of this `value`, if that
    /// is found in time. `best`, which keeps the value, becomes the move that does so, or the best so far.
    pub fn plies(&self, position: Position, value: Outcome, best: &mut Square) -> Option<u32> {
        let (size, blanks) = (position.board().size(), position.board().blanks());
        match (classic::play(position), value) {
            (Some(play), _) => Some(play.plies.into()),
            (_, Outcome::Draw) => Some(blanks.len()),
            (_, Outcome::Win(winner)) => {
                let mut choice = best.index(size)?;
                let plies = self.solver.race(position, winner, &mut choice, &self.allowance);
                *best = Square::at(choice, size);
                plies
            }
        }
    }

    /// Moves that keep the value, to the end of the game or to the first position that the budget
    /// leaves undecided.
    pub fn sound_play(&self, mut position: Position) -> Vec<Square> {
        let mut play = Vec::new();
        while let (Ok(_), Some(square)) = self.advise(position) {
            play.push(square);
            position = position.play(square).expect("the advice is legal");
        }
        play
    }

    /// The quickest win against the longest defence, if that is found in time.
    pub fn perfect_play(&self, mut position: Position, value: Outcome) -> Option<Vec<Square>> {
        let mut play = Vec::new();
        while position.outcome().is_none() {
            let (found, best) = self.advise(position);
            let mut square = best.filter(|_| found.is_ok())?;
            self.plies(position, value, &mut square)?;
            play.push(square);
            position = position.play(square)?;
        }
        Some(play)
    }

    /// The value of each move, row by row, given the position's own and a move that keeps it.
    pub fn move_values(
        &self,
        position: Position,
        value: Outcome,
        best: Option<Square>,
    ) -> Vec<MoveValue> {
        // In a lost position every move keeps the value, so none needs a search.
        let is_lost =
            position.to_move().is_some_and(|mover| value == Outcome::Win(mover.opponent()));
        let value_of = |(square, next)| MoveValue {
            square,
            outcome: if is_lost || Some(square) == best {
                Some(value)
            } else if position.board().size() != Size::CLASSIC && self.allowance.check().is_err() {
                None
            } else {
                self.advise(next).0.ok()
            },
            plies: classic::play(next).map(|play| u32::from(play.plies) + 1),
        };
        // The best first, so that if the budget runs out it is the poorest that go without a value.
        let mut values: Vec<MoveValue> =
            Solver::ranked_moves(position).into_iter().map(value_of).collect();
        values.sort_by_key(|value| (value.square.row, value.square.column));
        values
    }
}

/// The value of `position`, as far as that takes no search.
pub(super) fn value_at_a_glance(position: Position) -> Result<Outcome, Undecided> {
    match (classic::play(position), position.state()) {
        (Some(play), _) => Ok(play.value),
        (_, ControlFlow::Break(outcome)) => Ok(outcome),
        (_, ControlFlow::Continue(mover)) => Solver::glance(position, mover).value,
    }
}
