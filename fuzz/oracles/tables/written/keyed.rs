//! An object whose keys are boards gives a record for each member, whatever its other keys and its values are.

use arbitrary::Arbitrary;
use oxo_judge::RecordOptions;
use serde_json::json;

use super::entry::Entry;
use super::layout::Container;
use crate::tables::read;

#[derive(Arbitrary, Debug)]
pub(crate) struct Keyed {
    first: Entry,
    /// A damaged one has its note for a key.
    later: Vec<Entry>,
    is_one_line: bool,
}

impl Keyed {
    pub fn check(&self, read_size: usize) {
        let later = self.later.iter().take(6).map(|entry| (entry, entry.damage.is_some()));
        let (mut members, mut expected) = (Vec::new(), Vec::new());
        for (entry, is_damaged) in [(&self.first, false)].into_iter().chain(later) {
            let (note, board) = (entry.note(Container::JsonLines), entry.expected(None).ok());
            let board = board.filter(|_| !is_damaged);
            let key = board.map_or(format!("key{note}"), |board| board.to_string());
            members.push(format!("{}: {}", json!(key), json!(note)));
            expected.push((board, Some(key), Some(note)));
        }
        let file = format!("{{{}}}", members.join(if self.is_one_line { "," } else { ",\n" }));
        let mut options = RecordOptions::default();
        options.is_first_known = true;
        let records = read(file.as_bytes(), &options, read_size).expect(&file);
        let found = records.iter().map(|record| {
            let [key, value] = ["key", "value"].map(|name| record.field(name).map(String::from));
            (record.board.clone().ok(), key, value)
        });
        assert_eq!(found.collect::<Vec<_>>(), expected, "{file}");
    }
}
