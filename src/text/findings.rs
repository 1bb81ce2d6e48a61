//! The faults and warnings of one line. This is the only place where strictness has an effect.

use super::characters::is_padding;
use super::fault::Fault;
use super::lines::{Line, LineEnd};

/// Part of a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span<'a> {
    pub text: &'a [char],
    /// Where `text` begins in its line.
    pub start: usize,
}

impl<'a> Span<'a> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn skip(self, count: usize) -> Span<'a> {
        Span { text: &self.text[count..], start: self.start + count }
    }

    /// This span from its first character that fails `test`.
    pub fn skip_while(self, test: impl Fn(char) -> bool) -> Span<'a> {
        self.skip(self.text.iter().take_while(|&&character| test(character)).count())
    }

    /// Each character, with its offset in the line.
    pub fn characters(self) -> impl Iterator<Item = (usize, char)> + 'a {
        (self.start..).zip(self.text.iter().copied())
    }

    /// The first character that passes `test`, with its offset in the line.
    pub fn find(self, test: impl Fn(char) -> bool) -> Option<(usize, char)> {
        self.characters().find(|&(_, character)| test(character))
    }
}

#[derive(Debug)]
pub(super) struct Findings {
    strict: bool,
    /// With their offsets in the line.
    pub faults: Vec<(usize, Fault)>,
    pub warning: Option<(usize, Fault)>,
}

impl Findings {
    pub fn new(strict: bool) -> Findings {
        Findings { strict, faults: Vec::new(), warning: None }
    }

    /// Notes what no reading accepts.
    pub fn reject(&mut self, offset: usize, fault: Fault) {
        let later = self.faults.partition_point(|&(earlier, _)| earlier <= offset);
        self.faults.insert(later, (offset, fault));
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

    /// Reads what `line` holds inside its white space with `read`, and notes what is around it.
    ///
    /// Returns what `read` does, unless the line turns out to have a fault.
    pub fn read_line<T>(
        &mut self,
        line: &Line<'_>,
        read: impl FnOnce(Span<'_>, &mut Findings) -> Option<T>,
    ) -> Option<T> {
        if line.end == LineEnd::TooLong {
            self.reject(line.text.len(), Fault::LineTooLong);
            return None;
        }
        let trailing = line.text.iter().rev().take_while(|&&last| is_padding(last)).count();
        let content = Span { text: &line.text[..line.text.len() - trailing], start: 0 }
            .skip_while(is_padding);
        let value = read(content, self);
        if let Some((offset, broken)) = line.undecodable {
            // Whatever else was found may be only an effect of this.
            (self.faults, self.warning) = (vec![(offset, Fault::Undecodable(broken))], None);
        }
        if !content.text.is_empty() {
            let padding = [(0, content.start > 0), (content.end(), trailing > 0)];
            for (offset, _) in padding.into_iter().filter(|&(_, present)| present) {
                self.tolerate(offset, Fault::ExtraSpace(line.text[offset]));
            }
        }
        if line.follows_byte_order_mark && self.strict {
            self.faults.insert(0, (0, Fault::ByteOrderMark));
        }
        if line.end == LineEnd::ControlZ {
            self.tolerate(line.text.len(), Fault::ControlZ);
        }
        value.filter(|_| self.faults.is_empty())
    }
}
