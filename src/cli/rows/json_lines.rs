//! A row as a line of JSON.

use super::{Facts, Origin, Value};
use crate::records::UserData;
use crate::text::is_visible;

/// Writes one of Oxo's own fields, and the comma after it.
pub(super) fn write_field(out: &mut Vec<u8>, name: &str, value: &Value<'_>) {
    out.push(b'"');
    out.extend_from_slice(name.as_bytes());
    out.extend_from_slice(b"\":");
    let in_quotes = |out: &mut Vec<u8>, value: &Value<'_>| {
        out.push(b'"');
        value.write_text(out);
        out.push(b'"');
    };
    match *value {
        Value::Null | Value::Squares([]) => out.extend(b"null"),
        Value::Number(_) | Value::Json(_) => value.write_text(out),
        Value::Text(text) => write_string(out, text),
        Value::Word(_) | Value::Board(_) | Value::Square(_) => in_quotes(out, value),
        Value::Squares(squares) => {
            write_list(out, *b"[]", squares, |out, &square| in_quotes(out, &Value::Square(square)))
        }
    }
    out.push(b',');
}

/// A list of objects, which each have a field for each of `names`.
pub(crate) fn json_objects(names: &[&str], objects: impl Iterator<Item = impl Facts>) -> Vec<u8> {
    let mut out = Vec::new();
    write_list(&mut out, *b"[]", objects, |out, facts| {
        let mut names = names.iter();
        out.push(b'{');
        facts.for_each(|value| {
            write_field(out, names.next().expect("every fact has a name"), &value)
        });
        out.pop_if(|last| *last == b',');
        out.push(b'}');
    });
    out
}

/// Ends a line with the user's own data.
pub(super) fn end_line(out: &mut Vec<u8>, data: &UserData, origin: &Origin) {
    out.extend(b"\"input\":");
    let start = out.len();
    let write_cell =
        |out: &mut Vec<u8>, cell: &[u8]| write_string(out, &String::from_utf8_lossy(cell));
    match (data, origin.has_header.then_some(&origin.keys)) {
        // The row is an error that says so.
        _ if origin.fault_of_encoding(data).is_some() => out.extend(b"null"),
        (UserData::None | UserData::Several(_), _) => out.extend(b"null"),
        (UserData::Json(record), _) => out.extend(record.json().compact().as_bytes()),
        (UserData::Cells(cells), None) => write_list(out, *b"[]", cells.iter(), write_cell),
        (UserData::Cells(cells), Some(keys)) => {
            let is_kept = |&(index, cell): &(usize, &[u8])| index < keys.len() || !cell.is_empty();
            let kept = cells.iter().enumerate().filter(is_kept);
            write_list(out, *b"{}", kept, |out, (index, cell)| {
                match keys.get(index) {
                    Some(key) => write_cell(out, key),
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
