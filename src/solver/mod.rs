//! The exact value of a position: alpha-beta minimax with a transposition table.
//!
//! `search` is the algorithm, `deepening` drives it from the `root`, and `prover` writes down what it
//! has found. `race` finds how soon a won game ends. Each other file is one thing that they consult.

#[cfg(feature = "fuzzing")]
pub mod audit;
mod budget;
mod busy_nodes;
mod deepening;
mod defences;
mod defending;
mod forcing;
mod geometry;
mod node;
mod pairing;
mod potential;
mod proof_threads;
mod prover;
mod race;
mod resources;
mod root;
mod rules;
mod search;
mod shards;
mod spare_memory;
mod table;
mod team;
mod threats;
mod win_zone;

use std::fmt;
use std::ops::ControlFlow;

pub(crate) use budget::Allowance;
use budget::Meter;
pub use budget::Scheduler;
pub use budget::{Budget, Undecided};
use deepening::Deepening;
use defences::Defences;
use defending::QuietMoves;
use geometry::{Geometry, for_words};
pub use prover::ProveError;
use resources::Resources;
use root::Root;
pub use rules::Rules;
use table::Table;
use team::Team;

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
    resources: Resources,
}

/// What a search has to say about an unfinished position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Advice {
    pub value: Result<Outcome, Undecided>,
    /// The index of the square to play. It keeps the value if that is known, and otherwise is not
    /// known to lose.
    pub square: usize,
}

impl Solver {
    pub(crate) const DEFAULT_TABLE_BYTES: usize = 64 << 20;

    /// A solver whose table takes up to `bytes`. Memory is taken only as searches fill it.
    pub fn with_table_size(bytes: usize) -> Solver {
        Solver {
            resources: Resources {
                table: Table::new(bytes / 2),
                defences: Defences::new(bytes / 2),
                rules: Rules::ALL,
                threads: 1,
                threads_in_use: 0.into(),
            },
        }
    }

    /// Lets long searches use up to `threads` threads between them, their callers' included. There
    /// is one by default, and 0 stands for all cores. They change how long an answer takes, never the value.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Solver {
        Solver { resources: Resources { threads, ..self.resources } }
    }

    pub(crate) fn threads(&self) -> usize {
        self.resources.threads()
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
        let board = position.board();
        for_words!(board.size(), W => {
            let geometry = &Geometry::<W>::of(board.size());
            let (root, at_a_glance) = Root::new(geometry, position, mover);
            let team = Team { resources: &self.resources, geometry, meter: Meter::new(allowance) };
            let mut search = Deepening { team, root, quiet_moves: QuietMoves::default() };
            let value = at_a_glance.map_or_else(|| search.solve(board.blanks().len()), Ok);
            Advice { value, square: search.root.choice }
        })
    }

    /// How many more moves a game lasts that `winner` can force, if that is found in time. `choice`
    /// becomes the quickest win or the longest defence, or else the best so far.
    pub(crate) fn race(
        &self,
        position: Position,
        winner: Player,
        choice: &mut usize,
        allowance: &Allowance<'_>,
    ) -> Option<u32> {
        let (size, mover) = (position.board().size(), position.to_move()?);
        allowance.check().ok()?;
        self.resources.table.begin_search();
        for_words!(size, W => {
            let geometry = &Geometry::<W>::of(size);
            let mut team = Team { resources: &self.resources, geometry, meter: Meter::new(allowance) };
            team.race(&node::Node::root(geometry, position, mover), mover == winner, choice)
        })
    }

    /// The same as [`advise`](Self::advise) with no search, so that it takes microseconds and seldom finds the value.
    pub(crate) fn glance(position: Position, mover: Player) -> Advice {
        for_words!(position.board().size(), W => {
            let (root, value) = Root::new(&Geometry::<W>::of(position.board().size()), position, mover);
            Advice { value: value.ok_or(Undecided), square: root.choice }
        })
    }

    /// The legal moves, the most promising first.
    pub(crate) fn ranked_moves(position: Position) -> Vec<(Square, Position)> {
        let size = position.board().size();
        let scores = for_words!(size, W => {
            let geometry = &Geometry::<W>::of(size);
            let root = node::Node::root(geometry, position, position.to_move().unwrap_or(Player::X));
            potential::Scores::attacking(geometry, &root, root.blanks(geometry))
        });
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
