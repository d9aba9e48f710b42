//! What can make a pull's peak or work wrong without showing in its interval.

use crate::kinds::prelude::*;
use crate::kinds::shared::probe::check_clipping;
use crate::signal::faults::spike;
use crate::signal::noise::Baseline;
use crate::signal::tension::Pull;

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
    (!pull.settled).then(|| Warning::new(Code::NotDetached, finding, advice))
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
