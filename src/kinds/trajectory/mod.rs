mod flight;
mod measured;
mod propulsion;

use super::shared::swimmer;
use super::shared::swimmer::{BODY, DIRECTION, DRAG_LAW};
use super::shared::tracking::{axis_of, direction};
use crate::kinds::prelude::*;
use crate::models::drag::{Bearings, Body, LINE, Motion};
use crate::signal::smoothing::Vector;
use crate::statistics::maximum;
use flight::Flight;
use measured::Seen;
use propulsion::{Propulsion, THRUST, THRUST_DELAY};
use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

const INITIAL_SPEED: Opt<f64> =
    quantity("initial_speed", "m/s", "The speed at the start; by default fitted to the measured track, or else 0");
const DURATION: Opt<f64> = quantity(
    "duration",
    "s",
    "How long to follow the body; by default as long as the measured track, the flight or the thrust",
)
.positive();
const LAUNCH_ANGLE: Opt<f64> = quantity(
    "launch_angle",
    "rad",
    "Above the horizontal, where `gravity` is a direction; by default fitted to the measured track, or else 0",
)
.within(Domain::between(-FRAC_PI_2 - 1e-9, FRAC_PI_2 + 1e-9));

const DISTANCE: Output = output("distance", "m", "The displacement from start to end").signed();
const FINAL_SPEED: Output = output("final_speed", "m/s", "The speed at the end").signed();
const TERMINAL_SPEED: Output =
    output("terminal_speed", "m/s", "The speed at which drag balances the steady forces").signed();

const RANGE: Output =
    output("range", "m", "Where `gravity` is a direction: how far away it is back at its starting height");
const PEAK_HEIGHT: Output =
    output("peak_height", "m", "Where `gravity` is a direction: its greatest height above the start");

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
    limits: "There is no lift, so a spinning ball or a glider strays from it. Thrust acts along the velocity.",
    options: &[
        &[INITIAL_SPEED.spec, LAUNCH_ANGLE.spec, DURATION.spec, THRUST.spec, THRUST_DELAY.spec],
        DRAG_LAW,
        BODY,
        PREDICTING,
        SELECTING,
    ],
    outputs: &[DISTANCE, FINAL_SPEED, TERMINAL_SPEED, RANGE, PEAK_HEIGHT],
    reads: None,
};

fn predict(args: &Args, request: &Request) -> Result<Outcome> {
    let mut outcome = Outcome::default();
    let body = swimmer::body_with_law(args, &mut outcome.warnings)?;
    let (is_in_space, measured) = (swimmer::is_in_space(args), request.measured.map(|measured| &*measured.outcome));
    if !is_in_space && args.optional(&LAUNCH_ANGLE).is_some() {
        let error = args.fault(&LAUNCH_ANGLE, "it needs to know which way is down");
        return Err(error
            .advice("Give `gravity` as a direction, such as \"-y\".")
            .remedy(Remedy::ask(DIRECTION.spec.name, "CHOICE")));
    }
    let seen = measured.and_then(|measured| Seen::of(measured, is_in_space));
    let start = seen.as_ref().map_or(0.0, |seen| seen.times[0]);
    let propulsion = Arc::new(Propulsion::read(args, request, start)?);
    let is_idle = body.net_weight == 0.0 && args.level(&THRUST).is_none() && args.optional(&INITIAL_SPEED).is_none();
    if seen.is_none() && is_idle {
        return Err(
            Error::new("nothing sets the body in motion").advice("Give `initial_speed`, `thrust` or `gravity`.")
        );
    }
    let travel = Travel { args, body, propulsion: propulsion.clone(), start, seen };
    let fastest = if is_in_space {
        travel.in_space(measured.and_then(axis_of), &mut outcome)
    } else {
        travel.on_line(&mut outcome)
    }?;
    // In space a steady thrust ends up downwards too, since it acts along the velocity.
    let steady = propulsion.constant + if is_in_space { body.net_weight.abs() } else { body.net_weight };
    let terminal = Some(body.terminal_speed(steady)).filter(|speed| steady != 0.0 && speed.is_finite());
    outcome.set_or(&TERMINAL_SPEED, terminal, "no steady force is balanced by drag");
    swimmer::check_reynolds(args, &mut outcome, &body, fastest);
    let column = if is_in_space { "speed" } else { "velocity" };
    let mut speed = Figure::curve(column, "time");
    let smoothed = measured.and_then(|measured| measured.series(MAIN)).filter(|series| series.field(column).is_some());
    if let Some(smoothed) = smoothed.filter(|_| travel.seen.is_some()) {
        outcome.series.push(Series { name: "measured", exported: false, ..smoothed.clone() });
        speed = speed.against("measured", column, "measured, smoothed");
        speed.layers.reverse();
    }
    outcome.figures.push(speed);
    outcome.is_aligned = travel.seen.is_some();
    Ok(outcome)
}

struct Travel<'a> {
    args: &'a Args<'a>,
    body: Body,
    propulsion: Arc<Propulsion>,
    start: f64,
    seen: Option<Seen>,
}

impl Travel<'_> {
    /// `landing` is how long a throw takes to come down.
    fn times(&self, landing: Option<f64>) -> Result<Vec<f64>> {
        let end = match (self.args.optional(&DURATION), &self.seen, landing, self.propulsion.times.last()) {
            (None, Some(seen), ..) => return Ok(seen.times.clone()),
            (None, _, Some(landing), _) => self.start + landing,
            (None, .., Some(&end)) if end > self.start => end,
            _ => self.start + self.args.get(&DURATION)?,
        };
        Ok(spaced(self.start, end, CURVE_POINTS))
    }

    /// Adds the values, the table and the first figure, and returns the greatest speed.
    fn on_line(&self, outcome: &mut Outcome) -> Result<f64> {
        let Self { body, propulsion, .. } = self;
        let (times, given) = (self.times(None)?, self.args.optional(&INITIAL_SPEED));
        let ([origin], velocity) = match &self.seen {
            Some(seen) => seen.fit_start(*body, propulsion.clone(), LINE, given.map(|speed| [speed]))?,
            None => ([0.0], [given.unwrap_or(0.0)]),
        };
        let motions = propulsion.travel(body, &times, velocity, &LINE)?;
        let (distances, speeds): (Vec<f64>, Vec<f64>) =
            motions.iter().map(|&Motion { position: [gone], velocity: [speed] }| (gone, speed)).unzip();
        outcome.set(&DISTANCE, distances[times.len() - 1]);
        outcome.set(&FINAL_SPEED, speeds[times.len() - 1]);
        let accelerations = times
            .iter()
            .zip(&speeds)
            .map(|(&time, &speed)| (propulsion.at(time) - body.thrust(speed, 0.0)) / body.inertia());
        let series = Series::new(MAIN, times.len())
            .column("time", "s", times.clone())
            .column("displacement", "m", distances.iter().map(|gone| origin + gone))
            .column("velocity", "m/s", speeds.clone())
            .column("acceleration", "m/s^2", accelerations)
            .column("drag", "N", speeds.iter().map(|&speed| body.drag(speed)));
        outcome.series.push(series);
        outcome.figures.push(Figure::curve("displacement", "time"));
        Ok(maximum(motions.iter().map(Motion::speed)))
    }

    /// The starting position and velocity. What is given of the launch holds, and the rest is fitted, or else is level and still.
    fn launch(&self, down: Vector, level: Vector) -> Result<(Vector, Vector)> {
        let fit = |seen: &Seen, velocity: Option<Vector>| {
            let bearings = Bearings { down: down.into(), ahead: level.into() };
            let (start, velocity) =
                seen.fit_start(self.body, self.propulsion.clone(), bearings, velocity.map(Into::into))?;
            Ok::<_, Error>((Vector::from(start), Vector::from(velocity)))
        };
        let (speed, angle) = (self.args.optional(&INITIAL_SPEED), self.args.optional(&LAUNCH_ANGLE));
        let (start, fitted) = self.seen.as_ref().map_or(Ok(Default::default()), |seen| fit(seen, None))?;
        if speed.or(angle).is_none() {
            return Ok((start, fitted));
        }
        let (rise, sideways) = (-fitted.dot(&down), fitted - down * fitted.dot(&down));
        let (sine, cosine) = angle.unwrap_or(rise.atan2(sideways.norm())).sin_cos();
        let velocity =
            speed.unwrap_or(fitted.norm()) * (sideways.try_normalize(0.0).unwrap_or(level) * cosine - down * sine);
        self.seen.as_ref().map_or(Ok((start, velocity)), |seen| fit(seen, Some(velocity)))
    }

    /// As [`Self::on_line`]. `axis` is the measured track's.
    fn in_space(&self, axis: Option<Vector>, outcome: &mut Outcome) -> Result<f64> {
        let Self { args, body, propulsion, seen, .. } = self;
        let unmeasured = if args.get(&DIRECTION)?.ends_with('z') { ["x", "z"] } else { ["x", "y"] };
        let names = seen.as_ref().map_or(&unmeasured[..], |seen| &seen.names);
        let down = direction(args, &DIRECTION, names)?;
        let level = Vector::ith(usize::from(down.x != 0.0), 1.0);
        let (start, velocity) = self.launch(down, level)?;
        let (sine, cosine) = args.optional(&LAUNCH_ANGLE).unwrap_or(0.0).sin_cos();
        let ahead = velocity.try_normalize(0.0).unwrap_or(level * cosine - down * sine);
        let bearings = Bearings { down: down.into(), ahead: ahead.into() };
        let flight = Flight::new(body, propulsion, &bearings, self.start, velocity, args.optional(&DURATION))?;
        let times = self.times(flight.landing.map(|landing| landing.time))?;
        let motions = propulsion.travel(body, &times, velocity.into(), &bearings)?;
        let (last, axis) = (&motions[motions.len() - 1], axis.filter(|_| seen.is_some()));
        let shift = Vector::from(last.position);
        outcome.set(&DISTANCE, axis.map_or(shift.norm(), |axis| axis.dot(&shift)));
        outcome.set(&FINAL_SPEED, last.speed());
        outcome.set_or(
            &RANGE,
            flight.landing.map(|landing| landing.range),
            "it does not rise and come back to its starting height",
        );
        outcome.set_or(&PEAK_HEIGHT, flight.peak_height, "it goes on rising");

        let positions = || motions.iter().map(|motion| start + Vector::from(motion.position));
        let mut series = Series::new(MAIN, times.len()).column("time", "s", times.clone());
        if let Some((axis, seen)) = axis.zip(seen.as_ref()) {
            series = series.column("displacement", "m", positions().map(|position| seen.displacement(&axis, position)));
        }
        for (index, &name) in names.iter().enumerate() {
            let velocities = motions.iter().map(|motion| motion.velocity[index]);
            series = series.column(name, "m", positions().map(|position| position[index])).column(
                format!("v{name}"),
                "m/s",
                velocities,
            );
        }
        let speeds = || motions.iter().map(Motion::speed);
        outcome.series.push(series.column("speed", "m/s", speeds()).column(
            "drag",
            "N",
            speeds().map(|speed| body.drag(speed)),
        ));
        let up = down.iamax();
        let across = greatest((0..names.len()).filter(|index| *index != up), |index| shift[index].abs());
        if let Some(across) = across {
            let mut figure = Figure::plane("The predicted path", [names[across], names[up]]);
            if let Some(seen) = seen {
                outcome.series.push(seen.series());
                figure = figure.against(measured::SEEN, names[up], "measured");
            }
            outcome.figures.push(figure.draw(names[up], Style::Path, "predicted"));
        }
        Ok(maximum(speeds()))
    }
}
