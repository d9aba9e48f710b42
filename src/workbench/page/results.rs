//! A step's results as the report has them, with its warnings, and the forward models that it can feed.

use super::context::{OfStep, edit, figure, spoken};
use super::controls::{Field, labelled};
use super::hints::{sources, takes_fit_of};
use crate::kinds;
use crate::options::common::MEASURED;
use crate::report::pieces::{all_values, answer_and_figures, fold, main_values, simulated};
use crate::results::Step;
use crate::workbench::edits::Gesture;
use crate::workbench::place::{Place, View};
use maud::{Markup, html};

/// More figures than this are folded.
const LEADING_FIGURES: usize = 3;

fn predict(context: OfStep, step: &Step) -> Markup {
    let models = kinds::ALL.iter().filter(|kind| kind.predicts());
    let models = Vec::from_iter(
        models.filter_map(|kind| Some((kind, kind.specs().find(|spec| takes_fit_of(spec, step.kind))?))),
    );
    let (sources, mut measured) = (sources(step), context.hints(&MEASURED.spec, "").texts);
    measured.push(step.name.clone());
    html! { @if !models.is_empty() && !step.has_failed() { form.card aria-label="Predict" data-edit=(edit(&Gesture::Predict)) {
        h3 { "Predict another test from this one" }
        (labelled("Model", html! { select name="model" aria-label="Forward model" { @for (kind, spec) in &models {
            option value={ (kind.name) " " (spec.name) } { (spoken(kind.name)) ": " (kind.about) }
        } } }, ""))
        (labelled("From", Field { name: "source", label: "Fit to predict from", value: sources.first().map_or("", |own| own), blank: "choose…" }.among(&sources), ""))
        (labelled("Lay it over", Field { name: MEASURED.spec.name, label: "Measurement to lay it over", value: "", blank: "no measurement" }.among(&measured), "An analysis of the other test. Start one under Files if it is not here"))
        button { "Predict" }
    } } }
}

pub(super) fn results(context: OfStep, step: &Step) -> Markup {
    let (answer, figures) = answer_and_figures(step);
    let (leading, further) = figures.split_at(figures.len().min(LEADING_FIGURES));
    let could_be_grouped = step.groups.is_empty()
        && step.outcomes().count() > 1
        && step.kind.reading().has_means()
        && step.kind.reads.is_some();
    html! {
        (context.failures(step))
        div.stale[!context.moment.is_fresh()] {
            @if let Some(answer) = answer { p.answer { (answer) (simulated(step.simulated)) } }
            @if could_be_grouped { p { "No groups are compared yet. " a href=(context.link(View::Design)) { "Say which records belong together →" } } }
            (context.warnings(step, |_| true))
            div.figures { @for own in leading { (figure(own)) } }
            (main_values(step))
            (context.assumed(&step.settings))
            (fold("All values", all_values(step)))
            (fold("More figures", html! { @if !further.is_empty() { div.figures { @for own in further { (figure(own)) } } } }))
            @if !step.has_failed() { p { a.button href=(Place::of_step(View::Figures, &step.name).link()) { "Make a figure or a table for a paper" } } }
        }
        (predict(context, step))
    }
}
