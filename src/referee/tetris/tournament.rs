//! Makes Tetris a test suite, in which each test is a game.

use super::game::TetrisPlayer;
use super::race::Race;
use super::sequences::PieceSequences;
use crate::player::luck::Luck;
use crate::problems::tetris::game::{ROUNDS, TIGHT_CEILING};
use crate::problems::tetris::judge::{Fault, Record};
use crate::problems::tetris::piece::Placement;
use crate::records::results::{GameResult, FORMAT};
use crate::records::sequence::PieceSequence;
use crate::referee::mark::{Mark, Marking};
use crate::referee::run::outcome::{mebibytes, Attempt};
use crate::referee::run::probe::Sample;
use crate::referee::suite::results::{Results, TestSuite};
use anyhow::Result;
use std::sync::{Mutex, PoisonError};

/// A race ends with no winner if every bot has failed this many games and passed none.
const GAMES_TO_START_SCORING: u64 = 10;

pub struct Tournament {
    pub sequences: PieceSequences,
    pub prices_luck: bool,
    /// This is set if the tournament is to end as soon as there is a winner.
    pub race: Option<Mutex<Race>>,
}

pub struct PlayedGame {
    /// The game's index in the tournament.
    pub index: u64,
    pub sequence: PieceSequence,
    pub record: Record,
    luck: Option<f64>,
}

/// A game's result, with the game's index in the tournament.
pub struct IndexedResult {
    pub index: u64,
    pub result: GameResult,
}

impl Tournament {
    fn played(&self, index: u64, sequence: PieceSequence, record: Record) -> PlayedGame {
        let luck = if self.prices_luck { Some(luck(&record)) } else { None };
        PlayedGame { index, sequence, record, luck }
    }
}

impl TestSuite for Tournament {
    type Player = TetrisPlayer;
    type Output = PlayedGame;
    type Notes = Vec<IndexedResult>;

    fn tests(&self) -> u64 {
        self.sequences.len()
    }

    fn attempt(&self, player: &TetrisPlayer, test: u64, on_stall: &dyn Fn()) -> Result<Attempt<PlayedGame>> {
        let sequence = self.sequences.get(test);
        let game = player.play(&sequence.pieces, on_stall)?;
        Ok(game.map(|record| self.played(test, sequence, record)))
    }

    fn empty_output(&self, test: u64) -> PlayedGame {
        self.played(test, self.sequences.get(test), Record::default())
    }

    fn note(&self, results: &mut Results<Self>, test: u64, attempt: &Attempt<PlayedGame>) {
        let PlayedGame { sequence, record: Record { game, .. }, luck, .. } = &attempt.output;
        let weights = results.entrant.player().and_then(TetrisPlayer::weights);
        let result = GameResult {
            format: FORMAT,
            seed: sequence.seed,
            verdict: attempt.verdict(),
            score: if attempt.failure.is_none() { game.score() } else { 0 },
            rounds: game.rounds(),
            topped_out: game.topped_out(),
            tetrises: game.tetrises(),
            bonuses: game.bonuses(),
            burned: game.burned(),
            cpu_seconds: attempt.run.cpu.as_micros() as f64 / 1e6,
            peak_memory_mib: attempt.run.peak_bytes.map(mebibytes),
            bot: results.entrant.name.clone(),
            deal: sequence.origin,
            pieces_hash: sequence.hash(),
            piece_count: sequence.pieces.len() as u32,
            pieces_file: sequence.file.as_ref().map(|file| file.to_string_lossy().into_owned()),
            release: Some(env!("CARGO_PKG_VERSION").into()),
            weights: weights.map(|checksum| format!("{checksum:016x}")),
            luck: *luck,
            reason: attempt.failure.as_ref().map(|failure| failure.reason.clone()),
            flaky: attempt.flaky,
            was_slow: attempt.was_slow,
        };
        results.notes.push(IndexedResult { index: test, result });
    }

    fn is_decided(&self, all_results: &[Results<Self>]) -> bool {
        let Some(race) = &self.race else { return false };
        // A bot that cannot be judged here has no scores, which is not the same as scores of 0.
        let rivals: Vec<_> =
            all_results.iter().enumerate().filter(|(_, results)| results.unavailable.is_none()).collect();
        let nobody_scores =
            rivals.iter().all(|(_, results)| results.passed == 0 && results.failed >= GAMES_TO_START_SCORING);
        if rivals.len() < 2 || nobody_scores {
            return true;
        }
        let mut scores = Vec::new();
        for (number, results) in rivals {
            let Some(last_game) = results.notes.last() else { return false };
            scores.push((number, last_game.result.score));
        }
        race.lock().unwrap_or_else(PoisonError::into_inner).is_decided_by(&scores)
    }
}

impl Marking for Tournament {
    const HAS_FULL_MARKS: bool = false;

    fn sample(&self) -> Sample {
        shortest_game()
    }

    /// The mark is the bot's score as a share of the ceiling.
    fn mark(&self, results: &Results<Self>) -> Option<Mark> {
        let rounds: f64 = results.notes.iter().map(|game| f64::from(game.result.piece_count)).sum();
        Mark::of(self.merit(results) as f64, f64::from(TIGHT_CEILING) * rounds / f64::from(ROUNDS))
    }

    /// A bot's merit is its total score.
    fn merit(&self, results: &Results<Self>) -> u64 {
        results.notes.iter().map(|game| u64::from(game.result.score)).sum()
    }
}

/// Returns all that the judge sends in a game of one piece.
pub fn shortest_game() -> Sample {
    Sample { input: "1\n0\n".into(), answer: None }
}

/// Returns the total luck of every piece that was dealt, to three decimals.
///
/// A piece that got no legal move is included, and a failed game keeps its luck although it loses its score. Whether a
/// bot fails may depend on the piece, so luck averages zero only if no piece is left out.
fn luck(record: &Record) -> f64 {
    let mut moves = record.moves.clone();
    if let Some(Fault::BadReply { piece, .. } | Fault::NoReply { piece, .. }) = record.fault {
        moves.extend(Placement::new(piece, 0, 0));
    }
    // Adding 0 turns the -0 of an empty sum into 0.
    (Luck::default().of_game(&moves) * 1e3).round() / 1e3 + 0.0
}
