//! Tetris as a contest for the runner: each test is a game.

use super::game::TetrisPlayer;
use super::hands::{Dealt, Hands};
use super::race::Race;
use crate::player::luck::Luck;
use crate::problems::tetris::judge::{Fault, Record};
use crate::problems::tetris::piece::Placement;
use crate::records::results::GameResult;
use crate::referee::run::runner::{Contest, Sheet};
use crate::referee::run::second_try::Attempt;
use anyhow::Result;
use std::sync::{Mutex, PoisonError};

/// A race ends with no winner after so many games, if every bot has failed them all.
const GAMES_TO_START_SCORING: u64 = 10;

pub struct Tournament {
    pub deals: Hands,
    pub prices_luck: bool,
    /// If it ends as soon as there is a winner.
    pub race: Option<Mutex<Race>>,
}

pub struct PlayedHand {
    pub dealt: Dealt,
    pub record: Record,
    luck: Option<f64>,
}

impl Contest for Tournament {
    type Player = TetrisPlayer;
    type Product = PlayedHand;
    type Notes = Vec<GameResult>;

    fn tests(&self) -> u64 {
        self.deals.len()
    }

    fn attempt(&self, player: &TetrisPlayer, test: u64, on_stall: &dyn Fn()) -> Result<Option<Attempt<PlayedHand>>> {
        let dealt = self.deals.get(test);
        let Some(played) = player.play(&dealt.hand.pieces, on_stall)? else { return Ok(None) };
        let luck = self.prices_luck.then(|| luck(&played.product));
        Ok(Some(Attempt::new(PlayedHand { dealt, record: played.product, luck }, played.failure, played.run)))
    }

    fn nothing(&self, test: u64) -> PlayedHand {
        PlayedHand { dealt: self.deals.get(test), record: Record::default(), luck: self.prices_luck.then_some(0.0) }
    }

    fn note(&self, sheet: &mut Sheet<Self>, _: u64, attempt: &Attempt<PlayedHand>) {
        let PlayedHand { dealt, record, luck } = &attempt.product;
        sheet.notes.push(GameResult {
            pieces_file: dealt.file.as_ref().map(|file| file.to_string_lossy().into_owned()),
            weights: sheet.entrant.player().and_then(TetrisPlayer::weights).map(|checksum| format!("{checksum:016x}")),
            luck: *luck,
            ..GameResult::new(&sheet.entrant.name, &dealt.hand, &record.game, attempt)
        });
    }

    fn is_decided(&self, sheets: &[Sheet<Self>]) -> bool {
        let Some(race) = &self.race else { return false };
        let scores: Vec<_> = sheets.iter().map(|sheet| sheet.notes.last().map_or(0, |game| game.score)).collect();
        let nobody_scores = sheets.iter().all(|sheet| sheet.passed == 0)
            && sheets.iter().any(|sheet| sheet.failed >= GAMES_TO_START_SCORING);
        nobody_scores || race.lock().unwrap_or_else(PoisonError::into_inner).is_decided_by(&scores)
    }
}

/// The luck of every piece that was dealt, to three decimals.
///
/// That takes in a piece that got no legal move, and a failed game keeps its luck though it loses its
/// score. Whether a bot fails may depend on the piece, so luck averages zero only if none is left out.
fn luck(record: &Record) -> f64 {
    let unplaced = match record.fault {
        Some(Fault::BadReply { piece, .. } | Fault::NoReply { piece, .. }) => Placement::new(piece, 0, 0).ok(),
        _ => None,
    };
    let moves: Vec<_> = record.moves.iter().copied().chain(unplaced).collect();
    (Luck::default().of_game(&moves) * 1e3).round() / 1e3
}
