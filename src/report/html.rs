//! The report: one page that needs no network and no script. The template escapes all text.

use super::digest::{self, in_words};
use super::plot::Plot;
use super::{VERSION, diagram::diagram};
use crate::steps::common::NOTE;
use crate::steps::estimate::Estimate;
use crate::steps::outcome::{Code, Outcome};
use crate::steps::settings::{Basis, Level, Value};
use crate::study::results::{Record, Results, Step};
use crate::study::{Check, Verdict};
use crate::units::display;
use maud::{DOCTYPE, Markup, PreEscaped, html};

/// Longer lists stand in full in the tables and in `results.json`.
const MOST_ROWS: usize = 30;
/// A table of records with more columns than this no longer fits a page, and is split.
const MOST_COLUMNS: usize = 5;
/// The page takes figures up to this many bytes, so that it stays below 5 MB. The rest are files only.
const FIGURE_BYTES: usize = 4_000_000;

/// A step's plots, each with its SVG.
pub(super) struct Drawn<'a> {
    pub(super) figures: Vec<(Plot, String)>,
    pub(super) profiles: Vec<(Plot, String)>,
    pub(super) profiled: Option<(&'a Record, &'a Outcome)>,
}

pub(super) fn page(results: &Results, drawn: &[Drawn]) -> String {
    let mut room = FIGURE_BYTES;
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
                @if results.is_simulated() { p.banner { "Results marked simulated rest on simulated data. They show that the analysis works, not what any real specimen does." } }
                @if !results.note.is_empty() { p { (results.note) } }
                (key_values(results))
                (checks(&results.checks))
                @if results.steps.iter().any(|step| step.errors().next().is_some() || digest::warnings(step).iter().any(|folded| !folded.warning.is_note)) {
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

fn simulated(is_simulated: bool) -> Markup {
    html! { @if is_simulated { span.tag { "simulated" } } }
}

fn cell(estimate: Option<&Estimate>) -> Markup {
    let (value, detail) = estimate.map(in_words).unwrap_or_default();
    html! { td { span.number { (value) } small.number[estimate.is_some_and(|estimate| estimate.note.is_none())] { (detail) } } }
}

/// The two leading values of each step, or its leading value in each of a few groups or records.
fn key_values(results: &Results) -> Markup {
    let rows = |step: &'_ Step| -> Vec<(String, Estimate)> {
        let leading = |outcome: &Outcome, count: usize, of: &str| {
            outcome
                .values
                .iter()
                .filter(|(_, estimate)| !estimate.value.is_nan())
                .take(count)
                .map(|(name, estimate)| (format!("{name}{of}"), estimate.clone()))
                .collect::<Vec<_>>()
        };
        let holders = if step.groups.is_empty() { &step.records } else { &step.groups };
        let is_listed = (step.whole.values.is_empty() || step.kind.reader().is_some_and(|reader| !reader.replicates))
            && holders.len() <= 8
            && holders.len() > 1;
        let listed = holders.iter().filter(|_| is_listed).flat_map(|holder| {
            holder.outcome.iter().flat_map(|outcome| leading(outcome, 1, &format!(", {}", holder.name)))
        });
        listed.chain(leading(&step.whole, 2, "")).collect()
    };
    html! {
        h2 { "Key values" }
        div.scroll { table {
            thead { tr { th { "Step" } th { "Value" } th { "Estimate" } th { "95 % interval" } } }
            tbody { @for step in &results.steps { @for (index, (name, estimate)) in rows(step).iter().enumerate() {
                @let (value, detail) = in_words(estimate);
                tr { th { @if index == 0 { a href={ "#step-" (step.name) } { (step.name) } " " (simulated(step.simulated)) } } td { (name.replace('_', " ")) } td.number { (value) } td.soft { (detail) } }
            } } }
        } }
    }
}

fn checks(checks: &[Check]) -> Markup {
    html! {
        @if !checks.is_empty() { h2 { "Checks" } }
        @for (basis, heading) in Check::BASES.iter().filter(|(basis, _)| checks.iter().any(|check| check.basis == *basis)) {
            h3 { (heading) }
            div.scroll { table {
                thead { tr { th { "Verdict" } th { "Value" } th { "Found" } th { "Expected" } } }
                tbody { @for check in checks.iter().filter(|check| check.basis == *basis) {
                    tr {
                        td class=(check.verdict.name()) { (match check.verdict { Verdict::Agrees => "✓ ", Verdict::Disagrees => "✗ ", Verdict::Undetermined => "? " }) (check.verdict.name()) }
                        td { (check.value) " " (simulated(check.simulated)) small { (check.note) } }
                        (cell(Some(&check.found)))
                        td { (check.expected) small { (check.source) } }
                    }
                } }
            } }
        }
    }
}

/// In the overview, with the step's name and without the notes.
fn warnings(step: &Step, is_overview: bool) -> Markup {
    let (failures, name) =
        (step.errors().count(), html! { @if is_overview { a href={ "#step-" (step.name) } { (step.name) } ": " } });
    html! {
        @for (record, error) in step.errors().take(if is_overview { 3 } else { MOST_ROWS }) {
            div.failure { (name) (record.map_or("The step", |record| &record.name)) " failed" pre { (error) } }
        }
        @if failures > 3 { p.failure { (name) (failures) " records failed in all." } }
        ul.warnings { @for folded in digest::warnings(step).iter().filter(|folded| !is_overview || !folded.warning.is_note).take(MOST_ROWS) {
            li.note[folded.warning.is_note] { (name) (folded.finding()) ". " span.soft { (folded.warning.advice) } }
        } }
    }
}

fn figures(step: &Step, plots: &[(Plot, String)], room: &mut usize) -> Markup {
    html! { @for (plot, svg) in plots {
        figure {
            figcaption { (plot.title) " " span { (plot.caption) } }
            @if let Some(left) = room.checked_sub(svg.len()) { ({ *room = left; PreEscaped(svg) }) } @else { p.soft { "See figures/" (step.name) "." (plot.name) ".svg" } }
        }
    } }
}

fn section(results: &Results, step: &Step, drawn: &Drawn, room: &mut usize) -> Markup {
    let kind = step.kind;
    html! { section id={ "step-" (step.name) } {
        h2 { (step.name) " " span.kind { (kind.name) } (simulated(step.simulated)) @if step.records.iter().any(|record| record.in_sample) { span.tag { "in-sample" } } }
        p { (step.args().optional(&NOTE).unwrap_or_else(|| format!("{}.", kind.about))) }
        (warnings(step, false))
        div.figures { (figures(step, &drawn.figures, room)) }
        (own_values(step))
        (records("Groups", &step.groups.iter().filter_map(|group| Some((group, group.outcome.as_deref().ok()?))).take(MOST_ROWS).collect::<Vec<_>>()))
        @if step.records.len() > 1 {
            @let most = if step.records[0].swept.is_empty() { MOST_ROWS } else { 8 };
            (records(&digest::selection(step, most).map_or("Records".into(), |chosen| format!("{chosen}; all are in tables/{}.values.csv", step.name)), &digest::worst_first(step, most)))
        }
        @if !kind.equation.is_empty() { h3 { "Equation" } p.equation { (kind.equation) } p.soft { "Source: " (kind.source) ". " (kind.limits) } }
        (inputs(results, step))
        @if let Some((record, outcome)) = drawn.profiled {
            details open[outcome.warnings.iter().any(|warning| warning.code == Code::Undetermined)] {
                summary { "Profiles and correlations" @if step.records.len() > 1 && !step.is_joint() { " of " (record.name) } }
                div.figures.small { (figures(step, &drawn.profiles, room)) }
                div.scroll { table { @for (first, second, correlation) in &outcome.correlations {
                    tr { td { (first) } td { (second) } td.number { (format!("{correlation:+.3}")) } }
                } } }
            }
        }
    } }
}

fn own_values(step: &Step) -> Markup {
    let whole = &step.whole;
    let has_ranking = whole.values.iter().any(|(_, estimate)| !estimate.sensitivity.is_empty());
    html! { @if !whole.values.is_empty() {
        h3 { "Values " small { (whole.model.into_iter().map(str::to_string).chain(Some(digest::nature(step)).filter(|nature| !nature.is_empty())).collect::<Vec<_>>().join(", ")) } }
        div.scroll { table {
            thead { tr { th { "Value" } th { "Estimate" } th { "95 % interval" } @if has_ranking { th { "Shares of its variance" } } } }
            tbody { @for (name, estimate) in &whole.values {
                @let (value, detail) = in_words(estimate);
                tr { td title=[step.kind.output(name).map(|output| output.help)] { (name) } td.number { (value) } td.soft { (detail) } @if has_ranking { td.soft { (digest::main_inputs(estimate)) } } }
            } }
        } }
        @if !whole.ranking.is_empty() { p { "Models by AICc above the best: " (ranking(whole)) "." } }
    } }
}

pub(super) fn ranking(outcome: &Outcome) -> String {
    let excess = |excess: f64| if excess.is_finite() { format!("{excess:.1}") } else { "too few points".into() };
    outcome.ranking.iter().map(|(model, above)| format!("{model} {}", excess(*above))).collect::<Vec<_>>().join(", ")
}

fn records(heading: &str, records: &[(&Record, &Outcome)]) -> Markup {
    let names = digest::value_names(records.iter().map(|(_, outcome)| *outcome));
    html! { @if !names.is_empty() {
        h3 { (heading) }
        @for names in names.chunks(names.len().div_ceil(names.len().div_ceil(MOST_COLUMNS))) {
            div.scroll { table.wide {
                thead { tr { th {} @for (name, _) in names { th { (name.replace('_', " ")) } } } }
                tbody { @for (record, outcome) in records {
                    tr { th { (record.name) @if record.in_sample { " " span.tag { "in-sample" } } @if !outcome.ranking.is_empty() { " " small title=(ranking(outcome)) { (outcome.model.unwrap_or_default()) } } } @for (name, _) in names { (cell(outcome.value(name))) } }
                } }
            } }
        }
    } }
}

fn inputs(results: &Results, step: &Step) -> Markup {
    let shared = digest::options(step);
    let own = step.records.iter().take(1).flat_map(|record| &record.settings.0).filter(|(key, setting)| {
        !setting.shown.is_empty() && shared.iter().all(|(known, other)| known != key || other.level < setting.level)
    });
    let own: Vec<_> = own.map(|(key, setting)| (key, &**setting, true)).collect();
    let is_worth_listing = |key: &str, setting: &crate::steps::settings::Setting| {
        !["note", "basis", "origin"].contains(&key)
            && (setting.level > Level::Default || setting.basis != Basis::Choice || key == "window")
    };
    let rows = shared
        .iter()
        .filter(|(key, _)| own.iter().all(|(other, ..)| other != key))
        .map(|&(key, setting)| (key, setting, false))
        .chain(own.iter().copied());
    html! {
        h3 { "Inputs" }
        div.scroll { table.wide { @for (key, setting, is_per_record) in rows.filter(|(key, setting, _)| is_worth_listing(key, setting)) {
            tr {
                td { (key) }
                td {
                    @if is_per_record { "per record" } @else { (crate::error::clip(&setting.shown, 300)) }
                    @if let (Value::Number(number), true) = (&setting.value, !is_per_record && setting.shown.starts_with(char::is_alphabetic)) { " = " (display::quantity(number.value, &number.unit)) }
                }
                td.soft { @if key == "files" { (if step.simulated { "simulated" } else { "measured" }) } @else { (digest::basis(results, step, setting)) } @if setting.level == Level::Default { " (default)" } }
            }
        } } }
    }
}

fn provenance(results: &Results) -> Markup {
    let inputs: std::collections::BTreeSet<&(String, String)> =
        results.steps.iter().flat_map(|step| &step.inputs).collect();
    html! {
        h2 { "Provenance" }
        p { "anura " (VERSION) ", seed " (results.seed) ", " (results.draws) " draws. " @if inputs.len() > 2 * MOST_ROWS { "All " (inputs.len()) " files are listed in results.json." } }
        @if !inputs.is_empty() { table.wide {
            thead { tr { th { "File" } th { "SHA-256" } } }
            tbody { @for (path, hash) in inputs.iter().take(2 * MOST_ROWS) { tr { td.hash { (path) } td.hash { (hash) } } } }
        } }
    }
}

/// A paragraph for a paper, from what really ran.
fn methods(results: &Results) -> String {
    let ran: Vec<&Step> = results.steps.iter().filter(|step| !step.has_failed()).collect();
    let mut sentences = vec![format!(
        "{} analysed with anura {VERSION}.",
        if results.is_simulated() { "Data, of which those so marked are simulated, were" } else { "Data were" }
    )];
    for (index, step) in ran
        .iter()
        .enumerate()
        .filter(|(index, step)| ran[..*index].iter().all(|earlier| earlier.kind.name != step.kind.name))
    {
        let alike = || ran[index..].iter().filter(|other| other.kind.name == step.kind.name);
        let models =
            alike().flat_map(|step| step.outcomes()).filter_map(|(_, outcome)| outcome.model.map(str::to_string));
        let windows = alike()
            .filter(|step| ["track", "thrust"].contains(&step.kind.name))
            .filter_map(|step| step.settings.get("window"))
            .map(|window| format!("{}-point window", window.shown));
        let details: std::collections::BTreeSet<String> = models
            .chain(windows)
            .chain(alike().filter(|step| step.is_joint()).map(|_| "fitted jointly".into()))
            .collect();
        let details: Vec<String> =
            details.into_iter().chain(Some(step.kind.source.to_string()).filter(|source| !source.is_empty())).collect();
        sentences.push(if details.is_empty() {
            step.kind.method.into()
        } else {
            format!("{} ({}).", step.kind.method.trim_end_matches('.'), details.join("; "))
        });
    }
    let any =
        |test: &dyn Fn(&Outcome) -> bool| ran.iter().flat_map(|step| step.outcomes()).any(|(_, outcome)| test(outcome));
    let general = [
        (any(&|outcome| !outcome.profiles.is_empty()), "Fits used a bounded Levenberg–Marquardt method; their 95 % intervals are profile intervals, which for time series allow for the residuals' lag-one correlation.".into()),
        (any(&|outcome| !outcome.ranking.is_empty()), "Models were ranked by AICc.".into()),
        (ran.iter().any(|step| step.settings.get("calibrate").is_some()), "Calibrated options were fitted to the measurement that they are compared with.".into()),
        (ran.iter().any(|step| !step.is_joint() && (!step.groups.is_empty() || !step.whole.values.is_empty() && digest::nature(step).starts_with("mean"))), "Means over specimens carry Student's t intervals.".into()),
        (any(&|outcome| outcome.replay.is_some()), format!("Uncertainty was propagated by {} joint random draws (seed {}); intervals and bands of predictions are their 2.5th and 97.5th percentiles.", results.draws, results.seed)),
    ];
    sentences.extend(general.into_iter().filter(|(applies, _)| *applies).map(|(_, sentence)| sentence));
    sentences.join(" ")
}
