//! Splits the points that a game lost among its causes, and gives each mistake a price.
//!
//! A move's regret assumes that our player makes every later move, and it counts a risk whether or not that came true.
//! So a weak bot's regrets can add up to many times what it lost. They therefore set only each move's share, and the
//! total is taken from what the game really lost.

use super::analysis::Evaluation;
use super::points::rounded;
use super::top_out::{Cause, TopOut};
use crate::player::advice::{left_to_win, worth_of_rounds, ADVISERS_SCORE};
use crate::problems::tetris::game::{Game, ROUNDS};
use crate::records::transcript::Transcript;
use serde::Serialize;

/// The number of pieces that our player usually has in its stack, where they have not yet scored.
const ROUNDS_IN_STACK: u32 = 15;
/// A score varies by chance even after its luck is subtracted, and each round adds this much to its variance. That
/// gives a whole game a standard deviation of about 22 points.
const ROUND_VARIANCE: f64 = 0.05;
/// Cells that are still on the board have not scored yet, so two equally good games differ in score by how full their
/// boards happen to be when they are compared. This is the standard deviation of that difference, in points.
const LAST_BOARD_SPREAD: f64 = 8.0;
/// A mistake's share of a top-out halves for every 30 rounds that follow it. That many pieces fill half of the board.
const HALF_LIFE: f64 = 30.0;

/// The points that a game lost, by cause. The parts add up to what our player would score in as many rounds, less the
/// game's score.
#[derive(Default, Serialize)]
pub struct Lost {
    /// The points lost to mistakes before the final stretch that led to a top-out, or in all of a game that had none.
    #[serde(serialize_with = "rounded")]
    pub ordinary_play: f64,
    /// The points lost to mistakes in that final stretch.
    #[serde(serialize_with = "rounded")]
    pub top_out_by_mistakes: f64,
    /// The points that a top-out lost, if bad luck caused it.
    #[serde(serialize_with = "rounded")]
    pub top_out_by_luck: f64,
    /// The points that were left to win after a bad or missing reply.
    #[serde(serialize_with = "rounded")]
    pub forfeit: f64,
    /// The luck of the pieces in ordinary play, and the error of the other parts.
    #[serde(serialize_with = "rounded")]
    pub rest: f64,
}

/// Returns the points lost to each cause, and the price of each move, which is its share of those points.
pub fn attribute(transcript: &Transcript, evaluations: &[Evaluation], top_out: Option<TopOut>) -> (Lost, Vec<f64>) {
    let last = &transcript.record.game;
    let length = transcript.length();
    let ordinary_rounds = top_out.map_or(evaluations.len(), |top_out| top_out.in_time().start);
    let (ordinary, trouble) = evaluations.split_at(ordinary_rounds);
    let reached = trouble.first().map_or(last, |evaluation| &evaluation.game);
    let mut prices =
        share(cost_of_ordinary_play(ordinary, reached), ordinary.iter().map(|evaluation| evaluation.regret).collect());

    let shortfall = expected_score(length) - f64::from(last.score());
    let after_ordinary_play = (shortfall - points_behind(reached)).max(0.0);
    let mut lost = Lost::default();
    match top_out {
        Some(top_out) if top_out.cause == Cause::Mistakes => {
            prices.extend(share(after_ordinary_play, decayed_regrets(&evaluations[top_out.in_time()])));
        }
        Some(_) => lost.top_out_by_luck = after_ordinary_play,
        None => lost.forfeit = after_ordinary_play,
    }
    prices.resize(evaluations.len(), 0.0);
    for (price, evaluation) in prices.iter_mut().zip(evaluations) {
        *price = price.min(left_to_win(&evaluation.game, length));
    }

    lost.ordinary_play = prices[..ordinary_rounds].iter().sum();
    lost.top_out_by_mistakes = prices[ordinary_rounds..].iter().sum();
    lost.rest = shortfall - lost.ordinary_play - lost.top_out_by_mistakes - lost.top_out_by_luck - lost.forfeit;
    (lost, prices)
}

/// Returns our player's mean score after some rounds.
pub fn expected_score(rounds: u32) -> f64 {
    let share_of_a_game = f64::from(rounds.saturating_sub(ROUNDS_IN_STACK)) / f64::from(ROUNDS - ROUNDS_IN_STACK);
    ADVISERS_SCORE * share_of_a_game
}

fn points_behind(game: &Game) -> f64 {
    expected_score(game.rounds()) - f64::from(game.score())
}

fn bad_luck(evaluations: &[Evaluation]) -> f64 {
    -evaluations.iter().filter_map(|evaluation| evaluation.luck).sum::<f64>()
}

/// Estimates what the mistakes cost in the rounds that led to the game `reached`.
fn cost_of_ordinary_play(evaluations: &[Evaluation], reached: &Game) -> f64 {
    let excess = points_behind(reached) - bad_luck(evaluations);
    let most = worth_of_rounds(reached.rounds()) - f64::from(reached.score()) - bad_luck(evaluations);
    let regrets = evaluations.iter().map(|evaluation| evaluation.regret).sum();
    reconcile(regrets, excess, reached.rounds()).min(most)
}

/// Combines two estimates of what some mistakes cost, by inverse-variance weighting.
///
/// One estimate is the sum of their `regrets`, which may be wrong by half of itself. The other is the `excess` of
/// points that `rounds` rounds lost against our player, whose error does not grow with the mistakes. So a lone mistake
/// is priced at its regret, while thousands share the excess.
fn reconcile(regrets: f64, excess: f64, rounds: u32) -> f64 {
    let regrets_variance = (regrets / 2.0).powi(2);
    let excess_variance = ROUND_VARIANCE * f64::from(rounds) + LAST_BOARD_SPREAD.powi(2);
    (regrets * excess_variance + excess.max(0.0) * regrets_variance) / (excess_variance + regrets_variance)
}

/// Returns the regrets with an exponential decay. An old mistake counts for less, since there was time to repair it.
fn decayed_regrets(evaluations: &[Evaluation]) -> Vec<f64> {
    let ages = (0..evaluations.len()).rev();
    evaluations
        .iter()
        .zip(ages)
        .map(|(evaluation, age)| evaluation.regret * 0.5f64.powf(age as f64 / HALF_LIFE))
        .collect()
}

/// Divides `points` in proportion to the weights.
fn share(points: f64, weights: Vec<f64>) -> Vec<f64> {
    let all: f64 = weights.iter().sum();
    let rate = if all > 0.0 { points.max(0.0) / all } else { 0.0 };
    weights.into_iter().map(|weight| weight * rate).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_slip_keeps_its_regret_and_thousands_share_the_excess() {
        for noisy_excess in [-30.0, 5.0, 40.0] {
            assert!((reconcile(5.0, noisy_excess, 10_000) - 5.0).abs() < 0.5);
        }
        assert!((reconcile(9_000.0, 3_400.0, 10_000) - 3_400.0).abs() < 1.0);
    }
}
