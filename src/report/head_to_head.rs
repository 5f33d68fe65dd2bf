//! Compares two bots that played the same games, and says whether one is significantly better.

use super::scores::{noted, Scores};
use crate::statistics::betting::Observations;
use crate::statistics::{Estimate, Interval, PACES};
use crate::text::{figure, table};

/// Two bots count as equal once their difference is known to be within this fraction of the highest
/// possible score. The report then stops suggesting more games.
const NEGLIGIBLE: f64 = 0.002;
const SCORE_DECIMALS: usize = 1;
const PACE_DECIMALS: usize = 4;
const PACE_GAPS: Interval = Interval { low: -PACES.high, high: PACES.high };

/// Holds a paired comparison of two runs. Every figure is from the first run's point of view, so a
/// *lead* is the first bot's score minus the second's.
pub struct HeadToHead {
    pub wins: usize,
    pub losses: usize,
    pub ties: usize,
    pub mean_lead: f64,
    /// Estimates the lead in points per round, over the games that neither bot failed.
    pub pace_lead: Option<Estimate>,
    leads: Observations,
    significance: f64,
    /// Bounds the lead in any one game.
    widest_lead: f64,
    /// Bounds the mean lead over many games.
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

    /// Returns whether the first bot is significantly better than the second.
    pub fn is_won(&self) -> bool {
        self.leads.above(0.0).is_significant(self.significance / 2.0)
    }

    pub fn is_lost(&self) -> bool {
        self.leads.below(0.0).is_significant(self.significance / 2.0)
    }

    /// Formats the lead in score, the lead in pace, and the counts of games won and lost, on one
    /// line each.
    pub fn figures(&self) -> String {
        let HeadToHead { wins, losses, ties, .. } = self;
        let possible = Interval { low: -self.widest_mean_lead, high: self.widest_mean_lead };
        let leads = self.interval().if_narrow(possible);
        let mut rows =
            vec![vec!["score".into(), signed_estimate(self.mean_lead, "95% interval ", leads, SCORE_DECIMALS)]];
        if let Some(pace) = self.pace_lead {
            let gaps = self.pace_interval().and_then(|gaps| gaps.if_narrow(PACE_GAPS));
            rows.push(vec!["pace".into(), signed_estimate(pace.mean, "95% interval ", gaps, PACE_DECIMALS)]);
        }
        rows.push(vec!["games".into(), format!("wins {wins}, loses {losses} and ties {ties}")]);
        table("<<", &rows)
    }

    /// Formats the lead in score for a table, with its interval however wide that is.
    pub fn score_cell(&self) -> String {
        signed_estimate(self.mean_lead, "", Some(self.interval()), SCORE_DECIMALS)
    }

    /// Formats the lead in pace in the same way.
    pub fn pace_cell(&self) -> String {
        let Some(pace) = self.pace_lead else { return "-".into() };
        signed_estimate(pace.mean, "", self.pace_interval(), PACE_DECIMALS)
    }

    /// Says in words whether there is a winner. `leader` names the first run, whose mean score must
    /// be at least that of `rival`.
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

    /// Estimates the total number of games that would make the lead significant, rounded up to two
    /// significant digits. Returns `None` if no number would.
    fn games_needed(&self) -> Option<f64> {
        let games = self.wins + self.losses + self.ties;
        let needed = self.leads.above(0.0).times_needed(self.significance / 2.0)? * games as f64;
        let step = 10f64.powf((needed.log10().floor() - 1.0).max(0.0));
        Some((needed / step).ceil() * step)
    }
}

/// Formats a mean with its sign, and then any interval in parentheses, after `label`.
fn signed_estimate(mean: f64, label: &str, interval: Option<Interval>, decimals: usize) -> String {
    let signed = |number: f64| format!("{}{}", if number > 0.0 { "+" } else { "" }, figure(number, decimals));
    noted(signed(mean), interval.map(|interval| format!("{label}{}", interval.show(signed))))
}
