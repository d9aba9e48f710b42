//! Plots of values, with a point per record: sweeps, groups, trends, comparisons, distributions and profiles.

use super::axis::Quantity;
use super::digest;
use super::plot::{COLOURS, NEUTRAL, Plot, Trace};
use crate::signal::statistics::extent;
use crate::signal::thinning::thinned;
use crate::steps::estimate::Estimate;
use crate::steps::figure::{Style, label};
use crate::steps::outcome::Outcome;
use crate::study::results::{Record, Step};

/// More points than this are thinned, and more names than that do not fit along an axis.
const MOST_POINTS: usize = 600;
const MOST_CATEGORIES: usize = 24;

fn point(x: f64, estimate: &Estimate) -> [f64; 4] {
    let (low, high) = estimate.interval.map_or((f64::NAN, f64::NAN), |interval| (interval.low, interval.high));
    [x, estimate.value, low, high]
}

fn thin(points: Vec<[f64; 4]>, most: usize) -> Vec<[f64; 4]> {
    thinned(points.len(), most, |index| points[index][1]).into_iter().map(|index| points[index]).collect()
}

/// Positive values that span this factor go on a logarithmic axis.
fn spans_decades(values: impl Iterator<Item = f64>) -> bool {
    let (low, high) = extent(values.filter(|value| value.is_finite() && *value != 0.0));
    low > 0.0 && high > 30.0 * low
}

fn quantity(step: &Step, name: &str) -> Quantity {
    let estimates = || step.records.iter().filter_map(|record| record.value(name));
    Quantity {
        label: label(name),
        unit: estimates().next().map(|estimate| estimate.unit.to_string()).unwrap_or_default(),
        log: spans_decades(estimates().map(|estimate| estimate.value)),
        categories: Vec::new(),
    }
}

/// The first `most` values that differ between records.
fn varying(step: &Step, most: usize) -> Vec<&str> {
    let varies = |name: &&str| {
        let (low, high) =
            extent(step.records.iter().filter_map(|record| record.value(name)).map(|estimate| estimate.value));
        high - low > 1e-9 * low.abs()
    };
    digest::value_names(step.outcomes().map(|(_, outcome)| outcome))
        .into_iter()
        .map(|(name, _)| &**name)
        .filter(varies)
        .take(most)
        .collect()
}

/// Values against the swept option that has the most values, a curve for each combination of the others.
pub(super) fn of_sweep(step: &Step) -> Vec<Plot> {
    let Some(first) = step.records.first() else { return Vec::new() };
    let distinct = |index: &usize| {
        step.records.iter().map(|record| &record.swept[*index].text).collect::<std::collections::HashSet<_>>().len()
    };
    let Some(along) = (0..first.swept.len())
        .filter(|&index| first.swept[index].value.is_finite())
        .max_by_key(distinct)
        .filter(|index| distinct(index) > 2)
    else {
        return Vec::new();
    };
    let mut families: Vec<(String, Vec<&Record>)> = Vec::new();
    for record in &step.records {
        let name = record
            .swept
            .iter()
            .enumerate()
            .filter(|(index, _)| *index != along)
            .map(|(_, swept)| swept.text.as_str())
            .collect::<Vec<_>>()
            .join(", ");
        let index = families.iter().position(|(known, _)| *known == name).unwrap_or(families.len());
        families.resize(families.len().max(index + 1).min(COLOURS.len()), (name, Vec::new()));
        families.get_mut(index).into_iter().for_each(|(_, members)| members.push(record));
    }
    let swept = &first.swept[along];
    let plot = |name: &str| {
        let mut plot = Plot {
            name: format!("sweep-{name}"),
            title: format!("{} against {}", label(name), swept.option.replace('_', " ")),
            ..Plot::default()
        };
        plot.x =
            Quantity { label: label(swept.option), unit: swept.unit.into(), log: swept.log, categories: Vec::new() };
        plot.y = quantity(step, name);
        plot.y.log &= swept.log;
        let (low, high) = extent(
            step.records
                .iter()
                .filter_map(|record| record.value(name))
                .map(|estimate| estimate.value)
                .filter(|value| value.is_finite() && *value != 0.0),
        );
        let mut notes = std::collections::BTreeSet::new();
        for (colour, (family, members)) in families.iter().enumerate() {
            let points: Vec<[f64; 4]> = members
                .iter()
                .map(|record| {
                    record.value(name).map_or([f64::NAN; 4], |estimate| point(record.swept[along].value, estimate))
                })
                .collect();
            // "At once" and "never" are results too. They are dotted below and above the curves.
            let (rise, count) = (0.04 * colour as f64, points.len());
            let levels = if plot.y.log {
                [low * (low / high).powf(0.08 + rise), high * (high / low).powf(0.08 + rise)]
            } else {
                [0.0, high * (1.08 + rise)]
            };
            let marks = members
                .iter()
                .zip(&points)
                .filter(|(record, _)| {
                    record.value(name).is_some_and(|estimate| estimate.note.is_some()) && name == "slip_time"
                })
                .map(|(_, point)| {
                    notes.insert(if point[1] == 0.0 {
                        "Dots at the bottom: it slips at once."
                    } else {
                        "Dots at the top: it never slips."
                    });
                    [point[0], levels[usize::from(point[1] != 0.0)], f64::NAN, f64::NAN]
                });
            plot.traces.push(Trace { style: Style::Points, colour, points: thin(marks.collect(), 100) });
            plot.traces.extend((count < 12).then(|| Trace {
                style: Style::Points,
                colour,
                points: points.iter().map(|point| [point[0], point[1], f64::NAN, f64::NAN]).collect(),
            }));
            plot.traces.push(Trace { style: Style::Line, colour, points: thin(points, MOST_POINTS) });
            plot.legend.extend((families.len() > 1).then(|| (family.clone(), Style::Line, colour)));
        }
        Plot { caption: notes.into_iter().collect::<Vec<_>>().join(" "), ..plot }
    };
    // A model without a curve gives its answer first, and then only the scales behind it.
    let has_curve = step.outcomes().any(|(_, outcome)| !outcome.series.is_empty());
    varying(step, if has_curve { 3 } else { 1 }).into_iter().map(plot).collect()
}

pub(super) fn of_values(step: &Step) -> Vec<Plot> {
    let mut plots = Vec::new();
    if let Some((along, names)) = step.kind.reader().and_then(|reader| reader.trends).filter(|_| step.records.len() > 1)
    {
        plots.extend(names.iter().map(|name| trend(step, along, name)));
    }
    if (1..=MOST_CATEGORIES).contains(&step.groups.len()) {
        plots.extend(
            varying(step, 2)
                .into_iter()
                .filter(|name| step.groups.iter().any(|group| group.value(name).is_some()))
                .take(if step.kind.fits() { 1 } else { 2 })
                .map(|name| groups(step, name)),
        );
    } else if step.records.len() > COLOURS.len() && step.records[0].swept.is_empty() {
        plots.extend(varying(step, 2).into_iter().chain(["rms_residual"]).map(|name| distribution(step, name)));
    }
    let compared = step.outcomes().next().into_iter().flat_map(|(_, outcome)| &outcome.measured);
    plots.extend(
        compared
            .filter(|_| {
                step.records.len() <= MOST_CATEGORIES
                    && (step.records.len() > 1
                        || step.outcomes().all(|(_, outcome)| outcome.series("comparison").is_none()))
            })
            .take(2)
            .map(|(name, _)| beside_measured(step, name)),
    );
    plots
}

fn trend(step: &Step, along: &str, name: &str) -> Plot {
    let points: Vec<[f64; 4]> =
        step.records.iter().filter_map(|record| Some(point(record.value(along)?.value, record.value(name)?))).collect();
    let (x, traces) = (
        Quantity { log: true, ..quantity(step, along) },
        vec![Trace { style: Style::Points, colour: 0, points: thin(points, MOST_POINTS) }],
    );
    Plot {
        name: name.into(),
        title: format!("{} against {along}", label(name)),
        x,
        y: quantity(step, name),
        traces,
        ..Plot::default()
    }
}

fn groups(step: &Step, name: &str) -> Plot {
    let mut plot = Plot {
        name: format!("groups-{name}"),
        title: format!("{} by group", label(name)),
        y: quantity(step, name),
        ..Plot::default()
    };
    for (index, group) in step.groups.iter().enumerate() {
        let members: Vec<&Estimate> = step
            .records
            .iter()
            .filter(|record| record.group.as_ref() == Some(&group.name))
            .filter_map(|record| record.value(name))
            .collect();
        let points = members.iter().enumerate().map(|(place, estimate)| {
            [
                index as f64 - 0.3 + 0.25 * (place as f64 + 0.5) / members.len() as f64,
                estimate.value,
                f64::NAN,
                f64::NAN,
            ]
        });
        plot.traces.push(Trace {
            style: Style::Points,
            colour: 0,
            points: thin(points.collect(), MOST_POINTS / step.groups.len()),
        });
        plot.traces.push(Trace {
            style: Style::Points,
            colour: NEUTRAL,
            points: group.value(name).map(|estimate| point(index as f64 + 0.1, estimate)).into_iter().collect(),
        });
        plot.x.categories.push(group.name.clone());
    }
    Plot {
        legend: vec![
            ("specimen".into(), Style::Points, 0),
            ("group, with its 95 % interval".into(), Style::Points, NEUTRAL),
        ],
        ..plot
    }
}

fn distribution(step: &Step, name: &str) -> Plot {
    let mut values: Vec<f64> = step
        .records
        .iter()
        .filter_map(|record| record.value(name))
        .map(|estimate| estimate.value)
        .filter(|value| value.is_finite())
        .collect();
    values.sort_by(f64::total_cmp);
    let points =
        values.iter().enumerate().map(|(rank, value)| [rank as f64 + 1.0, *value, f64::NAN, f64::NAN]).collect();
    let (x, traces) = (
        Quantity { label: "Record, in rising order".into(), ..Quantity::default() },
        vec![Trace { style: Style::Points, colour: 0, points: thin(points, MOST_POINTS) }],
    );
    Plot {
        name: format!("all-{name}"),
        title: format!("{} over all records", label(name)),
        x,
        y: quantity(step, name),
        traces,
        ..Plot::default()
    }
}

fn beside_measured(step: &Step, name: &str) -> Plot {
    let side = |colour: usize, pick: &dyn Fn(&Outcome) -> Option<Estimate>| {
        let points = step
            .outcomes()
            .enumerate()
            .filter_map(|(index, (_, outcome))| Some(point(index as f64 + 0.2 * colour as f64 - 0.1, &pick(outcome)?)));
        Trace { style: Style::Points, colour, points: points.collect() }
    };
    let traces = vec![
        side(0, &|outcome| outcome.measured.iter().find(|(own, _)| own == name).map(|(_, estimate)| estimate.clone())),
        side(1, &|outcome| outcome.value(name).cloned()),
    ];
    let x = Quantity {
        categories: step.outcomes().map(|(record, _)| record.name.clone()).collect(),
        ..Quantity::default()
    };
    let legend = vec![("measured".into(), Style::Points, 0), ("predicted".into(), Style::Points, 1)];
    Plot {
        name: format!("compared-{name}"),
        title: format!("{}, measured and predicted, with 95 % intervals", label(name)),
        x,
        y: quantity(step, name),
        traces,
        legend,
        ..Plot::default()
    }
}

/// The profiles of one fit: an undetermined one if there is any, or else the first.
pub(super) fn profiles(step: &Step) -> (Option<(&Record, &Outcome)>, Vec<Plot>) {
    /// Profiles are drawn up to this multiple of the 95 % limit.
    const HIGHEST: f64 = 2.5;
    let fits = step.outcomes().filter(|(_, outcome)| !outcome.profiles.is_empty());
    let chosen = fits
        .clone()
        .find(|(_, outcome)| outcome.values.iter().any(|(_, estimate)| estimate.is_open()))
        .or(fits.clone().next());
    let plot = |profile: &crate::steps::outcome::Profile| {
        // Its square root is a V for a well-determined parameter, which a few points draw truly.
        let points: Vec<[f64; 4]> = profile
            .points
            .iter()
            .filter(|(_, rise)| rise.sqrt() <= HIGHEST)
            .map(|(value, rise)| [*value, rise.sqrt(), f64::NAN, f64::NAN])
            .collect();
        let (low, high) = extent(points.iter().map(|point| point[0]));
        let traces = vec![
            Trace {
                style: Style::Dashed,
                colour: NEUTRAL,
                points: [low, high].map(|x| [x, 1.0, f64::NAN, f64::NAN]).to_vec(),
            },
            Trace { style: Style::Line, colour: 0, points },
        ];
        let x = Quantity {
            label: label(&profile.name),
            unit: profile.unit.to_string(),
            log: profile.log && high > 3.0 * low,
            categories: Vec::new(),
        };
        let y = Quantity { label: "Root of the rise in misfit".into(), ..Quantity::default() };
        Plot {
            name: format!("profile-{}", profile.name),
            title: format!("Profile of {}", profile.name),
            x,
            y,
            traces,
            legend: vec![("95 % limit".into(), Style::Dashed, NEUTRAL)],
            ..Plot::default()
        }
    };
    (
        chosen,
        super::charts::finished(
            step,
            chosen.into_iter().flat_map(|(_, outcome)| &outcome.profiles).take(12).map(plot).collect(),
        ),
    )
}
