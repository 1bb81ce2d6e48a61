//! A game out of moves that are logged one by one, each perhaps with its player.

use crate::game::{First, Player, Square};
use crate::problem::{MAX_ATTEMPTS, Replay};
use crate::records::open_error::list_of;
use crate::records::options::RecordOptions;
use crate::text::{Code, Diagnostic, Marks, Setting};

/// What a log has where a move belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Attempt {
    On(Square),
    Nothing,
    Padding,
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
            let lead = "to count an empty one as an illegal attempt, give";
            return Err(fault.suggest_if(!options.retries, lead, Setting::Retries));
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
}

/// The player whose sign `text` is, by the given marks or as X or O.
pub(super) fn named_player(text: &str, options: &RecordOptions) -> Option<Player> {
    let word: Vec<char> = text.trim().chars().take(100).collect();
    options.marks.player(&word).or_else(|| Marks::default().player(&word))
}

/// Whose turn `text` says it is.
pub(super) fn turn(text: &str, options: &RecordOptions) -> Result<Option<Player>, Diagnostic> {
    let player = named_player(text, options);
    if player.is_some() || text.trim().is_empty() {
        return Ok(player);
    }
    let message =
        format!("expected X or O for whose turn it is, found '{}'", list_of([text.trim()]));
    let has_usual_marks = !options.marks.are_given();
    Err(Diagnostic::new(Code::BadTurn, message, "")
        .suggest("check", Setting::ToMoveColumn(None))
        .suggest_if(has_usual_marks, "or say what its signs mean with", Setting::PlayerMarks(None)))
}

/// For a record whose `field` gives O a move that would be X's, if X began.
pub(super) fn o_began(field: &str) -> Diagnostic {
    let message =
        format!("`{}` gives O the move, where X would have it if X began", list_of([field]));
    Diagnostic::new(Code::DoubtfulInput, message, "")
        .suggest("if that field says who moves, give", Setting::ToMoveColumn(Some(field.into())))
        .suggest("if X always began, give", Setting::First(First::X))
}

pub(super) fn too_many_attempts() -> Diagnostic {
    let message = format!("expected a game of at most {MAX_ATTEMPTS} attempts, found a longer one");
    let help = "check that each game stands apart from the next";
    Diagnostic::new(Code::RecordTooLarge, message, help)
}
