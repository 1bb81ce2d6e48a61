//! Records of one move each, gathered into games.

use std::collections::HashSet;

use super::logged_game::{Attempt, LoggedGame, too_many_attempts};
use crate::buffers::Buffer;
use crate::game::{Board, Player};
use crate::problem::MAX_ATTEMPTS;
use crate::records::formats::UserData;
use crate::records::open_error::list_of;
use crate::records::options::RecordOptions;
use crate::records::record::Record;
use crate::text::{Code, Diagnostic};

/// What a record that is one move holds.
pub(super) struct LoggedMove {
    /// That of its game, or why the record is broken.
    pub id: Result<Box<str>, Diagnostic>,
    pub attempt: Result<Attempt, Diagnostic>,
    pub player: Result<Option<Player>, Diagnostic>,
    /// What is wrong if this is the first move of its game.
    pub doubt: Option<Diagnostic>,
}

impl LoggedMove {
    pub fn is_broken(&self) -> bool {
        self.id.is_err() || self.attempt.is_err()
    }
}

#[derive(Default)]
pub(super) struct Gathering {
    /// Those of the games before the open one.
    earlier_ids: HashSet<Box<str>>,
    open: Option<OpenGame>,
}

struct OpenGame {
    /// `None` while it has only broken records.
    id: Option<Box<str>>,
    /// Or its first fault.
    game: Result<LoggedGame, Diagnostic>,
    is_over: bool,
    attempts: usize,
    /// Those that will be printed, each with its line.
    records: Vec<(u64, UserData)>,
    bytes: usize,
}

impl Gathering {
    /// Takes the move on `line`. Gives the open game, if that move begins another.
    pub fn add(
        &mut self,
        logged: LoggedMove,
        line: u64,
        data: UserData,
        options: &RecordOptions,
    ) -> Option<Record> {
        // A broken record goes with the game before it, unless that is over.
        let goes_on = self.open.as_ref().is_some_and(|open| match (&open.id, &logged.id) {
            (Some(open_id), Ok(id)) => open_id == id,
            (Some(_), Err(_)) => !open.is_over,
            (None, _) => true,
        });
        let finished = if goes_on { None } else { self.finish(options) };
        let open = self.open.get_or_insert_with(|| OpenGame {
            id: None,
            game: Ok(LoggedGame::new(options)),
            is_over: false,
            attempts: 0,
            records: Vec::new(),
            bytes: 0,
        });
        let is_first = open.attempts == 0;
        open.attempts += 1;
        if options.keeps_each_move {
            open.bytes += data.bytes().len();
        }
        let attempt = match logged.id {
            Err(fault) => {
                Err(fault.advise("its game is unknown, so it was taken for a move of this one"))
            }
            Ok(id) if open.id.is_none() && self.earlier_ids.contains(&id) => {
                Err(comes_back(open.id.insert(id)))
            }
            Ok(_) if open.attempts > MAX_ATTEMPTS => Err(too_many_attempts()),
            Ok(_) if open.bytes > Buffer::Game.size() => Err(too_many_bytes()),
            Ok(id) => {
                open.id.get_or_insert(id);
                logged.doubt.filter(|_| is_first).map_or(logged.attempt, Err)
            }
        };
        if let Ok(game) = &mut open.game {
            let added = attempt.and_then(|attempt| game.add(attempt, logged.player, options));
            open.is_over = game.is_over();
            if let Err(fault) = added {
                open.game = Err(fault.on_line(line));
                // A game with a fault has one row.
                open.records.truncate(1);
            }
        }
        if is_first || options.keeps_each_move && open.game.is_ok() {
            open.records.push((line, data));
        }
        finished
    }

    /// Gives the open game, if there is one.
    pub fn finish(&mut self, options: &RecordOptions) -> Option<Record> {
        let OpenGame { id, game, records, .. } = self.open.take()?;
        self.earlier_ids.extend(id);
        let empty = Record::of_board(records[0].0, Ok(Board::empty(options.size)));
        let to_move = Ok(game.as_ref().ok().and_then(|game| game.first));
        let (moves, data) = (game.map(|game| game.moves), UserData::Several(records));
        Some(Record { to_move, moves, data, ..empty })
    }
}

fn comes_back(id: &str) -> Diagnostic {
    let message = format!("the game '{}' comes back after another game", list_of([id]));
    let help = "sort the input by game, and keep each game's moves in their order";
    Diagnostic::new(Code::BadRecord, message, help)
}

fn too_many_bytes() -> Diagnostic {
    let limit = Buffer::Game.size();
    let message =
        format!("expected a game whose records take at most {limit} bytes, found a larger one");
    let help = "drop the largest columns, or ask for one row for each game";
    Diagnostic::new(Code::RecordTooLarge, message, help)
}
