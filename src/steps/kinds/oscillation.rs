use crate::models::contact::{Probe, Shape};
use crate::signal::cycles::{Harmonic, cycling};
use crate::statistics::root_mean_square;
use crate::steps::prelude::*;
use crate::steps::shared::probe::{POISSON_RATIO, RADIUS, YOUNGS_MODULUS, check_clipping};
use nalgebra::Complex;
use std::f64::consts::TAU;

const ROLES: &[role::Role] = &[role::TIME, role::DISPLACEMENT, role::FORCE];
const MOVING_MASS: Opt<f64> = quantity("moving_mass", "kg", "The mass that moves between the load cell and the sample")
    .not_negative()
    .default("0 kg");
const MIN_FREQUENCY: Opt<f64> =
    quantity("min_frequency", "Hz", "The lowest frequency behind the step's values").not_negative().exact();
const MAX_FREQUENCY: Opt<f64> =
    quantity("max_frequency", "Hz", "The highest frequency behind the step's values").positive().exact();

const STIFFNESS: Output = output("stiffness", "N/m", "k");
const DAMPING: Output = output("damping", "N s/m", "c");
const FREQUENCY: Output = output("frequency", "Hz", "The true frequency, as fitted").per_record();
const PHASE: Output = output("phase", "rad", "The force's lead over the displacement").per_record().signed();
const DYNAMIC_STIFFNESS: Output = output("dynamic_stiffness", "N/m", "F₀/x₀").per_record();
/// An actuator runs within this share of its nominal frequency.
const NOMINAL: f64 = 0.012;

pub(super) static KIND: Kind = Kind {
    name: "oscillation",
    about: "Fit Kelvin–Voigt stiffness and damping at each frequency",
    example: "dma.csv --radius \"1 mm\" --moving-mass \"0.8 g\"",
    equation: "m ẍ + c ẋ + k x = F:   k = (F₀/x₀) cos φ + m ω²,   c = (F₀/x₀) sin φ / ω",
    source: "linear viscoelasticity, as in Noel et al. 2017",
    method: "Sinusoids of one fitted frequency, with offsets and drifts, were fitted to displacement and force over \
             each cycling part.",
    limits: "A delay between the instrument's two channels reads as damping.",
    options: &[
        &[MOVING_MASS.spec, RADIUS.spec, POISSON_RATIO.spec, MIN_FREQUENCY.spec, MAX_FREQUENCY.spec],
        READING,
        SELECTING,
        FITTING,
    ],
    outputs: &[STIFFNESS, DAMPING, YOUNGS_MODULUS, FREQUENCY, PHASE, DYNAMIC_STIFFNESS, RMS_RESIDUAL],
    action: Action::Read(Reader {
        summarise: Some(check_chosen),
        trends: Some(("frequency", &["stiffness", "damping", "youngs_modulus"])),
        ..Reader::new(ROLES, |sample| sample.needs(ROLES), read)
    }),
};

fn no_oscillation(sample: &Sample, channel: &str) -> Error {
    sample
        .error(format!("there is no oscillation in the {channel}"))
        .remedy("Record at least two cycles in contact, and check that `columns` names the right channel.")
}

fn read(sample: &Sample) -> Result<Vec<Piece>> {
    let data = sample.read(ROLES)?;
    data.at_least(8)?;
    // The clock may restart with each block.
    let rows: Vec<usize> = (0..data.rows()).collect();
    let blocks = rows.chunk_by(|&a, &b| data[role::TIME][b] >= data[role::TIME][a]).map(|rows| data.pick(rows));
    let parts = blocks.flat_map(|block| {
        cycling(&block[role::TIME], &block[role::DISPLACEMENT])
            .into_iter()
            .map(move |found| (block.pick(&found.rows.collect::<Vec<_>>()), found.angular_frequency))
    });
    let pieces: Vec<Piece> = parts
        .map(|(part, angular_frequency)| {
            Piece::named(Some(name(angular_frequency / TAU)), case(sample, part, angular_frequency))
        })
        .collect();
    if pieces.is_empty() { Err(no_oscillation(sample, "displacement")) } else { Ok(pieces) }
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

fn case(sample: &Sample, mut data: Observed, angular_frequency: f64) -> Result<Case> {
    let args = &sample.args;
    data.at_least(8)?;
    let (mass, count, centre) = (args.get(&MOVING_MASS)?, data.rows(), mean(&data[role::TIME]));
    let times: Vec<f64> = data[role::TIME].iter().map(|time| time - centre).collect();
    // Noise alone gives a harmonic of about 2/√N times its own size.
    let harmonic = |values: &[f64], least: f64, channel: &str| {
        Harmonic::fit(&times, values, angular_frequency, true)
            .filter(|fit| fit.amplitude() > least * fit.rms_residual + 1e-9 * fit.coefficients[2].abs())
            .ok_or_else(|| no_oscillation(sample, channel))
    };
    let (motion, load) = (
        harmonic(&data[role::DISPLACEMENT], 3.0, "displacement")?,
        harmonic(&data[role::FORCE], 10.0 / (count as f64).sqrt(), "force")?,
    );
    let phasor = |fit: &Harmonic| Complex::new(fit.coefficients[0], -fit.coefficients[1]);
    let (ratio, inertia) = (phasor(&load) / phasor(&motion), mass * angular_frequency.powi(2));
    // The channels may count in opposite senses. A passive sample has positive stiffness and damping.
    let sign = if ratio.re.abs() > ratio.im.abs().max(inertia) { ratio.re.signum() } else { ratio.im.signum() };
    data[role::FORCE].iter_mut().for_each(|force| *force *= sign);
    let opposite: Vec<f64> = data[role::FORCE].iter().map(|force| -force).collect();
    data.warnings
        .extend(check_clipping(&data[role::FORCE], &data.lines).or_else(|| check_clipping(&opposite, &data.lines)));

    let [motion_noise, force_noise] = [motion, load].map(|fit| fit.rms_residual.max(1e-7 * fit.amplitude()));
    let own = [sign * ratio.re + inertia, sign * ratio.im / angular_frequency, angular_frequency / TAU];
    let start = [&own[..], &motion.coefficients, &load.coefficients.map(|term| sign * term)[2..]].concat();
    let mut parameters = vec![
        Parameter::linear(STIFFNESS.name, ratio.norm()),
        Parameter::linear(DAMPING.name, ratio.norm() / angular_frequency),
        Parameter::positive(FREQUENCY.name).local(),
    ];
    parameters.extend([motion, motion, motion, motion, load, load].map(|fit| Parameter::nuisance(fit.amplitude())));
    let problem = problem(parameters, start, times, &data, mass, [motion_noise, force_noise]);
    let probe = args
        .optional(&RADIUS)
        .map(|radius| args.get(&POISSON_RATIO).map(|poisson_ratio| Probe { shape: Shape::Flat, radius, poisson_ratio }))
        .transpose()?;
    let wanted = args.optional(&MIN_FREQUENCY).unwrap_or(0.0) * (1.0 - NOMINAL)
        ..=args.optional(&MAX_FREQUENCY).unwrap_or(f64::INFINITY) * (1.0 + NOMINAL);
    let describe = move |fitted: &Fitted| {
        Ok(Outcome { left_out: !wanted.contains(&fitted.values[2]), ..describe(fitted, mass, probe, force_noise) })
    };
    // The harmonics of a real tissue are no misfit, so the residuals are judged against the whole swing.
    let swing = (motion.amplitude() / motion_noise).min(load.amplitude() / force_noise);
    Ok(Case::new(problem.serial(10.0 * swing), "N", data, describe))
}

/// The displacement is a cos ωt + b sin ωt, and the force follows from it. Each has an offset and a drift, and its
/// residuals are in units of its own scatter.
fn problem(
    parameters: Vec<Parameter>,
    start: Vec<f64>,
    times: Vec<f64>,
    data: &Observed,
    mass: f64,
    [motion_noise, force_noise]: [f64; 2],
) -> Problem {
    let (count, displacements, forces) = (times.len(), data[role::DISPLACEMENT].clone(), data[role::FORCE].clone());
    let problem = Problem::new(parameters, vec![start], 2 * count, move |values, residuals, jacobian| {
        let &[stiffness, damping, frequency, a, b, motion_offset, motion_drift, force_offset, force_drift] = values
        else {
            return;
        };
        let omega = TAU * frequency;
        let (spring, dashpot) = (stiffness - mass * omega * omega, damping * omega);
        for (row, &time) in times.iter().enumerate() {
            let (sine, cosine) = (omega * time).sin_cos();
            let (wave, lead) = (a * cosine + b * sine, b * cosine - a * sine);
            residuals[row] = (wave + motion_offset + motion_drift * time - displacements[row]) / motion_noise;
            jacobian[9 * row..][..9].copy_from_slice(
                &[0.0, 0.0, TAU * time * lead, cosine, sine, 1.0, time, 0.0, 0.0].map(|slope| slope / motion_noise),
            );
            residuals[count + row] =
                (spring * wave + dashpot * lead + force_offset + force_drift * time - forces[row]) / force_noise;
            let by_frequency =
                TAU * (time * (spring * lead - dashpot * wave) - 2.0 * mass * omega * wave + damping * lead);
            let slopes = [
                wave,
                omega * lead,
                by_frequency,
                spring * cosine - dashpot * sine,
                spring * sine + dashpot * cosine,
                0.0,
                0.0,
                1.0,
                time,
            ];
            jacobian[9 * (count + row)..][..9].copy_from_slice(&slopes.map(|slope| slope / force_noise));
        }
    });
    Problem { blocks: vec![count; 2], ..problem }
}

fn describe(fitted: &Fitted, mass: f64, probe: Option<Probe>, force_noise: f64) -> Outcome {
    let (mut outcome, data) = (Outcome::default(), fitted.data);
    let ratio =
        move |values: &[f64]| Complex::new(values[0] - mass * (TAU * values[2]).powi(2), values[1] * TAU * values[2]);
    fitted.derive(&mut outcome, &PHASE, move |values| ratio(values).arg());
    fitted.derive(&mut outcome, &DYNAMIC_STIFFNESS, move |values| ratio(values).norm());
    if let Some(probe) = probe {
        fitted.derive(&mut outcome, &YOUNGS_MODULUS, move |values| values[0] / probe.factor());
    }
    if [0, 1].iter().any(|&index| fitted.parameter(index, "").interval.is_some_and(|interval| interval.high < 0.0)) {
        outcome.warn(
            Code::Assumption,
            "the stiffness or the damping is negative, which no passive sample has",
            "Check `moving_mass`, and whether one channel lags the other.",
        );
    }
    let (count, centre, values) = (data[role::TIME].len(), mean(&data[role::TIME]), &fitted.values);
    let residuals: Vec<f64> = fitted.residuals()[count..].iter().map(|residual| residual * force_noise).collect();
    outcome.set(&RMS_RESIDUAL, root_mean_square(&residuals)).unit = "N".into();
    let swing = |role: role::Role, offset: usize| -> Vec<f64> {
        (0..count)
            .map(|row| data[role][row] - values[offset] - values[offset + 1] * (data[role::TIME][row] - centre))
            .collect()
    };
    let force = swing(role::FORCE, 7);
    let series = Series::new(MAIN, count)
        .column("time", "s", data[role::TIME].clone())
        .column("displacement", "m", swing(role::DISPLACEMENT, 5))
        .column("force", "N", force.clone());
    let (angles, amplitude, ratio) = (spaced(0.0, TAU, 73), values[3].hypot(values[4]), ratio(values));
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
