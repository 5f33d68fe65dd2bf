//! `tumble tetris grade`.

use super::games::{reword, GameOptions, USUAL_GAMES};
use crate::cli::exit::Exit;
use crate::cli::grade::Classroom;
use crate::referee::run::program::Limits;
use crate::referee::tetris::game::TetrisPlayer;
use crate::referee::tetris::tournament::Tournament;
use anyhow::Result;

/// Give each student of a class a verdict and a mean score, on the same games
#[derive(clap::Args)]
#[command(mut_args = reword, after_help = "Example:\n  tumble tetris grade --seed 500 --csv marks.csv class")]
pub struct GradeBots {
    #[command(flatten)]
    games: GameOptions,
    #[command(flatten)]
    classroom: Classroom,
}

impl GradeBots {
    pub fn run(self) -> Result<Exit> {
        let (deals, files) = self.games.deals(USUAL_GAMES)?;
        let tournament = Tournament { deals, prices_luck: false, race: None };
        self.classroom.grade(&tournament, &files, Limits::GAME, TetrisPlayer::Program)
    }
}
