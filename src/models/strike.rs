//! Prey of mass m on a Kelvin–Voigt epithelium whose base follows a sinusoid (Noel et al. 2017).
//!
//! ```text
//! m δ̈ + c δ̇ + k δ = m A ω² sin ωt,  from rest        F = k δ + c δ̇
//! ```
//!
//! Linear at any stretch, and without gravity. The forcing joins the state as two more variables, and the matrix
//! exponential then steps the whole exactly: no damping or resonance is a special case.

use super::Unsolved;
use super::convolution::{Node, contour};
use crate::laws::viscoelastic::{Laplace, Material};
use nalgebra::{Complex, Matrix4, Vector4};

/// Steps in all, and per period of the fastest oscillation. Peaks and work then err by less than 10⁻⁵.
const LEAST_STEPS: usize = 2000;
const STEPS_PER_PERIOD: f64 = 200.0;
const MOST_STEPS: f64 = 2e6;
const TOO_LONG: &str = "the duration holds more than 10,000 oscillations; shorten `duration`";

#[derive(Clone, Copy)]
pub(crate) struct Strike {
    pub(crate) mass: f64,
    pub(crate) stiffness: f64,
    pub(crate) damping: f64,
    pub(crate) amplitude: f64,
    pub(crate) angular_frequency: f64,
    pub(crate) duration: f64,
}

/// At even steps from 0 to the duration.
pub(crate) struct Response {
    pub(crate) stretch: Vec<f64>,
    pub(crate) force: Vec<f64>,
    /// ∫F dδ so far.
    pub(crate) work: Vec<f64>,
}

impl Strike {
    pub(crate) fn acceleration(&self) -> f64 {
        self.amplitude * self.angular_frequency.powi(2)
    }

    pub(crate) fn respond(&self) -> Result<Response, Unsolved> {
        let fastest = (self.stiffness / self.mass).sqrt().max(self.angular_frequency);
        let needed = STEPS_PER_PERIOD * fastest * self.duration / std::f64::consts::TAU;
        let omega = self.angular_frequency;
        let (spring, dashpot) = (self.stiffness / (self.mass * omega * omega), self.damping / (self.mass * omega));
        if !(needed <= MOST_STEPS && (spring + dashpot).is_finite()) {
            return Err(Unsolved(TOO_LONG.into()));
        }
        let steps = steps(needed);
        // The state is δ/A, δ̇/(Aω), sin ωt and cos ωt, against ωt.
        let system =
            Matrix4::new(0.0, 1.0, 0.0, 0.0, -spring, -dashpot, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -1.0, 0.0);
        let step = (system * (omega * self.duration / steps as f64)).exp();
        let states =
            std::iter::successors(Some(Vector4::new(0.0, 0.0, 0.0, 1.0)), |state| Some(step * state)).take(steps + 1);
        let (stretch, force): (Vec<f64>, Vec<f64>) = states
            .map(|state| {
                let [stretch, rate, ..]: [f64; 4] = state.into();
                (self.amplitude * stretch, self.mass * self.acceleration() * (spring * stretch + dashpot * rate))
            })
            .unzip();
        Ok(Response::new(stretch, force))
    }

    /// The same on any material, where F = `geometry` ∫ G(t − u) dδ(u) takes the place of stiffness and damping.
    ///
    /// The trapezoid rule steps the momentum, with the force exact for a speed that runs straight over each step.
    pub(crate) fn respond_on(&self, material: &Material, geometry: f64) -> Result<Response, Unsolved> {
        let omega = self.angular_frequency;
        let fastest = (0..8)
            .fold(omega, |rate, _| (geometry * material.modulus(Laplace::at(rate)).re / self.mass).sqrt().max(omega));
        let needed = STEPS_PER_PERIOD * fastest * self.duration / std::f64::consts::TAU;
        if needed.is_nan() || needed > MOST_STEPS {
            return Err(Unsolved(TOO_LONG.into()));
        }
        let steps = steps(needed);
        let step = self.duration / steps as f64;
        let node = |Node { at, weight }: Node| {
            (weight * material.modulus(at) * geometry / (at.s * at.s), (at.s * step).exp(), (at.s * step).inv())
        };
        let nodes: Vec<_> = contour(step, self.duration).into_iter().map(node).collect();
        let resistance: f64 = nodes.iter().map(|(coefficient, decay, ramp)| (coefficient * decay * ramp).re).sum();
        let (mut states, mut speed) = (vec![Complex::from(0.0); nodes.len()], 0.0);
        let (mut stretch, mut force) = (vec![0.0], vec![0.0]);
        let drive = |index: usize| self.mass * self.acceleration() * (omega * step * index as f64).sin();
        for index in 0..steps {
            let remembered: f64 = nodes
                .iter()
                .zip(&states)
                .map(|((coefficient, decay, _), state)| (coefficient * decay * state).re)
                .sum();
            let gain =
                (drive(index) + drive(index + 1) - force[index] - remembered) / (2.0 * self.mass / step + resistance);
            nodes
                .iter()
                .zip(&mut states)
                .for_each(|((_, decay, ramp), state)| *state = (*state + ramp * gain) * decay - ramp * gain);
            stretch.push(stretch[index] + step * (speed + 0.5 * gain));
            force.push(remembered + resistance * gain);
            speed += gain;
        }
        Ok(Response::new(stretch, force))
    }
}

fn steps(needed: f64) -> usize {
    LEAST_STEPS * (needed / LEAST_STEPS as f64).ceil().max(1.0) as usize
}

impl Response {
    fn new(stretch: Vec<f64>, force: Vec<f64>) -> Self {
        let mut work = vec![0.0];
        for index in 0..stretch.len() - 1 {
            work.push(work[index] + 0.5 * (force[index] + force[index + 1]) * (stretch[index + 1] - stretch[index]));
        }
        Self { stretch, force, work }
    }
}

pub(crate) struct Peak {
    pub(crate) value: f64,
    pub(crate) index: usize,
}

/// The greatest value of an evenly sampled smooth series, refined by a parabola.
pub(crate) fn peak(values: &[f64]) -> Peak {
    let index = (0..values.len()).fold(0, |best, index| if values[index] > values[best] { index } else { best });
    let value = match values.get(index.wrapping_sub(1)..index + 2) {
        Some(&[before, top, after]) => top + (after - before).powi(2) / (8.0 * (2.0 * top - before - after)),
        _ => values[index],
    };
    Peak { value, index }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    const FROG: Strike = Strike {
        mass: 5e-4,
        stiffness: 22.0,
        damping: 0.23,
        amplitude: 120.0 / 5625.0,
        angular_frequency: 75.0,
        duration: std::f64::consts::PI / 75.0,
    };

    #[test]
    fn the_references_are_met_at_every_damping_and_at_resonance() {
        let cases = [
            (FROG, 0.064_105_7, 2.35692e-3),
            (Strike { damping: 0.0, ..FROG }, 0.093_062_5, 4.23011e-3),
            (Strike { damping: 2.0 * (22.0 * 5e-4f64).sqrt(), ..FROG }, 0.064_575_3, 2.43100e-3),
            (Strike { damping: 0.0, stiffness: 5e-4 * 5625.0, ..FROG }, 0.094_247_8, 33.5103e-3),
            // Under heavy damping the prey moves with the base, and the spring hardly stretches.
            (Strike { damping: 1e5, ..FROG }, 0.06, 2.0 * 0.06 / (1e5 * 75.0)),
        ];
        for (strike, force, stretch) in cases {
            let response = strike.respond().unwrap();
            assert_close(peak(&response.force).value, force, 1e-5);
            assert_close(peak(&response.stretch).value, stretch, 1e-5);
        }
    }

    #[test]
    fn a_kelvin_voigt_material_is_the_spring_and_the_dashpot() {
        let material = Material::new(crate::laws::viscoelastic::LAWS[0], &[2200.0, 23.0]);
        let response = FROG.respond_on(&material, 0.01).unwrap();
        assert_close(peak(&response.force).value, 0.064_105_7, 1e-4);
        assert_close(peak(&response.stretch).value, 2.35692e-3, 1e-4);
    }

    #[test]
    fn without_damping_the_work_is_the_springs_energy() {
        let response = Strike { damping: 0.0, ..FROG }.respond().unwrap();
        let Peak { value: stretch, index } = peak(&response.stretch);
        assert_close(response.work[index], 11.0 * stretch * stretch, 1e-5);
    }
}
