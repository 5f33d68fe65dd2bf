//! Plays one game with a built-in player or with someone's program.

use crate::player::builtin_player::BuiltinPlayer;
use crate::problems::tetris::game::Player;
use crate::problems::tetris::judge::{self, Bot, Fault, Record};
use crate::problems::tetris::piece::{Piece, Placement};
use crate::referee::run::interrupt::{self, Interrupted};
use crate::referee::run::os::{thread_time, Process};
use crate::referee::run::outcome::{Attempt, Ending, Run};
use crate::referee::run::program::Program;
use crate::text::odd_character;
use crate::verdict::{Failure, Verdict};
use anyhow::{ensure, Result};
use std::io::{BufRead, BufReader};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub enum TetrisPlayer {
    /// A built-in player, with its time limit for a game.
    Builtin(Arc<BuiltinPlayer>, Duration),
    Program(Box<Program>),
}

/// A game with its verdict.
pub type Played = Attempt<Record>;

impl From<Program> for TetrisPlayer {
    fn from(program: Program) -> TetrisPlayer {
        TetrisPlayer::Program(Box::new(program))
    }
}

impl TetrisPlayer {
    /// Returns the checksum of a built-in player's network.
    pub fn weights(&self) -> Option<u64> {
        match self {
            TetrisPlayer::Builtin(builtin, _) => builtin.weights,
            TetrisPlayer::Program(_) => None,
        }
    }

    /// Begins a game of `pieces`, and fails if the program cannot be started. `opening` holds moves that have been made
    /// already, which only a built-in player can take over from.
    pub fn begin<'a>(
        &'a self,
        pieces: &'a [Piece],
        opening: &[Placement],
        on_stall: &'a dyn Fn(),
    ) -> Result<LiveGame<'a>> {
        let mut record = Record::default();
        let mover = match self {
            TetrisPlayer::Builtin(builtin, time_limit) => {
                for &placement in opening {
                    record.push(placement);
                }
                Mover::Builtin { player: builtin.take_over(opening), clock: ThreadClock::start(*time_limit) }
            }
            TetrisPlayer::Program(program) => {
                Mover::Program(Box::new(BufReader::new(Process::start(program, on_stall)?)))
            }
        };
        Ok(LiveGame { mover, pieces, record, last_move: Instant::now() })
    }

    /// Plays a whole game. Fails if the program cannot be started, or is interrupted.
    pub fn play(&self, pieces: &[Piece], on_stall: &dyn Fn()) -> Result<Played> {
        let played = self.begin(pieces, &[], on_stall)?.play_out();
        ensure!(!matches!(played.run.ending, Ending::Interrupted), Interrupted);
        if let TetrisPlayer::Program(program) = self {
            program.ensure_unchanged()?;
        }
        Ok(played)
    }
}

enum Mover<'a> {
    Builtin { player: Box<dyn Player + 'a>, clock: ThreadClock },
    Program(Box<BufReader<Process<'a>>>),
}

/// The clock of a built-in player. Such a player never sleeps, so its time is the processor time of its thread.
struct ThreadClock {
    limit: Duration,
    started: Instant,
    thread_time_at_start: Duration,
}

impl ThreadClock {
    fn start(limit: Duration) -> ThreadClock {
        ThreadClock { limit, started: Instant::now(), thread_time_at_start: thread_time() }
    }

    fn time(&self) -> Duration {
        thread_time() - self.thread_time_at_start
    }

    /// Returns whether the time is up. Reading the thread's time takes a system call, which costs more than some
    /// players' moves. The wall time is cheap and never smaller, so it is checked first.
    fn has_run_out(&self) -> bool {
        self.started.elapsed() > self.limit && self.time() > self.limit
    }
}

/// A game in progress. As an iterator, it asks the player for each move and yields the legal ones. The time between two
/// calls is not charged to the bot.
pub struct LiveGame<'a> {
    mover: Mover<'a>,
    pieces: &'a [Piece],
    record: Record,
    last_move: Instant,
}

impl LiveGame<'_> {
    fn next_piece(&self) -> Option<Piece> {
        let Record { game, moves, fault } = &self.record;
        if game.is_over() || fault.is_some() {
            return None;
        }
        self.pieces.get(moves.len()).copied()
    }

    /// Plays the rest of the game.
    pub fn play_out(mut self) -> Played {
        while self.next().is_some() {}
        self.finish()
    }

    /// Ends the game where it stands. A game that is stopped or interrupted early is not counted as a failure.
    pub fn finish(self) -> Played {
        let is_whole = self.next_piece().is_none();
        let LiveGame { mover, mut record, last_move, .. } = self;
        let run = match mover {
            Mover::Builtin { clock, .. } => {
                let time = clock.time();
                let ending = if !is_whole && interrupt::requested() {
                    Ending::Interrupted
                } else if time > clock.limit {
                    Ending::OutOfTime
                } else {
                    Ending::Killed
                };
                Run { ending, time, cpu: time, ..Run::default() }
            }
            Mover::Program(mut bot) => {
                bot.get_mut().excuse(last_move.elapsed());
                if matches!(record.fault, Some(Fault::BadReply { .. })) {
                    bot.get_mut().await_first_read();
                }
                if is_whole {
                    bot.send(b"0\n");
                    bot.get_mut().close_input();
                    judge::expect_silence(&mut record, &mut *bot);
                }
                match record.fault {
                    Some(Fault::NoReply { .. }) | None if is_whole => bot.into_inner().wait(),
                    _ => bot.into_inner().kill(),
                }
            }
        };
        if matches!(run.ending, Ending::Interrupted) {
            record.fault = None;
        }
        let failure = failure_of(&record, run.failure());
        Attempt::new(record, failure, run)
    }
}

impl Iterator for LiveGame<'_> {
    type Item = Placement;

    fn next(&mut self) -> Option<Placement> {
        let piece = self.next_piece()?;
        let reply = match &mut self.mover {
            Mover::Builtin { .. } if interrupt::requested() => return None,
            Mover::Builtin { player, clock } => {
                let placement = player.choose(&self.record.game, piece);
                if clock.has_run_out() {
                    Err(Fault::NoReply { piece, text: Vec::new() })
                } else {
                    Ok(placement)
                }
            }
            Mover::Program(bot) => {
                bot.get_mut().excuse(self.last_move.elapsed());
                let reply = judge::ask(&mut **bot, piece);
                self.last_move = Instant::now();
                reply
            }
        };
        match &reply {
            Ok(placement) => self.record.push(*placement),
            Err(fault) => self.record.fault = Some(fault.clone()),
        }
        reply.ok()
    }
}

impl Bot for BufReader<Process<'_>> {
    fn send(&mut self, line: &[u8]) {
        self.get_mut().send(line);
    }

    fn output(&mut self) -> &mut dyn BufRead {
        self
    }
}

/// Returns why a game failed, if it did. `ended` is what was wrong with the way that the bot's process ended. A bad
/// reply comes first, so a crash is the verdict only if every reply before it was good.
pub fn failure_of(record: &Record, ended: Option<Failure>) -> Option<Failure> {
    let complaint = record.complaint().unwrap_or_else(|| "it did not exit cleanly after the closing 0".into());
    match &record.fault {
        Some(Fault::BadReply { text, .. } | Fault::ExtraOutput { text }) => {
            let odd = odd_character(text).map(|odd| format!("; it holds {odd}"));
            Some(Failure::new(Verdict::WrongAnswer, complaint + &odd.unwrap_or_default()))
        }
        Some(Fault::NoReply { .. }) => {
            let early_exit = || Failure::new(Verdict::RuntimeError, "it ended in mid-game");
            Some(ended.unwrap_or_else(early_exit).after(&complaint))
        }
        None => ended.map(|failure| failure.after(&complaint)),
    }
}
