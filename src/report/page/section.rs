//! One step's part of the report: its figures, main values and warnings, and the rest in folds.

use super::figure::Gallery;
use super::inputs::inputs;
use super::key_values::main_values;
use super::markup::{MOST_ROWS, fold, simulated, tag};
use super::values::{all_values, exclusions, records};
use super::warnings::{notes, warnings};
use crate::options::common::NOTE;
use crate::report::digest;
use crate::report::figures::Drawn;
use crate::results::{Results, Step};
use crate::text::counted;
use maud::{Markup, html};

/// A sweep is read from its figure, so a few rows are enough.
const MOST_SWEPT_ROWS: usize = 8;
/// So few are told apart in the figures above, and their small panels stay folded.
const FEW_RECORDS: usize = 4;
/// This many figures fill a row of the page. The others follow the main values.
const LEADING_FIGURES: usize = 2;

pub(super) fn section(results: &Results, step: &Step, drawn: &Drawn, gallery: &mut Gallery) -> Markup {
    let (kind, in_sample) = (step.kind, step.records.iter().any(|record| record.in_sample));
    // A lone step's first figure stands just above, as the answer.
    let figures = &drawn.figures
        [usize::from(results.steps.len() == 1 && !drawn.figures.is_empty() && results.requests.figures.is_empty())..];
    let (leading, further) = figures.split_at(figures.len().min(LEADING_FIGURES));
    let (first_sheet, more_sheets) =
        drawn.sheets.split_at(drawn.sheets.len().min(usize::from(step.records.len() > FEW_RECORDS)));
    html! { section id={ "step-" (step.name) } {
        h2 {
            (step.name) @if step.name != kind.name { " " span.kind { (kind.name) } }
            (simulated(step.simulated)) (tag(in_sample, "in-sample"))
        }
        p { (step.args().optional(&NOTE).unwrap_or_else(|| format!("{}.", kind.about))) }
        div.figures { (gallery.figures(step, leading)) }
        (main_values(step))
        div id=[(results.steps.len() == 1).then_some("warnings")] { (warnings(step, false)) }
        @if !further.is_empty() { div.figures { (gallery.figures(step, further)) } }
        (gallery.sheets(step, first_sheet))
        (fold("All values", all_values(step)))
        (each_record(step, gallery.sheets(step, more_sheets)))
        (fold(&format!("{} left out", counted(step.excluded.len(), "record")), exclusions(step)))
        (notes(step))
        (fold("Inputs", inputs(results, step)))
        (fold("Equation", equations(step)))
        (profiles(step, drawn, gallery))
    } }
}

fn each_record(step: &Step, sheets: Markup) -> Markup {
    let most = if step.records.iter().all(|record| record.swept.is_empty()) { MOST_ROWS } else { MOST_SWEPT_ROWS };
    let heading =
        digest::selection(step, most).map(|chosen| format!("{chosen}; all are in tables/{}.values.csv", step.name));
    let table = html! {
        (sheets)
        @if step.records.len() > 1 && step.analysed.is_none() { (records(step, &heading.unwrap_or_default(), &digest::worst_first(step, most))) }
    };
    fold(&counted(step.records.len(), "record"), table)
}

fn equations(step: &Step) -> Markup {
    let kind = step.kind;
    let equations =
        kind.equations(kind.laws().filter(|&law| step.outcomes().any(|(_, outcome)| outcome.law == Some(law))));
    html! { @if !equations.is_empty() {
        @for equation in &equations { p.equation { (equation) } }
        p.soft {
            @if let Some(law) = step.whole.law { "Fitted here: the " (law.title) " model. " }
            "Source: " (kind.source) ". " (kind.limits)
        }
    } }
}

fn profiles(step: &Step, drawn: &Drawn, gallery: &mut Gallery) -> Markup {
    let Some((record, outcome)) = drawn.profiled else { return html! {} };
    let whose = if step.records.len() > 1 && !step.is_joint() { format!(" of {}", record.name) } else { String::new() };
    let content = html! {
        div.figures.small { (gallery.figures(step, &drawn.profiles)) }
        div.scroll { table { @for (first, second, correlation) in &outcome.correlations {
            tr { td { (first) } td { (second) } td.number { (format!("{correlation:+.3}")) } }
        } } }
    };
    fold(&format!("Profiles and correlations{whose}"), content)
}
