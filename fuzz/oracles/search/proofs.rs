//! Every position that the solver settles yields a proof that verifies.

use arbitrary::Arbitrary;
use oxo_judge::fuzzing::{Rules, SolverInternals};
use oxo_judge::{Budget, Engine, Outcome, ProveError, Solver, verify};

use crate::common::games::{Game, MiddleGame};
use crate::common::plain::Grid;
use crate::common::skipping::skip;

const NODES: u64 = 4000;

/// A position, and whether the table is too small to keep what the search found.
#[derive(Arbitrary, Debug)]
pub struct Input {
    has_tiny_table: bool,
    /// A few inputs have a second thread.
    threads: u8,
    game: Result<MiddleGame, Game<14>>,
}

/// Checks one input.
pub fn check(Input { has_tiny_table, threads, game }: Input) {
    let grid = game.map_or_else(|late| late.0, |middle| middle.0);
    let new_solver = || Solver::with_table_size(if has_tiny_table { 256 } else { 1 << 15 });
    let solver = match threads % 8 {
        7 => new_solver().with_threads(2).using(Rules { large_quotas: false, ..Rules::ALL }),
        _ => new_solver(),
    };
    let Some((value, proof)) = prove(solver, &grid) else { return skip() };
    let verified = verify(proof.as_slice()).unwrap_or_else(|why| panic!("{why} in {grid:?}"));
    assert_eq!((verified.position, verified.value), (grid.position(), value), "{grid:?}");
    if threads % 8 == 6 {
        assert_eq!(prove(new_solver(), &grid), Some((value, proof)), "one thread, the same bytes");
    }
}

pub(crate) fn prove(solver: Solver, grid: &Grid) -> Option<(Outcome, Vec<u8>)> {
    let (budget, mut proof) = (Budget::unlimited().at_most_nodes(NODES), Vec::new());
    let threads = solver.threads() as u64;
    match Engine::new(solver).prove(grid.position(), &mut proof, &budget) {
        Ok(value) => Some((value, proof)),
        Err(ProveError::Undecided(_)) => {
            // Each of two threads has half of the nodes, and either can end the proof.
            assert!(budget.nodes() >= NODES / threads, "gave up after {} nodes", budget.nodes());
            None
        }
        Err(error) => panic!("{error}"),
    }
}
