//! What can make a pull's peak or work wrong without showing in its interval.

use crate::kinds::prelude::*;
use crate::kinds::shared::probe::check_clipping;
use crate::signal::faults::spike;
use crate::signal::noise::Baseline;
use crate::signal::tension::Pull;
use crate::statistics::{maximum, median};

pub(super) fn check(pull: &Pull, data: &Observed, travel: &[f64], work: f64, rest: Option<&Baseline>) -> Vec<Warning> {
    let lines = &data.lines;
    let drift = rest.and_then(|rest| drift(pull, rest, travel, work));
    [unsettled(pull), lone_peak(pull, lines), check_clipping(&pull.tension, lines), drift]
        .into_iter()
        .flatten()
        .collect()
}

fn unsettled(pull: &Pull) -> Option<Warning> {
    let finding = format!(
        "the force has not come to rest at its offset, {}, by the end of the record",
        display::quantity(pull.offset, "N")
    );
    let advice = "The work is then too low. Pull further, or check `force_offset` and its sign.";
    (!pull.settled)
        .then(|| Warning::new(Code::NotDetached, finding, advice).remedy(Remedy::ask("force_offset", "QUANTITY")))
}

fn lone_peak(pull: &Pull, lines: &[u32]) -> Option<Warning> {
    let top = greatest(pull.attached.clone(), |index| pull.tension[index])?;
    let neighbour = display::quantity_to_digits(spike(&pull.tension, top, pull.noise)?, "N", 3);
    let finding = format!("the peak force is one lone reading, on line {}, beside {neighbour}", lines[top]);
    Some(Warning::new(Code::Outliers, finding, "If the sensor glitched, blank that cell."))
}

/// The offset is read at the end, so a baseline that slopes puts it wrong under the pull.
fn drift(pull: &Pull, rest: &Baseline, travel: &[f64], work: f64) -> Option<Warning> {
    /// A drift that would change the work by this share is worth a warning.
    const NOTABLE: f64 = 0.03;
    let (start, end) = (travel[pull.attached.start], travel[pull.attached.end - 1]);
    let share = (rest.line.at(0.5 * (start + end)) * (end - start) / work).abs();
    let finding =
        format!("the force still drifts after detachment, enough to change the work by {:.0} %", 100.0 * share);
    (rest.drifts() && share > NOTABLE)
        .then(|| Warning::new(Code::Drift, finding, "Let the sensor settle, or take a blank run off the force."))
}

/// A sample that still holds at the end looks like an offset, but the approach shows the true one. `load` is its forces.
pub(super) fn still_attached(pull: &Pull, sign: f64, load: &[f64]) -> Option<Warning> {
    /// The approach is this first share of the load, if the force does not move on in the next.
    const CLEAR: usize = 10;
    /// A shift counts from this share of the peak, and from this many times the least tension that can be seen.
    const NOTABLE: f64 = 0.1;
    const OVER_THRESHOLD: f64 = 3.0;
    let rows = Some(load.len() / CLEAR).filter(|rows| *rows >= 2)?;
    let [before, next] = [0, rows].map(|first| median(load[first..first + rows].iter().copied()));
    let (shift, peak) = (sign * (pull.offset - before), maximum(pull.tension.iter().copied()));
    let is_flat = (next - before).abs() < 0.01 * (load[load.len() - 1] - before).abs();
    (is_flat && shift > (NOTABLE * peak).max(OVER_THRESHOLD * pull.threshold)).then(|| {
        let [shift, before] = [shift, before].map(|force| display::quantity_to_digits(force, "N", 3));
        Warning::new(
            Code::NotDetached,
            format!("the force ends {shift} further in tension than before contact, and the peak and the work count from there"),
            format!("If the sample still holds, pull further or set force_offset = \"{before}\". If it left something on the probe, all is well."),
        )
    })
}
