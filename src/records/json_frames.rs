//! Finds where each JSON record begins and ends, without recursion and in bounded memory.

use std::io::{self, Read};

use super::input::Input;
use super::json_value::{Json, compact};
use super::record::{MAX_DEPTH, too_large};
use crate::buffers::Buffer;
use crate::text::input::Account;
use crate::text::{Code, Diagnostic};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Framing {
    /// The elements of an array, or of several.
    Array,
    /// The members of an object whose keys are boards.
    Members,
    /// One value on each line, so that a broken one ends with its line.
    Lines,
    /// Values one after another, over any number of lines, as jq prints them.
    Sequence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Within {
    Nothing,
    ArrayStart,
    ArrayAfterRecord,
    ArrayAfterComma,
}

pub(super) struct Frames {
    framing: Framing,
    within: Within,
    /// The latest record.
    pub text: Vec<u8>,
}

/// A record's line, and whether it could be told from what follows.
pub(super) type Frame = (u64, Result<(), Diagnostic>);

impl Frames {
    pub fn new(framing: Framing) -> Frames {
        Frames { framing, within: Within::Nothing, text: Vec::new() }
    }

    pub fn next(&mut self, input: &mut Input<impl Read>) -> io::Result<Option<Frame>> {
        input.skip_long_line()?;
        loop {
            let next = input.peek()?;
            let (opens, closes) = match self.framing {
                Framing::Array => (next == Some(b'['), next == Some(b']')),
                Framing::Members => (next == Some(b'{'), next == Some(b'}')),
                _ => (false, false),
            };
            self.within = match (self.within, next) {
                (within, Some(b' ' | b'\t' | b'\r' | b'\n')) => within,
                (Within::Nothing, None) => return Ok(None),
                (Within::Nothing, _) if opens => Within::ArrayStart,
                (Within::ArrayStart | Within::ArrayAfterRecord, _) if closes => Within::Nothing,
                (Within::ArrayAfterRecord, Some(b',')) => Within::ArrayAfterComma,
                (Within::ArrayStart | Within::ArrayAfterComma, Some(byte))
                    if !closes && byte != b',' =>
                {
                    return self.record(input).map(Some);
                }
                (Within::Nothing, _) => return self.record(input).map(Some),
                _ => return Ok(Some(self.broken_array(input, next))),
            };
            if next.is_some_and(|byte| !byte.is_ascii_whitespace()) {
                let line = input.line();
                input.ledger.enter(line..=line, Account::Structure);
            }
            input.consume(1);
        }
    }

    /// The latest record without its white space. A member becomes an object of its key and value.
    pub fn compact(&self) -> Result<String, serde_json::Error> {
        if self.framing != Framing::Members {
            return compact(&self.text);
        }
        let object = compact(&[b"{", &self.text[..], b"}"].concat())?;
        let member = &object[1..object.len() - 1];
        let value = Json(&object).members().first().map_or("", |(_, value)| value.0);
        let key = &member[..member.len() - value.len()];
        Ok(format!(r#"{{"key":{},"value":{value}}}"#, key.trim_end_matches(':')))
    }

    fn broken_array(&mut self, input: &mut Input<impl Read>, found: Option<u8>) -> Frame {
        let expected = if self.within == Within::ArrayAfterRecord {
            "',' or a closing bracket"
        } else {
            "a record"
        };
        let help = if found.is_some() {
            "put one comma between each two records; nothing after this was read"
        } else {
            "the file may be cut short"
        };
        let found = found
            .map_or("the end of the input".into(), |byte| format!("'{}'", byte.escape_ascii()));
        let message = format!("expected {expected} in the list of records, found {found}");
        let fault = Diagnostic::new(Code::BadRecord, message, help);
        self.within = Within::Nothing;
        if input.unread_length() > 0 {
            input.give_up(input.line());
        }
        (input.line(), Err(fault.at(input.line(), 0)))
    }

    fn record(&mut self, input: &mut Input<impl Read>) -> io::Result<Frame> {
        let line = input.line();
        self.text.clear();
        if self.within != Within::Nothing {
            self.within = Within::ArrayAfterRecord;
        }
        let (mut depth, mut in_string, mut is_escaped) = (0, false, false);
        while let Some(byte) = input.peek()? {
            let is_line_end = matches!(byte, b'\r' | b'\n');
            let is_outside = depth == 0 && !in_string;
            let has_ended = match self.framing {
                Framing::Lines => is_line_end,
                _ if in_string => is_line_end,
                Framing::Array => is_outside && (is_line_end || matches!(byte, b',' | b']')),
                Framing::Members => is_outside && matches!(byte, b',' | b'}'),
                Framing::Sequence => {
                    is_outside && (is_line_end || matches!(self.text.last(), Some(b'}' | b']')))
                }
            };
            if has_ended && !self.text.is_empty() {
                break;
            }
            match (in_string, std::mem::take(&mut is_escaped), byte) {
                (true, false, b'\\') => is_escaped = true,
                (_, false, b'"') => in_string = !in_string,
                (false, _, b'[' | b'{') => depth += 1,
                (false, _, b']' | b'}') => depth -= usize::from(depth > 0),
                _ => {}
            }
            if depth > MAX_DEPTH || self.text.len() == Buffer::Record.size() {
                let mut fault = if depth > MAX_DEPTH { too_deep(line) } else { too_large(line) };
                if self.framing != Framing::Lines {
                    let help = format!("{}; nothing after this was read", fault.help());
                    fault = fault.with_help(help);
                }
                self.abandon(input);
                return Ok((line, Err(fault)));
            }
            self.text.push(byte);
            input.consume(1);
        }
        // The JSON parser counts only line feeds, when it places a fault.
        if input.line() > line && !self.text.contains(&b'\n') {
            self.text.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        // A bracket that is never closed takes in all the records after it.
        if depth > 0 && self.framing != Framing::Lines && input.line() > line + 1 {
            input.give_up(line);
        }
        // After a string that is never closed, no later bracket can be trusted.
        if in_string && self.framing != Framing::Lines {
            self.abandon(input);
            let message = "expected a string to end on its line, found an unclosed quote";
            let fault = Diagnostic::new(
                Code::BadRecord,
                message,
                "close the quote; nothing after this was read",
            );
            return Ok((line, Err(fault.at(input.line(), 0))));
        }
        Ok((line, Ok(())))
    }

    fn abandon(&mut self, input: &mut Input<impl Read>) {
        if self.framing == Framing::Lines {
            input.is_in_long_line = true;
        } else {
            self.within = Within::Nothing;
            input.give_up(input.line());
        }
    }
}

fn too_deep(line: u64) -> Diagnostic {
    let message = format!("expected a record nested at most {MAX_DEPTH} deep, found a deeper one");
    Diagnostic::new(Code::RecordTooLarge, message, "look for a bracket that is never closed")
        .at(line, 0)
}
