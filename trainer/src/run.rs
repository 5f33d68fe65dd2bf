//! One training run: what it has learned, and a turn of playing and fitting.

use crate::games::Bout;
use crate::model::loss::{Fit, Group};
use crate::model::parameter::rounded;
use crate::model::Model;
use crate::policy::PolicyFit;
use crate::recipe::Recipe;
use rayon::prelude::*;
use std::collections::VecDeque;
use tumble::unstable::player::network::{Network, DRIFT_BITS};
use tumble::unstable::player::pack::pack;
use tumble::unstable::player::search::{Budget, Search};
use tumble::unstable::player::weights::{Tensor, Weights};
use tumble::unstable::Random;

const BOUTS: usize = 256;
/// This many share a search, and its memory.
const BOUTS_A_TASK: usize = 8;
/// The samples that a bout yields in a turn of self-play, and in one with a teacher, whose targets never go stale.
const SELF_PLAY_TURN: usize = 128;
const STUDY_TURN: usize = 768;
/// The turns whose samples are kept.
const RECENT_TURNS: usize = 4;
/// The value at which the best tenth of positions is held, by adjusting the drift.
const ANCHOR: f32 = 2.0;

/// All that training changes.
pub struct Learning {
    pub model: Model,
    pub policy: PolicyFit,
    pub drift: f32,
}

impl Learning {
    pub fn of(weights: &Weights) -> Learning {
        let drift = f32::from(weights.tensors()["drift"].numbers[0]) / (1 << DRIFT_BITS) as f32;
        Learning { model: Model::of(weights), policy: PolicyFit::of(weights), drift }
    }
}

pub struct Teacher {
    pub weights: Weights,
    network: Network,
}

impl Teacher {
    pub fn new(weights: Weights) -> Teacher {
        Teacher { network: weights.network(), weights }
    }
}

pub struct Run {
    pub recipe: Recipe,
    pub learning: Learning,
    /// Until the warm-up ends.
    pub teacher: Option<Teacher>,
    pub positions: u64,
    /// Since it was last taken.
    pub fit: Fit,
    bouts: Vec<Bout>,
    recent: VecDeque<Vec<Group>>,
    random: Random,
}

impl Run {
    /// A run whose games and schedule stand at `positions`.
    pub fn new(recipe: Recipe, learning: Learning, teacher: Option<Teacher>, positions: u64) -> Run {
        // Stream 0 deals the games that are scored, so training never sees them.
        let stream = |n: usize| Random::stream(recipe.seed, (positions << 16) + 2 + n as u64);
        let bout = |n| Bout::new(stream(n), recipe.malice * (n % 4) as f32 / 3.0);
        let (bouts, random) = ((0..BOUTS).map(bout).collect(), stream(BOUTS));
        Run { recipe, learning, teacher, positions, fit: Fit::default(), bouts, recent: VecDeque::new(), random }
    }

    pub fn is_finished(&self) -> bool {
        self.positions >= self.recipe.positions()
    }

    pub fn weights(&self) -> Weights {
        weights(&self.recipe, self.positions, &self.learning.model, &self.learning.policy, self.learning.drift)
    }

    /// Plays new positions while fitting the recent ones. The result is the same on any number of cores.
    pub fn advance(&mut self) {
        self.round();
        let own = self.weights().network();
        let Run {
            recipe, learning: Learning { model, policy, drift }, teacher, bouts, recent, random, positions, ..
        } = self;
        let (objective, pace) = recipe.schedule(*positions);
        let rankings: Vec<_> = bouts.iter_mut().flat_map(|bout| bout.rankings.drain(..)).collect();
        let samples = match teacher {
            Some(_) => STUDY_TURN.min(8 + recipe.positions() as usize / 20_000),
            // From nothing, values move fast at first, and short turns keep the targets fresh.
            None if recipe.is_novice() => SELF_PLAY_TURN.min(8 + *positions as usize / 100_000),
            None => SELF_PLAY_TURN,
        };
        let learn = || {
            let mut fit = Fit::default();
            for _ in 0..if recent.is_empty() { 0 } else { (recipe.reuse * samples * BOUTS).div_ceil(recipe.batch) } {
                let (mut batch, mut count) = (Vec::new(), 0);
                while count < recipe.batch {
                    let turn = &recent[random.below(recent.len())];
                    let group = &turn[random.below(turn.len())];
                    count += group.len();
                    batch.push(group);
                }
                fit += model.fit(&batch, recipe.loss(), pace);
            }
            fit
        };
        let budget = Budget { price: 0.0, allowance: 0, breadth: recipe.breadth };
        let play_some = |bouts: &mut [Bout]| {
            let (mut own, mut teacher) =
                (Search::new(&own, budget), teacher.as_ref().map(|teacher| Search::new(&teacher.network, budget)));
            let play = |(n, bout): (usize, &mut Bout)| match &mut teacher {
                // A student plays most of the games; the teacher's show it where it should be.
                Some(teacher) => bout.study(teacher, (n % 5 != 2).then_some(&mut own), objective, samples),
                None => bout.self_play(&mut own, objective, samples),
            };
            bouts.iter_mut().enumerate().flat_map(play).collect::<Vec<_>>()
        };
        let play = || {
            rankings.iter().for_each(|ranking| policy.learn(ranking));
            bouts.par_chunks_mut(BOUTS_A_TASK).with_max_len(1).flat_map_iter(play_some).collect::<Vec<_>>()
        };
        let (fit, played) = rayon::join(learn, play);

        if teacher.is_none() {
            // Relative value iteration: without a discount, values would otherwise grow for ever.
            let mut values: Vec<_> = played.iter().map(|group| group[0].target).collect();
            let tenth = values.len() / 10;
            let good_value = *values.select_nth_unstable_by(tenth, f32::total_cmp).1;
            *drift += 0.2 * ((0.02 + 0.05 * (good_value - ANCHOR)).clamp(0.0, 0.49) - *drift);
        }
        recent.push_front(played);
        recent.truncate(RECENT_TURNS);
        *positions += (samples * BOUTS) as u64;
        teacher.take_if(|_| !recipe.is_warming_up(*positions));
        self.fit += fit;
    }

    /// Goes on rounding a generated model, once its time has come.
    fn round(&mut self) {
        let Run { recipe, learning: Learning { model, policy, drift }, positions, .. } = self;
        let Some(share) = recipe.rounded_share(*positions).filter(|_| model.is_generated()) else { return };
        if !model.has_grains() {
            let size =
                |model: &Model| pack(&weights(recipe, *positions, model, policy, *drift)).map_or(0, |text| text.len());
            model.choose_grains(|model| size(model) <= recipe.bytes);
        }
        model.round(share);
    }
}

fn weights(recipe: &Recipe, positions: u64, model: &Model, policy: &PolicyFit, drift: f32) -> Weights {
    let (objective, _) = recipe.schedule(positions);
    let mut tensors = model.tensors(recipe.grain);
    tensors.insert("policy".into(), policy.tensor());
    tensors.insert("drift".into(), Tensor::row(vec![rounded(drift, DRIFT_BITS, 1.0)]));
    tensors.insert("top_out".into(), Tensor::row(vec![(objective.top_out as i16).max(1)]));
    Weights::new(tensors).expect("a model has a network's shape")
}
