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

    #[inline]
    fn get(&self, board: ClassicBoard, compute: impl FnOnce() -> u8) -> u8 {
        let slot = &self.0[usize::from(board.0) % SLOTS];
        slot.load(Relaxed).checked_sub(1).unwrap_or_else(|| Memo::fill(slot, compute))
    }

    #[cold]
    #[inline(never)]
    fn fill(slot: &AtomicU8, compute: impl FnOnce() -> u8) -> u8 {
        let value = compute();
        slot.store(value + 1, Relaxed);
        value
    }
}

static ANSWERS: [Memo; 2] = [Memo::new(), Memo::new()];
static IN_PROGRESS: Memo = Memo::new();
static PLIES_LEFT: Memo = Memo::new();
static SOLVER: LazyLock<Solver> = LazyLock::new(|| Solver::with_table_size(64 << 10));

/// The answer for `board`, or `None` if the problem is `winner` and no game reaches it.
#[inline]
pub(crate) fn answer(problem: Problem, board: ClassicBoard) -> Option<Answer> {
    let index = ANSWERS[problem as usize].get(board, move || {
        let answer = match problem {
            Problem::Winner => Position::new(board.board()).ok().and_then(solve).map(Answer::from),
            Problem::FinalState => Some(final_state(board.board())),
        };
        answer.map_or(Answer::ALL.len() as u8, |answer| answer as u8)
    });
    Answer::ALL.get(usize::from(index)).copied()
}

/// Whether a game reaches `board` and goes on from it.
#[inline]
pub(crate) fn is_in_progress(board: ClassicBoard) -> bool {
    let compute =
        move || Position::new(board.board()).is_ok_and(|position| position.outcome().is_none());
    IN_PROGRESS.get(board, move || compute().into()) == 1
}

fn solve(position: Position) -> Option<Outcome> {
    SOLVER.solve(position, &Budget::unlimited()).ok()
}

/// The value of a position, if it is 3×3.
pub(super) fn value(position: Position) -> Option<Outcome> {
    let answer = answer(Problem::Winner, ClassicBoard::of(position.board())?)?;
    let players = [Player::X, Player::O];
    let win = players.map(Outcome::Win).into_iter().find(|&win| Answer::from(win) == answer);
    Some(win.unwrap_or(Outcome::Draw))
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
