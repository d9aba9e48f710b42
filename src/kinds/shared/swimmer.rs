//! The options that describe a body in a fluid, and its law of drag.

use super::allometry::against;
use crate::kinds::prelude::*;
use crate::laws::drag::Drag;
use crate::models::GRAVITY;
use crate::models::drag::Body;
use crate::options::Level;

const MASS: Opt<f64> = option(
    "mass",
    Form::Evaluated(&against(LENGTH.spec.name, "kg")),
    "The body's mass, or a `power-law` step of mass against length",
)
.positive()
.required();
const AREA: Opt<f64> = option(
    "area",
    Form::Evaluated(&against(LENGTH.spec.name, "m^2")),
    "The area that C_D refers to, or a `power-law` step of area against length",
)
.positive()
.required();
pub(crate) const LENGTH: Opt<f64> = quantity("length", "m", "The length that the Reynolds number refers to").positive();
const FLUID_DENSITY: Opt<f64> = quantity("fluid_density", "kg/m^3", "The fluid's density; by default water's at 20 °C")
    .positive()
    .default("998.2 kg/m^3");
const FLUID_VISCOSITY: Opt<f64> =
    quantity("fluid_viscosity", "Pa s", "The fluid's viscosity; by default water's at 20 °C")
        .positive()
        .default("1.002 mPa s");
pub(crate) const DIRECTION: Opt<String> = choice(
    "gravity",
    &["none", "along", "against", "-x", "+x", "-y", "+y", "-z", "+z"],
    "How gravity acts on a straight travel, or its direction in the file's axes (\"+y\" in most images)",
)
.default("none")
.sweepable()
.telling();
const BODY_DENSITY: Opt<f64> = quantity("body_density", "kg/m^3", "The body's density, for its buoyancy").positive();
pub(crate) const NET_WEIGHT: Opt<f64> = quantity(
    "net_weight",
    "N",
    "Weight less buoyancy: along the travel, in place of `gravity`, or in the direction that `gravity` gives",
);
const ADDED_MASS: Opt<f64> =
    quantity("added_mass", "", "C_a, the added mass as a share of the body's").not_negative().default("0");
pub(crate) const BODY: OptionSet = &[
    MASS.spec,
    AREA.spec,
    LENGTH.spec,
    FLUID_DENSITY.spec,
    FLUID_VISCOSITY.spec,
    DIRECTION.spec,
    BODY_DENSITY.spec,
    NET_WEIGHT.spec,
    ADDED_MASS.spec,
];

const DRAG_COEFFICIENT: Opt<f64> = quantity("drag_coefficient", "", "A constant C_D").not_negative();
const COEFFICIENT: Opt<f64> = quantity("coefficient", "", "a in C_D = a Re^b").positive();
const EXPONENT: Opt<f64> = quantity("exponent", "", "b in C_D = a Re^b").within(Domain::between(-2.0, 2.0).with_high());
const LAW: OptionSet = &[DRAG_COEFFICIENT.spec, COEFFICIENT.spec, EXPONENT.spec];
const DRAG: Opt<()> =
    option("drag", Form::Step(&["drag"], &[BODY, LAW]), "A `drag` step, which brings its body, fluid and law");
pub(crate) const DRAG_LAW: OptionSet = &[DRAG.spec, DRAG_COEFFICIENT.spec, COEFFICIENT.spec, EXPONENT.spec];

/// Whether `gravity` is a direction in the file's axes, so that the motion is a vector.
pub(crate) fn is_in_space(args: &Args) -> bool {
    args.optional(&DIRECTION).is_some_and(|direction| direction.starts_with(['+', '-']))
}

/// The body, with a C_D of 1.
pub(crate) fn body(args: &Args, warnings: &mut Vec<Warning>) -> Result<Body> {
    /// In a fluid denser than this, buoyancy cannot be neglected for any body. Gases are far below it.
    const LIQUID_DENSITY: f64 = 100.0;
    let (mass, fluid_density) = (args.get(&MASS)?, args.get(&FLUID_DENSITY)?);
    let direction = args.get(&DIRECTION)?;
    let net_weight = if args.level(&NET_WEIGHT).is_some()
        && (direction == "none" && args.level(&DIRECTION) <= args.level(&NET_WEIGHT)
            || is_in_space(args) && args.level(&NET_WEIGHT) >= args.level(&DIRECTION)
            || args.prefers(&NET_WEIGHT, &DIRECTION)?)
    {
        args.get(&NET_WEIGHT)?
    } else if direction == "none" {
        if args.level(&BODY_DENSITY) > Some(Level::Step) {
            let finding = "`body_density` has no effect, since `gravity` is \"none\"";
            warnings.push(
                Warning::new(
                    Code::Assumption,
                    finding,
                    "For a drop or a rise set `gravity` to \"along\" or \"against\".",
                )
                .remedy(Remedy::ask(DIRECTION.spec.name, "CHOICE")),
            );
        }
        0.0
    } else {
        let buoyed = args.optional(&BODY_DENSITY).map(|density| fluid_density / density);
        if buoyed.is_none() && args.is_default(&FLUID_DENSITY) {
            let error = args.fault(&DIRECTION, "the body's weight acts, but it is not said whether in air or in water");
            let advice =
                "For air give `fluid_density`, such as \"1.2 kg/m3\". For water give `body_density` or `net_weight`.";
            return Err(error.advice(advice).remedy(Remedy::ask(FLUID_DENSITY.spec.name, "QUANTITY")));
        } else if buoyed.is_none() && fluid_density > LIQUID_DENSITY {
            warnings.push(
                Warning::new(
                    Code::Assumption,
                    "the full weight acts, with no buoyancy, though the fluid is a liquid",
                    "Give `body_density` or `net_weight`, or for air `fluid_density`.",
                )
                .remedy(Remedy::ask(BODY_DENSITY.spec.name, "QUANTITY")),
            );
        }
        mass * GRAVITY * (1.0 - buoyed.unwrap_or(0.0)) * if direction == "against" { -1.0 } else { 1.0 }
    };
    let length = args.optional(&LENGTH);
    if length.is_some() && fluid_density < LIQUID_DENSITY && args.level(&FLUID_VISCOSITY) == Some(Level::Default) {
        let error = args.fault(&FLUID_DENSITY, "the fluid is a gas, and the Reynolds number needs its viscosity");
        let remedy = Remedy::ask(FLUID_VISCOSITY.spec.name, "QUANTITY");
        return Err(error.advice("Give `fluid_viscosity`: air has 0.018 mPa s.").remedy(remedy));
    }
    let reynolds_per_speed = fluid_density * length.unwrap_or(f64::NAN) / args.get(&FLUID_VISCOSITY)?;
    Ok(Body {
        mass,
        added_mass: args.get(&ADDED_MASS)?,
        area: args.get(&AREA)?,
        fluid_density,
        reynolds_per_speed,
        net_weight,
        law: Drag::Constant(1.0),
    })
}

pub(crate) fn body_with_law(args: &Args, warnings: &mut Vec<Warning>) -> Result<Body> {
    let body = body(args, warnings)?;
    if args.prefers(&DRAG_COEFFICIENT, &COEFFICIENT)? {
        return Ok(body.under(Drag::Constant(args.get(&DRAG_COEFFICIENT)?)));
    }
    let advice = "Name a `drag` step, picking a record or group if it has no mean, or give `drag_coefficient`, or \
                  `coefficient` and `exponent`.";
    let coefficient = args.optional(&COEFFICIENT).ok_or_else(|| {
        Error::new("a law of drag is needed").advice(advice).remedy(Remedy::ask(DRAG_COEFFICIENT.spec.name, "NUMBER"))
    })?;
    args.get(&LENGTH)?;
    Ok(body.under(Drag::Power { coefficient, exponent: args.get(&EXPONENT)? }))
}

/// Warns if a fitted power law is used well outside the Reynolds numbers that it was fitted on.
pub(crate) fn check_reynolds(args: &Args, outcome: &mut Outcome, body: &Body, peak_speed: f64) {
    /// Within this factor of the fitted range a smooth law changes too little to matter.
    const MARGIN: f64 = 1.2;
    let Some(link) = args.link(&DRAG) else { return };
    let (low, high) = link.span();
    let peak = body.reynolds(peak_speed);
    if low < high && (peak > MARGIN * high || peak < low / MARGIN) {
        let [peak, low, high] = [peak, low, high].map(|reynolds| display::significant(reynolds, 3));
        outcome.warn(
            Code::Extrapolation,
            format!("Re peaks at {peak}, but `{}` was fitted from {low} to {high}", link.reference),
            "Add runs at that Reynolds number.",
        );
    }
}
