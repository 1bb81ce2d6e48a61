//! Any arrangement of marks, whether or not a game reaches it.

use std::fmt;

use super::{Size, SquareSet};

/// One of the two sides. X moves first, unless something says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Player {
    /// The first player.
    X,
    /// The second player.
    O,
}

impl Player {
    /// The other side.
    #[must_use]
    pub const fn opponent(self) -> Player {
        match self {
            Player::X => Player::O,
            Player::O => Player::X,
        }
    }

    pub(crate) const fn letter(self) -> &'static str {
        match self {
            Player::X => "X",
            Player::O => "O",
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.letter())
    }
}

/// A place on a board, counted from 0 at the top left. In the gRPC API, and in its name, it counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Square {
    /// The row, from the top.
    pub row: u32,
    /// The column, from the left.
    pub column: u32,
}

impl Square {
    /// Stands for a move that names no square, such as a number below the first square's. No board has it.
    pub const NOWHERE: Square = Square { row: u32::MAX, column: u32::MAX };

    pub(crate) fn at(index: usize, size: Size) -> Square {
        Square { row: index as u32 / size.columns(), column: index as u32 % size.columns() }
    }

    /// Each square of `set`, row by row.
    pub(crate) fn all_in(set: SquareSet, size: Size) -> Vec<Square> {
        set.indices().map(|index| Square::at(index, size)).collect()
    }

    pub(crate) fn index(self, size: Size) -> Option<usize> {
        (self.row < size.rows() && self.column < size.columns())
            .then(|| (self.row * size.columns() + self.column) as usize)
    }
}

/// Any arrangement of marks. To prove that a game reaches it, make a [`Position`](super::Position).
///
/// ```
/// use oxo_judge::{Board, Player, Size, Square};
///
/// let board: Board = "XO./.X./...".parse()?;
/// assert_eq!(board.get(Square { row: 0, column: 1 }), Some(Player::O));
/// assert_eq!(board.count(Player::X), 2);
/// assert_eq!(board.to_string(), "XO..X....");
///
/// let same = Board::from_bitboards(Size::CLASSIC, 0b000_010_001, 0b000_000_010);
/// assert_eq!(same, Some(board));
/// # Ok::<(), oxo_judge::Diagnostic>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    x: SquareSet,
    o: SquareSet,
}

impl Board {
    /// A board with no marks.
    pub const fn empty(size: Size) -> Board {
        Board { size, x: SquareSet::EMPTY, o: SquareSet::EMPTY }
    }

    /// A board from each side's squares, where bit `row * columns + column` stands for a square.
    ///
    /// Returns `None` if the two overlap or hold a square beyond the board.
    pub const fn from_bitboards(size: Size, x: u64, o: u64) -> Option<Board> {
        if x & o == 0 && SquareSet(x | o).is_within(size.all_squares()) {
            Some(Board { size, x: SquareSet(x), o: SquareSet(o) })
        } else {
            None
        }
    }

    /// The board's shape.
    pub const fn size(self) -> Size {
        self.size
    }

    /// The squares that `player` holds, as [`from_bitboards`](Self::from_bitboards) takes them.
    pub const fn bitboard(self, player: Player) -> u64 {
        self.marks(player).0
    }

    pub(crate) const fn marks(self, player: Player) -> SquareSet {
        match player {
            Player::X => self.x,
            Player::O => self.o,
        }
    }

    /// The mark on `square`, or `None` if it is blank or beyond the board.
    pub fn get(self, square: Square) -> Option<Player> {
        self.mark_at(square.index(self.size)?)
    }

    /// How many marks `player` has.
    pub const fn count(self, player: Player) -> u32 {
        self.marks(player).len()
    }

    pub(crate) const fn blanks(self) -> SquareSet {
        self.size.all_squares().without(self.x).without(self.o)
    }

    pub(crate) fn mark_at(self, index: usize) -> Option<Player> {
        [Player::X, Player::O].into_iter().find(|&player| self.marks(player).contains(index))
    }

    /// This board with the square at `index` replaced.
    pub(crate) fn with(self, index: usize, mark: Option<Player>) -> Board {
        let changed = |player| {
            let others = self.marks(player).without(SquareSet::only(index));
            if mark == Some(player) { others.with(index) } else { others }
        };
        Board { size: self.size, x: changed(Player::X), o: changed(Player::O) }
    }

    /// The lines that `player` has completed.
    pub(crate) fn lines(self, player: Player) -> impl Iterator<Item = SquareSet> {
        self.size.lines_within(self.marks(player))
    }

    pub(crate) fn has_line(self, player: Player) -> bool {
        self.size.has_line(self.marks(player))
    }

    /// The marks of `player` that lie on every one of that player's lines.
    pub(crate) fn common_to_all_lines(self, player: Player) -> SquareSet {
        self.lines(player).fold(self.marks(player), |common, line| common & line)
    }
}
