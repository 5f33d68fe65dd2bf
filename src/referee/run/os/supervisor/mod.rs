//! The supervisor is a small process that stands between the judge and each program.
//!
//! It is tumble itself, started again. It gives the program clean limits and signals, and adopts its orphans. When its
//! socket to the judge closes, it kills them all, and that happens even if the judge itself is killed. Over the socket
//! it sends three pairs of numbers: how the start went, how the program ended, and what the whole tree used. This file
//! is the judge's end of the socket, and [`main`] is the supervisor's.

#![allow(unsafe_code)]

pub mod main;

use super::unix::forbids_running;
use crate::referee::run::environment;
use crate::referee::run::obstacle::Obstacle;
use crate::referee::run::program::{self, Limits};
use anyhow::{anyhow, Result};
use rustix::io::{fcntl_setfd, FdFlags};
use rustix::process::{kill_process_group, Pid, Signal};
use std::env;
use std::io::{self, Read};
use std::net::Shutdown;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

/// This first argument tells tumble that it has been started as a supervisor.
const MARK: &str = "(supervise)";
/// This argument stands in the place of a limit that is not set.
const NO_LIMIT: &str = "(unlimited)";
/// In a supervisor's arguments, one of these stands before each path that the confined program may read or write.
const READ: &str = "(read)";
const WRITE: &str = "(write)";
/// How long to wait for a killed process to go. A process that has become another user's cannot be killed at all.
const PATIENCE: Duration = Duration::from_secs(10);

/// What a program and all its descendants used.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// The most memory that any one of the processes held.
    pub peak_bytes: u64,
}

/// The judge's handle on one supervisor.
pub struct Supervisor {
    /// The supervisor's process. Its standard streams are the program's.
    pub child: Child,
    socket: UnixStream,
    program: Option<Pid>,
    exit: Option<(ExitStatus, Duration)>,
    usage: Usage,
}

impl Supervisor {
    pub fn start(program: &program::Command, limits: Limits, stdin: Stdio) -> Result<Supervisor> {
        Supervisor::spawn(program, limits, stdin).map_err(|error| not_started(program, &error))
    }

    fn spawn(program: &program::Command, limits: Limits, stdin: Stdio) -> io::Result<Supervisor> {
        let (socket, far_end) = UnixStream::pair()?;
        socket.set_read_timeout(Some(6 * PATIENCE))?;
        let descriptor = far_end.as_raw_fd();
        // On Linux, `/proc/self/exe` still works after tumble's file has been replaced by a new build.
        let tumble = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { env::current_exe()? };
        let mut command = Command::new(tumble);
        command.arg0("supervisor").args([MARK, &descriptor.to_string(), &limits.stack_mib.to_string()]);
        command.arg(program.largest_file_mib.map_or(NO_LIMIT.into(), |mib| mib.to_string()));
        command.env_clear().envs(environment::COMMON.iter().cloned());
        if let Some(confinement) = &program.confinement {
            for (word, paths) in [(READ, &confinement.readable), (WRITE, &confinement.writable)] {
                command.args(paths.iter().flat_map(|path| [Path::new(word), path]));
            }
        } else {
            command.envs(environment::UNCONFINED.iter().cloned());
        }
        command.arg(&program.path).args(&program.arguments).envs(program.environment.iter().cloned()).process_group(0);
        if let Some(folder) = &program.folder {
            command.current_dir(folder);
        }
        // SAFETY: the closure makes one system call, which is safe after a fork.
        unsafe { command.pre_exec(move || Ok(fcntl_setfd(&far_end, FdFlags::empty())?)) };
        let child = command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        drop(command);
        let mut supervisor = Supervisor { child, socket, program: None, exit: None, usage: Usage::default() };
        match supervisor.receive() {
            Ok([0, id]) => supervisor.program = Pid::from_raw(id as i32),
            Ok([code, _]) => return Err(io::Error::from_raw_os_error(code as i32)),
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Err(error),
            // A program may kill its supervisor before that has reported the start. It gets the same verdict as one
            // that does so later.
            Err(_) if supervisor.child.wait()?.signal() == Some(libc::SIGKILL) => {}
            Err(error) => return Err(error),
        }
        Ok(supervisor)
    }

    /// Returns the program's status and wall time, once the supervisor has reported them.
    pub fn exit(&self) -> Option<(ExitStatus, Duration)> {
        self.exit
    }

    /// Returns a descriptor that becomes readable when the program ends, unless the end has been reported already.
    pub fn exit_notice(&self) -> Option<BorrowedFd<'_>> {
        match self.exit {
            None => Some(self.socket.as_fd()),
            Some(_) => None,
        }
    }

    /// Waits until the supervisor reports that the program has ended.
    pub fn await_exit(&mut self) {
        if self.exit.is_some() {
            return;
        }
        if let Ok([status, wall]) = self.receive() {
            self.exit = Some((ExitStatus::from_raw(status as i32), Duration::from_micros(wall)));
            return;
        }
        // The supervisor has been killed, so the judge must kill the program itself.
        if let Some(group) = self.program {
            let _ = kill_process_group(group, Signal::KILL);
        }
        self.exit = Some((ExitStatus::from_raw(libc::SIGKILL), Duration::ZERO));
    }

    /// Has the supervisor kill the whole tree, and returns what the tree used once it is gone.
    pub fn release(&mut self) -> Usage {
        let _ = self.socket.shutdown(Shutdown::Write);
        self.await_exit();
        if let Ok([cpu, peak_bytes]) = self.receive() {
            self.usage = Usage { cpu: Duration::from_micros(cpu), peak_bytes };
        }
        self.usage
    }

    fn receive(&mut self) -> io::Result<[u64; 2]> {
        let mut numbers = [[0; 8]; 2];
        self.socket.read_exact(numbers.as_flattened_mut())?;
        Ok(numbers.map(u64::from_ne_bytes))
    }
}

fn not_started(program: &program::Command, error: &io::Error) -> anyhow::Error {
    let path = Path::new(&program.path);
    let name = path.file_name().unwrap_or_default().display();
    let temporary = env::temp_dir();
    if error.kind() != io::ErrorKind::PermissionDenied {
        anyhow!("cannot start {name}: {error}")
    } else if forbids_running(&temporary) {
        let cause = format!("the temporary folder {} forbids running programs", temporary.display());
        Obstacle::new(cause, "Set TMPDIR to another").into()
    } else if program.confinement.is_some() {
        let remedy = "Add --allow-read with the folder that its interpreter is installed in";
        Obstacle::new(format!("cannot start {name} in the sandbox"), remedy).into()
    } else {
        anyhow!("cannot start {name}: {error}")
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.child.wait();
    }
}
