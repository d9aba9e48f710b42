//! Small pieces that several parts of the page use.

use crate::report::digest::Words;
use crate::results::Step;
use maud::{Markup, html};

/// Longer lists stand in full in the tables and in `results.json`.
pub(super) const MOST_ROWS: usize = 30;

pub(super) fn tag(applies: bool, text: &str) -> Markup {
    html! { @if applies { " " span.tag { (text) } } }
}

pub(crate) fn simulated(is_simulated: bool) -> Markup {
    tag(is_simulated, "simulated")
}

/// A value, with its interval or its note beneath.
pub(super) fn cell(words: Option<Words>) -> Markup {
    let (value, detail) = words.unwrap_or_default();
    /// A longer one is a note, which may wrap.
    const LONGEST_INTERVAL: usize = 32;
    html! { td { span.number { (value) } small.number[detail.chars().count() <= LONGEST_INTERVAL] { (detail) } } }
}

/// Text in which backticks set off names.
pub(crate) fn with_code(text: &str) -> Markup {
    html! { @for (index, part) in text.split('`').enumerate() { @if index % 2 == 1 { code { (part) } } @else { (part) } } }
}

pub(super) fn link(step: &Step) -> Markup {
    html! { a href={ "#step-" (step.name) } { (step.name) } }
}

/// Content that is folded on a screen and unfolded in print. With none, there is no fold.
pub(crate) fn fold(summary: &str, content: Markup) -> Markup {
    html! { @if !content.0.is_empty() { details { summary { (summary) } (content) } } }
}
