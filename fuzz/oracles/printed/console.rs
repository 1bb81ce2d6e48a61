//! Boards as console programs draw them.

use arbitrary::Arbitrary;
use oxo_judge::{Board, Budget, Engine, FileJudge, Problem, ReadOptions, Size, Transcript};

#[derive(Arbitrary, Debug)]
pub(super) struct Printout {
    style: Style,
    shape: u8,
    more_boards: u8,
    /// For each board, two bits for each square, and a mask that leaves only some of the marks.
    boards: [(u64, u32); 5],
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) struct Style {
    cell_width: u8,
    is_left_aligned: bool,
    /// Indexes the lines above and below each mark.
    cell_height: u8,
    bars: Bars,
    is_box_drawn: bool,
    rules: Rules,
    has_border: bool,
    column_labels: Option<Labels>,
    row_labels: Option<Labels>,
    blank: u8,
    indent: u8,
    is_trimmed: bool,
    gap: Gap,
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
enum Bars {
    Inner,
    All,
    Outer,
    Neither,
    AfterEachCell,
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
enum Rules {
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
enum Labels {
    FromZero,
    FromOne,
    Letters,
    Descending,
    DescendingToZero,
    DescendingLetters,
}

/// What stands between two boards.
#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
enum Gap {
    BlankLine,
    TwoBlankLines,
    Nothing,
    Divider,
    ShortDivider,
    Caption,
}

/// In `indent`, it leaves room for a label of two digits.
const WIDE_MARGIN: u8 = 4;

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
    fn width(self) -> usize {
        [3, 1, 3, 5, 2, 7, 4, 1][usize::from(self.cell_width % 8)]
    }

    fn spacers(self) -> (usize, usize) {
        if self.rules == Rules::Markdown {
            return (0, 0);
        }
        [(0, 0), (0, 0), (0, 0), (1, 1), (1, 1), (1, 0), (0, 1), (2, 2)]
            [usize::from(self.cell_height % 8)]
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

    fn rule(self, rules: Rules, columns: usize) -> String {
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
        let ruled =
            Style { bars, rules: Rules::WithJoints, cell_height: self.cell_height % 5, ..plain };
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

    /// Whether `docs/formats.md` promises to read a lone board in this style.
    pub fn is_promised(self) -> bool {
        let is_ruled = matches!(self.rules, Rules::Dashes | Rules::WithJoints | Rules::Equals)
            || self.rules == Rules::Underscores && self.width() > 1;
        let is_low = self.spacers() == (0, 0);
        let has_promised_lines = match self.bars {
            Bars::Inner | Bars::All => {
                is_ruled && (is_low || self.spacers() == (1, 1))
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
        };
        let has_parted_labels = self.column_labels.is_none() || self.width() > 1;
        has_promised_lines
            && has_parted_labels
            && !self.is_left_aligned
            && self.width() % 2 == 1
            && " .".contains(self.blank())
    }

    /// The same for several. Where a blank is a space, only a blank line shows where a board ends.
    fn is_promised_in_a_file(self) -> bool {
        self.is_promised()
            && match self.gap {
                Gap::BlankLine | Gap::TwoBlankLines => true,
                Gap::Nothing => self.blank() == '.' && self.spacers() == (0, 0),
                Gap::Divider | Gap::ShortDivider | Gap::Caption => false,
            }
    }
}

impl Printout {
    pub fn check(&self) {
        let (rows, columns) = [(3, 3), (3, 3), (10, 3), (4, 4), (3, 4), (4, 3), (2, 3), (5, 5)]
            [usize::from(self.shape % 8)];
        let size = Size::new(rows as u32, columns as u32, 2).expect("it fits");
        let margin = if rows > 9 { WIDE_MARGIN } else { 0 };
        let mut style = Style { indent: self.style.indent | margin, ..self.style };
        // Letters with nothing between them label no column, and a Markdown table has bars.
        let are_cells_parted =
            style.width() > 1 || !matches!(style.bars, Bars::Outer | Bars::Neither);
        style.column_labels.take_if(|_| !are_cells_parted);
        if style.rules == Rules::Markdown && style.bars == Bars::Neither {
            style.rules = Rules::Without;
        }
        let squares_of = |&(bits, mask): &(u64, u32)| -> Vec<char> {
            let sign = |nth: usize| {
                ['.', 'X', 'O', '.'][(bits >> (2 * nth) & 3) as usize * (mask >> nth & 1) as usize]
            };
            (0..rows * columns).map(sign).collect()
        };
        let boards = &self.boards[..=usize::from(self.more_boards % 5)];
        // So many pass the end of a block.
        let count = if self.more_boards >= 250 { 90 } else { boards.len() };
        let printed: Vec<Vec<char>> = boards.iter().cycle().take(count).map(squares_of).collect();
        if is_another_styles_picture(style, &printed, columns) {
            return;
        }
        let (mut lines, mut first_lines) = (Vec::new(), Vec::new());
        for (nth, squares) in printed.iter().enumerate() {
            match style.gap {
                Gap::Caption => lines.push(format!("Position after turn {nth}:")),
                _ if nth == 0 => {}
                Gap::BlankLine => lines.push(String::new()),
                Gap::TwoBlankLines => lines.extend([String::new(), String::new()]),
                Gap::Divider => lines.push(style.rule(Rules::Dashes, columns)),
                Gap::ShortDivider => lines.push("-".repeat(columns)),
                Gap::Nothing => {}
            }
            first_lines.push(lines.len() as u64 + 1);
            lines.extend(style.draw(squares, columns));
        }
        let text_of = |lines: &[String]| -> String {
            lines
                .iter()
                .flat_map(|line| [if style.is_trimmed { line.trim_end() } else { line }, "\n"])
                .collect()
        };
        let file = text_of(&lines);
        let has_names = style.placed(&printed[0], columns).is_some();
        let assert_is_printed = |board: Board, line: u64| {
            let nth = first_lines.partition_point(|&first| first <= line).max(1) - 1;
            assert_eq!(
                Some(board.to_string()),
                style.placed(&printed[nth], columns),
                "line {line} of\n{file}{self:?}"
            );
        };

        let (mut options, mut found) = (ReadOptions::default(), Transcript::with_cases());
        (options.problem, options.size) = (Some(Problem::FinalState), size);
        let mut judge = FileJudge::new(Engine::default(), options, Budget::unlimited());
        let outcome = judge
            .feed(format!("{file}end").as_bytes(), &mut found)
            .and_then(|()| judge.finish(&mut found));
        found.cases().iter().for_each(|case| assert_is_printed(case.board, case.line));
        match outcome {
            Ok(()) => assert_eq!(found.cases().len(), printed.len(), "{file}{self:?}"),
            Err(why) => assert!(
                !(has_names && style.is_promised_in_a_file())
                    || rows == 2
                    || may_be_frame_or_grid(&why),
                "{why} in\n{file}{self:?}"
            ),
        }

        #[cfg(feature = "tables")]
        for (board, line) in boards_read_past_faults(&file, size) {
            assert_is_printed(board, line);
        }

        let first = text_of(&style.draw(&printed[0], columns));
        match Board::parse(&first, size) {
            Ok(board) => assert_is_printed(board, 1),
            Err(why) => assert!(
                !(has_names && style.is_promised()) || rows == 2 || may_be_frame_or_grid(&why),
                "{why} in\n{first}{self:?}"
            ),
        }
    }
}

/// Some printouts are, to the letter, those of other boards in a style that Oxo must read.
fn is_another_styles_picture(style: Style, printed: &[Vec<char>], columns: usize) -> bool {
    // With nothing round it, a row of spaces is a blank line, and the rows beside it close up.
    let has_invisible_rows = style.bars == Bars::Neither
        && (style.blank() == ' ' || style.spacers() != (0, 0) || style.rules == Rules::Spacer);
    // Low boards between rules, each with marks in one row only, are the tall cells of one board.
    let rows_with_marks = |squares: &Vec<char>| {
        squares.chunks(columns).filter(|row| row.iter().any(|&sign| sign != '.')).count()
    };
    let is_like_tall_cells = style.blank() == ' '
        && matches!(style.rules, Rules::Without | Rules::Spacer)
        && (style.has_border || matches!(style.gap, Gap::Divider | Gap::ShortDivider))
        && printed.len() > 1
        && printed.iter().all(|squares| rows_with_marks(squares) <= 1);
    // The rules of empty boards of two rows are the rows of one board, and their rows its spacers.
    let is_rule_like_a_row = matches!(style.rules, Rules::WithBars | Rules::Markdown)
        || style.rules == Rules::Underscores && style.width() == 1;
    let are_rules_rows = style.blank() == ' '
        && is_rule_like_a_row
        && printed.len() > 1
        && printed
            .iter()
            .any(|squares| squares.len() == 2 * columns && rows_with_marks(squares) == 0);
    // With no sign at all, nothing shows how many lines a board takes.
    let has_no_sign = style.blank() == ' '
        && (printed.len() > 5 || style.rules == Rules::Markdown && printed.len() > 1)
        && printed.iter().all(|squares| rows_with_marks(squares) == 0);
    are_rules_rows || has_no_sign || has_invisible_rows && printed.len() > 1 || is_like_tall_cells
}

/// A grid whose outer columns are blank has the bars of a frame.
fn may_be_frame_or_grid(why: &impl ToString) -> bool {
    why.to_string().contains("could be a frame")
}

#[cfg(feature = "tables")]
fn boards_read_past_faults(file: &str, size: Size) -> Vec<(Board, u64)> {
    let mut boards = Vec::new();
    for skip_text in [false, true] {
        let mut options = oxo_judge::RecordOptions::default();
        (options.kind, options.size, options.skip_text) =
            (Some(oxo_judge::InputKind::Text), size, skip_text);
        options.is_first_known = true;
        let records =
            oxo_judge::BoardReader::open(file.as_bytes(), &options).expect("text always opens");
        boards
            .extend(records.flatten().filter_map(|record| Some((record.board.ok()?, record.line))));
    }
    boards
}
