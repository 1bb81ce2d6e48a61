//! Lines to boards, for files and lone boards alike.
//!
//! It gathers the lines of drawings into blocks for `drawing` to read, and has `habits` admit each board.

use super::admission::Written;
use super::drawing::{self, Block, Content, DrawnLine, End, Interior, Part, PlacedMiss, Roles};
use super::habits::{Habits, Style};
use super::line_faults::{LineFaults, Spot};
use super::span::Span;
use super::spelling::Grammar;
use crate::buffers::Buffer;
use crate::problem::Problem;
use crate::text::report::Fault;

/// What lines that were held have turned out to be.
#[derive(Debug)]
pub(super) enum Assembled {
    Board {
        first_row: Spot,
        written: Written<Spot>,
        /// Where its last row ends, if it could also be the front of a longer one.
        open_end: Option<Spot>,
    },
    /// A ruled line, or a line of labels, that belongs to a drawing.
    Border,
    /// What was meant as a board, with the line on which it starts.
    Refused(u64, PlacedMiss),
    /// Such a line, or a divider, that belongs to no drawing.
    Stray(DrawnLine),
}

/// How strong a claim a drawing has on a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hold {
    /// The line can be nothing else.
    Certain,
    /// The rows round it need it, to be counted off. Only a heading, a count or `end` comes first.
    Needed,
    /// It is more like a row than a board. Those lines come first, and so does the other text of a log.
    Likely,
    None,
}

/// How the lines of the file have followed one another so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum LineSpacing {
    #[default]
    Unknown,
    /// Two lines have stood with no blank line between them.
    Single,
    /// A blank line has stood inside a drawing.
    Double,
}

/// What the held lines follow, since the last line that was part of no drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Context {
    #[default]
    Nothing,
    Drawing(Interior),
    /// A drawing that was found and refused, with none before it.
    BadDrawing,
    /// Lines in which no drawing could be found, so that it is unknown where the next begins.
    Refusal,
    /// They are a list, which has so many brackets open.
    OpenList(isize),
}

#[derive(Debug, Default)]
pub(super) struct Assembler {
    pub habits: Habits,
    spacing: LineSpacing,
    follows_text: bool,
    lines: Vec<DrawnLine>,
    context: Context,
    /// The latest blank line that the held lines go on past, and how many of them are above it.
    gap: Option<(Spot, usize)>,
    /// Whether the latest drawing's columns were labelled from the right.
    was_mirrored: bool,
    /// Only words the faults.
    pub problem: Option<Problem>,
    /// For the caller to take. Every line that was held comes out here.
    pub found: Vec<Assembled>,
}

impl Assembler {
    pub fn for_lone_board(problem: Option<Problem>) -> Assembler {
        let habits = Habits { is_lone: true, ..Habits::default() };
        Assembler { habits, problem, ..Assembler::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether the held lines are too few for a board, so that any next line is meant as a row.
    pub fn lacks_rows(&self, grammar: &Grammar) -> bool {
        let rows = self.lines.iter().filter(|line| line.roles.row).count();
        self.is_in_list() || (1..grammar.size.rows() as usize).contains(&rows)
    }

    fn is_in_list(&self) -> bool {
        matches!(self.context, Context::OpenList(_))
    }

    /// Whether a new board with `.` or `B` for a blank may come next.
    pub fn is_between_boards(&self) -> bool {
        self.is_empty() && self.context != Context::Refusal && self.habits.blank_sign.may_be_dot()
    }

    /// Whether boards on consecutive lines would be a change.
    pub fn minds_boards_on_lines(&self) -> bool {
        self.habits.has_grids() || self.spacing == LineSpacing::Double
    }

    /// Accounts for boards on consecutive lines, which were read without this stage.
    pub fn note_boards_on_lines(&mut self, boards: usize) {
        self.habits.style = Some(Style::OneLine);
        if std::mem::replace(&mut self.follows_text, true) || boards > 1 {
            self.spacing = LineSpacing::Single;
        }
    }

    /// Whether a line in these `roles` is the bottom border of the latest grid, or its labels.
    pub fn is_border(&self, roles: Roles) -> bool {
        let is_below_drawing = matches!(self.context, Context::Drawing(_));
        let may_have_border = self.habits.style == Some(Style::Grids { have_bars: true })
            || self.context == Context::BadDrawing;
        roles.is_decoration()
            && (roles.is_sound && may_have_border || roles.labels && is_below_drawing)
    }

    /// The claim on `span`, which is in these `roles` and is no board.
    pub fn hold_on(&self, grammar: &Grammar, span: Span<'_>, roles: Roles) -> Hold {
        let is_row_or_labels = roles.is_sound && (roles.row || roles.labels);
        if is_row_or_labels || self.is_in_list() || drawing::opens_list(span) {
            return Hold::Certain;
        } else if self.lacks_rows(grammar) {
            return Hold::Needed;
        } else if self.habits.style == Some(Style::OneLine) {
            return Hold::None;
        }
        let line = grammar.likeness(span.text);
        let is_in_block = !self.lines.is_empty() || self.context == Context::Refusal;
        if roles.rule || roles.divider && (is_in_block || line.is_as_long_as_a_row()) {
            Hold::Needed
        } else if line.is_near_row() || roles.has_bars && grammar.size.rows() > 1 {
            Hold::Likely
        } else {
            Hold::None
        }
    }

    pub fn blank_line(&mut self, grammar: &Grammar, faults: &LineFaults) {
        let is_first_blank = std::mem::take(&mut self.follows_text);
        if is_first_blank && self.spacing != LineSpacing::Single && !self.lines.is_empty() {
            self.gap = Some((faults.place(0), self.lines.len()));
        } else {
            self.end_at_blank_line(grammar, faults.place(0));
        }
    }

    fn end_at_blank_line(&mut self, grammar: &Grammar, blank: Spot) {
        self.gap = Some((blank.clone(), self.lines.len()));
        self.end_block(grammar, || blank);
        self.gap = None;
    }

    /// Must hear of every line that is not blank, before anything else is done with it.
    #[inline]
    pub fn text_line(&mut self, grammar: &Grammar, faults: &mut LineFaults) {
        if std::mem::replace(&mut self.follows_text, true) && self.spacing != LineSpacing::Single {
            self.end_double_spacing(grammar, faults);
        }
    }

    #[cold]
    fn end_double_spacing(&mut self, grammar: &Grammar, faults: &mut LineFaults) {
        if std::mem::replace(&mut self.spacing, LineSpacing::Single) == LineSpacing::Double {
            faults.reject(0, Fault::SpacingChanged);
        } else if let Some((blank, lines_above)) = self.gap.take() {
            // The file is not double-spaced after all, so that blank line ended a block.
            let below = self.lines.split_off(lines_above);
            self.end_at_blank_line(grammar, blank);
            self.lines = below;
        }
    }

    /// Must hear of a line that is a whole board.
    pub fn board_line(&mut self) {
        self.context = Context::Nothing;
    }

    /// Whether a whole board of dashes or underscores is that, and not a ruled line.
    pub fn takes_dashes_for_board(&self) -> bool {
        self.habits.style == Some(Style::OneLine) && self.lines.is_empty()
    }

    /// Takes a line of a drawing, and with it the faults that it has so far.
    pub fn hold(
        &mut self,
        grammar: &Grammar,
        span: Span<'_>,
        roles: Roles,
        faults: &mut LineFaults,
    ) {
        let opens_list = !self.is_in_list() && drawing::opens_list(span);
        if opens_list {
            self.end_block(grammar, || faults.place(span.start));
            self.context = Context::OpenList(0);
        }
        let (place, fault) = (faults.place(span.start), faults.hand_over());
        let mut line = DrawnLine { place, end: span.end(), roles, fault };
        if self.contradicts_drawing_above(grammar, &line) {
            line.fault.get_or_insert((span.start, Fault::LabelsApart));
        }
        self.lines.push(line);
        let is_full = self.lines.len() >= Buffer::BlockLines.size();
        match &mut self.context {
            Context::OpenList(depth) => {
                *depth += drawing::bracket_depth(span);
                if *depth <= 0 || is_full {
                    self.end_block(grammar, || faults.place(span.start));
                }
            }
            _ if is_full => self.read_front(grammar, faults.place(span.start)),
            Context::Refusal => {}
            _ => self.read_if_plain(grammar),
        }
    }

    /// Whether `line` labels the columns of a drawing that has been read in the other order.
    fn contradicts_drawing_above(&self, grammar: &Grammar, line: &DrawnLine) -> bool {
        let is_contrary = line
            .column_labels(grammar)
            .is_some_and(|labels| labels.is_descending != self.was_mirrored);
        is_contrary
            && matches!(self.context, Context::Drawing(_))
            && self.lines.iter().chain([line]).all(|line| line.roles.is_decoration())
    }

    /// Reads the held lines, since the next, at the place that `end` gives, is part of no drawing.
    #[inline]
    pub fn end_block(&mut self, grammar: &Grammar, end: impl FnOnce() -> Spot) {
        if !self.lines.is_empty() {
            self.read_whole(grammar, end());
        }
        self.context = Context::Nothing;
    }

    /// After a line that could not be read at all, which may have been a row.
    pub fn lose_count_of_rows(&mut self) {
        self.context = Context::Refusal;
    }

    fn block<'a>(&self, grammar: &'a Grammar, lines: &'a [DrawnLine]) -> Block<'a> {
        Block::new(grammar, self.problem, self.habits.blank_sign.proven_bit(), lines)
    }

    fn read_if_plain(&mut self, grammar: &Grammar) {
        // No plain drawing has more lines than rows and rules, beside what frames it.
        let drawn = self.lines.iter().skip_while(|line| line.roles.is_decoration()).count();
        if (grammar.size.rows()..=2 * grammar.size.rows()).contains(&(drawn as u32)) {
            let lines = std::mem::take(&mut self.lines);
            let block = self.block(grammar, &lines);
            match block.read_if_plain() {
                Some(parts) => self.take_parts(grammar, &block, parts),
                None => self.lines = lines,
            }
        }
    }

    fn read_whole(&mut self, grammar: &Grammar, end: Spot) {
        let lines = std::mem::take(&mut self.lines);
        let blank = self.gap.take_if(|(_, above)| *above == lines.len());
        let habits = &self.habits;
        let may_begin_grids = blank.is_some() && habits.style.is_none() && !habits.is_lone;
        let place = blank.map_or(end, |(blank, _)| blank);
        let end = End { place, expects_grid: habits.has_grids() || may_begin_grids };
        let block = self.block(grammar, &lines);
        let parts = match self.context {
            Context::OpenList(_) => vec![(&lines[..], drawing::read_list(grammar, &lines))],
            Context::Refusal => vec![block.refusal_of_rest()],
            Context::Drawing(interior) => block.read_whole(Some(interior), end),
            Context::Nothing | Context::BadDrawing => block.read_whole(None, end),
        };
        self.take_parts(grammar, &block, parts);
    }

    fn read_front(&mut self, grammar: &Grammar, end: Spot) {
        let mut lines = std::mem::take(&mut self.lines);
        let block = self.block(grammar, &lines);
        let front = match self.context {
            Context::Drawing(interior) => block.read_front(Some(interior)),
            Context::Nothing | Context::BadDrawing => block.read_front(None),
            _ => None,
        };
        match front {
            Some((parts, used)) => {
                self.take_parts(grammar, &block, parts);
                self.lines = lines.split_off(used);
            }
            None => {
                let refusal = block.refusal(false, End { place: end, expects_grid: true });
                self.take_parts(grammar, &block, vec![refusal]);
                self.context = Context::Refusal;
            }
        }
    }

    /// A block that is partly refused gives no board, unless its rows can be counted off.
    fn take_parts(&mut self, grammar: &Grammar, block: &Block<'_>, parts: Vec<Part<'_>>) {
        let (has_gap, first) = (self.gap.take().is_some(), self.found.len());
        let first_line = parts.first().map_or(0, |(lines, _)| lines[0].place.line);
        for (lines, content) in parts {
            let found = self.assemble(grammar, &lines[0], content, has_gap);
            self.found.push(found);
        }
        let is_refusal = |found: &Assembled| matches!(found, Assembled::Refused(..));
        if block.has_doubtful_row
            && let Some(nth) = self.found[first..].iter().position(is_refusal)
        {
            let mut refusal = self.found.swap_remove(first + nth);
            if let (Assembled::Refused(start, _), 1..) = (&mut refusal, nth) {
                *start = first_line;
            }
            self.found.truncate(first);
            self.found.push(refusal);
            self.context = Context::Refusal;
        }
    }

    /// `content` begins with `line`, in a block that `has_gap` if it goes on past a blank line.
    fn assemble(
        &mut self,
        grammar: &Grammar,
        line: &DrawnLine,
        content: Content<'_>,
        has_gap: bool,
    ) -> Assembled {
        match (content, line.fault) {
            (Content::Border, _) => Assembled::Border,
            (Content::Decoration, Some((offset, fault))) => {
                Assembled::Refused(line.place.line, (line.place_at(offset), fault))
            }
            (Content::Decoration, None) if self.is_border(line.roles) => Assembled::Border,
            (Content::Decoration, None) => Assembled::Stray(line.clone()),
            (Content::Refused(start, fault), _) => {
                if self.context == Context::Nothing {
                    self.context = Context::BadDrawing;
                }
                // The fault may stand above the first row, in a line that was meant as one.
                Assembled::Refused(start.min(fault.0.line), self.habits.reword(fault))
            }
            (Content::Drawing(drawing), _) => {
                if has_gap && drawing.rows.len() > 1 && self.spacing == LineSpacing::Unknown {
                    self.spacing = LineSpacing::Double;
                }
                self.context = Context::Drawing(drawing.interior);
                self.was_mirrored = drawing.labels.columns.is_some_and(|run| run.is_descending);
                let first_row = drawing.rows[0].0.place.clone();
                let open_end = drawing.open_end();
                match self.habits.admit_drawing(grammar, &drawing) {
                    Ok(written) => Assembled::Board { first_row, written, open_end },
                    Err(fault) => Assembled::Refused(first_row.line, fault),
                }
            }
        }
    }
}
