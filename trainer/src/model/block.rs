//! One table of the first layer. Each of its rows is a sum of trainable *parts*.
//!
//! In a stored table, a row has a part of its own, and shares one with the rows that differ from it
//! in one index: a rare pattern thus starts from what its relatives have learned. In a generated
//! table the parts are embeddings, and their sum goes through a ReLU and a basis.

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
    /// Which of the model's bases generates it, if one does.
    pub basis: Option<usize>,
    /// The parts that sum to each row.
    sums: Vec<Vec<u16>>,
    /// The rows that the batch in hand uses and, if it is generated, their shares of the basis.
    used: Vec<usize>,
    coefficients: Array2<f32>,
}

/// How many parts a stored table shares along each axis, in the order in which they follow its own.
pub fn shared_counts(table: &Table) -> impl Iterator<Item = (usize, usize)> + '_ {
    (0..4).filter(|&axis| table.sizes[axis] > 1).map(|axis| (axis, table.rows() / table.sizes[axis]))
}

impl Block {
    /// A stored table of zeros.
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

    /// A generated table of zeros.
    pub fn generated(name: &str, table: Table, index: usize, basis: &Parameter) -> Block {
        let parts = |row| embeddings_of(&table, row).into_iter().map(|part| part as u16).collect();
        let shape = (embedding_count(&table), basis.values.nrows());
        Block::new(format!("{name}{}", basis.name), table, Some(index), (0..table.rows()).map(parts).collect(), shape)
    }

    fn new(name: String, table: Table, basis: Option<usize>, sums: Vec<Vec<u16>>, shape: (usize, usize)) -> Block {
        let parts = Parameter::new(name, FIRST_BITS, Optimiser::Adam, Array2::zeros(shape));
        Block { table, parts, basis, sums, used: Vec::new(), coefficients: Array2::zeros((0, 0)) }
    }

    /// Tables with the same basis are a family, and so are the stored ones.
    pub fn family(&self) -> usize {
        self.basis.map_or(0, |basis| basis + 1)
    }

    /// Writes the `used` ones of its `rows`.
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

    /// The slopes of the rows in use, summed over `shards`.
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

    /// Passes the slopes of its rows back to their sums of parts, and to its basis if it has one.
    pub fn backward(&self, row_gradients: Array2<f32>, bases: &[Parameter]) -> (Array2<f32>, Option<Array2<f32>>) {
        let Some(basis) = self.basis else { return (row_gradients, None) };
        let mut sum_gradients = row_gradients.dot(&bases[basis].values.t());
        sum_gradients
            .zip_mut_with(&self.coefficients, |gradient, &coefficient| *gradient *= f32::from(coefficient > 0.0));
        (sum_gradients, Some(self.coefficients.t().dot(&row_gradients)))
    }

    /// Gives each part the slopes of the sums that it is in.
    pub fn add_part_gradients(&mut self, sum_gradients: &Array2<f32>) {
        for (gradients, &row) in sum_gradients.as_standard_layout().rows().into_iter().zip(&self.used) {
            for &part in &self.sums[row] {
                self.parts.add_gradients(part.into(), gradients.to_slice().expect("rows are contiguous"));
            }
        }
    }

    /// What a weights file holds for it: embeddings, or rows rounded to `quantisation_step`.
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
