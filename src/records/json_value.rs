//! JSON that stays as it was written, so that no number is rounded and no key is lost.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::column::index_of_number;
use crate::text::input::meter;

/// Valid JSON, with no white space between its tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Json<'a>(pub &'a str);

/// `text` without the white space between its tokens, if it is one JSON value.
pub(super) fn compact(text: &[u8]) -> Result<String, serde_json::Error> {
    let valid = serde_json::from_slice::<&RawValue>(text)?.get();
    let (mut in_string, mut is_escaped) = (false, false);
    let is_kept = |&character: &char| {
        match (std::mem::take(&mut is_escaped), character) {
            (false, '\\') => is_escaped = true,
            (false, '"') => in_string = !in_string,
            _ => {}
        }
        in_string || !character.is_ascii_whitespace()
    };
    Ok(valid.chars().filter(is_kept).collect())
}

impl<'a> Json<'a> {
    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    /// The members of an object, in order. Anything else has none.
    pub fn members(self) -> Vec<(String, Json<'a>)> {
        struct Members;
        impl<'de> Visitor<'de> for Members {
            type Value = Vec<(String, Json<'de>)>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut members = Vec::new();
                while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
                    members.push((Json(key.get()).text().into_owned(), Json(value.get())));
                }
                Ok(members)
            }
        }
        if !self.is_object() {
            return Vec::new();
        }
        meter::count(self.0.len());
        serde_json::Deserializer::from_str(self.0).deserialize_map(Members).unwrap_or_default()
    }

    pub(super) fn elements(self) -> Vec<Json<'a>> {
        meter::count(self.0.len());
        let elements: Vec<&RawValue> = serde_json::from_str(self.0).unwrap_or_default();
        elements.into_iter().map(|element| Json(element.get())).collect()
    }

    /// A string's content, nothing for `null`, and anything else as it was written.
    pub fn text(self) -> Cow<'a, str> {
        match self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(plain) if !plain.contains('\\') => plain.into(),
            Some(escaped) => serde_json::from_str(self.0).map_or(escaped.into(), Cow::Owned),
            None if self.0 == "null" => "".into(),
            None => self.0.into(),
        }
    }

    /// The same, with a list written again. That drops needless escapes, which no grammar here knows.
    pub(super) fn plain_text(self) -> Cow<'a, str> {
        let is_escaped_list = self.0.starts_with('[') && self.0.contains('\\');
        match is_escaped_list.then(|| self.0.parse::<serde_json::Value>()) {
            Some(Ok(list)) => list.to_string().into(),
            _ => self.text(),
        }
    }

    /// Every value at a dotted path, in which a number counts an array's elements from 1. There
    /// are several only if a key is repeated.
    pub(super) fn at(self, path: &str) -> Vec<Json<'a>> {
        if self.is_object() {
            let below = |(key, value): (String, Json<'a>)| match path.strip_prefix(&key) {
                Some("") => vec![value],
                Some(rest) => rest.strip_prefix('.').map(|rest| value.at(rest)).unwrap_or_default(),
                None => Vec::new(),
            };
            return self.members().into_iter().flat_map(below).collect();
        }
        let (step, rest) =
            path.split_once('.').map_or((path, None), |(step, rest)| (step, Some(rest)));
        let element = index_of_number(step).and_then(|index| self.elements().get(index).copied());
        element
            .map(|element| rest.map_or(vec![element], |rest| element.at(rest)))
            .unwrap_or_default()
    }
}
