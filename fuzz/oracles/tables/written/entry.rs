//! One record of a written file.

use arbitrary::Arbitrary;
use oxo_judge::{Board, Size};
use serde_json::{Value, json};

use super::layout::{Container, Field};
use crate::common::plain::Grid;
use crate::tables::signs::Signs;

/// What one format or another gives a meaning, and a little that none does.
const PIECES: [&str; 25] = [
    "\"", ",", ";", "\t", "\n", "\\", "'", "|", "%", "\n% ", "\n```", "{", "]", "=", "@", " ", "é",
    "n", "text", "7", "+", "-", ":", "\x1b", "\u{202e}",
];

#[derive(Arbitrary, Debug)]
pub(super) struct Entry {
    squares: [u8; 9],
    spelling: u8,
    note: Vec<u8>,
    pub damage: Option<Damage>,
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Damage {
    BadSquare(u8),
    /// A cell too many, or in JSON a comma.
    Extra,
}

impl Entry {
    fn grid(&self) -> Grid {
        let mut squares = self.squares.map(|square| b".XO"[usize::from(square % 3)]);
        // Nothing but empty cells would be missing data.
        squares[4] = b"XO"[usize::from(self.squares[4] % 2)];
        Grid { size: Size::CLASSIC, squares: squares.into() }
    }

    /// Its board, or the code of its fault.
    pub fn expected(&self, damage: Option<Damage>) -> Result<Board, &'static str> {
        match damage {
            None => Ok(self.grid().board()),
            Some(Damage::BadSquare(_)) => Err("bad-square"),
            Some(Damage::Extra) => Err("bad-record"),
        }
    }

    pub fn note(&self, container: Container) -> String {
        let pieces = self.note.iter().take(4).map(|&it| PIECES[usize::from(it) % PIECES.len()]);
        let note = String::from_iter(pieces);
        match container {
            // Markdown has no way to write these.
            Container::Markdown => note.replace(['\n', '\\', '`'], "").trim().into(),
            _ => note,
        }
    }

    /// The value of `field` in the `nth` record.
    pub fn value(
        &self,
        field: Field,
        nth: usize,
        signs: Signs,
        container: Container,
        damage: Option<Damage>,
    ) -> Value {
        let grid = self.grid();
        let sign = |grid: &Grid, index: usize| match damage {
            Some(Damage::BadSquare(at)) if usize::from(at % 9) == index => "Z",
            _ => signs.write(grid.squares[index], index, usize::from(self.spelling) + index),
        };
        let board = |grid: &Grid| {
            let squares = Vec::from_iter((0..9).map(|index| sign(grid, index)));
            let are_letters = squares.iter().all(|it| it.len() == 1 && *it != " ");
            match self.spelling % 3 {
                0 if are_letters => json!(squares.concat()),
                1 => json!(Vec::from_iter(squares.chunks(3))),
                _ => json!(squares),
            }
        };
        match field {
            Field::Id => json!(100 + nth),
            Field::Note => json!(self.note(container)),
            Field::Board => board(&grid),
            Field::OtherBoard => board(&grid.mirrored().with(4, b'.')),
            Field::Square(index) => json!(sign(&grid, index)),
        }
    }
}

/// `cells` as a row of a table.
pub(super) fn row(cells: &[String], container: Container) -> String {
    let each = |write: &dyn Fn(&String) -> String| Vec::from_iter(cells.iter().map(write));
    match container.separator() {
        Some(separator) => {
            let quoted = |cell: &String| match cell.contains(['"', '\n', separator]) {
                true => format!("\"{}\"", cell.replace('"', "\"\"")),
                false => cell.clone(),
            };
            each(&quoted).join(&separator.to_string())
        }
        None if container == Container::Markdown => {
            format!("| {} |", each(&|cell| cell.replace('|', "\\|")).join(" | "))
        }
        None => {
            let escaped = |cell: &String| {
                cell.replace('\\', "\\\\").replace('\'', "\\'").replace('\n', "\\n")
            };
            let is_word = |cell: &String| {
                !cell.starts_with('%')
                    && !cell.contains([' ', '\t', '\n', ',', '\'', '"', '{', '}'])
            };
            let value = |cell: &String| match is_word(cell) {
                true => cell.clone(),
                false => format!("'{}'", escaped(cell)),
            };
            // With no comma after it, an empty last value could not be told from none.
            let end = if cells.last().is_some_and(String::is_empty) { "," } else { "" };
            each(&value).join(", ") + end + " % checked"
        }
    }
}
