//! Boards that a console program draws, all in one style.

use std::sync::LazyLock;

use arbitrary::Arbitrary;
use oxo_judge::{Board, Budget, Engine, FileJudge, Problem, ReadOptions, Size, Transcript};

use super::style::{Bars, Gap, Rules, Style, WIDE_MARGIN};

static ENGINE: LazyLock<Engine> = LazyLock::new(Engine::default);
const CAPTION: &str = "Position after turn";
/// The most lines that Oxo holds back, by the manual.
const BLOCK_LINES: usize = 256;

#[derive(Arbitrary, Debug)]
pub(super) struct Printout {
    style: Style,
    shape: u8,
    more_boards: u8,
    /// For each board, two bits for each square, and a mask that leaves only some of the marks.
    boards: [(u64, u32); 5],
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
        let (mut lines, mut first_lines) = (Vec::new(), Vec::new());
        for (nth, squares) in printed.iter().enumerate() {
            match style.gap {
                Gap::Caption => lines.push(format!("{CAPTION} {nth}:")),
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
        let is_printed = |&(board, line): &(Board, u64)| {
            let nth = first_lines.partition_point(|&first| first <= line).max(1) - 1;
            Some(board.to_string()) == style.placed(&printed[nth], columns)
        };
        let assert_are_drawn = |boards: &[(Board, u64)], count: Option<usize>| {
            let is_miscounted = count.is_some_and(|count| count != boards.len());
            let mut others = boards.iter().filter(|found| is_miscounted || !is_printed(found));
            // Drawing in every style is slow, and a long file repeats itself.
            for found in [others.next(), others.next_back()].into_iter().flatten() {
                let is_drawn = is_drawn_in_a_promised_style(found.1, boards, &lines, style);
                assert!(is_drawn, "{} on line {} of\n{file}{self:?}", found.0, found.1);
            }
        };
        let is_certain = |squares: &Vec<char>| !style.is_ambiguous(squares, columns);

        let (mut options, mut found) = (ReadOptions::default(), Transcript::with_cases());
        (options.problem, options.size) = (Some(Problem::FinalState), size);
        let mut judge = FileJudge::new(ENGINE.clone(), options, Budget::unlimited());
        let outcome = judge
            .feed(format!("{file}end").as_bytes(), &mut found)
            .and_then(|()| judge.finish(&mut found));
        let boards = Vec::from_iter(found.cases().iter().map(|case| (case.board, case.line)));
        assert_are_drawn(&boards, outcome.is_ok().then_some(printed.len()));
        let is_promised =
            has_names && style.is_promised_in_a_file() && printed.iter().all(is_certain);
        assert!(outcome.is_ok() || !is_promised, "{outcome:?} in\n{file}{self:?}");

        #[cfg(feature = "tables")]
        assert_are_drawn(&boards_read_past_faults(&file, size, self.shape & 8 != 0), None);

        let first = text_of(&style.draw(&printed[0], columns));
        match Board::parse(&first, size) {
            Ok(board) => assert!(is_printed(&(board, 1)), "{board} in\n{first}{self:?}"),
            Err(why) => assert!(
                !(has_names && style.is_promised() && is_certain(&printed[0])),
                "{why} in\n{first}{self:?}"
            ),
        }
    }
}

/// Some printouts are, to the letter, those of other `boards` in a style that Oxo must read. So this
/// draws those that were found in the block round `line`, to see if that gives the same text.
fn is_drawn_in_a_promised_style(
    line: u64,
    boards: &[(Board, u64)],
    lines: &[String],
    like: Style,
) -> bool {
    let is_blank = |line: &String| line.trim().is_empty();
    let is_edge = |line: &String| is_blank(line) || line.starts_with(CAPTION);
    let start = lines[..line as usize].iter().rposition(is_edge).map_or(0, |edge| edge + 1);
    let height = lines[start..].iter().take_while(|line| !is_edge(line)).count();
    // The front of a long block is answered before its end can show that rows are left over.
    let least_drawn = if height > BLOCK_LINES { height - BLOCK_LINES } else { height };
    let boards =
        boards.iter().filter(|(_, line)| (start + 1..=start + height).contains(&(*line as usize)));
    // Neither the length of a ruled line matters, nor the kind of bar.
    let visible = |lines: &[String]| -> Vec<String> {
        let shown = |line: &str| {
            if line.chars().all(|sign| sign == '-') { "-".into() } else { line.replace('│', "|") }
        };
        lines.iter().filter(|line| !is_blank(line)).map(|line| shown(line.trim())).collect()
    };
    let text = visible(&lines[start..]);
    like.promised_kin().into_iter().any(|style| {
        let draw = |(board, _): &(Board, u64)| {
            style.draw(&Vec::from_iter(board.to_string().chars()), board.size().columns() as usize)
        };
        let fits_so_far = |first| text.starts_with(&visible(&draw(first)));
        if !boards.clone().next().is_some_and(fits_so_far) {
            return false;
        }
        let drawings = Vec::from_iter(boards.clone().map(draw));
        let is_the_text = |between: &[String]| {
            let drawn = visible(&drawings.join(between));
            drawn.len() >= least_drawn && text.starts_with(&drawn)
        };
        // Where a blank is a space, only tall cells show where a board ends.
        let (is_tall, has_spaces) = (style.spacers != (0, 0), style.blank == 0);
        (drawings.len() == 1 || !has_spaces) && is_the_text(&[])
            || is_tall && is_the_text(&["-".into()])
    })
}

#[cfg(feature = "tables")]
fn boards_read_past_faults(file: &str, size: Size, skip_text: bool) -> Vec<(Board, u64)> {
    let mut options = oxo_judge::RecordOptions::default();
    (options.kind, options.size) = (Some(oxo_judge::InputKind::Text), size);
    (options.skip_text, options.is_first_known) = (skip_text, true);
    let reader =
        oxo_judge::BoardReader::open(file.as_bytes(), &options).expect("text always opens");
    reader.flatten().filter_map(|record| Some((record.board.ok()?, record.line))).collect()
}
