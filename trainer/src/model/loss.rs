//! What a network learns from, and how its errors count.

use tumble::unstable::player::core::inputs::Inputs;
use tumble::unstable::player::core::position::Position;

/// The softmax over a group's costs has this temperature, as a share of the best cost.
const TEMPERATURE: f32 = 0.05;
/// The value of a move counts for half when its cost is this share above the best one's, by the network.
const HALF_WEIGHT_GAP: f32 = 0.25;
/// A target counts as at most this many times its value too high, so that one surprise cannot wreck a step.
const ERROR_CLIP: f32 = 8.0;

/// The position after one move, and the value that it should have.
pub struct Sample {
    pub inputs: Inputs,
    pub stage: u8,
    /// What the move itself lost.
    pub loss: f32,
    pub target: f32,
}

impl Sample {
    pub fn new(position: &Position, loss: f32, target: f32) -> Sample {
        let mut inputs = Inputs::new();
        inputs.read(position);
        Sample { inputs, stage: position.stage, loss, target }
    }
}

/// Rival moves of one piece on one board: at least one.
pub type Group = Vec<Sample>;

#[derive(Clone, Copy)]
pub struct Loss {
    /// Errors at values well above this count for less, or danger would drown ordinary play.
    pub calm: f32,
    /// Errors are relative to a point this far from the value to the target.
    pub skew: f32,
    /// The weight of the order of a group's moves, against that of their values.
    pub ranking: f32,
}

/// How well some groups were fitted: sums over them.
#[derive(Clone, Copy, Default)]
pub struct FitMetrics {
    pub groups: f32,
    /// The relative error of the best move's value.
    pub error: f32,
    /// What the network's choice costs beyond the best move, as a share of it.
    pub regret: f32,
}

impl std::ops::AddAssign for FitMetrics {
    fn add_assign(&mut self, other: FitMetrics) {
        *self = FitMetrics {
            groups: self.groups + other.groups,
            error: self.error + other.error,
            regret: self.regret + other.regret,
        }
    }
}

impl Loss {
    /// Writes the loss's slope in the logarithm of each of a group's `values`.
    ///
    /// How much an error counts depends on the network's own costs alone. A weight that fell as the
    /// target rose would hide bad news: values would settle below the mean, and the player would grow reckless.
    pub fn gradients(self, group: &[Sample], values: &[f32], gradients: &mut [f32]) -> FitMetrics {
        let true_costs: Vec<_> = group.iter().map(|sample| sample.loss + sample.target).collect();
        let own_costs: Vec<_> = group.iter().zip(values).map(|(sample, value)| sample.loss + value).collect();
        let best = cheapest(&true_costs);
        let chosen = cheapest(&own_costs);
        let true_chances = softmax(&true_costs, true_costs[best]);
        let own_chances = softmax(&own_costs, own_costs[chosen]);
        let least = own_costs[chosen];
        let weight = (self.calm / (self.calm + least)).sqrt();
        for (n, (sample, &value)) in group.iter().zip(values).enumerate() {
            let error = ((value - sample.target) / (value + self.skew * (sample.target - value))).max(-ERROR_CLIP);
            let behind = own_costs[n] / least - 1.0;
            let relevance = 1.0 / (1.0 + (behind / HALF_WEIGHT_GAP).powi(2));
            // The slope of the cross-entropy between the two softmaxes.
            let misorder = (true_chances[n] - own_chances[n]) * (value / least).min(2.0);
            gradients[n] = weight * (error * relevance + self.ranking * TEMPERATURE * misorder);
        }
        let error = (values[best] / group[best].target - 1.0).abs().min(1.0);
        FitMetrics { groups: 1.0, error, regret: (true_costs[chosen] / true_costs[best] - 1.0).min(1.0) }
    }
}

/// The index of the least cost.
pub fn cheapest(costs: &[f32]) -> usize {
    (0..costs.len()).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0)
}

fn softmax(costs: &[f32], least: f32) -> Vec<f32> {
    let odds: Vec<_> = costs.iter().map(|cost| ((least - cost) / (TEMPERATURE * least)).max(-30.0).exp()).collect();
    let total: f32 = odds.iter().sum();
    odds.into_iter().map(|own| own / total).collect()
}
