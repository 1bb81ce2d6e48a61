//! Boards to answers.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::game::{Board, Position, Unreachable};
use crate::problem::{
    Analysis, AnalyzeOptions, Answer, Explanation, Prepared, Problem, Unanswered,
};
use crate::solver::{Budget, Solver};
use crate::text::{self, Diagnostic};

/// Answers both problems. Clones are cheap and share one solver.
#[derive(Clone, Debug, Default)]
pub struct Engine {
    solver: Arc<Solver>,
}

/// Why some input has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stopped {
    /// The input is malformed.
    #[error(transparent)]
    Rejected(Diagnostic),
    /// The input is sound, but a search ran out of budget.
    #[error(transparent)]
    Undecided(Diagnostic),
}

impl Stopped {
    /// What happened, and where.
    pub fn diagnostic(&self) -> &Diagnostic {
        match self {
            Stopped::Rejected(diagnostic) | Stopped::Undecided(diagnostic) => diagnostic,
        }
    }

    pub(crate) fn at(cause: Unanswered, board: Board, line: u64) -> Stopped {
        let quoted: Vec<char> = text::spell(board, Problem::Winner).chars().collect();
        let diagnostic = Diagnostic::unanswered(cause, board).at(line, 0).quoting(&quoted);
        match cause {
            Unanswered::Unreachable(_) => Stopped::Rejected(diagnostic),
            Unanswered::Undecided(_) => Stopped::Undecided(diagnostic),
        }
    }
}

impl Engine {
    /// An engine that searches with `solver`.
    pub fn new(solver: Solver) -> Engine {
        Engine { solver: Arc::new(solver) }
    }

    /// Answers `problem` for `board`. Only `winner` beyond 3×3 draws on the budget.
    ///
    /// # Errors
    ///
    /// Under [`Problem::Winner`], if no game reaches the board or the budget runs out.
    pub fn answer(
        &self,
        problem: Problem,
        board: Board,
        budget: &Budget,
    ) -> Result<Answer, Unanswered> {
        match problem.prepare(board)? {
            ControlFlow::Break(answer) => Ok(answer),
            ControlFlow::Continue(position) => Ok(self.solver.solve(position, budget)?.into()),
        }
    }

    pub(crate) fn solver(&self) -> &Solver {
        &self.solver
    }

    /// Answers `problem` for `board`, with the evidence. One search's budget covers all of it.
    ///
    /// ```
    /// use oxo_judge::{Budget, Engine, Problem, Square};
    ///
    /// // X X .
    /// // O O .
    /// // . . .
    /// let board = "XX./OO./...".parse()?;
    /// let why = Engine::default().explain(Problem::Winner, board, &Budget::unlimited())?;
    /// assert_eq!(why.play, [Square { row: 0, column: 2 }]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`answer`](Self::answer).
    pub fn explain(
        &self,
        problem: Problem,
        board: Board,
        budget: &Budget,
    ) -> Result<Explanation, Unanswered> {
        self.explain_position(problem, board, Position::new(board), budget)
    }

    /// The same for a game that either side began. `position` is what the rules make of `board`.
    pub(crate) fn explain_position(
        &self,
        problem: Problem,
        board: Board,
        position: Result<Position, Unreachable>,
        budget: &Budget,
    ) -> Result<Explanation, Unanswered> {
        Explanation::new(problem, board, position, &self.solver, budget)
    }

    /// The facts about any board. Only a game in progress beyond 3×3 draws on the budget, and it
    /// gets a move even if that is already spent.
    ///
    /// ```
    /// use oxo_judge::{AnalyzeOptions, Budget, Engine, First, Outcome, Player};
    ///
    /// let mut options = AnalyzeOptions::default();
    /// options.first = First::O;
    /// let board = "OO.\nX..\n...".parse()?;
    /// let facts = Engine::default().analyze(board, options, &Budget::unlimited());
    /// assert_eq!(facts.reason.to_move(), Some(Player::X));
    /// assert_eq!(facts.value, Some(Ok(Outcome::Win(Player::O))));
    /// assert_eq!(facts.best_move.map(|square| square.to_string()), Some("c1".into()));
    /// # Ok::<(), oxo_judge::Diagnostic>(())
    /// ```
    pub fn analyze(&self, board: Board, options: AnalyzeOptions, budget: &Budget) -> Analysis {
        self.complete(Analysis::prepare(board, options), options.all_moves, budget)
    }

    /// Searches for the facts that were not cheap.
    pub(crate) fn complete(
        &self,
        prepared: Prepared,
        all_moves: bool,
        budget: &Budget,
    ) -> Analysis {
        prepared.search(all_moves, &self.solver, budget)
    }
}
