//! A board that is given as an argument, and so may begin with dashes, or as the moves that lead to it.

use super::failure::Failure;
use super::flags::TurnFlags;
use super::terminal::Format;
use super::values;
use crate::game::{Board, First, Player, Size};
use crate::problem::Replay;
use crate::text::{Audience, Notation};

/// Stands for the file in a diagnostic.
pub(super) const SOURCE: &str = "<board>";

/// For clap, which would otherwise take a mistyped flag for the board.
pub(super) fn unless_a_flag(text: &str) -> Result<String, &'static str> {
    let name = text.strip_prefix("--").and_then(|rest| rest.split('=').next()).unwrap_or_default();
    let is_word = name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-');
    if is_word && name.chars().filter(|&letter| !"xob-".contains(letter)).count() > 1 {
        return Err("this command has no such flag");
    }
    Ok(text.into())
}

#[derive(Debug, clap::Args)]
pub(super) struct MoveFlags {
    /// The position after these moves, in place of a board
    #[arg(long, value_name = "GAME", allow_hyphen_values = true, conflicts_with = "board")]
    moves: Option<String>,
    /// How they are written; the centre of 3x3 is b2, 4, 5, 1,1 or 2,2 [default: name]
    #[arg(long, value_parser = values::notation(), requires = "moves")]
    notation: Option<Notation>,
}

/// The board in `text`, or else that after the `moves`. `None` if it had to say what is wrong with them.
pub(super) fn read(
    text: Option<&str>,
    moves: &MoveFlags,
    turns: &TurnFlags,
    size: Size,
    format: Format,
) -> Result<Option<Board>, Failure> {
    let Some(game) = &moves.moves else {
        let Some(text) = text else { return Ok(Some(Board::empty(size))) };
        return Ok(Board::parse(text, size).inspect_err(|it| format.error(SOURCE, it)).ok());
    };
    let mut replay = match turns.options()?.first {
        First::X => Replay::new(size, Player::X),
        First::O => Replay::new(size, Player::O),
        First::Either => return Err(Failure::usage("--moves needs --first x or --first o")),
    };
    let squares = moves.notation.unwrap_or_default().read_game(game, size);
    let Ok(squares) = squares.inspect_err(|it| format.error("<moves>", it)) else {
        return Ok(None);
    };
    for square in squares {
        if let Err(why) = replay.attempt(square) {
            return Err(Failure::Rejected(why.sentence(square, Audience::Shell)));
        }
    }
    Ok(Some(replay.position.board()))
}
