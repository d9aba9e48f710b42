//! A track from a table: a row per frame, in seconds and metres, smoothed, with its axis.

mod axis;
mod clock;
mod frames;
mod gaps;
mod options;
mod path;
mod positions;

use crate::error::Place;
use crate::ingest::points;
use crate::kinds::prelude::*;
use crate::signal::quadratic;
use crate::signal::quadratic::{POSITION, VELOCITY, Window};
use axis::axis;
use clock::clock;
use gaps::{check_jumps, known_rows};
use options::{FRAME_RATE, MAX_GAP, POINT, WINDOW};
pub(crate) use options::{SCALE, TRACK, TRACKING};
pub(crate) use path::Path;
use positions::{all_faults, chosen_points, coordinates};
use std::ops::RangeInclusive;

pub(crate) const READS: Reading = Reading {
    splits_by: Some(role::TRACK),
    picked_by: Some(POINT.spec.name),
    noise: "tracking noise",
    ..Reading::of(&[role::TIME, role::FRAME, role::X, role::Y, role::Z, role::LIKELIHOOD])
};

pub(crate) const fn reader(read: fn(&TableView) -> Result<Vec<FoundRecord>>) -> Reader {
    Reader::new(needs, read)
}

fn needs(view: &TableView) -> Result<()> {
    let roles = view.roles();
    if points::given_point(&roles)?.is_none() && points::points(&roles)?.is_empty() {
        Err(roles.missing(role::X))
    } else {
        Ok(())
    }
}

/// The channel of [`Track::seen`] that holds the smoothed velocity.
pub(crate) const SMOOTHED_VELOCITY: &str = "velocity";

pub(crate) struct Track {
    place: Place,
    pub(crate) times: Vec<f64>,
    /// 0 for a frame that the file lacks.
    pub(crate) lines: Vec<u32>,
    pub(crate) path: Path,
    pub(crate) second: Option<Path>,
    pub(crate) window: Window,
    /// A unit vector.
    pub(crate) axis: Vec<f64>,
    /// The first and the last row at which the motion is known.
    pub(crate) known: RangeInclusive<usize>,
    pub(crate) warnings: Vec<Warning>,
}

impl Track {
    /// The smoothed displacement, velocity or acceleration along the axis.
    pub(crate) fn along(&self, derivative: usize, row: usize) -> f64 {
        let origin =
            if derivative == POSITION { self.path.along(&self.axis, POSITION, *self.known.start()) } else { 0.0 };
        self.path.along(&self.axis, derivative, row) - origin
    }

    pub(crate) fn error(&self, derivative: usize, row: usize) -> f64 {
        self.path.error(&self.axis, derivative, row)
    }

    /// The distance to the second point.
    pub(crate) fn separation(&self, row: usize) -> f64 {
        let Some(second) = &self.second else { return f64::NAN };
        let coordinates = self.path.smoothed.values.iter().zip(&second.smoothed.values);
        coordinates.map(|(a, b)| (a[POSITION][row] - b[POSITION][row]).powi(2)).sum::<f64>().sqrt()
    }

    pub(crate) fn raw_displacement(&self, row: usize) -> f64 {
        self.path.raw.iter().zip(&self.axis).map(|(raw, share)| share * raw[row]).sum::<f64>()
            - self.path.along(&self.axis, POSITION, *self.known.start())
    }

    /// The length of the way between two rows, and the part of it that lies along the axis, through `count` points.
    pub(crate) fn way(&self, rows: RangeInclusive<usize>, count: usize) -> (f64, f64) {
        let rows = spaced(*rows.start() as f64, *rows.end() as f64, count).into_iter().map(|row| row as usize);
        let rows: Vec<usize> = rows.filter(|&row| self.along(POSITION, row).is_finite()).collect();
        let leg = |pair: &[usize]| {
            let steps =
                self.path.smoothed.values.iter().map(|values| values[POSITION][pair[1]] - values[POSITION][pair[0]]);
            (
                steps.map(|step| step * step).sum::<f64>().sqrt(),
                (self.along(POSITION, pair[1]) - self.along(POSITION, pair[0])).abs(),
            )
        };
        rows.windows(2).map(leg).fold((0.0, 0.0), |(way, along), (length, part)| (way + length, along + part))
    }

    /// Warns if the body heads off the axis between two rows, since the forces are taken along it.
    pub(crate) fn check_heading(&self, rows: RangeInclusive<usize>) -> Option<Warning> {
        /// At this cosine a quadratic drag along the axis is a tenth too low.
        const LEAST_COSINE: f64 = 0.95;
        /// Few points keep a swimmer's wobble out of its heading, and a way this many times the noise has one.
        const POINTS: usize = 5;
        const LEAST_WAY: f64 = 30.0;
        let ((way, along), (_, noise)) = (self.way(rows, POINTS), extent(self.path.smoothed.noise.iter().copied()));
        let finding = format!(
            "the body heads about {:.0} degrees off the axis, and only the motion along the axis is used",
            (along / way).acos().to_degrees()
        );
        let advice = "The forces are then too low. Keep a straight part with `range`, so that the axis follows it.";
        (along < LEAST_COSINE * way && way > LEAST_WAY * noise.max(0.0))
            .then(|| Warning::new(Code::Assumption, finding, advice))
    }

    /// Time, raw displacement and smoothed velocity, and the row of each, for the frames in which the point was seen.
    pub(crate) fn seen(&self) -> (Observed, Vec<usize>) {
        let rows: Vec<usize> = (0..self.times.len()).filter(|&row| self.raw_displacement(row).is_finite()).collect();
        let channels = vec![
            Channel::of(role::TIME, rows.iter().map(|&row| self.times[row])),
            Channel::of(role::DISPLACEMENT, rows.iter().map(|&row| self.raw_displacement(row))),
            Channel::new(SMOOTHED_VELOCITY, "m/s", rows.iter().map(|&row| self.along(VELOCITY, row))),
        ];
        (
            Observed {
                places: Vec::new(),
                place: self.place.clone(),
                channels,
                lines: rows.iter().map(|&row| self.lines[row]).collect(),
                warnings: self.warnings.clone(),
            },
            rows,
        )
    }

    pub(crate) fn read(view: &TableView) -> Result<Self> {
        let args = &view.args;
        let size = args.get(&WINDOW)?;
        if size % 2 == 0 {
            return Err(args.fault(&WINDOW, "it must be odd, so that it has a middle"));
        }
        let mut warnings = Vec::new();
        let (Ok((first, second)), Ok(times)) = (chosen_points(view), clock(view, &mut warnings)) else {
            return Err(all_faults(view));
        };
        let mut channels = vec![Channel::of(role::TIME, times)];
        for point in std::iter::once(&first).chain(&second) {
            channels.extend(coordinates(view, point, &mut warnings)?);
        }
        let mut data = view.select(channels)?.complete(&[role::TIME]);
        data.warnings.splice(0..0, warnings);
        let names: Vec<&str> = first.coordinates.iter().map(|(role, _)| role.name).collect();
        let (mut data, longest_step) = frames::by_frame(view, data, args.optional(&FRAME_RATE), args.get(&MAX_GAP)?)?;
        let window = Window { size, max_gap: args.get(&MAX_GAP)?, longest_step };
        let mut numbers = std::mem::take(&mut data.channels).into_iter().map(|channel| channel.numbers);
        let times = numbers.next().unwrap_or_default();
        let (raw, second_raw) = (numbers.by_ref().take(names.len()).collect(), numbers.collect());
        let path =
            |raw: Vec<Vec<f64>>| Path { names: names.clone(), smoothed: quadratic::smooth(&times, &raw, window), raw };
        let (path, second) = (path(raw), second.map(|_| path(second_raw)));
        let known = known_rows(view, &path, window, &mut data.warnings)?;
        data.warnings
            .extend([&path].into_iter().chain(&second).find_map(|path| check_jumps(&times, path, &data.lines)));
        Ok(Self {
            place: data.place,
            axis: axis(args, &path)?,
            times,
            lines: data.lines,
            path,
            second,
            window,
            known,
            warnings: data.warnings,
        })
    }
}
