//! Figures: from what a kind describes, to plots, to SVG.

mod analysed;
mod axis;
mod canvas;
mod charts;
mod graded;
mod groups;
mod map;
mod overviews;
mod plot;
mod profiles;
mod sweeps;
mod thinning;
mod trace;
mod used;

use crate::outcome::Outcome;
use crate::results::{Record, Step};
pub(super) use plot::Plot;

/// A step's plots, each with its SVG.
pub(super) struct Drawn<'a> {
    pub(super) figures: Vec<(Plot, String)>,
    pub(super) profiles: Vec<(Plot, String)>,
    pub(super) profiled: Option<(&'a Record, &'a Outcome)>,
}

pub(super) fn draw(step: &Step) -> Drawn<'_> {
    let (profiled, profiles) = profiles::profiles(step);
    let figures = match &step.analysed {
        Some(analysed) => analysed::of_step(step, &analysed.spread),
        None if step.kind.reading().ordered_by.is_some() => charts::of_step(step),
        None => {
            [groups::of_step(step), sweeps::of_sweep(step), charts::of_step(step), overviews::of_values(step)].concat()
        }
    };
    let figures = map::map(step).into_iter().chain(rendered(step, figures)).chain(used::used(step)).collect();
    Drawn { figures, profiles: rendered(step, profiles), profiled }
}

/// The plots that have anything to show, each under a name that is safe for a file, with its SVG.
fn rendered(step: &Step, plots: Vec<Plot>) -> Vec<(Plot, String)> {
    let mut seen = std::collections::HashSet::from(["map", "used"].map(String::from));
    let has_points =
        |plot: &Plot| plot.traces.iter().flat_map(|trace| &trace.points).any(|point| (point.x + point.y).is_finite());
    let render = |(index, mut plot): (usize, Plot)| {
        let safe =
            |character: char| if character.is_ascii_alphanumeric() { character.to_ascii_lowercase() } else { '-' };
        let name: String = plot.name.chars().take(60).map(safe).collect();
        plot.name = if seen.insert(name.clone()) { name } else { format!("{name}_{index}") };
        plot.simulated = step.simulated;
        let svg = plot.svg();
        (plot, svg)
    };
    plots.into_iter().filter(has_points).enumerate().map(render).collect()
}
