//! Small pieces that several parts of the page use.

use crate::outcome::Estimate;
use crate::report::digest::in_words;
use crate::results::Step;
use maud::{Markup, html};

/// Longer lists stand in full in the tables and in `results.json`.
pub(super) const MOST_ROWS: usize = 30;

pub(super) fn tag(applies: bool, text: &str) -> Markup {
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
pub(super) fn with_code(text: &str) -> Markup {
    html! { @for (index, part) in text.split('`').enumerate() { @if index % 2 == 1 { code { (part) } } @else { (part) } } }
}

pub(super) fn link(step: &Step) -> Markup {
    html! { a href={ "#step-" (step.name) } { (step.name) } }
}

/// Content that is folded on a screen and unfolded in print. With none, there is no fold.
pub(super) fn fold(summary: &str, content: Markup) -> Markup {
    html! { @if !content.0.is_empty() { details { summary { (summary) } (content) } } }
}
