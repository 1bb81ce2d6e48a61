//! Any bytes as a file of records: its faults are placed and safe to
//! print, and none of that depends on how it was cut up.

use arbitrary::Arbitrary;
use oxo_judge::{First, InputKind, Notation, RecordOptions, Size};

use super::read;
use super::signs::Signs;
use crate::common::inputs::Text;
use crate::common::shrinking::Shrinking;
use crate::common::skipping::skip;
use crate::text::observe::{assert_safe_to_print, is_unsafe, split_lines};

#[derive(Arbitrary, Debug)]
pub(super) struct AnyFile<'a> {
    pub flags: Flags,
    text: Text<'a>,
}

/// `--from`, `--marks`, `--column`, `--skip-text`, and whether the command is `review`, perhaps of a log.
#[derive(Arbitrary, Debug)]
pub(super) struct Flags {
    kind: u8,
    signs: Signs,
    column: u8,
}

impl Flags {
    pub fn options(&self) -> RecordOptions {
        let kinds = [InputKind::Text, InputKind::Table, InputKind::Json];
        let columns = ["2", "board", "1..9", "2..4", "a.b", "a.2", "a..c", "a..i", "TL..BR"];
        let mut options = RecordOptions::default();
        options.kind = kinds.get(usize::from(self.kind % 8)).copied();
        (options.skip_text, options.games) = (self.kind & 0x18 == 0x18, self.kind & 0x60 == 0x60);
        // When a doubt is raised depends on how much has arrived.
        (options.is_first_known, options.is_notation_known) = (true, true);
        options.marks = self.signs.marks();
        options.column = columns.get(usize::from(self.column % 24)).map(ToString::to_string);
        if options.games && self.kind >= 0x80 {
            let is_row_for_each_move = self.column >= 0x80;
            options.played_column =
                Some(if self.column.is_multiple_of(2) { "b" } else { "2..3" }.into());
            options.game_column =
                is_row_for_each_move.then(|| options.column.take().unwrap_or("a".into()));
            options.retries = self.column & 0x40 != 0;
        }
        if self.column % 24 >= 20 {
            options.to_move_column = Some("1".into());
            options.first = First::Either;
        } else if self.column % 24 >= 17 {
            (options.notation, options.padding) = (Notation::Index0, Some("-1".into()));
            options.size = Size::new(2, 4, 2).expect("it fits");
        }
        options
    }
}

impl AnyFile<'_> {
    pub fn bytes(&self) -> Vec<u8> {
        self.text.expand(2 << 10)
    }

    pub fn check(&self, shrinking: &Shrinking, read_size: usize) {
        let (file, options) = (self.bytes(), self.flags.options());
        let read_under = |shrinking: &Shrinking, read_size| {
            let _shrunk = shrinking.apply();
            read(&file, &options, read_size)
        };
        let mut outcome = read_under(shrinking, read_size);
        // With the kind and a column named, Oxo goes by as much of the opening as has arrived.
        if options.kind.is_none() || options.column.is_none() && options.game_column.is_none() {
            let cut_up =
                std::mem::replace(&mut outcome, read_under(&shrinking.of_limits(), usize::MAX));
            let is_doubt =
                |it: &Result<_, String>| it.as_ref().is_err_and(|it| it.contains("one move"));
            // Whether games of one move are doubted goes by the records that have arrived.
            if is_doubt(&cut_up) != is_doubt(&outcome) {
                return skip();
            }
            assert_eq!(cut_up, outcome);
        }
        let records = match outcome {
            Ok(records) => records,
            Err(refusal) => return assert!(!refusal.contains(is_unsafe)),
        };
        let lines = split_lines(&file);
        let last_line = lines.len() as u64;
        for record in &records {
            assert!((1..=last_line).contains(&record.line), "{record:?}");
            if let Err(fault) = record.board.as_ref().and(record.moves.as_ref()) {
                assert_safe_to_print(fault);
                assert!((record.line..=last_line).contains(&fault.line()), "{record:?}");
            }
        }
    }
}

/// It goes by how the options print, so that it also covers those that are yet to come.
#[test]
fn every_option_is_sometimes_set() {
    let fields = |options: &RecordOptions| -> Vec<String> {
        let (text, mut fields) = (format!("{options:#?}"), Vec::<String>::new());
        for line in text.lines().filter_map(|line| line.strip_prefix("    ")) {
            match fields.last_mut() {
                Some(field) if !line.starts_with(char::is_alphabetic) => *field += line,
                _ => fields.push(line.into()),
            }
        }
        fields
    };
    let (mut unset, mut random) = (fields(&RecordOptions::default()), fastrand::Rng::with_seed(1));
    for _ in 0..1000 {
        let choices: [u8; 16] = std::array::from_fn(|_| random.u8(..));
        let given =
            fields(&arbitrary::Unstructured::new(&choices).arbitrary::<Flags>().unwrap().options());
        unset.retain(|default| given.contains(default));
    }
    // Only the shell can set that one, and `rows` does.
    assert_eq!(unset, ["keeps_each_move: false,"]);
}
