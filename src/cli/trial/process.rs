//! Runs a program under a time limit and an output limit, and ends everything that it started.
//!
//! This is no sandbox: the program has all the rights of its user.

use std::ffi::OsString;
use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Command;

use super::input_file::InputFile;
use super::process_group::{self, ProcessGroup};
use super::start_advice;
use crate::cli::failure::Failure;

/// Hundreds of times the right output for any file that is tried.
const MAX_OUTPUT_BYTES: u64 = 8 << 20;
const KEPT_ERROR_BYTES: usize = 2048;

pub(crate) struct Program {
    /// Never empty.
    pub command: Vec<OsString>,
    pub time_limit: Duration,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Ending {
    Exited(ExitStatus),
    TimeLimit,
    OutputLimit,
}

pub(crate) struct Ran {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    /// The last part of it.
    pub stderr: Vec<u8>,
    pub may_have_read_input: bool,
}

impl Program {
    pub(super) async fn run(&self, input: &[u8]) -> Result<Ran, Failure> {
        let name = self.command[0].display();
        let mut command = Command::new(&self.command[0]);
        let input = InputFile::of(input).map_err(Failure::io("write", "a temporary file"))?;
        let shared = input.share().map_err(Failure::io("open", "a temporary file"))?;
        command.args(&self.command[1..]).env_clear().envs(super::environment::variables());
        command.stdin(shared).stdout(Stdio::piped()).stderr(Stdio::piped());
        process_group::lead_own_group(command.kill_on_drop(true));
        let with_advice = |cause| match start_advice::advice(&self.command) {
            Some(advice) => io::Error::other(format!("{cause}; {advice}")),
            None => cause,
        };
        let mut child =
            command.spawn().map_err(with_advice).map_err(Failure::io("start", &name))?;
        let group = ProcessGroup::of(&child);

        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let pipes = child.stdout.take().zip(child.stderr.take());
        let (stdout_pipe, stderr_pipe) = pipes.expect("both were piped");
        let exit = async {
            let status = child.wait().await;
            // A child left running would hold the pipes open.
            group.end();
            status
        };
        let reading = async {
            match stdout_pipe.take(MAX_OUTPUT_BYTES).read_to_end(&mut stdout).await? as u64 {
                MAX_OUTPUT_BYTES => Err(io::ErrorKind::FileTooLarge.into()),
                _ => Ok(()),
            }
        };
        let everything =
            async { tokio::try_join!(exit, reading, keep_tail(stderr_pipe, &mut stderr)) };
        let ending = match tokio::time::timeout(self.time_limit, everything).await {
            Ok(Ok((status, ..))) => Ending::Exited(status),
            Ok(Err(error)) if error.kind() == io::ErrorKind::FileTooLarge => Ending::OutputLimit,
            Ok(Err(error)) => return Err(Failure::io("follow", name)(error)),
            Err(_) => Ending::TimeLimit,
        };
        process_group::end_leader(&mut child).await;
        Ok(Ran { ending, stdout, stderr, may_have_read_input: input.may_have_been_read() })
    }
}

async fn keep_tail(mut pipe: impl AsyncRead + Unpin, tail: &mut Vec<u8>) -> io::Result<()> {
    let mut buffer = vec![0; 16 << 10];
    while let length @ 1.. = pipe.read(&mut buffer).await? {
        tail.extend(&buffer[..length]);
        tail.drain(..tail.len().saturating_sub(KEPT_ERROR_BYTES));
    }
    Ok(())
}
