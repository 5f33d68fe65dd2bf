//! `tumble tetris grade`.

use super::games::{reword, GameOptions, USUAL_GAMES};
use crate::cli::exit::Exit;
use crate::cli::files::note;
use crate::cli::grade::{Assignment, GradeOptions};
use crate::export::Problem;
use crate::referee::run::program::Limits;
use crate::referee::suite::results::Results;
use crate::referee::tetris::tournament::Tournament;
use crate::report::games;
use anyhow::Result;

/// Grade a class: mark each working bot by its mean score on the same games, and list the other students
#[derive(clap::Args)]
#[command(mut_args = reword, after_help = "Examples:
  tumble tetris grade --games 20 --csv marks.csv class
  tumble tetris grade --names canvas --report-dir reports submissions.zip")]
pub struct GradeBots {
    #[command(flatten)]
    games: GameOptions,
    #[command(flatten)]
    grading: GradeOptions,
}

impl GradeBots {
    pub fn run(self) -> Result<Exit> {
        // The default seed is random, since students have tuned their bots on seed 0 and those after it.
        let fresh_seed = getrandom::u32()?;
        let (sequences, inputs) = self.games.sequences(USUAL_GAMES, fresh_seed.into())?;
        if self.games.sequence.seeding.seed.is_none() && inputs.is_empty() {
            note(format_args!("These games are fresh. To play the same again, add --seed {fresh_seed}.\n"));
        }
        let suite = &Tournament { sequences, prices_luck: false, race: None };
        let options = self.games.typed_rounds() + &self.grading.running.typed_limits();
        let feedback = &|results: &Results<Tournament>| Ok(games::feedback(results, &options));
        self.grading.grade(Assignment { problem: Problem::Tetris, suite, inputs, usual_limits: Limits::GAME, feedback })
    }
}
