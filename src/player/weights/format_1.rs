//! Reads weights files of format 1. Existing files depend on this layout, so it must not change.
//!
//! The body starts with three bytes: the set of input tables (0 for mini, 1 for full), the first
//! layer's width divided by 32, and the first layer's quantisation step. Rice-coded numbers follow
//! for the first layer (row by row), the policy, the second layer, its biases, the output and the
//! drift.
//!
//! The mini set has three tables that the full set lacks. Each can be expressed as a table of the
//! full set, and is converted on reading, so the rest of the player knows only the full set.

use super::rice::BitReader;
use super::{BadWeights, Tensor, Weights};
use crate::player::core::network::HIDDEN;
use crate::player::core::policy::POLICY_ROWS;
use crate::player::core::table::Table;
use std::collections::BTreeMap;

pub const WIDTHS: [usize; 5] = [32, 64, 128, 192, 256];
/// The file holds this many policy weights, because it pads them to whole blocks of the Rice code.
pub const PADDED_POLICY: usize = POLICY_ROWS.next_multiple_of(32);
/// A top-out costs this many points in every network of format 1. The file does not store the cost.
const TOP_OUT: i16 = 3400;

type Tables = &'static [(&'static str, [usize; 4])];

const COMMON: Tables = &[
    ("height", [12, 21, 1, 1]),
    ("cliff", [11, 2, 3, 1]),
    ("ready", [2, 13, 1, 1]),
    ("tight_fits", [4, 4, 4, 1]),
    ("loose_fits", [3, 3, 3, 1]),
    ("parity", [5, 1, 1, 1]),
    ("cover", [5, 7, 1, 1]),
    ("dirt", [6, 7, 1, 1]),
];
const MINI: Tables = &[("two_steps", [10, 5, 5, 1]), ("base", [21, 1, 1, 1]), ("hole_column", [12, 1, 1, 1])];
const FULL: Tables = &[
    ("three_steps", [9, 7, 7, 7]),
    ("spread", [21, 10, 1, 1]),
    ("well", [6, 5, 5, 1]),
    ("depth", [12, 13, 1, 1]),
    ("lacking", [2, 24, 1, 1]),
    ("hole_shape", [12, 4, 5, 1]),
    ("hole_level", [20, 5, 1, 1]),
    ("next_row", [4, 8, 4, 2]),
];

/// Returns the names and the layout of the input tables in the mini set or the full set, in the
/// order of the file.
pub fn tables(mini: bool) -> Vec<(&'static str, Table)> {
    let mut last = Table::first([0; 4]);
    let place = |&(name, sizes)| {
        last = last.then(sizes);
        (name, last)
    };
    COMMON.iter().chain(if mini { MINI } else { FULL }).map(place).collect()
}

/// Decodes `body`, the bytes between the format number and the checksum.
pub(super) fn decode(body: &[u8]) -> Result<Weights, BadWeights> {
    let (mini, width, quantisation_step, code) = match *body {
        [inputs @ (0 | 1), width, quantisation_step @ 1..=255, ref code @ ..]
            if WIDTHS.contains(&(32 * usize::from(width))) =>
        {
            (inputs == 0, 32 * usize::from(width), quantisation_step, code)
        }
        _ => return Err(BadWeights::because("the weights are for a shape of network that this release lacks")),
    };
    let mut reader = BitReader::new(code);
    let mut read = |count: usize, quantisation_step: i16| {
        let mut numbers = vec![0; count];
        reader.numbers(&mut numbers, quantisation_step);
        numbers
    };
    let first = read(tables(mini).iter().map(|(_, table)| table.rows() * width).sum(), quantisation_step.into());
    let policy = read(PADDED_POLICY, 1);
    let mut tensors = first_layer(mini, width, &first);
    tensors.insert("policy".into(), Tensor::row(policy[..POLICY_ROWS].to_vec()));
    tensors.insert("second".into(), Tensor { columns: width / 2, numbers: read(HIDDEN * width / 2, 1) });
    tensors.insert("biases".into(), Tensor::row(read(HIDDEN, 1)));
    let last = read(HIDDEN + 2, 1);
    tensors.insert("output".into(), Tensor::row(last[..=HIDDEN].to_vec()));
    tensors.insert("drift".into(), Tensor::row(vec![last[HIDDEN + 1]]));
    tensors.insert("top_out".into(), Tensor::row(vec![TOP_OUT]));
    if !reader.is_at_end() {
        return Err(BadWeights::because("the number of weights does not match the network's shape"));
    }
    Weights::new(tensors)
}

/// Splits `first`, a first layer in the row order of format 1, into one tensor for each table of
/// the full set.
pub fn first_layer(mini: bool, width: usize, first: &[i16]) -> BTreeMap<String, Tensor> {
    let old: BTreeMap<_, _> = tables(mini).into_iter().collect();
    let row = |name: &str, index: [usize; 4]| first[old[name].row(index) * width..][..width].to_vec();
    // This converts the index of a step in `-3..=3` to the index of the same step clipped to
    // `-2..=2`.
    let step = |wide: usize| wide.clamp(1, 5) - 1;
    let converted = |name: &str, index @ [column, a, b, c]: [usize; 4]| match name {
        _ if old.contains_key(name) => row(name, index),
        "three_steps" => {
            let mut sums = row("two_steps", [column, step(a), step(b), 0]);
            // A board has ten windows of two steps but only nine of three, so the last row takes
            // the tenth window as well.
            if column == 8 {
                let last = row("two_steps", [9, step(b), step(c), 0]);
                for (sum, term) in sums.iter_mut().zip(last) {
                    *sum = sum.saturating_add(term);
                }
            }
            sums
        }
        "spread" => row("base", [index[0], 0, 0, 0]),
        "hole_shape" => row("hole_column", [column, 0, 0, 0]),
        _ => vec![0; width],
    };
    let convert = |(name, table): (&str, Table)| {
        let rows: Vec<_> = (0..table.rows()).map(|nth| converted(name, table.indices(nth))).collect();
        (name.to_string(), Tensor { columns: width, numbers: rows.concat() })
    };
    tables(false).into_iter().map(convert).collect()
}
