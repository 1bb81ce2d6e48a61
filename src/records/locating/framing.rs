//! Whether an opening is JSON, and how its records stand beside each other.

use super::contents::Contents;
use super::opening::{Extent, Opening};
use crate::records::formats::{Format, Framing, Json, JsonRecord, Row, Rows, UserData};
use crate::records::options::RecordOptions;
use crate::text::looks_like_moves;

/// Python and numpy print lists too, and the rows of a board may each be one.
pub(super) fn is_json(opening: &Opening<'_>, contents: &Contents) -> bool {
    let first_line = opening.first_line();
    let count = |signs: &[u8]| first_line.iter().filter(|it| signs.contains(it)).count();
    let is_open = count(b"[{") > count(b"]}");
    match first_line {
        [b'{', ..] => return true,
        [b'[', ..] if contents.options.games => {
            return is_open || JsonRecord::parse(&String::from_utf8_lossy(first_line)).is_ok();
        }
        [b'[' | b'"', ..] if !contents.options.games => {}
        _ => return false,
    }
    let (list, (first, has_more)) = (contents.as_list(opening), first_value(opening));
    if !list.lines.is_empty() && list.faults == 0 {
        // Rows on lines of their own, a count or an `end` make it text.
        let mut rows = opening.rows(Format::Json(Framing::Sequence));
        let is_cut =
            |row: &Row| opening.extent != Extent::Whole && Some(&row.line) > list.lines.last();
        return first.is_some()
            && rows.all(|it| it.fault.is_none() && list.lines.contains(&it.line) || is_cut(&it));
    }
    let opens_value = |byte: &u8| b"[]{\"n-0123456789".contains(byte);
    let opens_array =
        first_line[0] == b'[' && first_line[1..].trim_ascii().first().is_none_or(opens_value);
    let is_python = count(b"'") > 0 && count(b"\"") == 0;
    match first {
        Some(first) => {
            first.json().is_array() && !contents.cells.is_row(&first.json().plain_text())
                || contents.is_board(&first.json().plain_text())
        }
        None => opens_array && !is_python && (list.lines.is_empty() || !has_more),
    }
}

pub(super) fn framing(opening: &Opening<'_>, contents: &Contents) -> Framing {
    let mut lines =
        opening.text.split(|it| b"\r\n".contains(it)).filter(|it| !it.trim_ascii().is_empty());
    let (first, second) =
        (lines.next().unwrap_or_default().trim_ascii(), lines.next().unwrap_or_default());
    // Pretty printing leaves a bracket open at the end of the first line, and indents the second.
    let is_continued = first.len() == 1 || second.first().is_some_and(|it| !b"{[".contains(it));
    match first {
        [b'{', ..] if has_boards_as_keys(opening, contents) => Framing::Members,
        [b'[', ..] if is_array_of_records(opening, contents) => Framing::Array,
        _ if is_left_open(first) && is_continued => Framing::Sequence,
        _ => Framing::Lines,
    }
}

/// The records of `opening` that are whole and valid.
pub(super) fn values(opening: &Opening<'_>, framing: Framing) -> Vec<JsonRecord> {
    opening.rows(Format::Json(framing)).filter_map(value_of).collect()
}

/// Whether `text` ends as a line does on which a value goes on.
pub(super) fn is_left_open(text: &[u8]) -> bool {
    matches!(text.trim_ascii_end().last(), None | Some(b'{' | b'[' | b',' | b':'))
}

fn value_of(row: Row) -> Option<JsonRecord> {
    if let UserData::Json(record) = row.data { Some(record) } else { None }
}

/// The first value if it is valid, and whether anything follows it.
fn first_value(opening: &Opening<'_>) -> (Option<JsonRecord>, bool) {
    let mut input = opening.input();
    let first = Rows::new(Format::Json(Framing::Sequence)).next(&mut input).ok().flatten();
    (first.and_then(value_of), !input.unread(..).trim_ascii().is_empty())
}

fn has_boards_as_keys(opening: &Opening<'_>, contents: &Contents) -> bool {
    let is_board = |member: &JsonRecord| {
        member.members().next().is_some_and(|(_, key)| contents.is_board(&key.text()))
    };
    let are_boards: Vec<bool> = values(opening, Framing::Members).iter().map(is_board).collect();
    let boards = are_boards.iter().filter(|&&is_board| is_board).count();
    contents.options.column.as_ref().is_none_or(|column| column == "key")
        && (are_boards.first() == Some(&true) || 2 * boards > are_boards.len())
}

/// Whether the array that `opening` begins with holds records, and is not itself one.
fn is_array_of_records(opening: &Opening<'_>, contents: &Contents) -> bool {
    let RecordOptions { notation, size, games, .. } = contents.options;
    let (first, has_more) = first_value(opening);
    // One that is broken, or goes on past the opening, is read for as far as it holds records.
    let Some(first) = first else { return !has_more || opening.first_line().len() == 1 };
    let (array, elements) = (first.json(), first.json().elements());
    let is_record = |it: &Json<'_>| it.is_object() || contents.is_board(&it.plain_text());
    let is_game = |element: &Json<'_>| {
        let text = element.plain_text();
        let moves = notation.moves_on_board(&text, size);
        text.starts_with("[[")
            || text.starts_with("[\"")
            || moves > Some(1)
            || moves.is_some() && element.is_array() && !notation.is_pair()
    };
    if has_more || opening.extent == Extent::SoFar {
        return elements.iter().all(is_record) && !(games && elements.is_empty());
    } else if contents.is_board(&array.plain_text()) || !games && looks_like_moves(array.0, size) {
        return false;
    }
    let holds_record = |it: &Json<'_>| is_record(it) || it.elements().iter().any(is_record);
    elements.is_empty()
        || contents.options.main_column().is_some()
        || !games && (elements.iter().any(holds_record) || elements.len() > size.squares() as usize)
        || games && elements.iter().any(|it| it.is_object() || is_game(it))
}
