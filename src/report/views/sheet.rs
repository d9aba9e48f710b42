//! All records of a step at a glance: a small panel for each, and a map with the place of each pixel.

use crate::grouping::grouped;
use crate::outcome::Outcome;
use crate::report::digest::sort_worst_first;
use crate::report::drawing::{Picture, Plot};
use crate::report::figures;
use crate::results::{Record, Step};

/// Those that failed, and then the others as the report's sheets have them.
pub(crate) fn worst_first(step: &Step) -> Vec<&Record> {
    let mut sound = Vec::from_iter(step.outcomes());
    sort_worst_first(&mut sound);
    step.records.iter().filter(|own| own.outcome.is_err()).chain(sound.into_iter().map(|(record, _)| record)).collect()
}

pub(crate) fn small(step: &Step, record: &Record, outcome: &Outcome) -> Option<Picture> {
    let plot = figures::records::small_plot(step, record, outcome).filter(Plot::has_points)?;
    Some(Plot { legend: Vec::new(), residuals: Vec::new(), shares_legend: true, ..plot }.drawn_at((330.0, 150.0)))
}

/// With the records in each of its frames.
pub(crate) fn map(step: &Step) -> Option<(Picture, Vec<Vec<&Record>>)> {
    let is_placed =
        |record: &&Record| record.pixel.is_some_and(|own| own.position.iter().all(|place| place.is_finite()));
    let maps = grouped(step.records.iter().filter(is_placed), |record| &record.path);
    Some((figures::map::map(step)?, maps.into_iter().map(|(_, records)| records).collect()))
}
