//! What the residuals say about a fit: their correlation, lack of fit, and outlying points.

use super::distributions::student;
use super::{Fit, Noise};
use crate::statistics::{median, root_mean_square};
use nalgebra::DVector;
use std::ops::Range;

/// Residuals below this share of the data's spread (2 % for logarithms) are no cause for a warning, whatever their shape.
const NEGLIGIBLE: f64 = 0.02;
/// The same for a time series, whose spread is mostly a trend that any model follows.
const NEGLIGIBLE_IN_SERIES: f64 = 0.01;
/// Residuals above this share of the data's spread leave half of its variance unexplained.
const GROSS: f64 = 0.7;
/// Independent residuals this many times their own point-to-point noise follow a pattern.
const PATTERNED: f64 = 3.0;
/// The same for a time series. Noise with a lag-one correlation of 0.9 reaches about 4.
const PATTERNED_IN_SERIES: f64 = 5.0;
/// A point dominates a fit only if it misses by this many times what is negligible.
const GLARING: f64 = 5.0;
/// Fewer points say too little about their own noise.
const LEAST_POINTS: usize = 8;
/// The chance that a good record has any point flagged.
const FALSE_ALARM: f64 = 0.002;

#[derive(Debug, PartialEq)]
pub(crate) enum Misfit {
    /// The residuals are this many times the noise.
    Patterned(f64),
    Gross,
    /// The point at this index holds most of the sum of squares.
    Dominated(usize),
}

pub(crate) struct Diagnosis {
    pub(crate) misfit: Option<Misfit>,
    /// Indices among the diagnosed rows, in order.
    pub(crate) outliers: Vec<usize>,
}

fn ranges(blocks: &[usize]) -> impl Iterator<Item = Range<usize>> {
    blocks.iter().scan(0, |start, length| Some(std::mem::replace(start, *start + length)..*start))
}

fn squares(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).sum()
}

/// N (1 − ρ)/(1 + ρ), with ρ the lag-one correlation, or 0 if that is negative. Over several series the factors are averaged.
pub(crate) fn effective_count(residuals: &[f64], blocks: &[usize]) -> f64 {
    let inflated = ranges(blocks).map(|block| {
        let series = &residuals[block];
        let correlation = (series.windows(2).map(|pair| pair[0] * pair[1]).sum::<f64>() / squares(series)).max(0.0);
        series.len() as f64 * (1.0 + correlation) / (1.0 - correlation)
    });
    (residuals.len() as f64).powi(2) / inflated.sum::<f64>()
}

/// The residuals over their point-to-point noise, which second differences measure. In a long record medians are tried
/// too, since a few wild points can hide a pattern in the rest. A time series is too smooth between its jumps for that.
fn pattern_ratio(residuals: &[f64], bends: &[f64], is_series: bool) -> f64 {
    /// Medians of fewer points are too rough.
    const LONG: usize = 40;
    let median_size = |values: &[f64]| median(values.iter().map(|value| value.abs()));
    let by_squares = root_mean_square(residuals) / root_mean_square(bends);
    let by_medians = (bends.len() >= LONG && !is_series)
        .then(|| median_size(residuals) / median_size(bends))
        .filter(|ratio| *ratio < 1e3 * by_squares);
    6f64.sqrt() * by_squares.max(by_medians.unwrap_or(0.0))
}

impl Fit {
    /// Diagnoses one record's rows.
    pub(crate) fn diagnose(&self, rows: Range<usize>, scale: f64) -> Diagnosis {
        let is_series = self.problem.noise == Noise::Serial;
        let negligible = scale * if is_series { NEGLIGIBLE_IN_SERIES } else { NEGLIGIBLE };
        let residuals = &self.residuals[rows.clone()];
        let rms = root_mean_square(residuals);
        let blocks = ranges(&self.problem.blocks).filter(|block| block.start >= rows.start && block.end <= rows.end);
        let bends: Vec<f64> = blocks
            .flat_map(|block| self.residuals[block].windows(3).map(|three| three[0] - 2.0 * three[1] + three[2]))
            .collect();
        let ratio = pattern_ratio(residuals, &bends, is_series);
        let is_patterned =
            residuals.len() >= LEAST_POINTS && ratio > if is_series { PATTERNED_IN_SERIES } else { PATTERNED };

        // The far end of a pattern is no stray point, though one gross point may cause a pattern by its pull.
        let mut outliers = self.outliers(rows.clone(), negligible);
        let dominates = |row: &usize| {
            2.0 * residuals[*row].powi(2) > squares(residuals) && residuals[*row].abs() > GLARING * negligible
        };
        outliers.retain(|row| !is_patterned || dominates(row));
        let misfit = if self.problem.noise == Noise::Known {
            (rms > PATTERNED).then_some(Misfit::Patterned(rms))
        } else if let Some(worst) = outliers.iter().copied().find(dominates) {
            Some(Misfit::Dominated(worst))
        } else if is_patterned && rms > negligible {
            Some(Misfit::Patterned(ratio))
        } else {
            (rms > GROSS * scale).then_some(Misfit::Gross)
        };
        Diagnosis { misfit, outliers }
    }

    /// Leaves out the worst point, again and again, each time testing it against the linearised fit to the rest, so that
    /// one stray point cannot hide another.
    fn outliers(&self, rows: Range<usize>, negligible: f64) -> Vec<usize> {
        /// Nearer than this many standard deviations a point is not even worth leaving out.
        const UNREMARKABLE: f64 = 2.5;
        /// More stray points than this, or than a tenth of all, are a pattern.
        const MOST_OUTLIERS: usize = 30;
        let (_, jacobian) = self.space.linearised(&self.problem, &self.best.point);
        // The hat matrix is this times its transpose.
        let mut influence = jacobian.rows(rows.start, rows.len()) * &self.covariance.factor;
        let mut residuals = DVector::from_column_slice(&self.residuals[rows.clone()]);
        let mut freedom = rows.len() as f64 - influence.norm_squared();
        let (mut left_out, mut flagged) = (Vec::new(), 0);
        while left_out.len() < rows.len().div_ceil(10).min(MOST_OUTLIERS) && freedom >= 3.0 {
            let slack = |row: usize| (1.0 - influence.row(row).norm_squared()).max(0.01);
            let gains = (0..rows.len()).map(|row| (residuals[row].powi(2) / slack(row), row));
            let Some((gain, worst)) = gains.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            freedom -= 1.0;
            let score = (gain * freedom / (residuals.norm_squared() - gain).max(0.0)).sqrt();
            if gain.sqrt() <= negligible || score < UNREMARKABLE {
                break;
            }
            left_out.push(worst);
            // A later point has had more chances to stand out, and must clear a higher bar.
            let chance = 0.5 * FALSE_ALARM / (rows.len() * left_out.len().pow(3)) as f64;
            if score > student(1.0 - chance, freedom) {
                flagged = left_out.len();
            }
            let (slack, own) = (slack(worst), influence.row(worst).transpose());
            let pull = &influence * &own;
            residuals += &pull * (residuals[worst] / slack);
            influence.ger(1.0 / (slack + slack.sqrt()), &pull, &own, 1.0);
            residuals[worst] = 0.0;
            influence.row_mut(worst).fill(0.0);
        }
        left_out.truncate(flagged);
        left_out.sort_unstable();
        left_out
    }
}
