//! Computes the statistics of one bot's games, and reports them as text or JSON.

use crate::player::advice::worth_of_rounds;
use crate::problems::tetris::game::{ROUNDS, TIGHT_CEILING};
use crate::records::results::{DealSettings, GameResult};
use crate::records::sequence::Origin;
use crate::statistics::betting::Observations;
use crate::statistics::{Estimate, Interval, PACES, PROPORTIONS, SIGNIFICANCE_LEVEL};
use crate::text::{count, figure, memory_text, printable, table, BOLD};
use crate::verdict::Verdict;
use serde_json::{json, Value};
use std::collections::BTreeMap;
use std::fmt;

/// Holds one bot's results. There is at least one game, and the pieces of all games were dealt in
/// the same way.
pub struct Scores<'a>(pub Vec<&'a GameResult>);

impl Scores<'_> {
    fn worst(&self) -> &GameResult {
        self.0.iter().min_by_key(|game| game.score).expect("it has a game")
    }

    pub fn possible_scores(&self) -> Interval {
        let rounds = self.0.iter().map(|game| game.piece_count).max().unwrap_or(ROUNDS);
        Interval { low: 0.0, high: PACES.high * f64::from(rounds) }
    }

    pub fn score(&self) -> Estimate {
        Estimate::of(&Vec::from_iter(self.0.iter().map(|game| game.score.into())))
    }

    /// Returns a 95% confidence interval for the mean score. The interval allows for top-outs that
    /// are too rare to have occurred in these games.
    fn score_interval(&self) -> Interval {
        let scores = Observations::new(self.0.iter().map(|game| game.score.into()), self.possible_scores());
        scores.interval(SIGNIFICANCE_LEVEL).within(self.highest_mean())
    }

    /// Returns an upper limit for intervals of the mean score. This is the ceiling on any bot's
    /// expected score, or the observed mean if lucky games have put that higher. For pieces from a
    /// file the ceiling does not hold, so the highest possible score is used.
    pub fn highest_mean(&self) -> f64 {
        let ceiling = match (self.0[0].deal, self.0[0].piece_count) {
            (Origin::File, _) => self.possible_scores().high,
            (_, ROUNDS) => TIGHT_CEILING.into(),
            (_, rounds) => worth_of_rounds(rounds),
        };
        ceiling.max(self.score().mean)
    }

    /// Estimates the mean score with each game's luck subtracted. Returns `None` unless luck was
    /// measured in every game.
    pub fn without_luck(&self) -> Option<Estimate> {
        let scores: Option<Vec<_>> = self.0.iter().map(|game| Some(f64::from(game.score) - game.luck?)).collect();
        scores.map(|scores| Estimate::of(&scores))
    }

    /// Estimates the *pace*, which is the points scored per round, over the games that did not
    /// fail.
    pub fn pace(&self) -> Option<Estimate> {
        Estimate::of_ratio(&Vec::from_iter(self.0.iter().filter_map(|game| game.points_and_rounds())))
    }

    fn pace_interval(&self) -> Option<Interval> {
        let pace = self.pace()?;
        let highest = if self.0[0].deal == Origin::File { PACES.high } else { worth_of_rounds(1) };
        Some(pace.interval(PACES)?.within(highest.max(pace.mean)))
    }

    pub fn top_outs(&self) -> usize {
        self.0.iter().filter(|game| game.topped_out).count()
    }

    pub fn failed(&self) -> usize {
        self.0.iter().filter(|game| game.verdict != Verdict::Accepted).count()
    }

    pub fn always_failed(&self) -> bool {
        self.failed() == self.0.len()
    }

    pub fn mean(&self, of: impl Fn(&GameResult) -> f64) -> f64 {
        self.0.iter().map(|game| of(game)).sum::<f64>() / self.0.len() as f64
    }

    /// Returns the most memory that the bot held in any game, if that is known.
    pub fn peak_memory_mib(&self) -> Option<f64> {
        self.0.iter().filter_map(|game| game.peak_memory_mib).reduce(f64::max)
    }

    pub fn verdicts(&self) -> String {
        let mut tally = BTreeMap::<Verdict, u32>::new();
        for game in &self.0 {
            *tally.entry(game.verdict).or_default() += 1;
        }
        let parts = tally.iter().map(|(verdict, &games)| format!("{} {}", figure(games, 0), verdict.painted()));
        parts.collect::<Vec<_>>().join(", ")
    }

    /// Formats the interval of the mean score, or returns `None` if it is too wide to be worth
    /// showing. The next two methods do the same for the pace and for top-outs.
    fn score_range(&self) -> Option<String> {
        let possible = self.possible_scores().within(self.highest_mean());
        Some(self.score_interval().if_narrow(possible)?.show(|end| figure(end, 0)))
    }

    pub fn pace_range(&self, decimals: usize) -> Option<String> {
        Some(self.pace_interval()?.if_narrow(PACES)?.show(|end| figure(end, decimals)))
    }

    pub fn top_out_range(&self) -> Option<String> {
        let shares = Interval::of_proportion(self.top_outs(), self.0.len()).if_narrow(PROPORTIONS)?;
        (!self.always_failed()).then(|| shares.show(|share| format!("{:.1}%", 100.0 * share)))
    }

    /// Describes the games, as in `10 games of uniform pieces`.
    pub fn games(&self) -> String {
        let DealSettings { origin, rounds } = self.0[0].deal_settings();
        let games = count(self.0.len(), "game", "games");
        match rounds {
            Some(rounds) => format!("{games} of {origin}, {} each", count(rounds, "round", "rounds")),
            None => format!("{games} of {origin}"),
        }
    }

    pub fn json(&self) -> Value {
        let first = self.0[0];
        let luckless = self.without_luck();
        json!({
            "bot": first.bot,
            "release": first.release,
            "weights": first.weights,
            "games": self.0.len(),
            "failed": self.failed(),
            "mean": self.score().mean,
            "standard_error": self.score().standard_error(),
            "interval": self.score_interval(),
            "mean_without_luck": luckless.map(|score| score.mean),
            "standard_error_without_luck": luckless.and_then(Estimate::standard_error),
            "pace": self.pace().map(|pace| pace.mean),
            "pace_interval": self.pace_interval(),
            "top_outs": self.top_outs(),
            "top_out_interval": Interval::of_proportion(self.top_outs(), self.0.len()),
        })
    }
}

/// Returns `value`, followed by `note` in parentheses if there is one.
pub fn noted(value: String, note: Option<String>) -> String {
    match note {
        Some(note) => format!("{value} ({note})"),
        None => value,
    }
}

impl fmt::Display for Scores<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let worst = self.worst();
        let score = self.score();
        let best = self.0.iter().rev().max_by_key(|game| game.score).unwrap_or(&worst);
        writeln!(f, "{BOLD}{}{BOLD:#}: {}", printable(&best.bot), self.games())?;
        if self.always_failed() {
            return writeln!(f, "  verdicts  {}", self.verdicts());
        }
        let mut rows = Vec::new();
        let mut row = |name: &str, value: String| rows.push(vec![name.to_string(), value]);
        let error = |mean: Estimate| mean.standard_error().map(|error| format!("standard error {}", figure(error, 1)));

        let failures = if self.failed() > 0 { " (a failed game scores 0)" } else { "" };
        row("verdicts", self.verdicts() + failures);
        let spread = error(score).map(|error| match self.score_range() {
            Some(range) => format!("{error}; 95% interval {range}, allowing for rare top-outs"),
            None => error,
        });
        row("mean score", noted(figure(score.mean, 1), spread));
        if let Some(score) = self.without_luck() {
            row("without luck", noted(figure(score.mean, 1), error(score)));
        }
        if best.deal == Origin::Uniform && best.piece_count == ROUNDS {
            let share = 100.0 * score.mean / f64::from(TIGHT_CEILING);
            row("ceiling", format!("{share:.1}% of {}", figure(TIGHT_CEILING, 0)));
        }
        if let Some(pace) = self.pace() {
            let interval = self.pace_range(4).map(|range| format!("95% interval {range}"));
            row("pace", noted(format!("{} points a round", figure(pace.mean, 4)), interval));
        }
        let interval = self.top_out_range().map(|range| format!("95% interval {range} of games"));
        row("top-outs", noted(self.top_outs().to_string(), interval));
        if self.0.len() > 1 {
            for (name, game) in [("best", *best), ("worst", worst)] {
                row(name, format!("{} ({})", figure(game.score, 0), game.label()));
            }
        }
        let a_game = |of: fn(&GameResult) -> u32| format!("{} a game", figure(self.mean(|game| of(game).into()), 1));
        row("tetrises", a_game(|game| game.tetrises));
        row("bonuses", a_game(|game| game.bonuses));
        row("lines burned", a_game(|game| game.burned));
        row("CPU time", format!("{:.3} s a game", self.mean(|game| game.cpu_seconds)));
        if let Some(mib) = self.peak_memory_mib() {
            row("peak memory", memory_text(mib));
        }
        if best.weights.is_some() {
            row("version", best.version().to_string());
        }
        f.write_str(&table("<<", &rows))
    }
}
