//! Runs one program under a supervisor of its own, and enforces its limits.
//!
//! All of this happens on the calling thread: the limits are checked while that thread waits for the program's output.

use super::clock::Clock;
use super::input_file::InputFile;
use super::pipes::Pipes;
use super::supervisor::Supervisor;
use super::tree::{self, Tree};
use crate::referee::run::copies::WorkingCopy;
use crate::referee::run::interrupt;
use crate::referee::run::outcome::{Ending, Run};
use crate::referee::run::program::Program;
use crate::referee::run::stderr::StderrLog;
use crate::referee::run::temp::check_for_a_shortage;
use anyhow::{ensure, Context, Result};
use rustix::process::Pid;
use std::io::{self, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// How often the program's memory and time are polled, and interrupts are checked for.
const TICK: Duration = Duration::from_millis(20);
/// How often a silent program is examined, to see whether it is waiting for input.
const SILENCE: Duration = Duration::from_millis(500);
/// If a bot sleeps this long without replying, the user gets a hint.
const STALL: Duration = Duration::from_secs(2);
/// Once a program has written output and exited, its children may go on computing for this long.
const GRACE: Duration = Duration::from_secs(1);
/// A program that prints before it reads has this long to start reading.
const FIRST_READ: Duration = Duration::from_secs(1);

pub struct Process<'a> {
    program: &'a Program,
    state: State,
    supervisor: Supervisor,
    /// This is declared after `supervisor`, so that it is dropped later, when nothing runs in the copy any more.
    working_copy: Option<WorkingCopy<'a>>,
    input_file: Option<InputFile>,
    pipes: Pipes,
    tree: Tree,
    clock: Clock,
    started: Instant,
    /// The total of the judge's own pauses, which do not count as the program's time.
    excused: Duration,
    next_tick: Instant,
    silence: Silence,
    on_stall: Option<&'a dyn Fn()>,
}

#[derive(Clone, Copy)]
enum State {
    Running,
    /// The program was over the memory limit at the last poll. It is stopped only if it is so twice in a row, since a
    /// child that is just being started seems to hold all its parent's memory a second time.
    OverMemory,
    /// The program has exited, but its children may still write its output.
    ChildrenLeft,
    /// The program and its children are gone, and all that they wrote is in the pipe.
    Gone,
    /// The judge has stopped the program, for this reason.
    Stopped(Ending),
}

/// Keeps track of the time since anything last passed between the program and the judge.
struct Silence {
    last_poll: Instant,
    asleep_before: Duration,
}

impl<'a> Process<'a> {
    /// Starts a program whose input is a pipe, which [`Process::send`] feeds. `on_stall` is called if the program
    /// sleeps for long without replying.
    pub fn start(program: &'a Program, on_stall: &'a dyn Fn()) -> Result<Process<'a>> {
        Ok(Process { on_stall: Some(on_stall), ..Process::with_stdin(program, Stdio::piped())? })
    }

    /// Starts a program whose input is a file that holds `input`.
    pub fn start_on(program: &'a Program, input: &[u8]) -> Result<Process<'a>> {
        let file = InputFile::new(input).context("cannot write its input")?;
        let process = Process::with_stdin(program, file.stdin()?)?;
        Ok(Process { input_file: Some(file), ..process })
    }

    fn with_stdin(program: &'a Program, stdin: Stdio) -> Result<Process<'a>> {
        interrupt::check()?;
        ensure!(program.limits.memory_mib.is_none() || tree::CAN_BE_SEEN, "--memory-limit needs Linux");
        let (command, working_copy) = program.prepare()?;
        let mut supervisor = Supervisor::start(&command, program.limits, stdin)?;
        let log = StderrLog::hiding(working_copy.iter().flat_map(WorkingCopy::prefixes).collect());
        let pipes = Pipes::take(&mut supervisor.child, log)?;
        let started = Instant::now();
        Ok(Process {
            program,
            state: State::Running,
            tree: Tree::under(Pid::from_child(&supervisor.child)),
            supervisor,
            working_copy,
            input_file: None,
            pipes,
            clock: Clock::default(),
            started,
            excused: Duration::ZERO,
            next_tick: started + TICK,
            silence: Silence { last_poll: started, asleep_before: Duration::ZERO },
            on_stall: None,
        })
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.break_silence();
        self.pipes.send(bytes);
    }

    pub fn close_input(&mut self) {
        self.pipes.close_input();
    }

    /// Lets a program that has read nothing yet run on until it does, to learn whether it reads at all. A bot may print
    /// a greeting first, while a script that trains one never reads. Any output is dropped.
    pub fn await_first_read(&mut self) {
        let until = self.clock.time() + FIRST_READ;
        let is_running = |process: &Process| !process.is_stopped() && process.supervisor.exit().is_none();
        while self.pipes.has_read_nothing() && is_running(self) && self.clock.time() < until {
            if self.serve() {
                self.pipes.read_output(&mut [0; 1 << 14]);
            }
        }
    }

    /// Takes a pause that the judge has made off the program's time.
    pub fn excuse(&mut self, pause: Duration) {
        self.excused += pause;
    }

    /// Lets the program run until it ends or passes a limit. Any further output is dropped.
    pub fn wait(mut self) -> Run {
        let _ = io::copy(&mut self, &mut io::sink());
        while !self.is_stopped() && self.supervisor.exit().is_none() {
            self.serve();
        }
        self.finish()
    }

    /// Ends the program now.
    pub fn kill(mut self) -> Run {
        if !self.is_stopped() {
            self.state = State::Stopped(Ending::Killed);
        }
        self.finish()
    }

    fn is_stopped(&self) -> bool {
        matches!(self.state, State::Stopped(_))
    }

    fn finish(mut self) -> Run {
        let wall = self.wall();
        let exit = self.supervisor.exit();
        let usage = self.supervisor.release();
        // The rest of stderr is read only up to the size of a pipe, so that a writer that survived cannot keep us here.
        for _ in 0..64 {
            self.pipes.read_stderr();
        }
        // The limits are checked once more, since the program may have passed one and ended between two polls.
        let mib = usage.peak_bytes.div_ceil(1 << 20);
        let cpu = usage.cpu + self.tree.unrecorded_cpu();
        let time = self.clock.stop(wall, cpu);
        let ending = match (self.state, exit) {
            (State::Stopped(ending), _) => ending,
            _ if self.program.most_mib().is_some_and(|limit| mib > limit) => Ending::OutOfMemory { mib },
            _ if time > self.program.limits.time => Ending::OutOfTime,
            (_, Some((status, _))) => self.ending_with(status),
            (_, None) => Ending::Killed,
        };
        let ignored_input = match &self.input_file {
            Some(file) => !file.was_read(),
            None => self.pipes.has_read_nothing(),
        };
        // The supervisor reports nothing if the program has killed it.
        let peak_bytes = Some(usage.peak_bytes).filter(|&bytes| bytes > 0);
        Run { ending, time, cpu, peak_bytes, ignored_input, is_silent: !self.pipes.has_written, stderr: self.pipes.log }
    }

    /// Finds out whether a crash came from a limit that the kernel or the language's runtime enforces.
    fn ending_with(&self, status: ExitStatus) -> Ending {
        let wrote_too_much = |copy: &WorkingCopy| status.signal() == Some(libc::SIGXFSZ) || copy.has_full_file();
        if status.success() {
            Ending::Exited(status)
        } else if self.program.ran_out_of_heap(&self.pipes.log) {
            Ending::OutOfHeap
        } else if self.working_copy.as_ref().is_some_and(wrote_too_much) {
            Ending::FileTooLarge
        } else {
            Ending::Exited(status)
        }
    }

    fn break_silence(&mut self) {
        self.silence = Silence { last_poll: Instant::now(), asleep_before: self.clock.asleep };
    }

    /// Returns the wall time that counts. It runs until the program exits, or later if its children were charged for.
    fn wall(&self) -> Duration {
        let wall = match self.supervisor.exit() {
            Some((_, wall)) => wall,
            None => self.started.elapsed(),
        };
        wall.saturating_sub(self.excused).max(self.clock.polled_at)
    }

    /// Waits until a pipe is ready or the next poll is due, and serves all but stdout. Returns whether stdout is ready.
    fn serve(&mut self) -> bool {
        // Polls follow a timer of their own. If they came only with replies, they would never find a bot asleep.
        let ready =
            self.pipes.wait(self.supervisor.exit_notice(), self.next_tick.saturating_duration_since(Instant::now()));
        if ready.output {
            self.break_silence();
        }
        if ready.exit_notice {
            self.supervisor.await_exit();
        }
        if Instant::now() >= self.next_tick {
            self.state = self.poll();
            self.next_tick = Instant::now() + TICK;
        }
        ready.output
    }

    fn poll(&mut self) -> State {
        if interrupt::requested() {
            return State::Stopped(Ending::Interrupted);
        }
        check_for_a_shortage();
        let wall = self.wall();
        self.tree.poll(wall);
        if self.supervisor.exit().is_some() {
            return self.poll_children();
        }
        self.clock.poll(wall, self.tree.cpu(), self.tree.is_asleep() && !self.pipes.has_unread_output());
        if self.clock.asleep > self.silence.asleep_before + STALL && !self.pipes.is_input_complete() {
            if let Some(on_stall) = self.on_stall.take() {
                on_stall();
            }
        }
        let held = self.program.most_mib().and_then(|limit| self.tree.memory_past(limit.saturating_mul(1 << 20)));
        match (self.state, held) {
            (State::OverMemory, Some(bytes)) => State::Stopped(Ending::OutOfMemory { mib: bytes.div_ceil(1 << 20) }),
            _ if self.clock.time() > self.program.limits.time => State::Stopped(Ending::OutOfTime),
            _ if self.awaits_us() => State::Stopped(Ending::Deadlock),
            (_, Some(_)) => State::OverMemory,
            (_, None) => State::Running,
        }
    }

    /// Polls the children of a program that has exited. Until they have written something, their time counts as the
    /// program's. After that they get [`GRACE`], since a forgotten child would keep the pipe open for ever.
    fn poll_children(&mut self) -> State {
        let is_forgotten = self.pipes.has_written && self.tree.cpu() > self.clock.cpu + GRACE;
        if self.tree.is_idle() || is_forgotten {
            self.supervisor.release();
            return State::Gone;
        }
        if !self.pipes.has_written {
            self.charge_children();
        }
        if self.clock.time() > self.program.limits.time {
            return State::Stopped(Ending::OutOfTime);
        }
        State::ChildrenLeft
    }

    fn charge_children(&mut self) {
        self.clock.poll(self.started.elapsed().saturating_sub(self.excused), self.tree.cpu(), false);
    }

    /// Returns whether the program has read all that was sent, has written nothing, and is waiting for more input.
    fn awaits_us(&mut self) -> bool {
        if self.silence.last_poll.elapsed() < SILENCE {
            return false;
        }
        self.silence.last_poll = Instant::now();
        self.tree.is_stuck() && self.pipes.has_read_everything() && !self.pipes.has_unread_output()
    }
}

/// Reads the program's stdout. The stream ends when the program does, and fails if the program passes a limit.
impl Read for Process<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.state {
                State::Stopped(_) => return Err(io::Error::other("the program was stopped")),
                _ if !self.pipes.is_output_open() => return Ok(0),
                State::Gone => return Ok(self.pipes.read_output(buffer)),
                State::Running | State::OverMemory | State::ChildrenLeft => {}
            }
            if self.serve() {
                if let length @ 1.. = self.pipes.read_output(buffer) {
                    if matches!(self.state, State::ChildrenLeft) {
                        self.charge_children();
                    }
                    return Ok(length);
                }
            }
        }
    }
}
