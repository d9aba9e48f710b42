//! Whether the records behind a mean are repeats of one thing.

use crate::grouping::grouped;
use crate::outcome::{Code, Estimate, Warning};
use crate::protocol::{LABELS, TEMPERATURE};
use crate::remedy::Remedy;
use crate::results::{Record, unlike_mean};
use crate::statistics::extent;
use crate::text::{in_series, list};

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

/// Notes a mean over several of what an option picks, such as points, which may be landmarks of one body or animals.
pub(super) fn check_picked(records: &[&Record], option: &str) -> Option<Warning> {
    let labels = records.iter().filter_map(|record| record.labels.iter().find(|(own, _)| own == option));
    let labels: Vec<&str> = grouped(labels, |(_, label)| label.as_str()).into_iter().map(|(label, _)| label).collect();
    let finding = format!("the mean is over each {option} ({})", list(&labels));
    let advice = format!("To keep them apart set group_by = \"{option}\"; if each is an animal, set specimen_by.");
    (labels.len() > 1).then(|| Warning { is_note: true, ..Warning::new(Code::RecordsDiffer, finding, advice) })
}

/// Warns of a mean over records whose phases differ in temperature, direction or cycle.
pub(super) fn check_labels(records: &[&Record]) -> Option<Warning> {
    /// In kelvin. Closer temperatures are one set point, or one room.
    const LEAST_APART: f64 = 1.0;
    let sound = || records.iter().filter(|record| record.counted().is_some()).filter_map(|record| record.used.as_ref());
    let (least, most) = extent(sound().filter_map(|used| used.set_point));
    let differing = LABELS.into_iter().filter_map(|name| {
        let labels = sound().filter_map(|used| used.labels.iter().find(|(own, _)| own == name));
        let labels: Vec<&str> =
            grouped(labels, |(_, label)| label.as_str()).into_iter().map(|(label, _)| label).collect();
        (labels.len() > 1 && (name != TEMPERATURE || most - least >= LEAST_APART)).then(|| (name, list(labels)))
    });
    let (names, described): (Vec<&str>, Vec<String>) =
        differing.map(|(name, labels)| (name, format!("{name} ({labels})"))).unzip();
    let advice =
        format!("They are no repeats. Set group_by = \"{}\", or pick some with `phase` or `records`.", names.first()?);
    Some(
        Warning::new(
            Code::RecordsDiffer,
            format!("the mean is over records that differ in {}", in_series(&described, "and")),
            advice,
        )
        .remedy(Remedy::set("group_by", names[0])),
    )
}
