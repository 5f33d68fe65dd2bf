//! Implements `tumble tetris interact`, which referees one game on behalf of another testing tool.

mod timed;

use super::options::SequenceOptions;
use super::single::{confirmed_game, hint_once, one_bot};
use crate::cli::exit::Exit;
use crate::cli::files::{fail_despite_closed_stdout, is_dash, note, print};
use crate::cli::options::programs::Programs;
use crate::cli::options::seconds;
use crate::problems::tetris::judge::{referee, Streams};
use crate::records::transcript;
use crate::referee::languages::Languages;
use crate::referee::run::program::Limits;
use crate::referee::tetris::game::{failure_of, TetrisPlayer};
use crate::verdict::{Failure, Verdict};
use anyhow::{ensure, Context, Result};
use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;
use timed::{TimedStdin, Timeout};

/// Limits the wait for each reply when no time limit is given. The `oj` tool keeps a crashed bot's
/// pipe open, so silence is the only sign of a crash.
const LONGEST_SILENCE: Duration = Duration::from_secs(10);

/// Referee one game for another testing tool, and print `Score = N` on stderr
///
/// With a COMMAND, this works like an AtCoder tester: it starts the bot, plays one game and prints
/// the recorded game. The pieces come from standard input, unless you give --seed, --deal or
/// --pieces.
///
/// Without a COMMAND, it acts as an interactor: it writes the pieces to stdout and reads the bot's
/// replies from stdin. The other tool must start the bot and connect the two.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tumble tetris gen --seed 7 | tumble tetris interact -- ./bot > game.txt
  tumble tetris interact --seed 7 -- python3 bot.py
  oj test-reactive -c ./bot 'tumble tetris interact --seed 7'")]
pub struct Interact {
    #[command(flatten)]
    sequence: SequenceOptions,
    /// Allow the bot this many seconds for the whole game. By default, a bot started as COMMAND
    /// gets 60 seconds; without a COMMAND, each reply may take 10 seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Start the bot with this command and its arguments
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl Interact {
    pub fn run(self) -> Result<Exit> {
        if self.command.is_empty() {
            self.serve()
        } else {
            self.test()
        }
    }

    /// Starts the bot, plays one game against it, and prints the recorded game.
    fn test(mut self) -> Result<Exit> {
        let SequenceOptions { seeding, pieces } = &self.sequence;
        let sequence = if pieces.is_some() || seeding.seed.is_some() || seeding.deal.is_some() {
            self.sequence.load()?
        } else {
            const HINT: &str = "give the pieces on standard input, or use --seed or --pieces";
            ensure!(!io::stdin().is_terminal(), HINT);
            self.sequence.pieces = Some("-".into());
            self.sequence.load().context(HINT)?
        };
        let limits = Limits { time: self.time_limit.unwrap_or(Limits::GAME.time), ..Limits::GAME };
        let named =
            Programs { programs: Vec::new(), main: Vec::new(), sandbox: Default::default(), command: self.command };
        let bot = one_bot::<Self>(&named, Languages::built_in(), limits, None)?;
        // The tools that call `interact` tune a bot through environment variables, so the bot
        // inherits ours.
        let bot = bot.map(|program| TetrisPlayer::from(program.with_users_environment()));
        let hint = hint_once(&bot.name);
        let played = confirmed_game(&bot, |player| player.play(&sequence.pieces, &hint))?;
        // The bot's stderr is printed first and ends with a line feed. Tools take the last line
        // that gives a score, and that line must be ours.
        let mut words = played.run.stderr.to_bytes();
        if words.last().is_some_and(|&last| last != b'\n') {
            words.push(b'\n');
        }
        let _ = io::stderr().write_all(&words);
        let exit = conclude(played.output.game.score(), played.failure.as_ref());
        let game = transcript::write(&bot.name, &sequence, &played.output, played.failure.as_ref());
        fail_despite_closed_stdout(exit == Exit::Failed, print(game).map(|_| exit))
    }

    /// Acts as the judge on stdin and stdout. It returns after the last move without waiting for
    /// the bot's output to end, because `oj` keeps that pipe open.
    fn serve(self) -> Result<Exit> {
        ensure!(
            !self.sequence.pieces.as_deref().is_some_and(is_dash),
            "standard input carries the bot's replies, so it cannot be --pieces too; name a file, or the bot after --"
        );
        let sequence = self.sequence.load()?;
        let timeout = match self.time_limit {
            Some(limit) => Timeout::Total(limit),
            None if io::stdin().is_terminal() => Timeout::Never,
            None => Timeout::EachRead(LONGEST_SILENCE),
        };
        let mut bot = Streams { from_bot: TimedStdin::new(timeout), to_bot: io::stdout().lock() };
        let record = referee(&sequence.pieces, &mut bot);
        let silence = "time ran out: the bot has crashed, is slow, or does not flush its output";
        let ended = if bot.from_bot.timed_out() { Some(Failure::new(Verdict::TimeLimit, silence)) } else { None };
        let failure = failure_of(&record, ended);
        Ok(conclude(record.game.score(), failure.as_ref()))
    }
}

/// Prints the score on stderr, and returns the exit status. A failed game also gets its verdict,
/// and scores 0.
fn conclude(score: u32, failure: Option<&Failure>) -> Exit {
    let Some(Failure { verdict, reason, .. }) = failure else {
        note(format_args!("Score = {score}\n"));
        return Exit::Done;
    };
    note(format_args!("{}: {reason}\nScore = 0\n", verdict.painted()));
    Exit::Failed
}
