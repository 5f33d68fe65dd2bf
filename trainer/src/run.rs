//! One training run: its recipe, its schedule, and a turn of playing and fitting.

use crate::model::{Model, Sample};
use crate::policy::Policy;
use crate::recipe::Recipe;
use crate::selfplay::Table;
use rayon::prelude::*;
use std::collections::VecDeque;
use tumble::unstable::player::network::Network;
use tumble::unstable::player::weights::Weights;
use tumble::unstable::{accelerate, Random};

const TABLES: usize = 256;
/// The value at which the best tenth of positions is held, by adjusting the drift.
const ANCHOR: f32 = 2.0;

pub struct Run {
    pub recipe: Recipe,
    pub model: Model,
    pub policy: Policy,
    pub positions: u64,
    pub drift: f32,
    /// The mean relative error of the last turn's fit.
    pub error: f32,
    tables: Vec<Table>,
    recent: VecDeque<Vec<Sample>>,
    random: Random,
}

impl Run {
    /// A run with fresh weights whose games and schedule stand at `positions`.
    pub fn new(recipe: Recipe, positions: u64) -> Run {
        // Stream 0 deals the games that are scored, so training never sees them.
        let stream = |n: usize| Random::stream(recipe.seed, (positions << 16) + 1 + n as u64);
        let mut random = stream(TABLES);
        Run {
            model: Model::new(recipe.inputs(), recipe.width, &mut random),
            tables: (0..TABLES).map(|n| Table::new(stream(n), recipe.malice * (n % 4) as f32 / 3.0)).collect(),
            recent: VecDeque::new(),
            policy: Policy::new(),
            drift: 0.0,
            error: 0.0,
            recipe,
            positions,
            random,
        }
    }

    pub fn weights(&mut self) -> Weights {
        self.model.weights(self.recipe.grain, &self.policy, self.drift)
    }

    /// Plays new positions while fitting the recent ones. The result is the same on any number of cores.
    pub fn advance(&mut self, teacher: Option<&Network>) {
        let own = accelerate(Network::new(&self.weights()));
        let network = teacher.filter(|_| self.recipe.is_warming_up(self.positions)).unwrap_or(&own);
        let (objective, pace) = self.recipe.schedule(self.positions);
        let Run { recipe, model, policy, tables, recent, random, .. } = self;
        // Early on, values move fast, and short turns keep the targets fresh.
        let rounds = if recipe.from.is_some() { 96 } else { (8 + self.positions as usize / 100_000).min(96) };
        let lessons: Vec<_> = tables.iter_mut().flat_map(|table| table.lessons.drain(..)).collect();
        let fit = || {
            lessons.iter().for_each(|lesson| policy.learn(lesson));
            let steps = if recent.is_empty() { 0 } else { (recipe.reuse * rounds * TABLES).div_ceil(recipe.batch) };
            let mut errors = 0.0;
            for _ in 0..steps {
                let draw = |_| {
                    let turn = &recent[random.below(recent.len())];
                    &turn[random.below(turn.len())]
                };
                errors += model.fit(&(0..recipe.batch).map(draw).collect::<Vec<_>>(), pace);
            }
            errors / (steps * recipe.batch).max(1) as f32
        };
        let play = || -> (Vec<_>, Vec<_>) {
            let play = |table: &mut Table| table.play(network, recipe.inputs(), objective, rounds);
            tables.par_iter_mut().with_max_len(1).flat_map_iter(play).unzip()
        };
        let (error, (samples, mut values)) = rayon::join(fit, play);

        // Relative value iteration: without a discount, values would otherwise grow for ever.
        let tenth = values.len() / 10;
        let (_, good_value, _) = values.select_nth_unstable_by(tenth, f32::total_cmp);
        self.drift = (0.02 + 0.05 * (*good_value - ANCHOR)).clamp(0.0, 1.0);
        self.error = error;
        self.recent.push_front(samples);
        self.recent.truncate(4);
        self.positions += (rounds * TABLES) as u64;
    }
}
