//! Default reading as `docs/formats.md` states it: on a whole file of strings, with no recovery and
//! no diagnostics. It shares no code with the parser.
//!
//! It reads up to the first line whose meaning depends on those round it. The `printed` oracle has such drawings.
//! It does not measure how like a case some words are: whatever spells squares must not be skipped, and
//! the `structured` oracle writes the headings and footers that must be.

mod spelling;

use oxo_judge::fuzzing::case;
use oxo_judge::{Case, Problem, ReadOptions};

use crate::common::plain::Grid;
use crate::common::skipping::skip;
use crate::text::observe::{Reading, split_lines};
use spelling::{BARS, FILLER, PADDING, Spelling, Style, UNSIGNED, is_end, is_rule};

/// Panics unless `found` has the cases of `file`, and a fault just if the file has one.
pub(crate) fn assert_agrees(options: ReadOptions, file: &[u8], found: &Reading) {
    let mut lines = split_lines(file);
    if let Some(last) = lines.last_mut().filter(|last| last.chars().count() <= 4096) {
        last.truncate(last.strip_suffix('\x1a').unwrap_or(last).len());
    }
    let plain_lines = lines.iter().take_while(|line| !needs_geometry(line, options)).count();
    let mut reference = Reference {
        options,
        first_undecodable: first_undecodable(file, &lines),
        lines: &lines[..plain_lines],
        found,
        problem: options.problem,
        state: State::default(),
    };
    let is_accepted = reference.file().is_some();
    let State { cases, taken, layout, .. } = reference.state;
    if plain_lines == lines.len() {
        let (expected, fault) = ((&cases, is_accepted), &found.fault);
        return assert_eq!((&found.cases, fault.is_none()), expected, "{fault:?} on {lines:?}");
    }
    // A grid may be refused with the later lines of its block. A board on a line may not.
    let least = if layout == Some((false, false)) { cases.len() } else { 0 };
    let agreed = found.cases.iter().zip(&cases).take_while(|(one, other)| one == other).count();
    assert!(agreed >= least.max(found.cases.len().min(cases.len())), "{found:?} on {lines:?}");
    assert!(is_accepted || taken == plain_lines || found.fault.is_some(), "{lines:?}");
    skip();
}

fn first_undecodable(file: &[u8], lines: &[String]) -> Option<usize> {
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = file {
        return lines.iter().position(|line| line.contains('\u{fffd}'));
    }
    let error = str::from_utf8(file).err()?;
    Some(split_lines(&file[..error.valid_up_to()]).len() - 1)
}

/// Whether what `line` is depends on the lines round it.
fn needs_geometry(line: &str, options: ReadOptions) -> bool {
    let line = line.trim_matches(PADDING);
    let text = line.trim_start_matches(|sign: char| sign.is_ascii_digit()).strip_prefix('.');
    let text = text.filter(|rest| rest.starts_with(PADDING)).unwrap_or(line).trim_matches(PADDING);
    let (bars, columns) = (text.matches(BARS).count(), options.size.columns() as usize);
    let is_markless = text
        .chars()
        .all(|sign| BARS.contains(&sign) || PADDING.contains(&sign) || "-_:".contains(sign));
    let could_be_row = Spelling(options.size).squares(text).is_some() || bars > 0;
    let is_framed = bars == 2 && text.starts_with(BARS) && text.ends_with(BARS);
    let words: Vec<&str> = text
        .split(|sign| BARS.contains(&sign) || PADDING.contains(&sign))
        .filter(|word| !word.is_empty())
        .collect();
    let is_label = |word: &&str| {
        let word = word.trim_end_matches([':', ')']);
        word.len() <= 2 && word.chars().all(|sign| sign.is_ascii_alphanumeric())
    };
    let is_labelled = words.first().into_iter().chain(words.last()).any(is_label)
        && (words.len() >= columns.min(2) || bars > 0)
        && Spelling(options.size).squares(text).is_none();
    let is_open_list = text.contains('(') || text.matches('[').count() > text.matches(']').count();
    let is_loose_list = text.contains('[')
        && (text.contains(PADDING)
            || text.contains("],]")
            || text.contains("\",]")
            || text.contains("',]"))
        && Spelling(options.size).squares(text).is_none();
    !text.is_empty()
        && (is_markless && could_be_row
            || is_framed
            || is_labelled
            || is_open_list
            || is_loose_list)
}

struct Reference<'a> {
    options: ReadOptions,
    /// The index of the first line that has bytes which spell no character.
    first_undecodable: Option<usize>,
    lines: &'a [String],
    found: &'a Reading,
    problem: Option<Problem>,
    state: State,
}

#[derive(Default)]
struct State {
    cases: Vec<Case>,
    /// The lines taken so far, and the blank ones right before the latest.
    taken: usize,
    gap: usize,
    /// The label of the latest line that counts, or 0 if it had none.
    label: Option<u64>,
    has_text: bool,
    has_adjacent_lines: bool,
    has_spaced_grid: bool,
    /// Whether boards are grids, and whether the latest was drawn.
    layout: Option<(bool, bool)>,
    has_count: bool,
    sign: Option<char>,
    is_sign_proven: bool,
}

impl<'a> Reference<'a> {
    fn file(&mut self) -> Option<()> {
        let hints = ["sep=,", "sep=;", "\"sep=,\"", "\"sep=;\""];
        self.state.taken = usize::from(hints.contains(&self.lines.first()?.trim_matches(PADDING)));
        let (mut label, mut text) = self.next()??;
        let first_word = text.trim_end_matches(FILLER);
        let has_heading = self.found.warnings.iter().any(|it| it.code() == "heading")
            && first_word.contains(char::is_alphabetic)
            && !(is_end(text) || self.spells(first_word));
        if has_heading {
            let may_be_row =
                first_word.chars().filter(char::is_ascii_alphanumeric).count() <= self.columns();
            (!(may_be_row && self.is_refused_here())).then_some(())?;
            self.take(label, label.is_some())?;
            (label, text) = self.next()??;
        }
        let word = text.trim_end_matches(FILLER);
        let count =
            word.parse::<usize>().ok().filter(|_| word.len() <= 8 && !word.starts_with(['0', '+']));
        self.problem.get_or_insert(if count.is_some() {
            Problem::Winner
        } else {
            Problem::FinalState
        });
        let mut line = Some((label, text));
        if count.is_some() {
            self.take(label, true)?;
            line = self.next()?;
        }
        let is_one_word = first_word.bytes().all(|letter| letter.is_ascii_alphabetic());
        let may_be_case = is_one_word && !first_word.eq_ignore_ascii_case("input");
        (!(has_heading && may_be_case && count.is_none())).then_some(())?;
        self.state.has_count = count.is_some();
        let (mut has_border, mut is_border_spaced) = (false, false);
        while let Some((label, text)) = line {
            self.take(label, true)?;
            // A blank line parts a top border from its grid, unless the file is double-spaced.
            is_border_spaced |= has_border && self.state.gap > 0;
            (!is_border_spaced || self.state.gap == 1 && !self.state.has_adjacent_lines)
                .then_some(())?;
            let squares = Spelling(self.options.size).squares(text);
            let is_row = squares.as_ref().is_some_and(|(signs, _)| signs.len() == self.columns());
            if is_end(text) {
                return (count.is_none() && !has_border && !self.state.cases.is_empty())
                    .then(|| self.footer(false))?;
            } else if is_rule(text) && !is_row && self.state.layout == Some((true, true)) {
                // The border of a drawn grid.
            } else if is_rule(text)
                && squares.is_none()
                && self.state.layout != Some((false, false))
            {
                has_border = true;
            } else {
                (!std::mem::take(&mut has_border) || text.contains(BARS)).then_some(())?;
                self.state.has_spaced_grid |=
                    std::mem::take(&mut is_border_spaced) && self.options.size.rows() > 1;
                let (signs, style) = squares?;
                self.board((signs, style))?;
                if count == Some(self.state.cases.len()) {
                    return self.footer(self.options.problem.is_some());
                }
            }
            line = self.next()?;
        }
        let is_bare_list = count.is_none() && self.problem == Some(Problem::Winner);
        (is_bare_list && !has_border && !self.state.cases.is_empty()).then_some(())
    }

    fn spells(&self, text: &str) -> bool {
        Spelling(self.options.size).squares(text).is_some()
    }

    /// Whether the parser found a fault in the latest line.
    fn is_refused_here(&self) -> bool {
        self.found.fault.as_ref().is_some_and(|fault| fault.line() == self.state.taken as u64)
    }

    fn columns(&self) -> usize {
        self.options.size.columns() as usize
    }

    /// The label and text of the next line that is not blank, or `Some(None)` at the end.
    fn next(&mut self) -> Option<Option<(Option<u64>, &'a str)>> {
        self.state.gap = 0;
        while let Some(line) = self.lines.get(self.state.taken) {
            self.state.taken += 1;
            let is_undecodable = self.first_undecodable == Some(self.state.taken - 1);
            (line.chars().count() <= 4096 && !is_undecodable).then_some(())?;
            let line = line.trim_matches(PADDING);
            let labelled = line.split_once('.').filter(|(digits, rest)| {
                let is_set_off =
                    rest.starts_with(PADDING) || rest.is_empty() && self.state.label > Some(0);
                is_set_off
                    && !digits.is_empty()
                    && digits.bytes().all(|digit| digit.is_ascii_digit())
            });
            let label = labelled.map(|(digits, _)| digits.parse().unwrap_or(u64::MAX));
            let text = labelled.map_or(line, |(_, rest)| rest.trim_matches(PADDING));
            if !text.trim_end_matches(FILLER).is_empty() {
                return Some(Some((label, text)));
            }
            self.state.gap += 1;
            label.map_or(Some(()), |_| self.count_label(label))?;
        }
        Some(None)
    }

    /// Accounts for the line that `next` gave, before the close.
    fn take(&mut self, label: Option<u64>, is_numbered: bool) -> Option<()> {
        let state = &mut self.state;
        state.has_adjacent_lines |= std::mem::replace(&mut state.has_text, true) && state.gap == 0;
        (!(state.has_adjacent_lines && state.has_spaced_grid)).then_some(())?;
        if is_numbered { self.count_label(label) } else { Some(()) }
    }

    fn count_label(&mut self, label: Option<u64>) -> Option<()> {
        let expected = match self.state.label.replace(label.unwrap_or(0)) {
            None => label.and(Some(1)),
            Some(0) => None,
            Some(last) => Some(last + 1),
        };
        (label == expected).then_some(())
    }

    fn footer(&mut self, mut may_end: bool) -> Option<()> {
        while let Some((label, text)) = self.next()? {
            let word = text.trim_end_matches(FILLER);
            let squares = Spelling(self.options.size).squares(text);
            let is_row = squares.as_ref().is_some_and(|(signs, _)| signs.len() == self.columns());
            if may_end && is_end(text) {
                may_end = false;
                self.count_label(label)?;
            } else if self.state.layout == Some((true, true)) && is_rule(word) && !is_row {
                self.count_label(label)?;
            } else {
                let is_count = word.bytes().all(|digit| digit.is_ascii_digit());
                (!(self.spells(word) || is_count || self.is_refused_here())).then_some(())?;
            }
        }
        Some(())
    }

    /// Reads the board that begins with these squares.
    fn board(&mut self, (mut signs, style): (String, Style)) -> Option<()> {
        let (size, line) = (self.options.size, self.state.taken as u64);
        let (is_drawn, is_one_line) =
            (matches!(style, Style::Drawn { .. }), signs.len() == size.squares() as usize);
        let mut is_doubtful = self.note_row(&signs, style)?;
        let mut rules_per_gap = None;
        while signs.len() < size.squares() as usize {
            let mut rules = 0;
            let (row, row_style) = loop {
                let (label, text) = self.next()??;
                self.state.has_spaced_grid |= self.state.gap > 0;
                self.take(label, true).filter(|()| self.state.gap <= 1)?;
                let row = Spelling(self.options.size)
                    .squares(text)
                    .filter(|(row, _)| row.len() == self.columns());
                if !is_drawn || !is_rule(text) || row.is_some() && text.contains(BARS) {
                    break row?;
                }
                rules += 1;
            };
            let is_alike =
                row_style == style || !is_drawn && !matches!(row_style, Style::Drawn { .. });
            (is_alike && rules <= 1 && *rules_per_gap.get_or_insert(rules) == rules)
                .then_some(())?;
            is_doubtful |= self.note_row(&row, row_style)?;
            signs += &row;
        }
        let is_grid = is_drawn || !is_one_line;
        let is_consistent = self
            .state
            .layout
            .replace((is_grid, is_drawn))
            .is_none_or(|(was_grid, _)| was_grid == is_grid);
        let has = |blanks: &[char]| blanks.iter().filter(|&&sign| signs.contains(sign)).count();
        let is_one_sign = has(&['.', '_', '-', 'B']) <= 1 && has(&['B', UNSIGNED]) <= 1;
        let last_line = &self.lines[self.state.taken - 1];
        let may_be_cut = self.state.taken == self.lines.len()
            && style == Style::Drawn { outer: false }
            && (last_line.trim_end_matches(PADDING).ends_with(BARS)
                || size.rows() == 1 && signs.starts_with(UNSIGNED));
        (is_consistent
            && is_one_sign
            && !may_be_cut
            && (!is_doubtful || self.state.is_sign_proven || rules_per_gap == Some(1)))
        .then_some(())?;

        let squares = signs.bytes().map(|sign| if b"XO".contains(&sign) { sign } else { b'.' });
        let (grid, problem) = (Grid { size, squares: squares.collect() }, self.problem?);
        let is_foreign = match problem {
            Problem::Winner => signs.contains(['.', '_', '-']) || grid.count(b'.') == 0,
            _ => signs.contains('B'),
        };
        let is_admitted = problem == Problem::FinalState || grid.is_reachable();
        let is_other_problems = problem == Problem::FinalState && self.state.has_count;
        let may_be_foreign = self.options.problem.is_some() && !is_other_problems;
        (is_admitted && (may_be_foreign || !is_foreign)).then_some(())?;
        self.state.cases.push(case(problem, grid.board(), line));
        Some(())
    }

    /// Checks the sign for a blank, and says whether the row could as well be a ruled line.
    fn note_row(&mut self, signs: &str, style: Style) -> Option<bool> {
        let state = &mut self.state;
        let mut blanks = signs.chars().filter(|sign| "._-".contains(*sign));
        let first = blanks.next();
        let is_doubtful = first.is_some()
            && !signs.contains(['X', 'O', 'B', '.'])
            && matches!(style, Style::Bare | Style::Drawn { .. });
        (blanks.all(|sign| Some(sign) == first)
            && first.zip(state.sign).is_none_or(|(new, old)| new == old))
        .then_some(())?;
        state.sign = state.sign.or(first.filter(|_| !is_doubtful));
        state.is_sign_proven |= first.is_some() && signs.contains(['X', 'O']);
        Some(is_doubtful)
    }
}
