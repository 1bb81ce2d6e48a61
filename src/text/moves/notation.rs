//! Words to moves.

use std::fmt;
use std::str::FromStr;

use super::words::{Word, padding_length, words};
use crate::game::{Size, Square};
use crate::text::{Code, Diagnostic, ParseError, Setting, excerpt};

/// How a move is written. Sources disagree on what numbers mean, so that is never guessed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// The column, then the row from the top, in either case. The centre of 3×3 is `b2`.
    #[default]
    Name,
    /// Row by row from 0. The centre is `4`.
    Index0,
    /// Row by row from 1. The centre is `5`.
    Index1,
    /// The row, then the column, from 0. The centre is `1,1`, `1-1`, `(1, 1)` or `[1,1]`.
    Pair0,
    /// The same from 1. The centre is `2,2`.
    Pair1,
}

/// Where reading stopped, and what should have stood there.
struct Miss<'a> {
    found: Word<'a>,
    expected: Expected,
}

enum Expected {
    Move,
    /// The number 1, since this is the first move.
    FirstNumber,
    /// Nothing, since the game has been ended.
    End,
}

impl Notation {
    pub(crate) const ALL: [Notation; 5] =
        [Notation::Name, Notation::Index0, Notation::Index1, Notation::Pair0, Notation::Pair1];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Notation::Name => "name",
            Notation::Index0 => "index0",
            Notation::Index1 => "index1",
            Notation::Pair0 => "pair0",
            Notation::Pair1 => "pair1",
        }
    }

    pub(crate) const fn is_pair(self) -> bool {
        matches!(self, Notation::Pair0 | Notation::Pair1)
    }

    fn first_number(self) -> i64 {
        i64::from(matches!(self, Notation::Index1 | Notation::Pair1))
    }

    /// The moves in `text`: parted by spaces or commas, with or without brackets round them and
    /// move numbers such as `1.`. An empty field or `?` ends the game. A move that is off the board
    /// is still a move, and one before the first square is [`Square::NOWHERE`].
    ///
    /// ```
    /// use oxo_judge::{Notation, Size};
    ///
    /// let by_name = Notation::Name.read_game("1. b2 a1 2. c3", Size::CLASSIC)?;
    /// assert_eq!(Notation::Pair0.read_game("[[1,1],[0,0],[2,2]]", Size::CLASSIC)?, by_name);
    /// assert!(Notation::Name.read_game("5 1 9", Size::CLASSIC).is_err());
    /// # Ok::<(), oxo_judge::Diagnostic>(())
    /// ```
    ///
    /// # Errors
    ///
    /// At the first word that is no move, with the notations that would fit.
    pub fn read_game(self, text: &str, size: Size) -> Result<Vec<Square>, Diagnostic> {
        self.read_padded(text, size, "")
    }

    /// The same, where `padding` also ends the game.
    pub(crate) fn read_padded(
        self,
        text: &str,
        size: Size,
        padding: &str,
    ) -> Result<Vec<Square>, Diagnostic> {
        self.moves(&words(text), size, &words(padding))
            .map_err(|miss| self.describe(&miss, text, size))
    }

    /// The same for at most one move.
    pub(crate) fn read_move(self, text: &str, size: Size) -> Result<Option<Square>, Diagnostic> {
        let moves = self.read_game(text, size)?;
        if moves.len() <= 1 {
            return Ok(moves.first().copied());
        }
        let message = format!("expected one move, found {}", moves.len());
        let fault = suggest_notations(Diagnostic::new(Code::BadMove, message, ""), text, size, 1);
        Err(fault.suggest("to grade whole games, use", Setting::Games))
    }

    /// How many moves `text` holds, if it is a game with none off the board.
    pub(crate) fn moves_on_board(self, text: &str, size: Size) -> Option<usize> {
        let moves = self.moves(&words(text), size, &[]).ok()?;
        moves.iter().all(|square| square.index(size).is_some()).then_some(moves.len())
    }

    fn moves<'a>(
        self,
        mut words: &[Word<'a>],
        size: Size,
        padding: &[Word<'_>],
    ) -> Result<Vec<Square>, Miss<'a>> {
        let mut moves = Vec::with_capacity(words.len().min(size.squares() as usize));
        let (mut is_field_empty, mut has_ended) = (true, false);
        // All pairs must be parted alike, or a lost number would shift those after it.
        let mut pair_gap = None;
        while let [word, rest @ ..] = words {
            if let Some(length) = padding_length(words, padding) {
                (has_ended, words) = (true, &words[length..]);
                continue;
            } else if word.is_comma() || word.is_absence() {
                has_ended |= is_field_empty || word.is_absence();
                (is_field_empty, words) = (word.is_comma(), rest);
                continue;
            }
            let is_numbered = word.is_move_number() && !rest.is_empty();
            if is_numbered && moves.is_empty() && word.text != "1." {
                return Err(Miss { found: *word, expected: Expected::FirstNumber });
            }
            let from_move = if is_numbered { rest } else { words };
            let miss = |expected| Miss { found: from_move[0], expected };
            let (square, length) =
                self.next_move(from_move, size, &mut pair_gap).ok_or(miss(Expected::Move))?;
            if has_ended {
                return Err(miss(Expected::End));
            }
            moves.push(square);
            (is_field_empty, words) = (false, &from_move[length..]);
        }
        Ok(moves)
    }

    /// The move at the front of `words`, and how many of them it takes.
    fn next_move<'a>(
        self,
        words: &[Word<'a>],
        size: Size,
        pair_gap: &mut Option<&'a str>,
    ) -> Option<(Square, usize)> {
        // `Some(None)` for a number that no board has.
        let from_zero = |word: &Word<'_>| {
            word.number().map(|number| u32::try_from(number.checked_sub(self.first_number())?).ok())
        };
        let square = |row: Option<u32>, column: Option<u32>| {
            row.zip(column).map_or(Square::NOWHERE, |(row, column)| Square { row, column })
        };
        if self == Notation::Name {
            let square = words[0].text.parse().ok().filter(|_| !names_its_player(words[0].text));
            return Some((square?, 1));
        } else if !self.is_pair() {
            let (index, columns) = (from_zero(&words[0])?, size.columns());
            return Some((square(index.map(|it| it / columns), index.map(|it| it % columns)), 1));
        } else if let Some([row, column]) =
            words[0].halves().filter(|_| words[0].number().is_none())
        {
            return Some((square(from_zero(&row)?, from_zero(&column)?), 1));
        }
        let closing = words[0].closing_bracket();
        let brackets = usize::from(closing.is_some());
        let (row, gap, column, length) = match &words[brackets..] {
            [row, gap, column, ..] if gap.is_comma() => (row, gap.text, column, 3),
            [row, column, ..] => (row, " ", column, 2),
            _ => return None,
        };
        let is_whole = match closing {
            Some(_) => words.get(1 + length).map(|word| word.text) == closing,
            None => *pair_gap.get_or_insert(gap) == gap,
        };
        is_whole.then_some((square(from_zero(row)?, from_zero(column)?), length + 2 * brackets))
    }

    fn describe(self, miss: &Miss<'_>, text: &str, size: Size) -> Diagnostic {
        let found = excerpt(&miss.found.text.chars().take(20).collect::<Vec<_>>(), 0).text;
        let example = match self {
            Notation::Name => "a move such as b2",
            Notation::Index0 | Notation::Index1 => "the number of a square",
            Notation::Pair0 | Notation::Pair1 => "a row and a column, such as 1,2",
        };
        let (message, help) = match miss.expected {
            Expected::Move => (
                format!("expected {example}, found '{found}'"),
                "write nothing but moves, parted by spaces or commas",
            ),
            Expected::FirstNumber => (
                format!("expected a game to begin with move 1, found '{found}'"),
                "write each game on one line, and number only its moves",
            ),
            Expected::End => (
                format!(
                    "found the move '{found}' after the end of the game: an empty field, '?' or padding"
                ),
                "fill in the missing move, or delete those after it",
            ),
        };
        let offset = text[..miss.found.start].chars().count();
        let fault = Diagnostic::new(Code::BadMove, message, help).at(1, offset);
        let fault = fault.quoting(&text.chars().collect::<Vec<_>>());
        let fault = suggest_notations(fault, text, size, usize::MAX);
        let (padding, is_move) = (miss.found.text, matches!(miss.expected, Expected::End));
        match self.moves(&words(text), size, &[miss.found]) {
            Ok(moves) if !moves.is_empty() && !is_move && padding.len() <= 20 => {
                fault.suggest("if that only fills up a short game, give", Setting::padding(padding))
            }
            _ => fault,
        }
    }
}

/// `Xb2` would otherwise pass for a square in the far column `xb`, and so for an illegal move.
fn names_its_player(word: &str) -> bool {
    word.strip_prefix(['X', 'x', 'O', 'o'])
        .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}

/// Names the notations in which `text` is from one to `most` moves on the board, if there are any.
fn suggest_notations(fault: Diagnostic, text: &str, size: Size, most: usize) -> Diagnostic {
    let fits = |notation: &Notation| {
        notation.moves_on_board(text, size).is_some_and(|moves| (1..=most).contains(&moves))
    };
    let fitting: Vec<Notation> = Notation::ALL.into_iter().filter(fits).collect();
    if fitting.is_empty() {
        return fault;
    }
    fault.with_help("").suggest("say what is meant, with", Setting::Notation(fitting))
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// `name`, `index0`, `index1`, `pair0` or `pair1`.
impl FromStr for Notation {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Notation, ParseError> {
        let named = Notation::ALL.into_iter().find(|notation| notation.name() == name);
        named.ok_or(ParseError::Expected("name, index0, index1, pair0 or pair1"))
    }
}
