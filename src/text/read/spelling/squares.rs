//! The squares of one line, and what the later stages need to know about how they were written.

use crate::game::{Board, Player, Size};
use crate::text::characters::{EMOJI_SELECTOR, is_padding};
use crate::text::input::Line;
use crate::text::read::marks::{Mark, Marks};
use crate::text::read::span::Span;
use crate::text::report::Fault;

/// A fault, with its offset in the line.
pub(crate) type Miss = (usize, Fault);

/// All that decides how a line is read.
#[derive(Clone, Debug)]
pub(crate) struct Grammar {
    pub size: Size,
    pub strict: bool,
    pub marks: Marks,
    /// For the default marks, the class of each ASCII character.
    classes: &'static [u8],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Form {
    /// Squares alone, or with spaces between them.
    #[default]
    Bare,
    /// With other separators.
    Separated,
    /// In quotes or brackets.
    Wrapped,
    Drawn {
        has_outer_bars: bool,
    },
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Squares {
    /// Bit 0 is the first square.
    pub x: u64,
    pub o: u64,
    pub count: usize,
    pub form: Form,
    /// The signs that stood for a blank, as a set of the bits below.
    pub blanks: u8,
    /// Whether a blank had no sign at all, as an empty cell has none.
    pub has_unsigned_blank: bool,
    /// Where blanks are numbered, row by row and as on a keypad: the indices in a board at which these
    /// squares cannot begin, since a number would then be out of its own place.
    pub impossible_starts: [u64; 2],
}

impl Squares {
    pub const LETTER: u8 = 1;
    pub const DOT: u8 = 2;
    const UNDERSCORE: u8 = 4;
    const DASH: u8 = 8;
    /// The signs between which a file may not change.
    pub const DOT_LIKE: u8 = Self::DOT | Self::UNDERSCORE | Self::DASH;
    /// The signs that also draw ruled lines.
    pub const RULE_LIKE: u8 = Self::UNDERSCORE | Self::DASH;

    #[inline]
    pub const fn blank_bit(sign: char) -> u8 {
        match sign {
            'B' | 'b' => Self::LETTER,
            '.' => Self::DOT,
            '_' => Self::UNDERSCORE,
            '-' => Self::DASH,
            _ => 0,
        }
    }

    #[inline]
    pub fn push(&mut self, mark: Mark) {
        self.has_unsigned_blank |= mark.is_none();
        self.push_class(class_of(mark));
    }

    #[inline(always)]
    fn push_class(&mut self, class: u8) {
        // Squares past the 64th are only counted, for the message that refuses them.
        let bit = 1u64.unbounded_shl(self.count as u32);
        self.x |= bit * u64::from(class & IS_X != 0);
        self.o |= bit * u64::from(class & IS_O != 0);
        self.blanks |= class & (Self::LETTER | Self::DOT_LIKE);
        self.count += 1;
    }

    pub fn append(&mut self, more: &Squares) {
        self.x |= more.x.unbounded_shl(self.count as u32);
        self.o |= more.o.unbounded_shl(self.count as u32);
        for (ours, theirs) in self.impossible_starts.iter_mut().zip(more.impossible_starts) {
            *ours |= theirs.unbounded_shr(self.count as u32);
        }
        self.count += more.count;
        self.blanks |= more.blanks;
        self.has_unsigned_blank |= more.has_unsigned_blank;
    }

    /// Whether a B stands beside another blank, and so may be a player's mark.
    #[inline]
    pub fn has_two_blanks(&self) -> bool {
        self.blanks & Self::LETTER != 0 && (self.blanks != Self::LETTER || self.has_unsigned_blank)
    }

    /// Whether these are nothing but dashes or underscores, as a ruled line is.
    pub fn may_be_rule(&self) -> bool {
        self.x | self.o == 0
            && self.blanks != 0
            && self.blanks & !Self::RULE_LIKE == 0
            && matches!(self.form, Form::Bare | Form::Drawn { .. })
    }
}

/// A sign's class says that it is a square, and whether an X, an O or one of the signs for a blank.
/// One look-up replaces branches that no processor could predict.
const IS_X: u8 = 1 << 4;
const IS_O: u8 = 1 << 5;
const IS_SQUARE: u8 = 1 << 6;

static STRICT_CLASSES: [u8; 128] = classes(b"XxOoBb.");
static DEFAULT_CLASSES: [u8; 128] = classes(b"XxOoBb._-");

const fn classes(mut signs: &[u8]) -> [u8; 128] {
    let mut classes = [0; 128];
    while let [sign, rest @ ..] = signs {
        classes[*sign as usize] = IS_SQUARE
            | match sign.to_ascii_uppercase() {
                b'X' => IS_X,
                b'O' => IS_O,
                blank => Squares::blank_bit(blank as char),
            };
        signs = rest;
    }
    classes
}

fn class_of(mark: Mark) -> u8 {
    IS_SQUARE | mark.map_or(0, |player| if player == Player::X { IS_X } else { IS_O })
}

impl Grammar {
    pub fn new(size: Size, strict: bool, marks: Marks) -> Grammar {
        let classes: &[u8] = match (marks.are_given(), strict) {
            (true, _) => &[],
            (_, true) => &STRICT_CLASSES,
            _ => &DEFAULT_CLASSES,
        };
        Grammar { size, strict, marks, classes }
    }

    pub fn columns(&self) -> usize {
        self.size.columns() as usize
    }

    pub fn squares(&self) -> usize {
        self.size.squares() as usize
    }

    /// What `line` holds inside its padding.
    #[inline]
    pub fn content<'a>(&self, line: &Line<'a>) -> Span<'a> {
        Span { text: line.text, start: 0 }.trim(|character| self.marks.is_padding(character))
    }

    /// Whether `squares` are a whole board, and no row of a drawing that has only one.
    #[inline(always)]
    pub fn is_board_on_line(&self, squares: &Squares) -> bool {
        squares.count == self.squares() && !matches!(squares.form, Form::Drawn { .. })
    }

    /// The board whose squares these are.
    #[inline]
    pub fn board(&self, squares: &Squares) -> Result<Board, Fault> {
        let (found, size) = (squares.count, self.size);
        let board = Board::from_bitboards(size, squares.x, squares.o);
        match board.filter(|_| found == self.squares()) {
            None => Err(Fault::WrongLength { found, size }),
            Some(_) if squares.impossible_starts.iter().all(|starts| starts & 1 == 1) => {
                Err(Fault::MisplacedNumber)
            }
            // Strict reading points at the blank that the statement does not have.
            Some(_) if squares.has_two_blanks() && !self.strict => Err(Fault::TwoBlanks),
            Some(board) => Ok(board),
        }
    }

    /// Adds the square that `sign` stands for, or says that it is none.
    #[inline(always)]
    pub fn push_sign(&self, squares: &mut Squares, sign: char) -> bool {
        match self.classes.get(sign as usize) {
            Some(0) => false,
            Some(&class) => {
                squares.push_class(class);
                true
            }
            None if sign == EMOJI_SELECTOR => self.marks.are_given() && squares.count > 0,
            None => self.push_given(squares, &[sign]),
        }
    }

    /// The same for a sign of any length.
    #[inline(always)]
    pub fn push_word(&self, squares: &mut Squares, word: &[char]) -> bool {
        match word {
            &[sign] if sign != EMOJI_SELECTOR => self.push_sign(squares, sign),
            _ => self.push_given(squares, word),
        }
    }

    fn push_given(&self, squares: &mut Squares, word: &[char]) -> bool {
        let Some(sign) = self.marks.given_sign(word) else { return false };
        if let Some((nth, of)) = sign.place_in_range
            && of == self.squares()
        {
            let (row, column) = (nth / self.columns(), nth % self.columns());
            let on_keypad = (self.size.rows() as usize - 1 - row) * self.columns() + column;
            for (starts, own_place) in squares.impossible_starts.iter_mut().zip([nth, on_keypad]) {
                *starts |= !(1u64 << own_place).unbounded_shr(squares.count as u32);
            }
        }
        squares.push(sign.mark);
        true
    }

    /// Adds the one square in a cell that has two ends, where nothing at all is a blank.
    pub fn push_cell(&self, squares: &mut Squares, cell: Span<'_>) -> Result<(), Miss> {
        let word = cell.trim(is_padding);
        if word.text.is_empty() {
            squares.push(None);
        } else if !self.push_word(squares, word.text) {
            return Err(self.stranger(word).unwrap_or((word.start + 1, Fault::CrowdedCell)));
        }
        Ok(())
    }

    /// The fault for the first character of `span` that is no square.
    pub fn stranger(&self, span: Span<'_>) -> Option<Miss> {
        let (offset, found) = span.find(|sign| {
            self.marks.of_character(sign, self.strict).is_none()
                && !self.marks.is_separator(sign)
                && !(sign == EMOJI_SELECTOR && self.marks.are_given())
        })?;
        Some((offset, self.bad_square(found)))
    }

    pub fn bad_square(&self, found: char) -> Fault {
        if self.marks.are_given() {
            Fault::NotAMark(found)
        } else {
            Fault::BadSquare { found, problem: None, may_be_typo: false }
        }
    }

    /// Squares with nothing between them.
    #[inline(always)]
    pub fn bare(&self, signs: impl Iterator<Item = char>) -> Option<Squares> {
        let mut squares = Squares::default();
        for sign in signs {
            self.push_sign(&mut squares, sign).then_some(())?;
        }
        Some(squares)
    }

    /// Accepts a whole board or, in default reading, one row.
    #[inline(always)]
    pub fn check_length(&self, squares: Squares, span: Span<'_>) -> Result<Squares, Miss> {
        if squares.count == self.squares() || squares.count == self.columns() && !self.strict {
            return Ok(squares);
        }
        Err(self.wrong_length(squares.count, span))
    }

    /// Accepts only a whole board.
    #[inline(always)]
    pub fn require_board(&self, squares: Squares, span: Span<'_>) -> Result<Squares, Miss> {
        if squares.count == self.squares() {
            Ok(squares)
        } else {
            Err(self.wrong_length(squares.count, span))
        }
    }

    fn wrong_length(&self, found: usize, span: Span<'_>) -> Miss {
        let size = self.size;
        let mut signs = span
            .characters()
            .filter(|&(_, sign)| self.marks.of_character(sign, self.strict).is_some());
        let offset = signs.nth(self.squares()).map_or(span.end(), |(offset, _)| offset);
        let is_row = found == self.columns();
        (offset, if is_row { Fault::GridRow { size } } else { Fault::WrongLength { found, size } })
    }
}
