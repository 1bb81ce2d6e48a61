//! 3×3 boards as small numbers, for table look-ups.

use super::{Board, Player, Size};

/// A 3×3 board as nine base-3 digits: 0 blank, 1 X, 2 O, with the first square most significant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ClassicBoard(pub(crate) u16);

impl ClassicBoard {
    pub(crate) const COUNT: usize = 19_683;

    pub(crate) fn all() -> impl Iterator<Item = ClassicBoard> {
        (0..Self::COUNT as u16).map(ClassicBoard)
    }

    /// The number of `board`, if it has the classic size.
    pub(crate) fn of(board: Board) -> Option<ClassicBoard> {
        let digit = |player, index: usize| (board.bitboard(player) >> index & 1) as u16;
        (board.size() == Size::CLASSIC).then(|| {
            ClassicBoard((0..9).fold(0, |number, index| {
                number * 3 + digit(Player::X, index) + 2 * digit(Player::O, index)
            }))
        })
    }

    pub(crate) fn board(self) -> Board {
        let mut digits = self.0;
        (0..9).rev().fold(Board::empty(Size::CLASSIC), |board, index| {
            let mark = [None, Some(Player::X), Some(Player::O)][usize::from(digits % 3)];
            digits /= 3;
            board.with(index, mark)
        })
    }
}
