//! Casson: the roots of the yield stress and of the viscous stress add. It is the standard for chocolate and for blood.

use super::properties::{PLASTIC_VISCOSITY, YIELD_STRESS};
use super::{Curve, Flow, Rate};
use crate::laws::Law;
use crate::numerics::dual::Scalar;

pub(crate) struct Casson;

impl Flow<2> for Casson {
    const LAW: &Law = &Law::new("casson", "Casson", "√μ = √(τ_y/γ̇) + √μ_p", &[YIELD_STRESS, PLASTIC_VISCOSITY]);

    fn viscosity<N: Scalar>([yield_stress, plastic_viscosity]: [N; 2], rate: Rate) -> N {
        /// Keeps the root's slope finite at a yield stress of zero, as a share of the viscosity.
        const TINY: f64 = 1e-18;
        ((yield_stress * rate.inverse() + plastic_viscosity * TINY).sqrt() + plastic_viscosity.sqrt()).powi(2)
    }

    fn starts(curve: &Curve) -> Vec<[f64; 2]> {
        [0.9, 0.5, 0.05].map(|share| [share * curve.least_stress, 0.7 * curve.least_viscosity]).into()
    }
}
