//! Defines the training objective, which says what losses the value of a position counts.

use std::collections::BTreeMap;
use tumble::tetris::Board;
use tumble::unstable::player::core::position::STAGES;
use tumble::unstable::player::weights::{Tensor, Weights, OBJECTIVE};

/// Scales the cost of a top-out for each stage of the game. Each factor is the points left to win
/// in the middle of that stage, relative to those left in the middle of the game.
const STAGE_FACTORS: [f32; STAGES] = [1.5, 0.75, 0.375, 0.125];

/// `--top-out` may be at most this, so that each stage's cost fits in the 16 bits that a weights
/// file has for it.
pub const HIGHEST_TOP_OUT_COST: f32 = (i16::MAX as f32 / STAGE_FACTORS[0]).ceil();

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Objective {
    pub discount: f32,
    /// A top-out costs this many points, on average over a game.
    pub top_out: f32,
    /// If this is true, a top-out costs less in each later stage of the game.
    pub staged: bool,
    /// Each row that covers a hole costs this much in every round. With discounting alone, the
    /// player would always put off the burn that uncovers the hole.
    pub untidiness: f32,
    /// Each row of height above the eighth costs this much in every round. This is zero except
    /// during the warm-up.
    pub height_cost: f32,
}

impl Objective {
    /// Returns an easier objective for the warm-up, which becomes this one as `warm_up_progress`
    /// goes from 0 to 1.
    ///
    /// This is curriculum learning. An untrained player tops out whatever it does, so it learns to
    /// survive only if the horizon is short, a top-out is cheap, and height is penalised at once.
    pub fn eased(self, warm_up_progress: f32) -> Objective {
        if warm_up_progress >= 1.0 {
            return self;
        }
        let between = |from: f32, to: f32| to * (from / to).powf(1.0 - warm_up_progress);
        Objective {
            discount: 1.0 - between(0.1, 1.0 - self.discount),
            top_out: between(20.0, self.top_out),
            staged: self.staged && warm_up_progress > 0.5,
            untidiness: between(0.2, self.untidiness),
            height_cost: 0.1 * (1.0 - warm_up_progress).powi(2),
        }
    }

    /// Returns the penalty for one round on `board`, for its covered holes and its height.
    pub fn board_penalty(self, board: &Board) -> f32 {
        // This counts the rows with a filled cell above a hole, which must all be cleared to
        // uncover every hole.
        let burial = board.columns().iter().fold(0, |rows, &cells| rows | cells & (cells + 1)).count_ones();
        self.untidiness * burial as f32 + self.height_cost * board.height().saturating_sub(8) as f32
    }

    /// Returns the tensors that record this objective in a weights file.
    pub fn tensors(self) -> BTreeMap<String, Tensor> {
        let factors = if self.staged { &STAGE_FACTORS[..] } else { &[1.0] };
        let top_outs = factors.iter().map(|factor| ((factor * self.top_out) as i16).max(1)).collect();
        let halves = |number: f32| [(number.to_bits() >> 16) as i16, number.to_bits() as i16];
        let rest = Tensor { columns: 2, numbers: [halves(self.discount), halves(self.untidiness)].concat() };
        BTreeMap::from([("top_out".into(), Tensor::row(top_outs)), (OBJECTIVE.into(), rest)])
    }

    /// Returns the objective that `weights` were trained for. A file without an `objective` tensor
    /// records only the cost of a top-out, and the other settings come from `defaults`.
    pub fn read(weights: &Weights, defaults: Objective) -> Objective {
        let top_outs = &weights.tensors()["top_out"].numbers;
        let staged = top_outs.len() > 1;
        let top_out = f32::from(top_outs[0]) / if staged { STAGE_FACTORS[0] } else { 1.0 };
        let mut objective = Objective { top_out, staged, ..defaults };
        if let Some(Tensor { numbers, .. }) = weights.tensors().get(OBJECTIVE) {
            let whole =
                |at: usize| f32::from_bits(u32::from(numbers[at] as u16) << 16 | u32::from(numbers[at + 1] as u16));
            objective.discount = whole(0);
            objective.untidiness = whole(2);
        }
        objective
    }
}
