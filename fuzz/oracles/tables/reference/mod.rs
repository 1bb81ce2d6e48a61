//! What a table or JSON means, as `docs/analyze.md` states it. It shares no code with the reader.
//!
//! It does not work out which separator, header and column a file has. It tries them all, and some
//! choice must give every board that Oxo read.

mod places;
mod squares;

use oxo_judge::Record;
use oxo_judge::fuzzing::{RecordInternals, UserData};
use serde_json::Value;

use super::signs::Signs;
use places::Place;

/// So many are checked at each end of a file. All of a long one would take most of the time.
const CHECKED_RECORDS: usize = 3;

/// A record as the reference reads it, with the board that Oxo found there.
#[derive(Debug)]
struct Found {
    content: Value,
    board: Option<Vec<u8>>,
}

/// Panics unless the boards in `records` stand in `lines`, all at one place that `column` allows.
pub(super) fn assert_agrees(
    lines: &[String],
    signs: Signs,
    column: Option<&str>,
    records: &[Record],
) {
    let (first, later) = records.split_at(records.len().min(CHECKED_RECORDS));
    let records = &[first, &later[later.len().saturating_sub(CHECKED_RECORDS)..]].concat();
    let is_table = records.iter().any(|record| matches!(record.data(), UserData::Cells(_)));
    let agrees = match is_table {
        true => table_agrees(lines, signs, column, records),
        false => json_agrees(lines, signs, column, records),
    };
    assert!(agrees, "{records:?} are not what {lines:?} holds");
}

fn found(record: &Record, content: Value) -> Found {
    Found { content, board: record.board.as_ref().ok().map(|it| it.to_string().into_bytes()) }
}

fn holds(place: &Place, found: &Found, signs: Signs) -> bool {
    let Some(board) = &found.board else { return true };
    let parts: Option<Vec<&Value>> = place.iter().map(|at| found.content.pointer(at)).collect();
    parts.is_some_and(|parts| squares::may_spell(&parts, board, signs))
}

fn table_agrees(lines: &[String], signs: Signs, column: Option<&str>, records: &[Record]) -> bool {
    let named = lines[0].trim_matches('"').strip_prefix("sep=").and_then(|it| it.chars().next());
    [',', ';', '\t', ' ', '|'].into_iter().chain(named).any(|separator| {
        let mut rows = Vec::new();
        for record in records.iter().filter(|record| record.board.is_ok()) {
            let UserData::Cells(kept) = record.data() else { return false };
            let kept = kept.iter().map(|cell| String::from_utf8_lossy(cell).replace("\r\n", "\n"));
            let cells = cells_of(&lines[record.line as usize - 1..], separator);
            if !kept.map(|cell| cell.replace('\r', "\n")).eq(cells.iter().cloned()) {
                return false;
            }
            rows.push(found(record, cells.into()));
        }
        let Some(width) = rows.first().and_then(|row| row.content.as_array()).map(Vec::len) else {
            return true;
        };
        let above = (0..records[0].line as usize - 1).map(|nth| cells_of(&lines[nth..], separator));
        let headers = above.chain([vec![String::new(); width]]);
        (headers.flat_map(|names| places::in_table(&names, column)))
            .any(|place| rows.iter().all(|row| holds(&place, row, signs)))
    })
}

/// The cells of the row that begins with the first of `lines`.
fn cells_of(lines: &[String], separator: char) -> Vec<String> {
    if separator == '|' {
        let line = lines[0].trim_ascii().replace("\\|", "\n");
        let line = line.strip_prefix('|').unwrap_or(&line);
        return line
            .split_terminator('|')
            .map(|it| it.replace('\n', "|").trim_ascii().into())
            .collect();
    }
    let mut signs = lines.iter().flat_map(|line| line.chars().chain(['\n'])).peekable();
    let mut cells = Vec::new();
    loop {
        let mut cell = String::new();
        if signs.next_if_eq(&'"').is_some() {
            while let Some(sign) = signs.next()
                && (sign != '"' || signs.next_if_eq(&'"').is_some())
            {
                cell.push(sign);
            }
        }
        while let Some(sign) = signs.next_if(|&sign| sign != separator && sign != '\n') {
            cell.push(sign);
        }
        // A run of spaces is one separator.
        cells.extend(Some(cell).filter(|cell| separator != ' ' || !cell.is_empty()));
        if signs.next() != Some(separator) {
            return cells;
        }
    }
}

fn json_agrees(lines: &[String], signs: Signs, column: Option<&str>, records: &[Record]) -> bool {
    let squeezed = |text: &str| text.replace(|sign: char| sign.is_ascii_whitespace(), "");
    let mut values = Vec::new();
    for record in records {
        let UserData::Json(text) = record.data() else { continue };
        serde_json::from_str::<&serde_json::value::RawValue>(text).expect("it stays valid JSON");
        let (file, kept) = (squeezed(&lines[record.line as usize - 1..].concat()), squeezed(text));
        let member = kept.strip_prefix("{\"key\":").map(|it| it.replacen(",\"value\":", ":", 1));
        assert!(
            file.contains(&kept) || member.is_some_and(|it| file.contains(&it[..it.len() - 1])),
            "{text} is not in {lines:?}"
        );
        // A `Value` holds neither a number as large as 1e999 nor a key twice.
        let keys = |text: &str| text.matches("\":").count();
        match serde_json::from_str::<Value>(text) {
            Ok(value) if keys(&value.to_string()) == keys(text) => {
                values.push(found(record, value))
            }
            _ => return true,
        }
    }
    let places = || values.iter().flat_map(|value| places::in_json(&value.content, column));
    if column.is_some() {
        // A name in another letter case, or a number, can stand for another key in each record.
        return values
            .iter()
            .all(|it| it.board.is_none() || places().any(|at| holds(&at, it, signs)));
    }
    let (objects, bare): (Vec<_>, Vec<_>) = values.iter().partition(|it| it.content.is_object());
    bare.iter().all(|value| holds(&vec![String::new()], value, signs))
        && (objects.is_empty() || places().any(|at| objects.iter().all(|it| holds(&at, it, signs))))
}
