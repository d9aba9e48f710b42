//! The standard linear solid: Kelvin–Voigt in series with a spring, which gives it an instant response.

use super::formula::Springs;
use super::network::Network;
use super::properties::{
    EQUILIBRIUM, INSTANTANEOUS, LONGEST_TIME, RETARDATION_TIME, SERIES_MODULUS, SHEAR_MODULUS, VISCOSITY, derived,
};
use super::response::{Element, Response};
use crate::laws::law::Law;
use crate::numerics::dual::Scalar;

pub(crate) struct StandardSolid;

impl Springs<3> for StandardSolid {
    const LAW: &Law = &Law::new(
        "standard-solid",
        "standard solid",
        "1/G̃ = 1/(G + sη) + 1/G_s",
        &[SHEAR_MODULUS, VISCOSITY, SERIES_MODULUS],
    )
    // In a solid that hardly relaxes, G is many times either modulus.
    .led_by(&[EQUILIBRIUM, INSTANTANEOUS, LONGEST_TIME])
    .deriving(&[
        RETARDATION_TIME,
        derived(INSTANTANEOUS, |law| law[SERIES_MODULUS]),
        derived(EQUILIBRIUM, |law| (law[SHEAR_MODULUS].recip() + law[SERIES_MODULUS].recip()).recip()),
        derived(LONGEST_TIME, |law| law[VISCOSITY] / (law[SHEAR_MODULUS] + law[SERIES_MODULUS])),
    ]);

    fn network<N: Scalar>([modulus, viscosity, spring]: [N; 3]) -> Network<N> {
        Network::EMPTY.with_delayed(modulus, viscosity).with_spring(spring)
    }

    fn starts(response: &Response) -> Vec<[f64; 3]> {
        let guesses = response.guesses([Element::Delayed, Element::Spring]);
        guesses.map(|(time, [modulus, spring])| [modulus, modulus * time, spring]).collect()
    }
}
