//! One running program, under a keeper of its own, served from a single thread.
//!
//! Its limits are checked while we wait for its pipes.

use super::clock::Clock;
use super::keeper::Keeper;
use super::pipes::Pipes;
use super::tree::{self, Tree};
use crate::referee::run::copies::Loan;
use crate::referee::run::interrupt;
use crate::referee::run::outcome::{Ending, Run};
use crate::referee::run::program::{Program, Start};
use crate::referee::run::stderr::StderrLog;
use anyhow::{ensure, Context, Result};
use rustix::process::Pid;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

/// How often memory, time and interrupts are looked at.
const TICK: Duration = Duration::from_millis(20);
/// How often a silent program is looked at, to see whether it waits for us.
const SILENCE: Duration = Duration::from_millis(500);
/// How long it may sleep on an unanswered line before that is worth a hint.
const STALL: Duration = Duration::from_secs(2);
/// How long its children may go on computing with its output open, once it has written and ended.
const GRACE: Duration = Duration::from_secs(1);

pub struct Process<'a> {
    keeper: Keeper,
    /// After the keeper, so that the folder goes back only when nothing runs in it.
    _loan: Option<Loan<'a>>,
    pipes: Pipes,
    tree: Tree,
    program: &'a Program,
    on_stall: Option<&'a dyn Fn()>,
    clock: Clock,
    /// The clock when something last passed between it and the judge.
    last_exchange: Clock,
    started: Instant,
    excused: Duration,
    has_written: bool,
    /// The wall time at which its children were last seen at work after it had ended.
    children_worked: Duration,
    /// As much of that as went toward its output, and so counts.
    children_needed: Duration,
    next_tick: Instant,
    silent_since: Instant,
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
        let mut keeper = keeper.with_context(|| format!("cannot start {}", name.display()))?;
        let log = StderrLog::hiding(loan.iter().flat_map(Loan::prefixes).collect());
        let pipes = Pipes::take(&mut keeper.child, log)?;
        let started = Instant::now();
        Ok(Process {
            tree: Tree::under(Pid::from_child(&keeper.child)),
            keeper,
            pipes,
            program,
            on_stall: None,
            clock: Clock::default(),
            last_exchange: Clock::default(),
            started,
            excused: Duration::ZERO,
            has_written: false,
            children_worked: Duration::ZERO,
            children_needed: Duration::ZERO,
            next_tick: started + TICK,
            silent_since: started,
            _loan: loan,
            was_too_large: false,
            is_spent: false,
            stopped: None,
        })
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.note_exchange();
        self.pipes.send(bytes);
    }

    pub fn close_input(&mut self) {
        self.pipes.close_input();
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
        let wall = self.wall().max(self.children_needed);
        let exit = self.keeper.exit();
        let usage = self.keeper.release();
        // A pipe's worth at most: a writer that could not be killed must not hold us here.
        for _ in 0..64 {
            self.pipes.read_stderr();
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
                Some((status, _)) if !status.success() && self.program.ran_out_of_heap(&self.pipes.log) => {
                    Ending::OutOfHeap
                }
                Some((status, _)) => Ending::Exited(status),
                None => Ending::Dismissed,
            }
        };
        Run { ending, time, cpu, stderr: self.pipes.log }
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
        // Ticks keep their own time. If they came only with replies, they would never find a bot asleep between two.
        let ready = self.pipes.wait(self.keeper.news(), self.next_tick.saturating_duration_since(Instant::now()));
        if ready.output {
            self.note_exchange();
        }
        if ready.news {
            self.keeper.hear_exit();
        }
        if Instant::now() >= self.next_tick {
            self.stopped = self.check_limits();
            self.next_tick = Instant::now() + TICK;
        }
        ready.output
    }

    fn check_limits(&mut self) -> Option<Ending> {
        if interrupt::requested() {
            return Some(Ending::Interrupted);
        }
        let wall = self.wall();
        self.tree.look(wall);
        if self.keeper.exit().is_some() {
            return self.watch_children();
        }
        self.clock.look(wall, self.tree.cpu(), self.tree.is_asleep() && !self.pipes.has_unread_output());
        if self.clock.asleep > self.last_exchange.asleep + STALL && !self.pipes.is_input_complete() {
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

    /// It has ended. Its children may have its output still to write, but a forgotten one would hold the pipe for ever.
    fn watch_children(&mut self) -> Option<Ending> {
        let is_forgotten = self.has_written && self.tree.cpu() > self.clock.cpu + GRACE;
        if self.tree.is_idle() || is_forgotten {
            self.keeper.release();
            self.is_spent = true;
            return None;
        }
        self.children_worked = self.started.elapsed().saturating_sub(self.excused);
        if self.has_written {
            return None;
        }
        self.children_needed = self.children_worked;
        self.clock.look(self.children_worked, self.tree.cpu(), false);
        (self.clock.time() > self.program.limits.time).then_some(Ending::OutOfTime { hung: false })
    }

    /// Whether it has read all that we sent, written nothing, and is waiting for more.
    fn awaits_us(&mut self) -> bool {
        if self.silent_since.elapsed() < SILENCE {
            return false;
        }
        self.silent_since = Instant::now();
        self.tree.is_stuck() && self.pipes.has_read_everything() && !self.pipes.has_unread_output()
    }
}

/// The program's stdout. It ends when the program does, and fails when a limit is passed.
impl Read for Process<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.stopped.is_none() {
            // Once it is spent, all that it wrote is in the pipe already.
            let is_last_look = self.is_spent;
            if !self.pipes.is_output_open() {
                return Ok(0);
            }
            if !is_last_look && !self.serve() {
                continue;
            }
            let length = self.pipes.read_output(buffer);
            if length > 0 {
                self.has_written = true;
                self.children_needed = self.children_worked;
            }
            if length > 0 || is_last_look {
                return Ok(length);
            }
        }
        Err(io::Error::other("the program was stopped"))
    }
}
