//! The subcommand `tumble tetris play`.

use super::explain::{ensure_round, read_game};
use super::options::{Playing, SequenceOptions};
use super::single::{confirmed_game, hint_once, one_bot};
use super::watch::animate;
use crate::cli::exit::Exit;
use crate::cli::files::{fail_despite_closed_stdout, is_stdout, note, refuse_overwriting, report, save};
use crate::cli::in_place;
use crate::cli::input::Input;
use crate::cli::options::programs::Programs;
use crate::cli::options::running::BuildOptions;
use crate::cli::options::sandbox::SandboxOptions;
use crate::explain::tetris::grid::{headline, Grid};
use crate::explain::tetris::review::file_argument;
use crate::player::advice::ADVISER;
use crate::problems::tetris::piece::Placement;
use crate::records::sequence::PieceSequence;
use crate::records::transcript;
use crate::referee::entrant::{Entrant, Readiness};
use crate::referee::run::interrupt;
use crate::referee::run::program::Limits;
use crate::referee::tetris::game::{Played, TetrisPlayer};
use crate::report::games::advice;
use crate::report::program::{not_compiled, stderr_section, warnings_section, Audience};
use crate::text::printable;
use anyhow::{bail, Result};
use clap::ArgGroup;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Play one game, by a built-in player or your own bot, and show the board and the score
#[derive(clap::Args)]
#[command(
    after_help = "Examples:
  tumble tetris play --seed 7 --record game.txt
  tumble tetris play --watch bot.py
  tumble tetris play --from game.txt --round 120 --watch",
    group(ArgGroup::new("bot").args(["program", "command"]).conflicts_with_all(["player", "weights"])),
    mut_arg("player", |player| player.help("A built-in player [default: strong]. With --from, the default is `fast`, which `explain` also uses")),
)]
pub struct Play {
    /// Your own bot: a source file, an executable or a project's folder
    #[arg(value_name = "PROGRAM")]
    program: Option<PathBuf>,
    /// In a folder, play this program, in place and not in a copy of the folder
    #[arg(long, value_name = "NAME", requires = "program")]
    main: Vec<PathBuf>,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    sequence: SequenceOptions,
    /// Let a built-in player take over this recorded game at --round, and play the rest of its pieces
    #[arg(long, value_name = "RECORD", conflicts_with_all = ["seed", "deal", "pieces"])]
    from: Option<PathBuf>,
    /// The first round that the player takes over
    #[arg(long, value_name = "N", conflicts_with_all = ["seed", "deal", "pieces"])]
    round: Option<usize>,
    /// Animate the game: space pauses, + and - change the speed, q stops
    #[arg(long)]
    watch: bool,
    /// Record the game in this file, for `explain`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    building: BuildOptions,
    #[command(flatten)]
    sandbox: SandboxOptions,
    /// Your own bot, as a command with its arguments
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl Play {
    pub fn run(mut self) -> Result<Exit> {
        let inputs =
            [&self.program, &self.playing.weights, &self.sequence.pieces, &self.from, &self.building.languages];
        refuse_overwriting(inputs.into_iter().flatten(), &self.record)?;
        let has_program = self.program.is_some() || !self.command.is_empty();
        match (self.from.take(), self.round) {
            (Some(path), _) if has_program => bail!(
                "only a built-in player can take over a game, since the protocol cannot tell a program what is on the \
                 board. To give your bot the same pieces from round 1, replace --from and --round with --pieces {}",
                file_argument(&path)
            ),
            (Some(path), Some(round)) => self.take_over(&path, round),
            (Some(_), None) => bail!("--from needs --round N, the first round that the player takes over"),
            (None, Some(_)) => bail!("--round needs --from RECORD, the game that a built-in player takes over"),
            (None, None) if has_program => self.play_program(),
            (None, None) => self.play_builtin(&self.sequence.load()?, &[], ""),
        }
    }

    fn take_over(mut self, path: &Path, round: usize) -> Result<Exit> {
        let input = Input::at(path);
        let transcript = read_game(&input)?;
        ensure_round(&input, &transcript, round)?;
        self.playing.player.get_or_insert(ADVISER);
        let sequence = PieceSequence::from_file(path, transcript.pieces());
        self.play_builtin(
            &sequence,
            &transcript.record.moves[..round - 1],
            &format!(" from round {round} of {}", input.name()),
        )
    }

    /// Has a built-in player play the rounds after `opening`. `since` is added to its name in the report.
    fn play_builtin(&self, sequence: &PieceSequence, opening: &[Placement], since: &str) -> Result<Exit> {
        let builtin = self.playing.load()?;
        interrupt::catch()?;
        let bot = Entrant::ready(
            builtin.name.clone() + since,
            TetrisPlayer::Builtin(builtin.into(), Duration::MAX),
            Limits::GAME,
        );
        self.play(&bot, sequence, opening)
    }

    fn play_program(&self) -> Result<Exit> {
        let sequence = self.sequence.load()?;
        let named = Programs {
            programs: Vec::from_iter(self.program.clone()),
            main: self.main.clone(),
            sandbox: self.sandbox.clone(),
            command: self.command.clone(),
        };
        let bot = one_bot::<Self>(&named, &self.building.languages()?, Limits::GAME, self.record.as_deref())?;
        let bot = bot.map(TetrisPlayer::from);
        if let Readiness::NotCompiled(error) = &bot.readiness {
            note(not_compiled(&bot, error) + &in_place::after_failures([&bot]));
            return Ok(Exit::Failed);
        }
        self.play(&bot, &sequence, &[])
    }

    fn play(&self, bot: &Entrant<TetrisPlayer>, sequence: &PieceSequence, opening: &[Placement]) -> Result<Exit> {
        let hint = hint_once(&bot.name);
        let mut is_watched = self.watch;
        let played = confirmed_game(bot, |player| {
            if !is_watched {
                return Ok(player.begin(&sequence.pieces, opening, &hint)?.play_out());
            }
            // If the game fails and is played again, the second try is not animated.
            is_watched = false;
            let mut game = player.begin(&sequence.pieces, opening, &|| {})?;
            animate(&title(&bot.name, sequence), Grid::after(opening), &mut game)?;
            Ok(game.finish())
        })?;
        let outcome = self.report(&bot.name, sequence, &played);
        if played.failure.is_some() {
            let verdict = played.verdict().painted();
            let stderr = warnings_section(bot) + &stderr_section(&played.run.stderr);
            note(format_args!("{verdict}: {}.\n{}{stderr}", played.reason(), advice(&played, Audience::User)));
            note(in_place::after_failures([bot]));
        }
        fail_despite_closed_stdout(played.failure.is_some(), outcome)
    }

    fn report(&self, name: &str, sequence: &PieceSequence, played: &Played) -> Result<Exit> {
        let record = &played.output;
        let failure = played.failure.as_ref();
        let saved = match &self.record {
            Some(path) => save(path, transcript::write(name, sequence, record, failure)),
            None => Ok(()),
        };
        let text =
            format!("{}{}\nPlayed by {}.\n", Grid::after(&record.moves), headline(&record.game), title(name, sequence));
        report(self.record.as_deref().is_some_and(is_stdout), text)?;
        saved?;
        if interrupt::requested() {
            note("Interrupted: this is a partial game.\n");
            return Ok(Exit::Interrupted);
        }
        Ok(if failure.is_some() { Exit::Failed } else { Exit::Done })
    }
}

fn title(name: &str, sequence: &PieceSequence) -> String {
    format!("{}, {sequence}", printable(name))
}
