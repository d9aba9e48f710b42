//! What the kinds that press a probe into a sample share.

use crate::kinds::prelude::*;
use crate::models::contact::{Probe, Shape};
use crate::signal::faults;
use std::f64::consts::{FRAC_PI_2, PI};

pub(crate) const RADIUS: Opt<f64> = quantity("radius", "m", "The probe's radius").positive();
pub(crate) const POISSON_RATIO: Opt<f64> = quantity("poisson_ratio", "", "Poisson's ratio of the sample")
    .within(Domain::between(-1.0, 0.5).with_high())
    .default("0.5");
pub(crate) const YOUNGS_MODULUS: Output = output("youngs_modulus", "Pa", "E");

pub(crate) const SHAPE: Opt<String> = choice(
    "probe",
    &["flat", "sphere", "cone", "plate"],
    "The shape of the probe, unless the file gives it; a plate squeezes or stretches a whole specimen",
)
.telling();
const HALF_ANGLE: Opt<f64> =
    quantity("half_angle", "rad", "A cone's, from its axis").within(Domain::between(0.0, FRAC_PI_2));
const AREA: Opt<f64> =
    quantity("area", "m^2", "The specimen's section under a plate, in place of its `radius`").positive();
pub(crate) const THICKNESS: Opt<f64> = quantity(
    "thickness",
    "m",
    "The specimen's under a plate; under another probe, that of a layer bonded to a rigid base",
)
.positive();
pub(crate) const PROBE: OptionSet =
    &[SHAPE.spec, RADIUS.spec, HALF_ANGLE.spec, AREA.spec, THICKNESS.spec, POISSON_RATIO.spec];
pub(crate) const THICKNESS_FACTOR: Output =
    output("thickness_factor", "", "With `thickness`, the force over a half-space's at the greatest depth");

pub(crate) fn probe(args: &Args) -> Result<Probe> {
    probe_of(args, &args.get(&SHAPE)?)
}

pub(crate) fn probe_of(args: &Args, shape: &str) -> Result<Probe> {
    let (thickness, half_angle, area) = (args.optional(&THICKNESS), args.get(&HALF_ANGLE), args.optional(&AREA));
    let shape = match shape {
        "flat" => Shape::Flat { radius: args.get(&RADIUS)? },
        "sphere" => Shape::Sphere { radius: args.get(&RADIUS)? },
        "cone" => Shape::Cone { half_angle: half_angle? },
        _ => {
            let by_radius = || {
                args.get(&RADIUS).map(|radius| PI * radius * radius).map_err(|error| error.hinting("Or give `area`."))
            };
            Shape::Plate {
                area: area.filter(|_| args.level(&AREA) >= args.level(&RADIUS)).map_or_else(by_radius, Ok)?,
                thickness: args.get(&THICKNESS)?,
            }
        }
    };
    Ok(Probe::new(shape, args.get(&POISSON_RATIO)?, thickness))
}

/// Adds what the geometry makes of a record that goes this deep, and warns where it no longer holds.
pub(crate) fn check_depth(probe: &Probe, deepest: f64, outcome: &mut Outcome) {
    /// Beyond this share of its thickness a layer is no longer at small strain.
    const MOST_STRAIN: f64 = 0.3;
    if let Some(factor) = probe.thickness_factor(deepest.max(0.0)) {
        outcome.set(&THICKNESS_FACTOR, factor);
    }
    if matches!(probe.shape, Shape::Sphere { radius } if deepest > radius) {
        outcome.warn(
            Code::Assumption,
            "the sphere is pressed deeper than its radius, beyond Hertz's law",
            "Limit the fit with `max_depth` or `range`.",
        );
    } else if let Some(strain) =
        probe.thickness().map(|thickness| deepest / thickness).filter(|strain| *strain > MOST_STRAIN)
    {
        outcome.warn(
            Code::Assumption,
            format!("the probe goes {:.0} % of the way through the sample, which is no small strain", 100.0 * strain),
            "Fit a shallower part.",
        );
    }
}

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
