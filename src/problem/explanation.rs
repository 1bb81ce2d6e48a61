//! Why a board gets its answer.

use std::time::Duration;

use super::analysis::MoveValue;
use super::analyst::Analyst;
use super::reason::Reason;
use super::{Answer, Job, Problem, Unanswered, classic};
use crate::game::{Board, Outcome, Position, Size, Square, Unreachable};
use crate::solver::{Budget, Solver, Undecided};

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
    /// For `winner`, moves that keep the value, to the end of the game or for as far as the budget
    /// lasts. For a `valid` final state, a whole game that ends on the board.
    pub play: Vec<Square>,
    /// Whether that is a whole drawn game, or the quickest win against the longest defence.
    pub is_play_perfect: bool,
}

/// The length of a win can take far longer to find than all the rest, and nobody has asked for it.
const PERFECT_PLAY_TIME: Duration = Duration::from_secs(5);

/// Asks for an answer with its evidence. One search's budget covers all of it.
#[derive(Clone, Debug)]
pub struct ExplanationJob {
    pub problem: Problem,
    pub board: Board,
    pub explanation: Result<Explanation, Unanswered>,
    /// The position, until it has been explained.
    unsolved: Option<Position>,
}

impl ExplanationJob {
    /// For a game that X began.
    pub fn new(problem: Problem, board: Board) -> ExplanationJob {
        let position = Position::new(board);
        match problem {
            Problem::Winner => ExplanationJob::winner(board, position),
            Problem::FinalState => {
                ExplanationJob::final_state(board, position.map_err(Reason::Unreachable))
            }
        }
    }

    /// `position` is what the rules make of `board`.
    pub fn winner(board: Board, position: Result<Position, Unreachable>) -> ExplanationJob {
        let unanswered = position.map_or_else(Unanswered::from, |_| Undecided.into());
        let mut job = ExplanationJob {
            problem: Problem::Winner,
            board,
            explanation: Err(unanswered),
            unsolved: position.ok(),
        };
        let is_over = position.is_ok_and(|position| position.outcome().is_some());
        if is_over || board.size() == Size::CLASSIC {
            job.search(classic::solver(), &Budget::unlimited());
        }
        job
    }

    /// The same. Whose turn it is cannot change this answer, and so need not be known.
    pub fn final_state(board: Board, position: Result<Position, Reason>) -> ExplanationJob {
        let (answer, play) = match position {
            Ok(ended) if ended.outcome().is_some() => (Answer::Valid, ended.history()),
            _ => (Answer::Invalid, Vec::new()),
        };
        let reason = position.map_or_else(|reason| reason, Reason::at);
        let explanation = Ok(Explanation {
            board,
            answer,
            reason,
            moves: Vec::new(),
            play,
            is_play_perfect: false,
        });
        ExplanationJob { problem: Problem::FinalState, board, explanation, unsolved: None }
    }
}

impl Job for ExplanationJob {
    fn needs_search(&self) -> bool {
        self.unsolved.is_some()
    }

    fn search(&mut self, solver: &Solver, budget: &Budget) {
        let Some(position) = self.unsolved else { return };
        let analyst = Analyst { solver, allowance: budget.start() };
        let (Ok(value), best) = analyst.advise(position) else { return };
        // The line comes first: a bad move can be far harder to value than a good one.
        let play = analyst.sound_play(position);
        let moves = analyst.move_values(position, value, best);
        let perfect = match value {
            Outcome::Draw => (play.len() as u32 == self.board.blanks().len()).then(|| play.clone()),
            Outcome::Win(_) => {
                let allowance = analyst.allowance.at_most(Some(PERFECT_PLAY_TIME));
                Analyst { solver, allowance }.perfect_play(position, value)
            }
        };
        let (is_play_perfect, play) = (perfect.is_some(), perfect.unwrap_or(play));
        let (answer, reason) = (value.into(), Reason::at(position));
        self.explanation =
            Ok(Explanation { board: self.board, answer, reason, moves, play, is_play_perfect });
        self.unsolved = None;
    }
}
