//! One step's part of the report: warnings, figures, values, equation and inputs.

use crate::options::common::NOTE;
use crate::options::{Basis, Content, Level, Prominence, Setting};
use crate::outcome::{Code, Estimate, Outcome};
use crate::report::digest;
use crate::report::digest::in_words;
use crate::report::figures::{Drawn, Plot};
use crate::report::folder::portable;
use crate::results::{Record, Results, Step};
use crate::text::{clip, label, list};
use crate::units::display;
use maud::{Markup, PreEscaped, html};

/// Longer lists stand in full in the tables and in `results.json`.
pub(super) const MOST_ROWS: usize = 30;
/// A sweep is read from its figure, so a few rows are enough.
const MOST_SWEPT_ROWS: usize = 8;
/// A table of records with more columns than this no longer fits a page, and is split.
const MOST_COLUMNS: usize = 5;

fn tag(applies: bool, text: &str) -> Markup {
    html! { @if applies { " " span.tag { (text) } } }
}

pub(super) fn simulated(is_simulated: bool) -> Markup {
    tag(is_simulated, "simulated")
}

pub(super) fn cell(estimate: Option<&Estimate>) -> Markup {
    let (value, detail) = estimate.map(in_words).unwrap_or_default();
    let is_interval = estimate.is_some_and(|estimate| estimate.note.is_none());
    html! { td { span.number { (value) } small.number[is_interval] { (detail) } } }
}

/// Text in which backticks set off names.
fn with_code(text: &str) -> Markup {
    html! { @for (index, part) in text.split('`').enumerate() { @if index % 2 == 1 { code { (part) } } @else { (part) } } }
}

/// A finding as the start of a sentence. A record's or a value's name keeps its case.
fn capitalised(folded: &digest::Folded) -> String {
    let finding = folded.finding();
    let is_name = folded.record.is_some() || folded.warning.code == Code::Undetermined;
    match finding.split_once(' ') {
        Some((first, rest))
            if !is_name && first.chars().all(|letter| letter.is_ascii_lowercase()) && !first.is_empty() =>
        {
            format!("{}{} {rest}", first[..1].to_uppercase(), &first[1..])
        }
        _ => finding,
    }
}

/// In the overview, with the step's name and without the notes.
pub(super) fn warnings(step: &Step, is_overview: bool) -> Markup {
    let name = html! { @if is_overview { a href={ "#step-" (step.name) } { (step.name) } ": " } };
    let (failures, most) = (step.errors().count(), if is_overview { 3 } else { MOST_ROWS });
    let mut warnings = digest::warnings(step);
    warnings.retain(|folded| !is_overview || !folded.warning.is_note);
    html! {
        @for (record, error) in step.errors().take(most) {
            div.failure { (name) (record.map_or("The step", |record| &record.name)) " failed" pre { (error) } }
        }
        @if failures > most { p.failure { (name) (failures) " records failed in all." } }
        ul.warnings { @for folded in warnings.iter().take(MOST_ROWS) {
            li.note[folded.warning.is_note] {
                (name) (with_code(&if is_overview { folded.finding() } else { capitalised(folded) })) ". "
                span.soft { (with_code(&folded.warning.advice)) }
            }
        } }
    }
}

/// `room` is how many more bytes of figures the page takes.
fn figures(step: &Step, plots: &[(Plot, String)], room: &mut usize) -> Markup {
    let mut fits = |svg: &str| room.checked_sub(svg.len()).map(|left| *room = left).is_some();
    html! { @for (plot, svg) in plots {
        figure {
            figcaption { (plot.title) " " span { (plot.caption) } }
            @if fits(svg) { (PreEscaped(svg)) } @else { p.soft { "See figures/" (portable(&step.name)) "." (plot.name) ".svg" } }
        }
    } }
}

pub(super) fn section(results: &Results, step: &Step, drawn: &Drawn, room: &mut usize) -> Markup {
    let (kind, in_sample) = (step.kind, step.records.iter().any(|record| record.in_sample));
    let most = if step.records.iter().all(|record| record.swept.is_empty()) { MOST_ROWS } else { MOST_SWEPT_ROWS };
    let heading =
        digest::selection(step, most).map(|chosen| format!("{chosen}; all are in tables/{}.values.csv", step.name));
    let equations =
        kind.equations(kind.laws().filter(|&law| step.outcomes().any(|(_, outcome)| outcome.law == Some(law))));
    html! { section id={ "step-" (step.name) } {
        h2 {
            (step.name) @if step.name != kind.name { " " span.kind { (kind.name) } }
            (simulated(step.simulated)) (tag(in_sample, "in-sample"))
        }
        p { (step.args().optional(&NOTE).unwrap_or_else(|| format!("{}.", kind.about))) }
        (warnings(step, false))
        div.figures { (figures(step, &drawn.figures, room)) }
        (own_values(step))
        (contrasts(step))
        (records("Groups", &step.group_outcomes().take(MOST_ROWS).collect::<Vec<_>>()))
        (exclusions(step))
        @if step.records.len() > 1 {
            (records(heading.as_deref().unwrap_or("Records"), &digest::worst_first(step, most)))
        }
        @if !equations.is_empty() {
            h3 { "Equation" }
            @for equation in &equations { p.equation { (equation) } }
            p.soft {
                @if let Some(law) = step.whole.law { "Fitted here: the " (law.title) " model. " }
                "Source: " (kind.source) ". " (kind.limits)
            }
        }
        (inputs(results, step))
        @if let Some((record, outcome)) = drawn.profiled {
            details open[outcome.warnings.iter().any(|warning| warning.code == Code::Undetermined)] {
                summary {
                    "Profiles and correlations"
                    @if step.records.len() > 1 && !step.is_joint() { " of " (record.name) }
                }
                div.figures.small { (figures(step, &drawn.profiles, room)) }
                div.scroll { table { @for (first, second, correlation) in &outcome.correlations {
                    tr { td { (first) } td { (second) } td.number { (format!("{correlation:+.3}")) } }
                } } }
            }
        }
    } }
}

fn own_values(step: &Step) -> Markup {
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
                @let (value, detail) = in_words(estimate);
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

fn contrasts(step: &Step) -> Markup {
    let rows = step.contrast_outcomes().flat_map(|(contrast, outcome)| {
        digest::compared(outcome).into_iter().enumerate().map(move |row| (contrast, row))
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

fn exclusions(step: &Step) -> Markup {
    html! { @if !step.excluded.is_empty() {
        h3 { "Left out" }
        table.wide { @for (reason, names) in digest::exclusions(step).into_iter().take(MOST_ROWS) {
            tr { td { (with_code(&list(names))) } td.soft { (reason) } }
        } }
    } }
}

fn records(heading: &str, records: &[(&Record, &Outcome)]) -> Markup {
    let names = digest::value_names(records.iter().map(|(_, outcome)| *outcome));
    html! { @if !names.is_empty() {
        h3 { (heading) }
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
                    @for (name, _) in names { (cell(outcome.value(name))) }
                } } }
            } }
        }
    } }
}

/// A setting as it was given, with the number behind a reference.
fn given(setting: &Setting) -> String {
    let shown = clip(&setting.shown, 300);
    match &setting.value {
        Content::Number(number) if shown.starts_with(char::is_alphabetic) => {
            format!("{shown} = {}", display::quantity(number.value, &number.unit))
        }
        _ => shown,
    }
}

fn inputs(results: &Results, step: &Step) -> Markup {
    let mut rows: std::collections::BTreeMap<&String, (&Setting, String)> =
        digest::options(step).into_iter().map(|(key, setting)| (key, (setting, given(setting)))).collect();
    for (key, setting) in step.records.iter().take(1).flat_map(|record| &record.settings.by_key) {
        if !setting.shown.is_empty() && rows.get(key).is_none_or(|(shared, _)| shared.level < setting.level) {
            rows.insert(key, (setting, "per record".into()));
        }
    }
    rows.retain(|key, (setting, _)| {
        let is_idle_default = setting.level == Level::Default
            && setting.basis == Basis::Choice
            && digest::prominence(step, key) != Prominence::Always;
        !is_idle_default && !["note", "basis", "origin"].contains(&key.as_str())
    });
    let origin = if step.simulated { "simulated" } else { "measured" };
    let has_assumed =
        rows.values().any(|(setting, _)| setting.basis == Basis::Assumed && setting.level > Level::Default);
    html! {
        h3 { "Inputs " @if has_assumed { small { "A typed number counts as assumed unless " code { "basis" } " says otherwise." } } }
        div.scroll { table.wide { @for (key, (setting, text)) in rows { tr {
            td { (key) } td { (text) }
            td.soft {
                @if key == "files" { (origin) } @else { (digest::basis(results, step, setting)) }
                @if setting.level == Level::Default { " (default)" }
            }
        } } } }
    }
}
