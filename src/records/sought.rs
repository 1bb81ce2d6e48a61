//! What is sought in each record: a board, or a game.

use std::borrow::Cow;

use super::column::{move_number, named_squares};
use super::game_field::{self, InEachMove};
use super::hints;
use super::json_place::Place;
use super::json_value::Json;
use super::log_hints::flags_for_records;
use super::open_error::{LISTED_NAMES, OpenError, list_of};
use super::record::RecordOptions;
use crate::game::{Board, Player, Square};
use crate::text::{CellReader, Code, Diagnostic, Notation, Setting, looks_like_moves};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    Boards,
    Games,
}

#[derive(Clone, Debug)]
pub(super) struct Sought {
    pub subject: Subject,
    pub options: RecordOptions,
    /// In messages.
    pub noun: &'static str,
    /// What its column or key is usually called.
    pub usual_name: &'static str,
    /// Whether it may have any number of parts, even none.
    pub has_any_length: bool,
    /// That of an input with none.
    pub not_found_code: Code,
    pub in_each_move: Option<InEachMove>,
    cells: CellReader,
}

/// The board that a record begins from, the moves that it makes, and who it says began.
pub(super) type Content = (Board, Vec<Square>, Option<Player>);

impl Sought {
    pub fn new(options: &RecordOptions) -> Sought {
        let (subject, noun, usual_name, has_any_length, not_found_code) = match options.games {
            false => (Subject::Boards, "boards", "board", false, Code::MissingBoard),
            true => (Subject::Games, "games", "moves", true, Code::BadMove),
        };
        let cells = CellReader::new(options.size, options.marks.clone());
        let mut options = options.clone();
        options.game_column.take_if(|_| !options.games);
        // A record of one move is found by its game, and has its move as a board's record does.
        if let Some(game) = &options.game_column {
            let column = options.column.replace(game.clone());
            options.played_column = options.played_column.or(column);
        }
        let played = options
            .played_column
            .as_deref()
            .filter(|_| options.games && options.game_column.is_none());
        let to_move = options.to_move_column.as_deref().map(|path| Place::paths(&[path]));
        Sought {
            subject,
            in_each_move: played
                .map(|played| InEachMove { played: Place::path_or_pair(played), to_move }),
            options,
            noun,
            usual_name,
            has_any_length,
            not_found_code,
            cells,
        }
    }

    /// What the `texts` of some fields hold. A fault comes with the index of its field, if it has one.
    #[inline(always)]
    pub fn read<'a>(
        &self,
        mut texts: impl ExactSizeIterator<Item = Cow<'a, str>>,
        empty_is_blank: bool,
    ) -> Result<Content, (Option<usize>, Diagnostic)> {
        let board = match self.subject {
            Subject::Games => {
                let game =
                    game_field::read(&joined(texts), self.in_each_move.as_ref(), &self.options);
                let (moves, first) = game.map_err(|why| (None, why))?;
                return Ok((Board::empty(self.options.size), moves, first));
            }
            _ if texts.len() == 1 => {
                self.cells.board(&texts.next().unwrap_or_default()).map_err(|why| (0, why))
            }
            _ => self.cells.board_across(texts, empty_is_blank),
        };
        board.map(|board| (board, Vec::new(), None)).map_err(|(nth, why)| (Some(nth), why))
    }

    /// The one that says where it is.
    pub fn column_setting(&self) -> Setting {
        if self.options.game_column.is_some() {
            Setting::GameColumn(None)
        } else {
            Setting::Column(None)
        }
    }

    /// Whether `text` can hardly be anything else. One move could be any number or name.
    pub fn is_in(&self, text: &str) -> bool {
        match self.subject {
            Subject::Boards => self.is_board(text),
            Subject::Games => match &self.in_each_move {
                Some(InEachMove { played, .. }) => {
                    Json(text).elements().first().is_some_and(|it| played.is_in(*it))
                }
                None => self.count_moves(text) > 1,
            },
        }
    }

    /// Whether boards are sought, and `text` is one, if perhaps with two signs for a blank.
    pub fn is_board(&self, text: &str) -> bool {
        self.subject == Subject::Boards
            && text.len() >= self.options.size.squares() as usize
            && self.cells.board(text).err().is_none_or(|why| why.code() == Code::MixedBlanks.name())
    }

    /// Whether boards are sought, and `cell` is a square of one.
    pub fn is_square(&self, cell: &str) -> bool {
        self.subject == Subject::Boards && self.cells.is_square(cell)
    }

    /// The same for a whole row.
    pub fn is_row(&self, cell: &str) -> bool {
        self.subject == Subject::Boards && self.cells.is_row(cell)
    }

    /// Whether games are sought, and `cell` has a move. The name of a column, such as `m1`, has none.
    pub fn has_move(&self, cell: &str) -> bool {
        let is_on_board = |word: &str| {
            word.parse::<Square>().is_ok_and(|square| square.index(self.options.size).is_some())
        };
        self.subject == Subject::Games
            && (self.count_moves(cell) > 0 || plain_words(cell).any(is_on_board))
    }

    /// Whether `cell` is one of several that make up what is sought.
    pub fn is_part(&self, cell: &str) -> bool {
        self.is_square(cell) || self.is_row(cell) || self.has_move(cell)
    }

    /// Whether `cell` is meant as the whole of it, however faulty.
    pub fn resembles(&self, cell: &str) -> bool {
        match self.subject {
            Subject::Boards => self.cells.likeness(cell).is_mistyped_board(),
            Subject::Games => self.has_move(cell),
        }
    }

    pub fn is_name(&self, cell: &str) -> bool {
        cell.contains(char::is_alphabetic) && !self.is_square(cell) && !self.resembles(cell)
    }

    /// Whether nothing is lost if `line` is skipped. A game with a slip in it still has moves.
    pub fn is_other_text(&self, line: &str) -> bool {
        let RecordOptions { notation, size, .. } = self.options;
        let is_move = |word: &&str| match notation {
            Notation::Name => notation.moves_on_board(word, size) == Some(1),
            _ => self.count_moves(word) > 0,
        };
        match self.subject {
            Subject::Boards => !self.cells.likeness(line).may_be_case(),
            Subject::Games => plain_words(line).filter(is_move).count() < 2 && !self.is_in(line),
        }
    }

    /// Whether `element` makes the JSON array that it is in one of records, and not itself a record.
    pub fn is_element_a_record(&self, element: Json<'_>, is_array_alone: bool) -> bool {
        let RecordOptions { notation, size, .. } = self.options;
        let is_game = || {
            let moves = notation.moves_on_board(&element.text(), size);
            element.0.starts_with("[[")
                || element.0.starts_with("[\"")
                || moves.is_some_and(|moves| moves > 1)
                || moves.is_some() && element.0.starts_with('[') && !notation.is_pair()
        };
        match self.subject {
            _ if element.is_object() => true,
            Subject::Boards => self.is_board(&element.plain_text()),
            Subject::Games => is_array_alone && is_game(),
        }
    }

    /// Whether the JSON `array` is one record whatever its elements are.
    pub fn is_array_a_record(&self, array: Json<'_>) -> bool {
        self.is_board(&array.plain_text())
            || self.subject == Subject::Boards && looks_like_moves(array.0, self.options.size)
    }

    /// The index among `names` of each part, if they say which is which: `TL` to `BR`, or `m1`, `m2`…
    pub fn named_parts(&self, names: &[String]) -> Option<Vec<usize>> {
        if self.subject == Subject::Boards {
            return named_squares(names, self.options.size);
        }
        let numbered = |(index, name): (usize, &String)| Some((move_number(name)?, index));
        let mut parts: Vec<(usize, usize)> =
            names.iter().enumerate().filter_map(numbered).collect();
        parts.sort_unstable();
        let counts_on = parts.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0);
        (parts.len() > 1 && parts[0].0 <= 1 && counts_on)
            .then(|| parts.into_iter().map(|(_, index)| index).collect())
    }

    /// The place to read: the one that its `name` suggests, or the only one whose contents fit. Those
    /// come with their number of records. A board is plain to see, so its contents count for more.
    pub fn choose<P>(
        &self,
        by_name: Option<P>,
        mut by_contents: Vec<(P, usize)>,
        name: impl Fn(&P) -> String,
    ) -> Result<Option<P>, OpenError> {
        if by_contents.is_empty() || by_name.is_some() && self.subject == Subject::Games {
            return Ok(by_name);
        } else if by_contents.len() == 1 {
            return Ok(by_contents.pop().map(|(place, _)| place));
        }
        let names = by_contents.iter().map(|(place, _)| name(place));
        let message = format!("found {} in several places: {}", self.noun, list_of(names));
        let is_series = |name: String| {
            let stems = name.split("..").map(|end| end.trim_end_matches(char::is_numeric));
            matches!(stems.collect::<Vec<_>>()[..], [first, last] if first == last)
        };
        // Each name takes a search of all the others, so only those that are listed are weighed.
        let likeliest = by_contents
            .iter()
            .take(LISTED_NAMES)
            .rev()
            .max_by_key(|(place, records)| (is_series(name(place)), records));
        let column = Setting::Column(likeliest.map(|(place, _)| name(place)));
        let fault = Diagnostic::new(Code::SeveralBoards, message, "");
        Err(OpenError::NoBoards(fault.suggest("choose one, as with", column)))
    }

    /// Says that the field `name` is read, out of several, unless that is what anyone would expect.
    pub fn note(&self, name: &str) -> Option<Diagnostic> {
        let is_plain = self.options.column.is_some() || name.eq_ignore_ascii_case(self.usual_name);
        let message = format!("reading {} from `{}`", self.noun, list_of([name]));
        let note = Diagnostic::new(Code::PlaceChosen, message, "");
        (!is_plain).then(|| note.suggest("to say so, give", Setting::Column(Some(name.into()))))
    }

    /// Why none is in the fields that were `found`, and have these `names`. Each of the `records` is
    /// the text of those.
    pub fn not_found(&self, found: &str, names: &[String], records: &[Vec<String>]) -> OpenError {
        OpenError::NoBoards(match self.subject {
            Subject::Boards => hints::no_boards(found, records, self.options.size),
            Subject::Games => {
                hints::no_games(found, flags_for_records(names, records, &self.options))
            }
        })
    }

    /// For a record that has something else in its `place`.
    pub fn missing(&self, place: &str, found: &str) -> Diagnostic {
        let (code, expected) = match self.subject {
            Subject::Boards => (Code::MissingBoard, "a board"),
            Subject::Games if self.options.game_column.is_some() => {
                (Code::BadRecord, "a game's id")
            }
            Subject::Games => (Code::BadRecord, "moves"),
        };
        Diagnostic::new(code, format!("expected {expected} in {place}, found {found}"), "")
            .suggest(format!("say where the {} are with", self.noun), self.column_setting())
    }

    /// The most moves that `text` holds in any notation, all of them on the board.
    fn count_moves(&self, text: &str) -> usize {
        let count = |notation: Notation| notation.moves_on_board(text, self.options.size);
        Notation::ALL.into_iter().filter_map(count).max().unwrap_or(0)
    }
}

fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|sign: char| !sign.is_alphanumeric())
}

/// Fields of moves as one list. A comma would let half a pair in one field join a half in the next.
pub(super) fn joined<'a>(mut texts: impl Iterator<Item = Cow<'a, str>>) -> Cow<'a, str> {
    let mut list = texts.next().unwrap_or_default();
    texts.for_each(|text| list.to_mut().extend([";", &text]));
    list
}
