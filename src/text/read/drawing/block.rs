//! A block of lines to its drawings.

use super::labels::{Labels, Run};
use super::layout::{Fit, Interior, Layout};
use super::line::{DrawnLine, Roles};
use super::{labels, rows};
use crate::buffers::Buffer;
use crate::problem::Problem;
use crate::text::characters::is_bar;
use crate::text::read::line_faults::Spot;
use crate::text::read::span::Span;
use crate::text::read::spelling::{Form, Grammar, Miss, Squares};
use crate::text::report::Fault;

pub(crate) type PlacedMiss = (Spot, Fault);

/// Where a block ends.
pub(crate) struct End {
    pub place: Spot,
    /// Whether a lone row is a grid that was cut short, and not a board that is too short.
    pub expects_grid: bool,
}

/// Consecutive lines that may be parts of drawings.
pub(crate) struct Block<'a> {
    grammar: &'a Grammar,
    /// Only words the faults.
    problem: Option<Problem>,
    /// The file's sign for a blank, as its bit, if that has stood beside a mark.
    known_blank: u8,
    lines: &'a [DrawnLine],
    roles: Vec<Roles>,
    /// Whether a line that stands for a row may be none, so that rows cannot be counted off.
    pub has_doubtful_row: bool,
}

/// A board that is drawn in sound style.
pub(crate) struct Drawing<'a> {
    /// Each row's line, its text without labels, and its squares.
    pub rows: Vec<(&'a DrawnLine, Span<'a>, Squares)>,
    pub interior: Interior,
    pub labels: Labels,
}

impl Drawing<'_> {
    /// Where the last row ends, if it could also be the front of a longer one.
    pub fn open_end(&self) -> Option<Spot> {
        let (line, span, row) = self.rows.last()?;
        // Alone, the front of a row with outer bars passes for a frame, or for a row that begins with a blank.
        let is_alone = self.rows.len() == 1;
        let is_open =
            row.form == Form::Drawn { has_outer_bars: false } || is_alone && row.form == Form::Bare;
        let has_empty_end = is_bar(*span.text.last()?) || is_alone && is_bar(span.text[0]);
        (is_open && has_empty_end).then(|| line.place_at(line.end))
    }
}

/// Some lines of a block, and what they are. Each line is in exactly one part.
pub(crate) type Part<'a> = (&'a [DrawnLine], Content<'a>);

pub(crate) enum Content<'a> {
    Drawing(Drawing<'a>),
    /// What was meant as a board, with the line on which it starts.
    Refused(u64, PlacedMiss),
    /// A ruled line or labels, above the drawing that they belong to.
    Border,
    /// One such line, or a divider, outside any drawing.
    Decoration,
}

impl<'a> Block<'a> {
    pub fn new(
        grammar: &'a Grammar,
        problem: Option<Problem>,
        known_blank: u8,
        lines: &'a [DrawnLine],
    ) -> Self {
        let has_bars = lines.iter().any(|line| line.roles.has_bars && line.roles.row);
        let misspelled = |line: &'a DrawnLine| {
            (!line.roles.is_sound).then(|| grammar.likeness(line.span().text))
        };
        // A row such as `X*O` shows `***` to be a row too.
        let sure_rows = lines.iter().filter_map(misspelled).filter(|row| row.is_misspelled_row());
        let wrong_sign = sure_rows.filter_map(|row| row.strangers().next()).next();
        let (mut roles, mut has_doubtful_row) = (Vec::with_capacity(lines.len()), false);
        for line in lines {
            let is_sure_row = misspelled(line).is_some_and(|row| {
                row.is_misspelled_row()
                    || row.is_as_long_as_a_row() && row.strangers().all(|it| Some(it) == wrong_sign)
            });
            let own = line.roles;
            // Among rows with bars, a line of dashes without any is no row.
            let row = is_sure_row || own.row && !(has_bars && own.rule && !own.has_bars);
            has_doubtful_row |= row && own.rule || !own.is_sound && !is_sure_row;
            roles.push(Roles { row, divider: own.divider && !row, ..own });
        }
        Block { grammar, problem, known_blank, lines, roles, has_doubtful_row }
    }

    fn rows(&self) -> usize {
        self.grammar.size.rows() as usize
    }

    /// Reads the block if it is one drawing, and no later line could show it to be anything else.
    pub fn read_if_plain(&self) -> Option<Vec<Part<'a>>> {
        let fit = [Interior::COMPACT, Interior::RULED, Interior::Markdown]
            .into_iter()
            .filter_map(|interior| Layout::bare(interior).fit(&self.roles, self.rows()))
            .find(|fit| fit.is_read && fit.drawings.len() == 1 && fit.rows_left_over.is_none())?;
        let (rows, end) = &fit.drawings[0];
        let is_plain = if fit.layout.interior == Interior::RULED {
            // Under rules of underscores, a spacer may follow.
            !self.lines.iter().any(|line| {
                line.roles.has_bars && line.roles.rule && line.span().text.contains(&'_')
            })
        } else {
            // The rule of a Markdown table can be as doubtful as a row.
            let is_doubtful = |roles: &Roles| roles.row && roles.is_markless();
            !self.roles[rows[0]].labels && !self.roles[rows[0]..*end].iter().any(is_doubtful)
        };
        let has_divider = self.roles.iter().any(|roles| roles.divider);
        // Where only the rows have labels so far, those of the columns may follow.
        let awaits_labels = |(_, content): &Part<'_>| {
            matches!(content, Content::Drawing(Drawing { labels, .. })
                if labels.rows.is_some() && labels.columns.is_none())
        };
        (is_plain && !has_divider)
            .then(|| self.all_parts(&fit))
            .filter(|parts| !parts.iter().any(awaits_labels))
    }

    /// Reads the whole block, which ends at `end`. The drawings just before it had the interior
    /// `settled`.
    pub fn read_whole(&self, settled: Option<Interior>, end: End) -> Vec<Part<'a>> {
        let (whole, cut_short): (Vec<Fit>, Vec<Fit>) =
            self.fits(settled).into_iter().partition(|fit| fit.rows_left_over.is_none());
        let is_part_of_a_tall_drawing = |fit: &Fit| {
            let rows = fit.rows_left_over.as_deref().unwrap_or_default();
            let has_marks = rows.iter().any(|&row| !self.roles[row].is_markless());
            fit.layout.interior.is_centred_and_tall() && rows.len() > 1 && has_marks
        };
        let are_alike = |one: &Fit, other: &Fit| self.content(one).eq(self.content(other));
        match choose(&whole, are_alike) {
            Some(fit)
                if fit.layout.interior.is_centred_and_tall()
                    || settled == Some(fit.layout.interior)
                    || !cut_short.iter().any(is_part_of_a_tall_drawing) =>
            {
                self.all_parts(fit)
            }
            _ => vec![self.refusal(!whole.is_empty(), end)],
        }
    }

    /// Reads the drawings at the front of a block that goes on, and says how many lines they took.
    /// `None` if it cannot be told where they are.
    pub fn read_front(&self, settled: Option<Interior>) -> Option<(Vec<Part<'a>>, usize)> {
        let fits = self.fits(settled);
        let are_alike = |one: &Fit, other: &Fit| {
            // With no mark at all, nothing shows how many lines a board takes.
            !other.drawings.is_empty()
                && (one.layout == other.layout || self.content(one).any(|row| row.is_some()))
                && self.content(one).zip(self.content(other)).all(|(one, other)| one == other)
        };
        let fit = choose(&fits, are_alike)?;
        // The last may still lack its margin.
        let [.., (_, used), _] = fit.drawings[..] else { return None };
        Some((self.parts(fit, fit.drawings.len() - 1), used))
    }

    /// The whole block as one fault. `is_ambiguous` if some layout fits it.
    pub fn refusal(&self, is_ambiguous: bool, end: End) -> Part<'a> {
        let lines = || self.lines.iter().zip(&self.roles);
        let rows: Vec<&DrawnLine> =
            lines().filter(|(_, roles)| roles.row).map(|(line, _)| line).collect();
        let first = rows.first().copied().unwrap_or(&self.lines[0]);
        let at = |line: &DrawnLine, fault| (line.place.clone(), fault);
        let doubtful = rows.iter().find(|line| line.roles.is_markless());
        let broken = self.early_own_fault(0..self.lines.len()).or_else(|| {
            let line = self.lines.iter().find(|line| !line.roles.is_sound)?;
            let miss = self.grammar.spell(line.span()).err()?;
            Some(self.diagnose(line, miss, rows.len() > 1 && first.roles.is_sound))
        });
        let last_line = self.lines[self.lines.len() - 1].place.line;
        let is_lone_row = self.lines.len() == 1 && self.rows() > 1 && !end.expects_grid;
        let fault = broken.unwrap_or_else(|| match (doubtful, rows.len()) {
            (Some(line), count) if line.roles.rule && (is_ambiguous || count == 1) => {
                at(line, Fault::BoardOrRule)
            }
            (Some(line), _) if is_ambiguous => at(line, Fault::RowOrSpacer),
            (_, 1) if is_lone_row => {
                (first.place_at(first.end), Fault::GridRow { size: self.grammar.size })
            }
            (_, count) if count == self.rows() => at(rows[count - 1], Fault::UnevenRules),
            (_, found) if found < self.rows() => {
                (end.place, Fault::WrongRowCount { found, size: self.grammar.size })
            }
            _ => at(first, Fault::UnknownLayout { last_line }),
        });
        (self.lines, Content::Refused(first.place.line, fault))
    }

    /// The same for a block that goes on from a refused one, and so has no certain top edge.
    pub fn refusal_of_rest(&self) -> Part<'a> {
        if self.roles.iter().all(|roles| roles.is_sound && roles.is_decoration()) {
            return (self.lines, Content::Border);
        }
        let first = self.lines[0].place.clone();
        let last_line = self.lines[self.lines.len() - 1].place.line;
        (self.lines, Content::Refused(first.line, (first, Fault::OutOfStep { last_line })))
    }

    /// Every layout that fits. Drawings that follow others without a break keep their interior.
    fn fits(&self, settled: Option<Interior>) -> Vec<Fit> {
        let fit = |layout: Layout| layout.fit(&self.roles, self.rows());
        let mut fits: Vec<Fit> = Layout::candidates(&self.roles).filter_map(fit).collect();
        let is_compact = |fit: &Fit| fit.layout == Layout::bare(Interior::COMPACT);
        let is_whole = |fit: &Fit| {
            fit.rows_left_over.is_none() || self.lines.len() >= Buffer::BlockLines.size()
        };
        let fits_compactly = fits.iter().any(|fit| is_compact(fit) && is_whole(fit));
        // Every other line is dashes, in step with the rows: too neat for rows of blanks.
        let may_be_ruled = settled.is_none()
            && self.rows() > 1
            && fits.iter().any(|fit| fit.layout.interior == Interior::RULED && is_whole(fit));
        if fits_compactly && !may_be_ruled && self.has_only_true_rows(settled) {
            fits.retain(is_compact);
        } else if fits_compactly && self.roles.iter().all(|it| !it.row || !it.rule && !it.labels) {
            // Spacers round a board that has none inside are far rarer than empty rows.
            fits.retain(|fit| is_compact(fit) || fit.layout.interior != Interior::COMPACT);
        }
        let is_settled = |fit: &Fit| Some(fit.layout.interior) == settled;
        if fits.iter().any(|fit| is_settled(fit) && fit.is_read && !fit.drawings.is_empty()) {
            fits.retain(is_settled);
        }
        fits
    }

    /// Whether each line that could be a row of blanks is one: the board has room for no other line,
    /// the drawing before had none, or it is spelled just as the rows with marks spell their blanks.
    fn has_only_true_rows(&self, settled: Option<Interior>) -> bool {
        let is_drawn = |roles: &Roles| roles.has_bars || !roles.row;
        if self.rows() == 1 || settled == Some(Interior::COMPACT) && self.roles.iter().all(is_drawn)
        {
            return true;
        }
        let blanks_in = |are_markless: bool| {
            let lines = self.lines.iter().zip(&self.roles);
            lines
                .filter(move |(_, roles)| roles.row && roles.is_markless() == are_markless)
                .map(|(line, _)| self.grammar.spell(line.span()).map_or(0, |row| row.blanks))
        };
        let sign = blanks_in(false).fold(self.known_blank, |signs, blanks| signs | blanks)
            & Squares::DOT_LIKE;
        sign != 0 && blanks_in(true).all(|blanks| blanks == sign)
    }

    /// For each drawing in turn, the line of each row that could show a mark.
    fn content<'f>(&'f self, fit: &'f Fit) -> impl Iterator<Item = Option<usize>> + 'f {
        let rows = fit.drawings.iter().flat_map(|(rows, _)| rows);
        rows.map(|&row| (!self.roles[row].is_markless()).then_some(row))
    }

    /// Every drawing of `fit`, and the decoration after the last.
    fn all_parts(&self, fit: &Fit) -> Vec<Part<'a>> {
        let mut parts = self.parts(fit, fit.drawings.len());
        let used = fit.drawings.last().map_or(0, |&(_, end)| end);
        parts.extend(self.lines[used..].chunks(1).map(|line| (line, Content::Decoration)));
        parts
    }

    /// The first `count` drawings of `fit`, each with the decoration before it.
    fn parts(&self, fit: &Fit, count: usize) -> Vec<Part<'a>> {
        let (mut parts, mut start) = (Vec::new(), 0);
        let column_labels = self.column_labels(fit);
        for (rows, end) in &fit.drawings[..count] {
            let first =
                start + self.roles[start..].iter().take_while(|line| line.is_decoration()).count();
            // Rules frame only rows that have bars, where labels may head any.
            let is_bare = !self.roles[rows[0]].has_bars && self.roles[rows[0]].is_sound;
            for line in self.lines[start..first].chunks(1) {
                let is_stray = line[0].roles.divider || line[0].roles.rule && is_bare;
                parts.push((line, if is_stray { Content::Decoration } else { Content::Border }));
            }
            let drawing = column_labels.clone().and_then(|column_labels| {
                self.drawing(fit.layout.interior, rows, start..*end, column_labels)
            });
            let content = match drawing {
                Ok(drawing) => Content::Drawing(drawing),
                Err(fault) => Content::Refused(self.lines[rows[0]].place.line, fault),
            };
            parts.push((&self.lines[first..*end], content));
            start = *end;
        }
        parts
    }

    /// They must be the same throughout, since labels between two drawings may belong to either.
    fn column_labels(&self, fit: &Fit) -> Result<Option<Run>, PlacedMiss> {
        let rows = || fit.drawings.iter().map(|(rows, _)| rows).chain(&fit.rows_left_over);
        let mut first = None;
        for (index, line) in self.lines.iter().enumerate() {
            if let Some(run) = line.column_labels(self.grammar)
                && !rows().any(|rows| rows.contains(&index))
                && *first.get_or_insert(run) != run
            {
                return Err((line.place.clone(), Fault::LabelsApart));
            }
        }
        Ok(first)
    }

    /// The board whose `rows` are among `lines`, or its one fault.
    fn drawing(
        &self,
        interior: Interior,
        rows: &[usize],
        lines: std::ops::Range<usize>,
        column_labels: Option<Run>,
    ) -> Result<Drawing<'a>, PlacedMiss> {
        self.early_own_fault(lines.clone()).map_or(Ok(()), Err)?;
        let is_rule = |&index: &usize| self.roles[index].rule && !rows.contains(&index);
        let with_border = lines.start.saturating_sub(1)..self.lines.len().min(lines.end + 1);
        let rules: Vec<Span<'a>> =
            with_border.filter(is_rule).map(|index| self.lines[index].span()).collect();
        let spans: Vec<Span<'a>> = rows.iter().map(|&row| self.lines[row].span()).collect();
        let (read, row_labels) = rows::read(self.grammar, &spans, &rules)
            .map_err(|(nth, miss)| self.diagnose(&self.lines[rows[nth]], miss, nth > 0))?;
        self.own_fault(lines.clone()).map_or(Ok(()), Err)?;
        if !self.roles[rows[0]].has_bars
            && let Some(rule) = (rows[0]..lines.end).find(is_rule)
        {
            return Err((self.lines[rule].place.clone(), Fault::BoardOrRule));
        }
        let rows =
            rows.iter().zip(read).map(|(&row, (span, squares))| (&self.lines[row], span, squares));
        let labels = Labels { rows: row_labels, columns: column_labels };
        Ok(Drawing { rows: rows.collect(), interior, labels })
    }

    fn own_fault(&self, lines: std::ops::Range<usize>) -> Option<PlacedMiss> {
        let placed =
            |line: &DrawnLine| line.fault.map(|(offset, fault)| (line.place_at(offset), fault));
        self.lines[lines].iter().find_map(placed)
    }

    /// As [`Block::own_fault`], but none below a misspelled line, whose fault comes first.
    fn early_own_fault(&self, lines: std::ops::Range<usize>) -> Option<PlacedMiss> {
        let misspelled = lines.clone().find(|&line| !self.roles[line].is_sound);
        self.own_fault(lines.start..misspelled.map_or(lines.end, |line| line + 1))
    }

    /// What is wrong with `line`. Below a sound row, a wrong length is that of a row, and not of a board.
    fn diagnose(&self, line: &DrawnLine, miss: Miss, is_below_a_row: bool) -> PlacedMiss {
        let (offset, fault) = match miss {
            (offset, Fault::WrongLength { found, size }) if is_below_a_row => {
                (offset, Fault::WrongGridRow { found, size })
            }
            _ => miss,
        };
        let row = labels::after_number(line.span());
        let miss = row.and_then(|row| Some((row, self.grammar.stranger(row)?)));
        let (span, miss) = miss.unwrap_or((line.span(), (offset, fault)));
        let (offset, fault) = self.grammar.diagnose(span, miss, self.problem)[0];
        (line.place_at(offset), fault)
    }
}

/// The fit to read by, unless another that is not alike casts doubt on it.
///
/// Tall ruled cells with their marks in the middle need no such test. They also look like boards
/// that have marks only in their middle rows, with a rule between each two, but those are far rarer.
fn choose(fits: &[Fit], are_alike: impl Fn(&Fit, &Fit) -> bool) -> Option<&Fit> {
    let mut read = fits.iter().filter(|fit| fit.is_read);
    let is_tall =
        |fit: &&Fit| fit.layout.interior.is_centred_and_tall() && !fit.drawings.is_empty();
    read.clone()
        .find(is_tall)
        .or_else(|| read.next().filter(|chosen| fits.iter().all(|other| are_alike(chosen, other))))
}
