//! The fields of a row, and the ways to pick some out.

use std::borrow::Cow;

use foldhash::HashMap;

use super::cells::Cells;
use super::json::{Json, JsonRecord};

/// All that the user had in a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UserData {
    None,
    Cells(Cells),
    Json(JsonRecord),
    /// That of each record of a game, with its line.
    Several(Vec<(u64, UserData)>),
}

/// The names of the user's own columns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Columns {
    /// As the bytes that they were.
    pub names: Vec<Vec<u8>>,
    /// False if Oxo made the names up.
    pub are_given: bool,
}

/// Picks fields out of a row.
#[derive(Clone, Debug)]
pub(crate) enum Selector {
    /// A JSON value itself.
    Whole,
    /// Cells of a row or elements of an array, counted from 0.
    Indices(Vec<usize>),
    /// Dotted paths, in which a number counts an array's elements from 1.
    Paths(Vec<String>),
    /// Keys, each with its rank. An object that has fewer than the `least` has none.
    Keys { ranks: HashMap<String, usize>, least: usize },
}

/// The text of some fields. One alone is the usual case, and takes no allocation.
pub(crate) enum Texts<'a> {
    One(Cow<'a, str>),
    /// None at all if the row lacks them.
    Several(Vec<Cow<'a, str>>),
}

#[derive(Debug)]
pub(crate) struct RepeatedKey;

impl<'a> Texts<'a> {
    #[inline]
    pub fn as_slice(&self) -> &[Cow<'a, str>] {
        match self {
            Texts::One(text) => std::slice::from_ref(text),
            Texts::Several(texts) => texts,
        }
    }

    /// As one list. A comma would let half a pair in one field join a half in the next.
    #[inline]
    pub fn joined(self) -> Cow<'a, str> {
        match self {
            Texts::One(text) => text,
            Texts::Several(texts) => texts.join(";").into(),
        }
    }

    #[inline]
    fn of(mut texts: impl Iterator<Item = Cow<'a, str>>) -> Texts<'a> {
        match (texts.next(), texts.next()) {
            (Some(only), None) => Texts::One(only),
            (first, second) => {
                Texts::Several(first.into_iter().chain(second).chain(texts).collect())
            }
        }
    }
}

impl UserData {
    /// That of the `nth` move of the record on `line`, and the line of that move.
    #[inline]
    pub fn of_move(&self, nth: usize, line: u64) -> (u64, &UserData) {
        match self {
            UserData::Several(records) => records.get(nth).map_or((line, self), |it| (it.0, &it.1)),
            _ => (line, self),
        }
    }

    /// As it was read. Several records have none of their own.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match self {
            UserData::Cells(cells) => cells.text(),
            UserData::Json(record) => record.json().0.as_bytes(),
            UserData::None | UserData::Several(_) => &[],
        }
    }

    /// The field that has this `name` among the `columns`, or this number or path.
    pub(crate) fn field(&self, name: &str, columns: &Columns) -> Option<Cow<'_, str>> {
        match self {
            UserData::Cells(cells) => {
                let names: Vec<_> =
                    columns.names.iter().map(|it| String::from_utf8_lossy(it)).collect();
                let index = index_of_name(&names, name).or_else(|| index_of_number(name))?;
                cells.get(index).map(String::from_utf8_lossy)
            }
            UserData::Json(record) => at_path(record.json(), name).ok()?.map(Json::text),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn select(&self, selector: &Selector) -> Result<Texts<'_>, RepeatedKey> {
        match (self, selector) {
            (UserData::Cells(cells), Selector::Indices(indices)) => {
                let present = indices.iter().take_while(|&&index| index < cells.len());
                Ok(Texts::of(present.map(|&index| cells.cell(index))))
            }
            (UserData::Json(record), _) => record.select(selector),
            _ => Ok(Texts::Several(Vec::new())),
        }
    }
}

impl JsonRecord {
    pub(crate) fn select(&self, selector: &Selector) -> Result<Texts<'_>, RepeatedKey> {
        let whole = self.json();
        let at = |path: &str| match whole.is_object() {
            true => among_members(self.members(), path),
            false => at_path(whole, path),
        };
        let values: Vec<Json<'_>> = match selector {
            Selector::Whole => return Ok(Texts::One(whole.plain_text())),
            Selector::Paths(paths) if paths.len() == 1 => {
                return Ok(Texts::of(at(&paths[0])?.into_iter().map(Json::plain_text)));
            }
            Selector::Paths(paths) => {
                paths.iter().filter_map(|path| at(path).transpose()).collect::<Result<_, _>>()?
            }
            Selector::Indices(indices) => {
                let elements = whole.elements();
                indices.iter().map_while(|&index| elements.get(index).copied()).collect()
            }
            Selector::Keys { ranks, least } => self.in_rank(ranks, *least)?,
        };
        Ok(Texts::of(values.into_iter().map(Json::plain_text)))
    }

    /// The values of the keys that have `ranks`, with a `null` wherever some are missing before another.
    fn in_rank(
        &self,
        ranks: &HashMap<String, usize>,
        least: usize,
    ) -> Result<Vec<Json<'_>>, RepeatedKey> {
        let ranked = self.members().filter_map(|(key, value)| Some((*ranks.get(&*key)?, value)));
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        let (mut values, mut next) = (Vec::new(), 0);
        for &(rank, value) in ranked.iter().filter(|_| ranked.len() >= least) {
            if rank < next {
                return Err(RepeatedKey);
            }
            values.extend((rank > next).then_some(Json("null")));
            values.push(value);
            next = rank + 1;
        }
        Ok(values)
    }
}

fn at_path<'a>(value: Json<'a>, path: &str) -> Result<Option<Json<'a>>, RepeatedKey> {
    if value.is_object() {
        return among_members(value.members().into_iter(), path);
    }
    let (step, rest) = path.split_once('.').map_or((path, None), |(step, it)| (step, Some(it)));
    match (index_of_number(step).and_then(|index| value.elements().get(index).copied()), rest) {
        (Some(element), Some(rest)) => at_path(element, rest),
        (element, _) => Ok(element),
    }
}

/// A key may itself have dots. One in another letter case counts only if there is no other.
#[inline]
fn among_members<'a>(
    members: impl Iterator<Item = (Cow<'a, str>, Json<'a>)>,
    path: &str,
) -> Result<Option<Json<'a>>, RepeatedKey> {
    let (mut exact, mut alike) = (None, None);
    for (key, value) in members {
        let found = match path.strip_prefix(&*key) {
            Some("") => Some(value),
            Some(rest) if rest.starts_with('.') => at_path(value, &rest[1..])?,
            _ => None,
        };
        if found.is_some() && std::mem::replace(&mut exact, found).is_some() {
            return Err(RepeatedKey);
        }
        alike = alike.or(key.eq_ignore_ascii_case(path).then_some(value));
    }
    Ok(exact.or(alike))
}

/// Where `name` stands among `names`: exactly, or else in another letter case.
pub(crate) fn index_of_name(names: &[impl AsRef<str>], name: &str) -> Option<usize> {
    let names = || names.iter().map(|found| found.as_ref().trim());
    names()
        .position(|found| found == name)
        .or_else(|| names().position(|found| found.eq_ignore_ascii_case(name)))
}

/// The index for a number from 1.
pub(crate) fn index_of_number(text: &str) -> Option<usize> {
    text.parse::<usize>().ok()?.checked_sub(1)
}
