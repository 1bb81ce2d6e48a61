//! A row as a line of JSON.

use super::cells::UserCells;
use super::facts::{FIELDS, Facts};
use crate::records::UserData;
use crate::text::is_visible;

pub(super) fn write(out: &mut Vec<u8>, facts: &Facts, data: &UserData, user: &UserCells) {
    out.push(b'{');
    for (name, text) in FIELDS.into_iter().zip(facts.cells()) {
        write_string(out, name);
        out.push(b':');
        match name {
            _ if text.is_empty() => out.extend(b"null"),
            "input_line" | "plies" => out.extend(text.as_bytes()),
            "best_moves" | "winning_squares" => {
                write_list(out, *b"[]", text.split(' '), write_string)
            }
            _ => write_string(out, text),
        }
        out.push(b',');
    }
    out.extend(b"\"input\":");
    let start = out.len();
    let write_cell =
        |out: &mut Vec<u8>, cell: &[u8]| write_string(out, &String::from_utf8_lossy(cell));
    match (data, &user.keys) {
        (UserData::None, _) => out.extend(b"null"),
        (UserData::Json(text), _) => out.extend(text.as_bytes()),
        (UserData::Cells(cells), None) => write_list(out, *b"[]", cells, write_cell),
        (UserData::Cells(cells), Some(keys)) => {
            let kept = cells
                .iter()
                .enumerate()
                .filter(|&(index, cell)| index < keys.len() || !cell.is_empty());
            write_list(out, *b"{}", kept, |out, (index, cell)| {
                match keys.get(index) {
                    Some(key) => write_string(out, key),
                    None => write_string(out, &format!("oxo_extra_{}", index + 1)),
                }
                out.push(b':');
                write_cell(out, cell);
            });
        }
    }
    escape_invisible(out, start);
    out.extend(b"}\n");
}

fn write_string(out: &mut Vec<u8>, text: &str) {
    serde_json::to_writer(out, text).expect("writing to memory succeeds");
}

fn write_list<T>(
    out: &mut Vec<u8>,
    [open, close]: [u8; 2],
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Vec<u8>, T),
) {
    out.push(open);
    for (index, item) in items.into_iter().enumerate() {
        out.extend((index > 0).then_some(b','));
        write(out, item);
    }
    out.push(close);
}

/// JSON lets a string hold characters that a terminal acts on. As escapes they mean the same.
fn escape_invisible(out: &mut Vec<u8>, start: usize) {
    if out[start..].iter().all(|&byte| byte < 0x7f) {
        return;
    }
    for character in String::from_utf8_lossy(&out.split_off(start)).chars() {
        if is_visible(character) {
            out.extend(character.encode_utf8(&mut [0; 4]).bytes());
        } else {
            for unit in character.encode_utf16(&mut [0; 2]) {
                out.extend(format!("\\u{unit:04x}").bytes());
            }
        }
    }
}
