//! Springs and dashpots in series, in linear shear.
//!
//! ```text
//! J*(ω) = 1/(G + iωη) + 1/G_s + 1/(iωη_s)        J(t) = (1 − e^(−tG/η))/G + 1/G_s + t/η_s
//! ```
//!
//! Kelvin–Voigt is the first term, Maxwell the last two, the standard solid the first two, and Burgers all three. They
//! hold at strains small enough that the moduli do not depend on them.

use nalgebra::Complex;

/// Which elements there are. Their parameters come in the order G, η, G_s, η_s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Network {
    pub(crate) kelvin_voigt: bool,
    pub(crate) spring: bool,
    pub(crate) dashpot: bool,
}

impl Network {
    fn series_start(&self) -> usize {
        2 * usize::from(self.kelvin_voigt)
    }

    /// G′ + iG″, and its derivative by each parameter.
    pub(crate) fn modulus(&self, values: &[f64], angular_frequency: f64) -> (Complex<f64>, [Complex<f64>; 4]) {
        let (rate, first) = (Complex::new(0.0, angular_frequency), self.series_start());
        let (mut compliance, mut slopes) = (Complex::ZERO, [Complex::ZERO; 4]);
        if self.kelvin_voigt {
            compliance = (values[0] + rate * values[1]).inv();
            slopes[..2].copy_from_slice(&[compliance * compliance, compliance * compliance * rate]);
        }
        if self.spring {
            compliance += 1.0 / values[first];
            slopes[first] = values[first].powi(-2).into();
        }
        if self.dashpot {
            compliance += (rate * values[first + 1]).inv();
            slopes[first + 1] = (rate * values[first + 1].powi(2)).inv();
        }
        let modulus = compliance.inv();
        (modulus, slopes.map(|slope| slope * modulus * modulus))
    }

    /// Fills in the strain at each sample, and its gradient, a row per sample. Each interval of `history` holds its
    /// stress for its duration; stepping from one to the next superposes the steps of stress exactly.
    pub(crate) fn creep(&self, values: &[f64], history: &[Loading], strains: &mut [f64], jacobian: &mut [f64]) {
        let first = self.series_start();
        // The stress in the Kelvin–Voigt spring, its derivative by the rate G/η, and ∫σ dt.
        let (mut retarded, mut by_rate, mut impulse) = (0.0, 0.0, 0.0);
        for ((loading, strain), gradient) in history.iter().zip(strains).zip(jacobian.chunks_exact_mut(values.len())) {
            *strain = 0.0;
            impulse += loading.stress * loading.duration;
            if self.kelvin_voigt {
                let (modulus, rate) = (values[0], values[0] / values[1]);
                let change = (-rate * loading.duration).exp_m1();
                by_rate = (by_rate - (retarded - loading.stress) * loading.duration) * (1.0 + change);
                retarded += (retarded - loading.stress) * change;
                *strain = retarded / modulus;
                gradient[..2]
                    .copy_from_slice(&[(by_rate * rate - retarded) / modulus.powi(2), -by_rate / values[1].powi(2)]);
            }
            for (present, index, load) in [(self.spring, first, loading.stress_now), (self.dashpot, first + 1, impulse)]
            {
                if present {
                    *strain += load / values[index];
                    gradient[index] = -load / values[index].powi(2);
                }
            }
        }
    }
}

/// The interval that ends at one sample.
#[derive(Clone, Copy)]
pub(crate) struct Loading {
    pub(crate) duration: f64,
    pub(crate) stress: f64,
    /// The stress at the sample itself, which differs if it steps just then.
    pub(crate) stress_now: f64,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, assert_gradient};

    const BURGERS: Network = Network { kelvin_voigt: true, spring: true, dashpot: true };
    const VALUES: [f64; 4] = [2.0, 6.0, 5.0, 40.0];

    #[test]
    fn moduli_match_the_textbook_and_their_gradients() {
        let (maxwell, _) = Network { kelvin_voigt: false, ..BURGERS }.modulus(&[5.0, 10.0], 1.5);
        assert_close(maxwell.re, 5.0 * 9.0 / 10.0, 1e-13);
        assert_close(maxwell.im, 5.0 * 3.0 / 10.0, 1e-13);
        assert_gradient(
            |values, gradient| {
                let (modulus, slopes) = BURGERS.modulus(values, 0.7);
                gradient.copy_from_slice(&slopes.map(|slope| slope.re + 2.0 * slope.im));
                modulus.re + 2.0 * modulus.im
            },
            &VALUES,
        );
    }

    #[test]
    fn recovery_is_the_superposition_of_two_steps() {
        let history = [(1.0, 3.0), (3.0, 3.0), (2.0, 0.0)].map(|(duration, stress)| Loading {
            duration,
            stress,
            stress_now: stress,
        });
        let last = |values: &[f64], gradient: &mut [f64]| {
            let (mut strains, mut jacobian) = ([0.0; 3], [0.0; 12]);
            BURGERS.creep(values, &history, &mut strains, &mut jacobian);
            gradient.copy_from_slice(&jacobian[8..]);
            strains[2]
        };
        let compliance = |time: f64| (1.0 - (-time / 3.0).exp()) / 2.0 + 0.2 + time / 40.0;
        assert_close(last(&VALUES, &mut [0.0; 4]), 3.0 * (compliance(6.0) - compliance(2.0)), 1e-13);
        assert_gradient(last, &VALUES);
    }
}
