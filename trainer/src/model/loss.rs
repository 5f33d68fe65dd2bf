//! Defines the training samples and the loss function.
//!
//! The loss has two terms. A regression term pulls each value toward its target, and a ranking
//! term, a cross-entropy, teaches the order of the candidate moves for one piece.

use tumble::unstable::player::core::inputs::Inputs;
use tumble::unstable::player::core::position::Position;

/// The ranking term's softmax has this temperature, as a fraction of the best move's cost.
const TEMPERATURE: f32 = 0.05;
/// A move's regression error has half weight if the network puts its cost this fraction above the
/// best move's.
const HALF_WEIGHT_GAP: f32 = 0.25;
/// The relative error is clipped to this size when a target is far above its value, so that one
/// outlier cannot ruin an optimiser step.
const ERROR_CLIP: f32 = 8.0;

/// Holds the features of the position after one move, and the value that the network should give
/// that position.
pub struct Sample {
    pub inputs: Inputs,
    pub stage: u8,
    /// Holds the points that the move itself lost in the game. This is not the training loss.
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

/// Holds the samples for the candidate moves of one piece on one board. A group that is trained on
/// is never empty.
pub type Group = Vec<Sample>;

/// Holds the settings of the loss function.
#[derive(Clone, Copy)]
pub struct Loss {
    /// Groups whose best cost is well above this get less weight. Otherwise dangerous boards would
    /// swamp ordinary play.
    pub calm: f32,
    /// The loss uses relative errors, and this sets their denominator. At 0 an error is divided by
    /// the network's value, at 1 by the target, and in between by a weighted mean of the two.
    pub skew: f32,
    /// Weights the ranking term relative to the regression term.
    pub ranking: f32,
}

/// Sums the measures of fit over some groups. Divide by `groups` to get their means.
#[derive(Clone, Copy, Default)]
pub struct FitMetrics {
    pub groups: f32,
    /// Sums the relative error in the value of each group's best move.
    pub error: f32,
    /// Sums the regret, which is how much more the network's choice costs than the best move, as a
    /// fraction of the best move's cost.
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
    /// Writes to `gradients` the gradient of the loss with respect to the logarithm of each of the
    /// group's `values`.
    ///
    /// The weight of an error depends only on the network's own costs, and never on the target. A
    /// weight that fell as the target rose would discount bad outcomes, so values would settle
    /// below their true mean and the player would become reckless.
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
            // This is the ranking term's gradient. It lowers the value of a move that the network
            // chooses less often than the targets would, and raises it otherwise. The difference
            // between the two chances is the usual gradient of a cross-entropy. It is multiplied by
            // `value` because the network outputs a logarithm, and divided by `least` because the
            // softmax compares costs as fractions of that. The cap keeps a very bad move from
            // dominating the group.
            let misorder = (true_chances[n] - own_chances[n]) * (value / least).min(2.0);
            gradients[n] = weight * (error * relevance + self.ranking * TEMPERATURE * misorder);
        }
        let error = (values[best] / group[best].target - 1.0).abs().min(1.0);
        FitMetrics { groups: 1.0, error, regret: (true_costs[chosen] / true_costs[best] - 1.0).min(1.0) }
    }
}

/// Returns the index of the lowest cost, or 0 if `costs` is empty.
pub fn cheapest(costs: &[f32]) -> usize {
    (0..costs.len()).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0)
}

fn softmax(costs: &[f32], least: f32) -> Vec<f32> {
    let odds: Vec<_> = costs.iter().map(|cost| ((least - cost) / (TEMPERATURE * least)).max(-30.0).exp()).collect();
    let total: f32 = odds.iter().sum();
    odds.into_iter().map(|own| own / total).collect()
}
