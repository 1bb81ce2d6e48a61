//! Boards to answers.

use std::io::{BufWriter, Write};
use std::sync::Arc;

use crate::game::{Board, Outcome, Position, Square};
use crate::problem::{
    Analysis, AnalysisJob, Analyst, AnalyzeOptions, Answer, AnswerJob, Explanation, ExplanationJob,
    Job, Problem, Review, ReviewJob, ReviewOptions, Unanswered,
};
use crate::solver::{Budget, ProveError, Solver};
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
        self.run(AnswerJob::new(problem, board), budget).answer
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
        self.run(ExplanationJob::new(problem, board), budget).explanation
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
        self.run(AnalysisJob::new(board, options), budget).analysis
    }

    /// Replays a game, and grades each move. Beyond 3×3 each position has the budget of one search,
    /// and they share the time to a deadline.
    ///
    /// ```
    /// use oxo_judge::{Budget, Engine, Notation, ReviewOptions, Size};
    ///
    /// let moves = Notation::Name.read_game("b2 b1 c1 c2 a3", Size::CLASSIC)?;
    /// let review = Engine::default().review(&moves, ReviewOptions::default(), &Budget::unlimited());
    /// assert_eq!(review.first_mistake().map(|mistake| mistake.number), Some(2));
    /// # Ok::<(), oxo_judge::Diagnostic>(())
    /// ```
    pub fn review(&self, moves: &[Square], options: ReviewOptions, budget: &Budget) -> Review {
        self.run(ReviewJob::new(moves.iter().copied(), options), budget).review
    }

    /// Finds the value of `position`, and writes a proof of it that [`verify`](crate::verify)
    /// checks without search. One search's budget covers both.
    ///
    /// ```
    /// use oxo_judge::{Budget, Engine, Outcome, Position};
    ///
    /// let (start, mut proof) = (Position::start("4x4 with 4 in a row".parse()?), Vec::new());
    /// let value = Engine::default().prove(start, &mut proof, &Budget::unlimited())?;
    /// assert_eq!(value, Outcome::Draw);
    /// assert_eq!(oxo_judge::verify(proof.as_slice())?.value, value);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the budget or the memory runs out, or a write fails. What was written by then is no proof.
    pub fn prove(
        &self,
        position: Position,
        proof: impl Write,
        budget: &Budget,
    ) -> Result<Outcome, ProveError> {
        let mut proof = BufWriter::new(proof);
        let value = self.solver.prove(position, &budget.start(), &mut proof)?;
        proof.flush()?;
        Ok(value)
    }

    /// The quickest win against the longest defence, if that is found within one search's budget.
    pub(crate) fn perfect_play(
        &self,
        position: Position,
        value: Outcome,
        budget: &Budget,
    ) -> Option<Vec<Square>> {
        Analyst { solver: &self.solver, allowance: budget.start() }.perfect_play(position, value)
    }

    /// Runs whatever search `job` needs.
    pub(crate) fn run<J: Job>(&self, mut job: J, budget: &Budget) -> J {
        self.search(&mut job, budget);
        job
    }

    /// The same, for a job that stays where it is.
    pub(crate) fn search(&self, job: &mut impl Job, budget: &Budget) {
        if job.needs_search() {
            job.search(&self.solver, budget);
        }
    }

    /// How many searches are worth running at once.
    pub(crate) fn threads(&self) -> usize {
        self.solver.threads()
    }
}
