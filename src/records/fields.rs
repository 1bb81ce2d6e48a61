//! A record out of named fields, be they the cells of a row or the values in some JSON.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::logged_game::{Attempt, LoggedMove};
use super::open_error::{OpenError, list_of};
use super::record::Record;
use super::sought::{Content, Sought, joined};
use crate::game::{Board, Player};
use crate::text::{Code, Diagnostic, Marks, Setting, excerpt};

/// Where the records of an input have each thing that is read.
#[derive(Clone, Debug)]
pub(super) struct Places<P> {
    /// That of the board, or of the game.
    pub content: P,
    to_move: Option<P>,
    played: Option<P>,
}

/// The fields of one record.
pub(super) trait Fields {
    type Place;

    fn texts(
        &self,
        place: &Self::Place,
    ) -> Result<impl ExactSizeIterator<Item = Cow<'_, str>>, Diagnostic>;

    /// The same where the board or game should be, which must not be missing.
    fn content(
        &self,
        place: &Self::Place,
        sought: &Sought,
    ) -> Result<impl ExactSizeIterator<Item = Cow<'_, str>>, Diagnostic>;

    /// For a message: that of `place`, or of its `nth` field.
    fn name(&self, place: &Self::Place, nth: Option<usize>) -> String;

    /// Whether an empty field among squares is a blank, and not a slip.
    fn is_empty_a_blank(&self) -> bool;
}

impl<P> Places<P> {
    /// `find` gives the place of one field, or of the two halves of a pair, by their names. `found`
    /// describes the fields that there are.
    pub fn new(
        content: P,
        sought: &Sought,
        found: &str,
        find: impl Fn(&[&str]) -> Option<P>,
    ) -> Result<Places<P>, OpenError> {
        let place = |wanted: &Option<String>, setting: Setting| {
            let Some(wanted) = wanted else { return Ok(None) };
            let halves = wanted.split_once("..").filter(|_| setting == Setting::PlayedColumn(None));
            let place = halves.and_then(|(row, it)| find(&[row, it])).or_else(|| find(&[wanted]));
            place.map(Some).ok_or_else(|| OpenError::no_such_column(setting, wanted, found))
        };
        let to_move = place(&sought.options.to_move_column, Setting::ToMoveColumn(None));
        if sought.in_each_move.is_some() {
            // The moves have the squares, and may have the players too.
            return Ok(Places { content, to_move: to_move.unwrap_or(None), played: None });
        }
        let played = place(&sought.options.played_column, Setting::PlayedColumn(None))?;
        if sought.options.game_column.is_some() && played.is_none() {
            let fault =
                Diagnostic::new(Code::BadMove, format!("each move is in one of {found}"), "");
            return Err(OpenError::BadOption(
                fault.suggest("say which with", Setting::PlayedColumn(None)),
            ));
        }
        Ok(Places { content, to_move: to_move?, played })
    }

    /// The record that begins on `line`, without the user's own data.
    #[inline(always)]
    pub fn read(&self, fields: &impl Fields<Place = P>, sought: &Sought, line: u64) -> Record {
        let options = &sought.options;
        let mut record = match &self.played {
            Some(played) if options.game_column.is_some() => {
                let logged = self.logged_move(played, fields, sought, line);
                let content =
                    logged.as_ref().map(|_| (Board::empty(options.size), Vec::new(), None));
                let record = Record::new(line, content.map_err(Diagnostic::clone), sought);
                Record { logged: logged.ok().map(Box::new), ..record }
            }
            _ => Record::new(line, self.content(fields, sought, line), sought),
        };
        match (&self.to_move, &options.to_move_column) {
            _ if record.to_move != Ok(None) => {}
            (Some(place), _) => {
                let player = fields.texts(place).and_then(|it| turn(&joined(it), &options.marks));
                record.to_move = player.map_err(|fault| fault.on_line(line));
            }
            (None, Some(wanted)) if record.moves.as_ref().is_ok_and(|moves| !moves.is_empty()) => {
                let message = format!(
                    "expected `{}` in the game or its first move, found nothing",
                    list_of([wanted])
                );
                let fault = Diagnostic::new(Code::BadTurn, message, "").on_line(line);
                record.to_move = Err(fault.suggest("check", Setting::ToMoveColumn(None)));
            }
            _ => {}
        }
        if let Some(place) = self.played.as_ref().filter(|_| !sought.has_any_length) {
            record.moves = fields.texts(place).and_then(|texts| {
                let played = options.notation.read_move(&joined(texts), options.size);
                played.map(Vec::from_iter).map_err(|it| it.within(line, &fields.name(place, None)))
            });
        }
        record
    }

    #[inline(always)]
    fn content(
        &self,
        fields: &impl Fields<Place = P>,
        sought: &Sought,
        line: u64,
    ) -> Result<Content, Diagnostic> {
        let read = sought.read(fields.content(&self.content, sought)?, fields.is_empty_a_blank());
        read.map_err(|(nth, fault)| fault.within(line, &fields.name(&self.content, nth)))
    }

    /// `Err` if it is not even known which game the record belongs to.
    #[inline(never)]
    fn logged_move(
        &self,
        played: &P,
        fields: &impl Fields<Place = P>,
        sought: &Sought,
        line: u64,
    ) -> Result<LoggedMove, Diagnostic> {
        let game: Box<str> = joined(fields.content(&self.content, sought)?).trim().into();
        if game.is_empty() {
            return Err(sought.missing(&fields.name(&self.content, None), "nothing").on_line(line));
        }
        // A key may be left out where no move was made, but a row that is too short is broken.
        let attempt = fields.texts(played).and_then(|texts| match texts.len() {
            0 => Ok(Attempt::Nothing),
            _ => Attempt::read(&joined(fields.content(played, sought)?), &sought.options)
                .map_err(|fault| fault.within(line, &fields.name(played, None))),
        });
        Ok(LoggedMove { game, attempt })
    }
}

/// Of the places where some records hold what is sought, with how many do: those that hold at least
/// half as many as the best. Choosing between them would be a guess.
pub(super) fn likely_places<P>(scores: BTreeMap<P, usize>) -> Vec<(P, usize)> {
    let best = scores.values().copied().max().unwrap_or(0);
    scores.into_iter().filter(|&(_, score)| 2 * score >= best).collect()
}

/// Whose turn `text` says it is.
pub(super) fn turn(text: &str, marks: &Marks) -> Result<Option<Player>, Diagnostic> {
    let word: Vec<char> = text.trim().chars().take(100).collect();
    let player = marks.player(&word).or_else(|| Marks::default().player(&word));
    if player.is_some() || word.is_empty() {
        return Ok(player);
    }
    let message =
        format!("expected X or O for whose turn it is, found '{}'", excerpt(&word, 0).text);
    Err(Diagnostic::new(Code::BadTurn, message, "")
        .suggest("check", Setting::ToMoveColumn(None))
        .suggest("or say what its signs mean with", Setting::PlayerMarks(None)))
}
