//! Holds a network's weights as named tensors, checks their shapes, and reads and writes their
//! files. `docs/weights.md` describes the tensors and the file format.

mod file;
pub mod format_1;
mod rice;

use super::core::generator::{embedding_count, generate};
use super::core::inputs::{ROWS, TABLES, TABLE_NAMES};
use super::core::network::{Head, Network, HIDDEN};
use super::core::policy::POLICY_ROWS;
use super::core::position::STAGES;
use super::simd::fastest_pass;
use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt;

/// A file may hold at most this many numbers, so that a bad file cannot exhaust the memory. No
/// useful network needs more.
const MOST_NUMBERS: usize = 1 << 22;
/// Limits both the width of the first layer and the length of an embedding.
pub const WIDEST: usize = 512;
/// Names the tensors of a [`Head`], in the order of its fields.
pub const HEAD: [&str; 6] = ["second", "biases", "output", "drift", "top_out", "policy"];
/// Names the optional tensor that records the training objective. Only the trainer reads it, so
/// that further training keeps the same objective.
pub const OBJECTIVE: &str = "objective";

/// Holds a matrix of fixed-point numbers in row-major order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tensor {
    pub columns: usize,
    pub numbers: Vec<i16>,
}

impl Tensor {
    /// Creates a tensor with a single row.
    pub fn row(numbers: Vec<i16>) -> Tensor {
        Tensor { columns: numbers.len(), numbers }
    }

    /// Returns the number of rows and the number of columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.numbers.len() / self.columns, self.columns)
    }
}

/// Returns the greatest common divisor of `row`, or 1 if the row is all zeros. Weights files and
/// submissions both store a row divided by this step, which makes its numbers smaller.
pub fn quantisation_step(row: &[i16]) -> i16 {
    let mut common = 0;
    for number in row {
        // This is Euclid's algorithm.
        let mut rest = number.unsigned_abs();
        while rest != 0 {
            (common, rest) = (rest, common % rest);
        }
    }
    i16::try_from(common).map_or(1, |common| common.max(1))
}

/// Says how the rows of one input table are obtained: they are all zero, stored in full, or
/// generated from embeddings and a basis.
pub enum RowOrigin<'a> {
    Zeros,
    Stored(&'a Tensor),
    Generated { embeddings: &'a Tensor, basis: &'a Tensor },
}

/// Holds named tensors that have been checked to form a valid network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights(BTreeMap<String, Tensor>);

/// Explains why some bytes are not a valid weights file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadWeights(String);

impl BadWeights {
    fn because(cause: impl Into<String>) -> BadWeights {
        BadWeights(cause.into())
    }
}

impl fmt::Display for BadWeights {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error for BadWeights {}

impl Weights {
    /// Checks that `tensors` form a valid network.
    ///
    /// Each input table is stored in a tensor named after it, or generated from two tensors named
    /// `TABLE/BASIS` and `/BASIS`, or absent and so all zeros.
    pub fn new(tensors: BTreeMap<String, Tensor>) -> Result<Weights, BadWeights> {
        let get = |name: &str| tensors.get(name).ok_or_else(|| BadWeights(format!("the weights lack {name:?}")));
        let width = 2 * get("second")?.columns;
        if !(1..=WIDEST).contains(&width) || width % 32 != 0 {
            return Err(BadWeights(format!("the weights are {width} wide, which is no multiple of 32 up to {WIDEST}")));
        }
        for name in HEAD {
            get(name)?;
        }
        let by_stage = |name: &str| (1, if tensors[name].columns == 1 { 1 } else { STAGES });
        let drifts = by_stage("drift");
        let top_outs = by_stage("top_out");
        let head = [(HIDDEN, width / 2), (1, HIDDEN), (1, HIDDEN + 1), drifts, top_outs, (1, POLICY_ROWS)];
        let mut tables_seen = BTreeSet::new();
        for (name, tensor) in &tensors {
            let (own, basis) = name.split_at(name.find('/').unwrap_or(name.len()));
            let table = TABLE_NAMES.iter().position(|&table| table == own);
            if table.is_some() && !tables_seen.insert(own) {
                return Err(BadWeights(format!("the weights hold the table {own:?} twice")));
            }
            let shape = match (HEAD.iter().position(|part| part == name), table) {
                (Some(part), _) => head[part],
                (_, Some(table)) if basis.is_empty() => (TABLES[table].rows(), width),
                (_, Some(table)) => (embedding_count(&TABLES[table]), get(basis)?.numbers.len() / width),
                _ if name == OBJECTIVE => (2, 2),
                _ if own.is_empty() => ((tensor.numbers.len() / width).clamp(1, WIDEST), width),
                _ => return Err(BadWeights(format!("the weights hold {name:?}, which this release does not know"))),
            };
            if tensor.columns != shape.1 || tensor.numbers.len() != shape.0 * shape.1 {
                let found = tensor.shape();
                return Err(BadWeights(format!("the shape of {name:?} is {found:?}, but the network's is {shape:?}")));
            }
        }
        if get("top_out")?.numbers.iter().any(|&cost| cost < 1) {
            return Err(BadWeights::because("the weights give a top-out no cost"));
        }
        Ok(Weights(tensors))
    }

    pub fn tensors(&self) -> &BTreeMap<String, Tensor> {
        &self.0
    }

    /// Returns the width of the first layer.
    pub fn width(&self) -> usize {
        2 * self.0["second"].columns
    }

    /// Returns where the rows of each of [`TABLES`] come from.
    pub fn sources(&self) -> [RowOrigin<'_>; TABLES.len()] {
        TABLE_NAMES.map(|table| {
            let own = self.0.iter().find(|(name, _)| name.split('/').next() == Some(table));
            match own.map(|(name, tensor)| (&name[table.len()..], tensor)) {
                None => RowOrigin::Zeros,
                Some(("", rows)) => RowOrigin::Stored(rows),
                Some((basis, embeddings)) => RowOrigin::Generated { embeddings, basis: &self.0[basis] },
            }
        })
    }

    /// Returns all the rows of the first layer, one after another, generating those that are not
    /// stored.
    pub fn first_layer(&self) -> Vec<i16> {
        let mut first = Vec::with_capacity(ROWS * self.width());
        for (table, source) in TABLES.iter().zip(self.sources()) {
            match source {
                RowOrigin::Zeros => first.resize(table.end() * self.width(), 0),
                RowOrigin::Stored(rows) => first.extend(&rows.numbers),
                RowOrigin::Generated { embeddings, basis } => {
                    first.extend(generate(table, &embeddings.numbers, &basis.numbers))
                }
            }
        }
        first
    }

    /// Builds the network, set to use the fastest forward pass that this processor can run.
    pub fn network(&self) -> Network {
        let [second, biases, output, drifts, top_outs, policy] = HEAD.map(|name| &self.0[name].numbers[..]);
        let head = Head { second, biases, output, drifts, top_outs, policy };
        let mut network = Network::new(&self.first_layer(), head);
        network.pass = fastest_pass();
        network
    }
}

impl Network {
    /// Builds a network from the contents of a weights file.
    pub fn from_bytes(file: &[u8]) -> Result<Network, BadWeights> {
        Weights::decode(file).map(|weights| weights.network())
    }
}
