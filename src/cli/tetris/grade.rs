//! `tumble tetris grade`.

use super::games::{reword, GameOptions, USUAL_GAMES};
use crate::cli::exit::Exit;
use crate::cli::files::note;
use crate::cli::grade::{Assignment, GradeOptions};
use crate::referee::entrant::Origin;
use crate::referee::run::program::Limits;
use crate::referee::suite::results::Results;
use crate::referee::tetris::tournament::Tournament;
use crate::report::games;
use crate::report::program::typed_program;
use anyhow::Result;
use std::path::Path;

/// Give each student of a class a verdict and a mean score, on the same games
#[derive(clap::Args)]
#[command(mut_args = reword, after_help = "Examples:
  tumble tetris grade --games 20 --csv marks.csv class
  tumble tetris grade --names canvas --report-dir reports class")]
pub struct GradeBots {
    #[command(flatten)]
    games: GameOptions,
    #[command(flatten)]
    grading: GradeOptions,
}

impl GradeBots {
    pub fn run(self) -> Result<Exit> {
        // Students have tuned their bots on the first seeds.
        let fresh_seed = getrandom::u32()?;
        let (hands, inputs) = self.games.hands(USUAL_GAMES, fresh_seed.into())?;
        if self.games.hand.seeding.seed.is_none() && inputs.is_empty() {
            note(format_args!("These games are fresh. To play the same again, add --seed {fresh_seed}.\n"));
        }
        let suite = &Tournament { hands, prices_luck: false, race: None };
        let options = self.games.typed_rounds() + &self.grading.running.typed();
        let feedback = &|results: &Results<Tournament>| {
            let needs_folder = |origin: &Origin| !origin.notes.parts.is_empty();
            let typed = |origin| typed_program(origin, needs_folder(origin).then_some(Path::new(".")));
            let file = results.entrant.origin.as_ref().map(typed);
            Ok(games::feedback(results, &format!("{options}{}", file.unwrap_or_default())))
        };
        self.grading.grade(Assignment { suite, inputs, usual_limits: Limits::GAME, feedback })
    }
}
