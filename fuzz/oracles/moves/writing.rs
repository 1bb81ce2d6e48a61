//! Moves as programs and people write them.

use arbitrary::Arbitrary;
use oxo_judge::{Notation, Size, Square};

pub(super) const NOTATIONS: [Notation; 5] =
    [Notation::Name, Notation::Index0, Notation::Index1, Notation::Pair0, Notation::Pair1];

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) struct Style {
    notation: u8,
    gap: u8,
    pair: u8,
    wrapper: u8,
    is_numbered: bool,
    is_upper_case: bool,
    closing: u8,
    /// The move that is replaced by something that is none.
    spoiled: u8,
}

fn pick<T: Copy>(choices: &[T], choice: u8) -> T {
    choices[usize::from(choice) % choices.len()]
}

impl Style {
    pub fn notation(self) -> Notation {
        pick(&NOTATIONS, self.notation)
    }

    /// Within a file, quotes round a line would be those of a cell.
    #[cfg(feature = "tables")]
    pub fn without_quotes(self) -> Style {
        Style { wrapper: self.wrapper % 3, ..self }
    }

    pub fn word(self, Square { row, column }: Square, size: Size) -> String {
        let pair = |row: u32, column: u32| {
            let [open, gap, close] =
                pick(&[["", ",", ""], ["(", ", ", ")"], ["[", ",", "]"]], self.pair);
            format!("{open}{row}{gap}{column}{close}")
        };
        let letter =
            |nth: u32| char::from(if self.is_upper_case { b'A' } else { b'a' } + nth as u8);
        match self.notation() {
            Notation::Index0 => (row * size.columns() + column).to_string(),
            Notation::Index1 => (row * size.columns() + column + 1).to_string(),
            Notation::Pair0 => pair(row, column),
            Notation::Pair1 => pair(row + 1, column + 1),
            _ if column < 26 => format!("{}{}", letter(column), row + 1),
            _ => format!("{}{}{}", letter(column / 26 - 1), letter(column % 26), row + 1),
        }
    }

    pub fn line(self, words: &[String]) -> String {
        let numbered = |(ply, word): (usize, &String)| match self.is_numbered && ply % 2 == 0 {
            true => format!("{}. {word}", ply / 2 + 1),
            false => word.clone(),
        };
        let moves: Vec<String> = words.iter().enumerate().map(numbered).collect();
        let moves = moves.join(pick(&[" ", ",", ", ", "\t", ";", "  "], self.gap));
        let closing = pick(&["", "", " ?", ",,,", ",?,?", " "], self.closing);
        let [open, close] = pick(&[["", ""], ["[", "]"], ["(", ")"], ["\"", "\""]], self.wrapper);
        format!("{open}{moves}{closing}{close}")
    }

    /// The squares that `indices` stand for, which Oxo has then been seen to read.
    pub fn check_reading(self, indices: &[usize], size: Size) -> Vec<Square> {
        let square = |&index: &usize| Square {
            row: index as u32 / size.columns(),
            column: index as u32 % size.columns(),
        };
        let squares: Vec<Square> = indices.iter().map(square).collect();
        let mut words: Vec<String> =
            squares.iter().map(|&square| self.word(square, size)).collect();
        let line = self.line(&words);
        assert_eq!(self.notation().read_game(&line, size).as_ref(), Ok(&squares), "{line}");
        if let Some(word) = words.get_mut(usize::from(self.spoiled)) {
            *word = pick(&["x", "4.5", "b", "2b", "(1", "é1", "Xb2"], self.pair).into();
            let line = self.line(&words);
            let read = self.notation().read_game(&line, size);
            assert!(read.is_err_and(|why| why.code() == "bad-move"), "{line}");
        }
        squares
    }
}
