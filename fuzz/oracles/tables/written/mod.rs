//! A file of known records, in any documented form, is read back as it was written. A broken record
//! costs only itself, wherever the next can be found. What is said about the file is just what is due.

mod layout;

use arbitrary::Arbitrary;
use oxo_judge::fuzzing::{Buffer, ClassicBoard, MAX_DEPTH, RecordInternals, UserData};
use oxo_judge::{Board, BoardReader, InputKind, Player, Record, RecordOptions};
use serde_json::Value;

use crate::common::inputs::Trickle;
use crate::common::plain::Grid;
use crate::text::document::Encoding;
use layout::{Fields, Kind, Layout};

#[derive(Arbitrary, Debug)]
pub(super) struct Written<'a> {
    layout: Layout,
    encoding: Encoding,
    line_end: u8,
    is_fenced: bool,
    names_kind: bool,
    skips_text: bool,
    entries: Vec<Entry<'a>>,
}

#[derive(Arbitrary, Debug)]
struct Entry<'a> {
    board: u16,
    /// Picks the spelling of each sign.
    variant: u8,
    o_moves: bool,
    damage: Option<Damage>,
    before: Option<Interlude>,
    note: &'a str,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Damage {
    BadSquare(u8),
    LostSquare(u8),
    UnclosedQuote,
    /// Nests to within one of the limit.
    Deep(u8),
    /// Fills the record to within one of the limit.
    Large(u8),
}

/// A line between two records.
#[derive(Arbitrary, Clone, Copy, Debug)]
enum Interlude {
    Blank,
    EmptyRow,
    Comment,
    Text,
}

/// All that a reader says beside its records.
#[derive(Debug, Default, PartialEq, Eq)]
struct Remarks {
    /// Each with its line.
    warnings: Vec<(String, u64)>,
    note: Option<String>,
    skipped_lines: u64,
}

/// What must be read from a record: its board, its note and whether O is to move, or else the code
/// of its fault. `None` stands for any code.
type Expected = Result<(Board, String, bool), Option<&'static str>>;

impl Written<'_> {
    pub fn options(&self) -> RecordOptions {
        let is_table = !self.layout.is_json();
        let mut options = RecordOptions::default();
        let kind = if is_table { InputKind::Table } else { InputKind::Json };
        options.kind = self.names_kind.then_some(kind);
        options.marks = self.layout.signs().marks();
        // A long note could be taken for a second board.
        options.column = self.layout.column(self.entries.iter().any(|entry| entry.note.len() >= 8));
        options.skip_text = self.skips_text();
        options.to_move_column = Some(self.layout.turn_column());
        options
    }

    /// A damaged record may no longer look like one, and the manual lets that be skipped.
    fn skips_text(&self) -> bool {
        self.skips_text && self.entries.iter().all(|entry| entry.damage.is_none())
    }

    #[cfg(feature = "cli")]
    pub fn bytes(&self) -> Vec<u8> {
        self.write().0
    }

    pub fn check(&self, read_size: usize) {
        let (file, expected, remarks) = self.write();
        let shown = file.escape_ascii();
        let opened = BoardReader::open(Trickle(&file, read_size), &self.options());
        let mut reader = opened.unwrap_or_else(|why| panic!("{why}: {shown}"));
        let found: Vec<Record> = reader.by_ref().flatten().collect();
        let said = Remarks {
            warnings: reader.warnings().iter().map(|it| (it.code().into(), it.line())).collect(),
            note: reader.note().map(|note| note.message().into()),
            skipped_lines: reader.skipped_lines(),
        };
        assert_eq!(said, remarks, "{shown}");
        assert!(
            reader.unread_from().is_none() || expected.last().is_some_and(|last| last.1.is_err()),
            "{shown}"
        );
        assert_eq!(found.len(), expected.len(), "{found:?} in {shown}");
        for (record, (line, expected)) in found.iter().zip(expected) {
            let is_right = match (&record.board, expected) {
                (Ok(board), Ok(expected)) => {
                    (*board, note_of(record), record.to_move == Ok(Some(Player::O))) == expected
                }
                (Err(fault), Err(code)) => code.is_none_or(|code| code == fault.code()),
                _ => false,
            };
            assert!(is_right && record.line == line, "{record:?} in {shown}");
        }
    }

    /// The file, each record with the line on which it starts, and what must be said.
    fn write(&self) -> (Vec<u8>, Vec<(u64, Expected)>, Remarks) {
        let (layout, line_end) =
            (&self.layout, ["\n", "\r\n", "\r"][usize::from(self.line_end % 3)]);
        let fence = if self.is_fenced { "```\n" } else { "" };
        let [opening, between, close] = layout.frame().map(|text| text.replace('\n', line_end));
        let mut file = fence.replace('\n', line_end) + &opening;
        // Two sound records come first, by which the file is recognised.
        let sound = [5, 2219].map(|board| Entry {
            board,
            variant: 0,
            o_moves: false,
            damage: None,
            before: None,
            note: "a",
        });
        let (mut expected, mut is_cut_short) = (Vec::new(), false);
        let mut remarks =
            Remarks { skipped_lines: (layout.kind == Kind::Arff).into(), ..Remarks::default() };
        let place = layout.noted_place().filter(|_| self.options().column.is_none());
        remarks.note = place.map(|place| format!("reading boards from `{place}`"));
        if let Kind::Separated { has_title: true, .. } = layout.kind {
            remarks.warnings.push(("heading".into(), 1 + u64::from(self.is_fenced)));
        }
        let next_line =
            |file: &str| 1 + file.replace("\r\n", "\n").matches(['\r', '\n']).count() as u64;
        for (nth, entry) in sound.iter().chain(self.entries.iter().take(12)).enumerate() {
            file += if nth > 0 { &between } else { "" };
            if let Some(text) =
                entry.before.and_then(|it| self.interlude(it, next_line(&file), &mut remarks))
            {
                file += &(text + line_end);
            }
            let line = next_line(&file);
            let (text, outcome) = entry.write(layout, nth, line_end);
            file += &text;
            is_cut_short = match outcome {
                Err(Some("record-too-large")) => layout.kind != Kind::JsonLines,
                Err(Some("bad-record")) => layout.is_json() && layout.kind != Kind::JsonLines,
                _ => false,
            };
            expected.push((line, outcome));
            if is_cut_short {
                break;
            }
        }
        file += if is_cut_short { line_end } else { &close };
        let boards = expected.iter().filter_map(|(_, outcome)| outcome.as_ref().ok());
        let grid =
            |board: &Board| Grid { size: board.size(), squares: board.to_string().into_bytes() };
        let reachable: Vec<bool> = boards.map(|(board, ..)| grid(board).is_reachable()).collect();
        if 2 * reachable.iter().filter(|&&it| it).count() < reachable.len() {
            remarks.warnings.push(("doubtful-input".into(), expected[0].0));
        }
        (self.encoding.encode(file + fence), expected, remarks)
    }

    /// Its text on `line`, if this kind of file can have it.
    fn interlude(&self, interlude: Interlude, line: u64, remarks: &mut Remarks) -> Option<String> {
        let kind = self.layout.kind;
        let has_lines = !self.layout.is_json() || kind == Kind::JsonLines;
        let text = match interlude {
            Interlude::Blank => return has_lines.then(String::new),
            Interlude::EmptyRow => {
                let row = self.layout.empty_row()?;
                if remarks.warnings.iter().all(|(code, _)| code != "empty-row") {
                    remarks.warnings.push(("empty-row".into(), line));
                }
                return Some(row);
            }
            Interlude::Comment if kind == Kind::Arff => "% XO.......",
            Interlude::Text if has_lines && self.skips_text() => "Running",
            _ => return None,
        };
        remarks.skipped_lines += 1;
        Some(text.into())
    }
}

impl Entry<'_> {
    /// The text of the `nth` record, and what must be read from it.
    fn write(&self, layout: &Layout, nth: usize, line_end: &str) -> (String, Expected) {
        let mut letters = ClassicBoard(self.board % ClassicBoard::COUNT as u16).board().to_string();
        // A record of only empty cells may be missing data.
        if layout.signs().has_unseen_blank() && !letters.contains(['X', 'O']) {
            letters.replace_range(4..5, "X");
        }
        let board: Board = letters.parse().expect("it is a board");
        let sign = |(index, square)| {
            layout.signs().write(square, index, usize::from(self.variant) * (index + 1) / 2)
        };
        let mut fields = Fields {
            squares: letters.bytes().enumerate().map(sign).collect(),
            note: layout.note(self.note),
            turn: if self.o_moves { "o" } else { "X" },
            nesting: 0,
            rotation: if nth > 1 { self.variant.into() } else { 0 },
        };
        let write = |fields: &Fields| layout.record(fields, line_end);
        let limit = Buffer::Record.size();
        let fault = match self.damage {
            Some(Damage::BadSquare(index)) => {
                fields.squares[usize::from(index % 9)] = "z";
                Some(None)
            }
            // Where a blank is empty, to lose a square is only to move the others.
            Some(Damage::LostSquare(index)) if !layout.signs().has_unseen_blank() => {
                fields.squares.remove(usize::from(index % 9));
                Some(None)
            }
            Some(Damage::UnclosedQuote) if layout.has_quotes() => {
                fields.note = "n".into();
                // Before an empty square, the quote that opens the board closes the note.
                let is_open = layout.is_json() || !fields.squares[0].is_empty();
                let text = write(&fields).replacen("\"n\"", "\"n", 1);
                return (text, Err(is_open.then_some("bad-record")));
            }
            Some(Damage::Deep(excess)) if layout.is_json() && layout.kind != Kind::JsonKeys => {
                let depth = MAX_DEPTH + usize::from(excess % 3) - 1;
                fields.nesting = depth - 1;
                (depth > MAX_DEPTH).then_some(Some("record-too-large"))
            }
            Some(Damage::Large(excess))
                if limit < Buffer::Record.usual() && layout.kind != Kind::Arff =>
            {
                fields.note.clear();
                fields.note =
                    "n".repeat(limit + usize::from(excess % 3) - 1 - write(&fields).len());
                (excess % 3 == 2).then_some(Some("record-too-large"))
            }
            _ => None,
        };
        (write(&fields), fault.map_or(Ok((board, fields.note.clone(), self.o_moves)), Err))
    }
}

fn note_of(record: &Record) -> String {
    match record.data() {
        UserData::Cells(cells) => String::from_utf8_lossy(cells.get(0).unwrap_or_default()).into(),
        UserData::Json(text) => {
            let record: Value = serde_json::from_str(text).expect("the user's JSON stays valid");
            record.get("value").unwrap_or(&record)["note"].as_str().unwrap_or_default().into()
        }
        UserData::None | UserData::Several(_) => String::new(),
    }
}
