//! The roles that one line could play in a drawing.

use super::frame;
use super::labels::{self, Label, Run};
use crate::problem::Problem;
use crate::text::characters::{is_bar, is_padding};
use crate::text::read::line_faults::Spot;
use crate::text::read::line_kind;
use crate::text::read::span::Span;
use crate::text::read::spelling::{Grammar, Miss, Squares};
use crate::text::report::Fault;

/// A line may have several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Roles {
    /// A row of squares, or a failed attempt at one.
    pub row: bool,
    /// Nothing but the strokes of a ruled line.
    pub rule: bool,
    /// Such a rule as Markdown puts under the head of a table.
    pub markdown_rule: bool,
    /// Nothing but bars and spaces, as above and below the mark in a tall cell.
    pub spacer: bool,
    /// The names of the columns.
    pub labels: bool,
    /// In no other role, it could be a ruled line or a row in signs that Oxo does not know.
    pub divider: bool,
    pub has_bars: bool,
    /// Whether it is well spelled in one of these roles.
    pub is_sound: bool,
}

impl Roles {
    /// `spelled` is what `span` spells by itself, if anything.
    pub fn of(grammar: &Grammar, span: Span<'_>, spelled: Option<&Squares>) -> Roles {
        let has_bars = span.text.iter().any(|&sign| is_bar(sign));
        let spacer = has_bars && span.text.iter().all(|&sign| is_bar(sign) || is_padding(sign));
        let markdown_rule = has_bars
            && span.text.contains(&'-')
            && span.text.iter().all(|sign| "|-: ".contains(*sign));
        let rule = markdown_rule || line_kind::is_rule(span.text);
        let labels = labels::of_columns(span, grammar.columns()).is_some();
        let row = match spelled {
            Some(squares) => squares.count == grammar.columns(),
            None if rule => frame::holds_whole_row(grammar, span),
            None => spacer || !labels && is_row_in_context(grammar, span),
        };
        let is_sound = row || rule || labels;
        let divider = !is_sound && grammar.likeness(span.text).is_divider();
        let row = row || !is_sound && !divider;
        Roles { row, rule, markdown_rule, spacer, labels, divider, has_bars, is_sound }
    }

    /// Whether it can only be part of the frame, labels or a divider.
    pub fn is_decoration(self) -> bool {
        !self.row
    }

    /// Whether it could be something else than a row, and would then show no marks.
    pub fn is_markless(self) -> bool {
        self.rule || self.spacer
    }
}

/// Whether `span` is a row once the drawing shows it to have labels, or a frame.
pub(crate) fn is_row_in_context(grammar: &Grammar, span: Span<'_>) -> bool {
    labels::Sides::ALL.into_iter().any(|sides| {
        labels::strip(span, sides, grammar.columns()).is_some_and(|(label, row)| {
            // Marks are letters too, but far down the alphabet.
            let is_marks = matches!(label, Some(Label::Letters(row)) if row > grammar.size.rows());
            let is_row = frame::could_hold_row(grammar, row)
                || grammar.spell(row).is_ok_and(|squares| squares.count == grammar.columns());
            is_row && !is_marks
        })
    })
}

/// A line that is kept until its drawing is whole.
#[derive(Clone, Debug)]
pub(crate) struct DrawnLine {
    /// Where its content begins.
    pub place: Spot,
    pub end: usize,
    pub roles: Roles,
    /// A fault that it has whatever its role, such as a wrong line number.
    pub fault: Option<Miss>,
}

impl DrawnLine {
    pub fn span(&self) -> Span<'_> {
        let start = self.place.offset;
        Span { text: &self.place.text[start..self.end], start }
    }

    pub fn column_labels(&self, grammar: &Grammar) -> Option<Run> {
        self.roles.labels.then(|| labels::of_columns(self.span(), grammar.columns()))?
    }

    /// What is wrong with this line, which belongs to no drawing.
    pub fn fault_as_stray(&self, grammar: &Grammar, problem: Option<Problem>) -> Miss {
        match grammar.spell(self.span()) {
            Err(miss) if !self.roles.rule => grammar.diagnose(self.span(), miss, problem)[0],
            _ => (self.place.offset, Fault::BoardOrRule),
        }
    }

    pub fn place_at(&self, offset: usize) -> Spot {
        Spot { offset, ..self.place.clone() }
    }
}
