//! Generates the rows of a first-layer table from far fewer numbers than the rows hold. This
//! factorisation is what lets a network fit in a submission.
//!
//! Every value of every index of a table has an *embedding*, a short learned vector. To make a row,
//! add the embeddings of its indices, set negative entries to zero (a ReLU), and multiply by a
//! *basis*, a matrix that several tables share. All the arithmetic is in integers.

use super::network::FIRST_BITS;
use super::table::Table;

/// Returns the number of embeddings in `table`, which is one for each value of each index that the
/// table uses.
pub fn embedding_count(table: &Table) -> usize {
    table.sizes.iter().filter(|&&size| size > 1).sum()
}

/// Returns the positions, among the table's embeddings, of those that are added to make its `nth`
/// row.
pub fn embeddings_of(table: &Table, nth: usize) -> Vec<usize> {
    let mut chosen = Vec::new();
    let mut first = 0;
    for (&size, index) in table.sizes.iter().zip(&table.indices(nth)) {
        if size > 1 {
            chosen.push(first + index);
            first += size;
        }
    }
    chosen
}

/// Returns all the rows of `table`, one after another. `basis` is a row-major matrix with one row
/// for each entry of an embedding.
pub fn generate(table: &Table, embeddings: &[i16], basis: &[i16]) -> Vec<i16> {
    let depth = embeddings.len() / embedding_count(table);
    let width = basis.len() / depth;
    let mut rows = Vec::new();
    for nth in 0..table.rows() {
        let chosen = embeddings_of(table, nth);
        let mut row = vec![1i32 << (FIRST_BITS - 1); width];
        for (n, weights) in basis.chunks(width).enumerate() {
            let coefficient =
                chosen.iter().fold(0i16, |sum, embedding| sum.saturating_add(embeddings[embedding * depth + n]));
            if coefficient > 0 {
                for (sum, &weight) in row.iter_mut().zip(weights) {
                    *sum = sum.wrapping_add(i32::from(coefficient) * i32::from(weight));
                }
            }
        }
        rows.extend(row.iter().map(|sum| (sum >> FIRST_BITS) as i16));
    }
    rows
}
