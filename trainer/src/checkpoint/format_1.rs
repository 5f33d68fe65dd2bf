//! Reads checkpoints of format 1. The postcard encoding stores no field names, so the types and the
//! order of the fields in these structs must not change.

use super::Checkpoint;
use crate::model::block::{shared_counts, Block};
use crate::model::parameter::real;
use crate::model::Model;
use crate::policy::PolicyFit;
use crate::run::LearnedState;
use anyhow::{ensure, Result};
use ndarray::{s, Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use tumble::unstable::player::core::network::{FIRST_BITS, HIDDEN};
use tumble::unstable::player::core::policy::POLICY_ROWS;
use tumble::unstable::player::core::position::STAGES;
use tumble::unstable::player::weights::format_1::{first_layer, tables, PADDED_POLICY, WIDTHS};
use tumble::unstable::Random;

#[derive(Deserialize)]
struct Body {
    recipe: Recipe,
    positions: u64,
    drift: f32,
    parameters: Parameters,
    /// Pairs each weight of the policy with the sum of its squared gradients.
    policy: Vec<(f32, f32)>,
}

#[derive(Serialize, Deserialize)]
struct Recipe {
    millions: f32,
    seed: u64,
    from: Option<PathBuf>,
    teacher: Option<PathBuf>,
    warm_up: f32,
    mini: bool,
    width: usize,
    grain: u8,
    discount: f32,
    top_out: f32,
    untidiness: f32,
    lambda: f32,
    temperature: f32,
    malice: f32,
    breadth: f32,
    first_rate: f32,
    rate: f32,
    decay: f32,
    batch: usize,
    reuse: usize,
    calm: f32,
    skew: f32,
}

#[derive(Deserialize)]
struct Parameters {
    /// Holds the first layer's parts (see `model/block.rs`): first the rows' own parts for every
    /// table, and then the shared parts for every table.
    parts: Vec<f32>,
    /// Holds the running mean of the squared gradient for each part.
    part_squares: Vec<f32>,
    /// Holds the second layer's weights input by input, then its biases, the output's weights and
    /// the output's bias.
    dense: Vec<f32>,
    dense_means: Vec<f32>,
    dense_squares: Vec<f32>,
    steps: i32,
}

pub fn decode(body: &[u8]) -> Result<Checkpoint> {
    let Body { recipe, positions, drift, parameters, policy } = postcard::from_bytes(body)?;
    let misshapen = "its parameters do not match its network's shape";
    ensure!(WIDTHS.contains(&recipe.width) && recipe.grain > 0 && policy.len() == PADDED_POLICY, misshapen);
    let mut model = Model::stored(recipe.width, &mut Random::new(0));
    let mut saved = first_parts(&recipe, &parameters)?;
    for (numbers, ending) in
        [(&parameters.dense, ""), (&parameters.dense_means, " means"), (&parameters.dense_squares, " squares")]
    {
        ensure!(numbers.len() == HIDDEN * (recipe.width / 2 + 2) + 1, misshapen);
        let (second, rest) = numbers.split_at(HIDDEN * recipe.width / 2);
        let second = ArrayView2::from_shape((recipe.width / 2, HIDDEN), second)?.reversed_axes();
        let (biases, output) = ArrayView2::from_shape((1, rest.len()), rest)?.split_at(Axis(1), HIDDEN);
        for (name, matrix) in [("second", second), ("biases", biases), ("output", output)] {
            // Format 1 keeps a mean squared gradient for each weight, but the optimiser needs one
            // for each row, so they are averaged.
            let matrix = match matrix.mean_axis(Axis(1)) {
                Some(row_means) if ending == " squares" => row_means.insert_axis(Axis(1)),
                _ => matrix.to_owned(),
            };
            saved.insert(format!("{name}{ending}"), matrix);
        }
    }
    for parameter in model.parameters() {
        let name = parameter.name.clone();
        for (ending, matrix) in parameter.state() {
            matrix.fill(0.0);
            if let Some(saved) = saved.get(&format!("{name}{ending}")) {
                matrix.slice_mut(s![..saved.nrows(), ..]).assign(saved);
            }
        }
    }
    // A mini network's converted tables have no squared gradients, so the optimiser must warm up
    // again.
    model.steps = if recipe.mini { 0 } else { parameters.steps };
    let policy =
        PolicyFit(Array2::from_shape_fn((POLICY_ROWS, 2), |(row, column)| <[f32; 2]>::from(policy[row])[column]));
    let recipe = serde_json::from_value(serde_json::to_value(recipe)?)?;
    let state = LearnedState { model, policy, drifts: [drift; STAGES] };
    Ok(Checkpoint { recipe, positions, state, teacher: None, written: None })
}

/// Returns each table's parts and their mean squared gradients, keyed by their names in a
/// checkpoint. The tables of a mini network are converted to the full set of tables.
fn first_parts(recipe: &Recipe, parameters: &Parameters) -> Result<BTreeMap<String, Array2<f32>>> {
    let tables = tables(recipe.mini);
    let mut next_shared = tables.last().map_or(0, |(_, table)| table.end());
    let count =
        next_shared + tables.iter().flat_map(|(_, table)| shared_counts(table)).map(|(_, count)| count).sum::<usize>();
    let parts = ArrayView2::from_shape((count, recipe.width), &parameters.parts)?;
    let squares = ArrayView2::from_shape((count, 1), &parameters.part_squares)?;
    let mut saved = BTreeMap::new();
    let mut rows = Vec::new();
    for (name, table) in tables {
        let shared: usize = shared_counts(&table).map(|(_, count)| count).sum();
        let own: Vec<_> = (table.first_row..table.end()).chain(next_shared..next_shared + shared).collect();
        next_shared += shared;
        let mut block = Block::stored(name, table, recipe.width);
        block.parts.values.assign(&parts.select(Axis(0), &own));
        rows.extend(block.tensor(recipe.grain).numbers);
        saved.insert(format!("{name} squares"), squares.select(Axis(0), &own));
        saved.insert(name.to_string(), block.parts.values);
    }
    for (name, tensor) in first_layer(recipe.mini, recipe.width, &rows) {
        saved.entry(name).or_insert_with(|| real(&tensor, FIRST_BITS));
    }
    Ok(saved)
}
