//! A measured flow curve, as the laws take their starts from it.

use crate::statistics::extent;

/// In rising order of the rate. It has at least two points.
pub(crate) struct Curve {
    pub(crate) log_rates: Vec<f64>,
    pub(crate) log_viscosities: Vec<f64>,
    pub(crate) least_viscosity: f64,
    pub(crate) least_stress: f64,
}

impl Curve {
    pub(crate) fn new(rates: &[f64], viscosities: &[f64]) -> Self {
        let [log_rates, log_viscosities] =
            [rates, viscosities].map(|numbers| numbers.iter().map(|number| number.ln()).collect());
        let (least_viscosity, _) = extent(viscosities.iter().copied());
        let (least_stress, _) = extent(rates.iter().zip(viscosities).map(|(rate, viscosity)| rate * viscosity));
        Self { log_rates, log_viscosities, least_viscosity, least_stress }
    }

    /// ln(τ − τ_y) against ln γ̇, each with its τ_y, for a few yield stresses below the least stress.
    pub(super) fn above_yield(&self) -> impl Iterator<Item = (f64, impl Iterator<Item = (f64, f64)> + Clone)> {
        [0.0, 0.5, 0.9].into_iter().map(|share| {
            let yield_stress = share * self.least_stress;
            let points = self.log_rates.iter().zip(&self.log_viscosities);
            (yield_stress, points.map(move |(rate, viscosity)| (*rate, ((rate + viscosity).exp() - yield_stress).ln())))
        })
    }
}
