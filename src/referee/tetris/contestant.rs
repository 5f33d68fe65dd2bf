//! One game by a built-in player or by someone's program.

use crate::player::house::HousePlayer;
use crate::problems::tetris::game::Player;
use crate::problems::tetris::judge::{self, Bot, Fault, Record};
use crate::problems::tetris::piece::{Piece, Placement};
use crate::referee::confirm::Attempt;
use crate::referee::interrupt;
use crate::referee::os::{thread_time, Process};
use crate::referee::program::{Ending, Program, Run};
use crate::text::odd_character;
use crate::verdict::{Failure, Verdict};
use anyhow::{Context, Result};
use std::io::{BufRead, BufReader};
use std::time::{Duration, Instant};

pub enum Contestant {
    /// With its time for a game.
    House(HousePlayer, Duration),
    Program(Program),
}

/// A game with its verdict.
pub type Played = Attempt<Record>;

impl Contestant {
    /// The checksum of a built-in player's network.
    pub fn weights(&self) -> Option<u64> {
        match self {
            Contestant::House(house, _) => house.weights,
            Contestant::Program(_) => None,
        }
    }

    /// A game of `pieces`. Only a built-in player can take over from an `opening`, the moves for the first of them.
    /// An error if the program cannot be started.
    pub fn begin<'a>(
        &'a self,
        pieces: &'a [Piece],
        opening: &[Placement],
        on_stall: &'a dyn Fn(),
    ) -> Result<LiveGame<'a>> {
        let mut record = Record::default();
        let seat = match self {
            Contestant::House(house, time_limit) => {
                for &placement in opening {
                    record.push(placement);
                }
                Seat::House { player: house.take_over(opening), time_limit: *time_limit, time: Duration::ZERO }
            }
            Contestant::Program(program) => {
                let process = Process::start(program, on_stall);
                let process = process.with_context(|| format!("cannot start {}", program.path.display()))?;
                Seat::Program(Box::new(BufReader::new(process)))
            }
        };
        Ok(LiveGame { seat, pieces, record, last_move: Instant::now() })
    }

    /// None if the game was interrupted; an error if the program cannot be started.
    pub fn play(&self, pieces: &[Piece], on_stall: &dyn Fn()) -> Result<Option<Played>> {
        let mut game = self.begin(pieces, &[], on_stall)?;
        while game.next().is_some() {}
        Ok(Some(game.finish()).filter(|played| !matches!(played.run.ending, Ending::Interrupted)))
    }
}

enum Seat<'a> {
    /// A built-in player never sleeps, so its time is its thread's.
    House {
        player: Box<dyn Player + 'a>,
        time_limit: Duration,
        time: Duration,
    },
    Program(Box<BufReader<Process<'a>>>),
}

/// A game under the referee, which yields each legal move. Time between moves is not charged to the bot.
pub struct LiveGame<'a> {
    seat: Seat<'a>,
    pieces: &'a [Piece],
    record: Record,
    last_move: Instant,
}

impl LiveGame<'_> {
    fn next_piece(&self) -> Option<Piece> {
        let Record { game, moves, fault } = &self.record;
        self.pieces.get(moves.len()).copied().filter(|_| !game.is_over() && fault.is_none())
    }

    /// Ends the game where it stands. One that is stopped or interrupted early has no failure.
    pub fn finish(self) -> Played {
        let is_whole = self.next_piece().is_none();
        let LiveGame { seat, mut record, last_move, .. } = self;
        let run = match seat {
            Seat::House { time_limit, time, .. } => {
                let ending = match () {
                    () if !is_whole && interrupt::requested() => Ending::Interrupted,
                    () if time > time_limit => Ending::OutOfTime { hung: false },
                    () => Ending::Dismissed,
                };
                Run { ending, time, cpu: time, ..Run::default() }
            }
            Seat::Program(mut bot) => {
                bot.get_mut().excuse(last_move.elapsed());
                if is_whole {
                    bot.send(b"0\n");
                    bot.get_mut().close_input();
                    judge::expect_silence(&mut record, &mut *bot);
                }
                match record.fault {
                    Some(Fault::NoReply { .. }) | None if is_whole => bot.into_inner().wait(),
                    _ => bot.into_inner().dismiss(),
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
        let reply = match &mut self.seat {
            Seat::House { .. } if interrupt::requested() => return None,
            Seat::House { player, time_limit, time } => {
                let asked = thread_time();
                let placement = player.choose(&self.record.game, piece);
                *time += thread_time() - asked;
                Some(placement).filter(|_| time <= time_limit).ok_or(Fault::NoReply { piece, text: Vec::new() })
            }
            Seat::Program(bot) => {
                bot.get_mut().excuse(self.last_move.elapsed());
                judge::ask(&mut **bot, piece)
            }
        };
        match &reply {
            Ok(placement) => self.record.push(*placement),
            Err(fault) => self.record.fault = Some(fault.clone()),
        }
        self.last_move = Instant::now();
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

/// Why a game failed, given what was wrong with the way that its bot `ended`.
/// The output is judged first, so a crash counts only once the replies have run out.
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
