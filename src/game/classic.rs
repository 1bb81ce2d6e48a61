//! 3×3 boards as small numbers, for table look-ups.

use super::{Board, Player, Size};

/// A 3×3 board as nine base-3 digits: 0 blank, 1 X, 2 O, with the first square most significant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ClassicBoard(pub(crate) u16);

/// For each set of squares, the number that has a 1 for each of them.
static ONES: [u16; 1 << 9] = {
    let mut ones = [0; 1 << 9];
    let mut set = 1usize;
    while set < ones.len() {
        ones[set] = ones[set & (set - 1)] + 3u16.pow(8 - set.trailing_zeros());
        set += 1;
    }
    ones
};

impl ClassicBoard {
    pub(crate) const COUNT: usize = 19_683;

    pub(crate) fn all() -> impl Iterator<Item = ClassicBoard> {
        (0..Self::COUNT as u16).map(ClassicBoard)
    }

    /// The number of `board`, if it has the classic size.
    pub(crate) fn of(board: Board) -> Option<ClassicBoard> {
        let ones = |player| ONES[board.bitboard(player) as usize % ONES.len()];
        (board.size() == Size::CLASSIC).then(|| ClassicBoard(ones(Player::X) + 2 * ones(Player::O)))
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
