//! What the laws that thin from one plateau to another share.

use super::curve::Curve;
use super::formula::{Flow, Rate};
use crate::numerics::dual::Scalar;
use crate::numerics::spaced;
use crate::statistics::{Line, extent};

/// ln(1 + (γ̇/γ̇c)^a), in a form that cannot overflow.
#[inline(always)]
pub(super) fn bend<N: Scalar>(rate: Rate, critical: N, width: N) -> N {
    let power = (-critical.ln() + rate.log) * width;
    if power > 0.0 { power + ((-power).exp() + 1.0).ln() } else { (power.exp() + 1.0).ln() }
}

/// μ∞ + (μ₀ − μ∞) × share. μ∞ cannot exceed μ₀: beyond that the fluid is Newtonian.
#[inline(always)]
pub(super) fn between<N: Scalar>(zero: N, infinite: N, share: N) -> N {
    if infinite.plain() <= zero.plain() { infinite + (zero - infinite) * share } else { zero }
}

pub(super) struct Guess {
    pub(super) zero: f64,
    pub(super) infinite: f64,
    pub(super) critical: f64,
    pub(super) index: f64,
}

/// Tries the bend across and beyond the measured rates, with the steepest slope in the data for the power law, and
/// through the first point. `values` puts a guess in the law's own order.
pub(super) fn starts<L: Flow<P>, const P: usize>(curve: &Curve, values: impl Fn(Guess) -> [f64; P]) -> Vec<[f64; P]> {
    let (log_rates, logs) = (&curve.log_rates, &curve.log_viscosities);
    let (count, stretch) = (logs.len(), (logs.len() / 4).max(2));
    let slope = |first: usize| Line::of(&log_rates[first..][..stretch], &logs[first..][..stretch]).slope;
    let (steepest, _) = extent((0..=count - stretch).step_by(stretch.div_ceil(3)).map(slope));
    let index = (1.0 + steepest).clamp(0.02, 0.98);
    let start = |(critical, infinite): (f64, f64)| {
        let share =
            L::viscosity(values(Guess { zero: 1.0, infinite: 0.0, critical, index }), Rate::from_log(log_rates[0]));
        values(Guess { zero: infinite + (logs[0].exp() - infinite) / share, infinite, critical, index })
    };
    let bends = spaced(log_rates[0] - 1.5, log_rates[count - 1] + 0.5, 7).into_iter().map(f64::exp);
    bends.flat_map(|critical| [(critical, 0.0), (critical, 0.7 * curve.least_viscosity)]).map(start).collect()
}
