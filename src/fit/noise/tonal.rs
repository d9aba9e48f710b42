//! The noise of an oscillation, of which only that near its own frequency reaches the fit.
//!
//! Each residual has been divided by the size of a white noise that is as strong there.

use super::filtered::Filtered;
use super::model::{Evidence, Misfit, Noise, Scatter};
use super::residuals::{Pattern, Residuals};

pub(crate) struct Tonal;

impl Tonal {
    /// The noise is read at this many frequencies on each side of the drive, a cycle per record apart.
    pub(crate) const NEIGHBOURS: i32 = 4;
}

impl Noise for Tonal {
    /// Each neighbour has two parts, and a record has two channels.
    fn scatter(&self, residuals: &Residuals) -> Scatter {
        Scatter { variance: 1.0, freedom: f64::from(2 * Self::NEIGHBOURS) * residuals.blocks.len() as f64 }
    }

    fn negligible(&self) -> f64 {
        Filtered.negligible()
    }

    fn lag(&self, rows: usize) -> usize {
        Filtered.lag(rows)
    }

    fn excess(&self, pattern: Pattern) -> Option<f64> {
        Filtered.excess(pattern)
    }

    fn is_stray(&self, residuals: &[f64], row: usize) -> bool {
        Filtered.is_stray(residuals, row)
    }

    fn misfit(&self, evidence: &Evidence) -> Option<Misfit> {
        Filtered.misfit(evidence)
    }
}
