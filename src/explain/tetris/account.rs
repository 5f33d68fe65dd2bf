//! The points that a game lost, and the share of them that each move answers for.
//!
//! A regret assumes that our player makes every later move, and that a risk costs its odds. Added
//! up over a weak bot's game, regrets can be many times what it lost. So they only give each move's
//! share: the sum is taken from what the game really lost.

use super::critic::{regrets, Opinion};
use super::points::rounded;
use super::top_out::TopOut;
use crate::player::advice::{filled_cells, left_to_win, worth_of_cells, worth_of_rounds, ADVISERS_SCORE};
use crate::player::core::position::BURN_LOSS;
use crate::problems::tetris::game::{Game, BONUS_POINTS, ROUNDS};
use crate::problems::tetris::piece::Piece;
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

#[derive(Serialize)]
pub struct Account {
    /// What our player would score in the rounds on offer.
    #[serde(skip)]
    pub par: f64,
    /// All that the game lost against that from the final trouble on.
    #[serde(skip)]
    pub topping_out: f64,
    /// What the rounds on offer were worth, if every row were cleared in a tetris.
    #[serde(serialize_with = "rounded")]
    pub ceiling: f64,
    pub lost: Lost,
    causes: Causes,
}

/// Estimates that add up to the ceiling less the score.
#[derive(Serialize)]
pub struct Lost {
    /// The sum of the moves' prices.
    #[serde(serialize_with = "rounded")]
    pub mistakes: f64,
    /// The rounds that a bad or missing reply gave up.
    #[serde(serialize_with = "rounded")]
    pub forfeit: f64,
    /// The luck of every piece, and the part of a top-out that no move caused.
    #[serde(serialize_with = "rounded")]
    pub bad_luck: f64,
    /// The rest, which our player loses too.
    #[serde(serialize_with = "rounded")]
    pub usual: f64,
}

/// Exact counts that add up to the same.
#[derive(Serialize)]
struct Causes {
    #[serde(serialize_with = "rounded")]
    burns: f64,
    #[serde(serialize_with = "rounded")]
    missed_bonuses: f64,
    #[serde(serialize_with = "rounded")]
    cells_left: f64,
    #[serde(serialize_with = "rounded")]
    rounds_not_played: f64,
    #[serde(serialize_with = "rounded")]
    bonus_luck: f64,
}

/// The account, and each move's price.
pub fn settle(transcript: &Transcript, opinions: &[Opinion], top_out: Option<TopOut>) -> (Account, Vec<f64>) {
    let last = &transcript.record.game;
    let length = transcript.length();
    let ordinary_rounds = top_out.map_or(opinions.len(), |top_out| top_out.in_time().start);
    let (ordinary, trouble) = opinions.split_at(ordinary_rounds);
    let reached = trouble.first().map_or(last, |opinion| &opinion.game);
    let mut prices =
        share(cost_of_slow_play(ordinary, reached), ordinary.iter().map(|opinion| opinion.regret).collect());

    // What the game lost after its ordinary play, by a top-out or a fault.
    let rest = par(length) - f64::from(last.score()) - behind_par(reached);
    let mut lost = Lost { mistakes: 0.0, forfeit: 0.0, bad_luck: bad_luck(opinions), usual: 0.0 };
    let mut topping_out = 0.0;
    if let Some(top_out) = top_out {
        topping_out = rest.max(0.0);
        let at_stake = (rest - bad_luck(trouble)).max(0.0);
        prices.extend(share(at_stake * top_out.blame, faded_regrets(&opinions[top_out.in_time()])));
        prices.resize(opinions.len(), 0.0);
        lost.bad_luck += at_stake * (1.0 - top_out.blame);
    } else {
        lost.forfeit = rest;
    }
    for (price, opinion) in prices.iter_mut().zip(opinions) {
        *price = price.min(left_to_win(&opinion.game, length));
    }

    let ceiling = worth_of_rounds(length);
    lost.mistakes = prices.iter().sum();
    lost.usual = ceiling - f64::from(last.score()) - lost.mistakes - lost.forfeit - lost.bad_luck;
    let causes = Causes::of(last, length, opinions);
    (Account { par: par(length), topping_out, ceiling, lost, causes }, prices)
}

impl Causes {
    fn of(last: &Game, length: u32, opinions: &[Opinion]) -> Causes {
        let has_a_bonus_at_stake =
            |opinion: &&Opinion| opinion.game.after_tetris() && opinion.played.piece() == Piece::I;
        let chances = opinions.iter().filter(has_a_bonus_at_stake).count() as f64;
        let bonus = f64::from(BONUS_POINTS);
        Causes {
            burns: f64::from(last.burned()) * f64::from(BURN_LOSS),
            missed_bonuses: (chances - f64::from(last.bonuses())) * bonus,
            cells_left: worth_of_cells(filled_cells(last.board())),
            rounds_not_played: worth_of_rounds(length - last.rounds()),
            bonus_luck: (f64::from(last.tetrises()) / 7.0 - chances) * bonus,
        }
    }
}

/// What our player has scored after some rounds, on average.
fn par(rounds: u32) -> f64 {
    let share_of_a_game = f64::from(rounds.saturating_sub(ROUNDS_IN_STACK)) / f64::from(ROUNDS - ROUNDS_IN_STACK);
    ADVISERS_SCORE * share_of_a_game
}

fn behind_par(game: &Game) -> f64 {
    par(game.rounds()) - f64::from(game.score())
}

fn bad_luck(opinions: &[Opinion]) -> f64 {
    -opinions.iter().filter_map(|opinion| opinion.luck).sum::<f64>()
}

/// What the mistakes cost in the rounds that led to `reached`.
fn cost_of_slow_play(opinions: &[Opinion], reached: &Game) -> f64 {
    let excess = behind_par(reached) - bad_luck(opinions);
    let most = worth_of_rounds(reached.rounds()) - f64::from(reached.score()) - bad_luck(opinions);
    reconcile(regrets(opinions), excess, reached.rounds()).min(most)
}

/// What some mistakes cost, from two estimates that are each weighted by their precision.
///
/// The sum of their regrets may be off by half of itself. What `rounds` rounds lost in `excess` of our
/// player is off by a fixed noise. So a lone slip keeps its regret, and thousands share the excess.
fn reconcile(regrets: f64, excess: f64, rounds: u32) -> f64 {
    let doubt = (regrets / 2.0).powi(2);
    let noise = ROUND_VARIANCE * f64::from(rounds) + LAST_BOARD_SPREAD.powi(2);
    (regrets * noise + excess.max(0.0) * doubt) / (noise + doubt)
}

/// An old mistake counts for less, since there was time to mend it.
fn faded_regrets(opinions: &[Opinion]) -> Vec<f64> {
    let ages = (0..opinions.len()).rev();
    opinions.iter().zip(ages).map(|(opinion, age)| opinion.regret * 0.5f64.powf(age as f64 / HALF_LIFE)).collect()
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
