//! Turns the figures that a kind describes into plots, with its records overlaid and long series thinned.

use super::axis::Quantity;
use super::canvas::{COLOURS, NEUTRAL};
use super::plot::{Plot, Trace};
use super::thinning::thinned;
use crate::report::digest;
use crate::study::results::{Figure, Layer, Outcome, Step, Style};
use crate::units::display;

/// Records that each need figures of their own get them up to this many.
const MOST_SEPARATE: usize = 4;
/// Vertices for all the lines of one layer, and points for all its dots. They keep a figure below about 100 kB.
const MOST_VERTICES: usize = 1600;
const MOST_DOTS: usize = 480;

type Holder<'a> = (&'a str, &'a Outcome);

/// The step's plots, each under a name that is safe for a file.
pub(crate) fn of_step(step: &Step) -> Vec<Plot> {
    let chosen = |most: usize| -> Vec<Holder> {
        digest::worst_first(step, most).into_iter().map(|(record, outcome)| (record.name.as_str(), outcome)).collect()
    };
    let (overlaid, apart) = (chosen(COLOURS.len()), chosen(MOST_SEPARATE));
    let summaries: Vec<Holder> = step
        .group_outcomes()
        .map(|(group, outcome)| (group.name.as_str(), outcome))
        .take(COLOURS.len())
        .chain([(step.name.as_str(), &*step.whole)])
        .collect();
    let mut plots = Vec::new();
    for (holders, is_records) in [(&overlaid, true), (&summaries, false)] {
        let mut seen = std::collections::HashSet::new();
        for figure in
            holders.iter().flat_map(|(_, outcome)| &outcome.figures).filter(|figure| seen.insert(&figure.name))
        {
            let caption = |most: usize| digest::selection(step, most).filter(|_| is_records).unwrap_or_default();
            if figure.separate && holders.len() > 1 {
                let alone = |(index, holder): (usize, &Holder)| {
                    plot(&figure.name, &[*holder]).map(|plot| Plot {
                        name: format!("{}-{}", plot.name, index + 1),
                        title: format!("{}: {}", plot.title, holder.0),
                        caption: caption(MOST_SEPARATE),
                        ..plot
                    })
                };
                plots.extend(apart.iter().enumerate().filter_map(alone));
            } else {
                plots.extend(plot(&figure.name, holders).map(|plot| Plot { caption: caption(COLOURS.len()), ..plot }));
            }
        }
    }
    plots
}

fn plot(name: &str, holders: &[Holder]) -> Option<Plot> {
    let figures: Vec<(&Holder, &Figure)> = holders
        .iter()
        .filter_map(|holder| Some((holder, holder.1.figures.iter().find(|figure| figure.name == name)?)))
        .collect();
    let (&((_, first), figure), several) = (figures.first()?, figures.len() > 1);
    let unit = |layer: Option<&Layer>, column: Option<&str>| {
        layer
            .and_then(|layer| first.series(layer.series)?.field(column.unwrap_or(&layer.column)))
            .map(|field| field.unit.to_string())
            .unwrap_or_default()
    };
    let quantity =
        |label: &str, unit: String, log: bool| Quantity { label: label.into(), unit, log, ..Quantity::default() };
    let mut plot = Plot {
        name: name.into(),
        title: figure.title.to_string(),
        x: quantity(&figure.x.label, unit(figure.layers.first(), Some(&figure.x.column)), figure.x.log),
        y: quantity(&figure.y_label, unit(figure.layers.first(), None), figure.y_log),
        residual: quantity(
            if figure.y_log { "ln(data/fit)" } else { "Residual" },
            unit(figure.residuals.first(), None),
            false,
        ),
        ..Plot::default()
    };
    for (index, &(&(holder, outcome), figure)) in figures.iter().enumerate() {
        for layer in &figure.layers {
            // With several records the colour tells the record, and otherwise the layer.
            let colour = if several {
                index
            } else {
                figure.layers.iter().position(|other| other.label == layer.label).unwrap_or(0)
            };
            let curves = curves(outcome, figure, layer, figures.len());
            for (offset, (label, points)) in curves.into_iter().enumerate() {
                let entry = match label {
                    Some(label) => (label, layer.style, colour + offset),
                    None => (layer.label.to_string(), layer.style, if several { NEUTRAL } else { colour }),
                };
                let is_needed = figure.layers.len() > 1 || figure.curves_by.is_some();
                plot.legend.extend(Some(entry).filter(|entry| is_needed && !plot.legend.contains(entry)));
                plot.traces.push(Trace { style: layer.style, colour: colour + offset, points });
            }
        }
        for (offset, layer) in figure.residuals.iter().enumerate() {
            plot.residuals.extend(curves(outcome, figure, layer, figures.len()).into_iter().map(|(_, points)| Trace {
                style: layer.style,
                colour: if several { index } else { offset },
                points,
            }));
        }
        if several {
            plot.legend.insert(index, (holder.into(), Style::Line, index));
        }
    }
    Some(plot)
}

/// A layer's points, as one curve or as one per value of `curves_by`.
fn curves(outcome: &Outcome, figure: &Figure, layer: &Layer, records: usize) -> Vec<(Option<String>, Vec<[f64; 4]>)> {
    let Some(series) = outcome.series(layer.series) else { return Vec::new() };
    let (Some(x), Some(y)) = (series.field(&figure.x.column), series.field(&layer.column)) else { return Vec::new() };
    let band = ["low", "high"]
        .map(|side| series.field(&format!("{}_{side}", layer.column)).filter(|_| layer.style != Style::Points));
    let point = |row: usize| {
        [
            x.at(row),
            y.at(row),
            band[0].map_or(f64::NAN, |low| low.at(row)),
            band[1].map_or(f64::NAN, |high| high.at(row)),
        ]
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
    let rows = if layer.style == Style::Points {
        // Mostly an even sample, which keeps the look of the scatter, and the extremes.
        let most = MOST_DOTS / records;
        let mut rows: Vec<usize> = (0..series.rows)
            .step_by(series.rows.div_ceil(most).max(1) | usize::from(series.rows > most))
            .chain(thinned(series.rows, most / 8, |row| y.at(row)))
            .collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    } else {
        thinned(series.rows, MOST_VERTICES / records, |row| y.at(row))
    };
    let mut points: Vec<[f64; 4]> = rows.into_iter().map(point).collect();
    if layer.style == Style::Stairs {
        points = points
            .windows(2)
            .flat_map(|pair| [pair[0], [pair[1][0], pair[0][1], pair[0][2], pair[0][3]]])
            .chain(points.last().copied())
            .collect();
    }
    vec![(None, points)]
}
