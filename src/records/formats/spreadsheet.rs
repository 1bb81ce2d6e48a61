//! Keeps a spreadsheet from running a cell of CSV as a formula, and undoes that for a board.
//!
//! A spreadsheet may part the file at semicolons or tabs in place of commas, and then also ends a row
//! at a line end within quotes. So a formula can begin after any of those, and not only with the cell.

use std::borrow::Cow;

const APOSTROPHE: u8 = b'\'';

fn is_separator(byte: &u8) -> bool {
    matches!(byte, b';' | b'\t' | b'\r' | b'\n')
}

/// `cell`, with an apostrophe before each part that a spreadsheet would run.
pub(crate) fn guard(cell: &[u8]) -> Cow<'_, [u8]> {
    // A leading separator may be dropped, and what follows it run.
    let is_exposed = matches!(cell, [b'\t' | b'\r' | b'\n', ..]);
    if !is_exposed && !cell.split(is_separator).any(is_formula) {
        return cell.into();
    }
    let mut guarded = Vec::from_iter(is_exposed.then_some(APOSTROPHE));
    for part in cell.split_inclusive(is_separator) {
        let text = part.split(is_separator).next().unwrap_or_default();
        guarded.extend(is_formula(text).then_some(APOSTROPHE));
        guarded.extend_from_slice(part);
    }
    guarded.into()
}

/// `cell` without the apostrophes that [`guard`] puts before a sign such as `-` or `+1`.
#[inline]
pub(super) fn unguard(cell: &[u8]) -> Cow<'_, [u8]> {
    let is_in_quotes = matches!(cell, [APOSTROPHE, .., APOSTROPHE]);
    if cell.iter().all(|&byte| byte != APOSTROPHE) || is_in_quotes {
        return cell.into();
    }
    let parts = cell.split_inclusive(is_separator).flat_map(|part| match part {
        [APOSTROPHE, rest @ ..]
            if matches!(rest.trim_ascii_start(), [b'-' | b'+' | b'=' | b'@', ..]) =>
        {
            rest
        }
        _ => part,
    });
    parts.copied().collect()
}

/// Whether a spreadsheet would run `text`, and not show it or read it as a number.
fn is_formula(text: &[u8]) -> bool {
    if text.first().is_some_and(u8::is_ascii_alphanumeric) {
        return false;
    }
    let Some(valid) = text.utf8_chunks().next().map(|chunk| chunk.valid()) else { return false };
    let is_dropped = |sign: char| sign.is_whitespace() || sign.is_control() || sign == '"';
    // In much of the world, a number has a comma for its point.
    let is_number = || {
        text.iter().all(|byte| b"0123456789+-.,eE".contains(byte))
            && valid.replacen(',', ".", 1).parse::<f64>().is_ok()
    };
    valid.trim_start_matches(is_dropped).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        && !is_number()
}
