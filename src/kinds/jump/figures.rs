//! A jump's table and figures, with its push and its flight marked.

use super::push::{MASS, specific};
use crate::kinds::prelude::*;
use crate::kinds::shared::tracking::{Path, time_label};
use crate::signal::smoothing::{POSITION, VELOCITY, Vector};
use crate::signal::takeoff::Launch;
use crate::statistics::distributions::NORMAL_95;

/// On the file's clock.
pub(super) struct Phases<'a> {
    /// Of the push.
    pub(super) start: Option<f64>,
    pub(super) launch: Option<&'a Launch>,
    /// The first and the last time that may be in the air.
    pub(super) flight: [f64; 2],
    /// Where the record's own clock starts.
    pub(super) zero: f64,
}

impl Phases<'_> {
    pub(super) fn shades(&self) -> Vec<Shade> {
        let ([first, last], takeoff) = (self.flight, self.launch.map(|launch| launch.time));
        let push = takeoff.map(|takeoff| (self.start.unwrap_or(first), takeoff, "push"));
        let all = push.into_iter().chain([(takeoff.unwrap_or(first), last, "flight")]);
        all.map(|(from, to, label)| Shade { from: from - self.zero, to: to - self.zero, label }).collect()
    }
}

/// The main table, and the path as it is drawn and as it was tracked. Places count from the take-off.
pub(super) fn tables(
    args: &Args,
    (times, path, up): (&[f64], &Path, Vector),
    launch: Option<&Launch>,
    shades: &[Shade],
) -> Vec<Series> {
    let rows = 0..times.len();
    let phase = |time: &f64| shades.iter().find(|own| (own.from..=own.to).contains(time)).map_or("", |own| own.label);
    let (labels, known) = (Vec::from_iter(times.iter().map(phase)), rows.clone().filter(|&row| path.is_seen(row)));
    let origin = launch.map(|launch| launch.position).or(known.clone().next().map(|row| path.raw_position(row)));
    let origin = origin.unwrap_or_default();
    let way = known.clone().next_back().map_or(Vector::zeros(), |row| path.raw_position(row) - origin);
    let ahead = (way - up * up.dot(&way)).try_normalize(0.0).unwrap_or_default();
    let smoothed = |along: Vector| rows.clone().map(move |row| along.dot(&(path.vector(POSITION, row) - origin)));
    let tracked = |along: Vector| rows.clone().map(move |row| along.dot(&(path.raw_position(row) - origin)));
    let limits = |(value, error): (f64, f64)| (value - NORMAL_95 * error, value + NORMAL_95 * error);
    let rising = rows.clone().map(|row| (up.dot(&path.vector(VELOCITY, row)), path.error(&up, VELOCITY, row)));
    let timed = |series: Series| series.column("time", "s", times.iter().copied());
    let mut table = timed(Series::new(MAIN, times.len()))
        .column("height", "m", smoothed(up))
        .column("distance", "m", smoothed(ahead))
        .column("speed", "m/s", rows.clone().map(|row| path.vector(VELOCITY, row).norm()))
        .column("upward_velocity", "m/s", rising.clone().map(|(value, _)| value))
        .band("upward_velocity", rising.map(limits));
    if let Some(mass) = args.optional(&MASS) {
        for (index, (name, unit)) in [("force", "N"), ("power", "W")].into_iter().enumerate() {
            let own = rows
                .clone()
                .map(|row| specific(path, up, row)[index])
                .map(|(value, error)| (mass * value, mass * error));
            table = table.column(name, unit, own.clone().map(|(value, _)| value)).band(name, own.map(limits));
        }
    }
    let mut drawn = timed(Series::for_drawing("drawn", times.len())).column("distance", "m", smoothed(ahead));
    for label in ["push", "flight"] {
        // The push goes on to the first frame in the air, so that the two lines meet.
        let is_drawn = |row: usize| labels[row] == label || label == "push" && labels[row.saturating_sub(1)] == label;
        drawn = drawn.column(
            label,
            "m",
            smoothed(up).enumerate().map(|(row, own)| if is_drawn(row) { own } else { f64::NAN }),
        );
    }
    let raw = timed(Series::for_drawing("raw", times.len())).column("distance", "m", tracked(ahead)).column(
        "height",
        "m",
        tracked(up),
    );
    vec![table.words("phase", move |row| labels[row]), drawn, raw]
}

pub(super) fn all(args: &Args, dimensions: usize, shades: &[Shade]) -> Vec<Figure> {
    let against_time = |name: &'static str, title: &'static str, y: &'static str| {
        Figure::new(name, title, "time", y).x_label(time_label(args)).shade(shades).separate()
    };
    let side_view = Figure {
        is_plane: true,
        ..Figure::new("path", "The path from the side, from its take-off", "distance", "Height")
    };
    let figures = [
        (dimensions > 1).then(|| {
            side_view
                .draw_from("raw", "height", Style::Backdrop, "tracked")
                .draw_from("drawn", "push", Style::Line, "push")
                .draw_from("drawn", "flight", Style::Line, "flight")
                .separate()
        }),
        Some(
            against_time("height", "Height above the take-off", "Height")
                .draw_from("raw", "height", Style::Points, "tracked")
                .draw("height", Style::Line, "smoothed"),
        ),
        Some(
            against_time("velocity", "Upward velocity with its 95 % band, and speed", "Velocity")
                .draw("upward_velocity", Style::Line, "upward")
                .draw("speed", Style::Dashed, "speed"),
        ),
        args.optional(&MASS).map(|_| {
            against_time("force", "Force other than the weight, with its 95 % band", "Force").draw(
                "force",
                Style::Line,
                "force",
            )
        }),
    ];
    figures.into_iter().flatten().collect()
}
