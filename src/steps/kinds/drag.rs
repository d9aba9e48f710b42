use crate::models::drag::{Body, Thrust};
use crate::signal::quadratic::{ACCELERATION, VELOCITY};
use crate::statistics::Line;
use crate::statistics::distributions::NORMAL_95;
use crate::steps::prelude::*;
use crate::steps::shared::swimmer::{BODY, LENGTH};
use crate::steps::shared::tracking::{SMOOTHED_VELOCITY, TRACK, TRACKING, Track};
use crate::steps::shared::{swimmer, tracking};

const MODEL: Opt<String> =
    choice("model", &["constant", "power-law"], "A constant C_D, or C_D = a Re^b, which needs `length`")
        .default("constant");
const DRAG_COEFFICIENT: Output = output("drag_coefficient", "", "The constant C_D");
const COEFFICIENT: Output = output("coefficient", "", "a of the power law");
const EXPONENT: Output = output("exponent", "", "b of the power law").signed();

pub(super) static KIND: Kind = Kind {
    name: "drag",
    about: "Fit a drag coefficient or law to a coast or a drop",
    example: "drop.csv --mass \"28 g\" --area \"41 cm2\" --fluid-density \"1.2 kg/m3\" --gravity along",
    equation: "m (1 + C_a) dU/dt = W − ½ ρ S C_D U |U|,   C_D constant or a Re^b,   Re = ρ |U| L / μ",
    source: "Gal & Blake 1988",
    method: "The equation of motion was fitted to the raw positions, with each record's starting position and speed \
             free.",
    limits: "The drag is taken as quasi-steady, and the body's shape as constant.",
    options: &[&[TRACK.spec, MODEL.spec], BODY, TRACKING, READING, SELECTING, FITTING],
    outputs: &[DRAG_COEFFICIENT, COEFFICIENT, EXPONENT, RMS_RESIDUAL],
    action: Action::Read(tracking::reader(read)),
};

/// The parameters are a, b, and the starting position and speed. A constant C_D is a with b held at 0.
fn with_law(body: &Body, values: &[f64]) -> Body {
    Body { coefficient: values[0], exponent: values[1], ..*body }
}

fn read(sample: &Sample) -> Result<Vec<Piece>> {
    let args = &sample.args;
    let track = Track::read(sample)?;
    let (mut data, rows) = track.seen();
    let body = swimmer::body(args, &mut data.warnings)?;
    data.warnings.extend(track.check_heading(track.known));
    let is_power_law = args.get(&MODEL)? == "power-law";
    if is_power_law {
        args.get(&LENGTH)?;
    }
    let scale = spread(&data[role::DISPLACEMENT]);
    if scale == 0.0 {
        return Err(sample.error("the body does not move").remedy("Check `point` and `axis`."));
    }
    data.warnings.extend(check_slowing(&data, &body));
    let problem = problem(&data, body, is_power_law, track.along(VELOCITY, track.known.0));
    let dynamic = dynamic_coefficients(&track, &rows, &body);
    let case =
        Case::among(vec![(if is_power_law { "power-law" } else { "constant" }, problem)], "m", data, move |fitted| {
            describe(fitted, &body, &dynamic)
        });
    Piece::fit(case.advising(|_| {
        "Drag changes this motion too little, or over too narrow a range of Re. Track a longer run, or fit runs at \
         other speeds with `joint`"
    }))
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

fn problem(data: &Observed, body: Body, is_power_law: bool, start_speed: f64) -> Problem {
    let (times, positions) = (data[role::TIME].clone(), data[role::DISPLACEMENT].clone());
    let (scale, duration) = (spread(&positions), times[times.len() - 1] - times[0]);
    // Around the C_D that would slow the body e-fold over its travel.
    let (natural, speed) = (body.inertia() / (body.drag(1.0) * scale), scale / duration);
    let exponents: &[f64] = if is_power_law { &[-0.4, 0.0, -0.9] } else { &[0.0] };
    let start = |(factor, exponent): (f64, f64)| {
        vec![
            factor * natural / Body { exponent, ..body }.drag_coefficient(3.0 * speed),
            exponent,
            positions[0],
            start_speed,
        ]
    };
    let starts = log_spaced(1e-3, 1e3, 10)
        .into_iter()
        .flat_map(|factor| exponents.iter().map(move |exponent| (factor, *exponent)))
        .map(start)
        .collect();
    // From beyond Stokes's −1 to beyond any rise that a real body shows.
    let exponent = if is_power_law {
        Parameter { reach: [-1.5, 1.0], ..Parameter::linear(EXPONENT.name, 0.5) }
    } else {
        Parameter { fixed: Some(0.0), ..Parameter::linear("", 1.0) }
    };
    let parameters = vec![
        Parameter::positive(if is_power_law { COEFFICIENT.name } else { DRAG_COEFFICIENT.name }),
        exponent,
        Parameter::nuisance(scale),
        Parameter::nuisance(speed),
    ];
    Problem::new(parameters, starts, times.len(), move |values, residuals, jacobian| {
        let travelled = with_law(&body, values).travel(&times, values[3], &Thrust::NONE, |row, motion| {
            let [distance, by_coefficient, by_exponent, by_speed] = motion.distance;
            residuals[row] = values[2] + distance - positions[row];
            jacobian[4 * row..][..4].copy_from_slice(&[by_coefficient, by_exponent, 1.0, by_speed]);
        });
        if travelled.is_err() {
            residuals.fill(f64::NAN);
        }
    })
    .serial(scale)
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

fn describe(fitted: &Fitted, body: &Body, dynamic: &[(f64, f64)]) -> Result<Outcome> {
    let (law, data, mut outcome) = (with_law(body, &fitted.values), fitted.data, Outcome::default());
    let mut speeds = Vec::new();
    law.travel(&data[role::TIME], fitted.values[3], &Thrust::NONE, |_, motion| speeds.push(motion.speed[0]))?;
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
            fitted.band(&grid, |values, speed| with_law(body, values).drag_coefficient(speed)),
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
    if fitted.model == "power-law" {
        outcome.span = Some((law.reynolds(slowest), law.reynolds(fastest)));
        judge_exponent(fitted, &mut outcome);
    }
    Ok(outcome)
}

/// An exponent whose interval cannot tell viscous from inertial drag is undetermined, though its limits may be finite.
fn judge_exponent(fitted: &Fitted, outcome: &mut Outcome) {
    /// From Stokes's −1 to Newton's 0.
    const WIDEST: f64 = 1.0;
    let mut exponent = fitted.parameter(1, "");
    let is_open = exponent.is_open();
    if let Some(interval) =
        exponent.interval.as_mut().filter(|interval| !is_open && interval.high - interval.low > WIDEST)
    {
        (interval.low, interval.high) = (f64::NEG_INFINITY, f64::INFINITY);
        outcome.put(EXPONENT.name, exponent);
    }
}
