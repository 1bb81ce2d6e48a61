//! The records of JSON.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::Read;

use super::fields::{Fields, Places};
use super::input::Input;
use super::json_frames::{Frames, Framing};
use super::json_framing::{framing, sample};
use super::json_place::{Place, RepeatedKey, boards_as_keys_within, found};
use super::json_value::Json;
use super::open_error::{OpenError, list_of};
use super::record::{Batch, Columns, Entry, NextEntry, Record, UserData};
use super::sought::Sought;
use crate::text::input::Encoding;
use crate::text::{Code, Diagnostic, Setting};

pub(super) struct JsonRecords {
    pub columns: Columns,
    pub note: Option<Diagnostic>,
    /// Whether the opening held a sound record.
    pub has_sample: bool,
    frames: Frames,
    places: Places<Place>,
}

impl JsonRecords {
    /// `opening` is the start of the input, and may end in the middle of a record. If `is_early`, it
    /// is only what has arrived so far, and later records may have keys that these lack.
    pub fn new(opening: &[u8], sought: &Sought, is_early: bool) -> Result<JsonRecords, OpenError> {
        let framing = framing(opening, sought, is_early);
        let texts = sample(opening, framing);
        let sample: Vec<Json<'_>> = texts.iter().map(|text| Json(text)).collect();
        let objects: Vec<Json<'_>> =
            sample.iter().copied().filter(|json| json.is_object()).collect();
        let mut seen = HashSet::new();
        let keys = objects.iter().flat_map(|object| object.members()).map(|(key, _)| key);
        let keys: Vec<String> = keys.filter(|key| seen.insert(key.clone())).collect();

        let is_present = |place: &Place| {
            sample.is_empty() || is_early || sample.iter().any(|&record| place.is_in(record))
        };
        let (content, note) = match &sought.options.column {
            Some(wanted) => {
                let place = Some(Place::named(wanted, &sample, sought)).filter(is_present);
                let absent =
                    || OpenError::no_such_column(sought.column_setting(), wanted, &found(&keys));
                (place.ok_or_else(absent)?, None)
            }
            None if framing == Framing::Members => (Place::paths(&["key"]), sought.note("key")),
            None if objects.is_empty() => (Place::Whole, None),
            None => Place::find(&objects, &keys, sought)?,
        };
        let find = |paths: &[&str]| {
            paths.iter().all(|path| is_present(&Place::paths(&[path]))).then(|| Place::paths(paths))
        };
        let places = Places::new(content, sought, &found(&keys), find)?;
        let columns = match objects.is_empty() {
            true => Columns { names: vec!["input".into()], are_given: false },
            false => Columns { names: keys, are_given: true },
        };
        let (frames, has_sample) = (Frames::new(framing), !sample.is_empty());
        Ok(JsonRecords { columns, note, has_sample, frames, places })
    }

    pub fn read(
        &mut self,
        input: &mut Input<impl Read>,
        sought: &Sought,
        batch: &mut Batch,
    ) -> NextEntry {
        let Some((line, framed)) = self.frames.next(input)? else { return Ok(None) };
        let (text, lines) = (&self.frames.text, line..=input.line());
        let is_prose = || {
            !matches!(text[..], [b'{' | b'[' | b'"', ..])
                && input.line() == line
                && sought.is_other_text(&String::from_utf8_lossy(text))
        };
        if sought.options.skip_text && framed.is_ok() && is_prose() {
            return Ok(Some((lines, Entry::Skipped)));
        }
        let compact = || {
            self.frames.compact().map_err(|error| not_json(&error, text, line, input.encoding()))
        };
        let record = match framed.and_then(|()| compact()) {
            Err(fault) => Record::of_board(line, Err(fault)),
            Ok(text) => {
                let record = self.places.read(&Values { record: Json(&text), line }, sought, line);
                Record { data: UserData::Json(text), ..record }
            }
        };
        Ok(Some((lines, batch.add(record))))
    }
}

pub(super) struct Values<'a> {
    pub record: Json<'a>,
    pub line: u64,
}

impl<'a> Values<'a> {
    fn at(&self, place: &Place) -> Result<Vec<Json<'a>>, Diagnostic> {
        place.values(self.record).map_err(|RepeatedKey| {
            let message = format!("expected {} once, found that key twice", self.name(place, None));
            Diagnostic::new(Code::BadRecord, message, "keep one of them").at(self.line, 0)
        })
    }
}

impl Fields for Values<'_> {
    type Place = Place;

    fn texts(
        &self,
        place: &Place,
    ) -> Result<impl ExactSizeIterator<Item = Cow<'_, str>>, Diagnostic> {
        Ok(self.at(place)?.into_iter().map(Json::plain_text))
    }

    fn content(
        &self,
        place: &Place,
        sought: &Sought,
    ) -> Result<impl ExactSizeIterator<Item = Cow<'_, str>>, Diagnostic> {
        let is_bare = !self.record.is_object() && sought.options.column.is_none();
        let values = if is_bare { vec![self.record] } else { self.at(place)? };
        let missing = |found| sought.missing(&self.name(place, None), found);
        let fault = match values[..] {
            [] => missing("nothing"),
            [Json("null" | "\"\"")] if !sought.has_any_length => missing("nothing"),
            [object] if object.is_object() && !sought.has_any_length => {
                boards_as_keys_within(object, sought).unwrap_or_else(|| missing("an object"))
            }
            _ => return Ok(values.into_iter().map(Json::plain_text)),
        };
        Err(fault.at(self.line, 0))
    }

    fn name(&self, place: &Place, _: Option<usize>) -> String {
        list_of([place.flag()])
    }

    fn is_empty_a_blank(&self) -> bool {
        true
    }
}

fn not_json(
    error: &serde_json::Error,
    text: &[u8],
    first_line: u64,
    encoding: Encoding,
) -> Diagnostic {
    if let Some((_, broken)) = encoding.first_fault(text) {
        return broken.describe().at(first_line, 0);
    }
    let words = error.to_string();
    let cause = words.rsplit_once(" at line ").map_or(words.as_str(), |(cause, _)| cause);
    let line =
        text.split(|&byte| byte == b'\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let offset = String::from_utf8_lossy(&line[..error.column().saturating_sub(1).min(line.len())])
        .chars()
        .count();
    let last_line =
        first_line + text.trim_ascii_end().iter().filter(|&&byte| byte == b'\n').count() as u64;
    // A bracket that is never closed takes in the records after it.
    let help = if last_line > first_line {
        format!(
            "mend the record; all of lines {first_line} to {last_line} were taken for it, and gave no other row"
        )
    } else {
        "mend the record".into()
    };
    Diagnostic::new(Code::BadRecord, format!("expected JSON: {cause}"), help)
        .suggest("if this is not JSON, say so with", Setting::InputKind)
        .at(first_line + error.line().saturating_sub(1) as u64, offset)
        .quoting(&String::from_utf8_lossy(line).chars().collect::<Vec<_>>())
}
