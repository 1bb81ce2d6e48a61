//! A line that is not simply the next board: what it is, and who takes it.

use super::outer_lines::FramingLine;
use super::{Framing, Purpose, Taken};
use crate::text::input::Account;
use crate::text::read::assembler::Hold;
use crate::text::read::drawing::Roles;
use crate::text::read::line_faults::LineFaults;
use crate::text::read::line_kind;
use crate::text::read::numbering::Label;
use crate::text::read::span::Span;
use crate::text::read::spelling::{Miss, Squares};
use crate::text::report::Fault;

enum Kind {
    Drawn(Roles),
    OtherText,
    Framing(FramingLine),
    /// Or a failed attempt at one.
    Board,
}

impl Framing {
    pub(super) fn read_other(
        &mut self,
        label: Label,
        span: Span<'_>,
        spelled: Result<&Squares, Miss>,
        faults: &mut LineFaults,
    ) -> Option<Taken> {
        let strict = self.options.strict;
        let word = if strict { span } else { span.trim_end(line_kind::is_filler) };
        if word.text.is_empty() && (spelled.is_err() || self.is_empty_row(span)) {
            return Some(Taken::Other(self.read_blank(label, span, spelled.is_ok(), faults)));
        }
        let is_first_line = faults.line.number == 1 && label.is_none();
        if !strict && is_first_line && line_kind::is_separator_hint(span.text) {
            return Some(Taken::Other(Account::Structure));
        }
        if !self.is_closed() {
            self.assembler.text_line(&self.grammar, faults);
            self.take_assembled(faults);
        }
        let kind = self.kind_of(word, span, spelled.ok(), faults);
        if let (Kind::Drawn(roles), false) = (&kind, self.is_closed()) {
            self.numbering.advance(label, span.start, faults);
            self.hold(span, *roles, faults);
            return Some(Taken::Held);
        }
        let roles = || Roles::of(&self.grammar, word, spelled.ok());
        let is_border = !strict && self.assembler.is_border(roles());
        self.end_block(span.start, faults);
        let account = match kind {
            Kind::OtherText => Account::Skipped,
            _ if self.is_closed() => self.read_after_close(label, word, is_border, faults),
            Kind::Framing(line) => self.read_framing_line(line, label, word, faults),
            Kind::Board | Kind::Drawn(_) => {
                self.numbering.advance(label, span.start, faults);
                return self.read_board_line(span, spelled, faults);
            }
        };
        Some(Taken::Other(account))
    }

    /// Reads a line with no more than separators. Under some marks it `spells` a row of blanks.
    fn read_blank(
        &mut self,
        label: Label,
        span: Span<'_>,
        spells: bool,
        faults: &mut LineFaults,
    ) -> Account {
        if label.is_some() {
            self.numbering.advance(label, span.start, faults);
        }
        self.assembler.blank_line(&self.grammar, faults);
        self.take_assembled(faults);
        if spells {
            self.set_aside(span.start, Fault::EmptyRow, faults)
        } else {
            Account::Structure
        }
    }

    /// `word` is `span` without what a spreadsheet pads it with.
    fn kind_of(
        &mut self,
        word: Span<'_>,
        span: Span<'_>,
        spelled: Option<&Squares>,
        faults: &mut LineFaults,
    ) -> Kind {
        if spelled.is_some_and(|squares| self.is_board_on_line(squares, span)) {
            return Kind::Board;
        } else if self.options.strict {
            return self.framing_line(word, span).map_or(Kind::Board, Kind::Framing);
        }
        let roles = Roles::of(&self.grammar, span, spelled);
        let hold = self.assembler.hold_on(&self.grammar, span, roles);
        let is_other_text =
            self.purpose == Purpose::Log && !self.grammar.likeness(span.text).may_be_case();
        match (hold, is_other_text) {
            (Hold::Certain, _) => return Kind::Drawn(roles),
            (Hold::Needed, true) if !self.is_closed() => return Kind::Drawn(roles),
            (_, true) => return Kind::OtherText,
            (_, false) => {}
        }
        let mut framing = self.framing_line(word, span);
        if framing == Some(FramingLine::Heading) && !self.assembler.is_empty() {
            // A line that was held as labels, such as `a b c`, may itself be the one heading.
            self.end_block(span.start, faults);
            framing = self.framing_line(word, span);
        }
        match framing {
            Some(line) => Kind::Framing(line),
            None if hold == Hold::None => Kind::Board,
            None => Kind::Drawn(roles),
        }
    }
}
