//! The slow noise of a time series, which is all that a fit does not average away.
//!
//! In the first cosine coefficients of the residuals, the noise of a sensor's filter is white, of level a, and a drift, as a
//! random walk, adds q a / (2 sin(πk / 2n))². Both come from restricted maximum likelihood, which allows for the part that the
//! fit has absorbed. A quantity whose estimate weighs the rows by h then has the variance
//!
//! ```text
//! a (Σ hₜ² + q Σₜ (Σ_{u ≥ t} hᵤ)²)
//! ```
//!
//! A drift below about the white noise's size is often missed.

use super::residuals::{Residuals, ranges};
use super::restricted::Weighted;
use crate::numerics::cosines::cosines;
use crate::numerics::log_spaced;
use crate::statistics::distributions::{Random, normal};
use crate::statistics::extent;
use nalgebra::{DMatrix, DVector, Matrix2, Vector2};
use std::f64::consts::PI;

/// A series of this many rows has this many coefficients below a twentieth of its sampling rate, where filters pass all.
pub(super) const LONG: f64 = 300.0;
const ORDERS: usize = 30;
/// A shorter one gives a coefficient for every so many rows, and from this length enough to show a drift. Its filter may then
/// pass for one, which errs on the wide side.
const ROWS_PER_ORDER: f64 = 3.0;
pub(super) const SHORTEST: f64 = 60.0;

pub(crate) struct Slow {
    /// a, and its degrees of freedom.
    pub(crate) variance: f64,
    pub(crate) freedom: f64,
    pub(crate) walk: Option<Walk>,
}

/// What a drift adds. Directions are in the coordinates in which the fit's covariance under white noise is 1.
pub(crate) struct Walk {
    /// q.
    ratio: f64,
    /// R, with R Rᵀ the covariance that a walk of unit steps gives.
    factor: DMatrix<f64>,
    /// The covariance of the white level and the walk's, in units of 2a².
    doubt: Matrix2<f64>,
}

/// The coefficients of each series: of the residuals, of what the fit can absorb, and what a unit walk adds to their variance.
struct Spectrum {
    residuals: DVector<f64>,
    absorbed: DMatrix<f64>,
    gains: DVector<f64>,
}

impl Spectrum {
    fn new(residuals: &Residuals, basis: &DMatrix<f64>) -> Option<Self> {
        /// Rows are summed in runs of this share of a series, over which no cosine changes much.
        const RUN: f64 = 1.0 / 256.0;
        /// A direction that puts less of its square into the coefficients takes nothing from them.
        const UNSEEN: f64 = 1e-10;
        let (shortest, _) = extent(ranges(residuals.blocks).map(|rows| residuals.length(rows)));
        let orders = ORDERS.min((shortest / ROWS_PER_ORDER) as usize);
        let (rank, count) = (basis.ncols(), orders * residuals.blocks.len());
        let (mut both, mut gains, mut sums) = (DMatrix::zeros(rank + 1, count), Vec::new(), DVector::zeros(rank + 1));
        for (index, rows) in ranges(residuals.blocks).enumerate() {
            let (length, mut start, mut end) = (residuals.length(rows.clone()), 0.0, 0.0);
            for row in rows.clone() {
                let root = residuals.width(row).sqrt();
                (0..rank).for_each(|column| sums[column] += root * basis[(row, column)]);
                sums[rank] += root * residuals.values[row];
                end += residuals.width(row);
                if row + 1 == rows.end || end - start + residuals.width(row + 1) > RUN * length {
                    for (order, cosine) in cosines(0.5 * (start + end), length).take(orders).enumerate() {
                        both.column_mut(orders * index + order).axpy(cosine, &sums, 1.0);
                    }
                    sums.fill(0.0);
                    start = end;
                }
            }
            gains.extend((1..=orders).map(|order| (2.0 * (0.5 * PI * order as f64 / length).sin()).powi(-2)));
        }
        let slopes = both.rows(0, rank).transpose();
        let eigen = slopes.tr_mul(&slopes).try_symmetric_eigen(f64::EPSILON, 10_000)?;
        let seen: Vec<usize> = (0..rank).filter(|&index| eigen.eigenvalues[index] > UNSEEN).collect();
        let absorbed = (slopes * eigen.eigenvectors.select_columns(&seen)).qr().q();
        Some(Self { residuals: both.row(rank).transpose(), absorbed, gains: gains.into() })
    }

    /// At this q.
    fn weighted(&self, ratio: f64) -> Weighted {
        let spreads = self.gains.map(|gain| (1.0 + ratio * gain).sqrt());
        Weighted::new(&self.absorbed, self.residuals.as_slice(), spreads.as_slice())
    }

    /// tr(P Vᵢ P Vⱼ), for the white noise and the walk.
    fn information(&self, ratio: f64, basis: &DMatrix<f64>) -> Matrix2<f64> {
        let white = self.gains.map(|gain| (1.0 + ratio * gain).recip());
        let shares = [white.clone(), white.component_mul(&self.gains)];
        let kept = DVector::from_fn(basis.nrows(), |row, _| 1.0 - 2.0 * basis.row(row).norm_squared());
        let projected = shares.each_ref().map(|share| {
            basis.tr_mul(&DMatrix::from_fn(basis.nrows(), basis.ncols(), |row, column| {
                share[row] * basis[(row, column)]
            }))
        });
        Matrix2::from_fn(|one, other| {
            shares[one].component_mul(&shares[other]).dot(&kept) + projected[one].dot(&projected[other])
        })
    }
}

impl Slow {
    /// `basis` is an orthonormal one of the Jacobian. `None` if a series is short, or the fit leaves too few coefficients.
    pub(super) fn new(residuals: &Residuals, basis: &DMatrix<f64>) -> Option<Self> {
        /// A walk is taken on less evidence than a test would ask, since missing one costs far more than the width that it adds.
        const LEAST_GAIN: f64 = 1.0;
        const LEAST_FREEDOM: f64 = 10.0;
        let spectrum = Spectrum::new(residuals, basis)?;
        let unseen = residuals.fitted - basis.ncols();
        let freedom = (spectrum.gains.len() as f64 - (spectrum.absorbed.ncols() + unseen) as f64).max(0.0);
        let deviance = |ratio: f64| spectrum.weighted(ratio).deviance(freedom);
        // From a walk that hardly shows in the slowest coefficient to one that swamps the fastest.
        let slowest = spectrum.gains.max();
        let tried = log_spaced(0.3 / slowest, 3e5 / slowest, 19).into_iter().map(|ratio| (deviance(ratio), ratio));
        let best =
            tried.min_by(|(a, _), (b, _)| a.total_cmp(b)).filter(|(least, _)| deviance(0.0) - least > LEAST_GAIN);
        let ratio = best.map_or(0.0, |(_, ratio)| ratio);
        let weighted @ Weighted { squares, .. } = spectrum.weighted(ratio);
        // Under a strong walk the white level is hard to see in the slow coefficients, but it is no less than the fast noise.
        let variance =
            (squares / freedom).max(residuals.fast_variance()).max(residuals.rounding / residuals.values.len() as f64);
        let walk = best.and_then(|_| {
            let doubt = spectrum.information(ratio, &weighted.basis()).try_inverse()?;
            Some(Walk {
                ratio: ratio * squares / freedom / variance,
                factor: walk_factor(residuals, basis)?,
                doubt: doubt * (squares / freedom / variance).powi(2),
            })
        });
        (freedom >= LEAST_FREEDOM && variance.is_finite()).then_some(Self { variance, freedom, walk })
    }
}

fn walk_factor(residuals: &Residuals, basis: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let mut later = basis.clone();
    for rows in ranges(residuals.blocks) {
        for mut column in later.column_iter_mut() {
            let mut sum = 0.0;
            for row in rows.clone().rev() {
                let root = residuals.width(row).sqrt();
                sum += root * column[row];
                column[row] = root * sum;
            }
        }
    }
    let eigen = later.tr_mul(&later).try_symmetric_eigen(f64::EPSILON, 10_000)?;
    Some(eigen.eigenvectors * DMatrix::from_diagonal(&eigen.eigenvalues.map(|value| value.max(0.0).sqrt())))
}

impl Walk {
    /// For a quantity in this direction: its variance over that under the white noise alone, and its degrees of freedom.
    pub(crate) fn widening(&self, direction: &DVector<f64>) -> Option<(f64, f64)> {
        /// Satterthwaite's count is too low where a few slow coefficients say all.
        const LEAST_FREEDOM: f64 = 4.0;
        let parts = Vector2::new(1.0, self.factor.tr_mul(direction).norm_squared() / direction.norm_squared());
        let inflation = 1.0 + self.ratio * parts.y;
        inflation
            .is_finite()
            .then(|| (inflation, (inflation.powi(2) / parts.dot(&(self.doubt * parts))).max(LEAST_FREEDOM)))
    }

    /// A draw of what it does to the fit, per unit of white noise.
    pub(crate) fn shift(&self, random: &mut Random) -> DVector<f64> {
        &self.factor * DVector::from_fn(self.factor.ncols(), |_, _| self.ratio.sqrt() * normal(random))
    }

    /// A draw of the walk itself, in each residual of a series whose rows stand for so many readings.
    pub(crate) fn path(&self, widths: impl Iterator<Item = f64>, random: &mut Random) -> Vec<f64> {
        let step = |level: &mut f64, width: f64| {
            *level += (self.ratio * width).sqrt() * normal(random);
            Some(*level * width.sqrt())
        };
        widths.scan(0.0, step).collect()
    }
}
