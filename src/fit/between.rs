//! What the specimens of a joint fit say of each other: whether they differ, and where the fit would be without each.
//!
//! Both come from one Gauss–Newton step from the joint fit, so their cost grows only with the rows. In coordinates in which
//! the whole fit's JᵀJ is 1, a specimen with JᵀJ = H and Jᵀr = g moves by −H⁻¹g on its own, and the rest by (1 − H)⁻¹g.

use super::covariance::Covariance;
use super::intervals::Fit;
use super::noise::Scatter;
use super::solution::Spread;
use crate::statistics::distributions::fisher_tail;
use nalgebra::{DMatrix, DVector};
use std::ops::Range;

/// A specimen's share of a direction that is this near 0 or 1 is that.
const ROUNDING: f64 = 1e-9;

pub(crate) struct Agreement {
    /// The F test's p, of one fit against a fit for each specimen.
    pub(crate) p_value: f64,
    /// How the free parameters move without each specimen, a column for each.
    shifts: DMatrix<f64>,
}

impl Fit {
    /// `specimens` are the rows of each. `None` if there are too few rows or specimens to tell.
    pub(crate) fn between(&self, specimens: &[Vec<Range<usize>>]) -> Option<Agreement> {
        let (mut residuals, jacobian) = (self.residuals.clone(), self.loose_jacobian());
        let whole = Covariance::new(jacobian.clone());
        if whole.rank == 0 || specimens.len() < 2 {
            return None;
        }
        let (slopes, mut fitted) = (jacobian * &whole.factor, 0);
        let mut shifts = DMatrix::zeros(self.space.free.len(), specimens.len());
        for (index, ranges) in specimens.iter().enumerate() {
            let rows: Vec<usize> = ranges.iter().cloned().flatten().collect();
            let own = slopes.select_rows(&rows);
            let gradient = own.tr_mul(&DVector::from_iterator(rows.len(), rows.iter().map(|&row| residuals[row])));
            let eigen = own.tr_mul(&own).try_symmetric_eigen(f64::EPSILON, 100_000)?;
            let step = |weight: fn(f64) -> f64| {
                let along = eigen.eigenvectors.tr_mul(&gradient);
                &eigen.eigenvectors
                    * along.zip_map(&eigen.eigenvalues, |pull, share| {
                        if weight(share) > ROUNDING { pull / weight(share) } else { 0.0 }
                    })
            };
            shifts.set_column(index, &(&whole.factor * step(|share| 1.0 - share)));
            rows.iter().zip(&(own * step(|share| share))).for_each(|(&row, change)| residuals[row] -= change);
            fitted += eigen.eigenvalues.iter().filter(|share| **share > ROUNDING).count();
        }
        let (further, fitted) = (fitted.saturating_sub(whole.rank) as f64, fitted + self.problem.eliminated);
        let apart = self.problem.residuals(&residuals, fitted);
        let Scatter { variance, freedom } = self.problem.noise.scatter(&apart);
        let gain = (self.best.cost - apart.squares).max(0.0) / further / variance;
        let p_value = if fitted < residuals.len() { fisher_tail(gain, further, freedom) } else { f64::NAN };
        Some(Agreement { p_value, shifts })
    }

    /// All parameters as they would be without one specimen.
    pub(crate) fn without(&self, between: &Agreement, specimen: usize) -> Vec<f64> {
        self.space.moved(&self.best.point, between.shifts.column(specimen).iter())
    }

    /// Widens its intervals and draws to the jackknife's.
    pub(crate) fn spread_as(mut self, Agreement { shifts, .. }: &Agreement) -> Self {
        let (count, centre) = (shifts.ncols() as f64, shifts.column_mean());
        let deviations = DMatrix::from_fn(shifts.ncols(), shifts.nrows(), |specimen, free| {
            (shifts[(free, specimen)] - centre[free]) * (1.0 - 1.0 / count).sqrt()
        });
        self.solution.spread = Some(Spread::new(deviations.qr().unpack_r().transpose(), count - 1.0));
        self
    }
}
