//! Fits the policy to the value network's choices.

use serde::{Deserialize, Serialize};
use tumble::tetris::Placement;
use tumble::unstable::player::policy::{MoveRows, Surface, NAT, POLICY_ROWS};

/// Every placement of one piece on one board, judged by the value network.
pub struct Lesson {
    moves: Vec<MoveRows>,
    best: usize,
    /// What the second-best move would lose.
    stakes: f32,
}

impl Lesson {
    /// `options` holds the cost of each of a piece's placements, in their usual order.
    pub fn new(surface: &Surface, options: &[(f32, Placement)]) -> Lesson {
        let mut moves = Vec::with_capacity(options.len());
        surface.describe(options[0].1.piece(), |_, rows| moves.push(rows));
        let mut ranking: Vec<_> = (0..options.len()).collect();
        ranking.sort_by(|&a, &b| options[a].0.total_cmp(&options[b].0));
        Lesson { moves, best: ranking[0], stakes: options[ranking[1]].0 - options[ranking[0]].0 }
    }
}

/// A softmax over placements, fitted by AdaGrad.
#[derive(Clone, Serialize, Deserialize)]
pub struct Policy {
    /// Each weight, with the decaying sum of its squared gradients.
    weights: Vec<(f32, f32)>,
}

impl Policy {
    pub fn new() -> Policy {
        Policy { weights: vec![(0.0, 0.1); POLICY_ROWS] }
    }

    pub fn is_whole(&self) -> bool {
        self.weights.len() == POLICY_ROWS
    }

    pub fn fixed_point(&self) -> impl Iterator<Item = i16> + '_ {
        self.weights.iter().map(|(weight, _)| (weight * NAT as f32).round() as i16)
    }

    /// Weighting by the stakes makes a score mean regret avoided, not just a chance of being best.
    pub fn learn(&mut self, lesson: &Lesson) {
        let score = |rows: &MoveRows| rows.iter().map(|&row| self.weights[usize::from(row)].0).sum::<f32>();
        let odds: Vec<_> = lesson.moves.iter().map(|rows| score(rows).clamp(-40.0, 40.0).exp()).collect();
        let total: f32 = odds.iter().sum();
        for (index, (rows, odds)) in lesson.moves.iter().zip(odds).enumerate() {
            let slope = (odds / total - f32::from(index == lesson.best)) * (0.02 + lesson.stakes.min(0.5));
            if slope.abs() < 1e-4 {
                continue;
            }
            for &row in rows {
                let (weight, squares) = &mut self.weights[usize::from(row)];
                *squares += slope * slope - 1e-4 * (*squares - 0.1);
                *weight -= 0.05 * slope / squares.sqrt();
            }
        }
    }
}
