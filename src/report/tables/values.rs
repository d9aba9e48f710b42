//! A table with a row per record.

use super::columns::{as_text, frame, heading, numbers, texts};
use crate::outcome::{Counts, Estimate, Outcome};
use crate::report::digest;
use crate::results::{Record, Step};
use crate::text::label_key;
use polars::prelude::*;
use std::collections::BTreeSet;

/// Each record's labels and values. Failed records have an `error` in place of the values.
pub(super) fn values(step: &Step, records: &[&Record]) -> PolarsResult<DataFrame> {
    let errors =
        records.iter().map(|record| Some(as_text(&record.outcome.as_ref().err()?.to_string().replace('\n', " "))));
    let errors = records.iter().any(|record| record.outcome.is_err()).then(|| texts("error".into(), errors));
    frame(label_columns(step, records).into_iter().chain(result_columns(records)).chain(errors).collect())
}

/// What means and contrasts add to a value: the end of its heading, whether it has the value's unit, and the number.
type Further = (&'static str, bool, fn(&Estimate) -> Option<f64>);

const FURTHER: [Further; 4] = [
    ("_between_sd", true, |estimate| estimate.scatter.between),
    ("_within_sd", true, |estimate| estimate.scatter.within),
    ("_p", false, |estimate| Some(estimate.p_values?.own)),
    ("_p_adjusted", false, |estimate| Some(estimate.p_values?.adjusted)),
];

fn result_columns(records: &[&Record]) -> Vec<Column> {
    let outcomes: Vec<Option<&Outcome>> = records.iter().map(|record| record.outcome.as_deref().ok()).collect();
    let (good, mut columns) = (|| outcomes.iter().flatten().copied(), Vec::new());
    for (name, unit) in digest::value_names(good()) {
        let estimates = || outcomes.iter().map(|outcome| outcome.and_then(|outcome| outcome.value(name)));
        let column = |suffix: &str, pick: fn(&Estimate) -> Option<f64>| {
            let values = estimates().map(|estimate| estimate.and_then(pick).unwrap_or(f64::NAN));
            numbers(heading(&format!("{name}{suffix}"), unit), values, false)
        };
        columns.push(column("", |estimate| Some(estimate.value)));
        if estimates().flatten().any(|estimate| estimate.interval.is_some()) {
            columns.push(column("_low", |estimate| Some(estimate.interval?.low)));
            columns.push(column("_high", |estimate| Some(estimate.interval?.high)));
            columns.push(column("_std_error", |estimate| Some(estimate.interval?.std_error)));
        }
        for (suffix, has_unit, pick) in
            FURTHER.into_iter().filter(|(.., pick)| estimates().flatten().any(|estimate| pick(estimate).is_some()))
        {
            let values = estimates().map(|estimate| estimate.and_then(pick).unwrap_or(f64::NAN));
            columns.push(numbers(heading(&format!("{name}{suffix}"), if has_unit { unit } else { "" }), values, false));
        }
        if estimates().flatten().any(|estimate| estimate.note.is_some()) {
            let notes = estimates().map(|estimate| estimate?.note.as_deref());
            columns.push(texts(heading(&format!("{name}_note"), ""), notes));
        }
    }
    if good().any(|outcome| outcome.model().is_some()) {
        columns.push(texts("model".into(), outcomes.iter().map(|outcome| outcome.and_then(Outcome::model))));
    }
    let codes = |outcome: &Option<&Outcome>| {
        let codes: BTreeSet<String> = (*outcome)?.warnings.iter().map(|warning| warning.code.name()).collect();
        Some(Vec::from_iter(codes).join(" "))
    };
    columns.push(texts("warnings".into(), outcomes.iter().map(codes)));
    if good().any(|outcome| outcome.counts.is_some()) {
        let count = |name: &str, pick: fn(Counts) -> usize| {
            UInt32Chunked::from_iter_options(
                name.into(),
                outcomes.iter().map(|outcome| Some(pick((*outcome)?.counts?) as u32)),
            )
            .into_column()
        };
        columns.extend([count("specimens", |counts| counts.specimens), count("records", |counts| counts.records)]);
    }
    columns
}

fn label_columns(step: &Step, records: &[&Record]) -> Vec<Column> {
    let mut columns = vec![texts("record".into(), records.iter().map(|record| Some(as_text(&record.name))))];
    if records.iter().any(|record| record.group.is_some()) {
        columns.push(texts("group".into(), records.iter().map(|record| record.group.as_deref().map(as_text))));
    }
    for (index, swept) in records[0].swept.iter().enumerate() {
        let (name, all) = (heading(swept.option, swept.unit), records.iter().map(|record| record.swept.get(index)));
        columns.push(if swept.value.is_nan() {
            texts(name, all.map(|swept| Some(as_text(&swept?.text))))
        } else {
            numbers(name, all.map(|swept| swept.map_or(f64::NAN, |swept| swept.value)), false)
        });
    }
    for name in records.iter().flat_map(|record| &record.labels).map(|(name, _)| name).collect::<BTreeSet<_>>() {
        let label =
            |record: &&Record| record.labels.iter().find(|(own, _)| own == name).map(|(_, label)| as_text(label));
        let is_group = label_key(name) == "group" && records.iter().any(|record| record.group.is_some());
        let repeats_group = is_group
            && records.iter().all(|record| {
                label(record).map(|label| label_key(&label))
                    == record.group.as_deref().map(|group| label_key(&as_text(group)))
            });
        columns.extend((!repeats_group).then(|| texts(heading(name, ""), records.iter().map(label))));
    }
    columns.extend(step.simulated.then(|| texts("origin".into(), records.iter().map(|_| Some("simulated")))));
    columns
}
