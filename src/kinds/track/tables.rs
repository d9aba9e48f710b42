//! A track's tables. Their columns are worked out as they are written, so a long track takes no more memory.

use crate::kinds::prelude::*;
use crate::kinds::shared::tracking::Track;
use crate::signal::quadratic::{Flag, POSITION, VELOCITY};
use std::sync::Arc;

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
    track.path.names.iter().enumerate().flat_map(of_coordinate)
}

/// Each coordinate's standard errors. They change only at ends and gaps, so each row holds until the next.
pub(super) fn errors(track: &Track) -> Series {
    let smoothed = &track.path.smoothed;
    let changes = |row: usize| {
        smoothed.gains[row]
            .iter()
            .zip(smoothed.gains[row - 1])
            .any(|(now, before)| now.is_nan() != before.is_nan() || (now - before).abs() > 1e-4 * before)
    };
    let rows: Vec<usize> = (0..track.times.len()).filter(|&row| row == 0 || changes(row)).collect();
    let times = Series::new("errors", rows.len()).column("time", "s", rows.iter().map(|&row| track.times[row]));
    per_coordinate(track).fold(times, |series, (name, unit, index, derivative)| {
        series
            .column(
                format!("{name}_error"),
                unit,
                rows.iter().map(|&row| smoothed.noise[index] * f64::from(smoothed.gains[row][derivative])),
            )
            .coarse()
    })
}

pub(super) fn table(track: &Arc<Track>) -> Series {
    let derivatives = || DERIVATIVES.into_iter().enumerate();
    let mut series =
        Series::new(MAIN, track.times.len()).computed("time", "s", of(track, |track, row| track.times[row]));
    for (name, unit, index, derivative) in per_coordinate(track) {
        series = series.computed(
            name,
            unit,
            of(track, move |track, row| track.path.smoothed.values[index][derivative][row]),
        );
    }
    series = series.computed("speed", "m/s", of(track, |track, row| track.path.magnitude(VELOCITY, row)));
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
    series.words("flag", move |row| match track.path.smoothed.flags[row] {
        Flag::End => "end",
        Flag::Gap => "gap",
        Flag::Centred | Flag::Unknown => "",
    })
}

/// The raw displacement and its plain differences, to show what the smoothing does.
pub(super) fn differences(track: &Arc<Track>) -> Series {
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
    Series::for_drawing("raw", track.times.len())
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
        )
}
