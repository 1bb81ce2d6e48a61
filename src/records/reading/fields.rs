//! What the fields of one row hold: a board, a game, or one move of a game.

use super::game::{self, Game};
use super::gathering::LoggedMove;
use super::logged_game::{Attempt, named_player, o_began, turn};
use crate::game::{Board, Player, Position};
use crate::problem;
use crate::records::formats::{Format, Row, Selector, Texts, UserData};
use crate::records::locating::{Contents, Layout, Place, is_name_of_turn};
use crate::records::open_error::list_of;
use crate::records::record::Record;
use crate::text::input::Encoding;
use crate::text::{Code, Diagnostic, Setting, plural};

pub(super) struct Fields<'a> {
    pub row: &'a Row,
    pub layout: &'a Layout,
    pub contents: &'a Contents,
    pub turn_columns: &'a [usize],
    pub encoding: Encoding,
}

impl Fields<'_> {
    #[inline]
    pub fn board(&self) -> Record {
        let (options, layout) = (&self.contents.options, self.layout);
        let mut record = Record::of_board(self.row.line, self.read_board());
        if let Some(place) = &layout.played {
            record.moves = self.texts(place).and_then(|texts| {
                let played = options.notation.read_move(&texts.joined(), options.size);
                played.map(Vec::from_iter).map_err(|fault| self.placed(fault, place, None))
            });
        }
        record.to_move = self.turn();
        if let Ok(board) = record.board
            && let Some(fault) = self.fault_of_turn(board, &record.to_move)
        {
            record.board = Err(fault.on_line(self.row.line));
        }
        record
    }

    pub fn game(&self) -> Record {
        let (options, main) = (&self.contents.options, &self.layout.main);
        let game = self.whole_texts(main).and_then(|texts| {
            let text = texts.joined();
            game::read(&text, options).map_err(|fault| self.in_main_place(fault, &text))
        });
        let mut record = Record::of_board(self.row.line, Ok(Board::empty(options.size)));
        record.to_move = match (&game, &options.to_move_column) {
            (Ok(Game { first: Some(first), .. }), _) => Ok(Some(*first)),
            (Ok(game), Some(wanted)) if self.layout.to_move.is_none() && !game.moves.is_empty() => {
                let wanted = list_of([wanted]);
                let message =
                    format!("expected `{wanted}` in the game or its first move, found nothing");
                let fault = Diagnostic::new(Code::BadTurn, message, "").on_line(self.row.line);
                Err(fault.suggest("check", Setting::ToMoveColumn(None)))
            }
            _ => self.turn(),
        };
        record.moves = game.and_then(|game| self.doubt_of_first().map_or(Ok(game.moves), Err));
        record
    }

    pub fn logged_move(&self) -> LoggedMove {
        let (options, layout) = (&self.contents.options, self.layout);
        let id = self.whole_texts(&layout.main).and_then(|texts| match texts.joined().trim() {
            "" => Err(self.missing(&layout.main, "nothing")),
            // What pandas, R and spreadsheets write for a lost value would split its game in two.
            lost @ ("NaN" | "nan" | "NA" | "N/A" | "#N/A") => Err(self.missing(&layout.main, lost)),
            id => Ok(id.into()),
        });
        let attempt = layout.played.as_ref().map_or(Ok(Attempt::Nothing), |place| {
            // A key may be left out where no move was made, but a row that is too short is broken.
            let texts = match self.row.data {
                UserData::Cells(_) => self.whole_texts(place)?,
                _ => self.texts(place)?,
            };
            Attempt::read(&texts.joined(), options).map_err(|fault| self.placed(fault, place, None))
        });
        LoggedMove { id, attempt, player: self.turn(), doubt: self.doubt_of_first() }
    }

    /// Whether text may be skipped, and this row lacks the shape of a record and anything like one.
    pub fn is_other_text(&self) -> bool {
        let (contents, cells) = (self.contents, self.row.cells().words());
        let is_skippable = contents.options.skip_text && !cells.is_empty();
        if !is_skippable || !contents.is_other_text(&cells.join(" ")) {
            return false;
        }
        let place = match (self.layout.format, &self.layout.main.selector) {
            (Format::Lines | Format::Json(_), _) => return true,
            (_, Selector::Indices(place)) => place,
            _ => return false,
        };
        let in_place = place.iter().map_while(|&index| cells.get(index));
        let parts = in_place.filter(|cell| cell.is_empty() || contents.is_part(cell)).count();
        cells.len() != self.layout.columns.names.len()
            && !cells.iter().any(|cell| contents.resembles(cell))
            && 2 * parts <= place.len().max(2)
    }

    #[inline]
    fn read_board(&self) -> Result<Board, Diagnostic> {
        let (main, cells) = (&self.layout.main, &self.contents.cells);
        let texts = self.whole_texts(main)?;
        let is_blank = |text: &str| text.trim_ascii().is_empty();
        let squares = self.contents.options.size.squares() as usize;
        match texts.as_slice() {
            [text] if is_blank(text) && text.len() != squares => Err(self.missing(main, "nothing")),
            [text] if text.starts_with('{') => Err(self
                .missing(main, "an object")
                .advise("if that holds the records, pick it out first, as with jq '.KEY'")),
            [text] => cells.board(text).map_err(|fault| self.in_main_place(fault, text)),
            texts if self.row.cells().len() > 0 && texts.iter().all(|text| is_blank(text)) => {
                Err(Diagnostic::empty_board_row(self.row.line))
            }
            texts => {
                let is_empty_a_blank = self.layout.columns.are_given || self.row.cells().len() == 0;
                let board = cells.board_across(texts.iter(), is_empty_a_blank);
                board.map_err(|(nth, fault)| self.placed(fault, main, Some(nth)))
            }
        }
    }

    #[inline]
    fn turn(&self) -> Result<Option<Player>, Diagnostic> {
        let Some(place) = &self.layout.to_move else { return Ok(None) };
        let player = turn(&self.texts(place)?.joined(), &self.contents.options);
        player.map_err(|fault| fault.on_line(self.row.line))
    }

    /// What the record says of the turn, if that goes against its `board` or against what is assumed.
    #[inline]
    fn fault_of_turn(
        &self,
        board: Board,
        said: &Result<Option<Player>, Diagnostic>,
    ) -> Option<Diagnostic> {
        let mover = |position: Position| position.to_move();
        let Ok(Some(said)) = *said else {
            let may_be_either = board.count(Player::X) == board.count(Player::O);
            let doubt = may_be_either.then(|| self.doubt_of_first())??;
            return Position::with_first(board, Player::O).ok().and_then(mover).map(|_| doubt);
        };
        let first = self.contents.options.first_on_boards();
        let mover = problem::position(board, first, Some(said)).ok().and_then(mover)?;
        (mover != said).then(|| {
            let message = format!("expected {mover} to move on this board, found {said}");
            let help = "name the player who moves next, and give the board before that move";
            Diagnostic::new(Code::BadTurn, message, help)
        })
    }

    /// If X is only assumed to have begun, and a field that no option names says O.
    #[inline]
    fn doubt_of_first(&self) -> Option<Diagnostic> {
        let options = Some(&self.contents.options).filter(|it| it.assumes_first())?;
        let is_o = |text: &str| named_player(text, options) == Some(Player::O);
        let name = match &self.row.data {
            UserData::Cells(cells) => {
                let index = self.turn_columns.iter().find(|&&index| is_o(&cells.cell(index)))?;
                String::from_utf8_lossy(&self.layout.columns.names[*index])
            }
            UserData::Json(record) => {
                record.members().find(|(key, value)| is_name_of_turn(key) && is_o(&value.text()))?.0
            }
            _ => return None,
        };
        Some(o_began(name.trim()).on_line(self.row.line))
    }

    /// The text of the fields at `place`, of which the row may have none.
    #[inline]
    fn texts(&self, place: &Place) -> Result<Texts<'_>, Diagnostic> {
        self.row.data.select(&place.selector).map_err(|_| {
            let message = format!("expected {} once, found that key twice", place.label());
            Diagnostic::new(Code::BadRecord, message, "keep one of them").at(self.row.line, 0)
        })
    }

    /// The same where the row must be sound, and have them.
    #[inline]
    fn whole_texts(&self, place: &Place) -> Result<Texts<'_>, Diagnostic> {
        let (row, layout) = (self.row, self.layout);
        // Half a character of UTF-16 has already been lost, where other bytes are kept as they are.
        let lost =
            (self.encoding == Encoding::Utf16).then(|| self.encoding.fault_in(row.data.bytes()));
        if let Some(fault) = row.fault.clone().or(lost.flatten().map(|it| it.at(row.line, 0))) {
            return Err(fault);
        }
        match (&row.data, &place.selector) {
            (UserData::Cells(cells), Selector::Indices(indices)) if self.may_have_slid(indices) => {
                let expected = plural(layout.columns.names.len() as u64, "field");
                let message = format!("expected {expected}, found {}", cells.len());
                let help = help_for_width(cells.len(), layout.format);
                return Err(Diagnostic::new(Code::BadRecord, message, help).at(row.line, 0));
            }
            // Among objects, any other value is itself the board or the game.
            (UserData::Json(record), Selector::Paths(_) | Selector::Keys { .. })
                if !record.json().is_object() && self.contents.options.main_column().is_none() =>
            {
                return Ok(Texts::One(record.json().plain_text()));
            }
            _ => {}
        }
        let texts = self.texts(place)?;
        if texts.as_slice().is_empty() { Err(self.missing(place, "nothing")) } else { Ok(texts) }
    }

    /// Whether the row's width suggests that the cells of `place` have slid into other columns.
    #[inline]
    fn may_have_slid(&self, place: &[usize]) -> bool {
        let (cells, Layout { columns, usual_width, .. }) = (self.row.cells(), self.layout);
        let (expected, found) = (columns.names.len(), cells.len());
        let is_too_wide = found > expected && cells.width() > expected;
        if let [only] = *place {
            return found <= only || columns.are_given && is_too_wide;
        } else if self.contents.options.games {
            // A short game may leave out its empty cells, if nothing follows them.
            let may_be_short =
                place.is_sorted() && place.last() == Some(&(expected - 1)) && found > place[0];
            return found < expected && !may_be_short || is_too_wide;
        }
        // A spreadsheet pads rows with empty cells, but those could also be blanks that were pushed out.
        let may_end_in_blank =
            || place.iter().any(|&it| it + 1 == expected || !cells.is_filled(it));
        found < expected || is_too_wide || found > expected.max(*usual_width) && may_end_in_blank()
    }

    /// `fault`, which is in the `text` of the board or the game. A field with the usual name may hold
    /// an id or a count instead.
    #[cold]
    fn in_main_place(&self, fault: Diagnostic, text: &str) -> Diagnostic {
        let may_be_elsewhere = self.contents.options.main_column().is_none()
            && self.layout.columns.names.len() > 1
            && text.len() < self.contents.options.size.squares() as usize
            && text.trim().parse::<u32>().is_ok();
        let fault = self.placed(fault, &self.layout.main, None);
        let lead = "if that is not the field to read, give";
        fault.suggest_if(may_be_elsewhere, lead, Setting::Column(None))
    }

    /// `fault`, which is in `place`, or in its `nth` field.
    #[cold]
    fn placed(&self, fault: Diagnostic, place: &Place, nth: Option<usize>) -> Diagnostic {
        let is_broken = |texts: Texts<'_>| texts.joined().contains(char::REPLACEMENT_CHARACTER);
        let broken = self.encoding.fault_in(self.row.data.bytes());
        let fault = broken.filter(|_| self.texts(place).is_ok_and(is_broken)).unwrap_or(fault);
        match nth.and_then(|nth| place.names.get(nth)) {
            Some(name) => fault.within(self.row.line, &list_of([name])),
            None if place.names.is_empty() => fault.on_line(self.row.line),
            None => fault.within(self.row.line, &place.label()),
        }
    }

    /// For a record that has something else in its `place`.
    #[cold]
    fn missing(&self, place: &Place, found: &str) -> Diagnostic {
        let options = &self.contents.options;
        let (code, expected, help) = match (options.games, options.game_id_column()) {
            (false, _) => (Code::MissingBoard, "a board", "give every record its board"),
            (true, None) => (Code::BadRecord, "moves", "give every record its moves"),
            (true, Some(_)) => (Code::BadRecord, "a game's id", "give every record its game"),
        };
        let message = format!("expected {expected} in {}, found {found}", place.label());
        let fault = Diagnostic::new(code, message, help).at(self.row.line, 0);
        let is_unplaced = options.main_column().is_none();
        fault.suggest_if(is_unplaced, "or say where that is with", Setting::Column(None))
    }
}

fn help_for_width(cells: usize, format: Format) -> &'static str {
    match (cells, format) {
        (_, Format::Arff) => "put quotes round a value that holds a space or a comma",
        (1, _) => "give every row the same fields, or delete the line if it is a comment",
        _ => "give every row the same fields, and put quotes round one that holds the separator",
    }
}
