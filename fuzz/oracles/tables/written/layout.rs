//! How a written file is laid out: its kind, where its boards stand, and how `--column` says so.

use arbitrary::Arbitrary;
use serde_json::Value;

use crate::tables::signs::Signs;

const SHORT_NAMES: [&str; 9] = ["TL", "TM", "TR", "ML", "MM", "MR", "BL", "BM", "BR"];
const LONG_NAMES: [&str; 9] = [
    "top-left",
    "top-middle",
    "top-right",
    "middle-left",
    "middle-middle",
    "middle-right",
    "bottom-left",
    "bottom-middle",
    "bottom-right",
];

#[derive(Arbitrary, Debug)]
pub(super) struct Layout {
    pub kind: Kind,
    signs: Signs,
    shape: Shape,
    naming: Naming,
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Separated {
        separator: u8,
        has_title: bool,
    },
    Markdown,
    /// Its attributes are its header, and it has single quotes.
    Arff,
    JsonLines,
    JsonArray {
        is_one_line: bool,
    },
    /// Each record over several lines, as jq prints them.
    JsonSequence,
    /// One object, whose keys are the boards.
    JsonKeys,
}

/// How many cells or keys a board takes.
#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    Whole,
    /// One cell or value that is a list.
    List,
    Rows,
    Squares,
    /// Under the names of the squares, in an order that `stride` picks.
    NamedSquares {
        are_long: bool,
        stride: u8,
    },
}

/// What `--column` says.
#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
enum Naming {
    Nothing,
    Names,
    Numbers,
}

pub(super) struct Fields {
    pub squares: Vec<&'static str>,
    pub note: String,
    pub turn: &'static str,
    /// For JSON: how deep one more value is nested, and how far the board's keys are out of order.
    pub nesting: usize,
    pub rotation: usize,
}

impl Layout {
    pub fn is_json(&self) -> bool {
        !matches!(self.kind, Kind::Separated { .. } | Kind::Markdown | Kind::Arff)
    }

    pub fn has_quotes(&self) -> bool {
        !matches!(self.kind, Kind::Markdown | Kind::Arff)
    }

    pub fn signs(&self) -> Signs {
        let trims_cells = self.kind == Kind::Markdown || self.separator() == " ";
        if trims_cells && self.signs.has_unseen_blank() { Signs::USUAL } else { self.signs }
    }

    fn shape(&self) -> Shape {
        match (self.kind, self.shape) {
            (Kind::JsonKeys, _) => Shape::Whole,
            (_, shape) => shape,
        }
    }

    fn separator(&self) -> &'static str {
        match self.kind {
            Kind::Separated { separator, .. } => [",", ";", "\t", " "][usize::from(separator % 4)],
            Kind::Markdown => " | ",
            _ => ",",
        }
    }

    /// The index of the square in each column.
    fn order(&self) -> Vec<usize> {
        let stride = match self.shape() {
            Shape::NamedSquares { stride, .. } => [1, 2, 4, 5, 7, 8][usize::from(stride % 6)],
            _ => 1,
        };
        (0..9).map(|column| column * stride % 9).collect()
    }

    /// Those of the board's columns.
    fn names(&self) -> Vec<String> {
        match self.shape() {
            Shape::Whole | Shape::List => vec!["board".into()],
            Shape::Rows => (1..=3).map(|row| format!("rank{row}")).collect(),
            Shape::Squares => (1..=9).map(|square| format!("cell{square}")).collect(),
            Shape::NamedSquares { are_long, .. } => {
                let names = if are_long { LONG_NAMES } else { SHORT_NAMES };
                self.order().into_iter().map(|square| names[square].into()).collect()
            }
        }
    }

    pub fn column(&self, is_needed: bool) -> Option<String> {
        let (names, is_json) = (self.names(), self.is_json());
        // Rows are never found unaided, and beside nine squares the turn is a tenth.
        let is_needed = is_needed || matches!(self.shape(), Shape::Rows | Shape::Squares);
        let by_number = self.naming == Naming::Numbers;
        Some(match (self.shape(), &names[..]) {
            _ if self.naming == Naming::Nothing && !is_needed => return None,
            _ if self.kind == Kind::JsonKeys => "key".into(),
            (_, [_]) if is_json => "in.board".into(),
            (_, [_]) if by_number => "2".into(),
            (_, [only]) => only.clone(),
            _ if by_number => format!("2..{}", 1 + names.len()),
            (Shape::NamedSquares { are_long: false, .. }, _) => "TL..BR".into(),
            _ => format!("{}..{}", names[0], names[names.len() - 1]),
        })
    }

    /// The field that Oxo must say it chose, if `--column` does not name it.
    pub fn noted_place(&self) -> Option<&'static str> {
        match self.kind {
            Kind::JsonKeys => Some("key"),
            _ => (self.is_json() && self.names().len() == 1).then_some("in.board"),
        }
    }

    /// A row whose cells are all empty, if this kind of file can have one.
    pub fn empty_row(&self) -> Option<String> {
        let has_one =
            matches!(self.kind, Kind::Separated { .. }) && [",", ";"].contains(&self.separator());
        has_one.then(|| self.separator().repeat(self.names().len() + 1))
    }

    pub fn turn_column(&self) -> String {
        match self.kind {
            Kind::JsonKeys => "value.turn".into(),
            _ => "turn".into(),
        }
    }

    /// As much of `text` as this kind of file can hold, after a letter that is no sign.
    pub fn note(&self, text: &str) -> String {
        let fits = |&sign: &char| match self.kind {
            Kind::Markdown => !sign.is_whitespace() && sign != '\\',
            Kind::Arff => !sign.is_control(),
            // These would begin a line that wraps the records, or stand for broken text.
            _ => !"`~@%".contains(sign),
        };
        let signs = text.chars().filter(fits).filter(|&sign| sign != '\u{e000}');
        ['n'].into_iter().chain(signs.take(16)).collect()
    }

    /// What stands before the first record, between each two, and after the last.
    pub fn frame(&self) -> [String; 3] {
        let header = [vec!["note".into()], self.names(), vec!["turn".into()]].concat();
        let attributes: String =
            header.iter().map(|it| format!("@attribute {it} string\n")).collect();
        let (width, header) = (header.len(), header.join(self.separator()));
        let opening = match self.kind {
            Kind::Separated { has_title: true, .. } => format!("Games\n{header}\n"),
            Kind::Separated { .. } => format!("{header}\n"),
            Kind::Markdown => format!("| {header} |\n|{}\n", "---|".repeat(width)),
            Kind::Arff => format!("% Games\n@relation games\n{attributes}@data\n"),
            Kind::JsonLines | Kind::JsonSequence => String::new(),
            Kind::JsonArray { is_one_line: true } => return ["[", ",", "]\n"].map(String::from),
            Kind::JsonArray { .. } => return ["[\n", ",\n", "\n]\n"].map(String::from),
            Kind::JsonKeys => return ["{\n", ",\n", "}\n"].map(String::from),
        };
        [opening, "\n".into(), "\n".into()]
    }

    /// The text of each of the board's columns.
    fn cells(&self, squares: &[&str]) -> Vec<String> {
        let are_letters = squares.iter().all(|sign| sign.chars().count() == 1);
        let joined = |squares: &[&str]| squares.join(if are_letters { "" } else { "," });
        match self.shape() {
            Shape::Whole => vec![joined(squares)],
            Shape::List => vec![Value::from(squares).to_string()],
            Shape::Rows => squares.chunks(3).map(joined).collect(),
            _ => self.order().iter().filter_map(|&at| Some(squares.get(at)?.to_string())).collect(),
        }
    }

    pub fn record(&self, fields: &Fields, line_end: &str) -> String {
        let cells = self.cells(&fields.squares);
        if self.is_json() {
            return self.json_record(fields, cells, line_end);
        }
        let quoted = |cell: &str| match self.kind {
            Kind::Markdown => cell.replace('|', "\\|"),
            Kind::Arff => format!("'{}'", cell.replace('\\', "\\\\").replace('\'', "\\'")),
            _ => format!("\"{}\"", cell.replace('"', "\"\"")),
        };
        let cells =
            cells.into_iter().map(|it| if it.contains([',', '"']) { quoted(&it) } else { it });
        let row = [vec![quoted(&fields.note)], cells.collect(), vec![fields.turn.into()]].concat();
        // Columns that spaces part are lined up with more of them.
        let gaps = if self.separator() == " " { 1 + fields.rotation % 3 } else { 1 };
        let row = row.join(&self.separator().repeat(gaps));
        if self.kind == Kind::Markdown { format!("| {row} |") } else { row }
    }

    fn json_record(&self, fields: &Fields, cells: Vec<String>, line_end: &str) -> String {
        let value = |cell: &String| match cell.parse::<Value>() {
            Ok(Value::Array(_)) => cell.clone(),
            Ok(Value::Number(_)) if self.names().len() == 9 => cell.clone(),
            _ => Value::from(cell.as_str()).to_string(),
        };
        let member = |(name, cell): (&String, &String)| format!("\"{name}\": {}", value(cell));
        let mut board: Vec<String> = self.names().iter().zip(&cells).map(member).collect();
        let rotation = fields.rotation % board.len();
        board.rotate_left(rotation);
        match (self.kind, &board[..]) {
            (Kind::JsonKeys, _) => board.clear(),
            (_, [only]) => board = vec![format!("\"in\": {{{only}}}")],
            _ => {}
        }
        let note = format!("\"note\": {}", Value::from(fields.note.as_str()));
        let deep = format!("{}0{}", "[".repeat(fields.nesting), "]".repeat(fields.nesting));
        let rest = format!("\"turn\": \"{}\", \"deep\": {deep}", fields.turn);
        let members = [vec![note], board, vec![rest]].concat();
        match self.kind {
            Kind::JsonKeys => {
                format!("{}: {{{}}}", Value::from(cells[0].as_str()), members.join(", "))
            }
            Kind::JsonSequence => {
                format!("{{{line_end} {}{line_end}}}", members.join(&format!(",{line_end} ")))
            }
            _ => format!("{{{}}}", members.join(", ")),
        }
    }
}
