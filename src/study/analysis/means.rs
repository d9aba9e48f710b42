//! The values of a step or a group: its one record's, its joint fit's, or the mean over its specimens.

use super::likeness::{check_alike, check_labels};
use super::specimens::{Replicates, Specimen, are_loaded_alike, is_shared, specimens_of, value_names};
use crate::error::Error;
use crate::grouping::grouped;
use crate::options::common::{CALIBRATE, SPECIMEN_BY};
use crate::outcome::{Code, Counts, Estimate, Outcome, RMS_RESIDUAL, Warning};
use crate::recording::near_twins;
use crate::remedy::Remedy;
use crate::results::{LEADING_VALUES, Record, is_measure};
use crate::statistics::{mean, root_mean_square};
use crate::study::records::Scope;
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
            .map(|outcome| Outcome {
                values: outcome.values.clone(),
                law: outcome.law,
                terms: outcome.terms.clone(),
                shifts: outcome.shifts.clone(),
                counts: outcome.counts,
                ..Outcome::default()
            })
            .unwrap_or_default(),
        [] => of_set(scope, &all, "step"),
        _ if !scope.kind.reading().replicates => of_set(scope, &all, "step"),
        _ => Outcome::default(),
    };
    warnings.append(&mut whole.warnings);
    (groups, Arc::new(whole))
}

fn of_set<'a>(scope: &Scope, records: &[&'a Record], name: &str) -> Outcome {
    let (outcomes, specimens): (Vec<&Outcome>, _) =
        (records.iter().filter_map(|record| record.counted()).collect(), specimens_of(records));
    let (args, reader) = (scope.args(), scope.kind.reader());
    let outcomes_of = |records: &Specimen<'a>| Vec::from_iter(records.iter().filter_map(|record| record.counted()));
    let mut whole = reader
        .and_then(|reader| reader.summarise)
        .filter(|_| records.iter().any(|record| record.outcome.is_ok()))
        .map(|summarise| summarise(&Vec::from_iter(specimens.iter().map(outcomes_of)), &args))
        .unwrap_or_default();
    let Some(first) = outcomes.first() else { return whole };
    if records.len() > 1 && !records[0].is_replicate {
        let calibrated = args.optional(&CALIBRATE).filter(|_| args.is_joint()).unwrap_or_default();
        whole
            .values
            .extend(first.values.iter().filter(|(value, _)| calibrated.iter().any(|option| option == value)).cloned());
        whole.warnings.extend(first.joint_warnings.clone());
        return whole;
    }
    if let Some(label) = scope.kind.reading().differs_by.filter(|_| !args.is_joint() && !are_loaded_alike(&outcomes)) {
        let advice = format!("Add \"{label}\" to `group_by`.");
        whole.warn(Code::RecordsDiffer, format!("the records differ in {label}, so they have no mean"), advice);
        return whole;
    }
    // What the kind works out from all the records takes the place of their mean.
    let of_kind = whole.values.extract_if(.., |(name, _)| first.value(name).is_some()).collect::<Vec<_>>();
    whole.counts =
        scope.kind.reading().replicates.then_some(Counts { specimens: specimens.len(), records: outcomes.len() });
    if first.freedom_across.is_some() {
        (whole.counts, whole.freedom_across) = (first.counts, first.freedom_across);
    }
    let are_alike = outcomes.iter().all(|outcome| outcome.law == first.law);
    if !are_alike {
        let advice = "Name one `model` and, for a Prony series, its `modes`, or fit with `joint`.";
        whole
            .warn(Code::RecordsDiffer, "the records chose different models, so their parameters have no mean", advice)
            .remedy = Remedy::ask("model", "CHOICE");
    }
    // Who has named the specimens has said that these are repeats.
    let are_repeats = args.optional(&SPECIMEN_BY).is_some();
    let counter = scope.kind.reading().repeats_by;
    let unlike = check_labels(records, scope.kind.reading().picked_by.filter(|_| !are_repeats), counter)
        .filter(|_| reader.is_some());
    whole.warnings.extend(unlike.map(|warning| Warning { is_note: are_repeats, ..warning }));
    let (mut has_warned, mut undetermined) = (!whole.warnings.is_empty(), Vec::new());
    for value in value_names(scope, &outcomes) {
        let (output, estimates) =
            (scope.kind.output(value), outcomes.iter().filter_map(|outcome| outcome.value(value)).collect::<Vec<_>>());
        let is_incomplete = estimates.len() < outcomes.len() && !scope.kind.reading().is_by_row;
        if !are_alike && !output.is_some_and(|output| output.is_model_free)
            || outcomes.len() > 1 && (output.is_some_and(|output| output.per_record) || is_incomplete)
        {
            continue;
        }
        if let Some((_, own)) = of_kind.iter().find(|(name, _)| name == value) {
            whole.put(value.clone(), own.clone());
            continue;
        } else if estimates.len() == 1 || is_shared(scope, value, &estimates) {
            whole.put(value.clone(), estimates[0].clone());
            continue;
        }
        let is_measured = reader.is_some() || args.optional(&CALIBRATE).iter().flatten().any(|option| option == value);
        if is_measured
            && !has_warned
            && whole.values.len() < LEADING_VALUES
            && *value != RMS_RESIDUAL.name
            && !args.is_joint()
        {
            // Who has named the specimens, made a map or asked for every bout, expects them to differ.
            let is_counted = |record: &Record| record.labels.iter().any(|(name, _)| Some(name.as_str()) == counter);
            let is_note = are_repeats
                || records.iter().any(|record| record.pixel.is_some() || is_counted(record))
                || scope.kind.reading().is_by_row;
            let determined: Vec<&Estimate> = estimates
                .iter()
                .copied()
                .filter(|estimate| estimate.value.is_finite() && !estimate.is_undetermined() && !estimate.is_aside)
                .collect();
            let warning = check_alike(value, &determined).map(|warning| Warning { is_note, ..warning });
            has_warned = warning.is_some();
            whole.warnings.extend(warning);
        }
        let (mean, warning) = averaged(scope, &specimens, value, &estimates, name);
        undetermined.extend(warning);
        whole.put(value.clone(), mean);
    }
    whole.warnings.extend(undetermined.into_iter().chain(first.joint_warnings.clone()));
    whole.law = first.law.filter(|_| are_alike);
    if let [only] = outcomes[..] {
        (whole.terms, whole.shifts) = (only.terms.clone(), only.shifts.clone());
    }
    if args.is_joint() || outcomes.len() == 1 {
        (whole.ranking, whole.correlations) = (first.ranking.clone(), first.correlations.clone());
    }
    whole
}

/// `estimates` are those of all the records, and `set` names their step or group.
fn averaged(
    scope: &Scope,
    specimens: &[Specimen],
    value: &str,
    estimates: &[&Estimate],
    set: &str,
) -> (Estimate, Option<Warning>) {
    let (output, values) =
        (scope.kind.output(value), estimates.iter().map(|estimate| estimate.value).collect::<Vec<f64>>());
    let (is_predicted, unit) = (output.is_none() && scope.kind.predicts(), estimates[0].unit.clone());
    if value == RMS_RESIDUAL.name {
        return (Estimate::new(root_mean_square(&values), unit), None);
    } else if is_predicted && is_measure(value) && !value.ends_with("_ratio") {
        // How well each record is matched is a description, not an estimate.
        let note = estimates.iter().find_map(|estimate| estimate.note.clone());
        return (Estimate { note, ..Estimate::new(mean(&values), unit) }, None);
    }
    let is_signed = output.map_or(!(is_predicted && value.ends_with("_ratio")), |output| output.signed);
    let replicates = Replicates::new(specimens, value, scope.args().specimen_value());
    (replicates.mean(is_signed, scope.context.drawing.of(scope.name).of(set)), replicates.warning(value))
}
