//! The values of a step or a group: its one record's, its joint fit's, or the mean over replicates.

use crate::error::Error;
use crate::grouping::grouped;
use crate::options::common::CALIBRATE;
use crate::outcome::{Code, Estimate, Outcome, RMS_RESIDUAL, Warning, replicate_mean};
use crate::protocol::{LABELS, TEMPERATURE};
use crate::results::{LEADING_VALUES, Record, is_measure, unlike_mean};
use crate::statistics::{extent, mean, root_mean_square};
use crate::study::records::{Scope, near_twins};
use crate::text::{in_series, list};
use std::sync::Arc;

/// The groups, and the step's own outcome.
pub(crate) fn summarise(scope: &Scope, records: &[Record], warnings: &mut Vec<Warning>) -> (Vec<Record>, Arc<Outcome>) {
    let members = records.iter().filter(|record| record.group.is_some());
    let sets = grouped(members, |record| record.group.clone().unwrap_or_default());
    let group = |(name, members): &(String, Vec<&Record>)| {
        let failure = members
            .iter()
            .all(|record| record.outcome.is_err())
            .then(|| Error::new("every record of the group failed").numerical());
        Record {
            outcome: failure.map_or_else(|| Ok(Arc::new(of_set(scope, members, &format!("group {name}")))), Err),
            ..Record::new(name, &scope.settings)
        }
    };
    let groups: Vec<Record> = sets.iter().map(group).collect();
    warnings.extend(near_twins(groups.iter().map(|group| &group.name)));
    let all: Vec<&Record> = records.iter().collect();
    let mut whole = match &groups[..] {
        [only] if records.iter().all(|record| record.group.is_some()) => only
            .outcome
            .as_deref()
            .map(|outcome| Outcome { values: outcome.values.clone(), law: outcome.law, ..Outcome::default() })
            .unwrap_or_default(),
        [] => of_set(scope, &all, "step"),
        _ if !scope.kind.reading().replicates => of_set(scope, &all, "step"),
        _ => Outcome::default(),
    };
    warnings.append(&mut whole.warnings);
    (groups, Arc::new(whole))
}

fn of_set(scope: &Scope, records: &[&Record], name: &str) -> Outcome {
    let succeeded: Vec<&Outcome> = records.iter().filter_map(|record| record.outcome.as_deref().ok()).collect();
    let outcomes: Vec<&Outcome> = succeeded.iter().copied().filter(|outcome| !outcome.left_out).collect();
    let reader = scope.kind.reader();
    let mut whole = reader
        .and_then(|reader| reader.summarise)
        .filter(|_| !succeeded.is_empty())
        .map(|summarise| summarise(&outcomes, &scope.args()))
        .unwrap_or_default();
    let Some(first) = outcomes.first() else { return whole };
    let (joint, calibrated) = (scope.args().is_joint(), scope.args().optional(&CALIBRATE));
    let is_calibrated = |value: &str| calibrated.iter().flatten().any(|option| option == value);
    if records.len() > 1 && !records[0].is_replicate {
        whole.values.extend(first.values.iter().filter(|(value, _)| joint && is_calibrated(value)).cloned());
        return whole;
    }
    let are_alike = outcomes.iter().all(|outcome| outcome.law == first.law);
    if !are_alike {
        let advice = "Name one `model` and, for a Prony series, its `modes`, or fit with `joint`.";
        whole.warn(Code::RecordsDiffer, "the records chose different models, so their parameters have no mean", advice);
    }
    whole.warnings.extend(check_labels(records).filter(|_| reader.is_some()));
    let is_model_free = |value: &str| scope.kind.output(value).is_some_and(|output| output.is_model_free);
    for (value, estimate) in first.values.iter().filter(|(value, _)| are_alike || is_model_free(value)) {
        let (output, estimates) =
            (scope.kind.output(value), outcomes.iter().filter_map(|outcome| outcome.value(value)).collect::<Vec<_>>());
        let is_shared = joint
            && !is_model_free(value)
            && *value != RMS_RESIDUAL.name
            && (scope.kind.fits() || is_calibrated(value));
        if outcomes.len() > 1 && (output.is_some_and(|output| output.per_record) || estimates.len() < outcomes.len()) {
            continue;
        }
        let is_signed = output.map_or(!(scope.kind.predicts() && value.ends_with("_ratio")), |output| output.signed);
        let values: Vec<f64> = estimates.iter().map(|estimate| estimate.value).collect();
        let mean = match &estimates[..] {
            _ if is_shared || estimates.len() == 1 => estimate.clone(),
            _ if *value == RMS_RESIDUAL.name => Estimate::new(root_mean_square(&values), estimate.unit.clone()),
            // How well each record is matched is a description, not an estimate.
            _ if output.is_none() && scope.kind.predicts() && is_measure(value) && !value.ends_with("_ratio") => {
                let note = estimates.iter().find_map(|estimate| estimate.note.clone());
                Estimate { note, ..Estimate::new(mean(&values), estimate.unit.clone()) }
            }
            _ => replicate_mean(&estimates, is_signed, scope.context.drawing.of(scope.name).of(name)),
        };
        if !is_shared
            && (reader.is_some() || is_calibrated(value))
            && whole.warnings.is_empty()
            && whole.values.len() < LEADING_VALUES
            && *value != RMS_RESIDUAL.name
        {
            whole.warnings.extend(check_alike(value, &estimates));
        }
        whole.put(value.clone(), mean);
    }
    whole.law = first.law.filter(|_| are_alike);
    if joint || outcomes.len() == 1 {
        (whole.ranking, whole.correlations) = (first.ranking.clone(), first.correlations.clone());
    }
    whole
}

/// Warns of a mean over records that differ more than twofold, and by far more than their own errors.
fn check_alike(name: &str, estimates: &[&Estimate]) -> Option<Warning> {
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

/// Warns of a mean over records whose phases differ in temperature, direction or cycle.
fn check_labels(records: &[&Record]) -> Option<Warning> {
    /// In kelvin. Closer temperatures are one set point, or one room.
    const LEAST_APART: f64 = 1.0;
    let differing = LABELS.into_iter().filter_map(|name| {
        let sound = records.iter().filter(|record| record.outcome.as_ref().is_ok_and(|outcome| !outcome.left_out));
        let labels = sound.filter_map(|record| record.used.as_ref()?.labels.iter().find(|(own, _)| own == name));
        let labels: Vec<&str> =
            grouped(labels, |(_, label)| label.as_str()).into_iter().map(|(label, _)| label).collect();
        let (least, most) = extent(labels.iter().filter_map(|label| label.strip_suffix(" °C")?.parse().ok()));
        (labels.len() > 1 && (name != TEMPERATURE || most - least >= LEAST_APART)).then(|| (name, list(labels)))
    });
    let (names, described): (Vec<&str>, Vec<String>) =
        differing.map(|(name, labels)| (name, format!("{name} ({labels})"))).unzip();
    let advice =
        format!("They are no repeats. Set group_by = \"{}\", or pick some with `phase` or `records`.", names.first()?);
    Some(Warning::new(
        Code::RecordsDiffer,
        format!("the mean is over records that differ in {}", in_series(&described, "and")),
        advice,
    ))
}
