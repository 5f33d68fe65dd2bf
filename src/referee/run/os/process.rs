//! One running program, under a keeper of its own, served from a single thread.
//!
//! No pipe ever blocks: input is queued, stderr is drained, and limits are checked while we wait.

use super::clock::Clock;
use super::keeper::Keeper;
use super::tree::{self, Tree};
use crate::referee::run::copies::Loan;
use crate::referee::run::interrupt;
use crate::referee::run::outcome::{Ending, Run};
use crate::referee::run::program::{Program, Start};
use crate::referee::run::stderr::StderrLog;
use anyhow::{ensure, Context, Result};
use rustix::event::{poll, PollFd, PollFlags};
use rustix::io::{ioctl_fionbio, ioctl_fionread};
use rustix::process::Pid;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

/// How often memory, time and interrupts are looked at.
const TICK: Duration = Duration::from_millis(20);
/// How often a silent program is looked at, to see whether it waits for us.
const SILENCE: Duration = Duration::from_millis(500);
/// How long it may sleep on an unanswered line before that is worth a hint.
const STALL: Duration = Duration::from_secs(2);
/// How long its children may go on computing with its output open, once it has ended.
const GRACE: Duration = Duration::from_secs(1);

pub struct Process<'a> {
    keeper: Keeper,
    /// After the keeper, so that the folder goes back only when nothing runs in it.
    _loan: Option<Loan<'a>>,
    tree: Tree,
    program: &'a Program,
    on_stall: Option<&'a dyn Fn()>,
    clock: Clock,
    /// The clock when something last passed between it and the judge.
    last_exchange: Clock,
    started: Instant,
    excused: Duration,
    /// The wall time at which its children were last seen at work after it had ended, and that of their last output.
    children_worked: Duration,
    children_wrote: Duration,
    next_tick: Instant,
    silent_since: Instant,
    unsent: Vec<u8>,
    input_complete: bool,
    stderr: StderrLog,
    /// Whether the last look at its memory was past the limit. Two in a row must be, since a child
    /// that is being started seems for a moment to hold all its parent's memory again.
    was_too_large: bool,
    /// Whether it has ended, and nothing more can be expected on its output.
    is_spent: bool,
    /// Set when the judge gives up on it.
    stopped: Option<Ending>,
}

impl<'a> Process<'a> {
    /// Its input is a pipe, fed by [`Process::send`]. `on_stall` is called if it sleeps for long without replying.
    pub fn start(program: &'a Program, on_stall: &'a dyn Fn()) -> Result<Process<'a>> {
        Ok(Process { on_stall: Some(on_stall), ..Process::with_stdin(program, Stdio::piped())? })
    }

    /// Its input is a real file, which it may map or seek in.
    pub fn start_on(program: &'a Program, input: &[u8]) -> Result<Process<'a>> {
        let write = || -> io::Result<_> {
            let mut file = tempfile::tempfile()?;
            file.write_all(input)?;
            file.rewind()?;
            Ok(file)
        };
        let file = write().with_context(|| format!("cannot write in {}", std::env::temp_dir().display()))?;
        Process::with_stdin(program, file.into())
    }

    fn with_stdin(program: &'a Program, stdin: Stdio) -> Result<Process<'a>> {
        ensure!(program.limits.memory_mib.is_none() || tree::CAN_BE_SEEN, "--memory-limit needs Linux");
        let (loan, command) = match &program.start {
            Start::Alike(command) => (None, command.clone()),
            Start::Apart(copies) => copies.lend().map(|(loan, command)| (Some(loan), command))?,
        };
        let name = Path::new(&command.path).file_name().unwrap_or_default();
        let keeper = Keeper::start(&command, program.limits, stdin);
        let keeper = keeper.with_context(|| format!("cannot start {}", name.display()))?;
        let Child { stdin, stdout, stderr, .. } = &keeper.child;
        let pipes =
            [stdin.as_ref().map(AsFd::as_fd), stdout.as_ref().map(AsFd::as_fd), stderr.as_ref().map(AsFd::as_fd)];
        for pipe in pipes.into_iter().flatten() {
            ioctl_fionbio(pipe, true)?;
        }
        let started = Instant::now();
        Ok(Process {
            tree: Tree::under(Pid::from_child(&keeper.child)),
            keeper,
            program,
            on_stall: None,
            clock: Clock::default(),
            last_exchange: Clock::default(),
            started,
            excused: Duration::ZERO,
            children_worked: Duration::ZERO,
            children_wrote: Duration::ZERO,
            next_tick: started + TICK,
            silent_since: started,
            unsent: Vec::new(),
            input_complete: false,
            stderr: StderrLog::hiding(loan.iter().flat_map(Loan::prefixes).collect()),
            _loan: loan,
            was_too_large: false,
            is_spent: false,
            stopped: None,
        })
    }

    /// Queues input. If the program has closed its end, the input is dropped.
    pub fn send(&mut self, bytes: &[u8]) {
        self.note_exchange();
        self.unsent.extend_from_slice(bytes);
        self.write_some();
    }

    /// Ends the input, once all that is queued has gone.
    pub fn close_input(&mut self) {
        self.input_complete = true;
        self.write_some();
    }

    /// Takes a pause of the judge's own off its clock.
    pub fn excuse(&mut self, pause: Duration) {
        self.excused += pause;
    }

    /// Lets it run to its end or to a limit. Any more output is dropped.
    pub fn wait(mut self) -> Run {
        let _ = io::copy(&mut self, &mut io::sink());
        while self.stopped.is_none() && self.keeper.exit().is_none() {
            self.serve();
        }
        self.finish()
    }

    /// Ends it now.
    pub fn dismiss(mut self) -> Run {
        self.stopped.get_or_insert(Ending::Dismissed);
        self.finish()
    }

    fn finish(mut self) -> Run {
        let wall = self.wall().max(self.children_wrote);
        let exit = self.keeper.exit();
        let usage = self.keeper.release();
        // A pipe's worth at most: a writer that could not be killed must not hold us here.
        for _ in 0..64 {
            self.read_stderr();
        }
        // It may have passed a limit and ended between two ticks.
        let mib = usage.peak_bytes.div_ceil(1 << 20);
        let cpu = usage.cpu + self.tree.unrecorded_cpu();
        let time = self.clock.stop(wall, cpu);
        let ending = if let Some(ending) = self.stopped {
            ending
        } else if self.program.most_mib().is_some_and(|limit| mib > limit) {
            Ending::OutOfMemory { mib }
        } else if time > self.program.limits.time {
            Ending::OutOfTime { hung: false }
        } else {
            match exit {
                Some((status, _)) if !status.success() && self.program.ran_out_of_heap(&self.stderr) => {
                    Ending::OutOfHeap
                }
                Some((status, _)) => Ending::Exited(status),
                None => Ending::Dismissed,
            }
        };
        Run { ending, time, cpu, stderr: self.stderr }
    }

    fn note_exchange(&mut self) {
        self.silent_since = Instant::now();
        self.last_exchange = self.clock;
    }

    fn wall(&self) -> Duration {
        let wall = match self.keeper.exit() {
            Some((_, wall)) => wall,
            None => self.started.elapsed(),
        };
        wall.saturating_sub(self.excused)
    }

    /// Waits for any pipe until the next tick, and tends all but stdout. True if stdout is ready.
    fn serve(&mut self) -> bool {
        let Child { stdin, stdout, stderr, .. } = &self.keeper.child;
        let hungry_stdin = if self.unsent.is_empty() { None } else { stdin.as_ref() };
        let pipes = [
            stdout.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)),
            stderr.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)),
            hungry_stdin.map(|pipe| PollFd::new(pipe, PollFlags::OUT)),
            self.keeper.news().map(|line| PollFd::from_borrowed_fd(line, PollFlags::IN)),
        ];
        let present = pipes.each_ref().map(Option::is_some);
        let mut watched: Vec<_> = pipes.into_iter().flatten().collect();
        // Ticks keep their own time. If they came only with replies, they would never find a bot asleep between two.
        let wait = self.next_tick.saturating_duration_since(Instant::now());
        // A signal makes this fail, which is the same as nothing being ready.
        let _ = poll(&mut watched, wait.try_into().ok().as_ref());
        let mut events = watched.iter().map(|pipe| !pipe.revents().is_empty());
        let [output, errors, input, news] = present.map(|present| present && events.next() == Some(true));
        if output {
            self.note_exchange();
        }
        if errors {
            self.read_stderr();
        }
        if input {
            self.write_some();
        }
        if news {
            self.keeper.hear_exit();
        }
        if Instant::now() >= self.next_tick {
            self.stopped = self.check_limits();
            self.next_tick = Instant::now() + TICK;
        }
        output
    }

    fn check_limits(&mut self) -> Option<Ending> {
        if interrupt::requested() {
            return Some(Ending::Interrupted);
        }
        let wall = self.wall();
        self.tree.look(wall);
        if self.keeper.exit().is_some() {
            self.watch_children();
            return None;
        }
        self.clock.look(wall, self.tree.cpu(), self.tree.is_asleep() && !self.has_unread_output());
        if self.clock.asleep > self.last_exchange.asleep + STALL && !self.input_complete {
            if let Some(on_stall) = self.on_stall.take() {
                on_stall();
            }
        }
        let held = self.program.most_mib().and_then(|limit| self.tree.memory_past(limit.saturating_mul(1 << 20)));
        let was_too_large = std::mem::replace(&mut self.was_too_large, held.is_some());
        let limit = self.program.limits.time;
        match held {
            Some(bytes) if was_too_large => Some(Ending::OutOfMemory { mib: bytes.div_ceil(1 << 20) }),
            _ if self.clock.time() > limit => Some(Ending::OutOfTime { hung: self.last_exchange.time() < limit / 2 }),
            _ if self.awaits_us() => Some(Ending::Deadlock),
            _ => None,
        }
    }

    /// It has ended. A filter on its output may have work left, but a forgotten child would hold the pipe for ever.
    fn watch_children(&mut self) {
        if self.tree.is_idle() || self.tree.cpu() > self.clock.cpu + GRACE {
            self.keeper.release();
            self.is_spent = true;
        } else {
            self.children_worked = self.started.elapsed().saturating_sub(self.excused);
        }
    }

    /// If so, it may be asleep only because the judge is late.
    fn has_unread_output(&self) -> bool {
        let Child { stdout, stderr, .. } = &self.keeper.child;
        let pipes = [stdout.as_ref().map(AsFd::as_fd), stderr.as_ref().map(AsFd::as_fd)];
        pipes.into_iter().flatten().any(|pipe| ioctl_fionread(pipe) != Ok(0))
    }

    /// Whether it has read all that we sent, written nothing, and is waiting for more.
    fn awaits_us(&mut self) -> bool {
        if self.silent_since.elapsed() < SILENCE {
            return false;
        }
        self.silent_since = Instant::now();
        let Some(input) = &self.keeper.child.stdin else { return false };
        self.tree.is_stuck() && ioctl_fionread(input) == Ok(0) && !self.has_unread_output()
    }

    fn write_some(&mut self) {
        match self.keeper.child.stdin.as_mut().map(|pipe| pipe.write(&self.unsent)) {
            Some(Ok(written)) => drop(self.unsent.drain(..written)),
            Some(Err(error)) if can_retry(&error) => {}
            _ => self.unsent.clear(),
        }
        if self.input_complete && self.unsent.is_empty() {
            self.keeper.child.stdin = None;
        }
    }

    fn read_stderr(&mut self) {
        let Some(pipe) = &mut self.keeper.child.stderr else { return };
        let mut buffer = [0; 1 << 14];
        match pipe.read(&mut buffer) {
            Ok(length @ 1..) => self.stderr.push(&buffer[..length]),
            Err(error) if can_retry(&error) => {}
            _ => self.keeper.child.stderr = None,
        }
    }
}

fn can_retry(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

/// The program's stdout. It ends when the program does, and fails when a limit is passed.
impl Read for Process<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.stopped.is_none() {
            // Once it is spent, all that it wrote is in the pipe already.
            let last_look = self.is_spent;
            let ready = self.keeper.child.stdout.is_some() && (last_look || self.serve());
            let Some(pipe) = &mut self.keeper.child.stdout else { return Ok(0) };
            if !ready {
                continue;
            }
            match pipe.read(buffer) {
                Ok(length @ 1..) => {
                    self.children_wrote = self.children_worked;
                    return Ok(length);
                }
                Err(error) if can_retry(&error) && !last_look => {}
                _ => self.keeper.child.stdout = None,
            }
        }
        Err(io::Error::other("the program was stopped"))
    }
}
