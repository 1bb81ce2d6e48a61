//! The faults and warnings that one line brings to light.

use super::options::Case;
use super::span::Span;
use super::spelling::Miss;
use crate::text::input::{Line, LineEnd};
use crate::text::report::{Diagnostic, Fault};

/// A spot on a line, kept because only a later line can show whether it is a fault.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spot {
    pub line: u64,
    pub offset: usize,
    pub text: Vec<char>,
}

impl Spot {
    pub fn describe(&self, fault: Fault) -> Diagnostic {
        fault.describe().at(self.line, self.offset).quoting(&self.text)
    }
}

/// What held lines have turned out to be.
#[derive(Debug)]
pub(super) enum Finding {
    Case(Case),
    /// With the line on which the board at fault begins.
    Fault(u64, Spot, Fault),
    Warning(Spot, Fault),
}

#[derive(Debug)]
pub(super) struct LineFaults<'a> {
    pub line: &'a Line<'a>,
    strict: bool,
    /// With their offsets in the line.
    pub found: Vec<(usize, Fault)>,
    pub warning: Option<(usize, Fault)>,
    /// These come before anything that is found in the line itself.
    pub earlier: Vec<Finding>,
    /// Whether the line is held as part of a drawing, which has taken over its faults.
    is_held: bool,
}

impl<'a> LineFaults<'a> {
    pub fn new(line: &'a Line<'a>, strict: bool) -> LineFaults<'a> {
        let (found, earlier) = (Vec::new(), Vec::new());
        LineFaults { line, strict, found, warning: None, earlier, is_held: false }
    }

    /// The spot at `offset` on this line.
    pub fn place(&self, offset: usize) -> Spot {
        Spot { line: self.line.number, offset, text: self.line.text.to_vec() }
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty() && self.warning.is_none() && self.earlier.is_empty()
    }

    /// Notes what no reading accepts.
    #[cold]
    pub fn reject(&mut self, offset: usize, fault: Fault) {
        let later = self.found.partition_point(|&(earlier, _)| earlier <= offset);
        self.found.insert(later, (offset, fault));
    }

    /// The first fault so far, for a drawing that will report it when it is whole.
    pub fn hand_over(&mut self) -> Option<Miss> {
        self.is_held = true;
        let first = std::mem::take(&mut self.found).first().copied();
        self.undecodable().or(first)
    }

    fn undecodable(&self) -> Option<Miss> {
        self.line.undecodable.map(|(offset, broken)| (offset, Fault::Undecodable(broken)))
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
        let value = read(self);
        if let Some(broken) = self.undecodable().filter(|_| !self.is_held) {
            // Whatever else was found may be only an effect of this.
            (self.found, self.warning) = (vec![broken], None);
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
