//! JSON that stays as it was written, so that no number is rounded and no key is lost.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// The text of one valid value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Json<'a>(pub &'a str);

/// A value whose members, if it is an object, have been found once and for all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JsonRecord {
    text: Box<str>,
    /// Where each key and each value stands in `text`.
    members: Box<[[Range<u32>; 2]]>,
}

impl JsonRecord {
    pub fn parse(text: &str) -> Result<JsonRecord, serde_json::Error> {
        let text = text.trim_ascii();
        let mut members = Vec::new();
        if text.starts_with('{') {
            let range_of = |Json(part): Json<'_>| {
                let start = (part.as_ptr().addr() - text.as_ptr().addr()) as u32;
                start..start + part.len() as u32
            };
            for_each_member(text, |key, value| members.push([key, value].map(range_of)))?;
        } else {
            serde_json::from_str::<&RawValue>(text)?;
        }
        Ok(JsonRecord { text: text.into(), members: members.into() })
    }

    pub fn json(&self) -> Json<'_> {
        Json(&self.text)
    }

    /// Whether it has these keys in this order, written with no escapes, and no other.
    #[inline]
    pub fn has_just_keys(&self, keys: &[Vec<u8>]) -> bool {
        let is_key = |([own, _], key): (&[Range<u32>; 2], &Vec<u8>)| {
            self.text.as_bytes()[own.start as usize + 1..own.end as usize - 1] == *key
                && !key.contains(&b'\\')
        };
        self.members.len() == keys.len() && self.members.iter().zip(keys).all(is_key)
    }

    #[inline]
    pub fn members(&self) -> impl ExactSizeIterator<Item = (Cow<'_, str>, Json<'_>)> + Clone {
        let part = |range: &Range<u32>| Json(&self.text[range.start as usize..range.end as usize]);
        self.members.iter().map(move |[key, value]| (part(key).text(), part(value)))
    }
}

fn for_each_member<'a>(
    object: &'a str,
    visit: impl FnMut(Json<'a>, Json<'a>),
) -> Result<(), serde_json::Error> {
    struct Members<F>(F);

    impl<'a, F: FnMut(Json<'a>, Json<'a>)> Visitor<'a> for Members<F> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<(), A::Error> {
            while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
                self.0(Json(key.get()), Json(value.get()));
            }
            Ok(())
        }
    }

    let mut parser = serde_json::Deserializer::from_str(object);
    parser.deserialize_map(Members(visit))?;
    parser.end()
}

impl<'a> Json<'a> {
    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_array(self) -> bool {
        self.0.starts_with('[')
    }

    /// The members of an object, in order. Anything else has none.
    pub fn members(self) -> Vec<(Cow<'a, str>, Json<'a>)> {
        let mut members = Vec::new();
        if self.is_object() {
            let _ = for_each_member(self.0, |key, value| members.push((key.text(), value)));
        }
        members
    }

    /// The same for an array.
    pub fn elements(self) -> Vec<Json<'a>> {
        let elements = self.is_array().then(|| serde_json::from_str::<Vec<&RawValue>>(self.0).ok());
        elements.flatten().into_iter().flatten().map(|element| Json(element.get())).collect()
    }

    /// A string's content, nothing for `null`, and anything else [compact](Self::compact).
    #[inline]
    pub fn text(self) -> Cow<'a, str> {
        match self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(plain) if !plain.bytes().any(|byte| byte == b'\\') => plain.into(),
            Some(escaped) => serde_json::from_str(self.0).map_or(escaped.into(), Cow::Owned),
            None if self.0 == "null" => "".into(),
            None => self.compact(),
        }
    }

    /// The same, with a list written again. That drops needless escapes, which no grammar here knows.
    #[inline]
    pub fn plain_text(self) -> Cow<'a, str> {
        let is_escaped_list = self.is_array() && self.0.contains('\\');
        match is_escaped_list.then(|| self.0.parse::<serde_json::Value>()) {
            Some(Ok(list)) => list.to_string().into(),
            _ => self.text(),
        }
    }

    /// As it was written, without the white space between its tokens.
    pub fn compact(self) -> Cow<'a, str> {
        let (mut compact, mut kept_from) = (String::new(), 0);
        let mut scan = Scan::default();
        for (offset, byte) in self.0.bytes().enumerate() {
            scan.pass(byte);
            if byte <= b' ' && !scan.is_in_string {
                compact += &self.0[kept_from..offset];
                kept_from = offset + 1;
            }
        }
        if kept_from == 0 { self.0.into() } else { (compact + &self.0[kept_from..]).into() }
    }
}

/// Follows the strings and brackets of text that need not be valid.
#[derive(Default)]
pub(super) struct Scan {
    pub depth: usize,
    pub is_in_string: bool,
    is_escaped: bool,
}

impl Scan {
    #[inline]
    pub fn pass(&mut self, byte: u8) {
        match (self.is_in_string, std::mem::take(&mut self.is_escaped), byte) {
            (true, false, b'\\') => self.is_escaped = true,
            (_, false, b'"') => self.is_in_string = !self.is_in_string,
            (false, _, b'[' | b'{') => self.depth += 1,
            (false, _, b']' | b'}') => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }
}
