use crate::fit::distributions::{normal, seeded};
use crate::models::GRAVITY;
use crate::models::drag::Body;
use crate::signal::legs::strokes;
use crate::signal::quadratic::{ACCELERATION, VELOCITY, Window, smooth};
use crate::signal::statistics::{integral, interpolate, median};
use crate::steps::prelude::*;
use crate::steps::settings::Level;
use crate::steps::swimmer::{self, BODY, DIRECTION, DRAG_LAW, NET_WEIGHT};
use crate::steps::tracking::{self, SCALE, TRACK, TRACKING, Track};
use std::ops::Range;
use std::sync::Arc;

const STROKE: Opt<Vec<f64>> = option(
    "stroke",
    Form::Quantities("s"),
    "A stroke's first and last time, or a list of such pairs; by default strokes are found",
);
const BUOYANCY: Opt<f64> =
    quantity("buoyancy", "", "For the bounds: the net weight either way, as a share of the weight in air")
        .not_negative()
        .default("7 %");
const ADDED_MASS_BOUND: Opt<f64> =
    quantity("added_mass_bound", "", "For the bounds: the largest C_a").not_negative().default("0.1");
const STREAMLINED: Opt<f64> =
    quantity("streamlined_drag_coefficient", "", "For the bounds: C_D of the streamlined body").not_negative();

const MEAN_THRUST: Output = output("mean_thrust", "N", "The time average over the stroke").signed();
const PEAK_THRUST: Output = output("peak_thrust", "N", "The greatest thrust in the stroke").signed();
const MIN_THRUST: Output = output("min_thrust", "N", "The least thrust in the stroke").signed();
const MEAN_LOWER: Output = output("mean_thrust_lower", "N", "The mean of the lower bound").signed();
const MEAN_UPPER: Output = output("mean_thrust_upper", "N", "The mean of the upper bound").signed();
const IMPULSE: Output = output("impulse", "N s", "∫ T dt").signed();
const WORK: Output = output("work", "J", "∫ T U dt").signed();
const PEAK_POWER: Output = output("peak_power", "W", "The greatest T U").signed();
const PEAK_REYNOLDS: Output = output("peak_reynolds", "", "Re at the greatest speed");

pub(super) static KIND: Kind = Kind {
    name: "thrust",
    about: "Work out a swimmer's thrust from its track and its drag",
    example: "frog.txt --mass \"0.6 g\" --area \"5 cm2\" --drag-coefficient 0.2 --stroke \"0.02 s..0.08 s\"",
    equation: "T = m (1 + C_a) a + ½ ρ S C_D U |U| − W",
    source: "Gal & Blake 1988",
    method: "Thrust was obtained from the force balance on the smoothed track, and averaged over each stroke.",
    limits: "The bounds are an envelope over assumptions (point, added mass, buoyancy, streamlining), not a \
             statistical interval.",
    options: &[
        &[TRACK.spec, STROKE.spec, BUOYANCY.spec, ADDED_MASS_BOUND.spec, STREAMLINED.spec],
        DRAG_LAW,
        BODY,
        TRACKING,
        READING,
        SELECTING,
        PREDICTING,
    ],
    outputs: &[MEAN_THRUST, PEAK_THRUST, MIN_THRUST, MEAN_LOWER, MEAN_UPPER, IMPULSE, WORK, PEAK_POWER, PEAK_REYNOLDS],
    action: Action::Read(tracking::reader(read)),
};

/// One stroke, and the part of the track from its start to the next stroke's.
struct Stroke {
    span: [f64; 2],
    times: Vec<f64>,
    /// Velocity and acceleration along the axis, for each point.
    motions: Vec<[Vec<f64>; 2]>,
    /// The first point's tracking noise in each frame, NaN where it was not seen.
    noise: Vec<f64>,
    window: Window,
    scale: Option<f64>,
    warnings: Vec<Warning>,
}

fn read(sample: &Sample) -> Result<Vec<Piece>> {
    let (args, mut track) = (&sample.args, Track::read(sample)?);
    let spans = match args.optional(&STROKE) {
        Some(times) if times.len() % 2 == 0 && times.chunks(2).all(|pair| pair[0] < pair[1]) => {
            times.chunks(2).map(|pair| [pair[0], pair[1]]).collect()
        }
        Some(_) => return Err(args.fault(&STROKE, "each stroke needs two times, the earlier first")),
        None => found_strokes(sample, &mut track)?,
    };
    let row_at = |index: usize| {
        if index == 0 {
            0
        } else {
            spans.get(index).map_or(track.times.len(), |span| track.times.partition_point(|&time| time < span[0]))
        }
    };
    let piece = |(index, &span): (usize, &[f64; 2])| {
        let own = |time: f64| track.times.partition_point(|&known| known < time);
        let rows = row_at(index).min(own(span[0])).saturating_sub(1)
            ..row_at(index + 1).max(own(span[1]) + 1).min(track.times.len());
        let work = stroke(sample, &track, span, rows)
            .map(|stroke| Work::Predict(Arc::new(move |args: &Args, request: &Request| stroke.predict(args, request))));
        Piece { name: (spans.len() > 1).then(|| format!("stroke {}", index + 1)), work }
    };
    Ok(spans.iter().enumerate().map(piece).collect())
}

fn found_strokes(sample: &Sample, track: &mut Track) -> Result<Vec<[f64; 2]>> {
    let rows: Vec<usize> = (0..track.times.len()).collect();
    let error = median(rows.iter().map(|&row| track.error(VELOCITY, row)).filter(|error| error.is_finite())).max(0.0);
    // At the very ends of a piece the speed is three times as noisy, and would pass for a stroke.
    let is_clear = |row: usize| {
        track.along(VELOCITY, row).is_finite() && (error == 0.0 || track.error(VELOCITY, row) <= 2.0 * error)
    };
    let (slowest, fastest) = extent(rows.iter().filter(|&&row| is_clear(row)).map(|&row| track.along(VELOCITY, row)));
    let mut spans = Vec::new();
    for piece in rows.chunk_by(|&a, &b| is_clear(a) && is_clear(b)).filter(|piece| piece.len() > 1) {
        let speeds: Vec<f64> = piece.iter().map(|&row| track.along(VELOCITY, row)).collect();
        spans.extend(
            strokes(&speeds, fastest - slowest, error)
                .iter()
                .map(|leg| [leg.start, leg.end].map(|index| track.times[piece[index]])),
        );
    }
    if spans.is_empty() {
        return Err(sample
            .error("no stroke was found: the speed never rises clear of its noise")
            .remedy("Give its times with `stroke`, or widen `window`."));
    }
    track.warnings.push(Warning::note(
        Code::Method,
        "strokes were found as rises in speed, so their thrust is positive by construction; give `stroke` to test that",
    ));
    Ok(spans)
}

fn stroke(sample: &Sample, track: &Track, span: [f64; 2], rows: Range<usize>) -> Result<Stroke> {
    let motion = |path: &tracking::Path| {
        [VELOCITY, ACCELERATION]
            .map(|derivative| rows.clone().map(|row| path.along(&track.axis, derivative, row)).collect())
    };
    let noise =
        rows.clone()
            .map(|row| {
                if track.raw_displacement(row).is_finite() { track.path.noise(&track.axis).max(0.0) } else { f64::NAN }
            })
            .collect();
    let motions = std::iter::once(&track.path).chain(&track.second).map(motion).collect();
    let stroke = Stroke {
        span,
        times: track.times[rows].to_vec(),
        motions,
        noise,
        window: track.window,
        scale: sample.args.optional(&SCALE),
        warnings: track.warnings.clone(),
    };
    if stroke.integral(&stroke.motions[0][0]).is_nan() {
        let [from, to, first, last] = [span[0], span[1], track.times[track.known.0], track.times[track.known.1]]
            .map(|time| display::quantity(time, "s"));
        return Err(sample
            .error(format!("the motion is not known throughout the stroke from {from} to {to}"))
            .remedy(format!("The track runs from {first} to {last}. Check `stroke`, or raise `max_gap`.")));
    }
    Ok(stroke)
}

impl Stroke {
    fn rows(&self) -> Range<usize> {
        let rounding = 1e-9 * (self.span[1] - self.span[0]);
        self.times.partition_point(|&time| time < self.span[0] - rounding)
            ..self.times.partition_point(|&time| time <= self.span[1] + rounding)
    }

    fn integral(&self, values: &[f64]) -> f64 {
        let [first, last] = self.span.map(|time| (time, interpolate(&self.times, |row| values[row], time)));
        integral([first].into_iter().chain(self.rows().map(|row| (self.times[row], values[row]))).chain([last]))
    }

    /// Each point's motion at this draw's scale and, with a seed, with tracking noise smoothed onto it afresh.
    fn motions(&self, args: &Args, noise: Option<u64>) -> Vec<[Vec<f64>; 2]> {
        let factor = args.optional(&SCALE).zip(self.scale).map_or(1.0, |(drawn, read)| drawn / read);
        let jitter = noise.map(|seed| {
            let mut random = seeded(seed, "tracking noise");
            smooth(&self.times, &[self.noise.iter().map(|noise| noise * normal(&mut random)).collect()], self.window)
                .values
                .swap_remove(0)
        });
        let added = |derivative: usize, row: usize| {
            jitter.as_ref().map(|jitter| jitter[derivative][row]).filter(|added| added.is_finite()).unwrap_or(0.0)
        };
        let perturbed = |motion: &[Vec<f64>; 2]| {
            [0, 1].map(|index| {
                motion[index]
                    .iter()
                    .enumerate()
                    .map(|(row, value)| factor * (value + added(VELOCITY + index, row)))
                    .collect()
            })
        };
        self.motions.iter().map(perturbed).collect()
    }

    fn predict(&self, args: &Args, request: &Request) -> Result<Outcome> {
        let mut outcome = Outcome::with_warnings(self.warnings.clone());
        let body = swimmer::body_with_law(args, &mut outcome.warnings)?;
        if body.net_weight != 0.0 && args.level(&DIRECTION).max(args.level(&NET_WEIGHT)) == Some(Level::Step) {
            let finding = format!(
                "a net weight of {} along the travel comes from the drag step",
                display::quantity(body.net_weight, "N")
            );
            outcome.warn(Code::Assumption, finding, "For level swimming set `gravity` to \"none\".");
        }
        let motions = self.motions(args, request.noise);
        let ([speeds, accelerations], rows) = (&motions[0], 0..self.times.len());
        let thrusts: Vec<f64> = rows.clone().map(|row| body.thrust(speeds[row], accelerations[row])).collect();
        let powers: Vec<f64> = rows.clone().map(|row| thrusts[row] * speeds[row]).collect();
        let (lower, upper) = bounds(args, &body, &motions)?;

        // A peak is read at the instant at which the record has it. The peak of each noisy draw would be biased upwards.
        let [speed, acceleration] = &self.motions[0];
        let instant =
            |value: &dyn Fn(usize) -> f64| greatest(self.rows(), value).unwrap_or(self.rows().start.min(rows.end - 1));
        let recorded = |row: usize| body.thrust(speed[row], acceleration[row]);
        let (duration, fastest) = (self.span[1] - self.span[0], speeds[instant(&|row| speed[row].abs())]);
        outcome.set(&MEAN_THRUST, self.integral(&thrusts) / duration);
        outcome.set(&PEAK_THRUST, thrusts[instant(&recorded)]);
        outcome.set(&MIN_THRUST, thrusts[instant(&|row| -recorded(row))]);
        outcome.set(&MEAN_LOWER, self.integral(&lower) / duration);
        outcome.set(&MEAN_UPPER, self.integral(&upper) / duration);
        outcome.set(&IMPULSE, self.integral(&thrusts));
        outcome.set(&WORK, self.integral(&powers));
        outcome.set(&PEAK_POWER, powers[instant(&|row| recorded(row) * speed[row])]);
        outcome.set_or(
            &PEAK_REYNOLDS,
            Some(body.reynolds(fastest)).filter(|reynolds| reynolds.is_finite()),
            "it needs `length`",
        );
        swimmer::check_reynolds(args, &mut outcome, &body, fastest);

        let within = self.rows();
        let in_stroke = |values: Vec<f64>| {
            values
                .into_iter()
                .enumerate()
                .map(|(row, value)| if within.contains(&row) { value } else { f64::NAN })
                .collect::<Vec<_>>()
        };
        let series = Series::new(MAIN, rows.len())
            .column("time", "s", self.times.clone())
            .column("thrust", "N", thrusts)
            .column("drag", "N", speeds.iter().map(|&speed| body.drag(speed)));
        let series = series
            .column("inertial_force", "N", accelerations.iter().map(|acceleration| body.inertia() * acceleration))
            .column("velocity", "m/s", speeds.clone())
            .column("power", "W", powers);
        let envelope = Series::for_drawing("bounds", rows.len())
            .column("time", "s", self.times.clone())
            .column("lower", "N", in_stroke(lower.clone()))
            .column("upper", "N", in_stroke(upper.clone()));
        let stroke = within.clone();
        outcome.series = vec![
            series
                .column("thrust_lower", "N", lower)
                .column("thrust_upper", "N", upper)
                .words("phase", move |row| if stroke.contains(&row) { "stroke" } else { "" }),
            envelope,
        ];
        let label = "bounds over the stroke";
        outcome.figures = vec![
            Figure::new("thrust", "Thrust with its 95 % band, and its bounds", "time", "Thrust")
                .draw("thrust", Style::Line, "thrust")
                .draw_from("bounds", "lower", Style::Dashed, label)
                .draw_from("bounds", "upper", Style::Dashed, label)
                .separate(),
            Figure::new("forces", "Drag and inertial force", "time", "Force")
                .draw("inertial_force", Style::Line, "inertial force")
                .draw("drag", Style::Line, "drag")
                .separate(),
        ];
        Ok(outcome)
    }
}

/// At each instant, the least and the greatest thrust over the paper's alternative assumptions.
fn bounds(args: &Args, body: &Body, motions: &[[Vec<f64>; 2]]) -> Result<(Vec<f64>, Vec<f64>)> {
    let (weight, added_masses) =
        (args.get(&BUOYANCY)? * body.mass * GRAVITY, [0.0, args.get(&ADDED_MASS_BOUND)?, body.added_mass]);
    let streamlined =
        args.optional(&STREAMLINED).map_or(*body, |coefficient| Body { coefficient, exponent: 0.0, ..*body });
    let at = |row: usize| {
        let (low, high) = extent(motions.iter().flat_map(|[speeds, accelerations]| {
            [body, &streamlined].map(|law| law.thrust(speeds[row], 0.0)).into_iter().flat_map(move |steady| {
                added_masses.map(|added| steady + body.mass * (1.0 + added) * accelerations[row])
            })
        }));
        if low <= high { (low - weight, high + weight) } else { (f64::NAN, f64::NAN) }
    };
    Ok((0..motions[0][0].len()).map(at).unzip())
}
