//! The points that a game lost, and the share of them that each move answers for.
//!
//! A regret assumes that our player makes every later move, and that a risk costs its odds. Added
//! up over a weak bot's game, regrets can be many times what it lost. So they only give each move's
//! share: the sum is taken from what the game really lost.

use super::analysis::Evaluation;
use super::points::rounded;
use super::top_out::{Cause, TopOut};
use crate::player::advice::{left_to_win, worth_of_rounds, ADVISERS_SCORE};
use crate::problems::tetris::game::{Game, ROUNDS};
use crate::records::transcript::Transcript;
use serde::Serialize;

/// The rounds whose pieces are still in our player's stack, and have scored nothing yet.
const ROUNDS_IN_STACK: u32 = 15;
/// The variance that a round adds to a score, with luck taken out: a whole game's spread is about 22.
const ROUND_VARIANCE: f64 = 0.05;
/// The spread of what the cells on the last board are worth.
const LAST_BOARD_SPREAD: f64 = 8.0;
/// The rounds in which a mistake's share of a top-out halves. They bring the cells for half a board.
const HALF_LIFE: f64 = 30.0;

/// Where the points went. The parts add up to what our player would score in the rounds on offer, less the score.
#[derive(Default, Serialize)]
pub struct Lost {
    /// The prices of the mistakes before any trouble that ended the game.
    #[serde(serialize_with = "rounded")]
    pub ordinary_play: f64,
    /// The prices of the mistakes in that trouble.
    #[serde(serialize_with = "rounded")]
    pub top_out_by_mistakes: f64,
    /// The part of the top-out that no move caused.
    #[serde(serialize_with = "rounded")]
    pub top_out_by_luck: f64,
    /// What was left to win after a bad or missing reply.
    #[serde(serialize_with = "rounded")]
    pub forfeit: f64,
    /// The luck of the pieces in ordinary play, and the error of the other parts.
    #[serde(serialize_with = "rounded")]
    pub rest: f64,
}

/// The account, and each move's price.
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

/// What our player has scored after some rounds, on average.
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

/// What the mistakes cost in the rounds that led to `reached`.
fn cost_of_ordinary_play(evaluations: &[Evaluation], reached: &Game) -> f64 {
    let excess = points_behind(reached) - bad_luck(evaluations);
    let most = worth_of_rounds(reached.rounds()) - f64::from(reached.score()) - bad_luck(evaluations);
    let regrets = evaluations.iter().map(|evaluation| evaluation.regret).sum();
    reconcile(regrets, excess, reached.rounds()).min(most)
}

/// What some mistakes cost, from two estimates that are each weighted by their precision.
///
/// The sum of their regrets may be off by half of itself. What `rounds` rounds lost in `excess` of our
/// player is off by a fixed excess_variance. So a lone slip keeps its regret, and thousands share the excess.
fn reconcile(regrets: f64, excess: f64, rounds: u32) -> f64 {
    let regrets_variance = (regrets / 2.0).powi(2);
    let excess_variance = ROUND_VARIANCE * f64::from(rounds) + LAST_BOARD_SPREAD.powi(2);
    (regrets * excess_variance + excess.max(0.0) * regrets_variance) / (excess_variance + regrets_variance)
}

/// An old mistake counts for less, since there was time to mend it.
fn decayed_regrets(evaluations: &[Evaluation]) -> Vec<f64> {
    let ages = (0..evaluations.len()).rev();
    evaluations
        .iter()
        .zip(ages)
        .map(|(evaluation, age)| evaluation.regret * 0.5f64.powf(age as f64 / HALF_LIFE))
        .collect()
}

/// `points`, in proportion to each weight.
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
