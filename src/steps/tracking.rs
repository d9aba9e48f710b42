//! A track from a table: a row per frame, in seconds and metres, smoothed, with its axis.

use super::common::RANGE;
use super::prelude::*;
use crate::ingest::Layout;
use crate::ingest::points::{self, Point};
use crate::ingest::roles::Chosen;
use crate::ingest::vocabulary::Role;
use crate::signal::quadratic::{self, Flag, POSITION, Smoothed, VELOCITY, Window};
use crate::signal::statistics;
use nalgebra::{DMatrix, DVector};

pub(crate) const POINT: Opt<String> =
    option("point", Form::Text, "The tracked point to follow, where the file has several");
pub(super) const SECOND_POINT: Opt<String> =
    option("second_point", Form::Text, "Another point on the body, such as the snout");
const FRAME_RATE: Opt<f64> =
    quantity("frame_rate", "Hz", "Frames per second, for a file that counts frames").positive().exact();
pub(super) const SCALE: Opt<f64> =
    option("scale", Form::Scale, "Pixels per length (\"45 px/mm\"), or the length of the file's unit (\"1 cm\")")
        .positive();
const WINDOW: Opt<usize> =
    option("window", Form::Integer(3, 1001), "Samples in the moving quadratic; odd").default("7");
const MIN_LIKELIHOOD: Opt<f64> = quantity("min_likelihood", "", "A point with a lower likelihood is a gap")
    .within(Domain((0.0, true), (1.0, true)))
    .default("0.6")
    .exact();
const MAX_GAP: Opt<usize> =
    option("max_gap", Form::Integer(0, 1_000_000), "The most missing frames in a row that the window reaches over")
        .default("2");
const AXIS: Opt<String> = choice(
    "axis",
    &["x", "y", "z", "-x", "-y", "-z", "+x", "+y", "+z"],
    "The direction of travel; by default the main direction of motion, away from the start",
);
pub(super) const TRACKING: Group = &[
    POINT.spec,
    SECOND_POINT.spec,
    FRAME_RATE.spec,
    SCALE.spec,
    WINDOW.spec,
    MIN_LIKELIHOOD.spec,
    MAX_GAP.spec,
    AXIS.spec,
];
pub(super) const TRACK: Opt<()> = option(
    "track",
    Form::Step(&["track"], &[READING, SELECTING, TRACKING]),
    "A `track` step, in place of its files and options",
);

pub(super) const fn reader(read: fn(&Sample) -> Result<Vec<Piece>>) -> Reader {
    const ROLES: &[Role] = &[role::TIME, role::FRAME, role::X, role::Y, role::Z, role::LIKELIHOOD];
    Reader { splits_by: Some(role::TRACK), ..Reader::new(ROLES, suits, read) }
}

fn suits(sample: &Sample) -> Result<()> {
    let roles = sample.roles();
    if points::given_point(&roles)?.is_none() && points::points(&roles)?.is_empty() {
        Err(roles.missing(role::X))
    } else {
        Ok(())
    }
}

/// One point's coordinates, as read and as smoothed.
pub(super) struct Path {
    pub(super) names: Vec<&'static str>,
    pub(super) raw: Vec<Vec<f64>>,
    pub(super) smoothed: Smoothed,
}

pub(super) struct Track {
    place: crate::error::Place,
    pub(super) times: Vec<f64>,
    /// 0 for a frame that the file lacks.
    pub(super) lines: Vec<u32>,
    pub(super) path: Path,
    pub(super) second: Option<Path>,
    pub(super) window: Window,
    /// A unit vector.
    pub(super) axis: Vec<f64>,
    /// The first and the last row at which the motion is known.
    pub(super) known: (usize, usize),
    pub(super) warnings: Vec<Warning>,
}

impl Path {
    pub(super) fn along(&self, axis: &[f64], derivative: usize, row: usize) -> f64 {
        self.smoothed.values.iter().zip(axis).map(|(values, share)| share * values[derivative][row]).sum()
    }

    pub(super) fn magnitude(&self, derivative: usize, row: usize) -> f64 {
        self.smoothed.values.iter().map(|values| values[derivative][row].powi(2)).sum::<f64>().sqrt()
    }

    /// The tracking noise along a direction.
    pub(super) fn noise(&self, direction: &[f64]) -> f64 {
        self.smoothed.noise.iter().zip(direction).map(|(noise, share)| (noise * share).powi(2)).sum::<f64>().sqrt()
    }

    pub(super) fn error(&self, direction: &[f64], derivative: usize, row: usize) -> f64 {
        self.noise(direction) * f64::from(self.smoothed.gains[row][derivative])
    }
}

impl Track {
    /// The smoothed displacement, velocity or acceleration along the axis.
    pub(super) fn along(&self, derivative: usize, row: usize) -> f64 {
        let origin = if derivative == POSITION { self.path.along(&self.axis, POSITION, self.known.0) } else { 0.0 };
        self.path.along(&self.axis, derivative, row) - origin
    }

    pub(super) fn error(&self, derivative: usize, row: usize) -> f64 {
        self.path.error(&self.axis, derivative, row)
    }

    pub(super) fn raw_displacement(&self, row: usize) -> f64 {
        self.path.raw.iter().zip(&self.axis).map(|(raw, share)| share * raw[row]).sum::<f64>()
            - self.path.along(&self.axis, POSITION, self.known.0)
    }

    /// Time, raw displacement and smoothed velocity, and the row of each, for the frames in which the point was seen.
    pub(super) fn seen(&self) -> (Data, Vec<usize>) {
        let rows: Vec<usize> = (0..self.times.len()).filter(|&row| self.raw_displacement(row).is_finite()).collect();
        let column = |value: &dyn Fn(usize) -> f64| rows.iter().map(|&row| value(row)).collect();
        let columns = vec![
            column(&|row| self.times[row]),
            column(&|row| self.raw_displacement(row)),
            column(&|row| self.along(VELOCITY, row)),
        ];
        (
            Data {
                place: self.place.clone(),
                columns,
                lines: rows.iter().map(|&row| self.lines[row]).collect(),
                warnings: self.warnings.clone(),
            },
            rows,
        )
    }

    pub(super) fn read(sample: &Sample) -> Result<Self> {
        let args = &sample.args;
        let size = args.get(&WINDOW)?;
        if size % 2 == 0 {
            return Err(args.fault(&WINDOW, "it must be odd, so that it has a middle"));
        }
        let (first, second) = chosen_points(sample)?;
        let mut data = Data {
            place: sample.table.place(None),
            columns: vec![clock(sample)?],
            lines: sample.table.lines.clone(),
            warnings: sample.skipped_lines(),
        };
        for point in std::iter::once(&first).chain(&second) {
            let coordinates = coordinates(sample, point, &mut data.warnings)?;
            data.columns.extend(coordinates);
        }
        let names: Vec<&str> = first.coordinates.iter().map(|(role, _)| role.name).collect();
        let (mut data, longest_step) = super::frames::by_frame(
            sample,
            within_range(sample, data, &names)?,
            args.optional(&FRAME_RATE),
            args.get(&MAX_GAP)?,
        )?;
        let window = Window { size, max_gap: args.get(&MAX_GAP)?, longest_step };
        let second_raw = data.columns.split_off(1 + names.len());
        let raw = data.columns.split_off(1);
        let times = data.columns.swap_remove(0);
        let path =
            |raw: Vec<Vec<f64>>| Path { names: names.clone(), smoothed: quadratic::smooth(&times, &raw, window), raw };
        let (path, second) = (path(raw), second.map(|_| path(second_raw)));
        let known = known_rows(sample, &path, window, &mut data.warnings)?;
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

fn chosen_points<'a>(sample: &'a Sample) -> Result<(Point<'a>, Option<Point<'a>>)> {
    let (roles, args) = (sample.roles(), &sample.args);
    // In a long table `point` has already picked the rows of one track.
    let names_track = |wanted: &String| {
        roles
            .find(role::TRACK)
            .ok()
            .flatten()
            .and_then(|track| track.column.label(0))
            .is_some_and(|label| label.eq_ignore_ascii_case(wanted))
    };
    let wanted = args.optional(&POINT).filter(|wanted| !names_track(wanted));
    let first =
        points::given_point(&roles)?.map_or_else(|| points::choose(&roles, wanted.as_deref(), POINT.spec.name), Ok)?;
    let second = args
        .optional(&SECOND_POINT)
        .map(|wanted| points::choose(&roles, Some(&wanted), SECOND_POINT.spec.name))
        .transpose()?;
    let has_same_roles = |second: &Point| {
        second.coordinates.iter().map(|(role, _)| role).eq(first.coordinates.iter().map(|(role, _)| role))
    };
    match &second {
        Some(second) if !has_same_roles(second) => {
            Err(args.fault(&SECOND_POINT, "it does not have the same coordinates as the first point"))
        }
        _ => Ok((first, second)),
    }
}

/// Each row's time. With neither times nor frame numbers, every line is a frame, blank ones too.
fn clock(sample: &Sample) -> Result<Vec<f64>> {
    let (roles, table, rate) = (sample.roles(), sample.table, sample.args.optional(&FRAME_RATE));
    let by_frames = roles.given(role::TIME.name)?.is_none()
        && (roles.given(role::FRAME.name)?.is_some() || rate.is_some() && roles.has(role::FRAME));
    if !by_frames && let Some(times) = roles.optional_numbers(role::TIME)? {
        return Ok(times);
    }
    let no_rate = || {
        sample.error("the file counts frames, and has no times").remedy(
            "Give `frame_rate`, as in --frame-rate \"500 Hz\". If a column holds the times, name it in `columns`.",
        )
    };
    let rate = rate.ok_or_else(no_rate)?;
    let by_line = || {
        table
            .lines
            .iter()
            .map(|&line| {
                f64::from(line - table.lines[0]) - table.interruptions.partition_point(|&other| other < line) as f64
            })
            .collect()
    };
    let frames: Vec<f64> = roles.optional_numbers(role::FRAME)?.unwrap_or_else(by_line);
    Ok(frames.into_iter().map(|frame| frame / rate).collect())
}

/// In metres, with NaN where the point is missing or unlikely.
fn coordinates(sample: &Sample, point: &Point, warnings: &mut Vec<Warning>) -> Result<Vec<Vec<f64>>> {
    let least = sample.args.get(&MIN_LIKELIHOOD)?;
    let likelihoods = point.likelihood.as_ref().map(Chosen::bare).transpose()?;
    let in_metres = |(role, chosen): &(Role, Chosen)| {
        let factor = metres_per_unit(sample, *role, chosen, warnings)?;
        let is_unlikely = |row: usize| likelihoods.is_some_and(|likelihoods| likelihoods[row] < least);
        Ok(chosen
            .bare()?
            .iter()
            .enumerate()
            .map(|(row, number)| if is_unlikely(row) { f64::NAN } else { number * factor })
            .collect())
    };
    point.coordinates.iter().map(in_metres).collect()
}

fn metres_per_unit(sample: &Sample, role: Role, chosen: &Chosen, warnings: &mut Vec<Warning>) -> Result<f64> {
    let unit = chosen.unit.as_deref().filter(|unit| crate::units::conversion(unit, "px").is_err());
    match (unit, sample.args.optional(&SCALE)) {
        (None, Some(scale)) => Ok(scale),
        (Some(_), None) => Ok(chosen.conversion(role)?.factor),
        (Some(_), Some(scale)) if (chosen.conversion(role)?.factor / scale - 1.0).abs() < 1e-9 => Ok(scale),
        (Some(unit), Some(_)) => Err(sample
            .args
            .fault(&SCALE, format!("the file's lengths are already in {unit}"))
            .remedy(format!("Leave it out or, if they are really pixels, add {}.", chosen.entry(role.name, "px")))),
        (None, None) if sample.table.layout == Layout::Tracker && chosen.unit.is_none() => {
            let warning = Warning::new(
                Code::AssumedUnit,
                "Tracker writes no units, so its lengths are assumed to be metres",
                "If the video was calibrated in another unit, give it as `scale`, such as \"1 cm\".",
            );
            warnings.extend(Some(warning).filter(|warning| !warnings.contains(warning)));
            Ok(1.0)
        }
        (None, None) => {
            let remedy = format!(
                "For pixels give `scale`, as in --scale \"45 px/mm\". For lengths give their unit, as in {}.",
                chosen.entry(role.name, "mm")
            );
            Err(Error::new(format!("the {} column has no unit of length", role.name))
                .remedy(remedy)
                .at(&sample.table.place(Some(chosen.column))))
        }
    }
}

fn within_range(sample: &Sample, mut data: Data, names: &[&str]) -> Result<Data> {
    let mut inside = vec![true; data.rows()];
    for (name, _) in sample.args.settings.under(RANGE.spec.name) {
        let (unit, numbers) = match (name, names.iter().position(|known| *known == name)) {
            ("time", _) => ("s", data.columns[0].clone()),
            ("frame", _) => ("", sample.roles().numbers(role::FRAME)?),
            (_, Some(index)) => ("m", data.columns[1 + index].clone()),
            _ => {
                return Err(sample.args.blame(
                    &format!("range.{name}"),
                    Error::unknown("role", name, ["time", "frame"].iter().chain(names)),
                ));
            }
        };
        let within = sample.within(name, unit)?;
        inside.iter_mut().zip(numbers).for_each(|(inside, number)| *inside &= within(number));
    }
    data.keep_range(sample, &inside)?;
    Ok(data.complete(1))
}

fn known_rows(sample: &Sample, path: &Path, window: Window, warnings: &mut Vec<Warning>) -> Result<(usize, usize)> {
    let flags = &path.smoothed.flags;
    let is_seen = |row: &usize| path.raw.iter().all(|raw| raw[*row].is_finite());
    let seen = (0..flags.len()).filter(is_seen).count();
    let stranded = (0..flags.len()).filter(is_seen).filter(|&row| flags[row] == Flag::Unknown).count();
    let is_known = |flag: &Flag| *flag != Flag::Unknown;
    let advice = format!(
        "Gaps of more than {} frames split the track. Raise `max_gap` to reach over them, or lower `min_likelihood` \
         or `window`.",
        window.max_gap
    );
    let Some((first, last)) = flags.iter().position(is_known).zip(flags.iter().rposition(is_known)) else {
        let (message, remedy) = if seen < window.size {
            (
                format!("too few points: {seen} usable"),
                "Track more frames, or lower `window` or `min_likelihood`.".into(),
            )
        } else {
            ("no piece of the track is long enough".into(), advice)
        };
        return Err(sample.error(format!("{message}, and the window needs {}", window.size)).remedy(remedy));
    };
    let (bridged, unknown) = (
        flags.iter().filter(|flag| **flag == Flag::Gap).count(),
        flags.len() - flags.iter().filter(|flag| is_known(flag)).count(),
    );
    if seen < flags.len() {
        let finding = format!(
            "{} of {} frames are missing or below `min_likelihood`; the window bridges {bridged} of them",
            flags.len() - seen,
            flags.len()
        );
        warnings.push(Warning { is_note: unknown == 0, ..Warning::new(Code::RowsDropped, finding, "") });
    }
    if stranded > 0 || flags[first..last].contains(&Flag::Unknown) {
        let most = if 2 * stranded > seen || 2 * unknown > flags.len() {
            "most of the track is lost to gaps"
        } else {
            "the track is split by gaps"
        };
        warnings.push(Warning::new(
            Code::Gaps,
            format!(
                "{most}: {unknown} of {} frames have no result, {stranded} of them seen but in pieces shorter than \
                 the window",
                flags.len()
            ),
            advice,
        ));
    }
    Ok((first, last))
}

/// This many frames, evenly chosen, fix the direction of a longer track well enough.
const AXIS_FRAMES: usize = 100_000;

/// The given axis, or the principal direction of the positions, pointing to the one farthest from the start.
fn axis(args: &Args, path: &Path) -> Result<Vec<f64>> {
    if let Some(axis) = args.optional(&AXIS) {
        let (name, sign) = (axis.trim_start_matches(['+', '-']), if axis.starts_with('-') { -1.0 } else { 1.0 });
        let vector: Vec<f64> = path.names.iter().map(|known| if *known == name { sign } else { 0.0 }).collect();
        return if path.names.contains(&name) {
            Ok(vector)
        } else {
            Err(args.fault(&AXIS, format!("the track has no {name}, only {}", path.names.join(" and "))))
        };
    }
    let known = || (0..path.smoothed.flags.len()).filter(|&row| path.smoothed.flags[row] != Flag::Unknown);
    let sampled: Vec<usize> = known().step_by(known().count().div_ceil(AXIS_FRAMES).max(1)).collect();
    let rows = || sampled.iter().copied();
    let position = |index: usize, row: usize| path.smoothed.values[index][POSITION][row];
    let (size, count) = (path.names.len(), rows().count() as f64);
    let centre: Vec<f64> = (0..size).map(|index| rows().map(|row| position(index, row)).sum::<f64>() / count).collect();
    let scatter = DMatrix::from_fn(size, size, |a, b| {
        if a < b {
            0.0
        } else {
            rows().map(|row| (position(a, row) - centre[a]) * (position(b, row) - centre[b])).sum()
        }
    });
    let eigen = Some(scatter)
        .filter(|scatter| scatter.iter().all(|cell: &f64| cell.is_finite()))
        .and_then(|scatter| scatter.try_symmetric_eigen(f64::EPSILON, 1000));
    let direction: DVector<f64> =
        eigen.map(|eigen| eigen.eigenvectors.column(eigen.eigenvalues.imax()).into()).ok_or_else(|| {
            Error::new("the positions are too large to work with").remedy("Check the file for a stray value.")
        })?;
    let start = rows().next().map_or(0.0, |row| path.along(direction.as_slice(), POSITION, row));
    let (back, forth) = statistics::extent(rows().map(|row| path.along(direction.as_slice(), POSITION, row) - start));
    Ok(direction.iter().map(|share| if forth >= -back { *share } else { -share }).collect())
}
