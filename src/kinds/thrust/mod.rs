mod stroke;

use super::shared::swimmer::{BODY, DIRECTION, DRAG_LAW, NET_WEIGHT};
use super::shared::tracking::{TRACK, TRACKING, Track};
use super::shared::{swimmer, tracking};
use crate::kinds::prelude::*;
use crate::laws::drag::Drag;
use crate::models::GRAVITY;
use crate::models::drag::Body;
use crate::options::Level;
use crate::signal::noise::noise_peak;
use std::sync::Arc;
use stroke::Stroke;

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
const STROKE_START: Output = output("stroke_start", "s", "When the stroke begins").per_record().signed();
const STROKE_END: Output = output("stroke_end", "s", "When it ends").per_record().signed();

pub(super) static KIND: Kind = Kind::reads_by(DECLARATION, tracking::reader(read));

const DECLARATION: Declaration = Declaration {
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
    outputs: &[
        MEAN_THRUST,
        PEAK_THRUST,
        MIN_THRUST,
        MEAN_LOWER,
        MEAN_UPPER,
        IMPULSE,
        WORK,
        PEAK_POWER,
        PEAK_REYNOLDS,
        STROKE_START,
        STROKE_END,
    ],
    reads: Some(tracking::READS),
};

fn read(view: &TableView) -> Result<Vec<FoundRecord>> {
    let (args, mut track) = (&view.args, Track::read(view)?);
    let spans = match args.optional(&STROKE) {
        Some(times) if times.len() % 2 == 0 && times.chunks(2).all(|pair| pair[0] < pair[1]) => {
            times.chunks(2).map(|pair| [pair[0], pair[1]]).collect()
        }
        Some(_) => return Err(args.fault(&STROKE, "each stroke needs two times, the earlier first")),
        None => stroke::found_strokes(view, &mut track)?,
    };
    let row_at = |index: usize| {
        if index == 0 {
            0
        } else {
            spans.get(index).map_or(track.times.len(), |span| track.times.partition_point(|&time| time < span[0]))
        }
    };
    let record = |(index, &span): (usize, &[f64; 2])| {
        let own = |time: f64| track.times.partition_point(|&known| known < time);
        let rows = row_at(index).min(own(span[0])).saturating_sub(1)
            ..row_at(index + 1).max(own(span[1]) + 1).min(track.times.len());
        let count = rows.len();
        let work = stroke::cut(view, &track, span, rows).map(|stroke| {
            Work::Predict(Arc::new(move |args: &Args, request: &Request| predict(&stroke, args, request)))
        });
        FoundRecord {
            rows: count,
            ..FoundRecord::new((spans.len() > 1).then(|| format!("stroke {}", index + 1)), work)
        }
    };
    Ok(spans.iter().enumerate().map(record).collect())
}

fn predict(stroke: &Stroke, args: &Args, request: &Request) -> Result<Outcome> {
    let mut outcome = Outcome::with_warnings(stroke.warnings.clone());
    let body = swimmer::body_with_law(args, &mut outcome.warnings)?;
    if body.net_weight != 0.0 && args.level(&DIRECTION).max(args.level(&NET_WEIGHT)) == Some(Level::Step) {
        let finding = format!(
            "a net weight of {} along the travel comes from the drag step",
            display::quantity(body.net_weight, "N")
        );
        outcome.warn(Code::Assumption, finding, "For level swimming set `gravity` to \"none\".");
    }
    let motions = stroke.motions(args, request.noise);
    let ([speeds, accelerations], rows) = (&motions[0], 0..stroke.times.len());
    let thrusts: Vec<f64> = rows.clone().map(|row| body.thrust(speeds[row], accelerations[row])).collect();
    let powers: Vec<f64> = rows.clone().map(|row| thrusts[row] * speeds[row]).collect();
    let (lower, upper) = bounds(args, &body, &motions)?;

    // A peak is read at the instant at which the record has it. The peak of each noisy draw would be biased upwards.
    let [speed, acceleration] = &stroke.motions[0];
    let instant =
        |value: &dyn Fn(usize) -> f64| greatest(stroke.rows(), value).unwrap_or(stroke.rows().start.min(rows.end - 1));
    let recorded = |row: usize| body.thrust(speed[row], acceleration[row]);
    let (duration, fastest) = (stroke.span[1] - stroke.span[0], speeds[instant(&|row| speed[row].abs())]);
    outcome.set(&MEAN_THRUST, stroke.integral(&thrusts) / duration);
    outcome.set(&PEAK_THRUST, thrusts[instant(&recorded)]);
    outcome.set(&MIN_THRUST, thrusts[instant(&|row| -recorded(row))]);
    outcome.set(&MEAN_LOWER, stroke.integral(&lower) / duration);
    outcome.set(&MEAN_UPPER, stroke.integral(&upper) / duration);
    outcome.set(&IMPULSE, stroke.integral(&thrusts));
    outcome.set(&WORK, stroke.integral(&powers));
    outcome.set(&PEAK_POWER, powers[instant(&|row| recorded(row) * speed[row])]);
    outcome.set_or(
        &PEAK_REYNOLDS,
        Some(body.reynolds(fastest)).filter(|reynolds| reynolds.is_finite()),
        "it needs `length`",
    );
    outcome.set(&STROKE_START, stroke.span[0]);
    outcome.set(&STROKE_END, stroke.span[1]);
    swimmer::check_reynolds(args, &mut outcome, &body, fastest);
    outcome.warnings.extend(check_noise(stroke, &body, thrusts[instant(&recorded)]));

    let within = stroke.rows();
    let in_stroke = |values: Vec<f64>| {
        values
            .into_iter()
            .enumerate()
            .map(|(row, value)| if within.contains(&row) { value } else { f64::NAN })
            .collect::<Vec<_>>()
    };
    let series = Series::new(MAIN, rows.len())
        .column("time", "s", stroke.times.clone())
        .column("thrust", "N", thrusts)
        .column("drag", "N", speeds.iter().map(|&speed| body.drag(speed)))
        .column("inertial_force", "N", accelerations.iter().map(|acceleration| body.inertia() * acceleration))
        .column("velocity", "m/s", speeds.clone())
        .column("power", "W", powers);
    let envelope = Series::for_drawing("bounds", rows.len())
        .column("time", "s", stroke.times.clone())
        .column("lower", "N", in_stroke(lower.clone()))
        .column("upper", "N", in_stroke(upper.clone()));
    let phase = within.clone();
    outcome.series = vec![
        series
            .column("thrust_lower", "N", lower)
            .unbanded()
            .column("thrust_upper", "N", upper)
            .unbanded()
            .words("phase", move |row| if phase.contains(&row) { "stroke" } else { "" }),
        envelope,
    ];
    outcome.figures = figures();
    Ok(outcome)
}

fn figures() -> Vec<Figure> {
    let label = "bounds over the stroke";
    vec![
        Figure::new("thrust", "Thrust with its 95 % band, and its bounds", "time", "Thrust")
            .draw("thrust", Style::Line, "thrust")
            .draw_from("bounds", "lower", Style::Dashed, label)
            .draw_from("bounds", "upper", Style::Dashed, label)
            .separate(),
        Figure::new("forces", "Drag and inertial force", "time", "Force")
            .draw("inertial_force", Style::Line, "inertial force")
            .draw("drag", Style::Line, "drag")
            .separate(),
    ]
}

fn check_noise(stroke: &Stroke, body: &Body, peak: f64) -> Option<Warning> {
    /// Noise that alone peaks at this share of the greatest thrust pushes the extremes beyond their intervals.
    const NOTABLE: f64 = 0.25;
    let from_noise = noise_peak(body.inertia() * stroke.acceleration_error, stroke.rows().len());
    let finding = format!(
        "noise pushes peak_thrust up and min_thrust down, by as much as {}",
        display::quantity_to_digits(from_noise, "N", 2)
    );
    let advice = "The means are not affected. A wider `window` lowers the noise, but blunts sharp peaks.";
    (from_noise > NOTABLE * peak.abs()).then(|| Warning::new(Code::NoisyPeak, finding, advice))
}

/// At each instant, the least and the greatest thrust over the paper's alternative assumptions.
fn bounds(args: &Args, body: &Body, motions: &[[Vec<f64>; 2]]) -> Result<(Vec<f64>, Vec<f64>)> {
    let (weight, added_masses) =
        (args.get(&BUOYANCY)? * body.mass * GRAVITY, [0.0, args.get(&ADDED_MASS_BOUND)?, body.added_mass]);
    let streamlined = args.optional(&STREAMLINED).map_or(*body, |coefficient| body.under(Drag::Constant(coefficient)));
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
