//! The shape of a board, and the lines that it holds.

use std::fmt;

use super::SquareSet;

/// The shape of a game: the board's rows and columns, and how many marks in a row win.
///
/// ```
/// use oxo_judge::Size;
///
/// assert_eq!(Size::new(3, 3, 3), Ok(Size::CLASSIC));
/// assert_eq!(Size::new(4, 7, 4)?.squares(), 28);
/// assert!(Size::new(9, 9, 5).is_err());
/// # Ok::<(), oxo_judge::SizeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    rows: u8,
    columns: u8,
    line: u8,
}

/// Why a [`Size`] is impossible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SizeError {
    /// There are no rows or no columns.
    #[error("a board needs at least one row and one column")]
    NoSquares,
    /// There are more squares than a bitboard holds.
    #[error("a {rows}x{columns} board has more than the limit of 64 squares")]
    TooManySquares {
        /// The rows asked for.
        rows: u32,
        /// The columns asked for.
        columns: u32,
    },
    /// The winning line is empty, or longer than both sides of the board.
    #[error("a line of {line} is impossible on this board: it must be from 1 to {longest}")]
    LineDoesNotFit {
        /// The length asked for.
        line: u32,
        /// The longer side of the board.
        longest: u32,
    },
    /// No line was given for a board on which three in a row is seldom what is meant.
    #[error("a {rows}x{columns} board needs a line, to say how many in a row win")]
    NeedsLine {
        /// The rows asked for.
        rows: u32,
        /// The columns asked for.
        columns: u32,
    },
}

/// For each width, the squares of the first column, continued to the end of the bitboard.
const FIRST_COLUMN: [u64; 65] = {
    let mut table = [0; 65];
    let mut columns = 1;
    while columns <= 64 {
        let mut index = 0;
        while index < 64 {
            table[columns] |= 1 << index;
            index += columns;
        }
        columns += 1;
    }
    table
};

impl Size {
    /// Ordinary tic-tac-toe: 3×3, three in a row.
    pub const CLASSIC: Size = Size { rows: 3, columns: 3, line: 3 };

    /// A board of `rows` by `columns`, on which `line` marks in a row win.
    ///
    /// # Errors
    ///
    /// If the board has no squares or more than 64, or if no such line fits on it.
    pub fn new(rows: u32, columns: u32, line: u32) -> Result<Size, SizeError> {
        let longest = rows.max(columns);
        match u64::from(rows) * u64::from(columns) {
            0 => Err(SizeError::NoSquares),
            65.. => Err(SizeError::TooManySquares { rows, columns }),
            _ if line == 0 || line > longest => Err(SizeError::LineDoesNotFit { line, longest }),
            _ => Ok(Size { rows: rows as u8, columns: columns as u8, line: line as u8 }),
        }
    }

    /// The size that a user gave. The `line` may be left out for 3, unless both sides are 4 or more.
    pub(crate) fn as_given(rows: u32, columns: u32, line: Option<u32>) -> Result<Size, SizeError> {
        let size = Size::new(rows, columns, line.unwrap_or(Size::CLASSIC.line()))?;
        if line.is_none() && rows.min(columns) >= 4 {
            return Err(SizeError::NeedsLine { rows, columns });
        }
        Ok(size)
    }

    /// The number of rows.
    pub const fn rows(self) -> u32 {
        self.rows as u32
    }

    /// The number of columns.
    pub const fn columns(self) -> u32 {
        self.columns as u32
    }

    /// How many marks in a row win.
    pub const fn line(self) -> u32 {
        self.line as u32
    }

    /// The number of squares.
    pub const fn squares(self) -> u32 {
        self.rows() * self.columns()
    }

    pub(crate) const fn all_squares(self) -> SquareSet {
        SquareSet(u64::MAX >> (64 - self.squares()))
    }

    /// Whether `marks` holds a winning line.
    pub(crate) fn has_line(self, marks: SquareSet) -> bool {
        // As a constant, the classic size folds into a few shifts.
        let directions = match self {
            Size::CLASSIC => Size::CLASSIC.line_starts(marks),
            _ => self.line_starts(marks),
        };
        directions.iter().any(|(_, starts)| !starts.is_empty())
    }

    /// Every winning line that lies wholly within `squares`.
    pub(crate) fn lines_within(self, squares: SquareSet) -> impl Iterator<Item = SquareSet> {
        self.line_starts(squares).into_iter().flat_map(move |(step, starts)| {
            starts.indices().map(move |start| {
                (0..self.line())
                    .fold(SquareSet::EMPTY, |line, nth| line.with(start + (nth * step) as usize))
            })
        })
    }

    /// For each direction: the distance between the bits of a line, and the squares of `squares` at
    /// which a whole line begins.
    #[inline(always)]
    fn line_starts(self, squares: SquareSet) -> [(u32, SquareSet); 4] {
        let (rows, columns, line) = (self.rows(), self.columns(), self.line());
        let fits_across = line <= columns;
        // A line of one square points in every direction, and must be counted once.
        let fits_down = line <= rows && line > 1;
        // Rows have no padding between them, so a line must start where it cannot wrap round.
        let first_row = if fits_across { u64::MAX >> (63 - (columns - line)) } else { 0 };
        let room_to_right = FIRST_COLUMN[columns as usize].wrapping_mul(first_row);
        let room_to_left = room_to_right << (line - 1);
        let starts = |fits: bool, step: u32, room: u64| {
            let whole = || (0..line).fold(room, |starts, nth| starts & squares.0 >> (nth * step));
            (step, SquareSet(if fits { whole() } else { 0 }))
        };
        [
            starts(fits_across, 1, room_to_right),
            starts(fits_down, columns, u64::MAX),
            starts(fits_across && fits_down, columns + 1, room_to_right),
            starts(fits_across && fits_down, columns - 1, room_to_left),
        ]
    }
}

impl Default for Size {
    fn default() -> Size {
        Size::CLASSIC
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{} with {} in a row", self.rows, self.columns, self.line)
    }
}
