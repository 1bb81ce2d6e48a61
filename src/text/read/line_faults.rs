//! The faults and warnings that one line brings to light.

use super::lines::{Line, LineEnd, Span};
use crate::text::report::{Diagnostic, Fault};

/// A spot on a line, kept because only a later line can show whether it is a fault.
#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    pub line: u64,
    pub offset: usize,
    pub text: Vec<char>,
}

impl Place {
    pub fn describe(&self, fault: Fault) -> Diagnostic {
        fault.describe().at(self.line, self.offset).quoting(&self.text)
    }
}

/// A fault that has a place of its own, usually on an earlier line.
#[derive(Debug)]
pub(super) struct PlacedFault {
    /// The line on which the board at fault begins.
    pub start: u64,
    pub place: Place,
    pub fault: Fault,
}

#[derive(Debug)]
pub(super) struct LineFaults<'a> {
    pub line: &'a Line<'a>,
    strict: bool,
    /// With their offsets in the line.
    pub found: Vec<(usize, Fault)>,
    pub warning: Option<(usize, Fault)>,
    pub placed: Vec<PlacedFault>,
    /// The first line of the grid that this line belongs to.
    pub grid_start: Option<u64>,
}

impl<'a> LineFaults<'a> {
    pub fn new(line: &'a Line<'a>, strict: bool) -> LineFaults<'a> {
        LineFaults {
            line,
            strict,
            found: Vec::new(),
            warning: None,
            placed: Vec::new(),
            grid_start: None,
        }
    }

    /// The spot at `offset` on this line.
    pub fn place(&self, offset: usize) -> Place {
        Place { line: self.line.number, offset, text: self.line.text.to_vec() }
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty() && self.warning.is_none() && self.placed.is_empty()
    }

    /// Notes what no reading accepts.
    #[cold]
    pub fn reject(&mut self, offset: usize, fault: Fault) {
        let later = self.found.partition_point(|&(earlier, _)| earlier <= offset);
        self.found.insert(later, (offset, fault));
    }

    /// The same for a fault elsewhere, in the board that begins on line `start`.
    #[cold]
    pub fn reject_at(&mut self, start: u64, place: Place, fault: Fault) {
        self.placed.push(PlacedFault { start, place, fault });
    }

    /// Notes what only default reading accepts.
    pub fn tolerate(&mut self, offset: usize, fault: Fault) {
        if self.strict {
            self.reject(offset, fault);
        }
    }

    /// Notes what only default reading accepts, and that with a warning.
    pub fn warn(&mut self, offset: usize, fault: Fault) {
        if self.strict {
            self.reject(offset, fault);
        } else {
            self.warning = Some((offset, fault));
        }
    }

    /// Reads what the line holds inside its padding with `read`, and notes what is around it.
    ///
    /// Returns what `read` does, unless the line turns out to have a fault.
    #[inline(always)]
    pub fn read_line<T>(
        &mut self,
        content: Span<'_>,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let line = self.line;
        if line.end == LineEnd::TooLong {
            self.reject(line.text.len(), Fault::LineTooLong);
            return None;
        }
        let value = read(self);
        if let Some((offset, broken)) = line.undecodable {
            // Whatever else was found may be only an effect of this.
            (self.found, self.warning) = (vec![(offset, Fault::Undecodable(broken))], None);
        }
        if self.strict {
            self.note_surroundings(content);
        }
        value.filter(|_| self.found.is_empty())
    }

    fn note_surroundings(&mut self, content: Span<'_>) {
        let line = self.line;
        if !content.text.is_empty() {
            let padding =
                [(0, content.start > 0), (content.end(), content.end() < line.text.len())];
            for (offset, _) in padding.into_iter().filter(|&(_, present)| present) {
                self.reject(offset, Fault::ExtraSpace(line.text[offset]));
            }
        }
        if line.follows_byte_order_mark {
            self.found.insert(0, (0, Fault::ByteOrderMark));
        }
        if line.end == LineEnd::ControlZ {
            self.reject(line.text.len(), Fault::ControlZ);
        }
    }
}
