//! `tumble tetris play`.

use super::explain::ensure_round;
use super::options::{Dealing, Playing};
use super::watch::animate;
use crate::cli::files::{is_dash, keeping_failure, note, print, protect, save};
use crate::cli::input::Input;
use crate::cli::options::one_program;
use crate::cli::Exit;
use crate::explain::tetris::grid::Grid;
use crate::explain::tetris::losses::headline;
use crate::player::advice::ADVISER;
use crate::problems::tetris::judge::Record;
use crate::problems::tetris::piece::Placement;
use crate::referee::interrupt;
use crate::referee::program::Limits;
use crate::referee::tetris::contestant::{Contestant, Played};
use crate::referee::tetris::results::{Hand, Origin};
use crate::referee::tetris::transcript::{self, Transcript};
use crate::referee::verdict::Failure;
use crate::text::printable;
use anyhow::Result;
use clap::ArgGroup;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Play one game, by a built-in player or your own bot, and show the board and the score
#[derive(clap::Args)]
#[command(
    after_help = "Examples:
  tumble tetris play --seed 7 --record game.txt
  tumble tetris play --watch bot.py
  tumble tetris play --from game.txt --round 120 --watch",
    group(ArgGroup::new("bot").args(["program", "command"]).conflicts_with_all(["player", "weights", "from", "round"])),
    mut_arg("player", |player| player.help("A built-in player [default: strong; with --from, fast, as in `explain`]")),
)]
pub struct Play {
    /// Your own bot: a source file or an executable
    #[arg(value_name = "PROGRAM")]
    program: Option<PathBuf>,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    dealing: Dealing,
    /// Take over this recorded game, and play the rest of its pieces
    #[arg(long, value_name = "RECORD", requires = "round", conflicts_with_all = ["seed", "deal", "pieces"])]
    from: Option<PathBuf>,
    /// The first round that the player takes over
    #[arg(long, value_name = "N", requires = "from", conflicts_with_all = ["seed", "deal", "pieces"])]
    round: Option<usize>,
    /// Animate the game: space pauses, + and - change the speed, q stops
    #[arg(long)]
    watch: bool,
    /// Write the game here, for `explain`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Your own bot, as a command with its arguments
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl Play {
    pub fn run(mut self) -> Result<Exit> {
        let inputs = [&self.program, &self.playing.weights, &self.dealing.pieces, &self.from];
        protect(inputs.into_iter().flatten(), &self.record)?;
        match self.from.take().zip(self.round) {
            Some((path, round)) => self.take_over(&path, round),
            None if self.program.is_some() || !self.command.is_empty() => self.play_program(),
            None => self.play_house(&self.dealing.hand()?, &[], ""),
        }
    }

    fn take_over(mut self, path: &Path, round: usize) -> Result<Exit> {
        let input = Input::at(path);
        let transcript = input.read(Transcript::read)?;
        ensure_round(&input, &transcript, round)?;
        self.playing.player.get_or_insert(ADVISER);
        let hand = Hand { origin: Origin::File, seed: None, pieces: transcript.pieces() };
        self.play_house(
            &hand,
            &transcript.record.moves[..round - 1],
            &format!(" from round {round} of {}", input.name()),
        )
    }

    /// A built-in player plays the rounds after `opening`.
    fn play_house(&self, hand: &Hand, opening: &[Placement], since: &str) -> Result<Exit> {
        let house = self.playing.load()?;
        interrupt::catch()?;
        let mut player = house.take_over(opening);
        let mut record = Record::default();
        opening.iter().for_each(|&placement| record.push(placement));
        let mut pieces = hand.pieces[opening.len()..].iter();
        let mut moves = std::iter::from_fn(|| {
            let &piece = pieces.next().filter(|_| !record.game.is_over() && !interrupt::requested())?;
            let placement = player.choose(&record.game, piece);
            record.push(placement);
            Some(placement)
        });
        let name = house.name.clone() + since;
        self.follow(&name, hand, opening, &mut moves)?;
        self.report(&name, hand, &record, None)
    }

    fn play_program(&self) -> Result<Exit> {
        let hand = self.dealing.hand()?;
        interrupt::catch()?;
        let Some(program) = one_program(self.program.as_deref(), &self.command, Limits::GAME)? else {
            return Ok(if interrupt::requested() { Exit::Interrupted } else { Exit::Failed });
        };
        protect(program.files(), &self.record)?;
        let contestant = Contestant::Program(program);
        let (name, mut game) = (contestant.name(), contestant.begin(&hand.pieces)?);
        self.follow(&name, &hand, &[], &mut game)?;
        let Played { record, failure, run } = game.finish();
        let outcome = self.report(&name, &hand, &record, failure.as_ref());
        if let Some(failure) = &failure {
            note(format_args!("{}: {}.\n{}", failure.verdict.painted(), failure.reason, run.stderr.section()));
        }
        keeping_failure(failure.is_some(), outcome)
    }

    /// Draws out the moves, on the screen if they are watched.
    fn follow(
        &self,
        name: &str,
        hand: &Hand,
        opening: &[Placement],
        moves: &mut impl Iterator<Item = Placement>,
    ) -> Result<()> {
        if self.watch {
            return animate(&title(name, hand), Grid::after(opening), moves);
        }
        moves.for_each(drop);
        Ok(())
    }

    fn report(&self, name: &str, hand: &Hand, record: &Record, failure: Option<&Failure>) -> Result<Exit> {
        let saved = self.record.as_ref().map(|path| save(path, transcript::write(name, hand, record, failure)));
        let text =
            format!("{}{}\nPlayed by {}.\n", Grid::after(&record.moves), headline(&record.game), title(name, hand));
        if self.record.as_deref().is_some_and(is_dash) {
            note(text);
        } else {
            print(text)?;
        }
        saved.transpose()?;
        if interrupt::requested() {
            note("Interrupted: this is a partial game.\n");
            return Ok(Exit::Interrupted);
        }
        Ok(if failure.is_some() { Exit::Failed } else { Exit::Done })
    }
}

fn title(name: &str, hand: &Hand) -> String {
    format!("{}, {hand}", printable(name))
}
