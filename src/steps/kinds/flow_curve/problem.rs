//! A flow law as a problem for the fitter, with starting values from the data.

use crate::models::fluid::{Fluid, Law};
use crate::statistics::Line;
use crate::steps::prelude::*;
use crate::steps::shared::fluid::LAWS;

pub(super) fn problem(model: &str, law: Law, data: &Observed) -> Problem {
    let [log_rates, logs] = [role::SHEAR_RATE, role::VISCOSITY]
        .map(|role| data[role].iter().map(|number| number.ln()).collect::<Vec<f64>>());
    let (least, _) = extent(data[role::VISCOSITY].iter().copied());
    let (least_stress, _) =
        extent(data[role::SHEAR_RATE].iter().zip(&data[role::VISCOSITY]).map(|(rate, viscosity)| rate * viscosity));
    let parameter = |output: &Output| match output.name {
        "infinite_shear_viscosity" => Parameter::linear(output.name, least).within(0.0, f64::INFINITY),
        "yield_stress" => Parameter::linear(output.name, least_stress).within(0.0, f64::INFINITY),
        "transition_width" => Parameter {
            fixed: (model == "carreau").then_some(2.0),
            ..Parameter::positive(output.name).within(0.1, 10.0)
        },
        // Only the laws without plateaus can describe thickening.
        "power_law_index" => Parameter::linear(output.name, 1.0)
            .within(0.0, if matches!(law, Law::Power | Law::HerschelBulkley) { f64::INFINITY } else { 1.0 }),
        name => Parameter::positive(name),
    };
    let parameters =
        LAWS.iter().filter(|(known, _)| *known == law).flat_map(|(_, outputs)| outputs.iter().map(parameter)).collect();
    Problem::new(
        parameters,
        starts(law, &log_rates, &logs, least, least_stress),
        logs.len(),
        move |values, residuals, jacobian| {
            let fluid = Fluid::new(law, values);
            for (row, gradient) in jacobian.chunks_exact_mut(values.len()).enumerate() {
                let viscosity = fluid.viscosity_and_gradient(log_rates[row], gradient);
                gradient.iter_mut().for_each(|slope| *slope /= viscosity);
                residuals[row] = viscosity.ln() - logs[row];
            }
        },
    )
}

/// Tries the bend across and beyond the measured rates, with the steepest slope in the data for the power law.
fn starts(law: Law, log_rates: &[f64], logs: &[f64], least: f64, least_stress: f64) -> Vec<Vec<f64>> {
    let (count, line) = (logs.len(), Line::of(log_rates, logs));
    let stretch = (count / 4).max(2);
    let (steepest, _) = extent(
        (0..=count - stretch)
            .step_by(stretch.div_ceil(3))
            .map(|first| Line::of(&log_rates[first..][..stretch], &logs[first..][..stretch]).slope),
    );
    let index = (1.0 + steepest).clamp(0.02, 0.98);
    let bent = |shape: &dyn Fn(f64, f64) -> Vec<f64>| -> Vec<Vec<f64>> {
        let start = |(log_bend, infinite): (f64, f64)| {
            let mut values = shape(log_bend.exp(), infinite);
            let thinning = Fluid::new(law, &[&[1.0, 0.0], &values[2..]].concat()).viscosity(log_rates[0].exp());
            values[0] = infinite + (logs[0].exp() - infinite) / thinning;
            values
        };
        spaced(log_rates[0] - 1.5, log_rates[count - 1] + 0.5, 7)
            .into_iter()
            .flat_map(|bend| [(bend, 0.0), (bend, 0.7 * least)])
            .map(start)
            .collect()
    };
    match law {
        Law::CarreauYasuda => bent(&|bend, infinite| vec![1.0, infinite, bend, 1.5, index]),
        Law::Cross => bent(&|bend, infinite| vec![1.0, infinite, bend, index]),
        Law::HerschelBulkley => [0.0, 0.5, 0.9]
            .into_iter()
            .map(|share| {
                let flowing = Line::through(
                    log_rates
                        .iter()
                        .zip(logs)
                        .map(|(rate, log)| (*rate, ((rate + log).exp() - share * least_stress).ln())),
                );
                vec![flowing.at(0.0).exp(), flowing.slope, share * least_stress]
            })
            .collect(),
        Law::Power => vec![vec![line.at(0.0).exp(), 1.0 + line.slope]],
        Law::Newtonian => vec![vec![mean(logs).exp()]],
    }
}
