//! Differences between means: Student's and Welch's t, and Holm's adjustment.
//!
//! They assume independent specimens whose values are roughly normal, but not that the groups scatter alike.

use super::distributions::{student, two_sided};
use super::interval::Interval;
use super::summary::spread;

/// Every pair of more groups than this is over a thousand contrasts, which nobody reads.
pub(crate) const MOST_GROUPS: usize = 45;

/// An estimate's variance, and how well that is known.
#[derive(Clone, Copy)]
pub(crate) struct Variance {
    pub(crate) size: f64,
    pub(crate) freedom: f64,
}

impl Variance {
    /// `None` for fewer than two values.
    pub(crate) fn of_mean(values: &[f64]) -> Option<Self> {
        let count = values.len() as f64;
        (count > 1.0).then(|| Self { size: spread(values).powi(2) / count, freedom: count - 1.0 })
    }

    /// From the estimates that leave out one specimen each.
    pub(crate) fn by_jackknife(values: &[f64]) -> Option<Self> {
        Self::of_mean(values).map(|Self { size, freedom }| Self { size: size * freedom * freedom, freedom })
    }

    /// Of a sum or a difference of independent estimates (Welch and Satterthwaite). `None` if nothing varies.
    pub(crate) fn of_sum(parts: &[Self]) -> Option<Self> {
        let size: f64 = parts.iter().map(|part| part.size).sum();
        let freedom = parts.iter().map(|part| (part.size / size).powi(2) / part.freedom).sum::<f64>().recip();
        size.is_normal().then_some(Self { size, freedom })
    }

    pub(crate) fn interval(self, value: f64) -> Interval {
        let std_error = self.size.sqrt();
        let reach = student(0.975, self.freedom) * std_error;
        Interval { low: value - reach, high: value + reach, std_error }
    }

    /// The two-sided p for a true value of zero.
    pub(crate) fn p_value(self, value: f64) -> f64 {
        two_sided(value / self.size.sqrt(), self.freedom)
    }
}

/// Holm's adjusted p-values, which hold the chance of any false finding among them.
pub(crate) fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut greatest) = (vec![0.0; p_values.len()], 0.0f64);
    for (rank, index) in order.into_iter().enumerate() {
        greatest = greatest.max((p_values.len() - rank) as f64 * p_values[index]);
        adjusted[index] = greatest.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn two_pairs_that_scatter_alike_have_two_degrees_of_freedom() {
        let parts = [[1.0, 3.0], [6.0, 8.0]].map(|values| Variance::of_mean(&values).unwrap());
        let variance = Variance::of_sum(&parts).unwrap();
        // There p = 1 − t/√(2 + t²).
        assert_close(variance.p_value(5.0), 1.0 - (12.5f64 / 14.5).sqrt(), 1e-9);
        assert_close(variance.p_value(variance.interval(0.0).high), 0.05, 1e-6);
    }

    #[test]
    fn holm_steps_down_and_never_back() {
        assert_eq!(holm(&[0.25, 0.0625, 0.1875, 0.875]), [0.5625, 0.25, 0.5625, 0.875]);
    }
}
