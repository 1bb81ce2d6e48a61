//! What only wraps the records: a code fence, `%` comments, and the declarations and quotes of ARFF.

use std::collections::VecDeque;
use std::io::Read;
use std::ops::RangeInclusive;

use super::sought::Sought;
use crate::buffers::Buffer;
use crate::text::input::{Account, Ledger, LineCounter, Source, find_line_end};

/// Empties such lines as they arrive, so that every other line keeps its number. ARFF becomes CSV.
pub(super) struct Wrapping {
    sought: Sought,
    stage: Stage,
    has_comments: bool,
    has_fence: bool,
    /// The names of the attributes so far, as a header.
    header: Vec<u8>,
    lines: LineCounter,
    /// The start of a line that may have to change.
    held: Vec<u8>,
    is_in_other_line: bool,
    /// The numbers of the emptied lines, at least as far back as the unread text goes.
    emptied: VecDeque<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// There have been only blank lines and wrapping.
    Start,
    Records,
    ArffDeclarations,
    ArffData,
}

impl Wrapping {
    pub fn new(sought: &Sought) -> Wrapping {
        Wrapping {
            sought: sought.clone(),
            stage: Stage::Start,
            has_comments: false,
            has_fence: false,
            header: Vec::new(),
            lines: LineCounter::default(),
            held: Vec::new(),
            is_in_other_line: false,
            emptied: VecDeque::new(),
        }
    }

    /// Takes the wrapping out of what `source` has unread after the first `known` bytes. `None` if the
    /// input proves to have none.
    pub fn remove_from(
        mut self,
        source: &mut Source<impl Read>,
        known: usize,
        ledger: &mut Ledger,
    ) -> Option<Wrapping> {
        // Each line that is still unread has left at least its line end.
        self.emptied.drain(..self.emptied.len().saturating_sub(known));
        let (mut text, mut kept) = (source.unread(known..), Vec::new());
        let arrived = text.len();
        while !text.is_empty() && !self.is_absent() {
            let length = find_line_end(text);
            let (piece, rest) = text.split_at(length.map_or(text.len(), |length| length + 1));
            self.add(&piece[..length.unwrap_or(piece.len())], &mut kept);
            if let Some(length) = length {
                let is_emptied = self.end_line(&mut kept, ledger);
                // A bare line feed would join a return that ended the line above, and lose this one.
                kept.extend((is_emptied && piece[length] == b'\n').then_some(b'\r'));
                kept.push(piece[length]);
            }
            self.lines.pass(piece);
            text = rest;
        }
        if source.has_ended() {
            self.end_line(&mut kept, ledger);
        }
        kept.extend_from_slice(text);
        source.replace_tail(arrived, &kept);
        (!self.is_absent()).then_some(self)
    }

    /// Whether one of `lines`, which are those of the latest record, was taken for wrapping.
    pub fn has_emptied_any_of(&self, lines: &RangeInclusive<u64>) -> bool {
        let next = self.emptied.partition_point(|line| line < lines.start());
        self.emptied.get(next).is_some_and(|line| lines.contains(line))
    }

    fn is_absent(&self) -> bool {
        self.stage == Stage::Records && !self.has_comments && !self.has_fence
    }

    fn add(&mut self, piece: &[u8], kept: &mut Vec<u8>) {
        self.held.extend_from_slice(piece);
        let may_change = matches!(self.stage, Stage::ArffDeclarations | Stage::ArffData)
            || self.held.first().is_none_or(|first| b"`~@%".contains(first));
        if self.is_in_other_line || !may_change || self.held.len() > Buffer::Record.size() {
            if self.stage == Stage::Start && !self.held.trim_ascii().is_empty() {
                self.stage = Stage::Records;
            }
            kept.append(&mut self.held);
            self.is_in_other_line = true;
        }
    }

    /// Whether the line was wrapping, of which nothing is kept.
    fn end_line(&mut self, kept: &mut Vec<u8>, ledger: &mut Ledger) -> bool {
        let line = std::mem::take(&mut self.held);
        self.is_in_other_line = false;
        let Some(account) = self.read_line(&line, kept) else { return false };
        ledger.enter(self.lines.number()..=self.lines.number(), account);
        self.emptied.push_back(self.lines.number());
        true
    }

    /// What `line` was, unless it is `kept` for the reader.
    fn read_line(&mut self, line: &[u8], kept: &mut Vec<u8>) -> Option<Account> {
        let is_start = self.stage == Stage::Start;
        if (is_start || self.has_fence || self.has_comments) && self.is_fence(line) {
            self.has_fence = true;
            return Some(Account::Structure);
        } else if line.starts_with(b"%") && (self.has_comments || is_start && opens_comments(line))
        {
            self.has_comments = true;
            return Some(Account::Skipped);
        }
        let (keyword, rest) = first_word(line);
        match (self.stage, &keyword.to_ascii_lowercase()[..]) {
            (Stage::Start, b"@relation") => {
                (self.stage, self.has_comments) = (Stage::ArffDeclarations, true)
            }
            (Stage::ArffDeclarations, b"@attribute")
                if self.header.len() < Buffer::Record.size() =>
            {
                let name = first_word(rest).0;
                self.header.extend(name.iter().chain(b","));
            }
            (Stage::ArffDeclarations, b"@data") => {
                self.stage = Stage::ArffData;
                // Mere numbers would be taken for a record, or for the numbers of other columns.
                if let Some((_comma, names)) = self.header.split_last()
                    && names.iter().any(|byte| !b"0123456789,'".contains(byte))
                {
                    kept.extend(with_double_quotes(names));
                    return None;
                }
            }
            (Stage::ArffDeclarations, [b'@', ..]) => {}
            (Stage::ArffDeclarations | Stage::ArffData, _) => {
                kept.extend(with_double_quotes(line));
                return None;
            }
            _ => {
                self.stage = if line.is_empty() { self.stage } else { Stage::Records };
                kept.extend(line);
                return None;
            }
        }
        Some(Account::Structure)
    }

    /// Whether `line` is a fence with at most the name of a language, and other text, on it.
    fn is_fence(&self, line: &[u8]) -> bool {
        let text = String::from_utf8_lossy(line);
        let language = text.trim_start_matches(['`', '~']).trim();
        // Under other marks, one word such as `text` can be near a row.
        let is_harmless =
            || language.chars().all(char::is_alphabetic) || self.sought.is_other_text(language);
        (text.starts_with("```") || text.starts_with("~~~"))
            && (language.is_empty() || self.sought.is_name(language) && is_harmless())
    }
}

/// A table's header may begin with `%` too, as `%won,board` and `% won,board` do.
fn opens_comments(line: &[u8]) -> bool {
    let mut later_cells = line.split(|byte| b",;\t".contains(byte)).skip(1);
    matches!(line, [b'%'] | [b'%', b' ' | b'%' | b'\t', ..])
        && !later_cells.any(|cell| cell.eq_ignore_ascii_case(b"board"))
}

/// The first word of `text`, with its quotes, and the rest.
fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    let unquoted = || text.iter().take_while(|byte| !b" \t{".contains(byte)).count();
    text.split_at(quoted_length(text).unwrap_or_else(unquoted))
}

/// The length of the quoted value that `text` begins with, if it does.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let (quote, mut length) = (*text.first().filter(|first| b"'\"".contains(first))?, 1);
    while *text.get(length)? != quote {
        length += if text[length] == b'\\' { 2 } else { 1 };
    }
    Some(length + 1)
}

/// A row of ARFF as one of CSV.
fn with_double_quotes(mut rest: &[u8]) -> Vec<u8> {
    let mut row = Vec::new();
    while !rest.is_empty() {
        let value = rest.trim_ascii_start();
        if let Some(length) = quoted_length(value) {
            let mut bytes = value[1..length - 1].iter().copied();
            row.push(b'"');
            while let Some(byte) = bytes.next() {
                let byte = if byte == b'\\' { bytes.next().unwrap_or(byte) } else { byte };
                row.extend(std::iter::repeat_n(byte, if byte == b'"' { 2 } else { 1 }));
            }
            row.push(b'"');
            rest = &value[length..];
        }
        let field = rest.split_inclusive(|&byte| byte == b',').next().unwrap_or_default();
        row.extend(field);
        rest = &rest[field.len()..];
    }
    row
}
