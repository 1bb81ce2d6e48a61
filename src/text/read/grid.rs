//! Rows to boards, and the habits that a file must keep from one board to the next.
//!
//! The hazard is a lost or extra line, after which every row would slide into the wrong board. So
//! whatever stands between the rows of a grid must be the same throughout, and a line that could be
//! either a row or a ruled line is refused.

use super::blank_sign::BlankSign;
use super::line_faults::{LineFaults, Place};
use super::line_kind;
use super::lines::Span;
use super::spelling::{Form, Grammar, Miss, Squares};
use crate::game::{Board, Size};
use crate::text::characters::is_bar;
use crate::text::report::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Layout {
    OneLine,
    Grid { is_drawn: bool },
}

/// How the lines of the file have followed one another so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Spacing {
    #[default]
    Unknown,
    /// Two lines have stood with no blank line between them.
    Single,
    /// A blank line has stood inside a grid.
    Double,
}

/// A grid that still lacks rows.
#[derive(Debug, Default)]
struct Open {
    rows: u32,
    squares: Squares,
    /// The latest row, which begins a new grid if a blank line before it proves to end this one.
    last_row: Squares,
    /// Where that row is. Only the first grid of a file can need it.
    last_place: Place,
    /// A fault has been reported, so the remaining rows are only counted.
    is_spoiled: bool,
    /// The ruled lines since the latest row, and those between the first two.
    rules: u32,
    rules_per_gap: u32,
    /// The first row that could be a ruled line.
    doubtful: Option<Place>,
    /// The latest blank line inside it.
    blank: Option<Place>,
}

#[derive(Debug, Default)]
pub(super) struct Grids {
    size: Size,
    strict: bool,
    /// That of the first whole board.
    layout: Option<Layout>,
    spacing: Spacing,
    follows_text: bool,
    pub blank_sign: BlankSign,
    /// A ruled line above the first grid, which only a drawn row may follow.
    border: Option<Place>,
    open: Open,
    /// The first row of the open grid, or of the grid just completed.
    first_row: Place,
    /// In a string that holds one board, `---------` can only be an empty one.
    is_lone: bool,
}

impl Grids {
    pub fn new(grammar: &Grammar) -> Grids {
        Grids { size: grammar.size, strict: grammar.strict, ..Grids::default() }
    }

    pub fn for_lone_board(grammar: &Grammar) -> Grids {
        Grids { is_lone: true, ..Grids::new(grammar) }
    }

    pub fn is_open(&self) -> bool {
        self.open.rows > 0
    }

    pub fn has_grids(&self) -> bool {
        matches!(self.layout, Some(Layout::Grid { .. }))
    }

    pub fn is_drawn(&self) -> bool {
        self.layout == Some(Layout::Grid { is_drawn: true })
    }

    /// Among grids, too few or too many squares make a wrong row, and not a wrong board.
    pub fn reword(&self, (offset, fault): Miss) -> Miss {
        match fault {
            Fault::WrongLength { found, size }
                if self.has_grids() || self.is_open() && !self.open.is_spoiled =>
            {
                (offset, Fault::WrongGridRow { found, size })
            }
            _ => (offset, fault),
        }
    }

    /// Whether a new board with `.` or `B` for a blank may come next.
    pub fn is_between_boards(&self) -> bool {
        !self.is_open() && self.border.is_none() && self.blank_sign.may_be_dot()
    }

    /// Whether boards on consecutive lines would be a change.
    pub fn minds_boards_on_lines(&self) -> bool {
        self.has_grids() || self.spacing == Spacing::Double
    }

    /// Accounts for boards on consecutive lines, which were read without this stage.
    pub fn note_boards_on_lines(&mut self, boards: usize) {
        self.layout = Some(Layout::OneLine);
        if std::mem::replace(&mut self.follows_text, true) || boards > 1 {
            self.spacing = Spacing::Single;
        }
    }

    /// Notes a fault in the board that this line completed, which began on line `start`.
    pub fn reject_board(&self, start: u64, span: Span<'_>, fault: Fault, faults: &mut LineFaults) {
        if faults.grid_start.is_some() {
            faults.reject_at(start, self.first_row.clone(), fault);
        } else {
            faults.reject(span.start, fault);
        }
    }

    pub fn blank_line(&mut self, faults: &mut LineFaults) {
        let is_first_blank = std::mem::take(&mut self.follows_text);
        if self.is_open() {
            if is_first_blank {
                self.open.blank = Some(faults.place(0));
            }
            if !is_first_blank || self.spacing == Spacing::Single {
                self.cut_short(faults.place(0), faults);
            }
        }
    }

    /// Must hear of every line that is not blank, before anything else is done with it.
    #[inline]
    pub fn text_line(&mut self, faults: &mut LineFaults) {
        if std::mem::replace(&mut self.follows_text, true)
            && std::mem::replace(&mut self.spacing, Spacing::Single) == Spacing::Double
        {
            self.end_double_spacing(faults);
        }
    }

    #[cold]
    fn end_double_spacing(&mut self, faults: &mut LineFaults) {
        match self.open.blank.clone().filter(|_| self.layout.is_none()) {
            // The file was not double-spaced after all, so that blank line cut a grid short.
            Some(blank) if self.open.last_place.line < blank.line => self.cut_short(blank, faults),
            Some(blank) => {
                let (row, is_spoiled) = (self.open.last_row, self.open.is_spoiled);
                let place = std::mem::take(&mut self.open.last_place);
                self.open.rows -= 1;
                self.cut_short(blank, faults);
                self.open = Open { rows: 1, squares: row, is_spoiled, ..Open::default() };
                self.first_row = place;
            }
            None => faults.reject(0, Fault::SpacingChanged),
        }
    }

    /// Takes `span` if it is a ruled line of a drawn grid. `spelled` is what else it could be.
    pub fn ruled_line(
        &mut self,
        span: Span<'_>,
        spelled: Option<&Squares>,
        faults: &mut LineFaults,
    ) -> bool {
        let could_be_row =
            spelled.is_some_and(|squares| squares.count == self.size.columns() as usize);
        let is_drawn_row = could_be_row && span.text.iter().any(|&character| is_bar(character));
        if self.strict || is_drawn_row || !line_kind::is_rule(span.text) {
            return false;
        }
        if self.is_open() {
            let is_drawn = matches!(self.open.squares.form, Form::Drawn { .. });
            self.open.rules += u32::from(is_drawn);
            if is_drawn {
                self.pass_blank_line();
            }
            if self.open.rules > 1 {
                self.cut_short(faults.place(span.start), faults);
            }
            return is_drawn;
        }
        match self.layout {
            Some(Layout::Grid { is_drawn: true }) => !could_be_row,
            Some(Layout::OneLine) => false,
            _ if spelled.is_some() || self.border.is_some() => false,
            _ => self.border.replace(faults.place(span.start)).is_none(),
        }
    }

    /// Whether the next line begins a new board, given its squares if it spells any.
    pub fn begins_board(&self, spelled: Option<&Squares>) -> bool {
        !self.is_open()
            || spelled.is_some_and(|squares| squares.count == self.size.squares() as usize)
    }

    /// Takes a line of squares, or one that was meant as such and has been rejected. Returns the
    /// board that it completes, with the line on which that began.
    #[inline(always)]
    pub fn squares_line(
        &mut self,
        span: Span<'_>,
        spelled: Option<&Squares>,
        faults: &mut LineFaults,
    ) -> Option<(u64, Board)> {
        if self.border.is_some() && !span.text.iter().any(|&character| is_bar(character)) {
            self.reject_border(faults);
        }
        self.border = None;
        let Some(squares) = spelled else {
            let may_begin = self.layout != Some(Layout::OneLine) && !self.strict;
            if self.is_open() || may_begin && line_kind::is_near_row(span.text, self.size) {
                self.add_row(span, None, faults);
            }
            return None;
        };
        self.blank_sign.check(span, squares, faults);
        let Some(board) = squares.board(self.size) else {
            return self.add_row(span, Some(squares), faults);
        };
        if self.is_open() {
            self.cut_short(faults.place(span.start), faults);
        }
        // A board of one row is also a whole grid, which may have ruled lines around it.
        let is_drawn = matches!(squares.form, Form::Drawn { .. });
        let layout = if is_drawn { Layout::Grid { is_drawn } } else { Layout::OneLine };
        if squares.may_be_rule() && !self.blank_sign.is_proven && !self.is_lone {
            faults.reject(span.start, Fault::BoardOrRule);
        } else if *self.layout.get_or_insert(layout) != layout {
            faults.reject(span.start, Fault::LayoutChanged);
        }
        Some((faults.line.number, board))
    }

    /// Notes what is left unfinished when the boards end, at `offset`.
    pub fn finish(&mut self, offset: usize, faults: &mut LineFaults) {
        self.reject_border(faults);
        if self.is_open() {
            self.cut_short(faults.place(offset), faults);
        }
    }

    /// Gives up the open grid, because its latest line has a fault.
    pub fn spoil(&mut self) {
        self.open.is_spoiled |= self.is_open();
    }

    /// Notes that a ruled line above was the top of no grid.
    pub fn reject_border(&mut self, faults: &mut LineFaults) {
        if let Some(border) = self.border.take() {
            faults.reject_at(border.line, border, Fault::BoardOrRule);
        }
    }

    /// A blank line that more of the same grid follows makes the file a double-spaced one.
    fn pass_blank_line(&mut self) {
        if self.open.blank.is_some() && self.spacing == Spacing::Unknown {
            self.spacing = Spacing::Double;
        }
    }

    fn add_row(
        &mut self,
        span: Span<'_>,
        row: Option<&Squares>,
        faults: &mut LineFaults,
    ) -> Option<(u64, Board)> {
        self.pass_blank_line();
        let has_bars = || span.text.iter().any(|&character| is_bar(character));
        let form = match row {
            Some(row) => row.form,
            None if has_bars() => Form::Drawn { has_outer_bars: false },
            None => Form::Bare,
        };
        if !self.is_open() {
            self.open.squares.form = form;
            (self.first_row.line, self.first_row.offset) = (faults.line.number, span.start);
            faults.line.text.clone_into(&mut self.first_row.text);
            if self.layout == Some(Layout::OneLine) {
                faults.reject(span.end(), Fault::GridRow { size: self.size });
            }
        }
        if self.layout.is_none() {
            self.open.last_place = faults.place(span.start);
        }
        faults.grid_start = Some(self.first_row.line);
        if let Some(row) = row {
            self.check_row(span, row, faults);
            self.open.squares.append(row);
            self.open.last_row = *row;
        }
        self.open.is_spoiled |= !faults.found.is_empty();
        (self.open.rows, self.open.rules) = (self.open.rows + 1, 0);
        (self.open.rows == self.size.rows()).then(|| self.complete(faults)).flatten()
    }

    fn check_row(&mut self, span: Span<'_>, row: &Squares, faults: &mut LineFaults) {
        if row.may_be_rule() && self.open.doubtful.is_none() && !self.blank_sign.is_proven {
            self.open.doubtful = Some(faults.place(span.start));
        }
        let open = &mut self.open;
        if open.rows == 1 {
            open.rules_per_gap = open.rules;
        }
        let is_drawn = |form| matches!(form, Form::Drawn { .. });
        if (is_drawn(row.form) || is_drawn(open.squares.form)) && row.form != open.squares.form {
            faults.reject(span.start, Fault::RowDrawnOtherwise);
        } else if open.rules != open.rules_per_gap {
            faults.reject(span.start, Fault::UnevenRules);
        }
    }

    fn complete(&mut self, faults: &mut LineFaults) -> Option<(u64, Board)> {
        let Open { squares, is_spoiled, rules_per_gap, doubtful, .. } =
            std::mem::take(&mut self.open);
        let start = self.first_row.line;
        if self.layout != Some(Layout::OneLine) {
            self.layout =
                Some(Layout::Grid { is_drawn: matches!(squares.form, Form::Drawn { .. }) });
        }
        let is_lone_and_empty = self.is_lone && squares.x | squares.o == 0;
        let is_one_sign = (squares.blanks & Squares::DOT_LIKE).is_power_of_two();
        // Between real ruled lines, a row of dashes can only be a row.
        let is_clear =
            is_one_sign && (self.blank_sign.is_proven || rules_per_gap > 0 || is_lone_and_empty);
        match doubtful {
            _ if is_spoiled => None,
            Some(place) if !is_clear => {
                faults.reject_at(start, place, Fault::BoardOrRule);
                None
            }
            _ => Some((start, squares.board(self.size)?)),
        }
    }

    /// Ends the open grid, whose next row should have stood at `place`.
    #[cold]
    fn cut_short(&mut self, place: Place, faults: &mut LineFaults) {
        let Open { rows, rules, is_spoiled, blank, doubtful, .. } = std::mem::take(&mut self.open);
        let (start, size) = (self.first_row.line, self.size);
        if is_spoiled {
            return;
        }
        let (place, fault) = match (rows, doubtful) {
            (1, Some(place)) => (place, Fault::BoardOrRule),
            // With no grid before it, one row may as well be a board that was cut short.
            (1, _) if self.layout.is_none() && rules == 0 && (blank.is_none() || self.is_lone) => {
                let end = self.first_row.text.iter().rposition(|sign| !sign.is_whitespace());
                (
                    Place { offset: end.map_or(0, |end| end + 1), ..self.first_row.clone() },
                    Fault::GridRow { size },
                )
            }
            _ => {
                let place = blank.filter(|blank| blank.line + 1 >= place.line).unwrap_or(place);
                (place, Fault::WrongRowCount { found: rows as usize, size })
            }
        };
        faults.reject_at(start, place, fault);
    }
}
