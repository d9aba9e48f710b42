//! A sensor's floor: noise of one size in the signal, so that the logarithm of a weak signal scatters more.
//!
//! Each residual's variance is in proportion to s² = 1 + (β τ_min / τ)², with τ its signal. β comes from restricted maximum
//! likelihood on the linearised fit.

use super::restricted::Weighted;
use crate::numerics::log_spaced;
use crate::statistics::extent;
use nalgebra::DMatrix;

/// Each residual's s, if the weak signals scatter more. The rows are in order, and the `jacobian` has full rank.
/// A floor that `is_known` to be reached counts even where its errors are smooth, as those of surface tension are.
pub(crate) fn spreads(residuals: &[f64], jacobian: &DMatrix<f64>, signals: &[f64], is_known: bool) -> Option<Vec<f64>> {
    /// Chance gains this much for about one curve in a hundred.
    const LEAST_GAIN: f64 = 5.4;
    const LEAST_FREEDOM: usize = 6;
    /// A sensor that reads even its weakest signal to this share is not near its floor.
    const SLIGHT: f64 = 0.02;
    let (weakest, _) = extent(signals.iter().copied());
    // The deviance's slope at β = 0 spares most curves the search.
    let excess = |weight: &dyn Fn(f64) -> f64| {
        let weights = || signals.iter().map(|signal| weight(weakest / signal));
        weights().zip(residuals).map(|(weight, residual)| weight * residual * residual).sum::<f64>()
            / weights().sum::<f64>()
    };
    if residuals.len() < jacobian.ncols() + LEAST_FREEDOM || excess(&|share| share) <= excess(&|_| 1.0) {
        return None;
    }
    let at = |floor: f64| {
        let spreads: Vec<f64> =
            signals.iter().map(|signal| ((floor * weakest / signal).powi(2) + 1.0).sqrt()).collect();
        let fit = Weighted::new(jacobian, residuals, &spreads);
        (fit.deviance((residuals.len() - jacobian.ncols()) as f64), fit, spreads)
    };
    let (plain, ..) = at(0.0);
    let (least, fit, spreads) =
        log_spaced(1.0, 1000.0, 16).into_iter().map(at).min_by(|(a, ..), (b, ..)| a.total_cmp(b))?;
    let (_, most) = extent(spreads.iter().map(|spread| spread * (fit.squares / residuals.len() as f64).sqrt()));
    (plain - least > LEAST_GAIN && most > SLIGHT && (is_known || is_rough(fit.left().as_slice(), &spreads)))
        .then_some(spreads)
}

/// Whether the weak signals' residuals jump from point to point. A law that misses smoothly there is no floor.
fn is_rough(left: &[f64], spreads: &[f64]) -> bool {
    /// Independent residuals give 1, and fall below this for one curve in fifty. A smooth miss gives under a tenth.
    const LEAST_SHARE: f64 = 0.25;
    /// The weak ones are those within this factor of the weakest, if the floor is most of their noise.
    const WEAK: f64 = 20.0;
    let (_, most) = extent(spreads.iter().copied());
    let weak = (0..spreads.len() - 2).filter(|&row| spreads[row] > std::f64::consts::SQRT_2.max(most / WEAK));
    let (bends, sizes) = weak.fold((0.0, 0.0), |(bends, sizes), row| {
        let terms =
            [(row, 1.0), (row + 1, -2.0), (row + 2, 1.0)].map(|(row, weight)| (weight * spreads[row], left[row]));
        let bend: f64 = terms.iter().map(|(weight, value)| weight * value).sum();
        (bends + bend * bend / terms.iter().map(|(weight, _)| weight * weight).sum::<f64>(), sizes + left[row].powi(2))
    });
    bends > LEAST_SHARE * sizes
}
