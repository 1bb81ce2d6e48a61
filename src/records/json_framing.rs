//! How the records of some JSON stand beside each other, as its opening shows.

use super::input::Input;
use super::json_frames::{Frames, Framing};
use super::json_value::{Json, compact};
use super::sought::Sought;

/// The records of `opening` that are whole and valid.
pub(super) fn sample(opening: &[u8], framing: Framing) -> Vec<String> {
    let (mut input, mut frames) = (Input::of(opening), Frames::new(framing));
    let mut sample = Vec::new();
    while let Ok(Some((_, framed))) = frames.next(&mut input) {
        sample.extend(framed.ok().and_then(|()| frames.compact().ok()));
    }
    sample
}

/// Tells an array of records from a board that is an array, and JSON Lines from pretty printing.
/// `may_go_on` if the opening is only what has arrived so far.
pub(super) fn framing(opening: &[u8], sought: &Sought, may_go_on: bool) -> Framing {
    let options = &sought.options;
    if has_boards_as_keys(opening, sought) {
        return Framing::Members;
    }
    if opening.trim_ascii_start().starts_with(b"[") {
        let (mut input, mut frames) = (Input::of(opening), Frames::new(Framing::Sequence));
        let first = frames.next(&mut input).ok().flatten().and_then(|_| compact(&frames.text).ok());
        let is_alone = input.unread(..).trim_ascii().is_empty() && !(may_go_on && first.is_some());
        let elements = sample(&frames.text, Framing::Array);
        let is_record = |text: &&String| sought.is_element_a_record(Json(text), is_alone);
        let records = elements.iter().filter(is_record).count();
        let is_board = first.as_ref().is_some_and(|text| sought.is_array_a_record(Json(text)));
        // One line of several, with a label beside its board, is a record of JSON Lines.
        let is_labelled = options.column.is_some() && !is_alone && records < elements.len();
        let is_long = elements.len() > options.size.squares() as usize && !sought.has_any_length
            || first.is_none() && is_alone;
        let holds_rows = options.column.is_some() && is_alone;
        if first.as_deref() == Some("[]") && (is_alone || !sought.has_any_length)
            || !is_board && !is_labelled && (records > 0 || is_long && is_alone || holds_rows)
        {
            return Framing::Array;
        }
    }
    let lines = || {
        opening
            .split(|byte| matches!(byte, b'\n' | b'\r'))
            .filter(|line| !line.trim_ascii().is_empty())
    };
    // Pretty printing leaves a bracket open at the end of the first line, and indents the second.
    let (first, second) = (lines().next().unwrap_or_default(), lines().nth(1).unwrap_or_default());
    let is_continued =
        second.first().is_some_and(|byte| !b"{[".contains(byte)) || first.trim_ascii().len() == 1;
    if is_left_open(first) && is_continued { Framing::Sequence } else { Framing::Lines }
}

/// Whether `line` ends as one does on which a value goes on.
pub(super) fn is_left_open(line: &[u8]) -> bool {
    matches!(line.trim_ascii_end().last(), None | Some(b'{' | b'[' | b',' | b':'))
}

fn has_boards_as_keys(opening: &[u8], sought: &Sought) -> bool {
    if !opening.trim_ascii_start().starts_with(b"{")
        || sought.options.column.as_ref().is_some_and(|column| column != "key")
    {
        return false;
    }
    let members = sample(opening, Framing::Members);
    let is_board = |member: &&String| sought.is_board(&Json(member).at("key")[0].text());
    members.first().as_ref().is_some_and(is_board)
        || 2 * members.iter().filter(is_board).count() > members.len()
}
