use super::shared::pad::{INITIAL_FRACTION, METHOD, RELAXED_FRACTION, method};
use super::shared::slip::{FRICTION, SLIP_TIME, TIME_SCALE, VISCOSITY, set_slip};
use crate::kinds::prelude::*;
use crate::models::pad::slip::Toe;

const MASS: Opt<f64> = quantity("mass", "kg", "The animal's mass").positive().required();
const TOES: Opt<f64> = quantity("toes", "", "The number of pads that share its weight").positive().required();
const RADIUS: Opt<f64> = quantity("radius", "m", "A pad's radius").positive().required();
const RELAXED_HEIGHT: Opt<f64> =
    quantity("relaxed_height", "m", "The pad's height without stress").positive().required();
const ROUGHNESS: Opt<f64> = quantity("roughness", "m", "The thickness of the film under the pad").positive().required();
const MODULUS: Opt<f64> =
    quantity("modulus", "Pa", "The pad's stress per change in solid fraction").positive().required();
const PERMEABILITY: Opt<f64> = quantity("permeability", "m^2", "The pad's permeability").positive().required();
const SLOPE: Opt<f64> = quantity("slope", "rad", "The surface's slope: 90 deg is a wall, 180 deg a ceiling")
    .within(Domain::between(0.0, std::f64::consts::PI).with_low().with_high())
    .required();

const EPSILON: Output = output("epsilon", "", "ε");
const CRITICAL_MODULUS: Output = output("critical_modulus", "Pa", "Up to this modulus it slips at once");
const CRITICAL_SLOPE: Output = output("critical_slope", "rad", "Up to this slope it never slips");

pub(super) static KIND: Kind = Kind::predicts_by(DECLARATION, predict);

const DECLARATION: Declaration = Declaration {
    name: "pad-slip",
    about: "Predict how long a toe pad holds on a slope",
    example: "--mass \"2 g\" --toes 18 --radius \"1.3 mm\" --relaxed-height \"10 um\" --roughness \"1 um\" \
              --viscosity \"1 mPa s\" --modulus \"500 kPa\" --permeability \"2.5e-15 m2\" --initial-fraction 0.85 \
              --relaxed-fraction 0.7 --friction 1 --slope \"60 deg\"",
    equation: "it slips when Φ(0) falls to Φ_r + w |sin θ| / (μ_s m π r₀²);   t* = 12 μ r₀² h* / (m h̃³)",
    source: "Tulchinsky & Gat 2015, with the signs of eqs. 48 and 49 corrected",
    method: "The poroelastic pad was followed under its share of the weight until friction fell to the tangential \
             load.",
    limits: "",
    options: &[
        &[
            MASS.spec,
            TOES.spec,
            RADIUS.spec,
            RELAXED_HEIGHT.spec,
            ROUGHNESS.spec,
            VISCOSITY.spec,
            MODULUS.spec,
            PERMEABILITY.spec,
            INITIAL_FRACTION.spec,
            RELAXED_FRACTION.spec,
            FRICTION.spec,
            SLOPE.spec,
            METHOD.spec,
        ],
        PREDICTING,
        SELECTING,
    ],
    outputs: &[SLIP_TIME, EPSILON, TIME_SCALE, CRITICAL_MODULUS, CRITICAL_SLOPE],
    reads: None,
};

fn predict(args: &Args, _: &Request) -> Result<Outcome> {
    /// Above this ε the asymptotic slip time errs by more than about 2 %.
    const TRUSTED: f64 = 0.01;
    let toe = Toe {
        mass: args.get(&MASS)? / args.get(&TOES)?,
        radius: args.get(&RADIUS)?,
        relaxed_height: args.get(&RELAXED_HEIGHT)?,
        roughness: args.get(&ROUGHNESS)?,
        viscosity: args.get(&VISCOSITY)?,
        modulus: args.get(&MODULUS)?,
        permeability: args.get(&PERMEABILITY)?,
        initial_fraction: args.get(&INITIAL_FRACTION)?,
        relaxed_fraction: args.get(&RELAXED_FRACTION)?,
        friction: args.get(&FRICTION)?,
        slope: args.get(&SLOPE)?,
    };
    let mut outcome = Outcome::default();
    let method = method(args, &toe.pad(), TRUSTED, &mut outcome)?;
    set_slip(&mut outcome, toe.slip(method)?);
    outcome.set(&EPSILON, toe.pad().epsilon);
    outcome.set(&TIME_SCALE, toe.time_scale());
    outcome.set_or(&CRITICAL_MODULUS, toe.critical_modulus(), "the pad is not compressed, so it slips at any modulus");
    outcome.set(&CRITICAL_SLOPE, toe.critical_slope());
    Ok(outcome)
}
