//! Holds the floating-point form of the value network that is trained, and fits it to one batch at
//! a time.

pub mod block;
mod init;
mod kernels;
pub mod loss;
pub mod parameter;
mod pass;
mod quantising;
#[cfg(test)]
mod tests;
mod whitening;

use block::Block;
use kernels::aligned_zeros;
use loss::{FitMetrics, Group, Loss, Sample};
use ndarray::{Array2, Axis};
use parameter::Parameter;
use pass::{Activations, Dense, Gradients};
use rayon::prelude::*;
use std::collections::BTreeMap;
use tumble::unstable::player::core::inputs::ROWS;
use tumble::unstable::player::weights::Tensor;
use whitening::Whitening;

/// A batch is split into this many shards whatever the number of cores, so that floating-point sums
/// are always added in the same order.
const SHARDS: usize = 2;
/// This many groups go through the layers together, which is few enough to stay in the processor's
/// cache.
const GROUPS_AT_ONCE: usize = 24;

/// Holds the settings of one optimiser step: the learning rate of the first layer's tables
/// (`first_rate`), that of all other parameters (`rate`), and the weight decay.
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
    /// Holds the rows of the first layer, computed from the blocks. Only the rows marked in `used`
    /// are up to date, and those are the ones that the current batch needs.
    first: Array2<f32>,
    used: Vec<bool>,
    shards: Vec<Gradients>,
    /// Holds one whitening for each [family](Block::family) of tables.
    whitenings: Vec<Whitening>,
}

impl Model {
    fn new(blocks: Vec<Block>, bases: Vec<Parameter>, dense: Dense) -> Model {
        let rows = || aligned_zeros(ROWS, 2 * dense[0].values.ncols());
        let shard = |_| Gradients { first: rows(), dense: dense.each_ref().map(|layer| layer.gradients.clone()) };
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

    /// Returns the model's tensors for a weights file. The rows of stored tables are rounded to
    /// `quantisation_step`.
    pub fn tensors(&self, quantisation_step: u8) -> BTreeMap<String, Tensor> {
        let blocks = self.blocks.iter().map(|block| (block.parts.name.clone(), block.tensor(quantisation_step)));
        blocks
            .chain(self.bases.iter().chain(&self.dense).map(|matrix| (matrix.name.clone(), matrix.tensor())))
            .collect()
    }

    /// Takes one optimiser step on `batch`, and returns how well the model fitted the batch before
    /// the step.
    pub fn fit(&mut self, batch: &[&Group], loss: Loss, rates: Rates) -> FitMetrics {
        let fit = self.differentiate(batch, |group, outputs, gradients| {
            let values: Vec<_> = outputs.iter().map(|output| output.clamp(-8.0, 13.0).exp2()).collect();
            loss.gradients(group, &values, gradients)
        });
        self.steps += 1;
        // The learning rate warms up over 100 steps, because the optimiser's estimates of scale are
        // poor at first.
        let steps = self.steps;
        let warm = (self.steps as f32 / 100.0).min(1.0);
        let tables = self.blocks.len();
        let mut parameters: Vec<_> = self.parameters().enumerate().collect();
        parameters.par_iter_mut().with_max_len(1).for_each(|(n, parameter)| {
            parameter.step(warm * if *n < tables { rates.first_rate } else { rates.rate }, rates.decay, steps);
        });
        fit
    }

    /// Adds the gradient for `batch` to each parameter's `gradients`, by backpropagation.
    /// `output_gradient` is given a group and the network's outputs for it, and writes the gradient
    /// of the loss for each output.
    fn differentiate(
        &mut self,
        batch: &[&Group],
        output_gradient: impl Fn(&[Sample], &[f32], &mut [f32]) -> FitMetrics + Sync,
    ) -> FitMetrics {
        self.assemble(batch);
        let Model { blocks, bases, dense, first, used, shards, whitenings, .. } = self;
        let share = batch.len().div_ceil(SHARDS);
        let learn = |(n, gradients): (usize, &mut Gradients)| {
            gradients.clear(used);
            let mut fit = FitMetrics::default();
            for groups in batch.chunks(share).nth(n).unwrap_or_default().chunks(GROUPS_AT_ONCE) {
                let samples: Vec<_> = groups.iter().copied().flatten().collect();
                let pass = Activations::forward(&samples, first, dense);
                let outputs = pass.outputs.to_vec();
                let mut output_gradients = vec![0.0; samples.len()];
                let mut at = 0;
                for group in groups {
                    fit += output_gradient(
                        group,
                        &outputs[at..][..group.len()],
                        &mut output_gradients[at..][..group.len()],
                    );
                    at += group.len();
                }
                pass.backward(&output_gradients, dense, gradients);
            }
            fit
        };
        let fits: Vec<_> = shards.par_iter_mut().enumerate().map(learn).collect();

        let views: Vec<_> = shards.iter().map(|shard| shard.first.view()).collect();
        let backward = |block: &Block| block.backward(block.row_gradients(&views), bases);
        let (sum_gradients, basis_gradients): (Vec<_>, Vec<_>) =
            blocks.par_iter().with_max_len(1).map(backward).unzip();
        blocks.par_iter_mut().zip(&sum_gradients).with_max_len(1).for_each(|(block, gradients)| {
            block.add_part_gradients(&whitenings[block.family()].apply(gradients));
        });
        for ((block, sum_gradients), basis_gradients) in blocks.iter().zip(&sum_gradients).zip(basis_gradients) {
            whitenings[block.family()].observe(sum_gradients);
            if let (Some(basis), Some(gradients)) = (block.basis, basis_gradients) {
                bases[basis].gradients += &gradients;
            }
        }
        for whitening in whitenings {
            whitening.step();
        }

        let mut total = FitMetrics::default();
        for (shard, fit) in shards.iter().zip(fits) {
            for (layer, gradients) in dense.iter_mut().zip(&shard.dense) {
                layer.gradients += gradients;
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
