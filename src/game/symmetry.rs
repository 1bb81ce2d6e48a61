//! The reflections and rotations that map a board onto itself.

use super::{Size, Square, indices};

/// One reflection or rotation.
pub(crate) struct Symmetry {
    /// For each group of four squares, the image of each subset of it.
    images: Vec<[u64; 16]>,
    /// For each square, the square that is mapped onto it.
    sources: [u8; 64],
}

impl Symmetry {
    fn new(size: Size, transpose: bool, flip_rows: bool, flip_columns: bool) -> Symmetry {
        let mut images = vec![[0; 16]; size.squares().div_ceil(4) as usize];
        let mut sources = [0; 64];
        for index in indices(size.all_squares()) {
            let Square { row, column } = Square::at(index, size);
            let (row, column) = if transpose { (column, row) } else { (row, column) };
            let row = if flip_rows { size.rows() - 1 - row } else { row };
            let column = if flip_columns { size.columns() - 1 - column } else { column };
            let target = row * size.columns() + column;
            sources[target as usize] = index as u8;
            for (subset, image) in images[index / 4].iter_mut().enumerate() {
                *image |= (subset as u64 >> (index % 4) & 1) << target;
            }
        }
        Symmetry { images, sources }
    }

    pub(crate) fn apply(&self, mut squares: u64) -> u64 {
        let mut image = 0;
        for group in &self.images {
            image |= group[squares as usize % 16];
            squares >>= 4;
        }
        image
    }

    pub(crate) fn undo(&self, squares: u64) -> u64 {
        indices(squares).fold(0, |source, index| source | 1 << self.sources[index])
    }
}

/// Every symmetry of one board size, the identity first: eight if it is square, otherwise four.
pub(crate) struct Symmetries(Vec<Symmetry>);

impl Symmetries {
    pub(crate) fn of(size: Size) -> Symmetries {
        let count = if size.rows() == size.columns() { 8 } else { 4 };
        let nth = |n: u8| Symmetry::new(size, n & 4 != 0, n & 2 != 0, n & 1 != 0);
        Symmetries((0..count).map(nth).collect())
    }

    /// The least image of a pair of square sets, and the symmetry that produces it.
    pub(crate) fn canonical(&self, first: u64, second: u64) -> ([u64; 2], &Symmetry) {
        let mut least = ([first, second], &self.0[0]);
        for symmetry in &self.0[1..] {
            let first = symmetry.apply(first);
            if first <= least.0[0] {
                let image = [first, symmetry.apply(second)];
                if image < least.0 {
                    least = (image, symmetry);
                }
            }
        }
        least
    }
}
