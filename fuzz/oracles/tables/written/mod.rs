//! A file of known records, in any documented form, gives just what was written, or just the refusal
//! that is due. A broken record costs only itself.

mod entry;
pub(super) mod keyed;
mod layout;

use arbitrary::Arbitrary;
use oxo_judge::{Board, BoardReader, Diagnostic, InputKind, OpenError, RecordOptions};
use serde_json::{Value, json};

use super::signs::Signs;
use crate::common::inputs::Trickle;
use crate::text::document::Encoding;
use entry::{Damage, Entry, row};
use layout::{Container, Field, Home};

#[derive(Arbitrary, Debug)]
pub(super) struct Written {
    container: Container,
    home: Home,
    shuffle: u64,
    signs: Signs,
    encoding: Encoding,
    /// Its high bit leaves out the last.
    line_end: u8,
    is_fenced: bool,
    has_title: bool,
    names_kind: bool,
    skips_text: bool,
    /// It is sound, and so shows where the boards are.
    first: Entry,
    later: Vec<(Option<Interlude>, Entry)>,
}

/// A line between two records.
#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
enum Interlude {
    Blank,
    Text,
}

type Content = Result<(Board, String), String>;

/// All that a reader gives.
#[derive(Debug, Default, PartialEq, Eq)]
struct Reading {
    /// Each with its line and, if it is sound, its note.
    records: Vec<(u64, Content)>,
    warnings: Vec<String>,
    has_note: bool,
    skipped_lines: u64,
}

impl Written {
    fn home(&self) -> Home {
        self.home.within(self.container)
    }

    pub fn options(&self) -> RecordOptions {
        let mut options = RecordOptions::default();
        let kind = if self.container.is_json() { InputKind::Json } else { InputKind::Table };
        // With no header, a first cell that opens a brace would make it JSON.
        let is_like_json = self.first.note(self.container).trim_start().starts_with('{');
        options.kind = (self.names_kind || is_like_json).then_some(kind);
        options.column = self.home().is_given().then(|| self.home().column());
        (options.marks, options.skip_text) = (self.signs.marks(), self.skips_text);
        options.is_first_known = true;
        options
    }

    /// Where Oxo's own CSV has the boards of this file, if it has them under the same names.
    #[cfg(feature = "cli")]
    pub fn place_in_table(&self) -> Option<String> {
        let is_sound = self.later.iter().all(|(_, entry)| entry.damage.is_none());
        let is_at_top = !matches!(self.home(), Home::Nameless | Home::Nested { .. });
        (is_sound && is_at_top).then(|| self.home().column())
    }

    fn line_end(&self) -> &'static str {
        ["\n", "\r\n", "\r"][usize::from(self.line_end % 3)]
    }

    #[cfg(feature = "cli")]
    pub fn bytes(&self) -> Vec<u8> {
        self.write().0
    }

    fn write(&self) -> (Vec<u8>, Reading) {
        let (container, fields) = (self.container, self.home().fields(self.shuffle));
        let mut expected =
            Reading { has_note: self.home().is_chosen_by_contents(), ..Reading::default() };
        let mut text = String::from(if self.is_fenced { "```data\n" } else { "" });
        if self.has_title && container != Container::Arff {
            text += "% saved today\n";
            expected.warnings.push("heading".into());
        }
        text += &self.header(&fields);
        let later =
            self.later.iter().take(8).map(|(interlude, entry)| (*interlude, entry, entry.damage));
        for (nth, (interlude, entry, damage)) in
            [(None, &self.first, None)].into_iter().chain(later).enumerate()
        {
            let has_lines = !matches!(container, Container::JsonArray | Container::PrettyJson);
            if interlude == Some(Interlude::Text) && self.skips_text && has_lines {
                text += "Running\n";
                expected.skipped_lines += 1;
            } else if interlude.is_some() {
                text += "\n";
            }
            // With no header, a row may be of any width.
            let fault = damage.filter(|&it| it != Damage::Extra || self.home() != Home::Nameless);
            let note = match container.separator() {
                Some(_) => entry.note(container).replace('\n', self.line_end()),
                None => entry.note(container),
            };
            text += if container == Container::JsonArray && nth > 0 { "," } else { "" };
            let line = text.matches('\n').count() as u64 + 1;
            expected
                .records
                .push((line, entry.expected(fault).map(|it| (it, note)).map_err(String::from)));
            let value = |&(_, field): &(String, Field)| {
                entry.value(field, nth, self.signs, container, damage)
            };
            text += &self.record(&fields, fields.iter().map(value).collect(), damage);
            text += "\n";
        }
        text += if container == Container::JsonArray { "]\n" } else { "" };
        text += if self.is_fenced { "```\n" } else { "" };
        text.truncate(text.len() - usize::from(self.line_end >= 128));
        (self.encoding.encode(text.replace('\n', self.line_end())), expected)
    }

    fn header(&self, fields: &[(String, Field)]) -> String {
        let names = Vec::from_iter(fields.iter().map(|(name, _)| name.clone()));
        match self.container {
            _ if self.home() == Home::Nameless => String::new(),
            Container::JsonLines | Container::PrettyJson => String::new(),
            Container::JsonArray => "[\n".into(),
            Container::Arff => {
                let attributes = names.iter().map(|name| format!("@ATTRIBUTE {name} string\n"));
                format!("@relation r\n{}@inputs all\n@data\n", String::from_iter(attributes))
            }
            Container::Markdown => {
                format!("{}\n|{}\n", row(&names, self.container), "---|".repeat(names.len()))
            }
            _ => row(&names, self.container) + "\n",
        }
    }

    fn record(
        &self,
        fields: &[(String, Field)],
        values: Vec<Value>,
        damage: Option<Damage>,
    ) -> String {
        let has_extra = damage == Some(Damage::Extra);
        if !self.container.is_json() {
            let text = |value: Value| value.as_str().map_or(value.to_string(), String::from);
            let cells = values.into_iter().map(text).chain(has_extra.then(|| "more".into()));
            return row(&Vec::from_iter(cells), self.container);
        }
        let member = |((name, field), value): (&(String, Field), Value)| match (self.home(), field)
        {
            (Home::Nested { .. }, Field::Board) => (name.clone(), json!({ "cells": value })),
            _ => (name.clone(), value),
        };
        let object = Value::Object(fields.iter().zip(values).map(member).collect());
        let text = if self.container == Container::PrettyJson {
            format!("{object:#}")
        } else {
            object.to_string()
        };
        if has_extra { format!("{},}}", &text[..text.len() - 1]) } else { text }
    }

    pub fn check(&self, read_size: usize) {
        let ((file, expected), home) = (self.write(), self.home());
        let context = || format!("{}\n{self:?}", String::from_utf8_lossy(&file));
        let mut reader = match BoardReader::open(Trickle(&file, read_size), &self.options()) {
            Ok(reader) => reader,
            Err(OpenError::NoBoards(why)) if home.refusal() == Some(why.code()) => {
                return assert!(why.message().contains(&home.column()), "{why} in {}", context());
            }
            Err(other) => panic!("{other} in {}", context()),
        };
        let note_field = match home {
            Home::Nameless => {
                let index = home.fields(self.shuffle).iter().position(|(_, it)| *it == Field::Note);
                (index.expect("every record has a note") + 1).to_string()
            }
            _ => "note".into(),
        };
        let records = reader.by_ref().map(Result::unwrap).map(|record| {
            let note = record.field(&note_field).unwrap_or_default().into_owned();
            (record.line, record.board.map(|it| (it, note)).map_err(|why| why.code().to_owned()))
        });
        let records = records.collect();
        // Boards that are drawn at random are mostly unreachable.
        let warnings =
            reader.warnings().iter().map(Diagnostic::code).filter(|&it| it != "doubtful-input");
        let found = Reading {
            records,
            warnings: warnings.map(String::from).collect(),
            has_note: reader.note().is_some(),
            skipped_lines: reader.skipped_lines(),
        };
        assert_eq!((home.refusal(), found), (None, expected), "{}", context());
    }
}
