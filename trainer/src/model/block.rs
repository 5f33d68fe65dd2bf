//! Trains one table of the first layer. Each row of the table is built from a sum of trainable
//! vectors, called *parts*.
//!
//! A table is either stored or generated. In a *stored* table, a row is the sum of a part of its
//! own and, for each index, a part that it shares with the rows that differ only in that index. A
//! rare pattern therefore benefits from what similar patterns have learned. In a *generated* table,
//! the parts are embeddings, and their sum goes through a ReLU and is multiplied by a basis.

use super::kernels::{add, gather};
use super::parameter::{rounded, Optimiser, Parameter};
use ndarray::{Array2, ArrayView2, ArrayViewMut2};
use tumble::unstable::player::core::generator::{embedding_count, embeddings_of};
use tumble::unstable::player::core::network::FIRST_BITS;
use tumble::unstable::player::core::table::Table;
use tumble::unstable::player::weights::Tensor;

pub struct Block {
    pub table: Table,
    pub parts: Parameter,
    /// Indexes the model's basis that generates this table, or is `None` for a stored table.
    pub basis: Option<usize>,
    /// Lists, for each row, the indices of the parts that are added to make it.
    sums: Vec<Vec<u16>>,
    /// Lists the rows that the current batch uses.
    used: Vec<usize>,
    /// Holds, in a generated table, each used row's sum of embeddings after the ReLU. The backward
    /// pass needs these.
    coefficients: Array2<f32>,
}

/// Returns each axis that `table` uses, with the number of shared parts that a stored table has for
/// that axis. The shared parts are stored in this order, after the rows' own parts.
pub fn shared_counts(table: &Table) -> impl Iterator<Item = (usize, usize)> + '_ {
    (0..4).filter(|&axis| table.sizes[axis] > 1).map(|axis| (axis, table.rows() / table.sizes[axis]))
}

impl Block {
    /// Creates a stored table whose parts are all zero.
    pub fn stored(name: &str, table: Table, width: usize) -> Block {
        let mut sums: Vec<_> = (0..table.rows()).map(|row| vec![row as u16]).collect();
        let mut count = table.rows();
        for (axis, shared) in shared_counts(&table) {
            let stride: usize = table.sizes[axis + 1..].iter().product();
            for (row, parts) in sums.iter_mut().enumerate() {
                parts.push((count + row / (stride * table.sizes[axis]) * stride + row % stride) as u16);
            }
            count += shared;
        }
        Block::new(name.into(), table, None, sums, (count, width))
    }

    /// Creates a generated table whose embeddings are all zero. `index` is the position of `basis`
    /// among the model's bases.
    pub fn generated(name: &str, table: Table, index: usize, basis: &Parameter) -> Block {
        let parts = |row| embeddings_of(&table, row).into_iter().map(|part| part as u16).collect();
        let shape = (embedding_count(&table), basis.values.nrows());
        Block::new(format!("{name}{}", basis.name), table, Some(index), (0..table.rows()).map(parts).collect(), shape)
    }

    fn new(name: String, table: Table, basis: Option<usize>, sums: Vec<Vec<u16>>, shape: (usize, usize)) -> Block {
        let parts = Parameter::new(name, FIRST_BITS, Optimiser::Adam, Array2::zeros(shape));
        Block { table, parts, basis, sums, used: Vec::new(), coefficients: Array2::zeros((0, 0)) }
    }

    /// Returns the index of the table's family, whose gradients are whitened together. The stored
    /// tables are one family, and the tables of each basis are another.
    pub fn family(&self) -> usize {
        self.basis.map_or(0, |basis| basis + 1)
    }

    /// Computes the rows that are marked in `used`, and writes them to `rows`.
    pub fn forward(&mut self, mut rows: ArrayViewMut2<f32>, used: &[bool], bases: &[Parameter]) {
        self.used = (0..used.len()).filter(|&row| used[row]).collect();
        let Some(basis) = self.basis else {
            let parts = self.parts.values.as_slice().expect("it is contiguous");
            for &row in &self.used {
                gather(rows.row_mut(row).into_slice().expect("rows are contiguous"), parts, &self.sums[row]);
            }
            return;
        };
        self.coefficients = Array2::zeros((self.used.len(), self.parts.values.ncols()));
        for (coefficients, &row) in self.coefficients.rows_mut().into_iter().zip(&self.used) {
            let coefficients = coefficients.into_slice().expect("rows are contiguous");
            for &part in &self.sums[row] {
                add(coefficients, self.parts.row(part.into()));
            }
        }
        self.coefficients.mapv_inplace(|coefficient| coefficient.max(0.0));
        for (generated, &row) in self.coefficients.dot(&bases[basis].values).rows().into_iter().zip(&self.used) {
            rows.row_mut(row).assign(&generated);
        }
    }

    /// Returns the gradients of the rows in use, summed over `shards`.
    pub fn row_gradients(&self, shards: &[ArrayView2<f32>]) -> Array2<f32> {
        let mut gradients = Array2::zeros((self.used.len(), shards[0].ncols()));
        for (sums, &row) in gradients.rows_mut().into_iter().zip(&self.used) {
            let sums = sums.into_slice().expect("rows are contiguous");
            for shard in shards {
                add(sums, shard.row(self.table.first_row + row).to_slice().expect("rows are contiguous"));
            }
        }
        gradients
    }

    /// Backpropagates the gradients of the rows. Returns the gradients of the rows' sums of parts
    /// and, for a generated table, the gradient of its basis.
    pub fn backward(&self, row_gradients: Array2<f32>, bases: &[Parameter]) -> (Array2<f32>, Option<Array2<f32>>) {
        let Some(basis) = self.basis else { return (row_gradients, None) };
        let mut sum_gradients = row_gradients.dot(&bases[basis].values.t());
        sum_gradients
            .zip_mut_with(&self.coefficients, |gradient, &coefficient| *gradient *= f32::from(coefficient > 0.0));
        (sum_gradients, Some(self.coefficients.t().dot(&row_gradients)))
    }

    /// Adds the gradient of each row's sum to every part in that sum.
    pub fn add_part_gradients(&mut self, sum_gradients: &Array2<f32>) {
        for (gradients, &row) in sum_gradients.as_standard_layout().rows().into_iter().zip(&self.used) {
            for &part in &self.sums[row] {
                self.parts.add_gradients(part.into(), gradients.to_slice().expect("rows are contiguous"));
            }
        }
    }

    /// Returns the table's tensor for a weights file: the embeddings of a generated table, or the
    /// rows of a stored table rounded to `quantisation_step`.
    pub fn tensor(&self, quantisation_step: u8) -> Tensor {
        if self.basis.is_some() {
            return self.parts.tensor();
        }
        let mut row = vec![0.0; self.parts.values.ncols()];
        let mut numbers = Vec::with_capacity(self.sums.len() * row.len());
        for parts in &self.sums {
            gather(&mut row, self.parts.values.as_slice().expect("it is contiguous"), parts);
            numbers.extend(row.iter().map(|&weight| rounded(weight, FIRST_BITS, quantisation_step.into())));
        }
        Tensor { columns: row.len(), numbers }
    }
}
