//! The files that a program is tried on.

use std::path::Path;
use std::{fs, io};

use walkdir::WalkDir;

use super::attempt::input_for;
use crate::cli::failure::Failure;
use crate::cli::flags::SearchFlags;
use crate::cli::terminal::Format;
use crate::cli::verdict;
use crate::judge::generate::Test;
use crate::judge::{FileJudge, Transcript};
use crate::problem::Problem;
use crate::text::{ReadOptions, STATEMENT_MAX_COUNT, Tolerance};

/// The statement sets no limit. This many is like a contest's file, and quick to shrink.
const FINAL_STATE_BOARDS_PER_FILE: usize = 1000;

pub(crate) struct TestFile {
    /// For one of the setter's own.
    pub name: Option<String>,
    pub input: Vec<u8>,
    pub tests: Vec<Test>,
}

pub(crate) fn split_into_files(problem: Problem, tests: &[Test]) -> Vec<TestFile> {
    let per_file = match problem {
        Problem::Winner => STATEMENT_MAX_COUNT as usize,
        Problem::FinalState => FINAL_STATE_BOARDS_PER_FILE,
    };
    let file = |tests: &[Test]| TestFile {
        name: None,
        input: input_for(problem, tests),
        tests: tests.into(),
    };
    tests.chunks(per_file).map(file).collect()
}

/// Every `.in` file in `folder` and below, by name. Any `.ans` beside one must agree with Oxo.
pub(crate) fn read_folder(
    folder: &Path,
    reading: ReadOptions,
    search: &SearchFlags,
    format: Format,
) -> Result<Vec<TestFile>, Failure> {
    let (engine, budget, mut files) = (search.engine(), search.budget(), Vec::new());
    let read = |path: &Path| fs::read(path).map_err(Failure::io("read", path.display()));
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        let entry =
            entry.map_err(io::Error::from).map_err(Failure::io("read", folder.display()))?;
        let path = entry.path();
        if entry.file_type().is_dir() || path.extension().is_none_or(|it| it != "in") {
            continue;
        }
        let (name, input) = (path.display().to_string(), read(path)?);
        let mut transcript = Transcript::with_cases();
        let mut judge = FileJudge::new(engine.clone(), reading, budget.clone());
        let judged =
            judge.feed(&input, &mut transcript).and_then(|()| judge.finish(&mut transcript));
        judged.map_err(|stopped| verdict::unjudged(&name, &stopped, format))?;
        if let Some(jury) = Some(path.with_extension("ans")).filter(|jury| jury.exists()) {
            let answers = read(&jury)?;
            let outputs = vec![(answers.as_slice(), Tolerance::LOOSEST)];
            let checked = engine.check_each(input.as_slice(), outputs, reading, &budget);
            let checked = checked.map_err(|error| Failure::Jury(format!("{name}: {error}")))?;
            for checked in checked.into_iter().flatten() {
                verdict::confirm_jury(&jury.display().to_string(), &checked)?;
            }
        }
        let cases = transcript.cases().iter().zip(transcript.answers());
        let tests = cases.map(|(case, &answer)| Test { board: case.board, answer }).collect();
        files.push(TestFile { name: Some(name), input, tests });
    }
    if files.is_empty() {
        return Err(Failure::Jury(format!("{} holds no .in file", folder.display())));
    }
    Ok(files)
}
