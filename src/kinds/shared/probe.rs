//! What the kinds that press a probe into a sample share.

use crate::kinds::prelude::*;
use crate::signal::faults;

pub(crate) const RADIUS: Opt<f64> = quantity("radius", "m", "The probe's radius").positive();
pub(crate) const POISSON_RATIO: Opt<f64> = quantity("poisson_ratio", "", "Poisson's ratio of the sample")
    .within(Domain::between(-1.0, 0.5).with_high())
    .default("0.5");
pub(crate) const YOUNGS_MODULUS: Output = output("youngs_modulus", "Pa", "E");

/// Warns if the greatest forces are cut off flat. `lines` are those of the forces.
pub(crate) fn check_clipping(forces: &[f64], lines: &[u32]) -> Option<Warning> {
    let run = faults::clipped(forces)?;
    let finding = format!("the force is cut off flat for {} readings from line {}", run.len(), lines[run.start]);
    Some(Warning::new(
        Code::Clipped,
        finding,
        "The sensor was probably past its range, and the results are then too low.",
    ))
}
