//! The lines of drawings: handing them to the assembler, and taking back what they turned out to be.

use super::outer_lines::HeadingDoubt;
use super::{Framing, Purpose, Stage};
use crate::buffers::Buffer;
use crate::text::read::admission::Written;
use crate::text::read::assembler::Assembled;
use crate::text::read::drawing::{DrawnLine, Roles};
use crate::text::read::line_faults::{Finding, LineFaults, Spot};
use crate::text::read::options::Case;
use crate::text::read::span::Span;
use crate::text::read::spelling::Squares;
use crate::text::report::Fault;

impl Framing {
    pub(super) fn hold(&mut self, span: Span<'_>, roles: Roles, faults: &mut LineFaults) {
        if roles.row && self.stage != Stage::Boards {
            self.begin_boards(faults);
            if roles.is_sound {
                self.reject_heading_if(HeadingDoubt::MayBeRow, faults);
            }
        }
        if !faults.line.is_ended() {
            self.unended_line = Some(faults.line.number);
        }
        self.assembler.problem = self.problem;
        self.assembler.hold(&self.grammar, span, roles, faults);
        self.take_assembled(faults);
    }

    /// Reads the lines that are held, since what stands at `offset` is part of no drawing.
    pub fn end_block(&mut self, offset: usize, faults: &mut LineFaults) {
        self.assembler.end_block(&self.grammar, || faults.place(offset));
        self.take_assembled(faults);
    }

    pub(super) fn take_assembled(&mut self, faults: &mut LineFaults) {
        for found in std::mem::take(&mut self.assembler.found) {
            match found {
                Assembled::Border => {}
                Assembled::Stray(line) => self.read_stray(line, faults),
                Assembled::Refused(start, (place, fault)) => {
                    self.settle_doubtful_lines(faults);
                    self.count_board();
                    faults.earlier.push(Finding::Fault(start, place, fault));
                }
                Assembled::Board { first_row, written, open_end } => {
                    self.settle_doubtful_lines(faults);
                    let finding = match open_end {
                        Some(cell) if Some(cell.line) == self.unended_line => {
                            self.count_board();
                            Some(Finding::Fault(first_row.line, cell, Fault::CutCell))
                        }
                        _ => self.read_drawing(first_row, written),
                    };
                    faults.earlier.extend(finding);
                }
            }
        }
    }

    fn read_drawing(&mut self, first_row: Spot, written: Written<Spot>) -> Option<Finding> {
        let (board, line) = (written.board, first_row.line);
        if let Stage::Counted(count) = self.stage {
            return Some(Finding::Fault(line, first_row, Fault::AfterCount(count)));
        }
        self.count_board();
        match self.admit(written, first_row) {
            Ok(problem) => problem.map(|problem| Finding::Case(Case { problem, board, line })),
            Err((place, fault)) => Some(Finding::Fault(line, place, fault)),
        }
    }

    fn read_stray(&mut self, line: DrawnLine, faults: &mut LineFaults) {
        let (likeness, place) = (self.grammar.likeness(line.span().text), line.place.clone());
        let has_room = self.doubtful_rules.len() < Buffer::BlockLines.size();
        match self.stage {
            // To skip these would be to leave the columns of a drawing in the wrong order.
            _ if line.column_labels(&self.grammar).is_some_and(|labels| labels.is_descending) => {
                faults.earlier.push(Finding::Fault(place.line, place, Fault::LabelsApart));
            }
            _ if self.purpose == Purpose::Log => {
                if self.boards == 0 && has_room && likeness.may_be_case() {
                    self.doubtful_rules.push(place);
                } else {
                    self.skipped_lines += 1;
                }
            }
            Stage::Opening { heading_seen: false } if likeness.is_heading() => {
                self.stage = Stage::Opening { heading_seen: true };
                faults.earlier.push(Finding::Warning(place, Fault::Heading));
            }
            Stage::Counted(_) if line.roles.divider && likeness.is_footer() => {
                self.set_aside_earlier(place, Fault::TrailingText, faults);
            }
            _ => {
                // It may have been meant as a board, which is then not missing as well.
                self.count_board();
                let (offset, fault) = line.fault_as_stray(&self.grammar, self.problem);
                faults.earlier.push(Finding::Fault(place.line, line.place_at(offset), fault));
            }
        }
    }

    /// Passes over an earlier line. The first of its kind gets the `warning`, and the rest are counted.
    pub(super) fn set_aside_earlier(
        &mut self,
        place: Spot,
        warning: Fault,
        faults: &mut LineFaults,
    ) {
        if self.is_new(warning) {
            faults.earlier.push(Finding::Warning(place, warning));
        } else {
            self.skipped_lines += 1;
        }
    }

    /// Rejects the lines above a board that may be empty boards. Ruled lines may be, if that board
    /// stands on one line with such strokes for blanks.
    #[cold]
    pub(super) fn settle_doubtful_lines(&mut self, faults: &mut LineFaults) {
        let habits = &self.assembler.habits;
        let has_strokes = habits.blank_sign.proven_bit() & Squares::RULE_LIKE != 0;
        for place in std::mem::take(&mut self.doubtful_rules) {
            if has_strokes && !habits.has_grids() {
                faults.earlier.push(Finding::Fault(place.line, place, Fault::BoardOrRule));
            } else {
                self.skipped_lines += 1;
            }
        }
        for place in std::mem::take(&mut self.empty_rows) {
            faults.earlier.push(Finding::Fault(place.line, place, Fault::EmptyBoardRow));
        }
    }
}
