//! Where `oxo solve` puts a proof. A file appears whole or not at all.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::failure::Failure;
use super::{runtime, signals};
use crate::proof::MAGIC;
use crate::solver::ProveError;

pub(super) enum ProofFile {
    StandardOutput,
    /// With any symbolic links followed.
    Path(PathBuf),
}

impl ProofFile {
    /// Fails now if writing there would.
    pub fn at(path: &Path) -> Result<ProofFile, Failure> {
        if path == Path::new("-") && io::stdout().is_terminal() {
            return Err(Failure::usage("a proof is binary; send it to a file or a pipe"));
        } else if path == Path::new("-") {
            return Ok(ProofFile::StandardOutput);
        }
        let target = writable_target(path).map_err(Failure::io("write", path.display()))?;
        Ok(ProofFile::Path(target))
    }

    pub fn write(
        &self,
        prove: impl FnOnce(&mut dyn Write) -> Result<(), ProveError> + Send + 'static,
    ) -> Result<(), Failure> {
        let ProofFile::Path(path) = self else {
            return prove(&mut io::stdout().lock()).map_err(|error| Failure::Output(cause(error)));
        };
        let failure = |error| Failure::io("write", path.display())(error);
        runtime::block_on_with(tokio::runtime::Builder::new_current_thread(), async {
            let signal = signals::fatal()?;
            let (mut file, scratch) = scratch_beside(path).map_err(failure)?.into_parts();
            let writing = tokio::task::spawn_blocking(move || {
                prove(&mut file).map_err(cause).and_then(|()| file.sync_all())
            });
            tokio::select! {
                signal = signal => {
                    drop(scratch);
                    signals::die_of(signal)
                }
                written = writing => written
                    .unwrap_or_else(|error| Err(error.into()))
                    .and_then(|()| Ok(scratch.persist(path)?))
                    .map_err(failure),
            }
        })
    }
}

fn cause(error: ProveError) -> io::Error {
    match error {
        ProveError::Io(cause) => cause,
        ProveError::Undecided(_) => io::Error::other("the search time ran out first"),
        ProveError::OutOfMemory => io::Error::other(error),
    }
}

/// The file that `path` leads to, which need not exist yet.
fn writable_target(path: &Path) -> io::Result<PathBuf> {
    match path.metadata() {
        Ok(existing) if !existing.is_file() => {
            return Err(io::Error::other("it exists, and is not a regular file"));
        }
        Ok(existing) if existing.len() > 0 && !is_proof(path)? => {
            let why = "it exists, and is no proof; name another file, or delete it first";
            return Err(io::Error::other(why));
        }
        // Such as a name that is too long, or links that go round in a circle.
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    let mut target = path.to_owned();
    while let Ok(link) = target.read_link() {
        target = target.with_file_name(link);
    }
    let name = target.file_name().map(|name| name.as_encoded_bytes());
    if !name.is_some_and(|name| target.as_os_str().as_encoded_bytes().ends_with(name)) {
        return Err(io::Error::other("that is the name of a folder"));
    }
    scratch_beside(&target).map(|_| target)
}

fn is_proof(path: &Path) -> io::Result<bool> {
    let mut opening = Vec::new();
    File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut opening)?;
    Ok(opening == MAGIC)
}

/// The proof is written here, and then renamed.
fn scratch_beside(path: &Path) -> io::Result<NamedTempFile> {
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder.tempfile_in(path.parent().unwrap_or(path))
}
