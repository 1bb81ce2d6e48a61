//! The exact value of a position: alpha-beta minimax with a transposition table.
//!
//! `search` is the algorithm, and `deepening` drives it. Each other file is one thing that they
//! consult.

#[cfg(any(test, feature = "fuzzing"))]
pub(crate) mod audit;
mod budget;
mod deepening;
mod node;
mod pairing;
mod potential;
mod rules;
mod search;
mod table;
mod threats;

use std::fmt;
use std::ops::ControlFlow;

pub(crate) use budget::{Allowance, Turns};
pub use budget::{Budget, Undecided};
pub(crate) use deepening::Advice;
pub(crate) use rules::Rules;
use table::Table;

use crate::game::{Outcome, Player, Position, Square};

/// Finds who wins a position under perfect play.
///
/// Threads may share one solver, and positions of any sizes may share its table. What the table
/// holds changes how long an answer takes, never the answer.
///
/// ```
/// use std::time::Duration;
/// use oxo_judge::{Budget, Outcome, Player, Position, Size, Solver};
///
/// let solver = Solver::default();
/// let budget = Budget::per_search(Duration::from_secs(60));
/// let start = Position::start(Size::new(4, 4, 3)?);
/// assert_eq!(solver.solve(start, &budget)?, Outcome::Win(Player::X));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    table: Table,
    rules: Rules,
}

impl Solver {
    pub(crate) const DEFAULT_TABLE_BYTES: usize = 64 << 20;

    /// A solver whose table takes up to `bytes`. Memory is taken only as searches fill it.
    pub fn with_table_size(bytes: usize) -> Solver {
        Solver { table: Table::new(bytes), rules: Rules::ALL }
    }

    #[cfg(any(test, feature = "fuzzing"))]
    pub(crate) fn using(self, rules: Rules) -> Solver {
        Solver { rules, ..self }
    }

    /// How the game ends if both sides play perfectly from `position`.
    ///
    /// # Errors
    ///
    /// If the budget runs out or is cancelled first.
    pub fn solve(&self, position: Position, budget: &Budget) -> Result<Outcome, Undecided> {
        match position.state() {
            ControlFlow::Break(outcome) => Ok(outcome),
            ControlFlow::Continue(mover) => {
                let allowance = budget.start();
                allowance.check()?;
                self.advise(position, mover, &allowance).value
            }
        }
    }

    /// The value of an unfinished position and a move for `mover`, who gets one even with no time.
    pub(crate) fn advise(
        &self,
        position: Position,
        mover: Player,
        allowance: &Allowance<'_>,
    ) -> Advice {
        deepening::advise(position, mover, &self.table, self.rules, allowance)
    }

    /// The same with no search, so that it takes microseconds and seldom finds the value.
    pub(crate) fn glance(position: Position, mover: Player) -> Advice {
        deepening::glance(position, mover)
    }

    /// The legal moves, the most promising first.
    pub(crate) fn ranked_moves(position: Position) -> Vec<(Square, Position)> {
        let size = position.board().size();
        let mut scratch = node::scratch(size, 1);
        let (root, _) =
            node::Node::root(position, position.to_move().unwrap_or(Player::X), &mut scratch);
        let scores = potential::Scores::of(&root, true);
        let mut moves: Vec<_> = position.moves().collect();
        moves.sort_by_key(|(square, _)| {
            std::cmp::Reverse(square.index(size).map(|index| scores.at(index)))
        });
        moves
    }
}

impl Default for Solver {
    /// A solver with a table of 64 MiB.
    fn default() -> Solver {
        Solver::with_table_size(Solver::DEFAULT_TABLE_BYTES)
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}
