//! The user's own data, as one cell for each column.

use std::collections::{HashMap, HashSet};

use super::facts::Row;
use crate::records::{Columns, Json, UserData};
use crate::text::{Code, Diagnostic, excerpt};

pub(super) struct UserCells {
    columns: Columns,
    /// The names again, each made different from those before it, if they were given.
    pub keys: Option<Vec<String>>,
    index_of: HashMap<String, usize>,
    warning: Option<Diagnostic>,
    has_warned: bool,
}

impl UserCells {
    pub fn new(columns: Columns) -> UserCells {
        let mut taken = HashSet::new();
        let key = |(index, name): (usize, &String)| {
            let mut key = name.clone();
            while !taken.insert(key.clone()) {
                key = format!("{key}_{}", index + 1);
            }
            key
        };
        UserCells {
            keys: columns.are_given.then(|| columns.names.iter().enumerate().map(key).collect()),
            index_of: columns.names.iter().cloned().zip(0..).collect(),
            columns,
            warning: None,
            has_warned: false,
        }
    }

    pub fn names(&self) -> &[String] {
        &self.columns.names
    }

    pub fn take_warning(&mut self) -> Option<Diagnostic> {
        self.warning.take()
    }

    pub fn for_each(&mut self, row: &Row, mut take: impl FnMut(&[u8])) {
        let width = self.columns.names.len();
        match &row.data {
            // The last column takes what a row has too many of.
            UserData::Cells(cells) if cells.iter().skip(width).any(|cell| !cell.is_empty()) => {
                cells.iter().take(width - 1).for_each(&mut take);
                take(&cells.iter().skip(width - 1).collect::<Vec<_>>().join(&b','));
                self.warn(row.line, || "this row has more cells than there are columns, so the last column holds the rest, joined by commas".into());
            }
            UserData::Cells(cells) => {
                (0..width).for_each(|index| take(cells.get(index).unwrap_or_default()))
            }
            UserData::Json(text) if self.columns.are_given && Json(text).is_object() => {
                let mut cells = vec![None; width];
                for (key, value) in Json(text).members() {
                    match self.index_of.get(&key) {
                        Some(&index) if cells[index].is_none() => cells[index] = Some(value.text()),
                        _ => self.warn(row.line, || without_column(&key)),
                    }
                }
                cells.into_iter().for_each(|cell| take(cell.unwrap_or_default().as_bytes()));
            }
            UserData::Json(text) => {
                let whole = Json(text).text();
                (0..width).for_each(|index| take(if index == 0 { whole.as_bytes() } else { b"" }));
            }
            UserData::None => (0..width).for_each(|_| take(b"")),
        }
    }

    fn warn(&mut self, line: u64, message: impl FnOnce() -> String) {
        if !std::mem::replace(&mut self.has_warned, true) {
            let help = "--format json keeps every key and cell as it is";
            self.warning = Some(Diagnostic::new(Code::NewField, message(), help).at(line, 0));
        }
    }
}

fn without_column(key: &str) -> String {
    let key = excerpt(&key.chars().take(100).collect::<Vec<_>>(), 0).text;
    format!("the key '{key}' has no column, as the first records lack it or this one repeats it")
}
