//! Where a written file has its boards, and what a reader must make of that.

use arbitrary::Arbitrary;

use crate::common::inputs::near_miss;

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Container {
    Commas,
    Semicolons,
    Tabs,
    Markdown,
    Arff,
    JsonLines,
    JsonArray,
    PrettyJson,
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    /// `board`, beside a field that holds other boards.
    UsualName { is_capital: bool },
    /// The one field that holds boards, under a name that is a slip away from that.
    OtherName { slip: u8 },
    /// A table with no header.
    Nameless,
    /// One of two fields that hold boards, whose names differ only in case.
    OneOfTwo { is_given: bool },
    /// Inside an object.
    Nested { is_given: bool },
    /// A field for each square, in any order.
    Squares { names: SquareNames, is_given: bool },
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SquareNames {
    Initials,
    Words,
    Oxo,
    /// From 5, so that the order of their numbers is not that of their text.
    Numbered,
}

/// What stands in a field of each record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Id,
    Note,
    Board,
    OtherBoard,
    Square(usize),
}

impl Container {
    pub fn is_json(self) -> bool {
        matches!(self, Container::JsonLines | Container::JsonArray | Container::PrettyJson)
    }

    pub fn separator(self) -> Option<char> {
        match self {
            Container::Commas => Some(','),
            Container::Semicolons => Some(';'),
            Container::Tabs => Some('\t'),
            _ => None,
        }
    }
}

impl SquareNames {
    fn name(self, index: usize) -> String {
        let (row, column) = (index / 3, index % 3);
        match self {
            SquareNames::Initials => format!("{}{}", ["T", "M", "B"][row], ["L", "M", "R"][column]),
            SquareNames::Words => {
                format!(
                    "{}-{}",
                    ["top", "middle", "bottom"][row],
                    ["left", "middle", "right"][column]
                )
            }
            SquareNames::Oxo => format!("{}{}", ["a", "b", "c"][column], row + 1),
            SquareNames::Numbered => format!("sq{}", index + 5),
        }
    }
}

impl Home {
    /// The nearest home that `container` has.
    pub fn within(self, container: Container) -> Home {
        match self {
            Home::Nameless if container.separator().is_none() => Home::OtherName { slip: 0 },
            Home::Nested { is_given } if !container.is_json() => Home::OneOfTwo { is_given },
            _ => self,
        }
    }

    /// Each field with its name, in an order that `shuffle` picks.
    pub fn fields(self, shuffle: u64) -> Vec<(String, Field)> {
        let board = |name: &str| (name.to_owned(), Field::Board);
        let mut fields = vec![("id".into(), Field::Id), ("note".into(), Field::Note)];
        match self {
            Home::UsualName { is_capital } => fields.extend([
                board(if is_capital { "BOARD" } else { "board" }),
                ("after".into(), Field::OtherBoard),
            ]),
            Home::OtherName { .. } => fields.push(board(&self.column())),
            Home::Nameless | Home::Nested { .. } => fields.push(board("state")),
            Home::OneOfTwo { .. } => {
                fields.extend([board("state"), ("State".into(), Field::OtherBoard)])
            }
            Home::Squares { names, .. } => {
                fields.extend((0..9).map(|it| (names.name(it), Field::Square(it))))
            }
        }
        fastrand::Rng::with_seed(shuffle).shuffle(&mut fields);
        fields
    }

    /// As `--column` names it.
    pub fn column(self) -> String {
        match self {
            Home::UsualName { .. } => "board".into(),
            Home::OtherName { slip } => near_miss("board", slip),
            Home::Nested { .. } => "state.cells".into(),
            Home::Squares { names, .. } => format!("{}..{}", names.name(0), names.name(8)),
            _ => "state".into(),
        }
    }

    pub fn is_given(self) -> bool {
        matches!(
            self,
            Home::OneOfTwo { is_given: true }
                | Home::Nested { is_given: true }
                | Home::Squares { is_given: true, .. }
        )
    }

    /// The code with which a file is refused, since nothing says where its boards are.
    pub fn refusal(self) -> Option<&'static str> {
        match self {
            Home::OneOfTwo { is_given: false } => Some("several-boards"),
            Home::Nested { is_given: false } => Some("missing-board"),
            _ => None,
        }
    }

    pub fn is_chosen_by_contents(self) -> bool {
        let numbered = Home::Squares { names: SquareNames::Numbered, is_given: false };
        matches!(self, Home::OtherName { .. } | Home::Nameless) || self == numbered
    }
}
