//! Tells the kinds of input apart, by their opening.

use std::io::Read;

use super::game_lines;
use super::input::Input;
use super::json::JsonRecords;
use super::json_frames::{Frames, Framing};
use super::json_framing::is_left_open;
use super::json_value::compact;
use super::list::List;
use super::open_error::OpenError;
use super::record::InputKind;
use super::sought::{Sought, Subject};
use super::table::Table;
use super::table_layout::Extent;
use super::table_sample::Sample;
use crate::buffers::Buffer;
use crate::text::input::find_line_end;
use crate::text::{Code, Diagnostic, Setting};

/// However long they are, the opening holds this many lines, if they fit in the size of a record.
const LEAST_OPENING_LINES: usize = 8;

pub(super) enum Format {
    List(Box<List>),
    GameLines,
    Table(Box<Table>),
    Json(Box<JsonRecords>),
}

/// Reads as far as it takes to find the format, and consumes nothing.
pub(super) fn format_of(
    input: &mut Input<impl Read>,
    sought: &Sought,
) -> Result<Format, OpenError> {
    if sought.options.kind == Some(InputKind::Text) {
        if sought.options.names_a_column() {
            let message = "a column needs a table or JSON, but this input is read as text";
            return Err(OpenError::bad_option(Setting::InputKind, message.into()));
        }
        return Ok(text_format(sought));
    }
    let mut opening = Opening::default();
    let (length, extent) = loop {
        if let Some(length) = opening.length_within(input, sought) {
            break (length, Extent::Opening);
        } else if opening.has_new_line()
            && let Some(format) = early_format(input.unread(..), sought)
        {
            return Ok(format);
        } else if !input.read_more()? {
            break (input.unread_length(), Extent::Whole);
        }
    };
    match recognise(input.unread(..length), sought, extent)? {
        // The first record goes on beyond the opening, and only a whole one shows where boards are.
        Format::Json(json) if !json.has_sample && length < longest_opening() => {
            while input.unread_length() < longest_opening() && input.read_more()? {}
            recognise(input.unread(..input.unread_length().min(longest_opening())), sought, extent)
        }
        format => Ok(format),
    }
}

fn longest_opening() -> usize {
    Buffer::Record.size() + Buffer::OpeningBytes.size()
}

/// Finds where the opening ends. That does not depend on how the input was cut up on its way here.
#[derive(Default)]
struct Opening {
    scanned: usize,
    /// From the first that is not blank.
    lines: usize,
    lines_seen: usize,
    first_sign: Option<u8>,
    follows_return: bool,
}

impl Opening {
    fn length_within(&mut self, input: &Input<impl Read>, sought: &Sought) -> Option<usize> {
        let (most_lines, most_bytes) = (Buffer::OpeningLines.size(), Buffer::OpeningBytes.size());
        let longest = longest_opening();
        for (index, &byte) in (self.scanned..).zip(input.unread(self.scanned..)) {
            let follows_return = std::mem::replace(&mut self.follows_return, byte == b'\r');
            let ends_line = byte == b'\r' || byte == b'\n' && !follows_return;
            self.first_sign =
                self.first_sign.or(Some(byte).filter(|byte| !byte.is_ascii_whitespace()));
            self.lines += usize::from(ends_line && self.first_sign.is_some());
            // A program that sends one board and waits must get its answer.
            let is_plain_list =
                ends_line && self.lines == 1 && is_bare_board(input.unread(..index), sought);
            let is_json = matches!(self.first_sign, Some(b'[' | b'{'));
            let is_enough = index >= most_bytes && self.lines >= LEAST_OPENING_LINES
                || self.lines >= most_lines && !is_json;
            if is_plain_list || ends_line && is_enough || index > longest {
                return Some(index + 1);
            }
        }
        self.scanned = input.unread_length();
        None
    }

    /// Whether a line has ended since this was last asked, among the first few hundred.
    fn has_new_line(&mut self) -> bool {
        std::mem::replace(&mut self.lines_seen, self.lines)
            < self.lines.min(Buffer::OpeningLines.size())
    }
}

/// With the kind and the column named, the first record is enough. A program that sends one and waits
/// must get its answer, so this is tried whenever all that has arrived is whole lines.
fn early_format(opening: &[u8], sought: &Sought) -> Option<Format> {
    let has_whole_lines = matches!(opening.last(), Some(b'\n' | b'\r'));
    match sought.options.kind.filter(|_| sought.options.column.is_some() && has_whole_lines)? {
        InputKind::Table => {
            let sample = Sample::best(opening, sought);
            let (layout, last) = (sample.layout(Extent::SoFar).ok()?, sample.rows.last()?);
            // A quote that is open may yet close on a later line.
            let is_known = layout.columns.are_given || last.fault.is_none();
            (last.line >= layout.first_line && is_known)
                .then(|| Format::Table(Box::new(Table::new(layout))))
        }
        InputKind::Json => {
            // Among several records, it is known already whether any has the column.
            let is_first_line = find_line_end(opening.trim_ascii()).is_none();
            let json = JsonRecords::new(opening, sought, is_first_line).ok()?;
            (json.has_sample || is_first_line && !is_left_open(opening))
                .then(|| Format::Json(Box::new(json)))
        }
        InputKind::Text => None,
    }
}

fn is_bare_board(line: &[u8], sought: &Sought) -> bool {
    sought.options.kind.is_none()
        && sought.subject == Subject::Boards
        && line.len() == sought.options.size.squares() as usize
        && List::survey(&sought.options, line) == (1, 0)
}

fn recognise(opening: &[u8], sought: &Sought, extent: Extent) -> Result<Format, OpenError> {
    let options = &sought.options;
    let (found_as_text, faults) = match sought.subject {
        Subject::Boards => List::survey(options, opening),
        Subject::Games => (game_lines::survey(sought, opening), 0),
    };
    let is_json = |text: &[u8]| match sought.subject {
        Subject::Boards => is_json_of_boards(text, found_as_text, faults),
        Subject::Games => is_json_of_games(text),
    };
    if options.kind.map_or_else(|| is_json(opening), |kind| kind == InputKind::Json) {
        return Ok(Format::Json(Box::new(JsonRecords::new(opening, sought, false)?)));
    } else if options.kind.is_none() && found_as_text == 0 && is_json(after_comments(opening)) {
        let (message, help) =
            ("found JSON under a comment", "delete every such line, since JSON has none");
        return Err(OpenError::NoBoards(Diagnostic::new(Code::BadRecord, message, help)));
    }
    let sample = Sample::best(opening, sought);
    let is_table = match (sought.subject, sample.found()) {
        _ if options.kind.is_some() || options.names_a_column() || sample.has_named_squares() => {
            true
        }
        (Subject::Boards, 0) => {
            found_as_text == 0 && sample.width() > 1 && sample.names_row().is_some()
        }
        (Subject::Boards, found) if sample.has_header() => found >= found_as_text,
        (Subject::Boards, found) => found > found_as_text && sample.width() > 1,
        // Names such as `m1` would pass for moves on a larger board.
        (Subject::Games, _) if matches!(sample.by_name, Some((0, _))) => true,
        // No header stands under a game, and the halves of a pair would pass for a game in a cell.
        (Subject::Games, _)
            if (sample.header.is_some() || options.notation.is_pair())
                && game_lines::survey(sought, first_line(opening)) == 1 =>
        {
            false
        }
        (Subject::Games, found) if sample.header.is_some() => found > 0 || !options.skip_text,
        (Subject::Games, found) => found > found_as_text,
    };
    if is_table {
        Ok(Format::Table(Box::new(Table::new(sample.layout(extent)?))))
    } else {
        Ok(text_format(sought))
    }
}

fn text_format(sought: &Sought) -> Format {
    match sought.subject {
        Subject::Boards => Format::List(Box::new(List::new(&sought.options))),
        Subject::Games => Format::GameLines,
    }
}

fn first_line(opening: &[u8]) -> &[u8] {
    let text = opening.trim_ascii_start();
    &text[..find_line_end(text).unwrap_or(text.len())]
}

fn is_json_of_games(opening: &[u8]) -> bool {
    let count = |line: &[u8], signs: &[u8]| line.iter().filter(|it| signs.contains(it)).count();
    match first_line(opening) {
        [b'{', ..] => true,
        // Python and numpy print lists too, and a pair can stand in brackets.
        line @ [b'[', ..] => count(line, b"[{") > count(line, b"]}") || compact(line).is_ok(),
        _ => false,
    }
}

fn after_comments(mut text: &[u8]) -> &[u8] {
    while ["//", "#"].iter().any(|mark| text.trim_ascii_start().starts_with(mark.as_bytes())) {
        text = &text.trim_ascii_start()[first_line(text).len()..];
    }
    text
}

/// `boards` and `faults` are what default reading finds, which takes lists and quotes too.
fn is_json_of_boards(opening: &[u8], boards: usize, faults: usize) -> bool {
    let lines: Vec<&[u8]> = (opening.split(|byte| matches!(byte, b'\n' | b'\r')))
        .map(<[u8]>::trim_ascii)
        .filter(|line| !line.is_empty())
        .collect();
    let values =
        lines.iter().filter(|line| b"[{\"".contains(&line[0]) && compact(line).is_ok()).count();
    let is_board_on_each_line = values == lines.len() && boards == values;
    match lines.first().copied().unwrap_or_default() {
        [b'{', ..] => true,
        // Python and numpy print lists over several lines too.
        _ if boards > 0 && faults == 0 && !begins_with_json(opening) => false,
        // An array that goes on to further lines.
        first @ ([b'['] | [b'[', .., b'[' | b'{' | b','])
            if !first.contains(&b'\'') || first.contains(&b'"') =>
        {
            true
        }
        // Rows on lines of their own, a count or an `end` make it text.
        [b'[' | b'"', ..] if faults == 0 && boards > 0 => is_board_on_each_line,
        [b'[' | b'"', ..] if boards > 0 => 2 * values > lines.len() && 2 * boards >= values,
        first @ [b'[', rest @ ..] => {
            let is_python = first.contains(&b'\'') && !first.contains(&b'"');
            let opens_value = rest
                .trim_ascii_start()
                .first()
                .is_none_or(|byte| b"[]{\"n-0123456789".contains(byte));
            opens_value && !is_python
        }
        _ => false,
    }
}

fn begins_with_json(opening: &[u8]) -> bool {
    let mut frames = Frames::new(Framing::Sequence);
    matches!(frames.next(&mut Input::of(opening)), Ok(Some((_, Ok(())))))
        && frames.compact().is_ok()
}
