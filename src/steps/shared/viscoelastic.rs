//! The spring and dashpot networks that `frequency-sweep` and `creep` share.

use crate::models::viscoelastic::Network;
use crate::steps::prelude::*;
use nalgebra::{DMatrix, DVector};

pub(crate) const MODEL: Opt<String> = choice(
    "model",
    &["kelvin-voigt", "maxwell", "standard-solid", "burgers", "best"],
    "The network to fit; \"best\" ranks all by AICc",
)
.default("kelvin-voigt");

const SHEAR_MODULUS: Output = output("shear_modulus", "Pa", "G of the Kelvin–Voigt element");
const VISCOSITY: Output = output("viscosity", "Pa s", "η of the Kelvin–Voigt element");
const RETARDATION_TIME: Output = output("retardation_time", "s", "η/G");
const SERIES_MODULUS: Output = output("series_modulus", "Pa", "G_s of the spring in series");
const SERIES_VISCOSITY: Output = output("series_viscosity", "Pa s", "η_s of the dashpot in series");
const RELAXATION_TIME: Output = output("relaxation_time", "s", "η_s/G_s");
pub(crate) const OUTPUTS: &[Output] =
    &[SHEAR_MODULUS, VISCOSITY, RETARDATION_TIME, SERIES_MODULUS, SERIES_VISCOSITY, RELAXATION_TIME, RMS_RESIDUAL];

const NETWORKS: [(&str, Network); 4] = [
    ("kelvin-voigt", Network { kelvin_voigt: true, spring: false, dashpot: false }),
    ("maxwell", Network { kelvin_voigt: false, spring: true, dashpot: true }),
    ("standard-solid", Network { kelvin_voigt: true, spring: true, dashpot: false }),
    ("burgers", Network { kelvin_voigt: true, spring: true, dashpot: true }),
];

pub(crate) fn networks(args: &Args) -> Result<Vec<(&'static str, Network)>> {
    let model = args.get(&MODEL)?;
    Ok(NETWORKS.into_iter().filter(|(name, _)| model == "best" || model == *name).collect())
}

pub(crate) fn network(fitted: &Fitted) -> Network {
    NETWORKS.iter().find(|(name, _)| *name == fitted.model).unwrap_or(&NETWORKS[0]).1
}

pub(crate) fn parameters(network: Network) -> Vec<Parameter> {
    let all = [
        (network.kelvin_voigt, SHEAR_MODULUS),
        (network.kelvin_voigt, VISCOSITY),
        (network.spring, SERIES_MODULUS),
        (network.dashpot, SERIES_VISCOSITY),
    ];
    all.iter().filter(|(present, _)| *present).map(|(_, output)| Parameter::positive(output.name)).collect()
}

/// For a given retardation time the response is linear in the elements' compliances, so each time on a grid gives a
/// start. `responses` gives, for a time, the responses of a unit Kelvin–Voigt element, spring and dashpot.
pub(crate) fn starts(
    network: Network,
    (shortest, longest): (f64, f64),
    target: &[f64],
    responses: impl Fn(f64) -> [Vec<f64>; 3],
) -> Vec<Vec<f64>> {
    const GRID: usize = 12;
    /// An element that the linear fit has no use for starts with this share of the response.
    const UNUSED: f64 = 0.01;
    let target = DVector::from_column_slice(target);
    let start = |time: f64| {
        let present = [network.kelvin_voigt, network.spring, network.dashpot];
        let columns: Vec<DVector<f64>> = responses(time)
            .into_iter()
            .zip(present)
            .filter(|(_, present)| *present)
            .map(|(response, _)| response.into())
            .collect();
        let basis = DMatrix::from_columns(&columns.iter().map(DVector::normalize).collect::<Vec<_>>());
        let ridge = DMatrix::identity(columns.len(), columns.len()) * 1e-8;
        let weights = (basis.tr_mul(&basis) + ridge).cholesky()?.solve(&basis.tr_mul(&target));
        let mut values: Vec<f64> = weights
            .iter()
            .zip(&columns)
            .map(|(weight, column)| column.norm() / weight.max(UNUSED * target.norm()))
            .collect();
        if network.kelvin_voigt {
            values.insert(1, values[0] * time);
        }
        Some(values)
    };
    log_spaced(0.3 * shortest, 3.0 * longest, GRID).into_iter().filter_map(start).collect()
}

/// An outcome with the network's time constants.
pub(crate) fn time_constants(fitted: &Fitted) -> Outcome {
    let (mut outcome, network) = (Outcome::default(), network(fitted));
    if network.kelvin_voigt {
        fitted.derive(&mut outcome, &RETARDATION_TIME, |values| values[1] / values[0]);
    }
    if network.dashpot {
        fitted.derive(&mut outcome, &RELAXATION_TIME, |values| values[values.len() - 1] / values[values.len() - 2]);
    }
    outcome
}

pub(crate) fn advice(parameter: &str) -> &'static str {
    match parameter {
        "series_modulus" => "The instant response was not resolved. Measure at shorter times or higher frequencies",
        "series_viscosity" => "No steady flow was seen. Measure for longer, or at lower frequencies",
        _ => "The retardation time lies outside the measurement. Widen its range of times or frequencies",
    }
}
