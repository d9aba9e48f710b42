//! How much noise a sampled series carries.

use crate::statistics::median;

/// The standard deviation of white noise on a smooth signal, from the median size of fourth differences.
pub(crate) fn noise(values: &[f64]) -> f64 {
    /// The median of |z| for a standard normal z, times √(1 + 16 + 36 + 16 + 1).
    const MEDIAN_FOURTH_DIFFERENCE: f64 = 0.674_49 * 8.366_6;
    let differences =
        values.windows(5).map(|five| (five[0] - 4.0 * five[1] + 6.0 * five[2] - 4.0 * five[3] + five[4]).abs());
    (median(differences) / MEDIAN_FOURTH_DIFFERENCE).max(0.0)
}
