//! A mean and how far it can be trusted.

use statrs::distribution::{ContinuousCDF, StudentsT};

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub mean: f64,
    /// Unknown for a single value.
    pub spread: Option<Spread>,
}

#[derive(Clone, Copy, Debug)]
pub struct Spread {
    pub standard_error: f64,
    /// Student's 95% interval for the mean.
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// `values` must not be empty.
    pub fn of(values: &[f64]) -> Estimate {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let spread = StudentsT::new(0.0, 1.0, count - 1.0).ok().map(|student| {
            let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
            let standard_error = (variance / count).sqrt();
            let margin = student.inverse_cdf(0.975) * standard_error;
            Spread { standard_error, low: mean - margin, high: mean + margin }
        });
        Estimate { mean, spread }
    }
}

impl std::fmt::Display for Estimate {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let show = |number| crate::text::figure(number, 1);
        match self.spread {
            None => write!(f, "{} (one game gives no interval)", show(self.mean)),
            Some(Spread { standard_error, low, high }) => {
                let [mean, low, high, error] = [self.mean, low, high, standard_error].map(show);
                write!(f, "{mean} (95% interval {low} to {high}; standard error {error})")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_students() {
        // The tables give t = 2.776 for four degrees of freedom, and the standard error is 0.707.
        assert_eq!(
            Estimate::of(&[1.0, 2.0, 3.0, 4.0, 5.0]).to_string(),
            "3.0 (95% interval 1.0 to 5.0; standard error 0.7)"
        );
        let many: Vec<_> = (0..100_000).map(|n| f64::from(n % 2)).collect();
        let spread = Estimate::of(&many).spread.unwrap();
        assert!(((spread.high - 0.5) / spread.standard_error - 1.96).abs() < 0.001);
        assert!(Estimate::of(&[7.0]).spread.is_none());
    }
}
