mod points;

use super::shared::nearby;
use super::shared::nearby::pairs;
use crate::kinds::prelude::*;
use crate::laws::flow::properties::{INFINITE_SHEAR, ZERO_SHEAR};
use crate::laws::flow::{Curve, FAMILY, FlowLaw, Fluid, LAWS, Rate};
use crate::options::common::RANGE;
use crate::statistics::root_mean_square;

const MODEL: Opt<String> =
    option("model", Form::Model { family: &FAMILY, ranks: true }, "The law to fit; \"best\" ranks all by AICc")
        .default("carreau-yasuda");
const CURVE: &[role::Role] = &[role::SHEAR_RATE, role::VISCOSITY];
const MIN_TORQUE: Opt<f64> =
    quantity("min_torque", "N m", "Points with less torque are dropped").not_negative().exact().telling();

const AT: Opt<f64> =
    quantity("at", "1/s", "A shear rate at which to read the measured viscosity").positive().exact().for_step();
const VISCOSITY_AT: Output =
    output("viscosity_at", "Pa s", "The viscosity at `at`, from the measured points").model_free();

pub(super) static KIND: Kind = Kind::reads_by(
    DECLARATION,
    Reader {
        sequel: SEQUEL,
        ..Reader::new(points::needs, read).of_phases(Phasing::of(&[PhaseKind::FlowSweep], "not in a flow sweep"))
    },
);

const SEQUEL: &str = r#"To predict the force between two plates from the fit:
[steps.plates]
kind = "stefan"
fluid = "flow-curve"
gap = "0.5 ± 0.02 mm"
Then either compare it with a `pull-off` step that has a radius, as measured = "pull-off",
or give radius, speed and travel."#;

const DECLARATION: Declaration = Declaration {
    name: "flow-curve",
    about: "Fit viscosity against shear rate",
    example: "saliva-*.csv --model carreau --min-torque \"1 uN m\"",
    equation: "",
    source: "the usual flow laws; Carreau–Yasuda as in Noel et al. 2017",
    method: "Flow curves were fitted by least squares on the logarithm of the viscosity, with less weight for points of low stress where \
             those scattered more.",
    limits: "",
    options: &[&[MODEL.spec, MIN_TORQUE.spec, AT.spec, PHASE.spec], READING, SELECTING, FITTING],
    outputs: &[VISCOSITY_AT, RMS_RESIDUAL],
    reads: Some(Reads::of(&[role::SHEAR_RATE, role::VISCOSITY, role::STRESS, role::TORQUE, role::TIME])),
};

fn read(view: &View) -> Result<Vec<FoundRecord>> {
    /// A law that misses the viscosities by this share still describes them.
    const SLIGHT: f64 = 0.05;
    let laws = view.args.chosen_laws(&MODEL, LAWS, |formula| formula.law)?;
    let min_torque = view.args.optional(&MIN_TORQUE);
    if min_torque.is_some() {
        view.needs(&[role::TORQUE])?;
    }
    let mut sweeps = view.gather(points::of_table)?;
    sweeps.iter_mut().for_each(|(_, data)| points::turn_forwards(data));
    view.records(view.ranged(sweeps), |excerpt, mut data| {
        data.keep("the rate or the viscosity is not positive", CURVE, |number| number > 0.0 || number.is_nan());
        let mut data = data.complete(CURVE);
        if let Some(least) = min_torque {
            let marks: Vec<bool> = data[role::TORQUE].iter().map(|torque| torque.abs() >= least).collect();
            data.keep_quietly("the torque is below `min_torque`", &marks);
        }
        let (mut data, places) = points::settled(view, excerpt.first(), data);
        data.at_least(2)?;
        let limits = Limits::typed(&view.args);
        let is_unsettled = check_artefacts(&mut data, &limits);
        let data = data.sorted_by(role::SHEAR_RATE);
        let candidates = laws.iter().map(|&law| candidate(law, &data)).collect();
        let (at, own) = (view.args.optional(&AT), (laws.len() == 1).then(|| data.clone()));
        let rivals = own.map(|data| Box::new(move || LAWS.iter().map(|&law| candidate(law, &data)).collect()) as _);
        // A flow that has not settled also strays at low stress, but that is no noise.
        let stresses = Some(
            pairs(&data[role::SHEAR_RATE], &data[role::VISCOSITY]).map(|(rate, viscosity)| rate * viscosity).collect(),
        );
        let task = FitTask {
            rivals,
            slight: SLIGHT,
            signals: stresses.filter(|_| !is_unsettled),
            ..FitTask::among(candidates, "", data, move |fitted| Ok(describe(fitted, at, &limits)))
        };
        Ok(FoundRecord::fit(task).at_places(places.into_iter()))
    })
}

/// The residuals are those of ln μ.
fn candidate(formula: FlowLaw, data: &Observed) -> Candidate {
    let curve = Curve::new(&data[role::SHEAR_RATE], &data[role::VISCOSITY]);
    let rates: Vec<Rate> = data[role::SHEAR_RATE].iter().copied().map(Rate::new).collect();
    let parameters = parameters_of(formula.law, |property| match property.unit {
        "Pa s" => curve.least_viscosity,
        "Pa" => curve.least_stress,
        _ => 1.0,
    });
    let problem =
        Problem::new(parameters, (formula.starts)(&curve), rates.len(), move |values, residuals, jacobian| {
            (formula.log_viscosities)(values, &rates, residuals, jacobian);
            residuals.iter_mut().zip(&curve.log_viscosities).for_each(|(residual, measured)| *residual -= measured);
        });
    Candidate { law: Some(formula.law), problem }
}

/// The `range` of the rate as it was typed. A remedy moves one limit and keeps the other.
#[derive(Default)]
struct Limits {
    low: String,
    high: String,
}

impl Limits {
    fn typed(args: &Args) -> Self {
        match args.settings.raw(&RANGE.key(role::SHEAR_RATE.name)).map(|raw| raw.quantities()).as_deref() {
            Some([low, high]) => Self { low: low.shown(), high: high.shown() },
            _ => Self::default(),
        }
    }
}

/// Returns whether the flow was surely not yet steady at the start.
fn check_artefacts(data: &mut Observed, Limits { high, .. }: &Limits) -> bool {
    /// A floor's noise can make such a rise too, but on a plateau. A true hump goes on falling, to below this share in two steps.
    const FALL: f64 = 0.85;
    /// Below about this torque, surface tension and friction read as shear thinning.
    const LOW_TORQUE: f64 = 1e-6;
    /// A viscosity that first climbs by this factor had not reached steady flow.
    const TRANSIENT_RISE: f64 = 1.15;
    /// If that is also this many times the scatter that a torque's floor could give the first point, going by the next few,
    /// over the number of steps that it rises in.
    const OVER_SCATTER: f64 = 10.0;
    const NEXT: usize = 4;
    let is_weak = |row: usize| data[role::TORQUE][row].abs() < LOW_TORQUE;
    let weak = (0..data.rows()).filter(|&row| is_weak(row)).count();
    let (rates, viscosities) = (&data[role::SHEAR_RATE], &data[role::VISCOSITY]);
    let top = greatest(0..data.rows(), |row| viscosities[row]).unwrap_or(0);
    let stress = |row: usize| rates[row] * viscosities[row];
    let bend = |row: usize| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| viscosities[row + step].ln());
        (a - 3.0 * b + 3.0 * c - d) / 20f64.sqrt() * stress(row + 1) / (rates[0] * viscosities[top])
    };
    let scatter: Vec<f64> = (top..data.rows().saturating_sub(3)).take(NEXT).map(bend).collect();
    let starts_low = rates[0] < rates[top]
        && !is_weak(0)
        && viscosities[..=top].is_sorted()
        && viscosities[top]
            > TRANSIENT_RISE.max((OVER_SCATTER / top as f64 * root_mean_square(&scatter)).exp()) * viscosities[0];
    let is_transient = starts_low && 3 * top < data.rows() && 2.0 * viscosities[data.rows() - 1] < viscosities[top];
    let falls_on = viscosities.get(top + 4).is_none_or(|later| *later < FALL * viscosities[top + 2]);
    if is_transient {
        let finding = format!(
            "the viscosity rises over the first {} points before it falls, which can pass for a plateau",
            top + 1
        );
        // Between two points, so that rounding moves neither across it.
        let from = format!("{} 1/s", display::significant((rates[top - 1] * rates[top]).sqrt(), 3));
        let advice =
            format!("The flow was probably not yet steady. Measure each point for longer, or use `range` from {from}.");
        let remedy = Remedy::set("range.shear_rate", format!("{from}..{high}"));
        data.warnings.push(Warning::new(Code::Transient, finding, advice).remedy(remedy));
    }
    if weak > 0 {
        let finding = format!(
            "{weak} of {} points have a torque below 1 µN m, where a rheometer reads false shear thinning",
            data.rows()
        );
        data.warnings.push(
            Warning::new(Code::LowTorque, finding, "Drop them with `min_torque`, or use a larger geometry.")
                .remedy(Remedy::set(MIN_TORQUE.spec.name, format!("{LOW_TORQUE:e} N m"))),
        );
    }
    is_transient && falls_on
}

fn note_floor(fitted: &Fitted) -> Option<Warning> {
    let spreads = fitted.spreads.as_ref()?;
    let (least, most) = extent(spreads.iter().copied());
    let finding = format!(
        "the points at low stress scatter up to {} times as much as the rest, as near a torque's floor, and have less weight",
        display::significant(most / least, 2)
    );
    Some(Warning::note(Code::LowTorque, finding))
}

/// Secondary flow adds a torque that grows as the square of the rate.
fn check_upturn(fitted: &Fitted, Limits { low, .. }: &Limits) -> Option<Warning> {
    /// An upturn counts from this share of the viscosity, and this many standard errors.
    const NOTABLE: f64 = 0.05;
    const ERRORS: f64 = 3.0;
    let rates = &fitted.data[role::SHEAR_RATE];
    let highest = rates[rates.len() - 1];
    let (upturn, error) = fitted.further_term(rates.iter().map(|rate| (rate / highest).powi(2)));
    let finding =
        format!("the viscosity turns up from the law at the highest rates, by {:.0} %", 100.0 * upturn.exp_m1());
    let below = format!("{} 1/s", display::significant(highest * (0.2 * NOTABLE / upturn).sqrt(), 2));
    let advice = format!(
        "Inertia does that, and so can a wrong law. Fit only the rates below about {below} with `range`, or try another `model`."
    );
    let remedy = Remedy::set("range.shear_rate", format!("{low}..{below}"));
    (upturn > NOTABLE && upturn > ERRORS * error).then(|| Warning::new(Code::Inertia, finding, advice).remedy(remedy))
}

fn describe(fitted: &Fitted, at: Option<f64>, limits: &Limits) -> Outcome {
    /// A plateau was measured if the curve comes within this factor of it.
    const NEAR_PLATEAU: f64 = 1.25;
    let rates = &fitted.data[role::SHEAR_RATE];
    let law = fitted.formula(LAWS, |formula| formula.law);
    let (fluid, (lowest, highest)) = (Fluid::new(law, &fitted.values), (rates[0], rates[rates.len() - 1]));
    let mut outcome = Outcome { span: Some((lowest, highest)), ..Outcome::default() };
    if let Some((&zero, &infinite)) = fluid.values().get(ZERO_SHEAR).zip(fluid.values().get(INFINITE_SHEAR)) {
        if infinite > zero {
            outcome.put(INFINITE_SHEAR.name, fitted.parameter(INFINITE_SHEAR.name, INFINITE_SHEAR.unit)).value = zero;
        }
        if zero > NEAR_PLATEAU * fluid.viscosity(lowest) {
            let finding = format!(
                "the low-rate plateau was not measured: the viscosity is still rising at the lowest rate, {} 1/s",
                display::significant(lowest, 3)
            );
            let advice = "zero_shear_viscosity rests on the law's form. Measure lower rates.";
            // One that is undetermined has its own warning.
            let is_note = fitted.parameter(ZERO_SHEAR.name, ZERO_SHEAR.unit).is_open();
            outcome.warnings.push(Warning { is_note, ..Warning::new(Code::Extrapolation, finding, advice) });
        }
        if fluid.viscosity(highest) > NEAR_PLATEAU * infinite {
            outcome.warnings.push(Warning::note(
                Code::Extrapolation,
                format!("the high-rate plateau lies beyond the highest rate, {} 1/s", display::significant(highest, 3)),
            ));
        }
    }
    outcome.warnings.extend(note_floor(fitted).into_iter().chain(check_upturn(fitted, limits)));
    let rate = move |row: usize| lowest * (highest / lowest).powf(row as f64 / 99.0);
    nearby::put_at(&mut outcome, &VISCOSITY_AT, pairs(rates, &fitted.data[role::VISCOSITY]), at);
    let stresses = pairs(rates, &fitted.data[role::VISCOSITY]).map(|(rate, viscosity)| rate * viscosity);
    outcome.series = vec![
        fitted
            .log_series(fitted.data.channel(role::SHEAR_RATE), fitted.data.channel(role::VISCOSITY))
            .column("stress", "Pa", stresses),
        Series::for_drawing("law", 100)
            .computed("shear_rate", "1/s", rate)
            .computed("viscosity", "Pa s", move |row| fluid.viscosity(rate(row)))
            .computed("stress", "Pa", move |row| rate(row) * fluid.viscosity(rate(row))),
    ];
    let figure = Figure::new("fit", "Flow curve", "shear_rate", "Viscosity").log(true, true);
    outcome.figures.push(
        figure
            .draw("viscosity", Style::Points, "data")
            .draw_from("law", "viscosity", Style::Line, "fit")
            .residual(MAIN, "residual"),
    );
    let figure = Figure::new("stress", "Stress against rate", "shear_rate", "Stress").log(true, true);
    outcome.figures.push(figure.draw("stress", Style::Points, "data").draw_from("law", "stress", Style::Line, "fit"));
    outcome
}
