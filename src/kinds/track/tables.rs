//! A track's tables. Their columns are worked out as they are written, so a long track takes no more memory.

use crate::kinds::prelude::*;
use crate::kinds::shared::tracking::{Track, axis_series};
use crate::signal::smoothing::{ACCELERATION, POSITION, PeakOf, VELOCITY};
use crate::statistics::distributions::NORMAL_95;
use std::sync::Arc;

pub(super) const RAW: &str = "raw";
pub(super) const BANDS: &str = "bands";
pub(super) const SIZE_OF_ACCELERATION: &str = "size_of_acceleration";

pub(super) fn all(track: &Arc<Track>) -> Vec<Series> {
    vec![table(track), differences(track), errors(track), bands(track), axis_series(&track.axis)]
}

/// What a prediction is held against. No one motion runs across a tracker's leap, so it is the main stretch.
pub(super) fn observed(track: &Arc<Track>) -> Series {
    let whole = differences(track).only(&[&["time", "displacement"], &track.names[..]].concat());
    let main = if track.path.leaps.is_empty() { return whole } else { track.main.clone() };
    whole.ordinates().iter().fold(whole.only(&["time"]), |series, field| {
        let (own, main) = (field.clone(), main.clone());
        series.computed(field.name.clone(), field.unit.clone(), move |row| {
            if main.contains(&row) { own.at(row) } else { f64::NAN }
        })
    })
}

/// A column that is worked out from the track when it is read.
fn of(
    track: &Arc<Track>,
    value: impl Fn(&Track, usize) -> f64 + Send + Sync + 'static,
) -> impl Fn(usize) -> f64 + Send + Sync + 'static {
    let track = track.clone();
    move |row| value(&track, row)
}

/// Each derivative's prefix for a coordinate, its name along the axis, and its unit.
const DERIVATIVES: [(&str, &str, &str); 3] =
    [("", "displacement", "m"), ("v", "velocity", "m/s"), ("a", "acceleration", "m/s^2")];

/// The name, unit, coordinate and derivative of `x`, `vx`, `ax` and so on.
fn per_coordinate(track: &Track) -> impl Iterator<Item = (String, &'static str, usize, usize)> {
    let of_coordinate = |(index, &name): (usize, &&'static str)| {
        DERIVATIVES
            .into_iter()
            .enumerate()
            .map(move |(derivative, (prefix, _, unit))| (format!("{prefix}{name}"), unit, index, derivative))
    };
    track.names.iter().enumerate().flat_map(of_coordinate)
}

/// Each coordinate's standard errors. The quadratic's change only at ends and gaps, so each row holds until the next.
fn errors(track: &Track) -> Series {
    let coordinates = &track.path.coordinates;
    let differ = |row: usize, kept: usize| {
        coordinates.iter().any(|own| {
            [POSITION, VELOCITY, ACCELERATION].into_iter().any(|derivative| {
                let (now, before) = (own.error(derivative, row), own.error(derivative, kept));
                now.is_nan() != before.is_nan() || (now - before).abs() > 1e-4 * before
            })
        })
    };
    let mut rows = vec![0];
    let may_differ = |row: &usize| !coordinates.iter().all(|own| own.repeats_errors(*row));
    (1..track.times.len())
        .filter(may_differ)
        .for_each(|row| rows.extend(differ(row, rows[rows.len() - 1]).then_some(row)));
    let times = Series::new("errors", rows.len()).column("time", "s", rows.iter().map(|&row| track.times[row]));
    per_coordinate(track).fold(times, |series, (name, unit, index, derivative)| {
        series
            .column(format!("{name}_error"), unit, rows.iter().map(|&row| coordinates[index].error(derivative, row)))
            .coarse()
    })
}

/// The smoothed motion with its 95 % bands.
fn bands(track: &Arc<Track>) -> Series {
    let curves = [
        ("velocity", VELOCITY, false),
        ("acceleration", ACCELERATION, false),
        ("speed", VELOCITY, true),
        (SIZE_OF_ACCELERATION, ACCELERATION, true),
    ];
    let mut series =
        Series::for_drawing(BANDS, track.times.len()).computed("time", "s", of(track, |track, row| track.times[row]));
    for (name, derivative, is_size) in curves {
        let ((.., unit), size) = (DERIVATIVES[derivative], PeakOf::Size(derivative));
        let value =
            move |track: &Track, row| if is_size { size.value(&track.path, row) } else { track.along(derivative, row) };
        series = series.computed(name, unit, of(track, value));
        for (side, errors) in [("low", -NORMAL_95), ("high", NORMAL_95)] {
            let limit = move |track: &Track, row| {
                let error = if is_size { size.error(&track.path, row) } else { track.error(derivative, row) };
                let limit = value(track, row) + errors * error;
                if is_size && limit < 0.0 { 0.0 } else { limit }
            };
            series = series.computed(format!("{name}_{side}"), unit, of(track, limit));
        }
    }
    series
}

fn table(track: &Arc<Track>) -> Series {
    let derivatives = || DERIVATIVES.into_iter().enumerate();
    let mut series =
        Series::new(MAIN, track.times.len()).computed("time", "s", of(track, |track, row| track.times[row]));
    for (name, unit, index, derivative) in per_coordinate(track) {
        series = series.computed(
            name,
            unit,
            of(track, move |track, row| track.path.coordinates[index].values[derivative][row]),
        );
    }
    series = series.computed("speed", "m/s", of(track, |track, row| track.path.vector(VELOCITY, row).norm()));
    for (derivative, (_, name, unit)) in derivatives() {
        series = series.computed(name, unit, of(track, move |track, row| track.along(derivative, row)));
    }
    if track.second.is_some() {
        series = series.computed("body_length", "m", of(track, Track::separation));
    }
    for (derivative, (_, name, unit)) in derivatives() {
        series = series
            .computed(format!("{name}_error"), unit, of(track, move |track, row| track.error(derivative, row)))
            .coarse();
    }
    let track = track.clone();
    series.words("flag", move |row| track.path.flags[row].word())
}

/// The raw positions, and their plain differences, to show what the smoothing does.
fn differences(track: &Arc<Track>) -> Series {
    let slopes = |track: &Track, row: usize| {
        let slope = |from: usize| {
            (track.raw_displacement(from + 1) - track.raw_displacement(from))
                / (track.times[from + 1] - track.times[from])
        };
        if row == 0 || row + 1 == track.times.len() {
            [f64::NAN; 3]
        } else {
            [slope(row - 1), slope(row), track.times[row + 1] - track.times[row - 1]]
        }
    };
    let series = Series::for_drawing(RAW, track.times.len())
        .computed("time", "s", of(track, |track, row| track.times[row]))
        .computed("displacement", "m", of(track, Track::raw_displacement))
        .computed("residual", "m", of(track, |track, row| track.raw_displacement(row) - track.along(POSITION, row)))
        .computed("velocity", "m/s", of(track, move |track, row| slopes(track, row)[..2].iter().sum::<f64>() / 2.0))
        .computed(
            "acceleration",
            "m/s^2",
            of(track, move |track, row| {
                let [before, after, span] = slopes(track, row);
                2.0 * (after - before) / span
            }),
        );
    let raw = |series: Series, (index, name): (usize, &&'static str)| {
        series.computed(*name, "m", of(track, move |track, row| track.path.raw[index][row]))
    };
    track.names.iter().enumerate().fold(series, raw)
}
