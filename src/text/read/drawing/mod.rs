//! A board drawn over several lines.
//!
//! No line says by itself what it is: `   |   |` may be a row of blanks or part of a tall cell, and
//! `---` a row or a rule. So lines are first gathered into a *block*, and then read together, by
//! functions that keep no state.
//!
//! | File | Job |
//! |---|---|
//! | `line` | the roles that one line could play |
//! | `layout` | the ways to arrange those roles, and which of them fit a block |
//! | `block` | a block to its drawings: boards, or one fault each |
//! | `rows` | the rows of one drawing to its squares |
//! | `labels`, `frame` | names of rows and columns; a frame with no inner bars |
//! | `list` | a bracketed list over several lines |

mod block;
mod frame;
mod labels;
mod layout;
mod line;
mod list;
mod rows;

pub(super) use block::{Block, Content, Drawing, End, Part, PlacedMiss};
pub(super) use layout::Interior;
pub(super) use line::{DrawnLine, Roles, is_row_in_context};
pub(super) use list::{bracket_depth, opens_list, read_list};
