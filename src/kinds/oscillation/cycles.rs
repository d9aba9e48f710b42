//! One frequency: sinusoids fitted to the displacement and the force.

use super::noise;
use crate::fit::noise::Tonal;
use crate::kinds::prelude::*;
use crate::kinds::shared::nearby::pairs;
use crate::kinds::shared::probe::{YOUNGS_MODULUS, clipping};
use crate::laws::viscoelastic::Laplace;
use crate::numerics::dual::{DualNum, Scalar};
use crate::protocol::Phase;
use crate::signal::cycles::{Cycling, cycling};
use crate::signal::harmonic::Harmonic;
use crate::statistics::{range, root_mean_square};
use nalgebra::Complex;
use std::f64::consts::TAU;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub(super) const MOVING_MASS: Opt<f64> =
    quantity("moving_mass", "kg", "The mass that moves between the load cell and the sample")
        .not_negative()
        .default("0 kg");

pub(super) const STIFFNESS: Output = output("stiffness", "N/m", "k");

pub(super) const DAMPING: Output = output("damping", "N s/m", "c");

pub(super) const FREQUENCY: Output = output("frequency", "Hz", "The true frequency, as fitted").per_record();

pub(super) const PHASE_ANGLE: Output =
    output("phase", "rad", "The force's lead over the displacement").per_record().signed();

pub(super) const DYNAMIC_STIFFNESS: Output = output("dynamic_stiffness", "N/m", "F₀/x₀").per_record();

pub(super) const LOSS_MODULUS: Output =
    output("loss_youngs_modulus", "Pa", "With a probe, E″; `youngs_modulus` is E′").per_record().signed();
pub(super) const LOSS_TANGENT: Output = output("loss_tangent", "", "cω/k").per_record().signed();

/// In radians. A lag of one channel behind the other is seldom more.
const MOST_LAG: f64 = 0.05;

fn no_oscillation(view: &View, channel: &str) -> Error {
    view.error(format!("there is no oscillation in the {channel}"))
        .advice("Record at least two cycles in contact, and check that `columns` names the right channel.")
}

/// Without the swings that start from rest or run into the next frequency.
pub(super) fn steady_cycles(view: &View, phase: &Phase, data: Observed) -> Result<(Observed, f64)> {
    data.at_least(8)?;
    let times = &data[role::TIME];
    let known = phase.cycles.as_ref().map(|cycles| {
        let row_at = |row: usize| data.row_at(view.recording.place(phase.table(), row));
        Cycling { rows: row_at(cycles.rows.start)..row_at(cycles.rows.end), ..*cycles }
    });
    let sought = || cycling(times, &data[role::DISPLACEMENT]).into_iter().max_by_key(|found| found.rows.len());
    let found = known.or_else(sought).ok_or_else(|| no_oscillation(view, "displacement"))?;
    Ok((data.pick(&found.rows.collect::<Vec<_>>()), found.angular_frequency))
}

/// `geometry` is the stiffness per Young's modulus, with E/G.
pub(super) fn task(
    view: &View,
    mut data: Observed,
    angular_frequency: f64,
    geometry: Option<(f64, f64)>,
    wanted: RangeInclusive<f64>,
) -> Result<FitTask> {
    let args = &view.args;
    // A flat top would pass for overtones, so it must go before they do.
    for sign in [1.0, -1.0] {
        clipping(&data, &data[role::FORCE], sign).map(|clipped| clipped.take_from(&mut data, args));
    }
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
    // Above resonance with no `moving_mass`, the force opposes the displacement, as it does if the channels count in opposite
    // senses. Only a lead that is too large for a lag between them shows which.
    let is_turned = sign < 0.0 && ratio.im > 0.0 || sign > 0.0 && ratio.im < -MOST_LAG * ratio.re;
    let channels = [(role::DISPLACEMENT, motion), (role::FORCE, load.scaled(sign))];
    let scatters = channels.map(|(role, fit)| remove_harmonics(&times, &mut data, role, &fit, angular_frequency));
    let left = channels.map(|(role, fit)| {
        pairs(&times, &data[role]).map(|(time, value)| value - fit.at(time, angular_frequency)).collect()
    });
    let factor = noise::near_drive(&times, &left, angular_frequency, ratio * sign);
    let [motion_noise, force_noise] = std::array::from_fn(|index| {
        let (_, fit) = channels[index];
        (factor * scatters[index]).max(1e-7 * fit.amplitude())
    });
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

    let describe = move |fitted: &Fitted| {
        Ok(Outcome {
            left_out: !wanted.contains(&fitted.value(FREQUENCY.name)),
            ..passive(describe(fitted, mass, geometry, force_noise), is_turned)
        })
    };
    // The harmonics of a real tissue are no misfit, so the residuals are judged against the whole swing.
    let swing = (motion.amplitude() / motion_noise).min(load.amplitude() / force_noise);
    Ok(FitTask::new(Problem { noise: Arc::new(Tonal), scale: 10.0 * swing, ..problem }, "N", data, describe))
}

/// Takes the overtones of a nonlinear sample out of a channel, where they would pass for its noise. Returns that noise.
fn remove_harmonics(
    times: &[f64],
    data: &mut Observed,
    role: role::Role,
    fundamental: &Harmonic,
    angular_frequency: f64,
) -> f64 {
    const HIGHEST: u32 = 7;
    /// They are taken out if that leaves less than this share of the scatter.
    const WORTH: f64 = 0.7;
    /// A force whose overtones are this share of it is far from linear.
    const STRONG: f64 = 0.2;
    let mut left: Vec<f64> =
        pairs(times, &data[role]).map(|(time, value)| value - fundamental.at(time, angular_frequency)).collect();
    let (before, step) = (left.clone(), range(times) / times.len() as f64);
    for omega in
        (2..=HIGHEST).map(|order| f64::from(order) * angular_frequency).filter(|omega| omega * step < 0.4 * TAU)
    {
        let Some(overtone) = Harmonic::fit(times, &left, omega, false) else { continue };
        left.iter_mut().zip(times).for_each(|(value, time)| *value -= overtone.at(*time, omega) - overtone.offset);
    }
    let noise = root_mean_square(&left);
    if noise >= WORTH * fundamental.rms_residual {
        return fundamental.rms_residual;
    }
    data[role].iter_mut().zip(pairs(&before, &left)).for_each(|(value, (before, left))| *value -= before - left);
    let share = (2.0 * (fundamental.rms_residual.powi(2) - noise.powi(2))).sqrt() / fundamental.amplitude();
    let warning = Warning::new(
        Code::Assumption,
        format!("the {} has overtones of {:.0} % of its amplitude, which are left out", role.name, 100.0 * share),
        "The response is not linear. Check that the probe stays in contact, or oscillate less.",
    );
    data.warnings.push(if share > STRONG { warning } else { Warning::note(Code::Method, warning.finding) });
    noise
}

/// The complex force per displacement.
fn impedance<N: Scalar>([stiffness, damping, frequency]: [N; 3], mass: f64) -> Complex<N> {
    let omega = frequency * TAU;
    Complex::new(stiffness - omega * omega * mass, damping * omega)
}

/// The displacement is a cos ωt + b sin ωt, and the force follows from it. Each has an offset and a drift, and its
/// residuals are in units of its noise.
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
        let phases: Vec<_> = times.iter().map(|&time| (omega.re * time).sin_cos()).collect();
        // Zero, with the derivatives of ω, so that only plain numbers are kept for each row.
        let change = omega - omega.re;
        for (in_phase, quadrature, offset, drift, measured, noise) in [
            (a, b, motion_offset, motion_drift, &displacements, motion_noise),
            (force.re, -force.im, force_offset, force_drift, &forces, force_noise),
        ] {
            for ((&(sine, cosine), &time), &measured) in phases.iter().zip(&times).zip(measured) {
                let turn = change * (time * (quadrature.re * cosine - in_phase.re * sine));
                rows.push(
                    (in_phase * cosine + quadrature * sine + turn + offset + drift * time - measured) * noise.recip(),
                );
            }
        }
    });
    Problem { blocks: vec![count; 2], ..problem }
}

/// Without the values that no passive sample has. `is_turned` says that a negative damping may be a negative stiffness.
fn passive(mut outcome: Outcome, is_turned: bool) -> Outcome {
    let is_negative =
        |own: &Output| outcome.value(own.name).and_then(|own| own.interval).is_some_and(|own| own.high < 0.0);
    let (finding, wrong): (_, &[Output]) = match [&STIFFNESS, &DAMPING].map(is_negative) {
        [false, false] => return outcome,
        [false, true] if !is_turned => ("the damping is negative", &[DAMPING, LOSS_MODULUS, LOSS_TANGENT]),
        _ => (
            "the stiffness or the damping is negative",
            &[STIFFNESS, DAMPING, YOUNGS_MODULUS, LOSS_MODULUS, LOSS_TANGENT],
        ),
    };
    outcome.withhold("no passive sample gives this record", |name, _| wrong.iter().any(|own| own.name == name));
    let advice = "Give `moving_mass`, and check whether one channel lags the other.";
    outcome.warn(Code::Assumption, format!("{finding}, which no passive sample has"), advice).remedy =
        Remedy::ask(MOVING_MASS.spec.name, "QUANTITY");
    outcome
}

fn describe(fitted: &Fitted, mass: f64, geometry: Option<(f64, f64)>, force_noise: f64) -> Outcome {
    let (mut outcome, data) = (Outcome::default(), fitted.data);
    let names = [STIFFNESS.name, DAMPING.name, FREQUENCY.name];
    for Output { name, unit, .. } in [STIFFNESS, DAMPING] {
        outcome.put(name, fitted.parameter(name, unit));
    }
    fitted.derive(&mut outcome, &PHASE_ANGLE, names, move |values| impedance(values, mass).arg());
    fitted.derive(&mut outcome, &DYNAMIC_STIFFNESS, names, move |values| impedance(values, mass).norm());
    let loss = move |[_, damping, frequency]: [f64; 3]| damping * TAU * frequency;
    fitted.derive(&mut outcome, &LOSS_TANGENT, names, move |values @ [stiffness, ..]| loss(values) / stiffness);
    if let Some((geometry, youngs_per_shear)) = geometry {
        fitted.derive(&mut outcome, &YOUNGS_MODULUS, [STIFFNESS.name], move |[stiffness]| stiffness / geometry);
        fitted.derive(&mut outcome, &LOSS_MODULUS, names, move |values| loss(values) / geometry);
        let omega = TAU * fitted.value(FREQUENCY.name);
        outcome.loading = Some(Arc::new(move |material| {
            let (modulus, mut outcome) = (
                material.modulus(Laplace::at(omega)) * youngs_per_shear,
                Outcome { span: Some((omega.recip(), omega.recip())), ..Outcome::default() },
            );
            outcome.set(&YOUNGS_MODULUS, modulus.re);
            outcome.set(&LOSS_MODULUS, modulus.im);
            Ok(outcome)
        }));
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
