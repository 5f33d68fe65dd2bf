//! Trains the policy to predict which placement the value network prefers.

use ndarray::Array2;
use tumble::unstable::player::core::policy::{MoveRows, Surface, NAT, POLICY_ROWS};
use tumble::unstable::player::core::position::Position;
use tumble::unstable::player::core::search::Choice;
use tumble::unstable::player::weights::{Tensor, Weights};

/// AdaGrad's sum of squared gradients starts at this for a new weight.
const INITIAL_SQUARES: f32 = 0.1;
/// The sum starts at this for a weight loaded from a file, which makes its steps smaller.
const TRAINED_SQUARES: f32 = 30.0;

/// Holds one training example: every placement of one piece on one board, and which of them the
/// value network prefers.
pub struct PolicyExample {
    moves: Vec<MoveRows>,
    best: usize,
    /// The second-best move costs this much more than the best.
    lead: f32,
}

impl PolicyExample {
    /// Creates an example from `choices`, which must hold all the placements of one piece in the
    /// order of `Piece::placements`.
    pub fn new(position: &Position, choices: &[Choice]) -> PolicyExample {
        let mut moves = Vec::with_capacity(choices.len());
        Surface::of(&position.board).describe(choices[0].placement.piece(), |_, rows| moves.push(rows));
        let mut order: Vec<_> = (0..choices.len()).collect();
        order.sort_by(|&a, &b| choices[a].cost.total_cmp(&choices[b].cost));
        PolicyExample { moves, best: order[0], lead: choices[order[1]].cost - choices[order[0]].cost }
    }
}

/// Holds the policy during training, as a softmax over placements that is fitted by AdaGrad. Each
/// row holds one weight and the decaying sum of its squared gradients.
pub struct PolicyFit(pub Array2<f32>);

impl PolicyFit {
    pub fn new() -> PolicyFit {
        PolicyFit(Array2::from_shape_fn((POLICY_ROWS, 2), |(_, column)| [0.0, INITIAL_SQUARES][column]))
    }

    pub fn of(weights: &Weights) -> PolicyFit {
        let numbers = &weights.tensors()["policy"].numbers;
        PolicyFit(Array2::from_shape_fn((POLICY_ROWS, 2), |(row, column)| {
            [f32::from(numbers[row]) / NAT as f32, TRAINED_SQUARES][column]
        }))
    }

    pub fn tensor(&self) -> Tensor {
        Tensor::row(self.0.column(0).iter().map(|weight| (weight * NAT as f32).round() as i16).collect())
    }

    /// Takes one gradient step on `example`. Examples are weighted by the best move's lead, so a
    /// score reflects the loss that a move avoids and not only its chance of being best.
    pub fn learn(&mut self, example: &PolicyExample) {
        let (weights, _) = self.0.as_slice_mut().expect("it is contiguous").as_chunks_mut::<2>();
        let score = |rows: &MoveRows| rows.iter().map(|&row| weights[usize::from(row)][0]).sum::<f32>();
        let odds: Vec<_> = example.moves.iter().map(|rows| score(rows).clamp(-40.0, 40.0).exp()).collect();
        let total: f32 = odds.iter().sum();
        for (index, (rows, odds)) in example.moves.iter().zip(odds).enumerate() {
            let gradient = (odds / total - f32::from(index == example.best)) * (0.02 + example.lead.min(0.5));
            if gradient.abs() < 1e-4 {
                continue;
            }
            for &row in rows {
                let [weight, squares] = &mut weights[usize::from(row)];
                *squares += gradient * gradient - 1e-4 * (*squares - INITIAL_SQUARES);
                *weight -= 0.05 * gradient / squares.sqrt();
            }
        }
    }
}
