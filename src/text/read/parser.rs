//! The incremental parser: bytes in, cases and diagnostics out.

use std::ops::ControlFlow::{self, Break, Continue};

use super::fast;
use super::framing::{Framing, Purpose};
use super::line_faults::{Finding, LineFaults};
use super::marks::Marks;
use super::options::{Case, ReadOptions};
use super::pattern::{Pattern, Recent};
use crate::buffers::Buffer;
use crate::game::ClassicBoard;
use crate::problem::Problem;
use crate::text::input::{Decoder, Encoding, Line, LineEnd, Lines};
use crate::text::report::{Diagnostic, Fault};

/// Receives what the parser finds, in the order of the input. `Break` stops the parser for good.
/// What a sink does not ask for is discarded.
pub trait Sink {
    fn case(&mut self, _case: Case) -> ControlFlow<()> {
        Continue(())
    }

    /// Takes boards from consecutive lines for as long as they are boards and the statement of
    /// `problem` admits them, and says how many it took. The rest are read again, one by one.
    ///
    /// A sink that has a table of answers can replace this, and admit and answer in one look-up.
    fn run(
        &mut self,
        problem: Problem,
        first_line: u64,
        boards: impl ExactSizeIterator<Item = Option<ClassicBoard>>,
    ) -> usize {
        self.take_one_by_one(problem, first_line, boards)
    }

    /// What [`run`](Self::run) does unless it is replaced.
    fn take_one_by_one(
        &mut self,
        problem: Problem,
        first_line: u64,
        boards: impl Iterator<Item = Option<ClassicBoard>>,
    ) -> usize {
        let admitted =
            boards.map_while(|board| Some(board?.board()).filter(|&board| problem.admits(board)));
        admitted
            .zip(first_line..)
            .map(|(board, line)| self.case(Case { problem, board, line }))
            .count()
    }

    fn warning(&mut self, _warning: Diagnostic) {}

    /// A fault in the board, or other line, that begins on line `start`.
    fn fault(&mut self, _start: u64, _describe: impl FnOnce() -> Diagnostic) -> ControlFlow<()> {
        Continue(())
    }
}

/// For a caller who only asks what the problem is, or where the input closes.
impl Sink for () {}

#[derive(Debug)]
pub struct Parser {
    options: ReadOptions,
    decoder: Decoder,
    lines: Lines,
    framing: Framing,
    has_fast_path: bool,
    stopped: bool,
}

impl Parser {
    pub fn new(options: ReadOptions) -> Parser {
        Parser::with_marks(options, Marks::default())
    }

    pub fn with_marks(options: ReadOptions, marks: Marks) -> Parser {
        let (framing, decoder, lines) =
            (Framing::new(options, marks), Decoder::default(), Lines::default());
        Parser { options, decoder, lines, framing, has_fast_path: true, stopped: false }
    }

    /// This parser, for a list in which a fault costs only its own board. It may also skip the lines
    /// that are no case. Its first line follows the `lines_above`.
    pub(crate) fn for_records(mut self, skips_text: bool, lines_above: u64) -> Parser {
        self.lines.skip(lines_above, b"\n");
        self.framing.purpose = if skips_text { Purpose::Log } else { Purpose::Records };
        self
    }

    /// How many lines were skipped with no warning, since this was last asked.
    pub(crate) fn take_skipped_lines(&mut self) -> u64 {
        std::mem::take(&mut self.framing.skipped_lines)
    }

    /// The number of the line that is being read.
    pub(crate) fn line(&self) -> u64 {
        self.lines.next_number()
    }

    /// A parser that reads every line by the general stages, to test the fast paths against.
    #[cfg(feature = "fuzzing")]
    pub fn without_fast_path(options: ReadOptions) -> Parser {
        Parser { has_fast_path: false, ..Parser::new(options) }
    }

    /// The memory held for the current line, in characters.
    #[cfg(feature = "fuzzing")]
    pub fn capacity(&self) -> usize {
        self.lines.capacity()
    }

    pub fn problem(&self) -> Option<Problem> {
        self.framing.problem()
    }

    /// Whether `end`, or the last counted board, has been read.
    pub fn is_closed(&self) -> bool {
        self.framing.is_closed()
    }

    /// Whether further input would be ignored.
    pub fn is_stopped(&self) -> bool {
        self.stopped
    }

    /// Reads the next chunk of the input, which may be cut at any byte.
    pub fn feed(&mut self, bytes: &[u8], sink: &mut impl Sink) {
        self.decode_and_feed(bytes, false, sink);
    }

    fn decode_and_feed(&mut self, bytes: &[u8], is_last: bool, sink: &mut impl Sink) {
        let mut decoder = std::mem::take(&mut self.decoder);
        let (decoded, encoding) = decoder.decode(bytes, is_last);
        self.feed_decoded(decoded, encoding, sink);
        self.decoder = decoder;
    }

    /// The same for a caller who has a decoder of its own.
    pub(crate) fn feed_decoded(
        &mut self,
        mut bytes: &[u8],
        encoding: Encoding,
        sink: &mut impl Sink,
    ) {
        self.lines.encoding = encoding;
        let mut recent = Recent::default();
        while !self.stopped {
            while self.read_run(&mut bytes, sink) {
                recent = Recent::default();
            }
            let Some(line) = self.lines.next(&mut bytes) else {
                self.stopped = self.lines.is_endless();
                return;
            };
            let is_fatal = line.end == LineEnd::TooLong && self.framing.purpose == Purpose::Contest;
            match read_line(&line, &mut self.framing, sink) {
                Break(()) => self.stopped = true,
                Continue(_) if is_fatal => self.stopped = true,
                Continue(Heard::Nothing) => {}
                Continue(Heard::Remark) => recent = Recent::default(),
                Continue(Heard::Case(case)) => {
                    if let Some(pattern) = recent.note(case, bytes) {
                        self.read_alike(pattern, &mut bytes, sink);
                        recent = Recent::default();
                    }
                }
            }
        }
    }

    /// Ends the input.
    pub fn finish(&mut self, sink: &mut impl Sink) {
        self.decode_and_feed(&[], true, sink);
        self.finish_decoded(sink);
    }

    /// The same after [`feed_decoded`](Self::feed_decoded).
    pub(crate) fn finish_decoded(&mut self, sink: &mut impl Sink) {
        if std::mem::replace(&mut self.stopped, true) {
            return;
        }
        if let Some(line) = self.lines.finish()
            && (read_line(&line, &mut self.framing, sink).is_break()
                || line.end == LineEnd::TooLong)
        {
            return;
        }
        let (number, offset) = self.lines.end_of_input();
        let end = Line::at_end(number);
        let mut faults = LineFaults::new(&end, self.options.strict);
        self.framing.finish(offset, &mut faults);
        let _ = report(faults, sink);
    }

    /// Takes plain boards by the fast path, and says whether there were any.
    #[inline]
    fn read_run(&mut self, bytes: &mut &[u8], sink: &mut impl Sink) -> bool {
        let Some((problem, room)) = self.framing.room_for_plain_boards() else { return false };
        let may_follow_mark = self.lines.next_number() == 1 && self.options.strict;
        if !self.has_fast_path || may_follow_mark || !self.lines.align(bytes) {
            return false;
        }
        let Some(stride) = fast::stride(problem, !self.options.strict, bytes) else { return false };
        let (most, first_line) =
            (room.min(Buffer::RunBoards.size() as u64) as usize, self.lines.next_number());
        let read_lines = match (problem, stride) {
            (Problem::Winner, 10) => read_plain_lines::<true, 10>,
            (Problem::Winner, _) => read_plain_lines::<true, 11>,
            (Problem::FinalState, 10) => read_plain_lines::<false, 10>,
            (Problem::FinalState, _) => read_plain_lines::<false, 11>,
        };
        let count = read_lines(bytes, most, first_line, sink);
        if count > 0 {
            let taken;
            (taken, *bytes) = bytes.split_at(count * stride);
            self.framing.assembler.note_boards_on_lines(count);
            self.framing.count_skipped(count as u64, taken);
            self.lines.skip(count as u64, taken);
        }
        count > 0
    }

    /// Takes the boards that follow `pattern`.
    #[inline(never)]
    fn read_alike(&mut self, mut pattern: Pattern<'_>, bytes: &mut &[u8], sink: &mut impl Sink) {
        // Strict reading minds the case of a letter, which a pattern does not.
        let room = self.framing.room().filter(|_| self.has_fast_path && !self.options.strict);
        let (before, mut count) = (*bytes, 0);
        while count < room.unwrap_or(0)
            && !self.stopped
            && let Some(case) = pattern.next(bytes)
        {
            (self.stopped, count) = (sink.case(case).is_break(), count + 1);
        }
        let taken = &before[..before.len() - bytes.len()];
        self.lines.skip(count * pattern.lines, taken);
        self.framing.count_skipped(count, taken);
    }
}

/// A loop of its own for each pairing, in which the tables and the stride are constants. Inlined
/// beside the general stages, it would run short of registers.
#[inline(never)]
fn read_plain_lines<const IS_WINNER: bool, const STRIDE: usize>(
    bytes: &[u8],
    most: usize,
    first_line: u64,
    sink: &mut impl Sink,
) -> usize {
    let problem = if IS_WINNER { Problem::Winner } else { Problem::FinalState };
    sink.run(problem, first_line, fast::read_lines::<STRIDE>(problem, bytes, most))
}

/// What the sink was told about one line.
enum Heard {
    Nothing,
    /// A case, and nothing else.
    Case(Case),
    /// A fault or a warning.
    Remark,
}

#[inline(always)]
fn read_line(
    line: &Line<'_>,
    framing: &mut Framing,
    sink: &mut impl Sink,
) -> ControlFlow<(), Heard> {
    let mut faults = LineFaults::new(line, framing.grammar.strict);
    let content = framing.grammar.content(line);
    if line.end == LineEnd::TooLong {
        framing.end_block(0, &mut faults);
        framing.assembler.lose_count_of_rows();
        faults.reject(line.text.len(), Fault::LineTooLong);
        report(faults, sink)?;
        return Continue(Heard::Remark);
    }
    let skipped_before = framing.skipped_lines;
    let case = faults.read_line(content, |faults| {
        if content.text.is_empty() && line.exists() {
            faults.tolerate(0, Fault::BlankLine);
        } else if !content.text.is_empty() && !line.is_ended() {
            faults.tolerate(line.text.len(), Fault::MissingNewline);
        }
        if line.end == LineEnd::CarriageReturn {
            faults.tolerate(line.text.len(), Fault::CarriageReturn);
        }
        framing.read(content, faults)
    });
    let heard = match (case, &faults.earlier[..]) {
        _ if !faults.found.is_empty() || faults.warning.is_some() => Heard::Remark,
        // A pattern must not take in lines that are counted.
        _ if framing.skipped_lines > skipped_before => Heard::Remark,
        (None, []) => Heard::Nothing,
        (Some(case), []) | (None, &[Finding::Case(case)]) => Heard::Case(case),
        _ => Heard::Remark,
    };
    if !faults.is_empty() {
        report(faults, sink)?;
    }
    if let Some(case) = case {
        sink.case(case)?;
    }
    Continue(heard)
}

fn report(faults: LineFaults, sink: &mut impl Sink) -> ControlFlow<()> {
    for finding in faults.earlier {
        match finding {
            Finding::Case(case) => sink.case(case)?,
            Finding::Fault(start, place, fault) => sink.fault(start, || place.describe(fault))?,
            Finding::Warning(place, fault) => sink.warning(place.describe(fault)),
        }
    }
    let &Line { number, text, .. } = faults.line;
    let describe =
        |(offset, fault): (usize, Fault)| fault.describe().at(number, offset).quoting(text);
    if let Some(warning) = faults.warning {
        sink.warning(describe(warning));
    }
    faults.found.into_iter().try_for_each(|fault| sink.fault(number, || describe(fault)))
}
