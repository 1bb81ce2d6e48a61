//! ARFF. Unlike Weka, it drops neither an empty value nor the rest of a line after `50%`.

use std::io::{self, Read};

use super::cells::Cells;
use super::input::{Input, LineLength};
use super::row::Row;
use crate::buffers::Buffer;
use crate::text::{Code, Diagnostic};

/// If `input` is ARFF, takes all that is above its data, and gives its attributes as a header.
pub(crate) fn read_declarations(input: &mut Input<impl Read>) -> io::Result<Option<Row>> {
    if !begins_with_relation(input)? {
        return Ok(None);
    }
    let (mut names, mut bytes) = (Vec::new(), 0);
    while let Some(LineLength::Bytes(length)) = input.next_line()? {
        let text = input.unread(..length).trim_ascii();
        let is_comment = text.starts_with(b"%");
        let mut words = Values(text);
        let keyword = words.next().unwrap_or_default().to_ascii_lowercase();
        if keyword == b"@attribute" && bytes < Buffer::Record.size() {
            names.extend(words.next());
            bytes += length;
        } else if !keyword.is_empty() && !keyword.starts_with(b"@") {
            break;
        }
        input.skipped_lines += u64::from(is_comment);
        input.consume_line(length);
        if keyword == b"@data" {
            break;
        }
    }
    // Mere numbers would be taken for a record, or for the numbers of other columns.
    if names.iter().flatten().all(u8::is_ascii_digit) {
        names.clear();
    }
    Ok(Some(Row::of(input.line() - 1, Cells::from_iter(names))))
}

/// Whether the first word after any comments is `@relation`. It waits for no more than shows that.
fn begins_with_relation(input: &mut Input<impl Read>) -> io::Result<bool> {
    let (mut offset, mut is_in_comment) = (0, false);
    while let Some(byte) = input.peek_at(offset)? {
        is_in_comment = byte == b'%' || is_in_comment && !b"\r\n".contains(&byte);
        if !is_in_comment && !byte.is_ascii_whitespace() || offset > Buffer::Record.size() {
            break;
        }
        offset += 1;
    }
    for (offset, letter) in (offset..).zip(b"@relation") {
        if !input.peek_at(offset)?.is_some_and(|byte| byte.eq_ignore_ascii_case(letter)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The row on `line`, unless that is a comment.
pub(super) fn row(line: u64, text: &[u8]) -> Option<Row> {
    let mut values = Values(text);
    let mut row = Row::of(line, values.by_ref().collect());
    if !values.0.is_empty() {
        let message =
            "expected a value, found an unclosed quote, or the braces of a sparse row or a weight";
        let help = "close the quote, or write out every value of the row and no weight";
        row.fault = Some(Diagnostic::new(Code::BadRecord, message, help).at(line, 0));
    }
    (row.cells().len() > 0 || row.fault.is_some()).then_some(row)
}

/// The values in the rest of a line. They stop short at a brace, or at a quote that is never closed.
struct Values<'a>(&'a [u8]);

impl Iterator for Values<'_> {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        self.0 = self.0.trim_ascii_start();
        let (value, rest) = match self.0 {
            [b'%', ..] => (None, &[][..]),
            [] | [b'{' | b'}', ..] => return None,
            [quote @ (b'\'' | b'"'), rest @ ..] => {
                unquote(rest, *quote).map(|(value, rest)| (Some(value), rest))?
            }
            text => {
                let is_in_word =
                    |byte: &&u8| !byte.is_ascii_whitespace() && !b",{}'\"".contains(byte);
                let (word, rest) = text.split_at(text.iter().take_while(is_in_word).count());
                (Some(word.to_vec()), rest)
            }
        };
        self.0 = rest.trim_ascii_start().strip_prefix(b",").unwrap_or(rest);
        value
    }
}

/// What stands before the closing `quote`, with Java's escapes undone, and what stands after it.
fn unquote(mut text: &[u8], quote: u8) -> Option<(Vec<u8>, &[u8])> {
    let mut value = Vec::new();
    loop {
        text = match text {
            [] | [b'\\'] => return None,
            [first, rest @ ..] if *first == quote => return Some((value, rest)),
            [b'\\', first @ b'0'..=b'7', ..] => {
                let most = if *first <= b'3' { 3 } else { 2 };
                let digits = text[1..].iter().take(most).take_while(|it| matches!(it, b'0'..=b'7'));
                let code = digits.clone().fold(0, |code, digit| code * 8 + (digit - b'0'));
                value.extend(char::from(code).to_string().bytes());
                &text[1 + digits.count()..]
            }
            [b'\\', escaped, rest @ ..] => {
                let control = b"abtnvfr".iter().zip(7..).find(|(letter, _)| *letter == escaped);
                value.push(control.map_or(*escaped, |(_, code)| code));
                rest
            }
            [byte, rest @ ..] => {
                value.push(*byte);
                rest
            }
        };
    }
}
