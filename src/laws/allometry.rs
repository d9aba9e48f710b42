//! The power law y = a x^b between two positive sizes, as Gal & Blake 1988 use it for area and mass against length.

use super::law::{Law, Property};
use crate::numerics::dual::{Scalar, arguments};

pub(crate) const COEFFICIENT: Property = Property::positive("coefficient", "", "a, for x and y in SI");
pub(crate) const EXPONENT: Property = Property::signed("exponent", "", "b");
pub(crate) const LAW: Law = Law::new("power-law", "power law", "y = a x^b", &[COEFFICIENT, EXPONENT]);

/// ln y at ln x.
pub(crate) fn log_at<N: Scalar>([coefficient, exponent]: [N; 2], log_x: f64) -> N {
    coefficient.ln() + exponent * log_x
}

pub(crate) fn at(values: &[f64], x: f64) -> f64 {
    log_at(arguments(values), x.ln()).exp()
}
