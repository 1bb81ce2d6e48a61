//! Which fields to read, as the options and the opening of an input decide. Or why that cannot be told.
//!
//! `docs/analyze.md` states these rules, under "Where the board is".

mod contents;
mod framing;
mod json;
mod kind;
mod layout;
mod names;
mod opening;
mod places;
mod table;
mod table_layout;

pub(super) use contents::Contents;
pub(super) use kind::{Located, locate};
pub(super) use layout::{Layout, Place};
pub(super) use names::is_name_of_turn;
pub(super) use opening::{Extent, Opening, OpeningEnd};
