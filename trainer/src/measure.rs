//! Estimates a player's expected score from far fewer games than a plain mean would need.
//!
//! The estimate combines two figures. The *pace* is the points scored per round, with the luck of
//! the pieces subtracted as a control variate. The risk of topping out is too small to count
//! directly, so it is found by importance sampling: each dangerous part of a game, called a
//! *crisis*, is replayed with the worst pieces dealt more often. A top-out in a replay is then
//! weighted by how much less likely its pieces are in a fair deal.

use crate::sampling::draw;
use rayon::prelude::*;
use std::array::from_fn;
use std::fmt;
use tumble::tetris::{Board, Deal, Game, Piece, Player, ROUNDS};
use tumble::unstable::player::core::learned::Learned;
use tumble::unstable::player::core::network::Network;
use tumble::unstable::player::core::search::Budget;
use tumble::unstable::player::luck::{luck, Luck};
use tumble::unstable::Random;

/// A game is divided into this many segments, because the pace and the risk both change as it goes
/// on.
const SEGMENTS: usize = 50;
/// A crisis begins when the mean cost of the seven pieces rises above `CRISIS_START`, and ends when
/// it falls to `CRISIS_END`.
const CRISIS_START: f32 = 14.0;
const CRISIS_END: f32 = 9.0;
/// Each crisis is replayed this many times.
const REPLAYS: usize = 2;
/// A game is abandoned after this many top-outs. So weak a player would score almost nothing in the
/// later rounds, and is slow to measure.
const MOST_TOP_OUTS: u32 = 5;

/// Holds the statistics of one game. After a top-out the game continues from an empty board, so
/// that every segment is measured.
#[derive(Clone)]
struct GameStats {
    points: [f64; SEGMENTS],
    /// Holds the expected number of top-outs in each segment.
    hazard: [f64; SEGMENTS],
    /// Holds the score at the first top-out of the game itself, as opposed to its replays, if there
    /// was one.
    topped_out_at: Option<u32>,
    score: u32,
    moves_evaluated: u64,
}

/// Pairs an estimated value with its standard error.
#[derive(Clone, Copy)]
struct Estimate {
    value: f64,
    error: f64,
}

/// Holds the figures that are estimated for a player.
struct Figures {
    score: f64,
    pace: f64,
    /// Gives the expected number of games in a thousand that top out.
    top_outs: f64,
}

pub struct Measurement {
    played: Vec<GameStats>,
}

fn segment(game: &Game) -> usize {
    game.rounds() as usize * SEGMENTS / ROUNDS as usize
}

fn danger(costs: [f32; 7]) -> f32 {
    costs.iter().sum::<f32>() / 7.0
}

fn play(network: &Network, budget: Budget, seed: u64) -> GameStats {
    let mut player = Learned::new(network, budget);
    let mut replayer = Learned::new(network, budget);
    let mut evaluator = Luck::default();
    let mut random = Random::stream(seed, 1);
    let mut stats = GameStats {
        points: [0.0; SEGMENTS],
        hazard: [0.0; SEGMENTS],
        topped_out_at: None,
        score: 0,
        moves_evaluated: 0,
    };
    let mut game = Game::new();
    let mut in_crisis = false;
    let mut top_outs = 0;
    for piece in Deal::Uniform.pieces(seed).take(ROUNDS as usize) {
        let before = game;
        let costs = evaluator.costs(&game);
        if !in_crisis && danger(costs) > CRISIS_START {
            for _ in 0..REPLAYS {
                replayer.copy_state_from(&player);
                replay(game, &mut replayer, &mut evaluator, &mut random, &mut stats.hazard);
            }
        }
        in_crisis = danger(costs) > if in_crisis { CRISIS_END } else { CRISIS_START };
        game.play(player.choose(&game, piece)).expect("the game is not over");
        let points = game.score() - before.score();
        stats.score += points;
        stats.points[segment(&before)] += f64::from(points) - f64::from(luck(costs, before.after_tetris(), piece));
        if game.topped_out() && game.rounds() < ROUNDS {
            // A top-out during a crisis is not counted here, because the replays already account
            // for it.
            stats.hazard[segment(&before)] += f64::from(!in_crisis);
            stats.topped_out_at.get_or_insert(stats.score);
            top_outs += 1;
            if top_outs == MOST_TOP_OUTS {
                break;
            }
            game = Game::resumed(Board::default(), game.rounds(), false);
            in_crisis = false;
        }
    }
    GameStats { moves_evaluated: player.search.moves_evaluated, ..stats }
}

/// Replays a crisis to its end, dealing the costly pieces more often. If the replay tops out, its
/// importance weight is added to `hazard`.
fn replay(
    mut game: Game,
    player: &mut Learned,
    evaluator: &mut Luck,
    random: &mut Random,
    hazard: &mut [f64; SEGMENTS],
) {
    let mut weight = 1.0 / REPLAYS as f64;
    while !game.is_over() {
        let costs = evaluator.costs(&game);
        if danger(costs) <= CRISIS_END {
            return;
        }
        // The added term keeps every piece's probability well above zero, in case the evaluator
        // misjudges that piece.
        let (dealt, chance) = draw(random, costs.map(|cost| cost.max(0.0) + 0.1 * danger(costs)));
        weight /= 7.0 * f64::from(chance);
        game.play(player.choose(&game, Piece::ALL[dealt])).expect("the game is not over");
    }
    if game.rounds() < ROUNDS {
        hazard[segment(&game)] += weight;
    }
}

impl Figures {
    /// Computes the figures from the mean points and the mean hazard of each segment. A segment's
    /// points count in proportion to the chance of surviving to score them.
    fn of(points: [f64; SEGMENTS], hazard: [f64; SEGMENTS]) -> Figures {
        let mut score = 0.0;
        let mut alive = 1.0;
        for (points, hazard) in points.iter().zip(hazard) {
            let hazard = hazard.max(1e-12);
            // This is the expected fraction of the segment that is played, if a top-out is equally
            // likely in each of its rounds.
            let share_played = -(-hazard).exp_m1() / hazard;
            score += alive * points * share_played;
            alive *= (-hazard).exp();
        }
        Figures { score, pace: points.iter().sum::<f64>() / f64::from(ROUNDS), top_outs: 1000.0 * (1.0 - alive) }
    }
}

impl Measurement {
    /// Plays a game for each of `seeds`, on all cores. Returns `None` if `stopped` returns true
    /// before the last game starts.
    pub fn take(
        network: &Network,
        budget: Budget,
        seeds: std::ops::Range<u64>,
        stopped: impl Fn() -> bool + Sync,
    ) -> Option<Measurement> {
        let play_one = |seed| if stopped() { None } else { Some(play(network, budget, seed)) };
        let played = seeds.into_par_iter().map(play_one).collect::<Option<_>>()?;
        Some(Measurement { played })
    }

    /// Estimates the figure that `figure` selects. The standard error comes from the jackknife,
    /// which measures how far the estimate moves when each game is left out.
    fn estimate(&self, figure: fn(Figures) -> f64) -> Estimate {
        let games = self.played.len() as f64;
        let points: [f64; SEGMENTS] = from_fn(|n| self.played.iter().map(|stats| stats.points[n]).sum());
        let hazard: [f64; SEGMENTS] = from_fn(|n| self.played.iter().map(|stats| stats.hazard[n]).sum());
        let value = figure(Figures::of(points.map(|sum| sum / games), hazard.map(|sum| sum / games)));
        let mut squares = 0.0;
        for left_out in &self.played {
            let other_points = from_fn(|n| (points[n] - left_out.points[n]) / (games - 1.0));
            let other_hazard = from_fn(|n| (hazard[n] - left_out.hazard[n]) / (games - 1.0));
            squares += (figure(Figures::of(other_points, other_hazard)) - value).powi(2);
        }
        Estimate { value, error: (squares * (games - 1.0) / games).sqrt() }
    }

    /// Formats the plain mean score, the count of top-outs and the size of the search in the same
    /// games, for comparison with the estimate.
    pub fn plain(&self) -> String {
        let games = self.played.len() as f64;
        let scores = self.played.iter().map(|stats| f64::from(stats.topped_out_at.unwrap_or(stats.score)));
        let value = scores.clone().sum::<f64>() / games;
        let variance = scores.map(|score| (score - value).powi(2)).sum::<f64>() / (games - 1.0);
        let mean = Estimate { value, error: (variance / games).sqrt() };
        let top_outs = self.played.iter().filter(|stats| stats.topped_out_at.is_some()).count();
        let moves_evaluated =
            self.played.iter().map(|stats| stats.moves_evaluated as f64).sum::<f64>() / games / f64::from(ROUNDS);
        format!("plain mean {mean:.1}  topped out {top_outs}/{games}  moves evaluated {moves_evaluated:.1} a round")
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.value.fmt(f)?;
        // With a single game there is no standard error to show.
        if self.error > 0.0 {
            f.write_str(" ± ")?;
            self.error.fmt(f)?;
        }
        Ok(())
    }
}

impl fmt::Display for Measurement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let score = self.estimate(|figures| figures.score);
        let pace = self.estimate(|figures| figures.pace);
        let top_outs = self.estimate(|figures| figures.top_outs);
        write!(f, "score {score:.1}  pace {pace:.5}  top-outs {top_outs:.1} in 1000")
    }
}
