//! One row of a table, or one value of JSON.

use super::cells::Cells;
use super::fields::UserData;
use crate::buffers::Buffer;
use crate::text::{Code, Diagnostic};

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub line: u64,
    /// For a faulty row, as much as could be read. A line of prose among JSON is one cell.
    pub data: UserData,
    pub fault: Option<Diagnostic>,
}

impl Row {
    #[inline]
    pub(super) fn of(line: u64, cells: Cells) -> Row {
        Row { line, data: UserData::Cells(cells), fault: None }
    }

    pub(super) fn faulty(line: u64, fault: Diagnostic) -> Row {
        Row { line, data: UserData::None, fault: Some(fault) }
    }

    pub(super) fn too_large(line: u64) -> Row {
        Row::faulty(line, too_large(line))
    }

    /// JSON has none.
    #[inline]
    pub fn cells(&self) -> &Cells {
        static NONE: Cells = Cells::NONE;
        if let UserData::Cells(cells) = &self.data { cells } else { &NONE }
    }

    /// Whether it has nothing but separators, as a spreadsheet writes an empty row.
    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(&self.data, UserData::Cells(cells) if self.fault.is_none() && cells.width() == 0)
    }
}

pub(super) fn too_large(line: u64) -> Diagnostic {
    let limit = Buffer::Record.size();
    let message = format!("expected a record of at most {limit} bytes, found a larger one");
    let help = "look for a quote or bracket that is never closed; if the file is one large object, pick out its records with jq";
    Diagnostic::new(Code::RecordTooLarge, message, help).at(line, 0)
}
