//! The report: one page that needs no network and no script. The template escapes all text.

mod design;
mod diagram;
mod key_values;
mod methods;
mod section;

use super::figures::Drawn;
use super::{VERSION, digest};
use crate::results::{Check, Results, Step, Verdict};
use diagram::diagram;
use key_values::key_values;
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
                @let methods = methods(results);
                @for paragraph in &methods.paragraphs { p { (paragraph) } }
                @if !methods.references.is_empty() {
                    ul.soft { @for reference in &methods.references { li { (reference) } } }
                }
            }
        }
    };
    page.into_string()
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
