//! Burgers: Kelvin–Voigt in series with Maxwell. A liquid with an instant and a delayed elasticity.

use super::formula::Springs;
use super::network::Network;
use super::properties::{
    EQUILIBRIUM, INSTANTANEOUS, LONGEST_TIME, RELAXATION_TIME, RETARDATION_TIME, SERIES_MODULUS, SERIES_VISCOSITY,
    SHEAR_MODULUS, VISCOSITY, derived, none,
};
use super::response::{Element, Response};
use crate::laws::Values;
use crate::laws::law::Law;
use crate::numerics::dual::Scalar;

pub(crate) struct Burgers;

impl Springs<4> for Burgers {
    const LAW: &Law = &Law::new(
        "burgers",
        "Burgers",
        "1/G̃ = 1/(G + sη) + 1/G_s + 1/(sη_s)",
        &[SHEAR_MODULUS, VISCOSITY, SERIES_MODULUS, SERIES_VISCOSITY],
    )
    .deriving(&[
        RETARDATION_TIME,
        RELAXATION_TIME,
        derived(INSTANTANEOUS, |law| law[SERIES_MODULUS]),
        none(EQUILIBRIUM),
        derived(LONGEST_TIME, slower_mode),
    ]);

    fn network<N: Scalar>([modulus, viscosity, spring, dashpot]: [N; 4]) -> Network<N> {
        Network::EMPTY.with_delayed(modulus, viscosity).with_spring(spring).with_dashpot(dashpot)
    }

    fn starts(response: &Response) -> Vec<[f64; 4]> {
        let guesses = response.guesses([Element::Delayed, Element::Spring, Element::Dashpot]);
        guesses.map(|(time, [modulus, spring, dashpot])| [modulus, modulus * time, spring, dashpot]).collect()
    }
}

/// The poles of G̃ are at s = −1/τ, with τ² − (η/G + η_s/G + η_s/G_s) τ + (η/G)(η_s/G_s) = 0.
fn slower_mode(law: Values) -> f64 {
    let (delayed, flowing) = (law[VISCOSITY] / law[SHEAR_MODULUS], law[SERIES_VISCOSITY] / law[SERIES_MODULUS]);
    let sum = delayed + flowing + law[SERIES_VISCOSITY] / law[SHEAR_MODULUS];
    0.5 * (sum + (sum * sum - 4.0 * delayed * flowing).sqrt())
}
