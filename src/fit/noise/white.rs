//! Independent noise of one unknown size: σ² = S / (n − p).

use super::model::{Evidence, Misfit, Noise, Scatter};
use super::residuals::{Pattern, Residuals};

/// Independent residuals this many times their own point-to-point noise follow a pattern.
pub(super) const PATTERNED: f64 = 3.0;

pub(crate) struct White;

impl Noise for White {
    fn scatter(&self, residuals: &Residuals) -> Scatter {
        let freedom = residuals.values.len() as f64 - residuals.fitted as f64;
        Scatter { variance: residuals.squares / freedom, freedom }
    }

    /// For logarithms, whose spread counts as 1, this is 2 % of each value.
    fn negligible(&self) -> f64 {
        0.02
    }

    fn excess(&self, pattern: Pattern) -> Option<f64> {
        Some(pattern.by_squares.max(pattern.by_medians)).filter(|ratio| *ratio > PATTERNED)
    }

    /// Points that only scatter, as species do, are no misfit however far: the intervals hold their scatter.
    fn misfit(&self, evidence: &Evidence) -> Option<Misfit> {
        /// Eight independent residuals are this many times their point-to-point noise one time in twenty.
        const RANDOM: f64 = 1.6;
        let only_scatters = evidence.pattern.is_some_and(|pattern| pattern.by_squares < RANDOM);
        evidence.plain_misfit().filter(|misfit| !(only_scatters && *misfit == Misfit::Gross))
    }
}
