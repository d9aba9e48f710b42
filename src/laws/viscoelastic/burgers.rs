//! Burgers: Kelvin–Voigt in series with Maxwell. A liquid with an instant and a delayed elasticity.

use super::formula::Viscoelastic;
use super::network::Network;
use super::properties::{
    RELAXATION_TIME, RETARDATION_TIME, SERIES_MODULUS, SERIES_VISCOSITY, SHEAR_MODULUS, VISCOSITY,
};
use super::response::{Element, Response};
use crate::laws::law::Law;
use crate::numerics::dual::Scalar;

pub(crate) struct Burgers;

impl Viscoelastic<4> for Burgers {
    const LAW: &Law = &Law::new(
        "burgers",
        "Burgers",
        "1/G̃ = 1/(G + sη) + 1/G_s + 1/(sη_s)",
        &[SHEAR_MODULUS, VISCOSITY, SERIES_MODULUS, SERIES_VISCOSITY],
    )
    .deriving(&[RETARDATION_TIME, RELAXATION_TIME]);

    fn network<N: Scalar>([modulus, viscosity, spring, dashpot]: [N; 4]) -> Network<N> {
        Network::EMPTY.with_delayed(modulus, viscosity).with_spring(spring).with_dashpot(dashpot)
    }

    fn starts(response: &Response) -> Vec<[f64; 4]> {
        let guesses = response.guesses([Element::Delayed, Element::Spring, Element::Dashpot]);
        guesses.map(|(time, [modulus, spring, dashpot])| [modulus, modulus * time, spring, dashpot]).collect()
    }
}
