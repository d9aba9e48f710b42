//! Springs and dashpots in series, from which the response to any loading follows.
//!
//! ```text
//! 1/G̃(s) = 1/(G + sη) + 1/G_s + 1/(sη_s)        G′ + iG″ = G̃(iω)
//! ```

use crate::numerics::dual::Scalar;
use nalgebra::Complex;

/// A spring beside a dashpot.
#[derive(Clone, Copy)]
pub(crate) struct Delayed<N> {
    pub(crate) modulus: N,
    pub(crate) viscosity: N,
}

#[derive(Clone, Copy)]
pub(crate) struct Network<N> {
    pub(crate) delayed: Option<Delayed<N>>,
    /// G_s.
    pub(crate) spring: Option<N>,
    /// η_s.
    pub(crate) dashpot: Option<N>,
}

impl<N: Scalar> Network<N> {
    pub(super) const EMPTY: Self = Self { delayed: None, spring: None, dashpot: None };

    pub(super) fn with_delayed(self, modulus: N, viscosity: N) -> Self {
        Self { delayed: Some(Delayed { modulus, viscosity }), ..self }
    }

    pub(super) fn with_spring(self, modulus: N) -> Self {
        Self { spring: Some(modulus), ..self }
    }

    pub(super) fn with_dashpot(self, viscosity: N) -> Self {
        Self { dashpot: Some(viscosity), ..self }
    }

    /// 1/G̃(s).
    pub(crate) fn compliance(&self, s: Complex<f64>) -> Complex<N> {
        let dashpot = |viscosity: N| Complex::new(viscosity * s.re, viscosity * s.im);
        let elements = [
            self.delayed.map(|Delayed { modulus, viscosity }| (dashpot(viscosity) + modulus).inv()),
            self.spring.map(|modulus| Complex::new(modulus.recip(), N::zero())),
            self.dashpot.map(|viscosity| dashpot(viscosity).inv()),
        ];
        elements.into_iter().flatten().sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn moduli_match_the_textbook() {
        let maxwell = Network::EMPTY.with_spring(5.0).with_dashpot(10.0).compliance(Complex::new(0.0, 1.5)).inv();
        assert_close(maxwell.re, 5.0 * 9.0 / 10.0, 1e-13);
        assert_close(maxwell.im, 5.0 * 3.0 / 10.0, 1e-13);
        let kelvin_voigt = Network::EMPTY.with_delayed(2.0, 6.0).compliance(Complex::new(0.0, 1.5)).inv();
        assert_close(kelvin_voigt.re, 2.0, 1e-13);
        assert_close(kelvin_voigt.im, 9.0, 1e-13);
    }
}
