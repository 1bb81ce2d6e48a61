//! A line that is not simply the next board: what it is, and who takes it.

use super::outer_lines::FramingLine;
use super::{Framing, Purpose};
use crate::buffers::Buffer;
use crate::text::read::assembler::Hold;
use crate::text::read::drawing::Roles;
use crate::text::read::line_faults::LineFaults;
use crate::text::read::line_kind;
use crate::text::read::numbering::Label;
use crate::text::read::options::Case;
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
    ) -> Option<Case> {
        let strict = self.options.strict;
        let word = if strict { span } else { span.trim_end(line_kind::is_filler) };
        if word.text.is_empty() && (spelled.is_err() || self.is_empty_row(span)) {
            self.read_blank(label, span, spelled.ok(), faults);
            return None;
        }
        let is_first_line = faults.line.number == 1 && label.is_none();
        if !strict && is_first_line && line_kind::is_separator_hint(span.text) {
            return None;
        }
        if !self.is_closed() {
            self.assembler.text_line(&self.grammar, faults);
            self.take_assembled(faults);
        }
        let kind = self.kind_of(word, span, spelled.ok(), faults);
        if let (Kind::Drawn(roles), false) = (&kind, self.is_closed()) {
            self.numbering.advance(label, span.start, faults);
            self.hold(span, *roles, faults);
            return None;
        }
        let roles = || Roles::of(&self.grammar, word, spelled.ok());
        let is_border = !strict && self.assembler.is_border(roles());
        self.end_block(span.start, faults);
        match kind {
            Kind::OtherText => self.skipped_lines += 1,
            _ if self.is_closed() => self.read_after_close(label, word, is_border, faults),
            Kind::Framing(line) => self.read_framing_line(line, label, word, faults),
            Kind::Board | Kind::Drawn(_) => {
                self.numbering.advance(label, span.start, faults);
                return self.read_board_line(span, spelled, faults);
            }
        }
        None
    }

    /// Reads a line with no more than separators. Under some marks it spells a row or a board of blanks.
    fn read_blank(
        &mut self,
        label: Label,
        span: Span<'_>,
        spelled: Option<&Squares>,
        faults: &mut LineFaults,
    ) {
        if label.is_some() {
            self.numbering.advance(label, span.start, faults);
        }
        self.assembler.blank_line(&self.grammar, faults);
        self.take_assembled(faults);
        let has_room = self.empty_rows.len() < Buffer::BlockLines.size();
        match spelled {
            Some(squares) if squares.count == self.grammar.squares() && has_room => {
                self.empty_rows.push(faults.place(span.start));
            }
            Some(_) => self.set_aside(span.start, Fault::EmptyRow, faults),
            None => {}
        }
    }

    fn is_prose_in_list(&self, span: Span<'_>) -> bool {
        let line = self.grammar.likeness(span.text);
        let is_sentence =
            span.text.contains(&' ') && line.is_heading() && !line.is_shaped_like_board();
        self.purpose == Purpose::Records && self.count.is_none() && self.boards > 0 && is_sentence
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
            None if hold == Hold::None && self.is_prose_in_list(span) => {
                Kind::Framing(FramingLine::Fault(Fault::OtherText))
            }
            None if hold == Hold::None => Kind::Board,
            None => Kind::Drawn(roles),
        }
    }
}
