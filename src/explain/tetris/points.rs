//! Rounds estimated points to about the precision that they have.

use crate::text::figure;
use serde::Serializer;

/// Whether some points are enough to show as more than 0.00.
pub fn is_visible(points: f64) -> bool {
    points >= 0.005
}

/// Formats points for a reader, with fewer decimals for larger figures.
pub fn price(points: f64) -> String {
    let decimals = match points.abs() {
        ..1.0 => 2,
        ..100.0 => 1,
        _ => 0,
    };
    figure(points, decimals)
}

/// Serialises points to four decimal places, which is enough for thousands of them to add up.
pub fn rounded<S: Serializer>(points: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    // Adding zero drops the sign of a negative zero.
    serializer.serialize_f64((points * 1e4).round() / 1e4 + 0.0)
}
