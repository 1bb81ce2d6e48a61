//! The lines of drawings: handing them to the assembler, and taking back what they turned out to be.

use super::outer_lines::HeadingDoubt;
use super::{Framing, Purpose, Stage};
use crate::buffers::Buffer;
use crate::text::input::Account;
use crate::text::read::admission::Written;
use crate::text::read::assembler::Assembled;
use crate::text::read::drawing::{DrawnLine, Roles};
use crate::text::read::line_faults::{Finding, LineFaults, Place};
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
        if self.purpose == Purpose::Contest && !faults.line.is_ended() {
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
        for (lines, found) in std::mem::take(&mut self.assembler.found) {
            let account = match found {
                Assembled::Border => Some(Account::Structure),
                Assembled::Stray(line) => self.read_stray(line, faults),
                Assembled::Refused(start, (place, fault)) => {
                    self.settle_doubtful_rules(faults);
                    self.count_board();
                    faults.earlier.push(Finding::Fault(start, place, fault));
                    Some(Account::Record)
                }
                Assembled::Board { first_row, written, empty_last_cell } => {
                    self.settle_doubtful_rules(faults);
                    let finding = match empty_last_cell {
                        Some(cell) if Some(cell.line) == self.unended_line => {
                            self.count_board();
                            Some(Finding::Fault(first_row.line, cell, Fault::CutCell))
                        }
                        _ => self.read_drawing(first_row, written),
                    };
                    faults.earlier.extend(finding);
                    Some(Account::Record)
                }
            };
            account.inspect(|&account| self.ledger.enter(lines, account));
        }
    }

    fn read_drawing(&mut self, first_row: Place, written: Written<Place>) -> Option<Finding> {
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

    /// `None` if only a later line can show what it is.
    fn read_stray(&mut self, line: DrawnLine, faults: &mut LineFaults) -> Option<Account> {
        let (likeness, place) = (self.grammar.likeness(line.span().text), line.place.clone());
        // To skip these would be to leave the columns of a drawing in the wrong order.
        if line.column_labels(&self.grammar).is_some_and(|labels| labels.is_descending) {
            faults.earlier.push(Finding::Fault(place.line, place, Fault::LabelsApart));
            return Some(Account::Record);
        }
        if self.purpose == Purpose::Log {
            let has_room = self.doubtful_rules.len() < Buffer::BlockLines.size();
            if self.boards == 0 && has_room && likeness.may_be_case() {
                self.doubtful_rules.push(place);
                return None;
            }
            return Some(Account::Skipped);
        }
        let warning = match self.stage {
            Stage::Opening { heading_seen: false } if likeness.is_heading() => Some(Fault::Heading),
            Stage::Counted(_) if line.roles.divider && likeness.is_footer() => {
                Some(Fault::TrailingText)
            }
            _ => None,
        };
        let Some(warning) = warning else {
            // It may have been meant as a board, which is then not missing as well.
            self.count_board();
            let (offset, fault) = line.fault_as_stray(&self.grammar, self.problem);
            faults.earlier.push(Finding::Fault(place.line, line.place_at(offset), fault));
            return Some(Account::Record);
        };
        if warning == Fault::Heading {
            self.stage = Stage::Opening { heading_seen: true };
        } else if !self.is_new(warning) {
            return Some(Account::Skipped);
        }
        faults.earlier.push(Finding::Warning(place, warning));
        Some(Account::Warned)
    }

    /// They may be empty boards if the first board stands on one line, with such strokes for blanks.
    #[cold]
    pub(super) fn settle_doubtful_rules(&mut self, faults: &mut LineFaults) {
        let has_strokes = self.assembler.blank_sign.proven_bit() & Squares::RULE_LIKE != 0;
        for place in std::mem::take(&mut self.doubtful_rules) {
            let lines = place.line..=place.line;
            if has_strokes && !self.assembler.has_grids() {
                self.ledger.enter(lines, Account::Record);
                faults.earlier.push(Finding::Fault(place.line, place, Fault::BoardOrRule));
            } else {
                self.ledger.enter(lines, Account::Skipped);
            }
        }
    }
}
