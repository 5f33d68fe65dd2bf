//! Runs the training loop. In each iteration, the actors play games to produce new samples, while
//! the model is fitted to the samples of the last few iterations.

use crate::games::Actor;
use crate::model::loss::{FitMetrics, Group, Loss};
use crate::model::parameter::rounded;
use crate::model::{Model, Rates};
use crate::objective::Objective;
use crate::policy::PolicyFit;
use crate::recipe::Recipe;
use rayon::prelude::*;
use std::collections::VecDeque;
use tumble::unstable::player::core::network::{Network, DRIFT_BITS};
use tumble::unstable::player::core::position::{Position, STAGES};
use tumble::unstable::player::core::search::{Budget, Search};
use tumble::unstable::player::pack::pack;
use tumble::unstable::player::weights::{Tensor, Weights};
use tumble::unstable::Random;

const ACTORS: usize = 256;
/// This many actors run in one parallel task, and share a search and its transposition tables.
const ACTORS_PER_TASK: usize = 8;
/// Each actor produces up to this many samples in an iteration of self-play.
const SELF_PLAY_SAMPLES: usize = 128;
/// Each actor produces up to this many samples in an iteration with a teacher. Iterations can be
/// longer than in self-play, because a teacher's targets never go out of date.
const DISTILLATION_SAMPLES: usize = 768;
/// The replay buffer keeps the samples of this many iterations.
const BUFFERED_ITERATIONS: usize = 4;
/// The drift is adjusted to keep the tenth percentile of the targets near this value.
const ANCHOR: f32 = 2.0;
/// Gives the stage of each eighth of a game. Actors are assigned by it, so each stage gets a share
/// of the actors in proportion to its length.
const STAGE_OF_EIGHTH: [u8; 8] = [0, 0, 0, 0, 1, 1, 2, 3];
/// A generated model is quantised between these two fractions of the run.
const QUANTISING: (f32, f32) = (0.6, 0.96);

/// Holds everything that training learns.
pub struct LearnedState {
    pub model: Model,
    pub policy: PolicyFit,
    pub drifts: [f32; STAGES],
}

impl LearnedState {
    pub fn of(weights: &Weights) -> LearnedState {
        let network = weights.network();
        let drifts =
            std::array::from_fn(|stage| network.drift(&Position { stage: stage as u8, ..Position::default() }));
        LearnedState { model: Model::of(weights), policy: PolicyFit::of(weights), drifts }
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

pub struct Training {
    pub recipe: Recipe,
    pub state: LearnedState,
    /// Holds the network that is being distilled, until the warm-up ends.
    pub teacher: Option<Teacher>,
    pub positions: u64,
    /// Accumulates the measures of fit since they were last reported.
    pub fit: FitMetrics,
    actors: Vec<Actor>,
    replay_buffer: VecDeque<Vec<Group>>,
    random: Random,
}

impl Training {
    /// Creates a run that has already trained on `positions` positions, which is 0 for a new run.
    pub fn new(recipe: Recipe, state: LearnedState, teacher: Option<Teacher>, positions: u64) -> Training {
        // Measurements deal their pieces from stream 0. Training uses other streams, so it never
        // sees those games.
        let stream = |n: usize| Random::stream(recipe.seed, (positions << 16) + 2 + n as u64);
        let actor = |n| Actor::new(stream(n), recipe.malice * (n % 4) as f32 / 3.0, STAGE_OF_EIGHTH[n / 4 % 8]);
        let actors = (0..ACTORS).map(actor).collect();
        let random = stream(ACTORS);
        Training {
            recipe,
            state,
            teacher,
            positions,
            fit: FitMetrics::default(),
            actors,
            replay_buffer: VecDeque::new(),
            random,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.positions >= self.recipe.positions()
    }

    fn progress(&self) -> f32 {
        self.positions as f32 / self.recipe.positions() as f32
    }

    /// Returns the fraction of the warm-up that has passed, which is 1 or more once the warm-up is
    /// over.
    pub fn warm_up_progress(&self) -> f32 {
        self.positions as f32 / (self.recipe.warm_up * 1e6)
    }

    /// Returns whether the run started from random weights and without a teacher.
    fn is_from_scratch(&self) -> bool {
        self.recipe.teacher.is_none() && self.recipe.from.is_none()
    }

    fn objective(&self) -> Objective {
        self.recipe.objective().eased(if self.is_from_scratch() { self.warm_up_progress() } else { 1.0 })
    }

    pub fn weights(&self) -> Weights {
        let LearnedState { model, policy, drifts } = &self.state;
        let mut tensors = model.tensors(self.recipe.grain);
        tensors.insert("policy".into(), policy.tensor());
        tensors.insert("drift".into(), Tensor::row(drifts.map(|drift| rounded(drift, DRIFT_BITS, 1.0)).into()));
        tensors.extend(self.objective().tensors());
        Weights::new(tensors).expect("a model has a network's shape")
    }

    /// Returns the number of samples that each actor should produce in the next iteration.
    fn samples_per_actor(&self) -> usize {
        let longest = match self.teacher {
            Some(_) => DISTILLATION_SAMPLES,
            // When training from scratch, values change fast at first, so short iterations keep the
            // targets up to date.
            None if self.is_from_scratch() => SELF_PLAY_SAMPLES.min(8 + self.positions as usize / 100_000),
            None => SELF_PLAY_SAMPLES,
        };
        // A short run gets short iterations, or its first iteration would exceed the length of the
        // whole run.
        longest.min(8 + self.recipe.positions() as usize / 20_000)
    }

    /// Runs one iteration, which plays new positions while it fits the model to the replay buffer.
    /// The result is the same on any number of cores.
    pub fn advance(&mut self) {
        self.quantise();
        let own = self.weights().network();
        let objective = self.objective();
        let samples = self.samples_per_actor();
        let left = 1.0 - self.progress();
        let Training {
            recipe,
            state: LearnedState { model, policy, .. },
            teacher,
            actors,
            replay_buffer,
            random,
            fit,
            ..
        } = self;
        let learn = || {
            let rates = Rates { rate: recipe.rate * left, first_rate: recipe.first_rate * left, decay: recipe.decay };
            let loss = Loss { calm: recipe.calm, skew: recipe.skew, ranking: recipe.ranking };
            // A short iteration uses smaller batches, so that it still takes several optimiser
            // steps.
            let size = recipe.batch.min(samples * ACTORS / 4);
            let steps = if replay_buffer.is_empty() { 0 } else { (recipe.reuse * samples * ACTORS).div_ceil(size) };
            for _ in 0..steps {
                *fit += model.fit(&draw_batch(replay_buffer, size, random), loss, rates);
            }
        };
        let play_some = |actors: &mut [Actor]| {
            let budget = Budget::plain(0.0, 0, recipe.breadth);
            let mut own = Search::new(&own, budget);
            let mut teacher = teacher.as_ref().map(|teacher| Search::new(&teacher.network, budget));
            let mut groups = Vec::new();
            for (n, actor) in actors.iter_mut().enumerate() {
                groups.extend(match &mut teacher {
                    // The student plays most of the games. The teacher plays the rest, to show the
                    // student the boards that good play leads to.
                    Some(teacher) if n % 5 == 2 => actor.distil(teacher, None, recipe, samples),
                    Some(teacher) => actor.distil(teacher, Some(&mut own), recipe, samples),
                    None => actor.self_play(&mut own, recipe, objective, samples),
                });
            }
            groups
        };
        let play = || {
            for example in actors.iter_mut().flat_map(|actor| actor.policy_examples.drain(..)) {
                policy.learn(&example);
            }
            actors.par_chunks_mut(ACTORS_PER_TASK).with_max_len(1).flat_map_iter(play_some).collect::<Vec<_>>()
        };
        let ((), played) = rayon::join(learn, play);

        if self.teacher.is_none() {
            self.adjust_drifts(&played);
        }
        self.replay_buffer.push_front(played);
        self.replay_buffer.truncate(BUFFERED_ITERATIONS);
        self.positions += (samples * ACTORS) as u64;
        if self.warm_up_progress() >= 1.0 {
            self.teacher = None;
        }
        // In a very short run, one iteration can skip past the end of the quantisation phase, so
        // the rest is rounded here.
        if self.is_finished() {
            self.quantise();
        }
    }

    /// Adjusts each stage's drift so that the values of good positions stay near [`ANCHOR`]. This
    /// is relative value iteration, without which undiscounted values would grow without limit.
    fn adjust_drifts(&mut self, played: &[Group]) {
        for (stage, drift) in self.state.drifts.iter_mut().enumerate() {
            let firsts = played.iter().map(|group| &group[0]).filter(|sample| usize::from(sample.stage) == stage);
            let mut values: Vec<_> = firsts.map(|sample| sample.target).collect();
            let tenth = values.len() / 10;
            let good_value = *values.select_nth_unstable_by(tenth, f32::total_cmp).1;
            let wanted = (0.02 + 0.05 * (good_value - ANCHOR)).clamp(0.0, 0.49);
            *drift += 0.2 * (wanted - *drift);
        }
    }

    /// Rounds the next share of a generated model's weights. Does nothing before the quantisation
    /// phase, or for a stored model.
    fn quantise(&mut self) {
        let share = (self.progress() - QUANTISING.0) / (QUANTISING.1 - QUANTISING.0);
        if share < 0.0 || !self.state.model.is_generated() {
            return;
        }
        let weights = self.weights();
        self.state.model.quantise(share, self.recipe.bytes, |model| {
            let mut tensors = weights.tensors().clone();
            tensors.extend(model.tensors(self.recipe.grain));
            let weights = Weights::new(tensors).expect("a model has a network's shape");
            // A network with a stored table cannot be packed or submitted, so its size does not
            // matter.
            pack(&weights).map_or(0, |text| text.len())
        });
    }
}

/// Draws random groups from the replay buffer until they hold at least `size` samples.
fn draw_batch<'a>(replay_buffer: &'a VecDeque<Vec<Group>>, size: usize, random: &mut Random) -> Vec<&'a Group> {
    let mut batch = Vec::new();
    let mut count = 0;
    while count < size {
        let iteration = &replay_buffer[random.below(replay_buffer.len())];
        let group = &iteration[random.below(iteration.len())];
        count += group.len();
        batch.push(group);
    }
    batch
}
