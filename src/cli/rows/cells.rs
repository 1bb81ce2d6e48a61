//! The user's own data, as one cell for each column of the output.

use std::collections::{HashMap, HashSet};

use crate::records::{Columns, Json, UserData};
use crate::text::{Code, Diagnostic, excerpt};

/// The columns of the output that hold the user's data: those of every input, in order of appearance.
#[derive(Clone, Default)]
pub(crate) struct UserColumns {
    pub names: Vec<String>,
    /// By a name that is made different from those before it in its own input.
    index_of: HashMap<String, usize>,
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

fn distinct(names: &[String]) -> Vec<String> {
    let mut taken = HashSet::new();
    let key = |(index, name): (usize, &String)| {
        let mut key = name.clone();
        while !taken.insert(key.clone()) {
            key = format!("{key}_{}", index + 1);
        }
        key
    };
    names.iter().enumerate().map(key).collect()
}

/// The input that a row comes from.
pub(crate) struct Origin {
    pub file: String,
    /// The names of its columns, each made different from those before it, if they were given.
    pub(super) keys: Option<Vec<String>>,
    width: usize,
    /// For each of its columns, that of the output. `None` if they are the same.
    places: Option<Vec<Option<usize>>>,
}

impl Origin {
    pub fn new(file: String, columns: &Columns, output: &UserColumns) -> Origin {
        let keys = distinct(&columns.names);
        let places: Vec<_> = keys.iter().map(|key| output.index_of.get(key).copied()).collect();
        let is_same = places.iter().copied().eq((0..output.names.len()).map(Some));
        Origin {
            file,
            width: keys.len(),
            keys: columns.are_given.then_some(keys),
            places: (!is_same).then_some(places),
        }
    }

    /// Gives `take` a cell for each of `columns`. `Err` says what had no column to go in.
    #[inline]
    pub(super) fn for_each_cell(
        &self,
        data: &UserData,
        columns: &UserColumns,
        mut take: impl FnMut(&[u8]),
    ) -> Result<(), String> {
        if let (UserData::Cells(cells), None) = (data, &self.places)
            && cells.len() <= self.width
        {
            (0..self.width).for_each(|index| take(cells.get(index).unwrap_or_default()));
            return Ok(());
        }
        let (mut placed, mut outcome) = (vec![None; columns.names.len()], Ok(()));
        let mut place = |index: Option<usize>, name: &str, cell: Vec<u8>| match index
            .map(|index| &mut placed[index])
        {
            Some(place @ None) => *place = Some(cell),
            _ => outcome = Err(without_column(name)),
        };
        let own_place =
            |index: usize| self.places.as_ref().map_or(Some(index), |places| places[index]);
        let mut has_too_many = false;
        match data {
            UserData::Cells(cells) => {
                has_too_many = cells.iter().skip(self.width).any(|cell| !cell.is_empty());
                for (index, cell) in cells.iter().enumerate().take(self.width) {
                    // The last column takes what a row has too many of.
                    let rest = || cells.iter().skip(index).collect::<Vec<_>>().join(&b',');
                    let cell =
                        if has_too_many && index + 1 == self.width { rest() } else { cell.into() };
                    place(
                        own_place(index),
                        self.keys.as_ref().map_or("", |keys| &keys[index]),
                        cell,
                    );
                }
            }
            UserData::Json(text) if self.keys.is_some() && Json(text).is_object() => {
                for (key, value) in Json(text).members() {
                    place(
                        columns.index_of.get(&key).copied(),
                        &key,
                        value.text().as_bytes().into(),
                    );
                }
            }
            UserData::Json(text) if self.width > 0 => {
                place(own_place(0), "input", Json(text).text().as_bytes().into())
            }
            _ => {}
        }
        placed.iter().for_each(|cell| take(cell.as_deref().unwrap_or_default()));
        if has_too_many {
            return Err("this row has more cells than there are columns, so the last column holds the rest, joined by commas".into());
        }
        outcome
    }
}

pub(super) fn lost_data_warning(message: String, line: u64) -> Diagnostic {
    Diagnostic::new(Code::NewField, message, "--format json keeps every key and cell as it is")
        .at(line, 0)
}

fn without_column(key: &str) -> String {
    let key = excerpt(&key.chars().take(100).collect::<Vec<_>>(), 0).text;
    format!("the key '{key}' has no column, as the first records lack it or this one repeats it")
}
