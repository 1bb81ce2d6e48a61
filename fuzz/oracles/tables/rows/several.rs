//! Files with different columns give one table, in which each cell stands under its own name.

use arbitrary::Arbitrary;
use oxo_judge::fuzzing::{Listing, RowFormat};
use oxo_judge::{AnalyzeOptions, RecordOptions};

const NAMES: [&str; 5] = ["name", "model", "round", "note", "Name"];

#[derive(Arbitrary, Debug)]
pub(super) struct Table {
    /// A bit for each of those names.
    columns: u8,
    rotation: u8,
    rows: u8,
    is_json: bool,
}

impl Table {
    fn names(&self) -> Vec<&'static str> {
        let chosen = (0..).zip(NAMES).filter(|(nth, _)| self.columns >> nth & 1 == 1);
        let mut names: Vec<_> = chosen.map(|(_, name)| name).chain(["board"]).collect();
        let rotation = usize::from(self.rotation) % names.len();
        names.rotate_left(rotation);
        names
    }

    fn rows(&self) -> std::ops::RangeInclusive<u8> {
        0..=self.rows % 3
    }

    fn text(&self, file: usize) -> String {
        let names = self.names();
        let line = |row| {
            let member = |name: &&str| format!(r#""{name}":"{}""#, cell(file, row, name));
            match self.is_json {
                true => format!("{{{}}}\n", names.iter().map(member).collect::<Vec<_>>().join(",")),
                false => {
                    names.iter().map(|name| cell(file, row, name)).collect::<Vec<_>>().join(",")
                        + "\n"
                }
            }
        };
        let header = if self.is_json { String::new() } else { names.join(",") + "\n" };
        header + &self.rows().map(line).collect::<String>()
    }
}

fn cell(file: usize, row: u8, name: &str) -> String {
    if name == "board" { "XO.......".into() } else { format!("{name}_{file}_{row}") }
}

pub(super) fn check(tables: &[Table]) {
    let tables = &tables[..tables.len().min(4)];
    let mut header = Vec::new();
    for name in tables.iter().flat_map(Table::names) {
        header.extend(Some(name).filter(|name| !header.contains(name)));
    }
    let mut expected = vec![header.iter().map(|name| format!("{name},")).collect::<String>()];
    for (file, table) in tables.iter().enumerate() {
        let own = |row, name| {
            if table.names().contains(&name) { cell(file, row, name) + "," } else { ",".into() }
        };
        expected
            .extend(table.rows().map(|row| header.iter().map(|&name| own(row, name)).collect()));
    }
    let texts: Vec<String> = tables.iter().enumerate().map(|(file, it)| it.text(file)).collect();
    let files: Vec<&[u8]> = texts.iter().map(String::as_bytes).collect();
    let listing = Listing {
        files: &files,
        reading: &RecordOptions::default(),
        format: RowFormat::Csv,
        verbatim: true,
    };
    let printed = listing.analyze(AnalyzeOptions::default()).expect("each file is sound");
    let lines: Vec<&str> = str::from_utf8(&printed).expect("it is ASCII").lines().collect();
    let agrees = lines.iter().zip(&expected).all(|(line, start)| line.starts_with(start));
    assert!(agrees && lines.len() == expected.len(), "{texts:?} gave {lines:?}");
}
