//! What the first hold says by itself, with no law.

use crate::kinds::prelude::*;
use crate::kinds::shared::nearby;
use crate::outcome::Estimate;
use crate::protocol::Phase;
use crate::signal::faults::spike;
use crate::signal::noise::noise;
use crate::statistics::{maximum, median};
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

/// No relaxation climbs again. Where the `loads` of the rows `held` of `history` do, this gives the row of the least, and the
/// artefact in the rows of `data` after it.
fn rebound(history: &Observed, loads: &[f64], held: Range<usize>, data: &Observed) -> Option<(usize, Artefact)> {
    /// A rise of this share of the hold's first load, and this many times the noise, has not just come with the temperature.
    const RISE: f64 = 0.05;
    const OVER_NOISE: f64 = 6.0;
    /// The load is steadied over this share of the rows, and so many are left at least.
    const STEADIED: usize = 20;
    const LEAST_ROWS: usize = 8;
    let runs = Vec::from_iter(loads.chunks(loads.len().div_ceil(STEADIED)).map(|own| median(own.iter().copied())));
    let lowest = greatest(0..runs.len(), |run| -runs[run])?;
    let rise = runs[runs.len() - 1] - runs[lowest];
    if rise <= (RISE * runs[0].abs()).max(OVER_NOISE * noise(loads)) {
        return None;
    }
    let end = held.start + ((lowest + 1) * loads.len().div_ceil(STEADIED)).max(LEAST_ROWS).min(loads.len() - 1);
    let finding = format!(
        "the load rises again by {:.0} % during the hold, which no relaxation does",
        100.0 * rise / runs[0].abs()
    );
    let advice =
        "The sample may be drying or setting, or the sensor drifting. Fit only the times before that, with `range`.";
    let warning = Warning::new(Code::Drift, finding, advice).remedy(Remedy::ask("range.time", "..TIME"));
    let rows = data.row_at(history.places[end] as usize)..data.rows();
    // A load that never fell leaves no relaxation to keep.
    let has_fallen = runs[0] - runs[lowest] > OVER_NOISE * noise(loads);
    let end = if has_fallen { end } else { held.end };
    Some((
        end,
        Artefact::in_rows(rows, "the load rises again, as when a sample dries or a sensor drifts", warning)
            .unless(!has_fallen),
    ))
}

/// What the hold loses, and any rise in it. `loads` are those of the rows `held` of `history`, above the load before the ramp.
/// `data` are the rows that are fitted, which go beyond the hold only if it is not `is_last`.
pub(super) fn measure(
    args: &Args,
    (history, held, is_last): (&Observed, Range<usize>, bool),
    loads: &[f64],
    data: &Observed,
) -> (Estimate, Option<Artefact>) {
    let (end, artefact) = rebound(history, loads, held.clone(), data).unzip();
    let end = end.filter(|_| args.mends() && is_last).unwrap_or(held.end);
    let share = relaxed_share(&history[role::TIME][held.start..end], &loads[..end - held.start]);
    (share, artefact.map(|own| own.unless(!is_last)))
}

/// `loads` run from the peak's neighbourhood to the end of the hold.
fn relaxed_share(times: &[f64], loads: &[f64]) -> Estimate {
    /// The end is the mean over this last share of the time.
    const END: f64 = 0.02;
    let (last, noise) = (times[times.len() - 1], noise(&loads[loads.len() / 2..]));
    let sound = |rows: Range<usize>| {
        Vec::from_iter(rows.filter(|&row| spike(loads, row, noise).is_none()).map(|row| loads[row]))
    };
    let end = sound(times.partition_point(|time| *time < last - END * (last - times[0]))..loads.len());
    let (peak, left) = (maximum(sound(0..loads.len().div_ceil(10))), mean(&end));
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
    outcome.put(RELAXED_SHARE.name, share.clone());
    nearby::put_at(outcome, &MODULUS_AT, moduli, at);
}
