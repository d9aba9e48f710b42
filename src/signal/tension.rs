//! The tensile part of a pull-off record, whatever its signs and offsets.

use super::legs::{Leg, moving_rows, ramps};
use super::noise::noise;
use crate::statistics::{greatest, mean, range};
use std::ops::Range;

/// A force is real when its local mean is this many standard deviations of the noise from the offset.
const SIGNIFICANT: f64 = 4.0;
/// Nor is anything below this share of the record's range of force taken for tension.
const LEAST_SHARE: f64 = 0.005;

pub(crate) struct Pull {
    /// The rows of the retraction.
    pub(crate) rows: Vec<usize>,
    /// 1 if the displacement grows on retraction, else −1.
    pub(crate) direction: f64,
    /// By retraction row, the force less the offset, with tension positive.
    pub(crate) tension: Vec<f64>,
    /// The part of `tension` between its start and detachment.
    pub(crate) attached: Range<usize>,
    /// The last index at which tension stands clear of the noise.
    pub(crate) last_clear: usize,
    pub(crate) offset: f64,
    /// The number of rows from which the offset was taken.
    pub(crate) offset_rows: usize,
    pub(crate) noise: f64,
    /// Whether the force had come to rest by the end.
    pub(crate) settled: bool,
    /// How many ramps in the record run the same way as this one.
    pub(crate) retractions: usize,
}

/// The last retraction with tension in it, if there is one.
pub(crate) fn pull(displacement: &[f64], force: &[f64], offset: Option<f64>) -> Option<Pull> {
    let (ramps, least) = (ramps(displacement), LEAST_SHARE * range(force));
    let pulls = |only_settled: bool| {
        (0..ramps.len())
            .rev()
            .filter_map(|index| on_leg(displacement, force, &ramps, index, offset, least))
            .find(|pull| pull.settled || !only_settled)
    };
    // An approach can look like a pull that never lets go, so only a lone ramp may be unsettled.
    pulls(true).or_else(|| pulls(false).filter(|_| ramps.len() == 1 || offset.is_some()))
}

fn on_leg(
    displacement: &[f64],
    force: &[f64],
    ramps: &[Leg],
    index: usize,
    given_offset: Option<f64>,
    least: f64,
) -> Option<Pull> {
    /// The offset is read on this last share of the retraction.
    const TAIL: f64 = 0.1;
    let (leg, after_approach) = (ramps[index], index > 0);
    let rows = moving_rows(displacement, leg);
    let forces: Vec<f64> = rows.iter().map(|&row| force[row]).collect();
    let (noise, span) = (noise(&forces), range(&forces));
    // A sudden detachment may leave fewer rows at rest than the usual share.
    let last = *forces.last()?;
    let resting = forces.iter().rev().take_while(|force| (*force - last).abs() <= 6.0 * noise + 0.02 * span).count();
    let wanted = ((TAIL * forces.len() as f64) as usize).max(2);
    let is_abrupt =
        resting >= 2 && resting < forces.len() && (forces[forces.len() - resting - 1] - last).abs() > 0.2 * span;
    let tail = &forces[forces.len() - wanted.min(resting)..];
    let offset = given_offset.unwrap_or(mean(tail));

    let reach = if noise > 0.002 * span { 2 } else { 0 };
    let local = |index: usize| mean(&forces[index.saturating_sub(reach)..forces.len().min(index + reach + 1)]) - offset;
    let threshold = (SIGNIFICANT * noise).max(least);
    let clear: Vec<usize> = (0..forces.len()).filter(|&index| local(index).abs() > threshold).collect();
    let (&first_clear, _) = clear.split_first()?;
    let first_sign = local(first_clear).signum();
    let largest = |sign: f64| clear.iter().map(|&index| sign * local(index)).fold(0.0, f64::max);
    // Retraction first releases any compression. Force of the other sign, or force that builds up, is tension.
    let starts_loaded = first_clear == 0 && largest(first_sign) < 1.25 * local(0).abs();
    let reverses = largest(-first_sign) > 0.0
        && (starts_loaded && after_approach || largest(-first_sign) > 0.1 * largest(first_sign) && first_clear == 0);
    let sign = match (reverses, starts_loaded && after_approach) {
        (true, _) => -first_sign,
        (false, true) => return None,
        (false, false) if largest(-first_sign) > largest(first_sign) => -first_sign,
        (false, false) => first_sign,
    };
    let peak = greatest(0..forces.len(), |index| sign * local(index))?;
    let last_clear = *clear.iter().rfind(|&&index| sign * local(index) > threshold)?;
    let start = (0..peak).rfind(|&index| sign * (forces[index] - offset) <= 0.0).map_or(0, |index| index + 1);
    let end =
        (last_clear + 1..forces.len()).find(|&index| sign * local(index) <= 1e-9 * threshold).unwrap_or(forces.len());
    let settled =
        (resting >= wanted || is_abrupt) && (mean(tail) - offset).abs() <= threshold.max(0.05 * largest(sign));
    let tension = forces.iter().map(|force| sign * (force - offset)).collect();
    Some(Pull {
        direction: leg.direction,
        tension,
        attached: start..end,
        last_clear,
        offset,
        offset_rows: tail.len(),
        noise,
        settled,
        retractions: ramps.iter().filter(|ramp| ramp.direction == leg.direction).count(),
        rows,
    })
}
