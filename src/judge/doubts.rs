//! Tells when the results look misread. It sees no text, so it holds for every kind of input.

use crate::game::{Board, First, Player, Position, Square};
use crate::problem::play;
use crate::text::{Code, Diagnostic, Notation, Setting};

/// So many records are all looked at. After them a sample is enough, and costs next to nothing.
const OPENING: u64 = 1024;
/// A prime, so that the sample is not in step with a pattern in the records.
const STRIDE: u64 = 61;

/// How the records were read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reading {
    pub are_games: bool,
    pub has_retries: bool,
    pub first: First,
    pub notation: Notation,
}

#[derive(Debug, Default)]
pub(crate) struct Doubts {
    reading: Reading,
    offered: u64,
    first_line: u64,
    /// Counts of records, and then of their moves.
    records: u64,
    unreachable: u64,
    illegal_games: u64,
    games_of_one_move: u64,
    moves: u64,
    occupied: u64,
    off_board: u64,
    begins_with_numbering: bool,
    /// The number that the first illegal game ends with, if that could be padding.
    padding: Option<i64>,
}

impl Doubts {
    pub fn new(reading: Reading) -> Doubts {
        Doubts { reading, ..Doubts::default() }
    }

    /// Takes the record on `line`: a board and the moves from there, if it could be read.
    #[inline]
    pub fn see(&mut self, line: u64, content: Option<(Board, &[Square])>) {
        let Some((board, moves)) = content else { return };
        self.offered += 1;
        if self.offered == 1 {
            let counts_up =
                moves.iter().zip(0..).all(|(it, nth)| *it == Square::at(nth, board.size()));
            self.begins_with_numbering =
                counts_up && moves.len() > 2 && self.reading.notation == Notation::Index0;
            self.first_line = line;
        }
        if self.offered <= OPENING {
            self.count(board, moves, 1);
        } else if self.offered.is_multiple_of(STRIDE) {
            self.count(board, moves, STRIDE);
        }
    }

    /// Counts a record that stands for `weight` of them.
    fn count(&mut self, board: Board, moves: &[Square], weight: u64) {
        let reached = |first| Position::with_first(board, first).ok();
        let position = match self.reading.first {
            First::X => reached(Player::X),
            First::O => reached(Player::O),
            First::Either => reached(Player::X).or_else(|| reached(Player::O)),
        };
        self.records += weight;
        self.games_of_one_move += weight * u64::from(moves.len() == 1);
        self.moves += weight * moves.len() as u64;
        self.off_board +=
            weight * moves.iter().filter(|it| it.index(board.size()).is_none()).count() as u64;
        let Some(position) = position else { return self.unreachable += weight };
        let (mut position, mut illegal) = (position, 0);
        for &square in moves {
            match play(position, square) {
                Ok((_, next)) => position = next,
                Err(_) => illegal += 1,
            }
        }
        let is_taken = |square: &Square| {
            square.index(board.size()).is_some_and(|it| !board.blanks().contains(it))
        };
        self.occupied += weight * u64::from(moves.first().is_some_and(is_taken));
        if illegal > if self.reading.has_retries { moves.len() / 2 } else { 0 } {
            self.illegal_games += weight;
            let last = moves.last().filter(|it| it.index(board.size()).is_none());
            self.padding =
                self.padding.or_else(|| self.reading.notation.number_of(*last?, board.size()));
        }
    }

    /// The one warning, if any is due and has not been taken. `log_flags` would read a record for each move.
    pub fn take_warning(&mut self, log_flags: Option<Setting>) -> Option<Diagnostic> {
        let seen = std::mem::take(self);
        Some(seen.warning(log_flags)?.at(seen.first_line, 0))
    }

    fn warning(&self, log_flags: Option<Setting>) -> Option<Diagnostic> {
        let is_most = |count: u64, all: u64| self.records > 1 && 2 * count > all;
        let doubt = |seen: &str, cause: &str| Diagnostic::new(Code::DoubtfulInput, seen, cause);
        let notations = Notation::ALL.into_iter().filter(|&other| other != self.reading.notation);
        let notation =
            Setting::Notation(notations.filter(|it| it.is_like(self.reading.notation)).collect());
        let usual_share = if self.reading.has_retries { 2 } else { 10 };
        let padding = Setting::Padding(self.padding.map(|number| number.to_string()));
        let is_much_off_board = self.off_board > 0
            && (self.off_board == self.moves
                || self.records > 1 && usual_share * self.off_board >= self.moves);
        Some(if is_most(self.unreachable, self.records) {
            doubt("most boards are unreachable", "")
                .suggest("if O began, give", Setting::First(Player::O))
                .suggest("if the signs mean something else, use", Setting::Marks(None))
        } else if self.reading.are_games && is_most(self.illegal_games, self.records) {
            doubt("most games are illegal", "")
                .suggest("if they are padded, give", padding)
                .suggest("if players tried again, give", Setting::Retries)
                .suggest("if an id is among the moves, pick those out with", Setting::Column(None))
                .suggest("for another notation, give", notation)
                .suggest("for larger boards, give", Setting::TheirSize)
                .suggest("if these are boards, use", Setting::Records)
        } else if is_much_off_board {
            doubt("many moves are off the board", "the names or numbers may mean other squares")
                .suggest("for another notation, give", notation)
                .suggest("for larger boards, give", Setting::TheirSize)
        } else if self.reading.are_games
            && self.records > 1
            && self.games_of_one_move == self.records
        {
            let flags = log_flags.unwrap_or_else(Setting::log_of_moves);
            doubt("every game has one move", "")
                .suggest("if the input has a row for each move, give", flags)
        } else if is_most(self.occupied, self.moves) {
            let cause = "the boards may follow their moves; give each move the board before it";
            doubt("most played moves are on occupied squares", cause)
        } else if self.begins_with_numbering && self.records > 1 {
            let cause = "if that is the header that pandas writes, drop it: tail -n +2";
            doubt("the first game counts up from 0", cause)
        } else {
            return None;
        })
    }
}
