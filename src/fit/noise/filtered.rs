//! The noise of a time series, whose neighbours are correlated, as a sensor's filter makes them.
//!
//! With ρ the residuals' lag-one correlation, n of them are worth n (1 − ρ)/(1 + ρ) independent ones. That holds for
//! first-order autoregressive noise. From 60 rows a series shows its slow noise itself, drift included.

use super::model::{Evidence, Misfit, Noise, Scatter};
use super::residuals::{Pattern, Residuals, ranges};
use super::slow::{LONG, SHORTEST, Slow};
use crate::statistics::{median, serial_inflation};
use nalgebra::DMatrix;

/// Residuals this many times their point-to-point noise follow a pattern. Noise with ρ = 0.9 reaches about 4.
const PATTERNED: f64 = 5.0;
/// The same by medians, for a series with jumps. It is smoother between them than its noise, so the bar is higher.
const PATTERNED_BETWEEN_JUMPS: f64 = 10.0;
/// Such a pattern is a poor fit if it is this share of the data's spread, and otherwise a slight one.
const LARGE: f64 = 0.2;

pub(crate) struct Filtered;

impl Noise for Filtered {
    /// Over several series their inflations are averaged.
    fn scatter(&self, residuals: &Residuals) -> Scatter {
        let (count, fitted) = (residuals.values.len() as f64, residuals.fitted as f64);
        let inflated =
            ranges(residuals.blocks).map(|block| block.len() as f64 * serial_inflation(&residuals.values[block]));
        let freedom = (count.powi(2) / inflated.sum::<f64>()).max(fitted + 2.0).min(count) - fitted;
        Scatter { variance: residuals.squares / freedom, freedom }
    }

    fn slow(&self, residuals: &Residuals, basis: &dyn Fn() -> DMatrix<f64>) -> Option<Slow> {
        ranges(residuals.blocks)
            .all(|rows| residuals.length(rows) >= SHORTEST)
            .then(|| Slow::new(residuals, &basis()))?
    }

    fn lag(&self, rows: usize) -> usize {
        /// Beyond the reach of a filter, but short beside the misfit of a law.
        const SHARE: usize = 50;
        const MOST: usize = 20;
        if rows as f64 >= LONG { rows.div_ceil(SHARE).min(MOST) } else { 1 }
    }

    /// The spread of a time series is mostly a trend that any model follows, so less of it counts.
    fn negligible(&self) -> f64 {
        0.01
    }

    fn excess(&self, pattern: Pattern) -> Option<f64> {
        Some(pattern.by_squares).filter(|ratio| *ratio > PATTERNED)
    }

    /// It must be large beside its neighbours too, since the noise may grow with the signal.
    fn is_stray(&self, residuals: &[f64], row: usize) -> bool {
        /// Neighbours on each side, and the least multiple of their median size: some five standard deviations.
        const REACH: usize = 15;
        const LEAST_RATIO: f64 = 7.0;
        let around = &residuals[row.saturating_sub(REACH)..residuals.len().min(row + REACH + 1)];
        residuals[row].abs() > LEAST_RATIO * median(around.iter().map(|residual| residual.abs()))
    }

    fn misfit(&self, evidence: &Evidence) -> Option<Misfit> {
        let Evidence { rms, scale, negligible, .. } = *evidence;
        let between_jumps = evidence
            .pattern
            .map(|pattern| pattern.by_medians)
            .filter(|ratio| *ratio > PATTERNED_BETWEEN_JUMPS && rms > Evidence::GLARING * negligible);
        evidence.plain_misfit().or(between_jumps.map(if rms > LARGE * scale {
            Misfit::Patterned
        } else {
            Misfit::Slight
        }))
    }
}
