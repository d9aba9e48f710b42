//! The option `fluid`, and the names of the flow laws' parameters.

use crate::models::fluid::{Fluid, Law};
use crate::steps::options::missing;
use crate::steps::prelude::*;

pub(crate) const ZERO_SHEAR: Output = output("zero_shear_viscosity", "Pa s", "μ₀, the plateau at low rates");
pub(crate) const INFINITE_SHEAR: Output = output("infinite_shear_viscosity", "Pa s", "μ∞, the plateau at high rates");
pub(crate) const CRITICAL_RATE: Output = output("critical_shear_rate", "1/s", "γ̇c, where thinning sets in");
pub(crate) const WIDTH: Output = output("transition_width", "", "a; the larger, the sharper the bend");
pub(crate) const INDEX: Output = output("power_law_index", "", "n");
pub(crate) const VISCOSITY: Output = output("viscosity", "Pa s", "Of a Newtonian fluid");
pub(crate) const CONSISTENCY: Output = output("consistency", "Pa s^n", "K of the power law and Herschel–Bulkley");
pub(crate) const YIELD_STRESS: Output = output("yield_stress", "Pa", "τ_y of Herschel–Bulkley");

/// Each law's parameters in its own order. A law comes before any whose parameters are among its own.
pub(crate) const LAWS: [(Law, &[Output]); 5] = [
    (Law::CarreauYasuda, &[ZERO_SHEAR, INFINITE_SHEAR, CRITICAL_RATE, WIDTH, INDEX]),
    (Law::Cross, &[ZERO_SHEAR, INFINITE_SHEAR, CRITICAL_RATE, INDEX]),
    (Law::HerschelBulkley, &[CONSISTENCY, INDEX, YIELD_STRESS]),
    (Law::Power, &[CONSISTENCY, INDEX]),
    (Law::Newtonian, &[VISCOSITY]),
];

pub(crate) const FLUID: Opt<f64> =
    option("fluid", Form::Fluid, "A `flow-curve` step, a viscosity, or a table of the five Carreau–Yasuda values")
        .positive();

pub(crate) fn domain(parameter: &str) -> Domain {
    if [INFINITE_SHEAR.name, INDEX.name, YIELD_STRESS.name].contains(&parameter) {
        Domain::NOT_NEGATIVE
    } else {
        Domain::POSITIVE
    }
}

pub(crate) fn optional_fluid(args: &Args) -> Result<Option<Fluid>> {
    if let Some(viscosity) = args.optional(&FLUID) {
        return Ok(Some(Fluid::new(Law::Newtonian, &[viscosity])));
    }
    let build = |(law, parameters): &(Law, &[Output])| {
        let values: Option<Vec<f64>> =
            parameters.iter().map(|parameter| args.number(&format!("fluid.{}", parameter.name))).collect();
        Some(Fluid::new(*law, &values?))
    };
    match (LAWS.iter().find_map(build), args.level(&FLUID)) {
        (None, Some(_)) => Err(args
            .fault(&FLUID, "the step has no one flow law")
            .remedy("Pick a record, as in \"saliva[trial-1]\", or fit with `joint = true`.")),
        (fluid, _) => Ok(fluid),
    }
}

pub(crate) fn fluid(args: &Args) -> Result<Fluid> {
    optional_fluid(args)?.ok_or_else(|| missing(&FLUID.spec))
}

/// Warns if a fitted law is used at shear rates beyond those measured.
pub(crate) fn check_rates(args: &Args, outcome: &mut Outcome, rates: &[f64]) {
    let Some(link) = args.link(&FLUID) else { return };
    let (low, high) = link.span();
    let (least, most) = extent(rates.iter().copied());
    if least < low || most > high {
        let rate = |rate| display::significant(rate, 3);
        let used = if least < most { format!("{} to {}", rate(least), rate(most)) } else { rate(most) };
        let finding = format!(
            "the flow law is used at {used} 1/s, but `{}` was measured from {} to {} 1/s",
            link.reference,
            rate(low),
            rate(high)
        );
        outcome.warn(
            Code::Extrapolation,
            finding,
            "Outside those rates the result rests on the law's form. Measure there if it matters.",
        );
    }
}

pub(crate) fn parameter(name: &str) -> Option<&'static Output> {
    LAWS.iter().flat_map(|(_, parameters)| *parameters).find(|parameter| parameter.name == name)
}
