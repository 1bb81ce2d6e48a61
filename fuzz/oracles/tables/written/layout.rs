//! How a written file is laid out: its kind, where its boards stand, and how the flags say so.

use arbitrary::Arbitrary;
use oxo_judge::Size;

use crate::tables::signs::Signs;

const SHORT_NAMES: &str = "TL TM TR ML MM MR BL BM BR";
const LONG_NAMES: &str = "top-left top-middle top-right middle-left centre middle-right \
                          bottom_left_square Bottom-Middle bottom-right";
const ROW_NAMES: &str = "rank1 rank2 rank3 rank4 rank5";
const CELL_NAMES: &str = "sqa sqb sqc sqd sqe sqf sqg sqh sqi sqj sqk sql sqm sqn sqo sqp";
const OWN_NAMES: &str = "a1 b1 c1 a2 b2 c2 a3 b3 c3";
const NAMES_BY_ROW: &str = "a1 a2 a3 b1 b2 b3 c1 c2 c3";

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) struct Layout {
    pub kind: Kind,
    pub signs: Signs,
    pub shape: Shape,
    naming: Naming,
    pub home: Home,
    pub played: Played,
    /// An empty cell, or `null`, stands for a blank.
    pub has_empty_blanks: bool,
    /// The board stands in one more field.
    pub has_rival: bool,
    /// Picks the size.
    size: u8,
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Separated {
        separator: u8,
        top: Top,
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

/// What stands above the records of a table.
#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Top {
    Header,
    TitleAndHeader,
    SeparatorAndHeader,
    Title,
    Nothing,
}

/// How many cells or keys a board takes.
#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Whole,
    /// One cell or value that is a list.
    List,
    ListOfRows,
    /// One cell or value, with a line for each row.
    Lines,
    Rows,
    Squares,
    /// Under names such as `a2`, in which the letter is the column or else the row.
    Coordinates {
        are_by_row: bool,
    },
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
    Capitals,
    Numbers,
}

/// Where a board that takes one field stands.
#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    Usual,
    Other,
    Nested,
    /// It is the whole record.
    Bare,
}

/// How the move beside the board is written.
#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Played {
    Absent,
    Name,
    /// With the column before the row.
    Halves,
}

impl Layout {
    /// The nearest layout whose parts go together.
    pub fn settled(mut self) -> Layout {
        let trims_cells = self.kind == Kind::Markdown || self.separator() == " ";
        if trims_cells && self.signs.has_unseen_blank() {
            self.signs = Signs::USUAL;
        }
        let has_names =
            matches!(self.shape, Shape::Coordinates { .. } | Shape::NamedSquares { .. });
        if self.kind == Kind::JsonKeys {
            (self.shape, self.home, self.played) = (Shape::Whole, Home::Usual, Played::Absent);
        } else if !self.has_header() && has_names {
            self.shape = Shape::Squares;
        }
        // A bare string with `\n` in it is refused as text, with a hint.
        let has_one_line =
            matches!(self.kind, Kind::Markdown | Kind::Arff) || self.home == Home::Bare;
        // With no header, the commas in such a cell can outweigh the true separator.
        if self.shape == Shape::Lines
            && (has_one_line || !self.has_header() || self.signs.has_unseen_blank())
        {
            self.shape = Shape::Whole;
        }
        if has_names || self.signs.are_numbered() {
            self.size = 0;
        }
        if self.width() > 1 || !self.is_json() && self.home != Home::Other {
            self.home = Home::Usual;
        } else if self.home == Home::Bare {
            (self.naming, self.played) = (Naming::Nothing, Played::Absent);
        }
        self.has_empty_blanks &= self.is_spread() && self.has_header() && self.separator() != " ";
        // Two larger boards may not fit the least limit on a record.
        self.has_rival &= self.size() == Size::CLASSIC
            && self.width() == 1
            && self.home != Home::Bare
            && self.kind != Kind::JsonKeys;
        self
    }

    pub fn size(&self) -> Size {
        let (rows, columns) = [(3, 3), (3, 3), (4, 4), (3, 4), (5, 2)][usize::from(self.size % 5)];
        Size::new(rows, columns, 3).expect("it fits")
    }

    fn rows(&self) -> usize {
        self.size().rows() as usize
    }

    pub fn squares(&self) -> usize {
        self.size().squares() as usize
    }

    /// Whether each square has a column.
    pub fn is_spread(&self) -> bool {
        self.width() == self.squares()
    }

    pub fn is_json(&self) -> bool {
        !matches!(self.kind, Kind::Separated { .. } | Kind::Markdown | Kind::Arff)
    }

    pub fn has_header(&self) -> bool {
        !matches!(self.kind, Kind::Separated { top: Top::Title | Top::Nothing, .. })
    }

    /// In JSON, a number stands for one member of a record, whatever its key.
    pub fn goes_by_keys(&self) -> bool {
        self.has_header()
            && self.kind != Kind::JsonKeys
            && !(self.is_json() && self.naming == Naming::Numbers)
    }

    pub fn has_title(&self) -> bool {
        matches!(self.kind, Kind::Separated { top: Top::Title | Top::TitleAndHeader, .. })
    }

    pub fn has_unseen_blank(&self) -> bool {
        self.has_empty_blanks || self.signs.has_unseen_blank()
    }

    pub fn separator(&self) -> &'static str {
        match self.kind {
            Kind::Separated { separator, .. } => [",", ";", "\t", " "][usize::from(separator % 4)],
            Kind::Markdown => " | ",
            _ => ",",
        }
    }

    /// The index of the square in each column.
    pub fn order(&self) -> impl Iterator<Item = usize> {
        let stride = match self.shape {
            Shape::NamedSquares { stride, .. } => [1, 2, 4, 5, 7, 8][usize::from(stride % 6)],
            _ => 1,
        };
        let squares = self.squares();
        (0..squares).map(move |column| column * stride % squares)
    }

    /// How many columns a board has.
    pub fn width(&self) -> usize {
        match self.shape {
            Shape::Whole | Shape::List | Shape::ListOfRows | Shape::Lines => 1,
            Shape::Rows => self.rows(),
            _ => self.squares(),
        }
    }

    /// Those of the board's columns.
    pub fn names(&self) -> Vec<&'static str> {
        let names = match self.shape {
            Shape::Rows => return ROW_NAMES.split(' ').take(self.rows()).collect(),
            Shape::Squares => CELL_NAMES,
            Shape::Coordinates { are_by_row: true } => NAMES_BY_ROW,
            Shape::Coordinates { .. } => OWN_NAMES,
            Shape::NamedSquares { are_long: true, .. } => LONG_NAMES,
            Shape::NamedSquares { .. } => SHORT_NAMES,
            _ => return vec![if self.home == Home::Other { "state" } else { "board" }],
        };
        let names: Vec<&str> = names.split(' ').collect();
        self.order().map(|square| names[square]).collect()
    }

    /// Those of the columns after the board's.
    pub fn later_names(&self) -> Vec<&'static str> {
        let played: &[&str] = match self.played {
            Played::Absent => &[],
            Played::Name => &["move"],
            Played::Halves => &["col", "row"],
        };
        let rival = self.has_rival.then_some("after");
        ["turn"].into_iter().chain(played.iter().copied()).chain(rival).collect()
    }

    /// Where the board is, as a flag gives it.
    pub fn place(&self, by_number: bool) -> String {
        let names = self.names();
        match (self.shape, &names[..]) {
            _ if self.kind == Kind::JsonKeys => "key".into(),
            _ if self.home == Home::Nested => "in.board".into(),
            (_, [_]) if by_number || !self.has_header() => "2".into(),
            (_, [only]) => only.to_string(),
            _ if by_number || !self.has_header() => format!("2..{}", 1 + names.len()),
            (Shape::NamedSquares { are_long: false, .. }, _) => "TL..BR".into(),
            _ => format!("{}..{}", names[0], names[names.len() - 1]),
        }
    }

    pub fn column(&self, is_needed: bool) -> Option<String> {
        // Rows are never found unaided, and beside the squares the turn is one more.
        let is_needed = is_needed && self.home != Home::Bare
            || matches!(self.shape, Shape::Rows | Shape::Squares | Shape::Coordinates { .. });
        match self.naming {
            Naming::Nothing if !is_needed => None,
            Naming::Capitals if !self.is_json() => Some(self.place(false).to_uppercase()),
            naming => Some(self.place(naming == Naming::Numbers)),
        }
    }

    /// The field that Oxo must say it chose, if `--column` does not name it.
    pub fn noted_place(&self) -> Option<String> {
        let place = self.place(false);
        (self.width() == 1 && self.home != Home::Bare && place != "board").then_some(place)
    }

    /// The flag for a column after the board's.
    pub fn later_column(&self, name: &str) -> String {
        let nth = self.later_names().iter().position(|it| *it == name).expect("it is one");
        match self.kind {
            Kind::JsonKeys => format!("value.{name}"),
            _ if self.has_header() => name.into(),
            _ => (2 + self.width() + nth).to_string(),
        }
    }

    /// A row whose cells are all empty, if this kind of file can have one.
    pub fn empty_row(&self) -> Option<String> {
        let has_one =
            matches!(self.kind, Kind::Separated { .. }) && [",", ";"].contains(&self.separator());
        has_one.then(|| self.separator().repeat(self.width() + 1))
    }

    /// What stands before the first record, between each two, and after the last.
    pub fn frame(&self) -> [String; 3] {
        let names = [vec!["note"], self.names(), self.later_names()].concat();
        let header = names.join(self.separator());
        let opening = match self.kind {
            Kind::Separated { top, .. } => match top {
                Top::Header => format!("{header}\n"),
                Top::TitleAndHeader => format!("Games\n{header}\n"),
                Top::SeparatorAndHeader => format!("sep={}\n{header}\n", self.separator()),
                Top::Title => "Games\n".into(),
                Top::Nothing => String::new(),
            },
            Kind::Markdown => format!("| {header} |\n|{}\n", "---|".repeat(names.len())),
            Kind::Arff => {
                let attributes = names.iter().map(|name| format!("@attribute {name} string\n"));
                format!("% Games\n@relation games\n{}@data\n", String::from_iter(attributes))
            }
            Kind::JsonLines | Kind::JsonSequence => String::new(),
            Kind::JsonArray { is_one_line: true } => return ["[", ",", "]\n"].map(String::from),
            Kind::JsonArray { .. } => return ["[\n", ",\n", "\n]\n"].map(String::from),
            Kind::JsonKeys => return ["{\n", ",\n", "}\n"].map(String::from),
        };
        [opening, "\n".into(), "\n".into()]
    }
}
