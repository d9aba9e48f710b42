//! The full tables of a step's values, contrasts, groups and records.

use super::markup::{MOST_ROWS, cell, tag, with_code};
use crate::outcome::Outcome;
use crate::report::digest;
use crate::report::digest::in_words;
use crate::results::{Record, Step};
use crate::text::{label, list};
use maud::{Markup, html};

/// A table of records with more columns than this no longer fits a page, and is split.
const MOST_COLUMNS: usize = 5;

pub(crate) fn all_values(step: &Step) -> Markup {
    let groups: Vec<_> = step.group_outcomes().take(MOST_ROWS).collect();
    html! { (own_values(step)) (records(step, "Groups", &groups)) (contrasts(step)) (lists(step)) }
}

pub(super) fn own_values(step: &Step) -> Markup {
    let (whole, nature) = (&step.whole, digest::nature(step));
    let has_shares = whole.values.iter().any(|(_, estimate)| !estimate.sensitivity.is_empty());
    let details: Vec<&str> =
        whole.model().into_iter().chain([nature.as_str()]).filter(|text| !text.is_empty()).collect();
    html! { @if !whole.values.is_empty() {
        h3 { "Values " small { (details.join(", ")) } }
        div.scroll { table {
            thead { tr {
                th { "Value" } th { "Estimate" } th { "95 % interval" }
                @if has_shares { th { "Shares of its variance" } }
            } }
            tbody { @for (name, estimate) in &whole.values {
                @let (value, detail) = in_words(step, name, estimate);
                tr {
                    td title=[step.kind.output(name).map(|output| output.help)] { (name) }
                    td.number { (value) } td.soft { (detail) }
                    @if has_shares { td.soft { (digest::main_inputs(estimate)) } }
                }
            } }
        } }
        @if !whole.ranking.is_empty() { p { "Models by AICc above the best: " (digest::ranking(whole)) "." } }
    } }
}

pub(super) fn contrasts(step: &Step) -> Markup {
    let rows = step.contrast_outcomes().flat_map(|(contrast, outcome)| {
        digest::compared(step, outcome).into_iter().enumerate().map(move |row| (contrast, row))
    });
    let each = (2 * MOST_ROWS / step.contrasts.len().max(1)).max(1);
    let (shown, hidden): (Vec<_>, Vec<_>) = rows.partition(|(_, (index, _))| *index < each);
    let has_differences = shown.iter().any(|(_, (_, (_, [difference, _])))| difference.is_some());
    html! { @if !shown.is_empty() {
        h3 {
            "Contrasts "
            @if !hidden.is_empty() || shown.len() > 2 * MOST_ROWS { small { "All are in tables/" (step.name) ".contrasts.csv" } }
        }
        div.scroll { table.wide {
            thead { tr { th {} th { "Value" } @if has_differences { th { "Difference" } } th { "Ratio" } } }
            tbody { @for (contrast, (index, (value, [difference, ratio]))) in shown.into_iter().take(2 * MOST_ROWS) {
                tr {
                    th { @if index == 0 { (contrast.name) } } td { (label(value)) }
                    @if has_differences { (cell(difference)) } (cell(ratio))
                }
            } }
        } }
    } }
}

pub(super) fn lists(step: &Step) -> Markup {
    html! { @for list in step.lists() {
        @let more = if list.entries.len() > MOST_ROWS { format!("; all are in tables/{}.{}.csv", step.name, list.name) } else { String::new() };
        (records(step, &format!("{}s{more}", label(list.noun)), &Vec::from_iter(digest::entries(list).take(MOST_ROWS))))
    } }
}

pub(super) fn exclusions(step: &Step) -> Markup {
    html! { @if !step.excluded.is_empty() {
        table.wide { @for (reason, names) in digest::exclusions(step).into_iter().take(MOST_ROWS) {
            tr { td { (with_code(&list(names))) } td.soft { (reason) } }
        } }
    } }
}

pub(super) fn records(step: &Step, heading: &str, records: &[(&Record, &Outcome)]) -> Markup {
    let mut names = digest::value_names(records.iter().map(|(_, outcome)| *outcome));
    // A value that none has would only repeat its note in every row.
    names.retain(|(name, _)| {
        records.iter().filter_map(|(_, outcome)| outcome.value(name)).any(|found| !found.value.is_nan())
    });
    html! { @if !names.is_empty() {
        @if !heading.is_empty() { h3 { (heading) } }
        @for names in names.chunks(names.len().div_ceil(names.len().div_ceil(MOST_COLUMNS))) {
            div.scroll { table.wide {
                thead { tr { th {} @for (name, _) in names { th { (label(name)) } } } }
                tbody { @for (record, outcome) in records { tr {
                    th {
                        (record.name) (tag(record.in_sample, "in-sample"))
                        @if let Some(counts) = digest::counts(outcome) { " " small { (counts) } }
                        @if let Some((model, _)) = outcome.ranking.first() {
                            " " small title=(digest::ranking(outcome)) { (model) }
                        }
                    }
                    @for (name, _) in names { (cell(outcome.value(name).map(|estimate| in_words(step, name, estimate)))) }
                } } }
            } }
        }
    } }
}
