use super::shared::pad::{INITIAL_FRACTION, METHOD, RELAXED_FRACTION, method};
use crate::kinds::prelude::*;
use crate::models::pad::{Drive, History, Layer, Method, Pad, State};

const EPSILON: Opt<f64> = quantity("epsilon", "", "ε, the pad's time to drain over the film's").positive().required();
const DURATION: Opt<f64> = quantity("duration", "", "The last T").positive().required();
const FORCE: Opt<f64> = quantity("force", "", "The external force F_e; positive pulls");
const SPEED: Opt<f64> = quantity("speed", "", "The speed in H′ = speed · tanh(ramp · T), in place of `force`");
const RAMP: Opt<f64> = quantity("ramp", "", "How quickly that speed is reached").positive().default("100");
const TIMES: Opt<Vec<f64>> =
    option("times", Form::Quantities(""), "The times of the profiles against Z; by default three").not_negative();

const HEIGHT: Output = output("height", "", "H at the end");
const BASE_FRACTION: Output = output("base_fraction", "", "Φ(0) at the end");
const EXTERNAL_FORCE: Output = output("external_force", "", "F_e at the end").signed();
const FORCE_ZERO_TIME: Output = output("force_zero_time", "", "When F_e passes through zero");
const STRESS_ZERO_TIME: Output = output("stress_zero_time", "", "When the stress at the base passes through zero");

pub(super) static KIND: Kind = Kind::predicts_by(DECLARATION, predict);

const DECLARATION: Declaration = Declaration {
    name: "pad",
    about: "Solve the dimensionless poroelastic pad under a force or a speed",
    example: "--epsilon 0.1 --initial-fraction 0.6 --relaxed-fraction 0.4 --speed 1 --duration 1",
    equation: "Φ_T + (1 − Ψ)(H′/H) Φ_Ψ = Φ_ΨΨ / (ε H²),   F_e = π (Φ_r − Φ(0)) + (π/8) H′",
    source: "Tulchinsky & Gat 2015, eqs. 33–39",
    method: "The pad's moving-boundary equation was solved by a conservative Galerkin method, or asymptotically for \
             small ε.",
    limits: "",
    options: &[
        &[
            EPSILON.spec,
            INITIAL_FRACTION.spec,
            RELAXED_FRACTION.spec,
            DURATION.spec,
            FORCE.spec,
            SPEED.spec,
            RAMP.spec,
            METHOD.spec,
            TIMES.spec,
        ],
        PREDICTING,
        SELECTING,
    ],
    outputs: &[HEIGHT, BASE_FRACTION, EXTERNAL_FORCE, FORCE_ZERO_TIME, STRESS_ZERO_TIME],
    reads: None,
};

fn predict(args: &Args, _: &Request) -> Result<Outcome> {
    /// The paper draws its asymptotic solution at this ε, where the height errs by 1 %.
    const TRUSTED: f64 = 0.1;
    let neither = || {
        Error::new("the pad needs a `force` or a `speed`")
            .advice("Give one of them; a `force` of 0 lets it swell freely.")
    };
    let drive = if args.prefers(&FORCE, &SPEED)? {
        Drive::Force(args.get(&FORCE)?)
    } else {
        Drive::Speed { speed: args.optional(&SPEED).ok_or_else(neither)?, ramp: args.get(&RAMP)? }
    };
    let pad = Pad {
        epsilon: args.get(&EPSILON)?,
        initial_fraction: args.get(&INITIAL_FRACTION)?,
        relaxed_fraction: args.get(&RELAXED_FRACTION)?,
        drive,
    };
    let (duration, mut outcome) = (args.get(&DURATION)?, Outcome::default());
    let moments = args.optional(&TIMES).unwrap_or([0.1, 0.4, 1.0].map(|share| share * duration).to_vec());
    if moments.iter().any(|&time| time > duration) {
        return Err(args.fault(&TIMES, "they must lie within `duration`"));
    }
    let method = method(args, &pad, TRUSTED, &mut outcome)?;
    let history = pad.solve(method, duration, &moments)?;
    let end = history.at(duration);
    outcome.set(&HEIGHT, end.height);
    outcome.set(&BASE_FRACTION, end.base_fraction);
    outcome.set(&EXTERNAL_FORCE, end.external_force());
    outcome.set_or(
        &FORCE_ZERO_TIME,
        history.zero_time(State::external_force),
        "the external force does not change sign",
    );
    outcome.set_or(
        &STRESS_ZERO_TIME,
        history.zero_time(State::contact_force),
        "the stress at the base does not change sign",
    );
    let asymptotic = if method == Method::Full { pad.solve(Method::Asymptotic, duration, &[]).ok() } else { None };
    add_history(&mut outcome, &history, asymptotic);
    add_profiles(&mut outcome, &history, &moments);
    Ok(outcome)
}

fn add_history(outcome: &mut Outcome, history: &History, asymptotic: Option<History>) {
    let times = history.times(101);
    let states: Vec<State> = times.iter().map(|&time| history.at(time)).collect();
    let column = |value: fn(&State) -> f64| states.iter().map(value);
    let mut series = Series::new(MAIN, times.len())
        .column("time", "", times.clone())
        .column("height", "", column(|state| state.height))
        .column("base_fraction", "", column(|state| state.base_fraction))
        .column("external_force", "", column(State::external_force))
        .column("contact_force", "", column(State::contact_force))
        .column("liquid_force", "", column(State::liquid_force));
    let against_time = |name, title, label| Figure::new(name, title, "time", label).x_label("Time T");
    let mut figures = [
        against_time("height", "Height", "Height H").draw("height", Style::Line, "solution"),
        against_time("base-fraction", "Solid fraction at the base", "Φ(0)").draw(
            "base_fraction",
            Style::Line,
            "solution",
        ),
    ];
    if let Some(asymptotic) = asymptotic {
        let (heights, fractions): (Vec<f64>, Vec<f64>) =
            times.iter().map(|&time| asymptotic.at(time)).map(|state| (state.height, state.base_fraction)).unzip();
        series = series
            .column("asymptotic_height", "", heights)
            .unbanded()
            .column("asymptotic_base_fraction", "", fractions)
            .unbanded();
        figures = figures.map(|figure| {
            figure.clone().draw(format!("asymptotic_{}", figure.layers[0].column), Style::Dashed, "asymptotic")
        });
    }
    outcome.series.push(series);
    outcome.figures.extend(figures);
    outcome.figures.push(
        against_time("forces", "The three forces", "Force")
            .draw("external_force", Style::Line, "external")
            .draw("contact_force", Style::Dashed, "contact")
            .draw("liquid_force", Style::Line, "liquid")
            .separate(),
    );
}

fn add_profiles(outcome: &mut Outcome, history: &History, moments: &[f64]) {
    type Pick = fn(&Layer) -> f64;
    const FIELDS: [(&str, &str, Pick); 5] = [
        ("solid_fraction", "Solid fraction Φ", |layer| layer.fraction),
        ("liquid_velocity", "Liquid velocity W_l", |layer| layer.liquid_velocity),
        ("solid_velocity", "Solid velocity W_s", |layer| layer.solid_velocity),
        ("pressure", "Pressure P", |layer| layer.pressure),
        ("stress", "Stress Σ", |layer| layer.stress),
    ];
    let layers = |&time: &f64| {
        let state = history.at(time);
        spaced(0.0, 1.0, 31)
            .into_iter()
            .map(move |share| (time, share * share * state.height, state.layer(share * share)))
    };
    let rows: Vec<(f64, f64, Layer)> = moments.iter().flat_map(layers).collect();
    let mut series = Series::new("profiles", rows.len())
        .column("time", "", rows.iter().map(|(time, ..)| *time))
        .column("z", "", rows.iter().map(|(_, height, _)| *height));
    for (name, label, pick) in FIELDS {
        series = series.column(name, "", rows.iter().map(|(.., layer)| pick(layer)));
        let figure = Figure::new(name, format!("{label} through the pad"), "z", label)
            .x_label("Height in the pad Z")
            .draw_from("profiles", name, Style::Line, "");
        outcome.figures.push(Figure { curves_by: Some("time"), ..figure.separate() });
    }
    outcome.series.push(series);
}
