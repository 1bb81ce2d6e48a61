//! One record of a written file: its text, and what must be read from it.

use arbitrary::Arbitrary;
use oxo_judge::fuzzing::{Buffer, MAX_DEPTH};
use oxo_judge::{Board, Player, Square};
use serde_json::Value;

use super::layout::{Home, Kind, Layout, Played, Shape};

#[derive(Arbitrary, Debug, Default)]
pub(super) struct Entry<'a> {
    /// Its squares, as digits to base 3.
    pub board: u32,
    /// Picks the spelling of each sign, the order of keys, and the turn and the move beside the board.
    pub variant: u8,
    pub damage: Option<Damage>,
    pub note: &'a str,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) enum Damage {
    BadSquare(u8),
    LostSquare(u8),
    NoSquares,
    /// Before the board or at the end. In JSON, it has a key that the record has already.
    ExtraField {
        is_last: bool,
    },
    UnclosedQuote,
    /// Nests to within one of the limit.
    Deep(u8),
    /// Fills the record to within one of the limit.
    Large(u8),
}

/// All that is read from a sound record. A fault is its code.
#[derive(Debug, PartialEq)]
pub(super) struct Content {
    pub board: Board,
    pub note: String,
    pub to_move: Result<Option<Player>, String>,
    pub moves: Result<Vec<Square>, String>,
}

/// Or the codes that the record's fault may have. There are several only where the code depends on
/// which characters came to stand side by side.
pub(super) type Expected = Result<Content, &'static [&'static str]>;

/// Where the cells of a row may have slid: a fault of the row, or any fault of what stands in the board's place.
const SLID: &[&str] = &[
    "bad-record",
    "missing-board",
    "bad-square",
    "bad-separator",
    "bad-grid",
    "bad-list",
    "wrong-length",
    "mixed-blanks",
    "extra-column",
    // An empty board of dashes that has lost one is a ruled line to look at.
    "ambiguous-line",
];
const MISSPELLED: &[&str] = SLID.split_at(2).1;

/// The value that ends a JSON record, and shows whether its strings were told from the rest.
pub(super) const LAST: &str = "a [ b";

struct Fields {
    squares: Vec<&'static str>,
    note: String,
    turn: &'static str,
    /// The cells of the move.
    played: Vec<String>,
    /// Whether it is the last, if there is a field too many.
    extra: Option<bool>,
    /// For JSON: how deep one more value is nested, and how far the board's keys are out of order.
    nesting: usize,
    rotation: usize,
}

impl Entry<'_> {
    pub fn write(&self, layout: &Layout, line_end: &str) -> (String, Expected) {
        let letter = |nth: usize| ['.', 'X', 'O'][(self.board / 3u32.pow(nth as u32) % 3) as usize];
        let mut letters = String::from_iter((0..layout.squares()).map(letter));
        // A record of only empty cells may be missing data.
        if layout.has_unseen_blank() && !letters.contains(['X', 'O']) {
            letters.replace_range(4..5, "X");
        }
        let variant = usize::from(self.variant);
        let sign = |(index, square)| match square {
            b'.' if layout.has_empty_blanks => "",
            _ => layout.signs.write(square, index, variant * (index + 1) / 2),
        };
        let (turn, to_move) = self.turn(layout);
        let (played, moves) = self.played(layout);
        let mut fields = Fields {
            squares: letters.bytes().enumerate().map(sign).collect(),
            note: self.note(layout),
            turn,
            played,
            extra: None,
            nesting: 0,
            rotation: variant,
        };
        let fault = self.damage.and_then(|damage| fields.suffer(damage, layout, line_end));
        let mut text = fields.write(layout, line_end);
        if let (Some(Damage::UnclosedQuote), Some(_)) = (self.damage, fault) {
            text = text.replacen("\"n\"", "\"n", 1);
        }
        let board = Board::parse(&letters, layout.size()).expect("it is a board");
        (text, fault.map_or(Ok(Content { board, note: fields.note, to_move, moves }), Err))
    }

    /// As much of the note as this kind of file can hold, after a letter that is no sign.
    fn note(&self, layout: &Layout) -> String {
        let fits = |&sign: &char| match layout.kind {
            Kind::Markdown => !sign.is_whitespace() && sign != '\\',
            Kind::Arff => !sign.is_control(),
            // These would begin a line that wraps the records.
            _ => !"`~@%".contains(sign),
        };
        // These stand for broken text.
        let signs =
            self.note.chars().filter(fits).filter(|&sign| !"\u{e000}\u{fffd}".contains(sign));
        ['n'].into_iter().chain(signs.take(16)).filter(|_| layout.home != Home::Bare).collect()
    }

    fn turn(&self, layout: &Layout) -> (&'static str, Result<Option<Player>, String>) {
        match self.variant % 7 {
            _ if layout.home == Home::Bare => ("", Ok(None)),
            0..=2 => ("X", Ok(Some(Player::X))),
            3 if layout.separator() != " " => ("", Ok(None)),
            4 => ("nobody", Err("bad-turn".into())),
            _ => ("o", Ok(Some(Player::O))),
        }
    }

    fn played(&self, layout: &Layout) -> (Vec<String>, Result<Vec<Square>, String>) {
        let choice = u32::from(self.variant % 11);
        let square = Square { row: choice / 3, column: choice % 3 };
        let cells = match layout.played {
            Played::Absent => return (Vec::new(), Ok(Vec::new())),
            Played::Name => vec![square.to_string()],
            Played::Halves => vec![square.column.to_string(), square.row.to_string()],
        };
        match choice {
            9 if layout.separator() != " " => (vec![String::new(); cells.len()], Ok(Vec::new())),
            10 => (vec!["pass".into(); cells.len()], Err("bad-move".into())),
            _ => (cells, Ok(vec![square])),
        }
    }
}

impl Fields {
    /// The codes of the fault, if this kind of file can have that damage and it is one.
    fn suffer(
        &mut self,
        damage: Damage,
        layout: &Layout,
        line_end: &str,
    ) -> Option<&'static [&'static str]> {
        let (limit, has_fields) = (Buffer::Record.size(), layout.home != Home::Bare);
        let (is_spread, squares) = (layout.is_spread(), layout.squares());
        match damage {
            Damage::BadSquare(index) => {
                self.squares[usize::from(index) % squares] = "z";
                Some(if is_spread { &["bad-square"] } else { MISSPELLED })
            }
            // Where a blank is empty, to lose a square is only to move the others.
            Damage::LostSquare(index) if is_spread || !layout.has_unseen_blank() => {
                self.squares.remove(usize::from(index) % squares);
                Some(match (is_spread, layout.is_json()) {
                    (true, true) => &["missing-board"],
                    (true, false) => &["bad-record"],
                    (false, _) => MISSPELLED,
                })
            }
            Damage::NoSquares if is_spread && !layout.is_json() && layout.separator() != " " => {
                self.squares.fill("");
                Some(&["missing-board"])
            }
            Damage::ExtraField { is_last } if has_fields && layout.goes_by_keys() => {
                self.extra = Some(is_last);
                if !is_last {
                    // An empty cell that is pushed out of the row would not be one too many.
                    self.turn = "X";
                    self.played.fill("pass".into());
                }
                Some(&["bad-record"])
            }
            // Each further line of the row would be a record too.
            Damage::UnclosedQuote | Damage::Large(_) if layout.shape == Shape::Lines => None,
            Damage::UnclosedQuote
                if has_fields && !matches!(layout.kind, Kind::Markdown | Kind::Arff) =>
            {
                self.note = "n".into();
                // Before an empty square, the quote that opens the board closes the note.
                let is_open = layout.is_json() || !self.squares[0].is_empty();
                Some(if is_open { &["bad-record"] } else { SLID })
            }
            Damage::Deep(excess)
                if has_fields && layout.is_json() && layout.kind != Kind::JsonKeys =>
            {
                let depth = MAX_DEPTH + usize::from(excess % 3) - 1;
                self.nesting = depth - 1;
                (depth > MAX_DEPTH).then_some(&["record-too-large"])
            }
            Damage::Large(excess)
                if has_fields && limit < Buffer::Record.usual() && layout.kind != Kind::Arff =>
            {
                self.note.clear();
                let length = limit + usize::from(excess % 3) - 1;
                self.note = "n".repeat(length - self.write(layout, line_end).len());
                (length > limit).then_some(&["record-too-large"])
            }
            _ => None,
        }
    }

    /// The text of each of the board's columns.
    fn cells(&self, layout: &Layout) -> Vec<String> {
        let (squares, columns) = (&self.squares[..], layout.size().columns() as usize);
        let are_letters = squares.iter().all(|sign| sign.chars().count() == 1);
        let joined = |squares: &[&str]| squares.join(if are_letters { "" } else { "," });
        match layout.shape {
            Shape::Whole => vec![joined(squares)],
            Shape::List => vec![Value::from(squares).to_string()],
            Shape::ListOfRows => vec![Value::from_iter(squares.chunks(columns)).to_string()],
            Shape::Lines => vec![Vec::from_iter(squares.chunks(columns).map(joined)).join("\n")],
            Shape::Rows => squares.chunks(columns).map(joined).collect(),
            _ => layout.order().filter_map(|at| Some(squares.get(at)?.to_string())).collect(),
        }
    }

    fn write(&self, layout: &Layout, line_end: &str) -> String {
        let board = self.cells(layout);
        let mut later = [&[self.turn.into()], &self.played[..]].concat();
        later.extend(layout.has_rival.then(|| board[0].clone()));
        if layout.is_json() {
            return self.as_json(layout, &board, &later, line_end);
        }
        let quoted = |cell: &str| match layout.kind {
            Kind::Markdown => cell.replace('|', "\\|"),
            Kind::Arff => format!("'{}'", cell.replace('\\', "\\\\").replace('\'', "\\'")),
            _ => format!("\"{}\"", cell.replace('"', "\"\"")),
        };
        let extra = |is_last| (self.extra == Some(is_last)).then(|| "X".into());
        let cells = extra(false).into_iter().chain(board).chain(later).chain(extra(true));
        let cells =
            cells.map(|cell| if cell.contains([',', '"', '\n']) { quoted(&cell) } else { cell });
        let row: Vec<String> = [quoted(&self.note)].into_iter().chain(cells).collect();
        // Columns that spaces part are lined up with more of them.
        let gaps = if layout.separator() == " " { 1 + self.rotation % 3 } else { 1 };
        let row = row.join(&layout.separator().repeat(gaps));
        if layout.kind == Kind::Markdown { format!("| {row} |") } else { row }
    }

    fn as_json(
        &self,
        layout: &Layout,
        board: &[String],
        later: &[String],
        line_end: &str,
    ) -> String {
        let value = |cell: &String| match cell.parse::<Value>() {
            Ok(Value::Array(_)) => cell.clone(),
            Ok(Value::Number(_)) if layout.is_spread() || cell.len() == 1 => cell.clone(),
            _ if cell.is_empty() && layout.has_empty_blanks => "null".into(),
            _ => Value::from(cell.as_str()).to_string(),
        };
        let member = |(name, cell): (&str, &String)| format!("\"{name}\": {}", value(cell));
        let mut own: Vec<String> = layout.names().into_iter().zip(board).map(member).collect();
        let rotation = self.rotation % own.len();
        own.rotate_left(rotation);
        own.extend(self.extra.map(|_| own[0].clone()));
        match (layout.kind, layout.home) {
            (Kind::JsonKeys, _) => own.clear(),
            (Kind::JsonSequence, Home::Bare) if board[0].starts_with('[') => {
                return board[0].replace('[', &format!("[{line_end} "));
            }
            (_, Home::Bare) => return value(&board[0]),
            (_, Home::Nested) => own = vec![format!("\"in\": {{{}}}", own.join(", "))],
            _ => {}
        }
        let note = format!("\"note\": {}", Value::from(self.note.as_str()));
        let later = layout.later_names().into_iter().zip(later).map(member).collect();
        let deep = format!("\"deep\": {}0{}", "[".repeat(self.nesting), "]".repeat(self.nesting));
        let members =
            [vec![note], own, later, vec![deep, format!("\"last\": \"{LAST}\"")]].concat();
        match layout.kind {
            Kind::JsonKeys => format!("{}: {{{}}}", Value::from(&*board[0]), members.join(", ")),
            Kind::JsonSequence => {
                format!("{{{line_end} {}{line_end}}}", members.join(&format!(",{line_end} ")))
            }
            _ => format!("{{{}}}", members.join(", ")),
        }
    }
}
