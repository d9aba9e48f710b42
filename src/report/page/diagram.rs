//! The diagram of which step feeds which: a row per step, with arcs from each step to those that use it.

use crate::results::Step;
use maud::{Markup, html};

const ROW: usize = 26;

pub(super) fn diagram(steps: &[Step]) -> Markup {
    let edges: Vec<(usize, usize)> = steps
        .iter()
        .enumerate()
        .flat_map(|(to, step)| {
            step.needs.iter().filter_map(move |need| Some((steps.iter().position(|step| step.name == *need)?, to)))
        })
        .collect();
    let reach = |(from, to): (usize, usize)| 14.0 + 26.0 * ((to - from) as f64).sqrt();
    let left = 10.0 + 0.75 * edges.iter().copied().map(reach).fold(0.0, f64::max);
    let width = left
        + 24.0
        + 8.2 * steps.iter().map(|step| step.name.len() + step.kind.name.len() + 2).max().unwrap_or(0) as f64;
    let level = |index: usize| index * ROW + ROW / 2;
    let arc = |(from, to): (usize, usize)| {
        let (bend, from, to) = (left - reach((from, to)), level(from), level(to));
        format!("M{left:.0} {from} C{bend:.0} {from} {bend:.0} {to} {:.0} {to}", left - 9.0)
    };
    html! {
        svg.diagram width=(width.round()) viewBox=(format!("0 0 {width:.0} {}", steps.len() * ROW)) role="img" {
            title { "Which step feeds which" }
            @for &(from, to) in &edges {
                path.feed d=(arc((from, to))) {}
                path.arrow d=(format!("M{:.0} {} l-8 -4 v8 z", left - 5.0, level(to))) {}
            }
            @for (index, step) in steps.iter().enumerate() {
                circle.model[step.kind.predicts()] cx=(left.round()) cy=(level(index)) r="5" {}
                a href={ "#step-" (step.name) } {
                    text x=(left.round() + 12.0) y=(level(index) + 5) {
                        (step.name) @if step.name != step.kind.name { " " tspan { (step.kind.name) } }
                    }
                }
            }
        }
    }
}
