//! The report: one page that needs no network and no script. The template escapes all text.

mod answer;
mod checks;
mod diagram;
mod figure;
mod fragment;
mod inputs;
mod key_values;
mod markup;
mod methods;
mod paper;
pub(crate) mod pieces;
mod section;
mod values;
mod warnings;

use super::VERSION;
use super::figures::Drawn;
use super::requested::Paper;
use crate::results::Results;
use answer::answer;
use checks::checks;
use diagram::diagram;
use figure::Gallery;
pub(crate) use fragment::fragment;
use key_values::key_values;
use markup::{MOST_ROWS, fold, link};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use methods::methods;
use section::section;
use warnings::{is_troubled, warnings};

pub(crate) const STYLE: &str = include_str!("style.css");

pub(super) fn page(results: &Results, drawn: &[Drawn], paper: &Paper) -> String {
    let mut gallery = Gallery::default();
    let (has_steps, has_warnings) = (results.steps.len() > 1, results.steps.iter().any(is_troubled));
    let has_key_values = has_steps || !results.requests.key_values.is_empty();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (results.title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { (results.title) }
                @if results.is_simulated() {
                    p.banner {
                        "Results marked simulated rest on simulated data. "
                        "They show that the analysis works, not what any real specimen does."
                    }
                }
                (answer(results, drawn, paper.figures.is_empty().then_some(&mut gallery)))
                (paper::paper(results, paper, &mut gallery))
                nav aria-label="Contents" {
                    a href="#answer" { "Answer" }
                    @if has_warnings { a.caution href="#warnings" { "Warnings" } }
                    @if has_key_values { a href="#values" { "Key values" } }
                    @if !results.checks.is_empty() { a href="#checks" { "Checks" } }
                    @for step in &results.steps { (link(step)) }
                    a href="#methods" { "Methods" }
                }
                @if !results.note.is_empty() { p { (results.note) } }
                @if has_warnings && has_steps {
                    h2 #warnings { "Warnings" }
                    @for step in &results.steps { (warnings(step, true)) }
                }
                @if has_key_values {
                    h2 #values { "Key values" }
                    (key_values(results))
                }
                @if has_steps {
                    (fold("Which step feeds which", html! {
                        p.soft { "Filled dots read data, and open dots are forward models." }
                        (diagram(&results.steps))
                    }))
                }
                (checks(&results.checks))
                @for (step, drawn) in results.steps.iter().zip(drawn) { (section(results, step, drawn, &mut gallery)) }
                h2 #methods { "Methods" }
                @let methods = methods(results);
                @for (step, text) in &methods.paragraphs { p { @if let Some(step) = step { b { (step) "." } " " } (text) } }
                @if !methods.references.is_empty() {
                    ul.soft { @for reference in &methods.references { li { (reference) } } }
                }
                (fold("Provenance", provenance(results)))
            }
        }
    };
    page.into_string()
}

fn provenance(results: &Results) -> Markup {
    let inputs: std::collections::BTreeSet<_> = results.steps.iter().flat_map(|step| &step.inputs).collect();
    html! {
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
