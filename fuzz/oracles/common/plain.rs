//! The rules written plainly, on letters, sharing no logic with the engine.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use oxo_judge::{Board, Outcome, Player, Size, Square};

/// Squares are `X`, `O` or `.`, row by row.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Grid {
    pub size: Size,
    pub squares: Vec<u8>,
}

impl std::fmt::Debug for Grid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let rows: Vec<_> = self
            .squares
            .chunks(self.size.columns() as usize)
            .map(String::from_utf8_lossy)
            .collect();
        write!(f, "{} on {}", rows.join("/"), self.size)
    }
}

/// Every line of a size as a set of squares, found by walking from each square in each direction.
pub(crate) fn lines_of(size: Size) -> &'static [u64] {
    static KNOWN: Mutex<BTreeMap<[u32; 3], &[u64]>> = Mutex::new(BTreeMap::new());
    thread_local!(static LATEST: Cell<Option<(Size, &'static [u64])>> = const { Cell::new(None) });
    if let Some((_, lines)) = LATEST.get().filter(|&(latest, _)| latest == size) {
        return lines;
    }
    let (rows, columns) = (size.rows() as i32, size.columns() as i32);
    let line = |start: i32, (down, right): (i32, i32)| {
        (0..size.line() as i32).try_fold(0u64, |line, nth| {
            let (row, column) = (start / columns + nth * down, start % columns + nth * right);
            (row < rows && (0..columns).contains(&column))
                .then(|| line | 1 << (row * columns + column))
        })
    };
    let all = || -> &'static [u64] {
        let lines = (0..rows * columns)
            .flat_map(|start| [(0, 1), (1, 0), (1, 1), (1, -1)].map(|step| line(start, step)));
        Vec::from_iter(lines.flatten().collect::<BTreeSet<u64>>()).leak()
    };
    let key = [size.rows(), size.columns(), size.line()];
    let lines =
        *KNOWN.lock().expect("nothing panics under this lock").entry(key).or_insert_with(all);
    LATEST.set(Some((size, lines)));
    lines
}

/// Each square of `set`, as a set of one.
pub(crate) fn squares_in(set: u64) -> impl Iterator<Item = u64> {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest & rest.wrapping_neg())
}

/// Minimax over every move but those after a win: 1 if the mover wins, -1 if it loses, 0 for a draw.
/// It keeps the value of each of the 3^n ways to fill the n blanks, so n must be small.
pub(crate) struct Minimax {
    blanks: Vec<u64>,
    /// For each side, the sets of blanks, by their order here, that would give it a line.
    wins: [Vec<bool>; 2],
    known: Vec<i8>,
}

impl Minimax {
    pub fn new(size: Size, mover: u64, waiter: u64) -> Minimax {
        let all = u64::MAX >> (64 - size.squares());
        let blanks: Vec<u64> = squares_in(all & !(mover | waiter)).collect();
        let wins = [(mover, waiter), (waiter, mover)].map(|(own, other)| {
            let mut wins = vec![false; 1 << blanks.len()];
            for line in
                lines_of(size).iter().filter(|&line| line & other == 0).map(|line| line & !own)
            {
                wins[blanks
                    .iter()
                    .rev()
                    .fold(0, |set, blank| set << 1 | usize::from(line & blank != 0))] = true;
            }
            for bit in 0..blanks.len() {
                for halves in wins.chunks_exact_mut(2 << bit) {
                    let (without, with) = halves.split_at_mut(1 << bit);
                    with.iter_mut().zip(without).for_each(|(with, without)| *with |= *without);
                }
            }
            wins
        });
        Minimax { known: vec![2; 3usize.pow(blanks.len() as u32)], blanks, wins }
    }

    pub fn value(&mut self) -> i8 {
        self.search(0, [0, 0], 0)
    }

    fn search(&mut self, side: usize, [own, other]: [usize; 2], key: usize) -> i8 {
        if self.known[key] == 2 {
            let free = ((1 << self.blanks.len()) - 1) & !(own | other);
            let mut best = if free == 0 { 0 } else { -1 };
            if squares_in(free as u64).any(|square| self.wins[side][own | square as usize]) {
                best = 1;
            }
            for square in squares_in(free as u64) {
                if best < 1 {
                    let key = key + (side + 1) * 3usize.pow(square.trailing_zeros());
                    best = best.max(-self.search(1 - side, [other, own | square as usize], key));
                }
            }
            self.known[key] = best;
        }
        self.known[key]
    }
}

/// Whether `marks` holds a line. It has no branch, which a fuzzer's instrumentation would slow.
pub(crate) fn holds_line(size: Size, marks: u64) -> bool {
    lines_of(size).iter().fold(false, |any, line| any | (line & !marks == 0))
}

impl Grid {
    pub fn marks(&self, mark: u8) -> u64 {
        self.squares.iter().rev().fold(0, |bits, &square| bits << 1 | u64::from(square == mark))
    }

    pub fn empty(size: Size) -> Grid {
        Grid { size, squares: vec![b'.'; size.squares() as usize] }
    }

    pub fn board(&self) -> Board {
        Board::from_bitboards(self.size, self.marks(b'X'), self.marks(b'O'))
            .expect("a grid is a board")
    }

    pub fn count(&self, mark: u8) -> usize {
        self.squares.iter().filter(|&&square| square == mark).count()
    }

    pub fn holding(&self, mark: u8) -> Vec<usize> {
        (0..self.squares.len()).filter(|&index| self.squares[index] == mark).collect()
    }

    /// Moves that lead to it. Since it has no line, its marks can be played in any order.
    pub fn opening(&self) -> Vec<usize> {
        let sides = [self.holding(b'X'), self.holding(b'O')];
        (0..).map_while(|ply: usize| sides[ply % 2].get(ply / 2).copied()).collect()
    }

    pub fn square(&self, index: usize) -> Square {
        Square {
            row: index as u32 / self.size.columns(),
            column: index as u32 % self.size.columns(),
        }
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

    pub fn has_line(&self, mark: u8) -> bool {
        holds_line(self.size, self.marks(mark))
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
        let [last, other] =
            if self.mover() == b'X' { *b"OX" } else { *b"XO" }.map(|mark| self.marks(mark));
        if !self.has_possible_counts() || holds_line(self.size, other) {
            return false;
        }
        // With no line on the board, any move can be taken back, and that leaves no line either.
        last == 0 || squares_in(last).any(|square| !holds_line(self.size, last ^ square))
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
