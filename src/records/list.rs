//! Text: all that default reading takes.

use std::io::{self, Read};
use std::ops::ControlFlow::{self, Continue};

use super::input::Input;
use super::record::{Batch, Record, RecordOptions};
use crate::buffers::Buffer;
use crate::problem::Problem;
use crate::text::{Case, Diagnostic, Parser, ReadOptions, Sink};

pub(super) struct List {
    parser: Parser,
    /// The line on which the latest faulty record starts. Its further faults are dropped.
    last_fault: u64,
}

impl List {
    pub fn new(options: &RecordOptions) -> List {
        // This problem admits every board, and once it is named, either blank and either close.
        let reading =
            ReadOptions { problem: Some(Problem::FinalState), strict: false, size: options.size };
        let parser = Parser::with_marks(reading, options.marks.clone());
        List { parser: parser.for_records(options.skip_text), last_fault: 0 }
    }

    /// Reads a little further, and says whether there may be more.
    pub fn read(&mut self, input: &mut Input<impl Read>, batch: &mut Batch) -> io::Result<bool> {
        let mut sink = Collector { batch, last_fault: &mut self.last_fault };
        if input.peek()?.is_none() {
            self.parser.finish_decoded(&mut sink);
        } else {
            let step = input.unread_length().min(Buffer::ShortStep.size());
            self.parser.feed_decoded(input.unread(..step), input.encoding(), &mut sink);
            input.consume_uncounted(step);
            if self.parser.is_stopped() {
                input.give_up(self.parser.line());
            }
        }
        input.ledger.append(self.parser.ledger());
        Ok(!self.parser.is_stopped())
    }

    /// How many boards, and how many faults, the opening lines of an input hold.
    pub fn survey(options: &RecordOptions, opening: &[u8]) -> (usize, usize) {
        let (mut list, mut batch) = (List::new(options), Batch::default());
        let mut sink = Collector { batch: &mut batch, last_fault: &mut list.last_fault };
        list.parser.feed(opening, &mut sink);
        // Blank lines end any drawing that is still held.
        list.parser.feed(b"\n\n\n", &mut sink);
        let boards = batch.records.iter().filter(|record| record.board.is_ok()).count();
        (boards, batch.records.len() - boards)
    }
}

struct Collector<'a> {
    batch: &'a mut Batch,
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
