//! The figures that every step gets, from what its kind describes.

mod analysed;
pub(super) mod charts;
pub(super) mod dots;
mod graded;
mod groups;
pub(super) mod map;
mod means;
mod overviews;
mod profiles;
pub(super) mod records;
mod sweeps;
pub(super) mod used;

use super::drawing::{Picture, Plot};
use crate::outcome::Outcome;
use crate::results::{Record, Step};
pub(super) use overviews::{point, spans_decades};

pub(super) struct Drawn<'a> {
    pub(super) figures: Vec<Picture>,
    /// Of a small panel for each record.
    pub(super) sheets: Vec<Picture>,
    pub(super) profiles: Vec<Picture>,
    pub(super) profiled: Option<(&'a Record, &'a Outcome)>,
}

impl Drawn<'_> {
    pub(super) fn all(&self) -> impl Iterator<Item = &Picture> {
        self.figures.iter().chain(&self.sheets).chain(&self.profiles)
    }
}

/// Those that a reader sees first.
pub(super) fn main_figures(step: &Step) -> Vec<Picture> {
    let figures = match &step.analysed {
        Some(analysed) => analysed::of_step(step, &analysed.spread),
        None if step.kind.reading().ordered_by.is_some() => charts::of_step(step),
        // Each record is a whole group, and its curve says the most.
        None if !step.kind.reading().replicates => {
            [charts::of_step(step), groups::of_step(step), overviews::of_values(step)].concat()
        }
        None => {
            let mut by_group = groups::of_step(step);
            by_group.splice(by_group.len().min(1)..by_group.len().min(1), means::of_step(step));
            [by_group, sweeps::of_sweep(step), charts::of_step(step), overviews::of_values(step)].concat()
        }
    };
    map::map(step).into_iter().chain(rendered(step, figures)).chain(used::used(step)).collect()
}

pub(super) fn draw(step: &Step) -> Drawn<'_> {
    let (profiled, profiles) = profiles::profiles(step);
    Drawn { figures: main_figures(step), sheets: records::sheets(step), profiles: rendered(step, profiles), profiled }
}

/// The plots that have anything to show, each under a name that is safe for a file.
fn rendered(step: &Step, plots: Vec<Plot>) -> Vec<Picture> {
    let mut seen = std::collections::HashSet::from(["map", "used"].map(String::from));
    let render = |(index, plot): (usize, Plot)| {
        let safe =
            |character: char| if character.is_ascii_alphanumeric() { character.to_ascii_lowercase() } else { '-' };
        let name: String = plot.name.chars().take(60).map(safe).collect();
        let name =
            if !name.starts_with("records") && seen.insert(name.clone()) { name } else { format!("{name}_{index}") };
        Plot { name, simulated: step.simulated, ..plot }.drawn()
    };
    plots.into_iter().filter(Plot::has_points).enumerate().map(render).collect()
}
