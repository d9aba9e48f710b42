//! What the residuals say about a fit: their correlation, lack of fit, and outlying points.

use super::{Fit, Noise};
use crate::statistics::distributions::student;
use crate::statistics::{median, root_mean_square, serial_inflation};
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
/// The same by medians, for a series with jumps. It is smoother between them than its noise, so the bar is higher.
const PATTERNED_BETWEEN_JUMPS: f64 = 10.0;
/// Such a pattern is a poor fit if it is this share of the data's spread, and otherwise a slight one.
const LARGE: f64 = 0.2;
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
    /// The same, but small beside the data.
    Slight(f64),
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

/// The number of independent points that the residuals are worth. Over several series their inflations are averaged.
pub(crate) fn effective_count(residuals: &[f64], blocks: &[usize]) -> f64 {
    let inflated = ranges(blocks).map(|block| block.len() as f64 * serial_inflation(&residuals[block]));
    (residuals.len() as f64).powi(2) / inflated.sum::<f64>()
}

/// The residuals over their point-to-point noise, which second differences measure: by squares, and by medians, which a
/// few wild points or jumps do not upset. The second is 0 where it cannot be trusted.
fn pattern_ratios(residuals: &[f64], bends: &[f64]) -> (f64, f64) {
    /// Medians of fewer points are too rough.
    const LONG: usize = 40;
    let median_size = |values: &[f64]| median(values.iter().map(|value| value.abs()));
    let by_squares = root_mean_square(residuals) / root_mean_square(bends);
    // Rounded readings can make most differences zero.
    let by_medians = Some(median_size(residuals) / median_size(bends))
        .filter(|ratio| bends.len() >= LONG && *ratio < 1e3 * by_squares);
    (6f64.sqrt() * by_squares, 6f64.sqrt() * by_medians.unwrap_or(0.0))
}

/// Whether a residual is large beside its neighbours too, and not only where the noise is, as when that grows with the signal.
fn stands_out_locally(residuals: &[f64], row: usize) -> bool {
    /// Neighbours on each side, and the least multiple of their median size: some five standard deviations.
    const REACH: usize = 15;
    const LEAST_RATIO: f64 = 7.0;
    let around = &residuals[row.saturating_sub(REACH)..residuals.len().min(row + REACH + 1)];
    residuals[row].abs() > LEAST_RATIO * median(around.iter().map(|residual| residual.abs()))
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
        let (by_squares, by_medians) = pattern_ratios(residuals, &bends);
        let ratio = if is_series { by_squares } else { by_squares.max(by_medians) };
        let is_patterned =
            residuals.len() >= LEAST_POINTS && ratio > if is_series { PATTERNED_IN_SERIES } else { PATTERNED };

        // The far end of a pattern is no stray point, though one gross point may cause a pattern by its pull.
        let mut outliers = self.outliers(rows.clone(), negligible);
        let dominates = |row: &usize| {
            2.0 * residuals[*row].powi(2) > squares(residuals) && residuals[*row].abs() > GLARING * negligible
        };
        outliers.retain(|row| dominates(row) || !is_patterned && (!is_series || stands_out_locally(residuals, *row)));
        let misfit = if self.problem.noise == Noise::Known {
            (rms > PATTERNED).then_some(Misfit::Patterned(rms))
        } else if let Some(worst) = outliers.iter().copied().find(dominates) {
            Some(Misfit::Dominated(worst))
        } else if is_patterned && rms > negligible {
            Some(Misfit::Patterned(ratio))
        } else if rms > GROSS * scale {
            Some(Misfit::Gross)
        } else if is_series && by_medians > PATTERNED_BETWEEN_JUMPS && rms > GLARING * negligible {
            Some(if rms > LARGE * scale { Misfit::Patterned(by_medians) } else { Misfit::Slight(by_medians) })
        } else {
            None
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
