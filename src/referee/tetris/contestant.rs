//! One game by a built-in player or by someone's program.

use crate::player::house::HousePlayer;
use crate::problems::tetris::game::Player;
use crate::problems::tetris::judge::{self, Bot, Fault, Record};
use crate::problems::tetris::piece::{Piece, Placement};
use crate::referee::interrupt;
use crate::referee::os::{thread_time, Process};
use crate::referee::program::{Ending, Log, Program, Run};
use crate::referee::verdict::{Failure, Verdict};
use crate::text::odd_character;
use anyhow::{Context, Result};
use std::io::{BufRead, BufReader};
use std::time::{Duration, Instant};

pub enum Contestant {
    /// With its time for a game.
    House(HousePlayer, Duration),
    Program(Program),
}

impl Contestant {
    pub fn name(&self) -> String {
        match self {
            Contestant::House(house, _) => house.name.clone(),
            Contestant::Program(program) => program.name(),
        }
    }

    pub fn weights(&self) -> Option<u64> {
        if let Contestant::House(house, _) = self {
            house.weights
        } else {
            None
        }
    }

    /// An error if the program cannot be started.
    pub fn begin<'a>(&'a self, pieces: &'a [Piece]) -> Result<LiveGame<'a>> {
        let seat = match self {
            Contestant::House(house, time_limit) => Seat::House {
                player: house.player(),
                time_limit: *time_limit,
                wall: Duration::ZERO,
                cpu_before: thread_time(),
            },
            Contestant::Program(program) => {
                let process = Process::start(program).with_context(|| format!("cannot start {}", self.name()))?;
                Seat::Program(Box::new(BufReader::new(process)))
            }
        };
        Ok(LiveGame { seat, pieces, record: Record::default(), last_move: Instant::now() })
    }

    /// None if the game was interrupted; an error if the program cannot be started.
    pub fn play(&self, pieces: &[Piece]) -> Result<Option<Played>> {
        let mut game = self.begin(pieces)?;
        game.by_ref().for_each(drop);
        Ok(Some(game.finish()).filter(|played| !matches!(played.run.ending, Ending::Interrupted)))
    }
}

enum Seat<'a> {
    House { player: Box<dyn Player + 'a>, time_limit: Duration, wall: Duration, cpu_before: Duration },
    Program(Box<BufReader<Process>>),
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
            Seat::House { time_limit, wall, cpu_before, .. } => {
                let ending = match () {
                    () if !is_whole && interrupt::requested() => Ending::Interrupted,
                    () if wall > time_limit => Ending::OutOfTime,
                    () => Ending::Dismissed,
                };
                Run { ending, wall, cpu: thread_time() - cpu_before, stderr: Log::default() }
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
        Played::new(record, run)
    }
}

impl Iterator for LiveGame<'_> {
    type Item = Placement;

    fn next(&mut self) -> Option<Placement> {
        let piece = self.next_piece()?;
        let asked = Instant::now();
        let reply = match &mut self.seat {
            Seat::House { .. } if interrupt::requested() => return None,
            Seat::House { player, time_limit, wall, .. } => {
                let placement = player.choose(&self.record.game, piece);
                *wall += asked.elapsed();
                Some(placement).filter(|_| wall <= time_limit).ok_or(Fault::NoReply { piece, text: Vec::new() })
            }
            Seat::Program(bot) => {
                bot.get_mut().excuse(asked - self.last_move);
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

impl Bot for BufReader<Process> {
    fn send(&mut self, line: &[u8]) {
        self.get_mut().send(line);
    }

    fn output(&mut self) -> &mut dyn BufRead {
        self
    }
}

/// A game with its verdict.
pub struct Played {
    pub record: Record,
    pub failure: Option<Failure>,
    pub run: Run,
}

impl Played {
    /// The output is judged first, so a crash counts only once the replies have run out.
    fn new(mut record: Record, run: Run) -> Played {
        if matches!(run.ending, Ending::Interrupted) {
            record.fault = None;
        }
        let complaint = record.complaint().unwrap_or_else(|| "it did not exit cleanly after the closing 0".into());
        let failure = match &record.fault {
            Some(Fault::BadReply { text, .. } | Fault::ExtraOutput { text }) => {
                let odd = odd_character(text).map(|odd| format!("; it holds {odd}"));
                Some(Failure::new(Verdict::WrongAnswer, complaint + &odd.unwrap_or_default()))
            }
            Some(Fault::NoReply { .. }) => {
                let early_exit = || Failure::new(Verdict::RuntimeError, "it ended with exit status: 0 in mid-game");
                Some(run.failure().unwrap_or_else(early_exit).after(&complaint))
            }
            None => run.failure().map(|failure| failure.after(&complaint)),
        };
        Played { record, failure, run }
    }

    /// A game that was lost before it began.
    pub fn forfeit(failure: Failure) -> Played {
        let run = Run { ending: Ending::Dismissed, wall: Duration::ZERO, cpu: Duration::ZERO, stderr: Log::default() };
        Played { record: Record::default(), failure: Some(failure), run }
    }

    pub fn verdict(&self) -> Verdict {
        self.failure.as_ref().map_or(Verdict::Accepted, |failure| failure.verdict)
    }
}
