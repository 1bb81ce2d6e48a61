//! A file or standard input, read as it arrives.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use same_file::Handle;

use super::failure::Failure;
use crate::buffers::Buffer;
use crate::text::{Parser, ReadOptions};

const STANDARD_INPUT: &str = "-";

pub(super) struct Input {
    /// For diagnostics.
    pub name: String,
    source: Box<dyn Read + Send>,
    pub is_standard: bool,
    pub is_terminal: bool,
    /// Follows what a person types, so that the input can end at its close without a Ctrl-D.
    typed: Option<Parser>,
}

impl Input {
    /// Opens `path`, or standard input if it is absent or `-`.
    pub fn open(path: Option<&Path>) -> Result<Input, Failure> {
        let path = path.unwrap_or(Path::new(STANDARD_INPUT));
        let name = Input::name_of(path);
        if path == Path::new(STANDARD_INPUT) {
            refuse_own_output(&name, Handle::stdin())?;
            return Ok(Input { is_standard: true, ..Input::new(name, io::stdin()) });
        }
        let file = File::open(path).map_err(Failure::io("read", &name))?;
        refuse_own_output(&name, file.try_clone().and_then(Handle::from_file))?;
        Ok(Input::new(name, file))
    }

    /// An input with nothing in it.
    pub fn empty() -> Input {
        Input::of("", String::new())
    }

    /// An input of `text`, which came as an argument.
    pub fn of(name: &str, text: String) -> Input {
        let (name, source) = (name.into(), Box::new(io::Cursor::new(text)));
        Input { name, source, is_standard: false, is_terminal: false, typed: None }
    }

    pub fn name_of(path: &Path) -> String {
        let is_standard = path == Path::new(STANDARD_INPUT);
        if is_standard { "<stdin>".into() } else { path.display().to_string() }
    }

    fn new(name: String, source: impl Read + IsTerminal + Send + 'static) -> Input {
        let is_terminal = source.is_terminal();
        Input { name, source: Box::new(source), is_standard: false, is_terminal, typed: None }
    }

    /// Makes input from a terminal end at `end` or the last counted board.
    pub fn ending_at_close(self, options: ReadOptions) -> Input {
        Input { typed: self.is_terminal.then(|| Parser::new(options)), ..self }
    }

    /// What has arrived, in `buffer`. `None` at the end.
    pub fn next_chunk<'a>(&mut self, buffer: &'a mut Vec<u8>) -> Result<Option<&'a [u8]>, Failure> {
        buffer.resize(Buffer::JudgeStep.size(), 0);
        let length = self.read(buffer).map_err(Failure::io("read", &self.name))?;
        Ok((length > 0).then_some(&buffer[..length]))
    }
}

/// A command that appends to its own input would never reach the end of it.
fn refuse_own_output(name: &str, input: io::Result<Handle>) -> Result<(), Failure> {
    let (Ok(input), Ok(output)) = (input, Handle::stdout()) else { return Ok(()) };
    if input == output && input.as_file().metadata().is_ok_and(|about| about.is_file()) {
        return Err(Failure::cannot("read", name, "it is also the output; write to another file"));
    }
    Ok(())
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.typed.as_ref().is_some_and(Parser::is_closed) {
            return Ok(0);
        }
        let length = loop {
            match self.source.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => break read?,
            }
        };
        if let Some(parser) = &mut self.typed {
            parser.feed(&buffer[..length], &mut ());
        }
        Ok(length)
    }
}
