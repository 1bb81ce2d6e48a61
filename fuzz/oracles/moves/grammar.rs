//! The grammar of a list of moves, as `docs/moves.md` gives it, over words that are already known.

use arbitrary::Arbitrary;
use oxo_judge::{Notation, Size, Square};

use crate::common::inputs::near_miss;

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Number(u8, Spelling),
    Name(u8, u8),
    Dashed(u8, u8),
    MoveNumber(u8),
    Comma,
    Semicolon,
    Open(bool),
    Close(bool),
    Absent(u8),
    /// One slip away from an absence.
    Junk(u8),
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spelling {
    Plain,
    Pandas,
    Numpy,
}

use Token::{Absent, Close, Comma, Dashed, Junk, MoveNumber, Name, Number, Open, Semicolon};

impl Token {
    fn text(self) -> String {
        match self {
            Number(number, Spelling::Plain) => number.to_string(),
            Number(number, Spelling::Pandas) => format!("{number}.0"),
            Number(number, Spelling::Numpy) => {
                format!("{:.18e}", f64::from(number)).replace('e', "e+0")
            }
            Name(row, column) => {
                format!("{}{}", char::from(b'a' + column % 26), u32::from(row) + 1)
            }
            Dashed(row, column) => format!("{row}-{column}"),
            MoveNumber(number) => format!("{}.", number % 3),
            Comma => ",".into(),
            Semicolon => ";".into(),
            Open(is_round) => if is_round { "(" } else { "[" }.into(),
            Close(is_round) => if is_round { ")" } else { "]" }.into(),
            Absent(nth) => ["?", "null", "None", "NaN", "NA"][usize::from(nth % 5)].into(),
            Junk(nth) => near_miss(["null", "None", "??x"][usize::from(nth % 3)], nth / 3),
        }
    }
}

pub(super) fn check(tokens: &[Token], notation: Notation, size: Size) {
    let text = tokens.iter().map(|token| token.text()).collect::<Vec<_>>().join(" ");
    let expected = game(unwrapped(tokens), notation, size);
    assert_eq!(notation.read_game(&text, size).ok(), expected, "{text} as {notation}");
}

fn unwrapped(tokens: &[Token]) -> &[Token] {
    let [Open(first), inner @ .., Close(last)] = tokens else { return tokens };
    let depth = |end: usize| {
        let count = |test: fn(&Token) -> bool| inner[..end].iter().filter(|it| test(it)).count();
        count(|it| matches!(it, Open(_))).checked_sub(count(|it| matches!(it, Close(_))))
    };
    let is_balanced =
        (0..inner.len()).all(|end| depth(end).is_some()) && depth(inner.len()) == Some(0);
    if first == last && is_balanced { inner } else { tokens }
}

fn game(mut tokens: &[Token], notation: Notation, size: Size) -> Option<Vec<Square>> {
    let (mut moves, mut gaps) = (Vec::new(), Vec::new());
    loop {
        if tokens.iter().all(|token| matches!(token, Comma | Semicolon | Absent(_))) {
            return gaps
                .windows(2)
                .all(|pair: &[Option<Token>]| pair[0] == pair[1])
                .then_some(moves);
        }
        if let [Comma | Semicolon, rest @ ..] = tokens
            && !moves.is_empty()
        {
            tokens = rest;
        }
        if let [MoveNumber(number), rest @ ..] = tokens
            && (number % 3 == 1 || !moves.is_empty())
        {
            tokens = rest;
        }
        let origin = u32::from(matches!(notation, Notation::Index1 | Notation::Pair1));
        let pair = |row: u8, column: u8| {
            let from_zero = |number: u8| u32::from(number).checked_sub(origin);
            square(from_zero(row).zip(from_zero(column)))
        };
        let is_pair = matches!(notation, Notation::Pair0 | Notation::Pair1);
        let (played, length) = match *tokens {
            [Name(row, column), ..] if notation == Notation::Name => {
                (square(Some((row.into(), (column % 26).into()))), 1)
            }
            [Number(index, _), ..] if matches!(notation, Notation::Index0 | Notation::Index1) => {
                let index = u32::from(index).checked_sub(origin);
                (square(index.map(|it| (it / size.columns(), it % size.columns()))), 1)
            }
            _ if !is_pair => return None,
            [Dashed(row, column), ..] => (pair(row, column), 1),
            [
                Open(open),
                Number(row, _),
                Comma | Semicolon,
                Number(column, _),
                Close(close),
                ..,
            ] if open == close => (pair(row, column), 5),
            [Open(open), Number(row, _), Number(column, _), Close(close), ..] if open == close => {
                (pair(row, column), 4)
            }
            [Number(row, _), gap @ (Comma | Semicolon), Number(column, _), ..] => {
                gaps.push(Some(gap));
                (pair(row, column), 3)
            }
            [Number(row, _), Number(column, _), ..] => {
                gaps.push(None);
                (pair(row, column), 2)
            }
            _ => return None,
        };
        moves.push(played);
        tokens = &tokens[length..];
    }
}

/// A number before the first square's gives one that no board has.
pub(super) fn square(place: Option<(u32, u32)>) -> Square {
    let (row, column) = place.unwrap_or((u32::MAX, u32::MAX));
    Square { row, column }
}
