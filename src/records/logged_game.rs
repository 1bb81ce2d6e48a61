//! A game out of moves that are logged one by one, each perhaps with its player.

use super::fields::{Fields, turn};
use super::json::Values;
use super::json_place::Place;
use super::json_value::Json;
use super::open_error::list_of;
use super::record::RecordOptions;
use super::sought::joined;
use crate::game::{First, Player, Square};
use crate::problem::{MAX_ATTEMPTS, Replay};
use crate::text::{Code, Diagnostic, Setting};

/// What a log has where a move belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Attempt {
    On(Square),
    Nothing,
    Padding,
}

/// What a record that is one move holds, beside its player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct LoggedMove {
    pub game: Box<str>,
    pub attempt: Result<Attempt, Diagnostic>,
}

impl Attempt {
    pub fn read(text: &str, options: &RecordOptions) -> Result<Attempt, Diagnostic> {
        let RecordOptions { notation, size, retries, .. } = *options;
        let is_padding = |sign: &String| notation.read_padded(text, size, sign) == Ok(Vec::new());
        match notation.read_move(text, size) {
            Ok(None) => Ok(Attempt::Nothing),
            _ if options.padding.as_ref().is_some_and(is_padding) => Ok(Attempt::Padding),
            Ok(Some(square)) => Ok(Attempt::On(square)),
            Err(_) if retries => Ok(Attempt::On(Square::NOWHERE)),
            Err(fault) => {
                Err(fault.suggest("to count it as an illegal attempt, give", Setting::Retries))
            }
        }
    }
}

pub(super) struct LoggedGame {
    pub moves: Vec<Square>,
    /// Who began, if the log says.
    pub first: Option<Player>,
    replay: Replay,
    /// An illegal move has ended it, and so whose turn it is means nothing.
    is_cut_short: bool,
    /// Nothing, or padding, has stood in the place of a move.
    has_ended: bool,
}

impl LoggedGame {
    pub fn new(options: &RecordOptions) -> LoggedGame {
        let first = if options.first == First::O { Player::O } else { Player::X };
        let replay = Replay::new(options.size, first);
        LoggedGame { moves: Vec::new(), first: None, replay, is_cut_short: false, has_ended: false }
    }

    pub fn is_over(&self) -> bool {
        self.has_ended || self.replay.position.outcome().is_some()
    }

    pub fn add(
        &mut self,
        attempt: Attempt,
        player: Result<Option<Player>, Diagnostic>,
        options: &RecordOptions,
    ) -> Result<(), Diagnostic> {
        let square = match attempt {
            Attempt::On(square) => square,
            Attempt::Nothing if options.retries && !self.is_over() => Square::NOWHERE,
            Attempt::Nothing | Attempt::Padding => {
                self.has_ended = true;
                return Ok(());
            }
        };
        if self.has_ended {
            let message = "found a move after one that is empty or padding, which ends a game";
            let fault = Diagnostic::new(Code::BadMove, message, "fill that one in, or delete it");
            return Err(fault
                .suggest("to count an empty one as an illegal attempt, give", Setting::Retries));
        }
        match player? {
            Some(first) if self.moves.is_empty() => {
                (self.first, self.replay) = (Some(first), Replay::new(options.size, first));
            }
            Some(player) if player != self.replay.player() && !self.is_cut_short => {
                let number = self.replay.number();
                let message =
                    format!("expected {} to make move {number}, found {player}", player.opponent());
                let help = "list every move of a game, in the order of play; an illegal attempt keeps the turn";
                return Err(Diagnostic::new(Code::BadTurn, message, help));
            }
            _ => {}
        }
        self.is_cut_short |= self.replay.attempt(square).is_err() && !options.retries;
        self.moves.push(square);
        Ok(())
    }

    /// The game in a JSON `list`, whose elements have their squares and players at those places.
    pub fn of_list(
        list: Json<'_>,
        played: &Place,
        to_move: Option<&Place>,
        options: &RecordOptions,
    ) -> Result<LoggedGame, Diagnostic> {
        let (mut game, elements) = (LoggedGame::new(options), list.elements());
        let has_square = |element: &Json<'_>| played.is_in(*element);
        if list.0 != "[]" && !elements.iter().any(has_square) {
            let message =
                format!("expected a JSON list of moves that have `{}`", list_of([played.flag()]));
            return Err(Diagnostic::new(Code::BadMove, message, "")
                .suggest("check", Setting::PlayedColumn(None)));
        }
        for (nth, record) in (1..).zip(elements) {
            let values = Values { record, line: 0 };
            // Padding stands in the place of a whole object.
            let is_bare = !record.0.starts_with(['{', '[']);
            let text = |place| values.texts(place).map(joined);
            let mut add = || {
                let attempt =
                    Attempt::read(&text(if is_bare { &Place::Whole } else { played })?, options)?;
                let player = to_move.map_or(Ok(None), |place| turn(&text(place)?, &options.marks));
                game.add(attempt, player, options)
            };
            add().map_err(|fault| fault.within(0, &format!("item {nth}")))?;
        }
        Ok(game)
    }
}

pub(super) fn too_many_attempts() -> Diagnostic {
    let message = format!("expected a game of at most {MAX_ATTEMPTS} attempts, found a longer one");
    Diagnostic::new(
        Code::RecordTooLarge,
        message,
        "check that each game stands apart from the next",
    )
}
