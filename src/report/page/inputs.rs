//! The table of a step's inputs, and what each rests on.

use crate::options::{Basis, Content, Level, Prominence, Setting};
use crate::report::digest;
use crate::results::{Results, Step};
use crate::text::clip;
use crate::units::display;
use maud::{Markup, html};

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

pub(super) fn inputs(results: &Results, step: &Step) -> Markup {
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
        @if has_assumed { p.soft { "A typed number counts as assumed unless " code { "basis" } " says otherwise." } }
        div.scroll { table.wide { @for (key, (setting, text)) in rows { tr {
            td { (key) } td { (text) }
            td.soft {
                @if key == "files" { (origin) } @else { (digest::basis(results, step, setting)) }
                @if setting.level == Level::Default { " (default)" }
            }
        } } } }
    }
}
