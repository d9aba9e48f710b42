//! The power law of Ostwald and de Waele. It has no plateau, so it holds only over the rates that were measured.

use super::curve::Curve;
use super::formula::{Flow, Rate};
use super::properties::{CONSISTENCY, INDEX};
use crate::laws::law::Law;
use crate::numerics::dual::Scalar;
use crate::statistics::Line;

pub(crate) struct PowerLaw;

impl Flow<2> for PowerLaw {
    const LAW: &Law = &Law::new("power-law", "power-law", "μ = K γ̇^(n−1)", &[CONSISTENCY, INDEX]);

    #[inline(always)]
    fn viscosity<N: Scalar>([consistency, index]: [N; 2], rate: Rate) -> N {
        consistency * ((index - 1.0) * rate.log).exp()
    }

    fn starts(curve: &Curve) -> Vec<[f64; 2]> {
        let line = Line::of(&curve.log_rates, &curve.log_viscosities);
        vec![[line.at(0.0).exp(), 1.0 + line.slope]]
    }
}
