//! Where a loading ramp leaves its baseline.

use super::noise::{Baseline, noise, resolution};
use crate::numerics::roots::minimum;
use crate::numerics::spaced;
use crate::statistics::{Line, extent, mean};

/// The scan looks at no more points than this.
const MOST_POINTS: usize = 2000;

/// The best `force = baseline + gain × shape(travel − contact)` over a scan of the contact point.
#[derive(Clone, Copy)]
pub(crate) struct Onset {
    pub(crate) contact: f64,
    pub(crate) baseline: f64,
    pub(crate) gain: f64,
    squared_residuals: f64,
}

impl Onset {
    pub(crate) fn at(travel: &[f64], force: &[f64], shape: &dyn Fn(f64) -> f64, contact: f64) -> Onset {
        let points = travel.iter().zip(force).step_by(travel.len().div_ceil(MOST_POINTS));
        let line = Line::through(points.map(|(travel, force)| (shape(travel - contact), *force)));
        Onset { contact, baseline: line.at(0.0), gain: line.slope, squared_residuals: line.squared_residuals }
    }
}

/// Scans from `before` ahead of the first sample to nearly the last, and then searches around the best.
pub(crate) fn onset(travel: &[f64], force: &[f64], shape: &dyn Fn(f64) -> f64, before: f64) -> Onset {
    const STEPS: usize = 60;
    /// As a share of the scan's step. The fit does the rest.
    const TOLERANCE: f64 = 0.003;
    let ((first, last), at) = (extent(travel.iter().copied()), |contact| Onset::at(travel, force, shape, contact));
    let step = (last - first + before) / STEPS as f64;
    let better = |a: Onset, b: Onset| if b.squared_residuals < a.squared_residuals { b } else { a };
    let rough = spaced(first - before, last - step, STEPS).into_iter().map(at).fold(at(first - before), better);
    let (low, high) = ((rough.contact - step).max(first - before), rough.contact + 0.9 * step);
    minimum(low, high, TOLERANCE * step, |contact| at(contact).squared_residuals)
        .map(at)
        .into_iter()
        .fold(rough, better)
}

/// The samples before the contact.
pub(crate) fn approach(travel: &[f64], force: &[f64], contact: f64) -> Baseline {
    Baseline::new(travel.iter().copied().zip(force.iter().copied()).filter(move |(travel, _)| *travel <= contact))
}

/// Whether the record shows a real approach: a flat part that a curve from the first sample on cannot explain.
pub(crate) fn has_approach(travel: &[f64], force: &[f64], shape: &dyn Fn(f64) -> f64, found: Onset) -> bool {
    /// An approach is at most this steep, relative to the loading after it.
    const STEEPEST: f64 = 0.4;
    /// And it lowers the sum of squares by this many variances, which chance does not.
    const SIGNIFICANT: f64 = 15.0;
    let ((first, last), line) = (extent(travel.iter().copied()), approach(travel, force, found.contact).line);
    let count = travel.iter().filter(|travel| **travel <= found.contact).count();
    let loading = found.gain * shape(last - found.contact) / (last - found.contact);
    let gained = Onset::at(travel, force, shape, first).squared_residuals - found.squared_residuals;
    count >= 2
        && line.slope / loading < STEEPEST
        && gained > SIGNIFICANT * found.squared_residuals / travel.len().min(MOST_POINTS) as f64
}

/// 1 or −1 as the force rises or falls over the ramp, or `None` if it stays within its noise.
pub(crate) fn loading_sign(force: &[f64]) -> Option<f64> {
    /// Noise alone does not part the two ends of a record by this many standard deviations.
    const LEAST_RISE: f64 = 6.0;
    let ends = force.len().div_ceil(50);
    let rise = mean(&force[force.len() - ends..]) - mean(&force[..ends]);
    // A sensor that flickers between two readings has a noise of one step, though most differences are zero.
    (rise.abs() > LEAST_RISE * noise(force).max(0.3 * resolution(force))).then(|| rise.signum())
}
