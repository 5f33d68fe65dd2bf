//! Compares any number of bots on the games that they all played, and reports the result as text or
//! JSON.

use super::head_to_head::HeadToHead;
use super::scores::{noted, Scores};
use crate::records::results::{GameKey, GameResult};
use crate::statistics::pair_significance;
use crate::text::{count, figure, list, memory_text, printable, table, BOLD};
use anyhow::{ensure, Result};
use serde_json::{json, Value};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;

const PACE_DECIMALS: usize = 3;

/// Holds one *run*, which is the results of one bot on a series of games.
pub struct Series {
    /// Names the file that the results were read from, if any.
    pub file: Option<String>,
    /// A run has at least one game.
    pub games: Vec<GameResult>,
}

/// Holds several runs, with their games paired up by seed or by piece sequence.
pub struct Comparison<'a> {
    runs: &'a [Series],
    /// Holds each run's results on the games that all runs have, in the same order for every run.
    shared: Vec<Scores<'a>>,
    /// Holds, for each run, the labels of its games that some other run lacks.
    left_out: Vec<Vec<String>>,
}

impl<'a> Comparison<'a> {
    /// Pairs up the games of `runs`, which must not be empty. Fails if the runs' pieces were dealt
    /// differently, or if no game is in all of them.
    pub fn new(runs: &'a [Series]) -> Result<Comparison<'a>> {
        let settings = runs[0].games[0].deal_settings();
        let mut by_key: Vec<HashMap<GameKey, &GameResult>> = Vec::new();
        for run in runs {
            let others = run.games[0].deal_settings();
            ensure!(settings == others, "the runs were dealt differently: {settings} against {others}");
            by_key.push(run.games.iter().map(|game| (game.key(), game)).collect());
        }
        let is_shared = |game: &&GameResult| by_key.iter().all(|games| games.contains_key(&game.key()));

        let mut shared: Vec<_> = runs.iter().map(|_| Scores(Vec::new())).collect();
        for game in runs[0].games.iter().filter(is_shared) {
            for (scores, games) in shared.iter_mut().zip(&by_key) {
                let same_game = games[&game.key()];
                let is_fair = same_game.pieces_hash == game.pieces_hash;
                ensure!(is_fair, "the runs were dealt differently: {} has other pieces in each", game.label());
                scores.0.push(same_game);
            }
        }
        let starts = list(runs.iter().map(|run| run.games[0].label()));
        ensure!(!shared[0].0.is_empty(), "the runs share no game: they start with {starts}");
        let others = |run: &Series| run.games.iter().filter(|game| !is_shared(game)).map(GameResult::label).collect();
        Ok(Comparison { runs, left_out: runs.iter().map(others).collect(), shared })
    }

    fn head_to_head(&self, a: usize, b: usize) -> HeadToHead {
        HeadToHead::new(&self.shared[a], &self.shared[b], pair_significance(self.runs.len()))
    }

    fn bot(&self, run: usize) -> &str {
        &self.runs[run].games[0].bot
    }

    /// Returns the name to show for a run: its bot's name, followed by its file if another run has
    /// the same bot.
    fn name(&self, run: usize) -> String {
        let bot = printable(self.bot(run));
        let has_namesake = (0..self.runs.len()).any(|other| other != run && self.bot(other) == self.bot(run));
        match &self.runs[run].file {
            Some(file) if has_namesake => format!("{bot} in {file}"),
            _ => bot,
        }
    }

    pub fn json(&self) -> Value {
        let mut runs = Vec::new();
        let mut pairs = Vec::new();
        for (run, scores) in self.shared.iter().enumerate() {
            let mut summary = scores.json();
            summary["file"] = json!(self.runs[run].file);
            summary["left_out"] = json!(self.left_out[run].len());
            runs.push(summary);
            for later in run + 1..self.runs.len() {
                pairs.push(self.pair_json(run, later));
            }
        }
        json!({ "format": 1, "runs": runs, "pairs": pairs })
    }

    fn pair_json(&self, a: usize, b: usize) -> Value {
        let head_to_head = self.head_to_head(a, b);
        let winner = if head_to_head.is_won() {
            Some(a)
        } else if head_to_head.is_lost() {
            Some(b)
        } else {
            None
        };
        json!({
            "runs": [a, b],
            "bots": [self.bot(a), self.bot(b)],
            "winner": winner.map(|run| self.bot(run)),
            "winning_run": winner,
            "difference": head_to_head.mean_lead,
            "interval": head_to_head.interval(),
            "pace_difference": head_to_head.pace_lead.map(|pace| pace.mean),
            "pace_interval": head_to_head.pace_interval(),
            "wins": head_to_head.wins,
            "losses": head_to_head.losses,
            "ties": head_to_head.ties,
        })
    }

    /// Formats the table of standings. `order` lists the indices of the runs, best first.
    fn standings(&self, order: &[usize]) -> String {
        // `table` omits a column that is entirely empty, so an optional column gets a heading only
        // if it has content.
        let has_luck = self.shared.iter().any(|games| games.without_luck().is_some());
        let luck = if has_luck { "without luck" } else { "" };
        let has_pace_range = self.shared.iter().any(|games| games.pace_range(PACE_DECIMALS).is_some());
        let pace = if has_pace_range { "pace (95%)" } else { "pace" };
        let has_top_out_range = self.shared.iter().any(|games| games.top_out_range().is_some());
        let top_outs = if has_top_out_range { "top-outs (95%)" } else { "top-outs" };
        let heading = ["", "bot", "mean", luck, pace, top_outs, "CPU", "memory", "verdicts"];
        let mut rows = vec![heading.map(String::from).to_vec()];
        for (place, &run) in (1..).zip(order) {
            let games = &self.shared[run];
            rows.push(vec![
                format!("{place}"),
                self.name(run),
                figure(games.score().mean, 1),
                luckless_cell(games),
                pace_cell(games),
                noted(games.top_outs().to_string(), games.top_out_range()),
                format!("{:.2} s", games.mean(|game| game.cpu_seconds)),
                games.peak_memory_mib().map_or("-".into(), memory_text),
                games.verdicts(),
            ]);
        }
        table("><>><<>><", &rows)
    }

    /// Formats each later run's difference from the first run.
    fn differences(&self) -> String {
        let mut rows = vec![["bot", "score (95%)", "pace (95%)"].map(String::from).to_vec()];
        for run in 1..self.runs.len() {
            let head_to_head = self.head_to_head(run, 0);
            rows.push(vec![self.name(run), head_to_head.score_cell(), head_to_head.pace_cell()]);
        }
        format!("Each bot's difference from {}, the first one named\n{}", self.name(0), table("<<<", &rows))
    }
}

fn luckless_cell(games: &Scores) -> String {
    let Some(score) = games.without_luck() else { return String::new() };
    match score.standard_error() {
        Some(error) => format!("{} ± {error:.1}", figure(score.mean, 1)),
        None => figure(score.mean, 1),
    }
}

fn pace_cell(games: &Scores) -> String {
    let Some(pace) = games.pace() else { return "-".into() };
    noted(figure(pace.mean, PACE_DECIMALS), games.pace_range(PACE_DECIMALS))
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut order: Vec<_> = (0..self.runs.len()).collect();
        let total = |games: &Scores| games.0.iter().map(|game| u64::from(game.score)).sum::<u64>();
        order.sort_by_cached_key(|&run| (Reverse(total(&self.shared[run])), self.shared[run].failed()));
        let [first, second, ..] = order[..] else { return self.shared[0].fmt(f) };

        writeln!(f, "{}, the same for each bot", self.shared[0].games())?;
        if self.shared.iter().all(Scores::always_failed) {
            let rows: Vec<_> = order.iter().map(|&run| vec![self.name(run), self.shared[run].verdicts()]).collect();
            let who = if order.len() == 2 { "both" } else { "all" };
            return writeln!(f, "{}{BOLD}No winner: {who} failed every game.{BOLD:#}", table("<<", &rows));
        }
        f.write_str(&self.standings(&order))?;
        for (run, labels) in self.left_out.iter().enumerate().filter(|(_, labels)| !labels.is_empty()) {
            let games = count(labels.len(), "game", "games");
            writeln!(f, "Left out {games} of {} that another run lacks: {}", self.name(run), list(labels.clone()))?;
        }
        if self.runs.len() > 2 {
            f.write_str(&self.differences())?;
        }
        let head_to_head = self.head_to_head(first, second);
        let [leader, rival] = [first, second].map(|run| self.name(run));
        write!(f, "{leader} against {rival}\n{}", head_to_head.figures())?;
        writeln!(f, "{BOLD}{}{BOLD:#}", head_to_head.conclusion(&leader, &rival))
    }
}
