//! The rules and minimax written plainly, on letters, sharing no logic with the engine.

use std::collections::HashMap;

use arbitrary::Unstructured;

use crate::game::{Board, Outcome, Player, Size, Square};

/// Squares are `X`, `O` or `.`, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Grid {
    pub size: Size,
    pub squares: Vec<u8>,
}

/// Any possible size, with the interesting ones likelier.
pub(super) fn any_size(choices: &mut Unstructured<'_>) -> arbitrary::Result<Size> {
    let side = choices.int_in_range(0..=8)?;
    if side == 0 {
        return Ok(Size::CLASSIC);
    }
    let other = choices.int_in_range(1..=64 / side)?;
    let (rows, columns) = if choices.arbitrary()? { (side, other) } else { (other, side) };
    let line = if choices.arbitrary()? {
        choices.int_in_range(1..=64)?
    } else {
        choices.int_in_range(3..=5)?
    };
    Ok(Size::new(rows, columns, line.min(side.max(other))).expect("the size was chosen to fit"))
}

impl Grid {
    pub fn empty(size: Size) -> Grid {
        Grid { size, squares: vec![b'.'; size.squares() as usize] }
    }

    pub fn board(&self) -> Board {
        let bits = |mark| {
            self.squares.iter().rev().fold(0, |bits, &square| bits << 1 | u64::from(square == mark))
        };
        Board::from_bitboards(self.size, bits(b'X'), bits(b'O')).expect("a grid is a board")
    }

    pub fn count(&self, mark: u8) -> usize {
        self.squares.iter().filter(|&&square| square == mark).count()
    }

    pub fn holding(&self, mark: u8) -> Vec<usize> {
        (0..self.squares.len()).filter(|&index| self.squares[index] == mark).collect()
    }

    pub fn mover(&self) -> u8 {
        if self.count(b'X') == self.count(b'O') { b'X' } else { b'O' }
    }

    pub fn with(&self, index: usize, mark: u8) -> Grid {
        let mut changed = self.clone();
        changed.squares[index] = mark;
        changed
    }

    /// The grid after a move, which must be legal.
    pub fn play(&self, square: Square) -> Grid {
        let index = (square.row * self.size.columns() + square.column) as usize;
        assert!(
            self.outcome().is_none() && self.squares[index] == b'.',
            "{square:?} is illegal on {self:?}"
        );
        self.with(index, self.mover())
    }

    pub fn is_on_line(&self, index: usize) -> bool {
        let (rows, columns) = (self.size.rows() as i32, self.size.columns() as i32);
        let reach = |down: i32, right: i32| {
            let squares = (1..)
                .map(|n| (index as i32 / columns + n * down, index as i32 % columns + n * right));
            let alike = |&(row, column): &(i32, i32)| {
                (0..rows).contains(&row)
                    && (0..columns).contains(&column)
                    && self.squares[(row * columns + column) as usize] == self.squares[index]
            };
            squares.take_while(alike).count() as u32
        };
        let directions = [(0, 1), (1, 0), (1, 1), (1, -1)];
        directions
            .into_iter()
            .any(|(down, right)| reach(down, right) + 1 + reach(-down, -right) >= self.size.line())
    }

    pub fn has_line(&self, mark: u8) -> bool {
        (0..self.squares.len()).any(|index| self.squares[index] == mark && self.is_on_line(index))
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match (self.has_line(b'X'), self.has_line(b'O')) {
            (true, _) => Some(Outcome::Win(Player::X)),
            (_, true) => Some(Outcome::Win(Player::O)),
            _ => (self.count(b'.') == 0).then_some(Outcome::Draw),
        }
    }

    pub fn has_possible_counts(&self) -> bool {
        (self.count(b'O')..=self.count(b'O') + 1).contains(&self.count(b'X'))
    }

    /// Whether moves can be taken back, one legal move at a time, down to the empty board.
    pub fn is_reachable(&self) -> bool {
        let last_mover = if self.mover() == b'X' { b'O' } else { b'X' };
        let mut earlier = self.holding(last_mover).into_iter().map(|index| self.with(index, b'.'));
        self.has_possible_counts()
            && (self.count(b'X') == 0
                || earlier.any(|grid| grid.outcome().is_none() && grid.is_reachable()))
    }

    /// Minimax over every move, with no pruning: 1 if X wins, -1 if O wins, 0 for a draw.
    pub fn minimax(&self, known: &mut HashMap<Vec<u8>, i8>) -> i8 {
        if let Some(&value) = known.get(&self.squares) {
            return value;
        }
        let mover = self.mover();
        let sign = if mover == b'X' { 1 } else { -1 };
        let values = self.holding(b'.').into_iter().map(|index| {
            let next = self.with(index, mover);
            if next.is_on_line(index) { 1 } else { sign * next.minimax(known) }
        });
        let value = sign * values.max().unwrap_or(0);
        known.insert(self.squares.clone(), value);
        value
    }

    /// Mirrored left to right, and then with rows and columns exchanged: a quarter turn.
    pub fn turned(&self) -> Grid {
        let (rows, columns) = (self.size.rows() as usize, self.size.columns() as usize);
        let mirrored = self.mirrored();
        let squares = (0..rows * columns)
            .map(|index| mirrored.squares[index % rows * columns + index / rows]);
        let size = Size::new(columns as u32, rows as u32, self.size.line())
            .expect("a turned size is possible");
        Grid { size, squares: squares.collect() }
    }

    pub fn mirrored(&self) -> Grid {
        let rows = self.squares.chunks(self.size.columns() as usize);
        Grid { size: self.size, squares: rows.flat_map(|row| row.iter().rev().copied()).collect() }
    }
}
