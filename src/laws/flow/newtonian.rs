//! One viscosity at every rate.

use super::curve::Curve;
use super::formula::{Flow, Rate};
use crate::laws::law::{Law, Property};
use crate::numerics::dual::Scalar;
use crate::statistics::mean;

const VISCOSITY: Property = Property::positive("viscosity", "Pa s", "Of a Newtonian fluid");

pub(crate) struct Newtonian;

impl Flow<1> for Newtonian {
    const LAW: &Law = &Law::new("newtonian", "Newtonian", "μ is constant", &[VISCOSITY]);

    #[inline(always)]
    fn viscosity<N: Scalar>([viscosity]: [N; 1], _: Rate) -> N {
        viscosity
    }

    fn starts(curve: &Curve) -> Vec<[f64; 1]> {
        vec![[mean(&curve.log_viscosities).exp()]]
    }
}
