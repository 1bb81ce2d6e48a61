//! The user's own data, as one cell for each column of the output.

use std::borrow::Cow;
use std::collections::HashSet;

use foldhash::HashMap;

use super::RowFormat;
use crate::records::{Columns, UserData, list_of};
use crate::text::input::Encoding;
use crate::text::{Code, Diagnostic};

/// The column of a JSON value that is no object.
const WHOLE_VALUE: &[u8] = b"input";

type Cell<'a> = Option<Cow<'a, [u8]>>;

/// The columns of the output that hold the user's data: those of every input, in order of appearance.
#[derive(Clone, Default)]
pub(crate) struct UserColumns {
    pub names: Vec<Vec<u8>>,
    /// By a name that is made different from those before it in its own input.
    index_of: HashMap<Vec<u8>, usize>,
}

impl UserColumns {
    pub fn add(&mut self, columns: &Columns) {
        for (name, key) in columns.names.iter().zip(distinct(&columns.names)) {
            self.index_of.entry(key).or_insert_with(|| {
                self.names.push(name.clone());
                self.names.len() - 1
            });
        }
    }
}

fn distinct(names: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let mut taken = HashSet::new();
    let key = |(index, name): (usize, &Vec<u8>)| {
        let mut key = name.clone();
        while !taken.insert(key.clone()) {
            key.extend(format!("_{}", index + 1).bytes());
        }
        key
    };
    names.iter().enumerate().map(key).collect()
}

/// The input that a row comes from.
pub(crate) struct Origin {
    pub file: String,
    /// The names of its columns, each made different from those before it.
    pub(super) keys: Vec<Vec<u8>>,
    pub(super) has_header: bool,
    /// Whether its columns are just those of the output.
    has_same_columns: bool,
}

impl Origin {
    pub fn new(file: String, columns: &Columns, output: &UserColumns) -> Origin {
        let keys = distinct(&columns.names);
        let places = keys.iter().map(|key| output.index_of.get(key).copied());
        let has_same_columns = places.eq((0..output.names.len()).map(Some));
        Origin { file, keys, has_header: columns.are_given, has_same_columns }
    }

    /// Why `data`, which is on `line`, cannot come out in `format` as it went in.
    #[inline]
    pub fn check(
        &self,
        data: &UserData,
        line: u64,
        columns: &UserColumns,
        format: RowFormat,
    ) -> Result<(), Diagnostic> {
        let fault = match data {
            UserData::Several(records) => {
                let check = |(line, it): &(u64, UserData)| self.check(it, *line, columns, format);
                return records.iter().try_for_each(check);
            }
            _ if format == RowFormat::Json => self.fault_of_encoding(data),
            _ if self.is_in_order(data) => None,
            _ => without_column(&self.placed(data, columns).1),
        };
        fault.map_or(Ok(()), |fault| Err(fault.at(line, 0)))
    }

    /// JSON can hold only Unicode.
    pub(super) fn fault_of_encoding(&self, data: &UserData) -> Option<Diagnostic> {
        let UserData::Cells(cells) = data else { return None };
        let mut texts = self.keys.iter().map(Vec::as_slice).chain([cells.text()]);
        texts.find_map(|text| Encoding::Utf8.fault_in(text))
    }

    /// Gives `take` a cell for each of `columns`.
    #[inline]
    pub(super) fn for_each_cell(
        &self,
        data: &UserData,
        columns: &UserColumns,
        mut take: impl FnMut(&[u8]),
    ) {
        match data {
            UserData::Cells(cells) if self.is_in_order(data) => {
                (0..self.keys.len()).for_each(|index| take(cells.get(index).unwrap_or_default()));
            }
            UserData::Json(record) if self.is_in_order(data) => {
                record.members().for_each(|(_, value)| take(value.text().as_bytes()));
            }
            _ => {
                let (cells, _) = self.placed(data, columns);
                cells.iter().for_each(|cell| take(cell.as_deref().unwrap_or_default()));
            }
        }
    }

    /// Whether the fields of `data` already stand as the columns of the output do.
    #[inline]
    fn is_in_order(&self, data: &UserData) -> bool {
        self.has_same_columns
            && match data {
                UserData::Cells(cells) => cells.len() <= self.keys.len(),
                UserData::Json(record) => {
                    record.json().is_object() && record.has_just_keys(&self.keys)
                }
                UserData::None | UserData::Several(_) => self.keys.is_empty(),
            }
    }

    /// A cell for each of `columns`, and the names of the fields that have none to go in.
    fn placed<'a>(
        &self,
        data: &'a UserData,
        columns: &UserColumns,
    ) -> (Vec<Cell<'a>>, Vec<String>) {
        let (mut cells, mut lost) = (vec![None; columns.names.len()], Vec::new());
        let mut place = |key: &[u8], cell: Cow<'a, [u8]>| match columns.index_of.get(key) {
            Some(&index) if cells[index].is_none() => cells[index] = Some(cell),
            _ => lost.push(String::from_utf8_lossy(key).into()),
        };
        let bytes = |text: Cow<'a, str>| match text {
            Cow::Borrowed(text) => Cow::from(text.as_bytes()),
            Cow::Owned(text) => Cow::from(text.into_bytes()),
        };
        match data {
            UserData::Cells(own) => {
                for (index, cell) in own.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
                    match self.keys.get(index) {
                        Some(key) => place(key, cell.into()),
                        None => place(format!("cell {}", index + 1).as_bytes(), cell.into()),
                    }
                }
            }
            UserData::Json(record) if record.json().is_object() => {
                record
                    .members()
                    .for_each(|(key, value)| place(key.as_bytes(), bytes(value.text())));
            }
            UserData::Json(record) => place(WHOLE_VALUE, bytes(record.json().text())),
            UserData::None | UserData::Several(_) => {}
        }
        (cells, lost)
    }
}

fn without_column(lost: &[String]) -> Option<Diagnostic> {
    (!lost.is_empty()).then(|| {
        let why = "which the first records lack or this one repeats";
        let message = format!("the output has no column for {}, {why}", list_of(lost));
        Diagnostic::new(
            Code::NewField,
            message,
            "give --format json, which keeps every key and cell",
        )
    })
}
