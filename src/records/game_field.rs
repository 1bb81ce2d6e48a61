//! The game in the text of one field: a list of moves, or of objects or tuples that hold them.

use super::json_place::Place;
use super::json_value::{Json, compact};
use super::log_hints::flags_for_list;
use super::logged_game::{LoggedGame, too_many_attempts};
use super::record::RecordOptions;
use crate::game::{Player, Square};
use crate::problem::MAX_ATTEMPTS;
use crate::text::{Code, Diagnostic, Setting};

/// Where a move that is an object or a tuple has its square, and its player.
#[derive(Clone, Debug)]
pub(super) struct InEachMove {
    pub played: Place,
    pub to_move: Option<Place>,
}

/// Its moves, and who it says began.
pub(super) fn read(
    text: &str,
    in_each_move: Option<&InEachMove>,
    options: &RecordOptions,
) -> Result<(Vec<Square>, Option<Player>), Diagnostic> {
    let padding = options.padding.as_deref().unwrap_or_default();
    let plain =
        in_each_move.is_none().then(|| options.notation.read_padded(text, options.size, padding));
    let (moves, first) = match plain {
        Some(Ok(moves)) => (moves, None),
        _ => {
            let json = compact(text.as_bytes()).unwrap_or_default();
            let list = Json(&json);
            let game = match (in_each_move, plain) {
                (Some(places), _) => {
                    LoggedGame::of_list(list, &places.played, places.to_move.as_ref(), options)
                }
                (_, Some(Err(fault))) if !has_attempts(list, options) => Err(fault),
                _ => LoggedGame::of_list(list, &Place::Whole, None, options),
            };
            let game = game.map_err(|fault| with_flags_for(list, fault, options))?;
            (game.moves, game.first)
        }
    };
    if options.retries && moves.len() > MAX_ATTEMPTS {
        Err(too_many_attempts())
    } else {
        Ok((moves, first))
    }
}

/// The items of a JSON list can be told apart even where one is no move.
fn has_attempts(list: Json<'_>, options: &RecordOptions) -> bool {
    let is_move =
        |item: &Json<'_>| options.notation.moves_on_board(&item.text(), options.size) == Some(1);
    options.retries && list.elements().iter().any(is_move)
}

fn with_flags_for(list: Json<'_>, fault: Diagnostic, options: &RecordOptions) -> Diagnostic {
    let has_players = list.0.starts_with("[{") || list.0.starts_with("[[\"");
    match flags_for_list(list, options) {
        _ if fault.code() != Code::BadMove.name() => fault,
        Some(flags) => fault.with_help("").suggest("for these moves, give", flags),
        None if has_players => fault
            .with_help("")
            .suggest("say where each has its square with", Setting::PlayedColumn(None)),
        None => fault,
    }
}
