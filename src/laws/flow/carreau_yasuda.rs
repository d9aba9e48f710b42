//! Carreau–Yasuda: two plateaus, a power law between them, and a bend of any width. Noel et al. 2017 fit it to saliva.

use super::curve::Curve;
use super::formula::{Flow, Rate, by_dual_numbers};
use super::plateaus::{Guess, bend, between, starts};
use super::properties::{CRITICAL_RATE, INFINITE_SHEAR, THINNING_INDEX, WIDTH, ZERO_SHEAR};
use crate::laws::law::Law;
use crate::numerics::dual::Scalar;

pub(crate) struct CarreauYasuda;

impl Flow<5> for CarreauYasuda {
    const LAW: &Law = &Law::new(
        "carreau-yasuda",
        "Carreau–Yasuda",
        "μ = μ∞ + (μ₀ − μ∞) [1 + (γ̇/γ̇c)^a]^((n−1)/a)",
        &[ZERO_SHEAR, INFINITE_SHEAR, CRITICAL_RATE, WIDTH, THINNING_INDEX],
    )
    .after("Yasuda et al. 1981");

    #[inline(always)]
    fn viscosity<N: Scalar>([zero, infinite, critical, width, index]: [N; 5], rate: Rate) -> N {
        between(zero, infinite, (bend(rate, critical, width) * ((index - 1.0) / width)).exp())
    }

    fn starts(curve: &Curve) -> Vec<[f64; 5]> {
        starts::<Self, _>(curve, |Guess { zero, infinite, critical, index }| [zero, infinite, critical, 1.5, index])
    }

    /// By hand, since batches of flow curves spend much of their time here and it is twice as fast as by dual numbers.
    /// Each exponential and logarithm has a loop of its own, in which the processor need not wait for the one before.
    fn log_viscosities(values: [f64; 5], rates: &[Rate], logs: &mut [f64], gradients: &mut [[f64; 5]]) {
        let [zero, infinite, critical, width, index] = values;
        if infinite > zero {
            return by_dual_numbers::<Self, 5>(values, rates, logs, gradients);
        }
        let (log_critical, exponent) = (critical.ln(), (index - 1.0) / width);
        let power = |rate: &Rate| (rate.log - log_critical) * width;
        // Until the last loop, a row's gradient holds what has been worked out for it.
        for (rate, [small, ..]) in rates.iter().zip(&mut *gradients) {
            *small = (-power(rate).abs()).exp();
        }
        for (rate, [small, bend, ..]) in rates.iter().zip(&mut *gradients) {
            *bend = power(rate).max(0.0) + (*small + 1.0).ln();
        }
        for [_, bend, share, ..] in &mut *gradients {
            *share = (*bend * exponent).exp();
        }
        for ((rate, log), gradient) in rates.iter().zip(logs).zip(gradients) {
            let ([small, bend, share, ..], power) = (*gradient, power(rate));
            let (excess, steepness) =
                ((zero - infinite) * share, if power > 0.0 { 1.0 } else { small } / (1.0 + small));
            let slopes = [
                share,
                1.0 - share,
                excess * steepness * ((1.0 - index) / critical),
                excess * (steepness * power - bend) * (exponent / width),
                excess * bend * width.recip(),
            ];
            let inverse = (infinite + excess).recip();
            (*log, *gradient) = ((infinite + excess).ln(), slopes.map(|slope| slope * inverse));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]
        #[test]
        fn the_slopes_by_hand_are_those_of_dual_numbers(
            [zero, critical, rate] in prop::array::uniform3(-15.0..15.0f64),
            (share, width, index) in (0.0..1.2f64, 0.1..10.0f64, 0.0..1.0f64),
        ) {
            let values = [zero.exp(), share.powi(4) * zero.exp(), critical.exp(), width, index];
            let rates = [Rate::from_log(rate), Rate::from_log(critical)];
            let [(logs, gradients), (exact_logs, exact)] =
                [CarreauYasuda::log_viscosities, by_dual_numbers::<CarreauYasuda, 5>].map(|fill| {
                    let (mut logs, mut gradients) = ([0.0; 2], [[0.0; 5]; 2]);
                    fill(values, &rates, &mut logs, &mut gradients);
                    (logs, gradients)
                });
            for row in 0..2 {
                prop_assert!((logs[row] - exact_logs[row]).abs() < 1e-11);
                for own in 0..5 {
                    prop_assert!(((gradients[row][own] - exact[row][own]) * values[own]).abs() < 1e-10);
                }
            }
        }
    }
}
