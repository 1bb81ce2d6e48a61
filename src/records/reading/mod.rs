//! The fields that were located, to boards, moves and games.

mod fields;
mod game;
mod gathering;
mod list;
mod logged_game;
mod rows;

pub(super) use list::List;
pub(super) use rows::RowReader;
