//! Reads result files, which have one line of JSON for each game (see `docs/results.md`).

use super::sequence::Origin;
use crate::problems::tetris::game::ROUNDS;
use crate::text::{is_invisible, printable};
use crate::verdict::Verdict;
use anyhow::{anyhow, bail, ensure, Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::HashMap;
use std::fmt;
use std::io::{BufRead, Read};
use std::ops::Not;

pub const FORMAT: u64 = 1;
const LONGEST_LINE_MIB: u64 = 16;
/// The most bots in one file. There is a limit because every pair of them is compared.
const MOST_BOTS: usize = 1_000;
const EXPECTED: &str = "expected lines from `tumble tetris judge --json`";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameResult {
    pub format: u64,
    pub seed: Option<u64>,
    pub verdict: Verdict,
    /// The points scored, or 0 if the verdict is not `AC`.
    pub score: u32,
    pub rounds: u32,
    pub topped_out: bool,
    pub tetrises: u32,
    pub bonuses: u32,
    pub burned: u32,
    pub cpu_seconds: f64,
    pub peak_memory_mib: Option<f64>,
    pub bot: String,
    pub deal: Origin,
    pub pieces_hash: String,
    /// The length of the piece sequence. A line without this field is taken to be of a full-length game.
    #[serde(default = "whole_game")]
    pub piece_count: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pieces_file: Option<String>,
    pub release: Option<String>,
    /// The checksum of a built-in player's weights.
    pub weights: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub luck: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub flaky: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub was_slow: bool,
}

fn whole_game() -> u32 {
    ROUNDS
}

/// The key that pairs a game with the one that another bot played on the same pieces.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum GameKey {
    Seed(u64),
    PiecesHash(String),
}

/// The settings with which a game was dealt. Games can be pooled or compared only if these are equal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DealSettings {
    pub origin: Origin,
    /// The length to which `--rounds` cut a seed's pieces, if it did. Pieces from a file keep their own length.
    pub rounds: Option<u32>,
}

impl fmt::Display for DealSettings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.rounds {
            Some(rounds) => write!(f, "{} with --rounds {rounds}", self.origin),
            None => self.origin.fmt(f),
        }
    }
}

/// The release that judged a game, and the weights that played it.
#[derive(PartialEq, Eq)]
pub struct Version<'a> {
    release: Option<&'a str>,
    weights: Option<&'a str>,
}

impl fmt::Display for Version<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.release {
            Some(release) => write!(f, "tumble {}", printable(release))?,
            None => f.write_str("an unnamed release")?,
        }
        match self.weights {
            Some(weights) => write!(f, ", weights {}", printable(weights)),
            None => Ok(()),
        }
    }
}

impl GameResult {
    pub fn key(&self) -> GameKey {
        match self.seed {
            Some(seed) => GameKey::Seed(seed),
            None => GameKey::PiecesHash(self.pieces_hash.clone()),
        }
    }

    /// Returns the name of the game for use in messages.
    pub fn label(&self) -> String {
        match (self.seed, &self.pieces_file) {
            (Some(seed), _) => format!("seed {seed}"),
            (None, Some(file)) => printable(file),
            (None, None) => format!("pieces {}", printable(&self.pieces_hash)),
        }
    }

    pub fn deal_settings(&self) -> DealSettings {
        let is_cut_short = self.seed.is_some() && self.piece_count < ROUNDS;
        DealSettings { origin: self.deal, rounds: is_cut_short.then_some(self.piece_count) }
    }

    pub fn version(&self) -> Version<'_> {
        Version { release: self.release.as_deref(), weights: self.weights.as_deref() }
    }

    /// Returns the score and the rounds played, or `None` if the verdict is not `AC`.
    pub fn points_and_rounds(&self) -> Option<(f64, f64)> {
        match self.verdict {
            Verdict::Accepted => Some((self.score.into(), self.rounds.into())),
            _ => None,
        }
    }

    fn from_json(value: Value) -> Result<GameResult> {
        if let Some(format) = value["format"].as_u64() {
            ensure!(format == FORMAT, "found format {format}, but this release reads format {FORMAT}");
        }
        let result = GameResult::deserialize(value).map_err(|error| anyhow!("{error}; {EXPECTED}"))?;
        let GameResult { score, piece_count, .. } = result;
        ensure!(result.verdict == Verdict::Accepted || score == 0, "a failed game must have a score of 0");
        ensure!((1..=ROUNDS).contains(&piece_count), "a game has 1 to {ROUNDS} pieces, not {piece_count}");
        ensure!(score <= piece_count, "no game of {piece_count} rounds can score {score}");
        Ok(result)
    }
}

/// One bot's games in a file, with the line number of each.
struct RunInFile {
    games: Vec<GameResult>,
    first_line: u64,
    lines: HashMap<GameKey, u64>,
}

impl RunInFile {
    fn push(&mut self, game: GameResult, line: u64) -> Result<()> {
        let first = self.games.first().unwrap_or(&game);
        ensure!(
            game.deal_settings() == first.deal_settings(),
            "the file mixes deals: {} here, but {} above",
            game.deal_settings(),
            first.deal_settings()
        );
        // Versions matter only for built-in players. A user's program plays the same whichever release judges it.
        let is_built_in = game.weights.is_some() || first.weights.is_some();
        if is_built_in && game.version() != first.version() {
            bail!("the file mixes versions of {}: {} here, but {} above", game.bot, game.version(), first.version());
        }
        if let Some(earlier) = self.lines.insert(game.key(), line) {
            bail!("{} is repeated from line {earlier}", game.label());
        }
        self.games.push(game);
        Ok(())
    }
}

/// Calls `take` with each line's number and text. It trims the invisible characters that editors and concatenated files
/// leave around a line, which JSON's own rules would refuse.
fn for_each_line(mut input: impl BufRead, mut take: impl FnMut(u64, &str) -> Result<()>) -> Result<()> {
    let is_padding = |c: char| c == ' ' || c == char::REPLACEMENT_CHARACTER || is_invisible(c);
    let mut number = 0;
    let mut bytes = Vec::new();
    while input.by_ref().take(LONGEST_LINE_MIB << 20).read_until(b'\n', &mut bytes)? > 0 {
        let is_whole = (bytes.len() as u64) < LONGEST_LINE_MIB << 20;
        ensure!(is_whole, "line {} is longer than {LONGEST_LINE_MIB} MiB; {EXPECTED}", number + 1);
        for line in String::from_utf8_lossy(&bytes).trim_end().split('\r') {
            number += 1;
            take(number, line.trim_matches(is_padding))?;
        }
        bytes.clear();
    }
    Ok(())
}

/// Reads a result file, and returns each bot's games.
///
/// The file must hold at least one game. A bot's games must all be dealt with the same settings, and none may be
/// repeated. Every bot must share at least one game with the first bot.
pub fn read_runs(input: impl BufRead) -> Result<Vec<Vec<GameResult>>> {
    let mut runs: Vec<RunInFile> = Vec::new();
    let mut by_bot = HashMap::new();
    for_each_line(input, |line, text| {
        if text.is_empty() {
            return Ok(());
        }
        let value = serde_json::from_str(text).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.rsplit_once(" at line").map_or(&*cause, |(cause, _)| cause);
            anyhow!("line {line}, column {}: {cause}; {EXPECTED}", error.column())
        })?;
        let add = |game: GameResult| {
            let run = *by_bot.entry(game.bot.clone()).or_insert(runs.len());
            if run == runs.len() {
                ensure!(run < MOST_BOTS, "the file has more than {MOST_BOTS} bots");
                runs.push(RunInFile { games: Vec::new(), first_line: line, lines: HashMap::new() });
            }
            runs[run].push(game, line)
        };
        GameResult::from_json(value).and_then(add).with_context(|| format!("line {line}"))
    })?;
    let first = runs.first().with_context(|| format!("found no games; {EXPECTED}"))?;
    if let Some(stranger) = runs.iter().find(|run| !run.lines.keys().any(|game| first.lines.contains_key(game))) {
        bail!(
            "line {}: the file mixes bots that share no game: {:?} here, but {:?} above",
            stranger.first_line,
            stranger.games[0].bot,
            first.games[0].bot
        );
    }
    Ok(runs.into_iter().map(|run| run.games).collect())
}
