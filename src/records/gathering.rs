//! Records of one move each, gathered into games.

use std::collections::HashSet;

use super::logged_game::{Attempt, LoggedGame, LoggedMove, too_many_attempts};
use super::open_error::list_of;
use super::record::{Record, RecordOptions, UserData};
use crate::game::Board;
use crate::problem::MAX_ATTEMPTS;
use crate::text::{Code, Diagnostic};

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
    records: Vec<(u64, UserData)>,
}

impl Gathering {
    /// Gives the open game, if `record` begins another.
    pub fn add(&mut self, record: Record, options: &RecordOptions) -> Option<Record> {
        let (id, attempt) = match (record.content().err().cloned(), record.logged) {
            (None, Some(logged)) => {
                let LoggedMove { game, attempt } = *logged;
                (Some(game), attempt)
            }
            (fault, _) => (None, Err(without_id(fault.expect("a sound record has its move")))),
        };
        // A broken record goes with the game before it, unless that is over.
        let goes_on = self.open.as_ref().is_some_and(|open| match (&open.id, &id) {
            (Some(open_id), Some(id)) => open_id == id,
            (Some(_), None) => !open.is_over,
            (None, _) => true,
        });
        let finished = if goes_on { None } else { self.finish(options) };
        let open = self.open.get_or_insert_with(|| OpenGame {
            id: None,
            game: Ok(LoggedGame::new(options)),
            is_over: false,
            records: Vec::new(),
        });
        let attempt = match id.filter(|_| open.id.is_none()) {
            Some(id) if self.earlier_ids.contains(&id) => Err(comes_back(open.id.insert(id))),
            Some(id) => {
                open.id = Some(id);
                attempt
            }
            None => attempt,
        };
        let is_full = open.records.len() == MAX_ATTEMPTS;
        if let Ok(game) = &mut open.game {
            let add = |attempt: Attempt| game.add(attempt, record.to_move, options);
            let added = if is_full { Err(too_many_attempts()) } else { attempt.and_then(add) };
            open.is_over = game.is_over();
            if let Err(fault) = added {
                open.game = Err(fault.on_line(record.line));
            }
        }
        // A game with a fault has one row.
        if open.game.is_ok() || open.records.is_empty() {
            open.records.push((record.line, record.data));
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

fn without_id(fault: Diagnostic) -> Diagnostic {
    fault.advise("its game is unknown, so it was taken for a move of this one")
}

fn comes_back(id: &str) -> Diagnostic {
    let message = format!("the game '{}' comes back after another game", list_of([id]));
    Diagnostic::new(
        Code::BadRecord,
        message,
        "sort the input by game, and keep each game's moves in their order",
    )
}
