//! What locating finds.

use crate::records::formats::{Columns, Format, Selector};
use crate::records::open_error::list_of;
use crate::text::Diagnostic;

/// How the rows of an input are to be read.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub format: Format,
    /// The first line after any titles and the header.
    pub first_line: u64,
    pub columns: Columns,
    /// How many cells most rows have, counting empty ones at the end.
    pub usual_width: usize,
    /// That of the board, of the game, or of the id of a move's game.
    pub main: Place,
    pub to_move: Option<Place>,
    pub played: Option<Place>,
    /// About the titles and the header.
    pub warnings: Vec<Diagnostic>,
    /// Which field is read, if that was chosen by its contents.
    pub note: Option<Diagnostic>,
}

/// One field of every record, or several that belong together.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub selector: Selector,
    /// That of each field. A record that is itself the board or the game has none.
    pub names: Vec<String>,
}

impl Layout {
    /// That of an input which has nothing but what is at `main`.
    pub fn plain(format: Format, main: Place) -> Layout {
        Layout {
            format,
            first_line: 1,
            columns: Columns::default(),
            usual_width: 0,
            main,
            to_move: None,
            played: None,
            warnings: Vec::new(),
            note: None,
        }
    }
}

impl Place {
    pub fn unnamed(selector: Selector) -> Place {
        Place { selector, names: Vec::new() }
    }

    /// One JSON path, or the two halves in `row..col`.
    pub fn of_paths(wanted: &str) -> Place {
        Place::at_paths(wanted.splitn(2, "..").map(String::from).collect())
    }

    pub fn at_paths(names: Vec<String>) -> Place {
        Place { selector: Selector::Paths(names.clone()), names }
    }

    /// As an option would give it.
    pub fn flag(&self) -> String {
        match &self.names[..] {
            [] => "the record".into(),
            [only] => only.clone(),
            [first, .., last] => format!("{first}..{last}"),
        }
    }

    /// The same for a message.
    pub fn label(&self) -> String {
        list_of([self.flag()])
    }
}
