//! The pad, what drives it, and its state in time.

use crate::models::Unsolved;
use crate::numerics::roots::root;
use std::f64::consts::PI;

/// The range of ε over which the full equation is solved. Below it the asymptotic solution is as exact.
pub(crate) const FULL_RANGE: [f64; 2] = [1e-5, 1e2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    Full,
    Asymptotic,
}

#[derive(Clone, Copy)]
pub(crate) enum Drive {
    /// H′ = speed · tanh(ramp · T).
    Speed {
        speed: f64,
        ramp: f64,
    },
    Force(f64),
}

#[derive(Clone, Copy)]
pub(crate) struct Pad {
    pub(crate) epsilon: f64,
    pub(crate) initial_fraction: f64,
    pub(crate) relaxed_fraction: f64,
    pub(crate) drive: Drive,
}

/// The pad at one time.
pub(crate) struct State {
    pub(super) pad: Pad,
    pub(crate) height: f64,
    pub(crate) speed: f64,
    pub(crate) base_fraction: f64,
    /// Φ and Φ_Ψ against Ψ.
    pub(super) profile: Box<dyn Fn(f64) -> (f64, f64)>,
}

/// The fields at one height within the pad.
pub(crate) struct Layer {
    pub(crate) fraction: f64,
    pub(crate) liquid_velocity: f64,
    pub(crate) solid_velocity: f64,
    pub(crate) pressure: f64,
    pub(crate) stress: f64,
}

pub(crate) struct History {
    pub(super) duration: f64,
    pub(super) state: Box<dyn Fn(f64) -> State>,
}

pub(super) fn leaves_range(time: f64) -> Unsolved {
    Unsolved(format!(
        "the solid fraction reaches 0 or 1 by T = {time:.3e}, where the model ends; use a smaller force, speed or \
         duration"
    ))
}

impl Pad {
    /// H′ at time T, when Φ(0) is `base_fraction`.
    pub(super) fn speed(&self, time: f64, base_fraction: f64) -> f64 {
        match self.drive {
            Drive::Speed { speed, ramp } => speed * (ramp * time).tanh(),
            Drive::Force(force) => 8.0 * (force / PI + base_fraction - self.relaxed_fraction),
        }
    }

    /// The method that will really be used.
    pub(crate) fn method(&self, wanted: Method) -> Result<Method, Unsolved> {
        match wanted {
            Method::Full if self.epsilon > FULL_RANGE[1] * (1.0 + 1e-9) => Err(Unsolved(format!(
                "ε = {:.4e} is above {}, the most that the full solution covers",
                self.epsilon, FULL_RANGE[1]
            ))),
            Method::Full if self.epsilon < FULL_RANGE[0] * (1.0 - 1e-9) => Ok(Method::Asymptotic),
            method => Ok(method),
        }
    }
}

impl State {
    pub(crate) fn contact_force(&self) -> f64 {
        PI * (self.base_fraction - self.pad.relaxed_fraction)
    }

    pub(crate) fn liquid_force(&self) -> f64 {
        -PI / 8.0 * self.speed
    }

    pub(crate) fn external_force(&self) -> f64 {
        if let Drive::Force(force) = self.pad.drive { force } else { -self.contact_force() - self.liquid_force() }
    }

    /// At Ψ = `share`. The pressure is the mean over the area.
    pub(crate) fn layer(&self, share: f64) -> Layer {
        let (fraction, slope) = (self.profile)(share);
        let seepage = slope / (self.pad.epsilon * self.height);
        Layer {
            fraction,
            liquid_velocity: self.speed + seepage / (1.0 - fraction),
            solid_velocity: self.speed - seepage / fraction,
            pressure: -self.speed / 8.0 + self.base_fraction - fraction,
            stress: self.pad.relaxed_fraction - fraction,
        }
    }
}

impl History {
    pub(crate) fn at(&self, time: f64) -> State {
        (self.state)(time)
    }

    /// Times from 0 to the end, crowded at the start, where things change fastest.
    pub(crate) fn times(&self, count: usize) -> Vec<f64> {
        (0..count).map(|index| self.duration * (index as f64 / (count - 1) as f64).powi(2)).collect()
    }

    /// When `quantity` first changes sign. One that only decays to zero, and crosses it by rounding, does not.
    pub(crate) fn zero_time(&self, quantity: fn(&State) -> f64) -> Option<f64> {
        /// Well above the solver's own error.
        const CLEAR: f64 = 1e-5;
        let (start, times) = (quantity(&self.at(0.0)), self.times(50));
        let is_beyond = |time: f64, margin: f64| quantity(&self.at(time)) * start < -margin * start * start;
        let clear = times.iter().position(|&time| is_beyond(time, CLEAR))?;
        let before = times[..clear].iter().rposition(|&time| !is_beyond(time, 0.0))?;
        root(times[before], times[before + 1], 0.0, |time| quantity(&self.at(time)))
    }
}
