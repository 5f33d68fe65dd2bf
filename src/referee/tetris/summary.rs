//! One run in a few lines.

use super::results::{GameResult, Origin};
use crate::problems::tetris::game::CEILING;
use crate::referee::statistics::Estimate;
use crate::referee::verdict::Verdict;
use crate::text::{count, figure, printable, BOLD};
use std::collections::BTreeMap;
use std::fmt;

/// The games of one bot, dealt one way.
pub struct Summary<'a>(pub &'a [GameResult]);

impl Summary<'_> {
    pub fn worst(&self) -> Option<&GameResult> {
        self.0.iter().min_by_key(|game| game.score)
    }

    fn mean(&self, of: impl Fn(&GameResult) -> f64) -> f64 {
        self.0.iter().map(of).sum::<f64>() / self.0.len() as f64
    }

    fn verdicts(&self) -> String {
        let mut tally = BTreeMap::<Verdict, u32>::new();
        for game in self.0 {
            *tally.entry(game.verdict).or_default() += 1;
        }
        let parts: Vec<_> =
            tally.iter().map(|(verdict, &games)| format!("{} {}", figure(games, 0), verdict.painted())).collect();
        let failed = tally.keys().any(|&verdict| verdict != Verdict::Accepted);
        parts.join(", ") + if failed { " (a failed game scores 0)" } else { "" }
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Some(best), Some(worst)) = (self.0.iter().rev().max_by_key(|game| game.score), self.worst()) else {
            return writeln!(f, "No game was finished.");
        };
        let score = Estimate::of(&self.0.iter().map(|game| game.score.into()).collect::<Vec<_>>());
        writeln!(
            f,
            "{BOLD}{}{BOLD:#}: {} of {}",
            printable(&best.bot),
            count(self.0.len(), "game", "games"),
            best.deal
        )?;
        let mut row = |name: &str, value: String| writeln!(f, "  {name:<13} {value}");
        row("verdicts", self.verdicts())?;
        row("mean score", score.to_string())?;
        if best.deal == Origin::Uniform {
            row("ceiling", format!("{:.1}% of {}", 100.0 * score.mean / f64::from(CEILING), figure(CEILING, 0)))?;
        }
        for (name, game) in [("best", best), ("worst", worst)] {
            row(name, format!("{} ({})", figure(game.score, 0), game.label()))?;
        }
        row("top-outs", self.0.iter().filter(|game| game.topped_out).count().to_string())?;
        let a_game = |of: fn(&GameResult) -> u32| format!("{} a game", figure(self.mean(|game| of(game).into()), 1));
        row("tetrises", a_game(|game| game.tetrises))?;
        row("bonuses", a_game(|game| game.bonuses))?;
        row("lines burned", a_game(|game| game.burned))?;
        row("CPU time", format!("{:.3} s a game", self.mean(|game| game.cpu_seconds)))
    }
}
