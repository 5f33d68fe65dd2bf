//! The small process that stands between the judge and each program.
//!
//! It is tumble itself, started again. It gives the program a clean start, adopts its orphans, and
//! kills them all when its line to the judge closes, which happens even if the judge is killed.
//! Over that line it sends three pairs of numbers: how the start went, how the program ended, and
//! what the whole tree used.

#![allow(unsafe_code)]

use super::tree::Tree;
use super::unix::unblock_signals;
use crate::referee::run::program::Program;
use rustix::event::{poll, PollFd, PollFlags};
use rustix::io::{fcntl_setfd, FdFlags};
use rustix::process::{getpid, getrlimit, kill_process, kill_process_group, setrlimit, wait};
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitOptions};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// The first argument of a keeper.
const MARK: &str = "(keep)";
/// How long a process that has been killed may take to go. Another user's never does.
const PATIENCE: Duration = Duration::from_secs(10);

/// What a program and all its descendants used.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// The most that any one of them held.
    pub peak_bytes: u64,
}

/// The judge's end.
pub struct Keeper {
    /// Its pipes are the program's.
    pub child: Child,
    line: UnixStream,
    program: Option<Pid>,
    exit: Option<(ExitStatus, Duration)>,
    usage: Usage,
}

impl Keeper {
    pub fn start(program: &Program, stdin: Stdio) -> io::Result<Keeper> {
        let (line, far_end) = UnixStream::pair()?;
        line.set_read_timeout(Some(6 * PATIENCE))?;
        let descriptor = far_end.as_raw_fd();
        // Linux's name for it still works after tumble has been rebuilt.
        let tumble = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
        let mut command = Command::new(tumble);
        command.arg0("keeper").args([MARK, &descriptor.to_string(), &program.limits.stack_mib().to_string()]);
        command.arg(&program.path).args(&program.arguments).envs(program.environment.clone()).process_group(0);
        // SAFETY: the closure makes one system call, which is safe after a fork.
        unsafe { command.pre_exec(move || Ok(fcntl_setfd(&far_end, FdFlags::empty())?)) };
        let child = command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        drop(command);
        let mut keeper = Keeper { child, line, program: None, exit: None, usage: Usage::default() };
        match keeper.receive() {
            Ok([0, id]) => keeper.program = Pid::from_raw(id as i32),
            Ok([code, _]) => return Err(io::Error::from_raw_os_error(code as i32)),
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Err(error),
            // A program that kills its parent gets the same verdict however soon it does so.
            Err(_) if keeper.child.wait()?.signal() == Some(libc::SIGKILL) => {}
            Err(error) => return Err(error),
        }
        Ok(keeper)
    }

    /// The program's status and wall time, once they have been heard.
    pub fn exit(&self) -> Option<(ExitStatus, Duration)> {
        self.exit
    }

    /// Becomes readable when the program ends.
    pub fn news(&self) -> Option<BorrowedFd<'_>> {
        self.exit.is_none().then(|| self.line.as_fd())
    }

    /// Waits for the program's end.
    pub fn hear_exit(&mut self) {
        if self.exit.is_none() {
            let [status, wall] = self.receive().unwrap_or_else(|_| {
                // Someone has killed the keeper, so its last duty is ours.
                let _ = self.program.map(|group| kill_process_group(group, Signal::KILL));
                [libc::SIGKILL as u64, 0]
            });
            self.exit = Some((ExitStatus::from_raw(status as i32), Duration::from_micros(wall)));
        }
    }

    /// Has the whole tree killed, and waits until it is gone.
    pub fn release(&mut self) -> Usage {
        let _ = self.line.shutdown(Shutdown::Write);
        self.hear_exit();
        if let Ok([cpu, peak_bytes]) = self.receive() {
            self.usage = Usage { cpu: Duration::from_micros(cpu), peak_bytes };
        }
        self.usage
    }

    fn receive(&mut self) -> io::Result<[u64; 2]> {
        let mut numbers = [[0; 8]; 2];
        self.line.read_exact(numbers.as_flattened_mut())?;
        Ok(numbers.map(u64::from_ne_bytes))
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        let _ = self.line.shutdown(Shutdown::Both);
        let _ = self.child.wait();
    }
}

/// Does a keeper's work and exits, if this process was started as one.
pub fn keep_if_asked() {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [mark, descriptor, stack_mib, program, arguments @ ..] = &arguments[..] else { return };
    let number = |word: &OsString| word.to_str()?.parse::<i32>().ok().filter(|&number| number > 0);
    let (true, Some(descriptor), Some(stack_mib)) = (mark == MARK, number(descriptor), number(stack_mib)) else {
        return;
    };
    // SAFETY: the judge left this descriptor open for us, and nothing else here owns it.
    let line = unsafe { UnixStream::from_raw_fd(descriptor) };
    if let Err(error) = keep(&line, Command::new(program).args(arguments), stack_mib as u64) {
        send(&line, [error.raw_os_error().unwrap_or(libc::EINVAL) as u64, 0]);
    }
    std::process::exit(0)
}

/// An error means that the program was not started.
fn keep(line: &UnixStream, command: &mut Command, stack_mib: u64) -> io::Result<()> {
    fcntl_setfd(line, FdFlags::CLOEXEC)?;
    let wakes = reset_signals()?;
    for (resource, wanted) in [(Resource::Stack, stack_mib << 20), (Resource::Core, 0)] {
        let maximum = getrlimit(resource).maximum;
        let _ = setrlimit(resource, Rlimit { current: Some(wanted.min(maximum.unwrap_or(wanted))), maximum });
    }
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(getpid()));
    let nowhere = std::fs::File::open("/dev/null")?;
    let started = Instant::now();
    let program = Pid::from_child(&command.process_group(0).spawn()?);
    // The pipes must close when the program closes them.
    let _ = (rustix::stdio::dup2_stdin(&nowhere), rustix::stdio::dup2_stdout(&nowhere));
    send(line, [0, program.as_raw_pid() as u64]);

    let mut has_ended = false;
    // Collects the dead, and says whether any child is left.
    let reap = |has_ended: &mut bool| loop {
        match wait(WaitOptions::NOHANG) {
            Ok(Some((id, status))) if id == program && !*has_ended => {
                *has_ended = true;
                send(line, [status.as_raw() as u64, started.elapsed().as_micros() as u64]);
            }
            Ok(Some(_)) => {}
            left => return left.is_ok(),
        }
    };
    while !is_closed_before_a_wake(line, &wakes) {
        reap(&mut has_ended);
    }

    let _ = kill_process_group(program, Signal::KILL);
    let (mut tree, released) = (Tree::under(getpid()), Instant::now());
    while reap(&mut has_ended) && released.elapsed() < PATIENCE {
        tree.look();
        for id in tree.ids().into_iter().chain((!has_ended).then_some(program)) {
            let _ = kill_process(id, Signal::KILL);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    if has_ended {
        send(line, usage_of_children());
    }
    Ok(())
}

/// Undoes whatever the judge inherited. Returns a socket that gets a byte when a child ends.
fn reset_signals() -> io::Result<UnixStream> {
    for signal in (1..=64).filter(|&signal| signal != libc::SIGPIPE) {
        // SAFETY: the default action needs no handler, and a number that is no signal is refused.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    let (wakes, waker) = UnixStream::pair()?;
    // A signal that is caught, unlike one that is ignored, is back to its default in the program.
    for signal in [SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
        signal_hook::low_level::pipe::register(signal, waker.try_clone()?)?;
    }
    unblock_signals();
    Ok(wakes)
}

fn is_closed_before_a_wake(line: &UnixStream, mut wakes: &UnixStream) -> bool {
    let mut watched = [line, wakes].map(|socket| PollFd::new(socket, PollFlags::IN));
    let _ = poll(&mut watched, None);
    let [closed, woken] = watched.map(|socket| !socket.revents().is_empty());
    if woken {
        let _ = wakes.read(&mut [0; 256]);
    }
    closed
}

fn usage_of_children() -> [u64; 2] {
    // SAFETY: `rusage` is plain numbers, and the call writes only to it.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let micros = |time: libc::timeval| time.tv_sec as u64 * 1_000_000 + time.tv_usec as u64;
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    [micros(usage.ru_utime) + micros(usage.ru_stime), usage.ru_maxrss as u64 * unit]
}

fn send(mut line: &UnixStream, numbers: [u64; 2]) {
    // If the judge is gone, there is only the killing left to do.
    let _ = line.write_all(numbers.map(u64::to_ne_bytes).as_flattened());
}
