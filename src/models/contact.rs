//! A rigid probe pressed by δ (m) into an elastic half-space of Young's modulus E (Pa) and Poisson's ratio ν.
//!
//! ```text
//! flat punch   F = 2 E r δ / (1 − ν²)          sphere (Hertz)   F = (4/3) E √r δ^(3/2) / (1 − ν²)
//! ```
//!
//! For small strain, no adhesion, and a sample much thicker than the contact is wide. Noel et al. 2017 use both.

use crate::numerics::dual::Scalar;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Flat,
    Sphere,
}

#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub(crate) shape: Shape,
    pub(crate) radius: f64,
    pub(crate) poisson_ratio: f64,
}

impl Probe {
    /// On tissue, which keeps its volume.
    pub(crate) fn on_tissue(shape: Shape, radius: f64) -> Self {
        Self { shape, radius, poisson_ratio: 0.5 }
    }

    /// F / (E δ^p). For the flat punch, that is stiffness per modulus.
    pub(crate) fn factor(&self) -> f64 {
        let geometry = if self.shape == Shape::Flat { 2.0 * self.radius } else { 4.0 / 3.0 * self.radius.sqrt() };
        geometry / (1.0 - self.poisson_ratio.powi(2))
    }

    /// F/E, which is 0 out of contact.
    #[inline]
    pub(crate) fn force_per_modulus<N: Scalar>(&self, depth: N) -> N {
        match self.shape {
            _ if depth <= 0.0 => N::zero(),
            Shape::Flat => depth * self.factor(),
            Shape::Sphere => depth * depth.sqrt() * self.factor(),
        }
    }
}

/// The depth to which `force` presses a sphere into tissue, and the area A = 2π r δ of the cap that touches.
pub(crate) fn sphere_contact(modulus: f64, radius: f64, force: f64) -> (f64, f64) {
    let depth = (force / (modulus * Probe::on_tissue(Shape::Sphere, radius).factor())).powf(2.0 / 3.0);
    (depth, std::f64::consts::TAU * radius * depth)
}
