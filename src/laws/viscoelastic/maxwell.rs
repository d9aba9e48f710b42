//! Maxwell: a spring and a dashpot in series. A liquid with one relaxation time.

use super::formula::Springs;
use super::network::Network;
use super::properties::{
    EQUILIBRIUM, INSTANTANEOUS, LONGEST_TIME, RELAXATION_TIME, SERIES_MODULUS, SERIES_VISCOSITY, derived, none,
};
use super::response::{Element, Response};
use crate::laws::law::Law;
use crate::numerics::dual::Scalar;

pub(crate) struct Maxwell;

impl Springs<2> for Maxwell {
    const LAW: &Law = &Law::new("maxwell", "Maxwell", "1/G̃ = 1/G_s + 1/(sη_s)", &[SERIES_MODULUS, SERIES_VISCOSITY])
        .deriving(&[
            RELAXATION_TIME,
            derived(INSTANTANEOUS, |law| law[SERIES_MODULUS]),
            none(EQUILIBRIUM),
            derived(LONGEST_TIME, RELAXATION_TIME.formula),
        ]);

    fn network<N: Scalar>([spring, dashpot]: [N; 2]) -> Network<N> {
        Network::EMPTY.with_spring(spring).with_dashpot(dashpot)
    }

    fn starts(response: &Response) -> Vec<[f64; 2]> {
        let guesses = response.guesses([Element::Spring, Element::Dashpot]);
        guesses.map(|(_, values)| values).collect()
    }
}
