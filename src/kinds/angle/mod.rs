mod geometry;

use super::shared::purpose;
use super::shared::tracking;
use super::shared::tracking::{EXTENSIONS, Path, Peaks, Smoothing, TRACKING, Units, allow_for_gaps};
use crate::kinds::base::is_needed;
use crate::kinds::prelude::*;
use crate::recording::Point;
use crate::recording::fingerprint;
use crate::signal::smoothing::{POSITION, Peak, PeakOf, VELOCITY, Vector};
use crate::signal::swings::Swings;
use crate::statistics::distributions::{NORMAL_95, student};
use crate::statistics::median_error;
use crate::statistics::{Interval, median};
use crate::text::label;
use geometry::Measure;
use std::sync::Arc;

const POINTS: Opt<Vec<String>> = option(
    "points",
    Form::Names,
    "Three points, for the angle at the middle one, or two, for the direction from the first to the second",
)
.required()
.telling();
const SIGNED: Opt<bool> =
    option("signed", Form::Flag, "In a plane, the bend from straight, counter-clockwise, in place of the inner angle; by default if the points bend both ways")
        .telling();
const TRACK: Opt<()> = option(
    "track",
    Form::Step(&["track"], &[READING, SELECTING, TRACKING]),
    "A `track` step, in place of its files and options",
);

const MEAN_ANGLE: Output = output("mean_angle", "rad", "The mean over the frames").signed();
const MIN_ANGLE: Output = output("min_angle", "rad", "The least angle").signed();
const MAX_ANGLE: Output = output("max_angle", "rad", "The greatest angle").signed();
const ANGLE_RANGE: Output = output("angle_range", "rad", "From the least to the greatest");
const PEAK_ANGULAR_SPEED: Output = output("peak_angular_speed", "rad/s", "The greatest rate of change, either way");
const FREQUENCY: Output = output("frequency", "Hz", "One over the median cycle, with two cycles or more");
const AMPLITUDE: Output = output("amplitude", "rad", "Half the median cycle's range");

pub(super) static KIND: Kind =
    Kind::reads_by(DECLARATION, Reader { suits: |view| !purpose::is_of_instrument(view), ..Reader::new(needs, read) });

const DECLARATION: Declaration = Declaration {
    name: "angle",
    about: "Smooth a joint's angle or a body's heading, and find its beat",
    example: "kicks.csv --points hip,knee,ankle --frame-rate \"250 Hz\"",
    equation: "cos θ = (a − b)·(c − b) / (|a − b| |c − b|)   for the points a, b and c",
    source: "",
    method: "Angles were computed in each frame, and then smoothed and differentiated, unless stated with a moving \
             least-squares quadratic.",
    limits: "From one camera an angle is true only while its points move in the plane of the picture. A direction is \
             taken to turn by less than half a turn across a gap.",
    options: &[&[POINTS.spec, SIGNED.spec, TRACK.spec], TRACKING, READING, SELECTING],
    outputs: &[MEAN_ANGLE, MIN_ANGLE, MAX_ANGLE, ANGLE_RANGE, PEAK_ANGULAR_SPEED, FREQUENCY, AMPLITUDE],
    reads: Some(Reads { picked_by: None, ..tracking::READS }),
};

fn needs(view: &View) -> Result<()> {
    let error = || view.error("an angle needs two or more tracked points side by side, each with its own x and y");
    (view.part.points()?.iter().filter(|point| point.coordinates.len() > 1).count() > 1).then_some(()).ok_or_else(error)
}

fn chosen(view: &View) -> Result<Vec<Point>> {
    let choose = |name: &String| view.part.point(Some(name), POINTS.spec.name);
    let points: Vec<Point> = tracking::names_in(view, &POINTS).iter().map(choose).collect::<Result<_>>()?;
    let is_repeated = |index: usize| points[..index].iter().any(|other| other.name == points[index].name);
    let fault = if !(2..=3).contains(&points.len()) || (0..points.len()).any(is_repeated) {
        "it takes two or three different points"
    } else if points.iter().any(|point| point.coordinates.len() < 2 || point.names() != points[0].names()) {
        "the points must have the same two or three coordinates"
    } else {
        return Ok(points);
    };
    Err(view.args.fault(&POINTS, fault))
}

fn read(view: &View) -> Result<Vec<FoundRecord>> {
    /// A bend to the lesser side of more than this share of that to the other is a beat. Less is a joint that overstretches,
    /// or markers that sit off its axis, and its inner angle is still what is meant.
    const BEAT: f64 = 0.3;
    let points = tracking::all_faults(view, chosen(view), Units::Any)?;
    let mut measure = match (points.len(), view.args.optional(&SIGNED) == Some(true)) {
        (2, _) => Measure::Direction,
        (_, true) => Measure::Bend,
        (_, false) => Measure::Inner,
    };
    let smoothing = Smoothing::new(&view.args)?;
    let (mut footage, sightings) = tracking::footage(view, &smoothing, (&points, Units::Any), 1)?;
    let places: Vec<&[Vec<f64>]> = sightings.iter().map(|seen| &seen.coordinates[..]).collect();
    let (mut angles, bends) =
        measure.angles(&places, &mut footage.warnings).map_err(|error| view.args.blame(SIGNED.spec.name, error))?;
    let mut mends = Vec::new();
    if let Some(bends) = bends {
        let fold = geometry::check_fold(&bends);
        let is_beat = fold.as_ref().is_some_and(|(_, share)| *share > BEAT);
        if view.args.optional(&SIGNED).is_none() && (is_beat || is_needed(&view.args, SIGNED.spec.name)) {
            let why = fold
                .filter(|_| is_beat)
                .map_or("those of other records bend both ways".into(), |(fold, _)| fold.finding);
            let note = Warning::note(Code::Assumption, format!("the angle is the signed bend from straight: {why}"));
            footage.warnings.push(note.on(SIGNED.spec.name).in_methods("Angles were signed bends from straight."));
            (angles, measure) = (geometry::about_straight(bends.into_iter(), &mut footage.warnings), Measure::Bend);
            mends.push(SIGNED.spec.name);
        } else {
            footage.warnings.extend(fold.map(|(warning, _)| warning));
        }
    }
    let mut leaps: Vec<usize> = sightings.iter().flat_map(|seen| seen.leaps.clone()).collect();
    leaps.sort_unstable();
    let path = Arc::new(smoothing.path(&footage, crate::recording::Sighting { coordinates: vec![angles], leaps })?);
    tracking::known_rows(view, &path, footage.window, &mut footage.warnings)?;
    let mut outcome = Outcome::with_warnings(footage.warnings);
    let mut peaks = Peaks::new(&view.args, &path);
    let [least, most, fastest] = set_values(&mut outcome, &mut peaks, &path, measure);
    let swings = Swings::new(&path);
    // The amplitude is read as the extremes are.
    let sharp = [MIN_ANGLE, MAX_ANGLE].iter().any(|own| peaks.sharpened.contains(&own.name)).then(|| path.sharpened());
    let sharp_swings = sharp.as_ref().map(|sharp| Swings::new(sharp));
    set_beat(&mut outcome, swings.periods(&footage.times, &path), sharp_swings.as_ref().unwrap_or(&swings));
    if outcome.warnings.iter().any(|warning| warning.is_on(geometry::WOUND)) {
        outcome.withhold("the bend winds on by a whole turn", |_, _| true);
    }
    outcome.series = tables(&footage.times, &path, &swings);
    outcome.observed = outcome.series("raw").map(|raw| raw.only(&["time", "angle"]));
    let against_time =
        |name: &'static str, title: &'static str| Figure::new(name, title, "time", label(name)).separate();
    outcome.figures = vec![
        against_time("angle", measure.title())
            .draw_from("raw", "angle", Style::Points, "tracked")
            .draw("angle", Style::Line, "smoothed")
            .residual("raw", "residual"),
        against_time("angular_velocity", "Angular velocity, with its 95 % band").draw(
            "angular_velocity",
            Style::Line,
            "smoothed",
        ),
    ];
    let marks = [
        (&MIN_ANGLE, "angle", least.row, -least.value),
        (&MAX_ANGLE, "angle", most.row, most.value),
        (
            &PEAK_ANGULAR_SPEED,
            "angular_velocity",
            fastest.row,
            fastest.value.copysign(path.vector(VELOCITY, fastest.row).x),
        ),
    ];
    for (output, figure, row, value) in marks {
        peaks.mark(&mut outcome, output, figure, [footage.times[row], value]);
    }
    Ok(vec![FoundRecord {
        mends: [mends, peaks.sharpened].concat(),
        fingerprint: fingerprint([&footage.times[..], &path.raw[0]].into_iter()),
        ..FoundRecord::done(outcome)
            .at_places((0..path.rows()).filter(|&row| path.is_seen(row)).map(|row| footage.places[row]))
    }])
}

/// Returns the peaks: of the least angle, of the greatest, and of its speed.
fn set_values(outcome: &mut Outcome, peaks: &mut Peaks, path: &Path, measure: Measure) -> [Peak; 3] {
    let known: Vec<f64> = path.sampling.spans().flatten().map(|row| path.vector(POSITION, row).x).collect();
    outcome.set(&MEAN_ANGLE, mean(&known)).with_reach(path.error_of_mean(&Vector::x(), known.len()), path.reach());
    let [(lowest, least), (highest, most)] = [(&MIN_ANGLE, -1.0), (&MAX_ANGLE, 1.0)].map(|(output, sign)| {
        let peak = peaks.set(outcome, output, PeakOf::Extreme(sign));
        let mut estimate = outcome.value(output.name).cloned().expect("it has just been set");
        // A parabola can overshoot what is possible.
        estimate.value = measure.confine(estimate.value);
        estimate.interval = estimate.interval.map(|own| Interval {
            low: measure.confine(own.low),
            high: measure.confine(own.high),
            ..own
        });
        (peak, outcome.put(output.name, estimate).clone())
    });
    let (range, [least_below, least_above], [most_below, most_above]) =
        (most.value - least.value, least.reaches(), most.reaches());
    outcome.set(&ANGLE_RANGE, range).interval = least.interval.zip(most.interval).map(|(least, most)| Interval {
        low: (range - most_below.hypot(least_above)).max(0.0),
        high: range + most_above.hypot(least_below),
        std_error: least.std_error.hypot(most.std_error),
    });
    let fastest = peaks.set(outcome, &PEAK_ANGULAR_SPEED, PeakOf::Size(VELOCITY));
    allow_for_gaps(outcome, path, &fastest, &[PEAK_ANGULAR_SPEED]);
    [lowest, highest, fastest]
}

/// The intervals hold how the cycles differ, and so their noise too.
fn set_beat(outcome: &mut Outcome, periods: Vec<f64>, swings: &Swings) {
    let frequencies: Vec<f64> = periods.into_iter().map(f64::recip).collect();
    let amplitudes: Vec<f64> =
        swings.whole().filter(|_| !frequencies.is_empty()).map(|swing| 0.5 * swing.size).collect();
    for (output, each) in [(&FREQUENCY, frequencies), (&AMPLITUDE, amplitudes)] {
        let middle = each.first().map(|_| median(each.iter().copied()));
        let estimate = outcome.set_or(output, middle, "there are not two cycles of like length");
        // Neighbouring swings share their extremes, so two count as one.
        let count = (0.5 * (each.len() + 1) as f64).max(1.0);
        estimate.with_reach(median_error(&each, count), student(0.975, each.len() as f64 - 1.0));
        estimate.interval = estimate.interval.map(|own| Interval { low: own.low.max(0.0), ..own });
    }
}

fn tables(times: &Arc<Vec<f64>>, path: &Arc<Path>, swings: &Swings) -> Vec<Series> {
    const COLUMNS: [(&str, &str); 3] =
        [("angle", "rad"), ("angular_velocity", "rad/s"), ("angular_acceleration", "rad/s^2")];
    let timed = |series: Series| series.column("time", "s", times.iter().copied());
    let (mut table, rows) = (timed(Series::new(MAIN, times.len())), 0..times.len());
    for (derivative, (name, unit)) in COLUMNS.into_iter().enumerate() {
        let path = path.clone();
        table = table.computed(name, unit, move |row| path.vector(derivative, row).x);
    }
    for (derivative, (name, unit)) in COLUMNS.into_iter().enumerate() {
        for (side, errors) in [("low", -NORMAL_95), ("high", NORMAL_95)] {
            let path = path.clone();
            let limit = move |row| path.vector(derivative, row).x + errors * path.error(&Vector::x(), derivative, row);
            table = table.computed(format!("{name}_{side}"), unit, limit);
        }
    }
    let raw = timed(Series::for_drawing("raw", times.len())).column("angle", "rad", path.raw[0].clone()).column(
        "residual",
        "rad",
        rows.map(|row| path.raw[0][row] - path.vector(POSITION, row).x),
    );
    let rises: Vec<_> = swings.whole().filter(|swing| swing.leg.direction > 0.0).collect();
    let extensions = Series::new(EXTENSIONS, rises.len())
        .column("start", "s", rises.iter().map(|swing| times[swing.leg.start]))
        .column("end", "s", rises.iter().map(|swing| times[swing.leg.end]))
        .column("range", "rad", rises.iter().map(|swing| swing.size));
    let path = path.clone();
    vec![table.words("flag", move |row| path.flags[row].word()), raw, extensions]
}
