//! Squares, sizes and problems as text, and back.

use std::fmt;
use std::str::FromStr;

use crate::game::{Size, SizeError, Square};
use crate::problem::Problem;

/// Why a string is no [`Square`], [`Size`] or [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// It does not have this form.
    #[error("expected {0}")]
    Expected(&'static str),
    /// It names a size that is impossible.
    #[error(transparent)]
    Size(#[from] SizeError),
}

/// The column as in a spreadsheet, then the row from 1 at the top: `a1` is the top left corner.
impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", column_name(self.column), u64::from(self.row) + 1)
    }
}

impl Square {
    /// This square, unless it has no name.
    pub(crate) fn named(self) -> Option<Square> {
        (self != Square::NOWHERE).then_some(self)
    }

    /// The same name, for the millions in a table of facts.
    #[inline]
    pub(crate) fn write_name(self, out: &mut Vec<u8>) {
        if self.column < 26 && self.row < 9 {
            out.extend_from_slice(&[b'a' + self.column as u8, b'1' + self.row as u8]);
        } else {
            out.extend(self.to_string().bytes());
        }
    }
}

pub(super) fn column_name(column: u32) -> String {
    let letter = char::from(b'a' + (column % 26) as u8);
    match column / 26 {
        0 => letter.to_string(),
        higher => format!("{}{letter}", column_name(higher - 1)),
    }
}

/// A name such as `b2`, in either case.
///
/// ```
/// use oxo_judge::Square;
///
/// assert_eq!("B3".parse(), Ok(Square { row: 2, column: 1 }));
/// ```
impl FromStr for Square {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Square, ParseError> {
        let digits = name.trim_start_matches(|sign: char| sign.is_ascii_alphabetic());
        let letters = &name[..name.len() - digits.len()];
        let column = letters.bytes().try_fold(0u64, |column, letter| {
            column.checked_mul(26)?.checked_add(u64::from(letter.to_ascii_lowercase() - b'a') + 1)
        });
        let from_zero = |number: Option<u64>| u32::try_from(number?.checked_sub(1)?).ok();
        match (from_zero(number(digits)), from_zero(column)) {
            (Some(row), Some(column)) => Ok(Square { row, column }),
            _ => Err(ParseError::Expected("a column's letter and a row's number, such as b2")),
        }
    }
}

/// `4x5 with 4 in a row`, as a size displays, or `4,5,4`. Where three in a row is the natural
/// game, because a side is shorter than 4, `3x5` is enough.
///
/// ```
/// use oxo_judge::Size;
///
/// assert_eq!("3x3".parse(), Ok(Size::CLASSIC));
/// assert_eq!("4x5 with 4 in a row".parse::<Size>(), "4,5,4".parse());
/// assert!("4x5".parse::<Size>().is_err());
/// ```
impl FromStr for Size {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Size, ParseError> {
        let in_words = text.strip_suffix(" in a row").and_then(|text| text.split_once(" with "));
        let stated = |shape: Option<(u32, u32)>, line: &str| shape.zip(number(line).map(Some));
        let numbers = match (in_words, &text.split(',').collect::<Vec<_>>()[..]) {
            (Some((shape, line)), _) => stated(Size::shape(shape), line),
            (None, &[rows, columns, line]) => stated(number(rows).zip(number(columns)), line),
            (None, _) => Size::shape(text).map(|shape| (shape, None)),
        };
        let expected = "rows, columns and how many in a row win, such as 4x5 with 4 in a row";
        let ((rows, columns), line) = numbers.ok_or(ParseError::Expected(expected))?;
        Ok(Size::as_given(rows, columns, line)?)
    }
}

impl Size {
    /// The rows and columns in `4x5`.
    pub(crate) fn shape(text: &str) -> Option<(u32, u32)> {
        let (rows, columns) = text.split_once(['x', 'X', '×'])?;
        rows.parse().ok().zip(columns.parse().ok())
    }
}

/// `winner` or `final-state`.
impl FromStr for Problem {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Problem, ParseError> {
        let named = Problem::ALL.into_iter().find(|problem| problem.name() == name);
        named.ok_or(ParseError::Expected("winner or final-state"))
    }
}

fn number<T: FromStr>(digits: &str) -> Option<T> {
    digits.trim().parse().ok().filter(|_| !digits.contains('+'))
}
