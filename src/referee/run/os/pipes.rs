//! Serves the judge's ends of a program's standard streams without ever blocking. Input is queued until the program
//! takes it, and stderr is read as it comes.

use crate::referee::run::stderr::StderrLog;
use rustix::event::{poll, PollFd, PollFlags};
use rustix::io::{ioctl_fionbio, ioctl_fionread};
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use std::time::Duration;

/// The pipes to one program. A pipe becomes `None` when it closes.
pub struct Pipes {
    stdin: Option<ChildStdin>,
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
    unsent: Vec<u8>,
    /// The number of bytes that have been written to stdin.
    sent: u64,
    is_input_complete: bool,
    /// Whether the program had read nothing when stdin was closed. The pipe cannot be asked after that.
    was_closed_unread: bool,
    pub has_written: bool,
    pub log: StderrLog,
}

/// Which of the awaited streams can be read without blocking.
pub struct Ready {
    pub output: bool,
    pub exit_notice: bool,
}

impl Pipes {
    pub fn take(child: &mut Child, log: StderrLog) -> io::Result<Pipes> {
        let pipes = Pipes {
            stdin: child.stdin.take(),
            stdout: child.stdout.take(),
            stderr: child.stderr.take(),
            unsent: Vec::new(),
            sent: 0,
            is_input_complete: false,
            was_closed_unread: false,
            has_written: false,
            log,
        };
        for pipe in [end(&pipes.stdin), end(&pipes.stdout), end(&pipes.stderr)].into_iter().flatten() {
            ioctl_fionbio(pipe, true)?;
        }
        Ok(pipes)
    }

    /// Queues input. If the program has closed its end, the input is dropped.
    pub fn send(&mut self, bytes: &[u8]) {
        self.unsent.extend_from_slice(bytes);
        self.write_some();
    }

    /// Closes the program's stdin as soon as all the queued input has been written.
    pub fn close_input(&mut self) {
        self.is_input_complete = true;
        self.write_some();
    }

    pub fn is_input_complete(&self) -> bool {
        self.is_input_complete
    }

    pub fn is_output_open(&self) -> bool {
        self.stdout.is_some()
    }

    /// Returns whether stdin is still open, and the program has read all that was written to it.
    pub fn has_read_everything(&self) -> bool {
        end(&self.stdin).is_some_and(|pipe| ioctl_fionread(pipe) == Ok(0))
    }

    /// Returns whether all that was written to stdin is still in the pipe, or was when that was closed.
    pub fn has_read_nothing(&self) -> bool {
        end(&self.stdin).map_or(self.was_closed_unread, |pipe| ioctl_fionread(pipe) == Ok(self.sent))
    }

    /// Returns whether output is waiting to be read. The program may then be asleep only because its pipe is full.
    pub fn has_unread_output(&self) -> bool {
        [end(&self.stdout), end(&self.stderr)].into_iter().flatten().any(|pipe| ioctl_fionread(pipe) != Ok(0))
    }

    /// Waits for at most `longest`, until a pipe or `exit_notice` is ready. Meanwhile it writes queued input and reads
    /// stderr.
    pub fn wait(&mut self, exit_notice: Option<BorrowedFd>, longest: Duration) -> Ready {
        let hungry_stdin = if self.unsent.is_empty() { None } else { end(&self.stdin) };
        let wanted = [
            (end(&self.stdout), PollFlags::IN),
            (end(&self.stderr), PollFlags::IN),
            (hungry_stdin, PollFlags::OUT),
            (exit_notice, PollFlags::IN),
        ];
        let mut watched: Vec<PollFd> =
            wanted.iter().filter_map(|&(pipe, flags)| Some(PollFd::from_borrowed_fd(pipe?, flags))).collect();
        // A signal makes the poll fail, which is treated as if nothing were ready.
        let _ = poll(&mut watched, longest.try_into().ok().as_ref());
        let mut events = watched.iter().map(|pipe| !pipe.revents().is_empty());
        let [output, errors, input, exit_notice] =
            wanted.map(|(pipe, _)| pipe.is_some() && events.next() == Some(true));
        if errors {
            self.read_stderr();
        }
        if input {
            self.write_some();
        }
        Ready { output, exit_notice }
    }

    /// Reads from stdout, and returns the number of bytes. That is 0 if none have come yet, or if stdout has ended.
    pub fn read_output(&mut self, buffer: &mut [u8]) -> usize {
        let length = read_some(&mut self.stdout, buffer);
        self.has_written |= length > 0;
        length
    }

    pub fn read_stderr(&mut self) {
        let mut buffer = [0; 1 << 14];
        let length = read_some(&mut self.stderr, &mut buffer);
        self.log.push(&buffer[..length]);
    }

    fn write_some(&mut self) {
        match self.stdin.as_mut().map(|pipe| pipe.write(&self.unsent)) {
            Some(Ok(written)) => {
                self.unsent.drain(..written);
                self.sent += written as u64;
            }
            Some(Err(error)) if can_retry(&error) => {}
            _ => self.unsent.clear(),
        }
        if self.is_input_complete && self.unsent.is_empty() {
            self.was_closed_unread = self.has_read_nothing();
            self.stdin = None;
        }
    }
}

fn end(pipe: &Option<impl AsFd>) -> Option<BorrowedFd<'_>> {
    pipe.as_ref().map(AsFd::as_fd)
}

fn read_some(pipe: &mut Option<impl Read>, buffer: &mut [u8]) -> usize {
    match pipe.as_mut().map(|pipe| pipe.read(buffer)) {
        Some(Ok(length @ 1..)) => return length,
        Some(Err(error)) if can_retry(&error) => {}
        _ => *pipe = None,
    }
    0
}

fn can_retry(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
