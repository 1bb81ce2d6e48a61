//! Text: all that default reading takes.

use std::io::{self, Read};
use std::ops::ControlFlow::{self, Continue};

use crate::buffers::Buffer;
use crate::records::formats::Input;
use crate::records::locating::Contents;
use crate::records::record::{Record, RecordBatch};
use crate::text::{Case, Diagnostic, Parser, Sink};

pub(crate) struct List {
    parser: Parser,
    /// The line on which the latest faulty record starts. Its further faults are dropped.
    last_fault: u64,
}

impl List {
    pub fn new(contents: &Contents, lines_above: u64) -> List {
        List { parser: contents.list_parser(lines_above), last_fault: 0 }
    }

    pub fn line(&self) -> u64 {
        self.parser.line()
    }

    /// Reads a little further, and says whether there may be more.
    pub fn read(
        &mut self,
        input: &mut Input<impl Read>,
        batch: &mut RecordBatch,
    ) -> io::Result<bool> {
        let mut sink = Collector { batch, last_fault: &mut self.last_fault };
        if input.peek_at(0)?.is_none() {
            self.parser.finish_decoded(&mut sink);
        } else {
            let step = input.unread_length().min(Buffer::ShortStep.size());
            self.parser.feed_decoded(input.unread(..step), input.encoding(), &mut sink);
            input.consume_uncounted(step);
            if self.parser.is_stopped() {
                input.give_up(self.parser.line());
            }
        }
        input.skipped_lines += self.parser.take_skipped_lines();
        Ok(!self.parser.is_stopped())
    }
}

struct Collector<'a> {
    batch: &'a mut RecordBatch,
    last_fault: &'a mut u64,
}

impl Sink for Collector<'_> {
    fn case(&mut self, case: Case) -> ControlFlow<()> {
        self.batch.records.push(Record::of_board(case.line, Ok(case.board)));
        Continue(())
    }

    fn warning(&mut self, warning: Diagnostic) {
        self.batch.warnings.push(warning);
    }

    fn fault(&mut self, start: u64, describe: impl FnOnce() -> Diagnostic) -> ControlFlow<()> {
        if std::mem::replace(self.last_fault, start) != start {
            self.batch.records.push(Record::of_board(start, Err(describe())));
        }
        Continue(())
    }
}
