//! The ways in which console programs draw a board, and which of them the manual promises to read.

use arbitrary::{Arbitrary, Result, Unstructured};

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Style {
    pub cell_width: u8,
    pub is_left_aligned: bool,
    /// The lines above and below each mark.
    #[arbitrary(with = some_spacers)]
    pub spacers: (usize, usize),
    pub bars: Bars,
    pub is_box_drawn: bool,
    pub rules: Rules,
    pub has_border: bool,
    pub column_labels: Option<Labels>,
    pub row_labels: Option<Labels>,
    pub blank: u8,
    pub indent: u8,
    pub is_trimmed: bool,
    pub gap: Gap,
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bars {
    Inner,
    All,
    Outer,
    Neither,
    AfterEachCell,
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rules {
    Without,
    Dashes,
    WithJoints,
    WithBars,
    Underscores,
    Equals,
    Stars,
    /// An empty row of cells.
    Spacer,
    /// Under the first row alone.
    Markdown,
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Labels {
    FromZero,
    FromOne,
    Letters,
    Descending,
    DescendingToZero,
    DescendingLetters,
}

/// What stands between two boards.
#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gap {
    BlankLine,
    TwoBlankLines,
    Nothing,
    Divider,
    ShortDivider,
    Caption,
}

/// In `indent`, it leaves room for a label of two digits.
pub(super) const WIDE_MARGIN: u8 = 4;

fn some_spacers(choices: &mut Unstructured<'_>) -> Result<(usize, usize)> {
    choices.choose(&[(0, 0), (0, 0), (0, 0), (1, 1), (1, 2), (1, 0), (0, 1), (2, 2)]).copied()
}

impl Labels {
    fn nth(self, nth: usize, count: usize) -> String {
        match self {
            Labels::FromZero => nth.to_string(),
            Labels::FromOne => (nth + 1).to_string(),
            Labels::Letters => char::from(b'A' + nth as u8).to_string(),
            Labels::Descending => (count - nth).to_string(),
            Labels::DescendingToZero => (count - 1 - nth).to_string(),
            Labels::DescendingLetters => char::from(b'a' + (count - 1 - nth) as u8).to_string(),
        }
    }
}

impl Style {
    pub fn width(self) -> usize {
        [3, 1, 3, 5, 2, 7, 4, 1][usize::from(self.cell_width % 8)]
    }

    fn spacers(self) -> (usize, usize) {
        if self.rules == Rules::Markdown { (0, 0) } else { self.spacers }
    }

    fn blank(self) -> char {
        [' ', '.', '_', '-'][usize::from(self.blank % 4)]
    }

    fn cell(self, text: &str) -> String {
        let width = self.width();
        if self.is_left_aligned { format!("{text:<width$}") } else { format!("{text:^width$}") }
    }

    /// One line of `cells`, with `bar` wherever this style has one.
    fn line(self, label: &str, cells: Vec<String>, bar: &str) -> String {
        let inner =
            cells.join(if matches!(self.bars, Bars::Outer | Bars::Neither) { "" } else { bar });
        let width = if self.indent & WIDE_MARGIN == 0 { 2 } else { 3 };
        let margin = self.row_labels.map_or(String::new(), |_| format!("{label:<width$}"));
        let indent = " ".repeat(usize::from(self.indent % 4) * 2);
        match self.bars {
            Bars::All | Bars::Outer => format!("{indent}{margin}{bar}{inner}{bar}"),
            Bars::AfterEachCell => format!("{indent}{margin}{inner}{bar}"),
            Bars::Inner | Bars::Neither => format!("{indent}{margin}{inner}"),
        }
    }

    fn bar(self) -> &'static str {
        if self.is_box_drawn { "│" } else { "|" }
    }

    pub fn rule(self, rules: Rules, columns: usize) -> String {
        let (stroke, joint) = match rules {
            Rules::WithJoints if self.is_box_drawn => ("─", "┼"),
            Rules::WithJoints => ("-", "+"),
            Rules::WithBars | Rules::Markdown => ("-", "|"),
            Rules::Underscores => ("_", self.bar()),
            Rules::Equals => ("=", "="),
            Rules::Stars => ("*", "*"),
            Rules::Spacer => (" ", self.bar()),
            Rules::Dashes | Rules::Without => ("-", "-"),
        };
        self.line("", vec![stroke.repeat(self.width()); columns], joint)
    }

    pub fn draw(self, squares: &[char], columns: usize) -> Vec<String> {
        let (rows, (above, below)) = (squares.len() / columns, self.spacers());
        let spacer = self.rule(Rules::Spacer, columns);
        let border = self.rule(
            if self.rules == Rules::WithJoints { self.rules } else { Rules::Dashes },
            columns,
        );
        let mut lines = Vec::new();
        if let Some(labels) = self.column_labels {
            let names = (0..columns).map(|column| self.cell(&labels.nth(column, columns)));
            lines.push(self.line("", names.collect(), " "));
        }
        lines.extend(self.has_border.then(|| border.clone()));
        for (nth, row) in squares.chunks(columns).enumerate() {
            let sign = |&sign: &char| {
                self.cell(&if sign == '.' { self.blank() } else { sign }.to_string())
            };
            let label = self.row_labels.map(|labels| labels.nth(nth, rows)).unwrap_or_default();
            lines.extend(vec![spacer.clone(); above]);
            lines.push(self.line(&label, row.iter().map(sign).collect(), self.bar()));
            lines.extend(vec![spacer.clone(); below]);
            match self.rules {
                Rules::Underscores if nth + 1 == rows && !self.has_border => {
                    lines.push(spacer.clone())
                }
                _ if nth + 1 == rows => {}
                Rules::Without => {}
                Rules::Markdown if nth > 0 => {}
                rules => lines.push(self.rule(rules, columns)),
            }
        }
        lines.extend(self.has_border.then_some(border));
        lines
    }

    /// The nearest style that is promised, whose drawing cannot be taken for a frame.
    pub fn made_plain(self) -> Style {
        let plain = Style {
            blank: 1,
            is_left_aligned: false,
            cell_width: [0, 3, 5][usize::from(self.cell_width % 3)],
            ..self
        };
        let bars = if self.bars == Bars::Inner { Bars::Inner } else { Bars::All };
        let ruled = Style {
            bars,
            rules: Rules::WithJoints,
            spacers: (self.spacers.0 % 2, self.spacers.0 % 2),
            ..plain
        };
        if plain.is_promised() { plain } else { ruled }
    }

    /// The same with spaces for blanks, where bars on both sides show their places.
    pub fn with_spaces(self) -> Style {
        let has_places =
            matches!(self.bars, Bars::All | Bars::Outer) && self.rules != Rules::Markdown;
        Style { blank: if has_places { 0 } else { self.blank }, ..self }
    }

    /// Whether a damaged row leaves no doubt which lines are rows: none is a spacer, or has a label.
    pub fn has_evident_rows(self) -> bool {
        self.spacers() == (0, 0)
            && self.row_labels.is_none()
            && self.column_labels.is_none()
            && self.rules != Rules::Underscores
    }

    /// The board that `squares` are in Oxo's names, as the labels name them. `None` if they cannot.
    pub fn placed(self, squares: &[char], columns: usize) -> Option<String> {
        let rows = squares.len() / columns;
        let name = |labels: Option<Labels>, nth, count| labels.map(|it| it.nth(nth, count));
        let is_letter = |name: &Option<String>| name.iter().any(|it| it.parse::<u8>().is_err());
        let mut named = Vec::new();
        for (index, &sign) in squares.iter().enumerate() {
            let (row, column) = (index / columns, index % columns);
            let names =
                [name(self.row_labels, row, rows), name(self.column_labels, column, columns)];
            let is_transposed = is_letter(&names[0]) && !is_letter(&names[1]);
            if names.iter().any(is_letter) && names.contains(&Some("0".into()))
                || is_transposed && rows != columns
            {
                return None;
            }
            let rank = |name: &Option<String>, nth| {
                name.as_ref().map_or(nth, |name| usize::from_str_radix(name, 36).unwrap())
            };
            let (row, column) = (rank(&names[0], row), rank(&names[1], column));
            named.push((if is_transposed { (column, row) } else { (row, column) }, sign));
        }
        named.sort();
        Some(named.into_iter().map(|(_, sign)| sign).collect())
    }

    /// Every style with these cells whose lines Oxo must read.
    pub fn promised_kin(self) -> Vec<Style> {
        let bars = [Bars::Inner, Bars::All, Bars::Outer, Bars::Neither];
        let rules = [
            Rules::Without,
            Rules::Dashes,
            Rules::WithJoints,
            Rules::Equals,
            Rules::Underscores,
            Rules::Markdown,
        ];
        let mut kin = Vec::new();
        for (bars, rules) in bars.into_iter().flat_map(|bars| rules.map(|rules| (bars, rules))) {
            for (blank, has_border) in (0..4).flat_map(|blank| [(blank, false), (blank, true)]) {
                let centred =
                    (0..=16).flat_map(|all| [(all / 2, all - all / 2), (all - all / 2, all / 2)]);
                kin.extend(centred.map(|spacers| Style {
                    bars,
                    rules,
                    blank,
                    has_border,
                    spacers,
                    ..self
                }));
            }
        }
        let is_ruled_frame =
            |style: &Style| style.bars == Bars::Outer && style.rules == Rules::Dashes;
        kin.retain(|style| {
            style.spacers == style.spacers()
                && (style.has_promised_lines() || is_ruled_frame(style))
        });
        // An even number of spacers is centred in only one way.
        kin.dedup();
        kin
    }

    fn has_promised_lines(self) -> bool {
        let is_ruled = matches!(self.rules, Rules::Dashes | Rules::WithJoints | Rules::Equals)
            || self.rules == Rules::Underscores && self.width() > 1;
        let is_low = self.spacers() == (0, 0);
        match self.bars {
            Bars::Inner | Bars::All => {
                is_ruled
                    || is_low && self.rules == Rules::Without
                    || self.rules == Rules::Markdown
                        && self.width() > 1
                        && self.bars == Bars::All
                        && !self.has_border
                        && self.row_labels.is_none()
            }
            Bars::Outer => is_low && self.rules == Rules::Without && self.has_border,
            Bars::Neither => {
                is_low && self.rules == Rules::Without && !self.has_border && self.blank() != ' '
            }
            Bars::AfterEachCell => false,
        }
    }

    /// Whether spaces for blanks leave the drawing of `squares` with two meanings, so that Oxo must refuse.
    pub fn is_ambiguous(self, squares: &[char], columns: usize) -> bool {
        let has_two_bars = self.bars == Bars::Outer
            || self.bars == Bars::Inner
                && columns == 3
                && squares.chunks(3).all(|row| [row[0], row[2]] == ['.'; 2]);
        let may_be_frame_or_grid = columns == 3 && has_two_bars;
        // An empty first row and the one rule under it may be a border.
        let may_be_border = self.rules == Rules::Underscores && squares.len() == 2 * columns;
        self.blank() == ' ' && (may_be_frame_or_grid || may_be_border)
    }

    /// Whether `docs/formats.md` promises to read a lone board in this style.
    pub fn is_promised(self) -> bool {
        let has_parted_labels = self.column_labels.is_none() || self.width() > 1;
        self.has_promised_lines()
            && matches!(self.spacers(), (0, 0) | (1, 1))
            && has_parted_labels
            && !self.is_left_aligned
            && self.width() % 2 == 1
            && " .".contains(self.blank())
    }

    /// The same for several. Where a blank is a space, only a blank line shows where a board ends.
    pub fn is_promised_in_a_file(self) -> bool {
        self.is_promised()
            && match self.gap {
                Gap::BlankLine | Gap::TwoBlankLines => true,
                Gap::Nothing => self.blank() == '.' && self.spacers() == (0, 0),
                Gap::Divider | Gap::ShortDivider | Gap::Caption => false,
            }
    }
}
