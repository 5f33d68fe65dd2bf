//! A network's numbers by name, and the files that hold them (see `docs/weights.md`).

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

/// No sensible network needs more numbers, so no file may ask for the memory.
const MOST_NUMBERS: usize = 1 << 22;
/// The widest first layer, and the longest embedding.
pub const WIDEST: usize = 512;
/// The tensors of a [`Head`], in the order of its fields.
pub const HEAD: [&str; 6] = ["second", "biases", "output", "drift", "top_out", "policy"];
/// A tensor that only the trainer reads, so that it can go on as it began.
pub const OBJECTIVE: &str = "objective";

/// A matrix in fixed point, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tensor {
    pub columns: usize,
    pub numbers: Vec<i16>,
}

impl Tensor {
    /// A tensor of one row.
    pub fn row(numbers: Vec<i16>) -> Tensor {
        Tensor { columns: numbers.len(), numbers }
    }

    /// Its rows and its columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.numbers.len() / self.columns, self.columns)
    }
}

/// The largest number that divides all of `row`. Both codes store a row divided by it.
pub fn quantisation_step(row: &[i16]) -> i16 {
    let mut common = 0;
    for number in row {
        // Euclid's algorithm.
        let mut rest = number.unsigned_abs();
        while rest != 0 {
            (common, rest) = (rest, common % rest);
        }
    }
    i16::try_from(common).map_or(1, |common| common.max(1))
}

/// Where a table's rows come from.
pub enum RowOrigin<'a> {
    Zeros,
    Stored(&'a Tensor),
    Generated { embeddings: &'a Tensor, basis: &'a Tensor },
}

/// Tensors that are known to make a network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights(BTreeMap<String, Tensor>);

/// Why bytes are not a weights file.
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
    /// A table is either stored under its name, or generated from `TABLE/BASIS` and `/BASIS`, or absent.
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

    /// The width of the first layer.
    pub fn width(&self) -> usize {
        2 * self.0["second"].columns
    }

    /// The source of each of [`TABLES`].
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

    /// Every row of the first layer.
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

    /// The network, with the fastest pass that this processor has.
    pub fn network(&self) -> Network {
        let [second, biases, output, drifts, top_outs, policy] = HEAD.map(|name| &self.0[name].numbers[..]);
        let head = Head { second, biases, output, drifts, top_outs, policy };
        let mut network = Network::new(&self.first_layer(), head);
        network.pass = fastest_pass();
        network
    }
}

impl Network {
    /// Reads the bytes of a weights file.
    pub fn from_bytes(file: &[u8]) -> Result<Network, BadWeights> {
        Weights::decode(file).map(|weights| weights.network())
    }
}
