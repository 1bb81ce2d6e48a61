//! The files of a listing, read one after another.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use walkdir::WalkDir;

use super::{Question, Row};
use crate::cli::driver::Batch;
use crate::cli::failure::Failure;
use crate::cli::input::Input;
use crate::cli::progress::Counts;
use crate::cli::rows::{Origin, UserColumns};
use crate::cli::terminal::{self, Format, Severity};
use crate::records::{BoardReader, Columns, InputKind, OpenError, RecordOptions, UserData};
use crate::text::{Audience, Code, Diagnostic};

type Reader = BoardReader<Counted>;

/// What reading passed over.
#[derive(Default)]
pub(super) struct PassedOver {
    pub skipped_lines: u64,
    /// Those in folders, with a hidden subfolder as one.
    pub hidden_files: u64,
    /// Each file in which reading had to end early, with the line.
    pub unread: Vec<(String, u64)>,
}

pub(super) struct Inputs {
    paths: Vec<PathBuf>,
    /// Stands for the only path, until it is opened.
    given: Option<Input>,
    are_typed: bool,
    are_several: bool,
    reading: RecordOptions,
    /// The form of what goes to standard error.
    notes: Format,
    counts: Arc<Counts>,
    columns: UserColumns,
    /// The first input, once it is open.
    first: Option<Result<Reader, OpenError>>,
    pub passed_over: Arc<Mutex<PassedOver>>,
}

impl Inputs {
    /// A folder stands for the files in it and below, by name, less the hidden ones.
    pub fn find(
        named: &[PathBuf],
        given: Option<Input>,
        reading: RecordOptions,
        notes: Format,
    ) -> Result<Inputs, Failure> {
        let (mut paths, mut passed_over) = (Vec::new(), PassedOver::default());
        for path in named {
            if path.is_dir() {
                paths.extend(files_in(path, notes, &mut passed_over)?);
            } else {
                // A mistyped name is better found now than after the files before it.
                if path != Path::new("-") {
                    path.metadata().map_err(Failure::io("read", path.display()))?;
                }
                paths.push(path.clone());
            }
        }
        let default = given.as_ref().map_or("-", |given| &given.name).into();
        Ok(Inputs {
            are_several: paths != named || named.len() > 1,
            paths: if named.is_empty() { vec![default] } else { paths },
            given,
            are_typed: false,
            reading,
            notes,
            counts: Arc::default(),
            columns: UserColumns::default(),
            first: None,
            passed_over: Arc::new(Mutex::new(passed_over)),
        })
    }

    pub fn are_several(&self) -> bool {
        self.are_several
    }

    pub fn are_typed(&self) -> bool {
        self.are_typed
    }

    /// For the last line on standard error.
    pub fn name(&self) -> String {
        match &self.paths[..] {
            [only] => Input::name_of(only),
            paths => format!("{} files", paths.len()),
        }
    }

    pub fn total_bytes(&self) -> Option<u64> {
        let length = |path: &PathBuf| {
            path.metadata().ok().filter(|about| about.is_file()).map(|about| about.len())
        };
        self.paths.iter().map(length).sum()
    }

    /// Opens the first input, and gives the columns of them all. `None` if the only input is
    /// malformed, which has then been said.
    pub fn open(&mut self, counts: &Arc<Counts>) -> Result<Option<UserColumns>, Failure> {
        // A pipe can be opened only once, so the columns of a later one are not known beforehand.
        let mut later = Vec::new();
        let paths = self.paths.clone();
        for path in paths[1..].iter().filter(|path| path.is_file()) {
            later.extend(self.open_one(path)?.map(|reader| reader.columns()));
        }
        self.counts = Arc::clone(counts);
        let (first, name) = (self.open_one(&paths[0])?, Input::name_of(&paths[0]));
        let in_words = |why: &Diagnostic| {
            format!("{name}: {}; {}", why.message(), why.help_for(Audience::Shell))
        };
        match &first {
            Ok(reader) => self.columns.add(&reader.columns()),
            Err(_) if self.are_several => {}
            Err(OpenError::NoBoards(why)) => return Err(Failure::Rejected(in_words(why))),
            Err(OpenError::BadOption(why)) => return Err(Failure::Usage(in_words(why))),
            Err(OpenError::Malformed(fault)) => {
                terminal::diagnose_as(self.notes, &name, Severity::Error, fault);
                return Ok(None);
            }
            Err(OpenError::Io(_)) => {}
        }
        later.iter().for_each(|columns| self.columns.add(columns));
        self.first = Some(first);
        Ok(Some(self.columns.clone()))
    }

    fn open_one(&mut self, path: &Path) -> Result<Result<Reader, OpenError>, Failure> {
        let input = self.given.take().map_or_else(|| Input::open(Some(path)), Ok)?;
        let mut reading = self.reading.clone();
        self.are_typed |= input.is_terminal;
        // Recognising a table takes many lines, and someone who types wants an answer to each.
        if input.is_terminal && !reading.names_a_column() {
            reading.kind.get_or_insert(InputKind::Text);
        }
        let name = input.name.clone();
        match Reader::open(Counted { input, counts: Arc::clone(&self.counts) }, &reading) {
            Err(OpenError::Io(cause)) => Err(Failure::io("read", name)(cause)),
            opened => Ok(opened),
        }
    }

    /// The rows of every input. Among several, one that cannot be opened is one row with the cause.
    pub fn into_rows<Q: Question>(
        mut self,
        question: Q,
    ) -> impl Iterator<Item = Batch<Row<Q::Job>>> {
        let mut paths = std::mem::take(&mut self.paths).into_iter();
        let mut current: Option<(Reader, Arc<Origin>)> = None;
        let mut next_batch = move || loop {
            if let Some((reader, origin)) = &mut current {
                if let Some(rows) = self.read_rows(reader, origin, &question)? {
                    return Ok(Some(rows));
                }
                current = None;
            }
            let Some(path) = paths.next() else { return Ok(None) };
            let opened = self.first.take().map_or_else(|| self.open_one(&path), Ok)?;
            let origin = |columns: &Columns| {
                Arc::new(Origin::new(Input::name_of(&path), columns, &self.columns))
            };
            match opened {
                Ok(reader) => {
                    let origin = origin(&reader.columns());
                    if let Some(note) = reader.note() {
                        terminal::note(self.notes, &origin.file, self.are_several, note);
                    }
                    current = Some((reader, origin));
                }
                Err(OpenError::Io(cause)) => {
                    return Err(Failure::io("read", path.display())(cause));
                }
                Err(
                    OpenError::Malformed(why)
                    | OpenError::NoBoards(why)
                    | OpenError::BadOption(why),
                ) => {
                    let (origin, line) = (origin(&Columns::default()), why.line().max(1));
                    self.note_unread(&origin, 1);
                    return Ok(Some(vec![Row {
                        origin,
                        line,
                        job: Err(why),
                        data: UserData::None,
                    }]));
                }
            }
        };
        std::iter::from_fn(move || next_batch().transpose())
    }

    fn read_rows<Q: Question>(
        &self,
        reader: &mut Reader,
        origin: &Arc<Origin>,
        question: &Q,
    ) -> Result<Option<Vec<Row<Q::Job>>>, Failure> {
        let Some(batch) = reader.next_batch().map_err(Failure::io("read", &origin.file))? else {
            reader.unread_from().inspect(|&line| self.note_unread(origin, line));
            let mut passed_over = self.passed_over.lock().unwrap_or_else(PoisonError::into_inner);
            passed_over.skipped_lines += reader.skipped_lines();
            return Ok(None);
        };
        for warning in &batch.warnings {
            terminal::diagnose_as(self.notes, &origin.file, Severity::Warning, warning);
        }
        let rows = batch.records.into_iter().map(|record| Row {
            origin: Arc::clone(origin),
            line: record.line,
            job: question.job(&record),
            data: record.data,
        });
        Ok(Some(rows.collect()))
    }

    fn note_unread(&self, origin: &Origin, line: u64) {
        let mut passed_over = self.passed_over.lock().unwrap_or_else(PoisonError::into_inner);
        passed_over.unread.push((origin.file.clone(), line));
    }
}

fn files_in(
    folder: &Path,
    notes: Format,
    passed_over: &mut PassedOver,
) -> Result<Vec<PathBuf>, Failure> {
    let is_shown = |entry: &walkdir::DirEntry| {
        let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
        passed_over.hidden_files += u64::from(is_hidden);
        !is_hidden
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(|error| Failure::io("read", folder.display())(error.into()))?;
        let (what, help) = match entry.path().metadata() {
            Ok(target) if target.is_file() => {
                files.push(entry.into_path());
                continue;
            }
            _ if entry.file_type().is_dir() || entry.depth() == 0 => continue,
            Ok(target) if target.is_dir() => ("a link to a folder", "to read it, name it too"),
            Ok(_) => ("what is no plain file", "to read it, name it too"),
            Err(_) => ("a link that leads nowhere", "mend the link, or delete it"),
        };
        let warning = Diagnostic::new(Code::SkippedFile, format!("skipped {what}"), help);
        terminal::diagnose_as(notes, &Input::name_of(entry.path()), Severity::Warning, &warning);
    }
    if files.is_empty() {
        return Err(Failure::io("read", folder.display())(io::Error::other("it holds no file")));
    }
    Ok(files)
}

/// An input that tells the progress bar how much has been read.
pub(super) struct Counted {
    input: Input,
    counts: Arc<Counts>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        self.counts.bytes.fetch_add(length as u64, Relaxed);
        Ok(length)
    }
}
