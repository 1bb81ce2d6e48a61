//! The layout of JSON: how its records stand beside each other, and their places.

use std::borrow::Cow;

use foldhash::HashMap;

use super::contents::Contents;
use super::framing::{framing, is_left_open, values};
use super::layout::{Layout, Place};
use super::names::stem_and_number;
use super::opening::{Extent, Opening};
use super::places::{Sample, chosen, with_values};
use crate::problem::MAX_ATTEMPTS;
use crate::records::formats::{Columns, Format, Framing, Json, JsonRecord, Selector};
use crate::records::open_error::{OpenError, list_of};
use crate::text::Diagnostic;

/// A refusal lists no path that is longer.
const MAX_LISTED_PATH: usize = 60;

/// `None` if the opening has no sound record yet, and more of the input may complete one.
pub(super) fn layout(opening: &Opening, contents: &Contents) -> Result<Option<Layout>, OpenError> {
    let (options, framing) = (&contents.options, framing(opening, contents));
    let records = values(opening, framing);
    let is_first_line = opening.trimmed_lines().nth(1).is_none();
    let may_go_on = match opening.extent {
        Extent::Whole | Extent::Longest => false,
        Extent::Start => true,
        Extent::SoFar => !is_first_line || is_left_open(opening.text),
    };
    if records.is_empty() && may_go_on {
        return Ok(None);
    }
    let sample = sample(&records, contents);
    let fields = match sample.are_keys {
        true => format!("the keys {}", list_of(&sample.names)),
        false => "the fields of these records, which are no objects".into(),
    };
    // Later records may have keys that the first lacks.
    let is_unseen = records.is_empty() || opening.extent == Extent::SoFar && is_first_line;
    let is_in = |record: &JsonRecord, place: &Place| {
        !record.select(&place.selector).is_ok_and(|texts| texts.as_slice().is_empty())
    };
    let by_paths = |place: Place| {
        let has = |name: &String| records.iter().any(|it| is_in(it, &Place::of_paths(name)));
        (is_unseen || place.names.iter().all(has)).then_some(place)
    };
    let place = |indices: Vec<usize>| place_of(&sample, indices);

    let mut note = None;
    let main = if let Some(wanted) = options.main_column() {
        let given = sample.given(wanted, sample.width).map(place);
        let found = given.or_else(|| by_paths(Place::of_paths(wanted)));
        found.ok_or_else(|| sample.no_main_column(&fields))?
    } else if framing == Framing::Members {
        note = Some(chosen("key"));
        Place::of_paths("key")
    } else {
        match sample.find(|| format!("the keys {}", listing(&records))) {
            Ok((indices, is_chosen)) if sample.are_keys || is_chosen => {
                let main = place(indices.clone());
                note = sample.note(&indices, &main.flag()).filter(|_| is_chosen);
                main
            }
            Err(refusal) if sample.are_keys => {
                return Err(OpenError::NoBoards(match &records[..] {
                    [only] => with_advice_on_nesting(refusal, only, contents),
                    _ => refusal,
                }));
            }
            _ => Place::unnamed(Selector::Whole),
        }
    };
    let find = |wanted: &str| match sample.given_pair(wanted) {
        Some(pair) => Some(Place::at_paths(pair.into_iter().map(|it| sample.name(it)).collect())),
        None => by_paths(Place::of_paths(wanted)),
    };
    let (to_move, played) = sample.other_places(find, &fields)?;

    let mut names: Vec<Vec<u8>> = sample.names.iter().map(|name| name.clone().into()).collect();
    let has_other_values = !sample.are_keys || records.iter().any(|it| !it.json().is_object());
    names.extend((has_other_values && !names.contains(&b"input".into())).then(|| b"input".into()));
    Ok(Some(Layout {
        first_line: opening.first_line_number(),
        columns: Columns { names, are_given: sample.are_keys },
        to_move,
        played,
        note,
        ..Layout::plain(Format::Json(framing), main)
    }))
}

/// The members of the objects among `records`. If there are none, the elements of the arrays.
fn sample<'a>(records: &[JsonRecord], contents: &'a Contents) -> Sample<'a> {
    let are_keys = records.iter().any(|record| record.json().is_object());
    let mut sample =
        Sample { contents, names: Vec::new(), width: 0, records: Vec::new(), are_keys };
    let mut index_of = HashMap::default();
    // An array is itself the board or the game, unless an option picks out a field or a field is a board.
    let has_fields = |elements: &Vec<Json<'_>>| {
        contents.options.main_column().is_some()
            || elements.iter().any(|element| contents.is_board(&element.plain_text()))
    };
    for record in records {
        let mut values = Vec::new();
        for (key, value) in record.members() {
            let index = *index_of.entry(key).or_insert_with_key(|key| {
                sample.names.push(key.to_string());
                sample.names.len() - 1
            });
            values.push((index, value.plain_text().into()));
        }
        let elements = record.json().elements();
        if !are_keys && has_fields(&elements) {
            values.extend(elements.iter().map(|element| element.plain_text().into()).enumerate());
        }
        sample.width = sample.width.max(sample.names.len()).max(values.len());
        sample.records.push(values);
    }
    sample
}

fn place_of(sample: &Sample<'_>, indices: Vec<usize>) -> Place {
    let options = &sample.contents.options;
    let name =
        |&index: &usize| sample.names.get(index).cloned().unwrap_or_else(|| sample.name(index));
    let names: Vec<String> = indices.iter().map(name).collect();
    let selector = if !sample.are_keys {
        Selector::Indices(indices)
    } else if names.len() == 1 {
        Selector::Paths(names.clone())
    } else {
        let mut ranks: HashMap<String, usize> = names.iter().cloned().zip(0..).collect();
        // A later game may be longer than any in the opening.
        if let Some((stem, last)) = stem_and_number(&names[names.len() - 1])
            && options.games
            && options.column.is_none()
        {
            let later = (1..=MAX_ATTEMPTS).map(|nth| format!("{stem}{}", last as usize + nth));
            ranks.extend(later.zip(names.len()..));
        }
        Selector::Keys { ranks, least: if options.games { 0 } else { names.len() } }
    };
    Place { selector, names }
}

/// Each path to a value that is no object, with its first value.
fn listing(records: &[JsonRecord]) -> String {
    fn add_paths(object: Json<'_>, above: &str, found: &mut Vec<(String, String)>) {
        for (key, value) in object.members() {
            let path = format!("{above}{key}");
            if value.is_object() && value.0.len() > 2 && path.len() < MAX_LISTED_PATH {
                add_paths(value, &(path + "."), found);
            } else if found.len() < 100 && found.iter().all(|(earlier, _)| *earlier != path) {
                found.push((path, value.text().chars().take(MAX_LISTED_PATH).collect()));
            }
        }
    }
    let mut found = Vec::new();
    records.iter().for_each(|record| add_paths(record.json(), "", &mut found));
    with_values(found.iter().map(|(path, value)| (path.clone(), value.as_str())))
}

/// Nothing is sought inside a value, where the records of a whole file often are.
fn with_advice_on_nesting(
    refusal: Diagnostic,
    record: &JsonRecord,
    contents: &Contents,
) -> Diagnostic {
    let advice = |(key, value): (Cow<'_, str>, Json<'_>)| {
        let has_long_items = value.elements().iter().any(|item| item.0.len() > 9);
        let has_board_as_key =
            value.members().first().is_some_and(|(key, _)| contents.is_board(key));
        let filter = format!(".{}{}", list_of([key]), if has_long_items { "[]" } else { "" });
        (has_long_items || has_board_as_key)
            .then(|| format!("if the records are nested, pick them out first: jq '{filter}'"))
    };
    record.members().find_map(advice).iter().fold(refusal, |refusal, it| refusal.advise(it))
}
