//! One run against another, on the same games.

use super::scores::{noted, Scores};
use crate::statistics::betting::Observations;
use crate::statistics::{Estimate, Interval, PACES};
use crate::text::{figure, table};

/// A difference within this share of the possible scores is too small to ask for more games.
const NEGLIGIBLE: f64 = 0.002;
const PACE_GAPS: Interval = Interval { low: -PACES.high, high: PACES.high };

/// Everything is from the side of the first run.
pub struct HeadToHead {
    pub wins: usize,
    pub losses: usize,
    pub ties: usize,
    pub mean_lead: f64,
    /// Over the games that neither failed.
    pub pace_lead: Option<Estimate>,
    leads: Observations,
    significance: f64,
    /// No lead can be greater in one game.
    widest_lead: f64,
    /// No lead can be greater in the long run.
    widest_mean_lead: f64,
}

impl HeadToHead {
    pub fn new(ours: &Scores, theirs: &Scores, significance: f64) -> HeadToHead {
        let games = || ours.0.iter().zip(&theirs.0);
        let leads: Vec<i64> = games().map(|(our, their)| i64::from(our.score) - i64::from(their.score)).collect();
        let (our_paces, their_paces): (Vec<_>, Vec<_>) =
            games().filter_map(|(our, their)| our.points_and_rounds().zip(their.points_and_rounds())).unzip();
        let widest_lead = ours.possible_scores().high.max(theirs.possible_scores().high);
        HeadToHead {
            wins: leads.iter().filter(|&&lead| lead > 0).count(),
            losses: leads.iter().filter(|&&lead| lead < 0).count(),
            ties: leads.iter().filter(|&&lead| lead == 0).count(),
            mean_lead: leads.iter().sum::<i64>() as f64 / leads.len() as f64,
            pace_lead: Estimate::of_ratios(&our_paces, &their_paces),
            leads: Observations::new(leads, Interval { low: -widest_lead, high: widest_lead }),
            significance,
            widest_lead,
            widest_mean_lead: ours.highest_mean().max(theirs.highest_mean()),
        }
    }

    pub fn interval(&self) -> Interval {
        self.leads.interval(self.significance).within(self.widest_mean_lead)
    }

    pub fn pace_interval(&self) -> Option<Interval> {
        self.pace_lead?.interval(PACE_GAPS)
    }

    pub fn is_won(&self) -> bool {
        self.leads.above(0.0).is_significant(self.significance / 2.0)
    }

    pub fn is_lost(&self) -> bool {
        self.leads.below(0.0).is_significant(self.significance / 2.0)
    }

    /// Its figures, a line each.
    pub fn figures(&self) -> String {
        let HeadToHead { wins, losses, ties, .. } = self;
        let possible = Interval { low: -self.widest_mean_lead, high: self.widest_mean_lead };
        let leads = self.interval().if_narrow(possible);
        let mut rows = vec![vec!["score".into(), signed_estimate(self.mean_lead, leads, 1)]];
        if let Some(pace) = self.pace_lead {
            let gaps = self.pace_interval().and_then(|gaps| gaps.if_narrow(PACE_GAPS));
            rows.push(vec!["pace".into(), signed_estimate(pace.mean, gaps, 4)]);
        }
        rows.push(vec!["games".into(), format!("wins {wins}, loses {losses} and ties {ties}")]);
        table("<<", &rows)
    }

    /// What can be said of the two. The first must not be behind.
    pub fn conclusion(&self, leader: &str, rival: &str) -> String {
        if self.is_won() {
            return format!("{leader} is better than {rival}, by about {} points a game.", figure(self.mean_lead, 0));
        }
        let Interval { low, high } = self.interval();
        let gap = high.max(-low);
        if gap <= NEGLIGIBLE * self.widest_lead {
            return format!("No winner: {leader} and {rival} are within {} points a game.", figure(gap, 1));
        }
        if self.wins + self.losses == 0 {
            return format!("No winner: {leader} and {rival} had the same score in every game.");
        }
        let mut text = match self.pace_interval() {
            Some(pace) if pace.low > 0.0 => {
                format!("No winner yet: {leader} has the higher pace, but top-outs could outweigh it.")
            }
            _ => "No winner yet: the lead could be chance.".to_string(),
        };
        if let Some(games) = self.games_needed() {
            text += &format!(" If the games go on like these, about {} in all will decide it.", figure(games, 0));
        }
        text
    }

    /// Rounded up to two digits.
    fn games_needed(&self) -> Option<f64> {
        let games = self.wins + self.losses + self.ties;
        let needed = self.leads.above(0.0).times_needed(self.significance / 2.0)? * games as f64;
        let step = 10f64.powf((needed.log10().floor() - 1.0).max(0.0));
        Some((needed / step).ceil() * step)
    }
}

fn signed_estimate(mean: f64, interval: Option<Interval>, decimals: usize) -> String {
    let signed = |number: f64| format!("{}{}", if number > 0.0 { "+" } else { "" }, figure(number, decimals));
    noted(signed(mean), interval.map(|interval| format!("95% interval {}", interval.show(signed))))
}
