use super::shared::swimmer::{BODY, LENGTH};
use super::shared::tracking::{SMOOTHED_VELOCITY, TRACK, TRACKING, Track};
use super::shared::{swimmer, tracking};
use crate::kinds::prelude::*;
use crate::laws::drag::{CONSTANT, Drag, EXPONENT, POWER_LAW};
use crate::laws::{Law, drag};
use crate::models::drag::{Body, Thrust};
use crate::numerics::dual::arguments;
use crate::signal::quadratic::{ACCELERATION, VELOCITY};
use crate::statistics::Line;
use crate::statistics::distributions::NORMAL_95;

const MODEL: Opt<String> = option(
    "model",
    Form::Model { family: &drag::FAMILY, ranks: false },
    "A constant C_D, or C_D = a Re^b, which needs `length`",
)
.default("constant");

const START_SPEED: &str = "start_speed";

pub(super) static KIND: Kind = Kind::reads_by(DECLARATION, tracking::reader(read));

const DECLARATION: Declaration = Declaration {
    name: "drag",
    about: "Fit a drag coefficient or law to a coast or a drop",
    example: "drop.csv --mass \"28 g\" --area \"41 cm2\" --fluid-density \"1.2 kg/m3\" --gravity along",
    equation: "m (1 + C_a) dU/dt = W − ½ ρ S C_D U |U|,      Re = ρ |U| L / μ",
    source: "Gal & Blake 1988",
    method: "The equation of motion was fitted to the raw positions, with each record's starting position and speed \
             free.",
    limits: "The drag is taken as quasi-steady, and the body's shape as constant.",
    options: &[&[TRACK.spec, MODEL.spec], BODY, TRACKING, READING, SELECTING, FITTING],
    outputs: &[RMS_RESIDUAL],
    reads: Some(tracking::READS),
};

fn read(view: &TableView) -> Result<Vec<FoundRecord>> {
    let args = &view.args;
    let track = Track::read(view)?;
    let (mut data, rows) = track.seen();
    let body = swimmer::body(args, &mut data.warnings)?;
    data.warnings.extend(track.check_heading(track.known.clone()));
    let law = if args.get(&MODEL)? == POWER_LAW.name { &POWER_LAW } else { &CONSTANT };
    if *law == POWER_LAW {
        args.get(&LENGTH)?;
    }
    let scale = spread(&data[role::DISPLACEMENT]);
    if scale == 0.0 {
        return Err(view.error("the body does not move").remedy("Check `point` and `axis`."));
    }
    data.warnings.extend(check_slowing(&data, &body));
    let problem = problem(&data, body, law, track.along(VELOCITY, *track.known.start()));
    let dynamic = dynamic_coefficients(&track, &rows, &body);
    let candidates = vec![Candidate { law: Some(law), problem }];
    Ok(vec![FoundRecord::fit(FitTask::among(candidates, "m", data, move |fitted| {
        describe(fitted, law, &body, &dynamic)
    }))])
}

fn check_slowing(data: &Observed, body: &Body) -> Option<Warning> {
    let speeds = data[role::TIME].iter().zip(&data[SMOOTHED_VELOCITY]).map(|(time, speed)| (*time, speed.abs()));
    let trend = Line::through(speeds.filter(|(_, speed)| speed.is_finite()));
    let finding = "the body speeds up with no force on it, which drag cannot explain";
    let advice =
        "For a drop set `gravity` to \"along\", or give `net_weight`. For a swimmer keep only the coast, with `range`.";
    (body.net_weight == 0.0 && trend.slope > 3.0 * trend.slope_error)
        .then(|| Warning::new(Code::Assumption, finding, advice))
}

fn problem(data: &Observed, body: Body, law: &'static Law, start_speed: f64) -> Problem {
    let (times, positions) = (data[role::TIME].clone(), data[role::DISPLACEMENT].clone());
    let (scale, duration) = (spread(&positions), times[times.len() - 1] - times[0]);
    // Around the C_D that would slow the body e-fold over its travel.
    let (natural, speed) = (body.inertia() / (body.drag(1.0) * scale), scale / duration);
    let starts = log_spaced(1e-3, 1e3, 10)
        .into_iter()
        .flat_map(|factor| drag::starts(law, factor * natural, body.reynolds(3.0 * speed)))
        .map(|start| [start, vec![positions[0], start_speed]].concat())
        .collect();
    let mut parameters = parameters_of(law, |_| 0.5);
    parameters.extend([Parameter::nuisance("start", scale), Parameter::nuisance(START_SPEED, speed)]);
    let problem = Problem::differentiated::<4>(parameters, starts, times.len(), move |values, rows| {
        let [start, start_speed] = arguments(&values[law.properties.len()..]);
        // A motion that cannot be followed leaves rows without a residual, which rules the values out.
        let _ = body.under(Drag::of(law, values)).travel(&times, start_speed, &Thrust::NONE, |row, motion| {
            rows.push(start + motion.distance - positions[row]);
        });
    });
    problem.serial(scale)
}

/// C_D-dynamic = 2 (W − m (1 + C_a) a) / (ρ S U²) and its standard error, where the speed stands clear of its noise.
fn dynamic_coefficients(track: &Track, rows: &[usize], body: &Body) -> Vec<(f64, f64)> {
    /// Below this share of the peak speed, dividing by U² gives only noise.
    const LEAST_SPEED: f64 = 0.2;
    let (_, fastest) = extent(rows.iter().map(|&row| track.along(VELOCITY, row).abs()));
    let at = |&row: &usize| {
        let speed =
            Some(track.along(VELOCITY, row)).filter(|speed| speed.abs() >= LEAST_SPEED * fastest).unwrap_or(f64::NAN);
        let coefficient =
            (body.net_weight - body.inertia() * track.along(ACCELERATION, row)) / body.dynamic_force(speed);
        (
            coefficient,
            (body.inertia() * track.error(ACCELERATION, row) / body.dynamic_force(speed))
                .hypot(2.0 * coefficient * track.error(VELOCITY, row) / speed),
        )
    };
    rows.iter().map(at).collect()
}

fn describe(fitted: &Fitted, model: &Law, body: &Body, dynamic: &[(f64, f64)]) -> Result<Outcome> {
    let (law, data, mut outcome) = (body.under(Drag::of(model, &fitted.values)), fitted.data, Outcome::default());
    let mut speeds = Vec::new();
    law.travel(&data[role::TIME], fitted.value(START_SPEED), &Thrust::NONE, |_, motion| speeds.push(motion.speed))?;
    let (slowest, fastest) = extent(speeds.iter().map(|speed| speed.abs()));
    let series = fitted.series(data.channel(role::TIME), data.channel(role::DISPLACEMENT));
    outcome.observed = Some(series.only(&["time", "displacement"]));
    let series = series
        .column("velocity", "m/s", data[SMOOTHED_VELOCITY].clone())
        .column("reynolds", "", data[SMOOTHED_VELOCITY].iter().map(|&speed| law.reynolds(speed)))
        .column("dynamic_drag_coefficient", "", dynamic.iter().map(|(value, _)| *value))
        .band(
            "dynamic_drag_coefficient",
            dynamic.iter().map(|(value, error)| (value - NORMAL_95 * error, value + NORMAL_95 * error)),
        )
        .column(
            "fitted_drag_coefficient",
            "",
            speeds
                .iter()
                .zip(dynamic)
                .map(|(&speed, (known, _))| if known.is_finite() { law.drag_coefficient(speed) } else { f64::NAN }),
        );
    let comparison =
        |name, title, x| {
            Figure::new(name, title, x, "Drag coefficient")
                .draw("dynamic_drag_coefficient", Style::Faint, "dynamic")
                .draw("fitted_drag_coefficient", Style::Line, "fitted law")
        };
    outcome.series.push(series);
    outcome.figures = vec![
        Figure::fit("Positions and the fitted motion", "time", "displacement"),
        comparison("dynamic", "C_D from the smoothed motion, beside the fitted law", "time").separate(),
    ];
    if law.reynolds_per_speed.is_finite() {
        let grid = log_spaced(slowest.max(0.1 * fastest), fastest, 20);
        let series = Series::new("law", grid.len())
            .column("reynolds", "", grid.iter().map(|&speed| law.reynolds(speed)))
            .column("drag_coefficient", "", grid.iter().map(|&speed| law.drag_coefficient(speed)));
        outcome.series.push(series.band(
            "drag_coefficient",
            fitted.band(&grid, |values, speed| body.under(Drag::of(model, values)).drag_coefficient(speed)),
        ));
        let figure = Figure::new("law", "C_D against the Reynolds number", "reynolds", "Drag coefficient")
            .x_label("Reynolds number")
            .log(true, false);
        outcome.figures.push(figure.draw("dynamic_drag_coefficient", Style::Points, "dynamic").draw_from(
            "law",
            "drag_coefficient",
            Style::Line,
            "fitted law",
        ));
    }
    if *model == POWER_LAW {
        outcome.span = Some((law.reynolds(slowest), law.reynolds(fastest)));
        judge_exponent(fitted, &mut outcome);
    }
    Ok(outcome)
}

/// An exponent whose interval cannot tell viscous from inertial drag is undetermined, though its limits may be finite.
fn judge_exponent(fitted: &Fitted, outcome: &mut Outcome) {
    /// From Stokes's −1 to Newton's 0.
    const WIDEST: f64 = 1.0;
    let mut exponent = fitted.parameter(EXPONENT.name, EXPONENT.unit);
    let is_open = exponent.is_open();
    if let Some(interval) =
        exponent.interval.as_mut().filter(|interval| !is_open && interval.high - interval.low > WIDEST)
    {
        (interval.low, interval.high) = (f64::NEG_INFINITY, f64::INFINITY);
        outcome.put(EXPONENT.name, exponent);
    }
}
