//! A file of known records, in any documented form, is read back as it was written. A broken record
//! costs only itself, wherever the next can be found. What is said about the file is just what is due.

mod entry;
mod layout;

use arbitrary::Arbitrary;
use oxo_judge::{
    Board, BoardReader, Diagnostic, InputKind, Notation, OpenError, Record, RecordOptions,
};

use crate::common::inputs::Trickle;
use crate::common::plain::Grid;
use crate::text::document::Encoding;
use entry::{Content, Damage, Entry, Expected, LAST};
use layout::{Home, Kind, Layout, Played, Shape, Top};

#[derive(Arbitrary, Debug)]
pub(super) struct Written<'a> {
    #[arbitrary(with = |choices: &mut arbitrary::Unstructured<'_>| choices.arbitrary().map(Layout::settled))]
    layout: Layout,
    encoding: Encoding,
    line_end: u8,
    is_fenced: bool,
    names_kind: bool,
    skips_text: bool,
    entries: Vec<(Option<Interlude>, Entry<'a>)>,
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
    has_ended_early: bool,
}

const MOST_ENTRIES: usize = 12;

impl Written<'_> {
    pub fn options(&self) -> RecordOptions {
        let (layout, mut options) = (&self.layout, RecordOptions::default());
        let kind = if layout.is_json() { InputKind::Json } else { InputKind::Table };
        options.kind = self.names_kind.then_some(kind);
        (options.marks, options.size) = (layout.signs.marks(), layout.size());
        // A long note could be taken for a second board, and so could one that has slid.
        let is_in_doubt = |entry: &Entry<'_>| {
            entry.note.len() >= 8 || matches!(entry.damage, Some(Damage::ExtraField { .. }))
        };
        options.column = layout.column(self.entries().any(is_in_doubt));
        options.skip_text = self.skips_text();
        options.to_move_column = (layout.home != Home::Bare).then(|| layout.later_column("turn"));
        (options.played_column, options.notation) = match layout.played {
            Played::Absent => (None, Notation::Name),
            Played::Name => (Some(layout.later_column("move")), Notation::Name),
            Played::Halves => {
                let halves = ["row", "col"].map(|half| layout.later_column(half));
                (Some(halves.join("..")), Notation::Pair0)
            }
        };
        options
    }

    fn entries(&self) -> impl Iterator<Item = &Entry<'_>> {
        self.entries.iter().take(MOST_ENTRIES).map(|(_, entry)| entry)
    }

    /// The line that names the separator must be the first.
    fn is_fenced(&self) -> bool {
        self.is_fenced
            && !matches!(self.layout.kind, Kind::Separated { top: Top::SeparatorAndHeader, .. })
    }

    /// A damaged record may no longer look like one, and the manual lets that be skipped.
    fn skips_text(&self) -> bool {
        self.skips_text && self.entries().all(|entry| entry.damage.is_none())
    }

    #[cfg(feature = "cli")]
    pub fn bytes(&self) -> Vec<u8> {
        self.write().0
    }

    /// Where a table has its boards, if they are all that Oxo must read back from its own output.
    #[cfg(feature = "cli")]
    pub fn place_in_table(&self) -> Option<String> {
        let is_sound = self.entries().all(|entry| entry.damage.is_none());
        (is_sound && !self.layout.is_json()).then(|| self.layout.place(true))
    }

    pub fn check(&self, read_size: usize) {
        let ((file, expected, remarks), options) = (self.write(), self.options());
        let shown = file.escape_ascii();
        let opened = BoardReader::open(Trickle(&file, read_size), &options);
        if self.layout.has_rival && options.column.is_none() {
            let is_due = |why: &Diagnostic| {
                why.code() == "several-boards" && why.message().contains(&self.layout.place(false))
            };
            return assert!(
                matches!(&opened, Err(OpenError::NoBoards(why)) if is_due(why)),
                "{opened:?}: {shown}"
            );
        }
        let mut reader = opened.unwrap_or_else(|why| panic!("{why}: {shown} under {options:?}"));
        let found: Vec<Record> = reader.by_ref().flatten().collect();
        let said = Remarks {
            warnings: reader.warnings().iter().map(|it| (it.code().into(), it.line())).collect(),
            note: reader.note().map(|note| note.message().into()),
            skipped_lines: reader.skipped_lines(),
            has_ended_early: reader.unread_from().is_some(),
        };
        assert_eq!(said, remarks, "{shown} under {options:?}");
        assert_eq!(found.len(), expected.len(), "{found:?} in {shown}");
        for (record, (line, expected)) in found.iter().zip(expected) {
            let is_placed =
                |fault: &Diagnostic| fault.line() == line || self.layout.kind == Kind::JsonSequence;
            let is_right = match (self.content_of(record), &expected) {
                (Ok(content), Ok(expected)) => content == *expected,
                (Err(fault), Err(codes)) => codes.contains(&fault.code()) && is_placed(fault),
                _ => false,
            };
            assert!(
                is_right && record.line == line,
                "{record:?} is not {expected:?} in {shown} under {options:?}"
            );
        }
    }

    fn content_of<'r>(&self, record: &'r Record) -> Result<Content, &'r Diagnostic> {
        let code = |fault: Diagnostic| {
            assert_eq!(fault.line(), record.line, "{record:?}");
            fault.code().to_owned()
        };
        let note = match self.layout.kind {
            Kind::JsonKeys => "value.note",
            _ if self.layout.has_header() => "note",
            _ => "1",
        };
        let last = record.field("last").or_else(|| record.field("value.last"));
        assert!(last.is_none_or(|last| last == LAST), "{record:?}");
        Ok(Content {
            board: *record.board.as_ref()?,
            note: record.field(note).unwrap_or_default().into(),
            to_move: record.to_move.clone().map_err(code),
            moves: record.moves.clone().map_err(code),
        })
    }

    /// The file, each record with the line on which it starts, and what must be said.
    fn write(&self) -> (Vec<u8>, Vec<(u64, Expected)>, Remarks) {
        let (layout, line_end) =
            (&self.layout, ["\n", "\r\n", "\r"][usize::from(self.line_end % 3)]);
        let fence = if self.is_fenced() { "```\n" } else { "" };
        let [opening, between, close] = layout.frame().map(|text| text.replace('\n', line_end));
        let mut file = fence.replace('\n', line_end) + &opening;
        let next_line =
            |file: &str| 1 + file.replace("\r\n", "\n").matches(['\r', '\n']).count() as u64;
        let (mut expected, mut remarks) = (Vec::new(), self.remarks_on_opening(next_line(&file)));
        // Two sound records come first, by which the file is recognised.
        let sound = [7, 2219].map(|board| (None, Entry { board, note: "a", ..Entry::default() }));
        for (before, entry) in sound.iter().chain(self.entries.iter().take(MOST_ENTRIES)) {
            file += if expected.is_empty() { "" } else { &between };
            if let Some(text) =
                before.and_then(|it| self.interlude(it, next_line(&file), &mut remarks))
            {
                file += &(text + line_end);
            }
            let line = next_line(&file);
            let (text, outcome) = entry.write(layout, line_end);
            file += &text;
            let has_no_end = matches!(
                (entry.damage, &outcome),
                (Some(Damage::UnclosedQuote), Err(_)) | (_, Err(["record-too-large"]))
            );
            remarks.has_ended_early =
                has_no_end && layout.is_json() && layout.kind != Kind::JsonLines;
            expected.push((line, outcome));
            if remarks.has_ended_early {
                break;
            }
        }
        file += &close;
        remarks
            .warnings
            .extend(is_doubtful(&expected).then(|| ("doubtful-input".into(), expected[0].0)));
        (self.encoding.encode(file + fence), expected, remarks)
    }

    /// What is due before the `first_record`.
    fn remarks_on_opening(&self, first_record: u64) -> Remarks {
        let (layout, mut remarks) = (&self.layout, Remarks::default());
        remarks.skipped_lines = (layout.kind == Kind::Arff).into();
        let place = layout.noted_place().filter(|_| self.options().column.is_none());
        remarks.note = place.map(|place| format!("reading boards from `{place}`"));
        if layout.has_title() {
            remarks.warnings.push(("heading".into(), 1 + u64::from(self.is_fenced())));
        }
        if layout.shape == (Shape::Coordinates { are_by_row: true }) && !layout.is_json() {
            let header = first_record - if layout.kind == Kind::Markdown { 2 } else { 1 };
            remarks.warnings.push(("column-names".into(), header));
        }
        remarks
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

/// Whether most boards are unreachable, most moves are on occupied squares, or a tenth are off the board.
fn is_doubtful(expected: &[(u64, Expected)]) -> bool {
    let grid = |board: Board| Grid { size: board.size(), squares: board.to_string().into_bytes() };
    let (mut boards, mut unreachable, mut moves, mut occupied, mut off_board) = (0, 0, 0, 0, 0);
    for content in expected.iter().filter_map(|(_, outcome)| outcome.as_ref().ok()) {
        let (Ok(played), grid) = (&content.moves, grid(content.board)) else { continue };
        boards += 1;
        unreachable += usize::from(!grid.is_reachable());
        for square in played {
            let columns = grid.size.columns();
            let sign = grid.squares.get((columns * square.row + square.column) as usize);
            let sign = sign.filter(|_| square.column < columns);
            moves += 1;
            off_board += usize::from(sign.is_none());
            occupied += usize::from(sign.is_some_and(|&it| it != b'.') && grid.is_reachable());
        }
    }
    2 * unreachable > boards || 2 * occupied > moves || off_board > 0 && 10 * off_board >= moves
}
