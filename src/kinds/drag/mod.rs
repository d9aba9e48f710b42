mod run;

use super::shared::swimmer::{BODY, LENGTH};
use super::shared::tracking::{AIMING, SMOOTHED_VELOCITY, TIMING, TRACK, TRACKING, Track};
use super::shared::{swimmer, tracking};
use crate::kinds::prelude::*;
use crate::laws::drag::{CONSTANT, Drag, EXPONENT, POWER_LAW};
use crate::laws::{Law, drag};
use crate::models::drag::Body;
use crate::statistics::Line;
use crate::statistics::distributions::NORMAL_95;
use run::Run;

const MODEL: Opt<String> = option(
    "model",
    Form::Model { family: &drag::FAMILY, ranks: false },
    "A constant C_D, or C_D = a Re^b, which needs `length`",
)
.default("constant");

pub(super) static KIND: Kind = Kind::reads_by(DECLARATION, tracking::reader(|view| tracking::each_point(view, read)));

const DECLARATION: Declaration = Declaration {
    name: "drag",
    about: "Fit a drag coefficient or law to a coast, a drop or a throw",
    example: "drop.csv --mass \"28 g\" --area \"41 cm2\" --fluid-density \"1.2 kg/m3\" --gravity along",
    equation: "m (1 + C_a) dU/dt = W − ½ ρ S C_D U |U|,      Re = ρ |U| L / μ",
    source: "Gal & Blake 1988",
    method: "The equation of motion was fitted to the raw positions, with each record's starting position and velocity \
             free.",
    limits: "The drag is taken as quasi-steady, and the body's shape as constant.",
    options: &[&[TRACK.spec, MODEL.spec, ARTEFACTS.spec], BODY, AIMING, TRACKING, TIMING, READING, SELECTING, FITTING],
    outputs: &[RMS_RESIDUAL],
    reads: Some(tracking::READS),
};

fn read(view: &View, track: Track) -> Result<Vec<FoundRecord>> {
    let (args, (mut data, rows)) = (&view.args, track.seen());
    let body = swimmer::body(args, &mut data.warnings)?;
    let law = if args.get(&MODEL)? == POWER_LAW.name { &POWER_LAW } else { &CONSTANT };
    if *law == POWER_LAW {
        args.get(&LENGTH)?;
    }
    if spread(&data[role::DISPLACEMENT]) == 0.0 {
        return Err(view.error("the body does not move").advice("Check `point` and `axis`."));
    }
    let run = Run::new(args, &track, &rows, body, &mut data)?;
    if let Some(doubt) = check_slowing(&data, &body) {
        if args.is_default(&swimmer::DIRECTION) && args.level(&swimmer::NET_WEIGHT).is_none() {
            return Err(view.error(doubt.finding).advice(doubt.advice).remedy(doubt.remedy));
        }
        data.warnings.push(doubt);
    }
    let candidates = vec![Candidate { law: Some(law), problem: run.problem(law) }];
    Ok(vec![FoundRecord::fit(FitTask::among(candidates, "m", data, move |fitted| describe(fitted, law, &run)))])
}

fn check_slowing(data: &Observed, body: &Body) -> Option<Warning> {
    let speeds = data[role::TIME].iter().zip(&data[SMOOTHED_VELOCITY]).map(|(time, speed)| (*time, speed.abs()));
    let trend = Line::through(speeds.filter(|(_, speed)| speed.is_finite()));
    let finding = "the body speeds up with no force on it, which drag cannot explain";
    let advice =
        "For a drop set `gravity` to \"along\", or give `net_weight`. For a swimmer keep only the coast, with `range`.";
    (body.net_weight == 0.0 && trend.slope > 3.0 * trend.slope_error)
        .then(|| Warning::new(Code::Assumption, finding, advice).remedy(Remedy::ask("gravity", "CHOICE")))
}

fn describe(fitted: &Fitted, model: &Law, run: &Run) -> Result<Outcome> {
    let (body, dynamic) = (&run.body, &run.dynamic);
    let (law, data) = (body.under(Drag::of(model, &fitted.values)), fitted.data);
    let (mut outcome, speeds) = (run.positions(fitted), run.speeds(model, &fitted.values)?);
    let (slowest, fastest) = extent(speeds.iter().copied());
    let series = outcome.series.remove(0);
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
    outcome.series.insert(0, series);
    outcome
        .figures
        .push(comparison("dynamic", "C_D from the smoothed motion, beside the fitted law", "time").separate());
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
