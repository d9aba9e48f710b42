//! A rigid probe pressed by δ (m) into an elastic sample of Young's modulus E (Pa) and Poisson's ratio ν, with
//! E* = E / (1 − ν²).
//!
//! ```text
//! flat punch      F = 2 E* r δ                    sphere (Hertz)   F = (4/3) E* √r δ^(3/2)
//! cone (Sneddon)  F = (2/π) E* tan θ δ²           plate            F = E A δ / h
//! ```
//!
//! For small strain and no adhesion. The first three press on a half-space, or on the bonded layer of `layer.rs`. A plate
//! squeezes or stretches a specimen whose sides are free and whose ends slip. Noel et al. 2017 use the first two.

use super::layer::Stiffening;
use crate::numerics::dual::{Dual, Scalar, derivatives, variables};
use std::f64::consts::FRAC_2_PI;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Flat { radius: f64 },
    Sphere { radius: f64 },
    Cone { half_angle: f64 },
    Plate { area: f64, thickness: f64 },
}

#[derive(Clone)]
pub(crate) struct Probe {
    pub(crate) shape: Shape,
    pub(crate) poisson_ratio: f64,
    /// F / (E δ^p) on a half-space.
    factor: f64,
    /// With its thickness.
    layer: Option<(Arc<Stiffening>, f64)>,
}

impl Probe {
    /// With a `thickness`, all but a plate press on a layer that is bonded to a rigid base.
    pub(crate) fn new(shape: Shape, poisson_ratio: f64, thickness: Option<f64>) -> Self {
        let reduced = 1.0 - poisson_ratio.powi(2);
        let (factor, profile) = match shape {
            Shape::Flat { radius } => (2.0 * radius / reduced, Some(0)),
            Shape::Cone { half_angle } => (FRAC_2_PI * half_angle.tan() / reduced, Some(1)),
            Shape::Sphere { radius } => (4.0 / 3.0 * radius.sqrt() / reduced, Some(2)),
            Shape::Plate { area, thickness } => (area / thickness, None),
        };
        Self {
            shape,
            poisson_ratio,
            factor,
            layer: profile
                .zip(thickness)
                .map(|(profile, thickness)| (Stiffening::of(profile, poisson_ratio), thickness)),
        }
    }

    /// On thick tissue, which keeps its volume.
    pub(crate) fn on_tissue(shape: Shape) -> Self {
        Self::new(shape, 0.5, None)
    }

    /// Whether its contact does not grow with the depth.
    pub(crate) fn is_linear(&self) -> bool {
        matches!(self.shape, Shape::Flat { .. } | Shape::Plate { .. })
    }

    pub(crate) fn thickness(&self) -> Option<f64> {
        if let Shape::Plate { thickness, .. } = self.shape {
            Some(thickness)
        } else {
            self.layer.as_ref().map(|(_, thickness)| *thickness)
        }
    }

    /// E/G.
    pub(crate) fn youngs_per_shear(&self) -> f64 {
        2.0 * (1.0 + self.poisson_ratio)
    }

    /// The force over a half-space's, if it presses on a layer.
    #[inline]
    pub(crate) fn thickness_factor<N: Scalar>(&self, depth: N) -> Option<N> {
        let (stiffening, thickness) = self.layer.as_ref()?;
        let width = match self.shape {
            Shape::Flat { radius } => N::from(radius),
            Shape::Sphere { radius } => (depth * radius).sqrt(),
            Shape::Cone { half_angle } => depth * half_angle.tan(),
            Shape::Plate { .. } => return None,
        };
        Some(stiffening.factor(width / *thickness))
    }

    /// F/E, which is 0 out of contact.
    #[inline]
    pub(crate) fn force_per_modulus<N: Scalar>(&self, depth: N) -> N {
        let power = match self.shape {
            _ if depth <= 0.0 => return N::zero(),
            Shape::Flat { .. } | Shape::Plate { .. } => depth,
            Shape::Sphere { .. } => depth * depth.sqrt(),
            Shape::Cone { .. } => depth * depth,
        };
        self.thickness_factor(depth).map_or(power, |factor| power * factor) * self.factor
    }

    /// d(F/E)/dδ at a depth.
    pub(crate) fn stiffness_per_modulus(&self, depth: f64) -> f64 {
        let [depth]: [Dual<1>; 1] = variables(&[depth]);
        let [slope] = derivatives(&self.force_per_modulus(depth));
        slope
    }

    /// The same for a probe whose stiffness does not depend on the depth.
    pub(crate) fn linear_stiffness(&self) -> f64 {
        self.stiffness_per_modulus(1.0)
    }

    /// The depth at which F/E is this positive number.
    pub(crate) fn depth_at(&self, force_per_modulus: f64) -> f64 {
        /// Newton's method on logarithms, in which the force is nearly straight, needs fewer steps.
        const STEPS: usize = 6;
        let power = match self.shape {
            Shape::Flat { .. } | Shape::Plate { .. } => return force_per_modulus / self.linear_stiffness(),
            Shape::Sphere { .. } => 1.5,
            Shape::Cone { .. } => 2.0,
        };
        let closer = |depth: f64, _| {
            let force = self.force_per_modulus(depth);
            depth * (force_per_modulus / force).powf(force / (depth * self.stiffness_per_modulus(depth)))
        };
        (0..STEPS).filter(|_| self.layer.is_some()).fold((force_per_modulus / self.factor).powf(1.0 / power), closer)
    }
}

/// The depth to which `force` presses a sphere into tissue, and the area A = 2π r δ of the cap that touches.
pub(crate) fn sphere_contact(modulus: f64, radius: f64, force: f64) -> (f64, f64) {
    let depth = Probe::on_tissue(Shape::Sphere { radius }).depth_at(force / modulus);
    (depth, std::f64::consts::TAU * radius * depth)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn the_stiffness_is_twice_the_contact_radius_and_the_depth_comes_back() {
        let (depth, half_angle) = (2e-4, 0.4f64);
        for (shape, contact) in [
            (Shape::Sphere { radius: 3e-3 }, (3e-3f64 * depth).sqrt()),
            (Shape::Cone { half_angle }, FRAC_2_PI * depth * half_angle.tan()),
        ] {
            assert_close(Probe::on_tissue(shape).stiffness_per_modulus(depth), 2.0 * contact / 0.75, 1e-12);
            let thin = Probe::new(shape, 0.5, Some(3e-4));
            assert_close(thin.depth_at(thin.force_per_modulus(depth)), depth, 1e-9);
        }
    }
}
