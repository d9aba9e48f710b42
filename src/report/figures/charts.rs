//! Turns the figures that a kind describes into plots, with its records overlaid and long series thinned.

use super::axis::Quantity;
use super::canvas::{COLOURS, NEUTRAL};
use super::graded;
use super::plot::Plot;
use super::thinning::thinned;
use super::trace::{Mark, Trace, dot};
use crate::grouping::grouped;
use crate::outcome::{Figure, Layer, MAIN, Outcome, Shade, Style};
use crate::report::digest;
use crate::results::{Record, Step};
use crate::units::display;
use std::collections::BTreeSet;

/// Records that each need figures of their own get them up to this many.
const MOST_SEPARATE: usize = 4;
/// Up to this many records are all drawn, eight to a figure. Of more, only the eight worst fits are.
const MOST_DRAWN: usize = 3 * COLOURS.len();
/// Vertices for all the lines of one layer, and points for all its dots. They keep a figure below about 100 kB.
const MOST_VERTICES: usize = 1600;
pub(super) const MOST_DOTS: usize = 480;
/// This many rows give a faint line its look.
const MOST_SCANNED: usize = 100_000;

/// An outcome to draw, with the name and the colour that the legend gives it.
#[derive(Clone, Copy)]
struct Holder<'a> {
    name: &'a str,
    colour: usize,
    outcome: &'a Outcome,
}

fn in_turn<'a>(outcomes: impl IntoIterator<Item = (&'a Record, &'a Outcome)>) -> Vec<Holder<'a>> {
    outcomes
        .into_iter()
        .enumerate()
        .map(|(colour, (record, outcome))| Holder { name: &record.name, colour, outcome })
        .collect()
}

/// The records for each copy of a figure, and a caption. With a few groups the colour tells the group.
fn overlays(step: &Step) -> (Vec<Vec<Holder<'_>>>, String) {
    let records = digest::with_curves(step);
    if records.len() > MOST_DRAWN || records.iter().any(|(record, _)| !record.swept.is_empty()) {
        let caption = digest::selection_of(&records, COLOURS.len()).unwrap_or_default();
        return (vec![in_turn(digest::worst_of(records, COLOURS.len()))], caption);
    }
    let by_group = |&(record, outcome): &(&'_ Record, _)| {
        let colour = step.groups.iter().position(|group| Some(&group.name) == record.group.as_ref())?;
        Some(Holder { name: &step.groups[colour].name, colour, outcome })
    };
    let by_groups = records
        .iter()
        .map(by_group)
        .collect::<Option<Vec<_>>>()
        .filter(|_| (2..=COLOURS.len()).contains(&step.groups.len()));
    let even = records.len().div_ceil(records.len().div_ceil(COLOURS.len()).max(1)).max(1);
    let in_batches = || records.chunks(even).map(|batch| in_turn(batch.iter().copied())).collect();
    (by_groups.map_or_else(in_batches, |holders| vec![holders]), String::new())
}

/// Each figure that any of the outcomes describes.
fn described<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> Vec<&'a Figure> {
    grouped(outcomes.flat_map(|outcome| &outcome.figures), |figure| &figure.name)
        .into_iter()
        .map(|(_, alike)| alike[0])
        .collect()
}

/// One holder's own copy of a figure.
fn of_one(figure: &Figure, holder: &Holder) -> Option<Plot> {
    let plot = plot(&figure.name, &[*holder])?;
    Some(Plot {
        name: format!("{}-{}", plot.name, holder.colour + 1),
        title: format!("{}: {}", plot.title, holder.name),
        ..plot
    })
}

pub(super) fn of_step(step: &Step) -> Vec<Plot> {
    let ((batches, caption), apart) =
        (overlays(step), in_turn(digest::worst_of(digest::with_curves(step), MOST_SEPARATE)));
    let mut plots = Vec::new();
    for figure in described(batches.iter().flatten().map(|holder| holder.outcome)) {
        if figure.separate && apart.len() > 1 {
            let caption = digest::selection_of(&digest::with_curves(step), MOST_SEPARATE).unwrap_or_default();
            let each = apart.iter().filter_map(|holder| of_one(figure, holder));
            plots.extend(each.map(|plot| Plot { caption: caption.clone(), ..plot }));
            continue;
        }
        plots.extend(batches.iter().enumerate().filter_map(|(index, batch)| {
            let shading = if figure.trusted.is_some() { " Any grey part lies beyond what fixed the law." } else { "" };
            let plot = Plot { caption: format!("{caption}{shading}").trim().into(), ..plot(&figure.name, batch)? };
            let name = if index == 0 { plot.name.clone() } else { format!("{}-{}", plot.name, index + 1) };
            let part = if batches.len() > 1 { format!(" ({} of {})", index + 1, batches.len()) } else { String::new() };
            Some(Plot { name, title: format!("{}{part}", plot.title), ..plot })
        }));
    }
    let groups = in_turn(step.group_outcomes().take(MOST_DRAWN));
    let mut summaries = groups[..groups.len().min(COLOURS.len())].to_vec();
    summaries.push(Holder { name: &step.name, colour: summaries.len(), outcome: &step.whole });
    let figures = described(summaries.iter().map(|holder| holder.outcome));
    let mut overlaid = Vec::new();
    for figure in figures {
        if figure.separate && !step.groups.is_empty() {
            plots.extend(groups.iter().filter_map(|holder| of_one(figure, holder)));
        } else if let Some(layer) = &figure.beneath {
            overlaid.extend(
                plot(&figure.name, &summaries).map(|plot| over_records(plot, step, (figure, layer), &summaries)),
            );
        } else {
            plots.extend(plot(&figure.name, &summaries));
        }
    }
    // These show all the records at once, so they lead.
    [overlaid, plots].concat()
}

/// With the records of each mean drawn faintly beneath it.
fn over_records(mut plot: Plot, step: &Step, (figure, layer): (&Figure, &Layer), means: &[Holder]) -> Plot {
    /// More would be a blot, and leave each too few vertices for its shape.
    const MOST: usize = 60;
    /// Together they may have the vertices of this many layers.
    const LAYERS: usize = 4;
    let mean_of = |record: &Record| means.iter().find(|mean| record.group.as_ref().is_none_or(|own| own == mean.name));
    let all = Vec::from_iter(step.outcomes().filter_map(|(record, outcome)| Some((mean_of(record)?.colour, outcome))));
    let drawn = Vec::from_iter(all.iter().step_by(all.len().div_ceil(MOST).max(1)));
    let of_record = |&&(colour, outcome): &&(usize, &Outcome)| {
        let own = curves(outcome, figure, layer, drawn.len().div_ceil(LAYERS)).into_iter();
        own.map(move |(_, points)| Trace {
            style: layer.style,
            colour,
            points: points.iter().map(|own| dot(own.x, own.y)).collect(),
        })
    };
    plot.traces.splice(0..0, drawn.iter().flat_map(of_record));
    let some = if drawn.len() < all.len() { format!("{} of the {} ", drawn.len(), all.len()) } else { "the ".into() };
    Plot { caption: format!("Thin lines are {some}records."), ..plot }
}

/// The plot of one figure, with its axes but nothing drawn yet.
fn frame(figure: &Figure, outcome: &Outcome) -> Plot {
    let quantity = |label: &str, layers: &[Layer], column: Option<&str>, log: bool| {
        let field =
            layers.first().and_then(|layer| outcome.series(layer.series)?.field(column.unwrap_or(&layer.column)));
        Quantity {
            label: label.into(),
            unit: field.map(|field| field.unit.to_string()).unwrap_or_default(),
            log,
            ..Quantity::default()
        }
    };
    Plot {
        name: figure.name.to_string(),
        title: figure.title.to_string(),
        caption: figure.caption.to_string(),
        tables: grouped(&figure.layers, |layer| layer.series)
            .into_iter()
            .map(|(name, _)| name)
            .chain(figure.layers.iter().all(|layer| layer.series != MAIN).then_some(MAIN))
            .collect(),
        shaded: figure
            .trusted
            .into_iter()
            .flat_map(|(low, high)| [(f64::NEG_INFINITY, low), (high, f64::INFINITY)])
            .map(|(from, to)| Shade { from, to, label: "" })
            .collect(),
        is_plane: figure.is_plane,
        compares: figure.compares,
        x: quantity(&figure.x.label, &figure.layers, Some(&figure.x.column), figure.x.log),
        y: quantity(&figure.y_label, &figure.layers, None, figure.y_log),
        residual: quantity(if figure.y_log { "ln(data/fit)" } else { "Residual" }, &figure.residuals, None, false),
        ..Plot::default()
    }
}

fn plot(name: &str, holders: &[Holder]) -> Option<Plot> {
    let figures: Vec<(&Holder, &Figure)> = holders
        .iter()
        .filter_map(|holder| Some((holder, holder.outcome.figures.iter().find(|figure| figure.name == name)?)))
        .collect();
    let (&(first, figure), several) = (figures.first()?, figures.len() > 1);
    let mut plot = frame(figure, first.outcome);
    if !figure.grades.is_empty() {
        graded::add(&mut plot, figure, first.outcome);
        return Some(plot);
    }
    let mut legend: Vec<_> = figures
        .iter()
        .filter(|_| several)
        .map(|(holder, _)| (holder.name.to_string(), Style::Line, holder.colour))
        .collect();
    let mut hollow = None;
    for &(holder, figure) in &figures {
        // Several tests of one protocol have the same ranges, which would darken each other.
        let is_new = |new: &&Shade| plot.shaded.iter().all(|old| new.to <= old.from || old.to <= new.from);
        plot.shaded.extend(Vec::from_iter(figure.shaded.iter().filter(is_new)));
        // With several records the colour tells the record, and otherwise the layer's label.
        let colour = |own: usize| if several { holder.colour } else { own };
        for (own, (_, layers)) in grouped(&figure.layers, |layer| &layer.label).into_iter().enumerate() {
            for layer in layers {
                let curves = curves(holder.outcome, figure, layer, figures.len())
                    .into_iter()
                    .filter(|(_, points)| !points.is_empty());
                for (offset, (label, points)) in curves.enumerate() {
                    legend.extend(match label {
                        Some(label) => Some((label, layer.style, colour(own) + offset)),
                        None => (figure.layers.len() > 1 && !layer.label.is_empty())
                            .then(|| (layer.label.to_string(), layer.style, if several { NEUTRAL } else { own })),
                    });
                    plot.traces.push(Trace { style: layer.style, colour: colour(own) + offset, points });
                }
                let points = left_out(holder.outcome, figure, layer, figures.len());
                if !points.is_empty() {
                    hollow.get_or_insert((
                        "left out".to_string(),
                        Style::HollowPoints,
                        if several { NEUTRAL } else { own },
                    ));
                    plot.traces.push(Trace { style: Style::HollowPoints, colour: colour(own), points });
                }
            }
        }
        for (own, layer) in figure.residuals.iter().enumerate() {
            let curves = curves(holder.outcome, figure, layer, figures.len()).into_iter();
            plot.residuals.extend(curves.map(|(_, points)| Trace { style: layer.style, colour: colour(own), points }));
        }
    }
    plot.legend = grouped(legend.into_iter().chain(hollow), |(label, _, colour)| (label.clone(), *colour))
        .into_iter()
        .map(|(_, mut alike)| alike.swap_remove(0))
        .collect();
    Some(plot)
}

/// The points of a layer that no value rests on.
fn left_out(outcome: &Outcome, figure: &Figure, layer: &Layer, records: usize) -> Vec<Mark> {
    let Some(series) = outcome.series(layer.series).filter(|_| layer.style == Style::Points) else { return Vec::new() };
    let (Some(x), Some(y)) = (series.field(&figure.x.column), series.field(&layer.column)) else { return Vec::new() };
    let is_left_out = series.left_out();
    let rows = Vec::from_iter((0..series.rows).filter(|&row| is_left_out(row)));
    rows.iter().step_by(rows.len().div_ceil(MOST_DOTS / records).max(1)).map(|&row| dot(x.at(row), y.at(row))).collect()
}

/// A layer's points, as one curve or as one per value of `curves_by`.
fn curves(outcome: &Outcome, figure: &Figure, layer: &Layer, records: usize) -> Vec<(Option<String>, Vec<Mark>)> {
    let Some(series) = outcome.series(layer.series) else { return Vec::new() };
    let (Some(x), Some(y)) = (series.field(&figure.x.column), series.field(&layer.column)) else { return Vec::new() };
    let [low, high] = ["low", "high"]
        .map(|side| series.field(&format!("{}_{side}", layer.column)).filter(|_| layer.style != Style::Points));
    let point = |row: usize| Mark {
        x: x.at(row),
        y: y.at(row),
        low: low.map_or(f64::NAN, |low| low.at(row)),
        high: high.map_or(f64::NAN, |high| high.at(row)),
    };
    if let Some(by) = figure.curves_by.and_then(|name| series.field(name)) {
        let rows: Vec<usize> = (0..series.rows).collect();
        let curve = |rows: &[usize]| {
            (
                Some(format!("T = {}", display::quantity(by.at(rows[0]), &by.unit))),
                rows.iter().map(|&row| point(row)).collect(),
            )
        };
        return rows.chunk_by(|&a, &b| by.at(a) == by.at(b)).take(COLOURS.len()).map(curve).collect();
    }
    let rows = if layer.style == Style::Path {
        let most = MOST_VERTICES / records;
        let extremes = [x, y].into_iter().flat_map(|field| thinned(series.rows, most / 4, |row| field.at(row)));
        let rows: BTreeSet<usize> =
            (0..series.rows).step_by(series.rows.div_ceil(most).max(1)).chain(extremes).collect();
        rows.into_iter().collect()
    } else if matches!(layer.style, Style::Points | Style::Triangles | Style::SmallPoints | Style::LargePoints) {
        // Mostly an even sample, which keeps the look of the scatter, and the extremes.
        let most = MOST_DOTS / records;
        let mut rows: Vec<usize> = (0..series.rows)
            .step_by(series.rows.div_ceil(most).max(1) | usize::from(series.rows > most))
            .chain(thinned(series.rows, most / 8, |row| y.at(row)))
            .collect();
        rows.sort_unstable();
        rows.dedup();
        let is_left_out = series.left_out();
        rows.retain(|&row| !is_left_out(row));
        rows
    } else {
        // What is only a backdrop need not keep every peak of a long record.
        let stride =
            if matches!(layer.style, Style::Faint | Style::Backdrop) { series.rows / MOST_SCANNED + 1 } else { 1 };
        let kept = thinned(series.rows.div_ceil(stride), MOST_VERTICES / records, |index| y.at(index * stride));
        kept.into_iter().map(|index| index * stride).collect()
    };
    let mut points: Vec<Mark> = rows.into_iter().map(point).collect();
    if layer.style == Style::Stairs {
        points = points
            .array_windows()
            .flat_map(|&[level, next]| [level, Mark { x: next.x, ..level }])
            .chain(points.last().copied())
            .collect();
    }
    vec![(None, points)]
}
