//! The solver's baseline: textbook alpha-beta on bitboards, with a table of bounds as large as the
//! solver's, and moves tried from the centre outwards.

use std::time::Instant;

use oxo_judge::Size;

#[derive(Clone, Copy, Default)]
struct Entry {
    key: [u64; 2],
    bounds: Option<(i8, i8)>,
}

pub struct PlainSearch {
    /// Each square, the most connected first, with the lines through it.
    squares: Vec<(u64, Vec<u64>)>,
    table: Vec<Entry>,
    deadline: Instant,
    pub nodes: u64,
}

impl PlainSearch {
    pub fn new(size: Size, deadline: Instant) -> PlainSearch {
        let (rows, columns) = (size.rows() as i32, size.columns() as i32);
        let line_from = |start: i32, (down, right): (i32, i32)| {
            (0..size.line() as i32).try_fold(0u64, |line, nth| {
                let (row, column) = (start / columns + nth * down, start % columns + nth * right);
                (row < rows && (0..columns).contains(&column))
                    .then(|| line | 1 << (row * columns + column))
            })
        };
        let directions = [(0, 1), (1, 0), (1, 1), (1, -1)];
        let lines: Vec<u64> = (0..rows * columns)
            .flat_map(|start| directions.map(|step| line_from(start, step)))
            .flatten()
            .collect();
        let through = |square: u64| {
            (square, lines.iter().copied().filter(|line| line & square != 0).collect::<Vec<_>>())
        };
        let mut squares: Vec<_> = (0..rows * columns).map(|index| through(1 << index)).collect();
        squares.sort_by_key(|(_, lines)| std::cmp::Reverse(lines.len()));
        PlainSearch {
            squares,
            table: vec![Entry::default(); (64 << 20) / size_of::<Entry>()],
            deadline,
            nodes: 0,
        }
    }

    /// The value for `mover`, or `None` past the deadline.
    pub fn value(&mut self, mover: u64, waiter: u64, mut alpha: i8, mut beta: i8) -> Option<i8> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(4096) && Instant::now() > self.deadline {
            return None;
        }
        let is_blank = |square: u64| (mover | waiter) & square == 0;
        let wins = |(square, lines): &(u64, Vec<u64>)| {
            is_blank(*square) && lines.iter().any(|line| line & !mover == *square)
        };
        if self.squares.iter().any(wins) {
            return Some(1);
        }
        let hash = (mover.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ waiter)
            .wrapping_mul(0xd1b5_4a32_d192_ed03);
        let slot = (hash >> 32) as usize % self.table.len();
        let known = self.table[slot];
        let (lower, upper) =
            known.bounds.filter(|_| known.key == [mover, waiter]).unwrap_or((-1, 1));
        (alpha, beta) = (alpha.max(lower), beta.min(upper));
        if alpha >= beta {
            return Some(if lower >= beta { lower } else { upper });
        }
        let mut best = None;
        for index in 0..self.squares.len() {
            let square = self.squares[index].0;
            if is_blank(square) && best < Some(beta) {
                best = best.max(Some(-self.value(
                    waiter,
                    mover | square,
                    -beta,
                    -alpha.max(best.unwrap_or(-1)),
                )?));
            }
        }
        let best = best.unwrap_or(0);
        let bounds =
            (if best > alpha { best } else { lower }, if best < beta { best } else { upper });
        self.table[slot] = Entry { key: [mover, waiter], bounds: Some(bounds) };
        Some(best)
    }
}
