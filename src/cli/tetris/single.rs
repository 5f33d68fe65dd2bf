//! One game by one bot, for `play` and `interact`. It is built and judged as under `judge`.

use crate::cli::files::{note, protect};
use crate::cli::judging::enter;
use crate::cli::options::programs::Programs;
use crate::referee::entrant::{Entrant, Readiness};
use crate::referee::languages::Languages;
use crate::referee::run::program::Limits;
use crate::referee::run::second_try::Confirmer;
use crate::referee::tetris::game::{Played, TetrisPlayer};
use crate::report::games::{slowness, stall_hint};
use anyhow::{bail, ensure, Result};
use std::path::Path;
use std::sync::Once;

/// The bot that was named, whose files `output` must not replace. None if it was interrupted.
pub fn one_bot<Verb: clap::Args>(
    named: &Programs,
    languages: &Languages,
    limits: Limits,
    output: Option<&Path>,
) -> Result<Option<Entrant<TetrisPlayer>>> {
    let nominees = named.nominees::<Verb>(languages, limits)?;
    ensure!(nominees.len() == 1, "name one program: a source file, an executable, or a command after --");
    protect(nominees[0].files(), output)?;
    let entrant = enter(&nominees, languages, limits, 1)?.and_then(|mut entrants| entrants.pop());
    Ok(entrant.map(|entrant| entrant.map(TetrisPlayer::Program)))
}

pub fn hint_once(name: &str) -> impl Fn() + '_ {
    let once = Once::new();
    move || once.call_once(|| note(stall_hint(name)))
}

/// The game that counts, of one or two calls of `play`. None if it was interrupted.
pub fn confirmed_game(
    bot: &Entrant<TetrisPlayer>,
    mut play: impl FnMut(&TetrisPlayer) -> Result<Option<Played>>,
) -> Result<Option<Played>> {
    let player = match &bot.readiness {
        Readiness::Ready(player) => player,
        Readiness::NotCompiled(error) => bail!("{}: {}", bot.name, error.gist()),
        Readiness::Unavailable(why) => bail!("could not judge {}: {why}", bot.name),
    };
    let played = Confirmer::default().run(bot, || play(player))?;
    note(slowness(&bot.name, u64::from(played.as_ref().is_some_and(|played| played.was_slow))));
    Ok(played)
}
