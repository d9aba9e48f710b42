//! Bingham: a constant plastic viscosity above a yield stress. It says nothing of the solid below that stress.

use super::properties::{PLASTIC_VISCOSITY, YIELD_STRESS};
use super::{Curve, Flow, Rate};
use crate::laws::Law;
use crate::numerics::dual::Scalar;
use crate::statistics::mean;

pub(crate) struct Bingham;

impl Flow<2> for Bingham {
    const LAW: &Law = &Law::new("bingham", "Bingham", "μ = τ_y/γ̇ + μ_p", &[YIELD_STRESS, PLASTIC_VISCOSITY]);

    fn viscosity<N: Scalar>([yield_stress, plastic_viscosity]: [N; 2], rate: Rate) -> N {
        yield_stress * rate.inverse() + plastic_viscosity
    }

    fn starts(curve: &Curve) -> Vec<[f64; 2]> {
        let starts = curve.above_yield().map(|(yield_stress, flowing)| {
            let log_viscosities: Vec<f64> = flowing.map(|(log_rate, log_stress)| log_stress - log_rate).collect();
            [yield_stress, mean(&log_viscosities).exp()]
        });
        starts.collect()
    }
}
