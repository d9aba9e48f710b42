//! How much stiffer than a half-space a layer of thickness h is when bonded to a rigid base (Hayes et al. 1972).
//!
//! ```text
//! φ(x) − (2/π) ∫₀¹ φ(t) ∫₀^∞ [1 − L(u h/a)] cos ux cos ut du dt = g(x)        F = 2 a E* ∫₀¹ φ dx
//! L(v) = (2κ sinh 2v − 4v) / (2κ cosh 2v + 1 + κ² + 4v²)        κ = 3 − 4ν
//! ```
//!
//! a is the contact radius. g is the depth δ for a flat punch, δ − a²x²/r for a sphere, and δ − (π/2) a x / tan θ for a
//! cone; for those two φ(1) = 0 ties a to δ. For small strain and a probe without friction.

use crate::numerics::dual::Scalar;
use crate::numerics::log_spaced;
use crate::numerics::quadrature::gauss_rule;
use nalgebra::{DMatrix, DVector};
use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::{Arc, Mutex, PoisonError};

/// The greatest a/h that is solved for. Beyond it the factor goes on as a power.
const WIDEST: f64 = 16.0;
const KERNEL_STEP: f64 = 0.025;

/// The logarithm of the factor against that of one plus the contact's width: r/h for a flat punch, √(rδ)/h for a sphere,
/// and δ tan θ/h for a cone.
pub(super) struct Stiffening(Vec<(f64, f64)>);

/// The cubic through the four points nearest to `x`.
fn cubic<N: Scalar>(count: usize, above: usize, point: impl Fn(usize) -> (f64, f64), x: N) -> N {
    let first = above.saturating_sub(2).min(count - 4);
    let points = [0, 1, 2, 3].map(|offset| point(first + offset));
    let term = |&(own, y): &(f64, f64)| {
        points
            .iter()
            .filter(|(other, _)| *other != own)
            .fold(N::from(y), |term, (other, _)| term * (x - *other) / (own - other))
    };
    points.iter().map(term).sum()
}

/// ∫₀^∞ [1 − L(v)] cos vz dv, at even steps of z.
fn kernel(poisson_ratio: f64) -> Vec<f64> {
    /// 1 − L has fallen below 10⁻¹⁰ here.
    const LAST: u32 = 16;
    let (kappa, rule) = (3.0 - 4.0 * poisson_ratio, gauss_rule(24));
    let missing = |v: f64| {
        1.0 - (2.0 * kappa * (2.0 * v).sinh() - 4.0 * v)
            / (2.0 * kappa * (2.0 * v).cosh() + 1.0 + kappa * kappa + 4.0 * v * v)
    };
    let nodes = (0..LAST).flat_map(|panel| rule.iter().map(move |(x, weight)| (f64::from(panel) + x, *weight)));
    let nodes: Vec<(f64, f64)> = nodes.map(|(v, weight)| (v, weight * missing(v))).collect();
    let at = |step: u32| nodes.iter().map(|(v, weight)| weight * (v * KERNEL_STEP * f64::from(step)).cos()).sum();
    (0..(2.0 * WIDEST / KERNEL_STEP) as u32 + 4).map(at).collect()
}

/// For a/h = `ratio`, and g = 1 and g = x^`power`: φ(1) and ∫φ.
fn solve(kernel: &[f64], ratio: f64, power: i32) -> Option<[(f64, f64); 2]> {
    let rule = gauss_rule(16 + (4.0 * ratio) as usize);
    let at = |z: f64| {
        cubic(kernel.len(), (z / KERNEL_STEP) as usize + 1, |step| (KERNEL_STEP * step as f64, kernel[step]), z)
    };
    let coupling =
        |x: f64, (t, weight): (f64, f64)| weight * ratio / PI * (at(ratio * (x - t).abs()) + at(ratio * (x + t)));
    let system = DMatrix::from_fn(rule.len(), rule.len(), |row, column| {
        f64::from(row == column) - coupling(rule[row].0, rule[column])
    })
    .lu();
    let solved = |power: i32| {
        let phi = system.solve(&DVector::from_iterator(rule.len(), rule.iter().map(|(x, _)| x.powi(power))))?;
        let (edge, total): (Vec<f64>, Vec<f64>) =
            rule.iter().zip(&phi).map(|(&node @ (_, weight), phi)| (coupling(1.0, node) * phi, weight * phi)).unzip();
        Some((1.0 + edge.iter().sum::<f64>(), total.iter().sum()))
    };
    Some([solved(0)?, solved(power)?])
}

impl Stiffening {
    /// `power` is that of the probe's profile: 0 for a flat punch, 1 for a cone, 2 for a sphere. It is worked out once.
    pub(super) fn of(power: i32, poisson_ratio: f64) -> Arc<Self> {
        static KNOWN: Mutex<BTreeMap<(i32, u64), Arc<Stiffening>>> = Mutex::new(BTreeMap::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .entry((power, poisson_ratio.to_bits()))
            .or_insert_with(|| Arc::new(Self::new(power, poisson_ratio)))
            .clone()
    }

    fn new(power: i32, poisson_ratio: f64) -> Self {
        let kernel = kernel(poisson_ratio);
        let point = |ratio: f64| {
            let [(flat_edge, flat), (edge, shaped)] = solve(&kernel, ratio, power)?;
            let depth = edge / flat_edge;
            let (width, factor) = match power {
                0 => (ratio, flat),
                1 => (FRAC_PI_2 * ratio * depth, 2.0 * (depth * flat - shaped) / depth.powi(2)),
                _ => (ratio * depth.sqrt(), 1.5 * (depth * flat - shaped) / depth.powf(1.5)),
            };
            Some((width.ln_1p(), factor.ln()))
        };
        Self([(0.0, 0.0)].into_iter().chain(log_spaced(0.03, WIDEST, 44).into_iter().filter_map(point)).collect())
    }

    pub(super) fn factor<N: Scalar>(&self, width: N) -> N {
        let (Self(points), x) = (self, width.ln_1p());
        match points[..] {
            [.., (before, low), (last, high)] if x > last => {
                ((x - last) * ((high - low) / (last - before)) + high).exp()
            }
            _ => cubic(points.len(), points.partition_point(|(known, _)| x > *known), |index| points[index], x).exp(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn the_factors_are_the_references() {
        let references = [
            (0, 0.5, [(0.2, 1.2806), (0.4, 1.6837), (1.0, 3.6187), (2.0, 9.1495)]),
            (0, 0.3, [(0.2, 1.2066), (0.4, 1.4726), (1.0, 2.4835), (2.0, 4.3532)]),
            (2, 0.5, [(0.1, 1.1291), (0.25, 1.4009), (0.5, 2.1562), (1.0, 5.1154)]),
            (1, 0.5, [(0.1, 1.0787), (0.25, 1.2285), (0.5, 1.6002), (1.0, 3.0444)]),
        ];
        for (power, poisson_ratio, factors) in references {
            factors.into_iter().for_each(|(width, factor)| {
                assert_close(Stiffening::of(power, poisson_ratio).factor(width), factor, 2e-4)
            });
        }
    }

    #[test]
    fn a_very_thin_layer_is_squeezed_like_a_confined_one() {
        // F = π r² M δ/h, with M/E* = (1 − ν)²/(1 − 2ν). Its edge adds a term that falls as h/r.
        assert_close(Stiffening::of(0, 0.0).factor(16.0), FRAC_PI_2 * 16.0, 0.06);
    }
}
