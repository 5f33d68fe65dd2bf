//! A table's rows from far fewer numbers, so that a full network fits in a submission.
//!
//! Each value of each index has an *embedding*. A row is the sum of its indices' embeddings, less
//! whatever is negative, times a *basis* that several tables share. All of it is in integers.

use super::network::FIRST_BITS;
use super::table::Table;

/// How many embeddings a table has.
pub fn embedding_count(table: &Table) -> usize {
    table.sizes.iter().filter(|&&size| size > 1).sum()
}

/// The embeddings that make a table's `nth` row.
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

/// All of a table's rows. `basis` has one row for each number in an embedding.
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
