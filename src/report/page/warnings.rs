//! Failures, warnings and notes on the page.

use super::markup::{MOST_ROWS, fold, link, with_code};
use crate::outcome::Code;
use crate::report::digest;
use crate::results::Step;
use maud::{Markup, html};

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

pub(super) fn is_troubled(step: &Step) -> bool {
    step.errors().next().is_some() || digest::warnings(step).iter().any(|folded| !folded.warning.is_note)
}

/// The step's notes or its warnings. With a `name` before them, they do not start a sentence.
fn list(step: &Step, are_notes: bool, name: &Markup) -> Markup {
    let mut warnings = digest::warnings(step);
    warnings.retain(|folded| folded.warning.is_note == are_notes);
    html! { @if !warnings.is_empty() { ul.warnings { @for folded in warnings.iter().take(MOST_ROWS) {
        li.note[are_notes] {
            (name) (with_code(&if name.0.is_empty() { capitalised(folded) } else { folded.finding() })) ". "
            span.soft { (with_code(&folded.warning.advice)) }
        }
    } } } }
}

/// Failures and warnings, which are never folded. In the overview they have the step's name.
pub(super) fn warnings(step: &Step, is_overview: bool) -> Markup {
    let name = html! { @if is_overview { (link(step)) ": " } };
    let (failures, most) = (step.errors().count(), if is_overview { 3 } else { MOST_ROWS });
    html! {
        @for (record, error) in step.errors().take(most) {
            div.failure { (name) (record.map_or("The step", |record| &record.name)) " failed" pre { (error) } }
        }
        @if failures > most { p.failure { (name) (failures) " records failed in all." } }
        (list(step, false, &name))
    }
}

pub(super) fn notes(step: &Step) -> Markup {
    fold("Notes", list(step, true, &html! {}))
}
