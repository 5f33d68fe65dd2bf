//! `tumble tetris grade`.

use super::games::{reword, GameOptions, USUAL_GAMES};
use crate::cli::exit::Exit;
use crate::cli::grade::{Assignment, Classroom};
use crate::referee::run::program::Limits;
use crate::referee::run::sheet::Sheet;
use crate::referee::tetris::tournament::Tournament;
use crate::report::games;
use crate::text::{plain_path, typed_word};
use anyhow::Result;

/// Give each student of a class a verdict and a mean score, on the same games
#[derive(clap::Args)]
#[command(mut_args = reword, after_help = "Examples:
  tumble tetris grade --seed 500 --csv marks.csv class
  tumble tetris grade --names canvas --report-dir reports class")]
pub struct GradeBots {
    #[command(flatten)]
    games: GameOptions,
    #[command(flatten)]
    classroom: Classroom,
}

impl GradeBots {
    pub fn run(self) -> Result<Exit> {
        let (hands, inputs) = self.games.hands(USUAL_GAMES)?;
        let contest = &Tournament { hands, prices_luck: false, race: None };
        let options = self.games.typed_rounds() + &self.classroom.running.typed();
        let feedback = &|sheet: &Sheet<Tournament>| {
            let file = sheet.entrant.main.as_ref().map(|main| typed_word(plain_path(&main.name)));
            Ok(games::feedback(sheet, &format!("{options}{}", file.unwrap_or_default())))
        };
        self.classroom.grade(Assignment { contest, inputs, usual_limits: Limits::GAME, feedback })
    }
}
