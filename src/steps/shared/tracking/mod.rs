//! A track from a table: a row per frame, in seconds and metres, smoothed, with its axis.

mod axis;
mod frames;
mod gaps;
mod positions;

use crate::error::Place;
use crate::ingest::points;
use crate::ingest::vocabulary::Role;
use crate::signal::quadratic;
use crate::signal::quadratic::{POSITION, Smoothed, VELOCITY, Window};
use crate::steps::prelude::*;
use axis::axis;
use gaps::{check_jumps, known_rows};
use positions::{all_faults, chosen_points, clock, coordinates};

pub(crate) const POINT: Opt<String> =
    option("point", Form::Text, "The tracked point to follow, where the file has several");
pub(crate) const SECOND_POINT: Opt<String> =
    option("second_point", Form::Text, "Another point on the body, such as the snout");
pub(super) const FRAME_RATE: Opt<f64> =
    quantity("frame_rate", "Hz", "Frames per second, for a file that counts frames").positive().exact().telling();
pub(crate) const SCALE: Opt<f64> =
    option("scale", Form::Scale, "Pixels per length (\"45 px/mm\"), or the length of the file's unit (\"1 cm\")")
        .positive();
const WINDOW: Opt<usize> =
    option("window", Form::Integer(3, 1001), "Samples in the moving quadratic; odd").default("7").always_shown();
pub(super) const MIN_LIKELIHOOD: Opt<f64> = quantity("min_likelihood", "", "A point with a lower likelihood is a gap")
    .within(Domain::between(0.0, 1.0).with_low().with_high())
    .default("0.6")
    .exact();
const MAX_GAP: Opt<usize> =
    option("max_gap", Form::Integer(0, 1_000_000), "The most missing frames in a row that the window reaches over")
        .default("2");
pub(super) const AXIS: Opt<String> = choice(
    "axis",
    &["x", "y", "z", "-x", "-y", "-z", "+x", "+y", "+z"],
    "The direction of travel; by default the main direction of motion, away from the start",
);
pub(crate) const TRACKING: Group = &[
    POINT.spec,
    SECOND_POINT.spec,
    FRAME_RATE.spec,
    SCALE.spec,
    WINDOW.spec,
    MIN_LIKELIHOOD.spec,
    MAX_GAP.spec,
    AXIS.spec,
];
pub(crate) const TRACK: Opt<()> = option(
    "track",
    Form::Step(&["track"], &[READING, SELECTING, TRACKING]),
    "A `track` step, in place of its files and options",
);

pub(crate) const fn reader(read: fn(&Sample) -> Result<Vec<Piece>>) -> Reader {
    const ROLES: &[Role] = &[role::TIME, role::FRAME, role::X, role::Y, role::Z, role::LIKELIHOOD];
    Reader {
        splits_by: Some(role::TRACK),
        picked_by: Some(POINT.spec.name),
        noise: "tracking noise",
        ..Reader::new(ROLES, suits, read)
    }
}

fn suits(sample: &Sample) -> Result<()> {
    let roles = sample.roles();
    if points::given_point(&roles)?.is_none() && points::points(&roles)?.is_empty() {
        Err(roles.missing(role::X))
    } else {
        Ok(())
    }
}

/// The channel of [`Track::seen`] that holds the smoothed velocity.
pub(crate) const SMOOTHED_VELOCITY: &str = "velocity";

/// One point's coordinates, as read and as smoothed.
pub(crate) struct Path {
    pub(crate) names: Vec<&'static str>,
    pub(crate) raw: Vec<Vec<f64>>,
    pub(crate) smoothed: Smoothed,
}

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
    pub(crate) known: (usize, usize),
    pub(crate) warnings: Vec<Warning>,
}

impl Path {
    pub(crate) fn along(&self, axis: &[f64], derivative: usize, row: usize) -> f64 {
        self.smoothed.values.iter().zip(axis).map(|(values, share)| share * values[derivative][row]).sum()
    }

    pub(crate) fn magnitude(&self, derivative: usize, row: usize) -> f64 {
        self.smoothed.values.iter().map(|values| values[derivative][row].powi(2)).sum::<f64>().sqrt()
    }

    /// The tracking noise along a direction.
    pub(crate) fn noise(&self, direction: &[f64]) -> f64 {
        self.smoothed.noise.iter().zip(direction).map(|(noise, share)| (noise * share).powi(2)).sum::<f64>().sqrt()
    }

    pub(crate) fn error(&self, direction: &[f64], derivative: usize, row: usize) -> f64 {
        self.noise(direction) * f64::from(self.smoothed.gains[row][derivative])
    }
}

impl Track {
    /// The smoothed displacement, velocity or acceleration along the axis.
    pub(crate) fn along(&self, derivative: usize, row: usize) -> f64 {
        let origin = if derivative == POSITION { self.path.along(&self.axis, POSITION, self.known.0) } else { 0.0 };
        self.path.along(&self.axis, derivative, row) - origin
    }

    pub(crate) fn error(&self, derivative: usize, row: usize) -> f64 {
        self.path.error(&self.axis, derivative, row)
    }

    pub(crate) fn raw_displacement(&self, row: usize) -> f64 {
        self.path.raw.iter().zip(&self.axis).map(|(raw, share)| share * raw[row]).sum::<f64>()
            - self.path.along(&self.axis, POSITION, self.known.0)
    }

    /// The length of the way between two rows, and the part of it that lies along the axis, through `count` points.
    pub(crate) fn way(&self, (first, last): (usize, usize), count: usize) -> (f64, f64) {
        let rows = spaced(first as f64, last as f64, count).into_iter().map(|row| row as usize);
        let rows: Vec<usize> = rows.filter(|&row| self.along(POSITION, row).is_finite()).collect();
        let leg = |pair: &[usize]| {
            let steps =
                self.path.smoothed.values.iter().map(|values| values[POSITION][pair[1]] - values[POSITION][pair[0]]);
            (
                steps.map(|step| step * step).sum::<f64>().sqrt(),
                (self.along(POSITION, pair[1]) - self.along(POSITION, pair[0])).abs(),
            )
        };
        rows.windows(2).map(leg).fold((0.0, 0.0), |sums, leg| (sums.0 + leg.0, sums.1 + leg.1))
    }

    /// Warns if the body heads off the axis between two rows, since the forces are taken along it.
    pub(crate) fn check_heading(&self, rows: (usize, usize)) -> Option<Warning> {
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
                place: self.place.clone(),
                channels,
                lines: rows.iter().map(|&row| self.lines[row]).collect(),
                warnings: self.warnings.clone(),
            },
            rows,
        )
    }

    pub(crate) fn read(sample: &Sample) -> Result<Self> {
        let args = &sample.args;
        let size = args.get(&WINDOW)?;
        if size % 2 == 0 {
            return Err(args.fault(&WINDOW, "it must be odd, so that it has a middle"));
        }
        let mut warnings = Vec::new();
        let (Ok((first, second)), Ok(times)) = (chosen_points(sample), clock(sample, &mut warnings)) else {
            return Err(all_faults(sample));
        };
        let mut channels = vec![Channel::of(role::TIME, times)];
        for point in std::iter::once(&first).chain(&second) {
            channels.extend(coordinates(sample, point, &mut warnings)?);
        }
        let mut data = sample.select(channels)?.complete(&[role::TIME]);
        data.warnings.splice(0..0, warnings);
        let names: Vec<&str> = first.coordinates.iter().map(|(role, _)| role.name).collect();
        let (mut data, longest_step) = frames::by_frame(sample, data, args.optional(&FRAME_RATE), args.get(&MAX_GAP)?)?;
        let window = Window { size, max_gap: args.get(&MAX_GAP)?, longest_step };
        let mut numbers = std::mem::take(&mut data.channels).into_iter().map(|channel| channel.numbers);
        let times = numbers.next().unwrap_or_default();
        let (raw, second_raw) = (numbers.by_ref().take(names.len()).collect(), numbers.collect());
        let path =
            |raw: Vec<Vec<f64>>| Path { names: names.clone(), smoothed: quadratic::smooth(&times, &raw, window), raw };
        let (path, second) = (path(raw), second.map(|_| path(second_raw)));
        let known = known_rows(sample, &path, window, &mut data.warnings)?;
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
