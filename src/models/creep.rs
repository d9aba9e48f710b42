//! The strain of springs and dashpots under steps of stress.
//!
//! ```text
//! J(t) = (1 − e^(−tG/η))/G + 1/G_s + t/η_s
//! ```
//!
//! Each interval holds its stress for its duration, so stepping from one to the next superposes the steps exactly.

use crate::laws::viscoelastic::{Delayed, Network};
use crate::numerics::dual::Scalar;

/// The interval that ends at one sample.
#[derive(Clone, Copy)]
pub(crate) struct Loading {
    pub(crate) duration: f64,
    pub(crate) stress: f64,
    /// The stress at the sample itself, which differs if it steps just then.
    pub(crate) stress_now: f64,
}

/// At the end of each interval.
pub(crate) fn strains<N: Scalar>(network: Network<N>, history: &[Loading]) -> impl Iterator<Item = N> {
    let delayed = network.delayed.map(|Delayed { modulus, viscosity }| (modulus.recip(), modulus / viscosity));
    let [instant, fluidity] =
        [network.spring, network.dashpot].map(|element| element.map_or(N::zero(), |value| value.recip()));
    // The stress in the delayed element's spring, and ∫σ dt.
    let (mut retarded, mut impulse) = (N::zero(), 0.0);
    history.iter().map(move |loading| {
        impulse += loading.stress * loading.duration;
        let strain = instant * loading.stress_now + fluidity * impulse;
        let Some((compliance, rate)) = delayed else { return strain };
        retarded += (retarded - loading.stress) * (-rate * loading.duration).exp_m1();
        strain + retarded * compliance
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn recovery_is_the_superposition_of_two_steps() {
        let history = [(1.0, 3.0), (3.0, 3.0), (2.0, 0.0)].map(|(duration, stress)| Loading {
            duration,
            stress,
            stress_now: stress,
        });
        let burgers =
            Network { delayed: Some(Delayed { modulus: 2.0, viscosity: 6.0 }), spring: Some(5.0), dashpot: Some(40.0) };
        let compliance = |time: f64| (1.0 - (-time / 3.0).exp()) / 2.0 + 0.2 + time / 40.0;
        assert_close(strains(burgers, &history).last().unwrap(), 3.0 * (compliance(6.0) - compliance(2.0)), 1e-13);
    }
}
