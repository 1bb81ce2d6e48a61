//! Where the records of some JSON hold their boards or games.

use std::collections::{BTreeMap, HashMap};

use super::column::{index_of_name, index_of_number, move_number, placed, span};
use super::fields::likely_places;
use super::json_value::Json;
use super::log_hints::{flags_for_list, table_of};
use super::open_error::{OpenError, list_of};
use super::sought::Sought;
use crate::text::{Code, Diagnostic, Setting};

/// Paths are not followed further.
const MAX_PATH_BYTES: usize = 1000;
/// No more paths are weighed against each other.
const MAX_CANDIDATES: usize = 256;

#[derive(Clone, Debug)]
pub(super) enum Place {
    /// The record itself.
    Whole,
    /// Each a dotted path, or a range of elements: one, or the two halves of a pair.
    Paths(Vec<String>),
    /// The number of the part that each key holds. A record that has fewer than the `least` has none.
    Keys { numbers: HashMap<String, usize>, least: usize },
    /// Keys such as `m1`, `m2`, from this number on and as many as each record has.
    Numbered(usize),
}

pub(super) struct RepeatedKey;

impl Place {
    pub fn paths(paths: &[&str]) -> Place {
        Place::Paths(paths.iter().map(|&path| path.into()).collect())
    }

    /// One path, or the two halves in `row..col`.
    pub fn path_or_pair(wanted: &str) -> Place {
        Place::paths(&wanted.splitn(2, "..").collect::<Vec<_>>())
    }

    /// Whether `record` has anything there.
    pub fn is_in(&self, record: Json<'_>) -> bool {
        !self.values(record).is_ok_and(|values| values.is_empty())
    }

    fn keys(keys: &[String], indices: Vec<usize>, sought: &Sought) -> Option<Place> {
        let least = if sought.has_any_length { 0 } else { indices.len() };
        let numbered = |(number, index): (usize, usize)| Some((keys.get(index)?.clone(), number));
        let numbers = indices.into_iter().enumerate().map(numbered).collect::<Option<_>>()?;
        Some(Place::Keys { numbers, least })
    }

    /// The place that `wanted` names. A range of keys is that of the first of `sample` to have both ends.
    pub fn named(wanted: &str, sample: &[Json<'_>], sought: &Sought) -> Place {
        let keys_in = |record: &Json<'_>| {
            let keys: Vec<String> = record.members().into_iter().map(|(key, _)| key).collect();
            let range = range_in(&keys, wanted).filter(|range| range.len() > 1);
            Place::keys(&keys, placed(wanted, range, sought.named_parts(&keys))?, sought)
        };
        let is_path = sample.iter().any(|record| !record.at(wanted).is_empty());
        let keys = sample.iter().filter(|record| record.is_object() && !is_path).find_map(keys_in);
        keys.unwrap_or_else(|| Place::paths(&[wanted]))
    }

    /// The one place that holds what is `sought` in `objects`, which have these `keys`, and a note if
    /// that was a choice.
    pub fn find(
        objects: &[Json<'_>],
        keys: &[String],
        sought: &Sought,
    ) -> Result<(Place, Option<Diagnostic>), OpenError> {
        let (mut scores, mut usual_path, mut leaves) = (BTreeMap::new(), None, 0);
        for_each_leaf(objects, &mut |path, value| {
            // A `moves` that is deep inside, or is a number, is seldom the game.
            let is_usual = match sought.has_any_length {
                true => path == sought.usual_name && value.0.starts_with(['[', '"']),
                false => path.rsplit('.').next() == Some(sought.usual_name),
            };
            if is_usual {
                usual_path.get_or_insert_with(|| Place::paths(&[path]));
            }
            let has_room = || scores.len() < MAX_CANDIDATES || scores.contains_key(path);
            if has_room() && sought.is_in(&value.plain_text()) {
                *scores.entry(path.to_owned()).or_insert(0) += 1;
            }
            leaves += 1;
        });
        let by_parts = || {
            let parts = sought.named_parts(keys)?;
            let Some(first) = move_number(&keys[parts[0]]) else {
                return Place::keys(keys, parts, sought);
            };
            let mut firsts = objects.iter().flat_map(|object| object.at(&keys[parts[0]]));
            (scores.is_empty() || firsts.any(|value| sought.has_move(&value.text())))
                .then_some(Place::Numbered(first))
        };
        let by_name = usual_path.or_else(by_parts);
        let by_contents = likely_places(scores).into_iter();
        let by_contents = by_contents.map(|(path, score)| (Place::Paths(vec![path]), score));
        let place = sought.choose(by_name, by_contents.collect(), Place::flag)?;
        let place = place.ok_or_else(|| no_place(objects, keys, sought))?;
        let is_a_choice = matches!(place, Place::Paths(_)) && leaves > objects.len();
        let note = sought.note(&place.flag()).filter(|_| is_a_choice);
        Ok((place, note))
    }

    /// As an option would give it.
    pub fn flag(&self) -> String {
        match self {
            Place::Whole => "the record".into(),
            Place::Paths(paths) => paths.join(".."),
            Place::Keys { numbers, .. } => {
                let key = |end: Option<(&String, _)>| end.map(|(key, _)| key.clone());
                let ends =
                    [numbers.iter().min_by_key(|it| it.1), numbers.iter().max_by_key(|it| it.1)];
                ends.into_iter().filter_map(key).collect::<Vec<_>>().join("..")
            }
            Place::Numbered(_) => "the numbered keys".into(),
        }
    }

    /// What `record` has there. A part that is missing before another is `null`.
    pub fn values<'a>(&self, record: Json<'a>) -> Result<Vec<Json<'a>>, RepeatedKey> {
        match self {
            Place::Whole => Ok(vec![record]),
            Place::Paths(paths) => paths.iter().try_fold(Vec::new(), |mut values, path| {
                match record.at(path)[..] {
                    [] => values.extend(by_name_or_number(record, path)),
                    [value] => values.push(value),
                    _ => return Err(RepeatedKey),
                }
                Ok(values)
            }),
            Place::Keys { numbers, least } => {
                parts(record, *least, |key| Some(numbers.get(key)? + 1))
            }
            Place::Numbered(first) => parts(record, 0, |key| Some(move_number(key)? + 1 - first)),
        }
    }
}

/// The members of `record` that have a `number` from 1, in that order.
fn parts(
    record: Json<'_>,
    least: usize,
    number: impl Fn(&str) -> Option<usize>,
) -> Result<Vec<Json<'_>>, RepeatedKey> {
    let mut parts = BTreeMap::new();
    for (key, value) in record.members() {
        if number(&key).and_then(|number| parts.insert(number, value)).is_some() {
            return Err(RepeatedKey);
        }
    }
    let (mut values, mut latest) = (Vec::new(), 0);
    for (&number, &value) in parts.iter().filter(|_| parts.len() >= least) {
        values.extend((number > latest + 1).then_some(Json("null")));
        values.push(value);
        latest = number;
    }
    Ok(values)
}

fn range_in(keys: &[String], wanted: &str) -> Option<std::ops::Range<usize>> {
    span(wanted, |name| index_of_name(keys, name)).or_else(|| span(wanted, index_of_number))
}

/// The members or elements that `wanted` stands for, where it is no path.
fn by_name_or_number<'a>(record: Json<'a>, wanted: &str) -> Vec<Json<'a>> {
    let (keys, values): (Vec<String>, Vec<Json<'a>>) = record.members().into_iter().unzip();
    let values = if record.is_object() { values } else { record.elements() };
    range_in(&keys, wanted).and_then(|range| values.get(range)).unwrap_or_default().to_vec()
}

/// Gives `visit` every value in `objects` that is no object, with its path.
fn for_each_leaf<'a>(objects: &[Json<'a>], visit: &mut dyn FnMut(&str, Json<'a>)) {
    fn descend<'a>(object: Json<'a>, above: &str, visit: &mut dyn FnMut(&str, Json<'a>)) {
        for (key, value) in object.members() {
            let path = format!("{above}{key}");
            match value.is_object() && path.len() < MAX_PATH_BYTES {
                true => descend(value, &(path + "."), visit),
                false => visit(&path, value),
            }
        }
    }
    objects.iter().for_each(|&object| descend(object, "", visit));
}

/// What to do, if a member of `object` is an object whose keys are boards.
pub(super) fn boards_as_keys_within(object: Json<'_>, sought: &Sought) -> Option<Diagnostic> {
    let has_board_as_key = |(_, member): &(String, Json<'_>)| {
        member.members().first().is_some_and(|(key, _)| sought.is_board(key))
    };
    let key = list_of([object.members().into_iter().find(has_board_as_key)?.0]);
    let message = format!("found boards only as the keys of `{key}`");
    Some(Diagnostic::new(Code::MissingBoard, message, format!("pick that out first: jq '.{key}'")))
}

fn no_place(objects: &[Json<'_>], keys: &[String], sought: &Sought) -> OpenError {
    let mut why = boards_as_keys_within(objects[0], sought);
    for_each_leaf(objects, &mut |path, list| {
        if why.is_none()
            && sought.has_any_length
            && let Some(flags) = flags_for_list(list, &sought.options)
        {
            let message =
                format!("found no games, but a list of moves under `{}`", list_of([path]));
            let flags = Setting::All(vec![Setting::Column(Some(path.into())), flags]);
            why = Some(
                Diagnostic::new(Code::BadMove, message, "").suggest("to read it, give", flags),
            );
        }
        let elements: Vec<Json<'_>> = list.elements().into_iter().take(8).collect();
        let mut is_found = elements.iter().any(|element| sought.is_board(&element.plain_text()));
        for_each_leaf(&elements, &mut |_, leaf| is_found |= sought.is_in(&leaf.plain_text()));
        if is_found && why.is_none() {
            let path = list_of([path]);
            let message = format!("found {} only in a list under `{path}`", sought.noun);
            let help = format!("pick its records out first: jq '.{path}[]'");
            why = Some(Diagnostic::new(sought.not_found_code, message, help));
        }
    });
    let records = table_of(objects, keys);
    why.map_or_else(|| sought.not_found(&found(keys), keys, &records), OpenError::NoBoards)
}

/// Describes the `keys` that there are.
pub(super) fn found(keys: &[String]) -> String {
    format!("the keys {}", list_of(keys))
}
