//! The points that a game lost, and the share of them that each move answers for.
//!
//! A regret assumes that our player makes every later move, and that a risk costs its odds. Added
//! up over a weak bot's game, regrets can be many times what it lost. So they only give each move's
//! share: the sum is taken from what the game really lost.

use super::critic::{regrets, Opinion};
use super::top_out::TopOut;
use crate::player::advice::{left_to_win, worth_of_rounds};
use crate::problems::tetris::game::{Game, ROUNDS};
use crate::records::transcript::Transcript;

/// Our player's mean score in a whole game (see `docs/players.md`).
const OUR_SCORE: f64 = 6_731.0;
/// The rounds whose pieces are still in its stack, and have scored nothing yet.
const ROUNDS_IN_STACK: u32 = 15;
/// The variance that a round adds to a score, with luck taken out: a whole game's spread is about 22.
const ROUND_VARIANCE: f64 = 0.05;
/// The spread of what the cells on the last board are worth.
const LAST_BOARD_SPREAD: f64 = 8.0;

#[derive(Clone, Copy, Default)]
pub struct Account {
    /// What our player would score in the rounds on offer. The next four are the rest of the way from there to the score.
    pub par: f64,
    /// What it lost before any final trouble, but for the luck of those rounds.
    pub slow_play: f64,
    /// That luck. Negative if the pieces were kind.
    pub unkind_pieces: f64,
    /// All that it lost from the final trouble on.
    pub topping_out: f64,
    /// The rounds that a bad or missing reply gave up.
    pub forfeit: f64,

    /// What the rounds on offer were worth, if every row were cleared in a tetris.
    pub ceiling: f64,
    /// The sum of the moves' prices.
    pub mistakes: f64,
    /// The luck of every piece, and the part of a top-out that no move caused.
    pub bad_luck: f64,
}

/// What our player has scored after some rounds, on average.
fn par(rounds: u32) -> f64 {
    OUR_SCORE * f64::from(rounds.saturating_sub(ROUNDS_IN_STACK)) / f64::from(ROUNDS - ROUNDS_IN_STACK)
}

/// The account, and each move's price. `games` holds the position before each move.
pub fn settle(
    transcript: &Transcript,
    games: &[Game],
    opinions: &[Opinion],
    top_out: Option<TopOut>,
) -> (Account, Vec<f64>) {
    let (last, length) = (&transcript.record.game, transcript.length());
    let bad_luck = |opinions: &[Opinion]| -opinions.iter().map(|opinion| opinion.luck).sum::<f64>();
    let (before, trouble) = opinions.split_at(top_out.map_or(opinions.len(), |top_out| top_out.trouble_began - 1));
    let reached = games.get(before.len()).unwrap_or(last);
    let behind = par(reached.rounds()) - f64::from(reached.score());
    let rest = par(length) - f64::from(last.score()) - behind;
    let mut account = Account {
        par: par(length),
        slow_play: behind - bad_luck(before),
        unkind_pieces: bad_luck(before),
        ceiling: worth_of_rounds(length),
        bad_luck: bad_luck(opinions),
        ..Account::default()
    };

    let most = worth_of_rounds(reached.rounds()) - f64::from(reached.score()) - bad_luck(before);
    let mut prices = share(reconcile(regrets(before), account.slow_play, reached.rounds()).min(most), before);
    if let Some(top_out) = top_out {
        account.topping_out = rest;
        let lost = (rest - bad_luck(trouble)).max(0.0);
        prices.extend(share(lost * top_out.blame, &opinions[top_out.in_time()]));
        prices.resize(opinions.len(), 0.0);
        account.bad_luck += lost * (1.0 - top_out.blame);
    } else {
        account.forfeit = rest;
    }
    for (price, game) in prices.iter_mut().zip(games) {
        *price = price.min(left_to_win(game, length));
    }
    account.mistakes = prices.iter().sum();
    (account, prices)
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

/// `points`, in proportion to each regret.
fn share(points: f64, opinions: &[Opinion]) -> Vec<f64> {
    let all = regrets(opinions);
    let rate = if all > 0.0 { points.max(0.0) / all } else { 0.0 };
    opinions.iter().map(|opinion| opinion.regret * rate).collect()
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
