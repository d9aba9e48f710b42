//! What every noise model answers.

use super::residuals::{Pattern, Residuals};
use super::slow::Slow;
use nalgebra::DMatrix;

pub(crate) trait Noise: Send + Sync {
    /// How many more points than parameters it needs to find its own level.
    fn spare_points(&self) -> usize {
        1
    }

    fn scatter(&self, residuals: &Residuals) -> Scatter;

    /// What takes the place of that in the intervals, if anything. `basis` makes an orthonormal one of the Jacobian.
    fn slow(&self, _residuals: &Residuals, _basis: &dyn Fn() -> DMatrix<f64>) -> Option<Slow> {
        None
    }

    /// How far apart the rows of a series this long must be for their noise to differ.
    fn lag(&self, _rows: usize) -> usize {
        1
    }

    /// Residuals below this share of the data's spread are no cause for a warning, whatever their shape.
    fn negligible(&self) -> f64;

    /// The residuals over the noise, if that is more than noise of this kind can give.
    fn excess(&self, pattern: Pattern) -> Option<f64>;

    /// Whether a point that stands out from the whole fit is a stray one.
    fn is_stray(&self, _residuals: &[f64], _row: usize) -> bool {
        true
    }

    fn misfit(&self, evidence: &Evidence) -> Option<Misfit> {
        evidence.plain_misfit()
    }
}

pub(crate) struct Scatter {
    /// Of one residual, raised where they are not independent.
    pub(crate) variance: f64,
    /// Infinite if the variance is known.
    pub(crate) freedom: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Misfit {
    /// The residuals are this many times the noise.
    Patterned(f64),
    /// The same, but small beside the data.
    Slight(f64),
    Gross,
    /// The point at this index holds most of the sum of squares.
    Dominated(usize),
}

/// What one record's residuals show.
pub(crate) struct Evidence {
    pub(crate) rms: f64,
    /// The spread of the data.
    pub(crate) scale: f64,
    pub(crate) negligible: f64,
    pub(crate) pattern: Option<Pattern>,
    pub(crate) excess: Option<f64>,
    /// A point that holds most of the sum of squares.
    pub(crate) dominant: Option<usize>,
}

impl Evidence {
    /// A miss is glaring at this many times what is negligible.
    pub(crate) const GLARING: f64 = 5.0;

    /// What is misfit under any noise of unknown size.
    pub(super) fn plain_misfit(&self) -> Option<Misfit> {
        /// Residuals above this share of the data's spread leave half of its variance unexplained.
        const GROSS: f64 = 0.7;
        let patterned = self.excess.filter(|_| self.rms > self.negligible).map(Misfit::Patterned);
        self.dominant.map(Misfit::Dominated).or(patterned).or((self.rms > GROSS * self.scale).then_some(Misfit::Gross))
    }
}
