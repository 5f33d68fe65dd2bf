//! This is the code that runs inside a [supervisor](super)'s own process.

#![allow(unsafe_code)]

use super::{MARK, PATIENCE, READ, WRITE};
use crate::referee::run::os::tree::Tree;
use crate::referee::run::os::unix::unblock_signals;
use crate::referee::run::sandbox::Confinement;
use rustix::event::{poll, PollFd, PollFlags};
use rustix::io::{fcntl_setfd, FdFlags};
use rustix::process::{getpid, getrlimit, kill_process, kill_process_group, setrlimit, wait};
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitOptions};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

/// If this process was started as a supervisor, does that work and exits. Otherwise it returns at once.
pub fn supervise_if_asked() {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [mark, descriptor, stack_mib, largest_file_mib, rest @ ..] = &arguments[..] else { return };
    if mark != MARK {
        return;
    }
    let number = |word: &OsString| word.to_str()?.parse::<i32>().ok().filter(|&number| number > 0);
    let Some(descriptor) = number(descriptor) else { return };
    let Some(stack_mib) = number(stack_mib) else { return };
    let Some(mut command) = command_in(rest) else { return };
    // SAFETY: the judge left this descriptor open for us, and nothing else here owns it.
    let socket = unsafe { UnixStream::from_raw_fd(descriptor) };
    reset_limits(stack_mib as u64, number(largest_file_mib).map(|mib| mib as u64));
    if let Err(error) = supervise(&socket, &mut command) {
        send(&socket, [error.raw_os_error().unwrap_or(libc::EINVAL) as u64, 0]);
    }
    std::process::exit(0)
}

/// Reads the rest of a supervisor's arguments: any paths to confine the program to, and then the program's command.
fn command_in(mut words: &[OsString]) -> Option<Command> {
    let mut confinement = Confinement::default();
    while let [word, path, rest @ ..] = words {
        match word.to_str() {
            Some(READ) => confinement.readable.push(path.into()),
            Some(WRITE) => confinement.writable.push(path.into()),
            _ => break,
        }
        words = rest;
    }
    let (program, arguments) = words.split_first()?;
    let mut command = Command::new(program);
    command.args(arguments);
    if !confinement.writable.is_empty() {
        let confine = move || crate::referee::run::os::confine::confine(&confinement).map_err(io::Error::other);
        // SAFETY: a supervisor has one thread, so its fork may allocate before `exec`. Only the fork is confined, which
        // keeps the supervisor out of the program's reach.
        unsafe { command.pre_exec(confine) };
    }
    Some(command)
}

/// Starts the program, reports on it, and kills its whole tree once the judge closes the socket. Fails only if the
/// program could not be started.
fn supervise(socket: &UnixStream, command: &mut Command) -> io::Result<()> {
    fcntl_setfd(socket, FdFlags::CLOEXEC)?;
    let wakes = reset_signals()?;
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(getpid()));
    let nowhere = std::fs::File::open("/dev/null")?;
    let (program, started) = spawn(command.process_group(0))?;
    // The supervisor lets go of the pipes, so that they close as soon as the program closes them.
    let _ = rustix::stdio::dup2_stdin(&nowhere);
    let _ = rustix::stdio::dup2_stdout(&nowhere);
    send(socket, [0, program.as_raw_pid() as u64]);

    let mut has_ended = false;
    // This reaps every child that has ended, and returns whether any child is left.
    let reap = |has_ended: &mut bool| loop {
        match wait(WaitOptions::NOHANG) {
            Ok(Some((id, status))) if id == program && !*has_ended => {
                *has_ended = true;
                send(socket, [status.as_raw() as u64, started.elapsed().as_micros() as u64]);
            }
            Ok(Some(_)) => {}
            left => return left.is_ok(),
        }
    };
    while !is_closed_before_a_wake(socket, &wakes) {
        reap(&mut has_ended);
    }

    let _ = kill_process_group(program, Signal::KILL);
    let mut tree = Tree::under(getpid());
    let released = Instant::now();
    while reap(&mut has_ended) && released.elapsed() < PATIENCE {
        tree.poll(Duration::ZERO);
        for id in tree.ids() {
            let _ = kill_process(id, Signal::KILL);
        }
        if !has_ended {
            let _ = kill_process(program, Signal::KILL);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    if has_ended {
        send(socket, usage_of_children());
    }
    Ok(())
}

/// Starts the program, and returns its id and the moment at which it started.
fn spawn(command: &mut Command) -> io::Result<(Pid, Instant)> {
    let first_try = Instant::now();
    loop {
        let started = Instant::now();
        match command.spawn() {
            // A script that has just been copied cannot be run while some fork of the judge still holds it open for
            // writing. That lasts only until the fork calls `exec`.
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy && first_try.elapsed() < PATIENCE => {
                std::thread::sleep(Duration::from_millis(1));
            }
            spawned => return Ok((Pid::from_child(&spawned?), started)),
        }
    }
}

/// Sets the program's resource limits. They replace the user's `ulimit`, as far as its hard limits allow.
fn reset_limits(stack_mib: u64, largest_file_mib: Option<u64>) {
    const OPEN_FILES: u64 = 1024;
    for (resource, wanted) in [
        (Resource::Stack, Some(stack_mib << 20)),
        (Resource::Core, Some(0)),
        (Resource::Nofile, Some(OPEN_FILES)),
        (Resource::As, None),
        (Resource::Cpu, None),
        (Resource::Data, None),
        (Resource::Fsize, largest_file_mib.map(|mib| mib << 20)),
    ] {
        // `None` stands for no limit.
        let maximum = getrlimit(resource).maximum;
        let current = [wanted, maximum].into_iter().flatten().min();
        // A program must not be able to lift the limit on files.
        let maximum = if resource == Resource::Fsize { current } else { maximum };
        let _ = setrlimit(resource, Rlimit { current, maximum });
    }
}

/// Resets the signal handling that the judge inherited. Returns a socket that gets a byte when a child ends.
fn reset_signals() -> io::Result<UnixStream> {
    for signal in (1..=64).filter(|&signal| signal != libc::SIGPIPE) {
        // SAFETY: the default action needs no handler, and a number that is no signal is refused.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    let (wakes, waker) = UnixStream::pair()?;
    // These signals are caught and not ignored, because `exec` resets a caught signal but keeps an ignored one.
    for signal in [SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
        signal_hook::low_level::pipe::register(signal, waker.try_clone()?)?;
    }
    unblock_signals();
    Ok(wakes)
}

fn is_closed_before_a_wake(socket: &UnixStream, mut wakes: &UnixStream) -> bool {
    let mut watched = [socket, wakes].map(|socket| PollFd::new(socket, PollFlags::IN));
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

fn send(mut socket: &UnixStream, numbers: [u64; 2]) {
    // An error means that the judge is gone. The supervisor must still go on to kill the program.
    let _ = socket.write_all(numbers.map(u64::to_ne_bytes).as_flattened());
}
