//! Evens out the slopes of the first layer across its units.
//!
//! They all come through one small dense layer, so a few directions hold most of their size, and the
//! others would hardly learn. Multiplying by the inverse square root of their covariance gives every
//! direction its share, as one side of Shampoo does (Gupta, Koren and Singer, 2018).

use ndarray::Array2;

/// The share of the covariance that each new look replaces.
const UPDATE_RATE: f32 = 0.1;
/// A direction that is weaker than this share of the mean is not made up for in full.
const DAMPING: f32 = 0.01;
/// Steps between looks at the slopes, and between new matrices. Both take time, and the covariance moves slowly.
const OBSERVE_EVERY: u32 = 8;
const RENEW_EVERY: u32 = 32;

pub struct Whitening {
    covariance: Array2<f32>,
    matrix: Array2<f32>,
    steps: u32,
    /// The sum of the slopes' outer products, in a step that looks at them.
    products: Option<Array2<f32>>,
}

impl Whitening {
    pub fn new(width: usize) -> Whitening {
        Whitening { covariance: Array2::eye(width), matrix: Array2::eye(width), steps: 0, products: None }
    }

    pub fn apply(&self, gradients: &Array2<f32>) -> Array2<f32> {
        gradients.dot(&self.matrix)
    }

    /// Takes in one table's slopes.
    pub fn observe(&mut self, gradients: &Array2<f32>) {
        if (self.steps + 1).is_multiple_of(OBSERVE_EVERY) {
            *self.products.get_or_insert_with(|| Array2::zeros(self.covariance.dim())) += &gradients.t().dot(gradients);
        }
    }

    /// Ends a step, once its tables have been observed.
    pub fn step(&mut self) {
        self.steps += 1;
        let Some(products) = self.products.take() else { return };
        let mean = products.diag().mean().unwrap_or(0.0) + 1e-30;
        self.covariance = &self.covariance * (1.0 - UPDATE_RATE) + products * (UPDATE_RATE / mean);
        if self.steps.is_multiple_of(RENEW_EVERY) {
            self.renew();
        }
    }

    /// By the coupled Newton-Schulz iteration, which needs eigenvalues of at most 1.
    fn renew(&mut self) {
        let identity = Array2::<f32>::eye(self.matrix.nrows());
        let mut root = &self.covariance + &identity * DAMPING;
        let size = root.mapv(|x| x * x).sum().sqrt();
        root /= size;
        let mut inverse = identity.clone();
        for _ in 0..14 {
            let step = &identity * 1.5 - inverse.dot(&root) * 0.5;
            root = root.dot(&step);
            inverse = step.dot(&inverse);
        }
        self.matrix = inverse / size.sqrt();
    }
}
