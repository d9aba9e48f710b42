use super::shared::probe::{POISSON_RATIO, RADIUS, YOUNGS_MODULUS, check_clipping};
use crate::kinds::prelude::*;
use crate::models::contact::{Probe, Shape};
use crate::numerics::dual::{DualNum, Scalar};
use crate::protocol::Phase;
use crate::signal::cycles::{Cycling, Harmonic, cycling};
use crate::statistics::root_mean_square;
use nalgebra::Complex;
use std::f64::consts::TAU;

const ROLES: &[role::Role] = &[role::TIME, role::DISPLACEMENT, role::FORCE];
const MOVING_MASS: Opt<f64> = quantity("moving_mass", "kg", "The mass that moves between the load cell and the sample")
    .not_negative()
    .default("0 kg");
const MIN_FREQUENCY: Opt<f64> =
    quantity("min_frequency", "Hz", "The lowest frequency behind the step's values").not_negative().exact().telling();
const MAX_FREQUENCY: Opt<f64> =
    quantity("max_frequency", "Hz", "The highest frequency behind the step's values").positive().exact().telling();

const STIFFNESS: Output = output("stiffness", "N/m", "k");
const DAMPING: Output = output("damping", "N s/m", "c");
const FREQUENCY: Output = output("frequency", "Hz", "The true frequency, as fitted").per_record();
const PHASE_ANGLE: Output = output("phase", "rad", "The force's lead over the displacement").per_record().signed();
const DYNAMIC_STIFFNESS: Output = output("dynamic_stiffness", "N/m", "F₀/x₀").per_record();
/// An actuator runs within this share of its nominal frequency.
const NOMINAL: f64 = 0.012;

pub(super) static KIND: Kind = Kind::reads_by(
    DECLARATION,
    Reader {
        summarise: Some(check_chosen),
        ..Reader::new(|view| view.needs(ROLES), read)
            .of_phases(Phasing::of(&[PhaseKind::Oscillation], "not in an oscillation"))
    },
);

const DECLARATION: Declaration = Declaration {
    name: "oscillation",
    about: "Fit Kelvin–Voigt stiffness and damping at each frequency",
    example: "dma.csv --radius \"1 mm\" --moving-mass \"0.8 g\"",
    equation: "m ẍ + c ẋ + k x = F:   k = (F₀/x₀) cos φ + m ω²,   c = (F₀/x₀) sin φ / ω",
    source: "linear viscoelasticity, as in Noel et al. 2017",
    method: "Sinusoids of one fitted frequency, with offsets and drifts, were fitted to displacement and force over \
             each cycling part.",
    limits: "A delay between the instrument's two channels reads as damping.",
    options: &[
        &[MOVING_MASS.spec, RADIUS.spec, POISSON_RATIO.spec, MIN_FREQUENCY.spec, MAX_FREQUENCY.spec, PHASE.spec],
        READING,
        SELECTING,
        FITTING,
    ],
    outputs: &[STIFFNESS, DAMPING, YOUNGS_MODULUS, FREQUENCY, PHASE_ANGLE, DYNAMIC_STIFFNESS, RMS_RESIDUAL],
    reads: Some(Reading {
        trends: Some(("frequency", &["stiffness", "damping", "youngs_modulus"])),
        ..Reading::of(ROLES)
    }),
};

fn no_oscillation(view: &TableView, channel: &str) -> Error {
    view.error(format!("there is no oscillation in the {channel}"))
        .remedy("Record at least two cycles in contact, and check that `columns` names the right channel.")
}

fn read(view: &TableView) -> Result<Vec<FoundRecord>> {
    view.records(view.portions(ROLES)?, |excerpt, data| {
        let mut data = data.complete(ROLES);
        data.keep_sound(&[role::TIME], &[role::DISPLACEMENT, role::FORCE]);
        let (steady, angular_frequency) = steady_cycles(view, excerpt.first(), data)?;
        let found = task(view, steady, angular_frequency)
            .map_or_else(|error| FoundRecord::new(None, Err(error)), FoundRecord::fit);
        Ok(FoundRecord { name: Some(name(angular_frequency / TAU)), ..found })
    })
}

/// Without the swings that start from rest or run into the next frequency.
fn steady_cycles(view: &TableView, phase: &Phase, data: Observed) -> Result<(Observed, f64)> {
    data.at_least(8)?;
    let times = &data[role::TIME];
    let known = phase.cycles.as_ref().map(|cycles| {
        let row_at = |row: usize| {
            data.places.partition_point(|&place| (place as usize) < view.test.offsets[phase.table()] + row)
        };
        // The protocol counts time in the file's unit.
        let second = view
            .roles()
            .require(role::TIME)
            .and_then(|clock| clock.conversion(role::TIME))
            .map_or(1.0, |unit| unit.apply(1.0) - unit.apply(0.0));
        Cycling {
            rows: row_at(cycles.rows.start)..row_at(cycles.rows.end),
            angular_frequency: cycles.angular_frequency / second,
        }
    });
    let sought = || cycling(times, &data[role::DISPLACEMENT]).into_iter().max_by_key(|found| found.rows.len());
    let found = known.or_else(sought).ok_or_else(|| no_oscillation(view, "displacement"))?;
    Ok((data.pick(&found.rows.collect::<Vec<_>>()), found.angular_frequency))
}

/// The roundest frequency that the true one could stand for.
fn name(frequency: f64) -> String {
    let rounded = (1..=3).map(|digits| display::significant(frequency, digits));
    format!(
        "{} Hz",
        rounded
            .into_iter()
            .find(|text| text.parse().is_ok_and(|round: f64| (round / frequency - 1.0).abs() < NOMINAL))
            .unwrap_or_default()
    )
}

fn task(view: &TableView, mut data: Observed, angular_frequency: f64) -> Result<FitTask> {
    let args = &view.args;
    data.at_least(8)?;
    let (mass, count, centre) = (args.get(&MOVING_MASS)?, data.rows(), mean(&data[role::TIME]));
    let times: Vec<f64> = data[role::TIME].iter().map(|time| time - centre).collect();
    // Noise alone gives a harmonic of about 2/√N times its own size.
    let harmonic = |values: &[f64], least: f64, channel: &str| {
        Harmonic::fit(&times, values, angular_frequency, true)
            .filter(|fit| fit.amplitude() > least * fit.rms_residual + 1e-9 * fit.offset.abs())
            .ok_or_else(|| no_oscillation(view, channel))
    };
    let (motion, load) = (
        harmonic(&data[role::DISPLACEMENT], 3.0, "displacement")?,
        harmonic(&data[role::FORCE], 10.0 / (count as f64).sqrt(), "force")?,
    );
    let phasor = |fit: &Harmonic| Complex::new(fit.cosine, -fit.sine);
    let (ratio, inertia) = (phasor(&load) / phasor(&motion), mass * angular_frequency.powi(2));
    // The channels may count in opposite senses. A passive sample has positive stiffness and damping.
    let sign = if ratio.re.abs() > ratio.im.abs().max(inertia) { ratio.re.signum() } else { ratio.im.signum() };
    data[role::FORCE].iter_mut().for_each(|force| *force *= sign);
    let opposite: Vec<f64> = data[role::FORCE].iter().map(|force| -force).collect();
    data.warnings
        .extend(check_clipping(&data[role::FORCE], &data.lines).or_else(|| check_clipping(&opposite, &data.lines)));

    let [motion_noise, force_noise] = [motion, load].map(|fit| fit.rms_residual.max(1e-7 * fit.amplitude()));
    let unknowns = [
        (Parameter::linear(STIFFNESS.name, ratio.norm()), sign * ratio.re + inertia),
        (Parameter::linear(DAMPING.name, ratio.norm() / angular_frequency), sign * ratio.im / angular_frequency),
        (Parameter::positive(FREQUENCY.name).local(), angular_frequency / TAU),
        (Parameter::nuisance("cosine", motion.amplitude()), motion.cosine),
        (Parameter::nuisance("sine", motion.amplitude()), motion.sine),
        (Parameter::nuisance("displacement_offset", motion.amplitude()), motion.offset),
        (Parameter::nuisance("displacement_drift", motion.amplitude()), motion.drift),
        (Parameter::nuisance("force_offset", load.amplitude()), sign * load.offset),
        (Parameter::nuisance("force_drift", load.amplitude()), sign * load.drift),
    ];
    let problem = problem(unknowns, times, &data, mass, [motion_noise, force_noise]);
    let probe = args
        .optional(&RADIUS)
        .map(|radius| args.get(&POISSON_RATIO).map(|poisson_ratio| Probe { shape: Shape::Flat, radius, poisson_ratio }))
        .transpose()?;
    let wanted = args.optional(&MIN_FREQUENCY).unwrap_or(0.0) * (1.0 - NOMINAL)
        ..=args.optional(&MAX_FREQUENCY).unwrap_or(f64::INFINITY) * (1.0 + NOMINAL);
    let describe = move |fitted: &Fitted| {
        Ok(Outcome {
            left_out: !wanted.contains(&fitted.value(FREQUENCY.name)),
            ..describe(fitted, mass, probe, force_noise)
        })
    };
    // The harmonics of a real tissue are no misfit, so the residuals are judged against the whole swing.
    let swing = (motion.amplitude() / motion_noise).min(load.amplitude() / force_noise);
    Ok(FitTask::new(problem.serial(10.0 * swing), "N", data, describe))
}

/// The complex force per displacement.
fn impedance<N: Scalar>([stiffness, damping, frequency]: [N; 3], mass: f64) -> Complex<N> {
    let omega = frequency * TAU;
    Complex::new(stiffness - omega * omega * mass, damping * omega)
}

/// The displacement is a cos ωt + b sin ωt, and the force follows from it. Each has an offset and a drift, and its
/// residuals are in units of its own scatter.
fn problem(
    unknowns: [(Parameter, f64); 9],
    times: Vec<f64>,
    data: &Observed,
    mass: f64,
    [motion_noise, force_noise]: [f64; 2],
) -> Problem {
    let (count, displacements, forces) = (times.len(), data[role::DISPLACEMENT].clone(), data[role::FORCE].clone());
    let (start, parameters) = (unknowns.each_ref().map(|(_, start)| *start), unknowns.map(|(parameter, _)| parameter));
    let problem = Problem::of(parameters, vec![start], 2 * count, move |values, rows| {
        let [stiffness, damping, frequency, a, b, motion_offset, motion_drift, force_offset, force_drift] = values;
        let (omega, impedance) = (frequency * TAU, impedance([stiffness, damping, frequency], mass));
        let force = impedance * Complex::new(a, -b);
        let phases: Vec<_> = times.iter().map(|&time| (omega * time).sin_cos()).collect();
        for (in_phase, quadrature, offset, drift, measured, noise) in [
            (a, b, motion_offset, motion_drift, &displacements, motion_noise),
            (force.re, -force.im, force_offset, force_drift, &forces, force_noise),
        ] {
            for (((sine, cosine), &time), &measured) in phases.iter().zip(&times).zip(measured) {
                rows.push((in_phase * cosine + quadrature * sine + offset + drift * time - measured) * noise.recip());
            }
        }
    });
    Problem { blocks: vec![count; 2], ..problem }
}

fn describe(fitted: &Fitted, mass: f64, probe: Option<Probe>, force_noise: f64) -> Outcome {
    let (mut outcome, data) = (Outcome::default(), fitted.data);
    let names = [STIFFNESS.name, DAMPING.name, FREQUENCY.name];
    fitted.derive(&mut outcome, &PHASE_ANGLE, names, move |values| impedance(values, mass).arg());
    fitted.derive(&mut outcome, &DYNAMIC_STIFFNESS, names, move |values| impedance(values, mass).norm());
    if let Some(probe) = probe {
        fitted.derive(&mut outcome, &YOUNGS_MODULUS, [STIFFNESS.name], move |[stiffness]| stiffness / probe.factor());
    }
    if [STIFFNESS, DAMPING]
        .iter()
        .any(|output| fitted.parameter(output.name, output.unit).interval.is_some_and(|interval| interval.high < 0.0))
    {
        outcome.warn(
            Code::Assumption,
            "the stiffness or the damping is negative, which no passive sample has",
            "Check `moving_mass`, and whether one channel lags the other.",
        );
    }
    let (count, centre) = (data.rows(), mean(&data[role::TIME]));
    let residuals: Vec<f64> = fitted.residuals()[count..].iter().map(|residual| residual * force_noise).collect();
    outcome.set(&RMS_RESIDUAL, root_mean_square(&residuals)).unit = "N".into();
    let swing = |role: role::Role| -> Vec<f64> {
        let [offset, drift] = ["offset", "drift"].map(|term| fitted.value(&format!("{}_{term}", role.name)));
        data[role]
            .iter()
            .zip(&data[role::TIME])
            .map(|(number, time)| number - offset - drift * (time - centre))
            .collect()
    };
    let force = swing(role::FORCE);
    let series = Series::new(MAIN, count)
        .column("time", "s", data[role::TIME].clone())
        .column("displacement", "m", swing(role::DISPLACEMENT))
        .column("force", "N", force.clone());
    let (angles, amplitude, ratio) = (
        spaced(0.0, TAU, 73),
        fitted.value("cosine").hypot(fitted.value("sine")),
        impedance(names.map(|name| fitted.value(name)), mass),
    );
    outcome.series = vec![
        series
            .column("fitted", "N", force.iter().zip(&residuals).map(|(force, residual)| force - residual))
            .column("residual", "N", residuals),
        Series::for_drawing("loop", angles.len())
            .column("displacement", "m", angles.iter().map(|angle| amplitude * angle.cos()))
            .column("force", "N", angles.iter().map(|angle| (ratio * Complex::from_polar(amplitude, *angle)).re)),
    ];
    let loops = Figure::new("loops", "Hysteresis loops, less offset and drift", "displacement", "Force")
        .draw("force", Style::Points, "data")
        .draw_from("loop", "force", Style::Line, "fit");
    outcome.figures.push(loops.residual(MAIN, "residual"));
    outcome
}

fn check_chosen(chosen: &[&Outcome], _: &Args) -> Outcome {
    let finding = "no record lies within the chosen frequencies, so there is no mean";
    let warning = Warning::new(Code::Method, finding, "Check `min_frequency` and `max_frequency`.");
    Outcome::with_warnings(chosen.is_empty().then_some(warning).into_iter().collect())
}
