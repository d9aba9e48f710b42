//! The drag coefficient against the Reynolds number: C_D = a Re^b, or a constant (Gal & Blake 1988).
//!
//! A power law holds over a decade or two of Re at most.

use super::law::{Family, Law, Property};
use crate::numerics::dual::{Scalar, arguments};

pub(crate) const DRAG_COEFFICIENT: Property = Property::positive("drag_coefficient", "", "The constant C_D");
pub(crate) const COEFFICIENT: Property = Property::positive("coefficient", "", "a of the power law");
/// It is sought from beyond Stokes's −1 to beyond any rise that a real body shows.
pub(crate) const EXPONENT: Property =
    Property { reach: [-1.5, 1.0], ..Property::signed("exponent", "", "b of the power law") };

pub(crate) const CONSTANT: Law = Law::new("constant", "constant", "C_D does not change", &[DRAG_COEFFICIENT]);
pub(crate) const POWER_LAW: Law = Law::new("power-law", "power-law", "C_D = a Re^b", &[COEFFICIENT, EXPONENT]);
pub(crate) const FAMILY: Family = Family {
    name: "drag",
    laws: &[&CONSTANT, &POWER_LAW],
    advice: "Drag changes this motion too little, or over too narrow a range of Re. Track a longer run, or fit runs at \
             other speeds with `joint`",
};

#[derive(Clone, Copy)]
pub(crate) enum Drag<N = f64> {
    Constant(N),
    Power { coefficient: N, exponent: N },
}

impl<N: Scalar> Drag<N> {
    pub(crate) fn of(law: &Law, values: &[N]) -> Self {
        if *law == CONSTANT {
            let [coefficient] = arguments(values);
            return Self::Constant(coefficient);
        }
        let [coefficient, exponent] = arguments(values);
        Self::Power { coefficient, exponent }
    }

    #[inline(always)]
    pub(crate) fn coefficient(&self, reynolds: N) -> N {
        match *self {
            Self::Constant(coefficient) => coefficient,
            Self::Power { coefficient, exponent } => coefficient * (reynolds.ln() * exponent).exp(),
        }
    }

    pub(crate) fn exponent(&self) -> f64 {
        if let Self::Power { exponent, .. } = self { exponent.plain() } else { 0.0 }
    }
}

impl Drag {
    /// As numbers without derivatives of their own.
    pub(crate) fn held<N: Scalar>(self) -> Drag<N> {
        match self {
            Self::Constant(coefficient) => Drag::Constant(coefficient.into()),
            Self::Power { coefficient, exponent } => {
                Drag::Power { coefficient: coefficient.into(), exponent: exponent.into() }
            }
        }
    }
}

/// Starts that give this C_D at this Reynolds number.
pub(crate) fn starts(law: &Law, coefficient: f64, reynolds: f64) -> Vec<Vec<f64>> {
    if *law == CONSTANT {
        return vec![vec![coefficient]];
    }
    [-0.4, 0.0, -0.9].map(|exponent| vec![coefficient / reynolds.powf(exponent), exponent]).into()
}
