//! Independent noise of known size: each residual has been divided by its standard error.

use super::model::{Evidence, Misfit, Noise, Scatter};
use super::residuals::{Pattern, Residuals};
use super::white::{PATTERNED, White};

pub(crate) struct Known;

impl Noise for Known {
    fn spare_points(&self) -> usize {
        0
    }

    fn scatter(&self, _: &Residuals) -> Scatter {
        Scatter { variance: 1.0, freedom: f64::INFINITY }
    }

    fn negligible(&self) -> f64 {
        White.negligible()
    }

    fn excess(&self, pattern: Pattern) -> Option<f64> {
        White.excess(pattern)
    }

    fn misfit(&self, evidence: &Evidence) -> Option<Misfit> {
        (evidence.rms > PATTERNED).then_some(Misfit::Patterned(evidence.rms))
    }
}
