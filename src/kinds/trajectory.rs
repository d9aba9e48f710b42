use super::shared::swimmer;
use super::shared::swimmer::{BODY, DRAG_LAW};
use crate::fit::best_values;
use crate::kinds::prelude::*;
use crate::models::drag::{Body, Motion, Thrust};
use crate::numerics::dual::{Scalar, arguments};
use crate::numerics::interpolate;
use crate::options::Linked;
use crate::statistics::{Line, largest_size};
use crate::text::list;
use std::sync::Arc;

const INITIAL_SPEED: Opt<f64> =
    quantity("initial_speed", "m/s", "The speed at the start; by default fitted to the measured track, or else 0");
const DURATION: Opt<f64> =
    quantity("duration", "s", "How long to follow the body; by default as long as the measured track or the thrust")
        .positive();
const THRUST: Opt<f64> =
    option("thrust", Form::Curve { unit: "N", kinds: &["thrust"] }, "A constant force, or a `thrust` step");
const THRUST_DELAY: Opt<f64> =
    quantity("thrust_delay", "s", "How long after the start a `thrust` step's record begins").default("0 s");

const DISTANCE: Output = output("distance", "m", "The displacement from start to end").signed();
const FINAL_SPEED: Output = output("final_speed", "m/s", "The speed at the end").signed();
const TERMINAL_SPEED: Output =
    output("terminal_speed", "m/s", "The speed at which drag balances the steady forces").signed();

pub(super) static KIND: Kind = Kind::predicts_by(DECLARATION, predict);

const DECLARATION: Declaration = Declaration {
    name: "trajectory",
    about: "Predict a body's motion under drag, weight and thrust",
    example: "--mass \"0.6 g\" --area \"5 cm2\" --drag-coefficient 0.2 --initial-speed \"0.2 m/s\" --duration \"0.3 \
              s\"",
    equation: "m (1 + C_a) dU/dt = T + W − ½ ρ S C_D U |U|",
    source: "Gal & Blake 1988",
    method: "The equation of motion was integrated; against a measured track only the starting position and speed \
             were fitted.",
    limits: "",
    options: &[
        &[INITIAL_SPEED.spec, DURATION.spec, THRUST.spec, THRUST_DELAY.spec],
        DRAG_LAW,
        BODY,
        PREDICTING,
        SELECTING,
    ],
    outputs: &[DISTANCE, FINAL_SPEED, TERMINAL_SPEED],
    reads: None,
};

/// A constant thrust, and a recorded one that is zero outside its times.
#[derive(Default)]
struct Propulsion {
    constant: f64,
    times: Vec<f64>,
    forces: Vec<f64>,
}

impl Propulsion {
    fn read(args: &Args, request: &Request, start: f64) -> Result<Self> {
        let mut propulsion = Self { constant: args.optional(&THRUST).unwrap_or(0.0), ..Self::default() };
        let delay = args.get(&THRUST_DELAY)?;
        let Some(link) = args.link(&THRUST) else {
            let error = args.fault(&THRUST_DELAY, "it delays only a `thrust` step's record, not a constant force");
            return if delay == 0.0 { Ok(propulsion) } else { Err(error.remedy("Leave it out.")) };
        };
        let is_own = |record: &&Linked| request.measured.is_some_and(|measured| measured.identity == record.identity);
        let is_one_track = link.records.iter().all(|record| record.identity == link.records[0].identity);
        let records: Vec<_> = link.records.iter().filter(|record| is_one_track || is_own(record)).collect();
        if records.is_empty() {
            return Err(args.fault(&THRUST, "the step holds several tracks").remedy(format!(
                "Pick one of {}.",
                list(link.records.iter().map(|record| format!("{}[{}]", link.reference, record.name)))
            )));
        }
        for record in &records {
            let drawn = THRUST
                .spec
                .draw_key()
                .and_then(|key| args.number(&key))
                .filter(|draw| *draw >= 0.0)
                .zip(record.outcome.replay.as_ref())
                .map(|(draw, replay)| replay(draw as usize))
                .transpose()?;
            let series = drawn.as_ref().unwrap_or(&record.outcome).series(MAIN);
            let points = series
                .into_iter()
                .flat_map(|series| series.numbers_of("time").into_iter().zip(series.numbers_of("thrust")));
            for (time, force) in points.filter(|(_, force)| force.is_finite()) {
                if propulsion.times.last().is_none_or(|last| time > *last) {
                    propulsion.times.push(time);
                    propulsion.forces.push(force);
                }
            }
        }
        // A track's own thrust keeps its clock. Another's starts with the motion.
        let shift = delay + if is_own(&records[0]) { 0.0 } else { start - propulsion.times.first().unwrap_or(&0.0) };
        propulsion.times.iter_mut().for_each(|time| *time += shift);
        Ok(propulsion)
    }

    fn at(&self, time: f64) -> f64 {
        self.constant
            + Some(interpolate(&self.times, |row| self.forces[row], time))
                .filter(|force| force.is_finite())
                .unwrap_or(0.0)
    }

    fn travel<N: Scalar>(&self, body: &Body<N>, times: &[f64], start_speed: N) -> Result<Vec<Motion<N>>> {
        let (first, last) = extent(self.times.iter().copied());
        let thrust = Thrust {
            at: &|time| self.at(time),
            varies_until: last,
            step: (last - first) / (self.times.len() as f64 - 1.0),
        };
        let mut motions = Vec::with_capacity(times.len());
        body.travel(times, start_speed, &thrust, |_, motion| motions.push(*motion))?;
        Ok(motions)
    }
}

fn predict(args: &Args, request: &Request) -> Result<Outcome> {
    let mut outcome = Outcome::default();
    let body = swimmer::body_with_law(args, &mut outcome.warnings)?;
    let observed = request.measured.and_then(|measured| measured.outcome.observed.as_ref());
    let seen = observed
        .into_iter()
        .flat_map(|series| series.numbers_of("time").into_iter().zip(series.numbers_of("displacement")));
    let (seen_times, positions): (Vec<f64>, Vec<f64>) =
        seen.filter(|(time, position)| (time + position).is_finite()).unzip();
    let start = seen_times.first().copied().unwrap_or(0.0);
    let propulsion = Arc::new(Propulsion::read(args, request, start)?);
    let is_track = seen_times.len() > 2 && seen_times.is_sorted();
    let times = match (args.optional(&DURATION), propulsion.times.last()) {
        (None, _) if is_track => seen_times.clone(),
        (None, Some(&end)) if end > start => spaced(start, end, CURVE_POINTS),
        _ => spaced(start, start + args.get(&DURATION)?, CURVE_POINTS),
    };
    let given_speed = args.optional(&INITIAL_SPEED);
    let [origin, start_speed] = if is_track {
        fit_start(body, propulsion.clone(), seen_times, positions, given_speed)?
    } else {
        [0.0, given_speed.unwrap_or(0.0)]
    };
    if !is_track && start_speed == 0.0 && body.net_weight == 0.0 && args.level(&THRUST).is_none() {
        let error =
            || Error::new("nothing sets the body in motion").remedy("Give `initial_speed`, `thrust` or `gravity`.");
        given_speed.ok_or_else(error)?;
    }

    let motions = propulsion.travel(&body, &times, start_speed)?;
    let speeds: Vec<f64> = motions.iter().map(|motion| motion.speed).collect();
    outcome.set(&DISTANCE, motions[motions.len() - 1].distance);
    outcome.set(&FINAL_SPEED, speeds[speeds.len() - 1]);
    let steady = propulsion.constant + body.net_weight;
    outcome.set_or(
        &TERMINAL_SPEED,
        Some(body.terminal_speed(steady)).filter(|speed| steady != 0.0 && speed.is_finite()),
        "no steady force is balanced by drag",
    );
    swimmer::check_reynolds(args, &mut outcome, &body, largest_size(&speeds));
    let accelerations = times
        .iter()
        .zip(&speeds)
        .map(|(&time, &speed)| (propulsion.at(time) - body.thrust(speed, 0.0)) / body.inertia());
    let series = Series::new(MAIN, times.len())
        .column("time", "s", times.clone())
        .column("displacement", "m", motions.iter().map(|motion| origin + motion.distance))
        .column("velocity", "m/s", speeds.clone())
        .column("acceleration", "m/s^2", accelerations)
        .column("drag", "N", speeds.iter().map(|&speed| body.drag(speed)));
    outcome.series.push(series);
    let mut velocity = Figure::curve("velocity", "time");
    let measured = request.measured.and_then(|measured| measured.outcome.series(MAIN));
    if let Some(measured) = measured.filter(|series| is_track && series.field("velocity").is_some()) {
        outcome.series.push(Series { name: "measured", exported: false, ..measured.clone() });
        velocity = velocity.draw_from("measured", "velocity", Style::Points, "measured, smoothed");
        velocity.layers.reverse();
    }
    outcome.figures = vec![Figure::curve("displacement", "time"), velocity];
    outcome.is_aligned = is_track;
    Ok(outcome)
}

/// The starting position, and speed unless it is given, that best match the measured positions.
fn fit_start(
    body: Body,
    propulsion: Arc<Propulsion>,
    times: Vec<f64>,
    positions: Vec<f64>,
    given_speed: Option<f64>,
) -> Result<[f64; 2]> {
    let (early, scale) = (times.len().min(7), spread(&positions));
    let start = [positions[0], Line::of(&times[..early], &positions[..early]).slope];
    let parameters = [
        Parameter::nuisance("start", scale),
        Parameter {
            fixed: given_speed,
            ..Parameter::nuisance("start_speed", scale / (times[times.len() - 1] - times[0]))
        },
    ];
    let problem = Problem::of(parameters, vec![start], times.len(), move |[start, start_speed], rows| {
        let motions = propulsion.travel(&body.under(body.law.held()), &times, start_speed).unwrap_or_default();
        motions.iter().zip(&positions).for_each(|(motion, position)| rows.push(start + motion.distance - *position));
    });
    let values = best_values(&problem.serial(scale)).map_err(|_| {
        Error::new("no starting speed matches the measured track")
            .remedy("Check the body and its drag, or give `initial_speed`.")
            .numerical()
    })?;
    Ok(arguments(&values))
}
