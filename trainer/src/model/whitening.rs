//! Whitens the gradients of the first layer across its units.
//!
//! All those gradients come through one small dense layer, so a few directions dominate and the
//! others would hardly learn. Multiplying by the inverse square root of the gradients' covariance
//! evens the directions out. This is one side of the Shampoo preconditioner (Gupta, Koren and
//! Singer, 2018).

use ndarray::Array2;

/// Each observation replaces this fraction of the running covariance.
const UPDATE_RATE: f32 = 0.1;
/// This fraction of the mean variance is added in every direction, so that very weak directions are
/// not amplified without limit.
const DAMPING: f32 = 0.01;
/// Gradients are observed once in `OBSERVE_EVERY` steps, and the whitening matrix is recomputed
/// once in `RENEW_EVERY`. Both take time, and the covariance changes slowly.
const OBSERVE_EVERY: u32 = 8;
const RENEW_EVERY: u32 = 32;

pub struct Whitening {
    covariance: Array2<f32>,
    matrix: Array2<f32>,
    steps: u32,
    /// Sums the outer products of the gradients during a step in which they are observed.
    products: Option<Array2<f32>>,
}

impl Whitening {
    pub fn new(width: usize) -> Whitening {
        Whitening { covariance: Array2::eye(width), matrix: Array2::eye(width), steps: 0, products: None }
    }

    pub fn apply(&self, gradients: &Array2<f32>) -> Array2<f32> {
        gradients.dot(&self.matrix)
    }

    /// Adds one table's gradients to the estimate of the covariance, if this step is one that is
    /// observed.
    pub fn observe(&mut self, gradients: &Array2<f32>) {
        if (self.steps + 1).is_multiple_of(OBSERVE_EVERY) {
            *self.products.get_or_insert_with(|| Array2::zeros(self.covariance.dim())) += &gradients.t().dot(gradients);
        }
    }

    /// Finishes an optimiser step. Call it after every table's gradients have been observed.
    pub fn step(&mut self) {
        self.steps += 1;
        let Some(products) = self.products.take() else { return };
        let mean = products.diag().mean().unwrap_or(0.0) + 1e-30;
        self.covariance = &self.covariance * (1.0 - UPDATE_RATE) + products * (UPDATE_RATE / mean);
        if self.steps.is_multiple_of(RENEW_EVERY) {
            self.renew();
        }
    }

    /// Recomputes the inverse square root of the covariance, by the coupled Newton-Schulz
    /// iteration. That needs eigenvalues of at most 1, so the matrix is first divided by its norm.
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
