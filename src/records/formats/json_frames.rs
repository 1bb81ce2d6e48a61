//! Finds where each JSON record begins and ends, without recursion and in bounded memory.

use std::io::{self, Read};

use super::cells::Cells;
use super::fields::UserData;
use super::input::{Input, LineLength};
use super::json::{JsonRecord, Scan};
use super::row::{Row, too_large};
use crate::buffers::Buffer;
use crate::text::input::Encoding;
use crate::text::{Code, Diagnostic, Setting};

/// How deep the arrays and objects of one record may nest.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Framing {
    /// The elements of an array, or of several.
    Array,
    /// The members of an object, each as an object of its `key` and its `value`.
    Members,
    /// One value on each line, so that a broken one ends with its line.
    Lines,
    /// Values one after another, over any number of lines, as jq prints them.
    Sequence,
}

/// Where reading stands in a list of records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Frames {
    #[default]
    Outside,
    AtStart,
    AfterRecord,
    AfterComma,
}

impl Frames {
    pub fn next(
        &mut self,
        framing: Framing,
        input: &mut Input<impl Read>,
    ) -> io::Result<Option<Row>> {
        input.skip_long_line()?;
        let brackets = match framing {
            Framing::Array => Some((b'[', b']')),
            Framing::Members => Some((b'{', b'}')),
            Framing::Lines | Framing::Sequence => None,
        };
        loop {
            let next = input.peek_at(0)?;
            let opens = brackets.is_some_and(|(open, _)| next == Some(open));
            let closes = brackets.is_some_and(|(_, close)| next == Some(close));
            *self = match (*self, next) {
                (_, Some(b' ' | b'\t' | b'\r' | b'\n' | 0x1a)) => *self,
                (Frames::Outside, None) => return Ok(None),
                (Frames::Outside, _) if opens => Frames::AtStart,
                (Frames::Outside, _) if framing == Framing::Lines => return take_line(input),
                (Frames::Outside, _) => return self.take_value(framing, input).map(Some),
                (Frames::AtStart | Frames::AfterRecord, _) if closes => Frames::Outside,
                (Frames::AfterRecord, Some(b',')) => Frames::AfterComma,
                (Frames::AtStart | Frames::AfterComma, Some(byte)) if !closes && byte != b',' => {
                    *self = Frames::AfterRecord;
                    return self.take_value(framing, input).map(Some);
                }
                _ => return Ok(Some(self.broken_list(input, next))),
            };
            input.consume(1);
        }
    }

    fn broken_list(&mut self, input: &mut Input<impl Read>, found: Option<u8>) -> Row {
        let expected = match std::mem::take(self) {
            Frames::AfterRecord => "',' or a closing bracket",
            _ => "a record",
        };
        let line = input.line();
        let (found, help) = match found {
            None => ("the end of the input".into(), "the file may be cut short"),
            Some(byte) => {
                input.give_up(line);
                let help = "put one comma between each two records; nothing after this was read";
                (format!("'{}'", byte.escape_ascii()), help)
            }
        };
        let message = format!("expected {expected} in the list of records, found {found}");
        Row::faulty(line, Diagnostic::new(Code::BadRecord, message, help).at(line, 0))
    }

    fn take_value(&mut self, framing: Framing, input: &mut Input<impl Read>) -> io::Result<Row> {
        let (line, mut scan, mut length, mut previous) = (input.line(), Scan::default(), 0, 0);
        while let Some(byte) = input.peek_at(length)? {
            let is_line_end = matches!(byte, b'\r' | b'\n');
            let has_ended = match framing {
                _ if scan.is_in_string => is_line_end,
                _ if scan.depth > 0 || length == 0 => false,
                Framing::Array => is_line_end || matches!(byte, b',' | b']'),
                Framing::Members => matches!(byte, b',' | b'}'),
                Framing::Lines | Framing::Sequence => is_line_end || b"]}".contains(&previous),
            };
            if has_ended || scan.depth > MAX_DEPTH || length > Buffer::Record.size() {
                break;
            }
            scan.pass(byte);
            (length, previous) = (length + 1, byte);
        }
        // After any of these, no later bracket can be trusted.
        let fault = if scan.depth > MAX_DEPTH {
            Some(too_deep(line))
        } else if length > Buffer::Record.size() {
            Some(too_large(line))
        } else {
            let message = "expected a string to end on its line, found an unclosed quote";
            scan.is_in_string.then(|| Diagnostic::new(Code::BadRecord, message, "close the quote"))
        };
        if let Some(fault) = fault {
            input.consume(length);
            input.give_up(input.line());
            *self = Frames::Outside;
            let fault = fault.advise("nothing after this was read").at(input.line(), 0);
            return Ok(Row::faulty(line, fault));
        }
        let row = match framing {
            Framing::Members => member_row(line, input.unread(..length), input.encoding()),
            _ => row(line, input.unread(..length), input.encoding()),
        };
        input.consume(length);
        // A bracket that is never closed has taken in all the records after it.
        if scan.depth > 0 && input.line() > line + 1 {
            input.give_up(line);
        }
        Ok(row)
    }
}

fn take_line(input: &mut Input<impl Read>) -> io::Result<Option<Row>> {
    let line = input.line();
    let Some(LineLength::Bytes(length)) = input.next_line()? else {
        return Ok(Some(Row::too_large(line)));
    };
    let (text, mut scan) = (input.unread(..length), Scan::default());
    let may_be_too_deep = memchr::memchr2_iter(b'[', b'{', text).nth(MAX_DEPTH).is_some();
    let is_too_deep = may_be_too_deep
        && text.iter().any(|&byte| {
            scan.pass(byte);
            scan.depth > MAX_DEPTH
        });
    let row = match is_too_deep {
        true => Row::faulty(line, too_deep(line)),
        false => row(line, text, input.encoding()),
    };
    input.consume_line(length);
    Ok(Some(row))
}

#[inline]
fn row(line: u64, text: &[u8], encoding: Encoding) -> Row {
    let parsed = match (str::from_utf8(text), encoding.fault_in(text)) {
        (Ok(valid), None) => {
            JsonRecord::parse(valid).map_err(|error| not_json(&error, valid, line))
        }
        (_, broken) => Err(broken.expect("what is no UTF-8 has a fault").at(line, 0)),
    };
    match parsed {
        Ok(record) => Row { line, data: UserData::Json(record), fault: None },
        Err(fault) if b"{[\"".contains(&text[0]) => Row::faulty(line, fault),
        Err(fault) => Row { fault: Some(fault), ..Row::of(line, Cells::from_iter([text])) },
    }
}

fn member_row(line: u64, member: &[u8], encoding: Encoding) -> Row {
    let mut scan = Scan::default();
    let is_colon = |&byte: &u8| {
        scan.pass(byte);
        byte == b':' && !scan.is_in_string
    };
    let (key, value) = member.split_at(member.iter().position(is_colon).unwrap_or(member.len()));
    row(line, &[br#"{"key":"#, key, br#","value""#, value, b"}"].concat(), encoding)
}

fn too_deep(line: u64) -> Diagnostic {
    let message = format!("expected a record nested at most {MAX_DEPTH} deep, found a deeper one");
    Diagnostic::new(Code::RecordTooLarge, message, "look for a bracket that is never closed")
        .at(line, 0)
}

fn not_json(error: &serde_json::Error, text: &str, first_line: u64) -> Diagnostic {
    let words = error.to_string();
    let cause = words.rsplit_once(" at line ").map_or(words.as_str(), |(cause, _)| cause);
    // The parser counts only line feeds.
    let lines_above = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines_above.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let before = String::from_utf8_lossy(&text.as_bytes()[..offset.min(text.len())]);
    let lines_of = |text: &str| -> Vec<Vec<char>> {
        text.replace("\r\n", "\n").split(['\r', '\n']).map(|it| it.chars().collect()).collect()
    };
    let (above, lines) = (lines_of(&before), lines_of(text.trim_ascii_end()));
    let nth = above.len().min(lines.len()) - 1;
    let help = match first_line + lines.len() as u64 - 1 {
        last_line if last_line > first_line => format!(
            "mend the record; all of lines {first_line} to {last_line} were taken for it, and gave no other row"
        ),
        _ => "mend the record, or delete the line if it is none".into(),
    };
    Diagnostic::new(Code::BadRecord, format!("expected JSON: {cause}"), help)
        .suggest("if this is not JSON, say so with", Setting::InputKind(None))
        .at(first_line + nth as u64, above[nth].len())
        .quoting(&lines[nth])
}
