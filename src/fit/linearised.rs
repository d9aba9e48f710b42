//! What one Gauss–Newton step says of a fit with other weights, a further term or fewer rows.

use super::covariance::Covariance;
use super::noise::floor;
use super::solution::Solution;
use crate::statistics::root_mean_square;
use nalgebra::DVector;
use std::ops::Range;

impl Solution {
    /// Each residual's spread under a sensor's floor, if there is one. `signals` are what the sensor read, in order.
    pub(crate) fn floor(&self, signals: &[f64], is_known: bool) -> Option<Vec<f64>> {
        let (_, jacobian) = self.space.linearised(&self.problem, &self.best.point);
        floor::spreads(&self.residuals, &(jacobian * &self.covariance.factor), signals, is_known)
    }

    /// The coefficient that a further term would get in a linearised fit to these rows alone, and its standard error.
    pub(crate) fn further_term(&self, rows: Range<usize>, term: &[f64]) -> (f64, f64) {
        let slopes = self.loose_jacobian().rows(rows.start, rows.len()).into_owned();
        let basis = &slopes * Covariance::new(slopes.clone()).factor;
        let [residuals, term] = [&self.residuals[rows.clone()], term].map(|values| {
            let values = DVector::from_column_slice(values);
            &values - &basis * basis.tr_mul(&values)
        });
        let coefficient = -residuals.dot(&term) / term.norm_squared();
        let freedom = rows.len() as f64 - basis.ncols() as f64 - 1.0;
        (coefficient, (residuals + &term * coefficient).norm() / freedom.sqrt() / term.norm())
    }

    /// Whether a record of a joint fit would leave only noise if it had the parameters to itself, by one Gauss–Newton step.
    pub(crate) fn fits_alone(&self, rows: Range<usize>, scale: f64) -> bool {
        let (mut residuals, jacobian) = self.space.linearised(&self.problem, &self.best.point);
        let slopes = jacobian.rows(rows.start, rows.len()).into_owned();
        let basis = &slopes * Covariance::new(slopes.clone()).factor;
        let explained = &basis * basis.tr_mul(&DVector::from_column_slice(&residuals[rows.clone()]));
        residuals[rows.clone()].iter_mut().zip(&explained).for_each(|(residual, part)| *residual -= part);
        let noise = &self.problem.noise;
        root_mean_square(&residuals[rows.clone()]) <= scale * noise.negligible()
            || self.problem.pattern(&residuals, rows).and_then(|pattern| noise.excess(pattern)).is_none()
    }
}
