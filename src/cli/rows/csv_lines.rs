//! A row as a line of CSV.

use std::borrow::Cow;

use super::Value;
use crate::records::guard;
use crate::text::printable;

/// The bytes that never need quotes or a guard. A table, since tests of ranges branch at random.
const IS_PLAIN: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'.' | b'_' | b'/');
        byte += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub(crate) struct CsvStyle {
    /// Whether to guard the cells that a spreadsheet would run as formulas.
    pub guards_formulas: bool,
    pub is_on_terminal: bool,
}

impl CsvStyle {
    /// Writes `cell`, and the comma after it.
    #[inline]
    pub fn write_cell(self, out: &mut Vec<u8>, cell: &[u8]) {
        if cell.iter().all(|&byte| IS_PLAIN[usize::from(byte)]) {
            out.extend_from_slice(cell);
        } else {
            self.write_with_care(out, cell);
        }
        out.push(b',');
    }

    /// The same for one of Oxo's own fields.
    #[inline]
    pub(super) fn write_value(self, out: &mut Vec<u8>, value: &Value<'_>) {
        if let Value::Text(text) = value {
            return self.write_cell(out, text.as_bytes());
        }
        value.write_text(out);
        out.push(b',');
    }

    fn write_with_care(self, out: &mut Vec<u8>, cell: &[u8]) {
        let shown = self.is_on_terminal.then(|| printable(&String::from_utf8_lossy(cell)));
        let cell = shown.as_ref().map_or(cell, String::as_bytes);
        let cell = if self.guards_formulas { guard(cell) } else { Cow::from(cell) };
        if !cell.iter().any(|byte| b",\"\r\n".contains(byte)) {
            return out.extend_from_slice(&cell);
        }
        // Each byte can become two, and quotes go round them.
        let start = out.len() + 1;
        out.resize(start + 2 * cell.len(), b'"');
        let (_, _, written) = csv_core::quote(&cell, &mut out[start..], b'"', b'"', true);
        out.truncate(start + written);
        out.push(b'"');
    }
}

/// Ends a line whose cells each have a comma after them.
pub(super) fn end_line(out: &mut Vec<u8>) {
    out.pop();
    out.push(b'\n');
}
