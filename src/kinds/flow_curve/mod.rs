mod points;

use super::shared::nearby;
use super::shared::nearby::pairs;
use crate::kinds::prelude::*;
use crate::laws::flow::properties::{INFINITE_SHEAR, ZERO_SHEAR};
use crate::laws::flow::{Curve, FAMILY, FlowLaw, Fluid, LAWS, Rate};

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
    Reader::new(points::needs, read).of_phases(Phasing::of(&[PhaseKind::FlowSweep], "not in a flow sweep")),
);

const DECLARATION: Declaration = Declaration {
    name: "flow-curve",
    about: "Fit viscosity against shear rate",
    example: "saliva-*.csv --model carreau --min-torque \"1 uN m\"",
    equation: "",
    source: "the usual flow laws; Carreau–Yasuda as in Noel et al. 2017",
    method: "Flow curves were fitted by least squares on the logarithm of the viscosity.",
    limits: "",
    options: &[&[MODEL.spec, MIN_TORQUE.spec, AT.spec, PHASE.spec], READING, SELECTING, FITTING],
    outputs: &[VISCOSITY_AT, RMS_RESIDUAL],
    reads: Some(Reading::of(&[role::SHEAR_RATE, role::VISCOSITY, role::STRESS, role::TORQUE, role::TIME])),
};

fn read(view: &TableView) -> Result<Vec<FoundRecord>> {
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
        data.keep("the rate or the viscosity is not positive", CURVE, |number| number > 0.0);
        let mut data = data.complete(CURVE);
        if let Some(least) = min_torque {
            data.keep("the torque is below `min_torque`", &[role::TORQUE], |torque| torque.abs() >= least);
        }
        let (mut data, places) = points::settled(view, excerpt.first(), data);
        data.at_least(2)?;
        check_artefacts(&mut data);
        let data = data.sorted_by(role::SHEAR_RATE);
        let candidates = laws.iter().map(|&law| candidate(law, &data)).collect();
        let (at, own) = (view.args.optional(&AT), (laws.len() == 1).then(|| data.clone()));
        let rivals = own.map(|data| Box::new(move || LAWS.iter().map(|&law| candidate(law, &data)).collect()) as _);
        let task = FitTask {
            rivals,
            slight: SLIGHT,
            ..FitTask::among(candidates, "", data, move |fitted| Ok(describe(fitted, at)))
        };
        Ok(FoundRecord { rows: places.len(), places, ..FoundRecord::fit(task) })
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

fn check_artefacts(data: &mut Observed) {
    /// Below about this torque, surface tension and friction read as shear thinning.
    const LOW_TORQUE: f64 = 1e-6;
    /// A viscosity that first climbs by this factor had not reached steady flow.
    const TRANSIENT_RISE: f64 = 1.15;
    let is_weak = |row: usize| data[role::TORQUE][row].abs() < LOW_TORQUE;
    let weak = (0..data.rows()).filter(|&row| is_weak(row)).count();
    let (rates, viscosities) = (&data[role::SHEAR_RATE], &data[role::VISCOSITY]);
    let top = greatest(0..data.rows(), |row| viscosities[row]).unwrap_or(0);
    let starts_low = rates[0] < rates[top]
        && !is_weak(0)
        && viscosities[..=top].is_sorted()
        && viscosities[top] > TRANSIENT_RISE * viscosities[0];
    if starts_low && 3 * top < data.rows() && 2.0 * viscosities[data.rows() - 1] < viscosities[top] {
        let finding = format!(
            "the viscosity rises over the first {} points before it falls, which can pass for a plateau",
            top + 1
        );
        let advice = format!(
            "The flow was probably not yet steady. Measure each point for longer, or use `range` from {} 1/s.",
            display::significant(rates[top], 3)
        );
        data.warnings.push(Warning::new(Code::Transient, finding, advice));
    }
    if weak > 0 {
        let finding = format!(
            "{weak} of {} points have a torque below 1 µN m, where a rheometer reads false shear thinning",
            data.rows()
        );
        data.warnings.push(Warning::new(
            Code::LowTorque,
            finding,
            "Drop them with `min_torque`, or use a larger geometry.",
        ));
    }
}

fn describe(fitted: &Fitted, at: Option<f64>) -> Outcome {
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
            outcome.warn(
                Code::Extrapolation,
                finding,
                "zero_shear_viscosity rests on the law's form. Measure lower rates.",
            );
        }
        if fluid.viscosity(highest) > NEAR_PLATEAU * infinite {
            outcome.warnings.push(Warning::note(
                Code::Extrapolation,
                format!("the high-rate plateau lies beyond the highest rate, {} 1/s", display::significant(highest, 3)),
            ));
        }
    }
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
