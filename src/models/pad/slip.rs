//! The time for which a toe pad holds on a slope (Tulchinsky & Gat 2015, with the sign in eq. 49 corrected).
//!
//! ```text
//! h* = h_r Φ_r/Φ_i        t* = 12 μ r₀² h* / (m h̃³)        ε = (h*/r₀)² h̃³ / (12 k₀ h*)
//! ```
//!
//! With w the weight per toe, F_e = −w cos θ / (m r₀²). The pad slips when
//! Φ(0) falls to Φ_r + w |sin θ| / (μ_s m π r₀²).

use super::{Drive, Method, Pad, asymptotic, full};
use crate::models::{GRAVITY, Slip, Unsolved};
use std::f64::consts::PI;

#[derive(Clone, Copy)]
pub(crate) struct Toe {
    /// The animal's mass over its number of toes.
    pub(crate) mass: f64,
    pub(crate) radius: f64,
    pub(crate) relaxed_height: f64,
    pub(crate) roughness: f64,
    pub(crate) viscosity: f64,
    pub(crate) modulus: f64,
    pub(crate) permeability: f64,
    pub(crate) initial_fraction: f64,
    pub(crate) relaxed_fraction: f64,
    pub(crate) friction: f64,
    pub(crate) slope: f64,
}

impl Toe {
    fn initial_height(&self) -> f64 {
        self.relaxed_height * self.relaxed_fraction / self.initial_fraction
    }

    pub(crate) fn time_scale(&self) -> f64 {
        12.0 * self.viscosity * self.radius.powi(2) * self.initial_height() / (self.modulus * self.roughness.powi(3))
    }

    /// The weight over m r₀².
    fn load(&self) -> f64 {
        self.mass * GRAVITY / (self.modulus * self.radius.powi(2))
    }

    pub(crate) fn pad(&self) -> Pad {
        let epsilon = self.initial_height() * self.roughness.powi(3) / (12.0 * self.permeability * self.radius.powi(2));
        Pad {
            epsilon,
            initial_fraction: self.initial_fraction,
            relaxed_fraction: self.relaxed_fraction,
            drive: Drive::Force(-self.load() * self.slope.cos()),
        }
    }

    /// The compression Φ(0) − Φ_r that friction needs.
    fn needed_compression(&self) -> f64 {
        self.load() * self.slope.sin().abs() / (self.friction * PI)
    }

    /// The modulus up to which it slips at once. `None` if it is not compressed, and so always does.
    pub(crate) fn critical_modulus(&self) -> Option<f64> {
        let compression = self.initial_fraction - self.relaxed_fraction;
        (compression > 0.0).then(|| self.modulus * self.needed_compression() / compression)
    }

    pub(crate) fn critical_slope(&self) -> f64 {
        self.friction.atan()
    }

    pub(crate) fn slip(&self, method: Method) -> Result<Slip, Unsolved> {
        /// Slopes within this many radians of the critical one are taken as equal to it.
        const ROUNDING: f64 = 1e-9;
        let slipping = self.relaxed_fraction + self.needed_compression();
        if slipping >= self.initial_fraction {
            return Ok(Slip::AtOnce);
        } else if self.slope <= self.critical_slope() + ROUNDING {
            return Ok(Slip::Never);
        }
        let (pad, force) = (self.pad(), -self.load() * self.slope.cos());
        let asymptotic = asymptotic::time_to_height(&pad, force, self.initial_fraction / slipping);
        let time = match pad.method(method)? {
            Method::Asymptotic => asymptotic,
            // Seepage through the pad lengthens the time by a factor of the order of 1 + ε.
            Method::Full => full::time_to_fraction(
                pad,
                slipping,
                self.needed_compression() + force / PI,
                100.0 * asymptotic * (1.0 + pad.epsilon),
            )?,
        };
        Ok(Slip::After(time * self.time_scale()))
    }
}
