//! The report: one page that needs no network and no script. The template escapes all text.

mod diagram;
mod methods;
mod section;

use super::digest::in_words;
use super::figures::Drawn;
use super::{VERSION, digest};
use crate::study::results::{Estimate, Name, Record, Results, Step};
use crate::study::{Check, Verdict};
use crate::text;
use diagram::diagram;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use methods::methods;
use section::{MOST_ROWS, cell, section, simulated, warnings};

/// The page takes figures up to this many bytes, so that it stays below 5 MB. The rest are files only.
const FIGURE_BYTES: usize = 4_000_000;

pub(crate) fn page(results: &Results, drawn: &[Drawn]) -> String {
    let mut room = FIGURE_BYTES;
    let is_troubled = |step: &Step| {
        step.errors().next().is_some() || digest::warnings(step).iter().any(|folded| !folded.warning.is_note)
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (results.title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                h1 { (results.title) }
                @if results.is_simulated() {
                    p.banner {
                        "Results marked simulated rest on simulated data. "
                        "They show that the analysis works, not what any real specimen does."
                    }
                }
                @if !results.note.is_empty() { p { (results.note) } }
                (key_values(results))
                (checks(&results.checks))
                @if results.steps.iter().any(is_troubled) {
                    h2 { "Warnings" }
                    @for step in &results.steps { (warnings(step, true)) }
                }
                @if results.steps.len() > 1 {
                    h2 { "Which step feeds which" }
                    p.soft { "Filled dots read data, and open dots are forward models." }
                    (diagram(&results.steps))
                }
                @for (step, drawn) in results.steps.iter().zip(drawn) { (section(results, step, drawn, &mut room)) }
                (provenance(results))
                h2 { "Methods" }
                p { (methods(results)) }
            }
        }
    };
    page.into_string()
}

/// The step's two leading values, or in each of a few groups or records the first value that tells them apart.
fn leading_values(step: &Step) -> Vec<(String, &Estimate)> {
    const MOST_LISTED: usize = 8;
    let holders = if step.groups.is_empty() { &step.records } else { &step.groups };
    let has_no_mean = step.whole.values.is_empty() || step.kind.reader().is_some_and(|reader| !reader.replicates);
    let listed = if has_no_mean && (2..=MOST_LISTED).contains(&holders.len()) { &holders[..] } else { &[] };
    let differs = |(name, first): &&(Name, Estimate)| {
        let is_apart = |holder: &Record| {
            holder.value(name).is_some_and(|other| (other.value - first.value).abs() > 1e-9 * first.value.abs())
        };
        listed.iter().any(is_apart)
    };
    let telling = listed.iter().flat_map(|holder| &holder.outcome).flat_map(|outcome| &outcome.values).find(differs);
    let label = text::label;
    let each = listed
        .iter()
        .filter_map(|holder| Some((format!("{}, {}", label(&telling?.0), holder.name), holder.value(&telling?.0)?)));
    let own = step.whole.values.iter().filter(|(_, estimate)| !estimate.value.is_nan()).take(2);
    each.chain(own.map(|(name, estimate)| (label(name), estimate))).collect()
}

fn key_values(results: &Results) -> Markup {
    html! {
        h2 { "Key values" }
        div.scroll { table {
            thead { tr { th { "Step" } th { "Value" } th { "Estimate" } th { "95 % interval" } } }
            tbody { @for step in &results.steps { @for (index, (name, estimate)) in leading_values(step).iter().enumerate() {
                @let (value, detail) = in_words(estimate);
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

fn checks(checks: &[Check]) -> Markup {
    let mark = |verdict: Verdict| match verdict {
        Verdict::Agrees => "✓ ",
        Verdict::Disagrees => "✗ ",
        Verdict::Undetermined => "? ",
    };
    let of_basis = |basis: &'static str| checks.iter().filter(move |check| check.basis == basis);
    html! {
        @if !checks.is_empty() { h2 { "Checks" } }
        @for (basis, heading) in Check::BASES.into_iter().filter(|(basis, _)| of_basis(basis).next().is_some()) {
            h3 { (heading) }
            div.scroll { table.checks {
                thead { tr { th { "Verdict" } th { "Value" } th { "Found" } th { "Expected" } } }
                tbody { @for check in of_basis(basis) { tr {
                    td class=(check.verdict.name()) { (mark(check.verdict)) (check.verdict.name()) }
                    td { (check.value) " " (simulated(check.simulated)) small { (check.note) } }
                    (cell(Some(&check.found)))
                    td { (check.expected) small { (check.source) } }
                } } }
            } }
        }
    }
}

fn provenance(results: &Results) -> Markup {
    let inputs: std::collections::BTreeSet<_> = results.steps.iter().flat_map(|step| &step.inputs).collect();
    html! {
        h2 { "Provenance" }
        p {
            "anura " (VERSION) ", seed " (results.seed) ", " (results.draws) " draws. "
            @if inputs.len() > 2 * MOST_ROWS { "All " (inputs.len()) " files are listed in results.json." }
        }
        @if !inputs.is_empty() { table.wide {
            thead { tr { th { "File" } th { "SHA-256" } } }
            tbody { @for (path, hash) in inputs.iter().take(2 * MOST_ROWS) {
                tr { td.hash { (path) } td.hash { (hash) } }
            } }
        } }
    }
}
