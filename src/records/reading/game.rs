//! The game in the text of one field: a list of moves, or of objects or tuples that hold them.

use super::logged_game::{Attempt, LoggedGame, named_player, o_began, too_many_attempts, turn};
use crate::game::{Player, Square};
use crate::problem::MAX_ATTEMPTS;
use crate::records::formats::{Json, JsonRecord, Selector};
use crate::records::locating::{Place, is_name_of_turn};
use crate::records::open_error::list_of;
use crate::records::options::RecordOptions;
use crate::text::{Code, Diagnostic, Setting};

pub(super) struct Game {
    pub moves: Vec<Square>,
    /// Who began, if the moves say.
    pub first: Option<Player>,
}

pub(super) fn read(text: &str, options: &RecordOptions) -> Result<Game, Diagnostic> {
    let padding = options.padding.as_deref().unwrap_or_default();
    let game = match options.played_column.as_deref() {
        Some(played) => read_items(&items(text), Some(played), options)?,
        None => match options.notation.read_padded(text, options.size, padding) {
            Ok(moves) => Game { moves, first: None },
            Err(fault) => read_after_fault(text, fault, options)?,
        },
    };
    let is_too_long = options.retries && game.moves.len() > MAX_ATTEMPTS;
    if is_too_long { Err(too_many_attempts()) } else { Ok(game) }
}

/// Those of `text`, if it is a JSON list.
fn items(text: &str) -> Option<Vec<JsonRecord>> {
    let list = JsonRecord::parse(text).ok().filter(|list| list.json().is_array())?;
    list.json().elements().into_iter().map(|Json(item)| JsonRecord::parse(item).ok()).collect()
}

/// The items of a JSON list can be told apart even where one is no move.
fn read_after_fault(
    text: &str,
    fault: Diagnostic,
    options: &RecordOptions,
) -> Result<Game, Diagnostic> {
    let items = items(text);
    let is_move = |item: &JsonRecord| {
        options.notation.moves_on_board(&item.json().text(), options.size) == Some(1)
    };
    let has_fields = |item: &&JsonRecord| {
        item.json().is_object() || item.json().elements().iter().any(|it| it.0.starts_with('"'))
    };
    if options.retries && items.iter().flatten().any(is_move) {
        return read_items(&items, None, options);
    }
    let Some(first) = items.iter().flatten().next().filter(has_fields) else { return Err(fault) };
    let message =
        format!("expected moves, found items such as {}", list_of([first.json().compact()]));
    Err(Diagnostic::new(Code::BadMove, message, "")
        .suggest("say where each has its square with", Setting::PlayedColumn(None)))
}

/// The game in `items` that have their squares at `played`, or else are squares.
fn read_items(
    items: &Option<Vec<JsonRecord>>,
    played: Option<&str>,
    options: &RecordOptions,
) -> Result<Game, Diagnostic> {
    let square = played.map_or(Place::unnamed(Selector::Whole), Place::of_paths);
    let player = played.and(options.to_move_column.as_deref()).map(Place::of_paths);
    let has_square =
        |it: &JsonRecord| !it.select(&square.selector).is_ok_and(|it| it.as_slice().is_empty());
    let Some(items) = items.as_ref().filter(|it| it.is_empty() || it.iter().any(has_square)) else {
        let message = format!("expected a JSON list of moves that have `{}`", square.label());
        return Err(Diagnostic::new(Code::BadMove, message, "")
            .suggest("check", Setting::PlayedColumn(None)));
    };
    if let Some(name) = items.first().and_then(|first| field_that_says_o(first, options)) {
        return Err(o_began(&name));
    }
    let mut game = LoggedGame::new(options);
    for (nth, item) in (1..).zip(items) {
        let text = |selector| {
            let repeated =
                |_| Diagnostic::new(Code::BadRecord, "found a key twice", "keep one of them");
            item.select(selector).map(|texts| texts.joined()).map_err(repeated)
        };
        // Padding stands in the place of a whole object.
        let is_bare = !item.json().is_object() && !item.json().is_array();
        let mut add = || {
            let attempt = text(if is_bare { &Selector::Whole } else { &square.selector })?;
            let player = player.as_ref().map_or(Ok(None), |it| turn(&text(&it.selector)?, options));
            game.add(Attempt::read(&attempt, options)?, player, options)
        };
        add().map_err(|fault| fault.within(0, &format!("item {nth}")))?;
    }
    Ok(Game { moves: game.moves, first: game.first })
}

/// Where a game's first move says that O made it, if X is only assumed to have begun.
fn field_that_says_o(item: &JsonRecord, options: &RecordOptions) -> Option<String> {
    let is_o = |value: &Json<'_>| {
        options.assumes_first() && named_player(&value.text(), options) == Some(Player::O)
    };
    let by_name = item.members().find(|(key, value)| is_name_of_turn(key) && is_o(value));
    let in_tuple =
        || item.json().elements().iter().position(|it| it.0.starts_with('"') && is_o(it));
    by_name.map(|(key, _)| key.into()).or_else(|| Some((in_tuple()? + 1).to_string()))
}
