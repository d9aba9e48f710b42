//! Whether the records behind a mean are repeats of one thing.

use crate::outcome::{Code, Estimate, Warning};
use crate::protocol::LABELS;
use crate::remedy::Remedy;
use crate::results::{Record, unlike_mean};
use crate::study::records::differing;
use crate::text::in_series;

/// Warns of a mean over records that differ more than twofold, and by far more than their own errors.
pub(super) fn check_alike(name: &str, estimates: &[&Estimate]) -> Option<Warning> {
    let by_value = |a: &&&Estimate, b: &&&Estimate| a.value.total_cmp(&b.value);
    let (least, most) = (estimates.iter().min_by(by_value)?, estimates.iter().max_by(by_value)?);
    let are_apart = least.value + 2.0 * least.reaches()[1] < most.value - 2.0 * most.reaches()[0];
    let finding = format!("{name} is {}", unlike_mean(least.value, most.value, &least.unit).filter(|_| are_apart)?);
    Some(Warning::new(
        Code::RecordsDiffer,
        finding,
        "If they are not repeats of one thing, read each record's own, or use `group_by`.",
    ))
}

/// Warns of a mean that the user has asked for over records that differ in temperature, direction, cycle or what `picker` picks.
/// A label that is a `counter` of repeats does not count.
pub(super) fn check_labels(records: &[&Record], picker: Option<&str>, counter: Option<&str>) -> Option<Warning> {
    let sound = Vec::from_iter(records.iter().copied().filter(|record| record.counted().is_some()));
    let names = Vec::from_iter(LABELS.into_iter().chain(picker).filter(|name| Some(*name) != counter));
    let (names, described): (Vec<&str>, Vec<String>) = differing(&sound, &names).into_iter().unzip();
    let first = names.first()?;
    let finding = format!("the mean is over records that differ in {}", in_series(&described, "and"));
    let advice = format!("They are no repeats. Add \"{first}\" to `group_by`, or pick some with `phase` or `records`.");
    Some(Warning::new(Code::RecordsDiffer, finding, advice).remedy(Remedy::set("group_by", first)))
}
