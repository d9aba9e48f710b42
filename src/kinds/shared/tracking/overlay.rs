//! Aligned records laid over each other, with their mean and its interval.

use super::options::ALIGN;
use super::timing::time_label;
use crate::kinds::prelude::*;
use crate::numerics::interpolate;
use crate::options::common::GROUP_BY;
use crate::statistics::comparison::Variance;
use crate::text::label;

/// The mean and its 95 % limits. One number has no limits.
fn mean_of(numbers: impl ExactSizeIterator<Item = f64>) -> (f64, (f64, f64)) {
    /// Where more than one in so many is in a gap, the mean of the rest would make a step, so it has a gap too.
    const ONE_IN: usize = 10;
    let (all, mut known) = (numbers.len(), Vec::from_iter(numbers.filter(|number| number.is_finite())));
    if ONE_IN * (all - known.len()) > all {
        known.clear();
    }
    let centre = mean(&known);
    let interval = Variance::of_mean(&known).map(|variance| variance.interval(centre));
    (centre, interval.map_or((f64::NAN, f64::NAN), |own| (own.low, own.high)))
}

/// The mean of these columns over the specimens, for the time that all records span. Of one specimen it is over its records.
pub(crate) fn overlay(specimens: &[Vec<&Outcome>], args: &Args, columns: &[&'static str]) -> Outcome {
    if args.optional(&ALIGN).is_none() {
        return Outcome::default();
    }
    let tables =
        Vec::from_iter(specimens.iter().map(|own| Vec::from_iter(own.iter().filter_map(|own| own.series(MAIN)))));
    let all = tables.concat();
    let spans = all.iter().map(|table| {
        let is_known = |row: &usize| table.field(columns[0]).is_some_and(|field| field.at(*row).is_finite());
        extent((0..table.rows).filter(is_known).map(|row| table.abscissa().at(row)))
    });
    let shared =
        spans.reduce(|(from, to), (first, last)| (from.max(first), to.min(last))).filter(|(from, to)| from < to);
    let Some((from, to)) = shared.filter(|_| all.len() > 1 || args.optional(&GROUP_BY).is_some()) else {
        return Outcome::default();
    };
    let frames = all[0].numbers(all[0].abscissa()).into_iter().filter(|time| (from..=to).contains(time)).count();
    let grid = spaced(from, to, frames.clamp(2, CURVE_POINTS));
    let replicates = if tables.len() > 1 { tables } else { all.iter().map(|table| vec![*table]).collect() };
    let (mut series, mut figures) = (Series::new(MEAN, grid.len()).column("time", "s", grid.clone()), Vec::new());
    for (&name, unit) in columns.iter().filter_map(|name| Some((name, all[0].field(name)?.unit.clone()))) {
        let on_grid = |table: &&Series| {
            let (times, field) = (table.numbers(table.abscissa()), table.field(name));
            Vec::from_iter(
                grid.iter().map(|&time| interpolate(&times, |row| field.map_or(f64::NAN, |own| own.at(row)), time)),
            )
        };
        let across = |curves: &[Vec<f64>]| {
            Vec::from_iter((0..grid.len()).map(|point| mean_of(curves.iter().map(|own| own[point]))))
        };
        let of_replicate = |tables: &Vec<&Series>| match &Vec::from_iter(tables.iter().map(on_grid))[..] {
            [only] => only.clone(),
            curves => across(curves).into_iter().map(|(centre, _)| centre).collect(),
        };
        let (means, limits): (Vec<f64>, Vec<_>) =
            across(&Vec::from_iter(replicates.iter().map(of_replicate))).into_iter().unzip();
        // A size has no limit below 0.
        let floor = if all.iter().all(|table| table.numbers_of(name).iter().all(|own| own.is_nan() || *own >= 0.0)) {
            0.0
        } else {
            f64::NEG_INFINITY
        };
        let limits = limits.into_iter().map(|(low, high)| (if low < floor { floor } else { low }, high));
        series = series.column(name, unit, means).band(name, limits);
        let title = format!("Mean {}, with its 95 % interval", label(name).to_lowercase());
        let figure = Figure::new(format!("mean-{name}"), title, "time", label(name)).over_records(name);
        figures.push(figure.x_label(time_label(args)).draw_from(MEAN, name, Style::Line, "mean"));
    }
    Outcome { series: vec![series], figures, ..Outcome::default() }
}
