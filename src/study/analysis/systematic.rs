//! Carries the uncertainty of a fit's own inputs, such as a radius or a mass, into its values.
//!
//! The fits are repeated with each uncertain input moved by one standard deviation. Each draw of a value then moves with
//! the same draw of that input, so a later model that uses both sees their correlation. Positive numbers move as powers
//! of each other, which is exact for the usual proportional dependence.

use super::means;
use super::specimens;
use crate::error::Result;
use crate::grouping::grouped;
use crate::options::{Declaration, Spec};
use crate::outcome::{Estimate, Interval, Lazy, Outcome, RMS_RESIDUAL, percentiles};
use crate::results::{Record, Step};
use crate::statistics::spread;
use crate::study::records::Scope;
use crate::study::resolve::shifts::standardised;
use std::collections::BTreeSet;
use std::collections::HashMap;
use std::sync::Arc;

/// The keys that are uncertain in any record.
pub(crate) fn uncertain_keys(kind: &Declaration, records: &[Record]) -> BTreeSet<String> {
    let draw_keys: Vec<String> = kind.specs().filter_map(Spec::draw_key).collect();
    let numbers = records.iter().filter(|record| record.outcome.is_ok()).flat_map(|record| record.settings.numbers());
    numbers
        .filter(|(key, number)| number.draws.is_some() && draw_keys.iter().all(|other| other != key))
        .map(|(key, _)| key.to_string())
        .collect()
}

/// For each uncertain input, its key and the step's specimens with it shifted.
pub(crate) type Shifted = Vec<(String, Vec<Record>)>;

/// `refit` gives the records again under a run with one input shifted.
pub(crate) fn add_to_step(
    scope: &Scope,
    step: &mut Step,
    mut refit: impl FnMut(&Scope) -> Result<Vec<Record>>,
) -> Result<Shifted> {
    let (mut shifts, mut shifted_specimens) = (Vec::new(), Vec::new());
    for key in uncertain_keys(scope.kind, &step.records) {
        let scope = Scope { shifted: Some(&key), ..scope.clone() };
        let mut records = refit(&scope)?;
        records.iter_mut().zip(&step.records).for_each(|(moved, own)| leave_out_alike(moved, own));
        shifted_specimens.push((key.clone(), specimens::as_records(&scope, &records)));
        let (groups, whole) = means::summarise(&scope, &records, &mut Vec::new());
        shifts.push((key.clone(), records, groups, whole));
    }
    if shifts.is_empty() {
        return Ok(shifted_specimens);
    }
    let members: HashMap<_, _> = grouped(&step.records, |record| record.group.as_ref()).into_iter().collect();
    step.whole = widened(
        scope.kind,
        &step.whole,
        &Vec::from_iter(&step.records),
        shifts.iter().map(|(key, .., whole)| (key, Some(&**whole))),
    );
    for (index, group) in step.groups.iter_mut().enumerate() {
        let moved = shifts
            .iter()
            .map(|(key, _, groups, _)| (key, groups.get(index).and_then(|group| group.outcome.as_deref().ok())));
        group.outcome =
            group.outcome.clone().map(|outcome| widened(scope.kind, &outcome, &members[&Some(&group.name)], moved));
    }
    add_to_records(scope.kind, &mut step.specimens, &shifted_specimens);
    add_to_records(
        scope.kind,
        &mut step.records,
        &shifts.into_iter().map(|(key, records, ..)| (key, records)).collect::<Vec<_>>(),
    );
    Ok(shifted_specimens)
}

/// A refit has no profiles to show what is undetermined, but its means must be over the same records.
fn leave_out_alike(moved: &mut Record, own: &Record) {
    for (name, estimate) in moved.outcome.iter_mut().flat_map(|outcome| &mut Arc::make_mut(outcome).values) {
        estimate.is_free = own.value(name).is_some_and(|own| own.is_undetermined() || own.is_withheld());
        estimate.interval = own.value(name).filter(|own| own.is_open()).map_or(estimate.interval, |own| own.interval);
    }
}

pub(crate) fn add_to_records(kind: &'static Declaration, records: &mut [Record], shifts: &[(String, Vec<Record>)]) {
    for (index, record) in records.iter_mut().enumerate() {
        let moved = shifts
            .iter()
            .map(|(key, records)| (key, records.get(index).and_then(|record| record.outcome.as_deref().ok())));
        record.outcome = record.outcome.clone().map(|outcome| widened(kind, &outcome, &[record], moved));
    }
}

/// `shifts` holds, for each input, the outcome with that input shifted in all `members`.
fn widened<'a>(
    kind: &'static Declaration,
    outcome: &Outcome,
    members: &[&Record],
    shifts: impl Iterator<Item = (&'a String, Option<&'a Outcome>)>,
) -> Arc<Outcome> {
    let deviates = |key: &str| {
        let all: Vec<Vec<f64>> = members
            .iter()
            .filter_map(|record| standardised(kind, &record.settings, key))
            .map(|(deviates, _)| deviates)
            .collect();
        all.first().map(|first| {
            (0..first.len())
                .map(|draw| all.iter().map(|deviates| deviates[draw]).sum::<f64>() / all.len() as f64)
                .collect::<Vec<_>>()
        })
    };
    let shifts: Vec<(Vec<f64>, &Outcome)> = shifts.filter_map(|(key, moved)| Some((deviates(key)?, moved?))).collect();
    let mut outcome = outcome.clone();
    for (name, estimate) in
        outcome.values.iter_mut().filter(|(name, estimate)| estimate.value.is_finite() && name != RMS_RESIDUAL.name)
    {
        let moves: Vec<(&[f64], f64)> =
            shifts.iter().filter_map(|(deviates, moved)| Some((&deviates[..], moved.value(name)?.value))).collect();
        widen(
            estimate,
            &moves
                .into_iter()
                .filter(|(_, moved)| (moved - estimate.value).abs() > 1e-7 * moved.abs())
                .collect::<Vec<_>>(),
        );
    }
    Arc::new(outcome)
}

fn widen(estimate: &mut Estimate, moves: &[(&[f64], f64)]) {
    let (value, Some((first, _))) = (estimate.value, moves.first()) else { return };
    let by_factor = moves.iter().all(|(_, moved)| moved * value > 0.0);
    let change = |draw: usize| {
        moves
            .iter()
            .map(|(deviates, moved)| deviates[draw] * if by_factor { (moved / value).ln() } else { moved - value })
            .sum::<f64>()
    };
    let apply = move |number: f64, change: f64| if by_factor { number * change.exp() } else { number + change };
    let changes: Vec<f64> = (0..first.len()).map(change).collect();
    let moved: Vec<f64> = changes.iter().map(|&change| apply(value, change)).collect();
    let ([low, high], own) = (percentiles(moved.iter().copied()), estimate.reaches());
    let std_error = spread(&moved).hypot(estimate.interval.map_or(0.0, |interval| interval.std_error));
    let floor = if by_factor && estimate.interval.is_none_or(|interval| interval.low >= 0.0) && value > 0.0 {
        0.0
    } else {
        f64::NEG_INFINITY
    };
    estimate.unshared = estimate.unshared.or(estimate.interval);
    estimate.interval = Some(Interval {
        low: (value - own[0].hypot(value - low)).max(floor),
        high: value + own[1].hypot(high - value),
        std_error,
    });
    let own_draws = estimate.draws.take();
    estimate.draws = Some(Lazy::new(move || {
        changes
            .iter()
            .enumerate()
            .map(|(draw, &change)| apply(own_draws.as_ref().map_or(value, |draws| draws.get()[draw]), change))
            .collect()
    }));
}
