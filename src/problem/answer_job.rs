//! A contest problem as a job.

use super::answer::final_state;
use super::{Answer, Job, Problem, Unanswered, classic};
use crate::game::{Board, ClassicBoard, Position};
use crate::solver::{Budget, Solver, Undecided};

/// Asks for the answer to `problem`. Only `winner` beyond 3×3 searches.
#[derive(Clone, Copy, Debug)]
pub struct AnswerJob {
    pub problem: Problem,
    pub board: Board,
    pub answer: Result<Answer, Unanswered>,
}

impl AnswerJob {
    #[inline]
    pub fn new(problem: Problem, board: Board) -> AnswerJob {
        let remembered = ClassicBoard::of(board).and_then(|board| classic::answer(problem, board));
        let answer = match (remembered, problem) {
            (Some(answer), _) => Ok(answer),
            (None, Problem::FinalState) => Ok(final_state(board)),
            (None, Problem::Winner) => winner_without_search(board),
        };
        AnswerJob { problem, board, answer }
    }
}

impl Job for AnswerJob {
    #[inline]
    fn needs_search(&self) -> bool {
        matches!(self.answer, Err(Unanswered::Undecided(_)))
    }

    fn search(&mut self, solver: &Solver, budget: &Budget) {
        if let Ok(position) = Position::new(self.board) {
            self.answer = solver.solve(position, budget).map(Answer::from).map_err(Into::into);
        }
    }
}

fn winner_without_search(board: Board) -> Result<Answer, Unanswered> {
    Ok(Position::new(board)?.outcome().ok_or(Undecided)?.into())
}
