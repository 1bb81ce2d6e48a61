//! Remembers what the rules and the solver say about each 3×3 board.
//!
//! Entries are computed on first use, so a short run pays only for the boards that it meets.
//! Threads that race to fill one compute the same value.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::{Answer, Problem, final_state};
use crate::game::{ClassicBoard, Outcome, Player, Position, Square};
use crate::solver::{Budget, Solver};

/// A power of two, so that masking an index replaces the bounds check.
const SLOTS: usize = ClassicBoard::COUNT.next_power_of_two();

/// One byte for each board, stored plus one so that zero means "not computed yet".
struct Memo([AtomicU8; SLOTS]);

impl Memo {
    const fn new() -> Memo {
        Memo([const { AtomicU8::new(0) }; SLOTS])
    }

    /// The value, or `u8::MAX` if it has not been computed.
    #[inline]
    fn peek(&self, board: ClassicBoard) -> u8 {
        self.0[usize::from(board.0) % SLOTS].load(Relaxed).wrapping_sub(1)
    }

    fn get(&self, board: ClassicBoard, compute: impl FnOnce() -> u8) -> u8 {
        if self.peek(board) == u8::MAX {
            self.0[usize::from(board.0) % SLOTS].store(compute() + 1, Relaxed);
        }
        self.peek(board)
    }
}

/// For each problem, an answer's discriminant, or [`NOT_ADMITTED`].
static ANSWERS: [Memo; 2] = [Memo::new(), Memo::new()];
static PLIES_LEFT: Memo = Memo::new();
static SOLVER: LazyLock<Solver> = LazyLock::new(|| Solver::with_table_size(64 << 10));

const NOT_ADMITTED: u8 = Answer::ALL.len() as u8;

/// The answer for `board`, if the statement of `problem` admits it: under `winner`, only if a game
/// reaches it and goes on.
#[inline]
pub(crate) fn answer(problem: Problem, board: ClassicBoard) -> Option<Answer> {
    decode(ANSWERS[problem as usize].peek(board)).or_else(|| compute_answer(problem, board))
}

#[cold]
#[inline(never)]
fn compute_answer(problem: Problem, board: ClassicBoard) -> Option<Answer> {
    decode(ANSWERS[problem as usize].get(board, || {
        let answer = match problem {
            Problem::FinalState => Some(final_state(board.board())),
            Problem::Winner => (Position::new(board.board()).ok())
                .filter(|position| position.outcome().is_none())
                .and_then(|position| SOLVER.solve(position, &Budget::unlimited()).ok())
                .map(Answer::from),
        };
        answer.map_or(NOT_ADMITTED, |answer| answer as u8)
    }))
}

/// This compiles to one comparison, where indexing `Answer::ALL` would add a load.
#[inline]
fn decode(discriminant: u8) -> Option<Answer> {
    Some(match discriminant {
        0 => Answer::XWins,
        1 => Answer::OWins,
        2 => Answer::Draw,
        3 => Answer::Valid,
        4 => Answer::Invalid,
        _ => return None,
    })
}

/// The value of a position, if it is 3×3.
pub(super) fn value(position: Position) -> Option<Outcome> {
    let board = ClassicBoard::of(position.board())?;
    let outcomes = [Outcome::Win(Player::X), Outcome::Win(Player::O), Outcome::Draw];
    let solved = || {
        outcomes.into_iter().find(|&outcome| answer(Problem::Winner, board) == Some(outcome.into()))
    };
    position.outcome().or_else(solved)
}

/// How many more moves a 3×3 game lasts when the winner hurries and the loser delays.
pub(super) fn plies_left(position: Position) -> Option<u8> {
    Some(PLIES_LEFT.get(ClassicBoard::of(position.board())?, || {
        best_move(position).and_then(|(_, next)| plies_left(next)).map_or(0, |plies| plies + 1)
    }))
}

/// Of the moves that keep a 3×3 position's value, the quickest win or the longest defence.
pub(super) fn best_move(position: Position) -> Option<(Square, Position)> {
    let outcome = value(position)?;
    let winning = outcome == Outcome::Win(position.to_move()?);
    position.moves().filter(|&(_, next)| value(next) == Some(outcome)).min_by_key(|&(_, next)| {
        plies_left(next).map(|plies| if winning { i16::from(plies) } else { -i16::from(plies) })
    })
}
