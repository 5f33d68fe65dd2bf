//! Two runs, game against game.

use super::results::GameResult;
use crate::referee::statistics::Estimate;
use crate::referee::verdict::Verdict;
use crate::text::{count, figure, printable, BOLD};
use anyhow::{ensure, Result};
use std::collections::{HashMap, HashSet};
use std::fmt;

/// With fewer pairs, even winning them all happens by chance more often than one time in twenty.
const FEWEST_PAIRS: usize = 6;

pub struct Comparison<'a> {
    pairs: Vec<[&'a GameResult; 2]>,
    /// The games of each run that the other lacks.
    unmatched: [Vec<String>; 2],
}

impl<'a> Comparison<'a> {
    /// Neither run may be empty.
    pub fn new(a: &'a [GameResult], b: &'a [GameResult]) -> Result<Comparison<'a>> {
        ensure!(a[0].deal == b[0].deal, "the runs were dealt differently: {} against {}", a[0].deal, b[0].deal);
        let by_label: HashMap<_, _> = b.iter().map(|game| (game.label(), game)).collect();
        let pairs: Vec<_> = a.iter().filter_map(|game| Some([game, *by_label.get(&game.label())?])).collect();
        for [a, b] in &pairs {
            ensure!(
                a.pieces_hash == b.pieces_hash,
                "the runs were dealt differently: {} has other pieces in each",
                a.label()
            );
        }
        ensure!(
            !pairs.is_empty(),
            "the runs share no game: A starts with {}, and B with {}",
            a[0].label(),
            b[0].label()
        );
        let paired: HashSet<_> = pairs.iter().map(|[game, _]| game.label()).collect();
        let unmatched =
            [a, b].map(|run| run.iter().map(GameResult::label).filter(|label| !paired.contains(label)).collect());
        Ok(Comparison { pairs, unmatched })
    }
}

fn conclusion(differences: &[f64], estimate: Estimate) -> String {
    let spread = estimate.spread.filter(|_| differences.len() >= FEWEST_PAIRS);
    let lead = figure(estimate.mean.abs(), 1);
    match spread {
        None => format!("Too few games to tell: play at least {FEWEST_PAIRS}."),
        Some(_) if differences.iter().all(|&difference| difference == 0.0) => {
            "No difference: every score is the same.".into()
        }
        Some(spread) if spread.low > 0.0 => format!("A is better, by about {lead} points a game."),
        Some(spread) if spread.high < 0.0 => format!("B is better, by about {lead} points a game."),
        Some(_) => "Too few games to tell: the interval includes 0. Four times as many would halve it.".into(),
    }
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const NAMED: usize = 20;
        writeln!(f, "{} of {}, paired", count(self.pairs.len(), "game", "games"), self.pairs[0][0].deal)?;
        for (side, name) in ["A", "B"].into_iter().enumerate() {
            let games = || self.pairs.iter().map(|pair| pair[side]);
            let mean = games().map(|game| f64::from(game.score)).sum::<f64>() / self.pairs.len() as f64;
            let topped_out = games().filter(|game| game.topped_out).count();
            let failed = games().filter(|game| game.verdict != Verdict::Accepted).count();
            let bot = printable(&self.pairs[0][side].bot);
            writeln!(f, "  {name}      mean {}, {topped_out} topped out, {failed} failed: {bot}", figure(mean, 1))?;
        }
        let differences: Vec<_> = self.pairs.iter().map(|[a, b]| f64::from(a.score) - f64::from(b.score)).collect();
        let estimate = Estimate::of(&differences);
        let [wins, losses] = [1.0, -1.0].map(|sign| differences.iter().filter(|&&lead| sign * lead > 0.0).count());
        writeln!(f, "  A - B  {estimate}")?;
        writeln!(f, "  A wins {wins}, loses {losses} and ties {}", differences.len() - wins - losses)?;
        for (labels, name) in self.unmatched.iter().zip(["A", "B"]).filter(|(labels, _)| !labels.is_empty()) {
            let more = labels.len().saturating_sub(NAMED);
            let more = if more > 0 { format!(", and {more} more") } else { String::new() };
            writeln!(
                f,
                "  Left out, since only {name} has them: {}{more}",
                labels[..labels.len().min(NAMED)].join(", ")
            )?;
        }
        writeln!(f, "{BOLD}{}{BOLD:#}", conclusion(&differences, estimate))
    }
}
