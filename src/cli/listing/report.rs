//! The rows of a listing as they are finished, and its last line.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use serde_json::json;

use super::inputs::{Inputs, PassedOver};
use super::{Question, Row};
use crate::cli::driver;
use crate::cli::failure::{Exit, Failure, NOT_DONE, REJECTED, SUCCESS};
use crate::cli::progress::Progress;
use crate::cli::rows::{Facts, Line, RowFormat, RowWriter};
use crate::cli::terminal::{self, Format};
use crate::text::{Audience, Code, Diagnostic, plural, printable};

/// The `message` of a row that starts on `line`.
pub(crate) fn fault_message(fault: &Diagnostic, line: u64) -> String {
    let place =
        if fault.line() > line { format!("line {}: ", fault.line()) } else { String::new() };
    format!("{place}{}; {}", fault.message(), fault.help_for(Audience::Shell))
}

pub(super) struct RowReport<Q: Question> {
    question: Q,
    /// Takes the place of the writer.
    pub lone_view: Option<fn(&Q::Job) -> String>,
    writer: RowWriter,
    /// The form of what goes to standard error.
    notes: Format,
    progress: Progress,
    name: String,
    passed_over: Arc<Mutex<PassedOver>>,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    errors: u64,
    undecided: u64,
    has_warned: bool,
    has_told_of_loss: bool,
}

/// The lines of output that `row` gives.
pub(super) fn lines<'a, Q: Question>(
    question: &'a Q,
    row: &'a Row<Q::Job>,
    format: RowFormat,
) -> impl Iterator<Item = Line<'a, impl Facts + 'a>> {
    question.facts(row, format).enumerate().map(|(nth, facts)| {
        let (input_line, data) = row.data.of_move(nth, row.line);
        Line { origin: &row.origin, input_line, data, facts }
    })
}

impl<Q: Question> driver::Report<Row<Q::Job>> for RowReport<Q> {
    fn foresee(&mut self, rows: &[Row<Q::Job>]) {
        let format = self.writer.format;
        self.writer.foresee(rows.iter().flat_map(|row| lines(&self.question, row, format)));
    }

    fn add(&mut self, rows: Vec<Row<Q::Job>>) -> Result<ControlFlow<u8>, Failure> {
        rows.iter().try_for_each(|row| self.write(row))?;
        self.flush()?;
        self.progress.counts.boards.fetch_add(rows.len() as u64, Relaxed);
        rows.iter().for_each(|row| self.count(row));
        Ok(ControlFlow::Continue(()))
    }
}

impl<Q: Question> RowReport<Q> {
    pub fn new(
        question: Q,
        writer: RowWriter,
        notes: Format,
        progress: Progress,
        inputs: &Inputs,
    ) -> Self {
        let (name, passed_over, tally) =
            (inputs.name(), Arc::clone(&inputs.passed_over), Tally::default());
        RowReport { question, lone_view: None, writer, notes, progress, name, passed_over, tally }
    }

    #[inline]
    fn write(&mut self, row: &Row<Q::Job>) -> Result<(), Failure> {
        match (self.lone_view, &row.job) {
            (Some(show), Ok(job)) => terminal::print(show(job))?,
            (Some(_), Err(fault)) => Format::Text.error(&row.origin.file, fault),
            (None, _) => {
                for line in lines(&self.question, row, self.writer.format) {
                    self.writer.write(&line);
                    if self.writer.is_full() {
                        self.writer.flush(|text| terminal::print(text))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Counts a row that has been printed, and says what its fields cannot show.
    #[inline]
    fn count(&mut self, row: &Row<Q::Job>) {
        let (tally, file) = (&mut self.tally, &row.origin.file);
        match &row.job {
            Ok(job) => {
                tally.undecided += u64::from(Q::is_undecided(job));
                if !tally.has_warned
                    && let Some(warning) = Q::warning(job)
                {
                    tally.has_warned = true;
                    self.notes.warning(file, &warning.at(row.line, 0));
                }
            }
            Err(fault) => {
                tally.errors += 1;
                let is_loss =
                    [Code::NewField, Code::BadEncoding].map(Code::name).contains(&fault.code());
                if is_loss && self.lone_view.is_none() && !tally.has_told_of_loss {
                    tally.has_told_of_loss = true;
                    self.notes.error(file, fault);
                }
            }
        }
    }

    fn flush(&mut self) -> Result<(), Failure> {
        match self.lone_view {
            None => self.writer.flush(|text| terminal::print(text)),
            Some(_) => Ok(()),
        }
    }

    pub fn is_in_doubt(&self) -> bool {
        self.passed_over.lock().doubt.is_some()
    }

    pub fn finish(mut self) -> Exit {
        let is_refused_whole = self.is_in_doubt() && self.progress.counts.boards.load(Relaxed) == 0;
        if !is_refused_whole {
            self.flush()?;
        }
        let (passed_over, Tally { errors, undecided, .. }) = (self.passed_over.lock(), &self.tally);
        if let Some((file, doubt)) = &passed_over.doubt {
            self.notes.error(file, doubt);
        }
        if errors + undecided + passed_over.skipped_lines + passed_over.hidden_files > 0 {
            terminal::lines(&self.last_line(&passed_over));
        }
        Ok(match (errors, undecided) {
            _ if passed_over.doubt.is_some() => REJECTED,
            (0, 0) => SUCCESS,
            (0, _) => NOT_DONE,
            _ => REJECTED,
        })
    }

    fn last_line(&self, passed_over: &PassedOver) -> String {
        let PassedOver { skipped_lines, hidden_files, unread, .. } = passed_over;
        let Tally { errors, undecided, .. } = self.tally;
        let rows = self.progress.counts.boards.load(Relaxed);
        if self.notes == Format::Json {
            let mut counts = json!({ "rows": rows, "errors": errors, "undecided": undecided });
            if *skipped_lines > 0 {
                counts["skipped_lines"] = json!(skipped_lines);
            }
            if *hidden_files > 0 {
                counts["hidden_files"] = json!(hidden_files);
            }
            if !unread.is_empty() {
                let place =
                    |(file, line): &(String, u64)| json!({ "file": printable(file), "line": line });
                counts["unread_from"] = unread.iter().map(place).collect();
            }
            return counts.to_string();
        }
        let (name, rows) = (printable(&self.name), plural(rows, "row"));
        let mut line =
            format!("{name}: of {rows}, {errors} could not be read and {undecided} left undecided");
        if *skipped_lines > 0 {
            line += &format!("; skipped {} of other text", plural(*skipped_lines, "line"));
        }
        if *hidden_files > 0 {
            line += &format!("; skipped {}", plural(*hidden_files, "hidden file"));
        }
        if let [(file, first), others @ ..] = &unread[..] {
            let rest = format!("from line {first} of {} on", printable(file));
            line += &format!("; reading ended early, and nothing {rest} was read");
            if !others.is_empty() {
                line += &format!(", and likewise in {}", plural(others.len() as u64, "other file"));
            }
        }
        line
    }
}
