//! The network in floating point, with its gradients and its optimiser.
//!
//! Each first-layer row is trained as a sum: a part of its own, and parts shared with the rows that
//! differ from it in one index. A rare pattern thus starts from what its relatives have learned.

use crate::policy::Policy;
use multiversion::multiversion;
use serde::{Deserialize, Serialize};
use tumble::unstable::player::features::Inputs;
use tumble::unstable::player::network::CLIP;
use tumble::unstable::player::weights::{Weights, DRIFT_SCALE, FIRST_SCALE, HIDDEN, SCALE};
use tumble::unstable::Random;

const LIMIT: f32 = CLIP as f32 / FIRST_SCALE;
const MOMENTUM: f32 = 0.9;
const SQUARES: f32 = 0.998;

/// A position's rows, and the value that it should have.
#[derive(Clone)]
pub struct Sample {
    pub rows: Box<[u16]>,
    pub target: f32,
}

/// The settings of one optimiser step.
#[derive(Clone, Copy)]
pub struct Pace {
    pub rate: f32,
    pub first_rate: f32,
    pub decay: f32,
    /// Errors at values well above this count for less, or danger would drown ordinary play.
    pub calm: f32,
    pub skew: f32,
    /// First-layer rows are rounded to this in the forward pass, to learn around the rounding.
    pub grain: u8,
}

/// Everything that training changes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Parameters {
    /// Own parts first, in row order, then shared ones.
    parts: Vec<f32>,
    /// One running mean square of the gradient for each part.
    part_squares: Vec<f32>,
    /// The second layer input by input, its biases, the output's weights, its bias.
    dense: Vec<f32>,
    dense_means: Vec<f32>,
    dense_squares: Vec<f32>,
    steps: i32,
}

pub struct Model {
    inputs: Inputs,
    width: usize,
    pub parameters: Parameters,
    /// The parts that sum to each row.
    recipe: Vec<Vec<usize>>,
    first: Vec<f32>,
    /// The second layer unit by unit, for the backward pass.
    by_unit: Vec<f32>,
    part_gradients: Vec<f32>,
    touched: Vec<bool>,
    dense_gradients: Vec<f32>,
}

/// For each row the parts that sum to it, and the number of parts.
fn share_parts(inputs: Inputs) -> (Vec<Vec<usize>>, usize) {
    let mut recipe: Vec<_> = (0..inputs.rows()).map(|row| vec![row]).collect();
    let mut count = recipe.len();
    for table in inputs.tables() {
        let rows = table.end() - table.first_row;
        for axis in (0..4).filter(|&axis| table.sizes[axis] > 1) {
            let stride: usize = table.sizes[axis + 1..].iter().product();
            for row in 0..rows {
                let without_axis = row / (stride * table.sizes[axis]) * stride + row % stride;
                recipe[table.first_row + row].push(count + without_axis);
            }
            count += rows / table.sizes[axis];
        }
    }
    (recipe, count)
}

impl Model {
    pub fn new(inputs: Inputs, width: usize, random: &mut Random) -> Model {
        let (recipe, count) = share_parts(inputs);
        let mut noise = |size: f32| (2.0 * random.fraction() - 1.0) * size;
        let mut parts = vec![0.0; count * width];
        parts[recipe.len() * width..].fill_with(|| noise(0.06));
        // Signals start near 1, through the heights that every position has: a plain ReLU layer.
        let heights = inputs.tables()[0];
        for row in parts.chunks_mut(width).take(heights.end()) {
            row[width / 2..].fill(1.0 / heights.sizes[0] as f32);
        }
        let mut dense: Vec<_> = (0..width / 2 * HIDDEN).map(|_| noise((4.0 / width as f32).sqrt())).collect();
        dense.extend([0.1; HIDDEN]);
        dense.extend((0..HIDDEN).map(|_| noise(0.3)));
        dense.push(2.0);
        let zeros = vec![0.0; dense.len()];
        let mut model = Model {
            inputs,
            width,
            first: vec![0.0; recipe.len() * width],
            by_unit: vec![0.0; width / 2 * HIDDEN],
            part_gradients: vec![0.0; parts.len()],
            touched: vec![false; count],
            dense_gradients: zeros.clone(),
            recipe,
            parameters: Parameters {
                parts,
                part_squares: vec![0.0; count],
                dense,
                dense_means: zeros.clone(),
                dense_squares: zeros,
                steps: 0,
            },
        };
        model.transpose();
        model
    }

    /// Takes up saved parameters, unless they are for another shape of network.
    pub fn restore(&mut self, saved: Parameters) -> Option<()> {
        let lengths =
            |p: &Parameters| [&p.parts, &p.part_squares, &p.dense, &p.dense_means, &p.dense_squares].map(Vec::len);
        (lengths(&saved) == lengths(&self.parameters)).then(|| {
            self.parameters = saved;
            self.transpose();
        })
    }

    /// The network in the engine's fixed point.
    pub fn weights(&mut self, grain: u8, policy: &Policy, drift: f32) -> Weights {
        self.transpose();
        for row in 0..self.recipe.len() {
            self.assemble(row, grain);
        }
        let fixed = |scale: f32| move |&x: &f32| (x * scale + 0.5f32.copysign(x)) as i16;
        let mut numbers: Vec<_> = self.first.iter().map(fixed(FIRST_SCALE)).collect();
        numbers.extend(policy.fixed_point());
        numbers.extend(self.by_unit.iter().map(fixed(SCALE)));
        numbers.extend(self.parameters.dense[self.by_unit.len()..].iter().map(fixed(SCALE)));
        numbers.push(fixed(DRIFT_SCALE)(&drift));
        Weights { inputs: self.inputs, width: self.width, grain, numbers }
    }

    /// One optimiser step. Returns the sum of the relative errors before it.
    pub fn fit(&mut self, batch: &[&Sample], pace: Pace) -> f32 {
        fit(self, batch, pace)
    }

    fn transpose(&mut self) {
        let half = self.width / 2;
        for (n, weight) in self.by_unit.iter_mut().enumerate() {
            *weight = self.parameters.dense[n % half * HIDDEN + n / half];
        }
    }

    #[inline(always)]
    fn assemble(&mut self, row: usize, grain: u8) {
        // Adding and subtracting this rounds to a whole number, and vectorises everywhere.
        const ROUNDER: f32 = 12_582_912.0;
        let sum = &mut self.first[row * self.width..][..self.width];
        sum.fill(0.0);
        for &part in &self.recipe[row] {
            add(sum, 1.0, &self.parameters.parts[part * self.width..]);
        }
        let unit = f32::from(grain) / FIRST_SCALE;
        let per_unit = 1.0 / unit;
        for weight in sum {
            *weight = (*weight * per_unit + ROUNDER - ROUNDER) * unit;
        }
    }

    /// Adds one sample's gradient to the rows' own parts and to the dense layers.
    #[inline(always)]
    fn learn<const WIDTH: usize>(&mut self, sample: &Sample, pace: Pace) -> f32 {
        let half = WIDTH / 2;
        let (second, rest) = self.parameters.dense.split_at(half * HIDDEN);
        let (biases, output) = rest.split_at(HIDDEN);
        let mut sums = [0.0; WIDTH];
        for start in (0..WIDTH).step_by(WIDTH.min(64)) {
            let mut tile = [0.0; 64];
            for &row in &sample.rows {
                let weights = &self.first[usize::from(row) * WIDTH + start..];
                add(&mut tile[..WIDTH.min(64)], 1.0, weights);
            }
            add(&mut sums[start..][..WIDTH.min(64)], 1.0, &tile);
        }
        let (gates, signals) = sums.split_at(half);
        let (mut open, mut count) = ([0; WIDTH], 0);
        for (input, &gate) in gates.iter().enumerate() {
            open[count] = input;
            count += usize::from(gate > 0.0);
        }
        let gated = |input: usize| gates[input].min(LIMIT) * signals[input].clamp(-LIMIT, LIMIT);
        let mut units = [0.0; HIDDEN];
        units.copy_from_slice(biases);
        for &input in &open[..count] {
            add(&mut units, gated(input), &second[input * HIDDEN..]);
        }
        let units = units.map(|unit| unit.max(0.0));
        let value = (dot(&units, output) + output[HIDDEN]).clamp(-8.0, 13.0).exp2();

        let scale = value + pace.skew * (sample.target - value);
        let error = (value - sample.target) / scale;
        let slope = error.clamp(-4.0, 4.0) * (pace.calm / (pace.calm + scale)).sqrt();

        let (second_gradients, rest) = self.dense_gradients.split_at_mut(half * HIDDEN);
        let unit_slopes: [f32; HIDDEN] =
            std::array::from_fn(|unit| if units[unit] > 0.0 { slope * output[unit] } else { 0.0 });
        add(&mut rest[..HIDDEN], 1.0, &unit_slopes);
        add(&mut rest[HIDDEN..2 * HIDDEN], slope, &units);
        rest[2 * HIDDEN] += slope;
        for &input in &open[..count] {
            add(&mut second_gradients[input * HIDDEN..][..HIDDEN], gated(input), &unit_slopes);
        }
        let mut gated_slopes = [0.0; WIDTH];
        for (weights, &slope) in self.by_unit.chunks_exact(half).zip(&unit_slopes) {
            add(&mut gated_slopes[..half], slope, weights);
        }
        let mut slopes = [0.0; WIDTH];
        for input in 0..half {
            let (gate, signal, slope) = (gates[input], signals[input], gated_slopes[input]);
            let gate_slope = slope * signal.clamp(-LIMIT, LIMIT);
            let signal_slope = slope * gate.clamp(0.0, LIMIT);
            slopes[input] = if gate > 0.0 && gate < LIMIT { gate_slope } else { 0.0 };
            slopes[half + input] = if signal.abs() < LIMIT { signal_slope } else { 0.0 };
        }
        // A sum that strays far past its clip would overflow the engine's sixteen bits.
        for (slope, sum) in slopes.iter_mut().zip(sums) {
            *slope += 1e-4 * (sum - sum.clamp(-1.5 * LIMIT, LIMIT));
        }
        for &row in &sample.rows {
            add(&mut self.part_gradients[usize::from(row) * WIDTH..][..WIDTH], 1.0, &slopes);
        }
        error.abs().min(1.0)
    }

    /// RMSProp with one scale a part for the first layer, and Adam for the rest.
    #[inline(always)]
    fn step(&mut self, pace: Pace) {
        let (width, rows) = (self.width, self.recipe.len());
        let (own, shared) = self.part_gradients.split_at_mut(rows * width);
        for (row, gradient) in own.chunks(width).enumerate() {
            if self.touched[row] {
                for &part in &self.recipe[row][1..] {
                    add(&mut shared[(part - rows) * width..][..width], 1.0, gradient);
                    self.touched[part] = true;
                }
            }
        }
        let p = &mut self.parameters;
        p.steps += 1;
        let unbias = 1.0 / (1.0 - SQUARES.powi(p.steps));
        // Without a floor, a part seen once in a long while would leap at every sighting.
        let floor = 0.05 * p.part_squares.iter().sum::<f32>() / p.part_squares.len() as f32 + 1e-12;
        let keep = 1.0 - pace.rate * pace.decay;
        let parts = p.parts.chunks_mut(width).zip(self.part_gradients.chunks_mut(width));
        for (((part, gradient), square), touched) in parts.zip(&mut p.part_squares).zip(&mut self.touched) {
            *square *= SQUARES;
            if std::mem::take(touched) {
                *square += (1.0 - SQUARES) * dot(gradient, gradient) / width as f32;
                let rate = pace.first_rate / ((*square + floor) * unbias).sqrt();
                for (weight, slope) in part.iter_mut().zip(gradient) {
                    *weight = *weight * keep - rate * std::mem::take(slope);
                }
            }
        }
        let moments = p.dense_means.iter_mut().zip(&mut p.dense_squares);
        for ((weight, slope), (mean, square)) in p.dense.iter_mut().zip(&mut self.dense_gradients).zip(moments) {
            let slope = std::mem::take(slope);
            // The small constants keep an idle unit's moments from becoming slow denormals.
            *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope + 1e-20;
            *square = SQUARES * *square + (1.0 - SQUARES) * slope * slope + 1e-14;
            *weight = *weight * keep - pace.rate * *mean / (*square * unbias).sqrt();
        }
        self.transpose();
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn fit(model: &mut Model, batch: &[&Sample], pace: Pace) -> f32 {
    for &row in batch.iter().flat_map(|sample| &sample.rows) {
        model.touched[usize::from(row)] = true;
    }
    for row in 0..model.recipe.len() {
        if model.touched[row] {
            model.assemble(row, pace.grain);
        }
    }
    let mut errors = 0.0;
    for sample in batch {
        errors += match model.width {
            32 => model.learn::<32>(sample, pace),
            64 => model.learn::<64>(sample, pace),
            128 => model.learn::<128>(sample, pace),
            192 => model.learn::<192>(sample, pace),
            _ => model.learn::<256>(sample, pace),
        };
    }
    model.step(pace);
    errors
}

#[inline(always)]
fn add(sums: &mut [f32], factor: f32, terms: &[f32]) {
    let terms = &terms[..sums.len()];
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

/// Summed in eight lanes, since the compiler may not reorder one running sum.
#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.chunks_exact(8).zip(b.chunks_exact(8)) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.iter().sum()
}
