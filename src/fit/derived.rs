//! Intervals for quantities that follow from the parameters.

use super::Fit;
use super::profile::OPEN_BEYOND;
use crate::statistics::Interval;
use nalgebra::DVector;

impl Fit {
    /// The interval of `quantity`, a function of all parameters. `None` if it rests only on fixed ones.
    ///
    /// It spans the linearised interval and the quantity's values at the ends of every profile. A side is open if an
    /// open profile takes the quantity far that way.
    pub(crate) fn derived(&self, quantity: &dyn Fn(&[f64]) -> f64, is_positive: bool) -> Option<Interval> {
        /// A quantity that an open parameter moves by this factor is not fixed by the data either.
        const RUNS_AWAY: f64 = 10.0;
        let at = |point: &[f64]| {
            let value = quantity(&self.space.natural(point));
            if is_positive { value.ln() } else { value }
        };
        let centre = at(&self.best.point);
        let slope = |free: usize| {
            let (axis, coordinate) = (&self.space.axes[free], self.best.point[free]);
            let step = 1e-6 * if axis.log { 1.0 } else { coordinate.abs().max(axis.typical) };
            let moved = |coordinate: f64| {
                let mut point = self.best.point.clone();
                point[free] = coordinate;
                at(&point)
            };
            let (below, above) = (axis.clamp(coordinate - step), axis.clamp(coordinate + step));
            (moved(above) - moved(below)) / (above - below)
        };
        let gradient = DVector::from_fn(self.space.free.len(), |free, _| slope(free));
        let used: Vec<usize> = (0..gradient.len()).filter(|&free| gradient[free] != 0.0).collect();
        if used.is_empty() {
            return None;
        }
        let width = self.width(&gradient);
        let mut error = (self.variance * width.inflation * self.covariance.variance(&gradient)).sqrt();
        if error.is_nan() {
            // The quantity has no slope here, as at some bounds, so nothing says that it is well fixed.
            error = f64::INFINITY;
        }
        // A function of one parameter has exactly that parameter's limits.
        let sole = used.first().filter(|&&free| used.len() == 1 && self.profiles[free].is_some());
        let reach = if sole.is_some() { 0.0 } else { width.critical * error };
        let (mut low, mut high) = (centre - reach, centre + reach);
        let profiles = self.profiles.iter().enumerate().filter(|(free, _)| sole.is_none_or(|sole| sole == free));
        for (free, profile) in profiles.filter_map(|(free, profile)| Some((free, profile.as_ref()?))) {
            for ((limit, end), side) in profile.limits.iter().zip(&profile.ends).zip([-1.0, 1.0]) {
                let shift = at(end) - centre;
                let far = if is_positive { RUNS_AWAY.ln() } else { RUNS_AWAY * centre.abs().max(reach) };
                let reached = if limit.is_none() && (sole.is_some() || shift.abs() > far) {
                    // An estimate that has itself run to that end shows no shift.
                    f64::INFINITY.copysign(if shift == 0.0 { side * gradient[free] } else { shift })
                } else {
                    centre + shift
                };
                (low, high) = (low.min(reached), high.max(reached));
            }
        }
        if let Some(spread) = &self.spread {
            let wider = spread.factor.tr_mul(&gradient).norm();
            (low, high, error) = (
                low.min(centre - spread.critical * wider),
                high.max(centre + spread.critical * wider),
                error.max(wider),
            );
        }
        if !is_positive {
            return Some(Interval { low, high, std_error: error });
        }
        let open = OPEN_BEYOND.ln();
        let low =
            if centre - low > open && sole.is_none() || low.is_infinite() { f64::NEG_INFINITY } else { low.exp() };
        let high = if high - centre > open && sole.is_none() { f64::INFINITY } else { high.exp() };
        Some(Interval { low, high, std_error: error * centre.exp() })
    }
}
