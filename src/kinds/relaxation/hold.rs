//! What the first hold says by itself, with no law.

use crate::kinds::prelude::*;
use crate::kinds::shared::nearby;
use crate::outcome::Estimate;
use crate::protocol::Phase;
use crate::signal::noise::noise;
use crate::statistics::maximum;
use std::ops::Range;

pub(super) const AT: Opt<f64> =
    quantity("at", "s", "A time in the first hold, from the middle of its ramp, at which to read the measured modulus")
        .positive()
        .exact();
pub(super) const MODULUS_AT: Output =
    output("relaxation_modulus", "Pa", "G at `at`, from the measured points").model_free();
pub(super) const RELAXED_SHARE: Output =
    output("relaxed_share", "", "The share of the first hold's peak that is lost by its end").model_free().signed();

/// The rows of `data` in each hold of the excerpt.
pub(super) fn holds(view: &View, excerpt: &Excerpt, data: &Observed) -> Vec<Range<usize>> {
    let is_hold = |(index, phase): &(usize, &Phase)| {
        phase.kind == PhaseKind::Hold && (*index > 0 || phase.probe.is_none()) || excerpt.phases.len() == 1
    };
    let places = excerpt.phases.iter().enumerate().filter(is_hold).map(|(_, phase)| view.recording.places(phase));
    places.map(|places| data.row_at(places.start)..data.row_at(places.end)).filter(|rows| !rows.is_empty()).collect()
}

/// The hold without the end that `range` cuts off.
pub(super) fn until_last_kept(hold: Range<usize>, history: &Observed, kept: &Observed) -> Range<usize> {
    let end = kept.places.iter().max().map(|&last| history.row_at(last as usize + 1));
    hold.start..end.filter(|end| hold.contains(&end.saturating_sub(2))).unwrap_or(hold.end).min(hold.end)
}

/// `loads` run from the peak's neighbourhood to the end of the hold, above the load before the ramp.
pub(super) fn relaxed_share(times: &[f64], loads: &[f64]) -> Estimate {
    /// The end is the mean over this last share of the time.
    const END: f64 = 0.02;
    let last = times[times.len() - 1];
    let end = &loads[times.partition_point(|time| *time < last - END * (last - times[0]))..];
    let (peak, left, noise) =
        (maximum(loads[..loads.len().div_ceil(10)].iter().copied()), mean(end), noise(&loads[loads.len() / 2..]));
    let mut share = Estimate::new(1.0 - left / peak, "");
    share.with_error(noise / peak * (left / peak).hypot((end.len() as f64).sqrt().recip()));
    share
}

/// `moduli` are the load over the loading, against the time since the middle of the ramp.
pub(super) fn describe(
    share: &Estimate,
    moduli: impl Iterator<Item = (f64, f64)>,
    at: Option<f64>,
    outcome: &mut Outcome,
) {
    /// A load that ends this share above its peak, beyond its noise, has not just drifted with the temperature.
    const RISE: f64 = 0.05;
    if share.interval.map_or(share.value, |interval| interval.high) < -RISE {
        let finding =
            format!("the load rises by {:.0} % during the hold, which no relaxation does", -100.0 * share.value);
        let advice = "The sample may be drying or setting, or the sensor drifting. Fit only the times before that, with `range`.";
        outcome.warn(Code::Drift, finding, advice).remedy = Remedy::ask("range.time", "..TIME");
    }
    outcome.put(RELAXED_SHARE.name, share.clone());
    nearby::put_at(outcome, &MODULUS_AT, moduli, at);
}
