//! The rows that `oxo analyze` and `oxo review` write, read back by the `csv` and `serde_json` crates,
//! are the user's data and the library's facts.

mod facts;
mod several;

use arbitrary::Arbitrary;
use oxo_judge::fuzzing::{Listing, RecordInternals, RowFormat, UserData};
use oxo_judge::{First, Record, RecordOptions, ReviewOptions, Size};
use serde_json::Value;

use super::any_file::AnyFile;
use super::read;
use super::written::Written;
use crate::common::inputs::analyze_options;
use crate::common::shrinking::Shrinking;
use crate::common::skipping::{done, skip};
use crate::text::observe::is_unsafe;
use facts::Facts;

/// A file, and the flags that shape the output.
#[derive(Arbitrary, Debug)]
pub struct Input<'a> {
    shrinking: Shrinking,
    format: u8,
    verbatim: bool,
    first: u8,
    move_values: bool,
    file: File<'a>,
}

#[derive(Arbitrary, Debug)]
enum File<'a> {
    Written(Written),
    Boards { has_played: bool, file: AnyFile<'a> },
    Games(AnyFile<'a>),
    Several(Vec<several::Table>),
}

impl File<'_> {
    /// `None` if there is not just one.
    fn parts(&self) -> Option<(Vec<u8>, RecordOptions)> {
        let any = match self {
            File::Written(written) => return Some((written.bytes(), written.options())),
            File::Several(_) => return None,
            File::Boards { file, .. } | File::Games(file) => file,
        };
        let mut options = any.flags.options();
        // Larger boards would take a search, whose moves need not be the same each time.
        (options.games, options.size) = (matches!(self, File::Games(_)), Size::CLASSIC);
        // The `moves` oracle knows the rows of logs.
        (options.game_column, options.retries) = (None, false);
        let has_played = matches!(self, File::Boards { has_played: true, .. });
        options.played_column = has_played.then(|| "1".into());
        Some((any.bytes(), options))
    }
}

/// Checks one input.
pub fn check(Input { shrinking, format, verbatim, first, move_values, file }: Input<'_>) {
    let shrunk = shrinking.apply();
    if let File::Several(tables) = &file {
        several::check(tables);
    }
    let place = if let File::Written(written) = &file { written.place_in_table() } else { None };
    let Some((file, reading)) = file.parts() else { return done() };
    let format = [RowFormat::Csv, RowFormat::Json, RowFormat::Text][usize::from(format % 3)];
    let mut options =
        analyze_options([First::X, First::O, First::Either][usize::from(first % 3)], None, false);
    options.move_values = move_values;

    let listing = Listing { files: &[&file], reading: &reading, format, verbatim };
    let printed = match reading.games {
        true => listing.review(ReviewOptions::default()),
        false => listing.analyze(options),
    };
    let records = read(&file, &reading, usize::MAX);
    assert!(printed.is_some() || records.is_err());
    // A file that is refused whole has no rows.
    let (Some(printed), Ok(records)) = (printed, records) else { return skip() };
    let facts = |record: &Record| match reading.games {
        true => facts::of_game(record),
        false => facts::of_board(record, options, reading.played_column.is_some()),
    };
    let rows: Vec<(&Record, Facts)> =
        records.iter().map(|record| (record, facts(record))).collect();
    match format {
        RowFormat::Csv => check_csv(&printed, &rows, verbatim),
        RowFormat::Json => check_json(&printed, &rows, str::from_utf8(&file).is_ok()),
        RowFormat::Text => assert_eq!(safe_lines(&printed).len(), 1 + rows.len()),
    }
    if format == RowFormat::Csv && place.is_some() {
        // Its rows are longer than those that were read, and must not meet a shrunk limit.
        drop(shrunk);
        let mut again = RecordOptions::default();
        (again.marks, again.column, again.is_first_known) = (reading.marks, place, true);
        let found = read(&printed, &again, usize::MAX).expect("Oxo reads its own table");
        let boards = |records: &[Record]| Vec::from_iter(records.iter().map(|it| it.board.clone()));
        assert_eq!(boards(&found), boards(&records), "{}", printed.escape_ascii());
    }
}

/// The lines of `printed`, none of which may hold anything that a terminal acts on.
fn safe_lines(printed: &[u8]) -> Vec<&str> {
    let lines: Vec<&str> =
        str::from_utf8(printed).expect("it is UTF-8").split_terminator('\n').collect();
    assert!(!lines.iter().any(|line| line.contains(is_unsafe)), "{lines:?}");
    lines
}

fn is_broken(record: &Record) -> bool {
    str::from_utf8(record.data().bytes()).is_err()
}

fn check_json(printed: &[u8], rows: &[(&Record, Facts)], is_utf8: bool) {
    let lines = safe_lines(printed);
    assert_eq!(lines.len(), rows.len());
    for (line, (record, facts)) in lines.into_iter().zip(rows) {
        let row: Result<Value, _> = line.parse();
        if is_broken(record)
            || !is_utf8
                && row.as_ref().is_ok_and(|row| row["status"] == "error" && row["input"].is_null())
        {
            let row = row.expect("it has no number of the user's");
            assert!(!is_utf8 && row["status"] == "error" && row["input"].is_null(), "{line}");
            continue;
        }
        let kept = match record.data() {
            UserData::None | UserData::Several(_) => Value::Null,
            UserData::Cells(cells) => cells.iter().map(String::from_utf8_lossy).collect(),
            // The user's JSON may have a number that is too large for a `Value`.
            UserData::Json(json) => match json.json().0.parse() {
                Ok(value) => value,
                Err(_) => continue,
            },
        };
        let row = row.expect("each line is JSON");
        for (name, fact) in facts {
            assert_eq!(row.get(name), Some(fact), "{name} in {line}");
        }
        if let (UserData::Cells(_), Value::Object(by_name)) = (record.data(), &row["input"]) {
            // Empty cells beyond the header are left out.
            let filled = |cell: &&Value| *cell != "";
            let cells = kept.as_array().into_iter().flatten();
            assert!(by_name.values().filter(filled).eq(cells.filter(filled)), "{line}");
        } else {
            assert_eq!(row["input"], kept);
        }
    }
}

fn check_csv(printed: &[u8], rows: &[(&Record, Facts)], verbatim: bool) {
    // The crate would drop a byte-order mark that begins the user's first name.
    let printed = [b"\n", printed].concat();
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(printed.as_slice());
    let lines: Vec<csv::ByteRecord> =
        reader.into_byte_records().map(|line| line.expect("all rows are equally wide")).collect();
    assert_eq!(lines.len(), 1 + rows.len());
    assert!(verbatim || !lines.iter().flatten().any(is_formula), "{lines:?}");
    let header: Vec<&[u8]> = lines[0].iter().collect();
    let own_column =
        |name: &str| header.iter().rposition(|it| *it == format!("oxo_{name}").as_bytes());
    let user_columns = own_column("input_line").expect("Oxo's columns begin with that");
    let is_same = |found: &[u8], kept: &[u8]| {
        let unguarded =
            |cell: &[u8]| Vec::from_iter(cell.iter().copied().filter(|&it| it != b'\''));
        found == kept
            || !verbatim && found.len() > kept.len() && unguarded(found) == unguarded(kept)
    };
    for (line, (record, facts)) in lines[1..].iter().zip(rows) {
        // Data that has no column makes its row an error, and only then may any be missing.
        let cell = |name| own_column(name).and_then(|column| line.get(column));
        if cell("reason") == Some(b"new-field") {
            assert!(
                matches!(record.data(), UserData::Cells(cells) if cells.len() > user_columns)
                    || matches!(record.data(), UserData::Json(_))
            );
            continue;
        }
        for (name, text) in facts::as_cells(facts) {
            let found = own_column(&name).and_then(|column| line.get(column));
            assert_eq!(found, Some(text.as_bytes()), "{name} in {line:?}");
        }
        let own: Vec<&[u8]> = line.iter().take(user_columns).collect();
        match record.data() {
            UserData::Cells(cells) => {
                let is_whole = cells.iter().skip(user_columns).all(<[u8]>::is_empty);
                assert!(is_whole || cell("status") == Some(b"error"), "{line:?}");
                let mut kept = cells.iter().chain(std::iter::repeat(&[][..]));
                assert!(own.iter().zip(&mut kept).all(|(a, b)| is_same(a, b)), "{line:?}");
            }
            UserData::Json(json) => {
                let text = json.json().compact();
                let Ok(Value::Object(members)) = text.parse() else { continue };
                for (name, cell) in header.iter().zip(own) {
                    let name = String::from_utf8_lossy(name);
                    let is_sure = text.matches(&format!("\"{name}\":")).count() == 1
                        && name != "input"
                        && !text.contains('\'');
                    if let Some(Value::String(kept)) = members.get(&*name).filter(|_| is_sure) {
                        assert!(is_same(cell, kept.as_bytes()), "{name} in {line:?}");
                    }
                }
            }
            UserData::None | UserData::Several(_) => {
                assert!(own.iter().all(|cell| cell.is_empty()))
            }
        }
    }
}

/// Whether a spreadsheet would run `cell`, or a part of it that it might take for a cell.
fn is_formula(cell: &[u8]) -> bool {
    let is_run = |part: &str| {
        let is_number = part
            .replacen(',', ".", 1)
            .parse::<f64>()
            .is_ok_and(|_| part.contains(char::is_numeric));
        part.trim_start().starts_with(['=', '+', '-', '@']) && !is_number
    };
    let cell = String::from_utf8_lossy(cell);
    cell.starts_with(['\t', '\r', '\n']) || cell.split([';', '\t', '\r', '\n']).any(is_run)
}

#[test]
fn a_cell_that_begins_with_a_tab_is_guarded() {
    let (file, reading) = (b"name,board\n\"\tAda\",X........\n", RecordOptions::default());
    let listing =
        Listing { files: &[file], reading: &reading, format: RowFormat::Csv, verbatim: false };
    let printed = listing.analyze(analyze_options(First::X, None, false)).unwrap();
    assert!(String::from_utf8(printed).unwrap().contains("\n'\tAda,"));
}
