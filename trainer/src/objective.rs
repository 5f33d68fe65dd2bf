//! What a position's value means: the losses that it counts.

use crate::recipe::Recipe;
use std::collections::BTreeMap;
use tumble::tetris::Board;
use tumble::unstable::player::core::position::STAGES;
use tumble::unstable::player::weights::{Tensor, Weights, OBJECTIVE};

/// The points left to win in the middle of each stage, against those in the middle of a game.
const STAGE_FACTORS: [f32; STAGES] = [1.5, 0.75, 0.375, 0.125];

/// A weights file holds each stage's cost of a top-out in 16 bits.
pub const HIGHEST_TOP_OUT_COST: f32 = (i16::MAX as f32 / STAGE_FACTORS[0]).ceil();

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Objective {
    pub discount: f32,
    /// On average over a game.
    pub top_out: f32,
    pub staged: bool,
    /// A cost each round for buried holes. Under a discount, it stops the player from putting off every burn.
    pub untidiness: f32,
    /// A cost each round for every row above the eighth, until the player has learned to live.
    pub height_cost: f32,
}

impl Objective {
    /// What a run aims at in the end.
    pub fn of(recipe: &Recipe) -> Objective {
        let &Recipe { discount, top_out, staged, untidiness, .. } = recipe;
        Objective { discount, top_out, staged, untidiness, height_cost: 0.0 }
    }

    /// `recipe`, aiming at this.
    pub fn given_to(self, recipe: Recipe) -> Recipe {
        let Objective { discount, top_out, staged, untidiness, .. } = self;
        Recipe { discount, top_out, staged, untidiness, ..recipe }
    }

    /// An easier one, which becomes this as `warm_up_progress` grows from 0 to 1. A player that knows nothing dies whatever
    /// it does. It learns to live only if the horizon is short, death is cheap and height costs at once.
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

    /// What a board costs for each round that it stands.
    pub fn board_penalty(self, board: &Board) -> f32 {
        // The rows that must be cleared to open every hole: those with a cell over one.
        let burial = board.columns().iter().fold(0, |rows, &cells| rows | cells & (cells + 1)).count_ones();
        self.untidiness * burial as f32 + self.height_cost * board.height().saturating_sub(8) as f32
    }

    /// Its share of a weights file.
    pub fn tensors(self) -> BTreeMap<String, Tensor> {
        let factors = if self.staged { &STAGE_FACTORS[..] } else { &[1.0] };
        let top_outs = factors.iter().map(|factor| ((factor * self.top_out) as i16).max(1)).collect();
        let halves = |number: f32| [(number.to_bits() >> 16) as i16, number.to_bits() as i16];
        let rest = Tensor { columns: 2, numbers: [halves(self.discount), halves(self.untidiness)].concat() };
        BTreeMap::from([("top_out".into(), Tensor::row(top_outs)), (OBJECTIVE.into(), rest)])
    }

    /// What `weights` were trained for. A file without an `objective` tells only what a top-out costs.
    pub fn read(weights: &Weights) -> Objective {
        let top_outs = &weights.tensors()["top_out"].numbers;
        let staged = top_outs.len() > 1;
        let top_out = f32::from(top_outs[0]) / if staged { STAGE_FACTORS[0] } else { 1.0 };
        let mut objective = Objective { top_out, staged, ..Objective::of(&Recipe::default()) };
        if let Some(Tensor { numbers, .. }) = weights.tensors().get(OBJECTIVE) {
            let whole =
                |at: usize| f32::from_bits(u32::from(numbers[at] as u16) << 16 | u32::from(numbers[at + 1] as u16));
            objective.discount = whole(0);
            objective.untidiness = whole(2);
        }
        objective
    }
}
