//! The rows of a listing as they are finished, and its last line.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::json;

use super::inputs::{Inputs, PassedOver};
use super::{Question, Row};
use crate::cli::driver;
use crate::cli::failure::{Exit, Failure, NOT_DONE, REJECTED, SUCCESS};
use crate::cli::progress::Progress;
use crate::cli::rows::{Facts, Line, RowFormat, RowWriter};
use crate::cli::terminal::{self, Format, Severity};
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
    lone_view: Option<fn(&Q::Job) -> String>,
    writer: RowWriter,
    format: RowFormat,
    /// The form of what goes to standard error.
    notes: Format,
    progress: Progress,
    name: String,
    passed_over: Arc<Mutex<PassedOver>>,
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
        self.writer.foresee(rows.iter().flat_map(|row| lines(&self.question, row, self.format)));
    }

    fn add(&mut self, rows: Vec<Row<Q::Job>>) -> Result<ControlFlow<u8>, Failure> {
        let mut remarks = Vec::new();
        for row in &rows {
            match (self.lone_view, &row.job) {
                (Some(show), Ok(job)) => terminal::print(show(job))?,
                (Some(_), Err(fault)) => {
                    terminal::diagnose(&row.origin.file, Severity::Error, fault)
                }
                (None, _) => {
                    for line in lines(&self.question, row, self.format) {
                        self.writer.write(&line);
                        if self.writer.is_full() {
                            self.writer.flush(|text| terminal::print(text))?;
                        }
                    }
                }
            }
            let job = match &row.job {
                Ok(job) => job,
                Err(fault) => {
                    self.errors += 1;
                    // Data that is lost cannot be seen in its row, so the first loss is said aloud.
                    let is_loss =
                        [Code::NewField, Code::BadEncoding].map(Code::name).contains(&fault.code());
                    if is_loss
                        && self.lone_view.is_none()
                        && !std::mem::replace(&mut self.has_told_of_loss, true)
                    {
                        remarks.push((row, Severity::Error, fault.clone()));
                    }
                    continue;
                }
            };
            self.undecided += u64::from(Q::is_undecided(job));
            if !self.has_warned
                && let Some(warning) = Q::warning(job)
            {
                self.has_warned = true;
                remarks.push((row, Severity::Warning, warning.at(row.line, 0)));
            }
        }
        self.flush()?;
        self.progress.counts.boards.fetch_add(rows.len() as u64, Relaxed);
        for (row, severity, remark) in remarks {
            terminal::diagnose_as(self.notes, &row.origin.file, severity, &remark);
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl<Q: Question> RowReport<Q> {
    pub fn new(
        question: Q,
        writer: RowWriter,
        format: RowFormat,
        notes: Format,
        progress: Progress,
        inputs: &Inputs,
    ) -> RowReport<Q> {
        let (name, passed_over) = (inputs.name(), Arc::clone(&inputs.passed_over));
        RowReport {
            question,
            lone_view: None,
            writer,
            format,
            notes,
            progress,
            name,
            passed_over,
            errors: 0,
            undecided: 0,
            has_warned: false,
            has_told_of_loss: false,
        }
    }

    pub fn show_alone(&mut self, view: fn(&Q::Job) -> String) {
        self.lone_view = Some(view);
    }

    fn flush(&mut self) -> Result<(), Failure> {
        if self.lone_view.is_none() {
            self.writer.flush(|text| terminal::print(text))
        } else {
            Ok(())
        }
    }

    pub fn is_in_doubt(&self) -> bool {
        self.passed_over.lock().unwrap_or_else(PoisonError::into_inner).doubt.is_some()
    }

    pub fn finish(mut self) -> Exit {
        let is_refused_whole = self.is_in_doubt() && self.progress.counts.boards.load(Relaxed) == 0;
        if !is_refused_whole {
            self.flush()?;
        }
        let passed_over = self.passed_over.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((file, doubt)) = &passed_over.doubt {
            terminal::diagnose_as(self.notes, file, Severity::Error, doubt);
        }
        if self.errors + self.undecided + passed_over.skipped_lines + passed_over.hidden_files > 0 {
            terminal::lines(&self.last_line(&passed_over));
        }
        Ok(match (self.errors, self.undecided) {
            _ if passed_over.doubt.is_some() => REJECTED,
            (0, 0) => SUCCESS,
            (0, _) => NOT_DONE,
            _ => REJECTED,
        })
    }

    fn last_line(
        &self,
        PassedOver { skipped_lines, hidden_files, unread, .. }: &PassedOver,
    ) -> String {
        let (errors, undecided) = (self.errors, self.undecided);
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
        if let [(file, first_unread), others @ ..] = &unread[..] {
            line += &format!(
                "; reading ended early, and nothing from line {first_unread} of {} on was read",
                printable(file)
            );
            if !others.is_empty() {
                line += &format!(", and likewise in {}", plural(others.len() as u64, "other file"));
            }
        }
        line
    }
}
