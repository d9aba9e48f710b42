//! Viscosity μ (Pa s) against shear rate γ̇ (1/s), in steady shear.
//!
//! ```text
//! Carreau–Yasuda     μ = μ∞ + (μ₀ − μ∞) [1 + (γ̇/γ̇c)^a]^((n−1)/a)     Carreau: a = 2. Cross: a = 1 − n.
//! Herschel–Bulkley   μ = τ_y/γ̇ + K γ̇^(n−1)                            Power law: τ_y = 0. Newtonian: n = 1 too.
//! ```
//!
//! None has memory or elasticity. Noel et al. 2017 fit the first to frog saliva.

use crate::numerics::roots::root;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Law {
    /// μ₀, μ∞, γ̇c, a, n.
    CarreauYasuda,
    /// μ₀, μ∞, γ̇c, n.
    Cross,
    /// K, n, τ_y.
    HerschelBulkley,
    /// K, n.
    Power,
    /// μ.
    Newtonian,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fluid {
    law: Law,
    values: [f64; 5],
    log_critical_rate: f64,
}

impl Fluid {
    /// `parameters` are in the order given at [`Law`].
    pub(crate) fn new(law: Law, parameters: &[f64]) -> Self {
        let mut values = [0.0; 5];
        values[..parameters.len()].copy_from_slice(parameters);
        if law == Law::Cross {
            (values[3], values[4]) = (1.0 - values[3], values[3]);
        }
        Self { law, values, log_critical_rate: values[2].ln() }
    }

    /// The shear rate at which thinning sets in, for the laws that have one.
    pub(crate) fn critical_rate(&self) -> Option<f64> {
        matches!(self.law, Law::CarreauYasuda | Law::Cross).then_some(self.values[2])
    }

    pub(crate) fn viscosity(&self, rate: f64) -> f64 {
        self.viscosity_and_gradient(rate.ln(), &mut [0.0; 5])
    }

    /// μ at ln γ̇, and in `gradient` its derivative by each parameter.
    pub(crate) fn viscosity_and_gradient(&self, log_rate: f64, gradient: &mut [f64]) -> f64 {
        if self.law == Law::Newtonian {
            gradient[0] = 1.0;
            return self.values[0];
        }
        if matches!(self.law, Law::Power | Law::HerschelBulkley) {
            let [consistency, index, yield_stress, ..] = self.values;
            let power = ((index - 1.0) * log_rate).exp();
            gradient[..2].copy_from_slice(&[power, consistency * power * log_rate]);
            if self.law == Law::Power {
                return consistency * power;
            }
            gradient[2] = (-log_rate).exp();
            return consistency * power + yield_stress * gradient[2];
        }
        let [zero, infinite, critical, width, index] = self.values;
        let reduced = log_rate - self.log_critical_rate;
        // ln(1 + eˣ) and eˣ/(1 + eˣ), in forms that cannot overflow.
        let small = (-(width * reduced).abs()).exp();
        let softened = (width * reduced).max(0.0) + (1.0 + small).ln();
        let share = if width * reduced > 0.0 { 1.0 } else { small } / (1.0 + small);
        let power = if self.law == Law::Cross { -1.0 } else { (index - 1.0) / width };
        let thinning = (power * softened).exp();
        // μ∞ cannot exceed μ₀: beyond that the fluid is Newtonian.
        let excess = (zero - infinite).max(0.0) * thinning;
        gradient[..2].copy_from_slice(&if infinite <= zero { [thinning, 1.0 - thinning] } else { [1.0, 0.0] });
        gradient[2] = -excess * power * share * width / critical;
        if self.law == Law::Cross {
            gradient[3] = excess * share * reduced;
        } else {
            gradient[3..5]
                .copy_from_slice(&[excess * power * (share * reduced - softened / width), excess * softened / width]);
        }
        infinite.min(zero) + excess
    }

    pub(crate) fn stress(&self, rate: f64) -> f64 {
        self.viscosity(rate) * rate
    }

    /// The shear rate that carries `stress`, but no more than `cap`. Stress never falls with rate, so there is one root.
    pub(crate) fn rate_under(&self, stress: f64, cap: f64) -> f64 {
        /// Below e to this power times the cap, the fluid is at rest.
        const AT_REST: f64 = -60.0;
        /// The span of ln γ̇ that is tried first, and the error allowed in it, which is far below an integrator's.
        const CLOSE: f64 = 5.0;
        const TOLERANCE: f64 = 1e-11;
        let excess = |log_rate: f64| (self.viscosity_and_gradient(log_rate, &mut [0.0; 5]) / stress).ln() + log_rate;
        let (highest, beyond) = (cap.ln(), excess(cap.ln()));
        if stress <= 0.0 {
            return 0.0;
        } else if beyond <= 0.0 {
            return cap;
        }
        // Most fluids are thinnest at the cap, which then bounds the rate closely from above, and often from below.
        let near = highest - beyond;
        root(near - CLOSE, near + TOLERANCE, TOLERANCE, excess)
            .or_else(|| root(highest + AT_REST, highest, TOLERANCE, excess))
            .map_or(0.0, f64::exp)
    }
}

/// The saliva that the reference values assume.
#[cfg(test)]
pub(super) fn saliva() -> Fluid {
    Fluid::new(Law::CarreauYasuda, &[70.0, 1.0, 2.0, 2.0, 0.2])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, assert_gradient};

    const CASES: [(Law, &[f64]); 5] = [
        (Law::CarreauYasuda, &[70.0, 1.0, 2.0, 1.3, 0.2]),
        (Law::Cross, &[70.0, 1.0, 2.0, 0.2]),
        (Law::HerschelBulkley, &[3.0, 0.6, 5.0]),
        (Law::Power, &[3.0, 0.6]),
        (Law::Newtonian, &[3.0]),
    ];

    #[test]
    fn each_law_matches_its_formula() {
        let expected = [
            1.0 + 69.0 * (1.0 + 4f64.powf(1.3)).powf(-0.8 / 1.3),
            1.0 + 69.0 / (1.0 + 4f64.powf(0.8)),
            5.0 / 8.0 + 3.0 * 8f64.powf(-0.4),
            3.0 * 8f64.powf(-0.4),
            3.0,
        ];
        for ((law, parameters), expected) in CASES.into_iter().zip(expected) {
            assert_close(Fluid::new(law, parameters).viscosity(8.0), expected, 1e-13);
        }
    }

    #[test]
    fn gradients_and_inverses_are_exact() {
        for ((law, parameters), rate) in CASES.into_iter().flat_map(|case| [0.1, 30.0].map(|rate: f64| (case, rate))) {
            assert_gradient(
                |values, gradient| Fluid::new(law, values).viscosity_and_gradient(rate.ln(), gradient),
                parameters,
            );
            let fluid = Fluid::new(law, parameters);
            assert_close(fluid.rate_under(fluid.stress(rate), 100.0), rate, 1e-9);
        }
    }
}
