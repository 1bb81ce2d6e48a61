//! Every position that the solver settles yields a proof that verifies.

use arbitrary::Arbitrary;

use super::games::{Game, MiddleGame};
use super::plain::Grid;
use crate::game::{Player, Position};
use crate::proof::{Statement, verify};
use crate::solver::{Budget, ProveError, Solver};

const NODES: u64 = 2000;

/// A position, and whether the table is too small to keep what the search found.
#[derive(Arbitrary, Debug)]
pub struct Input {
    has_tiny_table: bool,
    game: Result<MiddleGame, Game<14>>,
}

/// Checks one input.
pub fn check(Input { has_tiny_table, game }: Input) {
    let grid = game.map_or_else(|late| late.0, |middle| middle.0);
    let solver = Solver::with_table_size(if has_tiny_table { 256 } else { 1 << 15 });
    if let Some((statement, proof)) = prove(&solver, &grid) {
        assert_eq!(
            verify(proof.as_slice()).map(|(proved, _)| proved).map_err(|why| why.to_string()),
            Ok(statement),
            "{grid:?}"
        );
    }
}

pub(super) fn prove(solver: &Solver, grid: &Grid) -> Option<(Statement, Vec<u8>)> {
    let (position, budget): (Position, _) =
        (grid.position(), Budget::unlimited().at_most_nodes(NODES));
    let advice = solver.advise(position, position.to_move()?, &budget.start());
    let (value, mut proof) = (advice.value.ok()?, Vec::new());
    match solver.prove(
        position,
        (value, Some(advice.square)),
        &budget.at_most_nodes(4 * NODES).start(),
        &mut proof,
    ) {
        Ok(()) => Some((Statement { board: grid.board(), first: Player::X, value }, proof)),
        Err(ProveError::Undecided(_)) => None,
        Err(error) => panic!("{error}"),
    }
}
