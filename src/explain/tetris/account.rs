//! A game's shortfall, shared out between its moves, its luck, and what any player loses.
//!
//! A regret assumes that our player makes every later move, and that a risk costs its odds. Added
//! up over a weak bot's game, regrets can be many times what it lost. So they only give each move's
//! share: the sum is taken from what the game really lost.

use super::critic::Opinion;
use super::top_out::TopOut;
use crate::player::advice::{filled_cells, left_to_win, usual_loss, worth_of_cells, worth_of_rounds};
use crate::player::luck::PLAIN_COST;
use crate::problems::tetris::game::Game;
use crate::referee::tetris::transcript::Transcript;

/// The variance that a round adds to a score, with luck taken out: a whole game's spread is about 22.
const ROUND_VARIANCE: f64 = 0.05;
/// The spread of what the cells on the last board are worth.
const LAST_BOARD_SPREAD: f64 = 8.0;
/// The regret that doubles a risk. No move takes a larger share of a top-out than such a one.
const LARGEST_SHARE: f64 = PLAIN_COST as f64 * std::f64::consts::LN_2;

/// The four losses add up to `ceiling - score`.
#[derive(Clone, Copy, Default)]
pub struct Account {
    /// What the rounds on offer were worth.
    pub ceiling: f64,
    /// The sum of the moves' prices.
    pub mistakes: f64,
    /// The rounds that a bad or missing reply gave up.
    pub forfeit: f64,
    /// Negative if the pieces were kind.
    pub bad_luck: f64,
    /// What our player would have lost too, and the error of the other figures.
    pub usual: f64,
}

/// The account, and each move's price. `games` holds the position before each move.
pub fn settle(
    transcript: &Transcript,
    games: &[Game],
    opinions: &[Opinion],
    top_out: Option<TopOut>,
) -> (Account, Vec<f64>) {
    let (last, length) = (&transcript.record.game, transcript.length());
    let usual = |rounds: u32| usual_loss() * f64::from(rounds);
    let luck = |opinions: &[Opinion]| opinions.iter().map(|opinion| opinion.luck).sum::<f64>();
    let mut account = Account { ceiling: worth_of_rounds(length), bad_luck: -luck(opinions), ..Account::default() };
    let shortfall = account.ceiling - f64::from(last.score());

    // Up to the trouble, or else to the end.
    let (calm, trouble) = opinions.split_at(top_out.map_or(opinions.len(), |top_out| top_out.trouble_began - 1));
    let reached = games.get(calm.len()).unwrap_or(last);
    let still_in_play = if top_out.is_some() { worth_of_cells(filled_cells(reached.board())) } else { 0.0 };
    let lost = worth_of_rounds(reached.rounds()) - f64::from(reached.score()) - still_in_play;
    let excess = lost + luck(calm) - usual(reached.rounds());
    let mut prices =
        share(reconcile(regrets(calm), excess, reached.rounds()).min(lost + luck(calm)), calm, f64::INFINITY);

    let later = length - reached.rounds();
    if let Some(top_out) = top_out {
        // After the last rescue, no move could have saved the game.
        let in_time = &trouble[..top_out.last_rescue.map_or(trouble.len(), |round| round - calm.len())];
        let excess = (shortfall - lost + luck(trouble) - usual(later)).max(0.0);
        // The moves multiplied the risk, and answer for the part of it that they added.
        let blame = 1.0 - (-regrets(in_time) / f64::from(PLAIN_COST)).exp();
        // The last moves look the worst, but a bot that made the others would have died without them.
        prices.extend(share(excess * blame, in_time, LARGEST_SHARE));
        prices.resize(opinions.len(), 0.0);
        account.bad_luck += excess * (1.0 - blame);
    } else {
        account.forfeit = worth_of_rounds(later) - usual(later);
    }

    for (price, game) in prices.iter_mut().zip(games) {
        *price = price.min(left_to_win(game, length));
    }
    account.mistakes = prices.iter().sum();
    account.usual = shortfall - account.mistakes - account.forfeit - account.bad_luck;
    (account, prices)
}

fn regrets(opinions: &[Opinion]) -> f64 {
    opinions.iter().map(|opinion| opinion.regret).sum()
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

/// `points`, in proportion to each regret, of which no more than `most` counts.
fn share(points: f64, opinions: &[Opinion], most: f64) -> Vec<f64> {
    let weights = opinions.iter().map(|opinion| opinion.regret.min(most));
    let all: f64 = weights.clone().sum();
    let rate = if all > 0.0 { points.max(0.0) / all } else { 0.0 };
    weights.map(|weight| weight * rate).collect()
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
