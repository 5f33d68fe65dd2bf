//! A player's expected score, from far fewer games than a plain mean would need.
//!
//! Its *pace* is its points a round, with the luck taken out. Its top-outs are too rare to count, so each
//! crisis is played again with the worst pieces dealt more often, and a top-out then counts by how
//! much less likely its pieces really are.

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

/// Pace and risk both change through a game, so they are kept for each of this many stretches.
const SEGMENTS: usize = 50;
/// A crisis begins when the seven pieces' mean cost passes the first of these, and ends below the second.
const CRISIS_START: f32 = 14.0;
const CRISIS_END: f32 = 9.0;
/// How often each crisis is played again.
const REPLAYS: usize = 2;
/// A game is given up after this many top-outs. Such a player scores next to nothing later on, and is slow to measure.
const MOST_TOP_OUTS: u32 = 5;

/// One game. After a top-out it goes on from an empty board, so that every stretch is played.
#[derive(Clone)]
struct GameStats {
    points: [f64; SEGMENTS],
    /// The top-outs that are to be expected.
    hazard: [f64; SEGMENTS],
    /// The score at the first top-out that really happened, if one did.
    topped_out_at: Option<u32>,
    score: u32,
    moves_evaluated: u64,
}

/// A figure and its standard error.
#[derive(Clone, Copy)]
struct Estimate {
    value: f64,
    error: f64,
}

/// What some games say of a player.
struct Figures {
    score: f64,
    pace: f64,
    /// In a thousand games.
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
            // The replays have already counted one in a crisis.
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

/// Plays a crisis to its end with pieces dealt in proportion to their cost: importance sampling.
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
        // Every piece keeps a fair part of its chance, in case the judge is wrong about it.
        let (dealt, chance) = draw(random, costs.map(|cost| cost.max(0.0) + 0.1 * danger(costs)));
        weight /= 7.0 * f64::from(chance);
        game.play(player.choose(&game, Piece::ALL[dealt])).expect("the game is not over");
    }
    if game.rounds() < ROUNDS {
        hazard[segment(&game)] += weight;
    }
}

impl Figures {
    /// From the mean game's points and hazard in each stretch.
    fn of(points: [f64; SEGMENTS], hazard: [f64; SEGMENTS]) -> Figures {
        let mut score = 0.0;
        let mut alive = 1.0;
        for (points, hazard) in points.iter().zip(hazard) {
            let hazard = hazard.max(1e-12);
            // A top-out is as likely at any round of a stretch.
            let share_played = -(-hazard).exp_m1() / hazard;
            score += alive * points * share_played;
            alive *= (-hazard).exp();
        }
        Figures { score, pace: points.iter().sum::<f64>() / f64::from(ROUNDS), top_outs: 1000.0 * (1.0 - alive) }
    }
}

impl Measurement {
    /// Plays the games of `seeds`, on all cores. None if it was `stopped`.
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

    /// One of the figures. Its error is by the jackknife: how far leaving out each game moves it.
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

    /// What plain counting gives on the same games.
    pub fn plain(&self) -> String {
        let games = self.played.len() as f64;
        let scores = self.played.iter().map(|stats| f64::from(stats.topped_out_at.unwrap_or(stats.score)));
        let value = scores.clone().sum::<f64>() / games;
        let variance = scores.map(|score| (score - value).powi(2)).sum::<f64>() / (games - 1.0);
        let mean = Estimate { value, error: (variance / games).sqrt() };
        let top_outs = self.played.iter().filter(|stats| stats.topped_out_at.is_some()).count();
        let moves_evaluated =
            self.played.iter().map(|stats| stats.moves_evaluated as f64).sum::<f64>() / games / f64::from(ROUNDS);
        format!("plain mean {mean:.1}  topped out {top_outs}/{games}  moves weighed {moves_evaluated:.1} a round")
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.value.fmt(f)?;
        // One game gives no error.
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
