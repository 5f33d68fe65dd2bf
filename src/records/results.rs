//! Result files: one JSON line a game (see `docs/results.md`).

use super::hand::{Hand, Origin};
use crate::problems::tetris::game::{Game, ROUNDS};
use crate::referee::run::second_try::Attempt;
use crate::text::{is_invisible, printable};
use crate::verdict::Verdict;
use anyhow::{anyhow, bail, ensure, Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::HashMap;
use std::io::{BufRead, Read};
use std::ops::Not;

const FORMAT: u64 = 1;
const LONGEST_LINE_MIB: u64 = 16;
/// Every pair of them is compared.
const MOST_BOTS: usize = 1_000;
const EXPECTED: &str = "expected lines from `tumble tetris judge --json`";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameResult {
    pub format: u64,
    pub seed: Option<u64>,
    pub verdict: Verdict,
    /// 0 unless the verdict is `AC`.
    pub score: u32,
    pub rounds: u32,
    pub topped_out: bool,
    pub tetrises: u32,
    pub bonuses: u32,
    pub burned: u32,
    pub cpu_seconds: f64,
    pub bot: String,
    pub deal: Origin,
    pub pieces_hash: String,
    /// The pieces to be dealt. Where it was not recorded, a whole game's is an upper bound.
    #[serde(default = "whole_game")]
    pub piece_count: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pieces_file: Option<String>,
    pub release: Option<String>,
    /// A built-in player's checksum.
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

impl GameResult {
    pub fn new<T>(bot: &str, hand: &Hand, game: &Game, played: &Attempt<T>) -> GameResult {
        GameResult {
            format: FORMAT,
            seed: hand.seed,
            verdict: played.verdict(),
            score: if played.failure.is_none() { game.score() } else { 0 },
            rounds: game.rounds(),
            topped_out: game.topped_out(),
            tetrises: game.tetrises(),
            bonuses: game.bonuses(),
            burned: game.burned(),
            cpu_seconds: played.run.cpu.as_micros() as f64 / 1e6,
            bot: bot.to_string(),
            deal: hand.origin,
            pieces_hash: hand.hash(),
            piece_count: hand.pieces.len() as u32,
            pieces_file: None,
            release: Some(env!("CARGO_PKG_VERSION").into()),
            weights: None,
            luck: None,
            reason: played.failure.as_ref().map(|failure| failure.reason.clone()),
            flaky: played.flaky,
            was_slow: played.was_slow,
        }
    }

    /// What pairs the game with another run's.
    pub fn key(&self) -> (Option<u64>, &str) {
        (self.seed, if self.seed.is_some() { "" } else { &self.pieces_hash })
    }

    /// What names the game in messages.
    pub fn label(&self) -> String {
        match (self.seed, &self.pieces_file) {
            (Some(seed), _) => format!("seed {seed}"),
            (None, Some(file)) => printable(file),
            (None, None) => format!("pieces {}", printable(&self.pieces_hash)),
        }
    }

    /// How it was dealt, in words. Games can be taken together only if these are equal.
    pub fn dealing(&self) -> String {
        match self.seed.is_some() && self.piece_count < ROUNDS {
            true => format!("{} with --rounds {}", self.deal, self.piece_count),
            false => self.deal.to_string(),
        }
    }

    /// The release that judged it and the weights that played, in words.
    pub fn version(&self) -> String {
        let release = self.release.as_ref().map_or("an unnamed release".into(), |release| format!("tumble {release}"));
        printable(&self.weights.iter().fold(release, |text, weights| format!("{text}, weights {weights}")))
    }

    /// None if it failed.
    pub fn points_and_rounds(&self) -> Option<(f64, f64)> {
        (self.verdict == Verdict::Accepted).then(|| (self.score.into(), self.rounds.into()))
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

/// One bot's games in a file, with the line of each.
struct RunInFile {
    games: Vec<GameResult>,
    first_line: u64,
    lines: HashMap<(Option<u64>, String), u64>,
}

impl RunInFile {
    fn push(&mut self, game: GameResult, line: u64) -> Result<()> {
        let first = self.games.first().unwrap_or(&game);
        let (here, above) = (game.dealing(), first.dealing());
        ensure!(here == above, "the file mixes deals: {here} here, but {above} above");
        // Someone's own program is the same whichever release judged it.
        let is_built_in = game.weights.is_some() || first.weights.is_some();
        let (here, above) = (game.version(), first.version());
        ensure!(
            !is_built_in || here == above,
            "the file mixes versions of {}: {here} here, but {above} above",
            game.bot
        );
        if let Some(earlier) = self.lines.insert((game.seed, game.key().1.into()), line) {
            bail!("{} is repeated from line {earlier}", game.label());
        }
        self.games.push(game);
        Ok(())
    }
}

/// Calls `take` with each line's number and text, less the padding that editors and joined files leave around it.
/// The first release read such files, and JSON's own rules would refuse them.
fn for_each_line(mut input: impl BufRead, mut take: impl FnMut(u64, &str) -> Result<()>) -> Result<()> {
    let is_padding = |c: char| c == ' ' || c == char::REPLACEMENT_CHARACTER || is_invisible(c);
    let (mut number, mut bytes) = (0, Vec::new());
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

/// Reads each bot's games: at least one, dealt one way, with none twice. Several bots must have met.
pub fn read_runs(input: impl BufRead) -> Result<Vec<Vec<GameResult>>> {
    let (mut runs, mut by_bot) = (Vec::<RunInFile>::new(), HashMap::new());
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
        let (line, here, above) = (stranger.first_line, &stranger.games[0].bot, &first.games[0].bot);
        bail!("line {line}: the file mixes bots that share no game: {here:?} here, but {above:?} above");
    }
    Ok(runs.into_iter().map(|run| run.games).collect())
}
