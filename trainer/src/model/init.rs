//! Initialises a model's parameters, either at random or from a weights file.

use super::block::Block;
use super::parameter::{real, Optimiser, Parameter};
use super::pass::Dense;
use super::Model;
use ndarray::{s, Array2};
use tumble::unstable::player::core::inputs::{TABLES, TABLE_NAMES};
use tumble::unstable::player::core::network::{FIRST_BITS, HIDDEN, LATER_BITS};
use tumble::unstable::player::weights::{RowOrigin, Weights};
use tumble::unstable::Random;

/// Lists the bases of a generated model. Each has a name, a number of rows in sixteenths of the
/// width, and the tables that share it. The last basis takes all the remaining tables.
const BASES: [(&str, usize, &[&str]); 3] = [
    ("/outline", 14, &["cliff", "three_steps"]),
    ("/holes", 6, &["cover", "dirt", "hole_shape", "hole_level", "next_row"]),
    ("/rest", 8, &[]),
];

fn noise(random: &mut Random, shape: (usize, usize), size: f32) -> Array2<f32> {
    Array2::from_shape_simple_fn(shape, || (2.0 * random.fraction() - 1.0) * size)
}

fn dense(width: usize, random: &mut Random) -> Dense {
    let mut output = noise(random, (1, HIDDEN + 1), 0.3);
    output[(0, HIDDEN)] = 2.0;
    [
        Parameter::new(
            "second",
            LATER_BITS,
            Optimiser::Muon,
            noise(random, (HIDDEN, width / 2), (4.0 / width as f32).sqrt()),
        ),
        Parameter::new("biases", LATER_BITS, Optimiser::Adam, Array2::from_elem((1, HIDDEN), 0.1)),
        Parameter::new("output", LATER_BITS, Optimiser::Adam, output),
    ]
}

impl Model {
    /// Creates a random model with stored tables, which is the large kind of network.
    pub fn stored(width: usize, random: &mut Random) -> Model {
        let mut blocks: Vec<_> =
            TABLE_NAMES.iter().zip(TABLES).map(|(name, table)| Block::stored(name, table, width)).collect();
        for Block { table, parts, .. } in &mut blocks {
            let shared = parts.values.slice_mut(s![table.rows().., ..]);
            noise(random, shared.dim(), 0.06).move_into(shared);
        }
        // Every signal starts near 1, so the gated layer starts as a plain ReLU layer. The offset
        // goes in the height table, from which every position selects one row for each column.
        let Block { table: heights, parts, .. } = &mut blocks[0];
        parts.values.slice_mut(s![..heights.rows(), width / 2..]).fill(1.0 / heights.sizes[0] as f32);
        Model::new(blocks, Vec::new(), dense(width, random))
    }

    /// Creates a random model with generated tables, which is the small kind of network.
    pub fn generated(width: usize, random: &mut Random) -> Model {
        let basis = |(name, sixteenths, _): (_, usize, _)| {
            Parameter::new(name, FIRST_BITS, Optimiser::Muon, noise(random, (sixteenths * width / 16, width), 0.04))
        };
        let mut bases = Vec::from(BASES.map(basis));
        // This offset makes the signals start near 1, as in a stored model.
        bases[BASES.len() - 1].values.slice_mut(s![.., width / 2..]).mapv_inplace(|weight| weight + 1.2 / width as f32);
        let block = |(name, table)| {
            let basis = BASES.iter().position(|(_, _, tables)| tables.contains(&name)).unwrap_or(BASES.len() - 1);
            let mut block = Block::generated(name, table, basis, &bases[basis]);
            let depth = block.parts.values.ncols();
            let mut first = 0;
            // Most indices are quantities, such as a height, so neighbouring values start with
            // similar embeddings.
            for size in table.sizes.into_iter().filter(|&size| size > 1) {
                let ramp = Array2::from_shape_fn((size, 1), |(n, _)| 2.0 * n as f32 / (size - 1) as f32 - 1.0);
                let embeddings = ramp * noise(random, (1, depth), 0.25)
                    + noise(random, (1, depth), 0.15)
                    + noise(random, (size, depth), 0.08);
                block.parts.values.slice_mut(s![first..first + size, ..]).assign(&embeddings);
                first += size;
            }
            block
        };
        let blocks = TABLE_NAMES.into_iter().zip(TABLES).map(block).collect();
        Model::new(blocks, bases, dense(width, random))
    }

    /// Creates a model with the parameters in `weights`, and with a fresh optimiser.
    pub fn of(weights: &Weights) -> Model {
        let tensors = weights.tensors();
        let width = weights.width();
        let named = tensors.iter().filter(|(name, _)| name.starts_with('/'));
        let bases: Vec<_> = named
            .map(|(name, basis)| Parameter::new(name, FIRST_BITS, Optimiser::Muon, real(basis, FIRST_BITS)))
            .collect();
        let block = |((name, table), source)| {
            let (mut block, tensor) = match source {
                RowOrigin::Zeros => return Block::stored(name, table, width),
                RowOrigin::Stored(rows) => (Block::stored(name, table, width), rows),
                RowOrigin::Generated { embeddings, basis } => {
                    let index = bases
                        .iter()
                        .position(|known| std::ptr::eq(&tensors[&known.name], basis))
                        .expect("it is one of them");
                    (Block::generated(name, table, index, &bases[index]), embeddings)
                }
            };
            let values = real(tensor, FIRST_BITS);
            block.parts.values.slice_mut(s![..values.nrows(), ..]).assign(&values);
            block
        };
        let blocks = TABLE_NAMES.into_iter().zip(TABLES).zip(weights.sources()).map(block).collect();
        let mut dense = dense(width, &mut Random::new(0));
        for layer in &mut dense {
            layer.values = real(&tensors[&layer.name], LATER_BITS);
        }
        Model::new(blocks, bases, dense)
    }
}
