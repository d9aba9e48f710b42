//! The table that opens the report: each step's answer in a line or two.

use super::section::simulated;
use crate::outcome::{Estimate, Name};
use crate::report::digest;
use crate::report::digest::in_words;
use crate::results::{LEADING_VALUES, Record, Results, Step};
use crate::statistics::extent;
use crate::text::label;
use crate::units::display;
use maud::{Markup, html};

/// More records or groups than this are given as a range.
const MOST_LISTED: usize = 8;

/// What the value is, its estimate, and its interval or note.
type Row = (String, String, String);

fn row(name: String, estimate: &Estimate) -> Row {
    let (value, detail) = in_words(estimate);
    (name, value, detail)
}

/// For records or groups without a mean, the first value that tells them apart.
fn apart(step: &Step) -> Vec<Row> {
    let (holders, noun) = if step.groups.is_empty() { (&step.records, "records") } else { (&step.groups, "groups") };
    let differs = |(name, first): &&(Name, Estimate)| {
        let is_apart =
            |other: &Estimate| (other.value - first.value).abs() > 1e-9 * first.value.abs().min(other.value.abs());
        holders.iter().filter_map(|holder| holder.value(name)).any(is_apart)
    };
    let mut values =
        holders.iter().flat_map(|holder| &holder.outcome).take(MOST_LISTED).flat_map(|outcome| &outcome.values);
    let Some((name, first)) = values.find(differs) else { return Vec::new() };
    if holders.len() <= MOST_LISTED {
        let of = |holder: &Record| Some(row(format!("{}, {}", label(name), holder.name), holder.value(name)?));
        return holders.iter().filter_map(of).collect();
    }
    let (low, high) = extent(holders.iter().filter_map(|holder| Some(holder.value(name)?.value)));
    let shown = |value: f64| {
        if value.is_finite() { display::quantity_to_digits(value, &first.unit, 3) } else { "never".into() }
    };
    vec![(
        format!("{}, over {} {noun}", label(name), holders.len()),
        format!("{} to {}", shown(low), shown(high)),
        String::new(),
    )]
}

/// Each contrast's first value, if there are few.
fn contrasts(step: &Step) -> impl Iterator<Item = Row> {
    step.contrast_outcomes().filter(|_| step.contrasts.len() <= MOST_LISTED).filter_map(|(contrast, outcome)| {
        let (name, estimate) = outcome.values.first()?;
        Some(row(format!("{}, {}", label(name), contrast.name), estimate))
    })
}

/// The step's leading values and, of a comparison, how near it came.
fn rows(step: &Step) -> Vec<Row> {
    let has_no_mean = step.whole.values.is_empty() || !step.kind.reading().replicates;
    let values = || step.whole.values.iter().filter(|(_, estimate)| !estimate.value.is_nan());
    let is_declared = |name: &str| step.kind.output(name).is_some();
    let ratio = values().find(|(name, _)| name.ends_with("_ratio") && !is_declared(name) && step.kind.predicts());
    let compared = values().find(|(name, _)| name == "rmse").into_iter().chain(ratio);
    let nature = Some(digest::nature(step)).filter(|nature| nature.starts_with("mean"));
    let own = values().take(LEADING_VALUES).chain(compared).map(|(name, estimate)| {
        let name = match name.strip_suffix("_ratio").filter(|_| ratio.is_some_and(|(ratio, _)| ratio == name)) {
            Some(value) => format!("{}, predicted over measured", label(value)),
            None => label(name),
        };
        row([Some(name), nature.clone()].into_iter().flatten().collect::<Vec<_>>().join(", "), estimate)
    });
    if has_no_mean { apart(step) } else { Vec::new() }.into_iter().chain(contrasts(step)).chain(own).collect()
}

pub(super) fn key_values(results: &Results) -> Markup {
    html! {
        h2 { "Key values" }
        div.scroll { table.key {
            thead { tr { th { "Step" } th { "Value" } th { "Estimate" } th { "95 % interval" } } }
            tbody { @for step in &results.steps { @for (index, (name, value, detail)) in rows(step).iter().enumerate() {
                tr {
                    th { @if index == 0 {
                        a href={ "#step-" (step.name) } { (step.name) } " " (simulated(step.simulated))
                    } }
                    td { (name) } td.number { (value) } td.soft { (detail) }
                }
            } } }
        } }
    }
}
