//! Text with a game on each line.

use std::io::Read;
use std::iter::once;

use super::input::{Input, LineLength};
use super::record::{Batch, Entry, NextEntry, Record, too_large};
use super::sought::Sought;

pub(super) fn read(input: &mut Input<impl Read>, sought: &Sought, batch: &mut Batch) -> NextEntry {
    let Some(length) = input.next_line()? else { return Ok(None) };
    let line = input.line();
    let mut record = |content| batch.add(Record::new(line, content, sought));
    let LineLength::Bytes(length) = length else {
        return Ok(Some((line..=line, record(Err(too_large(line))))));
    };
    let bytes = input.unread(..length);
    let text = String::from_utf8_lossy(bytes);
    // A Ctrl-Z marks the end of a file from DOS.
    let text = text.trim_end_matches('\x1a');
    let entry = match sought.read(once(text.into()), true) {
        _ if text.trim().is_empty() => Entry::Structure,
        Ok(game) => record(Ok(game)),
        Err(_) if sought.options.skip_text && sought.is_other_text(text) => Entry::Skipped,
        Err((_, fault)) => {
            let offset = fault.column().saturating_sub(1) as usize;
            record(Err(match input.encoding().first_fault(bytes) {
                Some((offset, broken)) => broken.describe().at(line, offset),
                None => fault.at(line, offset),
            }))
        }
    };
    input.consume_line(length);
    Ok(Some((line..=line, entry)))
}

/// How many of the opening lines of an input are games of several moves.
pub(super) fn survey(sought: &Sought, opening: &[u8]) -> usize {
    let is_game = |line: &&str| {
        let read = || sought.read(once((*line).into()), true);
        sought.is_in(line) || read().is_ok_and(|(_, moves, _)| moves.len() > 1)
    };
    String::from_utf8_lossy(opening).split(['\r', '\n']).filter(is_game).count()
}
