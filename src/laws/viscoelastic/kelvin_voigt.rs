//! Kelvin–Voigt: a spring beside a dashpot. A solid with no instant response, as Noel et al. 2017 take the tongue to be.

use super::formula::Springs;
use super::network::Network;
use super::properties::{
    EQUILIBRIUM, INSTANTANEOUS, LONGEST_TIME, RETARDATION_TIME, SHEAR_MODULUS, VISCOSITY, derived, none,
};
use super::response::{Element, Response};
use crate::laws::law::Law;
use crate::numerics::dual::Scalar;

pub(crate) struct KelvinVoigt;

impl Springs<2> for KelvinVoigt {
    const LAW: &Law = &Law::new("kelvin-voigt", "Kelvin–Voigt", "G̃ = G + sη", &[SHEAR_MODULUS, VISCOSITY]).deriving(&[
        RETARDATION_TIME,
        none(INSTANTANEOUS),
        derived(EQUILIBRIUM, |law| law[SHEAR_MODULUS]),
        none(LONGEST_TIME),
    ]);

    fn network<N: Scalar>([modulus, viscosity]: [N; 2]) -> Network<N> {
        Network::EMPTY.with_delayed(modulus, viscosity)
    }

    fn starts(response: &Response) -> Vec<[f64; 2]> {
        let guesses = response.guesses([Element::Delayed]);
        guesses.map(|(time, [modulus])| [modulus, modulus * time]).collect()
    }
}
