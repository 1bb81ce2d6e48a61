//! The files of a listing, read one after another.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use walkdir::WalkDir;

use super::{Question, Row};
use crate::buffers::Buffer;
use crate::cli::driver::Tasks;
use crate::cli::failure::Failure;
use crate::cli::input::Input;
use crate::cli::progress::Counts;
use crate::cli::rows::{Origin, RowFormat, UserColumns};
use crate::cli::terminal::{self, Format};
use crate::records::{Batches, Doubts, InputKind, OpenError, RecordOptions, UserData};
use crate::text::{Audience, Code, Diagnostic};

type Reader = Batches<Counted>;

/// What reading passed over.
#[derive(Default)]
pub(super) struct PassedOver {
    pub skipped_lines: u64,
    /// Those in folders, with a hidden subfolder as one.
    pub hidden_files: u64,
    /// Each file in which reading had to end early, with the line.
    pub unread: Vec<(String, u64)>,
    /// Why the rows may be misread, and the input that showed it.
    pub doubt: Option<(String, Diagnostic)>,
}

pub(super) struct Inputs {
    paths: Vec<PathBuf>,
    /// Stands for the only path, until it is opened.
    given: Option<Input>,
    pub are_typed: bool,
    pub are_several: bool,
    reading: RecordOptions,
    /// The form of what goes to standard error.
    notes: Format,
    counts: Arc<Counts>,
    columns: UserColumns,
    /// The first input, once it is open.
    first: Option<Result<Reader, OpenError>>,
    /// The one that is being read.
    current: Option<(Reader, Arc<Origin>)>,
    doubts: Doubts,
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
            current: None,
            doubts: Doubts::new(&reading),
            reading,
            notes,
            counts: Arc::default(),
            columns: UserColumns::default(),
            first: None,
            passed_over: Arc::new(Mutex::new(passed_over)),
        })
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
                self.notes.error(&name, fault);
                return Ok(None);
            }
            Err(OpenError::Io(_)) => {}
        }
        later.iter().for_each(|columns| self.columns.add(columns));
        self.first = Some(first);
        Ok(Some(self.columns.clone()))
    }

    fn open_one(&mut self, path: &Path) -> Result<Result<Reader, OpenError>, Failure> {
        let input = match self.given.take().map_or_else(|| Input::open(Some(path)), Ok) {
            Err(Failure::Io { cause, .. }) => return Ok(Err(cause.into())),
            opened => opened?,
        };
        let mut reading = self.reading.clone();
        self.are_typed |= input.is_terminal;
        // Recognising a table takes many lines, and someone who types wants an answer to each.
        if input.is_terminal && !reading.names_a_column() {
            reading.kind.get_or_insert(InputKind::Text);
        }
        Ok(Reader::open(Counted { input, counts: Arc::clone(&self.counts) }, &reading))
    }

    /// The rows of every input, in `format`. If they are in doubt, that is noted and they end.
    pub fn into_rows<Q: Question>(
        mut self,
        question: Q,
        format: RowFormat,
    ) -> impl Iterator<Item = Tasks<Row<Q::Job>>> {
        let (name, mut has_begun, mut has_ended) = (self.name(), false, false);
        let mut paths = std::mem::take(&mut self.paths).into_iter();
        let mut next_batch = move || {
            let mut rows = Vec::new();
            while !has_ended && (rows.is_empty() || !has_begun && self.is_opening_short()) {
                has_ended = !self.read_rows(&mut paths, &question, format, &mut rows)?;
            }
            let is_whole = has_ended || self.current.as_ref().is_some_and(|(it, _)| it.has_ended);
            let doubt = match std::mem::replace(&mut has_begun, true) {
                false => self.doubts.error_of_opening(is_whole).map_or(Ok(None), Err),
                true if rows.is_empty() => self.doubts.at_end(),
                true => Ok(None),
            };
            match doubt {
                Ok(warning) => {
                    warning.inspect(|it| self.notes.warning(&name, it));
                    Ok((!rows.is_empty()).then_some(rows))
                }
                Err(doubt) => {
                    let shows_it = |row: &&Row<Q::Job>| row.job.as_ref().err() == Some(&doubt);
                    let file = rows.iter().find(shows_it).map_or(&name, |row| &row.origin.file);
                    self.passed_over.lock().doubt = Some((file.clone(), doubt));
                    Ok(None)
                }
            }
        };
        std::iter::from_fn(move || next_batch().transpose()).fuse()
    }

    /// Several files count as one input, whose opening may span some of them.
    fn is_opening_short(&self) -> bool {
        let is_large = self.counts.bytes.load(Relaxed) > Buffer::Record.size() as u64;
        self.are_several && !self.doubts.has_seen_opening() && !is_large
    }

    /// Adds the next rows of the open input, or opens the next of `paths`. False if there is none.
    fn read_rows<Q: Question>(
        &mut self,
        paths: &mut impl Iterator<Item = PathBuf>,
        question: &Q,
        format: RowFormat,
        rows: &mut Vec<Row<Q::Job>>,
    ) -> Result<bool, Failure> {
        let Some((reader, origin)) = &mut self.current else {
            let Some(path) = paths.next() else { return Ok(false) };
            let opened = self.first.take().map_or_else(|| self.open_one(&path), Ok)?;
            let columns = opened.as_ref().map(Reader::columns).unwrap_or_default();
            let origin = Arc::new(Origin::new(Input::name_of(&path), &columns, &self.columns));
            match opened {
                Ok(reader) => {
                    if let Some(note) = reader.note() {
                        terminal::note(self.notes, &origin.file, self.are_several, note);
                    }
                    self.current = Some((reader, origin));
                }
                Err(error) => rows.push(self.row_for_lost_file(origin, error, 1)?),
            }
            return Ok(true);
        };
        let (batch, origin) = (reader.next(), Arc::clone(origin));
        let Ok(Some(batch)) = batch else {
            let (reader, _) = self.current.take().expect("it has just been read");
            self.passed_over.lock().skipped_lines += reader.skipped_lines();
            if let Some(line) = reader.unread_from() {
                self.passed_over.lock().unread.push((origin.file.clone(), line));
            }
            if let Err(cause) = batch {
                rows.push(self.row_for_lost_file(origin, cause.into(), reader.line())?);
            }
            return Ok(true);
        };
        batch.warnings.iter().for_each(|warning| self.notes.warning(&origin.file, warning));
        self.doubts.see(&batch.records);
        let row = |record| Row::of(record, &origin, question, &self.columns, format);
        rows.extend(batch.records.into_iter().map(row));
        Ok(true)
    }

    /// Among several inputs, one that cannot be read from `line` on is one row with the cause.
    fn row_for_lost_file<J>(
        &self,
        origin: Arc<Origin>,
        error: OpenError,
        line: u64,
    ) -> Result<Row<J>, Failure> {
        let why = match error {
            OpenError::Io(cause) if !self.are_several => {
                return Err(Failure::io("read", &origin.file)(cause));
            }
            OpenError::Io(cause) => {
                let message = format!("cannot read this file: {cause}");
                Diagnostic::new(Code::UnreadableFile, message, "make it readable, or take it out")
            }
            OpenError::Malformed(why) | OpenError::NoBoards(why) | OpenError::BadOption(why) => why,
        };
        self.passed_over.lock().unread.push((origin.file.clone(), line));
        Ok(Row { origin, line: why.line().max(line), job: Err(why), data: UserData::None })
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
        let entry = match entry {
            Ok(entry) => entry,
            // It will fail to open too, and so get its row.
            Err(error) if error.depth() > 0 => {
                files.extend(error.path().map(Path::to_owned));
                continue;
            }
            Err(error) => return Err(Failure::io("read", folder.display())(error.into())),
        };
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
        notes.warning(&Input::name_of(entry.path()), &warning);
    }
    if files.is_empty() {
        return Err(Failure::cannot("read", folder.display(), "it holds no file"));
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
