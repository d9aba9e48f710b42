use super::shared::film::{FILM, RADIUS, YOUNGS_MODULUS};
use super::shared::fluid;
use super::shared::fluid::FLUID;
use crate::kinds::prelude::*;
use crate::models::contact::sphere_contact;
use crate::models::film::Film;

const SPEED: Opt<f64> = quantity("speed", "m/s", "The speed at which the film is squeezed").positive();
const SLIDE_SPEED: Opt<f64> =
    quantity("slide_speed", "m/s", "The speed at which the prey slides along the film").positive();
const PREY_RADIUS: Opt<f64> = quantity("prey_radius", "m", "The radius of the prey, taken as a sphere").positive();
const FORCE: Opt<f64> = quantity("force", "N", "The force that presses the prey into the tissue").positive();

const SQUEEZING: [Output; 2] =
    [output("shear_rate", "1/s", "γ̇ on squeezing"), output("viscosity", "Pa s", "The viscosity at that rate")];
const SLIDING: [Output; 2] = [
    output("slide_shear_rate", "1/s", "γ̇ on sliding"),
    output("slide_viscosity", "Pa s", "The viscosity at that rate"),
];
const CONTACT_AREA: Output = output("contact_area", "m^2", "The area over which the tissue wraps the prey");

pub(super) static KIND: Kind = Kind::predicts_by(DECLARATION, predict);

const DECLARATION: Declaration = Declaration {
    name: "impact",
    about: "Predict how a film thins, and tissue wraps the prey, on impact and on swallowing",
    example: "--youngs-modulus \"1.5 kPa\" --prey-radius \"4 mm\" --force \"20 mN\"",
    equation: "squeezing: γ̇ = V R / (2 h²);   sliding: γ̇ = v/h;   A = 2π r δ with F = (4/3) E √r δ^(3/2) / (1 − ν²)",
    source: "Noel et al. 2017",
    method: "Shear rates on impact and on swallowing were estimated from lubrication theory, and the contact area \
             from Hertz's law.",
    limits: "",
    options: &[
        &[
            FLUID.spec,
            RADIUS.spec,
            FILM.spec,
            SPEED.spec,
            SLIDE_SPEED.spec,
            YOUNGS_MODULUS.spec,
            PREY_RADIUS.spec,
            FORCE.spec,
        ],
        PREDICTING,
        SELECTING,
    ],
    outputs: &[SQUEEZING[0], SQUEEZING[1], SLIDING[0], SLIDING[1], CONTACT_AREA],
    reads: None,
};

fn predict(args: &Args, _: &Request) -> Result<Outcome> {
    let mut outcome = Outcome::default();
    let squeezing = args
        .optional(&SPEED)
        .map(|speed| Ok::<_, Error>(Film { radius: args.get(&RADIUS)?, gap: args.get(&FILM)? }.shear_rate(speed)))
        .transpose()?;
    let sliding = args.optional(&SLIDE_SPEED).map(|speed| args.get(&FILM).map(|film| speed / film)).transpose()?;
    for (rate, [as_rate, as_viscosity]) in
        [(squeezing, SQUEEZING), (sliding, SLIDING)].into_iter().filter_map(|(rate, outputs)| Some((rate?, outputs)))
    {
        outcome.set(&as_rate, rate);
        outcome.set_or(
            &as_viscosity,
            fluid::optional_fluid(args)?.map(|fluid| fluid.viscosity(rate)),
            "it needs `fluid`",
        );
        fluid::check_rates(args, &mut outcome, &[rate]);
    }
    if [&YOUNGS_MODULUS, &PREY_RADIUS, &FORCE].iter().any(|option| args.level(option).is_some()) {
        let radius = args.get(&PREY_RADIUS)?;
        let (depth, area) = sphere_contact(args.get(&YOUNGS_MODULUS)?, radius, args.get(&FORCE)?);
        outcome.set(&CONTACT_AREA, area);
        if depth > radius {
            outcome.warn(
                Code::Assumption,
                "the prey sinks deeper than its radius, beyond Hertz's law",
                "The contact area is then only a rough guide.",
            );
        }
    }
    if outcome.values.is_empty() {
        return Err(Error::new("there is nothing to predict").advice(
            "Give `speed` or `slide_speed` with the film, or `force` with `prey_radius` and `youngs_modulus`.",
        ));
    }
    Ok(outcome)
}
