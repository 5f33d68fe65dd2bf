//! The network as it is trained: its parameters, and one step of fitting them.

pub mod block;
mod kernels;
pub mod loss;
pub mod parameter;
mod pass;
mod quantising;
mod start;
#[cfg(test)]
mod tests;
mod whitening;

use block::Block;
use kernels::aligned_zeros;
use loss::{Fit, Group, Loss, Sample};
use ndarray::{Array2, Axis};
use parameter::Parameter;
use pass::{Activations, Dense, Slopes};
use rayon::prelude::*;
use std::collections::BTreeMap;
use tumble::unstable::player::core::inputs::ROWS;
use tumble::unstable::player::weights::Tensor;
use whitening::Whitening;

/// A batch is cut into this many shares whatever the number of cores, so that its sums are always the same.
const SHARDS: usize = 2;
/// Groups that go through the layers together: few enough to stay in the cache.
const GROUPS_AT_ONCE: usize = 24;

/// The settings of one optimiser step.
#[derive(Clone, Copy)]
pub struct Rates {
    pub rate: f32,
    pub first_rate: f32,
    pub decay: f32,
}

pub struct Model {
    blocks: Vec<Block>,
    bases: Vec<Parameter>,
    dense: Dense,
    pub steps: i32,
    /// The first layer's rows, and which of them the batch in hand uses. The others are stale.
    first: Array2<f32>,
    used: Vec<bool>,
    shards: Vec<Slopes>,
    /// For each family of tables.
    whitenings: Vec<Whitening>,
}

impl Model {
    fn new(blocks: Vec<Block>, bases: Vec<Parameter>, dense: Dense) -> Model {
        let rows = || aligned_zeros(ROWS, 2 * dense[0].values.ncols());
        let shard = |_| Slopes { first: rows(), dense: dense.each_ref().map(|layer| layer.slopes.clone()) };
        let first = rows();
        let shards = (0..SHARDS).map(shard).collect();
        let widths = [first.ncols()].into_iter().chain(bases.iter().map(|basis| basis.values.nrows()));
        let whitenings = widths.map(Whitening::new).collect();
        Model { blocks, bases, dense, steps: 0, first, used: vec![false; ROWS], shards, whitenings }
    }

    pub fn width(&self) -> usize {
        self.first.ncols()
    }

    pub fn is_generated(&self) -> bool {
        !self.bases.is_empty()
    }

    pub fn parameters(&mut self) -> impl Iterator<Item = &mut Parameter> {
        self.blocks.iter_mut().map(|block| &mut block.parts).chain(&mut self.bases).chain(&mut self.dense)
    }

    /// Its share of a weights file. Stored rows are rounded to `grain`.
    pub fn tensors(&self, grain: u8) -> BTreeMap<String, Tensor> {
        let blocks = self.blocks.iter().map(|block| (block.parts.name.clone(), block.tensor(grain)));
        blocks
            .chain(self.bases.iter().chain(&self.dense).map(|matrix| (matrix.name.clone(), matrix.tensor())))
            .collect()
    }

    /// One optimiser step. Returns the fit before it.
    pub fn fit(&mut self, batch: &[&Group], loss: Loss, rates: Rates) -> Fit {
        let fit = self.differentiate(batch, |group, outputs, slopes| {
            let values: Vec<_> = outputs.iter().map(|output| output.clamp(-8.0, 13.0).exp2()).collect();
            loss.slopes(group, &values, slopes)
        });
        self.steps += 1;
        // The optimiser's scales are rough at first.
        let steps = self.steps;
        let warm = (self.steps as f32 / 100.0).min(1.0);
        let tables = self.blocks.len();
        let mut parameters: Vec<_> = self.parameters().enumerate().collect();
        parameters.par_iter_mut().with_max_len(1).for_each(|(n, parameter)| {
            parameter.step(warm * if *n < tables { rates.first_rate } else { rates.rate }, rates.decay, steps);
        });
        fit
    }

    /// Adds a batch's gradient to each parameter's slopes. `judge` writes the slopes of a group's outputs.
    fn differentiate(&mut self, batch: &[&Group], judge: impl Fn(&[Sample], &[f32], &mut [f32]) -> Fit + Sync) -> Fit {
        self.assemble(batch);
        let Model { blocks, bases, dense, first, used, shards, whitenings, .. } = self;
        let share = batch.len().div_ceil(SHARDS);
        let learn = |(n, slopes): (usize, &mut Slopes)| {
            slopes.clear(used);
            let mut fit = Fit::default();
            for groups in batch.chunks(share).nth(n).unwrap_or_default().chunks(GROUPS_AT_ONCE) {
                let samples: Vec<_> = groups.iter().copied().flatten().collect();
                let pass = Activations::forward(&samples, first, dense);
                let outputs = pass.outputs.to_vec();
                let mut output_slopes = vec![0.0; samples.len()];
                let mut at = 0;
                for group in groups {
                    fit += judge(group, &outputs[at..][..group.len()], &mut output_slopes[at..][..group.len()]);
                    at += group.len();
                }
                pass.backward(&output_slopes, dense, slopes);
            }
            fit
        };
        let fits: Vec<_> = shards.par_iter_mut().enumerate().map(learn).collect();

        let views: Vec<_> = shards.iter().map(|shard| shard.first.view()).collect();
        let backward = |block: &Block| block.backward(block.row_slopes(&views), bases);
        let (sum_slopes, basis_slopes): (Vec<_>, Vec<_>) = blocks.par_iter().with_max_len(1).map(backward).unzip();
        blocks.par_iter_mut().zip(&sum_slopes).with_max_len(1).for_each(|(block, slopes)| {
            block.share_out(&whitenings[block.family()].apply(slopes));
        });
        for ((block, sum_slopes), basis_slopes) in blocks.iter().zip(&sum_slopes).zip(basis_slopes) {
            whitenings[block.family()].observe(sum_slopes);
            if let (Some(basis), Some(slopes)) = (block.basis, basis_slopes) {
                bases[basis].slopes += &slopes;
            }
        }
        for whitening in whitenings {
            whitening.step();
        }

        let mut total = Fit::default();
        for (shard, fit) in shards.iter().zip(fits) {
            for (layer, slopes) in dense.iter_mut().zip(&shard.dense) {
                layer.slopes += slopes;
            }
            total += fit;
        }
        total
    }

    /// Computes the rows of the first layer that `batch` uses.
    fn assemble(&mut self, batch: &[&Group]) {
        let Model { blocks, bases, first, used, .. } = self;
        used.fill(false);
        for sample in batch.iter().copied().flatten() {
            for &row in sample.inputs.rows() {
                used[usize::from(row)] = true;
            }
        }
        let mut rest = first.view_mut();
        let mut tasks = Vec::new();
        for block in blocks {
            let (rows, later) = rest.split_at(Axis(0), block.table.rows());
            tasks.push((block, rows));
            rest = later;
        }
        tasks.into_par_iter().with_max_len(1).for_each(|(block, rows)| {
            block.forward(rows, &used[block.table.first_row..block.table.end()], bases);
        });
    }
}
