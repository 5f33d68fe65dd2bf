//! Builds one bot and judges one game of it, for `play` and `interact`, in the same way that `judge` does.

use crate::cli::driver::Build;
use crate::cli::files::{note, refuse_overwriting};
use crate::cli::options::programs::Programs;
use crate::referee::entrant::{Entrant, Readiness};
use crate::referee::find::target::Named;
use crate::referee::languages::Languages;
use crate::referee::lineup::the_only;
use crate::referee::run::batch::cores;
use crate::referee::run::program::Limits;
use crate::referee::suite::retry::History;
use crate::referee::tetris::game::{Played, TetrisPlayer};
use crate::referee::tetris::tournament::shortest_game;
use crate::report::games::{slowness, stall_hint};
use anyhow::{bail, ensure, Result};
use std::path::Path;
use std::sync::Once;

/// Builds the bot that was named, after checking that `output` would replace none of its files. From now on, interrupts
/// are caught.
pub fn one_bot<Verb: clap::Args>(
    programs: &Programs,
    languages: &Languages,
    limits: Limits,
    output: Option<&Path>,
) -> Result<Entrant> {
    let named = programs.named::<Verb>(&[], languages)?;
    ensure!(named.len() == 1, "name one program: a source file, an executable, a folder, or a command after --");
    refuse_overwriting(named.iter().flat_map(Named::files), output)?;
    let build = Build { programs, languages, limits, sample: shortest_game(), jobs: cores() };
    the_only(&named[0], build.entrants(&named)?.into_iter().flatten().collect())
}

pub fn hint_once(name: &str) -> impl Fn() + '_ {
    let once = Once::new();
    move || once.call_once(|| note(stall_hint(name)))
}

/// Plays a game by calling `play`, and again if that fails. Returns the try that counts.
pub fn confirmed_game(
    bot: &Entrant<TetrisPlayer>,
    mut play: impl FnMut(&TetrisPlayer) -> Result<Played>,
) -> Result<Played> {
    let player = match &bot.readiness {
        Readiness::Ready(player) => player,
        Readiness::NotCompiled(error) => bail!("{}: {}", bot.name, error.gist()),
        Readiness::Unavailable(why) => bail!("could not judge {}: {why}", bot.name),
    };
    let history = History::default();
    let tries = history.run(0, || bot.unless_the_machine_failed(play(player)?))?;
    let played = history.settle(0, tries)?;
    note(slowness(&bot.name, u64::from(played.was_slow)));
    Ok(played)
}
