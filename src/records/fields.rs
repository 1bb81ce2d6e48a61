//! A record out of named fields, be they the cells of a row or the values in some JSON.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::open_error::OpenError;
use super::record::Record;
use super::sought::{Sought, joined};
use crate::game::Player;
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
            let halves = wanted.split_once("..").filter(|_| setting == Setting::PlayedColumn);
            let place = find(&[wanted]).or_else(|| halves.and_then(|(row, it)| find(&[row, it])));
            place.map(Some).ok_or_else(|| OpenError::no_such_column(setting, wanted, found))
        };
        let to_move = place(&sought.options.to_move_column, Setting::ToMoveColumn)?;
        let played = place(&sought.options.played_column, Setting::PlayedColumn)?;
        Ok(Places { content, to_move, played })
    }

    /// The record that begins on `line`, without the user's own data.
    #[inline]
    pub fn read(&self, fields: &impl Fields<Place = P>, sought: &Sought, line: u64) -> Record {
        let content = fields.content(&self.content, sought).and_then(|texts| {
            let read = sought.read(texts, fields.is_empty_a_blank());
            read.map_err(|(nth, fault)| fault.within(line, &fields.name(&self.content, nth)))
        });
        let (mut record, options) = (Record::new(line, content, sought), &sought.options);
        if let Some(place) = &self.to_move {
            let texts = fields.texts(place);
            record.to_move = texts.and_then(|texts| turn(&joined(texts), &options.marks, line));
        }
        if let Some(place) = self.played.as_ref().filter(|_| !sought.has_any_length) {
            record.moves = fields.texts(place).and_then(|texts| {
                let played = options.notation.read_move(&joined(texts), options.size);
                played.map(Vec::from_iter).map_err(|it| it.within(line, &fields.name(place, None)))
            });
        }
        record
    }
}

/// Of the places where some records hold what is sought, with how many do: those that hold at least
/// half as many as the best. Choosing between them would be a guess.
pub(super) fn likely_places<P>(scores: BTreeMap<P, usize>) -> Vec<(P, usize)> {
    let best = scores.values().copied().max().unwrap_or(0);
    scores.into_iter().filter(|&(_, score)| 2 * score >= best).collect()
}

/// Whose turn `text` says it is.
fn turn(text: &str, marks: &Marks, line: u64) -> Result<Option<Player>, Diagnostic> {
    let word: Vec<char> = text.trim().chars().take(100).collect();
    let player = marks.player(&word).or_else(|| Marks::default().player(&word));
    if player.is_some() || word.is_empty() {
        return Ok(player);
    }
    let message =
        format!("expected X or O for whose turn it is, found '{}'", excerpt(&word, 0).text);
    Err(Diagnostic::new(Code::BadTurn, message, "")
        .suggest("check", Setting::ToMoveColumn)
        .at(line, 0))
}
