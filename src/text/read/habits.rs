//! Holds a file to the habits that it began with: boards on a line or grids, and one sign for a blank.

use super::admission::Written;
use super::blank_sign::BlankSign;
use super::drawing::{Drawing, Interior, PlacedMiss};
use super::line_faults::{LineFaults, Spot};
use super::span::Span;
use super::spelling::{Grammar, Squares};
use crate::game::Board;
use crate::text::report::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    OneLine,
    Grids { have_bars: bool },
}

#[derive(Debug, Default)]
pub(super) struct Habits {
    /// That of the first whole board.
    pub style: Option<Style>,
    pub blank_sign: BlankSign,
    /// A string that holds one board can have no divider, and so its dashes are squares.
    pub is_lone: bool,
}

impl Habits {
    pub fn has_grids(&self) -> bool {
        matches!(self.style, Some(Style::Grids { .. }))
    }

    /// Among grids, too few or too many squares make a wrong row, and not a wrong board.
    pub fn reword<P>(&self, (place, fault): (P, Fault)) -> (P, Fault) {
        match fault {
            Fault::WrongLength { found, size } if self.has_grids() => {
                (place, Fault::WrongGridRow { found, size })
            }
            _ => (place, fault),
        }
    }

    /// The board that stands on one line.
    #[inline(always)]
    pub fn admit_line(
        &mut self,
        grammar: &Grammar,
        span: Span<'_>,
        squares: &Squares,
        faults: &mut LineFaults,
    ) -> Option<Board> {
        if let Err((offset, fault)) = self.blank_sign.check(span, squares) {
            faults.reject(offset, fault);
        }
        if squares.may_be_rule() && !self.blank_sign.is_proven && !self.is_lone {
            faults.reject(span.start, Fault::BoardOrRule);
        } else if *self.style.get_or_insert(Style::OneLine) != Style::OneLine {
            faults.reject(span.start, Fault::LayoutChanged);
        }
        grammar.board(squares).inspect_err(|&fault| faults.reject(span.start, fault)).ok()
    }

    pub fn admit_drawing(
        &mut self,
        grammar: &Grammar,
        drawing: &Drawing<'_>,
    ) -> Result<Written<Spot>, PlacedMiss> {
        let (first, ..) = drawing.rows[0];
        let have_bars = first.roles.has_bars;
        if self.style == Some(Style::OneLine) {
            return Err(match grammar.size.rows() {
                1 => (first.place.clone(), Fault::LayoutChanged),
                _ => (first.place_at(first.end), Fault::GridRow { size: grammar.size }),
            });
        }
        self.style = Some(Style::Grids { have_bars });
        let mut all = Squares::default();
        for (line, span, row) in &drawing.rows {
            let checked = self.blank_sign.check(*span, row);
            checked.map_err(|(offset, fault)| (line.place_at(offset), fault))?;
            all.append(row);
        }
        if let Some((line, ..)) = drawing.rows.iter().find(|(.., row)| row.may_be_rule()) {
            let is_one_sign = (all.blanks & Squares::DOT_LIKE).is_power_of_two();
            // Between real ruled lines, a row of dashes can only be a row.
            let is_row = self.blank_sign.is_proven
                || drawing.interior != Interior::COMPACT
                || self.is_lone && all.x | all.o == 0;
            if !(is_one_sign && is_row) {
                return Err((line.place.clone(), Fault::BoardOrRule));
            }
        }
        let board = grammar.board(&all).and_then(|drawn| drawing.labels.place(drawn));
        let board = board.map_err(|fault| (first.place.clone(), fault))?;
        let find_blank = |signs: u8| {
            drawing.rows.iter().filter(|_| all.blanks & signs != 0).find_map(|(line, span, _)| {
                let (offset, sign) = span.find(|sign| Squares::blank_bit(sign) & signs != 0)?;
                Some((line.place_at(offset), sign))
            })
        };
        Ok(Written::new(board, find_blank))
    }
}
